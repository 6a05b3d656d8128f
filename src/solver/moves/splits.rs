//! The splits of a huge heap that leave a given value, where the values are periodic.
//!
//! Let the smaller part grow by one period, and the larger shrink by one. Without a saltus their
//! values stay, so one period of smaller parts decides. With one, the sum of their values stays, and
//! [`XorSum`] finds the splits among them that have the right xor.

use super::xor_sum::XorSum;
use crate::base::{Budget, Result};
use crate::exact::{Method, Need};
use crate::law::{Known, Stretch};
use crate::number::{Int, Interval};
use crate::rules::syntax::{Expr, Op, Statement};
use crate::rules::{Part, Prefer, Rules, Sum};
use crate::shape::TakeAndBreak;
use crate::solver::select::check_listable;

/// The moves of one statement that takes and breaks.
pub(super) struct Splits {
    shape: TakeAndBreak,
    /// The parts that it writes. Those that are not needed are left as heaps of 0.
    slots: usize,
    periodicity: Stretch,
}

/// A law with its period.
struct Splitter<'s, 'a> {
    known: &'s mut Known<'a>,
    periodicity: &'s Stretch,
    budget: &'s Budget,
}

/// The splits in one class of smaller parts that have the wanted value, in ascending order.
struct Class {
    /// The class's first smaller part, and its value.
    part: Int,
    value: Int,
    count: Int,
    /// With a saltus: the values that fit, and how many of them are below the first.
    fitting: Option<(XorSum, Int)>,
}

impl Splits {
    pub fn of(statement: &Statement, rules: &Rules, known: &mut Known, budget: &Budget) -> Option<Splits> {
        let mut result = &statement.body;
        while result.is_clause() {
            result = &result.args[1];
        }
        let is_plain = |item: &Expr| !(item.is_clause() || matches!(item.op, Op::Copies | Op::Star));
        let slots = (result.op == Op::Sum && result.args.iter().all(is_plain)).then_some(result.args.len())?;
        let periodicity =
            known.periodicity().filter(|_| slots > 1 && rules.legal.is_empty() && rules.win.is_empty())?;
        known.law().value(&Int::ZERO.into()).ok()??.number().filter(|value| value.is_zero())?;
        periodicity.saltus.to_usize()?;
        Some(Splits { shape: TakeAndBreak::of([statement].into_iter(), rules, budget)?, slots, periodicity })
    }

    /// What is left of the heap by each take, and into how many parts it may go.
    fn ways<'s>(&'s self, heap: &'s Int) -> impl Iterator<Item = (Int, usize)> + 's {
        let takes =
            self.shape.digits.iter().enumerate().map(move |(take, digit)| (heap - Int::from_usize(take), *digit));
        let ways = takes
            .flat_map(|(rest, digit)| (0..4).filter(move |it| digit >> it & 1 == 1).map(move |it| (rest.clone(), it)));
        ways.filter(|(rest, parts)| if *parts == 0 { rest.is_zero() } else { *rest >= *parts as i64 })
    }

    /// The smaller parts of the splits in two.
    fn smaller_parts(&self, rest: &Int) -> Interval {
        Interval::new(Int::ONE, (rest - i64::from(self.shape.unequal)).shr(1))
    }

    /// The needed splits. `best` is the best move so far, which leaves one heap.
    pub fn worth(
        &self,
        known: &mut Known,
        heap: &Int,
        wanted: &Int,
        need: Need,
        best: Option<&Int>,
        budget: &Budget,
    ) -> Result<Vec<Sum>> {
        let (mut splitter, mut found) = (Splitter { known, periodicity: &self.periodicity, budget }, Vec::new());
        for (rest, parts) in self.ways(heap) {
            let is_beaten = |best: &Int| if need == Need::Best(Prefer::Smallest) { *best < rest } else { *best > rest };
            if best.is_some_and(is_beaten) || (need == Need::Any && !found.is_empty()) {
                continue;
            }
            let splits: Vec<Vec<Int>> = match parts {
                2 => splitter
                    .pairs(&rest, &self.smaller_parts(&rest), wanted, need)?
                    .into_iter()
                    .map(|it| vec![&rest - &it, it])
                    .collect(),
                3 => splitter.triples(&rest, wanted, need)?,
                _ => (splitter.value(&rest)? == *wanted).then(|| vec![rest]).into_iter().collect(),
            };
            for mut heaps in splits {
                heaps.resize(self.slots, Int::ZERO);
                found.push(Sum::new(heaps.into_iter().map(Part::from).collect()));
            }
        }
        Ok(found)
    }

    /// How many different splits of all these statements have the wanted value, unless some are in three.
    pub fn count(all: &[Splits], known: &mut Known, heap: &Int, wanted: &Int, budget: &Budget) -> Result<Option<Int>> {
        let mut ways: Vec<_> = all.iter().flat_map(|splits| splits.ways(heap).map(move |way| (way, splits))).collect();
        ways.sort_by_key(|(way, splits)| (way.clone(), splits.slots, splits.shape.unequal));
        ways.dedup_by_key(|(way, splits)| (way.clone(), splits.slots));
        let mut count = Int::ZERO;
        for ((rest, parts), splits) in ways {
            let mut splitter = Splitter { known, periodicity: &splits.periodicity, budget };
            match parts {
                2 => splitter.each_class(&rest, &splits.smaller_parts(&rest), wanted, |class| {
                    count += &class.count;
                    Ok(true)
                })?,
                3 => return Ok(None),
                _ => count += &Int::new((splitter.value(&rest)? == *wanted).into()),
            }
        }
        Ok(Some(count))
    }
}

impl Splitter<'_, '_> {
    fn value(&mut self, heap: &Int) -> Result<Int> {
        self.budget.spend(8 * heap.cost())?;
        Ok(self.known.value(&heap.clone().into())?.number().cloned().unwrap_or(Int::ZERO))
    }

    /// Visits the classes of smaller parts, for as long as the visitor says so. Before the period
    /// starts, each part is a class of its own.
    fn each_class(
        &mut self,
        rest: &Int,
        smaller: &Interval,
        wanted: &Int,
        mut visit: impl FnMut(Class) -> Result<bool>,
    ) -> Result<()> {
        let Stretch { first, period, saltus, .. } = self.periodicity;
        let leaders =
            Interval::new(smaller.first.clone(), ((&smaller.first).max(first) + period - 1).min(smaller.last.clone()));
        for part in leaders.iter() {
            let (value, other) = (self.value(&part)?, self.value(&(rest - &part))?);
            let members = if part < *first { Int::ONE } else { (&smaller.last - &part).div_floor(period) + 1 };
            let (count, fitting) = if saltus.is_zero() || members == 1 {
                (if &value ^ &other == *wanted { members } else { Int::ZERO }, None)
            } else if let Some(fitting) =
                XorSum::new(&(&value + other), wanted, saltus.saturating_u64() as usize, self.budget)?
            {
                let before = fitting.below(&value, &value);
                (fitting.below(&(&value + members * saltus), &value) - &before, Some((fitting, before)))
            } else {
                continue;
            };
            if !count.is_zero() && !visit(Class { part, value, count, fitting })? {
                break;
            }
        }
        Ok(())
    }

    /// The smaller parts of the needed splits in two.
    fn pairs(&mut self, rest: &Int, smaller: &Interval, wanted: &Int, need: Need) -> Result<Vec<Int>> {
        let (Stretch { period, saltus, .. }, budget) = (self.periodicity, self.budget);
        let (mut found, mut lease) = (Vec::new(), budget.lease());
        self.each_class(rest, smaller, wanted, |Class { part, value, count, fitting }| {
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
                let periods = match &fitting {
                    Some((fitting, before)) => (fitting.nth(rank + before, &value) - &value).div_floor(saltus),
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

    /// The needed splits in three, found by their least part.
    fn triples(&mut self, rest: &Int, wanted: &Int, need: Need) -> Result<Vec<Vec<Int>>> {
        let Stretch { first, period, saltus, .. } = self.periodicity;
        let mut least = Interval::new(Int::ONE, rest.div_floor(&Int::new(3)));
        if saltus.is_zero() && need != Need::All {
            // Any split has a twin whose least part is within the first period.
            let early = least.intersection(&Interval::new(Int::ONE, first + period));
            let first_found = self.triples_from(rest, early.iter(), wanted, need)?;
            if need != Need::Best(Prefer::Largest) || first_found.is_empty() {
                return Ok(first_found);
            }
            // Further from the even split than this, every pair of classes has had its turn.
            least.first = (&least.last - period * 4).max(Int::ONE);
            return self.triples_from(rest, least.iter().rev().chain(early.iter().rev()), wanted, need);
        }
        if !saltus.is_zero() && *wanted > self.greatest_sum(rest)? {
            return Ok(Vec::new());
        }
        match need {
            Need::Best(Prefer::Largest) => self.triples_from(rest, least.iter().rev(), wanted, need),
            _ => self.triples_from(rest, least.iter(), wanted, need),
        }
    }

    fn triples_from(
        &mut self,
        rest: &Int,
        least: impl Iterator<Item = Int>,
        wanted: &Int,
        need: Need,
    ) -> Result<Vec<Vec<Int>>> {
        let (mut found, mut lease) = (Vec::new(), self.budget.lease());
        for part in least {
            let (others, wanted) = (rest - &part, wanted ^ self.value(&part)?);
            for middle in self.pairs(&others, &Interval::new(part.clone(), others.shr(1)), &wanted, need)? {
                lease.grow(4 * size_of::<Int>() as u64)?;
                lease.push(&mut found, vec![part.clone(), &others - &middle, middle])?;
            }
            if need != Need::All && !found.is_empty() {
                break;
            }
        }
        Ok(found)
    }

    /// A bound on the sum of three parts' values, and so on their xor.
    fn greatest_sum(&mut self, rest: &Int) -> Result<Int> {
        let (Stretch { first, period, saltus, .. }, mut excess) = (self.periodicity, Int::ZERO);
        for heap in Interval::new(Int::ONE, first + period).iter() {
            excess = excess.max(self.value(&heap)? * period - heap * saltus);
        }
        Ok((rest * saltus + excess * 3).div_floor(period))
    }
}
