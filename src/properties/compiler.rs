use proptest::prelude::*;

use super::{check, game, plain, random};
use crate::Budget;
use crate::number::Int;
use crate::rules::compile::Engine;
use crate::rules::{Evaluator, MoveCollector, Position, finished};

fn number() -> impl Strategy<Value = Int> {
    let edge = (proptest::sample::select(&[31, 32, 53, 62, 63, 64][..]), -2..3i64)
        .prop_map(|(bits, by)| Int::ONE.shl(bits) + by);
    prop_oneof![8 => (0..40u64).prop_map(Int::from), 2 => (0..5000u64).prop_map(Int::from), 1 => edge]
}

#[test]
fn the_compiled_rule_equals_the_plain_evaluator() {
    check(3000, 35, (random::any_rule(), prop::collection::vec(number(), 12)), |(rule, numbers)| {
        let Some(game) = game(&rule) else { return Ok(false) };
        let budget = Budget::untimed();
        let evaluator = Evaluator::new(game.rules(), &budget);
        let (mut engine, mut has_moves) = (Engine::new(&evaluator), false);
        let heaps = numbers.iter().cloned().map(Position::Heap);
        for typed in
            heaps.chain([2, 3].into_iter().flat_map(|len| numbers.chunks(len)).map(|it| Position::Tuple(it.into())))
        {
            let position = evaluator.started(&typed).unwrap().unwrap();
            let Some(expected) = budget.attempt(1 << 18, || plain::moves(&evaluator, &position)).transpose() else {
                continue;
            };
            let mut moves = MoveCollector::new(&budget);
            let flow =
                budget.attempt(1 << 24, || finished(engine.each_move_from(&position, &mut |it| Ok(moves.add(it)?))));
            match (expected, flow) {
                (Ok(expected), Ok(Some(_))) => {
                    has_moves |= !expected.is_empty();
                    prop_assert_eq!(moves.finish(), expected, "at {}", position);
                }
                (Err(expected), _) if !expected.is_bad_input() => {}
                (Err(expected), Err(error)) => prop_assert_eq!(error.to_string(), expected.to_string()),
                (expected, flow) => prop_assert!(false, "at {position}: {flow:?}, but plainly {expected:?}"),
            }
        }
        Ok(has_moves && engine.is_wholly_compiled())
    });
}
