//! The moves from one position that leave a given value.
//!
//! An exact method lists the moves and asks about each. A law may have 10^18 of them before it, so
//! ranges and linear loops are searched by its inverse, and splits by its period.

mod splits;
mod xor_sum;

use std::ops::Range;

use super::choose::Source;
use super::select::{Winning, passing};
use super::solution::{Detail, Query};
use crate::base::{Error, ErrorKind, Result};
use crate::exact::{Context, Method, Need, NimValue, Referee, Searched};
use crate::law::{Known, Subject};
use crate::number::{Int, IntSet, Interval};
use crate::rules::compile::Engine;
use crate::rules::syntax::Statement;
use crate::rules::{
    Evaluator, Flow, Found, Halt, Lead, Loop, MoveCollector, MoveSet, Part, Position, Prefer, Rules, finished,
};
use splits::Splits;

/// The loops that are worth compiling, and short enough for their members to be listed.
const LONG_LOOPS: Range<u64> = 1 << 20..1 << 28;

pub(crate) struct MoveFinder<'a> {
    context: Context<'a>,
    source: Source<'a>,
    subject: Subject,
    referee: Referee<'a>,
    /// For positions that a law does not cover, such as those in play after a `start`.
    search: Option<Searched<'a>>,
}

/// One search for moves.
struct Hunt<'h, 'a> {
    finder: &'h mut MoveFinder<'a>,
    wanted: &'h Int,
    need: Need,
    found: MoveCollector,
    /// The best lone heap so far, beyond which no range need be searched.
    best: Option<Int>,
    /// Some move leaves a sum whose outcome is not known.
    has_unknown: bool,
}

impl<'a> MoveFinder<'a> {
    #[cfg(test)]
    pub fn by_law(context: Context<'a>, known: Known<'a>) -> Self {
        MoveFinder::new(context, Source::Law(known), Subject::Values)
    }

    pub(super) fn new(context: Context<'a>, source: Source<'a>, subject: Subject) -> Self {
        MoveFinder { context, source, subject, referee: Referee::new(context), search: None }
    }

    /// The needed moves. Where the query only counts them, a law may do that without finding them.
    pub fn winning(&mut self, from: &Position, wanted: &Int, need: Need, query: &Query) -> Result<Winning> {
        match if query.detail == Detail::Count { self.count(from, wanted)? } else { None } {
            Some(count) if count.is_zero() => Ok(MoveSet::default().into()),
            Some(count) => Ok(Winning { moves: self.moves_worth(from, wanted, query.need_of_one())?, count }),
            None => self.moves_worth(from, wanted, need).map(Winning::from),
        }
    }

    fn moves_worth(&mut self, from: &Position, wanted: &Int, need: Need) -> Result<MoveSet> {
        let context = self.context;
        if let Source::Law(known) = &mut self.source
            && let Some(moves) = known.law.moves_worth(from, wanted, need)?
        {
            return Ok(moves);
        }
        if let Source::Exact(method) = &mut self.source {
            match method.moves(from)? {
                Some(moves) => return self.among(&moves, wanted, need),
                None if self.subject == Subject::Values => {
                    let moves = self.referee.moves(from)?;
                    return self.among(&moves, wanted, need);
                }
                None => {}
            }
        }
        if self.is_never(from, wanted)? {
            return Ok(MoveSet::default());
        }
        let windows = self.windows(from)?;
        let found = MoveCollector::new(context.budget());
        let mut hunt = Hunt { finder: self, wanted, need, found, best: None, has_unknown: false };
        let ran_out = finished(match windows {
            Some(heaps) => heaps.intervals().iter().rev().try_for_each(|heaps| hunt.range(heaps, None)),
            None => hunt.statements(from),
        })?;
        if ran_out && hunt.has_unknown {
            return Err(Error::new(ErrorKind::NoAnswer, "a move leaves a sum, and only lone outcomes are known"));
        }
        Ok(hunt.found.finish())
    }

    /// The needed moves among some that are listed.
    pub fn among(&mut self, moves: &MoveSet, wanted: &Int, need: Need) -> Result<MoveSet> {
        let method = self.source.method();
        let inverted = moves.heaps.intervals().iter().map(|options| method.heaps_worth(wanted, options));
        if let (Some(found), true) =
            (inverted.collect::<Result<Option<Vec<IntSet>>>>()?, moves.others.is_empty() && !moves.heaps.is_empty())
        {
            return Ok(found.iter().flat_map(IntSet::intervals).cloned().collect::<IntSet>().into());
        }
        passing(moves, need, self.context.budget(), |parts| Ok(self.is_worth(parts, wanted)? == Some(true)))
    }

    /// Whether the law's period shows that no heap at all has this value, in a game of lone heaps.
    fn is_never(&mut self, from: &Position, wanted: &Int) -> Result<bool> {
        let rules = self.context.rules();
        let is_on_heaps =
            from.as_heap().is_some() && !rules.may_split() && rules.patterns().all(|it| it.fits(None)) && *wanted > 0;
        let Some(known) = self.law().filter(|_| is_on_heaps) else { return Ok(false) };
        let Some(tail) = known.law.periodicity().filter(|tail| tail.saltus.is_zero()) else { return Ok(false) };
        let heaps = Interval::new(Int::ZERO, tail.first + tail.period);
        Ok(known.law.value(from)?.is_some() && known.law.end_worth(wanted, &heaps, Prefer::Smallest)?.is_none())
    }

    /// The heaps that the moves leave, if the rule has windows there.
    fn windows(&mut self, from: &Position) -> Result<Option<IntSet>> {
        let has_windows = from.as_heap().zip(self.context.windows).is_some_and(|(heap, it)| it.at(heap).is_some());
        has_windows.then(|| self.referee.moves(from).map(|moves| moves.heaps)).transpose()
    }

    fn law(&mut self) -> Option<&mut Known<'a>> {
        if let Source::Law(known) = &mut self.source { Some(known) } else { None }
    }

    pub fn value(&mut self, position: &Position) -> Result<NimValue> {
        let covered = match &mut self.source {
            Source::Exact(method) => Some(method.value(position)?),
            Source::Law(known) => known.law.value(position)?,
        };
        covered.map_or_else(|| self.search.get_or_insert_with(|| Searched::top_down(self.context)).value(position), Ok)
    }

    /// `None` if only outcomes are known, and they do not decide it.
    fn is_worth(&mut self, parts: &[Part], wanted: &Int) -> Result<Option<bool>> {
        let (mut total, mut won) = (Int::ZERO, 0);
        for part in parts {
            match self.value(&part.position)? {
                NimValue::Number(value) if part.copies.is_odd() && !value.is_zero() => {
                    total ^= &value;
                    won += 1;
                }
                NimValue::Number(_) => {}
                NimValue::Win => return Ok(Some(false)),
            }
        }
        let is_lone = matches!(parts, [part] if part.copies == 1);
        Ok(match self.subject {
            Subject::Values => Some(total == *wanted),
            // Copies of an outcome may be won at once, and do not cancel then.
            Subject::Losing if !is_lone && (won > 1 || !self.context.rules().win.is_empty()) => None,
            Subject::Losing => Some(won == 0),
        })
    }

    /// The number of moves that leave this value, if they are ranges and splits, and a law counts them.
    fn count(&mut self, from: &Position, wanted: &Int) -> Result<Option<Int>> {
        let (context, rules) = (self.context, self.context.rules());
        if let Some(count) = self.law().map(|known| known.law.count_moves_worth(from, wanted)).transpose()?.flatten() {
            return Ok(Some(count));
        }
        let (Some(heap), true) = (from.as_heap(), self.law().is_some() && rules.legal.is_empty()) else {
            return Ok(None);
        };
        let (mut splits, mut ranges) = (Vec::new(), MoveCollector::new(context.budget()));
        let heaps = match self.windows(from)? {
            Some(heaps) => heaps,
            None => {
                for statement in &rules.moves {
                    let mut add = |lead| match lead {
                        Lead::Found(found @ Found::Heaps(_)) => Ok(ranges.add(found)?),
                        _ => Err(Halt::Stop),
                    };
                    match self.splits_of(statement) {
                        Some(more) => splits.push(more),
                        None if finished(context.evaluator.each_lead(statement, from, &mut add))? => {}
                        None => return Ok(None),
                    }
                }
                ranges.finish().heaps
            }
        };
        let Some(known) = self.law() else { return Ok(None) };
        let mut count = Splits::count(&splits, known, heap, wanted, context.budget())?;
        for range in heaps.intervals() {
            count = count.map(|count| known.law.count_worth(wanted, range).map(|more| count + more)).transpose()?;
        }
        Ok(count)
    }

    fn splits_of(&mut self, statement: &Statement) -> Option<Splits> {
        let (context, subject) = (self.context, self.subject);
        let known = self.law().filter(|_| subject == Subject::Values)?;
        Splits::of(statement, context.rules(), known, context.budget())
    }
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
        let flow = Engine::new(&own).each_move_from(from, &mut |found| self.follow(Lead::Found(found)));
        if own.in_doubt() {
            evaluator.primes.raise_doubt();
        }
        flow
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
            && known.law.value(&rest.first.clone().into())?.is_some()
        {
            let all = known.law.heaps_worth(self.wanted, &rest)?;
            return all.intervals().iter().try_for_each(|heaps| self.keep(Found::Heaps(heaps.clone())));
        }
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
            }
        }
        Ok(())
    }

    /// The heap of the wanted value that is nearest to one end.
    fn next_in(&mut self, heaps: &Interval, end: Prefer) -> Result<Option<Int>> {
        if heaps.first < heaps.last
            && let Some(known) = self.finder.law()
            && known.law.value(&heaps.first.clone().into())?.is_some()
        {
            return known.law.end_worth(self.wanted, heaps, end);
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
