//! The period that a table suggests: the least shift at which its end has occurred before.

use serde::{Deserialize, Serialize};

use super::ILLEGAL;
use crate::base::{Budget, Result};
use crate::exact::table::Values;
use crate::law::Subject;

/// Cells between two charges to the budget.
const BLOCK: usize = 1 << 12;
/// The base of the rolling hash. A collision costs only a comparison.
const BASE: u64 = 0x9E37_79B9_7F4A_7C15;

/// g(n + period) = g(n) + saltus from the preperiod on. The marks `WIN` and `ILLEGAL` just repeat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Cycle {
    pub preperiod: usize,
    pub period: usize,
    pub saltus: u32,
}

impl Cycle {
    /// The least period at which the last `window` values have occurred before, with the least
    /// preperiod from which the table keeps it. It takes linear time and no memory.
    pub fn suggested(values: &Values, window: usize, budget: &Budget) -> Result<Option<Cycle>> {
        Cycle::search(values, window, |heap| values.get(heap), budget)
    }

    /// The same, where the values may also have risen by a saltus.
    pub fn suggested_with_saltus(values: &Values, window: usize, budget: &Budget) -> Result<Option<Cycle>> {
        let step = |heap: usize| match (values.get(heap.saturating_sub(1)), values.get(heap)) {
            (before, value) if before.max(value) < ILLEGAL => value.wrapping_sub(before),
            (_, value) => value.max(ILLEGAL - 1),
        };
        Cycle::search(values, window, step, budget)
    }

    /// Rolls a hash of the `key`s of a window back through the table.
    fn search(values: &Values, window: usize, key: impl Fn(usize) -> u32, budget: &Budget) -> Result<Option<Cycle>> {
        let Some(start) = values.len().checked_sub(window).filter(|_| window > 0) else { return Ok(None) };
        // A step is not known at the window's first heap, so that heap is left to the comparison.
        let roll = |hash: u64, heap: usize| hash.wrapping_mul(BASE).wrapping_add(key(heap).into());
        budget.spend(window as u64 / 2)?;
        let (wanted, weight) = (start + 1..values.len())
            .rev()
            .fold((0, 1), |(hash, weight): (u64, u64), heap| (roll(hash, heap), weight.wrapping_mul(BASE)));
        let mut hash = wanted;
        for period in 1..=start {
            if period % BLOCK == 0 {
                budget.spend(BLOCK as u64 / 2)?;
            }
            let leaving = weight.wrapping_mul(key(values.len() - period).into());
            hash = roll(hash, start + 1 - period).wrapping_sub(leaving);
            if hash == wanted
                && let Some(cycle) = Cycle::at_end(values, period, budget)?
                && cycle.end() <= start
            {
                return Ok(Some(cycle));
            }
        }
        Ok(None)
    }

    /// The cycle of this period with which the table ends, unless its values fall.
    fn at_end(values: &Values, period: usize, budget: &Budget) -> Result<Option<Cycle>> {
        let number = (period..values.len()).rev().take(period).find(|heap| values.get(*heap) < ILLEGAL);
        let saltus = number.map_or(Some(0), |heap| values.get(heap).checked_sub(values.get(heap - period)));
        let preperiod = values.len() - period;
        saltus.map(|saltus| Cycle { preperiod, period, saltus }.extended(values, budget)).transpose()
    }

    /// The same cycle, with its preperiod as short as the table allows.
    pub fn extended(mut self, values: &Values, budget: &Budget) -> Result<Cycle> {
        while self.preperiod > 0 {
            let block = self.preperiod.saturating_sub(BLOCK)..self.preperiod;
            let broken = block.clone().rev().find(|heap| !self.holds_at(values, *heap));
            let preperiod = broken.map_or(block.start, |heap| heap + 1);
            budget.spend((self.preperiod - preperiod) as u64 / 2)?;
            self.preperiod = preperiod;
            if broken.is_some() {
                break;
            }
        }
        Ok(self)
    }

    /// The least period and preperiod of the endless sequence that the table and this cycle define.
    pub fn least(mut self, values: &Values, budget: &Budget) -> Result<Cycle> {
        // The least period divides every other.
        let (mut rest, mut factor) = (self.period, 2);
        while rest > 1 {
            factor = if factor > rest / factor { rest } else { factor };
            if !rest.is_multiple_of(factor) {
                factor += 1;
                continue;
            }
            rest /= factor;
            budget.spend(self.period as u64 / 2)?;
            let shorter = Cycle { period: self.period / factor, saltus: self.saltus / factor as u32, ..self };
            if (self.saltus as usize).is_multiple_of(factor)
                && (self.preperiod..self.end() - shorter.period).all(|heap| shorter.holds_at(values, heap))
            {
                self = shorter;
            }
        }
        self.extended(values, budget)
    }

    /// Whether the heap one period above this one has the value that the cycle gives it.
    #[inline]
    pub fn holds_at(&self, values: &Values, heap: usize) -> bool {
        match (values.get(heap), values.get(heap + self.period)) {
            (early, late) if early.max(late) < ILLEGAL => late.checked_sub(early) == Some(self.saltus),
            (early, late) => early == late,
        }
    }

    /// The first heap after the preperiod and one period.
    pub fn end(&self) -> usize {
        self.preperiod + self.period
    }

    /// A sentence without its full stop.
    pub fn in_words(&self, subject: Subject) -> String {
        let what = if subject == Subject::Values { "values" } else { "outcomes" };
        let saltus = if self.saltus == 0 { String::new() } else { format!(" and saltus {}", self.saltus) };
        format!("The {what} repeat with period {}{saltus} from heap {} on", self.period, self.preperiod)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_suggests_the_least_cycle() {
        let budget = Budget::untimed();
        for saltus in [0, 3] {
            let mut values = Values::new(&budget);
            let value = |n: usize| if n == 6 { 99 } else { [0, 0, 2, 0, 1][n % 5] + saltus * (n / 5) as u32 };
            (0..40).for_each(|heap| values.push(value(heap)).unwrap());
            let least = Cycle { preperiod: 7, period: 5, saltus };
            assert_eq!(Cycle::suggested_with_saltus(&values, 28, &budget).unwrap(), Some(least));
            assert_eq!(Cycle::suggested_with_saltus(&values, 29, &budget).unwrap(), None);
            assert_eq!(Cycle::suggested(&values, 10, &budget).unwrap(), (saltus == 0).then_some(least));
            assert_eq!(Cycle { preperiod: 9, period: 30, saltus: 6 * saltus }.least(&values, &budget).unwrap(), least);
        }
    }
}
