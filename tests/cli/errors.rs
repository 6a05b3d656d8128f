//! Bad input: the place, the cause and the cure.

use crate::{json, run, run_args};

/// A rule, solved at heap 9; the text above the caret; and a part of the message.
const BAD_RULES: &[(&str, &str, &str)] = &[
    ("take 1 if n % 2 = 0", "=", "write `==`"),
    ("take 1..2n", "2n", "write `2*n`"),
    ("take 2(n - 1)", "2(", "needs its `*`"),
    ("take n(n - 1)", "n(n - 1)", "write `n*(n - 1)`"),
    ("n -> n--", "--", "`n - 1`"),
    ("n -> n += 1", "+=", "`n + 1`"),
    ("n => n - 1", "=>", "write `->`"),
    ("n -> y for y in range(1, n)", "range(1, n)", "write `1..<n`"),
    ("n -> y for y in 0..<n if n ^ y < 9", "n ^ y", "write `n xor y`"),
    ("n -> n ^ 1", "n ^ 1", "write `n xor 1`"),
    ("(*xs) -> (xs[0] ^ xs[1],)", "xs[0] ^ xs[1]", "looks like xor"),
    ("take 1..n*0.5", "0.5", "write `1/2`"),
    ("take 1...3", ".3", "two dots"),
    ("take 1..2 | 4", "2 | 4", "{1..2, 4}"),
    ("take [1, 2]", "[1, 2]", "write a set in braces"),
    ("take 1, 2", ",", "in braces"),
    ("take {1,000}", ",000", "one number or several"),
    ("take {1, 2; take 3", "{", "add `}`"),
    ("take (1 if n > 2)", "if", "has no `else`"),
    ("tkae 1", "tkae", "did you mean `take`?"),
    ("take 1..isqr(n)", "isqr(n)", "did you mean `isqrt`?"),
    ("take 1..ilog(n)", "ilog(n)", "write `ilog(n, b)`"),
    ("x -> n - 1", "n", "the variables here are: x"),
    ("param K = 2; take 1..k", "k", "did you mean `K`?"),
    ("param k = 2; take 1..3", "k", "never used"),
    ("take 1..sqrt(n) + 1", "sqrt(n)", "floor(sqrt(n))"),
    ("(a, a) -> a", "(a, a)", "appears twice"),
    ("let c = 1; let c = 2; take c", "c", "defined twice"),
    ("0.7G", "G", "not a hexadecimal digit"),
    ("octal 0.8", "8", "not an octal digit"),
    ("3.7", "3.7", "must split the heap"),
    ("n -> n/2", "n/2", "write `n // 2` to round down, or add `if n % 2 == 0`"),
    ("n -> n // 2", "n // 2", "add `if n > 0`"),
    ("take 1; take 6 // (n - 4) if n < 5", "6 // (n - 4)", "at the position 4"),
    ("n -> (1, 0..n)", "(1, 0..n)", "a set cannot be a coordinate"),
    ("n -> y for y in primes if y < n", "primes", "primes(n)"),
    ("take 1; take digits(n, 1)", "digits(n, 1)", "a base must be at least 2"),
    ("let f(x) = f(x + 1); take f(n)", "f(x + 1)", "more than 10000 levels"),
    ("take 1..2**2**n**n", "2**n**n", "more than 120000 digits"),
    ("take 1; win if prime(n); misere", "win if prime(n)", "misère"),
];

#[test]
fn a_bad_rule_is_shown_with_a_caret_and_a_cure() {
    for (rule, place, advice) in BAD_RULES {
        let run = run_args(&["solve", rule, "9"], b"");
        assert_eq!((run.status, run.stdout.as_str()), (2, ""), "{rule}");
        assert!(run.stderr.contains(advice) && run.stderr.contains("help: "), "{rule}: {}", run.stderr);
        let lines: Vec<&str> = run.stderr.lines().collect();
        let caret = lines.iter().position(|line| line.ends_with('^')).unwrap();
        assert_eq!(&lines[caret - 1][lines[caret].find('^').unwrap()..lines[caret].len()], *place, "{rule}");
    }
}

#[test]
fn bad_arguments_are_refused_with_a_cure() {
    for (line, advice) in [
        ("solve take 1..3 10", "in quotes: 'take 1..3'"),
        ("table take 1..n if n --to 9", "in quotes: 'take 1..n if n'"),
        ("solve n '->' n-1 5", "in quotes"),
        ("solve n - 5", "redirection"),
        ("solve kayels 5", "did you mean `kayles`?"),
        ("solve nim", "no position"),
        ("solve nim 1,000", "one number or several"),
        ("solve nim 4 -3", "negative"),
        ("solve nim 20..30", "[20..30]"),
        ("solve wythoff 3 5", "--list"),
        ("solve 'let k = 3; take k' 3 -p k=2", "a `let` is fixed"),
        ("solve 'take 1; legal at (a, b) if a < b' '(1, 2)'", "fits no pattern"),
        ("solve nim 3 -p k=2", "no parameter `k`"),
        ("solve bachet 3 -p k=2 -p k=3", "given twice"),
        ("solve bachet 3 -p k", "NAME=VALUE"),
        ("solve nim 3 --time soon", "`10s`"),
        ("solve missing.game 3", "cannot read missing.game"),
        ("moves nim 3 4", "one position"),
        ("table nim 100", "--to 100"),
        ("table nim --from 9 --to 3", "swap"),
        ("table chomp --to 3", "--length"),
        ("table wythoff --to 3 --format bfile", "csv"),
        ("judge kruskall", "did you mean `kruskal`?"),
        ("mancala 10^20", "10^19"),
        ("mancala --fewest 0", "no bin 0"),
    ] {
        let run = run(line, "");
        assert_eq!((run.status, run.stdout.as_str()), (2, ""), "{line}");
        assert!(run.stderr.contains(advice), "{line}: {}", run.stderr);
    }
}

#[test]
fn nesting_has_a_limit_however_it_is_made() {
    let rules = |n: usize| {
        [
            format!("take {}1{}", "(".repeat(n), ")".repeat(n)),
            format!("take 1{}", " + 0*n".repeat(n)),
            format!("take {}1", "- - ".repeat(n / 2)),
            format!("take 1{}", " if n > 0".repeat(n)),
            format!("take {}1", "1 if n > 99 else ".repeat(n)),
            format!("take {}n{}", "min(1, ".repeat(n), ")".repeat(n)) + " if n > 0",
        ]
    };
    for rule in rules(5000) {
        let run = run_args(&["solve", &rule, "9"], b"");
        assert!(run.status == 2 && run.stderr.contains("more than 200 levels"), "{}", &rule[..30]);
    }
    for rule in rules(190) {
        assert_eq!(json(&format!("solve '{rule}' 9"))["value"], "1", "{}", &rule[..30]);
    }
}

#[test]
fn a_fault_counts_only_where_play_reaches_it() {
    assert_eq!(json("solve 'take 2; take 2 if 1 // (n - 3) > 5' 10")["value"], "1");
    assert_eq!(json("table 'take 1..ilog(n, 2)' --from 1 --to 4")["values"], serde_json::json!([0, 1, 0, 2]));
    assert_eq!(run("table 'take 1..ilog(n, 2)' --to 4", "").status, 2);
    assert_eq!(run("solve 'n -> 0..n/2' 10^18", "").status, 2);
    assert_eq!(run("solve 'take 1; take 1 // (n - 8); win if n == 7' 8", "").status, 2);
}

#[test]
fn control_characters_in_the_input_do_not_reach_the_terminal() {
    for args in [["solve", "take \u{1b}[2J", "3"], ["solve", "nim", "\u{1b}[2J"], ["judge", "\u{1b}[2J", "--json"]] {
        let output = crate::command(&args).env("CLICOLOR_FORCE", "1").output().unwrap();
        assert!(!String::from_utf8(output.stderr).unwrap().contains("\u{1b}[2J"), "{args:?}");
    }
}
