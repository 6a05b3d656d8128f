//! Rules of each shape that has a method of its own, and their near misses.

use proptest::prelude::*;

use super::{Text, templates, words};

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
            "take (1, 2, B)",
            "n -> [n - y] for y in 1..B",
            "0.333",
            "n -> [] if n == #; take 1..B",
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
