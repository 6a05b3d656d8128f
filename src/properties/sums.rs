use proptest::prelude::*;

use super::plain::{self, Plain};
use super::{Verdict, check, game, random};
use crate::rules::{Evaluator, MoveSet};
use crate::{Budget, Game, Int, Part, Prefer, Query, Sum, Winner};

/// Compares every kind of answer about a sum with a search of the whole game tree, if that fits in `steps`.
pub(super) fn agrees(game: &Game, typed: &[Part], steps: u64) -> Verdict {
    let budget = Budget::untimed();
    let evaluator = Evaluator::new(game.rules(), &budget);
    let in_play =
        typed.iter().map(|part| Some(Part::new(evaluator.admitted(&part.position).ok()?, part.copies.clone())));
    let Some(parts) = in_play.collect::<Option<Vec<Part>>>() else { return Ok(false) };
    let (mut plain, mut winning) = (Plain::new(&evaluator), Vec::new());
    let search = || {
        for (index, part) in parts.iter().enumerate() {
            for left in plain::moves(&evaluator, &part.position)?.iter() {
                winning.extend(plain.is_winning_move(&parts, index, &left)?.then_some((index + 1, left)));
            }
        }
        plain.wins(&Sum::new(parts.clone()))
    };
    let Ok(Some(wins)) = budget.attempt(steps, search) else { return Ok(false) };

    let solve = |query| game.solve_with(typed, &query, &budget).unwrap();
    let all = solve(Query::default().all_moves());
    for solution in [&all, &solve(Query::winner_only())] {
        prop_assert_eq!(solution.winner == Winner::First, wins);
    }
    prop_assert_eq!(&all.all_moves.unwrap().into_iter().map(|it| (it.heap, it.to)).collect::<Vec<_>>(), &winning);
    prop_assert_eq!(
        all.winning_moves.unwrap(),
        winning.iter().fold(Int::ZERO, |sum, (heap, _)| sum + &parts[heap - 1].copies)
    );
    if let Some(values) = all.values {
        let values: Vec<_> = values.iter().map(|value| value.number().map(Int::saturating_u64)).collect();
        prop_assert_eq!(values, parts.iter().map(|part| plain.value(&part.position).unwrap()).collect::<Vec<_>>());
    }

    let first = winning.first().map(|(heap, _)| *heap);
    let any = solve(Query::default()).winning_move.map(|it| (it.heap, it.to));
    prop_assert_eq!(any.as_ref().map(|(heap, _)| *heap), first);
    prop_assert!(any.is_none_or(|any| winning.contains(&any)));
    let on_first = winning.iter().filter(|(heap, _)| Some(*heap) == first);
    let on_first = on_first.fold(MoveSet::default(), |set, (_, left)| set.union(left.clone().into()));
    for prefer in [Prefer::Smallest, Prefer::Largest] {
        prop_assert_eq!(solve(Query::default().prefer(prefer)).winning_move.map(|it| it.to), on_first.pick(prefer));
    }
    Ok(true)
}

#[test]
fn winners_and_moves_equal_a_search_of_the_whole_game_tree() {
    let parts = prop::collection::vec((0..11u64, prop::sample::select(&[1, 1, 1, 2u64][..])), 0..4);
    check(1200, 80, (random::small_game(), parts), |(rule, parts)| {
        let parts: Vec<Part> = parts.into_iter().map(|(heap, copies)| Part::new(heap.into(), copies.into())).collect();
        agrees(&game(&rule).unwrap(), &parts, 1 << 24)
    });
}
