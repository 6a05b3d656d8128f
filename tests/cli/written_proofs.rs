//! `law --explain`.

use serde_json::Value;

use super::run_args;

fn explained(args: &[&str]) -> String {
    let run = run_args(&[&["law", "--explain"], args].concat(), b"");
    assert_eq!(run.status, 0, "{}", run.stderr);
    run.stdout.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn each_kind_of_proof_gives_its_winning_moves() {
    let take_away = "start n -> (n, n-1); (n, most) -> (n-t, 4*t) for t in 1..min(n, most)";
    let cases: &[(&[&str], &str)] = &[
        (&["take 2..5"], "If r is above 5: take 5"),
        (&["take {1, 3, 4}"], "If `n % 7 in {0, 2}`: the heap is lost."),
        (&["take 1..n/2"], "it is the greatest lost heap below n"),
        (&["take 1..3; win if prime(n)"], "Otherwise: take `d % 4`."),
        (&["take {1, 2}; take 3 if n > 10^12"], "The last one never ends."),
        (&["kayles"], "Guy and Smith"),
        (&["take 1; n -> n // 2 if n > 0", "--losing"], "as in 1 -> 0"),
        (&[take_away, "--losing"], "Take the least term"),
    ];
    for (args, expected) in cases {
        let text = explained(args);
        assert!(text.contains("Claim.") && text.contains("(checked by machine)") && text.contains(expected), "{text}");
    }
}

#[test]
fn json_tells_reasoning_from_what_a_machine_decided() {
    let report: Value = serde_json::from_str(&run_args(&["law", "kayles", "--explain", "--json"], b"").stdout).unwrap();
    let steps = report["explanation"]["steps"].as_array().unwrap();
    let bases: Vec<&str> = steps.iter().take(3).map(|step| step["by"].as_str().unwrap()).collect();
    assert_eq!(bases, ["machine", "machine", "reasoning"]);
}

#[test]
fn a_conjecture_is_never_written_as_a_proof() {
    let text = explained(&["take t for t in 1..n if t == 1 or prime(t)"]);
    assert!(text.contains("There is no proof") && !text.contains("Proof.") && !text.contains("by machine"), "{text}");
}
