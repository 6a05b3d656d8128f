//! One run: the calling thread speculates, and every thread verifies the batches behind it.
//!
//! No job belongs to a thread. The leader does whatever no helper has claimed, so one thread alone
//! runs the same code, and the values never depend on who did what.

use std::mem::{self, MaybeUninit};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;
use std::{hint, thread};

use super::super::CYCLES_PER_STEP;
use super::plan::{Extent, Plan};
use super::plane::{Marks, Narrow, Probe};
use super::relay::Relay;
use super::speculate::Speculator;
use super::tape::{Tape, Writer, with_tape};
use super::verify::Verifier;
use crate::base::{Budget, Result, Watch};
use crate::exact::table::simd::{LANES, Simd};
use crate::exact::table::threads::share;

/// The smallest page of memory on common systems.
const PAGE_BYTES: usize = 4096;

/// Extends `cells`, which have room for this run and the next, by the `extent`, or up to the first heap that speculation gets
/// wrong. There is a thread for each of the `verifiers`. The cells are true after an error too.
pub(super) fn run<S: Simd, T: Narrow>(
    simd: S,
    plan: &Plan,
    extent: Extent,
    verifiers: &mut [Verifier<S>],
    cells: &mut Vec<T>,
    budget: &Budget,
) -> Result<()> {
    let mut lease = budget.lease();
    let mut ranks = simd.vectorize(
        #[inline(always)]
        || plan.ranks(cells, extent.heaps(), &mut lease),
    )?;
    let relay = (verifiers.len() > 1).then(|| Relay::new(plan, ranks.len(), extent, verifiers.len())).flatten();
    let (own, others) = verifiers.split_first_mut().expect("the calling thread has a verifier");
    let (right, outcome) = with_tape(cells, extent.heaps(), |cells, cell_writer, rest| {
        with_tape(&mut ranks, extent.heaps(), |ranks, rank_writer, _| {
            let crew = &Crew {
                simd,
                plan,
                extent,
                cells,
                ranks,
                relay,
                watch: budget.watch(),
                claimed: AtomicUsize::new(plan.start),
                doubt: AtomicUsize::new(usize::MAX),
                dismissed: AtomicBool::new(false),
            };
            let speculator = Speculator::new(simd, plan, rank_writer.cells());
            let leader = Leader { speculator, cells: cell_writer, ranks: rank_writer };
            let (count, mut next_run) = (others.len(), &mut rest[..extent.next]);
            let helpers = others.iter_mut().map(|verifier| {
                let untouched = mem::take(&mut next_run);
                || crew.help(verifier, untouched)
            });
            let outcome = share(helpers, || crew.lead(leader, own, count, budget));
            (crew.claimed.load(Relaxed).min(crew.doubt.load(Relaxed)), outcome)
        })
    });
    cells.truncate(right);
    outcome
}

/// What only the calling thread has.
struct Leader<'a, S, T> {
    speculator: Speculator<'a, S, T>,
    cells: Writer<'a, T>,
    ranks: Writer<'a, T>,
}

struct Crew<'a, S, T> {
    simd: S,
    plan: &'a Plan<'a>,
    extent: Extent,
    cells: &'a Tape<'a, T>,
    ranks: &'a Tape<'a, T>,
    relay: Option<Relay<'a>>,
    watch: &'a Watch,
    /// Each heap before this one is verified, or will be, or is not before `doubt`.
    claimed: AtomicUsize,
    /// The first heap that is wrong, or whose verification was given up.
    doubt: AtomicUsize,
    dismissed: AtomicBool,
}

/// Dismisses the crew when any thread leaves, even by a panic, so that none waits for it in vain.
struct Dismissal<'a>(&'a AtomicBool);

impl Drop for Dismissal<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

impl<S: Simd, T: Narrow> Crew<'_, S, T> {
    fn lead(
        &self,
        mut leader: Leader<S, T>,
        verifier: &mut Verifier<S>,
        helpers: usize,
        budget: &Budget,
    ) -> Result<()> {
        let _dismissal = Dismissal(&self.dismissed);
        let steps = (self.extent.batch * self.plan.outlook.cycles / CYCLES_PER_STEP) as u64;
        let mut spent = Ok(());
        for _ in 0..self.extent.batches {
            self.speculate_batch(&mut leader);
            // Four batches for each helper outlast its naps. More would only add to a roll-back.
            while self.verify_batch(verifier, 4 * helpers)? {}
            spent = budget.spend(steps);
            if spent.is_err() || self.doubt.load(Relaxed) != usize::MAX || self.dismissed.load(Relaxed) {
                break;
            }
        }
        while self.verify_batch(verifier, 0)? {}
        spent
    }

    /// With nothing else to do, a helper has the system map the `untouched` cells of the next run.
    /// In the fastest games that is a tenth of the leader's time.
    fn help(&self, verifier: &mut Verifier<S>, untouched: &mut [MaybeUninit<T>]) -> Result<()> {
        let _dismissal = Dismissal(&self.dismissed);
        let (mut pages, mut idle) = (untouched.iter_mut().step_by(PAGE_BYTES / size_of::<T>()), 0);
        while !self.dismissed.load(Relaxed) {
            let run_leg = |relay: &Relay| relay.run_leg(self.simd, self.ranks.published());
            if self.verify_batch(verifier, 0)? || self.relay.as_ref().is_some_and(run_leg) {
                idle = 0;
            } else if let Some(cell) = pages.next() {
                cell.write(T::default());
            } else {
                self.wait(&mut idle);
            }
        }
        Ok(())
    }

    fn speculate_batch(&self, leader: &mut Leader<S, T>) {
        let Some(relay) = &self.relay else {
            let blank = vec![[0; LANES]; self.plan.outlook.usual_planes];
            return self.speculate(leader, self.plan.split_probes(LANES).0, &blank, self.extent.batch);
        };
        let (end, mut idle) = (leader.ranks.cells().len() + self.extent.batch, 0);
        while leader.ranks.cells().len() < end && !self.dismissed.load(Relaxed) {
            if let Some(marks) = relay.marks(leader.ranks.cells().len()) {
                self.speculate(leader, relay.close, &marks, relay.leg);
                idle = 0;
            } else if !relay.run_leg(self.simd, leader.ranks.cells()) {
                self.wait(&mut idle);
            }
        }
    }

    /// Adds `heaps` heaps. The `given` marks are those of each block in turn, over and over.
    fn speculate(&self, leader: &mut Leader<S, T>, probes: &[Probe], given: &[Marks], heaps: usize) {
        let Leader { speculator, cells, ranks } = leader;
        self.simd.vectorize(
            #[inline(always)]
            || {
                for given in given.chunks_exact(self.plan.outlook.usual_planes).cycle().take(heaps / LANES) {
                    let block = speculator.block(ranks.cells(), probes, given);
                    cells.append(block[0]);
                    ranks.append(block[1]);
                }
            },
        );
        if let Some(place) = speculator.overflow {
            self.doubt.fetch_min(place + cells.cells().len() - ranks.cells().len(), Relaxed);
        }
        ranks.publish();
        cells.publish();
    }

    /// Verifies the next batch, if more than `backlog` are waiting.
    fn verify_batch(&self, verifier: &mut Verifier<S>, backlog: usize) -> Result<bool> {
        let (cells, batch) = (self.cells.published(), self.extent.batch);
        let waiting = |first| first + (backlog + 1) * batch <= cells.len() && first < self.doubt.load(Relaxed);
        let Ok(first) = self.claimed.fetch_update(Relaxed, Relaxed, |first| waiting(first).then_some(first + batch))
        else {
            return Ok(false);
        };
        let wrong = verifier.first_wrong(self.plan, cells, first..first + batch, self.watch);
        if let Some(heap) = *wrong.as_ref().unwrap_or(&Some(first)) {
            self.doubt.fetch_min(heap, Relaxed);
        }
        wrong.map(|_| true)
    }

    /// Waits a little, and longer the more often this thread has been `idle` in a row. The legs of a
    /// relay come within microseconds, sooner than a sleeper wakes; batches can wait for a nap.
    fn wait(&self, idle: &mut u32) {
        *idle = idle.saturating_add(1);
        match *idle {
            ..256 => hint::spin_loop(),
            256..1024 if self.relay.is_some() => thread::yield_now(),
            _ => thread::sleep(Duration::from_micros(50)),
        }
    }
}
