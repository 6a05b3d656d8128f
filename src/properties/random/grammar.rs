//! Rules from the whole grammar.

use proptest::prelude::*;

use super::{Text, small, templates, words};

const HELPERS: &str = "let f(x) = x // 2 + (x % 3 == 1); let h(x) = 0 if x <= 0 else h(x - 1) + x % 2";

/// Expressions of the whole language over some variables: numbers, conditions and collections.
struct Expressions {
    number: Text,
    condition: Text,
    collection: Text,
}

fn expressions(variables: &'static [&'static str], depth: usize) -> Expressions {
    let variable = words(variables);
    let edges = words(&["2**31", "2**62", "(2**63 - 1)", "(-2**63)", "2**64", "3037000500", "(1/2)", "(-1)"]);
    let leaf = prop_oneof![6 => variable.clone(), 5 => small(), 1 => edges].boxed();
    if depth == 0 {
        let condition = templates(&["V % 2 == 0", "V < N", "V != #"], &[('V', &variable), ('N', &leaf)]);
        let collection =
            templates(&["(#..V % 9)", "{#, #, V}", "(V, #, #)", "{1, 3..5}", "(2..6)"], &[('V', &variable)]);
        return Expressions { number: leaf, condition, collection };
    }
    let inner = expressions(variables, depth - 1);
    let holes = [('N', &inner.number), ('C', &inner.condition), ('S', &inner.collection), ('V', &variable)];
    let number = templates(
        &[
            "(N + N)",
            "(N - N)",
            "(N * N)",
            "(N / N)",
            "(N // N)",
            "(N % N)",
            "(V // #)",
            "(V % 7)",
            "((V * N - N) % 11)",
            "(-N)",
            "(N xor N)",
            "(N | N)",
            "(N & N)",
            "(N << V % 70)",
            "(N >> N)",
            "(N ** (V % 4))",
            "abs(N)",
            "min(N, N)",
            "max(N, N, N)",
            "gcd(N, N)",
            "lcm(N, N)",
            "floor(N / N)",
            "ceil(N / N)",
            "floor(sqrt(N))",
            "ceil(root(N, #))",
            "isqrt(N)",
            "ilog(N, N)",
            "popcount(N)",
            "valuation(N, N)",
            "nimprod(V % 16, #)",
            "(N if C else N)",
            "(C)",
            "sum(S)",
            "len(S)",
            "min(S)",
            "max(S)",
            "gcd(S)",
            "mex(S)",
            "nimsum(S)",
            "count(sorted(S), N)",
            "sorted(S)[N]",
            "sum(x * N for x in S if C)",
            "f(N)",
            "from_digits(reversed(S), 3)",
            "h(V % 20)",
        ],
        &holes,
    );
    let condition = templates(
        &[
            "N < N",
            "N <= N < N",
            "N == N",
            "N != N",
            "N >= N",
            "N > N",
            "N in S",
            "N not in S",
            "(C and C)",
            "(C or C)",
            "(not C)",
            "prime(N % 1000)",
            "N in squares",
            "N % 99 in primes | {4}",
            "N <= sqrt(N)",
            "root(N, 3) < N",
            "any(x > N for x in S)",
            "all(x % # for x in S)",
            "N",
        ],
        &holes,
    );
    let collection = templates(
        &[
            "(N % 9 .. N % 23)",
            "(V % 50 / 3 ..< V % 50 / 2)",
            "(1..sqrt(V % 200))",
            "{N, N}",
            "(N, N, N)",
            "({S} | {S})",
            "({*S} & {*S})",
            "({*S} - {N})",
            "(divisors(V % 500) - {1})",
            "digits(N, N)",
            "factors(V % 999)",
            "zeckendorf(N)",
            "primes(V % 40)",
            "powers(3, N)",
            "sorted(S)",
            "reversed(S)[N:N]",
            "(*S, N)",
            "sorted(S) + (N, N)",
            "remove(sorted(S), N)",
            "remove((N, N, *S), {0, N % 2})",
            "places(sorted(S))",
            "places((N, *S), N)",
            "scan((s + x) % 7 + (s < N) where s = N for x in S)",
            "replace(sorted(S), N, N)",
            "{x // 2 for x in S}",
            "(x + y for x in S for y in 0..1 if C)",
            "(S if C else S)",
        ],
        &holes,
    );
    Expressions {
        number: prop_oneof![1 => inner.number, 2 => number].boxed(),
        condition,
        collection: prop_oneof![1 => inner.collection, 2 => collection].boxed(),
    }
}

/// An expression in `n` and `m` from the whole grammar, with the helpers that it calls.
pub fn any_formula() -> Text {
    let Expressions { number, condition, collection } = expressions(&["n", "m"], 2);
    let shapes = [
        "N",
        "C",
        "len(S)",
        "len((N)..(N)) + (-N)**(N % 3)**2",
        "len({[N, 2 of N], (N,), ()}) + len(S[1:]) + len(S[:-1])",
        "sum(n + m + y for (n, y) in {(N, N)} where m = N if (C if C else C))",
        "(N + 0)*1 + -3 - -2 + 0*N + (N xor 0) // 1",
        "(not (C)) + (not (not (N))) + (N if 1 else N) - -(-N)",
    ];
    let body = templates(&shapes, &[('N', &number), ('C', &condition), ('S', &collection)]);
    body.prop_map(|body| format!("{HELPERS}; {body}")).boxed()
}

/// A rule from the whole grammar, for heaps and for tuples. It may well have faults and cycles.
pub fn any_rule() -> Text {
    let statement = |variables, shapes: &[&'static str]| {
        let Expressions { number, condition, collection } = expressions(variables, 2);
        templates(shapes, &[('N', &number), ('C', &condition), ('S', &collection)])
    };
    let heap = statement(
        &["n"],
        &[
            "take N",
            "take S",
            "take {N, S} if C",
            "n -> N if C",
            "n -> S",
            "n -> [N, N of N]",
            "n -> [{*S}, *S] if C",
            "n -> [N of {*S}]",
            "n -> (N, N)",
            "n -> {[N], [], N} if C",
            "take squares if C",
            "take N if C else S",
            "take t for t in fibonacci if C",
            "take 1..#; legal if C",
            "n -> [x - N for x in S]",
        ],
    );
    let looped =
        statement(&["n", "t"], &["n -> N for t in 1..n % 9 if C", "take t for t in 0..# where u = N if C or u"]);
    let pair = statement(
        &["a", "b"],
        &[
            "(a, b) -> (N, N) if C",
            "symmetric; (a, b) -> {(a - N, b), [(N, b), N]}",
            "(a, b) -> (*S, a)",
            "(a, b) -> (a - i, b - j) for (i, j) in {(1, 2), (#, 0)} if C",
            "(a, b) -> (a - t, b) for t in S",
            "symmetric; (a, b) -> (a - 1, N); legal at (a, b) if C",
        ],
    );
    let list =
        statement(&["xs[0]", "xs[-1]", "len(xs)"], &["(*xs) -> (*xs[:N], N, *xs[N:])", "(*xs) -> replace(xs, N, N)"]);
    prop_oneof![6 => heap, 2 => looped, 3 => pair, 1 => list].prop_map(|rule| format!("{rule}; {HELPERS}")).boxed()
}

/// A rule from the whole grammar, with results bent so that most of them are smaller heaps.
pub fn descending_rule() -> Text {
    let statement = |variables, depth, shapes: &[&'static str]| {
        let Expressions { number, condition, collection } = expressions(variables, depth);
        templates(shapes, &[('N', &number), ('C', &condition), ('S', &collection)])
    };
    let shapes = [
        "take 1 + floor(N) % 9",
        "take 1 + abs(floor(N)) if C",
        "n -> y where y = floor(N) if y < n",
        "take 1..floor(N) % 40",
        "take t for t in S if t > 0",
        "n -> [n // 2, # of n // 3, n - 1 - floor(N) % 600] if n > 0",
        "n -> [] if C",
        "n -> [x % (n + 1) - 1 for x in S]",
        "take d for d in digits(n, 1 + #) if d > 0 if C",
        "n -> n + 1 if n % 50 == 7",
        "n -> n/3 if n % 3 == 0 and n > 0",
        "take 1 + digits(n + 1)[-1]",
        "n -> {n - 1, n // 2, n - 700}; take 2 if C",
    ];
    let looped = [
        "take t for t in 1..n % 70 if C",
        "n -> t for t in n/2 - 20..n/2 if C and t < n",
        "n -> [t, n - t] for t in 1..min(n - 1, 9) if C",
    ];
    let one = prop_oneof![3 => statement(&["n"], 1, &shapes), 1 => statement(&["n"], 2, &shapes), 2 => statement(&["n", "t"], 1, &looped)];
    templates(&["R; H", "R; R; H"], &[('R', &one.boxed()), ('H', &words(&[HELPERS]))])
}
