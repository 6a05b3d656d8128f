//! Whether every large heap has moves of given kinds to small ones.

use std::rc::Rc;

use super::arena::Arena;
use super::grounds::Grounds;
use super::learn::numerations;
use super::model::{Model, Move};
use super::within_reach;
use crate::automata::Claim;
use crate::base::Result;
use crate::number::Int;
use crate::rules::{Evaluator, Part};

/// The bound is a power of 2, and at most this.
const GREATEST_BOUND: u64 = 1 << 12;

/// A bound from which on each legal heap has, for each test, a move that passes it and leaves only heaps
/// below `small`. It also shows that play on heaps stays on heaps, meets no fault and always ends.
pub(in crate::law::prove) fn anchored_from<'r>(
    evaluator: &'r Evaluator<'r>,
    small: u64,
    tests: &[impl Fn(&[Part]) -> bool],
) -> Result<Option<u64>> {
    let find = || {
        let model = Rc::new(Model::new(evaluator, &[None])?);
        if !evaluator.rules.start.is_empty() || model.stages.iter().any(|stage| stage.length.is_some()) {
            return Ok(None);
        }
        let Some(stage) = model.stage_of(None) else { return Ok(None) };
        let arena = Arena::new(&model, numerations(&model, None)?[0], evaluator.budget);
        let grounds = Grounds::find(&arena, &[], &evaluator.rules.source)?;
        let mut lacks_one = Vec::new();
        for test in tests {
            let passing = arena.moves(stage)?.iter().map(|it| (it.claim.clone() & leaves(it, small, test)).about(&[0]));
            lacks_one.push(!Claim::any(passing));
        }
        let unanchored = arena.logic.settled(&(Claim::any(lacks_one) & grounds.domain(&arena, stage)))?;
        for bound in (0..=GREATEST_BOUND.ilog2()).map(|power| 1u64 << power) {
            if !arena.logic.is_possible(&(unanchored.clone() & Claim::at_most(Int::from(bound), 0)))? {
                return Ok(Some(bound));
            }
        }
        Ok(None)
    };
    Ok(within_reach(find())?.ok().flatten())
}

/// The parts of the move are heaps below `small` that pass the test.
fn leaves(a_move: &Move, small: u64, test: impl Fn(&[Part]) -> bool) -> Claim {
    let choices = (0..small.pow(a_move.parts.len() as u32)).filter_map(|choice| {
        let heap = |index: usize| Int::from(choice / small.pow(index as u32) % small);
        let pieces = || a_move.parts.iter().enumerate();
        let parts: Vec<Part> = pieces().map(|(index, it)| Part::new(heap(index).into(), it.copies.clone())).collect();
        test(&parts).then(|| Claim::all(pieces().map(|(index, piece)| Claim::equal(piece.vars[0], heap(index)))))
    });
    Claim::any(choices)
}
