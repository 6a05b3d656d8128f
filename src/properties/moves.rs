//! The search for winning moves where none can be listed. Each law is given, so that no finder runs.

use proptest::prelude::*;
use proptest::sample::select;

use super::{check, game, plain};
use crate::Budget;
use crate::base::Source;
use crate::exact::{Context, Need, analysed};
use crate::law::falsify::as_guess;
use crate::law::{Subject, ValueSource};
use crate::moves::MoveFinder;
use crate::number::Int;
use crate::portfolio::move_finder;
use crate::rules::{Evaluator, Formula, MoveSet, Position, Prefer};

/// The search takes the formula on trust.
fn with_finder<T>(rule: &str, formula: &str, work: impl FnOnce(Context, &mut MoveFinder) -> T) -> T {
    let game = game(rule).unwrap();
    let budget = Budget::untimed();
    let outcome = analysed(&Evaluator::new(game.rules(), &budget), None, |context| {
        let formula = Formula::of(game.rules(), Source::new(None, formula), &budget)?;
        let known = as_guess(context, formula, Subject::Values)?;
        let mut finder = move_finder(context, ValueSource::Law(known), Subject::Values);
        budget.attempt(1 << 29, || Ok(work(context, &mut finder)))
    });
    outcome.unwrap().unwrap()
}

fn moves(finder: &mut MoveFinder, from: impl Into<Position>, wanted: i64, need: Need) -> MoveSet {
    finder.winning(&from.into(), &Int::new(wanted), need.into()).unwrap().moves
}

#[test]
fn amounts_in_an_endless_set_are_those_of_the_list() {
    let rules = [
        "take squares",
        "take cubes | primes",
        "take triangular - {1, 3} if n % 2 == 0; take primes if n % 2 == 1",
        "n -> n - 2*t for t in squares(n) if t % 3 != 1",
        "n -> (1..n // 2) & squares",
    ];
    let inputs = (select(rules.to_vec()), 2..13i64, 0..13i64, 66_000..90_000u64);
    check(40, 50, inputs, |(rule, period, wanted, heap)| {
        let wanted = wanted % period;
        with_finder(rule, &format!("n % {period}"), |context, finder| {
            let all = plain::moves(context.evaluator, &heap.into()).unwrap().heaps;
            let listed = all.iter().filter(|left| left.mod_floor(&Int::new(period)) == wanted);
            let listed = MoveSet::from(listed.collect::<crate::number::IntSet>());
            prop_assert_eq!(&moves(finder, heap, wanted, Need::All), &listed);
            for end in [Prefer::Smallest, Prefer::Largest] {
                prop_assert_eq!(moves(finder, heap, wanted, Need::Best(end)).pick(end), listed.pick(end));
            }
            Ok(!listed.is_empty())
        })
    });
}

#[test]
fn a_remainder_that_no_member_has_is_ruled_out_at_any_size() {
    let heap = 10u64.pow(18);
    with_finder("take squares", "n % 4", |_, finder| {
        assert!(moves(finder, heap, 1, Need::Any).is_empty());
        let farthest = moves(finder, heap, 3, Need::Best(Prefer::Smallest));
        assert_eq!(farthest.heaps.first(), Some(&Int::from(heap - 999_999_999u64.pow(2))));
    });
    // Only the prime 2 is even.
    with_finder("take primes", "n % 4", |_, finder| {
        assert_eq!(moves(finder, heap, 2, Need::All).heaps.iter().collect::<Vec<_>>(), [Int::from(heap - 2)]);
    });
}

#[test]
fn a_move_after_start_takes_the_values_in_play_from_the_portfolio() {
    let rule = "start n -> (n,); (ring,) -> ring - t for t in 900..3000
        n -> [a, n-t-a] for t in 900..3000 for a in 0..n-t";
    // A chain of less than l + r is worth its length // l too: Codeforces 1823E.
    let found = with_finder(rule, "n // 900 if n < 3900 else 0", |_, finder| moves(finder, [3800], 3, Need::All));
    assert_eq!((found.heaps.first(), found.count()), (Some(&Int::new(2700)), Int::new(201)));
}

#[test]
fn a_range_of_heaps_is_found_and_weighed_without_being_listed() {
    let rules = ["n -> [a..n-1] for a in 1..n", "n -> [x for x in n-k..<n] for k in 0..<n; legal if n > 0"];
    check(8, 100, (select(rules.to_vec()), 30..60u32, any::<u64>()).no_shrink(), |(rule, bits, wanted)| {
        let heap = 3u64 << bits;
        let wanted = wanted % (1 << bits);
        let found = with_finder(rule, "0 if n == 0 else 2**valuation(n, 2)", |_, finder| {
            moves(finder, heap, wanted as i64, Need::Any)
        });
        // The lowest bits of 1..n add up to the Gray code of n.
        let gray = |number: u64| number ^ number >> 1;
        let [range] = found.others[0].ranges() else { panic!("{}", found.others[0]) };
        prop_assert_eq!(range.last.to_u64(), Some(heap - 1));
        prop_assert_eq!(gray(heap - 1) ^ gray(range.first.to_u64().unwrap() - 1), wanted);
        Ok(true)
    });
}
