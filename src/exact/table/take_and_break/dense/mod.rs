//! The dense method: each heap is the mex of all its options. It suits any code.

mod repetition;
mod rows;
mod scan;
mod set;
mod sieve;
mod tally;
mod triples;

use std::ops::Range;

use repetition::Repetition;
use rows::Rows;
use scan::{Need, Scanner, TALLIED_PER_VALUE, ceiling, sieve_pays};
use set::{PAGE, ValueSet};
use sieve::Sieve;

use super::takes::{Takes, rests};
use crate::base::{Budget, Lease, Result};
use crate::exact::table::Values;
use crate::exact::table::simd::Simd;
use crate::exact::table::threads::threads_for;
use crate::exact::table::values::{Cell, with_cells};

/// The fewest heaps for which it pays to prepare the sieve for the whole table.
const LEAST_SIFTED: usize = 16;

/// The most rows that are started ahead: by then the cost of starting threads is lost in the work.
const MOST_AHEAD: usize = 512;

pub(super) struct Dense<S> {
    simd: S,
    rows: Rows,
    sieve: Option<Sieve>,
    /// Options that are not splits, of the heap in hand.
    singles: ValueSet,
    lease: Lease,
    /// The largest value of the first `seen` heaps, and their repetition.
    max: usize,
    repetition: Option<Repetition>,
    seen: usize,
    /// The length of the table when a repetition was last looked for.
    searched: usize,
    /// The heap at which to think again of starting rows ahead.
    next_share: usize,
    #[cfg(test)]
    pub shared_rows: usize,
}

impl<S: Simd> Dense<S> {
    pub fn new(simd: S, budget: &Budget) -> Self {
        let (rows, singles, lease) = (Rows::new(budget), ValueSet::default(), budget.lease());
        Dense {
            simd,
            rows,
            sieve: None,
            singles,
            lease,
            max: 0,
            repetition: None,
            seen: 0,
            searched: 0,
            next_share: 0,
            #[cfg(test)]
            shared_rows: 0,
        }
    }

    /// Gives back the memory that grows with the table.
    pub fn release(&mut self, budget: &Budget) {
        *self = Dense { max: self.max, seen: self.seen, ..Dense::new(self.simd, budget) };
    }

    /// An estimate of the cost of a heap, when the table has `len`.
    pub fn cycles_per_heap(&self, len: usize) -> usize {
        let splits = (len / 2).min(self.reach());
        100 + splits.min(TALLIED_PER_VALUE * self.max) + if S::SHUFFLES { splits / 4 } else { splits }
    }

    pub fn look_for_repetition(&mut self, takes: &Takes, values: &Values, budget: &Budget) -> Result<()> {
        let splits = !(takes.leaving_two.is_empty() && takes.leaving_three.is_empty());
        self.catch_up(values);
        // Looking each time the table has grown by an eighth costs a few cycles a heap in all.
        if splits && self.repetition.is_none() && values.len() > self.searched + self.searched / 8 {
            self.repetition = with_cells!(values.cells(), cells => Repetition::find(cells, budget))?;
            self.searched = values.len();
        }
        Ok(())
    }

    pub fn extend(&mut self, takes: &Takes, values: &mut Values, len: usize, budget: &Budget) -> Result<()> {
        self.catch_up(values);
        self.simd.vectorize(
            #[inline(always)]
            || {
                while values.len() < len {
                    let value =
                        with_cells!(values.cells(), cells => self.next_value(takes, cells, len, budget))? as u32;
                    let repetition =
                        with_cells!(values.cells(), cells => self.repetition.filter(|it| it.admits(cells, value)));
                    values.push(value)?;
                    (self.max, self.repetition, self.seen) = (self.max.max(value as usize), repetition, values.len());
                    let parts = takes.leaving_three.len() * triples::last_part(self.seen, self.reach());
                    budget.spend((2 + takes.leaving_one.len() + takes.leaving_two.len() + parts) as u64)?;
                }
                Ok(())
            },
        )
    }

    /// Takes in the heaps that came from elsewhere.
    fn catch_up(&mut self, values: &Values) {
        if let Some(summary) = values.summary(self.seen..values.len()) {
            (self.max, self.repetition, self.seen) = (self.max.max(summary.max as usize), None, values.len());
        }
    }

    /// Splits whose smallest part is this or more add no option.
    fn reach(&self) -> usize {
        self.repetition.map_or(usize::MAX, Repetition::reach)
    }

    /// The value of the heap after `cells`, on the way to `len` heaps.
    #[inline(always)]
    fn next_value<T: Cell>(&mut self, takes: &Takes, cells: &[T], len: usize, budget: &Budget) -> Result<usize> {
        let (heap, reach) = (cells.len(), self.reach());
        self.collect_singles(takes, cells)?;
        let Some(heaps) = heaps_to_split(takes, heap, reach) else {
            return Ok(least_missing(|page| self.singles.page(page)));
        };

        let worthwhile = self.sieve.is_some() || len - heap + heaps.len() >= LEAST_SIFTED;
        let sifting = worthwhile && sieve_pays::<S>(self.max, (heap / 2).min(reach));
        if sifting {
            self.sieve.get_or_insert_default().update(cells, &mut self.lease)?;
        }
        let sieve = self.sieve.as_ref().filter(|_| sifting);
        let scanner = Scanner { simd: self.simd, cells, max: self.max, sieve, watch: budget.watch() };
        let need = match (takes.leaving_two.len(), takes.leaving_three.len()) {
            (1, 0) => Need::LeastMissing,
            (_, 0) => Need::UpToMax,
            _ => Need::All,
        };
        self.rows.cover(&scanner, heaps.clone(), reach, need, budget)?;
        if heap >= self.next_share && self.repetition.is_none() && !self.rows.has_started(heaps.end) {
            // The splits that must wait for the table to grow are left to one thread, so keep them few.
            let count = (heap / 32).min(MOST_AHEAD).min(len - heap - 1);
            let threads = threads_for(count.saturating_mul(self.cycles_per_heap(heap)), budget);
            self.next_share = heap + count;
            if threads > 1 {
                self.rows.start_ahead(&scanner, count, need, threads, budget)?;
                #[cfg(test)]
                {
                    self.shared_rows += count;
                }
            }
        }

        let value = mex(&scanner, takes, &self.singles, &self.rows, reach)?;
        let mut sure = true;
        for rest in rests(&takes.leaving_two, heap, 2) {
            if self.rows.get(rest).settled <= value {
                self.rows.settle(&scanner, rest, reach)?;
                sure = false;
            }
        }
        if sure { Ok(value) } else { mex(&scanner, takes, &self.singles, &self.rows, reach) }
    }

    #[inline(always)]
    fn collect_singles<T: Cell>(&mut self, takes: &Takes, cells: &[T]) -> Result<()> {
        let heap = cells.len();
        self.singles.widen(ceiling(self.max), &mut self.lease)?;
        self.singles.clear();
        let emptied = heap <= takes.most && takes.leaving_none.contains(&heap);
        let halved = takes.halving && rests(&takes.leaving_two, heap, 2).any(|rest| rest % 2 == 0);
        // Small values go through a register, since a table of them has no time for memory.
        let mut small = u64::from(emptied || halved);
        for rest in rests(&takes.leaving_one, heap, 1) {
            match cells[rest].into() {
                value @ ..64 => small |= 1 << value,
                value => self.singles.insert(value as usize),
            }
        }
        self.singles.add_page(0, small.into());
        Ok(())
    }
}

/// The least value that no move of the next heap has, going by the `singles` and the `rows`.
#[inline(always)]
fn mex<S: Simd, T: Cell>(
    scanner: &Scanner<S, T>,
    takes: &Takes,
    singles: &ValueSet,
    rows: &Rows,
    reach: usize,
) -> Result<usize> {
    let options = |page| {
        let rows = rests(&takes.leaving_two, scanner.cells.len(), 2).map(|rest| rows.get(rest));
        rows.fold(singles.page(page), |options, row| options | row.values.page(page))
    };
    if !takes.leaving_three.is_empty() {
        return triples::mex(scanner, &takes.leaving_three, rows, reach, options);
    }
    Ok(least_missing(options))
}

#[inline(always)]
fn least_missing(members: impl Fn(usize) -> u128) -> usize {
    let mut page = 0;
    loop {
        match members(page) {
            u128::MAX => page += 1,
            members => return page * PAGE + members.trailing_ones() as usize,
        }
    }
}

/// The heaps whose rows the moves of `heap` need, and those between them, unless no move splits it.
#[inline(always)]
fn heaps_to_split(takes: &Takes, heap: usize, reach: usize) -> Option<Range<usize>> {
    let ends = |takes: &[usize]| Some((heap.saturating_sub(*takes.last()?), heap.saturating_sub(*takes.first()?)));
    let twos = ends(&takes.leaving_two).map(|(least, most)| least..most + 1);
    let threes = ends(&takes.leaving_three).map(|(least, most)| least - triples::last_part(least, reach)..most);
    twos.into_iter().chain(threes).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
}
