//! A table that has been repeating itself has few different splits.
//!
//! If the smallest part of a split lies a full period inside the repeating stretch, moving one
//! period from it to the largest part changes no value, so the split can be skipped. This assumes
//! nothing about heaps to come: each is still a mex, and the first to differ ends the repetition.

use crate::base::{Budget, Result};
use crate::exact::table::values::Cell;

/// The most heaps searched for a period. A longer period would leave too many splits to be a gain.
const WINDOW: usize = 1 << 20;

/// From the heap `start` to the end of the table, values recur after `period` heaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Repetition {
    start: usize,
    period: usize,
}

impl Repetition {
    /// Finds the least period of the later heaps, if they show it at least twice.
    pub fn find<T: Cell>(cells: &[T], budget: &Budget) -> Result<Option<Self>> {
        let window = &cells[cells.len() - WINDOW.min(cells.len() / 2)..];
        budget.afford((window.len() * size_of::<u32>()) as u64)?;
        let period = window.len() - longest_border(window);
        if period == 0 || 2 * period > window.len() {
            return Ok(None);
        }
        let last_misfit = cells.iter().zip(&cells[period..]).rposition(|(early, late)| early != late);
        // No part of a split is empty, so heap 0 cannot stand in for another.
        Ok(Some(Repetition { start: last_misfit.unwrap_or(0) + 1, period }))
    }

    /// Splits whose smallest part is this or more add no option.
    pub fn reach(self) -> usize {
        self.start + self.period
    }

    /// Whether the repetition goes on if the next heap has `value`.
    pub fn admits<T: Cell>(self, cells: &[T], value: u32) -> bool {
        cells[cells.len() - self.period].into() == value
    }
}

/// The length of the longest proper prefix that is also a suffix, as in Knuth, Morris and Pratt.
fn longest_border<T: Cell>(text: &[T]) -> usize {
    let mut borders = vec![0u32; text.len()];
    let mut border = 0;
    for end in 1..text.len() {
        while border > 0 && text[end] != text[border] {
            border = borders[border - 1] as usize;
        }
        border += usize::from(text[end] == text[border]);
        borders[end] = border as u32;
    }
    border
}
