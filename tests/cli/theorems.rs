//! Published periods, answers across far changes, and certificates of theorems.

use serde_json::{Value, json};

use super::{json, run};

fn cycle(law: &Value) -> [&str; 3] {
    assert_eq!(law["evidence"], "proved", "{law}");
    ["preperiod", "period", "saltus"].map(|key| law[key].as_str().unwrap())
}

#[test]
fn published_periods_are_proved_and_least() {
    for (game, expected) in [
        ("0.77", ["71", "12", "0"]),
        ("0.137", ["52", "34", "0"]),
        // Its first values would pass for period 1 if the preperiod could count as 0.
        ("0.4", ["54", "34", "0"]),
        ("0.156", ["3479", "349", "0"]),
        ("'n -> [a, n-t-a] for t in {1, 2} for a in 0..n-t'", ["71", "12", "0"]),
        ("'take {2, 4, 7}'", ["8", "3", "0"]),
        ("'take {1, 8, 31, 38, 39}'", ["57", "11757", "0"]),
        ("'take t for t in 1..n if t not in {2, 3, 6, 8}'", ["42", "9", "3"]),
        ("0.28", ["1", "53", "16"]),
        ("0.F8", ["7", "6", "4"]),
    ] {
        assert_eq!(cycle(&json(&format!("law {game}"))), expected, "{game}");
    }
}

#[test]
fn formulas_read_as_a_person_would_write_them() {
    for (line, formula) in [
        ("'take {1, 2, 4}'", "n % 3"),
        ("'take 2..5'", "n % 7 // 2"),
        ("'take {1, 4}'", "(0, 1, 0, 1, 2)[n % 5]"),
        ("'x -> {x - 1, x - 3}'", "x % 2"),
        ("'take {1, 3, 4}' --losing", "n % 7 in {0, 2}"),
        ("'take 1..3; misere'", "n % 4 == 1"),
    ] {
        assert_eq!(json(&format!("law {line}"))["formula"], formula, "{line}");
    }
}

#[test]
fn a_law_for_all_heaps_sees_a_change_beyond_any_machine_word() {
    let law = json("law 'take 1..2; take 3 if n > 10^30'");
    assert_eq!(cycle(&law)[1], "4");
    assert_eq!(law["preperiod"].as_str().unwrap().len(), 30);
    assert!(law["proved_to"].is_null());
}

/// The value is 3 where k is a multiple of 3 and n % (k + 1) == k, and otherwise n % (k + 1) % 3.
#[test]
fn a_huge_step_gives_a_huge_period() {
    let rule = "'take {1, 2, k}' -p k=3*10^10";
    assert_eq!(cycle(&json(&format!("law {rule}"))), ["0", "30000000001", "0"]);
    let solution = json(&format!("solve {rule} '10^7*(3*10^10 + 1) - 1' '10^7*(3*10^10 + 1) + 5' --strict"));
    assert_eq!(solution["values"], json!(["3", "2"]));
    // Here the first stretch is itself made of many rising ones.
    assert_eq!(cycle(&json("law 'take 1..36; take 37*10^9' --strict")), ["0", "37000000001", "0"]);
}

/// The heap above the hole can move to every smaller value but the hole's, and so takes that one.
#[test]
fn nim_with_a_few_forbidden_moves_is_solved_with_its_move() {
    let solution = json(
        "solve 'take t for t in 1..n if (n, t) not in {(10^15, 1), (10^17, 10^17)}' 10^15 10^17 10^18 --prefer smallest",
    );
    assert_eq!(solution["values"], json!(["999999999999999", "0", "999999999999999998"]));
    assert_eq!(
        (&solution["evidence"], &solution["move"]["to"][0]["position"]),
        (&json!("proved"), &json!("999999999999999"))
    );
}

#[test]
fn a_highly_composite_heap_is_searched_by_signature() {
    let solution = json("solve 'n -> divisors(n) - {n}' 897612484786617600 30 --prefer smallest");
    assert_eq!((&solution["values"], &solution["move"]["to"][0]["position"]), (&json!(["24", "3"]), &json!("8")));
}

#[test]
fn a_changed_certificate_is_rejected() {
    let path = format!("{}/theorem.json", env!("CARGO_TARGET_TMPDIR"));
    for (game, changes) in [
        ("0.77", &[("\"period\":12", "\"period\":24"), ("[0,1,2,3,1,4,", "[0,1,2,3,1,5,"), ("0.77", "0.73")][..]),
        ("0.F8", &[("\"saltus\":4", "\"saltus\":8"), ("0.F8", "0.F7")]),
        ("'take 2..5'", &[("n % 7 // 2\"", "n % 8 // 2\""), ("2..5", "2..6")]),
        ("'take 1..n // 3'", &[("1..n // 3", "1..n // 4")]),
        ("'take {1, 2, 3000000000}'", &[("\"3000000001\"", "\"3000000002\""), ("3000000000}", "3000000003}")]),
    ] {
        json(&format!("law {game} --certificate '{path}'"));
        let text = std::fs::read_to_string(&path).unwrap();
        assert_eq!(run(&format!("verify '{path}' --time 5m"), "").status, 0, "{game}");
        for (from, to) in changes {
            assert!(text.contains(from), "{text} lacks {from}");
            std::fs::write(&path, text.replace(from, to)).unwrap();
            assert_eq!(run(&format!("verify '{path}' --time 5m"), "").status, 1, "{game}: {to}");
        }
    }
}
