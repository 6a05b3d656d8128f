//! The right answers at the edges of what an exact method or a proof covers.

use serde_json::{Value, json};

use crate::{json, run};

fn counts(line: &str) -> [Value; 2] {
    let answer = json(&format!("count {line}"));
    [answer["losing"].clone(), answer["winning"].clone()]
}

#[test]
fn illegal_heaps_that_no_move_reaches_are_not_counted() {
    assert_eq!(counts("'take 1..3; legal if n != 10^12' --to 10^12"), ["250000000000", "750000000000"]);
    assert_eq!(counts("'take 5..9; legal if n < 10^9' --to 10^9+4"), ["357142860", "642857140"]);
    assert_eq!(counts("'take 1..3; legal if n < 10^12; win if n == 7' --to 10^12"), ["250000000000", "750000000000"]);
    assert_eq!(counts("--misere 'take 5; legal if n < 10^9' --heaps 2 --to 10^9+4"), ["500000000000000000"; 2]);
    assert_eq!(
        counts("--misere 'take {1, 3, 4} if n < 10; legal if n < 10^5' --heaps 2 --to 10^6"),
        ["599969", "9999400031"]
    );
}

#[test]
fn a_move_may_lead_past_the_last_run() {
    let answer = json("solve 'n -> n - 1 if n != 5 and n < 100; n -> 10^20 if n == 5' 5");
    assert_eq!(answer["move"]["to"], json!([{"position": "100000000000000000000", "copies": "1"}]));
}

#[test]
fn a_period_of_the_genera_does_not_speak_for_a_heap_past_its_proof() {
    let rule = "'take {1, 2} if n != 3 and n < 10^12; n -> 10^12 + 1 if n == 3'";
    let answer = json(&format!("solve --misere {rule} 3 10^11+1 --count-moves"));
    assert_eq!(answer["winning_moves"], "1");
    assert_eq!(answer["move"]["heap"], 2);
}

#[test]
fn too_many_winning_moves_are_refused_without_finding_them_all() {
    let refused = run("solve 'take 1..n; win if n > 0' 10^18 --all-moves --time 5m", "");
    assert_eq!(refused.status, 3);
    assert!(refused.stderr.contains("moves are too many to list"), "{}", refused.stderr);
}
