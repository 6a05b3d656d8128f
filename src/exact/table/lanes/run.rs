//! Runs one statement's program on a block of heaps.
//!
//! Lanes that take a forward jump sleep until the others reach its target, and a loop goes round
//! until its last lane is done. Most registers are written once, and sleeping lanes may get rubbish
//! in them; those written more than once keep their sleeping lanes.

use super::marks::Marks;
use super::registers::{Bounds, Registers};
use super::{LANES, Row, Step, Stop, require};
use crate::base::Lease;
use crate::exact::Context;
use crate::exact::table::Values;
use crate::number::{Int, word};
use crate::rules::Evaluator;
use crate::rules::compile::{Instr, Program, Reg};

/// Each register is a row, and so is each digit: this bounds their memory.
const MOST_REGISTERS: usize = 512;
const MOST_DIGITS: Reg = 32;
/// A range of options is marked one row at a time, so wider ones are left to other means.
const WIDEST_RANGE: i64 = 1 << 10;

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

/// Which lanes are running.
pub(super) struct Sleepers {
    /// The instruction being run.
    at: i32,
    /// A lane runs if its entry is at most `at`. While `latest` is, the entries are not kept.
    wake: Box<Row>,
    latest: i32,
}

impl Sleepers {
    #[inline(always)]
    pub fn all_run(&self) -> bool {
        self.latest <= self.at
    }

    /// An entry of `row` must be at most this for its lane to run.
    #[inline(always)]
    pub fn threshold(&self) -> i32 {
        if self.all_run() { i32::MAX } else { self.at }
    }

    #[inline(always)]
    pub fn row(&self) -> &[i32; LANES] {
        &self.wake.0
    }

    /// Sends each running lane to `if_so` or `if_not`, and gives the first instruction that any lane is at.
    #[inline(always)]
    fn send(
        &mut self,
        a: &[i32; LANES],
        b: &[i32; LANES],
        [if_so, if_not]: [i32; 2],
        test: impl Fn(i32, i32) -> bool,
    ) -> i32 {
        let (threshold, mut first, mut latest) = (self.threshold(), i32::MAX, 0);
        for (wake, (a, b)) in self.wake.0.iter_mut().zip(a.iter().zip(b)) {
            let target = if test(*a, *b) { if_so } else { if_not };
            *wake = if *wake <= threshold { target } else { *wake };
            (first, latest) = (first.min(*wake), latest.max(*wake));
        }
        self.latest = latest;
        first
    }
}

fn written(instr: &Instr) -> Option<Reg> {
    use Instr::*;
    match *instr {
        Copy(to, _) | Add(to, ..) | Min(to, ..) | Max(to, ..) | Apply(to, ..) => Some(to),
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
                Clear(_) | Push(..) | Append(..) | Store(..) | Rearrange(..) | Divisors(..) | Fill(..) | Tuple(_)
                | TuplePart(..) => return None,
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
            lanes: Sleepers { at: 0, wake: Box::new(Row([0; LANES])), latest: 0 },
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
        (self.lanes.at, self.lanes.latest) = (0, 0);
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
            self.lanes.latest = 0;
        } else if target != self.lanes.at + 1 {
            return Ok(self.lanes.send(self.registers.row(0), self.registers.row(0), [target; 2], |_, _| true));
        }
        Ok(target)
    }

    #[inline(always)]
    fn execute(&mut self, instr: Instr) -> Step {
        let kept = written(&instr).filter(|to| self.is_variable[*to as usize] && !self.lanes.all_run());
        let new = self.scratch + 1;
        let redirect = |to: Reg| if kept.is_some() { new } else { to };
        match instr {
            Instr::Copy(to, a) => self.monotone(redirect(to), [a, a], |x, _| Some(x), |x, _| x)?,
            Instr::Add(to, a, b) => self.monotone(redirect(to), [a, b], i64::checked_add, i32::wrapping_add)?,
            Instr::Subtract(to, a, b) => self.monotone(to, [a, b], i64::checked_sub, i32::wrapping_sub)?,
            Instr::Multiply(to, a, b) => self.monotone(to, [a, b], i64::checked_mul, i32::wrapping_mul)?,
            Instr::Min(to, a, b) => self.extreme(redirect(to), [a, b], i64::min, i32::min)?,
            Instr::Max(to, a, b) => self.extreme(redirect(to), [a, b], i64::max, i32::max)?,
            Instr::And(to, a, b) => self.bitwise(to, [a, b], |x, y| x & y, |x, y| x & y)?,
            Instr::Or(to, a, b) => self.bitwise(to, [a, b], |x, y| x | y, |x, y| x | y)?,
            Instr::Xor(to, a, b) => self.bitwise(to, [a, b], |x, y| x ^ y, |x, y| x ^ y)?,
            Instr::FloorDivide(to, a, b) | Instr::Modulo(to, a, b) => {
                let remainder = matches!(instr, Instr::Modulo(..));
                match self.registers.bounds(b).uniform().filter(|divisor| *divisor > 0) {
                    Some(divisor) => self.registers.divide(to, a, divisor, remainder)?,
                    None => {
                        self.by_lane(Instr::Apply(to, if remainder { word::mod_floor } else { word::div_floor }, a, b))?
                    }
                }
            }
            Instr::Apply(to, function, a, b) => self.by_lane(Instr::Apply(redirect(to), function, a, b))?,
            Instr::Digits(list, a, base) => self.split_digits(list, a, base)?,
            Instr::Length(to, list) => match self.digits[list as usize] {
                Some(length) => self.monotone(to, [length, length], |x, _| Some(x), |x, _| x)?,
                None => self.registers.set_uniform(to, self.program.lists[list as usize].len() as i64),
            },
            Instr::Index(to, list, index) if self.digits[list as usize].is_some() => {
                let digit = self.digit(list, index)?;
                self.monotone(to, [digit, digit], |x, _| Some(x), |x, _| x)?;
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

    /// Whether no jump crosses the part being added, between the start and the end of its sum.
    fn is_straight_sum(&self) -> bool {
        let (code, at) = (&self.program.code, self.lanes.at as usize);
        let start = code[..at].iter().rposition(|instr| matches!(instr, Instr::BeginSum)).unwrap_or(0);
        let sum = code[start..].iter().zip(start..).take_while(|(instr, _)| !matches!(instr, Instr::EndSum));
        sum.filter_map(|(instr, from)| Some((from, instr.target()? as usize)))
            .all(|(from, to)| !(from.min(to)..from.max(to)).contains(&at))
    }

    #[inline(always)]
    fn monotone(
        &mut self,
        to: Reg,
        [a, b]: [Reg; 2],
        words: impl Fn(i64, i64) -> Option<i64>,
        lanes: impl Fn(i32, i32) -> i32,
    ) -> Step {
        let bounds = self.registers.bounds(a).corners(self.registers.bounds(b), words)?;
        self.registers.compute(to, bounds, [a, b], |_, x, y| lanes(x, y))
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
                let at = |index: i64| {
                    list.get(usize::try_from(if index < 0 { index + list.len() as i64 } else { index }).ok()?)
                };
                registers.call(to, [index, index], is_running, |index, _| at(index).copied().ok_or(Stop::GiveUp))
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
            Instr::Cover(list, sequence, bound) => Ok(crate::rules::compile::cover(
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

    #[inline(always)]
    fn heaps(&mut self, first: Reg, last: Reg, values: &Values, marks: &mut Marks) -> Step {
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
    fn sum(&mut self, values: &Values, marks: &mut Marks) -> Step {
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
