//! Rules for the periodicity theorems. Their far changes and huge steps are scaled down to hundreds,
//! so that a plain table crosses them.

use proptest::prelude::*;

use super::{Text, templates, words};

fn number(range: std::ops::Range<u32>) -> Text {
    range.prop_map(|number| number.to_string()).boxed()
}

/// Moves by fixed amounts, under guards that are periodic or change far out.
pub fn offset_rule() -> Text {
    let (far, long) = (number(100..900), number(30..260));
    let holes = [('C', &far), ('K', &long)];
    let guard = templates(
        &[
            "n > C",
            "n < C",
            "n != C",
            "n in C..C + #",
            "n not in {C, C, K}",
            "3*n*n > 1000*C + n",
            "isqrt(n) < 20",
            "n % # == 1",
            "n % 3 != 0 or n > C",
            "n // # % 2 == 0",
            "n & 5 == 1",
            "(1, 0, 1)[n % 3]",
            "n % (# + 1) in {0, 2}",
        ],
        &holes,
    );
    let statement = templates(
        &[
            "take {#, #}",
            "take {1, #, #}",
            "take 1..#",
            "take #..# + #",
            "take K",
            "take {1, K}",
            "take K..K + #",
            "take 1..K",
            "take #..K",
            "take K..C",
            "take {k, k + 1} where k = K",
            "take 1..n",
            "take #..n",
            "take K..n",
            "take t for t in 1..n if t not in {#, #}",
            "take t for t in 1..n if t != K",
            "take t for t in 1..# if (n + t) % 3 != 0",
            "take t for t in 1..n if (n, t) not in {(C, K), (C, 1), (K, #), (K, #)}",
            "take 1..min(n, #)",
            "take 1..(# if n < C else #)",
            "take 2..2 + n // C",
            "take 1 + n % #",
            "take n if 0 < n < #",
            "n -> y for y in 0..n-1 if y != C",
            "n -> y for y in 0..n-1 if y not in {K, #, C}",
            "n -> max(n - #, 0) if n > 0",
            "n -> #..K if n > C + 260",
            "n -> [] if n == #",
        ],
        &holes,
    );
    let guarded = prop_oneof![3 => statement.clone(), 2 => templates(&["S if G"], &[('S', &statement), ('G', &guard)])];
    let extra = prop_oneof![
        6 => words(&[""]),
        1 => words(&["; misere"]),
        2 => templates(&["; win if n == C", "; win if n % K == 7", "; legal if G"], &[('G', &guard), holes[0], holes[1]]),
    ];
    (prop::collection::vec(guarded, 1..4), extra).prop_map(|(moves, extra)| moves.join("; ") + &extra).boxed()
}

/// A heap with a finite state.
pub fn state_rule() -> Text {
    let holes = [('C', &number(100..900)), ('E', &words(&["", "", "; misere", "; win at (n, s) if n == 300"]))];
    templates(
        &[
            "start n -> (n, 0); (n, last) -> (n - t, t) for t in 1..# % 6 + 2 if t != last E",
            "start n -> (n, 0); (n, s) -> (max(n - #, 0), 0) if n > 0; (n, s) -> (max(n - #, 0), 1) if n > 0 and s != 1 E",
            "start n -> (n + 2, 1); (n, s) -> (n - t, s) for t in {1, #}; (n, s) -> (n, s - 1) E",
            "start n -> (0, n); (s, n) -> (s + 1, n) if s < 2; (s, n) -> ((s + t) % 3, n - t) for t in {#, #} if n != C",
            "n -> (n - t, t % 2) for t in {#, #}; (n, s) -> n - # - s E",
        ],
        &holes,
    )
}

/// Take 1 to f(n), where f mostly grows by 0 or 1, but may jump, dip or fall.
pub fn capped_rule() -> Text {
    let far = number(100..900);
    let cap = templates(
        &["n // 2", "(n + #) // (# + 1)", "isqrt(n)", "# + n // C", "min(n, C)", "n - #", "2*n // 3"],
        &[('C', &far)],
    );
    let change = templates(
        &["0", "(# if n >= C else 0)", "(-1 if n == C else 0)", "(-# if n > C else 0)", "(# if C <= n <= C else 0)"],
        &[('C', &far)],
    );
    templates(&["take 1..F + D", "take 1..F + D + D"], &[('F', &cap), ('D', &change)])
}

/// Moves to divisors. Most of these rules are blind to which prime is which.
pub fn divisor_rule() -> Text {
    let condition = templates(
        &[
            "d > 1",
            "d >= 2",
            "d > 2",
            "prime(d)",
            "not prime(n / d)",
            "gcd(d, n // d) == 1",
            "d*d <= n",
            "n % (d*d) == 0",
            "len(factors(d)) <= #",
            "len(divisors(n / d)) % 2 == 0",
            "len({p for p in factors(n / d)}) == 1",
            "all(valuation(d, p) < 2 for p in factors(d))",
            "d in squares",
            "d % 2 == 1",
            "d not in {1, 4}",
        ],
        &[],
    );
    let statement = templates(
        &[
            "n -> divisors(n) - {n}",
            "n -> divisors(n) - {1, n}",
            "n -> divisors(n) & primes - {n}",
            "n -> d for d in divisors(n) if d < n and C",
            "n -> d for d in 1..n-1 if n % d == 0 and C",
            "n -> n // d for d in 2..n if not n % d if C",
            "n -> d for d in 2..n // 2 if prime(d) and n % d == 0",
            "n -> [d, n / d] for d in divisors(n) if 1 < d < n and C",
            "n -> [# of d] for d in divisors(n) if d != n and C",
            "n -> [d of n / d] for d in divisors(n) if d > 1",
            "n -> [p for p in factors(n)] if n > 1 and not prime(n)",
            "n -> n / p^e for p in factors(n) for e in 1..# if n % p^e == 0",
            "n -> n / p^e for p in primes(n) for e in 1..ilog(n, p) if n % p^e == 0",
            "n -> n / p^valuation(n, p) for p in factors(n)",
            "n -> n / p / q for p in factors(n) for q in factors(n / p) if p != q",
            "n -> n / factors(n)[0] if n > 1",
            "n -> e for d in divisors(n) for e in divisors(n / d) if e < n and gcd(d, e) == 1 and C",
            "n -> 1 for p in primes(n) if n % p != 0",
            "n -> 0 if n == 1",
        ],
        &[('C', &condition)],
    );
    let extra = words(&["", "", "", "; misere", "; win if prime(n)", "; legal if n > 0 and len(factors(n)) != 2"]);
    (prop::collection::vec(statement, 1..3), extra).prop_map(|(moves, extra)| moves.join("; ") + &extra).boxed()
}

/// An octal or hexadecimal code, or a game that is one in all but spelling.
pub fn breaking_rule() -> Text {
    let octal = words(&["0", "1", "2", "3", "4", "5", "6", "7"]);
    let hexadecimal = words(&["0", "1", "2", "3", "7", "8", "9", "A", "B", "C", "E", "F"]);
    templates(
        &[
            "0.OO",
            "0.OOO",
            "4.OO",
            "0.HH",
            "0.HF",
            "0.HHH",
            "take {1, #}; n -> [a, n - a] for a in 1..n - 1",
            "take 1..3; n -> [a, n - 1 - a] for a in 1..n - 2 if 2*a != n - 1",
        ],
        &[('O', &octal), ('H', &hexadecimal)],
    )
}
