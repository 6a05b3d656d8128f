//! Registers with a number in each lane.
//!
//! Each register also has bounds that hold in every lane, worked out once for each instruction by
//! interval arithmetic. They replace overflow checks, decide many jumps outright, and show when a
//! register is the same in all lanes, in which case it costs no more than one word.

use super::{LANES, Row, Step, Stop, require};
use crate::rules::compile::Reg;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Bounds {
    pub low: i64,
    pub high: i64,
}

impl Bounds {
    pub fn exactly(word: i64) -> Bounds {
        Bounds { low: word, high: word }
    }

    pub fn uniform(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    /// For a function that is monotone in each argument.
    #[inline(always)]
    pub fn corners(self, other: Bounds, function: impl Fn(i64, i64) -> Option<i64>) -> Step<Bounds> {
        let at = |a, b| function(a, b).ok_or(Stop::GiveUp);
        let (a, b, c, d) = (
            at(self.low, other.low)?,
            at(self.low, other.high)?,
            at(self.high, other.low)?,
            at(self.high, other.high)?,
        );
        Ok(Bounds { low: a.min(b).min(c.min(d)), high: a.max(b).max(c.max(d)) })
    }

    /// For any bitwise function of two numbers.
    pub fn bitwise(self, other: Bounds) -> Bounds {
        let magnitudes = [self.low, self.high, other.low, other.high].map(|end| end ^ end >> 63);
        let high = u64::MAX
            .checked_shr(magnitudes.into_iter().fold(0, |bits, it| bits | it).leading_zeros())
            .unwrap_or(0) as i64;
        Bounds { low: if self.low < 0 || other.low < 0 { !high } else { 0 }, high }
    }

    fn fit_lanes(self) -> Step {
        require(i32::try_from(self.low).is_ok() && i32::try_from(self.high).is_ok())
    }
}

pub(super) struct Registers {
    bounds: Vec<Bounds>,
    #[expect(clippy::vec_box, reason = "rows are swapped with the spare one, by pointer")]
    rows: Vec<Box<Row>>,
    /// Whether a row holds its register. A uniform one is spread out only when that is needed.
    is_spread: Vec<bool>,
    /// A result is built here and then swapped in, so it may replace its own operand.
    spare: Box<Row>,
}

impl Registers {
    pub fn new(words: &[i64]) -> Registers {
        let (bounds, row) = (words.iter().copied().map(Bounds::exactly).collect(), Box::new(Row([0; LANES])));
        Registers { bounds, rows: vec![row.clone(); words.len()], is_spread: vec![false; words.len()], spare: row }
    }

    #[inline(always)]
    pub fn bounds(&self, reg: Reg) -> Bounds {
        self.bounds[reg as usize]
    }

    #[inline(always)]
    pub fn set_uniform(&mut self, reg: Reg, word: i64) {
        self.is_spread[reg as usize] &= self.bounds(reg) == Bounds::exactly(word);
        self.bounds[reg as usize] = Bounds::exactly(word);
    }

    #[inline(always)]
    pub fn spread(&mut self, reg: Reg) -> Step {
        if !self.is_spread[reg as usize] {
            let bounds = self.bounds(reg);
            bounds.fit_lanes()?;
            self.rows[reg as usize].0.fill(bounds.low as i32);
            self.is_spread[reg as usize] = true;
        }
        Ok(())
    }

    /// The row of a register that has been spread.
    #[inline(always)]
    pub fn row(&self, reg: Reg) -> &[i32; LANES] {
        &self.rows[reg as usize].0
    }

    /// Sets a register, within `bounds`, to a function of each lane's number and two registers.
    #[inline(always)]
    pub fn compute(
        &mut self,
        to: Reg,
        bounds: Bounds,
        [a, b]: [Reg; 2],
        function: impl Fn(usize, i32, i32) -> i32,
    ) -> Step {
        if let Some(word) = bounds.uniform() {
            self.set_uniform(to, word);
            return Ok(());
        }
        bounds.fit_lanes()?;
        self.spread(a)?;
        self.spread(b)?;
        fill(&mut self.spare.0, &self.rows[a as usize].0, &self.rows[b as usize].0, function);
        self.adopt_spare(to, bounds);
        Ok(())
    }

    #[inline(always)]
    fn adopt_spare(&mut self, to: Reg, bounds: Bounds) {
        std::mem::swap(&mut self.spare, &mut self.rows[to as usize]);
        (self.bounds[to as usize], self.is_spread[to as usize]) = (bounds, true);
    }

    /// The quotient, rounded down, or the remainder, by a positive constant.
    #[inline(always)]
    pub fn divide(&mut self, to: Reg, a: Reg, divisor: i64, remainder: bool) -> Step {
        let Bounds { low, high } = self.bounds(a);
        let quotients = Bounds { low: low.div_euclid(divisor), high: high.div_euclid(divisor) };
        let remainders = match quotients.uniform() {
            Some(_) => Bounds { low: low.rem_euclid(divisor), high: high.rem_euclid(divisor) },
            None => Bounds { low: 0, high: divisor - 1 },
        };
        let bounds = if remainder { remainders } else { quotients };
        if divisor == 1 || bounds.uniform().is_some() {
            return self.compute(to, bounds, [a, a], |_, x, _| x);
        }
        // Granlund and Montgomery: for 31-bit numbers, a 32-bit multiplier and a shift are exact.
        let divisor = i32::try_from(divisor).map_err(|_| Stop::GiveUp)?;
        let shift = (divisor - 1).ilog2();
        let multiplier = (1u64 << (32 + shift)).div_ceil(divisor as u64) as u32;
        let quotient = |x: i32| {
            let sign = x >> 31;
            (((u64::from((x ^ sign) as u32) * u64::from(multiplier)) >> 32) as u32 >> shift) as i32 ^ sign
        };
        match remainder {
            true => self.compute(to, bounds, [a, a], |_, x, _| x.wrapping_sub(quotient(x).wrapping_mul(divisor))),
            false => self.compute(to, bounds, [a, a], |_, x, _| quotient(x)),
        }
    }

    /// Any function, a lane at a time and in the running lanes only. Some lane must be running.
    pub fn call(
        &mut self,
        to: Reg,
        [a, b]: [Reg; 2],
        is_running: impl Fn(usize) -> bool,
        mut function: impl FnMut(i64, i64) -> Step<i64>,
    ) -> Step {
        let (first, second) = (self.bounds(a).uniform(), self.bounds(b).uniform());
        if let (Some(x), Some(y)) = (first, second) {
            return function(x, y).map(|word| self.set_uniform(to, word));
        }
        let (mut bounds, mut latest) = (Bounds { low: i64::MAX, high: i64::MIN }, 0);
        let operands = self.rows[a as usize].0.iter().zip(&self.rows[b as usize].0);
        let first_running = (0..LANES).take_while(|lane| !is_running(*lane)).count();
        for (lane, (result, (x, y))) in self.spare.0.iter_mut().zip(operands).enumerate().skip(first_running) {
            if is_running(lane) {
                let word = function(first.unwrap_or((*x).into()), second.unwrap_or((*y).into()))?;
                bounds = Bounds { low: bounds.low.min(word), high: bounds.high.max(word) };
                latest = word as i32;
            }
            // A sleeping lane borrows a result, which keeps it within the bounds.
            *result = latest;
        }
        bounds.fit_lanes()?;
        self.spare.0[..first_running].fill(latest);
        self.adopt_spare(to, bounds);
        Ok(())
    }
}

/// A function of its own only so that the compiler knows that the rows do not overlap.
#[inline(always)]
fn fill(to: &mut [i32; LANES], a: &[i32; LANES], b: &[i32; LANES], function: impl Fn(usize, i32, i32) -> i32) {
    for lane in 0..LANES {
        to[lane] = function(lane, a[lane], b[lane]);
    }
}
