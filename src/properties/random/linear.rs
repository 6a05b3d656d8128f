//! Rules that automata can express.

use proptest::prelude::*;

use super::{Text, templates, words};

/// Numbers and conditions over some variables, with small constants.
fn expressions(variables: &'static [&'static str], depth: usize) -> (Text, Text) {
    let (variable, constant) = (words(variables), words(&["1", "2", "3", "4", "5"]));
    let (number, condition) = match depth {
        0 => (prop_oneof![2 => variable.clone(), 1 => constant.clone()].boxed(), words(&["1", "0"])),
        _ => expressions(variables, depth - 1),
    };
    let holes = [('N', &number), ('C', &condition), ('V', &variable), ('K', &constant)];
    let numbers = [
        "N",
        "(N + N)",
        "(N - N)",
        "(K * N)",
        "(N // K)",
        "(N // -K)",
        "(N % K)",
        "(N % -K)",
        "(N / K)",
        "(N / 2 % (3/2))",
        "ceil(N / K)",
        "abs(N - K)",
        "min(N, N)",
        "max(N, K, N)",
        "(N if C else N)",
        "(C)",
        "(N xor N)",
        "(N & -N)",
        "(N | -K)",
        "(N & 3)",
        "(N >> 1)",
        "(N % 2 * N)",
        "(N // (V % 3))",
        "(3, 1, V, 1)[N % 5 - 1]",
        "sorted((N, V, K))[1]",
        "(popcount(N) % K)",
        "min(valuation(N, 2), K)",
        "2**valuation(N, 2)",
        "(1 << ilog(N, 2))",
        "(len(digits(N, 2)) % 2)",
        "max(x for x in 0..N if x % 3 == 0)",
        "mex({N, 0, V % 3})",
        "half(N)",
    ];
    let conditions = [
        "N < N",
        "N <= V < N",
        "N == N",
        "N % K != 1",
        "(C and N > K)",
        "(C or not N)",
        "N in {1, 4..6, 9}",
        "N in V/2..<V",
        "N not in powers(4)",
        "(N, V) < (K, N)",
        "valuation(N, 2) > valuation(V, 2)",
        "any(x + x == N for x in -V..V)",
        "all(x != N for x in {V, K} - {2})",
    ];
    (templates(&numbers, &holes), templates(&conditions, &holes))
}

fn statement(variables: &'static [&'static str], depth: usize, shapes: &[&'static str]) -> Text {
    let ((number, condition), constant) = (expressions(variables, depth), words(&["1", "2", "3"]));
    templates(shapes, &[('N', &number), ('C', &condition), ('K', &constant)])
}

/// A rule for heaps or for pairs, which may well have faults and cycles.
pub fn linear_rule() -> Text {
    let heap = [
        "take N",
        "take N..N if C",
        "n -> {N, [N, 2 of N]}",
        "n -> [N, n % 3 - 1 of N if C]",
        "take powers(2) - {N}; legal if C",
        "take 2**k for k in 0..n",
        "n -> n + 2**k for k in 1..<ilog(n + 1, 2) if C",
        "take fibonacci(n/2) | {K}",
        "n -> {*zeckendorf(n), isqrt(5*(n - K)**2), min(zeckendorf(n + 1))}",
        "take digits(n, 3)",
    ];
    let pair = [
        "(a, b) -> (N, N) if C",
        "symmetric; legal at (a, b) if C; (a, b) -> (a - t, N) for t in 1..N",
        "(a, b) -> [(b, N), N]",
        "symmetric; (*xs) -> replace(xs, i, v) for i in 0..len(xs)-1 for v in 0..<xs[i] - i * K",
    ];
    let looped = ["n -> N for t in K - n..n if C", "take t for t in 0..9 where u = N if u"];
    let (heap, pair) = (statement(&["n"], 1, &heap), statement(&["a", "b"], 0, &pair));
    let rule = prop_oneof![3 => heap, 2 => pair, 1 => statement(&["n", "t"], 1, &looped)];
    rule.prop_map(|rule| format!("{rule}; let half(x) = x // 2")).boxed()
}

/// A game that ends, and whose values may well be automatic.
pub fn linear_game() -> Text {
    let heap = [
        "take K",
        "take 1..K if C",
        "take 1..n",
        "take t for t in 1..n if t % K == 0",
        "n -> n // (K + 1) if n > 0",
        "take powers(K + 1)",
        "n -> [K of n // 2] if n > 0",
        "n -> [t, n - t] for t in 1..n-1",
        "n -> [] if n % 3 == 1",
        "n -> n + 1 if n % 8 == 7; n -> n // 2 if n % 8 == 0 and n > 0",
        "take K; legal if n % 4 != K",
    ];
    let pair = [
        "(a, b) -> (a - t, b) for t in 1..a",
        "(a, b) -> {(a - t, b), (a, b - t)} for t in 1..K",
        "(a, b) -> (a - t, b + t) for t in 1..a",
        "(a, b) -> (a - K, b - 1) if C",
        "(a, b) -> (t, a - t) for t in 1..a-1",
        "(a, b) -> 0..min(a, b)",
    ];
    let (heap, pair) = (statement(&["n"], 0, &heap), statement(&["a", "b"], 0, &pair));
    let shapes = [
        "H; H",
        "H; H; H",
        "misere; H; H",
        "P; P",
        "symmetric; P; P",
        "misere; P; P",
        "start n -> (n, n % 3); P; P",
        "P; H",
    ];
    templates(&shapes, &[('H', &heap), ('P', &pair)]).prop_map(|rule| format!("{rule}; let half(x) = x // 2")).boxed()
}
