//! Splits in three: a smallest part, and a split in two of the rest, whose values are in its row.
//!
//! So one value is an option or not after one look at each of n/3 rows, and the look that finds it
//! usually finds much of its page too.

use super::super::takes::rests;
use super::rows::Rows;
use super::set::PAGE;
use crate::base::{Budget, Result};
use crate::exact::table::values::Cell;

/// The largest smallest part of a split of `heap` in three that is less than `reach`.
#[inline(always)]
pub(super) fn last_part(heap: usize, reach: usize) -> usize {
    (heap / 3).min(reach - 1)
}

/// If a split in three of the heap after `cells` has this `value`: its page, with some other options.
#[inline(always)]
pub(super) fn page_with<T: Cell>(
    value: usize,
    takes: &[usize],
    cells: &[T],
    rows: &Rows,
    reach: usize,
    budget: &Budget,
) -> Result<Option<u128>> {
    for heap in rests(takes, cells.len(), 3) {
        for (part, &cell) in (1..).zip(&cells[1..=last_part(heap, reach)]) {
            let (rest, constant) = (heap - part, cell.into() as usize);
            let row = &rows.get(rest).values;
            // Rows leave out the split into halves, whose value is 0.
            if row.contains(value ^ constant) || (value == constant && rest % 2 == 0) {
                return Ok(Some(row.page_xor(value / PAGE, constant) | 1 << (value % PAGE)));
            }
        }
    }
    let _ = budget;
    Ok(None)
}
