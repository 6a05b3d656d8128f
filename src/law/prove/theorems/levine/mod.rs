//! Maximum nim: take 1 to f(n), where f grows by 0 or 1 from each heap to the next.
//!
//! The heaps n - f(n) to n hold each value from 0 to f(n) once. Where f grows, the next heap can
//! move to all of them and is worth f; elsewhere it can move to all but the first, and takes that
//! one's value. So g(n) = f(n) where f has just grown, and g(n) = g(n - f(n) - 1) otherwise. This is
//! Lionel Levine's recurrence ("Fractal sequences and restricted Nim").
//!
//! The argument needs only one heap, the anchor, at which that invariant holds. So a rule may do
//! anything on the first few heaps: they are searched, and the invariant is checked on the result.
//! And f may jump or fall anywhere: from there the values are listed until the invariant holds again.

mod anchor;
mod formula;
mod law;
mod segment;

use std::ops::ControlFlow::{Break, Continue};

use crate::base::Result;
use crate::exact::{Context, NimValue};
use crate::law::{Law, Stretch};
use crate::number::{Int, Interval};
use crate::shape::Piece;
use segment::Segment;

/// The steps that finding the least preperiod may take.
const PREPERIOD_STEPS: u64 = 1 << 24;

struct Levine<'a> {
    /// Ascending, from heap 0. The recurrence holds from each to the next.
    listings: Vec<Listing>,
    /// Consecutive, to the last heap of which the law speaks.
    segments: Vec<Segment>,
    cycle: Option<Stretch>,
    context: Context<'a>,
}

/// The values of some heaps, or the faults that play from them reaches. The last is an anchor.
struct Listing {
    first: Int,
    values: Vec<Result<NimValue>>,
}

impl Listing {
    fn anchor(&self) -> Int {
        &self.first + Int::from_usize(self.values.len()) - 1
    }
}

pub(super) fn prove<'a>(
    context: Context<'a>,
    pieces: &[Piece],
    top: Option<&Int>,
) -> Result<Option<Box<dyn Law + 'a>>> {
    let budget = context.budget();
    let mut segments: Vec<Segment> = Vec::new();
    for piece in pieces.iter().rev().filter(|_| context.rules().win.is_empty()) {
        let Some(segment) = Segment::of(piece, budget)? else { break };
        if let Some(next) = segments.last_mut() {
            next.growth = Some(segment.low.at(&segment.heaps.last) + 1 - next.low.at(&next.heaps.first));
        }
        segments.push(segment);
    }
    segments.reverse();
    // Stretches give a plainer formula for such a rule.
    if top.is_none() && segments.len() == pieces.len() && segments.iter().all(|segment| segment.slope().is_some()) {
        return Ok(None);
    }
    let mut levine = Levine { listings: Vec::new(), segments, cycle: None, context };
    if !levine.anchor(top)? {
        return Ok(None);
    }
    if levine.segments.last().is_some_and(|last| last.is_endless && last.slope().is_some()) {
        let Some(cycle) = budget.attempt(PREPERIOD_STEPS, || levine.least_cycle())? else { return Ok(None) };
        levine.cycle = cycle;
    }
    Ok(Some(Box::new(levine)))
}

impl Levine<'_> {
    #[inline]
    fn segment(&self, heap: &Int) -> Option<&Segment> {
        self.segments.get(self.segments.partition_point(|segment| segment.heaps.last < *heap))
    }

    #[inline]
    fn cover(&mut self, heap: &Int) {
        if let Some(last) = self.segments.last_mut() {
            last.cover(heap);
        }
    }

    /// The index of the last listing that starts at this heap or before.
    #[inline]
    fn era(&self, heap: &Int) -> usize {
        self.listings.partition_point(|listing| listing.first <= *heap) - 1
    }

    /// The heaps after a listing, on which the recurrence holds.
    fn recurring(&self, era: usize) -> Interval {
        let end = self.segments.last().map_or(Int::ZERO, |last| last.heaps.last.clone());
        Interval::new(self.listings[era].anchor() + 1, self.listings.get(era + 1).map_or(end, |next| &next.first - 1))
    }

    /// `None` beyond the segments.
    fn worth(&self, heap: &Int) -> Result<Option<NimValue>> {
        let (budget, mut heap) = (self.context.budget(), heap.clone());
        loop {
            let listing = &self.listings[self.era(&heap)];
            let anchor = listing.anchor();
            if heap <= anchor {
                return listing.values[(heap - &listing.first).saturating_u64() as usize].clone().map(Some);
            }
            let Some(segment) = self.segment(&heap) else { return Ok(None) };
            budget.spend(8 * heap.cost())?;
            if let (Some(word), Some(floor)) = (heap.word(), (&segment.heaps.first).max(&anchor).word()) {
                match segment.descend(word, floor, budget)? {
                    Break(value) => return Ok(Some(NimValue::Number(Int::new(value)))),
                    Continue(lower) if lower < word => {
                        heap = Int::new(lower);
                        continue;
                    }
                    Continue(_) => {}
                }
            }
            let cap = segment.cap.at(&heap);
            let start = segment.cap.level_start(&cap, &heap, budget)?;
            let has_grown = start > anchor && (start > segment.heaps.first || segment.growth == Some(Int::ONE));
            // All the steps of one length at once, down to the last that stays on this level.
            let (start, step) = (start.max(&anchor + 1), &cap + 1);
            let height = heap - &start;
            let height = if height < step { height } else { height.mod_floor(&step) };
            if has_grown && height.is_zero() {
                return Ok(Some(NimValue::Number(cap)));
            }
            heap = start + height - step;
        }
    }

    fn number(&self, heap: &Int) -> Result<Option<Int>> {
        Ok(self.worth(heap)?.and_then(|value| value.number().cloned()))
    }

    /// For a last segment that never ends, and on which f is constant or grows at every heap.
    fn least_cycle(&mut self) -> Result<Option<Stretch>> {
        let Some(last) = self.segments.last() else { return Ok(None) };
        let start = (&last.heaps.first + 1).max(self.recurring(self.listings.len() - 1).first);
        let saltus = last.slope().unwrap_or(Int::ZERO);
        // Any f + 1 consecutive values differ, so no period is shorter.
        let period = if saltus.is_zero() { last.cap.at(&last.heaps.first) + 1 } else { Int::ONE };
        let mut first = if saltus.is_zero() { &start - &period } else { start.clone() }.max(Int::ZERO);
        self.cover(&start);
        while first > 0 {
            self.context.budget().spend(16)?;
            match (self.number(&(&first - 1)), self.number(&(&first - 1 + &period))) {
                (Ok(Some(early)), Ok(Some(late))) if &early + &saltus == late => first = first - 1,
                (Err(error), _) | (_, Err(error)) if !error.is_bad_input() => return Err(error),
                _ => break,
            }
        }
        Ok(Some(Stretch { first, last: None, period, saltus }))
    }
}
