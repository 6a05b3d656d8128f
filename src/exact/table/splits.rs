//! Looks for single values among a heap's splits in two, many splits at a time.

use super::Values;
use super::multiset::Multiset;
use super::simd::{Simd, Task, with_best_simd};
use super::values::{Cell, with_cells};
use crate::base::{Budget, Result};
use crate::exact::search::{Mex, Valuation};
use crate::shape::TakeAndBreak;

/// A scan for one value is some twenty times as fast as marking every split, so after this many
/// values the splits are marked.
const MOST_SCANS: usize = 24;
/// Splits compared between two looks at the result.
const STRIDE: usize = 128;

pub(super) struct Splits {
    /// Each amount that can be taken, with its digit.
    takes: Vec<(usize, u8)>,
    unequal: bool,
    marks: Mex,
}

impl Splits {
    pub fn new(shape: &TakeAndBreak, budget: &Budget) -> Option<Splits> {
        let takes: Vec<_> = shape.digits.iter().copied().enumerate().filter(|(_, digit)| *digit != 0).collect();
        takes.iter().all(|(_, digit)| *digit < 8).then(|| Splits {
            takes,
            unequal: shape.unequal,
            marks: Mex::new(false, budget),
        })
    }

    /// The value of the next heap, whose other options have the values in `others`.
    pub fn mex(&mut self, others: &Multiset, values: &Values, budget: &Budget) -> Result<u32> {
        let mut candidate = others.absent_from(0);
        for _ in 0..MOST_SCANS {
            budget.spend((self.takes.len() * (values.len() / 64 + 4)) as u64)?;
            if !with_cells!(values.cells(), cells => with_best_simd(Scan { splits: self, cells, value: candidate })) {
                return Ok(candidate);
            }
            candidate = others.absent_from(candidate + 1);
        }
        budget.spend((self.takes.len() * values.len() / 2) as u64)?;
        self.marks.begin();
        with_cells!(values.cells(), cells => self.mark(cells))?;
        while self.marks.has(candidate) {
            candidate = others.absent_from(candidate + 1);
        }
        Ok(candidate)
    }

    /// For each take from the next heap: the value of what is left whole, if that is a move; and the
    /// smaller parts and the larger parts of its splits, the second in reverse order.
    #[inline(always)]
    fn moves<'c, T: Cell>(
        takes: &[(usize, u8)],
        unequal: bool,
        cells: &'c [T],
    ) -> impl Iterator<Item = (Option<u32>, &'c [T], &'c [T])> {
        takes.iter().filter_map(move |(take, digit)| {
            let rest = cells.len().checked_sub(*take)?;
            let whole = (digit >> rest.min(1) & 1 == 1).then(|| if rest == 0 { 0 } else { cells[rest].into() });
            let count = if digit & 4 == 0 { 0 } else { rest.saturating_sub(unequal.into()) / 2 };
            Some((whole, cells.get(1..1 + count).unwrap_or_default(), &cells[rest - count..rest]))
        })
    }

    fn mark<T: Cell>(&mut self, cells: &[T]) -> Result<()> {
        Splits::moves(&self.takes, self.unequal, cells).try_for_each(|(whole, smaller, larger)| {
            self.marks.all(whole.into_iter())?;
            self.marks.all(smaller.iter().zip(larger.iter().rev()).map(|(a, b)| *a ^ *b))
        })
    }
}

struct Scan<'a, T> {
    splits: &'a Splits,
    cells: &'a [T],
    value: u32,
}

impl<T: Cell + TryFrom<u32>> Task for Scan<'_, T> {
    type Output = bool;

    fn run<S: Simd>(self, simd: S) -> bool {
        let Ok(wanted) = T::try_from(self.value) else { return false };
        simd.vectorize(
            #[inline(always)]
            || {
                for (whole, smaller, larger) in Splits::moves(&self.splits.takes, self.splits.unequal, self.cells) {
                    let mut found = whole == Some(self.value);
                    for (smaller, larger) in smaller.chunks(STRIDE).zip(larger.rchunks(STRIDE)) {
                        for (a, b) in smaller.iter().zip(larger.iter().rev()) {
                            found |= *a ^ *b == wanted;
                        }
                        if found {
                            break;
                        }
                    }
                    if found {
                        return true;
                    }
                }
                false
            },
        )
    }
}
