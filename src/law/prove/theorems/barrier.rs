//! Taking 1 to K under a `win` rule.
//!
//! The K heaps above a target are won at once, and no move jumps over them. So the game starts
//! afresh above each such barrier, and a heap's value depends only on its distance from the target
//! below it.

use super::takes::Takes;
use super::{Certificate, typed_heaps};
use crate::base::Result;
use crate::exact::{Context, NimValue, Targets};
use crate::law::periodic::Tally;
use crate::law::periodic::repeat::WON;
use crate::law::{Description, Histogram, Law, Step, Stretch, prove};
use crate::number::{Int, IntSet, Interval};
use crate::rules::expression::{call, if_else, name};
use crate::rules::syntax::{Declaration, Expr, Helper};
use crate::rules::{FormulaTree, Position, Prefer};
use crate::shape::{Phases, Piece, earlier};

/// Up to this K, stretches can follow the game from heap 0.
const TRACED: i64 = 1 << 11;
/// The steps for which a stretch looks for the next target.
const FORESIGHT: u64 = 1 << 16;

pub(super) fn prove<'a>(
    context: Context<'a>,
    pieces: &[Piece],
    top: Option<&Int>,
) -> Result<Option<Box<dyn Law + 'a>>> {
    if context.rules().win.is_empty() {
        return Ok(None);
    }
    let Some(takes) = Takes::of(pieces, context.budget())?.filter(|takes| takes.least == 1) else { return Ok(None) };
    // Where the targets end or repeat, stretches give a law that says more: its period.
    if top.is_none() && takes.most.as_ref().is_some_and(|most| *most <= TRACED) {
        let far = Phases::of_heaps(context.evaluator).at(&Int::ONE.shl(256))?;
        if far.is_some_and(|phase| phase.last.is_none()) {
            return Ok(None);
        }
    }
    Ok(Some(Box::new(Barrier { takes, targets: Targets::new(context), context })))
}

struct Barrier<'a> {
    takes: Takes,
    targets: Targets<'a>,
    context: Context<'a>,
}

/// Heaps with no target among them, but perhaps the last. Those below the origin are won at once.
struct Gap {
    origin: Int,
    heaps: Interval,
}

impl Barrier<'_> {
    /// The heap at which the game last starts afresh: above the barrier of the target below `heap`.
    /// With no limit on a move it never does, and this is just some heap above.
    fn origin(&mut self, heap: &Int) -> Result<Int> {
        let target = self.targets.last_in(&Interval::new(self.takes.floor.clone(), heap - 1))?;
        Ok(target.map_or(self.takes.floor.clone(), |target| target + self.takes.most.as_ref().unwrap_or(heap) + 1))
    }

    fn targets_in(&self, first: Int, last: Int) -> Interval {
        Interval::new(first.max(self.takes.floor.clone()), last)
    }

    /// Takes the gap at one end off a range, and also any heaps next to it that are surely won at once.
    fn next_gap(&mut self, rest: &mut Interval, end: Prefer) -> Result<Option<Gap>> {
        if rest.is_empty() {
            return Ok(None);
        }
        self.context.budget().spend(64 * rest.last.cost())?;
        let most = self.takes.most.clone().unwrap_or(rest.last.clone());
        let near = if end == Prefer::Smallest { &rest.first } else { &rest.last };
        let target = self.targets.last_in(&self.targets_in(Int::ZERO, near - 1))?;
        let origin = target.as_ref().map_or(self.takes.floor.clone(), |target| target + &most + 1);
        let mut heaps = rest.clone();
        if end == Prefer::Smallest {
            let next = self.targets.first_in(&self.targets_in(rest.first.clone(), rest.last.clone()))?;
            heaps.last = next.unwrap_or(heaps.last);
            rest.first = &heaps.last + most + 1;
        } else if let Some(target) = target {
            heaps.first = heaps.first.max(&target + 1);
            rest.last = self.targets.first_in(&self.targets_in(&target - most, target.clone()))?.unwrap_or(target);
        } else {
            rest.last = Int::new(-1);
        }
        Ok(Some(Gap { origin, heaps }))
    }

    /// It quotes the condition, so that must not call the rule's helpers.
    fn formula(&self) -> Option<FormulaTree> {
        let rules = self.context.rules();
        let most = self.takes.most.as_ref()?;
        let [win] = &rules.win[..] else { return None };
        if !win.pattern.fits(None) || rules.helpers.iter().any(|it| !it.arguments.is_empty()) {
            return None;
        }
        // As it was typed, since a set that has been worked out may be far longer.
        let is_target = rules.declarations.iter().find_map(|declaration| match declaration {
            Declaration::Win(typed) if typed.body.span == win.body.span => Some(typed.body.clone().without_notation()),
            _ => None,
        })?;
        let distance_before = |heap: &Expr| call("distance", [heap - 1]);
        let x = name(&win.pattern.names[0]);
        let distance = if_else(x.less(&self.takes.floor), most, if_else(is_target, 0, distance_before(&x) + 1));
        let n = name(&rules.main_pattern().names[0]);
        let value = if_else(distance_before(&n).less(most), WON, (distance_before(&n) + 1) % (most + 1));
        let helpers = vec![Helper::new("distance", &win.pattern.names, distance)];
        Some(FormulaTree { helpers, body: self.takes.with_stuck_case(&n, value) })
    }
}

impl Law for Barrier<'_> {
    fn value(&mut self, position: &Position) -> Result<Option<NimValue>> {
        let Some(heap) = position.as_heap() else { return Ok(None) };
        let height = heap.max(&self.takes.floor).clone() - self.origin(heap)?;
        Ok(Some(if height.is_negative() { NimValue::Win } else { NimValue::Number(self.takes.value(&height)) }))
    }

    fn end_worth(&mut self, value: &Int, within: &Interval, end: Prefer) -> Result<Option<Int>> {
        let mut rest = within.clone();
        while let Some(Gap { origin, heaps }) = self.next_gap(&mut rest, end)? {
            if let Some(heap) = self.takes.blocks(value, &origin, &heaps).end(end) {
                return Ok(Some(heap));
            }
        }
        Ok(None)
    }

    fn heaps_worth(&mut self, value: &Int, within: &Interval) -> Result<IntSet> {
        let budget = self.context.budget();
        let (mut rest, mut found, mut lease) = (within.clone(), Vec::new(), budget.lease());
        while let Some(Gap { origin, heaps }) = self.next_gap(&mut rest, Prefer::Smallest)? {
            self.takes.blocks(value, &origin, &heaps).list(&mut found, &mut lease, budget)?;
        }
        Ok(found.into_iter().collect())
    }

    fn count_worth(&mut self, value: &Int, within: &Interval) -> Result<Int> {
        let (mut rest, mut count) = (within.clone(), Int::ZERO);
        while let Some(Gap { origin, heaps }) = self.next_gap(&mut rest, Prefer::Smallest)? {
            count += &self.takes.blocks(value, &origin, &heaps).count();
        }
        Ok(count)
    }

    fn histogram(&mut self, numbers: &Interval, length: Option<usize>, most: usize) -> Result<Option<Histogram>> {
        let legal = self.takes.left_up_to(&numbers.last);
        let Some(all) = typed_heaps(self.context, numbers, length, &legal)? else { return Ok(None) };
        let mut tally = Tally::new(most, self.context.budget());
        for mut rest in all.intervals().iter().cloned() {
            while let Some(Gap { origin, heaps }) = self.next_gap(&mut rest, Prefer::Smallest)? {
                if !self.takes.tally(&origin, &heaps, &mut tally)? {
                    return Ok(None);
                }
            }
        }
        Ok(tally.add(WON, &(all.len() - tally.total()))?.then(|| tally.finish()))
    }

    fn stretch_at(&mut self, heap: &Int) -> Result<Option<Stretch>> {
        let origin = self.origin(heap)?;
        if *heap < origin {
            let last = (*heap < self.takes.floor || self.takes.most.is_some()).then(|| origin - 1);
            return Ok(Some(Stretch { first: heap.clone(), last, period: Int::ONE, saltus: Int::ZERO }));
        }
        // A condition that must be tried at each heap allows only a short look ahead.
        let (stretch, budget) = (self.takes.stretch_at(heap, &origin), self.context.budget());
        let mut end_by =
            |horizon: Int| Ok(self.targets.first_in(&Interval::new(heap.clone(), horizon.clone()))?.unwrap_or(horizon));
        let far = budget.attempt(FORESIGHT, || end_by(heap * 2 + (1 << 62)))?;
        let last = far.map_or_else(|| end_by(heap + (1 << 10)), Ok)?;
        Ok(Some(Stretch { last: earlier(stretch.last.clone(), Some(last)), ..stretch }))
    }

    fn statement(&self) -> String {
        let Some(most) = &self.takes.most else {
            return "A move takes any amount, so a heap above one that meets the `win` condition is won at once, \
                    and the others play as nim."
                .into();
        };
        let (most, period) = (most.brief(), (most + 1).brief());
        format!(
            "A move takes 1 to {most}, so a heap at most {most} above one that meets the `win` condition is won \
             at once. No move jumps that barrier, so a heap at a greater distance d is worth d % {period}."
        )
    }

    fn proof_steps(&mut self) -> Result<Vec<Step>> {
        let moves = format!(
            "A move takes {}. Call a heap a target if a move may leave it and it meets the `win` condition.",
            self.takes.in_words()
        );
        let Some(most) = &self.takes.most else {
            let text = "Every heap above the least target can move to it, and so is won at once. The heaps up to it \
                        can move to all smaller ones and to no target, as in nim.";
            return Ok(vec![Step::decided("The moves", moves), Step::reasoned("The values", text)]);
        };
        let (most, period) = (most.brief(), (most + 1).brief());
        let barrier = format!(
            "Let d be the distance from a heap down to the nearest target below it. If d is at most {most}, taking d \
             wins at once; such a heap is given the value -1. Whoever moves to one loses, so those moves do not count."
        );
        let beyond = format!(
            "No move jumps over the {most} heaps above a target. So the heap with d = {period} has no move that counts, \
             and from there up to the next target the game is plain taking of 1 to {most}. In that game the options of \
             a heap have each smaller residue modulo {period}, and never its own. By induction, the value is \
             `d % {period}`. With no target below, count d from the least heap that a move may leave."
        );
        let cases = [
            format!("If a target is at most {most} below: move to it."),
            format!("Else if `d % {period} == 0`: the heap is lost."),
            format!("Otherwise: take `d % {period}`."),
        ];
        Ok(vec![
            Step::decided("The moves", moves),
            Step::reasoned("Just above a target", barrier),
            Step::reasoned("Further up", beyond),
            Step::reasoned("The winning moves", "There are three cases.").with_cases(cases),
        ])
    }

    fn describe(&mut self) -> Result<Description> {
        Ok(Description { kind: "barrier", formula: self.formula(), checked_to: None })
    }

    fn certificate(&self) -> Option<prove::Certificate> {
        Certificate::of_shape(self.statement(), self.formula())
    }
}
