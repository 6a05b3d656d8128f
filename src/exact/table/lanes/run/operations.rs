//! The instructions that compute.

use super::{MOST_DIGITS, Run, written};
use crate::exact::table::lanes::registers::Bounds;
use crate::exact::table::lanes::{LANES, Step, Stop, require};
use crate::number::{Int, word};
use crate::rules::compile::{Instr, Program, Reg, cover};

impl Run<'_> {
    #[inline(always)]
    pub(super) fn execute(&mut self, instr: Instr) -> Step {
        let kept = written(&instr).filter(|to| self.is_variable[*to as usize] && !self.lanes.all_run());
        let new = self.scratch + 1;
        let redirect = |to: Reg| if kept.is_some() { new } else { to };
        match instr {
            Instr::Copy(to, a) => self.copy(redirect(to), a)?,
            Instr::Add(to, a, b) => self.monotone(redirect(to), [a, b], i64::checked_add, i32::wrapping_add)?,
            Instr::Subtract(to, a, b) => self.monotone(redirect(to), [a, b], i64::checked_sub, i32::wrapping_sub)?,
            Instr::Multiply(to, a, b) => self.monotone(redirect(to), [a, b], i64::checked_mul, i32::wrapping_mul)?,
            Instr::Min(to, a, b) => self.extreme(redirect(to), [a, b], i64::min, i32::min)?,
            Instr::Max(to, a, b) => self.extreme(redirect(to), [a, b], i64::max, i32::max)?,
            Instr::And(to, a, b) => self.bitwise(redirect(to), [a, b], |x, y| x & y, |x, y| x & y)?,
            Instr::Or(to, a, b) => self.bitwise(redirect(to), [a, b], |x, y| x | y, |x, y| x | y)?,
            Instr::Xor(to, a, b) => self.bitwise(redirect(to), [a, b], |x, y| x ^ y, |x, y| x ^ y)?,
            Instr::Apply(to, function, a, b) => {
                // A call such as `gcd` takes far longer than a vector instruction, and turns are counted in steps.
                self.evaluator.budget.spend(4 * LANES as u64)?;
                self.by_lane(Instr::Apply(redirect(to), function, a, b))?
            }
            Instr::FloorDivide(to, a, b) | Instr::Modulo(to, a, b) => {
                let remainder = matches!(instr, Instr::Modulo(..));
                match self.registers.bounds(b).uniform().filter(|divisor| *divisor > 0) {
                    Some(divisor) => self.registers.divide(to, a, divisor, remainder)?,
                    None => {
                        self.by_lane(Instr::Apply(to, if remainder { word::mod_floor } else { word::div_floor }, a, b))?
                    }
                }
            }
            Instr::Digits(list, a, base) => self.split_digits(list, a, base)?,
            Instr::Length(to, list) => match self.digits[list as usize] {
                Some(length) => self.copy(to, length)?,
                None => self.registers.set_uniform(to, self.program.lists[list as usize].len() as i64),
            },
            Instr::Index(to, list, index) if self.digits[list as usize].is_some() => {
                let digit = self.digit(list, index)?;
                self.copy(to, digit)?;
            }
            Instr::BeginSum => self.parts.clear(),
            Instr::HeapPart(heap, copies) => {
                // A part in a loop or under a condition would have to be kept for each lane apart.
                require(self.is_straight_sum())?;
                self.parts.push((heap, copies));
            }
            _ => self.by_lane(instr)?,
        }
        let Some(to) = kept else { return Ok(()) };
        let (old, fresh) = (self.registers.bounds(to), self.registers.bounds(new));
        let (hull, wake, at) =
            (Bounds { low: old.low.min(fresh.low), high: old.high.max(fresh.high) }, self.lanes.row(), self.lanes.at);
        self.registers.compute(to, hull, [new, to], |lane, new, old| if wake[lane] <= at { new } else { old })
    }

    #[inline(always)]
    pub(super) fn monotone(
        &mut self,
        to: Reg,
        [a, b]: [Reg; 2],
        words: impl Fn(i64, i64) -> Option<i64>,
        lanes: impl Fn(i32, i32) -> i32,
    ) -> Step {
        let bounds = self.registers.bounds(a).corners(self.registers.bounds(b), words)?;
        self.registers.compute(to, bounds, [a, b], |_, x, y| lanes(x, y))
    }

    #[inline(always)]
    fn copy(&mut self, to: Reg, from: Reg) -> Step {
        self.monotone(to, [from, from], |x, _| Some(x), |x, _| x)
    }

    /// An operand that never wins is ignored, so it may be too large for a lane.
    #[inline(always)]
    fn extreme(
        &mut self,
        to: Reg,
        [a, b]: [Reg; 2],
        words: impl Fn(i64, i64) -> i64,
        lanes: impl Fn(i32, i32) -> i32,
    ) -> Step {
        let (x, y) = (self.registers.bounds(a), self.registers.bounds(b));
        let wins = |x: Bounds, y: Bounds| words(x.low, y.high) == x.low && words(x.high, y.low) == x.high;
        let operands = if wins(x, y) {
            [a, a]
        } else if wins(y, x) {
            [b, b]
        } else {
            [a, b]
        };
        self.monotone(to, operands, |x, y| Some(words(x, y)), lanes)
    }

    #[inline(always)]
    fn bitwise(
        &mut self,
        to: Reg,
        [a, b]: [Reg; 2],
        words: impl Fn(i64, i64) -> i64,
        lanes: impl Fn(i32, i32) -> i32,
    ) -> Step {
        let (x, y) = (self.registers.bounds(a), self.registers.bounds(b));
        let bounds = x.uniform().zip(y.uniform()).map_or_else(|| x.bitwise(y), |(x, y)| Bounds::exactly(words(x, y)));
        self.registers.compute(to, bounds, [a, b], |_, x, y| lanes(x, y))
    }

    /// The instructions that have no vector form. Their lists are constants or sequences.
    #[inline(never)]
    fn by_lane(&mut self, instr: Instr) -> Step {
        let (wake, threshold, primes) = (self.lanes.row(), self.lanes.threshold(), &self.evaluator.primes);
        let Program { lists, sets, sequences, .. } = &mut self.program;
        let constant = |list: u32| require(self.digits[list as usize].is_none()).map(|()| list as usize);
        let is_running = |lane: usize| wake[lane] <= threshold;
        let registers = &mut self.registers;
        match instr {
            Instr::Apply(to, function, a, b) => {
                registers.call(to, [a, b], is_running, |x, y| function(x, y).ok_or(Stop::GiveUp))
            }
            Instr::InSet(to, set, a) => {
                registers.call(to, [a, a], is_running, |x, _| Ok(sets[set].contains(&Int::new(x)).into()))
            }
            Instr::InSequence(to, sequence, a) => registers
                .call(to, [a, a], is_running, |x, _| Ok(sequences[sequence].contains(&Int::new(x), primes)?.into())),
            Instr::Index(to, list, index) => {
                let list = &lists[constant(list)?];
                let at = |index| word::place(index, list.len()).map(|place| list[place]).ok_or(Stop::GiveUp);
                registers.call(to, [index, index], is_running, |index, _| at(index))
            }
            Instr::Contains(to, list, a) => {
                let list = &lists[constant(list)?];
                registers.call(to, [a, a], is_running, |x, _| Ok(list.contains(&x).into()))
            }
            Instr::Rank(to, list, a) => {
                let (list, Bounds { low, high }) = (&lists[constant(list)?], registers.bounds(a));
                let rank = |x: i64| list.partition_point(|word| *word <= x) as i64;
                if rank(low) == rank(high) {
                    registers.set_uniform(to, rank(low));
                    return Ok(());
                }
                registers.call(to, [a, a], is_running, |x, _| Ok(rank(x)))
            }
            Instr::Cover(list, sequence, bound) => Ok(cover(
                &mut lists[list as usize],
                &sequences[sequence],
                &mut self.covered[sequence],
                registers.bounds(bound).high,
                primes,
            )?),
            _ => Err(Stop::GiveUp),
        }
    }

    #[inline(always)]
    fn split_digits(&mut self, list: u32, a: Reg, base: Reg) -> Step {
        let (length, rest) = (self.digits[list as usize].ok_or(Stop::GiveUp)?, self.scratch + 2);
        let base = self.registers.bounds(base).uniform().filter(|base| *base >= 2).ok_or(Stop::GiveUp)?;
        require(self.registers.bounds(a).low >= 0)?;
        self.registers.set_uniform(length, 0);
        let mut source = a;
        for digit in length + 1..=length + MOST_DIGITS {
            if self.registers.bounds(source).high == 0 {
                return Ok(());
            }
            self.monotone(
                length,
                [length, source],
                |count, rest| Some(count + rest.min(1)),
                |count, rest| count + rest.min(1),
            )?;
            self.registers.divide(digit, source, base, true)?;
            self.registers.divide(rest, source, base, false)?;
            source = rest;
        }
        Err(Stop::GiveUp)
    }

    /// The register of a digit that every running lane has.
    #[inline(always)]
    fn digit(&mut self, list: u32, index: Reg) -> Step<Reg> {
        let length = self.digits[list as usize].ok_or(Stop::GiveUp)?;
        let (lengths, index) =
            (self.registers.bounds(length), self.registers.bounds(index).uniform().ok_or(Stop::GiveUp)?);
        let index = if index < 0 { index + lengths.uniform().ok_or(Stop::GiveUp)? } else { index };
        require((0..lengths.high).contains(&index))?;
        if index >= lengths.low {
            let threshold = self.lanes.threshold();
            require(
                self.lanes
                    .row()
                    .iter()
                    .zip(self.registers.row(length))
                    .all(|(wake, it)| *wake > threshold || i64::from(*it) > index),
            )?;
        }
        Ok(length + 1 + index as Reg)
    }
}
