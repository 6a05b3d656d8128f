//! The search through all moves of one heap for those that give one value.

use super::super::takes::rests;
use super::plan::Plan;
use super::plane::{Narrow, Probe};
use crate::base::{Result, Watch};
use crate::exact::table::simd::{LANES, Simd, Vector};

/// Splits compared in one go: the bits of a `u128`.
const STRETCH: usize = 128;

/// After the first witness, the search for better ones goes as far again, and this many splits more.
const PATIENCE: usize = 1 << 12;

/// Stretches between two looks at the clock: about a tenth of a millisecond.
const STRETCHES_PER_CHECK: usize = 1 << 14;

/// Whether the heap after `cells` has an option of this `value`. About `room` such moves that every
/// heap of this run and of later ones has too, replace the `witnesses`.
#[inline(always)]
pub(super) fn find_witnesses<S: Simd, T: Narrow>(
    simd: S,
    plan: &Plan,
    cells: &[T],
    value: T,
    room: usize,
    witnesses: &mut Vec<Probe>,
    watch: &Watch,
) -> Result<bool> {
    let (takes, heap) = (plan.takes, cells.len());
    witnesses.clear();
    let single = rests(&takes.leaving_one, heap, 1).find(|&rest| cells[rest] == value);
    witnesses.extend(single.filter(|_| room > 0).map(|rest| Probe::new(heap - rest, T::default())));
    let halves = takes.halving && value == T::default() && rests(&takes.leaving_two, heap, 2).any(|rest| rest % 2 == 0);
    let mut found = single.is_some() || halves;

    let mut patience = None;
    // Small parts first, whatever the take: their witnesses read heaps that are still in the cache.
    for (count, first) in (1..heap.div_ceil(2)).step_by(STRETCH).enumerate() {
        if count % STRETCHES_PER_CHECK == 0 {
            watch.check()?;
        }
        for rest in rests(&takes.leaving_two, heap, 2 * first + 1) {
            let (take, end) = (heap - rest, rest.div_ceil(2).min(first + STRETCH));
            let mut hits = splits_with(simd, &cells[first..end], &cells[rest + 1 - end..=rest - first], value);
            found |= hits != 0;
            while hits != 0 && witnesses.len() < room {
                let small = first + hits.trailing_zeros() as usize;
                for part in [small, rest - small] {
                    // The part must be a true value. Where halving is no move, no heap to come may be twice it.
                    if take + if takes.halving { part } else { 2 * part } < plan.start {
                        witnesses.push(Probe::new(take + part, cells[part]));
                    }
                }
                hits &= hits - 1;
            }
        }
        if found && (witnesses.len() >= room || first >= *patience.get_or_insert(2 * first + PATIENCE)) {
            break;
        }
    }
    Ok(found)
}

/// Bit i tells whether the i-th of `small` and the i-th from the end of `large` xor to `value`.
#[inline(always)]
fn splits_with<S: Simd, T: Narrow>(simd: S, small: &[T], large: &[T], value: T) -> u128 {
    let mut hits = [0; STRETCH];
    for (hit, (&small, &large)) in hits.iter_mut().zip(small.iter().zip(large.iter().rev())) {
        *hit = u8::from(small ^ large == value);
    }
    let mut bits = 0;
    for (at, hits) in hits.as_chunks().0.iter().enumerate() {
        bits |= u128::from(simd.load(hits).nonzero()) << (at * LANES);
    }
    bits
}
