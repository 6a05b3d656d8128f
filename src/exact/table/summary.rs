//! A table in five numbers. The fastest kernels spend a few nanoseconds on a heap, so this pass
//! works on whole stretches, in loops that the compiler turns into vector instructions.

use std::ops::Range;

use super::Values;
use super::simd::{Simd, Task, with_best_simd};
use super::values::{Cell, with_cells};

/// Heaps summed at a time: few enough to stay in the first-level cache and to count in 16 bits.
const STRETCH: usize = 4096;

/// What two programs compare to see that they made the same table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Summary {
    pub last: u32,
    pub max: u32,
    /// The first heap whose value is `max`.
    pub max_at: usize,
    pub zeros: usize,
    /// From a = b = 0, each value v does a += v, b += a modulo 65536. This is 65536 b + a.
    pub checksum: u32,
}

impl Values {
    /// Sums up the values of `heaps`, unless there are none.
    pub fn summary(&self, heaps: Range<usize>) -> Option<Summary> {
        with_cells!(self.cells(), cells => with_best_simd(Summarise { first: heaps.start, cells: &cells[heaps] }))
    }
}

struct Summarise<'a, T> {
    first: usize,
    cells: &'a [T],
}

impl<T: Cell> Task for Summarise<'_, T> {
    type Output = Option<Summary>;

    fn run<S: Simd>(self, simd: S) -> Option<Summary> {
        simd.vectorize(
            #[inline(always)]
            || summarise(self.first, self.cells),
        )
    }
}

#[inline(always)]
fn summarise<T: Cell>(first: usize, cells: &[T]) -> Option<Summary> {
    let last = (*cells.last()?).into();
    let (mut max, mut max_at, mut zeros) = (T::default(), first, 0);
    let (mut a, mut b) = (0u16, 0u16);
    for (index, stretch) in cells.chunks(STRETCH).enumerate() {
        let (mut top, mut zeros_here) = (T::default(), 0u16);
        // A value is added to b once for itself and once for each later value.
        let mut weight = stretch.len() as u16;
        b = b.wrapping_add(a.wrapping_mul(weight));
        for &cell in stretch {
            let value = cell.into() as u16;
            a = a.wrapping_add(value);
            b = b.wrapping_add(value.wrapping_mul(weight));
            weight -= 1;
            top = top.max(cell);
            zeros_here += u16::from(cell == T::default());
        }
        zeros += usize::from(zeros_here);
        if top > max {
            max = top;
            max_at = first + index * STRETCH + stretch.iter().position(|&cell| cell == top)?;
        }
    }
    Some(Summary { last, max: max.into(), max_at, zeros, checksum: u32::from(b) << 16 | u32::from(a) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Budget;

    fn by_definition(values: &Values, heaps: Range<usize>) -> Summary {
        let mut listed = Vec::new();
        values.for_each(heaps.clone(), |value| listed.push(value));
        let max = *listed.iter().max().unwrap();
        let (a, b) = listed.iter().fold((0, 0), |(a, b), value| ((a + value) % 65536, (b + a + value) % 65536));
        Summary {
            last: values.get(heaps.end - 1),
            max,
            max_at: heaps.clone().find(|&heap| values.get(heap) == max).unwrap(),
            zeros: heaps.filter(|&heap| values.get(heap) == 0).count(),
            checksum: b * 65536 + a,
        }
    }

    #[test]
    fn a_summary_follows_its_definition_at_every_width() {
        for modulus in [1, 251, 60_013, 1_000_003] {
            let mut values = Values::new(&Budget::untimed());
            (0..3 * STRETCH as u32).for_each(|heap| values.push(heap * heap % modulus).unwrap());
            for heaps in [0..1, 0..STRETCH, 5..STRETCH + 6, 100..3 * STRETCH] {
                assert_eq!(values.summary(heaps.clone()), Some(by_definition(&values, heaps)));
            }
            assert_eq!(values.summary(7..7), None);
        }
    }
}
