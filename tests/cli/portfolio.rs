//! What one command knows, the others know too.

use serde_json::json;

use super::{json, run};

const CHESS: &str = "'(x, y, c) -> {(x-t, y, c), (x, y-t, c)} for t in 1..max(x, y) if c == 0; \
                     (x, y, c) -> (x-t, y-t, c) for t in 1..min(x, y) if c == 1; \
                     (x, y, c) -> {(x-1, y, 2), (x, y-1, 2), (x-1, y-1, 2)} if c == 2'";

#[test]
fn a_count_uses_the_runs_that_solve_uses() {
    // The lost heaps are 0..3, 82..6723 and 2042925103215442 onwards.
    let counts = json("count root-nim --to 10^18");
    assert_eq!(counts["losing"], (4 + 6642 + 10u64.pow(18) - 2_042_925_103_215_441).to_string());
}

#[test]
fn a_table_of_far_tuples_uses_a_proved_law() {
    let table = json("table '(a, b) -> {(a-t, b), (a, b-t)} for t in 1..max(a, b)' --from 2^60 --to 2^60+1");
    assert_eq!((&table["values"], &table["evidence"]), (&json!([[0, 1], [1, 0]]), &json!("proved")));
}

#[test]
fn a_fixed_coordinate_picks_a_smaller_game() {
    let solve = |parts: [&str; 3]| json(&format!("solve {CHESS} '{}'", parts.join("' '")));
    let mut parts = ["(10^18, 10^18+1, 0)", "(10^17, 77, 1)", "(10^9+1, 10^9+1, 2)"];
    let solution = solve(parts);
    assert_eq!((&solution["values"], &solution["evidence"]), (&json!(["1", "77", "2"]), &json!("proved")));
    let (heap, left) = (&solution["move"]["heap"], &solution["move"]["to"][0]["position"]);
    parts[heap.as_u64().unwrap() as usize - 1] = left.as_str().unwrap();
    assert_eq!(solve(parts)["winner"], "second");
}

#[test]
fn rows_of_a_symmetric_game_are_proved() {
    // Row 1 of Wythoff's game has the period 3 and the saltus 3, from 1 2 0 on. Row 2 starts with 2 0 1.
    let solution = json("solve wythoff '(1, 3*10^17)' '(3*10^17, 2)'");
    assert_eq!(solution["values"], json!(["300000000000000001", "300000000000000002"]));
    assert_eq!(solution["evidence"], "proved");
}

#[test]
fn check_proves_another_spelling_of_a_recurrence() {
    assert_eq!(json("check 'take 1..n/2' --value 'n // 2 if n % 2 == 0 else g(n // 2)'")["evidence"], "proved");
}

#[test]
fn check_calls_a_formula_with_a_probable_prime_a_conjecture() {
    assert_eq!(json("check 'take 1' --value 'n % 2 * prime(2^89 - 1)'")["evidence"], "conjectured");
}

#[test]
fn automata_find_the_anchors_of_a_misere_sum() {
    let solution = json("solve 'misere; n -> [a, n-t-a] for t in 1..n for a in 0..n-t' 10^18 10^18");
    assert_eq!((&solution["winner"], &solution["evidence"]), (&json!("second"), &json!("proved")));
}

#[test]
fn the_trace_tells_what_ran_and_is_the_same_on_every_run() {
    let trace = || run("solve 'take {2, 5, 9}; take 1 if n % 7 == 0' 10^18 --trace --time 100s", "").stderr;
    let first = trace();
    assert!(first.lines().all(|line| line.starts_with("trace: ")), "{first}");
    assert!(first.lines().any(|line| line.ends_with("done")) && first.contains("the search visited"), "{first}");
    assert_eq!(first, trace());
}
