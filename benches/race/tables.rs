//! Tables: typed rules against single-purpose C++, and octal games against `ogsolve`.

use std::path::PathBuf;
use std::process::Command;

use crate::timing::{GRUNDY, Timing, baselines, best, score, scratch};

/// Each baseline's name, its rule, and the last heap.
const RULES: [(&str, &str, u64); 9] = [
    ("squares", "take squares", 1_000_000),
    ("primes", "take primes", 150_000),
    ("root-window", "take 1..isqrt(n)", 1_000_000),
    ("lasker", "take 1..n; n -> [a, n-a] for a in 1..n-1", 30_000),
    ("divisors", "take divisors(n)", 600_000),
    ("digits", "take d for d in digits(n) if d > 0", 30_000_000),
    ("maps", "n -> {n-1, n//2, n//3} if n > 0", 50_000_000),
    ("condition", "n -> y for y in 0..n-1 if ((n xor y) + y) % 7 == 3", 30_000),
    ("wythoff", "(a, b) -> {(a-t, b), (a, b-t), (a-t, b-t)} for t in 1..max(a, b)", 800),
];

/// Each code, the fastest of `ogsolve`'s methods for it, and a last heap that takes it about a second.
const CODES: [(&str, &str, u64); 14] = [
    ("0.6", "rc2s", 280_000),
    ("0.16", "rcs", 4_000_000),
    ("0.56", "rcs", 4_000_000),
    ("0.106", "rc2s", 8_000_000),
    ("0.127", "rc2", 1_400_000),
    ("0.376", "rc", 160_000),
    ("0.354", "rcs", 1_600_000),
    ("0.454", "rcs", 5_000_000),
    ("0.104", "rc2s", 8_000_000),
    ("0.054", "rcs", 4_000_000),
    ("0.161", "rcs", 700_000),
    ("0.007", "naive", 75_000),
    ("0.06", "naive", 72_000),
    ("0.164", "naive", 52_000),
];

/// The run, with its checksum for its output.
fn table(rule: &str, last: u64, threads: &str) -> Timing {
    let run =
        best(GRUNDY, &["table", rule, "--to", &last.to_string(), "--summary", "--json", "--threads", threads], None);
    let answer: serde_json::Value = serde_json::from_str(&run.output).unwrap();
    Timing { output: answer["checksum"].as_str().unwrap().into(), ..run }
}

pub fn rules() {
    let rival = baselines();
    score(RULES.into_iter().map(|(name, rule, last)| {
        let (theirs, ours) = (best(&rival, &[name, &last.to_string()], None), table(rule, last, "1"));
        assert_eq!(ours.output, theirs.output.trim(), "{name}");
        (name, theirs, ours)
    }));
}

/// `ogsolve` is under the GPL, so it is only ever run. It is built for this very processor.
pub fn ogsolve() -> PathBuf {
    let program = scratch("bin/ogsolve");
    if !program.exists() {
        let mut install = Command::new(env!("CARGO"));
        install.args(["install", "--quiet", "ogsolve@0.0.7", "--root"]).arg(scratch(""));
        assert!(install.env("RUSTFLAGS", "-C target-cpu=native").status().unwrap().success());
    }
    program
}

pub fn kernel() {
    let rival = ogsolve();
    score(CODES.into_iter().map(|(code, method, last)| {
        let (theirs, ours) =
            (best(&rival, &[code, "-m", method, "-n", &last.to_string()], None), table(code, last, "1"));
        assert!(theirs.output.contains(ours.output.trim_start_matches('0')), "{code}");
        (code, theirs, ours)
    }));
}

/// One thread against two, on ten times the work.
pub fn threads() {
    score(CODES.into_iter().map(|(code, method, last)| {
        let [one, two] = ["1", "2"].map(|threads| table(code, last * if method == "naive" { 3 } else { 10 }, threads));
        assert_eq!(one.output, two.output, "{code}");
        (code, one, two)
    }));
}

/// Time and memory at one size, and with ten times the positions.
pub fn growth() {
    let codes = [("0.106", 10_000_000), ("0.6", 280_000), ("0.007", 30_000)].map(|(code, last)| (code, code, last));
    for (name, rule, last) in codes.into_iter().chain(RULES) {
        let larger = if rule.starts_with('(') { last * 3162 / 1000 } else { last * 10 };
        let [small, large] = [last, larger].map(|last| table(rule, last, "1"));
        let figures = |run: &Timing| format!("{:8.3} s {:6.1} MB", run.seconds, run.bytes as f64 / 1e6);
        println!(
            "{name:12} {last:>9} {} -> {} {:6.1}x",
            figures(&small),
            figures(&large),
            large.seconds / small.seconds
        );
    }
}
