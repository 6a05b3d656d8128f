//! Each shape at full size, in its many spellings.

use crate::{json, run};

fn assert_alike(rules: &[&str], arguments: &str, values: &[&str]) {
    let solve = |rule| json(&format!("solve '{rule}' {arguments} --count-moves --prefer smallest"));
    let first = solve(rules[0]);
    assert_eq!(first["values"], serde_json::json!(values));
    for rule in rules {
        let answer = solve(rule);
        for key in ["winner", "values", "move", "winning_moves", "evidence"] {
            assert_eq!(answer[key], first[key], "{key} of {rule}");
        }
    }
}

#[test]
fn the_blackboard_game() {
    let rules = [
        "n -> n/k .. n-1",
        "x -> ceil(x/k)..<x",
        "n -> (n + k - 1) // k .. n-1",
        "n -> -(-n // k) .. n-1",
        "take 1..n*(k-1)/k",
        "n -> (n/k..n) - {n}",
        "n -> (n/k..n) & (0..<n)",
        "n -> [y] for y in n/k..n-1",
        "n -> y for y in 0..n-1 if k*y >= n",
        "n -> y for y in 1..n if n/y <= k and y != n",
        "take t for t in 1..n where y = n - t if not y*k < n",
        "let low(x) = x/k; n -> {y for y in low(n)..n-1}",
    ];
    // g(ak + 1) = g(a), and otherwise g(x) = x - 1 - (x - 1) // k.
    assert_alike(&rules, "10^18 10^40+2 -p k=3", &["222222222222222222", "6666666666666666666666666666666666666668"]);
    assert_alike(&rules, "10^18 10^36+1 -p k=10^18", &["999999999999999999", "999999999999999999"]);
}

#[test]
fn root_nim() {
    let rules = [
        "n -> y for y in 0..n-1 if y^2 <= n <= y^4",
        "n -> root(n, 4) .. sqrt(n)",
        "n -> ceil(root(n, 4)) .. isqrt(n) if n >= 4",
        "n -> y for y in 1..n if y*y <= n and n <= y*y*y*y and y < n",
        "n -> y for y in 2..n if root(n, 4) <= y <= sqrt(n)",
        "take t for t in 1..n if (n - t)**2 <= n if (n - t)**4 >= n",
    ];
    assert_alike(&rules, "6723 6724 6723^4 6723^4+1 10^100", &["0", "3", "2", "0", "2"]);
    assert!(json("solve root-nim 10^1000")["reason"].as_str().unwrap().contains("16 runs"));
}

#[test]
fn taking_a_range() {
    let rules = [
        "take L..R",
        "n -> n - t for t in L..R",
        "n -> n-R .. n-L",
        "n -> y for y in 0..n if L <= n - y <= R",
        "take L; take L+1..R",
        "take t for t in 1..n if t >= L and t in 0..R",
    ];
    assert_alike(&rules, "10^18 10^30+7*10^17 -p L=10^17 -p R=9*10^17", &["0", "7"]);
}

#[test]
fn taking_one_to_three() {
    for rule in ["take {1, 2, 3}", "take (1, 2, 3)", "n -> {n-1, n-2, n-3}", "0.333"] {
        let answer = json(&format!("solve '{rule}' 10^18+77"));
        assert_eq!(answer["move"]["to"][0]["position"], "1000000000000000076", "{rule}");
    }
}

#[test]
fn taking_up_to_a_square_root() {
    let rules = [
        "take 1..sqrt(n)",
        "take 1..isqrt(n)",
        "take t for t in 1..n if t*t <= n",
        "n -> y for y in 0..<n if (n - y)^2 <= n",
    ];
    assert_alike(&rules, "10^12 27966566478", &["1000000", "154905"]);
}

#[test]
fn barriers() {
    let rules = ["take 1..K; win if prime(n)", "n -> y for y in 0..n-1 if n - y <= K; win if n in primes"];
    // 10^18 - 11 is prime.
    assert_alike(&rules, "10^18 10^18-9 -p K=3", &["3", "win"]);
    assert_eq!(json("solve kruskal 10^18 10^17 -p K=10^18 --prefer smallest")["move"]["to"][0]["position"], "2");
    assert_eq!(json("solve 'take 1..10^6; win if n in squares' 10^18+3*10^6+8")["value"], "5");
    assert_eq!(json("solve 'take 1..3; win if n == 10^12' 10^18+2 10^11+1")["values"], serde_json::json!(["2", "1"]));
}

#[test]
fn a_probable_prime_makes_a_conjecture() {
    assert_eq!(json("emit kruskal --lang python --to 10^30 --guess")["evidence"], "conjectured");
    assert_eq!(json("emit kruskal --lang python --to 10^20")["evidence"], "proved");
    assert_eq!(json("solve kruskal 2^89+9 --guess")["evidence"], "conjectured");
    assert!(run("solve kruskal 2^89+9 --guess", "").stdout.starts_with("CONJECTURED"));
    assert_eq!(run("solve kruskal 2^89+9", "").status, 3);
    assert_eq!(json("solve 'take 1 + prime(2^89 - 1)' 5 --guess")["evidence"], "conjectured");
    assert_eq!(json("solve 'take 1 + prime(2^89 + 1)' 5")["evidence"], "proved");
}

#[test]
fn too_many_moves_are_counted_but_not_listed() {
    let line = "solve 'take 10^9..10^12' 5*10^9";
    assert_eq!(json(&format!("{line} --count-moves"))["winning_moves"], "1000000000");
    let listed = run(&format!("{line} --all-moves"), "");
    assert!(listed.status == 3 && listed.stderr.contains("the first player wins"), "{}", listed.stderr);
    assert!(run("moves nim 10^18", "").stdout.contains("0..999999999999999999"));
}

#[test]
fn a_table_may_start_far_out() {
    let values = serde_json::json!(["500000000000000000", "250000000000000000"]);
    assert_eq!(json("table maximum-nim --from 10^18 --to 10^18+1")["values"], values);
}

#[test]
fn a_long_chain_of_tuples_needs_no_native_stack() {
    assert_eq!(json("solve '(a, b) -> (a - 1, b + 1)' '(10^6 + 1, 0)'")["value"], "1");
    assert_eq!(json("solve 'n -> [n - 1, 0]; misere' 10^6")["winner"], "first");
}
