//! Where the points of a plot come from.

use std::collections::BTreeMap;

use super::scale::ratio;
use crate::base::{Budget, Result};
use crate::number::{Int, Interval};
use crate::solver::Entry;
use crate::solver::count::Probe;

/// The heaps of one bin that a law is asked about. It is also the most values that it is asked to count.
const SAMPLES: usize = 512;
/// The steps that they may take, for a law that is slow at such heaps.
const SAMPLE_STEPS: u64 = 1 << 19;

/// An entry, and the share of a bin that it stands for.
pub(crate) type See<'a> = &'a mut dyn FnMut(&Entry, f64);

/// An entry, or several, for each number of a range.
pub(crate) trait Series {
    fn visit(&mut self, bin: &Interval, see: See) -> Result<()>;

    /// Whether some entry may have been left out.
    fn is_sampled(&self) -> bool {
        false
    }
}

/// Entries that are all at hand, by their index from the first number.
pub(crate) struct Listed<'a> {
    pub first: Int,
    pub entry: &'a dyn Fn(usize) -> Entry,
    pub budget: &'a Budget,
}

impl Series for Listed<'_> {
    fn visit(&mut self, bin: &Interval, see: See) -> Result<()> {
        let [from, to] = [&bin.first, &bin.last].map(|number| (number - &self.first).saturating_u64() as usize);
        let share = ratio(&Int::ONE, &bin.len());
        (from..=to).try_for_each(|index| self.budget.spend(2).map(|()| see(&(self.entry)(index), share)))
    }
}

/// A game's heaps. Where a law stands for too many to visit, it counts their values, or else they are sampled.
pub(crate) struct Heaps<'p, 'a> {
    probe: &'p mut Probe<'a>,
    budget: &'p Budget,
    /// What the law has said of each bin, by its ends.
    asked: BTreeMap<(Int, Int), Vec<(Entry, f64)>>,
    /// The least size of a bin that the law could not count. Bins as large are not tried again.
    uncounted: Option<Int>,
}

impl<'p, 'a> Heaps<'p, 'a> {
    pub fn new(probe: &'p mut Probe<'a>, budget: &'p Budget) -> Self {
        Heaps { probe, budget, asked: BTreeMap::new(), uncounted: None }
    }

    fn ask(&mut self, bin: &Interval) -> Result<Vec<(Entry, f64)>> {
        let size = bin.len();
        if self.uncounted.as_ref().is_none_or(|least| size < *least) {
            if let Some(counts) = self.probe.counts(bin, SAMPLES)? {
                return Ok(counts.into_iter().map(|(entry, count)| (entry, ratio(&count, &size))).collect());
            }
            self.uncounted = Some(size.clone());
        }
        // At random, since a fixed stride would keep to one residue of a period; seeded, so that plots repeat.
        let mut random = fastrand::Rng::with_seed(self.asked.len() as u64);
        let limbs = size.bits() / 32 + 2;
        let mut some_heap =
            || &bin.first + Int::from_limbs((0..limbs).map(|_| random.u32(..)).collect()).mod_floor(&size);
        let (mut entries, until) = (Vec::new(), self.budget.spent() + SAMPLE_STEPS);
        while entries.len() < SAMPLES && self.budget.spent() < until {
            entries.push(self.probe.entry(some_heap())?);
        }
        let share = 1.0 / entries.len() as f64;
        // Lost heaps are rare in many games, and the ones that matter.
        if !entries.iter().any(|entry| *entry == Entry::P || entry.number().is_some_and(Int::is_zero))
            && let Some(heap) = self.probe.some_lost(bin)?
        {
            entries.push(self.probe.entry(heap)?);
        }
        Ok(entries.into_iter().map(|entry| (entry, share)).collect())
    }
}

impl Series for Heaps<'_, '_> {
    fn visit(&mut self, bin: &Interval, see: See) -> Result<()> {
        if self.probe.is_listed() || bin.len() <= SAMPLES as i64 {
            let share = ratio(&Int::ONE, &bin.len());
            return self.probe.each(bin, |entry| see(&entry, share));
        }
        let ends = (bin.first.clone(), bin.last.clone());
        if !self.asked.contains_key(&ends) {
            let answer = self.ask(bin)?;
            self.asked.insert(ends.clone(), answer);
        }
        self.asked[&ends].iter().for_each(|(entry, share)| see(entry, *share));
        Ok(())
    }

    fn is_sampled(&self) -> bool {
        self.uncounted.is_some()
    }
}
