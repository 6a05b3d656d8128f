//! Rules that mix kinds of position, of set, or of number.

use serde_json::json;

use crate::{json, run};

#[test]
fn a_law_of_the_heaps_in_play_is_not_that_of_a_game_on_pairs() {
    assert_eq!(json("law '(a, b) -> (a - t, b) for t in 1..a; take 1'")["formula"], "a");
}

#[test]
fn a_finite_set_that_is_made_with_an_endless_one_can_be_listed() {
    assert_eq!(json("moves 'n -> divisors(n) & primes - {n}' 10^18")["count"], "2");
    assert_eq!(json("solve nim '[(1..9) - squares]'")["values"], json!(["2", "3", "5", "6", "7", "8"]));
    assert_eq!(json("moves 'take len(primes & divisors(n)) + p for p in (1..3) & primes' 30")["count"], "2");
}

#[test]
fn code_that_would_overflow_in_a_move_is_refused() {
    let run = run("emit 'n -> y for y in 0..n-1 if (4 - y)**3 <= n; legal if n >= 15' --time 5m", "");
    assert!(run.status == 3 && run.stderr.contains("128 bits"), "{}", run.stderr);
}
