//! The right answers where a theorem's hypotheses were checked too weakly.

use serde_json::json;

use crate::json;

#[test]
fn a_symmetric_tuple_has_the_moves_of_every_arrangement() {
    // Only the larger number can move, and it can do so an odd number of times.
    assert_eq!(json("solve 'symmetric; (a, b) -> (a - 7, b)' '(5, 10^18+7)'")["values"], json!(["1"]));
}
