//! The methods for outcomes alone, against the search of values.

use proptest::prelude::*;

use super::{Verdict, check, game, plain, random};
use crate::exact::{Context, CutOff, Method, NimValue, Searched, Sieved, analysed};
use crate::rules::Evaluator;
use crate::{Budget, Int, Position};

fn outcome_methods<'a>(context: Context<'a>, position: &Position) -> Vec<Box<dyn Method + 'a>> {
    let sieve = Sieved::new(context, position).unwrap().map(|sieve| Box::new(sieve) as _);
    sieve.into_iter().chain(CutOff::new(context).map(|search| Box::new(search) as _)).collect()
}

/// Asks every method about the position and then about smaller ones, in short turns. A case counts
/// if one has the word in its reason.
fn agrees(rule: &str, typed: Position, word: &str) -> Verdict {
    let (Some(game), budget) = (game(rule), Budget::untimed()) else { return Ok(false) };
    let evaluator = Evaluator::new(game.rules(), &budget);
    let shrunk = |eighths: i64| {
        let shrink = |(number, index): (&Int, i64)| (number * ((eighths + 3 * index) % 9)).shr(3);
        let numbers: Box<[Int]> = typed.coordinates().iter().zip(0..).map(shrink).collect();
        if typed.length().is_some() { Position::Tuple(numbers) } else { Position::Heap(numbers[0].clone()) }
    };
    let asked = [typed.clone()].into_iter().chain((0..9).map(shrunk));
    let asked: Vec<Position> = asked.filter_map(|it| evaluator.admitted(&it).ok()).collect();
    let Some(first) = asked.first() else { return Ok(false) };
    let compare = |context: Context| {
        let (mut search, mut methods) = (Searched::top_down(context), outcome_methods(context, first));
        for position in &asked {
            let Ok(Some(value)) = budget.attempt(1 << 24, || search.value(position)) else { return Ok(false) };
            for method in &mut methods {
                let outcome = (8..40).find_map(|bits| budget.attempt(1 << bits, || method.value(position)).unwrap());
                let expected = NimValue::small((value != NimValue::small(0)).into());
                prop_assert_eq!(outcome, Some(expected), "{} at {}", method.reason(), position);
                if let Some(option) = method.lost_option(position).unwrap() {
                    let moves = plain::moves(&evaluator, position).unwrap();
                    prop_assert!(moves.iter().any(|left| left.lone() == Some(&option)));
                    prop_assert_eq!(search.value(&option).unwrap(), NimValue::small(0));
                }
            }
        }
        Ok(methods.iter().any(|method| method.reason().contains(word)))
    };
    analysed(&evaluator, first.as_heap(), |context| Ok(compare(context))).unwrap()
}

fn in_either_play(rules: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    (rules, any::<bool>()).prop_map(|(rule, misere)| if misere { rule + "; misere" } else { rule })
}

#[test]
fn cut_offs_on_heaps() {
    let rules = prop_oneof![random::small_game(), in_either_play(random::descending_rule()), random::window_rule()];
    check(500, 40, (rules, 0..700u64), |(rule, heap)| agrees(&rule, heap.into(), "first winning move"));
}

#[test]
fn cut_offs_on_lists() {
    check(200, 70, (random::list_game(), prop::collection::vec(0..6u64, 0..5)), |(rule, numbers)| {
        agrees(&rule, Position::Tuple(numbers.into_iter().map(Int::from).collect()), "first winning move")
    });
}

#[test]
fn sieves() {
    let pairs = (in_either_play(random::line_rule()), 0..12u64, 0..140u64);
    check(150, 30, pairs, |(rule, a, b)| agrees(&rule, [a, b].into(), "sieve"));
    let triples = (in_either_play(random::triple_rule()), 0..6u64, 0..6u64, 0..80u64);
    check(120, 30, triples, |(rule, x, y, z)| agrees(&rule, [x, y, z].into(), "sieve"));
    check(60, 30, (in_either_play(random::subtraction_rule()), 0..900u64), |(rule, heap)| {
        agrees(&rule, heap.into(), "sieve")
    });
}

#[test]
fn a_cut_off_reports_the_cycles_that_it_meets_and_skips_the_rest() {
    let outcome = |rule: &str, position: Position| {
        let (game, budget) = (game(rule).unwrap(), Budget::untimed());
        let evaluator = Evaluator::new(game.rules(), &budget);
        analysed(&evaluator, None, |context| CutOff::new(context).unwrap().value(&position))
    };
    for rule in ["n -> n // 2", "n -> (n + 1) % 37"] {
        assert!(outcome(rule, 100.into()).unwrap_err().message().starts_with("play can go on for ever"), "{rule}");
    }
    // Neither the 10^18 moves nor the fault at (7,) stand in the way of the first move, which wins.
    let rule = "(n,) -> (v,) for v in 0..<n; (n,) -> (n / 2,) if n == 7";
    assert_eq!(outcome(rule, [10u64.pow(18)].into()).unwrap(), NimValue::small(1));
}
