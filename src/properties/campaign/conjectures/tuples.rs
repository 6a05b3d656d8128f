//! Rules on pairs and lists, with their facts.

use fastrand::Rng;

use super::heaps::{beside_a_range, near_a_multiple};
use super::{Fact, Trap, either_subject};
use crate::law::Subject;
use crate::{Int, Position};

const NIM: &str = "(*xs) -> replace(xs, i, v) for i in 0..<len(xs) for v in 0..<xs[i]";
const MOORE: &str = "let cut(xs, m) = {xs} if m == 0 or len(xs) == 0 \
    else {(v, *r) for v in 0..xs[0] for r in cut(xs[1:], m if v == xs[0] else m - 1)}; (*xs) -> cut(xs, k) - {xs}";
const PEBBLES: &str = "start (*xs) -> (0, *xs); \
    (*s) -> (1 - s[0], *(s[i] - (X if s[0] == 0 else Y) * (i in T) for i in 1..<len(s))) \
    for T in subsets(1..<len(s)) if len(T) > 0";

/// What is known of a list, given the rule's constant.
type Solution = fn(&[u64], u64) -> Fact;

fn tuple(numbers: &[u64]) -> Position {
    Position::Tuple(numbers.iter().copied().map(Int::from).collect())
}

fn nim_sum(values: impl Iterator<Item = u64>) -> Fact {
    Fact::Worth(values.fold(0, |sum, value| sum ^ value).into())
}

/// Lists whose lengths and numbers are near the constant, or a multiple of it, or anything.
fn lists(constant: u64, random: &mut Rng) -> Vec<Vec<u64>> {
    let list = |_| {
        let length = [constant + random.u64(..3), 2 * constant + 2, random.u64(1..5)][random.usize(..3)];
        let top = [2, constant + 2, 1 << 40][random.usize(..3)];
        let common = random.u64(1..=top);
        let is_even = random.bool();
        (0..length).map(|_| if is_even { common } else { random.u64(1..=top) }).collect()
    };
    (0..40).map(list).collect()
}

pub fn list_with_a_constant(random: &mut Rng) -> Trap {
    let k = [random.u64(2..9), random.u64(5..25), random.u64(20..200)][random.usize(..3)];
    let kind = random.u8(..7);
    if kind == 0 {
        return pebbles(random);
    }
    let k = if kind == 1 { 2 + k % 9 } else { k };
    let (rule, fact): (String, Solution) = match kind {
        // Moore's theorem.
        1 => (MOORE.into(), |xs, k| {
            Fact::IsLost((0..64).all(|bit| xs.iter().map(|x| x >> bit & 1).sum::<u64>() % (k + 1) == 0))
        }),
        2 => (format!("{NIM} if i < k"), |xs, k| nim_sum(xs.iter().copied().take(k as usize))),
        3 => (format!("{NIM} if i % k != k - 1"), |xs, k| {
            nim_sum(xs.iter().zip(1..).map(|(x, place)| if place % k == 0 { 0 } else { *x }))
        }),
        4 => (format!("{NIM} if len(xs) != k"), |xs, k| {
            if xs.len() as u64 == k { Fact::Worth(Int::ZERO) } else { nim_sum(xs.iter().copied()) }
        }),
        5 => (format!("{NIM} if xs[i] != k"), |xs, k| {
            nim_sum(xs.iter().map(|x| if *x == k { 0 } else { x - u64::from(*x > k) }))
        }),
        _ => (format!("{NIM} if xs[i] - v <= k or i == k"), |xs, k| {
            nim_sum(xs.iter().zip(0..).map(|(x, place)| if place == k { *x } else { x % (k + 1) }))
        }),
    };
    let facts = lists(k, random).iter().map(|list| (tuple(list), fact(list, k))).collect();
    Trap { parameters: vec![("k", k.into())], ..Trap::new(rule, either_subject(random), facts) }
}

/// One player takes X from each of some piles, and the other Y. Only the remainders by X + Y matter: the
/// first player wins if some allows a move, and none allows a move to the other alone.
fn pebbles(random: &mut Rng) -> Trap {
    let top = [5, 12, 1000][random.usize(..3)];
    let x = random.u64(1..top);
    let y = random.u64(1..top);
    let fact = |list: &Vec<u64>| {
        let remainders = || list.iter().map(|pile| pile % (x + y));
        let wins = remainders().any(|it| it >= x) && !remainders().any(|it| (y..x).contains(&it));
        (tuple(list), Fact::IsLost(!wins))
    };
    let facts = lists(x.min(8), random).iter().map(fact).collect();
    Trap { parameters: vec![("X", x.into()), ("Y", y.into())], ..Trap::new(PEBBLES.into(), Subject::Losing, facts) }
}

/// Each item is a heap of its own, from which a move takes a small amount or one large one.
pub fn list_of_resonant_heaps(random: &mut Rng) -> Trap {
    let most = random.i64(1..14);
    let k = near_a_multiple(most + 1, random);
    let items = beside_a_range(most, [k.clone()].into_iter(), random);
    let is_pair = random.bool();
    let mut fact = |_| {
        let length = if is_pair { 2 } else { random.usize(1..7) };
        let chosen: Vec<&(Int, Int)> = (0..length).map(|_| &items[random.usize(..items.len())]).collect();
        let value = chosen.iter().fold(Int::ZERO, |sum, (_, value)| sum ^ value.clone());
        (Position::Tuple(chosen.iter().map(|(heap, _)| heap.clone()).collect()), Fact::Worth(value))
    };
    let facts = (0..20).map(&mut fact).collect();
    let moves = if is_pair {
        "(a, b) -> {(a-t, b), (a, b-t)}"
    } else {
        "(*xs) -> replace(xs, i, xs[i] - t) for i in 0..<len(xs)"
    };
    let rule = format!("{moves} for t in {{1..{most}, k}}");
    Trap { parameters: vec![("k", k)], ..Trap::new(rule, either_subject(random), facts) }
}

/// A rook on a board, of which a few cells win at once or are illegal.
pub fn marked_cells(random: &mut Rng) -> Trap {
    let size = [random.usize(20..100), random.usize(100..1500)][random.usize(..2)];
    let reach = [8, 30, size][random.usize(..3)].min(size);
    let cells: Vec<[usize; 2]> = (0..random.usize(1..4)).map(|_| [0; 2].map(|_| random.usize(1..reach))).collect();
    let wins = random.bool();
    let rises = random.bool();

    // A cell is good to move to if it is lost, or if it wins at once.
    let order: Vec<usize> = if rises { (0..=size).rev().collect() } else { (0..=size).collect() };
    let mut has_good = [vec![false; size + 1], vec![false; size + 1]];
    let mut facts = Vec::new();
    for (&row, &column) in order.iter().flat_map(|row| order.iter().map(move |column| (row, column))) {
        let is_marked = cells.contains(&[row, column]);
        let is_lost = !has_good[0][row] && !has_good[1][column];
        if if is_marked { wins } else { is_lost } {
            has_good[0][row] = true;
            has_good[1][column] = true;
        }
        if !is_marked && (is_lost || row == column) {
            facts.push((tuple(&[row as u64, column as u64]), Fact::IsLost(is_lost)));
        }
    }

    let moves = match rises {
        true => "(r, c) -> (t, c) for t in r+1..N; (r, c) -> (r, t) for t in c+1..N",
        false => "(r, c) -> (t, c) for t in 0..<r; (r, c) -> (r, t) for t in 0..<c",
    };
    let written: Vec<String> = cells.iter().map(|[row, column]| format!("({row}, {column})")).collect();
    let test = if wins { "win at (r, c) if (r, c) in" } else { "legal at (r, c) if (r, c) not in" };
    let trap = Trap::new(format!("{moves}; {test} {{{}}}", written.join(", ")), Subject::Losing, facts);
    Trap { parameters: if rises { vec![("N", Int::from_usize(size))] } else { Vec::new() }, ..trap }
}
