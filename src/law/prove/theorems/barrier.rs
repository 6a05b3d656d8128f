//! Taking 1 to K under a `win` rule.
//!
//! The K heaps above a target are won at once, and no move jumps over them. So the game starts
//! afresh above each such barrier, and a heap's value depends only on its distance from the target
//! below it.

use super::take_range::Takes;
use crate::base::{Budget, Result};
use crate::exact::{Context, NimValue, Targets};
use crate::law::{Description, Law};
use crate::number::{Int, IntSet, Interval};
use crate::rules::{Position, Prefer};
use crate::shape::Piece;

pub(super) fn prove<'a>(context: Context<'a>, pieces: &[Piece]) -> Result<Option<Box<dyn Law + 'a>>> {
    if context.rules().win.is_empty() {
        return Ok(None);
    }
    let takes = Takes::of(pieces, context.budget())?.filter(|takes| takes.least == 1);
    Ok(takes.map(|takes| Box::new(Barrier { takes, targets: Targets::new(context), budget: context.budget() }) as _))
}

struct Barrier<'a> {
    takes: Takes,
    targets: Targets<'a>,
    budget: &'a Budget,
}

impl Barrier<'_> {
    /// The heap at which the game last starts afresh: above the barrier of the target below `heap`.
    fn origin(&mut self, heap: &Int) -> Result<Int> {
        let target = self.targets.last_in(&Interval::new(self.takes.floor.clone(), heap - 1))?;
        Ok(target.map_or(self.takes.floor.clone().min(heap.clone()), |target| target + &self.takes.most + 1))
    }
}

impl Barrier<'_> {
    fn worth(&mut self, heap: &Int) -> Result<NimValue> {
        let height = heap - self.origin(heap)?;
        Ok(if height.is_negative() { NimValue::Win } else { NimValue::Number(self.takes.value(&height)) })
    }
}

impl Law for Barrier<'_> {
    fn value(&mut self, position: &Position) -> Result<Option<NimValue>> {
        position.as_heap().map(|heap| self.worth(heap)).transpose()
    }

    fn end_worth(&mut self, value: &Int, within: &Interval, end: Prefer) -> Result<Option<Int>> {
        let heaps = self.heaps_worth(value, within)?;
        Ok(if end == Prefer::Smallest { heaps.first() } else { heaps.last() }.cloned())
    }

    fn describe(&mut self) -> Result<Description> {
        Ok(Description { kind: "barrier", formula: None, checked_to: None })
    }

    fn heaps_worth(&mut self, value: &Int, within: &Interval) -> Result<IntSet> {
        let (mut found, mut rest) = (Vec::new(), within.clone());
        while !rest.is_empty() {
            let reachable = Interval::new((&rest.first).max(&self.takes.floor).clone(), rest.last.clone());
            let origin = self.origin(&reachable.first)?;
            let quiet = Interval::new(rest.first, self.targets.first_in(&reachable)?.unwrap_or(reachable.last));
            found.extend(self.takes.heaps_worth(value, &origin, &quiet, self.budget)?);
            rest.first = quiet.last + &self.takes.most + 1;
        }
        Ok(found.into_iter().collect())
    }

    fn statement(&self) -> String {
        if !self.takes.is_limited {
            return "A move takes any amount, so a heap above one that meets the `win` condition is won at once, \
                    and the others play as nim."
                .into();
        }
        let (most, period) = (self.takes.most.brief(), (&self.takes.most + 1).brief());
        format!(
            "A move takes 1 to {most}, so a heap at most {most} above one that meets the `win` condition is won \
             at once. No move jumps that barrier, so a heap at a greater distance d is worth d % {period}."
        )
    }
}
