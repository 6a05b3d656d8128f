//! Proof by automata, and certificates.

use std::fs;

use serde_json::{Value, json};

use crate::{json, run};

const WYTHOFF: &str = "(a, b) -> {(a-t, b), (a, b-t), (a-t, b-t)} for t in 1..max(a, b)";

/// The text of the certificate for a law.
fn certificate(law: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("law.proof");
    json(&format!("law {law} --certificate '{}'", file.display()));
    fs::read_to_string(file).unwrap()
}

fn stored(name: &str) -> String {
    fs::read_to_string(format!("{}/tests/cli/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn well_known_laws_are_proved_under_any_spelling_and_check_accepts_their_formulas() {
    for (rule, flag) in [
        (WYTHOFF, "--losing"),
        ("symmetric; (x, y) -> (u, v) for u in 0..<x for v in {y, y - (x - u)}", "--losing"),
        ("start n -> (n, n-1); (n, m) -> (n-t, 2*t) for t in 1..min(n, m)", "--losing"),
        ("start x -> (x-1, x); (m, x) -> (2*(x-y), y) for y in 0..<x if x - y <= m", "--losing"),
        ("take powers(2)", ""),
        ("take 2**k for k in 0..n", ""),
        ("n -> y for y in 0..<n if popcount(n - y) == 1", ""),
        ("take 1..n; n -> [a, n-a] for a in 1..n-1", ""),
        ("x -> [a, b] for a in 0..x for b in 1..x if a + b == x and a > 0 or a == 0 and b < x; take n if n", ""),
        ("n -> n + 1 if n % 2 == 1 and n > 1; n -> n // 2 if n > 0", ""),
    ] {
        let law = json(&format!("law '{rule}' {flag} --strict"));
        assert_eq!((&law["evidence"], &law["proved_to"]), (&json!("proved"), &Value::Null), "{rule}");
        let (subject, formula) = (if flag.is_empty() { "--value" } else { flag }, law["formula"].as_str().unwrap());
        let checked = json(&format!("check '{rule}' {subject} '{formula}'"));
        assert_eq!((&checked["holds"], &checked["evidence"]), (&json!(true), &json!("proved")), "{rule}");
    }
}

#[test]
fn the_least_counterexample_is_found_far_beyond_any_table() {
    for (claim, counterexample) in [
        ("'take powers(2)' --value 'n % 2^64 % 3'", "18446744073709551616"),
        ("'take powers(2)' --value 'n % 3 if n < 10^30 else 0'", "1000000000000000000000000000000"),
        ("'take powers(6)' --value '2 if n % 7 == 6 else n % 2^40 % 7 % 2'", "1099511627781"),
        ("nim --value 'n % 10^15'", "1000000000000000"),
        ("fibonacci-nim --losing 'n == 0 or n in fibonacci and n < 10^12'", "1548008755920"),
        ("'(a, b) -> {(a-t, b), (a+t, b-t)} for t in 1..a+b' --losing 'a == 0 and b != 2^50'", "(0, 1125899906842624)"),
    ] {
        let checked = run(&format!("check {claim} --json --time 5m"), "");
        let report: Value = serde_json::from_str(&checked.stdout).unwrap();
        assert_eq!((checked.status, &report["counterexample"]), (1, &json!(counterexample)), "{claim}");
    }
}

#[test]
fn a_winning_move_is_found_at_a_hundred_digits() {
    let first = json(&format!("solve '{WYTHOFF}' '(10^100, 10^99)' --strict"));
    let left = first["move"]["to"][0]["position"].as_str().unwrap();
    assert_eq!(first["winner"], "first");
    assert_eq!(json(&format!("solve '{WYTHOFF}' '{left}' --strict"))["winner"], "second");
}

#[test]
fn play_that_may_not_end_or_that_meets_a_far_fault_proves_nothing() {
    for rule in ["take powers(2); n -> n if n == 10^15", "take powers(2); n -> n / 3 - 1 if n == 10^15"] {
        assert_ne!(run(&format!("check '{rule}' --value 'n % 3' --strict --time 200ms"), "").status, 0, "{rule}");
    }
}

#[test]
fn certificates_of_automata_and_of_theorems_are_verified() {
    for law in ["fibonacci-nim --losing", "'take powers(K)' -p K=6", "mark --misere", "kayles", "'take {1, 3, 4}'"] {
        let verified = run("verify - --json", certificate(law));
        let report: Value = serde_json::from_str(&verified.stdout).unwrap();
        assert_eq!(
            (verified.status, &report["valid"], &report["evidence"]),
            (0, &json!(true), &json!("proved")),
            "{law}"
        );
    }
}

#[test]
fn format_1_is_still_read() {
    for name in ["format-1-automata.proof", "format-1-theorem.proof"] {
        assert_eq!(run("verify -", stored(name)).status, 0, "{name}");
    }
}

#[test]
fn a_stored_theorem_is_compared_by_meaning() {
    let text = stored("format-1-shapes.proofs");
    let lines: Vec<&str> = text.lines().collect();
    let certificates: Vec<String> = lines.chunks(2).map(|pair| pair.join("\n")).collect();
    assert_eq!(certificates.len(), 7);
    for certificate in &certificates {
        assert_eq!(run("verify -", certificate.clone()).status, 0, "{certificate}");
    }
    for (old, new, status) in [
        ("A move takes", "Each move removes", 0),
        ("else g(n - f(n) - 1)", "else (g((n-f(n)) - (3 - 2)))", 0),
        ("A move takes 1", "A move takes 2", 1),
        ("else g(n - f(n) - 1)", "else 0 if n == 10^30 else g(n - f(n) - 1)", 1),
        ("else g(n - f(n) - 1)", "else g(", 1),
    ] {
        assert!(certificates[0].contains(old));
        assert_eq!(run("verify -", certificates[0].replace(old, new)).status, status, "{new}");
    }
}

#[test]
fn a_changed_certificate_is_rejected() {
    let text = stored("format-1-automata.proof");
    let (header, file) = text.split_once('\n').unwrap();
    let no_measure = "the measures do not show that every play ends";
    for (pointer, change, complaint) in [
        ("/rule", json!("take 1; n -> n // 2 if n > 0 and n != 2^50 + 4"), "1125899906842628"),
        ("/rule", json!("take 1; n -> n // 2"), no_measure),
        ("/rule", json!("take 1; n -> n / 2 if n > 0"), "cannot work out"),
        ("/rule", json!("take 1; take squares"), "cannot express"),
        ("/misere", json!(true), "breaks the condition"),
        ("/subject", json!("values"), "does not give the values"),
        ("/proof/automata/typed", json!([]), "does not cover"),
        ("/proof/automata/numeration", json!({"base": 1}), "base 1"),
        ("/proof/automata/grounds/measures", json!([]), no_measure),
        ("/proof/automata/grounds/stride", json!(0), no_measure),
        ("/proof/automata/grounds/caps", json!([[5]]), "beyond the caps"),
        ("/proof/automata/automata", json!([]), "not 0"),
        ("/proof/automata/automata/0", json!({"labels": [0], "next": [[0, 0]]}), "at 0"),
        ("/proof/automata/automata/0", json!({"labels": [1], "next": [[0, 7]]}), "next states"),
        ("/proof/automata/automata/0", json!({"labels": [1, 0], "next": [[1, 1], [1, 1]]}), "leading zeros"),
        ("/proof/automata/formula", json!("n == 0 or valuation(n, 2) in {1, 3, 5}"), "wrong at 128"),
    ] {
        let mut changed: Value = serde_json::from_str(file).unwrap();
        *changed.pointer_mut(pointer).unwrap() = change;
        let verified = run("verify -", format!("{header}\n{changed}"));
        assert!(verified.status == 1 && verified.stdout.contains(complaint), "{changed}: {}", verified.stdout);
    }
}

#[test]
fn what_is_no_certificate_is_bad_input() {
    let text = stored("format-1-automata.proof");
    for (file, complaint) in [
        ("take 1", "does not begin with"),
        (&text.replacen('1', "2", 1), "later release"),
        (&text[..text.len() / 2], "line 2"),
        (&text.replace("\"misere\"", "\"miser\""), "unknown field"),
    ] {
        let verified = run("verify -", file);
        assert!(verified.status == 2 && verified.stderr.contains(complaint), "{file}: {}", verified.stderr);
    }
}
