//! Finds the space with the fewest rare heaps, and lists them.
//!
//! The Walsh–Hadamard transform of the histogram of values gives, for every mask at once, how many
//! more heaps are rare than common. Counting odd heaps negatively does so for the spaces whose
//! classes trade places.

use super::super::takes::Takes;
use super::space::{Class, Space};
use crate::base::{Budget, Lease, Result};
use crate::exact::table::values::Cell;

/// Games with values from here up are left to the dense method: the work on a heap grows with the
/// values as well as with the rare heaps.
const VALUE_LIMIT: usize = 1 << 12;

/// A space is sparse if at most one heap in this many is rare. With more, speculation never pays.
const SPARSITY: usize = 4;

/// Heaps read between two looks at the budget.
const STRETCH: usize = 1 << 16;

pub(super) struct Census {
    /// How many even heaps, and how many odd ones, have each value. Its length is a power of two.
    histogram: Vec<[i64; 2]>,
    /// The histogram covers the heaps from 1 up to here.
    counted: usize,
    too_wide: bool,
    space: Option<Space>,
    /// The heaps from 1 up to `listed` that are rare in `space`.
    rare: Vec<usize>,
    listed: usize,
    lease: Lease,
}

impl Census {
    pub fn new(budget: &Budget) -> Self {
        let (histogram, rare) = (vec![[0; 2]; 2], Vec::new());
        Census { histogram, counted: 1, too_wide: false, space: None, rare, listed: 1, lease: budget.lease() }
    }

    /// The best space for `cells`, if it is sparse. This costs nothing while no rare heap appears.
    pub fn update<T: Cell>(&mut self, takes: &Takes, cells: &[T], budget: &Budget) -> Result<Option<Space>> {
        let known = self.rare.len();
        self.list(cells, budget)?;
        if self.space.is_none() || self.rare.len() > known {
            self.count(cells, budget)?;
            let best = self.best(takes).filter(|&(rare, _)| rare * SPARSITY <= cells.len());
            if best.is_none_or(|(rare, _)| self.space.is_none() || rare < self.rare.len()) {
                self.space = best.map(|(_, space)| space);
                self.rare.clear();
                self.listed = 1;
                self.list(cells, budget)?;
            }
        }
        Ok(self.space)
    }

    pub fn rare(&self) -> &[usize] {
        &self.rare
    }

    /// How many of the first `len` heaps are known to follow the last rare one.
    pub fn quiet(&self, len: usize) -> usize {
        self.listed.min(len).saturating_sub(self.rare.last().map_or(1, |last| last + 1))
    }

    /// Notes that the heaps added since the last update, up to `len`, are all common.
    pub fn skip_to(&mut self, len: usize) {
        self.listed = len;
    }

    fn list<T: Cell>(&mut self, cells: &[T], budget: &Budget) -> Result<()> {
        let Some(space) = self.space else { return Ok(()) };
        while let Some(&cell) = cells.get(self.listed) {
            if cell.into() as usize >= VALUE_LIMIT {
                self.space = None;
                break;
            }
            if space.class(cell.into(), self.listed) == Class::Rare {
                self.lease.push(&mut self.rare, self.listed)?;
            }
            self.listed += 1;
            if self.listed.is_multiple_of(STRETCH) {
                budget.spend(STRETCH as u64)?;
            }
        }
        Ok(())
    }

    fn count<T: Cell>(&mut self, cells: &[T], budget: &Budget) -> Result<()> {
        while !self.too_wide && self.counted < cells.len() {
            let stretch = &cells[self.counted..cells.len().min(self.counted + STRETCH)];
            let max = stretch.iter().fold(0, |max, &cell| cell.into().max(max)) as usize;
            if max >= VALUE_LIMIT {
                self.too_wide = true;
                break;
            }
            self.histogram.resize(self.histogram.len().max((max + 1).next_power_of_two()), [0; 2]);
            for (heap, &cell) in (self.counted..).zip(stretch) {
                self.histogram[cell.into() as usize][heap % 2] += 1;
            }
            self.counted += stretch.len();
            budget.spend(stretch.len() as u64)?;
        }
        Ok(())
    }

    /// The least number of rare heaps, and a space that has it.
    fn best(&self, takes: &Takes) -> Option<(usize, Space)> {
        if self.too_wide {
            return None;
        }
        let mut spectrum = self.histogram.clone();
        walsh_hadamard(&mut spectrum);
        let heaps = self.counted as i64 - 1;
        // Bits that no value has yet go into the mask, since a new power of two is likely common.
        let unseen = !(spectrum.len() as u32 - 1);
        let swappable_at = Space::swappable_at(takes);
        let spaces = (0..).zip(&spectrum).skip(1).flat_map(|(mask, excess)| {
            let mask = mask | unseen;
            let steady = (excess[0] + excess[1], Space { mask, swapped_at: None });
            let swapping = swappable_at.map(|at| (excess[1 - at] - excess[at], Space { mask, swapped_at: Some(at) }));
            [Some(steady), swapping].into_iter().flatten()
        });
        spaces.min_by_key(|&(excess, _)| excess).map(|(excess, space)| (((heaps + excess) / 2) as usize, space))
    }
}

pub(in crate::exact::table) fn walsh_hadamard(items: &mut [[i64; 2]]) {
    for half in (0..items.len().ilog2()).map(|level| 1 << level) {
        for block in items.chunks_exact_mut(2 * half) {
            let (low, high) = block.split_at_mut(half);
            for (x, y) in low.as_flattened_mut().iter_mut().zip(high.as_flattened_mut()) {
                (*x, *y) = (*x + *y, *x - *y);
            }
        }
    }
}
