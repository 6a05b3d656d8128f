//! The value of one more heap, from the values in its spans.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::sequence::Sequence;
use crate::base::{Lease, Result};
use crate::law::periodic::repeat::{ABSENT, WON};
use crate::number::{Int, IntSet, Interval};
use crate::shape::{Row, Span};

/// A span with fewer heaps is read afresh each time.
const WIDE: i64 = 16;
/// The heaps that may at first leave a wide span before it is read afresh.
const FIRST_MARGIN: i64 = 64;

/// What the cells are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scoring {
    Values,
    Outcomes,
    MisereOutcomes,
}

/// What is remembered about the spans of one row.
#[derive(Default)]
pub(super) struct Options {
    wide: Vec<Option<Contents>>,
    narrow: Vec<Int>,
}

impl Options {
    pub fn next_cell(&mut self, row: &Row, sequence: &Sequence, scoring: Scoring) -> Result<Int> {
        let heap = &sequence.end;
        sequence.budget.spend(12 * heap.cost())?;
        let (spans, vanishes) = match row {
            Row::Illegal => return Ok(ABSENT),
            Row::Won => return Ok(if scoring == Scoring::Values { WON } else { Int::ONE }),
            Row::Moves { spans, vanishes } => (spans, *vanishes),
        };
        self.wide.resize_with(spans.len(), || None);
        self.narrow.clear();
        self.narrow.extend(vanishes.then(|| Int::new((scoring == Scoring::MisereOutcomes).into())));
        for (span, contents) in spans.iter().zip(&mut self.wide) {
            // An update that is cut short leaves nothing behind.
            let (heaps, earlier) = (span.at(heap), contents.take());
            if heaps.len() < WIDE {
                sequence.budget.spend(8 * heaps.len().saturating_u64() * heap.cost())?;
                self.narrow.extend(heaps.iter().map(|option| sequence.cell(&option)));
            } else {
                *contents = Some(Contents::at(heaps, span, earlier, sequence)?);
            }
        }
        self.narrow.sort_unstable();
        let mex = self.absent_from(Int::ZERO, sequence)?;
        Ok(match scoring {
            Scoring::Values => mex,
            Scoring::Outcomes => mex.min(Int::ONE),
            Scoring::MisereOutcomes => Int::new((mex > 0 || self.absent_from(Int::ONE, sequence)? == 1).into()),
        })
    }

    fn absent_from(&self, mut value: Int, sequence: &Sequence) -> Result<Int> {
        let mut narrow = self.narrow.iter().peekable();
        loop {
            while let Some(next) = narrow.next_if(|next| **next <= value) {
                if *next == value {
                    value += &Int::ONE;
                }
            }
            match self.wide.iter().flatten().find_map(|contents| contents.run_holding(&value)) {
                Some((_, last)) => value = last + 1,
                None => return Ok(value),
            }
            sequence.budget.spend(8 * value.cost())?;
        }
    }
}

/// The values in a wide span. Most of its heaps, the core, are read once and in compressed form;
/// the others enter and leave one by one.
struct Contents {
    heaps: Interval,
    /// The heaps below this one are not of the core, nor those that have entered since it was read.
    core_from: Int,
    margin: Int,
    core: IntSet,
    /// Of the other heaps' values, where the core lacks them.
    counts: FxHashMap<Int, usize>,
    /// All the values, as the last of each run by its first.
    runs: BTreeMap<Int, Int>,
    lease: Lease,
}

impl Contents {
    fn at(heaps: Interval, span: &Span, earlier: Option<Contents>, sequence: &Sequence) -> Result<Contents> {
        let is_near = |it: &Contents| (&heaps.first - &it.heaps.first).max(&heaps.last - &it.heaps.last) <= 1 << 10;
        let mut contents = match earlier.filter(is_near) {
            Some(contents) if heaps.first <= contents.core_from => contents,
            spent => {
                let margin = spent.map_or(Int::new(FIRST_MARGIN), |spent| spent.margin * 2);
                let margin = if span.low.distance().is_some() { margin } else { Int::ZERO };
                Contents::read(&heaps, margin, sequence)?
            }
        };
        for heap in Interval::new(&contents.heaps.last + 1, heaps.last.clone()).iter() {
            sequence.budget.spend(32 * heap.cost())?;
            contents.insert(sequence.cell(&heap), span.low.distance().is_some())?;
        }
        for heap in Interval::new(contents.heaps.first.clone(), &heaps.first - 1).iter() {
            sequence.budget.spend(32 * heap.cost())?;
            contents.remove(sequence.cell(&heap));
        }
        Ok(Contents { heaps, ..contents })
    }

    fn read(heaps: &Interval, margin: Int, sequence: &Sequence) -> Result<Contents> {
        let core_from = &heaps.first + &margin;
        let core = sequence.values_in(&Interval::new(core_from.clone(), heaps.last.clone()))?;
        let mut lease = sequence.budget.lease();
        lease.grow(96 * core.intervals().len() as u64)?;
        let runs = core.intervals().iter().map(|run| (run.first.clone(), run.last.clone())).collect();
        let fringe = Interval::new(heaps.first.clone(), &core_from - 1).intersection(heaps);
        let mut contents =
            Contents { heaps: heaps.clone(), core_from, margin, core, counts: Default::default(), runs, lease };
        for heap in fringe.iter() {
            sequence.budget.spend(32 * heap.cost())?;
            contents.insert(sequence.cell(&heap), true)?;
        }
        Ok(contents)
    }

    fn run_holding(&self, value: &Int) -> Option<(&Int, &Int)> {
        self.runs.range(..=value).next_back().filter(|(_, last)| *last >= value)
    }

    fn insert(&mut self, value: Int, may_leave: bool) -> Result<()> {
        if may_leave && !self.core.contains(&value) {
            *self.counts.entry(value.clone()).or_default() += 1;
        }
        if self.run_holding(&value).is_none() {
            self.lease.grow(96)?;
            let first = self.run_holding(&(&value - 1)).map_or(value.clone(), |(first, _)| first.clone());
            let last = self.runs.remove(&(&value + 1)).unwrap_or(value);
            self.runs.insert(first, last);
        }
        Ok(())
    }

    fn remove(&mut self, value: Int) {
        let Some(count) = self.counts.get_mut(&value) else { return };
        *count -= 1;
        if *count == 0
            && let Some((first, last)) = self.run_holding(&value).map(|(first, last)| (first.clone(), last.clone()))
        {
            self.lease.shrink(96);
            self.counts.remove(&value);
            self.runs.remove(&first);
            self.runs
                .extend([(first, &value - 1), (&value + 1, last)].into_iter().filter(|(first, last)| first <= last));
        }
    }
}
