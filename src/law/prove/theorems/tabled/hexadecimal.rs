//! Arithmetic periodicity of games that leave up to three heaps, for any saltus.
//!
//! Let G be the sequence that a cycle defines. It stays near a line, so the values of the parts of
//! a move from n add up to at most G(n) and a constant. If their xor is G(n), they can therefore
//! share only low bits, those below a power of two B, and their high bits add up exactly. Take a
//! multiple P of the period over which G rises by a multiple S of B. Then G meets the mex condition
//! at every large heap if it passes two finite tests.
//!
//! 1. No move keeps the value. Heaps that differ by P have the same low bits, and their high parts
//!    differ by S/B. So it is enough to try one heap of each class.
//! 2. Every lower value is reached, from 2P consecutive heaps, by a move in which one part carries
//!    all the high bits. Adding P to that part adds S to the value. For the least values the other
//!    two parts must also be able to grow by P each, which keeps the value. These two operations
//!    give every lower value from every later heap.
//!
//! Austin proved such a theorem for a saltus that is a power of two, and Howse and Nowakowski for
//! any ("Periodicity and arithmetic-periodicity in hexadecimal games"). This test is not theirs.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::base::{Budget, Result};
use crate::exact::table::Values;
use crate::law::periodic::Cycle;
use crate::shape::TakeAndBreak;

/// A longer P would need a table that no time limit allows.
const LONGEST: i128 = 1 << 24;

/// The low bits of a value, its high part, and a heap, up to whole periods P.
type Class = (usize, i64, i64);

/// How the smaller two parts of a move can give some low bits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Pair {
    Never,
    Once,
    /// Also after each has grown by P.
    Always,
}

pub(super) struct Blocks<'a> {
    digits: &'a [u8],
    values: &'a Values,
    /// With a preperiod of at least 1, since no part is empty.
    cycle: Cycle,
    /// B.
    block: usize,
    /// P.
    period: usize,
    /// S.
    saltus: usize,
    /// The tests speak of the heaps from this one on.
    pub first: usize,
}

impl<'a> Blocks<'a> {
    /// The table must hold the cycle's preperiod and one period. Each of the `doublings` of B allows
    /// the second test more moves, and needs a longer table.
    pub fn new(shape: &'a TakeAndBreak, values: &'a Values, cycle: Cycle, doublings: u32) -> Option<Self> {
        let (period, saltus) = (cycle.period as i128, i128::from(cycle.saltus));
        // Heights above the line, in units of one over the period.
        let height = |heap: usize| i128::from(values.get(heap)) * period - saltus * heap as i128;
        let (highest, lowest) =
            ((0..cycle.end()).map(height).max()?, (cycle.preperiod..cycle.end()).map(height).min()?);
        // A shared bit makes a sum exceed the xor by twice that bit.
        let shared = (3 * highest.max(0) - lowest) / (2 * period);
        let early = (0..cycle.preperiod.max(1)).map(|heap| values.get(heap)).max()?;
        let block = (u128::try_from(shared.max(early.into())).ok()? + 1).next_power_of_two() as i128;
        let block = block.max(saltus & -saltus) << doublings;
        let periods = block / num_integer::gcd(block, saltus);
        let (period_of_block, rise) = (periods * period, periods * saltus);
        // Beyond this heap, no value is one of the least.
        let above_least = ((block + 2 * rise) * period - lowest) / saltus + 1;
        let preperiod = cycle.preperiod.max(1) as i128;
        let first = above_least.max(preperiod) + 2 * (preperiod + period_of_block) + shape.digits.len() as i128;
        (first.max(rise) <= LONGEST).then_some(Blocks {
            digits: &shape.digits,
            values,
            cycle: Cycle { preperiod: preperiod as usize, ..cycle },
            block: block as usize,
            period: period_of_block as usize,
            saltus: rise as usize,
            first: first as usize,
        })
    }

    /// Whether G passes both tests. The table must keep the cycle up to `first`.
    pub fn hold(&self, budget: &Budget) -> Result<bool> {
        Ok(self.no_move_keeps_the_value(budget)? && self.lower_values_are_reached(budget)?)
    }

    fn value(&self, heap: usize) -> usize {
        let periods = heap.saturating_sub(self.cycle.preperiod) / self.cycle.period;
        self.values.get(heap - periods * self.cycle.period) as usize + periods * self.cycle.saltus as usize
    }

    fn low(&self, heap: usize) -> usize {
        self.value(heap) % self.block
    }

    fn high(&self, heap: usize) -> usize {
        self.value(heap) / self.block
    }

    /// One heap of each class that repeats.
    fn repeating(&self) -> Range<usize> {
        self.cycle.preperiod..self.cycle.preperiod + self.period
    }

    fn class(&self, low: usize, high: i64, heap: i64) -> Class {
        let rise = (self.saltus / self.block) as i64;
        (low, high.rem_euclid(rise), heap - high.div_euclid(rise) * self.period as i64)
    }

    fn no_move_keeps_the_value(&self, budget: &Budget) -> Result<bool> {
        let mut lease = budget.lease();
        lease.grow(64 * self.repeating().end as u64)?;
        let heaps: Vec<Class> =
            (1..self.repeating().end).map(|it| (self.low(it), self.high(it) as i64, it as i64)).collect();
        // The classes of none, one and two parts: what a move leaves besides a part that repeats.
        let mut rests: [FxHashSet<Class>; 3] = Default::default();
        rests[0].insert((0, 0, 0));
        for (index, (low, high, heap)) in heaps.iter().enumerate() {
            budget.spend(4 * index as u64)?;
            let before = rests[2].len();
            rests[1].insert(self.class(*low, *high, *heap));
            rests[2]
                .extend(heaps[..=index].iter().map(|other| self.class(low ^ other.0, high + other.1, heap + other.2)));
            lease.grow(64 * (rests[2].len() - before) as u64)?;
        }
        let repeating = &heaps[self.cycle.preperiod - 1..];
        for (take, digit) in (0..).zip(self.digits).filter(|(_, digit)| **digit > 1) {
            for whole in repeating {
                budget.spend(8 * repeating.len() as u64)?;
                for part in repeating {
                    let rest = self.class(whole.0 ^ part.0, whole.1 - part.1, whole.2 - take - part.2);
                    if (0..3).any(|others| digit >> (others + 1) & 1 == 1 && rests[others].contains(&rest)) {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(true)
    }

    fn lower_values_are_reached(&self, budget: &Budget) -> Result<bool> {
        let (end, mut lease) = (self.first + 2 * self.period, budget.lease());
        lease.grow(end as u64 * (self.block as u64 + 32))?;
        let mut by_high: Vec<Vec<(usize, usize)>> = Vec::new();
        for heap in 1..end {
            by_high.resize(by_high.len().max(self.high(heap) + 1), Vec::new());
            by_high[self.high(heap)].push((heap, self.low(heap)));
        }
        // By the total of two parts whose high bits cancel, and then by the low bits that they give.
        let mut pairs = vec![vec![Pair::Never; self.block]; end];
        for heaps in &by_high {
            for (index, (smaller, low)) in heaps.iter().enumerate() {
                budget.spend(heaps.len() as u64)?;
                for (larger, other) in heaps[index..].iter().take_while(|(larger, _)| smaller + larger < end) {
                    let lasts = smaller == larger || *smaller >= self.cycle.preperiod;
                    let known = &mut pairs[smaller + larger][low ^ other];
                    *known = if lasts { Pair::Always } else { Pair::Once.max(*known) };
                }
            }
        }
        for heap in self.first..end {
            for value in 0..self.value(heap) {
                let (is_least, mut tried) = (value < self.block + 2 * self.saltus, 0);
                let is_witness = |(part, low): &(usize, usize)| {
                    let low = low ^ (value % self.block);
                    tried += self.digits.len() as u64;
                    (0..).zip(self.digits).any(|(take, digit)| {
                        heap.checked_sub(take + part).is_some_and(|rest| {
                            let pair = if digit & 8 == 0 { Pair::Never } else { pairs[rest][low] };
                            let others = if rest == 0 { 2 } else { 4 };
                            let is_otherwise =
                                || pair == Pair::Once || (digit & others != 0 && self.value(rest) == low);
                            pair == Pair::Always || (!is_least && is_otherwise())
                        })
                    })
                };
                if !by_high.get(value / self.block).is_some_and(|parts| parts.iter().any(is_witness)) {
                    return Ok(false);
                }
                budget.spend(tried)?;
            }
        }
        Ok(true)
    }
}
