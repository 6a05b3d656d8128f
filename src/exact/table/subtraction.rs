//! Subtraction games with many amounts, dense like the primes or sparse like the squares.
//!
//! Each heap's value is kept as one bit, in planes of 16 values. Taking one amount from a block of
//! consecutive heaps gives consecutive heaps, so it is one OR of two stretches of each plane. An
//! amount can serve a block as long as itself, so long amounts get long blocks.

use super::simd::{Simd, Task, with_best_simd};
use super::values::with_cells;
use super::{Kernel, Values};
use crate::base::{Budget, Lease, Result};
use crate::exact::search::{Mex, Valuation};
use crate::exact::{Context, Referee};
use crate::number::Int;
use crate::shape::is_subtraction_game;

/// The lengths of blocks. The longest keeps its marks and eight stretches in the first two caches.
const BLOCKS: [usize; 3] = [4096, 256, 16];
const PLANE: usize = u16::BITS as usize;
/// With more planes than this, marking each option by itself is quicker.
const MOST_PLANES: usize = 24;
/// With fewer amounts, running the rule on lanes is quicker and needs no planes.
const FEWEST_AMOUNTS: i64 = 24;
/// Stretches read for each pass over a block's marks.
const BATCH: usize = 8;

pub(super) fn kernel<'a>(context: Context<'a>, top: usize) -> Option<Box<dyn Kernel + 'a>> {
    let (budget, heap) = (context.budget(), Int::from_usize(top));
    let moves =
        is_subtraction_game(context.rules()).then(|| Referee::new(context).moves(&heap.clone().into()))?.ok()?;
    if !moves.others.is_empty() || moves.heaps.last() >= Some(&heap) || moves.heaps.len() < FEWEST_AMOUNTS {
        return None;
    }
    let (mut amounts, mut lease) = (Vec::new(), budget.lease());
    lease.reserve(&mut amounts, moves.heaps.len().to_usize()?).ok()?;
    amounts.extend(moves.heaps.iter().rev().map(|left| top - left.saturating_u64() as usize));
    let marks = Mex::new(false, budget);
    Some(Box::new(Subtraction { amounts, planes: Vec::new(), recorded: 0, marked: None, marks, lease }))
}

struct Subtraction {
    /// Ascending.
    amounts: Vec<usize>,
    planes: Vec<Plane>,
    /// The heaps below this one are in the planes.
    recorded: usize,
    /// The heap for which `seen` is up to date.
    marked: Option<usize>,
    marks: Mex,
    lease: Lease,
}

struct Plane {
    /// The first heap with a value in this plane or a higher one.
    first: usize,
    /// The bits of the heaps from `first` on, after a block of zeros.
    bits: Vec<u16>,
    /// The values that each heap of the current longest block can reach by the longer amounts.
    seen: Vec<u16>,
}

impl Kernel for Subtraction {
    fn extend(&mut self, values: &mut Values, len: usize, budget: &Budget) -> Result<()> {
        with_best_simd(Extend { game: self, values, len, budget })
    }
}

struct Extend<'a> {
    game: &'a mut Subtraction,
    values: &'a mut Values,
    len: usize,
    budget: &'a Budget,
}

impl Task for Extend<'_> {
    type Output = Result<()>;

    fn run<S: Simd>(self, simd: S) -> Result<()> {
        let Extend { game, values, len, budget } = self;
        for heap in values.len()..len {
            game.record(values, budget)?;
            let value = if game.planes.len() <= MOST_PLANES {
                game.by_planes(simd, values, budget)
            } else {
                game.by_marks(values, budget)
            };
            values.push(value?)?;
            if heap % BLOCKS[0] == BLOCKS[0] / 2 {
                budget.report("heaps tabulated", heap as u64, Some(len as u64));
            }
        }
        Ok(())
    }
}

impl Subtraction {
    fn record(&mut self, values: &Values, budget: &Budget) -> Result<()> {
        while self.recorded < values.len() && self.planes.len() <= MOST_PLANES {
            budget.spend(1 + self.planes.len() as u64)?;
            let value = values.get(self.recorded) as usize;
            while self.planes.len() <= (value / PLANE).min(MOST_PLANES) {
                self.lease.grow(4 * BLOCKS[0] as u64)?;
                self.planes.push(Plane { first: self.recorded, bits: vec![0; BLOCKS[0]], seen: vec![0; BLOCKS[0]] });
            }
            self.planes.iter_mut().try_for_each(|plane| self.lease.make_room(&mut plane.bits, 1))?;
            for (index, plane) in self.planes.iter_mut().enumerate() {
                plane.bits.push(u16::from(index == value / PLANE) << (value % PLANE));
            }
            self.recorded += 1;
        }
        Ok(())
    }

    fn by_planes<S: Simd>(&mut self, simd: S, values: &Values, budget: &Budget) -> Result<u32> {
        let heap = values.len();
        let is_stale = self.marked.take().is_none_or(|marked| marked + 1 != heap);
        for (tier, block) in BLOCKS.into_iter().enumerate().filter(|(_, block)| is_stale || heap.is_multiple_of(*block))
        {
            let (start, longer) = (heap - heap % block, tier.checked_sub(1).map_or(usize::MAX, |tier| BLOCKS[tier]));
            for plane in &mut self.planes {
                if tier == 0 {
                    plane.seen.fill(0);
                }
                let end =
                    self.amounts.partition_point(|amount| *amount < longer && amount + plane.first < start + block);
                let amounts = &self.amounts[self.amounts[..end].partition_point(|amount| *amount < block)..end];
                plane.mark(simd, start, block, amounts, budget)?;
            }
        }
        self.marked = Some(heap);
        let mut seen = [0; MOST_PLANES + 1];
        seen.iter_mut().zip(&self.planes).for_each(|(seen, plane)| *seen = plane.seen[heap % BLOCKS[0]]);
        for amount in self.amounts.iter().take_while(|amount| **amount < BLOCKS[2] && **amount <= heap) {
            let value = values.get(heap - amount) as usize;
            seen[value / PLANE] |= 1 << (value % PLANE);
        }
        let full = seen.iter().take_while(|bits| **bits == u16::MAX).count();
        Ok((full * PLANE) as u32 + seen[full].trailing_ones())
    }

    fn by_marks(&mut self, values: &Values, budget: &Budget) -> Result<u32> {
        let amounts = &self.amounts[..self.amounts.partition_point(|amount| *amount <= values.len())];
        budget.spend(amounts.len() as u64 / 2 + 1)?;
        self.marks.begin();
        with_cells!(values.cells(), cells => self.marks.all(amounts.iter().map(|amount| cells[cells.len() - amount])))?;
        self.marks.finish()
    }
}

impl Plane {
    /// Marks the options of the `block` heaps from `start` on, by amounts that are at least as long.
    fn mark<S: Simd>(&mut self, simd: S, start: usize, block: usize, amounts: &[usize], budget: &Budget) -> Result<()> {
        let (seen, bits) = (&mut self.seen[start % BLOCKS[0]..][..block], &self.bits[..]);
        let origin = start + BLOCKS[0] - self.first;
        simd.vectorize(
            #[inline(always)]
            || {
                for batch in amounts.chunks(BATCH) {
                    budget.spend((block / 16 + 4) as u64)?;
                    // A short batch repeats its last stretch.
                    let stretches: [&[u16]; BATCH] =
                        std::array::from_fn(|index| &bits[origin - batch[index.min(batch.len() - 1)]..][..block]);
                    for (index, seen) in seen.iter_mut().enumerate().take(block) {
                        *seen |= stretches.iter().fold(0, |bits, stretch| bits | stretch[index]);
                    }
                }
                Ok(())
            },
        )
    }
}
