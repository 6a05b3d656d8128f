//! Lets other threads do most of the speculation.
//!
//! A probe that reaches far back needs none of the latest heaps, so its marks for the next few
//! *legs* of heaps can be made ahead of time, by whichever thread is free. The thread that picks the
//! values is left with the closer probes.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::plan::{Extent, Plan};
use super::plane::{Marks, Narrow, Probe, mark};
use crate::exact::table::simd::{LANES, Simd};

/// Work in a leg, in cycles, that hides the few cache misses of handing it over.
const AMPLE_CYCLES: usize = 10_000;

/// Work in a leg that only just repays them. Tests hand over the smallest legs too.
const LEAST_CYCLES: usize = if cfg!(test) { 1 } else { 500 };

pub(super) struct Relay<'a> {
    /// The place of the run's first heap in the ranks.
    start: usize,
    planes: usize,
    far: &'a [Probe],
    /// The probes that are neither far nor near.
    pub close: &'a [Probe],
    /// Heaps in a leg: a power of two that divides a batch.
    pub leg: usize,
    legs: usize,
    claimed: Padded<AtomicUsize>,
    /// Leg i uses slot i modulo their number.
    slots: Vec<Padded<Slot>>,
}

/// Keeps what different threads write on different cache lines.
#[repr(align(128))]
struct Padded<T>(T);

struct Slot {
    /// One more than the last leg that was finished here.
    finished: AtomicUsize,
    /// The usual planes of each block in turn.
    marks: Mutex<Vec<Marks>>,
}

impl<'a> Relay<'a> {
    /// A relay for a run that begins at `start` in the ranks, if it has enough far probes to share among `threads`.
    pub fn new(plan: &'a Plan, start: usize, extent: Extent, threads: usize) -> Option<Self> {
        let (slots, planes) = (threads + 1, plan.outlook.usual_planes);
        let distant = plan.split_probes(LANES).0;
        // A longer leg is cheaper to hand over, but fewer probes reach far enough for it.
        let leg_with = |cycles| {
            [2, 4, 8, 16].into_iter().map(|blocks| blocks * LANES).find(|&leg| {
                let far = plan.split_probes(slots * leg).0.len();
                leg <= extent.batch && far * planes * leg / LANES >= cycles && 3 * far >= distant.len()
            })
        };
        let leg = leg_with(AMPLE_CYCLES).or_else(|| leg_with(LEAST_CYCLES))?;
        let (far, close) = distant.split_at(plan.split_probes(slots * leg).0.len());
        let marks = vec![[0; LANES]; planes * leg / LANES];
        let slot = |_| Padded(Slot { finished: AtomicUsize::new(0), marks: Mutex::new(marks.clone()) });
        let (claimed, slots) = (Padded(AtomicUsize::new(0)), (0..slots).map(slot).collect());
        Some(Relay { start, planes, far, close, leg, legs: extent.heaps() / leg, claimed, slots })
    }

    /// Marks the next leg that nobody has claimed, unless it needs more heaps than `ranks`.
    pub fn run_leg<S: Simd, T: Narrow>(&self, simd: S, ranks: &[T]) -> bool {
        // Once a leg is in the table, its slot is free, and the far probes of the slot's next leg can run.
        let ready = self.legs.min((ranks.len() - self.start) / self.leg + self.slots.len());
        let Ok(leg) = self.claimed.0.fetch_update(Relaxed, Relaxed, |leg| (leg < ready).then_some(leg + 1)) else {
            return false;
        };
        let slot = &self.slots[leg % self.slots.len()].0;
        let mut marks = slot.marks.lock().unwrap_or_else(PoisonError::into_inner);
        marks.fill([0; LANES]);
        let (first, planes) = (self.start + leg * self.leg, self.planes);
        for (first, marks) in (first..).step_by(LANES).zip(marks.chunks_exact_mut(planes)) {
            mark(simd, ranks, first, self.far, 0..planes, marks);
        }
        drop(marks);
        slot.finished.store(leg + 1, Release);
        true
    }

    /// The marks of the leg that starts at the place `first`, if they are finished.
    pub fn marks(&self, first: usize) -> Option<MutexGuard<'_, Vec<Marks>>> {
        let leg = (first - self.start) / self.leg;
        let slot = &self.slots[leg % self.slots.len()].0;
        (slot.finished.load(Acquire) == leg + 1).then(|| slot.marks.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
