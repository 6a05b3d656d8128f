//! Rules that would be read as another game than was meant, and the near misses that are games of their own.

use serde_json::{Value, json as value};

use crate::{json, run, run_args};

fn values(rule: &str) -> Value {
    json(&format!("table '{rule}' --to 14"))["values"].clone()
}

#[test]
fn a_slip_is_refused_with_the_text_that_was_meant() {
    for (rule, cure) in [
        ("take 2 or 3", "`{2, 3}`"),
        ("take 1 or 2 or 3", "`{1, 2, 3}`"),
        ("take 2 and 3", "`{2, 3}`"),
        ("take (2 || 3) if n > 1", "`{2, 3}`"),
        ("take {1, 2 or 4}", "`{2, 4}`"),
        ("take 1..2 or 5", "`{1..2, 5}`"),
        ("take 2 and n > 5", "after `if`"),
        ("take 1|2|4", "`{1, 2, 4}`"),
        ("take 1 & 2", "`{1, 2}`"),
        ("take 1 | n//2", "`{1, n//2}`"),
        ("param a = 2; take 1 | a", "`{1, a}`"),
        ("let S = 1|2|4; take S", "`{1, 2, 4}`"),
        ("n -> n-1 or n-2", "`{n-1, n-2}`"),
        ("n -> n-1 or 2", "`n - t for t in {1, 2}`"),
        ("n -> n - (1 or 2)", "for t in {1, 2}"),
        ("n -> n-1 | n-2", "`{n-1, n-2}`"),
        ("n -> (n-1) | (n-2)", "`{(n-1), (n-2)}`"),
        ("n -> n-1 | n//2 if n > 0", "`{n-1, n//2}`"),
        ("n -> n - 1|2|4", "`n - t for t in {1, 2, 4}`"),
        ("n -> n - (1|2)", "for t in {1, 2}"),
        ("n -> a and n-a for a in 1..n-1", "`[a, n-a]`"),
        ("take 1; (a, b) -> (a-1, b) | (a, b-1)", "`{(a-1, b), (a, b-1)}`"),
        ("take 1; win if n == 3 or 5", "`n in {3, 5}`"),
        ("take 1 if n != 3 and 5", "`n not in {3, 5}`"),
        ("take 1 if n % 4 == 1|2", "in {1, 2}"),
        ("take 1-3", "`1..3`"),
        ("take {2-4, 7}", "`2..4`"),
        ("take 1-n", "`1..n`"),
        ("take 1-n/2", "`1..n/2`"),
        ("param k = 3; take 1-k", "`1..k`"),
        ("take -1", "grow for ever"),
        ("param a = 2; param b = 5; take a-b", "takes -3"),
        ("n -> (a, n-a) for a in 1..n-1", "`[a, n-a]`"),
        ("n -> (n-1, n-2)", "`{n-1, n-2}`"),
        ("n -> (n-t for t in 1..3)", "`{n-t for t in 1..3}`"),
        ("start n -> (n, 1); take 1", "no move of the rule starts"),
        ("(a, b, c) -> (a-1, b)", "`(a, b, c)`"),
        ("(a, b) -> [a-1, b]", "`(a-1, b)`"),
        ("take prime", "`primes`"),
        ("take divisors", "`divisors(n)`"),
        ("take 2^k", "`take powers(2)`"),
        ("take k^2", "`take squares`"),
        ("take 2*k + 1", "`take 2*k + 1 for k in 1..n`"),
        ("take square", "`take squares`"),
        ("take odd", "if t % 2 == 1"),
        ("take any", "`take 1..n`"),
        ("take 1 to 3", "`1..3`"),
        ("take at most 3", "`1..3`"),
        ("take 1 2 4", "`{1, 3, 4}`"),
        ("take 1 or take 2", "`take 1; take 2`"),
        ("remove 1..3", "write `take`"),
        ("take 1 if n is even", "`n % 2 == 0`"),
        ("take 1 if n odd", "`n % 2 == 1`"),
        ("take 1 if even(n)", "`n % 2 == 0`"),
        ("take 1; win if n is not prime", "`not prime(n)`"),
        ("take 1; win if n is a perfect square", "`n in squares`"),
        ("take 1 if n is divisible by 3", "`n % 3 == 0`"),
        ("take d for d in 1..n if d divides n", "`n % d == 0`"),
        ("take 1..3; last player loses", "`; misere`"),
        ("take 1..3, the last player loses", "`; misere`"),
        ("take 1..3 misere", "`; misere`"),
        ("0.[3", "`0.[3]`"),
    ] {
        let run = run_args(&["solve", rule, "9"], b"");
        assert!(run.status == 2 && run.stderr.contains(cure), "{rule}: {}", run.stderr);
    }
}

#[test]
fn every_command_refuses_a_slip() {
    for (line, cure) in [
        ("law 'take 1|k'", "`{1, k}`"),
        ("emit 'take 1-k'", "`1..k`"),
        ("solve 'take S' 9 -p 'S=1|2|4'", "`{1, 2, 4}`"),
        ("solve 'take S' 9 -p S=1-3", "`1..3`"),
        ("solve 'take 1..k' 9 -k 3", "`-p k=3`"),
        ("solve bachet -k3 9", "`-p k=3`"),
        ("table 'take 1..most' --most=3 --to 9", "`-p most=3`"),
        ("solve 'take 1..k' 9 k=3", "`-p k=3`"),
        ("solve nim 9 --tiem 3", "'--time'"),
    ] {
        let run = run(line, "");
        assert!(run.status == 2 && run.stderr.contains(cure), "{line}: {}", run.stderr);
    }
}

#[test]
fn what_only_resembles_a_slip_keeps_its_meaning() {
    for (rule, plain) in [
        ("take n & -n if n > 0", "take 2 ** valuation(n, 2) if n > 0"),
        ("n -> n//2 | 1 if n > 1", "n -> n//4*2 + 1 if n > 1"),
        ("n -> n | n+1 if n < 7", "n -> n + 2 ** valuation(n + 1, 2) if n < 7"),
        ("let bits(x, y) = x | y; take bits(1, 2)", "take 3"),
        ("let A = {1}; let B = {4}; take A | B", "take {1, 4}"),
        ("take 1 if n & (1|2|4) != 5", "take 1 if n % 8 != 5"),
        ("take 1 + (n > 5 or n == 2)", "take 2 if n > 5 or n == 2 else 1"),
        ("param k = 3; take {5-k, 3-2}", "take 1..2"),
        ("take 1 - (-n // 9)", "take 1 + (n + 8) // 9"),
        ("take -1 if n == 1; take 2", "n -> 2 if n == 1; take 2"),
        ("take 1; n -> (0, 0) if n == 5; n -> (n,) if n == 7", "take 1; n -> [] if n in {5, 7}"),
    ] {
        assert_eq!(values(rule), values(plain), "{rule}");
    }
}

#[test]
fn codes_with_repeated_digits_and_unequal_heaps() {
    assert_eq!(values("0.[3]"), value!((0..15).collect::<Vec<_>>()));
    assert_eq!(values("4!.0"), value!([0, 0, 0, 1, 0, 2, 1, 0, 2, 1, 0, 2, 1, 3, 2]));
    for (code, plain) in [
        ("4.[3]", "lasker"),
        ("0.1[37]", "0.137373737373737"),
        ("0.[F0A]", "0.F0AF0AF0AF0AF0A"),
        ("0.7!", "take 1; n -> [a, n-1-a] for a in 1..n-2 if 2*a != n-1"),
        ("8!.0", "n -> [a, b, n-a-b] for a in 1..n for b in a+1..n if b < n-a-b"),
    ] {
        assert_eq!(values(code), values(plain), "{code}");
    }
    assert_eq!(
        json("solve 4!.[3] 5")["codes"][0],
        "4!.[3]: take 0 and leave 2 unequal heaps; or take 1 or more and leave 0 or 1 heaps"
    );
}

#[test]
fn a_stored_rule_is_taken_at_its_word() {
    let run = run("verify tests/cli/format-1-slip.proof", "");
    assert_eq!(run.status, 0, "{}", run.stderr);
}
