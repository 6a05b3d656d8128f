//! The instructions that make moves.

use super::Run;
use crate::exact::table::Values;
use crate::exact::table::lanes::marks::Marks;
use crate::exact::table::lanes::registers::Bounds;
use crate::exact::table::lanes::{LANES, Step, Stop, require};
use crate::rules::compile::{Instr, Reg};

/// A range of options is marked one row at a time, so wider ones are left to other means.
const WIDEST_RANGE: i64 = 1 << 10;

impl Run<'_> {
    /// Whether no jump crosses the part being added, between the start and the end of its sum.
    pub(super) fn is_straight_sum(&self) -> bool {
        let (code, at) = (&self.program.code, self.lanes.at as usize);
        let start = code[..at].iter().rposition(|instr| matches!(instr, Instr::BeginSum)).unwrap_or(0);
        let sum = code[start..].iter().zip(start..).take_while(|(instr, _)| !matches!(instr, Instr::EndSum));
        sum.filter_map(|(instr, from)| Some((from, instr.target()? as usize)))
            .all(|(from, to)| !(from.min(to)..from.max(to)).contains(&at))
    }

    #[inline(always)]
    pub(super) fn heaps(&mut self, first: Reg, last: Reg, values: &Values, marks: &mut Marks) -> Step {
        if first == last {
            return marks.lone(first, &mut self.registers, &self.lanes, values);
        }
        let (width, option) = (self.scratch + 1, self.scratch + 2);
        self.monotone(width, [last, first], i64::checked_sub, i32::wrapping_sub)?;
        self.registers.spread(width)?;
        let (widest, top) = (self.registers.row(width).iter().copied().max().unwrap_or(0), self.registers.bounds(last));
        require(i64::from(widest) < WIDEST_RANGE)?;
        for back in 0..=widest {
            self.evaluator.budget.spend(LANES as u64 / 4)?;
            let bounds = Bounds { low: (top.low - i64::from(back)).min(-1), high: top.high.max(0) };
            self.registers.compute(
                option,
                bounds,
                [last, width],
                |_, last, width| if back <= width { last - back } else { -1 },
            )?;
            marks.lone(option, &mut self.registers, &self.lanes, values)?;
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn sum(&mut self, values: &Values, marks: &mut Marks) -> Step {
        self.evaluator.budget.spend((self.parts.len() * LANES / 4) as u64)?;
        let mut heaps = Vec::with_capacity(self.parts.len());
        for (heap, copies) in &self.parts {
            match self.registers.bounds(*copies).uniform().ok_or(Stop::GiveUp)? {
                ..0 => return Ok(()),
                0 => {}
                copies => heaps.push((*heap, copies % 2 == 1)),
            }
        }
        marks.sum(&heaps, &mut self.registers, &self.lanes, values)
    }
}
