//! The values of a block's options.
//!
//! An option in an earlier block is marked at once, in a set of bits for each lane. A move whose
//! options may lie in the block itself is kept as a row of heaps, and looked up when the values are
//! worked out in order.

use super::registers::Registers;
use super::sleepers::Sleepers;
use super::{LANES, Row, Step, require};
use crate::base::{Budget, Lease};
use crate::exact::table::Values;
use crate::exact::table::values::{Cell, Cells, with_cells};
use crate::rules::compile::Reg;

/// More rows than this would leave the cache, and lanes would gain nothing.
const MOST_KEPT: usize = 4 * LANES;
/// Each block clears a row for every 32 values, which must stay a small part of its work.
const WIDEST_VALUE: u32 = 1 << 16;
const NO_MOVE: i32 = -1;

pub(super) struct Marks {
    start: i32,
    count: usize,
    /// Row i has, in each lane, a bit for each of the values from 32·i on.
    seen: Vec<Row>,
    /// Rows of lone options, and of the parts of sums, with `NO_MOVE` in some lanes.
    lone: Kept,
    parts: Kept,
    /// How many of those rows each sum has.
    sums: Vec<usize>,
    /// The bits of all the values so far, and how many heaps that covers.
    all_bits: u32,
    scanned: usize,
    scratch: Box<Row>,
    lease: Lease,
}

/// Rows that are reused from block to block.
#[derive(Default)]
struct Kept {
    rows: Vec<Row>,
    len: usize,
}

impl Kept {
    fn next(&mut self, lease: &mut Lease) -> Step<&mut [i32; LANES]> {
        require(self.len < MOST_KEPT)?;
        if self.len == self.rows.len() {
            lease.push(&mut self.rows, Row([0; LANES]))?;
        }
        self.len += 1;
        Ok(&mut self.rows[self.len - 1].0)
    }
}

/// The heaps of the lanes that move, and `NO_MOVE` elsewhere. It gives the highest of them, and gives
/// up on one that is not smaller than its lane's heap.
#[inline(always)]
fn moving(
    to: &mut [i32; LANES],
    heaps: &[i32; LANES],
    own: &[i32; LANES],
    is_moving: impl Fn(usize) -> bool,
) -> Step<i32> {
    let (mut highest, mut descent) = (NO_MOVE, i32::MAX);
    for lane in 0..LANES {
        to[lane] = if is_moving(lane) { heaps[lane].max(NO_MOVE) } else { NO_MOVE };
        (highest, descent) = (highest.max(to[lane]), descent.min(own[lane] - to[lane]));
    }
    require(descent > 0).map(|()| highest)
}

#[inline(always)]
fn value_of<T: Cell>(cells: &[T], heap: i32) -> u32 {
    cells.get(heap as usize).map_or(0, |cell| (*cell).into())
}

impl Marks {
    pub fn new(budget: &Budget) -> Marks {
        let (lone, parts, scratch) = (Kept::default(), Kept::default(), Box::new(Row([0; LANES])));
        Marks {
            start: 0,
            count: 0,
            seen: Vec::new(),
            lone,
            parts,
            sums: Vec::new(),
            all_bits: 0,
            scanned: 0,
            scratch,
            lease: budget.lease(),
        }
    }

    pub fn begin(&mut self, values: &Values, count: usize) -> Step {
        values.for_each(self.scanned..values.len(), |value| self.all_bits |= value);
        (self.start, self.count, self.scanned) = (values.len() as i32, count, values.len());
        (self.lone.len, self.parts.len) = (0, 0);
        self.sums.clear();
        self.seen.clear();
        require(self.all_bits < WIDEST_VALUE)?;
        self.widen()
    }

    /// Makes room for any xor of the values so far.
    fn widen(&mut self) -> Step {
        let rows = (self.all_bits as usize + 1).next_power_of_two().div_ceil(32);
        self.lease.reserve(&mut self.seen, rows)?;
        self.seen.resize(rows, Row([0; LANES]));
        Ok(())
    }

    #[inline(always)]
    pub fn lone(&mut self, heap: Reg, registers: &mut Registers, lanes: &Sleepers, values: &Values) -> Step {
        let (bounds, wake, threshold) = (registers.bounds(heap), lanes.row(), lanes.threshold());
        match bounds.uniform() {
            _ if bounds.high < 0 => return Ok(()),
            Some(heap) if heap < i64::from(self.start) => {
                let value = values.get(heap as usize);
                let (seen, bit) = (&mut self.seen[value as usize / 32].0, 1 << (value % 32));
                seen.iter_mut().zip(wake).for_each(|(seen, wake)| *seen |= if *wake <= threshold { bit } else { 0 });
                return Ok(());
            }
            _ => {}
        }
        registers.spread(heap)?;
        registers.spread(0)?;
        let row = self.lone.next(&mut self.lease)?;
        if moving(row, registers.row(heap), registers.row(0), |lane| wake[lane] <= threshold)? < self.start {
            with_cells!(values.cells(), cells => gather(&mut self.scratch.0, row, cells, |_, value| value));
            mark(&mut self.seen, &self.scratch.0, row);
            self.lone.len -= 1;
        }
        Ok(())
    }

    /// A move to these heaps, each of which counts (true) or cancels against a copy.
    #[inline(always)]
    pub fn sum(&mut self, heaps: &[(Reg, bool)], registers: &mut Registers, lanes: &Sleepers, values: &Values) -> Step {
        let (wake, threshold, first) = (lanes.row(), lanes.threshold(), self.parts.len);
        registers.spread(0)?;
        // A sum's first row only tells which lanes move.
        let is_move = self.parts.next(&mut self.lease)?;
        is_move.iter_mut().zip(wake).for_each(|(it, wake)| *it = if *wake <= threshold { 0 } else { NO_MOVE });
        for (heap, _) in heaps {
            registers.spread(*heap)?;
            is_move.iter_mut().zip(registers.row(*heap)).for_each(|(it, heap)| *it |= heap >> 31);
        }
        self.scratch.0 = *is_move;
        let mut highest = NO_MOVE;
        for (heap, counts) in heaps {
            let row = self.parts.next(&mut self.lease)?;
            let reach = moving(row, registers.row(*heap), registers.row(0), |lane| self.scratch.0[lane] == 0)?;
            if *counts { highest = highest.max(reach) } else { self.parts.len -= 1 }
        }
        if highest >= self.start {
            self.sums.push(self.parts.len - first);
            return Ok(());
        }
        self.scratch.0.fill(0);
        for row in &self.parts.rows[first + 1..self.parts.len] {
            with_cells!(values.cells(), cells => gather(&mut self.scratch.0, &row.0, cells, |total, value| total ^ value));
        }
        mark(&mut self.seen, &self.scratch.0, &self.parts.rows[first].0);
        self.parts.len = first;
        Ok(())
    }

    /// Appends the block's values.
    #[inline(always)]
    pub fn finish(&mut self, values: &mut Values) -> Step {
        let mut lane = if self.sums.is_empty() && self.seen.len() == 1 { self.finish_small(values)? } else { 0 };
        while lane < self.count {
            let value = with_cells!(values.cells(), cells => self.mex(cells, lane));
            values.push(value)?;
            if value as usize >= 32 * self.seen.len() {
                self.all_bits |= value;
                self.widen()?;
            }
            lane += 1;
        }
        Ok(())
    }

    #[inline(always)]
    fn mex<T: Cell>(&mut self, cells: &[T], lane: usize) -> u32 {
        let mut see = |value: u32| self.seen[value as usize / 32].0[lane] |= 1 << (value % 32);
        let options = self.lone.rows[..self.lone.len].iter().map(|row| row.0[lane]);
        options.filter(|heap| *heap != NO_MOVE).for_each(|heap| see(value_of(cells, heap)));
        let mut rows = &self.parts.rows[..];
        for size in &self.sums {
            if rows[0].0[lane] != NO_MOVE {
                see(rows[1..*size].iter().fold(0, |total, row| total ^ value_of(cells, row.0[lane])));
            }
            rows = &rows[*size..];
        }
        let full = self.seen.iter().take_while(|row| row.0[lane] == -1).count();
        32 * full as u32 + self.seen.get(full).map_or(0, |row| row.0[lane].trailing_ones())
    }

    /// The common case of lone options and values below 32, in which each heap waits for those just
    /// before it, so every cycle counts. It gives how many lanes it has done.
    #[inline(always)]
    fn finish_small(&mut self, values: &mut Values) -> Step<usize> {
        let (Cells::U8(cells), lease) = values.cells_mut() else { return Ok(0) };
        lease.make_room(cells, self.count)?;
        let start = cells.len();
        cells.resize(start + self.count, 0);
        let (rows, table) = (&self.lone.rows[..self.lone.len], &mut cells[..]);
        let mut done = 0;
        for (lane, seen) in self.seen[0].0.iter().enumerate().take(self.count) {
            let bit = |row: &Row| table.get(row.0[lane] as usize).map_or(0, |value| 1u32.wrapping_shl((*value).into()));
            let value = rows.iter().fold(*seen as u32, |seen, row| seen | bit(row)).trailing_ones();
            if value == 32 {
                break;
            }
            table[start + lane] = value as u8;
            done += 1;
        }
        cells.truncate(start + done);
        Ok(done)
    }
}

/// Combines each lane of `to` with the value of its heap, or with 0 where it has no move.
#[inline(always)]
fn gather<T: Cell>(to: &mut [i32; LANES], heaps: &[i32; LANES], cells: &[T], combine: impl Fn(i32, i32) -> i32) {
    to.iter_mut().zip(heaps).for_each(|(to, heap)| *to = combine(*to, value_of(cells, *heap) as i32));
}

#[inline(always)]
fn mark(seen: &mut [Row], values: &[i32; LANES], moves: &[i32; LANES]) {
    let bit = |lane: usize| i32::from(moves[lane] != NO_MOVE) << (values[lane] & 31);
    match seen {
        [only] => (0..LANES).for_each(|lane| only.0[lane] |= bit(lane)),
        _ => (0..LANES).for_each(|lane| seen[values[lane] as usize / 32].0[lane] |= bit(lane)),
    }
}
