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
use super::verify::STRIDE;
use crate::exact::table::simd::{LANES, Simd};

/// The least work in a leg, in cycles. Handing one over costs a few cache misses, about a thousand.
const LEAST_CYCLES: usize = if cfg!(test) { 1 } else { 4000 };

pub(super) struct Relay<'a> {
    plan: &'a Plan<'a>,
    far: &'a [Probe],
    /// The probes that are neither far nor near.
    pub close: &'a [Probe],
    /// Heaps in a leg: a power of two that divides a batch.
    leg: usize,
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
    /// A relay for a run, if it has enough far probes to share among `threads`.
    pub fn new(plan: &'a Plan, extent: Extent, threads: usize) -> Option<Self> {
        let (slots, planes) = (threads + 1, plan.outlook.usual_planes);
        let distant = plan.split_probes(LANES).0;
        let leg = [STRIDE / 2, STRIDE, 2 * STRIDE, 4 * STRIDE].into_iter().find(|&leg| {
            let far = plan.split_probes(slots * leg).0.len();
            leg <= extent.batch && far * planes * leg / LANES >= LEAST_CYCLES && 3 * far >= distant.len()
        })?;
        let (far, close) = distant.split_at(plan.split_probes(slots * leg).0.len());
        let marks = vec![[0; LANES]; planes * leg / LANES];
        let slot = |_| Padded(Slot { finished: AtomicUsize::new(0), marks: Mutex::new(marks.clone()) });
        let (claimed, slots) = (Padded(AtomicUsize::new(0)), (0..slots).map(slot).collect());
        Some(Relay { plan, far, close, leg, legs: extent.heaps() / leg, claimed, slots })
    }

    /// Marks the next leg that nobody has claimed, unless it needs more heaps than `cells`.
    pub fn run_leg<S: Simd, T: Narrow>(&self, simd: S, cells: &[T]) -> bool {
        // Once a leg is in the table, its slot is free, and the far probes of the slot's next leg can run.
        let ready = self.legs.min((cells.len() - self.plan.start) / self.leg + self.slots.len());
        let Ok(leg) = self.claimed.0.fetch_update(Relaxed, Relaxed, |leg| (leg < ready).then_some(leg + 1)) else {
            return false;
        };
        let slot = &self.slots[leg % self.slots.len()].0;
        let mut marks = slot.marks.lock().unwrap_or_else(PoisonError::into_inner);
        marks.fill([0; LANES]);
        let (first, planes) = (self.plan.start + leg * self.leg, self.plan.usual_planes());
        simd.vectorize(
            #[inline(always)]
            || {
                for (first, marks) in (first..).step_by(LANES).zip(marks.chunks_exact_mut(planes.len())) {
                    mark(simd, cells, first, self.far, planes, marks);
                }
            },
        );
        drop(marks);
        slot.finished.store(leg + 1, Release);
        true
    }

    /// The marks of the leg that starts at the heap `first`, if they are finished.
    pub fn marks(&self, first: usize) -> Option<MutexGuard<'_, Vec<Marks>>> {
        let leg = (first - self.plan.start) / self.leg;
        let slot = &self.slots[leg % self.slots.len()].0;
        (slot.finished.load(Acquire) == leg + 1).then(|| slot.marks.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
