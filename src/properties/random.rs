//! Random rules, as text. In a template, each `#` is a number, and each capital letter a hole.

use proptest::prelude::*;
use proptest::sample::select;

type Text = BoxedStrategy<String>;

const HELPERS: &str = "let f(x) = x // 2 + (x % 3 == 1); let h(x) = 0 if x <= 0 else h(x - 1) + x % 2";

fn words(words: &'static [&'static str]) -> Text {
    select(words).prop_map(String::from).boxed()
}

fn small() -> Text {
    prop_oneof![4 => 1..5u32, 2 => 0..12u32, 1 => 12..70u32].prop_map(|number| number.to_string()).boxed()
}

/// One of the templates, with every hole filled.
fn templates(templates: &[&'static str], holes: &[(char, &Text)]) -> Text {
    let filled = |template: &&str| {
        let hole = |c: char| holes.iter().find(|(name, _)| *name == c).map(|(_, text)| Text::clone(text));
        let pieces: Vec<Text> = (template.chars())
            .map(|c| hole(c).unwrap_or_else(|| if c == '#' { small() } else { Just(c.to_string()).boxed() }))
            .collect();
        pieces.prop_map(|pieces| pieces.concat())
    };
    proptest::strategy::Union::new(templates.iter().map(filled)).boxed()
}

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

/// Functions of the heap: the monotone ones that shapes are made of, and their near misses.
fn bound() -> Text {
    let simple = templates(
        &[
            "n",
            "#",
            "(n - #)",
            "n/#",
            "n//#",
            "n*#/(# + 5)",
            "(n + #)//#",
            "ceil(n/#)",
            "isqrt(n)",
            "isqrt(#*n + #)",
            "floor(root(n, 3))",
            "ceil(sqrt(n))",
            "ilog(n, 2)",
            "ilog(n + 1, 3)",
            "len(digits(n, 3))",
            "(n >> 1)",
            "(n - n//#)",
            "(n - isqrt(n))",
            "(n % #)",
            "(n*n//(50 + #))",
            "(n*(100 - n)//150)",
            "abs(n - #)//2",
            "half(n)",
        ],
        &[],
    );
    let combined = templates(
        &[
            "min(B, B)",
            "max(B, B)",
            "(B + B)",
            "(B - B)",
            "(B + #)",
            "(B - #)",
            "(B if n > # else B)",
            "(B + (n == #))",
            "2*B",
        ],
        &[('B', &simple)],
    );
    prop_oneof![2 => simple, 1 => combined].boxed()
}

/// A one-heap rule whose moves are windows, in one of many spellings, or nearly so.
pub fn window_rule() -> Text {
    let (bound, order) = (bound(), words(&["<=", "<=", "<", ">=", ">"]));
    let of_choice = templates(
        &[
            "y",
            "#*y",
            "y*y",
            "y**3",
            "y**4",
            "y*(y + 1)/2",
            "(n - y)",
            "(n - y)**2",
            "(# - y)**3",
            "y//#",
            "isqrt(y)",
            "sqrt(y)",
            "2**y",
            "n/y",
            "n//(y + 1)",
            "(y*y - #*y)",
            "(y + y//3)",
            "y % 3",
            "isqrt(n - y)//2",
            "-y",
        ],
        &[],
    );
    let holes = [('B', &bound), ('Y', &of_choice), ('O', &order)];
    let test = templates(
        &["Y O B", "Y O n", "Y O n and Y O n", "not Y O B", "y != B", "y in B..B", "(Y O B or y == #)"],
        &holes,
    );
    let guard =
        templates(&["", "", "", " if n > 0", " if n > #", " if n != #", " if B O B", " if n not in #..#"], &holes);
    let statement = templates(
        &[
            "take 1..BG",
            "take 1..BG",
            "take 1..#G",
            "take #..#G",
            "take 1 + #..BG",
            "take {1, 2..B}G",
            "take 1..sqrt(n)G",
            "n -> B..n-1G",
            "n -> B..<nG",
            "n -> 0..B if n > 1",
            "n -> root(n, 4)..sqrt(n)G",
            "n -> n/#..n/2G",
            "n -> n/3..(n + #)/3 if n > 3",
            "n -> n//d for d in 2..#G",
            "n -> {n//2, B} if n > #",
            "take BG",
            "n -> y for y in 0..n-1 if T",
            "n -> y for y in 1..<n if T if T",
            "take y for y in 1..n if T",
            "n -> n - y for y in 1..B",
            "n -> {y for y in 0..n-1 if T}",
            "take t for t in 1..n where y = n - t if T",
            "take (1..B) - {#}",
            "n -> (0..n-1) & (B..n)",
        ],
        &[('B', &bound), ('G', &guard), ('T', &test)],
    );
    templates(&["R", "R", "R", "R", "R; R", "R; legal if n >= #"], &[('R', &statement)])
        .prop_map(|rule| rule + "; let half(x) = x // 2")
        .boxed()
}

pub fn win_condition() -> Text {
    let simple = templates(
        &[
            "prime(n)",
            "n == #",
            "n % (# + 2) == #",
            "n in squares",
            "n in {#, #, 40}",
            "n < #",
            "n*n == #",
            "popcount(n) == 3",
            "# < n < #",
            "n in powers(2)",
            "prime(n + 2)",
        ],
        &[],
    );
    templates(
        &["; win if C", "; win if C", "; win if C or C", "; win if C and C", "; win if C; win if C"],
        &[('C', &simple)],
    )
}

/// A rule on heaps that is small enough for a search of the whole game tree, in any kind of play.
pub fn small_game() -> Text {
    let moves = templates(
        &[
            "take {1 + #, 1 + #}",
            "take 1..#",
            "take 2..#",
            "take 1..n/2",
            "n -> n/3..n/2 if n > 0",
            "0.77",
            "0.137",
            "4.07",
            "0.3F",
            "n -> [a, n-a] for a in 1..n-1 if a != #",
            "n -> [2 of n//3, n//4] if n > 2",
            "n -> [] if n == 3",
            "take divisors(n)",
            "n -> (n//2, 1) if n > 1; (a, b) -> {a, (a - 1, b)}",
            "take 1..3; legal if n != 2 + #",
        ],
        &[],
    );
    let ending = prop_oneof![Just(String::new()), Just("; misere".into()), win_condition(), win_condition()].boxed();
    templates(&["ME", "ME", "M; ME"], &[('M', &moves), ('E', &ending)])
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

/// A take-and-break game written as moves, or nearly one.
pub fn split_rule() -> Text {
    let (take, edge) = (words(&["0", "1", "1", "2", "3"]), words(&["0", "1", "1", "2"]));
    let guard = words(&[
        "",
        "",
        "",
        "",
        " if n > 2",
        " if a != 2",
        " if a <= n/2",
        " if 2*a != n",
        " if 2*a < n",
        " if a != n - a",
    ]);
    let statement = templates(
        &[
            "n -> [a, n-a] for a in 1..n-1G",
            "n -> [a, n-t-a] where t = 1 + T for a in E..n-t-EG",
            "n -> [a-1, n-a] for a in 1..nG",
            "n -> [a, n-t-a] for t in 1..1 + T for a in E..(n-t)//2G",
            "n -> [2*a, n-2*a] for a in 1..(n-1)/2G",
            "n -> [a, b, n-T-a-b] for a in 1..n for b in a..n if n-a-b >= EG",
            "n -> [a, b-a, n-b] for b in 2..n-1 for a in 1..b-1G",
            "n -> [a, b, n-1-a-b] for a in E..n for b in E..n-1-a-EG",
            "n -> [] if n == 1 + T",
            "n -> [] if 0 < n < #",
            "n -> n - t for t in 1..1 + T if n > t",
            "take {1 + T, 4}",
            "take 2 if n > T",
            "4.#",
            "0.##",
        ],
        &[('T', &take), ('E', &edge), ('G', &guard)],
    );
    templates(&["R", "R; R", "R; R; R"], &[('R', &statement)])
}

/// A subtraction game with many amounts, or nearly one.
pub fn subtraction_rule() -> Text {
    let statement = templates(
        &[
            "take squares",
            "take primes",
            "take triangular - {#}",
            "take primes(n)",
            "take {1 + # + 17*k for k in 0..99}",
            "take t for t in 1..n if popcount(t) == 2 + # % 3",
            "n -> n - t*t for t in 1 + #..80",
            "take {#*k + 1 for k in 0..40}",
            "take t for t in 1..999 if t % 97 != #",
            "take squares if n % 999 != #",
            "take t + 1 for t in squares(n)",
        ],
        &[],
    );
    templates(&["R", "R; R"], &[('R', &statement)])
}

/// A game on pairs with moves along lines, or nearly one.
pub fn line_rule() -> Text {
    let (limit, step) = (
        words(&["max(a, b)", "max(a, b)", "a + b", "a", "min(a, b)", "a - 1", "3"]),
        words(&["0", "1", "1", "2", "3"]),
    );
    let statement = templates(
        &[
            "(a, b) -> {(a - t, b), (a, b - t), (a - t, b - t)} for t in 1..L",
            "(a, b) -> (a - S*t, b - t) for t in 1..L",
            "(a, b) -> (a - 2*t, b - S*t) for t in 1..L",
            "(a, b) -> (x, b) for x in 0..<a",
            "(a, b) -> (a, y) for y in S..b-1",
            "(a, b) -> (a - 1, b - S)",
            "(a, b) -> (a - t, b + 1 - t) for t in 1..a",
            "(a, b) -> (a, b - 2) if a > S",
            "symmetric",
        ],
        &[('L', &limit), ('S', &step)],
    );
    templates(&["R", "R; R", "R; R; R"], &[('R', &statement)])
}
