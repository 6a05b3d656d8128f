//! Formulas in one heap, of the kinds that finders print and users type.

use proptest::prelude::*;

use super::{Text, templates};

pub fn formula() -> Text {
    let leaf = templates(&["n", "n", "n", "#", "(n + #)", "(n % (# + 1))", "(n // (# + 1))"], &[]);
    leaf.prop_recursive(3, 12, 3, |inner| {
        let tests = ["F < F", "F == F", "F >= #", "F != #", "F in {#, #..#}", "# < F <= F", "prime(F)", "F % 2"];
        let test = templates(&tests, &[('F', &inner)]);
        let test = templates(&["T", "T", "(T and T)", "(T or not T)"], &[('T', &test)]);
        let shapes = [
            "(F + F)",
            "abs(F - F)",
            "max(F - #, 0)",
            "#*F",
            "F*F",
            "(F % (# + 1))",
            "(F // (# + 1))",
            "(F % (F + 1))",
            "(F % 200)",
            "(F >> 2)",
            "(F & 7)",
            "(F xor F)",
            "(F | F)",
            "min(F, F)",
            "(F if T else F)",
            "(T)",
            "valuation(F, 2)",
            "valuation(F, 6)",
            "popcount(F)",
            "sum(digits(F, 3))",
            "len(digits(F))",
            "isqrt(F)",
            "ilog(F + 1, 3)",
            "floor(root(F, 3))",
            "ceil(F / 3)",
            "floor(F / 2 % 3)",
            "(3, 0, #, 1)[F % 4]",
            "(F // 2^valuation(n, 2))",
            "len(factors(F))",
            "(F if n < 2 else g(n // 2))",
            "(n // 3 if n % 3 == 0 else # + g(n // 3))",
        ];
        templates(&shapes, &[('F', &inner), ('T', &test)])
    })
    .boxed()
}

/// Rules whose laws are seldom periods.
pub fn patterned_rule() -> Text {
    let moves = [
        "take 1",
        "take {1, #}",
        "n -> n // 2 if n > 0",
        "n -> n // 3 if n > 0",
        "n -> n // 2 if n % 2 == 1",
        "take 1..n/2",
        "take 1..n/3 + 1",
        "n -> 0..n/2 if n > 0",
        "take d for d in divisors(n) if d < n",
        "take divisors(n)",
        "n -> divisors(n) - {n}",
        "take powers(3)",
        "take t for t in 1..n if t % 2 == 1",
        "n -> n - 2^valuation(n, 2) if n > 0",
        "take d for d in digits(n, 3) if d > 0",
        "take 1..n",
        "n -> [n // 2, n // 3] if n > 0",
        "n -> [a..n-1] for a in 1..n if n < a + 9",
    ];
    templates(&["M", "M; M", "misere; M", "M; legal if n != #"], &[('M', &templates(&moves, &[]))])
}
