//! Holds every method, with each instruction set, to the definition of a Grundy value.
//!
//! A kernel only ever takes the mex of what is in the table, so many tests start from made-up
//! values. That reaches wide cells, late rare heaps and odd masks in a few thousand heaps.

use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;
use crate::base::ErrorKind;
use crate::exact::table::simd::Scalar;

/// Codes with a sparse space from early on, with classes that trade places and without.
const SPARSE_CODES: [&str; 9] = ["0.16", "0.56", "0.106", "0.104", "0.054", "0.454", "0.354", "0.77", "0.156"];

fn code(text: &str) -> TakeAndBreak {
    let digits = text.chars().filter_map(|digit| digit.to_digit(16)).map(|digit| digit as u8);
    TakeAndBreak { digits: digits.collect(), unequal: false }
}

fn grundys_game() -> TakeAndBreak {
    TakeAndBreak { digits: vec![4], unequal: true }
}

/// Extends `values` to `len` heaps by listing every move.
fn plain(shape: &TakeAndBreak, mut values: Vec<u32>, len: usize) -> Vec<u32> {
    // No true table breaks this bound, and speculation relies on it.
    values.iter_mut().take(32).for_each(|value| *value %= 64);
    let mut max = values.iter().copied().max().unwrap_or(0);
    for heap in values.len()..len {
        let g = &values[..];
        let mut is_option = vec![false; 2 * max as usize + 2];
        let mut option = |value: u32| is_option[value as usize] = true;
        for (rest, digit) in (0..=heap).rev().zip(&shape.digits) {
            match rest {
                0 if digit & 1 != 0 => option(0),
                1.. if digit & 2 != 0 => option(g[rest]),
                _ => {}
            }
            if digit & 4 != 0 {
                let largest = rest.saturating_sub(usize::from(shape.unequal)) / 2;
                (1..=largest).for_each(|a| option(g[a] ^ g[rest - a]));
            }
            if digit & 8 != 0 {
                for a in 1..=rest / 3 {
                    (a..=(rest - a) / 2).for_each(|b| option(g[a] ^ g[b] ^ g[rest - a - b]));
                }
            }
        }
        values.push(is_option.iter().position(|&is_option| !is_option).unwrap() as u32);
        max = max.max(values[heap]);
    }
    values
}

fn table_of(prefix: &[u32], budget: &Budget) -> Values {
    let mut values = Values::new(budget);
    prefix.iter().for_each(|&value| values.push(value).unwrap());
    values
}

#[track_caller]
fn assert_agree(values: &Values, expected: &[u32]) {
    let wrong = (0..values.len().min(expected.len())).find(|&heap| values.get(heap) != expected[heap]);
    assert_eq!(wrong, None, "the first wrong heap");
}

/// The way from a prefix of the `expected` values to all of them.
#[derive(Clone, Copy)]
struct Trial<'a> {
    shape: &'a TakeAndBreak,
    expected: &'a [u32],
    prefix: usize,
    threads: usize,
    /// Heaps asked for in one call.
    stride: usize,
    /// Steps after which a call is broken off.
    steps: u64,
}

impl<'a> Trial<'a> {
    fn new(shape: &'a TakeAndBreak, expected: &'a [u32], prefix: usize) -> Self {
        Trial { shape, expected, prefix, threads: 1, stride: expected.len(), steps: u64::MAX }
    }

    /// Runs it with the best instructions and with none, and gives the lesser work done by each method.
    fn on_every_level(self) -> Work {
        let (native, scalar) = (with_best_simd(self), self.run(Scalar));
        Work { runs: native.runs.min(scalar.runs), roll_backs: native.roll_backs.min(scalar.roll_backs), ..native }
    }
}

impl Task for Trial<'_> {
    type Output = Work;

    fn run<S: Simd>(self, simd: S) -> Work {
        let budget = Budget::untimed().with_threads(self.threads);
        let mut values = table_of(&self.expected[..self.prefix], &budget);
        let mut tabulator = DenseOrSparse::new(simd, self.shape, &budget);
        while values.len() < self.expected.len() {
            let len = self.expected.len().min(values.len() + self.stride);
            let finished = budget.attempt(self.steps, || tabulator.extend(&mut values, len, &budget)).unwrap();
            assert!(finished.is_none() || values.len() >= len);
        }
        assert_agree(&values, self.expected);
        Work { shared_rows: tabulator.dense.shared_rows, ..tabulator.sparse.work }
    }
}

/// A trial of the sparse method alone, even where it does not pay. It is told the heaps that it hands back.
struct Speculation<'a>(Trial<'a>);

impl Task for Speculation<'_> {
    type Output = Work;

    fn run<S: Simd>(self, simd: S) -> Work {
        let Trial { shape, expected, prefix, threads, .. } = self.0;
        let (takes, budget) = (Takes::new(shape), Budget::untimed().with_threads(threads));
        let mut values = table_of(&expected[..prefix], &budget);
        let mut sparse = Sparse::new(simd, &budget);
        let slow_rival = usize::MAX / (1 << 16);
        while values.len() < expected.len() {
            let until = sparse.extend(&takes, &mut values, expected.len(), slow_rival, &budget);
            expected.iter().take(until.unwrap()).skip(values.len()).for_each(|&value| values.push(value).unwrap());
        }
        assert_agree(&values, expected);
        sparse.work
    }
}

/// What a kernel has done, so that a test can tell that it reached the method that it is about.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Work {
    pub runs: usize,
    pub shared_runs: usize,
    pub roll_backs: usize,
    pub shared_rows: usize,
}

fn random_shape(digits_below: u8) -> impl Strategy<Value = TakeAndBreak> {
    (vec(0..digits_below, 1..6), any::<bool>(), prop::bool::weighted(0.2)).prop_map(|(mut digits, splits, unequal)| {
        digits[0] &= if splits { 0b1100 } else { 0 };
        TakeAndBreak { digits, unequal }
    })
}

/// Lengths just around a multiple of 32, which every block, leg, batch and stretch is.
fn length_below(limit: usize) -> impl Strategy<Value = usize> {
    (1..limit / 32, 0..3usize).prop_map(|(blocks, offset)| 32 * blocks + offset - 1)
}

/// Made-up values, each below `2^bits`.
fn noise(seed: u64, bits: u32) -> impl Iterator<Item = u32> {
    let next = |state: &u64| Some(state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
    std::iter::successors(next(&seed), next).map(move |state| (state >> (64 - bits)) as u32)
}

/// Made-up values that keep to the space of `mask`, but for about `rare` heaps in the first half.
fn sparse_noise(seed: u64, bits: u32, mask: u32, swapped_at: Option<usize>, rare: usize, len: usize) -> Vec<u32> {
    let mut is_rare = vec![false; len];
    noise(!seed, 20).take(rare).for_each(|heap| is_rare[heap as usize % (len / 2)] = true);
    let in_class = |(heap, value): (usize, u32)| {
        let odd = is_rare[heap] == (swapped_at == Some(heap % 2));
        if ((value & mask).count_ones() % 2 == 1) == odd { value } else { value ^ 1 << mask.trailing_zeros() }
    };
    noise(seed, bits).take(len).enumerate().map(in_class).collect()
}

fn cases(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(cases(64))]

    #[test]
    fn octal_codes_equal_the_plain_table(shape in random_shape(8), len in length_below(2500), share in 0..4usize) {
        let expected = plain(&shape, Vec::new(), len);
        Trial::new(&shape, &expected, len * share / 5).on_every_level();
    }

    #[test]
    fn hexadecimal_codes_equal_the_plain_table(shape in random_shape(16), len in length_below(400), share in 0..4usize) {
        let expected = plain(&shape, Vec::new(), len);
        Trial { stride: 50, steps: 1, ..Trial::new(&shape, &expected, len * share / 5) }.on_every_level();
    }

    #[test]
    fn speculation_is_right_in_any_space_and_at_any_width(
        (mut shape, extra_takes) in (random_shape(8), 1..4usize),
        (seed, bits, mask, shift) in (any::<u64>(), 3..=11u32, 1..2048u32, 0..8u32),
        (swapping, rare, threads) in (any::<bool>(), select(&[0, 3, 30, 300, 1200][..]), 1..=3usize),
    ) {
        // Classes can trade places only if the takes that split have one parity.
        shape.digits.iter_mut().skip(1).step_by(2).filter(|_| swapping).for_each(|digit| *digit &= 3);
        shape.digits.resize(6, 0);
        shape.digits.extend([6, 2].repeat(extra_takes));
        let mask = ((mask << (shift * shift / 7)) % (1 << bits)).max(1);
        let prefix = sparse_noise(seed, bits, mask, swapping.then_some(1), rare, 6000);
        let expected = plain(&shape, prefix, 6300);
        let trial = Trial { threads, ..Trial::new(&shape, &expected, 6000) };
        prop_assert!(with_best_simd(Speculation(trial)).runs > 0);
        // Plain loops take a second over the widest cases.
        if bits <= 9 && rare <= 300 {
            Speculation(trial).run(Scalar);
        }
    }

    #[test]
    fn a_repetition_may_end_at_any_heap(shape in random_shape(16), seed: u64, period in 1..20usize, start in 0..30usize) {
        let pattern: Vec<u32> = noise(seed, 3).take(start + period).collect();
        let prefix = pattern[..start].iter().chain(pattern[start..].iter().cycle()).take(150).copied().collect();
        Trial::new(&shape, &plain(&shape, prefix, 220), 150).on_every_level();
    }
}

proptest! {
    #![proptest_config(cases(16))]

    #[test]
    fn sparse_games_survive_any_way_of_calling(
        text in select(&SPARSE_CODES[..]),
        (len, prefix) in (length_below(4000), 0..1000usize),
        (threads, stride, steps) in (1..=3usize, select(&[1, 127, 1000, 10_000][..]), select(&[1, u64::MAX][..])),
    ) {
        let shape = code(text);
        let expected = plain(&shape, Vec::new(), 4000 + len);
        let work = Trial { threads, stride, steps, ..Trial::new(&shape, &expected, prefix) }.on_every_level();
        prop_assert!(work.runs > 0);
    }

    #[test]
    fn the_sieve_misses_no_split(
        mut shape in random_shape(8),
        (seed, bits, threads) in (any::<u64>(), 5..=12u32, 1..=3usize),
        extra in 0..2048usize,
    ) {
        shape.digits.push(4);
        // Anding two values makes the large ones scarce, so that the mex hangs on single splits.
        let prefix = noise(seed, bits).zip(noise(!seed, bits)).map(|(x, y)| x & y);
        let len = 6000 + (24 << bits) + extra;
        let expected = plain(&shape, prefix.take(len).collect(), len + 100);
        Trial { threads, ..Trial::new(&shape, &expected, len) }.on_every_level();
    }
}

#[test]
fn a_new_rare_value_rolls_speculation_back() {
    // The last rare heap of this game is 13,935.
    let shape = code("0.16");
    let expected = plain(&shape, Vec::new(), 15_000);
    for threads in 1..=3 {
        let work = Trial { threads, ..Trial::new(&shape, &expected, 8000) }.on_every_level();
        assert!(work.roll_backs > 0);
        assert_eq!(work.shared_runs > 0, threads > 1);
    }
}

#[test]
fn speculation_goes_on_past_the_ranks_that_fit_a_byte() {
    // Heap 11,538 has the value 509, whose rank is the one at which a narrowed cell is capped.
    let shape = code("0.366");
    let work = with_best_simd(Speculation(Trial::new(&shape, &plain(&shape, Vec::new(), 12_000), 11_000)));
    assert!(work.runs > 0);
}

#[test]
fn threads_share_the_rows_of_a_game_with_no_sparse_space() {
    let shape = code("0.007");
    let expected = plain(&shape, Vec::new(), 12_000);
    for threads in 1..=3 {
        let work = with_best_simd(Trial { threads, steps: 100_000, ..Trial::new(&shape, &expected, 9000) });
        assert_eq!(work.shared_rows > 0, threads > 1);
    }
}

#[test]
fn values_outgrow_eight_and_sixteen_bits() {
    // The next heap splits into each of the first heaps and one of value 0.
    let shape = code("4.0");
    for limit in [1 << 8, 1 << 16] {
        let prefix: Vec<u32> = (0..limit).chain(std::iter::repeat_n(0, limit as usize + 1)).collect();
        let expected = plain(&shape, prefix.clone(), prefix.len() + 40);
        assert!(expected[prefix.len()] >= limit);
        Trial::new(&shape, &expected, prefix.len()).on_every_level();
    }
}

#[test]
fn long_codes_equal_the_plain_table() {
    for text in
        [format!("0.{}", "3".repeat(300)), format!("0.16{}26", "0".repeat(70)), format!("0.{}8", "1".repeat(40))]
    {
        let shape = code(&text);
        let len = if text.ends_with('8') { 400 } else { 4000 };
        Trial::new(&shape, &plain(&shape, Vec::new(), len), 0).on_every_level();
    }
}

#[test]
fn long_tables_have_their_known_checksums() {
    let known = [
        (code("0.56"), 1_000_000, 0xE273_4240),
        (code("0.376"), 160_000, 0x62C0_B588),
        (code("0.034"), 300_000, 0x52E9_3F35),
        (code("0.B6"), 5000, 0x4367_8B91),
        (code("0.F6"), 3000, 0xDA04_9621),
    ];
    for ((shape, last, checksum), threads) in known.into_iter().zip([2, 3].into_iter().cycle()) {
        let budget = Budget::untimed().with_threads(threads);
        let mut values = Values::new(&budget);
        kernel(&shape, &budget).extend(&mut values, last + 1, &budget).unwrap();
        assert_eq!(values.summary(0..last + 1).unwrap().checksum, checksum, "{shape:?}");
    }
}

#[test]
fn grundys_game_has_its_known_losing_heaps() {
    let shape = grundys_game();
    let expected = plain(&shape, Vec::new(), 3000);
    let losing: Vec<usize> = (0..3000).filter(|&heap| expected[heap] == 0).collect();
    assert_eq!(losing[..9], [0, 1, 2, 4, 7, 10, 20, 23, 26]);
    assert_eq!((losing.len(), losing.last()), (42, Some(&1222)));
    Trial::new(&shape, &expected, 0).on_every_level();
}

#[test]
fn a_table_is_true_after_time_or_memory_runs_out() {
    for text in ["0.354", "0.007", "0.137"] {
        let (shape, ample) = (code(text), Budget::untimed().with_threads(2));
        let expected = plain(&shape, Vec::new(), 8000);

        let mut values = Values::new(&ample);
        let mut tabulator = kernel(&shape, &ample);
        for len in [1000, 5000, 7000] {
            let expired = Budget::untimed().with_time(Duration::ZERO).with_threads(2);
            assert_eq!(tabulator.extend(&mut values, 1 << 30, &expired).unwrap_err().kind(), ErrorKind::OutOfTime);
            tabulator.extend(&mut values, len, &ample).unwrap();
        }
        assert_agree(&values, &expected);

        let tight = Budget::untimed().with_memory(1 << 20).with_threads(2);
        let (mut values, mut tabulator) = (Values::new(&tight), kernel(&shape, &tight));
        let mut hoard = tight.lease();
        hoard.grow(1 << 20).unwrap();
        let mut refusals = 0;
        while let Err(error) = tabulator.extend(&mut values, expected.len(), &tight) {
            assert_eq!(error.kind(), ErrorKind::OutOfMemory);
            hoard.shrink(100);
            refusals += 1;
        }
        assert!(refusals > 0);
        assert_agree(&values, &expected);
    }
}
