//! Maximum nim: take 1 to f(n), where f grows by 0 or 1 from each heap to the next.
//!
//! The heaps n - f(n) to n hold each value from 0 to f(n) once. Where f grows, the next heap can
//! move to all of them and is worth f; elsewhere it can move to all but the first, and takes that
//! one's value. So g(n) = f(n) where f has just grown, and g(n) = g(n - f(n) - 1) otherwise. This is
//! Lionel Levine's recurrence ("Fractal sequences and restricted Nim").
//!
//! The argument needs only one heap, the anchor, at which that invariant holds. So a rule may do
//! anything on the first few heaps: they are searched, and the invariant is checked on the result.

use std::ops::ControlFlow::{self, Break, Continue};

use crate::base::{Budget, Result};
use crate::exact::{Context, Method, NimValue, Searched};
use crate::law::{Description, Law};
use crate::number::{Int, IntSet, Interval};
use crate::rules::{Position, Prefer};
use crate::shape::{Curve, Domain, Piece, Term};

/// The furthest anchor tried. Searching up to it takes its square in steps.
const LAST_ANCHOR: usize = 1 << 12;

struct Levine<'a> {
    /// The values of the heaps up to the anchor, or the faults that play from them reaches.
    first_values: Vec<Result<NimValue>>,
    /// Consecutive, from one that holds the anchor.
    segments: Vec<Segment>,
    budget: &'a Budget,
}

/// A piece on which f is one term.
struct Segment {
    heaps: Interval,
    term: Term,
    /// f(n).
    cap: Curve,
    /// n - f(n).
    low: Curve,
    grows_at_start: bool,
}

impl Segment {
    fn of(piece: &Piece, budget: &Budget) -> Result<Option<Segment>> {
        let domain = Domain::on(&piece.heaps, budget);
        let low = match piece.windows.as_deref() {
            Some([]) => Term::heap(),
            Some([only])
                if !only.terms.may_be_empty
                    && domain.constant(&(&Term::heap() - &only.terms.high))? == Some(Int::ONE) =>
            {
                only.terms.low.clone()
            }
            _ => return Ok(None),
        };
        let (term, heaps) = (&Term::heap() - &low, piece.heaps.clone());
        Ok(domain.creeps(&term)?.then(|| Segment {
            cap: Curve::new(&term, &heaps),
            low: Curve::new(&low, &heaps),
            heaps,
            term,
            grows_at_start: false,
        }))
    }

    /// The recurrence on machine words, through the levels of f that start above `floor`. It ends
    /// with the value, or with a heap of that value which needs more care.
    fn descend(&self, mut heap: i64, floor: i64, budget: &Budget) -> Result<ControlFlow<i64, i64>> {
        while heap > floor
            && let Some((cap, start)) = self.cap.level_of_word(heap)
            && start > floor
        {
            budget.spend(4)?;
            let height = if heap - start > cap { (heap - start) % (cap + 1) } else { heap - start };
            if height == 0 {
                return Ok(Break(cap));
            }
            heap = start + height - cap - 1;
        }
        Ok(Continue(heap))
    }
}

pub(super) fn prove<'a>(context: Context<'a>, pieces: &[Piece]) -> Result<Option<Box<dyn Law + 'a>>> {
    let budget = context.budget();
    let mut segments: Vec<Segment> = Vec::new();
    for piece in pieces.iter().rev().filter(|_| context.rules().win.is_empty()) {
        let Some(segment) = Segment::of(piece, budget)? else { break };
        if let Some(next) = segments.last_mut() {
            let growth = next.cap.at(&next.heaps.first) - segment.cap.at(&segment.heaps.last);
            if growth != 0 && growth != 1 {
                break;
            }
            next.grows_at_start = growth == 1;
        }
        segments.push(segment);
    }
    segments.reverse();
    let Some(mut anchor) = segments.first().and_then(|first| first.heaps.first.to_usize()) else { return Ok(None) };
    let (mut levine, mut search) = (Levine { first_values: Vec::new(), segments, budget }, Searched::top_down(context));
    while anchor <= LAST_ANCHOR && levine.segment(&Int::from_usize(anchor)).is_some() {
        for heap in levine.first_values.len()..=anchor {
            // Small heaps of a doubtful rule may move far up, and are not worth a long search.
            match budget.attempt(1 << 20, || search.value(&Int::from_usize(heap).into())).transpose() {
                None => return Ok(None),
                Some(Err(error)) if !error.is_bad_input() => return Err(error),
                Some(value) => levine.first_values.push(value),
            }
        }
        if levine.is_anchored() {
            return Ok(Some(Box::new(levine)));
        }
        anchor = 2 * anchor + 8;
    }
    Ok(None)
}

impl Levine<'_> {
    fn anchor(&self) -> Int {
        Int::from_usize(self.first_values.len() - 1)
    }

    #[inline]
    fn segment(&self, heap: &Int) -> Option<&Segment> {
        self.segments.get(self.segments.partition_point(|segment| segment.heaps.last < *heap))
    }

    /// The heaps up to the anchor that have this value.
    fn first_heaps_worth(&self, value: &Int) -> impl Iterator<Item = Int> {
        let matches = move |worth: &Result<NimValue>| matches!(worth, Ok(NimValue::Number(it)) if it == value);
        self.first_values
            .iter()
            .enumerate()
            .filter(move |(_, worth)| matches(worth))
            .map(|(heap, _)| Int::from_usize(heap))
    }

    fn is_anchored(&self) -> bool {
        let anchor = self.anchor();
        let Some(low) = self.segment(&anchor).and_then(|segment| segment.low.at(&anchor).to_usize()) else {
            return false;
        };
        let mut values: Vec<_> =
            self.first_values[low..].iter().map(|it| it.as_ref().ok()?.number()?.to_usize()).collect();
        values.sort_unstable();
        values.into_iter().zip(0..).all(|(value, wanted)| value == Some(wanted))
    }

    /// The first heap from the anchor's options on that has this value.
    fn first_worth(&self, value: &Int) -> Result<Option<Int>> {
        let anchor = self.anchor();
        for segment in self.segments.iter().filter(|segment| segment.heaps.last >= anchor) {
            let from = (&segment.heaps.first).max(&anchor);
            match segment.cap.first_above(&(value - 1), from, self.budget)? {
                Some(heap) if heap == anchor => return Ok(self.first_heaps_worth(value).last()),
                Some(heap) => return Ok(Some(heap)),
                None => {}
            }
        }
        Ok(None)
    }

    /// The next heap with the value of `heap`: the first that cannot move to it. It is not below `from`.
    fn next_after(&self, heap: &Int, mut from: Int) -> Result<Option<Int>> {
        while let Some(segment) = self.segment(&from) {
            // Where f grows slowly, n = heap + 1 + f(n) settles at once, and spares a bisection.
            for _ in 0..3 {
                let next = heap + 1 + segment.cap.at(&from);
                if next <= from {
                    return Ok(Some(from));
                }
                from = next.min(segment.heaps.last.clone());
            }
            match segment.low.first_above(heap, &from, self.budget)? {
                None => from = &segment.heaps.last + 1,
                found => return Ok(found),
            }
        }
        Ok(None)
    }
}

impl Levine<'_> {
    fn worth(&mut self, heap: &Int) -> Result<NimValue> {
        let (anchor, mut heap) = (self.anchor(), heap.clone());
        while let Some(segment) = self.segment(&heap).filter(|_| heap > anchor) {
            self.budget.spend(8 * heap.cost())?;
            if let (Some(word), Some(floor)) = (heap.word(), (&segment.heaps.first).max(&anchor).word()) {
                match segment.descend(word, floor, self.budget)? {
                    Break(value) => return Ok(NimValue::Number(Int::new(value))),
                    Continue(lower) if lower < word => {
                        heap = Int::new(lower);
                        continue;
                    }
                    Continue(_) => {}
                }
            }
            let cap = segment.cap.at(&heap);
            let start = segment.cap.level_start(&cap, &heap, self.budget)?;
            let has_grown = start > anchor && (start > segment.heaps.first || segment.grows_at_start);
            // All the steps of one length at once, down to the last that stays on this level.
            let (start, step) = (start.max(&anchor + 1), &cap + 1);
            let height = heap - &start;
            let height = if height < step { height } else { height.mod_floor(&step) };
            if has_grown && height.is_zero() {
                return Ok(NimValue::Number(cap));
            }
            heap = start + height - step;
        }
        self.first_values[heap.saturating_u64() as usize].clone()
    }
}

impl Law for Levine<'_> {
    fn value(&mut self, position: &Position) -> Result<Option<NimValue>> {
        position.as_heap().map(|heap| self.worth(heap)).transpose()
    }

    fn end_worth(&mut self, value: &Int, within: &Interval, end: Prefer) -> Result<Option<Int>> {
        let heaps = self.heaps_worth(value, within)?;
        Ok(if end == Prefer::Smallest { heaps.first() } else { heaps.last() }.cloned())
    }

    fn describe(&mut self) -> Result<Description> {
        Ok(Description { kind: "recurrence", formula: None, checked_to: None })
    }

    /// The recurrence run backwards, from the heap where the value first appears.
    fn heaps_worth(&mut self, value: &Int, within: &Interval) -> Result<IntSet> {
        let anchor = self.anchor();
        let mut found: Vec<Int> = self.first_heaps_worth(value).filter(|heap| within.contains(heap)).collect();
        let (mut next, mut lease) = (self.first_worth(value)?, self.budget.lease());
        while let Some(mut heap) = next.filter(|heap| *heap <= within.last) {
            self.budget.spend(16 * heap.cost())?;
            let mut from = &anchor + 1;
            if let Some(segment) = self.segment(&heap).filter(|_| heap > anchor) {
                let cap = segment.cap.at(&heap);
                let level_end =
                    segment.cap.first_above(&cap, &heap, self.budget)?.map_or(segment.heaps.last.clone(), |it| it - 1);
                let (room, step) = (level_end.min(within.first.clone()) - &heap, cap + 1);
                if room >= step {
                    heap = heap + &room - room.mod_floor(&step);
                }
                from = &heap + step;
            }
            next = self.next_after(&heap, from)?;
            if heap >= within.first {
                lease.push(&mut found, heap)?;
            }
        }
        Ok(found.into_iter().collect())
    }

    fn statement(&self) -> String {
        let cap = match self.segments.last() {
            Some(last) if last.heaps.first > 2 => {
                format!("f(n) = {} from heap {} on", last.term, last.heaps.first.brief())
            }
            Some(last) => format!("f(n) = {}", last.term),
            None => "f(n)".into(),
        };
        format!(
            "A move takes 1 to {cap}, and f grows by 0 or 1. By Levine's recurrence, g(n) = f(n) where f has just \
             grown, and otherwise g(n) = g(n - f(n) - 1)."
        )
    }
}
