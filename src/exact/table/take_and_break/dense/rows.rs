//! The values of the splits in two of each recent heap: its *row*.
//!
//! A row is found once, and serves every take that leaves that heap to split, and every split in
//! three that has it as two of its parts. Most splits of the next few heaps have both parts in the
//! table already, so threads can start their rows side by side.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::scan::{Need, Scanner, ceiling};
use super::set::{PAGE, ValueSet};
use super::tally::Tally;
use crate::base::{Budget, Lease, Result};
use crate::exact::table::simd::Simd;
use crate::exact::table::threads::share;
use crate::exact::table::values::Cell;

#[derive(Default)]
pub(super) struct Row {
    pub values: ValueSet,
    /// No value below this is left out of `values`, once the row is finished.
    pub settled: usize,
    /// The smaller parts of the splits that are still to be scanned.
    unscanned: Range<usize>,
}

pub(super) struct Rows {
    /// The heap of the first row.
    first: usize,
    rows: VecDeque<Row>,
    /// The rows of the heaps before this one are finished.
    finished: usize,
    /// Old rows, kept for their memory.
    spare: Vec<Row>,
    tally: Tally,
    lease: Lease,
}

impl Rows {
    pub fn new(budget: &Budget) -> Self {
        let (rows, spare, tally) = Default::default();
        Rows { first: 0, rows, finished: 0, spare, tally, lease: budget.lease() }
    }

    /// The row of a heap that was last covered.
    #[inline(always)]
    pub fn get(&self, heap: usize) -> &Row {
        &self.rows[heap - self.first]
    }

    /// Whether there is a row, finished or not, for `heap`.
    pub fn has_started(&self, heap: usize) -> bool {
        heap < self.first + self.rows.len()
    }

    /// Finishes the rows of `heaps`, and forgets earlier ones. Splits whose smaller part is `reach`
    /// or more must add no value.
    #[inline(always)]
    pub fn cover<S: Simd, T: Cell>(
        &mut self,
        scanner: &Scanner<S, T>,
        heaps: Range<usize>,
        reach: usize,
        need: Need,
        budget: &Budget,
    ) -> Result<()> {
        self.start_at(heaps.start)?;
        while self.finished < heaps.end {
            if !self.has_started(self.finished) {
                self.start_row(reach)?;
            }
            let splits = self.rows[self.finished - self.first].unscanned.len();
            self.finish(scanner, self.finished, need)?;
            self.finished += 1;
            // Counted after the work, so that even the smallest budget makes progress.
            budget.spend(splits as u64 / 16)?;
        }
        Ok(())
    }

    /// Scans a finished row again, for all its values.
    #[cold]
    pub fn settle<S: Simd, T: Cell>(&mut self, scanner: &Scanner<S, T>, heap: usize, reach: usize) -> Result<()> {
        self.rows[heap - self.first].unscanned = smaller_parts(heap, reach);
        scanner.simd.vectorize(
            #[inline(always)]
            || self.finish(scanner, heap, Need::All),
        )?;
        self.rows[heap - self.first].settled = usize::MAX;
        Ok(())
    }

    /// Starts `count` more rows on as many `threads`, with the splits whose parts are in the table.
    pub fn start_ahead<S: Simd, T: Cell>(
        &mut self,
        scanner: &Scanner<S, T>,
        count: usize,
        need: Need,
        threads: usize,
        budget: &Budget,
    ) -> Result<()> {
        let (old, ceiling) = (self.rows.len(), ceiling(scanner.max));
        budget.afford((threads * (ceiling + ceiling / 8)) as u64)?;
        for index in old..old + count {
            self.start_row(usize::MAX)?;
            self.rows[index].values.widen(ceiling, &mut self.lease)?;
        }
        let queue = Mutex::new((self.first + old..).zip(self.rows.range_mut(old..)));
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = || {
            let mut tally = Tally { seen: vec![0; ceiling] };
            // Neighbouring rows share cache lines, so a thread fills a set of its own.
            let mut found = ValueSet::with_ceiling(ceiling);
            while let Some((heap, row)) = next() {
                scanner.watch.check()?;
                let known = (heap + 1).saturating_sub(scanner.cells.len()).clamp(1, row.unscanned.end);
                row.settled = scanner.simd.vectorize(
                    #[inline(always)]
                    || scanner.scan(heap, known..row.unscanned.end, need, &mut tally, &mut found),
                )?;
                (0..ceiling / PAGE).for_each(|page| row.values.add_page(page, found.page(page)));
                found.clear();
                row.unscanned.end = known;
            }
            Ok(())
        };
        share((1..threads).map(|_| work), work)?;
        budget.spend((count * scanner.cells.len() / 32) as u64)
    }

    #[inline(always)]
    fn start_at(&mut self, heap: usize) -> Result<()> {
        let stale = heap.checked_sub(self.first).map_or(self.rows.len(), |stale| stale.min(self.rows.len()));
        self.lease.make_room(&mut self.spare, stale)?;
        for _ in 0..stale {
            self.spare.extend(self.rows.pop_front());
        }
        self.first = heap;
        self.finished = if self.rows.is_empty() { heap } else { self.finished.max(heap) };
        Ok(())
    }

    #[inline(always)]
    fn start_row(&mut self, reach: usize) -> Result<()> {
        let mut row = match self.spare.pop() {
            Some(row) => row,
            // The queue doubles as it grows.
            None => self.lease.grow(2 * size_of::<Row>() as u64).map(|()| Row::default())?,
        };
        row.values.clear();
        (row.settled, row.unscanned) = (usize::MAX, smaller_parts(self.first + self.rows.len(), reach));
        self.rows.push_back(row);
        Ok(())
    }

    #[inline(always)]
    fn finish<S: Simd, T: Cell>(&mut self, scanner: &Scanner<S, T>, heap: usize, need: Need) -> Result<()> {
        let (row, ceiling) = (&mut self.rows[heap - self.first], ceiling(scanner.max));
        row.values.widen(ceiling, &mut self.lease)?;
        if self.tally.seen.len() < ceiling {
            self.lease.reserve(&mut self.tally.seen, ceiling)?;
            self.tally.seen.resize(ceiling, 0);
        }
        let settled = scanner.scan(heap, row.unscanned.clone(), need, &mut self.tally, &mut row.values)?;
        (row.settled, row.unscanned) = (row.settled.min(settled), 0..0);
        Ok(())
    }
}

fn smaller_parts(heap: usize, reach: usize) -> Range<usize> {
    1..heap.div_ceil(2).min(reach).max(1)
}
