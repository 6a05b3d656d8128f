//! One period of values, repeated for ever: its value at a heap, its inverse and its counts.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{ILLEGAL, WIN};
use crate::base::{Budget, Lease, Result};
use crate::exact::NimValue;
use crate::exact::table::Values;
use crate::law::Histogram;
use crate::number::{Int, IntSet, Interval};
use crate::rules::Prefer;

/// The cell of a heap that is won at once, as in a formula.
pub(crate) const WON: Int = Int::new(-1);
/// The cell of an illegal heap.
pub(crate) const ABSENT: Int = Int::new(-2);

/// A row of cells: values, and the two negative marks.
pub(crate) trait Cells {
    fn cell(&self, index: usize) -> Int;
}

impl Cells for Values {
    #[inline]
    fn cell(&self, index: usize) -> Int {
        match self.get(index) {
            WIN => WON,
            ILLEGAL => ABSENT,
            value => Int::new(value.into()),
        }
    }
}

impl Cells for Vec<Int> {
    #[inline]
    fn cell(&self, index: usize) -> Int {
        self[index].clone()
    }
}

/// `None` for an illegal heap.
pub(crate) fn value_of(cell: Int) -> Option<NimValue> {
    if cell.is_negative() { (cell == WON).then_some(NimValue::Win) } else { Some(NimValue::Number(cell)) }
}

/// From the heap `first` on, the cells of `period` again and again, their values higher by the
/// saltus each time. It is asked only about heaps from `first` on.
pub(crate) struct Repeat<'a, C> {
    pub first: Int,
    pub cells: &'a C,
    pub period: Range<usize>,
    pub saltus: Int,
}

impl<C: Cells> Repeat<'_, C> {
    pub fn len(&self) -> Int {
        Int::from_usize(self.period.len())
    }

    /// How many whole periods lie below a heap, and the index of its cell.
    fn locate(&self, heap: &Int) -> (Int, usize) {
        let (height, len) = (heap - &self.first, self.len());
        (height.div_floor(&len), self.period.start + height.mod_floor(&len).saturating_u64() as usize)
    }

    #[inline]
    fn risen(&self, index: usize, periods: &Int) -> Int {
        let cell = self.cells.cell(index);
        if cell.is_negative() || self.saltus.is_zero() { cell } else { cell + periods * &self.saltus }
    }

    pub fn cell(&self, heap: &Int) -> Int {
        let (periods, index) = self.locate(heap);
        self.risen(index, &periods)
    }

    /// The cells of the first period of `within`, or of all its heaps if they are fewer.
    pub fn opening(&self, within: &Interval) -> impl DoubleEndedIterator<Item = Int> + ExactSizeIterator + use<'_, C> {
        let (periods, start) = self.locate(&within.first);
        let (next, count) = (&periods + 1, within.len().min(self.len()).saturating_u64() as usize);
        (start..start + count).map(move |index| match index < self.period.end {
            true => self.risen(index, &periods),
            false => self.risen(index - self.period.len(), &next),
        })
    }

    /// Visits each heap of the first period of `within`, with its cell and with how many heaps of
    /// `within` are a whole number of periods above it, itself included. It stops at a `false`.
    pub fn each_class(
        &self,
        within: &Interval,
        budget: &Budget,
        mut visit: impl FnMut(Int, Int, &Int) -> Result<bool>,
    ) -> Result<bool> {
        let (fewer, longer) = (within.len().div_floor(&self.len()), within.len().mod_floor(&self.len()));
        let (more, longer) = (&fewer + 1, longer.saturating_u64() as usize);
        for (offset, cell) in self.opening(within).enumerate() {
            budget.spend(2 * within.first.cost())?;
            if !visit(&within.first + offset as i64, cell, if offset < longer { &more } else { &fewer })? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The heaps of this value, as progressions with the period for their step: first heap and count.
    fn progressions(
        &self,
        value: &Int,
        within: &Interval,
        budget: &Budget,
        mut visit: impl FnMut(Int, &Int) -> Result<()>,
    ) -> Result<()> {
        let each = |heap: Int, cell: Int, count: &Int| {
            if self.saltus.is_zero() && cell == *value {
                visit(heap, count)?;
            } else if !self.saltus.is_zero() && !cell.is_negative() && cell <= *value {
                let (rise, periods) = (value - &cell, (value - &cell).div_floor(&self.saltus));
                if periods < *count && &periods * &self.saltus == rise {
                    visit(heap + periods * self.len(), &Int::ONE)?;
                }
            }
            Ok(true)
        };
        self.each_class(within, budget, each).map(drop)
    }

    pub fn end(&self, value: &Int, within: &Interval, end: Prefer, budget: &Budget) -> Result<Option<Int>> {
        if self.saltus.is_zero() {
            let last_period = within.intersection(&Interval::new(&within.last - self.len() + 1, within.last.clone()));
            let (distance, heap) = match end {
                Prefer::Smallest => {
                    let distance = self.opening(within).position(|cell| cell == *value);
                    (distance, distance.map(|distance| &within.first + distance as i64))
                }
                Prefer::Largest => {
                    let distance = self.opening(&last_period).rev().position(|cell| cell == *value);
                    (distance, distance.map(|distance| &within.last - distance as i64))
                }
            };
            let read = distance.map_or(last_period.len().saturating_u64(), |distance| distance as u64);
            return budget.spend(read + 16 * within.last.cost()).map(|()| heap);
        }
        let mut best: Option<Int> = None;
        self.progressions(value, within, budget, |heap, _| {
            if best.as_ref().is_none_or(|best| (heap < *best) == (end == Prefer::Smallest)) {
                best = Some(heap);
            }
            Ok(())
        })?;
        Ok(best)
    }

    pub fn count(&self, value: &Int, within: &Interval, budget: &Budget) -> Result<Int> {
        let mut total = Int::ZERO;
        self.progressions(value, within, budget, |_, count| {
            total += count;
            Ok(())
        })?;
        Ok(total)
    }

    /// Counts each heap `weight` times. It gives `false` if the tally overflows.
    pub fn tally(&self, within: &Interval, weight: &Int, tally: &mut Tally) -> Result<bool> {
        self.each_class(within, tally.budget, |_, cell, count| {
            if cell.is_negative() || self.saltus.is_zero() {
                return tally.add(cell, &(count * weight));
            }
            if count.saturating_u64() > tally.most as u64 {
                return Ok(false);
            }
            for periods in Interval::new(Int::ZERO, count - 1).iter() {
                if !tally.add(&cell + periods * &self.saltus, weight)? {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }
}

/// The least or the greatest heap of this value in some ascending parts.
pub(crate) fn end_worth<'a, C: Cells + 'a>(
    mut parts: impl DoubleEndedIterator<Item = (Repeat<'a, C>, Interval)>,
    value: &Int,
    end: Prefer,
    budget: &Budget,
) -> Result<Option<Int>> {
    while let Some((part, heaps)) = if end == Prefer::Smallest { parts.next() } else { parts.next_back() } {
        if let Some(heap) = part.end(value, &heaps, end, budget)? {
            return Ok(Some(heap));
        }
    }
    Ok(None)
}

pub(crate) fn heaps_worth<'a, C: Cells + 'a>(
    parts: impl Iterator<Item = (Repeat<'a, C>, Interval)>,
    value: &Int,
    budget: &Budget,
) -> Result<IntSet> {
    let (mut found, mut lease) = (Vec::new(), budget.lease());
    for (part, heaps) in parts {
        part.progressions(value, &heaps, budget, |first, count| {
            if part.period.len() == 1 {
                return lease.push(&mut found, Interval::new(first.clone(), first + count - 1));
            }
            lease.make_room(&mut found, count.to_usize().unwrap_or(usize::MAX))?;
            Interval::new(Int::ZERO, count - 1).iter().try_for_each(|periods| {
                found.push(Interval::point(&first + periods * part.len()));
                budget.spend(16 * first.cost())
            })
        })?;
    }
    Ok(found.into_iter().collect())
}

/// A histogram in the making.
pub(crate) struct Tally<'a> {
    counts: BTreeMap<Int, Int>,
    most: usize,
    budget: &'a Budget,
    lease: Lease,
}

impl<'a> Tally<'a> {
    pub fn new(most: usize, budget: &'a Budget) -> Self {
        Tally { counts: BTreeMap::new(), most, budget, lease: budget.lease() }
    }

    /// It gives `false` once there are too many values.
    pub fn add(&mut self, cell: Int, count: &Int) -> Result<bool> {
        self.budget.spend(8 * count.cost())?;
        if let Some(total) = self.counts.get_mut(&cell) {
            *total += count;
        } else if cell != ABSENT && !count.is_zero() {
            self.lease.grow(64 + cell.extra_bytes() + count.extra_bytes())?;
            self.counts.insert(cell, count.clone());
        }
        Ok(self.counts.len() <= self.most)
    }

    pub fn total(&self) -> Int {
        self.counts.values().fold(Int::ZERO, |total, count| total + count)
    }

    /// `win` comes last.
    pub fn finish(mut self) -> Histogram {
        let won = self.counts.remove_entry(&WON);
        self.counts.into_iter().chain(won).filter_map(|(cell, count)| Some((value_of(cell)?, count))).collect()
    }
}
