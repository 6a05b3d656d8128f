//! The sparse-space method: guess that no more heaps will be rare, and verify the guesses in bulk.
//!
//! The common options of a heap all come from the few rare heaps, so the least common value that
//! is no option is cheap to find. It is the mex unless a smaller rare value is missing too, which
//! verification rules out. When it cannot, the table rolls back and the dense method takes that heap.

pub(super) mod census;
mod plan;
mod plane;
mod relay;
mod run;
pub(super) mod space;
mod speculate;
mod tape;
mod verify;
mod witness;

use census::Census;
use plan::{Extent, Outlook, Plan};
use plane::Narrow;
use run::run;
use space::Space;
use verify::{STRIDE, Verifier};

use super::takes::Takes;
use crate::base::{Budget, Lease, Result};
use crate::exact::table::Values;
use crate::exact::table::simd::Simd;
use crate::exact::table::threads::threads_for;
use crate::exact::table::values::Cells;

/// Shorter tables are quick by any method, and say little about their space.
const LEAST_LEN: usize = 256;

/// The cost of planning a run, in cycles, apart from its probes.
const PLAN_CYCLES: usize = 40_000;

/// The most work in a batch, in cycles: enough to hide the cost of handing it to another thread.
const BATCH_CYCLES: usize = 1 << 18;

/// The most work in a run, in cycles: progress is reported between runs.
const RUN_CYCLES: usize = 1 << 28;

/// The most heaps in a run, whose ranks are kept beside their values.
const RUN_HEAPS: usize = 1 << 21;

/// The leader picks every value itself, so more threads than this would only wait for it.
const MOST_THREADS: usize = 8;

pub(super) struct Sparse<S> {
    simd: S,
    census: Census,
    verifiers: Vec<Verifier<S>>,
    /// The space, size of cell and length of table with which the verifiers began.
    schooling: Option<(Space, usize, usize)>,
    /// The start of the last run that added nothing. Another from there might do no better.
    stuck_at: Option<usize>,
    #[cfg(test)]
    pub work: super::tests::Work,
}

impl<S: Simd> Sparse<S> {
    pub fn new(simd: S, budget: &Budget) -> Self {
        Sparse {
            simd,
            census: Census::new(budget),
            verifiers: Vec::new(),
            schooling: None,
            stuck_at: None,
            #[cfg(test)]
            work: Default::default(),
        }
    }

    /// Whether no heap in the later half of a table of `len` heaps is rare.
    pub fn is_settled(&self, len: usize) -> bool {
        2 * self.census.quiet(len) > len
    }

    /// Does one run towards `len`, if that beats the `rival` cost of a heap by the dense method.
    /// Gives the length up to which that method must go on before this one is asked again.
    pub fn extend(
        &mut self,
        takes: &Takes,
        values: &mut Values,
        len: usize,
        rival: usize,
        budget: &Budget,
    ) -> Result<usize> {
        let applies = !takes.leaving_two.is_empty() && takes.leaving_three.is_empty() && values.len() >= LEAST_LEN;
        match values.cells_mut() {
            (Cells::U8(cells), lease) if applies => self.extend_cells(takes, cells, lease, len, rival, budget),
            (Cells::U16(cells), lease) if applies => self.extend_cells(takes, cells, lease, len, rival, budget),
            _ => Ok(next_review(values.len())),
        }
    }

    fn extend_cells<T: Narrow>(
        &mut self,
        takes: &Takes,
        cells: &mut Vec<T>,
        lease: &mut Lease,
        len: usize,
        rival: usize,
        budget: &Budget,
    ) -> Result<usize> {
        let start = cells.len();
        let Some(space) = self.census.update(takes, cells, budget)? else { return Ok(next_review(start)) };
        let rare = self.census.rare();
        let outlook = Outlook::new(takes, space, rare.len(), cells);
        let gap = expected_gap(rare, start);
        if !pays(outlook, gap, rival, takes) {
            return Ok(next_review(start));
        }
        let clear_of_rare = rare.last().unwrap_or(&0) + takes.most + 1;
        let earliest = clear_of_rare.max(start + usize::from(self.stuck_at == Some(start))).next_multiple_of(2);
        if start < earliest {
            return Ok(earliest);
        }

        let plan = Plan::new(takes, space, rare, outlook, cells, budget)?;
        let extent = extent(outlook, gap, start, len);
        let heaps = extent.heaps();
        let threads = threads_for(heaps.min(gap) * outlook.cycles, budget).min(MOST_THREADS);
        lease.make_room(cells, heaps + extent.next)?;
        self.engage::<T>(threads, space, start, budget);
        let outcome = run(self.simd, &plan, extent, &mut self.verifiers[..threads], cells, budget);
        self.census.skip_to(cells.len());
        self.stuck_at = (cells.len() == start).then_some(start);
        outcome?;
        let rolled_back = cells.len() < start + heaps;
        #[cfg(test)]
        {
            self.work.runs += 1;
            self.work.shared_runs += usize::from(threads > 1);
            self.work.roll_backs += usize::from(rolled_back);
        }
        Ok(cells.len() + usize::from(rolled_back))
    }

    /// Makes sure of a verifier for each thread, with witnesses that suit the table as it is now.
    fn engage<T>(&mut self, threads: usize, space: Space, start: usize, budget: &Budget) {
        // The frequent values drift, and a longer table has better witnesses to offer.
        let suits = |(old, size, since)| old == space && size == size_of::<T>() && start / 32 < since;
        if !self.schooling.is_some_and(suits) {
            self.verifiers.clear();
            self.schooling = Some((space, size_of::<T>(), start));
        }
        self.verifiers.resize_with(threads.max(self.verifiers.len()), || Verifier::new(self.simd, budget));
    }
}

/// When to look again for a space that pays. A look costs about as much as a few dense heaps.
fn next_review(len: usize) -> usize {
    len + (len / 16).clamp(LEAST_LEN / 2, 1 << 16)
}

/// How many heaps will probably pass before the next rare one, going by the last few.
fn expected_gap(rare: &[usize], len: usize) -> usize {
    let gaps = rare.iter().rev().take(8).zip(1..).map(|(heap, count)| (len - heap) / count);
    gaps.max().unwrap_or(len)
}

/// Whether speculating across a `gap` saves more than the roll-back at its end will cost.
fn pays(outlook: Outlook, gap: usize, rival: usize, takes: &Takes) -> bool {
    // Verification costs about as much as speculation. A roll-back wastes a batch, and the dense
    // method needs several times its usual cost to find its feet.
    let speculating = (2 * outlook.cycles).saturating_mul(gap + STRIDE);
    let rolling_back = rival.saturating_mul(8 * (takes.most + 2)).saturating_add(PLAN_CYCLES);
    speculating.saturating_add(rolling_back) < gap.saturating_mul(rival)
}

fn extent(outlook: Outlook, gap: usize, start: usize, len: usize) -> Extent {
    // A run may pass `len` a little, so that many short calls share one plan. It at most doubles
    // the table, after which the outlook is stale.
    let wanted = (len - start).max((start / 16).min(16 * PLAN_CYCLES / outlook.cycles));
    let heaps = wanted.min(start).min(RUN_CYCLES / outlook.cycles).clamp(1, RUN_HEAPS);
    let batch = (gap / 8).min(heaps / 8).min(BATCH_CYCLES / outlook.cycles).max(STRIDE);
    let batch = 1 << batch.ilog2();
    let next = len.saturating_sub(start + heaps).min(2 * heaps.min(gap)).min(RUN_HEAPS);
    Extent { batch, batches: heaps.div_ceil(batch), next }
}
