//! The search through all moves of one heap for those that give one value.

use super::super::takes::rests;
use super::plan::Plan;
use super::plane::{Narrow, Probe};
use crate::base::{Result, Watch};

/// Splits compared in one go, by a loop without exits that the compiler turns into vector instructions.
const STRETCH: usize = 128;

/// Stretches between two looks at the clock: about a tenth of a millisecond.
const STRETCHES_PER_CHECK: usize = 1 << 14;

/// Whether the heap after `cells` has an option of this `value`. Up to `room` such moves that every
/// heap of this run and of later ones has too, replace the `witnesses`.
#[inline(always)]
pub(super) fn find_witnesses<T: Narrow>(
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

    // Small parts first, whatever the take: their witnesses read heaps that are still in the cache.
    for (count, first) in (1..heap.div_ceil(2)).step_by(STRETCH).enumerate() {
        if count % STRETCHES_PER_CHECK == 0 {
            watch.check()?;
        }
        for rest in rests(&takes.leaving_two, heap, 2 * first + 1) {
            let end = rest.div_ceil(2).min(first + STRETCH);
            let splits = cells[first..end].iter().zip(cells[rest + 1 - end..=rest - first].iter().rev());
            if !splits.clone().fold(false, |any, (&small, &large)| any | (small ^ large == value)) {
                continue;
            }
            found = true;
            let take = heap - rest;
            // This part must be a true value, and the smaller one of the split for every heap to come.
            let lasting = (first..end).take_while(|part| 2 * part + take < plan.start);
            let parts = lasting.filter(|&part| cells[part] ^ cells[rest - part] == value);
            witnesses.extend(parts.map(|part| Probe::new(take + part, cells[part])).take(room - witnesses.len()));
        }
        if found && (witnesses.len() == room || 2 * first >= plan.start) {
            break;
        }
    }
    Ok(found)
}
