//! Finds the values of the unequal splits of one heap in two.
//!
//! The first few thousand splits give most values, and are tallied. The rest go through the sieve.

use std::ops::Range;

use super::set::{PAGE, ValueSet};
use super::sieve::{BANK, STRETCH, Sieve};
use super::tally::{Tally, splits};
use crate::base::{Result, Watch};
use crate::exact::table::simd::Simd;
use crate::exact::table::values::Cell;

/// Splits tallied for each value of the game. By then about one split in fifty has a new value,
/// which is where the sieve becomes faster.
pub(super) const TALLIED_PER_VALUE: usize = 8;

/// Missing values kept in play beyond those that the scan itself is expected to find: other moves
/// may give them.
const SPARE: usize = 4;

/// Stretches between two looks at the clock: a few milliseconds at most.
const STRETCHES_PER_CHECK: usize = 1 << 10;

/// Which values a scan must settle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    /// Those up to the first few that are missing.
    LeastMissing,
    /// Those up to the largest in the table.
    UpToMax,
    All,
}

/// What all scans share, on any thread, while the table stays as it is.
#[derive(Clone, Copy)]
pub(super) struct Scanner<'a, S, T> {
    pub simd: S,
    pub cells: &'a [T],
    /// The largest of `cells`.
    pub max: usize,
    /// Without it, every split is tallied.
    pub sieve: Option<&'a Sieve>,
    pub watch: &'a Watch,
}

/// The least power of two, and multiple of the page, above every xor of values up to `max`.
pub(super) fn ceiling(max: usize) -> usize {
    (max + 1).next_power_of_two().max(PAGE)
}

/// Whether the sieve beats the tally on this many `splits`.
pub(super) fn sieve_pays<S: Simd>(max: usize, splits: usize) -> bool {
    // A pass over one bank costs about a quarter of a tally.
    S::SHUFFLES && max < 4 * BANK * PAGE && splits >= TALLIED_PER_VALUE * max + STRETCH
}

impl<S: Simd, T: Cell> Scanner<'_, S, T> {
    /// Adds to `found` values of the splits of `heap` whose smaller part is among `parts`. Gives a
    /// bound below which it has added them all. The set and the tally must reach the ceiling.
    #[inline(always)]
    pub fn scan(
        &self,
        heap: usize,
        parts: Range<usize>,
        need: Need,
        tally: &mut Tally,
        found: &mut ValueSet,
    ) -> Result<usize> {
        if parts.is_empty() {
            return Ok(usize::MAX);
        }
        if self.max < 32 && parts.len() < 2 * STRETCH {
            // These fit a machine word, and the compiler shifts eight at a time.
            found.add_page(0, splits(self.cells, heap, parts).fold(0u32, |word, value| word | 1 << value).into());
            return Ok(usize::MAX);
        }
        let sieve = self.sieve.filter(|_| sieve_pays::<S>(self.max, parts.len()));
        let (whole, ragged) = (parts.len() / STRETCH, parts.len() % STRETCH);
        let tallied = if sieve.is_some() {
            ((TALLIED_PER_VALUE * self.max + STRETCH / 2).saturating_sub(ragged) / STRETCH).min(whole)
        } else {
            whole
        };

        tally.note(self.cells, heap, parts.start..parts.start + ragged);
        let mut firsts = scattered(whole).map(|index| parts.start + ragged + index * STRETCH);
        for (count, first) in (1..).zip(firsts.by_ref().take(tallied)) {
            tally.note(self.cells, heap, first..first + STRETCH);
            if let Err(error) = self.check(count) {
                tally.seen.fill(0);
                return Err(error);
            }
        }
        tally.drain_into(self.simd, found);
        let Some(sieve) = sieve else { return Ok(usize::MAX) };

        let all = ceiling(self.max) / PAGE;
        let mut end = if need == Need::All { all } else { all.min((self.max + 1) / PAGE + 1) };
        // Splits before `parts` are scanned later, and small parts often give values that no others do.
        let spare = SPARE + parts.start / 16;
        let mut start = 0;
        while start < end {
            let mut pages = start..end.min(start + BANK);
            for (count, first) in (1..).zip(firsts.clone()) {
                pages.start += pages.clone().take_while(|&page| found.page(page) == u128::MAX).count();
                if pages.is_empty() {
                    break;
                }
                let hits = sieve.sift(self.simd, heap, first, pages.clone(), found);
                if need == Need::LeastMissing {
                    // Hits get rarer as the scan goes on: half the present rate errs on the safe side.
                    let expected = (hits + 1) * (whole - tallied - count) / 2;
                    end = pages_holding(found, expected + spare, end);
                    pages.end = pages.end.min(end);
                }
                self.check(count)?;
            }
            start += BANK;
        }
        Ok(if end == all { usize::MAX } else { end * PAGE })
    }

    #[inline(always)]
    fn check(&self, stretches: usize) -> Result<()> {
        if stretches.is_multiple_of(STRETCHES_PER_CHECK) { self.watch.check() } else { Ok(()) }
    }
}

/// How many pages, up to `most`, it takes to hold the first `count` values that `found` lacks.
#[inline(always)]
fn pages_holding(found: &ValueSet, count: usize, most: usize) -> usize {
    let mut missing = 0;
    for page in 0..most {
        missing += found.page(page).count_zeros() as usize;
        if missing >= count {
            return page + 1;
        }
    }
    most
}

/// The numbers below `count`, in the order of their bits reversed. The frequent values drift along
/// the table, so stretches far apart give more different values than neighbours do.
#[inline(always)]
fn scattered(count: usize) -> impl Iterator<Item = usize> + Clone {
    let bits = count.next_power_of_two().ilog2();
    (0..1usize << bits).map(move |index| index.reverse_bits().rotate_left(bits)).filter(move |&index| index < count)
}
