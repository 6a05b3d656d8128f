//! The commands on faulty rules, pasted files and little memory.

use crate::{json, run};

#[test]
fn a_rule_that_fails_at_once_has_a_fault_and_not_an_unknown_law() {
    assert!(run("law 'take 1..6//k' -p k=0 --time 5m", "").stderr.contains("division by zero"));
    assert_eq!(json("survey 'take 1..6//k' -p k=0")["status"], "failed");
}

#[test]
fn a_survey_keeps_every_digit_of_a_fraction() {
    assert_eq!(json("survey 'take 1..2 + k' -p 'k=1/3**200'")["period"], "3");
}

#[test]
fn tests_may_be_of_the_empty_tuple() {
    assert_eq!(json("tests '() -> []' --to 5")["cases"].as_array().unwrap().len(), 20);
}

#[test]
fn a_certificate_may_be_pasted() {
    let text = include_str!("../format-1-theorem.proof").replace("\r\n", "\n");
    for pasted in [format!("\n \r\n  {text}"), text.replace(' ', "\u{A0}"), text.replace('\n', "\r")] {
        assert_eq!(run("verify -", &pasted).status, 0, "{pasted}");
    }
}

#[test]
fn every_command_keeps_to_its_memory() {
    let folder = tempfile::tempdir().unwrap();
    let cases = format!("200000\n{}", "1 1\n".repeat(200_000));
    for (line, input) in [
        ("tests nim --to 10^18 --heaps 10^6 --cases 10^4".into(), ""),
        (format!("plot nim --to 9 --size 4000x4000 --memory 4M -o '{}'", folder.path().join("a.png").display()), ""),
        ("play nim '[1..20000]' '[1..20000]' '[1..20000]' --memory 4M".into(), ""),
        ("survey 'take 1..k' -p k=1..200000 --shard 1/200000 --memory 4M".into(), ""),
        ("judge mancala --memory 1M".into(), &cases),
    ] {
        let run = run(&format!("{line} --time 5m"), input);
        assert!(run.status == 3 && run.stderr.contains("of memory"), "{line}: {}", run.stderr);
    }
}

#[test]
fn a_probable_prime_counts_in_a_constant_that_only_a_formula_uses() {
    let checked = json("check 'let c = 3 if prime(2^89-1) else 4; take {1, 2}' --value 'n % c'");
    assert_eq!(checked["evidence"], "conjectured");
}

#[test]
fn a_guessed_law_counts_only_the_legal_heaps() {
    let counts = json("count 'take 1..n; legal if n not in squares' --to 10^6 --guess");
    assert_eq!([&counts["losing"], &counts["winning"]], ["1", "999000"]);
}
