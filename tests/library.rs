//! The public `Law`, and games given through the trait.

use std::cell::Cell;

use grundy::custom::{Options, Ruleset, Solver};
use grundy::{Budget, Error, ErrorKind, Evidence, Game, Int, Position, Query, Winner};

/// A game on heaps, whose function gives the sums that a heap can become.
struct Heaps<F>(F);

impl<F: Fn(u64) -> Vec<Vec<u64>>> Ruleset for Heaps<F> {
    type Position = u64;
    type Error = Error;

    fn moves(&self, from: &u64, options: &mut Options<u64>) -> Result<(), Error> {
        self.0(*from).iter().try_for_each(|parts| options.sum(parts))
    }

    fn heap(&self, size: &Int) -> Option<u64> {
        size.to_u64()
    }

    fn size(&self, position: &u64) -> Option<Int> {
        Some((*position).into())
    }
}

fn take(heap: u64, amounts: &[u64]) -> Vec<Vec<u64>> {
    amounts.iter().filter_map(|amount| Some(vec![heap.checked_sub(*amount)?])).collect()
}

fn kayles(heap: u64) -> Vec<Vec<u64>> {
    take(heap, &[1, 2]).iter().flat_map(|rest| (0..=rest[0]).map(|left| vec![left, rest[0] - left])).collect()
}

fn budget() -> Budget {
    Budget::untimed()
}

#[test]
fn a_law_gives_the_table() {
    for rule in ["0.77", "take 1..n/2", "take 1..n; n -> [a, n-a] for a in 1..n-1", "take 1..3; legal if n != 5"] {
        let game = Game::new(rule).unwrap();
        let law = game.law(&budget()).unwrap();
        for (entry, heap) in game.table(0..=300, &budget()).unwrap().iter().zip(0u64..) {
            let value = law.value(&heap.into(), &budget()).map_or("-".into(), |value| value.to_string());
            assert_eq!(value, entry.to_string(), "{rule} at {heap}");
        }
    }
}

#[test]
fn a_law_agrees_with_the_solver_on_both_sides_of_a_machine_word() {
    for rule in ["0.77", "take 1..n/2", "n -> n/3 .. n-1", "take 1..n/40", "take 5..n", "take 3..7"] {
        let game = Game::new(rule).unwrap();
        let law = game.law(&budget()).unwrap();
        for heap in [1u64 << 40, 1 << 62, 1 << 63].into_iter().flat_map(|middle| middle - 2..middle + 2) {
            let values = game.solve(&[heap.into(), heap.into()], &budget()).unwrap().values.unwrap();
            assert_eq!(law.value(&heap.into(), &budget()).unwrap(), values[0], "{rule} at {heap}");
        }
    }
}

#[test]
fn a_period_too_long_to_print_still_gives_values() {
    let game = Game::new("0.16").unwrap();
    let law = game.law(&budget()).unwrap();
    assert_eq!((law.formula(), &law.period().unwrap().period), (None, &Int::from(149_459)));
    for (entry, heap) in game.table(400_000..=400_020, &budget()).unwrap().iter().zip(400_000u64..) {
        let far = heap + 149_459 * 10u64.pow(12);
        assert_eq!(law.value(&far.into(), &budget()).unwrap().to_string(), entry.to_string());
    }
}

#[test]
fn a_losing_law_gives_winners_and_no_values() {
    let law = Game::new("misere; take 1..3").unwrap().law(&budget()).unwrap();
    let heap = Position::from(10u64.pow(18) + 1);
    assert_eq!(law.winner(&heap, &budget()).unwrap(), Winner::Second);
    assert_eq!(law.value(&heap, &budget()).unwrap_err().kind(), ErrorKind::NoAnswer);
}

#[test]
fn what_rests_on_a_probable_prime_must_be_asked_for() {
    let game = Game::new("take 1 + prime(2^89 - 1)").unwrap();
    let guess = Query::default().guess();
    assert_eq!(game.table(0..=7, &budget()).unwrap_err().kind(), ErrorKind::Conjectured);
    assert_eq!(game.table_with(0..=7, &guess, &budget()).unwrap().evidence(), Evidence::Conjectured);
    assert_eq!(game.moves(&7.into(), &budget()).unwrap_err().kind(), ErrorKind::Conjectured);
    assert_eq!(game.moves_with(&7.into(), &guess, &budget()).unwrap()[0].to_string(), "5");
}

#[test]
fn a_function_agrees_with_its_rule() {
    let (game, mut solver) = (Game::new("0.77").unwrap(), Solver::new(Heaps(kayles)));
    let query = Query::default().all_moves();
    let ours = solver.solve_with(&[150, 27], &query, &budget()).unwrap();
    let theirs = game.solve_with(&[150.into(), 27.into()], &query, &budget()).unwrap();
    assert_eq!((Some(ours.value), ours.evidence), (theirs.value, Evidence::Computed));
    assert_eq!(ours.all_moves.unwrap().len(), theirs.all_moves.unwrap().len());
    let values: Vec<String> = solver.table(0..=200, &budget()).unwrap().iter().map(u32::to_string).collect();
    assert!(game.table(0..=200, &budget()).unwrap().iter().map(|entry| entry.to_string()).eq(values));
}

#[test]
fn a_function_agrees_with_its_rule_in_misere_play() {
    let game = Game::new("misere; 0.77").unwrap();
    let mut solver = Solver::new(Heaps(kayles));
    let query = Query::default().all_moves();
    for [a, b] in [[0, 0], [1, 0], [9, 12], [4, 5], [11, 11]] {
        let ours = solver.solve_misere(&[a, b], &query, &budget()).unwrap();
        let theirs = game.solve_with(&[a.into(), b.into()], &query, &budget()).unwrap();
        assert_eq!(ours.winner, theirs.winner, "{a} and {b}");
        assert_eq!(ours.all_moves.unwrap().len(), theirs.all_moves.unwrap().len(), "{a} and {b}");
    }
    let law = Solver::new(Heaps(|heap| take(heap, &[1, 2]))).misere_law(&budget()).unwrap();
    assert_eq!((law.formula(), law.evidence()), (Some("n % 3 == 1"), Evidence::Conjectured));
}

#[test]
fn a_solver_whose_memory_ran_out_answers_the_next_question() {
    let small = || budget().with_memory(1 << 20);
    let mut solver = Solver::new(Heaps(|heap| take(heap, &[1, 2])));
    assert_eq!(solver.table([10u64.pow(18)], &small()).unwrap_err().kind(), ErrorKind::OutOfMemory);
    assert_eq!(solver.table([1000], &small()).unwrap(), [1]);
}

#[test]
fn a_narrow_position_is_asked_about_once_however_deep_the_search() {
    let calls = Cell::new(0);
    let mut solver = Solver::new(Heaps(|heap| {
        calls.set(calls.get() + 1);
        take(heap, &[1, 2])
    }));
    assert_eq!(solver.table([300_001, 7], &budget()).unwrap(), [1, 1]);
    assert_eq!(calls.get(), 300_002);
}

#[test]
fn huge_heaps_get_a_conjecture_if_it_is_asked_for_and_not_refuted() {
    let huge = 10u64.pow(18);
    let mut solver = Solver::new(Heaps(|heap| take(heap, &[1, 3, 4])));
    let guess = Query::default().guess();
    let solution = solver.solve_with(&[huge], &guess, &budget()).unwrap();
    assert_eq!((solution.evidence, solution.value), (Evidence::Conjectured, 1.into()));
    assert_eq!(solution.winning_move.unwrap().to, [huge - 1]);
    let refusal = solver.solve(&[huge], &budget()).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::Conjectured);
    assert!(refusal.message().contains("the first player wins") && refusal.to_string().contains("Query::guess"));

    let mut solver = Solver::new(Heaps(|heap| take(heap, if heap < 1 << 40 { &[1, 2] } else { &[1, 2, 3] })));
    assert_eq!(solver.law(&budget()).unwrap().formula(), Some("n % 3"));
    let error = solver.solve_with(&[huge], &guess, &budget().with_memory(1 << 26)).unwrap_err();
    assert!(error.to_string().contains("wrong near heap"), "{error}");
}

#[test]
fn a_cycle_is_named_and_leaves_the_solver_sound() {
    let mut solver = Solver::new(Heaps(|heap| if heap == 5 { vec![vec![7]] } else { take(heap, &[1]) }));
    for _ in 0..2 {
        assert_eq!(solver.solve(&[9], &budget()).unwrap_err().message(), "play can go on for ever: 7 -> 6 -> 5 -> 7");
    }
    assert_eq!(solver.table([3], &budget()).unwrap(), [1]);
}

#[test]
fn the_users_error_comes_back_whole() {
    struct Faulty;

    impl Ruleset for Faulty {
        type Position = u8;
        type Error = Box<dyn std::error::Error>;

        fn moves(&self, from: &u8, options: &mut Options<u8>) -> Result<(), Self::Error> {
            Ok(options.position(u8::try_from(i32::from(*from) - 1)?)?)
        }
    }
    assert!(Solver::new(Faulty).solve(&[9], &budget()).unwrap_err().is::<std::num::TryFromIntError>());
}
