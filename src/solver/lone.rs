//! One position on its own, of which the outcome is enough.

use super::Query;
use super::select::{add_moves, add_workings};
use super::solution::{Detail, Solution};
use crate::base::{ErrorKind, Result};
use crate::exact::{Context, NimValue};
use crate::law::Subject;
use crate::law::ValueSource as Source;
use crate::moves::MoveFinder;
use crate::number::Int;
use crate::portfolio::{self, Accept, Answer, Ask};
use crate::rules::{Part, Position};

/// In misère play a position that never splits stays one position, and needs no search of sums.
pub(super) fn solve_misere(context: Context, typed: &[Part], parts: &[Part], query: &Query) -> Result<Solution> {
    let position = &parts[0].position;
    let ask = Ask {
        typed: &[&typed[0].position],
        in_play: &[position],
        top: position.as_heap(),
        accept: Accept::guess_if(query.guess),
        is_lone: true,
        needs_all_moves: query.detail > Detail::Move,
    };
    by_answer(context, portfolio::answer(context, ask)?, typed, position, query)
}

pub(super) fn by_answer<'a>(
    context: Context<'a>,
    Answer { source, mut values, subject }: Answer<'a>,
    typed: &[Part],
    position: &Position,
    query: &Query,
) -> Result<Solution> {
    let mut finder = portfolio::move_finder(context, source, subject);
    let mut solution = by_outcome(context, &mut finder, values.swap_remove(0), typed, position, query)?;
    add_workings(&mut finder, &mut solution, query, context.budget()).map(|()| solution)
}

/// A winning move is looked for, but the outcome stands without one. A value does not.
pub(super) fn by_outcome(
    context: Context,
    finder: &mut MoveFinder,
    value: NimValue,
    typed: &[Part],
    position: &Position,
    query: &Query,
) -> Result<Solution> {
    let budget = context.budget();
    // An exact method has met the winning move already.
    let steps = if matches!(finder.source, Source::Exact(_)) { u64::MAX } else { budget.allowance() / 8 };
    let mut solution = Solution::new(value != NimValue::small(0), finder.source.justification());
    if finder.subject == Subject::Values {
        (solution.value, solution.values) = (value.number().cloned(), Some(vec![value]));
    }
    let mut find = |solution: &mut Solution| {
        add_moves(solution, typed, query, budget, |_, need| finder.winning(position, &Int::ZERO, query.extent(need)))
    };
    if query.detail > Detail::Move {
        return find(&mut solution).map(|()| solution);
    }
    solution.lacks_move = match budget.attempt(steps, || find(&mut solution)) {
        Ok(found) => found.is_none(),
        Err(error) if matches!(error.kind(), ErrorKind::NoAnswer | ErrorKind::OutOfMemory) => true,
        Err(error) => return Err(error),
    };
    if solution.lacks_move {
        (solution.value, solution.values) = (None, None);
    }
    Ok(solution)
}
