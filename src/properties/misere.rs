//! Misère sums against a search of the whole game tree, and the theorems of tameness against a
//! search of genera, at heaps beyond the tables from which they were proved.

use proptest::prelude::*;
use proptest::sample::select;

use super::plain::{self, Plain};
use super::{Verdict, check, game, random};
use crate::exact::{Genera, Genus, analysed};
use crate::rules::{Evaluator, MoveSet, Sum};
use crate::solver::by_survey_alone;
use crate::{Budget, Evidence, Int, Part, Prefer, Query, Winner};

fn octal_code() -> impl Strategy<Value = String> {
    let tame = select(&["0.52", "0.373", "0.3", "4.0", "0.15", "0.31", "0.05", "0.5", "0.7", "8.0", "0.F", "0.B"][..]);
    let digit = || select(&['0', '1', '2', '3', '3', '5', '7'][..]);
    prop_oneof![tame.prop_map(String::from), (digit(), digit()).prop_map(|(a, b)| format!("0.{a}{b}3"))]
}

fn parts(heaps: std::ops::Range<u64>) -> impl Strategy<Value = Vec<Part>> {
    let part = (prop_oneof![0..4u64, heaps], select(&[1, 1, 1, 2, 3u64][..]));
    prop::collection::vec(part.prop_map(|(heap, copies)| Part::new(heap.into(), copies.into())), 1..4)
}

#[test]
fn small_sums_equal_a_search_of_the_whole_game_tree() {
    check(300, 80, (prop_oneof![octal_code(), random::split_rule()], parts(0..9)), |(rule, parts)| {
        let (Some(game), budget) = (game(&format!("{rule}; misere")), Budget::untimed()) else { return Ok(false) };
        let Ok(solution) = game.solve(&parts, &budget) else { return Ok(false) };
        let evaluator = Evaluator::new(game.rules(), &budget);
        let mut plain = Plain::new(&evaluator);
        let Some(wins) = budget.attempt(1 << 22, || plain.wins(&Sum::new(parts.clone()))).unwrap() else {
            return Ok(false);
        };
        prop_assert_eq!((solution.winner == Winner::First, solution.evidence), (wins, Evidence::Computed));
        prop_assert!(
            solution.winning_move.is_none_or(|it| plain.is_winning_move(&parts, it.heap - 1, &it.to).unwrap())
        );
        Ok(true)
    });
}

/// A case counts if tameness was proved, with this word in the reason.
fn theorem_holds(rule: &str, parts: &[Part], word: &str) -> Verdict {
    let (Some(game), budget) = (game(&format!("{rule}; misere")), Budget::untimed()) else { return Ok(false) };
    let evaluator = Evaluator::new(game.rules(), &budget);
    if parts.iter().any(|part| evaluator.admitted(&part.position).is_err()) {
        return Ok(false);
    }
    let top = parts.iter().filter_map(|part| part.position.as_heap()).max();
    let solve = |query| analysed(&evaluator, top, |context| by_survey_alone(context, parts, &query));
    let Ok(Some(counted)) = solve(Query::default().count_moves()) else { return Ok(false) };

    let searched = analysed(&evaluator, None, |context| {
        let mut genera = Genera::new(context);
        let mut total = |parts: &[Part]| {
            parts.iter().fold(Genus::ENDED, |total, part| {
                total.plus(&Genus::of_label(genera.label(&part.position).unwrap().unwrap()), &part.copies)
            })
        };
        let mut winning = vec![MoveSet::default(); parts.len()];
        for (index, part) in parts.iter().enumerate() {
            let mut others = parts.to_vec();
            others[index].copies = &part.copies - 1;
            let moves = plain::moves(&evaluator, &part.position)?;
            let mut found = crate::rules::MoveCollector::new(&budget);
            for left in moves.iter().filter(|left| total(&[&others, left.parts()].concat()).is_lost()) {
                found.add(left.into())?;
            }
            winning[index] = found.finish();
        }
        Ok((total(parts).is_lost(), winning))
    });
    let (is_lost, winning) = searched.unwrap();
    prop_assert_eq!(counted.winner == Winner::Second, is_lost, "{}", counted.reason);
    let count = winning.iter().zip(parts).fold(Int::ZERO, |count, (moves, part)| count + moves.count() * &part.copies);
    prop_assert_eq!(counted.winning_moves, Some(count));
    let first = winning.iter().find(|moves| !moves.is_empty());
    let any = solve(Query::default()).unwrap().unwrap().winning_move;
    prop_assert_eq!(any.map(|any| first.is_some_and(|it| it.iter().any(|left| left == any.to))), first.map(|_| true));
    for prefer in [Prefer::Smallest, Prefer::Largest] {
        let best = solve(Query::default().prefer(prefer)).unwrap().unwrap().winning_move.map(|it| it.to);
        prop_assert_eq!(best, first.and_then(|moves| moves.pick(prefer)));
    }
    Ok(counted.reason.contains(word))
}

#[test]
fn subtraction_games_are_tame() {
    check(40, 40, (random::subtraction_rule(), parts(0..300)), |(rule, parts)| {
        theorem_holds(&rule, &parts, "Ferguson")
    });
}

#[test]
fn tame_codes_repeat() {
    check(80, 20, (octal_code(), parts(100..190)), |(rule, parts)| theorem_holds(&rule, &parts, "Guy and Smith"));
}

#[test]
fn windows_are_tame_where_a_theorem_says_so() {
    check(150, 15, (random::window_rule(), parts(0..400)), |(rule, parts)| theorem_holds(&rule, &parts, "tame"));
    let windows =
        select(&["take 1..n", "take 2..n", "n -> 0..n/3 if n > 0", "take 1..n-2; take 5", "take 1..n if n > 4"][..]);
    check(60, 20, (windows, random::split_rule(), parts(0..60)), |(windows, splits, parts)| {
        theorem_holds(&format!("{windows}; {splits}"), &parts, "Each larger one")
    });
    check(60, 25, (1..6u32, 1..9u32, 0..20u32, parts(100..400)), |(least, more, guard, parts)| {
        let rule = format!("take {least}..{least} + {more}; take n if 0 < n < {least}; take 20 if n > 19 + {guard}");
        theorem_holds(&rule, &parts, "longest move")
    });
}
