//! The four contest problems at their judges' limits, against single-purpose C++.

use fastrand::Rng;

use crate::timing::{GRUNDY, baselines, best, score, scratch};

type Generator = fn(&mut Rng) -> Vec<u64>;

const PROBLEMS: [(&str, Generator); 4] =
    [("blackboard", blackboard), ("root-nim", root_nim), ("kruskal", kruskal), ("mancala", mancala)];

/// A quarter of the heaps end in a long run of binary ones, which is the recurrence's worst case.
fn blackboard(rng: &mut Rng) -> Vec<u64> {
    let heaps = (0..100_000).map(|index| rng.u64(1..1 << 59) | if index % 4 == 0 { (1 << 50) - 1 } else { 0 });
    [100_000, 2].into_iter().chain(heaps).collect()
}

fn root_nim(rng: &mut Rng) -> Vec<u64> {
    [77_777].into_iter().chain((0..77_777).map(|_| rng.u64(1..=777_777_777_777))).collect()
}

/// Every heap lies in a long gap between primes, so that no case ends early.
fn kruskal(rng: &mut Rng) -> Vec<u64> {
    const GAP_STARTS: [u64; 3] = [2_300_942_549, 3_842_610_773, 4_302_407_359];
    let mut numbers = vec![67];
    for _ in 0..67 {
        numbers.extend([200, rng.u64(1..=100)]);
        numbers.extend((0..200).map(|_| GAP_STARTS[rng.usize(..3)] + rng.u64(101..320)));
    }
    numbers
}

fn mancala(rng: &mut Rng) -> Vec<u64> {
    [1000].into_iter().chain((1..=1000).flat_map(|case| [case, rng.u64(1883..=2117)])).collect()
}

pub fn race() {
    let (rival, input) = (baselines(), scratch("judge.in"));
    score(PROBLEMS.into_iter().map(|(name, generate)| {
        let lines: Vec<String> = generate(&mut Rng::with_seed(1)).iter().map(|number| format!("{number}\n")).collect();
        std::fs::write(&input, lines.concat()).unwrap();
        let (theirs, ours) = (best(&rival, &[name], Some(&input)), best(GRUNDY, &["judge", name], Some(&input)));
        assert_eq!(ours.output, theirs.output, "{name}");
        (name, theirs, ours)
    }));
}
