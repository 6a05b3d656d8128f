//! Splits in three: a smallest part, and a split in two of the rest, whose values are in its row.
//!
//! So the options are the union of n/3 rows, each xor a constant. That xor moves the pages, the
//! bytes within a page and the bits within a byte, which is three shuffles for 256 values. Values
//! are settled a window at a time, lowest first, and most windows are full after a few rows.

use super::super::takes::rests;
use super::rows::Rows;
use super::scan::{Scanner, ceiling};
use super::set::PAGE;
use crate::base::Result;
use crate::exact::table::simd::{LANES, Simd, Vector};
use crate::exact::table::values::Cell;

/// Values in a vector: two pages.
const SPREAD: usize = 8 * LANES;

/// Vectors in a window. They share the work of finding each row and its shuffles.
const WINDOW: usize = 4;

/// Rows added between two tests for a full window.
const BURST: usize = 8;

/// Entry c reorders the bytes of a page by xor with c.
const BYTE_ORDERS: [[u8; 16]; 16] = {
    let (mut orders, mut at) = ([[0; 16]; 16], 0);
    while at < 256 {
        orders[at / 16][at % 16] = ((at / 16) ^ (at % 16)) as u8;
        at += 1;
    }
    orders
};

/// Entry c tells where xor with c moves each set of the low four bits of a byte. So entry c xor 4
/// does for the high four.
const BIT_ORDERS: [[u8; 16]; 8] = {
    let (mut orders, mut at) = ([[0; 16]; 8], 0);
    while at < 8 * 16 * 4 {
        let (constant, bits, bit) = (at / 64, at / 4 % 16, at % 4);
        orders[constant][bits] |= ((bits >> bit & 1) << (bit ^ constant)) as u8;
        at += 1;
    }
    orders
};

/// The largest smallest part of a split of `heap` in three that is less than `reach`.
#[inline(always)]
pub(super) fn last_part(heap: usize, reach: usize) -> usize {
    (heap / 3).min(reach - 1)
}

/// The mex of the next heap, whose `takes` leave three heaps, and whose `other` options are given by page.
pub(super) fn mex<S: Simd, T: Cell>(
    scanner: &Scanner<S, T>,
    takes: &[usize],
    rows: &Rows,
    reach: usize,
    other: impl Fn(usize) -> u128,
) -> Result<usize> {
    let vectors = ceiling(scanner.max).div_ceil(SPREAD);
    for first in (0..vectors).step_by(WINDOW) {
        let mut window = [[0; LANES]; WINDOW];
        let window = &mut window[..WINDOW.min(vectors)];
        for (page, options) in (2 * first..).zip(window.as_flattened_mut().as_chunks_mut().0) {
            *options = other(page).to_le_bytes();
        }
        for heap in rests(takes, scanner.cells.len(), 3) {
            scanner.watch.check()?;
            scanner.simd.vectorize(
                #[inline(always)]
                || add_splits(scanner, rows, heap, last_part(heap, reach), first, window),
            );
        }
        let bytes = window.as_flattened();
        if let Some(byte) = bytes.iter().position(|&options| options != u8::MAX) {
            return Ok(first * SPREAD + 8 * byte + bytes[byte].trailing_ones() as usize);
        }
    }
    Ok(vectors * SPREAD)
}

/// Adds to the `window`, which begins with vector `first`, the splits of `heap` with a part up to `last`.
#[inline(always)]
fn add_splits<S: Simd, T: Cell>(
    &Scanner { simd, cells, .. }: &Scanner<S, T>,
    rows: &Rows,
    heap: usize,
    last: usize,
    mut first: usize,
    mut window: &mut [[u8; LANES]],
) {
    // Rows leave out the split into halves, whose value is 0.
    for part in (2 - heap % 2..=last).step_by(2) {
        let value = cells[part].into() as usize;
        if let Some(options) = window.as_flattened_mut().get_mut((value / 8).wrapping_sub(first * LANES)) {
            *options |= 1 << (value % 8);
        }
    }
    for (part, &cell) in (1..).zip(&cells[1..=last]) {
        while part % BURST == 1 && (simd.load(&window[0]) ^ simd.splat(u8::MAX)).is_zero() {
            (first, window) = (first + 1, &mut window[1..]);
            if window.is_empty() {
                return;
            }
        }
        let (row, constant) = (&rows.get(heap - part).values, cell.into() as usize);
        let byte_order = simd.load_table(&BYTE_ORDERS[constant / 8 % 16]);
        let (low, high) =
            (simd.load_table(&BIT_ORDERS[constant % 8]), simd.load_table(&BIT_ORDERS[(constant % 8) ^ 4]));
        for (vector, options) in (first..).zip(&mut *window) {
            let page = (2 * vector) ^ (constant / PAGE);
            let bytes = simd.load_halves(row.page_bytes(page), row.page_bytes(page ^ 1)).look_up(byte_order);
            let moved = low.look_up(bytes & simd.splat(15)) | high.look_up(bytes.high_nibbles());
            *options = (simd.load(options) | moved).to_bytes();
        }
    }
}
