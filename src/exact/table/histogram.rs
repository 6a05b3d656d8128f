//! How often each value occurs in a table, and which values are rare.

use std::ops::Range;

use serde::Serialize;

use super::Values;
use super::take_and_break::{Class, Space, walsh_hadamard};
use super::threads::{self, threads_for};
use super::values::Cells;
use crate::base::Budget;
use crate::number::Int;

/// A table with greater values has no histogram: it would be nearly as long as the table.
const WIDEST: u32 = 1 << 16;
/// Below this many heaps, clearing the table of pairs costs more than it saves.
const PAIRED_FROM: usize = 1 << 18;
/// Values are called rare only if at most one heap in this many has one.
const SPARSITY: i64 = 8;

/// For each value, how many even heaps and how many odd ones have it.
#[derive(Debug)]
pub(crate) struct Histogram(Vec<[i64; 2]>);

/// The sparse space of a game with splits: the values with an even number of bits under a mask.
#[derive(Debug, Serialize)]
pub(crate) struct Rare {
    pub mask: u32,
    /// If present, the heaps of this parity are rare with an odd number of such bits instead.
    pub swapped_at: Option<usize>,
    /// The values that rare heaps have.
    pub values: Vec<u32>,
    pub count: u64,
    pub last: Option<Int>,
}

impl Histogram {
    /// For heaps whose greatest value is `max`.
    pub fn of(values: &Values, heaps: Range<usize>, max: u32, budget: &Budget) -> Option<Histogram> {
        // Beside the fastest kernels even this pass counts, so it is shared too.
        let share = heaps.len().div_ceil(threads_for(heaps.len() / 2, budget));
        let mut shares: Vec<_> = (max < WIDEST)
            .then_some(heaps.clone())?
            .step_by(share)
            .map(|start| (start..heaps.end.min(start + share), None))
            .collect();
        let count = |(heaps, counts): &mut (Range<usize>, Option<Histogram>)| {
            counts.get_or_insert_with(|| Histogram::count(values, heaps.clone(), max));
            Ok(())
        };
        let (first, others) = shares.split_first_mut()?;
        threads::share(others.iter_mut().map(|other| || count(other)), || count(first)).ok()?;
        // The system may have refused a thread.
        shares.iter_mut().try_for_each(count).ok()?;
        shares.into_iter().filter_map(|(_, counts)| counts).reduce(|mut sum, more| {
            sum.0.as_flattened_mut().iter_mut().zip(more.0.as_flattened()).for_each(|(sum, more)| *sum += more);
            sum
        })
    }

    fn count(values: &Values, heaps: Range<usize>, max: u32) -> Histogram {
        let mut counts = vec![[0; 2]; max as usize + 1];
        let mut heap = heaps.start;
        if let (Cells::U8(cells), true) = (values.cells(), heaps.len() >= PAIRED_FROM) {
            // Counting two heaps at a time halves the stores, which are what bounds this pass.
            let mut pairs = Box::new([0u32; 1 << 16]);
            for stretch in cells[heaps.clone()].as_chunks::<2>().0.chunks(1 << 30) {
                stretch.iter().for_each(|pair| pairs[usize::from(u16::from_le_bytes(*pair))] += 1);
                for (first, second) in
                    (0..counts.len()).flat_map(|second| (0..=max as usize).map(move |first| (first, second)))
                {
                    let count = i64::from(std::mem::take(&mut pairs[second << 8 | first]));
                    counts[first][heap % 2] += count;
                    counts[second][1 - heap % 2] += count;
                }
                heap += 2 * stretch.len();
            }
        }
        values.for_each(heap..heaps.end, |value| {
            counts[value as usize][heap % 2] += 1;
            heap += 1;
        });
        Histogram(counts)
    }

    pub fn counts(&self) -> Vec<u64> {
        self.0.iter().map(|[even, odd]| (even + odd) as u64).collect()
    }

    /// The sparsest space of the heaps that this is the histogram of, if one is sparse.
    pub fn rare(&self, values: &Values, heaps: Range<usize>) -> Option<Rare> {
        let mut spectrum = self.0.clone();
        spectrum.resize(spectrum.len().next_power_of_two(), [0; 2]);
        walsh_hadamard(&mut spectrum);
        let spaces = (0..).zip(&spectrum).skip(1).flat_map(|(mask, [even, odd])| {
            [(even + odd, None, mask), (odd - even, Some(0), mask), (even - odd, Some(1), mask)]
        });
        let (excess, swapped_at, mask) = spaces.min()?;
        let count =
            Some((heaps.len() as i64 + excess) / 2).filter(|count| count * SPARSITY <= heaps.len() as i64)? as u64;
        let is_rare = |value: u32, heap: usize| Space { mask, swapped_at }.class(value, heap) == Class::Rare;
        let occurs = |value: &u32| (0..2).any(|parity| self.0[*value as usize][parity] > 0 && is_rare(*value, parity));
        let last = heaps.filter(|heap| is_rare(values.get(*heap), *heap)).take(count as usize).last();
        let values = (0..self.0.len() as u32).filter(occurs).collect();
        Some(Rare { mask, swapped_at, values, count, last: last.map(Int::from_usize) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_equal_a_plain_tally_on_any_number_of_threads() {
        for (threads, modulus) in [(1, 251), (2, 251), (3, 1009)] {
            let budget = Budget::untimed().with_threads(threads);
            let (mut values, mut plain) = (Values::new(&budget), vec![[0; 2]; modulus]);
            (0..3 * PAIRED_FROM).for_each(|heap| values.push((heap * heap % modulus) as u32).unwrap());
            (5..values.len()).for_each(|heap| plain[values.get(heap) as usize][heap % 2] += 1);
            assert_eq!(Histogram::of(&values, 5..values.len(), modulus as u32 - 1, &budget).unwrap().0, plain);
        }
    }
}
