//! One search for the moves that leave a value, which follows the rule's statements without listing them.

use std::ops::Range;

use super::MoveFinder;
use crate::base::{Error, ErrorKind, Result};
use crate::exact::Need;
use crate::number::{Int, Interval};
use crate::rules::compile::Engine;
use crate::rules::syntax::Statement;
use crate::rules::{
    Evaluator, Flow, Found, Halt, Lead, Loop, MoveCollector, MoveSet, Part, Position, Prefer, Rules, finished,
};

/// The loops that are worth compiling, and short enough for their members to be listed.
const LONG_LOOPS: Range<u64> = 1 << 20..1 << 28;

struct Hunt<'h, 'a> {
    finder: &'h mut MoveFinder<'a>,
    wanted: &'h Int,
    need: Need,
    /// The hunt stops once one range has given more moves than this.
    most: u64,
    found: MoveCollector,
    /// The best lone heap so far, beyond which no range need be searched.
    best: Option<Int>,
    /// Some move leaves a sum whose outcome is not known.
    has_unknown: bool,
}

pub(super) fn moves_worth(
    finder: &mut MoveFinder,
    from: &Position,
    wanted: &Int,
    need: Need,
    most: u64,
) -> Result<MoveSet> {
    let windows = finder.windows(from)?;
    let found = MoveCollector::new(finder.context.budget());
    let mut hunt = Hunt { finder, wanted, need, most, found, best: None, has_unknown: false };
    let ran_out = finished(match windows {
        Some(heaps) => heaps.intervals().iter().rev().try_for_each(|heaps| hunt.range(heaps, None)),
        None => hunt.statements(from),
    })?;
    if ran_out && hunt.has_unknown {
        return Err(Error::new(ErrorKind::NoAnswer, "a move leaves a sum, and only lone outcomes are known"));
    }
    Ok(hunt.found.finish())
}

impl Hunt<'_, '_> {
    /// Splits go last: another move is usually quicker to find.
    fn statements(&mut self, from: &Position) -> Flow {
        let (context, mut splits) = (self.finder.context, Vec::new());
        for statement in &context.rules().moves {
            match from.as_heap().and_then(|heap| Some((heap, self.finder.splits_of(statement)?))) {
                Some(found) => splits.push(found),
                None => self.statement(statement, from)?,
            }
        }
        for (heap, splits) in splits {
            let (wanted, need, best) = (self.wanted, self.need, self.best.clone());
            let Some(known) = self.finder.law() else { break };
            for sum in splits.worth(known, heap, wanted, need, best.as_ref(), context.budget())? {
                self.keep(sum.into())?;
            }
        }
        Ok(())
    }

    /// A long loop that no inverse can shorten is run by the compiled rule, which is far quicker.
    fn statement(&mut self, statement: &Statement, from: &Position) -> Flow {
        let (evaluator, mut is_long) = (self.finder.context.evaluator, false);
        let flow = evaluator.each_lead(statement, from, &mut |lead| {
            is_long = matches!(&lead, Lead::Loop(wide) if LONG_LOOPS.contains(&wide.range.len().saturating_u64()) && evaluator.line_of(wide).is_none());
            if is_long { Err(Halt::Stop) } else { self.follow(lead) }
        });
        if !is_long {
            return flow;
        }
        let alone = Rules { moves: vec![statement.clone()], ..evaluator.rules.clone() };
        let own = Evaluator::new(&alone, evaluator.budget);
        Engine::new(&own).each_move_from(from, &mut |found| self.follow(Lead::Found(found)))
    }

    fn follow(&mut self, lead: Lead) -> Flow {
        let evaluator = self.finder.context.evaluator;
        match lead {
            Lead::Found(Found::Heaps(heaps)) => self.range(&heaps, None),
            Lead::Found(Found::Other(sum)) => {
                for part in sum.parts() {
                    if !self.finder.referee.is_legal(&part.position)? {
                        return Ok(());
                    }
                }
                let verdict = self.finder.is_worth(sum.parts(), self.wanted)?;
                self.has_unknown |= verdict.is_none();
                if verdict == Some(true) { self.keep(Found::Other(sum)) } else { Ok(()) }
            }
            Lead::Loop(wide) => match evaluator.line_of(&wide).filter(|_| self.finder.law().is_some()) {
                Some((slope, offset)) => {
                    let [a, b] = [&wide.range.first, &wide.range.last].map(|end| &slope * end + &offset);
                    let heaps = Interval::new((&a).min(&b).max(&Int::ZERO).clone(), a.max(b));
                    self.range(&heaps, Some((&wide, &slope, &offset)))
                }
                None => wide
                    .range
                    .iter()
                    .try_for_each(|it| evaluator.each_lead_at(&wide, it, &mut |lead| self.follow(lead))),
            },
        }
    }

    /// Searches the moves to these heaps; or to those of them that a linear loop leaves.
    fn range(&mut self, heaps: &Interval, line: Option<(&Loop, &Int, &Int)>) -> Flow {
        let (mut rest, context) = (heaps.clone(), self.finder.context);
        let end = if let Need::Best(prefer) = self.need { prefer } else { Prefer::Largest };
        let cut_at = |rest: &mut Interval, heap: &Int| match end {
            Prefer::Smallest => rest.last = (heap - 1).min(rest.last.clone()),
            Prefer::Largest => rest.first = (heap + 1).max(rest.first.clone()),
        };
        self.best.iter().for_each(|best| cut_at(&mut rest, best));
        if let (Need::All, None, true, Some(known)) =
            (self.need, line, context.rules().legal.is_empty(), self.finder.law())
            && known.law().value(&rest.first.clone().into())?.is_some()
        {
            let all = known.law().heaps_worth(self.wanted, &rest)?;
            return all.intervals().iter().try_for_each(|heaps| self.keep(Found::Heaps(heaps.clone())));
        }
        let mut kept = 0;
        while let Some(heap) = self.next_in(&rest, end)? {
            match end {
                Prefer::Smallest => rest.first = &heap + 1,
                Prefer::Largest => rest.last = &heap - 1,
            }
            let is_left = line.map_or(Ok(true), |(wide, slope, offset)| {
                let (number, mut stop) = ((&heap - offset).div_floor(slope), |_| Err(Halt::Stop));
                let is_on_line = &number * slope + offset == heap;
                Ok::<_, Error>(is_on_line && !finished(context.evaluator.each_lead_at(wide, number, &mut stop))?)
            })?;
            if is_left && self.finder.referee.is_legal(&heap.clone().into())? {
                self.keep(Found::Heaps(Interval::point(heap.clone())))?;
                if self.need != Need::All {
                    self.best = Some(heap);
                    break;
                }
                kept += 1;
                if kept > self.most {
                    return Err(Halt::Stop);
                }
            }
        }
        Ok(())
    }

    /// The heap of the wanted value that is nearest to one end.
    fn next_in(&mut self, heaps: &Interval, end: Prefer) -> Result<Option<Int>> {
        if heaps.first < heaps.last
            && let Some(known) = self.finder.law()
            && known.law().value(&heaps.first.clone().into())?.is_some()
        {
            return known.law().end_worth(self.wanted, heaps, end);
        }
        let mut heaps = heaps.iter();
        while let Some(heap) = if end == Prefer::Smallest { heaps.next() } else { heaps.next_back() } {
            self.finder.context.budget().spend(8)?;
            let part = Part::from(heap.clone());
            if self.finder.referee.is_legal(&part.position)?
                && self.finder.is_worth(&[part], self.wanted)? == Some(true)
            {
                return Ok(Some(heap));
            }
        }
        Ok(None)
    }

    fn keep(&mut self, found: Found) -> Flow {
        self.found.add(found)?;
        if self.need == Need::Any { Err(Halt::Stop) } else { Ok(()) }
    }
}
