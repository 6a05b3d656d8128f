//! The four contest problems at their judges' limits, against single-purpose C++.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;

use fastrand::Rng;

use crate::timing::{GRUNDY, baselines, best, score, scratch};

/// An input that is so many times the judge's largest.
type Generator = fn(&mut Rng, u64) -> Vec<u64>;

const PROBLEMS: [(&str, Generator); 4] =
    [("blackboard", blackboard), ("root-nim", root_nim), ("kruskal", kruskal), ("mancala", mancala)];

/// A quarter of the heaps end in a long run of binary ones, which is the recurrence's worst case.
fn blackboard(rng: &mut Rng, times: u64) -> Vec<u64> {
    let heaps = (0..100_000 * times).map(|index| rng.u64(1..1 << 59) | if index % 4 == 0 { (1 << 50) - 1 } else { 0 });
    [100_000 * times, 2].into_iter().chain(heaps).collect()
}

fn root_nim(rng: &mut Rng, times: u64) -> Vec<u64> {
    [77_777 * times].into_iter().chain((0..77_777 * times).map(|_| rng.u64(1..=777_777_777_777))).collect()
}

/// Every heap lies in a long gap between primes, so that no case ends early.
fn kruskal(rng: &mut Rng, times: u64) -> Vec<u64> {
    const GAP_STARTS: [u64; 3] = [2_300_942_549, 3_842_610_773, 4_302_407_359];
    let mut numbers = vec![67 * times];
    for _ in 0..67 * times {
        numbers.extend([200, rng.u64(1..=100)]);
        numbers.extend((0..200).map(|_| GAP_STARTS[rng.usize(..3)] + rng.u64(101..320)));
    }
    numbers
}

fn mancala(rng: &mut Rng, times: u64) -> Vec<u64> {
    [1000 * times].into_iter().chain((1..=1000 * times).flat_map(|case| [case, rng.u64(1883..=2117)])).collect()
}

fn input(generate: Generator, times: u64) -> PathBuf {
    let path = scratch("judge.in");
    let mut file = BufWriter::new(File::create(&path).unwrap());
    for number in generate(&mut Rng::with_seed(1), times) {
        writeln!(file, "{number}").unwrap();
    }
    file.flush().unwrap();
    path
}

pub fn tenfold() {
    for (name, generate) in PROBLEMS {
        let runs = [1, 10].map(|times| best(GRUNDY, &["judge", name], Some(&input(generate, times))));
        let [small, large] = runs.map(|run| format!("{:7.1} ms {:6.1} MB", run.seconds * 1e3, run.bytes as f64 / 1e6));
        println!("{name:12} {small} -> {large}");
    }
}

pub fn race() {
    let rival = baselines();
    score(PROBLEMS.into_iter().map(|(name, generate)| {
        let input = input(generate, 1);
        let (theirs, ours) = (best(&rival, &[name], Some(&input)), best(GRUNDY, &["judge", name], Some(&input)));
        assert_eq!(ours.output, theirs.output, "{name}");
        (name, theirs, ours)
    }));
}
