//! The moves that leave a given value, from a position with too many moves to list.
//!
//! The short loops of the rule are run through, and the long one is solved for. Every move is made by
//! the rule itself and weighed by the law, so what is found is right; but something may be missed.
//! Where all the moves or the best are needed, the method is first rehearsed on positions whose
//! moves can be listed.

mod factors;
mod hunt;
mod line;
mod membership;
mod route;
mod several;

pub(crate) use membership::contains;

use super::conjecture::Conjecture;
use super::draw::Random;
use super::sample::Shape;
use super::within;
use crate::base::Result;
use crate::exact::{Need, Referee};
use crate::law::Subject;
use crate::number::Int;
use crate::rules::{MoveSet, Position};
use hunt::Hunt;

/// The steps of a hunt: about a second, and more for a long list.
const STEPS: u64 = 300_000_000;
const STEPS_PER_NUMBER: u64 = 10_000;
/// The positions of a rehearsal, and their greatest number.
const REHEARSALS: usize = 8;
const REHEARSAL_TOP: u64 = 1200;

pub(super) fn worth(law: &Conjecture, from: &Position, wanted: &Int, need: Need) -> Result<Option<MoveSet>> {
    let (Some(own), true) = (law.number(from)?, law.context.rules().win.is_empty()) else { return Ok(None) };
    let steps = STEPS + STEPS_PER_NUMBER * from.coordinates().len() as u64;
    let outcome = within(law.context.budget(), steps, || {
        let (moves, gaps) = Hunt::new(law, from, wanted, need)?.run()?;
        Ok(match gaps {
            Gaps::None => Some(moves),
            _ if need == Need::Any && !moves.is_empty() => Some(moves),
            // Nothing promises a move to a greater value, and another part is sure to have one to a smaller.
            _ if need == Need::Any => (law.confirmed.subject == Subject::Values && *wanted > own).then_some(moves),
            Gaps::Solved => rehearses_well(law, need)?.then_some(moves),
            Gaps::Skipped => None,
        })
    });
    match outcome {
        Err(error) if error.is_bad_input() => Ok(None),
        outcome => outcome.map(Option::flatten),
    }
}

/// What a hunt did other than try every move.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gaps {
    None,
    /// It solved for a loop variable.
    Solved,
    /// It left out most values of a second long loop.
    Skipped,
}

/// Whether hunts find what is needed where that can be checked.
fn rehearses_well(law: &Conjecture, need: Need) -> Result<bool> {
    let (evaluator, mut referee, mut random) = (law.context.evaluator, Referee::new(law.context), Random::default());
    // A larger constant would not show what it does to a long range.
    if law.dials.iter().any(|dial| dial.saturating_u64() > REHEARSAL_TOP / 8) {
        return Ok(false);
    }
    let mut rehearsed = 0;
    for round in 0..64 * REHEARSALS {
        let length = if let Shape::Fixed(length) = law.confirmed.shape { length } else { 2 + round % 4 };
        let Some(from) = evaluator.started(&Position::Tuple(random.numbers(length, REHEARSAL_TOP).into()))? else {
            continue;
        };
        if !referee.is_legal(&from)? || from.coordinates().iter().all(|it| it.saturating_u64() < REHEARSAL_TOP / 2) {
            continue;
        }
        let all = referee.moves(&from)?.others;
        let Some(some) = all.get(random.up_to(all.len() as u64) as usize) else { continue };
        let wanted = if law.confirmed.subject == Subject::Values { hunt::value(law, some)? } else { Some(Int::ZERO) };
        let (Some(wanted), mut listed) = (wanted, MoveSet::default()) else { return Ok(false) };
        for sum in all {
            listed.others.extend((hunt::value(law, &sum)?.as_ref() == Some(&wanted)).then_some(sum));
        }
        let (found, _) = Hunt::new(law, &from, &wanted, need)?.run()?;
        if if let Need::Best(prefer) = need { found.pick(prefer) != listed.pick(prefer) } else { found != listed } {
            return Ok(false);
        }
        rehearsed += 1;
        if rehearsed == REHEARSALS {
            return Ok(true);
        }
    }
    Ok(false)
}
