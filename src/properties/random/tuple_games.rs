//! Games on triples and lists that are small enough for a plain search.

use super::{Text, templates, words};

/// A game on triples with moves along lines, or nearly one.
pub fn triple_rule() -> Text {
    let limit = words(&["max(x, y, z)", "max(x, y, z)", "x + y + z", "x + y + z", "x", "z", "2"]);
    let step = words(&["0", "1", "1", "2", "3"]);
    let statement = templates(
        &[
            "(x, y, z) -> {(x - t, y, z), (x, y - t, z), (x, y, z - t)} for t in 1..L",
            "(x, y, z) -> (x - a*t, y - b*t, z - t) for a in 0..1 for b in 0..S for t in 1..L",
            "(x, y, z) -> (x - S*t, y - t, z - S*t) for t in 1..L",
            "(x, y, z) -> (x, y, z - 2*t) for t in 1..L",
            "(x, y, z) -> (x, y, v) for v in 0..<z",
            "(x, y, z) -> (x - 1, y - S, z - #)",
            "(x, y, z) -> {(x - p, y, z), (x, y, z - p)} for p in {1 + S, 2 + #}",
            "(x, y, z) -> (x, y - 1, z) if z > S",
        ],
        &[('L', &limit), ('S', &step)],
    );
    let symmetry = words(&["", "", "; symmetric"]);
    templates(&["RY", "R; RY", "R; R; RY"], &[('R', &statement), ('Y', &symmetry)])
}

/// A game on tuples of any length, in any kind of play.
pub fn list_game() -> Text {
    let moves = templates(
        &[
            "(*xs) -> (*xs[:i], *(min(x, v) for x in xs[i:])) for i in 0..len(xs)-1 for v in 0..xs[i]-1 if i+v > 0",
            "(*xs) -> replace(xs, i, xs[i] - t) for i in 0..len(xs)-1 for t in {1, 1 + #}",
            "(*xs) -> {xs[1:], xs[:-1]} if len(xs) > 0",
            "(*xs) -> (x // 2 for x in xs) if sum(xs) > 0",
            "(*xs) -> sum(xs) % (1 + #) if len(xs) == 2; take 1..2",
        ],
        &[],
    );
    let more =
        words(&["", "; misere", "; symmetric", "; win at (*xs) if sum(xs) == 3", "; legal at (*xs) if 2 not in xs"]);
    templates(&["ME", "M; ME"], &[('M', &moves), ('E', &more)])
}
