//! Checks a guess: every rare value below it must be an option.
//!
//! A rare value is nearly always an option many times over, so a short list of *witnesses*, probes
//! that have served before, covers a plane for many heaps at once. For each *straggler* that is left
//! a search finds new witnesses, and the best of them joins the list. If there is none, the guess is wrong.

use std::ops::Range;

use super::plan::Plan;
use super::plane::{Marks, Narrow, PLANE, Probe, confine};
use super::space::{Class, Space};
use super::witness::find_witnesses;
use crate::base::{Budget, Lease, Result, Watch};
use crate::exact::table::simd::{LANES, Simd, Vector};

/// Blocks that share each witness. More would wait longer for the last of their heaps.
const ABREAST: usize = 4;

/// Ranges of heaps to verify are multiples of this.
pub(super) const STRIDE: usize = ABREAST * LANES;

/// Heaps on which new witnesses are compared: enough to tell good from bad, and few enough to be quick.
const SPAN: usize = 8 * STRIDE;

/// Witnesses tried between two tests for the end.
const BURST: usize = 8;

/// Witnesses that a straggler offers, of which one is kept.
const CANDIDATES: usize = 6;

/// The longest list. Beyond it, running through the list would cost more than a search.
const MOST_WITNESSES: usize = 1 << 13;

/// One thread's witnesses. They are true moves whatever becomes of a guess, so they outlive a run.
pub(super) struct Verifier<S> {
    simd: S,
    planes: Vec<RarePlane>,
    lease: Lease,
}

/// The eight values differ only in their low four bits, so a shuffle can look them up as they are.
struct RarePlane {
    /// As a pattern, what to xor with a value of the plane to get its place in `bits`.
    origin: u32,
    bits: [u8; 16],
    /// The multiples of 16 that the values follow at even and odd heaps, as a pattern.
    floor: u32,
    /// At even and odd heaps, entry i has the bits of the values up to the floor plus i.
    up_to: [[u8; 16]; 2],
    /// Their patterns include the origin of the plane.
    witnesses: Vec<Probe>,
}

impl<S: Simd> Verifier<S> {
    pub fn new(simd: S, budget: &Budget) -> Self {
        Verifier { simd, planes: Vec::new(), lease: budget.lease() }
    }

    /// The first of `heaps` whose guess is wrong, given that all before it are right.
    pub fn first_wrong<T: Narrow>(
        &mut self,
        plan: &Plan,
        cells: &[T],
        heaps: Range<usize>,
        watch: &Watch,
    ) -> Result<Option<usize>> {
        self.simd.vectorize(
            #[inline(always)]
            || {
                for first in heaps.clone().step_by(SPAN) {
                    let span = first..heaps.end.min(first + SPAN);
                    let top = cells[span.clone()].iter().fold(T::default(), |top, &cell| top.max(cell));
                    let planes = plan.space.highest_rank_up_to(top.into()) as usize / PLANE + 1;
                    let mut right = span.end;
                    for index in 0..planes {
                        right = self.verify_plane(plan, cells, span.clone(), index, right, watch)?;
                    }
                    if right < span.end {
                        return Ok(Some(right));
                    }
                }
                Ok(None)
            },
        )
    }

    /// The first heap of `span` that lacks a value of this plane, or `end` if that is smaller.
    #[inline(always)]
    fn verify_plane<T: Narrow>(
        &mut self,
        plan: &Plan,
        cells: &[T],
        span: Range<usize>,
        index: usize,
        end: usize,
        watch: &Watch,
    ) -> Result<usize> {
        if index == self.planes.len() {
            self.lease.push(&mut self.planes, RarePlane::new::<T>(plan.space, index))?;
        }
        let (simd, rare) = (self.simd, &mut self.planes[index]);
        let mut wanted = [[0; LANES]; SPAN / LANES];
        let wanted = &mut wanted[..span.len() / LANES];
        let covered = simd.vectorize_apart(
            #[inline(always)]
            || {
                let mut covered = true;
                for (first, wanted) in span.clone().step_by(STRIDE).zip(wanted.as_chunks_mut().0) {
                    covered &= rare.cover(simd, cells, first, wanted);
                }
                covered
            },
        );
        if covered {
            return Ok(end);
        }

        let mut candidates = Vec::with_capacity(CANDIDATES);
        for heap in span.start..end {
            while let missing @ 1.. = wanted.as_flattened()[heap - span.start] {
                let bit = missing.trailing_zeros();
                let value = plan.space.value(Class::Rare, (PLANE * index) as u32 + bit, heap);
                let room = if rare.witnesses.len() < MOST_WITNESSES { CANDIDATES } else { 0 };
                if !find_witnesses(simd, plan, &cells[..heap], T::from_value(value), room, &mut candidates, watch)? {
                    return Ok(heap);
                }
                if let Some(witness) = rare.adopt(simd, cells, span.start, &candidates, wanted) {
                    self.lease.push(&mut rare.witnesses, witness)?;
                }
                wanted.as_flattened_mut()[heap - span.start] &= !(1 << bit);
            }
        }
        Ok(end)
    }
}

impl RarePlane {
    fn new<T: Narrow>(space: Space, index: usize) -> Self {
        let value = |bit: usize, heap| space.value(Class::Rare, (PLANE * index + bit) as u32, heap);
        let up_to = |heap, i| (0..PLANE).filter(|&bit| value(bit, heap) as usize % 16 <= i).map(|bit| 1 << bit).sum();
        let mut bits = [0; 16];
        for bit in 0..PLANE {
            bits[value(bit, 0) as usize % 16] = 1 << bit;
        }
        let origin = value(0, 0) & !15;
        RarePlane {
            origin: T::pattern(origin, origin ^ value(0, 0) ^ value(0, 1)),
            bits,
            floor: T::pattern(value(0, 0) & !15, value(0, 1) & !15),
            up_to: [0, 1].map(|heap| std::array::from_fn(|i| up_to(heap, i))),
            witnesses: Vec::new(),
        }
    }

    /// The values of the plane that are below the guesses in `block`.
    #[inline(always)]
    fn below<S: Simd, T: Narrow>(&self, simd: S, block: &[T; LANES]) -> S::Vector {
        let excess = T::excess(simd, block, simd.splat_u32(self.floor));
        // One less than the excess, but at most 15; and 255, which looks up nothing, for none.
        let places = excess.saturating_add(simd.splat(255 - 16)).wrapping_add(simd.splat(16));
        let even = simd.splat_u32(0x00FF_00FF);
        simd.load_table(&self.up_to[0]).look_up(places) & even
            | simd.load_table(&self.up_to[1]).look_up(places).without(even)
    }

    #[inline(always)]
    fn options<S: Simd, T: Narrow>(&self, simd: S, witness: Probe, leaves: &[T; LANES]) -> S::Vector {
        simd.load_table(&self.bits).look_up(confine(simd, T::xor(simd, leaves, simd.splat_u32(witness.pattern))))
    }

    /// Whether the witnesses give all that the heaps from `first` on need. If not, `wanted` has the rest.
    #[inline(always)]
    fn cover<S: Simd, T: Narrow>(&self, simd: S, cells: &[T], first: usize, wanted: &mut [Marks; ABREAST]) -> bool {
        let mut open = [simd.splat(0); ABREAST];
        for (open, block) in open.iter_mut().zip(cells[first..first + STRIDE].as_chunks().0) {
            *open = self.below(simd, block);
        }
        let mut bursts = self.witnesses.chunks(BURST);
        while !(open[0] | open[1] | open[2] | open[3]).is_zero() {
            let Some(burst) = bursts.next() else {
                for (wanted, open) in wanted.iter_mut().zip(open) {
                    *wanted = open.to_bytes();
                }
                return false;
            };
            for &witness in burst {
                for (open, leaves) in open.iter_mut().zip(witness.leaves::<T, STRIDE>(cells, first).as_chunks().0) {
                    *open = open.without(self.options(simd, witness, leaves));
                }
            }
        }
        true
    }

    /// Picks the candidate that gives the heaps from `first` on most of what is `wanted`, and strikes
    /// that out. Late in a list little is wanted, and ties go to the one that gives most options at all.
    #[inline(always)]
    fn adopt<S: Simd, T: Narrow>(
        &self,
        simd: S,
        cells: &[T],
        first: usize,
        candidates: &[Probe],
        wanted: &mut [Marks],
    ) -> Option<Probe> {
        let mut best = None;
        for candidate in candidates {
            let witness = Probe { pattern: candidate.pattern ^ self.origin, ..*candidate };
            let (mut new, mut all) = (0, 0);
            for (first, wanted) in (first..).step_by(LANES).zip(&*wanted) {
                let options = self.options(simd, witness, witness.leaves(cells, first));
                new += (options & simd.load(wanted)).nonzero().count_ones();
                all += options.nonzero().count_ones();
            }
            best = best.max(Some((new, all, witness)));
        }
        let (_, _, witness) = best?;
        for (first, wanted) in (first..).step_by(LANES).zip(wanted) {
            *wanted = simd.load(wanted).without(self.options(simd, witness, witness.leaves(cells, first))).to_bytes();
        }
        Some(witness)
    }
}
