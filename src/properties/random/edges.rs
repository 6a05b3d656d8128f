//! Rules with constants at the ends of machine numbers, and the mixture of all kinds of rule.

use proptest::prelude::*;

use super::{Text, templates, words};

/// Just below, at or just above a power at which some kind of number overflows.
pub fn edge() -> Text {
    let power = words(&["2**31", "2**32", "2**53", "2**62", "2**63", "2**64", "2**127", "10**12", "10**18"]);
    templates(&["P", "(P - 1)", "(P + 1)", "(P - #)", "(P + #)"], &[('P', &power)])
}

/// A rule that has a method for huge heaps, with a guard, a bound or a step at an edge.
pub fn edge_rule() -> Text {
    let edge = edge();
    let guard = templates(
        &[
            "n > E",
            "n < E",
            "n != E",
            "n == E",
            "n in E..E + #",
            "n * n > E",
            "n * # <= E",
            "n // E == 1",
            "n % E < #",
            "n & E == 0",
            "(n xor E) > #",
            "n >> 31 != 1",
            "isqrt(n) != E",
            "ilog(n + 1, 2) != 53",
            "n * E % 3 == 1",
            "n + E > 2 * E",
            "popcount(n) < 31",
        ],
        &[('E', &edge)],
    );
    let holes = [('E', &edge), ('G', &guard)];
    let calm = templates(
        &[
            "take {1, 1 + #}",
            "take 1..1 + #",
            "take 1..n",
            "take 1..n/2",
            "n -> n/3..n-1",
            "n -> {n // 2, n // 3} if n > 0",
            "n -> root(n, 4)..sqrt(n) if n > 1",
            "take powers(2)",
            "0.77",
        ],
        &[],
    );
    let wild = templates(
        &[
            "take 1 + # if G",
            "take 1..# if G",
            "take 1..n if G",
            "take 1..n/2 if G",
            "n -> n // 2 if n > 0 if G",
            "n -> 0 if n > 0 and G",
            "take E",
            "take {1, E}",
            "take 1..E",
            "take E..E + #",
            "take E..2*E",
            "take E..n",
            "take 1..min(n, E)",
            "take 1..n/2 + (G)",
            "take 1..n/2 - (G)",
            "take 1..# + n // E",
            "take 1..n * (E - 1) // E",
            "take 1..isqrt(n + E) - isqrt(E) + 1",
            "n -> n/E..n-1",
            "n -> n // E if n > 0",
            "n -> y for y in 0..n-1 if y != E",
            "n -> y for y in 0..n-1 if y * E >= n",
            "n -> y for y in 0..n-1 if y * y * E <= n * E",
            "n -> [E of n // 2] if n > 0",
            "take 1..#; win if n == E",
            "take 1..#; legal if n != E",
            "take 1 + #; legal if n < E",
            "n -> E + # if n == 3",
        ],
        &holes,
    );
    let pair = templates(
        &[
            "(a, b) -> {(a - t, b), (a, b - t)} for t in 1..a + b; (a, b) -> (a - 1, b - 1) if a > E",
            "(a, b) -> {(a - t, b), (a, b - t)} for t in 1..E",
            "(a, b) -> {(a - 1, b), (a, b - #)} if a + b != E",
            "symmetric; (a, b) -> (a - t, b) for t in 1..a; (a, b) -> (a - E, b - E)",
            "symmetric; (a, b) -> (a - 1 - #, b)",
            "symmetric; (a, b) -> {(a - 2, b), (a - 1, b - #)}",
            "(a, b) -> (a - 1 - #, b); (a, b) -> (a, b - 1) if a < E",
            "start n -> (n, 0); (n, s) -> (n - t, t) for t in 1..3 if t != s or n > E",
        ],
        &holes,
    );
    templates(&["W", "C; W", "C; W", "W; W", "misere; C; W", "P", "P"], &[('C', &calm), ('W', &wild), ('P', &pair)])
}

/// Any of the kinds, most often those that have a prover.
pub fn mixed_rule() -> Text {
    let with_win = (super::window_rule(), super::win_condition()).prop_map(|(rule, win)| rule + &win);
    let normal = prop_oneof![
        12 => edge_rule(),
        10 => super::window_rule(),
        8 => super::offset_rule(),
        6 => super::descending_rule(),
        5 => super::linear_game(),
        4 => super::any_rule(),
        3 => super::capped_rule(),
        3 => super::small_game(),
        3 => super::divisor_rule(),
        2 => super::linear_rule(),
        2 => super::state_rule(),
        2 => super::split_rule(),
        2 => super::breaking_rule(),
        2 => with_win,
        1 => super::subtraction_rule(),
        1 => super::line_rule(),
        1 => super::triple_rule(),
        1 => super::list_game(),
    ];
    let in_misere_play = |(rule, is_misere): (String, bool)| match is_misere {
        true if !rule.contains("misere") && !rule.contains("win") => rule + "; misere",
        _ => rule,
    };
    (normal, prop::bool::weighted(0.1)).prop_map(in_misere_play).boxed()
}
