//! Rules on one heap, with their facts.

use std::iter::successors;
use std::sync::LazyLock;

use fastrand::Rng;

use super::{Fact, Trap, either_subject};
use crate::law::Subject;
use crate::{Int, Position};

/// The heaps of a table of outcomes. It holds the first gap of 154 between primes.
const LONG_TABLE: usize = 4_700_000;
/// The longest table that a finder is given within the campaign's steps.
const SEEN: usize = 1 << 17;

static IS_PRIME: LazyLock<Vec<bool>> = LazyLock::new(|| {
    let mut is_prime = vec![true; LONG_TABLE];
    is_prime[..2].fill(false);
    for factor in 2..=LONG_TABLE.isqrt() {
        (factor * factor..LONG_TABLE).step_by(factor).for_each(|multiple| is_prime[multiple] = false);
    }
    is_prime
});

/// Under `take 1..most` and some more amounts, a heap is worth its remainder by `most + 1`, up to the
/// first amount that is a multiple of that. There the options have every smaller value.
pub fn beside_a_range(most: i64, amounts: impl Iterator<Item = Int>, random: &mut Rng) -> Vec<(Int, Int)> {
    let period = Int::new(most + 1);
    let first = amounts.filter(|amount| amount.mod_floor(&period).is_zero()).min();
    let end = first.clone().unwrap_or(Int::new(10).pow(18));
    let below = (0..4).map(|_| Int::from(random.u64(..)).mod_floor(&end));
    let mut facts: Vec<(Int, Int)> = below.map(|heap| (heap.clone(), heap.mod_floor(&period))).collect();
    // As often as the others, so that half of the questions ask about it.
    facts.extend(first.into_iter().flat_map(|first| std::iter::repeat_n((first, period.clone()), 4)));
    facts
}

fn as_facts(values: Vec<(Int, Int)>) -> Vec<(Position, Fact)> {
    values.into_iter().map(|(heap, value)| (Position::Heap(heap), Fact::Worth(value))).collect()
}

pub fn range_and_sparse_set(random: &mut Rng) -> Trap {
    let most = [random.i64(2..60), random.i64(40..130), random.i64(100..1200)][random.usize(..3)];
    let base = random.i64(2..13);
    let shift = random.i64(1..4);
    let counting = (1..).map(Int::new);
    let (amounts, members): (String, Box<dyn Iterator<Item = Int>>) = match random.u8(..10) {
        0 | 1 => {
            let pairs = successors(Some((Int::ONE, Int::new(2))), |(a, b)| Some((b.clone(), a + b)));
            ("fibonacci".into(), Box::new(pairs.map(|(a, _)| a)))
        }
        2 => ("cubes".into(), Box::new(counting.map(|t| t.pow(3)))),
        3 => ("squares".into(), Box::new(counting.map(|t| t.pow(2)))),
        4 => {
            let products = counting.scan(Int::ONE, |product, t| {
                *product = &*product * t;
                Some(product.clone())
            });
            ("factorials".into(), Box::new(products))
        }
        5 => (format!("powers({base})"), Box::new((0..).map(move |e| Int::new(base).pow(e)))),
        6 => ("t^4 for t in 1..root(n, 4)".into(), Box::new(counting.map(|t| t.pow(4)))),
        7 => (format!("t^3 + {shift} for t in 1..root(n, 3)"), Box::new(counting.map(move |t| t.pow(3) + shift))),
        8 => (format!("t + {shift} for t in cubes(n)"), Box::new(counting.map(move |t| t.pow(3) + shift))),
        _ => (
            format!("{base}^e - 1 for e in 1..ilog(n + 1, {base})"),
            Box::new((1..).map(move |e| Int::new(base).pow(e) - 1)),
        ),
    };
    // By then each of these has had every remainder that it will ever have.
    let period = Int::new(most + 1);
    let first = members.take(2 * most as usize + 8).find(|member| member.mod_floor(&period).is_zero());
    let facts = as_facts(beside_a_range(most, first.into_iter(), random));
    Trap::new(format!("take 1..{most}; take {amounts}"), either_subject(random), facts)
}

/// A multiple of the period as often as not.
pub fn near_a_multiple(period: i64, random: &mut Rng) -> Int {
    let multiple = Int::new(period) * Int::from(random.u64(1..10) * 10u64.pow(random.u32(2..15)));
    multiple + if random.bool() { 0 } else { random.i64(0..period) }
}

pub fn resonant_parameters(random: &mut Rng) -> Trap {
    let most = random.i64(2..70);
    let a = near_a_multiple(most + 1, random);
    let b = near_a_multiple(most + 1, random);
    let (amounts, members) = match random.u8(..5) {
        0 => ("a; take b", vec![a.clone(), b.clone()]),
        1 => ("{a, b, a + b}", vec![a.clone(), b.clone(), &a + &b]),
        2 => ("{a + 1, 2*b - 1}", vec![&a + 1, &b * 2 - 1]),
        3 => ("t for t in {a, b} if t <= n", vec![a.clone(), b.clone()]),
        _ => ("a..a+1; take b", vec![a.clone(), &a + 1, b.clone()]),
    };
    let facts = as_facts(beside_a_range(most, members.into_iter(), random));
    let trap = Trap::new(format!("take 1..{most}; take {amounts}"), either_subject(random), facts);
    Trap { parameters: vec![("a", a), ("b", b)], is_open: random.u8(..4) == 0, ..trap }
}

/// A few small amounts and one or two parameters, with a table far longer than those the law is learnt from.
pub fn tabulated_parameters(random: &mut Rng) -> Trap {
    let mut amounts: Vec<usize> = (0..random.usize(1..4)).map(|_| random.usize(1..9)).collect();
    let mut written: Vec<String> = amounts.iter().map(usize::to_string).collect();
    let mut parameters = Vec::new();
    for name in ["a", "b"].into_iter().take(random.usize(1..3)) {
        let value = random.usize(20..400) * [10, 12, 30, 11][random.usize(..4)] + random.usize(..2);
        amounts.push(value);
        written.push(name.into());
        parameters.push((name, Int::from_usize(value)));
    }
    let mut values: Vec<u32> = Vec::new();
    for heap in 0..8 * SEEN {
        let options = amounts.iter().filter(|amount| **amount <= heap);
        values.push(options.fold(0u32, |seen, amount| seen | 1 << values[heap - amount]).trailing_ones());
    }
    let heaps: Vec<usize> = (0..200).map(|turn| random.usize(..values.len() >> (turn % 8))).collect();
    let facts =
        as_facts(heaps.into_iter().map(|heap| (Int::from_usize(heap), Int::new(values[heap].into()))).collect());
    let trap = Trap::new(format!("take {{{}}}", written.join(", ")), either_subject(random), facts);
    Trap { parameters, is_open: random.u8(..4) == 0, ..trap }
}

/// `take least..most`, where the marked heaps win at once or are illegal.
fn with_marks(least: usize, most: usize, condition: &str, is_marked: impl Fn(usize) -> bool, random: &mut Rng) -> Trap {
    let wins = random.bool();
    // A heap is good to move to if it is lost, or if it wins at once. These count the good heaps below each.
    let mut good_below = vec![0u32];
    let mut lost = Vec::new();
    for heap in 0..LONG_TABLE {
        let is_lost = good_below[(heap + 1).saturating_sub(least)] == good_below[heap.saturating_sub(most)];
        let is_good = if is_marked(heap) { wins } else { is_lost };
        good_below.push(good_below[heap] + u32::from(is_good));
        lost.push(is_lost);
    }
    // Where the outcomes leave the period that they have without marks, and some others.
    let period = least + most;
    let surprises = (SEEN..LONG_TABLE).filter(|heap| lost[*heap] != lost[heap - period]);
    let mut heaps: Vec<usize> = surprises.take(60).collect();
    heaps.extend((0..20).map(|_| random.usize(SEEN..LONG_TABLE)));
    heaps.retain(|heap| wins || !is_marked(*heap));
    heaps.push((0..).find(|heap| !is_marked(*heap)).unwrap());
    let facts = heaps.into_iter().map(|heap| (Position::from(heap as u64), Fact::IsLost(lost[heap]))).collect();
    let statement = if wins { format!("win if {condition}") } else { format!("legal if not ({condition})") };
    Trap::new(format!("take {least}..{most}; {statement}"), Subject::Losing, facts)
}

pub fn data_under_a_condition(random: &mut Rng) -> Trap {
    let least = random.usize(1..4);
    let most = least + random.usize(1..150);
    match random.u8(..6) {
        0 => with_marks(least, most, "prime(n)", |heap| IS_PRIME[heap], random),
        1 => with_marks(least, most, "not prime(n)", |heap| !IS_PRIME[heap], random),
        kind => {
            let size = [100, SEEN / 8, LONG_TABLE][random.usize(..3)];
            let marks: Vec<usize> = (0..random.usize(1..6)).map(|_| random.usize(1..size)).collect();
            let mut written: Vec<String> = marks.iter().map(usize::to_string).collect();
            // A member that play never reaches must not hide the others.
            written.extend((kind == 2).then(|| "10^40".into()));
            with_marks(least, most, &format!("n in {{{}}}", written.join(", ")), |heap| marks.contains(&heap), random)
        }
    }
}

/// A condition with small constants that first holds late, or seldom.
pub fn rare_condition(random: &mut Rng) -> Trap {
    let least = random.usize(1..4);
    let most = least + random.usize(1..30);
    let modulus = random.usize(50..2000);
    let late = random.usize(SEEN..LONG_TABLE / 2);
    let marks: Vec<usize>;
    let condition = match random.u8(..5) {
        0 => {
            let remainder = late.isqrt().pow(2) % modulus;
            marks = (1..3000).map(|t| t * t).filter(|it| it % modulus == remainder).collect();
            format!("n in squares and n % {modulus} == {remainder}")
        }
        1 => {
            let remainder = random.usize(60..160).pow(3) % modulus;
            marks = (1..200usize).map(|t| t.pow(3)).filter(|it| it % modulus == remainder).collect();
            format!("n in cubes and n % {modulus} == {remainder}")
        }
        2 => {
            let shift = random.usize(1..400);
            marks = (1..200usize).map(|t| t.pow(3)).filter(|it| (it + shift).isqrt().pow(2) == it + shift).collect();
            format!("n in cubes and n + {shift} in squares")
        }
        3 => {
            let ones = random.u32(15..22);
            marks = (0..LONG_TABLE).filter(|heap| heap.count_ones() == ones).collect();
            format!("popcount(n) == {ones}")
        }
        _ => {
            let gaps = [2, 6, 8, 12, 18, 20, 26];
            let gaps = &gaps[..random.usize(4..=gaps.len())];
            let starts = (0..LONG_TABLE - 26).filter(|heap| IS_PRIME[*heap]);
            marks = starts.filter(|heap| gaps.iter().all(|gap| IS_PRIME[heap + gap])).collect();
            let gaps: Vec<String> = gaps.iter().map(usize::to_string).collect();
            format!("all(prime(n + d) for d in {{0, {}}})", gaps.join(", "))
        }
    };
    let mut is_marked = vec![false; LONG_TABLE];
    marks.into_iter().filter(|mark| *mark < LONG_TABLE).for_each(|mark| is_marked[mark] = true);
    with_marks(least, most, &condition, |heap| is_marked[heap], random)
}
