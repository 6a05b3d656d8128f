//! Runs one statement's program on a block of heaps.
//!
//! Lanes that take a forward jump sleep until the others reach its target, and a loop goes round
//! until its last lane is done. Most registers are written once, and sleeping lanes may get rubbish
//! in them; those written more than once keep their sleeping lanes.

mod moves;
mod operations;

use super::marks::Marks;
use super::registers::{Bounds, Registers};
use super::sleepers::Sleepers;
use super::{LANES, Row, Step};
use crate::base::Lease;
use crate::exact::Context;
use crate::exact::table::Values;
use crate::rules::Evaluator;
use crate::rules::compile::{Instr, Program, Reg};

/// Each register is a row, and so is each digit: this bounds their memory.
const MOST_REGISTERS: usize = 512;
const MOST_DIGITS: Reg = 32;

pub(super) struct Run<'a> {
    program: Program,
    evaluator: &'a Evaluator<'a>,
    registers: Registers,
    /// The registers that must keep their sleeping lanes.
    is_variable: Vec<bool>,
    /// The first of three registers for intermediate results.
    scratch: Reg,
    /// For each list of digits, the register of its length. The digits follow it.
    digits: Vec<Option<Reg>>,
    covered: Vec<i64>,
    lanes: Sleepers,
    /// The heaps of the sum being built, and whether each counts.
    parts: Vec<(Reg, Reg)>,
    _lease: Lease,
}

fn written(instr: &Instr) -> Option<Reg> {
    use Instr::*;
    match *instr {
        Copy(to, _) | Add(to, ..) | Min(to, ..) | Max(to, ..) | Apply(to, ..) => Some(to),
        Subtract(to, ..) | Multiply(to, ..) | And(to, ..) | Or(to, ..) | Xor(to, ..) => Some(to),
        _ => None,
    }
}

impl<'a> Run<'a> {
    /// `None` if the program builds lists or tuples.
    pub fn new(mut program: Program, context: Context<'a>) -> Option<Run<'a>> {
        let (mut writes, mut digits) = (vec![0; program.registers.len()], vec![None; program.lists.len()]);
        for instr in &program.code {
            use Instr::*;
            match *instr {
                Clear(_) | Push(..) | Append(..) | Store(..) | Rearrange(..) | Divisors(..) | Factors(..)
                | Fill(..) | Tuple(_) | TuplePart(..) => return None,
                Digits(list, ..) => {
                    digits[list as usize] = Some(program.registers.len() as Reg);
                    program.registers.extend([0; 1 + MOST_DIGITS as usize]);
                }
                _ => written(instr).into_iter().for_each(|to| writes[to as usize] += 1),
            }
        }
        let scratch = program.registers.len() as Reg;
        program.registers.extend([0; 3]);
        let mut lease = context.budget().lease();
        lease
            .grow((program.registers.len() * size_of::<Row>()) as u64)
            .ok()
            .filter(|()| program.registers.len() <= MOST_REGISTERS)?;
        Some(Run {
            registers: Registers::new(&program.registers),
            is_variable: writes.into_iter().map(|count| count > 1).collect(),
            covered: vec![0; program.sequences.len()],
            lanes: Sleepers::new(),
            parts: Vec::new(),
            evaluator: context.evaluator,
            _lease: lease,
            program,
            scratch,
            digits,
        })
    }

    /// Marks the options of the next `count` heaps. Spare lanes repeat the last of them.
    #[inline(always)]
    pub fn block(&mut self, values: &Values, count: usize, marks: &mut Marks) -> Step {
        let (first, last) = (values.len() as i32, (values.len() + count - 1) as i32);
        let zero = self.scratch;
        self.registers.set_uniform(zero, 0);
        self.registers.compute(0, Bounds { low: first.into(), high: last.into() }, [zero, zero], |lane, _, _| {
            (first + lane as i32).min(last)
        })?;
        self.lanes.at = 0;
        self.lanes.wake_all();
        loop {
            self.evaluator.budget.spend(LANES as u64 / 16)?;
            let next = self.lanes.at + 1;
            self.lanes.at = match self.program.code[self.lanes.at as usize] {
                Instr::Return(_) => return Ok(()),
                Instr::Jump(target) => self.branch([0, 0], [target as i32, next], Some(true), |_, _| true)?,
                Instr::JumpIfLess(a, b, target) => self.jump_if_less([a, b], [target as i32, next])?,
                Instr::JumpIfAtMost(a, b, target) => self.jump_if_less([b, a], [next, target as i32])?,
                Instr::JumpIfEqual(a, b, target) => self.jump_if_equal([a, b], [target as i32, next])?,
                Instr::JumpIfUnequal(a, b, target) => self.jump_if_equal([a, b], [next, target as i32])?,
                Instr::Next(counter, last, target) => {
                    let at = self.jump_if_less([counter, last], [target as i32, next])?;
                    // The counter is dead in the lanes that have left the loop.
                    let bounds = self.registers.bounds(counter).corners(Bounds::exactly(1), i64::checked_add)?;
                    self.registers.compute(counter, bounds, [counter, counter], |_, x, _| x + 1)?;
                    at
                }
                Instr::Heaps(first, last) => self.heaps(first, last, values, marks).map(|()| next)?,
                Instr::EndSum => self.sum(values, marks).map(|()| next)?,
                instr => self.execute(instr).map(|()| next)?,
            };
        }
    }

    #[inline(always)]
    fn jump_if_less(&mut self, [a, b]: [Reg; 2], targets: [i32; 2]) -> Step<i32> {
        let (x, y) = (self.registers.bounds(a), self.registers.bounds(b));
        self.branch([a, b], targets, (x.high < y.low || x.low >= y.high).then_some(x.high < y.low), |x, y| x < y)
    }

    #[inline(always)]
    fn jump_if_equal(&mut self, [a, b]: [Reg; 2], targets: [i32; 2]) -> Step<i32> {
        let (x, y) = (self.registers.bounds(a), self.registers.bounds(b));
        let is_decided = x.high < y.low || y.high < x.low || (x.uniform().is_some() && y.uniform().is_some());
        self.branch([a, b], targets, is_decided.then_some(x == y), |x, y| x == y)
    }

    #[inline(always)]
    fn branch(
        &mut self,
        [a, b]: [Reg; 2],
        targets: [i32; 2],
        verdict: Option<bool>,
        test: impl Fn(i32, i32) -> bool,
    ) -> Step<i32> {
        let Some(target) = verdict.map(|is_so| targets[usize::from(!is_so)]) else {
            self.registers.spread(a)?;
            self.registers.spread(b)?;
            return Ok(self.lanes.send(self.registers.row(a), self.registers.row(b), targets, test));
        };
        if self.lanes.all_run() {
            self.lanes.wake_all();
        } else if target != self.lanes.at + 1 {
            return Ok(self.lanes.send(self.registers.row(0), self.registers.row(0), [target; 2], |_, _| true));
        }
        Ok(target)
    }
}
