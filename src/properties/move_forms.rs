//! The normal form of moves, and the matching of one move against it, held to the plain evaluator.

use proptest::prelude::*;
use proptest::sample::select;

use super::{check, game, plain, random};
use crate::Budget;
use crate::base::Result;
use crate::moves::{Recognition, recognise};
use crate::number::Int;
use crate::rules::{Evaluator, Flow, Found, MoveCollector, MoveSet, Position, Rules, Sum, finished};

/// Spellings that the random grammar seldom or never makes.
const RARE: [&str; 18] = [
    "take {1, 2*t if n > 9 else t} | {*factors(n + 1)} for t in 1..3",
    "take {factors(n + 1), 7}",
    "take (n // 2, n // 3) if n > 2",
    "take squares - {4} if n % 2 == 1; take cubes | {2}",
    "take (1..n // 2) & triangular",
    "take fibonacci; take powers(3) & (5..n)",
    "n -> n - 3*p for p in primes(n // 2) - {5} if p % 4 == 1",
    "n -> y for y in squares(n - 1) & triangular",
    "n -> {*(0..n // 2), [1, n // 3]} if n > 3",
    "n -> [a..n-1] for a in max(0, n - 300)..n if a % 50 == 0 or a > n - 3",
    "n -> [2 of 1, *(n - k..n - 1), x for x in 3..k] for k in {2, 260} if n > 5",
    "n -> [*S] for k in 0..3 for S in subsets(max(0, n - 9)..n - 1, k)",
    "n -> [n - 1, *S] for S in partitions(n % 12, 3)",
    "n -> p for p in {(1, n), (n, 2), 3} if n > 3",
    "n -> n - t for s in 1..n % 90 where t = 2*s + 1 if t != 7",
    "(a, b) -> (a - t, b) for t in squares; (a, b) -> b - t for t in 1..a",
    "symmetric; (a, b) -> ((a - t, b) if t % 2 == 0 else [(t, b), a]) for t in 1..a % 70",
    "let lower(xs) = {()} if len(xs) == 0 else {(v, *r) for v in 0..xs[0] % 4 for r in lower(xs[1:])}
     (*xs) -> lower(xs) - {xs}",
];

fn cases() -> impl Strategy<Value = (String, Vec<Int>)> {
    let rules = prop_oneof![3 => random::any_rule(), 1 => select(&RARE[..]).prop_map(String::from)];
    // Beyond 2^16, endless sets are no longer listed.
    let number = prop_oneof![6 => 0..40u64, 2 => 0..700u64, 1 => 65_000..140_000u64].prop_map(Int::from);
    (rules, prop::collection::vec(number, 6))
}

/// Each position with the moves that the statements make there, unless they are faulty or very many.
fn with_plain_moves(evaluator: &Evaluator, numbers: &[Int]) -> Vec<(Position, MoveSet)> {
    let heaps = numbers.iter().cloned().map(Position::Heap);
    let tuples = [2, 3].into_iter().flat_map(|length| numbers.chunks(length)).map(|it| Position::Tuple(it.into()));
    let with_moves = |typed: Position| {
        let position = evaluator.started(&typed).ok()??;
        let moves = evaluator.budget.attempt(1 << 19, || plain::moves(evaluator, &position)).ok()??;
        Some((position, moves))
    };
    heaps.chain(tuples).filter_map(with_moves).collect()
}

fn collected(budget: &Budget, each: impl FnOnce(&mut dyn FnMut(Found) -> Flow) -> Flow) -> Result<MoveSet> {
    let mut moves = MoveCollector::new(budget);
    finished(each(&mut |found| Ok(moves.add(found)?)))?;
    Ok(moves.finish())
}

#[test]
fn the_forms_of_a_rule_leave_what_its_statements_leave() {
    check(400, 30, cases(), |(rule, numbers)| {
        let Some(game) = game(&rule) else { return Ok(false) };
        let rules = Rules { legal: Vec::new(), ..game.rules().clone() };
        let budget = Budget::untimed();
        let evaluator = Evaluator::new(&rules, &budget);
        let mut has_moves = false;
        for (from, expected) in with_plain_moves(&evaluator, &numbers) {
            let by_forms = collected(&budget, |visit| {
                evaluator.each_batch(&from, &mut |batch| batch.each_found(&evaluator, visit))
            });
            prop_assert_eq!(by_forms.map_err(|error| error.to_string()), Ok(expected.clone()), "from {}", from);
            has_moves |= !expected.is_empty();
        }
        Ok(has_moves)
    });
}

#[test]
fn a_move_is_recognised_only_if_it_is_listed_and_ruled_out_only_if_it_is_not() {
    check(150, 25, cases(), |(rule, numbers)| {
        let Some(game) = game(&rule) else { return Ok(false) };
        let rules = Rules { legal: Vec::new(), ..game.rules().clone() };
        let budget = Budget::untimed();
        let evaluator = Evaluator::new(&rules, &budget);
        let positions = with_plain_moves(&evaluator, &numbers);
        // The moves from one position are near misses for the others.
        let some_moves =
            |moves: &MoveSet| -> Vec<Sum> { moves.iter().take(1).chain(moves.others.last().cloned()).collect() };
        let candidates: Vec<Sum> = positions.iter().flat_map(|(_, moves)| some_moves(moves)).collect();
        let mut is_any_made = false;
        for (from, moves) in &positions {
            for to in &candidates {
                let is_listed = match to.lone() {
                    Some(Position::Heap(heap)) => moves.heaps.contains(heap),
                    _ => moves.others.contains(to),
                };
                let verdict = recognise(&evaluator, from, to, to.parts()).map_err(|error| error.to_string());
                let expected = if is_listed { Recognition::Made } else { Recognition::Never };
                prop_assert!(
                    verdict == Ok(expected) || verdict == Ok(Recognition::Unknown),
                    "{from} -> {to}: {verdict:?}"
                );
                is_any_made |= verdict == Ok(Recognition::Made);
            }
        }
        Ok(is_any_made)
    });
}
