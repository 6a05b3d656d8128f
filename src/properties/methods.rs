use proptest::prelude::*;

use super::plain::{self, Plain};
use super::{Verdict, check, game, random};
use crate::base::Result;
use crate::exact::{Context, Method, Runs, Searched};
use crate::law::prove::theorems::at_once;
use crate::number::{Int, IntSet, Interval};
use crate::rules::{Evaluator, Position};
use crate::shape::{Candidates, Windows};
use crate::{Budget, Winner};

const TOP: u64 = 330;

type Maker = for<'a> fn(Context<'a>, &Int) -> Option<Box<dyn Method + 'a>>;

/// Compares a method with the definition on every heap up to `TOP`, faults included.
fn agrees(rule: &str, make: Maker) -> Verdict {
    let Some(game) = game(rule) else { return Ok(false) };
    let (budget, top) = (Budget::untimed(), Int::from(TOP));
    let evaluator = Evaluator::new(game.rules(), &budget);
    let (windows, candidates) =
        (Windows::of(game.rules(), &top, &budget).unwrap(), Candidates::of(game.rules(), &budget));
    let memory = crate::exact::Memory::default();
    let Some(mut method) = make(
        Context { evaluator: &evaluator, windows: windows.as_ref(), candidates: &candidates, memory: &memory },
        &top,
    ) else {
        return Ok(false);
    };
    let mut plain = Plain::new(&evaluator);
    let all = || Ok((0..=TOP).map(|heap| plain.value(&heap.into())).collect());
    let Some(expected): Option<Vec<Result<_>>> = budget.attempt(1 << 26, all).unwrap() else { return Ok(false) };
    if expected.iter().any(|value| value.as_ref().is_err_and(|error| !error.is_bad_input())) {
        return Ok(false);
    }
    let is_legal = |heap: &u64| matches!(evaluator.forbidding(&(*heap).into()), Ok(None));
    // At a heap that is won at once, only so many of the other moves are looked at for faults.
    let is_settled = |heap: &u64| game.rules().win.is_empty() || expected[*heap as usize].is_ok();
    for heap in (0..=TOP).rev().filter(is_legal).filter(is_settled) {
        // In short turns, as when methods compete.
        let position = Position::from(heap);
        let value = (8..40).find_map(|bits| budget.attempt(1 << bits, || method.value(&position)).transpose()).unwrap();
        let value = value.map(|value| value.number().map(Int::saturating_u64));
        prop_assert_eq!(value.as_ref().ok(), expected[heap as usize].as_ref().ok(), "at {}: {}", heap, method.reason());
    }
    for (first, last) in [(0, TOP), (97, 250), (300, 301), (5, 17)] {
        if !(first..=last).all(|heap| is_legal(&heap) && expected[heap as usize].is_ok()) {
            continue;
        }
        for value in [0, 1, 2, 3, 7, 20, 100] {
            let worth = (first..=last).filter(|heap| matches!(expected[*heap as usize], Ok(Some(it)) if it == value));
            if let Some(found) = method.heaps_worth(&value.into(), &Interval::new(first.into(), last.into())).unwrap() {
                prop_assert_eq!(
                    found,
                    worth.map(Int::from).collect::<IntSet>(),
                    "worth {}: {}",
                    value,
                    method.reason()
                );
            }
        }
    }
    Ok(true)
}

#[test]
fn windows_hold_exactly_the_legal_moves() {
    check(500, 55, random::window_rule(), |rule| {
        let Some(game) = game(&rule) else { return Ok(false) };
        let budget = Budget::untimed();
        let evaluator = Evaluator::new(game.rules(), &budget);
        let Some(windows) = Windows::of(game.rules(), &Int::new(10).pow(25), &budget).unwrap() else {
            return Ok(false);
        };
        let ends = windows.pieces().iter().flat_map(|piece| [piece.heaps.first.clone(), piece.heaps.last.clone()]);
        for heap in (0..150).map(Int::new).chain((5..52).map(|power| Int::new(3).pow(power))).chain(ends) {
            let expected = budget.attempt(1 << 16, || plain::moves(&evaluator, &heap.clone().into())).transpose();
            // Windows know where `2**y <= n` even if 2**y is past the limit on digits.
            let expected = expected.filter(|it| !it.as_ref().is_err_and(|error| error.message().ends_with("digits")));
            if let (Some(windows), Some(expected)) = (windows.at(&heap), expected) {
                let options: IntSet = windows.iter().map(|window| window.at(&heap)).collect();
                prop_assert!(options.last().is_none_or(|last| *last < heap));
                prop_assert_eq!(Some(options.into()), expected.ok(), "at {}", heap);
            }
        }
        Ok(true)
    });
}

#[test]
fn proved_laws_equal_the_plain_table() {
    check(500, 15, random::window_rule(), |rule| {
        agrees(&rule, |context, top| at_once(context, Some(top)).unwrap().map(|it| Box::new(it) as _))
    });
}

#[test]
fn the_barrier_law_equals_the_plain_table() {
    let moves = prop::sample::select(
        &["take 1..k", "n -> y for y in 0..n-1 if n - y <= k", "take 1..k; legal if n > 2", "take 1..n + k"][..],
    );
    check(150, 90, (moves, 1..12, random::win_condition()), |(moves, k, win)| {
        agrees(&format!("param k = {k}; {moves}{win}"), |context, top| {
            at_once(context, Some(top)).unwrap().map(|it| Box::new(it) as _)
        })
    });
}

#[test]
fn runs_equal_the_plain_table() {
    check(300, 50, (random::window_rule(), prop::sample::select(&["", "", "; misere"][..])), |(rule, play)| {
        agrees(&(rule + play), |context, top| Some(Box::new(Runs::new(context, top)?)))
    });
}

#[test]
fn searches_equal_the_plain_table() {
    let with_win = (random::window_rule(), random::win_condition()).prop_map(|(rule, win)| rule + &win);
    check(150, 60, (prop_oneof![random::window_rule(), with_win], any::<bool>()), |(rule, sweep)| match sweep {
        true => agrees(&rule, |context, _| Some(Box::new(Searched::bottom_up(context)))),
        false => agrees(&rule, |context, _| Some(Box::new(Searched::top_down(context)))),
    });
}

/// No table reaches these heaps, so the check is that the answers fit together.
#[test]
fn a_winning_move_at_a_huge_heap_is_legal_and_leaves_a_lost_position() {
    check(300, 20, (random::window_rule(), prop::collection::vec(1u64 << 30..1 << 36, 1..4)), |(rule, heaps)| {
        let (Some(game), budget) = (game(&rule), Budget::untimed()) else { return Ok(false) };
        let mut parts: Vec<_> = heaps.iter().map(|heap| (*heap).into()).collect();
        let Ok(Some(solution)) = budget.attempt(1 << 23, || game.solve(&parts, &budget)) else { return Ok(false) };
        prop_assert_eq!(solution.winner == Winner::First, solution.winning_move.is_some());
        let Some(winning) = solution.winning_move else { return Ok(false) };
        let evaluator = Evaluator::new(game.rules(), &budget);
        if let Ok(Some(legal)) = budget.attempt(1 << 16, || plain::moves(&evaluator, &winning.from)) {
            prop_assert!(legal.heaps.contains(&winning.to.parts()[0].position.coordinates()[0]));
        }
        parts[winning.heap - 1] = winning.to.parts()[0].clone();
        prop_assert_eq!(game.solve(&parts, &budget).unwrap().winner, Winner::Second);
        Ok(true)
    });
}
