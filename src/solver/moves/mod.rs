//! The moves from one position that leave a given value.
//!
//! An exact method lists the moves and asks about each. A law may have 10^18 of them before it, so
//! ranges and linear loops are searched by its inverse, and splits by its period.

mod hunt;
mod splits;
mod xor_sum;

use super::select::{Winning, passing};
use super::solution::{Detail, Query, Solution};
use crate::base::Result;
use crate::exact::{Context, Method, Need, NimValue, Referee, Searched};
use crate::law::ValueSource as Source;
use crate::law::{Known, Subject};
use crate::number::{Int, IntSet, Interval};
use crate::rules::syntax::Statement;
use crate::rules::{Found, Halt, Lead, MoveCollector, MoveSet, Part, Position, Prefer, Sum, finished};
use splits::Splits;

/// The steps allowed for each of the workings: an answer stands without them.
const WORKINGS_STEPS: u64 = 1 << 25;

pub(crate) struct MoveFinder<'a> {
    context: Context<'a>,
    pub(super) source: Source<'a>,
    pub(super) subject: Subject,
    referee: Referee<'a>,
    /// For positions that a law does not cover, such as those in play after a `start`.
    search: Option<Searched<'a>>,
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
            Some(count) => Ok(Winning { moves: self.moves_worth(from, wanted, query.need_of_one(), u64::MAX)?, count }),
            None => self.moves_worth(from, wanted, need, query.most_moves()).map(Winning::from),
        }
    }

    /// It may stop early once it has more than `most`.
    fn moves_worth(&mut self, from: &Position, wanted: &Int, need: Need, most: u64) -> Result<MoveSet> {
        if let Source::Law(known) = &mut self.source
            && let Some(moves) = known.law().moves_worth(from, wanted, need)?
        {
            return Ok(moves);
        }
        if let Source::Exact(method) = &mut self.source {
            if let Some(option) = if need == Need::Any { method.lost_option(from)? } else { None } {
                return Ok(Sum::from(option).into());
            }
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
        hunt::moves_worth(self, from, wanted, need, most)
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
        let Some(tail) = known.periodicity().filter(|tail| tail.saltus.is_zero()) else { return Ok(false) };
        let heaps = Interval::new(Int::ZERO, tail.first + tail.period);
        Ok(known.law().value(from)?.is_some() && known.law().end_worth(wanted, &heaps, Prefer::Smallest)?.is_none())
    }

    /// The heaps that the moves leave, if the rule has windows there.
    fn windows(&mut self, from: &Position) -> Result<Option<IntSet>> {
        let has_windows = from.as_heap().zip(self.context.windows).is_some_and(|(heap, it)| it.at(heap).is_some());
        has_windows.then(|| self.referee.moves(from).map(|moves| moves.heaps)).transpose()
    }

    pub(super) fn law(&mut self) -> Option<&mut Known<'a>> {
        if let Source::Law(known) = &mut self.source { Some(known) } else { None }
    }

    pub fn value(&mut self, position: &Position) -> Result<NimValue> {
        let covered = match &mut self.source {
            Source::Exact(method) => Some(method.value(position)?),
            Source::Law(known) => known.law().value(position)?,
        };
        covered.map_or_else(|| self.search.get_or_insert_with(|| Searched::top_down(self.context)).value(position), Ok)
    }

    /// Adds the law's formula and the values of what the move leaves, if the query wants them.
    pub fn add_workings(&mut self, solution: &mut Solution, query: &Query) -> Result<()> {
        if !query.wants_workings {
            return Ok(());
        }
        let budget = self.context.budget();
        if let Some(known) = self.law() {
            let formula = budget.attempt(WORKINGS_STEPS, || known.law().describe())?.and_then(|it| it.formula);
            solution.workings.formula = formula.map(|tree| (known.subject(), tree));
        }
        if let (Some(winning), Some(_)) = (&solution.winning_move, &solution.value) {
            let values = || winning.to.parts().iter().map(|part| self.value(&part.position)).collect();
            solution.workings.left = budget.attempt(WORKINGS_STEPS, values)?;
        }
        Ok(())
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
        if let Some(count) = self.law().map(|known| known.law().count_moves_worth(from, wanted)).transpose()?.flatten()
        {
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
            // A law of what is typed does not count the heaps in play.
            if known.law().value(&range.first.clone().into())?.is_none() {
                return Ok(None);
            }
            count = count.map(|count| known.law().count_worth(wanted, range).map(|more| count + more)).transpose()?;
        }
        Ok(count)
    }

    fn splits_of(&mut self, statement: &Statement) -> Option<Splits> {
        let (context, subject) = (self.context, self.subject);
        let known = self.law().filter(|_| subject == Subject::Values)?;
        Splits::of(statement, context.rules(), known, context.budget())
    }
}
