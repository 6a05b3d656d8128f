//! A conjecture is used only when it is asked for.

use crate::{json, run};

/// It takes 2, if that large number is indeed a prime.
const DOUBTFUL: &str = "'take 1 + prime(2^89 - 1)'";
/// Its values count the factors of 2, which no prover shows.
const GUESSED: &str = "'take d for d in divisors(n) if d < n'";

fn assert_refused(line: &str, input: &str, gist: &str) {
    for flag in ["", "--strict"] {
        let refused = run(&format!("{line} {flag} --time 30s"), input);
        assert_eq!((refused.status, &*refused.stdout), (3, ""), "{line}: {}", refused.stderr);
        assert!(refused.stderr.contains(gist) && refused.stderr.contains("`--guess`"), "{line}: {}", refused.stderr);
    }
    let guessed = run(&format!("{line} --guess --json --time 30s"), input);
    assert_eq!(guessed.status, 0, "{line}: {}", guessed.stderr);
    assert!(guessed.stdout.contains(r#""evidence":"conjectured""#), "{line}: {}", guessed.stdout);
}

#[test]
fn a_probable_prime_is_refused_by_every_command_that_answers() {
    for (command, arguments, gist) in [
        ("solve", "7", "the first player wins, by 7 -> 5"),
        ("count", "--to 6", "3 are won and 4 are lost"),
        ("losing", "--to 6", "the lost positions are 0, 1, 4, 5"),
        ("play", "8", "the second player wins"),
        ("moves", "7", "the number of moves is 1"),
        ("table", "--to 7", "taken for a prime"),
        ("tests", "--to 20 --cases 2", "taken for a prime"),
        ("emit", "--lang python", "taken for a prime"),
        ("emit", "--lang python --to 100", "taken for a prime"),
    ] {
        assert_refused(&format!("{command} {DOUBTFUL} {arguments}"), "", gist);
    }
    assert_refused("judge kruskal", "1 1 3 618970019642690137449562121", "taken for a prime");
    assert_eq!(run(&format!("plot {DOUBTFUL} --to 7"), "").status, 3);
}

#[test]
fn the_refusal_of_code_gives_the_law() {
    assert_refused("emit 'take 1..isqrt(k*k)' --lang python", "", "the value is `n % (k + 1)`");
}

#[test]
fn a_law_is_reported_unless_strict() {
    assert_eq!(json(&format!("law {GUESSED}"))["evidence"], "conjectured");
    let strict = run("law 'take 1..isqrt(k*k)' --strict --time 5m", "");
    assert!(strict.status == 3 && strict.stderr.contains("n % (k + 1)"), "{}", strict.stderr);
}

#[test]
fn a_sure_answer_takes_either_flag_but_not_both() {
    for flag in ["--guess", "--strict"] {
        assert_eq!(json(&format!("solve 'take 1..3' 10^18 {flag}"))["evidence"], "proved");
    }
    for line in ["solve nim 3 --guess --strict", "--guess law nim --strict"] {
        assert_eq!(run(line, "").status, 2, "{line}");
    }
}
