//! Finds heaps at which Levine's invariant holds: a first one, and another after each break in f.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{Levine, Listing};
use crate::base::{Lease, Result};
use crate::exact::{Method, NimValue, Searched};
use crate::number::{Int, Interval};

/// The furthest first anchor tried. Searching up to it takes its square in steps.
const LAST_ANCHOR: usize = 1 << 12;
/// Breaks in f up to this heap are simply searched past.
const EARLY: i64 = 1 << 6;
/// The most heaps that are listed after one break, or that enter or leave the options at once.
const MOST_LISTED: i64 = 1 << 20;
/// The steps for all the breaks: about a second.
const BREAK_STEPS: u64 = 1 << 28;

impl Levine<'_> {
    /// Whether the listings could be made. None is made above `top`.
    pub(super) fn anchor(&mut self, top: Option<&Int>) -> Result<bool> {
        if !self.first_anchor()? {
            return Ok(false);
        }
        let Some(first) = self.next_break() else { return Ok(true) };
        let is_hopeless = |it: &super::Segment| {
            let is_wild = !it.creeps && (it.is_endless || it.heaps.len() > LAST_ANCHOR as i64);
            let is_unasked = !it.is_smooth() && top.is_some_and(|top| it.heaps.first > *top);
            it.heaps.last >= first && (is_wild || is_unasked)
        };
        if self.segments.iter().any(is_hopeless) {
            return Ok(false);
        }
        let anchored = self.context.budget().attempt(BREAK_STEPS, || {
            while let Some(first) = self.next_break() {
                if !self.anchor_after(first)? {
                    return Ok(false);
                }
            }
            Ok(true)
        });
        match anchored {
            Err(error) if error.is_bad_input() => Ok(false),
            anchored => anchored.map(|anchored| anchored == Some(true)),
        }
    }

    fn first_anchor(&mut self) -> Result<bool> {
        let mut early = self.segments.iter().filter(|segment| segment.heaps.first <= EARLY && !segment.is_smooth());
        let start = early.next_back().or(self.segments.first()).and_then(|segment| segment.heaps.first.to_usize());
        let (Some(mut anchor), budget) = (start, self.context.budget()) else { return Ok(false) };
        let (mut values, mut search) = (Vec::new(), Searched::top_down(self.context));
        while anchor <= LAST_ANCHOR
            && let Some(segment) = self.segment(&Int::from_usize(anchor))
        {
            for heap in values.len()..=anchor {
                // Small heaps of a doubtful rule may move far up, and are not worth a long search.
                match budget.attempt(1 << 20, || search.value(&Int::from_usize(heap).into())).transpose() {
                    None => return Ok(false),
                    Some(Err(error)) if !error.is_bad_input() => return Err(error),
                    Some(value) => values.push(value),
                }
            }
            if is_permutation(&values[segment.low.at(&Int::from_usize(anchor)).saturating_u64() as usize..]) {
                self.listings.push(Listing { first: Int::ZERO, values });
                return Ok(true);
            }
            anchor = 2 * anchor + 8;
        }
        Ok(false)
    }

    /// The first heap after the last anchor that the recurrence does not reach.
    fn next_break(&self) -> Option<Int> {
        let next = self.listings.last()?.anchor() + 1;
        let mut later = self.segments.iter().filter(|segment| segment.is_endless || segment.heaps.last >= next);
        let broken =
            later.find(|segment| if segment.heaps.first < next { !segment.creeps } else { !segment.is_smooth() });
        broken.map(|segment| segment.heaps.first.clone().max(next))
    }

    /// Lists values from a break on. The heap before it meets the invariant.
    fn anchor_after(&mut self, first: Int) -> Result<bool> {
        let budget = self.context.budget();
        let Some(mut low) = self.segment(&(&first - 1)).map(|it| it.low.at(&(&first - 1))) else { return Ok(false) };
        let mut options = Multiset::of_all_below(&first - &low, budget.lease());
        let era = self.listings.len();
        self.listings.push(Listing { first: first.clone(), values: Vec::new() });
        for heap in Interval::new(first.clone(), first + MOST_LISTED).iter() {
            self.cover(&heap);
            let Some(next) = self.segment(&heap).map(|segment| segment.low.at(&heap)) else { return Ok(true) };
            if (&next - &low).abs() > MOST_LISTED {
                return Ok(false);
            }
            let (leaving, entering) = (Interval::new(low.clone(), &next - 1), Interval::new(next.clone(), &low - 1));
            for (option, change) in leaving.iter().map(|it| (it, -1)).chain(entering.iter().map(|it| (it, 1))) {
                budget.spend(64 * heap.cost())?;
                let Some(value) = self.number(&option)? else { return Ok(false) };
                options.change(value, change)?;
            }
            budget.spend(64 * heap.cost())?;
            let value = options.mex();
            options.change(value.clone(), 1)?;
            self.listings[era].values.push(Ok(NimValue::Number(value)));
            low = next;
            if options.mex() == &heap - &low + 1 {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn is_permutation(values: &[Result<NimValue>]) -> bool {
    let mut values: Vec<_> = values.iter().map(|it| it.as_ref().ok()?.number()?.to_usize()).collect();
    values.sort_unstable();
    values.into_iter().zip(0..).all(|(value, wanted)| value == Some(wanted))
}

/// A multiset of values that differs little from holding each value below some bound once.
struct Multiset {
    bound: Int,
    /// The counts of the values that have come or gone.
    counts: FxHashMap<Int, i64>,
    /// The values below the bound that it lacks.
    gaps: BTreeSet<Int>,
    lease: Lease,
}

impl Multiset {
    fn of_all_below(bound: Int, lease: Lease) -> Self {
        Multiset { bound, counts: FxHashMap::default(), gaps: BTreeSet::new(), lease }
    }

    fn change(&mut self, value: Int, by: i64) -> Result<()> {
        self.lease.grow(128)?;
        let is_below = value < self.bound;
        let count = self.counts.entry(value.clone()).or_insert(is_below.into());
        *count += by;
        if *count == 0 && is_below {
            self.gaps.insert(value);
        } else {
            self.gaps.remove(&value);
        }
        while self.counts.get(&self.bound).is_some_and(|count| *count > 0) {
            self.bound += &Int::ONE;
        }
        Ok(())
    }

    fn mex(&self) -> Int {
        self.gaps.first().unwrap_or(&self.bound).clone()
    }
}
