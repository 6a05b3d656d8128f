//! What stays fixed during one run of speculation: the probes, and how many planes they mark.

use super::super::takes::Takes;
use super::plane::{Narrow, PLANE, Probe};
use super::space::{Class, Space};
use crate::base::{Budget, Lease, Result};
use crate::exact::table::simd::LANES;

/// The latest heaps, whose values are taken as typical of those to come.
const SAMPLE: usize = 32 * LANES;

pub(super) struct Plan<'a> {
    pub takes: &'a Takes,
    pub space: Space,
    /// The first heap of the run. It is even, and no take alone leads from it to a rare heap.
    pub start: usize,
    /// Every move that can have a common value, the farthest first. Their constants are ranks.
    pub probes: Vec<Probe>,
    /// How many planes a heap may need: a multiple of four, with room for ranks twice as high as the latest.
    pub most_planes: usize,
    pub outlook: Outlook,
    _lease: Lease,
}

/// What the latest heaps say about the next.
#[derive(Clone, Copy)]
pub(super) struct Outlook {
    /// How many planes most blocks need: two, or a multiple of four.
    pub usual_planes: usize,
    highest_rank: usize,
    /// The cost of speculating on a heap.
    pub cycles: usize,
}

impl Outlook {
    pub fn new<T: Narrow>(takes: &Takes, space: Space, rare: usize, cells: &[T]) -> Self {
        let blocks = cells[cells.len().saturating_sub(SAMPLE)..].chunks(LANES);
        let tops = blocks.map(|block| block.iter().fold(0, |top, &cell| cell.into().max(top)));
        let mut ranks: Vec<usize> = tops.map(|top| space.rank(top) as usize).collect();
        ranks.sort_unstable();
        // A further plane is marked when a heap needs it. That costs a detour, which hurts most where
        // there are few planes, and it is work that other threads cannot share.
        let planes = |eighths: usize| ranks[ranks.len() * eighths / 8] / PLANE + 1;
        let usual_planes = if planes(6) <= 2 { 2 } else { planes(4).next_multiple_of(4) };
        // A probe takes a cycle for a plane of a block, and picking the mex about ten for a heap.
        let probes = rare * takes.leaving_two.len() + takes.leaving_one.len();
        Outlook { usual_planes, highest_rank: ranks[ranks.len() - 1], cycles: 10 + probes * usual_planes / LANES }
    }
}

impl<'a> Plan<'a> {
    pub fn new<T: Narrow>(
        takes: &'a Takes,
        space: Space,
        rare: &[usize],
        outlook: Outlook,
        cells: &[T],
        budget: &Budget,
    ) -> Result<Self> {
        let mut lease = budget.lease();
        let mut probes = Vec::new();
        lease.reserve(&mut probes, rare.len() * takes.leaving_two.len() + takes.leaving_one.len())?;
        for take in &takes.leaving_two {
            probes.extend(
                rare.iter().map(|&heap| Probe::new(take + heap, T::from_value(space.rank(cells[heap].into())))),
            );
        }
        let singles = takes.leaving_one.iter().filter(|&&take| space.keeps_class(take));
        probes.extend(singles.map(|&take| Probe::new(take, T::default())));
        // The stable sort merges the sorted runs that it is given.
        probes.sort();
        probes.dedup();
        probes.reverse();

        let ranks = (2 * outlook.highest_rank).max(16 * PLANE).next_power_of_two().min(T::NO_RANK as usize);
        Ok(Plan { takes, space, start: cells.len(), probes, most_planes: ranks / PLANE, outlook, _lease: lease })
    }

    /// The probes of at least this `distance`, and the others.
    pub fn split_probes(&self, distance: usize) -> (&[Probe], &[Probe]) {
        self.probes.split_at(self.probes.partition_point(|probe| probe.distance >= distance))
    }

    /// The ranks of the heaps that the probes reach from the start, with room for `more`.
    #[inline(always)]
    pub fn ranks<T: Narrow>(&self, cells: &[T], more: usize, lease: &mut Lease) -> Result<Vec<T>> {
        let reach = self.probes.first().map_or(0, |farthest| farthest.distance).max(LANES);
        let (space, first) = (self.space, self.start - reach);
        let mut ranks = Vec::new();
        lease.reserve(&mut ranks, reach + more)?;
        ranks.extend_from_slice(&cells[first..]);
        for (at, cell) in ranks.iter_mut().enumerate() {
            let common = space.class((*cell).into(), first + at) == Class::Common;
            *cell = T::from_value(if common { space.rank((*cell).into()) } else { T::NO_RANK });
        }
        Ok(ranks)
    }
}

/// How many heaps a run adds, and how many of them are verified as one job.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub batch: usize,
    pub batches: usize,
    /// How many heaps the next run is likely to add.
    pub next: usize,
}

impl Extent {
    pub fn heaps(self) -> usize {
        self.batch * self.batches
    }
}
