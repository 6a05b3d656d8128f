//! The right answers where a theorem's hypotheses were checked too weakly.

use serde_json::json;

use crate::json;

#[test]
fn a_symmetric_tuple_has_the_moves_of_every_arrangement() {
    // Only the larger number can move, and it can do so an odd number of times.
    assert_eq!(json("solve 'symmetric; (a, b) -> (a - 2, b)' '(1, 10^18+2)'")["values"], json!(["1"]));
}

#[test]
fn an_illegal_heap_at_the_end_of_a_proof_is_not_counted() {
    let count = |rule: &str, last: &str| {
        let report = json(&format!("count '{rule}' --heaps 1 --to {last}"));
        json!([report["losing"], report["winning"]])
    };
    assert_eq!(count("take 1..3; legal if n < 10^12", "10^12"), json!(["250000000000", "750000000000"]));
    assert_eq!(count("take 5; legal if n != 10^12", "10^12+2"), json!(["500000000002", "500000000000"]));
    let barrier = "take 1..3; win if n == 7; legal if n < 10^12";
    assert_eq!(count(barrier, "10^12"), count(barrier, "10^12-1"));
}

#[test]
fn the_formula_of_a_barrier_can_quote_a_conditional() {
    let rule = "take 1..3; win if prime(n) if n > 5 else 0";
    let law = json(&format!("law '{rule}'"));
    assert_eq!(json(&format!("check '{rule}' --value '{}'", law["formula"].as_str().unwrap()))["holds"], true);
}
