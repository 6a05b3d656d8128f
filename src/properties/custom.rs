//! Games given by a function, against a search of the whole game tree, in normal and in misère play.

use std::cell::Cell;
use std::collections::{BTreeSet, HashMap};

use proptest::prelude::*;

use super::check;
use crate::custom::{Move, Options, Ruleset, Solver};
use crate::{Budget, Error, Int, Query, Winner};

/// For each position, what each of its moves leaves: up to three smaller positions.
#[derive(Clone, Debug)]
struct Listed {
    moves: Vec<Vec<Vec<usize>>>,
    /// The positions below this one are heaps, and the others are interned.
    heaps: usize,
}

impl Ruleset for Listed {
    type Position = usize;
    type Error = Error;

    fn moves(&self, from: &usize, options: &mut Options<usize>) -> Result<(), Error> {
        self.moves[*from].iter().try_for_each(|parts| options.sum(parts))
    }

    fn heap(&self, size: &Int) -> Option<usize> {
        size.to_usize().filter(|size| *size < self.heaps)
    }

    fn size(&self, position: &usize) -> Option<Int> {
        (*position < self.heaps).then(|| Int::from_usize(*position))
    }
}

const POSITIONS: usize = 7;

fn games() -> impl Strategy<Value = Listed> {
    let moves_of = |from: usize| {
        let smaller = || 0..from.max(1);
        let left = prop_oneof![3 => prop::collection::vec(smaller(), 1), 1 => prop::collection::vec(smaller(), 0..3)];
        prop::collection::vec(left, 0..=from.min(4))
    };
    let moves: Vec<_> = (0..POSITIONS).map(moves_of).collect();
    (moves, 0..=POSITIONS).prop_map(|(moves, heaps)| Listed { moves, heaps })
}

/// The game tree of a sum, which knows nothing of values.
struct Tree<'a> {
    game: &'a Listed,
    is_misere: bool,
    wins: HashMap<Vec<usize>, bool>,
}

/// The number of a part, from 1, and what it becomes, in ascending order.
type PlainMove = (usize, Vec<usize>);

impl Tree<'_> {
    fn winning_moves(&mut self, sum: &[usize]) -> BTreeSet<PlainMove> {
        let mut found = BTreeSet::new();
        for (index, part) in sum.iter().enumerate() {
            for left in &self.game.moves[*part] {
                if !self.wins(&[&sum[..index], &sum[index + 1..], left].concat()) {
                    found.insert((index + 1, sorted(left)));
                }
            }
        }
        found
    }

    fn wins(&mut self, sum: &[usize]) -> bool {
        let sum = sorted(sum);
        if let Some(wins) = self.wins.get(&sum) {
            return *wins;
        }
        let is_over = sum.iter().all(|part| self.game.moves[*part].is_empty());
        let wins = if is_over { self.is_misere } else { !self.winning_moves(&sum).is_empty() };
        self.wins.insert(sum, wins);
        wins
    }
}

fn sorted(parts: &[usize]) -> Vec<usize> {
    let mut parts = parts.to_vec();
    parts.sort_unstable();
    parts
}

fn plain(moves: Option<Vec<Move<usize>>>) -> BTreeSet<PlainMove> {
    moves.unwrap().iter().map(|it| (it.heap, sorted(&it.to))).collect()
}

#[test]
fn winners_and_winning_moves_equal_those_of_the_game_tree() {
    let sums = prop::collection::vec(prop::collection::vec(0..POSITIONS, 0..4), 3);
    check(200, 100, (games(), sums), |(game, sums)| {
        let mut normal = Tree { game: &game, is_misere: false, wins: HashMap::new() };
        let mut misere = Tree { game: &game, is_misere: true, wins: HashMap::new() };
        // One solver answers every question, so each starts from what the earlier ones left behind.
        let mut solver = Solver::new(game.clone());
        let query = Query::default().all_moves();
        for sum in &sums {
            let solution = solver.solve_with(sum, &query, &Budget::untimed()).unwrap();
            prop_assert_eq!(solution.winner == Winner::First, normal.wins(sum));
            prop_assert_eq!(plain(solution.all_moves), normal.winning_moves(sum));

            let solution = solver.solve_misere(sum, &query, &Budget::untimed()).unwrap();
            prop_assert_eq!(solution.winner == Winner::First, misere.wins(sum));
            prop_assert_eq!(plain(solution.all_moves), misere.winning_moves(sum));
        }
        for (position, winner) in solver.misere_table(0..POSITIONS, &Budget::untimed()).unwrap().iter().enumerate() {
            prop_assert_eq!(*winner == Winner::First, misere.wins(&[position]));
        }
        Ok(true)
    });
}

/// The same game, whose function fails once it has been called so many times.
struct Failing {
    game: Listed,
    calls_left: Cell<u32>,
}

impl Ruleset for Failing {
    type Position = usize;
    type Error = Error;

    fn moves(&self, from: &usize, options: &mut Options<usize>) -> Result<(), Error> {
        let calls_left = self.calls_left.get().checked_sub(1).ok_or_else(|| Error::input("no more calls"))?;
        self.calls_left.set(calls_left);
        self.game.moves(from, options)
    }
}

#[test]
fn a_search_that_is_cut_short_leaves_later_answers_right() {
    let questions = prop::collection::vec((0..POSITIONS, 0..4u32), 6);
    check(100, 100, (games(), questions), |(game, questions)| {
        let mut solver = Solver::new(Failing { game: game.clone(), calls_left: Cell::new(0) });
        for (position, calls) in questions {
            solver.ruleset().calls_left.set(calls);
            let _may_fail = solver.table([position], &Budget::untimed());
        }
        solver.ruleset().calls_left.set(u32::MAX);
        let fresh = Solver::new(game).table(0..POSITIONS, &Budget::untimed()).unwrap();
        prop_assert_eq!(solver.table(0..POSITIONS, &Budget::untimed()).unwrap(), fresh);
        Ok(true)
    });
}
