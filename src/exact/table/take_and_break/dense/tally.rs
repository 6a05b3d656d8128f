//! The plain way to collect the values of splits: one store for each.

use std::ops::Range;

use super::set::{PAGE, ValueSet};
use crate::exact::table::simd::{LANES, Simd, Vector};
use crate::exact::table::values::Cell;

/// Values worked out, by vector instructions, before any is noted.
const BATCH: usize = 256;

/// The values of the splits of `heap` whose smaller part is among `parts`.
#[inline(always)]
pub(super) fn splits<T: Cell>(cells: &[T], heap: usize, parts: Range<usize>) -> impl Iterator<Item = usize> {
    let large = &cells[heap + 1 - parts.end..heap + 1 - parts.start];
    cells[parts].iter().zip(large.iter().rev()).map(|(&small, &large)| (small ^ large).into() as usize)
}

/// A byte for each value, since storing a byte, unlike setting a bit, waits for no earlier store.
/// Between uses all are zero.
#[derive(Default)]
pub(super) struct Tally {
    pub seen: Vec<u8>,
}

impl Tally {
    /// Notes the values of the splits of `heap` whose smaller part is among `parts`.
    #[inline(always)]
    pub fn note<T: Cell>(&mut self, cells: &[T], heap: usize, parts: Range<usize>) {
        let seen = &mut self.seen[..];
        // The length is a power of two, so masking changes no value, and spares the check of each index.
        let last = seen.len().checked_sub(1).expect("a tally has room for every value");
        let mut values = [0; BATCH];
        for first in parts.clone().step_by(BATCH) {
            let values = &mut values[..BATCH.min(parts.end - first)];
            let splits = splits(cells, heap, first..first + values.len());
            values.iter_mut().zip(splits).for_each(|(slot, value)| *slot = value as u32);
            let (eights, rest) = values.as_chunks::<8>();
            for &eight in eights {
                eight.into_iter().for_each(|value| seen[value as usize & last] = 1);
            }
            rest.iter().for_each(|&value| seen[value as usize & last] = 1);
        }
    }

    /// Moves what was noted into `set`.
    #[inline(always)]
    pub fn drain_into<S: Simd>(&mut self, simd: S, set: &mut ValueSet) {
        for (index, page) in self.seen.as_chunks_mut::<PAGE>().0.iter_mut().enumerate() {
            let mut members = 0;
            for (at, seen) in page.as_chunks::<LANES>().0.iter().enumerate() {
                members |= u128::from(simd.load(seen).nonzero()) << (at * LANES);
            }
            set.add_page(index, members);
            *page = [0; PAGE];
        }
    }
}
