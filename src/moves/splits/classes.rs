//! Splits in two and three, by the remainders of their parts.
//!
//! Let the smaller part grow by one period, and the larger shrink by one. Without a saltus their
//! values stay, so one period of smaller parts decides. With one, the sum of their values stays, and
//! [`XorSum`] finds the splits among them that have the right xor.

use super::xor_sum::XorSum;
use super::{Goal, value_of};
use crate::base::{Budget, Result};
use crate::exact::Need;
use crate::law::Stretch;
use crate::moves::check_listable;
use crate::number::{Int, Interval};
use crate::rules::Prefer;

/// So many periods can be shared evenly among one, two or three parts.
const SHARED_PERIODS: i64 = 6;

pub(super) struct Splitter<'s, 'g, 'a> {
    pub goal: &'s mut Goal<'g, 'a>,
    pub periodicity: &'s Stretch,
    pub budget: &'s Budget,
}

/// The splits in one class of smaller parts that meet the goal, in ascending order.
struct Class {
    /// The class's first smaller part.
    part: Int,
    count: Int,
    rising: Option<Rising>,
}

/// With a saltus, the values that the smaller part may have.
struct Rising {
    fitting: XorSum,
    /// The value of the class's first part, and how many fitting values are below it.
    value: Int,
    below: Int,
}

impl Splitter<'_, '_, '_> {
    /// The class that starts with this smaller part, and has so many members. A `third` part stands beside the two.
    fn class(&mut self, third: Option<&Int>, rest: &Int, part: Int, members: Int) -> Result<Class> {
        let saltus = &self.periodicity.saltus;
        let larger = rest - &part;
        let (known, wanted) = match self.goal {
            Goal::Value(known, wanted) if !saltus.is_zero() && members > 1 => (known, *wanted),
            _ => {
                let is_met = match third {
                    Some(third) => self.goal.is_met(&[&part, &larger, third], self.budget)?,
                    None => self.goal.is_met(&[&part, &larger], self.budget)?,
                };
                return Ok(Class { part, count: if is_met { members } else { Int::ZERO }, rising: None });
            }
        };
        self.budget.spend(24 * rest.cost())?;
        let wanted = wanted ^ third.map_or(Ok(Int::ZERO), |third| value_of(known, third))?;
        let value = value_of(known, &part)?;
        let sum = &value + value_of(known, &larger)?;
        let Some(fitting) = XorSum::new(&sum, &wanted, saltus.saturating_u64() as usize, self.budget)? else {
            return Ok(Class { part, count: Int::ZERO, rising: None });
        };
        let below = fitting.below(&value, &value);
        let count = fitting.below(&(&value + members * saltus), &value) - &below;
        Ok(Class { part, count, rising: Some(Rising { fitting, value, below }) })
    }

    /// Visits the classes that are not empty, for as long as the visitor says so. Before the period
    /// starts, each part is a class of its own.
    fn each_class(
        &mut self,
        third: Option<&Int>,
        rest: &Int,
        smaller: &Interval,
        mut visit: impl FnMut(Class) -> Result<bool>,
    ) -> Result<()> {
        let Stretch { first, period, .. } = self.periodicity;
        let last_leader = ((&smaller.first).max(first) + period - 1).min(smaller.last.clone());
        for part in Interval::new(smaller.first.clone(), last_leader).iter() {
            let members = if part < *first { Int::ONE } else { (&smaller.last - &part).div_floor(period) + 1 };
            let class = self.class(third, rest, part, members)?;
            if !class.count.is_zero() && !visit(class)? {
                break;
            }
        }
        Ok(())
    }

    pub fn count_pairs(&mut self, third: Option<&Int>, rest: &Int, smaller: &Interval) -> Result<Int> {
        let mut count = Int::ZERO;
        self.each_class(third, rest, smaller, |class| {
            count += &class.count;
            Ok(true)
        })?;
        Ok(count)
    }

    /// The smaller parts of the needed splits in two.
    pub fn pairs(&mut self, third: Option<&Int>, rest: &Int, smaller: &Interval, need: Need) -> Result<Vec<Int>> {
        let Stretch { period, saltus, .. } = self.periodicity;
        let budget = self.budget;
        let mut found = Vec::new();
        let mut lease = budget.lease();
        self.each_class(third, rest, smaller, |Class { part, count, rising }| {
            let ranks = match need {
                Need::All => Interval::new(Int::ZERO, count - 1),
                Need::Best(Prefer::Largest) => Interval::point(count - 1),
                _ => Interval::point(Int::ZERO),
            };
            if need == Need::All {
                check_listable(&(ranks.len() + Int::from_usize(found.len())))?;
            }
            for rank in ranks.iter() {
                budget.spend(64 * rest.cost())?;
                let periods = match &rising {
                    Some(Rising { fitting, value, below }) => {
                        (fitting.nth(rank + below, value) - value).div_floor(saltus)
                    }
                    None => rank,
                };
                lease.push(&mut found, &part + periods * period)?;
            }
            Ok(need != Need::Any)
        })?;
        Ok(match need {
            Need::Best(Prefer::Largest) => found.into_iter().max().into_iter().collect(),
            Need::Best(_) => found.into_iter().min().into_iter().collect(),
            _ => found,
        })
    }

    /// Without a saltus. From some heap on, the count at every sixth period is a polynomial of degree
    /// 2 at most, which Newton's forward differences carry to any heap.
    pub fn count_triples(&mut self, rest: &Int) -> Result<Int> {
        let Stretch { first, period, .. } = self.periodicity;
        let stride = period * SHARED_PERIODS;
        let strides = (rest - (first + period * 2 + 1) * 3).div_floor(&stride);
        if strides <= 2 {
            return self.count_triples_by_least(rest);
        }
        let small = rest - &strides * &stride;
        let at_0 = self.count_triples_by_least(&small)?;
        let at_1 = self.count_triples_by_least(&(&small + &stride))?;
        let at_2 = self.count_triples_by_least(&(&small + &stride * 2))?;
        let curvature = at_2 - &at_1 * 2 + &at_0;
        Ok(&at_0 + (at_1 - &at_0) * &strides + curvature * (&strides * (&strides - 1)).shr(1))
    }

    fn count_triples_by_least(&mut self, rest: &Int) -> Result<Int> {
        let mut count = Int::ZERO;
        for least in least_parts(rest).iter() {
            let others = rest - &least;
            count += &self.count_pairs(Some(&least), &others, &Interval::new(least.clone(), others.shr(1)))?;
        }
        Ok(count)
    }

    /// The needed splits in three, found by their least part.
    pub fn triples(&mut self, rest: &Int, need: Need) -> Result<Vec<Vec<Int>>> {
        let Stretch { first, period, saltus, .. } = self.periodicity;
        let mut least = least_parts(rest);
        if saltus.is_zero() {
            // Any split has a twin whose least part is within the first period.
            let early = least.intersection(&Interval::new(Int::ONE, first + period));
            let early_need = if need == Need::All { Need::Any } else { need };
            let found = self.triples_from(rest, early.iter(), early_need)?;
            if found.is_empty() || matches!(need, Need::Any | Need::Best(Prefer::Smallest)) {
                return Ok(found);
            }
            if need != Need::All {
                // Further from the even split than this, every pair of classes has had its turn.
                least.first = (&least.last - period * 4).max(Int::ONE);
                return self.triples_from(rest, least.iter().rev().chain(early.iter().rev()), need);
            }
        } else if self.is_beyond_any_sum(rest)? {
            return Ok(Vec::new());
        }
        match need {
            Need::Best(Prefer::Largest) => self.triples_from(rest, least.iter().rev(), need),
            _ => self.triples_from(rest, least.iter(), need),
        }
    }

    fn triples_from(&mut self, rest: &Int, least: impl Iterator<Item = Int>, need: Need) -> Result<Vec<Vec<Int>>> {
        let mut found = Vec::new();
        let mut lease = self.budget.lease();
        for part in least {
            let others = rest - &part;
            for middle in self.pairs(Some(&part), &others, &Interval::new(part.clone(), others.shr(1)), need)? {
                lease.grow(4 * size_of::<Int>() as u64)?;
                lease.push(&mut found, vec![part.clone(), &others - &middle, middle])?;
            }
            if need != Need::All && !found.is_empty() {
                break;
            }
        }
        Ok(found)
    }

    /// Whether the wanted value is above a bound on the sum of three parts' values, and so on their xor.
    fn is_beyond_any_sum(&mut self, rest: &Int) -> Result<bool> {
        let Stretch { first, period, saltus, .. } = self.periodicity;
        let Goal::Value(known, wanted) = self.goal else { return Ok(false) };
        let mut excess = Int::ZERO;
        for heap in Interval::new(Int::ONE, first + period).iter() {
            self.budget.spend(8)?;
            excess = excess.max(value_of(known, &heap)? * period - heap * saltus);
        }
        Ok(**wanted > (rest * saltus + excess * 3).div_floor(period))
    }
}

fn least_parts(rest: &Int) -> Interval {
    Interval::new(Int::ONE, rest.div_floor(&Int::new(3)))
}
