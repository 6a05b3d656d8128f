//! Showing that every position of a misère game is tame, where its normal values are automatic.
//!
//! Let the options of a position be tame. Their values from 2 up are the same in both kinds of play, so its
//! own misère value depends only on its normal value, and on whether it can move to the misère values 0 and
//! 1. If that always gives the genus that a pattern claims, the pattern is right by induction on play.

use std::rc::Rc;

use super::arena::Candidate;
use super::learn::Study;
use super::model::{Model, Move, Piece, SPARE, VALUE};
use super::proved::Proved;
use super::within_reach;
use crate::automata::{Automaton, Claim};
use crate::base::Result;
use crate::exact::{Context, Memory};
use crate::law::Subject;
use crate::number::Int;
use crate::rules::{Evaluator, Position, Rules, next_arrangement};

/// Whether all the heaps or tuples of this length, and all that play reaches from them, are tame; and those
/// of normal value 0 or 1 are all fickle, or all firm, but for the `exceptions`.
pub(in crate::law::prove) fn is_tame(
    context: Context,
    length: Option<usize>,
    are_fickle: bool,
    exceptions: &[Position],
) -> Result<bool> {
    if !context.rules().start.is_empty() {
        return Ok(false);
    }
    let rules = Rules { misere: false, ..context.rules().clone() };
    let decide = |normal: Context| {
        let model = Rc::new(Model::new(normal.evaluator, &[length])?);
        let proved = Study::new(normal, &model, Subject::Values, None, &[])?.prove()?;
        let fickle = |stage| fickle(&proved, stage, are_fickle, exceptions);
        let fickle = (0..model.stages.len()).map(fickle).collect::<Result<Vec<_>>>()?;
        for stage in 0..model.stages.len() {
            if proved.arena.logic.is_possible(&violations(&proved, stage, &fickle)?)? {
                return Ok(false);
            }
        }
        Ok(true)
    };
    let outcome = Memory::default().analysed(&Evaluator::new(&rules, context.budget()), None, decide);
    Ok(within_reach(outcome)?.unwrap_or(false))
}

/// The value of these parts is `value`.
fn is_worth(candidate: &Candidate, parts: &[&Piece], value: i64) -> Claim {
    (candidate.leaves(Subject::Values, parts) & Claim::equal(VALUE, Int::new(value))).for_some(&[VALUE])
}

/// The positions of a stage that the pattern calls fickle.
fn fickle(proved: &Proved, stage: usize, are_fickle: bool, exceptions: &[Position]) -> Result<Rc<Automaton>> {
    let Proved { arena, candidate, .. } = proved;
    let numbers = arena.numbers(stage);
    let mut tuples = Vec::new();
    for exception in exceptions.iter().filter(|it| it.length() == arena.model.stages[stage].length) {
        let mut arrangement = exception.coordinates().to_vec();
        tuples.push(arrangement.clone());
        while arena.model.symmetric && next_arrangement(&mut arrangement) {
            tuples.push(arrangement.clone());
        }
    }
    let value = SPARE[0];
    let is_low = Claim::accepted(&candidate.automata[stage], &[&numbers[..], &[value]].concat())
        & Claim::at_most(value, Int::ONE);
    let is_exception = arena.logic.one_of(&tuples, &numbers)?;
    arena.logic.automaton(&(is_low.for_some(&[value]) & is_exception.differs_from(Claim::truth(are_fickle))), &numbers)
}

/// The positions of a stage whose misère value is not the one that the pattern gives, if their options' are.
fn violations(proved: &Proved, stage: usize, fickle: &[Rc<Automaton>]) -> Result<Claim> {
    let Proved { arena, candidate, grounds } = proved;
    // A fickle sum has its lowest bit flipped in misère play. Parts that cancel count for that too.
    let has_misere_value = |way: &Move, value: i64| {
        let is_fickle = Claim::all(way.parts.iter().map(|part| Claim::accepted(&fickle[part.stage], &part.vars)));
        let parts = way.odd_parts();
        (is_fickle.clone() & is_worth(candidate, &parts, 1 - value)) | (!is_fickle & is_worth(candidate, &parts, value))
    };
    let has_move = arena.some_move(stage, &[], |_| Claim::truth(true))?;
    let is_above_0 = arena.some_move(stage, &[], |way| has_misere_value(way, 0))? | !has_move;
    let reaches_1 = arena.some_move(stage, &[], |way| has_misere_value(way, 1))?;
    let own = Piece { stage, vars: arena.numbers(stage), copies: Int::ONE };
    let itself = Move { claim: Claim::truth(true), parts: vec![own] };
    let wrong_about_0 = has_misere_value(&itself, 0).differs_from(!is_above_0.clone());
    let wrong_about_1 = has_misere_value(&itself, 1).differs_from(is_above_0 & !reaches_1);
    Ok((wrong_about_0 | wrong_about_1) & grounds.domain(arena, stage))
}
