use proptest::prelude::*;

use super::plain::{self, Plain};
use super::{check, game, random};
use crate::rules::{Evaluator, MoveSet};
use crate::{Budget, Int, Part, Prefer, Query, Sum, Winner};

#[test]
fn winners_and_moves_equal_a_search_of_the_whole_game_tree() {
    let parts = prop::collection::vec((0..11u64, prop::sample::select(&[1, 1, 1, 2u64][..])), 0..4);
    check(1200, 80, (random::small_game(), parts), |(rule, parts)| {
        let (game, budget) = (game(&rule).unwrap(), Budget::untimed());
        let evaluator = Evaluator::new(game.rules(), &budget);
        let parts: Vec<Part> = parts.into_iter().map(|(heap, copies)| Part::new(heap.into(), copies.into())).collect();
        if parts.iter().any(|part| evaluator.admitted(&part.position).is_err()) {
            return Ok(false);
        }
        let mut plain = Plain::new(&evaluator);
        let Some(wins) = budget.attempt(1 << 23, || plain.wins(&Sum::new(parts.clone()))).unwrap() else {
            return Ok(false);
        };
        let mut winning = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let moves = plain::moves(&evaluator, &part.position).unwrap();
            winning.extend(
                moves
                    .iter()
                    .filter(|left| plain.is_winning_move(&parts, index, left).unwrap())
                    .map(|left| (index + 1, left)),
            );
        }

        let solve = |query| game.solve_with(&parts, &query, &budget).unwrap();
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
    });
}
