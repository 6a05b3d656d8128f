//! Guesses each heap to have the least common value that is not an option.
//!
//! Probes that reach back past the block mark their options for all 32 heaps at once. The *near*
//! ones depend on the heaps just before, so these push instead: a table tells, for each rank that a
//! heap may have, which ranks that rules out for each of the next 31 heaps.

use super::plan::Plan;
use super::plane::{Marks, Narrow, PLANE, Probe, mark};
use super::space::Class;
use crate::exact::table::simd::{LANES, Simd, Vector};

/// Ranks in a word. Only the first word is pushed; a heap that fills it takes the slow way.
const WORD: usize = 32;
const WORD_PLANES: usize = WORD / PLANE;

/// Words in a vector, and so heaps that are settled between two uses of the vector unit.
const GROUP: usize = LANES / 4;

/// Only ranks below this push on the first word. The constant of a near probe is the rank of a heap
/// below 32, and g(n) < 2n by induction.
const PUSHING: usize = 64;

/// Word d has the ranks that a heap leaves free for the heap d places after it. Distances from
/// `LANES` on are padding, so that any group can be loaded whole.
type Push = [u32; 2 * LANES];

pub(super) struct Speculator<'a, S, T> {
    simd: S,
    plan: &'a Plan<'a>,
    /// The probes that are not near.
    distant: &'a [Probe],
    near: &'a [Probe],
    /// The push of each rank that can rule out one of the first word, and then one that does not.
    pushes: [Push; PUSHING + 1],
    /// The values of the first word, at even and at odd heaps.
    values: [[T; WORD]; 2],
    /// The ranks that earlier blocks leave free for each heap of the next.
    free: [[u32; GROUP]; 4],
    /// The ranks of the last block, then those of this one.
    recent: [T; 2 * LANES],
    /// The options that distant probes give this block, in the first `marked` planes.
    marks: Vec<Marks>,
    marked: usize,
    /// The place in the ranks of the first heap that was beyond all planes. It and all later ones are wrong.
    pub overflow: Option<usize>,
}

impl<'a, S: Simd, T: Narrow> Speculator<'a, S, T> {
    /// A speculator for the heaps after those that have these `ranks`.
    pub fn new(simd: S, plan: &'a Plan, ranks: &[T]) -> Self {
        let (distant, near) = plan.split_probes(LANES);
        let mut pushes = [[u32::MAX; 2 * LANES]; PUSHING + 1];
        for probe in near {
            for option in 0..WORD {
                pushes[option ^ probe.constant::<T>() as usize][probe.distance] &= !(1 << option);
            }
        }

        let latest = &ranks[ranks.len() - LANES..];
        let mut free = [[u32::MAX; GROUP]; 4];
        for (back, &rank) in (1..).zip(latest.iter().rev()) {
            let push = &pushes[PUSHING.min(rank.into() as usize)][back..];
            free.as_flattened_mut().iter_mut().zip(push).for_each(|(free, push)| *free &= push);
        }

        let value = |rank: usize, heap| T::from_value(plan.space.value(Class::Common, rank as u32, heap));
        let values = [0, 1].map(|heap| std::array::from_fn(|rank| value(rank, heap)));
        let (recent, marks) = (std::array::from_fn(|at| latest[at % LANES]), vec![[0; LANES]; plan.most_planes]);
        Speculator { simd, plan, distant, near, pushes, values, free, recent, marks, marked: 0, overflow: None }
    }

    /// The values and the ranks of the block after `ranks`. Of the distant probes it runs only
    /// `probes`: the marks of the others, in the usual planes, are `given`.
    #[inline(always)]
    pub fn block(&mut self, ranks: &[T], probes: &[Probe], given: &[Marks]) -> [[T; LANES]; 2] {
        self.marked = given.len();
        for (marks, given) in self.marks.iter_mut().zip(given) {
            *marks = self.simd.load(given).to_bytes();
        }
        mark(self.simd, ranks, ranks.len(), probes, 0..self.marked, &mut self.marks);
        if self.marked < WORD_PLANES {
            // A plane that is not marked has no value that is sure to be free.
            self.marks[2..WORD_PLANES].fill([u8::MAX; LANES]);
        }
        let mut unmarked = [[0; GROUP]; 4];
        for (lane, word) in unmarked.as_flattened_mut().iter_mut().enumerate() {
            *word = !word_of(&self.marks[..WORD_PLANES], lane);
        }

        let mut block = [T::default(); LANES];
        match self.near.last().map(|nearest| nearest.distance) {
            Some(1) => self.settle_block::<1>(ranks, &unmarked, &mut block),
            Some(2 | 3) => self.settle_block::<2>(ranks, &unmarked, &mut block),
            _ => self.settle_block::<4>(ranks, &unmarked, &mut block),
        }
        let halves = self.recent.as_chunks_mut().0;
        halves[0] = halves[1];
        [block, halves[1]]
    }

    /// Picks the values in turn. No probe is nearer than `NEAREST`, so the processor can work on
    /// that many heaps at once.
    #[inline(always)]
    fn settle_block<const NEAREST: usize>(
        &mut self,
        ranks: &[T],
        unmarked: &[[u32; GROUP]; 4],
        block: &mut [T; LANES],
    ) {
        let simd = self.simd;
        let mut ahead = [simd.splat(0); 4];
        for (ahead, free) in ahead.iter_mut().zip(&self.free) {
            *ahead = simd.load_u32(free);
        }
        for (group, unmarked) in unmarked.iter().enumerate() {
            let mut free = words(ahead[0] & simd.load_u32(unmarked));
            ahead = [ahead[1], ahead[2], ahead[3], simd.splat(u8::MAX)];
            // Written out, so that `free` stays in registers.
            self.settle::<NEAREST, 0>(ranks, group, &mut free, &mut ahead, block);
            self.settle::<NEAREST, 1>(ranks, group, &mut free, &mut ahead, block);
            self.settle::<NEAREST, 2>(ranks, group, &mut free, &mut ahead, block);
            self.settle::<NEAREST, 3>(ranks, group, &mut free, &mut ahead, block);
            self.settle::<NEAREST, 4>(ranks, group, &mut free, &mut ahead, block);
            self.settle::<NEAREST, 5>(ranks, group, &mut free, &mut ahead, block);
            self.settle::<NEAREST, 6>(ranks, group, &mut free, &mut ahead, block);
            self.settle::<NEAREST, 7>(ranks, group, &mut free, &mut ahead, block);
        }
        for (free, ahead) in self.free.iter_mut().zip(ahead) {
            *free = words(ahead);
        }
    }

    /// Picks the value of heap `AT` of a group, and pushes it on the rest of the group and on those `ahead`.
    #[inline(always)]
    fn settle<const NEAREST: usize, const AT: usize>(
        &mut self,
        ranks: &[T],
        group: usize,
        free: &mut [u32; GROUP],
        ahead: &mut [S::Vector; 4],
        block: &mut [T; LANES],
    ) {
        let lane = GROUP * group + AT;
        let push = if free[AT] != 0 {
            let rank = free[AT].trailing_zeros() as usize;
            (self.recent[LANES + lane], block[lane]) = (T::from_value(rank as u32), self.values[AT % 2][rank]);
            &self.pushes[rank]
        } else {
            let rank = self.high_rank(ranks, lane);
            self.recent[LANES + lane] = T::from_value(rank as u32);
            block[lane] = T::from_value(self.plan.space.value(Class::Common, rank as u32, AT));
            &self.pushes[rank.min(PUSHING)]
        };
        for later in AT + NEAREST..GROUP {
            free[later] &= push[later - AT];
        }
        for (ahead, push) in ahead.iter_mut().zip(push[GROUP - AT..].as_chunks().0) {
            *ahead = *ahead & self.simd.load_u32(push);
        }
    }

    /// The least free rank of a heap, a word at a time, marking more planes as they are needed.
    #[cold]
    #[inline(never)]
    fn high_rank(&mut self, ranks: &[T], lane: usize) -> usize {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let first = self.plan.outlook.usual_planes.min(WORD_PLANES) / WORD_PLANES;
                for word in first..self.marks.len() / WORD_PLANES {
                    let end = (word + 1) * WORD_PLANES;
                    if self.marked < end {
                        let marks = &mut self.marks[self.marked..end];
                        marks.fill([0; LANES]);
                        mark(self.simd, ranks, ranks.len(), self.distant, self.marked..end, marks);
                        self.marked = end;
                    }
                    let mut taken = word_of(&self.marks[end - WORD_PLANES..end], lane);
                    for probe in self.near {
                        let rank = (self.recent[LANES + lane - probe.distance].into() ^ probe.constant::<T>()) as usize;
                        taken |= u32::from(rank / WORD == word) << (rank % WORD);
                    }
                    if taken != u32::MAX {
                        return word * WORD + taken.trailing_ones() as usize;
                    }
                }
                self.overflow.get_or_insert(ranks.len() + lane);
                0
            },
        )
    }
}

#[inline(always)]
fn word_of(planes: &[Marks], lane: usize) -> u32 {
    u32::from_le_bytes([planes[0][lane], planes[1][lane], planes[2][lane], planes[3][lane]])
}

#[inline(always)]
fn words(vector: impl Vector) -> [u32; GROUP] {
    let (bytes, mut words) = (vector.to_bytes(), [0; GROUP]);
    for (word, bytes) in words.iter_mut().zip(bytes.as_chunks().0) {
        *word = u32::from_le_bytes(*bytes);
    }
    words
}
