//! Octal games that take any amount of a wide range. What may become of a heap after the take is worked
//! out once for each size, and the options of a heap are a sliding window over those sizes.
//!
//! Such games have long runs of equal values, so the splits of a heap are gone through a run at a time.

use std::ops::Range;

use super::multiset::Multiset;
use super::{Kernel, Values};
use crate::base::{Budget, Lease, Result};
use crate::exact::Context;
use crate::shape::WideTake;

/// The multiset counts in 32 bits.
const MOST_OPTIONS: u64 = 1 << 32;

pub(super) fn kernel<'a>(context: Context<'a>, top: usize) -> Option<Box<dyn Kernel + 'a>> {
    let budget = context.budget();
    let takes = WideTake::all(context.rules(), budget).filter(|takes| takes.iter().any(|take| take.digit >= 4))?;
    let ways: Vec<Way> = takes.into_iter().map(|take| Way::new(take, top)).collect();
    let windows: usize = ways.iter().map(|way| way.amounts.len()).sum();
    let kernel = WideTakes { ways, runs: Vec::new(), done: 0, options: Multiset::new(budget), lease: budget.lease() };
    ((windows as u64).saturating_mul(top as u64) < MOST_OPTIONS).then(|| Box::new(kernel) as _)
}

struct WideTakes {
    ways: Vec<Way>,
    /// The first heap of each run of equal values.
    runs: Vec<usize>,
    /// The heaps below this have been through the windows.
    done: usize,
    options: Multiset,
    lease: Lease,
}

struct Way {
    amounts: Vec<Range<usize>>,
    digit: u8,
    unequal: bool,
    /// The distinct values that each size may become, end to end, and where those of each size end.
    outcomes: Vec<u32>,
    ends: Vec<usize>,
}

impl Kernel for WideTakes {
    fn extend(&mut self, values: &mut Values, len: usize, budget: &Budget) -> Result<()> {
        self.options.admit(0)?;
        while self.done < len {
            let heap = self.done;
            // All that can fail comes before the windows move, so that a later call can carry on.
            for way in &mut self.ways {
                let least = way.amounts.first().map_or(usize::MAX, |amounts| amounts.start);
                if heap >= least && way.ends.len() <= heap - least {
                    way.add_size(values, &self.runs, &mut self.lease, budget)?;
                }
                way.of_size(way.ends.len().checked_sub(1)).iter().try_for_each(|value| self.options.admit(*value))?;
            }
            let changes = || self.ways.iter().flat_map(|way| way.changes(heap));
            budget.spend(changes().map(|(entering, leaving)| 4 + (entering.len() + leaving.len()) as u64).sum())?;
            self.lease.make_room(&mut self.runs, 1)?;
            let slide = |options: &mut Multiset, is_undone: bool| {
                for (entering, leaving) in changes() {
                    let (more, fewer) = if is_undone { (leaving, entering) } else { (entering, leaving) };
                    more.iter().for_each(|value| options.insert(*value));
                    fewer.iter().for_each(|value| options.remove(*value));
                }
            };
            slide(&mut self.options, false);
            if heap == values.len() {
                values.push(self.options.absent_from(0)).inspect_err(|_| slide(&mut self.options, true))?;
            }
            if heap == 0 || values.get(heap) != values.get(heap - 1) {
                self.runs.push(heap);
            }
            self.done += 1;
        }
        Ok(())
    }
}

impl Way {
    fn new(WideTake { amounts, digit, unequal }: WideTake, top: usize) -> Way {
        let up_to_top = amounts.intervals().iter().filter_map(|range| {
            let first = range.first.to_usize().filter(|first| *first <= top)?;
            Some(first..range.last.to_usize().map_or(top, |last| last.min(top)) + 1)
        });
        Way { amounts: up_to_top.collect(), digit, unequal, outcomes: Vec::new(), ends: Vec::new() }
    }

    fn of_size(&self, size: Option<usize>) -> &[u32] {
        size.map_or(&[], |size| &self.outcomes[size.checked_sub(1).map_or(0, |less| self.ends[less])..self.ends[size]])
    }

    /// For each range of amounts, the options that this heap has and the one before had not, and the reverse.
    fn changes(&self, heap: usize) -> impl Iterator<Item = (&[u32], &[u32])> {
        let after_taking = move |amount: usize| self.of_size(heap.checked_sub(amount));
        self.amounts.iter().map(move |amounts| (after_taking(amounts.start), after_taking(amounts.end)))
    }

    /// Works out what the next size may become.
    fn add_size(&mut self, values: &Values, runs: &[usize], lease: &mut Lease, budget: &Budget) -> Result<()> {
        let size = self.ends.len();
        budget.spend(8 + 6 * runs.len() as u64)?;
        let mut found = Vec::new();
        if self.digit >> size.min(1) & 1 == 1 {
            found.push(if size == 0 { 0 } else { values.get(size) });
        }
        if self.digit & 4 != 0 && size >= 2 {
            let last = (size - usize::from(self.unequal)) / 2;
            let mut smaller = 1;
            // The run after that of the smaller part, and the run of the larger.
            let mut above = runs.partition_point(|first| *first <= smaller);
            let mut larger = runs.partition_point(|first| *first < size) - 1;
            while smaller <= last {
                found.push(values.get(smaller) ^ values.get(size - smaller));
                let next_run = runs.get(above).copied().unwrap_or(usize::MAX);
                let next_below = size - runs[larger] + 1;
                smaller = next_run.min(next_below);
                above += usize::from(smaller == next_run);
                larger = larger.saturating_sub(usize::from(smaller == next_below));
            }
        }
        found.sort_unstable();
        found.dedup();
        lease.make_room(&mut self.outcomes, found.len())?;
        lease.make_room(&mut self.ends, 1)?;
        self.outcomes.extend(found);
        self.ends.push(self.outcomes.len());
        Ok(())
    }
}
