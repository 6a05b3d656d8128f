//! Levine's recurrence as a law. Its inverse is the recurrence run backwards, from the heap where
//! a value first appears.

use super::super::{Certificate, typed_heaps};
use super::Levine;
use crate::base::Result;
use crate::exact::NimValue;
use crate::law::periodic::Tally;
use crate::law::{Description, Histogram, Law, Step, Stretch, prove};
use crate::number::{Int, IntSet, Interval};
use crate::rules::{Position, Prefer};

/// Evenly spaced heaps, at least one.
struct Progression {
    first: Int,
    last: Int,
    step: Int,
}

impl Progression {
    fn len(&self) -> Int {
        (&self.last - &self.first).div_floor(&self.step) + 1
    }
}

impl Levine<'_> {
    /// Visits the heaps of this value in ascending order, a level of f at a time. It stops at a `false`.
    fn each_worth(
        &mut self,
        value: &Int,
        within: &Interval,
        mut visit: impl FnMut(Progression) -> Result<bool>,
    ) -> Result<()> {
        self.cover(&within.last);
        let (budget, mut latest) = (self.context.budget(), None);
        let mut meet = |first: Int, last: Int, step: Int| {
            let first = &first + (&within.first - &first).max(Int::ZERO).div_ceil(&step) * &step;
            if first <= last && last <= within.last { visit(Progression { first, last, step }) } else { Ok(true) }
        };
        for (era, listing) in self.listings.iter().enumerate().take_while(|(_, it)| it.first <= within.last) {
            budget.spend(listing.values.len() as u64)?;
            for (offset, worth) in (0..).zip(&listing.values) {
                if matches!(worth, Ok(NimValue::Number(it)) if it == value) {
                    let heap = latest.insert(&listing.first + offset);
                    if !meet(heap.clone(), heap.clone(), Int::ONE)? {
                        return Ok(());
                    }
                }
            }
            let heaps = self.recurring(era).intersection(&Interval::new(Int::ZERO, within.last.clone()));
            let anchor = listing.anchor();
            let lowest = self.segment(&anchor).map(|segment| segment.low.at(&anchor));
            let mut next = match latest.as_ref().filter(|latest| Some(*latest) >= lowest.as_ref()) {
                Some(latest) => self.next_after(latest, heaps.clone())?,
                None => self.first_growth_to(value, heaps.clone())?,
            };
            while let Some((heap, segment)) = next.and_then(|heap| self.segment(&heap).map(|it| (heap, it))) {
                budget.spend(16 * heap.cost())?;
                let (step, room) =
                    (segment.cap.at(&heap) + 1, segment.level_end(&heap, budget)?.min(heaps.last.clone()) - &heap);
                let last = if room < step { heap.clone() } else { &heap + &room - room.mod_floor(&step) };
                next = self.next_after(&last, Interval::new(&last + &step, heaps.last.clone()))?;
                latest = Some(last.clone());
                if last >= within.first && !meet(heap, last, step)? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// The first of some heaps, on which the recurrence holds, at which f reaches a value.
    fn first_growth_to(&self, value: &Int, mut heaps: Interval) -> Result<Option<Int>> {
        while let Some(segment) = self.segment(&heaps.first).filter(|_| !heaps.is_empty()) {
            match segment.cap.first_above(&(value - 1), &heaps.first, self.context.budget())? {
                None => heaps.first = &segment.heaps.last + 1,
                found => return Ok(found.filter(|heap| *heap <= heaps.last)),
            }
        }
        Ok(None)
    }

    /// The first of some heaps, on which the recurrence holds, that cannot move to `heap`. It is the
    /// next with that value.
    fn next_after(&self, heap: &Int, mut heaps: Interval) -> Result<Option<Int>> {
        while let Some(segment) = self.segment(&heaps.first).filter(|_| !heaps.is_empty()) {
            // Where f grows slowly, n = heap + 1 + f(n) settles at once, and spares a bisection.
            for _ in 0..3 {
                let next = heap + 1 + segment.cap.at(&heaps.first);
                if next <= heaps.first {
                    return Ok((!heaps.is_empty()).then_some(heaps.first));
                }
                heaps.first = next.min(segment.heaps.last.clone());
            }
            match segment.low.first_above(heap, &heaps.first, self.context.budget())? {
                None => heaps.first = &segment.heaps.last + 1,
                found => return Ok(found.filter(|heap| *heap <= heaps.last)),
            }
        }
        Ok(None)
    }

    fn cap_in_words(&self) -> String {
        match self.segments.last() {
            Some(last) if last.heaps.first > 2 => {
                format!("f(n) = {} from heap {} on", last.term, last.heaps.first.brief())
            }
            Some(last) => format!("f(n) = {}", last.term),
            None => "f(n)".into(),
        }
    }

    /// A bound on the values of the heaps up to this one.
    fn greatest(&self, heap: &Int) -> Int {
        let reached = self.segments.iter().filter(|segment| segment.heaps.first <= *heap);
        let caps = reached
            .map(|segment| heap.min(&segment.heaps.last))
            .filter_map(|last| Some(last - self.segment(last)?.low.at(last)));
        let listed =
            self.listings.iter().filter(|it| it.first <= *heap).flat_map(|listing| listing.values.iter().flatten());
        caps.chain(listed.filter_map(|value| value.number().cloned())).max().unwrap_or(Int::ZERO)
    }
}

impl Law for Levine<'_> {
    fn value(&mut self, position: &Position) -> Result<Option<NimValue>> {
        let Some(heap) = position.as_heap() else { return Ok(None) };
        self.cover(heap);
        self.worth(heap)
    }

    fn end_worth(&mut self, value: &Int, within: &Interval, end: Prefer) -> Result<Option<Int>> {
        let mut found = None;
        self.each_worth(value, within, |heaps| {
            found = Some(if end == Prefer::Smallest { heaps.first } else { heaps.last });
            Ok(end == Prefer::Largest)
        })?;
        Ok(found)
    }

    fn heaps_worth(&mut self, value: &Int, within: &Interval) -> Result<IntSet> {
        let budget = self.context.budget();
        let (mut found, mut lease) = (Vec::new(), budget.lease());
        self.each_worth(value, within, |heaps| {
            if heaps.step == 1 {
                return lease.push(&mut found, Interval::new(heaps.first, heaps.last)).map(|()| true);
            }
            lease.make_room(&mut found, heaps.len().to_usize().unwrap_or(usize::MAX))?;
            for index in Interval::new(Int::ZERO, heaps.len() - 1).iter() {
                budget.spend(16 * heaps.last.cost())?;
                found.push(Interval::point(&heaps.first + index * &heaps.step));
            }
            Ok(true)
        })?;
        Ok(found.into_iter().collect())
    }

    fn count_worth(&mut self, value: &Int, within: &Interval) -> Result<Int> {
        let mut count = Int::ZERO;
        self.each_worth(value, within, |heaps| {
            count += &heaps.len();
            Ok(true)
        })?;
        Ok(count)
    }

    fn histogram(&mut self, numbers: &Interval, length: Option<usize>, most: usize) -> Result<Option<Histogram>> {
        self.cover(&numbers.last);
        // A heap that the next can move to is legal.
        let stuck =
            self.segments.iter().rev().find(|segment| segment.low.at(&segment.heaps.first) == segment.heaps.first);
        let first = stuck.map_or(Int::ZERO, |segment| &segment.heaps.last + 1).max(self.listings[0].anchor());
        let legal = Interval::new(first, self.segments.last().map_or(Int::ZERO, |last| last.heaps.last.clone()) - 1);
        let (greatest, mut tally) = (self.greatest(&numbers.last), Tally::new(most, self.context.budget()));
        let is_worthwhile =
            greatest < Int::from_usize(most).min(numbers.len()) && self.listings[0].values.iter().all(Result::is_ok);
        let Some(heaps) = typed_heaps(self.context, numbers, length, &legal)?.filter(|_| is_worthwhile) else {
            return Ok(None);
        };
        for value in Interval::new(Int::ZERO, greatest).iter() {
            for heaps in heaps.intervals() {
                let count = self.count_worth(&value, heaps)?;
                tally.add(value.clone(), &count)?;
            }
        }
        Ok(Some(tally.finish()))
    }

    fn periodicity(&self) -> Option<Stretch> {
        self.cycle.clone()
    }

    fn stretch_at(&mut self, heap: &Int) -> Result<Option<Stretch>> {
        self.cover(&(heap * 2));
        if let Some(cycle) = self.cycle.as_ref().filter(|cycle| cycle.first <= *heap) {
            return Ok(Some(cycle.clone()));
        }
        let heaps = self.recurring(self.era(heap));
        let Some(segment) = self.segment(heap).filter(|_| heaps.contains(heap)) else { return Ok(None) };
        let (last, period, saltus) = match segment.slope() == Some(Int::ONE) && *heap > segment.heaps.first {
            true => (segment.heaps.last.clone(), Int::ONE, Int::ONE),
            false => (segment.level_end(heap, self.context.budget())?, segment.cap.at(heap) + 1, Int::ZERO),
        };
        let last = last.min(heaps.last);
        Ok((&last - heap > period).then(|| Stretch { first: heap.clone(), last: Some(last), period, saltus }))
    }

    fn statement(&self) -> String {
        let cap = self.cap_in_words();
        let breaks = match self.listings.get(1) {
            Some(listing) => format!(
                " Where f jumps or falls, as at heap {}, values were worked out until the recurrence held again.",
                listing.first.brief()
            ),
            None => String::new(),
        };
        format!(
            "A move takes 1 to {cap}, and f grows by 0 or 1. By Levine's recurrence, g(n) = f(n) where f has just \
             grown, and otherwise g(n) = g(n - f(n) - 1).{breaks}"
        )
    }

    fn proof_steps(&mut self) -> Result<Vec<Step>> {
        let moves = format!(
            "A move from heap n takes 1 to {}, and f grows by 0 or 1 from each heap to the next.",
            self.cap_in_words()
        );
        let mut start = format!(
            "The heaps from n - f(n) to n have each value from 0 to f(n) once. That was found to hold at n = {}, by \
             working out the values up to there.",
            self.listings[0].anchor().brief()
        );
        if let Some(listing) = self.listings.get(1) {
            start += &format!(
                " Where f jumps or falls, as at heap {}, values were worked out until it held again.",
                listing.first.brief()
            );
        }
        let cases = [
            "If f(n) = f(n - 1) + 1: the options of n are just those heaps. They have each value below f(n), so g(n) = f(n).",
            "If f(n) = f(n - 1): the options are those heaps but the first, n - f(n) - 1. Its value is the only one \
             missing, so g(n) = g(n - f(n) - 1).",
        ];
        let induction = "Let the invariant hold at n - 1, for the heaps from n - 1 - f(n - 1) to n - 1. In both cases it \
                         then holds at n. This is Levine's recurrence.";
        let winning = "By the invariant, just one heap from n - f(n) to n has the value 0. If that is n, the heap is \
                       lost. Otherwise move to it: it is the greatest lost heap below n.";
        Ok(vec![
            Step::decided("The moves", moves),
            Step::decided("An invariant", start),
            Step::reasoned("Induction", induction).with_cases(cases.map(String::from)),
            Step::reasoned("The winning move", winning),
        ])
    }

    fn describe(&mut self) -> Result<Description> {
        Ok(Description { kind: "recurrence", formula: self.formula(), checked_to: None })
    }

    fn certificate(&self) -> Option<prove::Certificate> {
        Certificate::of_shape(self.statement(), self.formula())
    }
}
