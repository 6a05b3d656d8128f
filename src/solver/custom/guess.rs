//! Laws for a function's heaps. Nothing can be proved of a function, so they stay conjectures.

use rustc_hash::FxHashSet;

use super::Ruleset;
use super::referee::Referee;
use crate::base::{Budget, Error, ErrorKind, Result};
use crate::exact::{NimSum, NimValue};
use crate::law::{Subject, guess_from};
use crate::number::{Int, Interval};
use crate::rules::{Evaluator, Halt};
use crate::solver::{Finding, Game, Law, analysed};

/// For each attempt, the longest table and the most steps for it.
const STAGES: [(usize, u64); 2] = [(1 << 17, 1 << 27), (1 << 20, 1 << 30)];
/// How many heaps below an asked one are tested with it, and the steps for each.
const NEIGHBOURS: i64 = 8;
const SPOT_STEPS: u64 = 1 << 16;

/// A game that is never played. It admits every heap, and gives a formula its variable.
pub(crate) fn stand_in(budget: &Budget) -> Result<Game> {
    Game::builder("n -> n - 1").build(budget)
}

/// A law that fits the `cell` of each heap from 0 up: its value, or 0 if it is lost and otherwise 1.
pub(super) fn law<R: Ruleset>(
    referee: &Referee<R>,
    subject: Subject,
    mut cell: impl FnMut(&R::Position) -> Result<u32>,
) -> Result<Law> {
    let (budget, game, mut cells) = (referee.budget, stand_in(referee.budget)?, Vec::new());
    for (most, steps) in STAGES {
        let before = cells.len();
        let tabulate = || {
            while let Some(heap) = referee.ruleset.heap(&Int::from_usize(cells.len())).filter(|_| cells.len() < most) {
                cells.push(cell(&heap)?);
            }
            Ok(())
        };
        budget.leaving_time(|| budget.attempt(steps, tabulate))?;
        if cells.len() == before {
            continue;
        }
        let found = analysed(&Evaluator::new(game.rules(), budget), None, |context| {
            guess_from(context, &cells, subject)?.map(|mut known| Finding::of(&mut known, subject, context)).transpose()
        })?;
        // Without its formula, nothing would be left of the law.
        if let Some(mut finding) = found.filter(|finding| finding.formula.is_some()) {
            finding.justification =
                finding.justification.reworded(|it| it + " The function may do anything at larger heaps.");
            return Law::new(game, finding, budget);
        }
    }
    Err(Error::new(ErrorKind::NoAnswer, "no law was found").note(match cells.len().checked_sub(1) {
        Some(last) => format!("the heaps up to {last} fit none of the finders"),
        None => "the value of heap 0 is not known, and laws are found only for heaps from 0 up".into(),
    }))
}

/// The value of a position by a law of the values, if it is a heap.
pub(super) fn value<R: Ruleset>(referee: &Referee<R>, law: &Law, position: &R::Position) -> Result<Option<Int>> {
    let Some(size) = referee.ruleset.size(position).filter(|size| !size.is_negative()) else { return Ok(None) };
    Ok(match law.value(&size.into(), referee.budget)? {
        NimValue::Number(value) => Some(value),
        NimValue::Win => None,
    })
}

/// Fails if the law breaks the mex condition at a heap or just below it, as far as the moves are soon listed.
pub(super) fn spot_check<R: Ruleset>(referee: &Referee<R>, law: &Law, size: &Int) -> Result<()> {
    for size in Interval::new((size - NEIGHBOURS).max(Int::ZERO), size.clone()).iter() {
        let Some(heap) = referee.ruleset.heap(&size) else { continue };
        if referee.budget.attempt(SPOT_STEPS, || is_refuted(referee, law, &heap))? == Some(true) {
            let message = format!("a law that fitted the table is wrong near heap {}", size.brief());
            return Err(Error::new(ErrorKind::NoAnswer, message));
        }
    }
    Ok(())
}

fn is_refuted<R: Ruleset>(referee: &Referee<R>, law: &Law, heap: &R::Position) -> Result<bool> {
    let Some(claimed) = value(referee, law, heap)? else { return Ok(false) };
    let (mut lower, mut is_complete) = (FxHashSet::default(), true);
    let none_keeps_it = referee.each_move(heap, &mut |parts| {
        let values = parts.iter().map(|part| value(referee, law, part)).collect::<Result<Option<Vec<Int>>>>()?;
        match values.map(|values| NimSum::of_each(&values)) {
            Some(total) if total == claimed => return Err(Halt::Stop),
            Some(total) => lower.extend((total < claimed).then_some(total)),
            None => is_complete = false,
        }
        Ok(())
    })?;
    Ok(!none_keeps_it || (is_complete && claimed != lower.len() as i64))
}
