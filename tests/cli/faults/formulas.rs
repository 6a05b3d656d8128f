//! Faults of the finders, and of the comparison of a formula with a law.

use crate::{json, run};

#[test]
fn a_faulty_constant_with_an_endless_set_is_reported() {
    let run = run("solve 'take squares if popcount((-2**63)) % 99 in primes | {4}' 10^18 --time 5m", "");
    assert_eq!(run.status, 2, "{}", run.stderr);
}

#[test]
fn a_fraction_in_a_tuple_is_not_taken_for_a_whole_number() {
    let run = run("check 'take 1' --value 'n % 2 + (n > 10^12 and (0, 1/2, 1)[n % 3] % 1 > 0)' --time 5m", "");
    assert!(run.stdout.contains("fails at 1000000000003"), "{}{}", run.stdout, run.stderr);
}

#[test]
fn the_root_of_a_fraction_is_rounded() {
    assert_eq!(json("check 'take 1' --value 'n % 2 + (floor(sqrt((n % 2)/2)) > 0)'")["holds"], true);
}

#[test]
fn a_formula_that_is_at_fault_far_out_does_not_hold() {
    for formula in ["n % 2 + (0, 0)[min(n // 10^12, 5)]", "n % 2 + (n > 10^12 and 1 // (n % 3) % 1 > 0)"] {
        let run = run(&format!("check 'take 1' --value '{formula}' --time 5m"), "");
        assert!(matches!(run.status, 1 | 2), "{formula}: {}{}", run.stdout, run.stderr);
    }
}

#[test]
fn a_formula_may_have_many_open_parameters() {
    assert_eq!(run("check 'take {a, b, c, d, e, f, h, i, j}' --value 'n % 2' --time 5m", "").status, 1);
}

#[test]
fn leaving_nothing_loses_in_misere_play() {
    let rule = "misere; take {1, 2}; n -> [] if n in squares and n % 3 == 1 and n > 1";
    assert_eq!(json(&format!("check '{rule}' --losing 'n % 3 == 1'"))["holds"], true);
}

#[test]
fn tuples_are_not_sampled_at_the_end_of_a_word() {
    let run = run("law '(a, b) -> (0, 0) if a + b > 0 and a*b != 1' --from 9223372036854775807 --time 5m", "");
    assert_eq!(run.status, 3, "{}", run.stderr);
}

#[test]
fn a_guessed_period_after_start_has_one_preperiod() {
    let rule = "start n -> (n, 1); (n, c) -> (n-t, 0) for t in 2..5 if c == 1; \
                (n, c) -> [(a, 0), (n-t-a, 0)] for t in 2..5 for a in 0..n-t if c == 0";
    let law = json(&format!("law '{rule}'"));
    assert_eq!(law["preperiod"], "7");
    assert!(law["reason"].as_str().unwrap().contains("from heap 7 on"), "{law}");
}
