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

/// Stands for the rank of a rare heap. Its xor with a true rank is beyond every plane.
const NO_RANK: u16 = 1 << 15;

/// Word d has the ranks that a heap leaves free for the heap d places after it. Distances from
/// `LANES` on are padding, so that any group can be loaded whole.
type Push = [u32; 2 * LANES];

pub(super) struct Speculator<'a, S, T> {
    simd: S,
    plan: &'a Plan<'a>,
    /// The probes that are not near.
    distant: &'a [Probe],
    /// The distance of each near probe, and the rank of its constant.
    near: Vec<(usize, u16)>,
    /// The push of each rank that can rule out one of the first word, and then one that does not.
    pushes: Vec<Push>,
    /// The values of the first word, at even and at odd heaps.
    values: [[T; WORD]; 2],
    /// The ranks that earlier blocks leave free for each heap of the next.
    free: [[u32; GROUP]; 4],
    /// The ranks of the last block, then those of this one.
    ranks: [u16; 2 * LANES],
    /// The options that distant probes give this block, in the first `marked` planes.
    marks: Vec<Marks>,
    marked: usize,
    /// The first heap whose value was beyond the planes. It and all later ones are wrong.
    pub overflow: Option<usize>,
}

impl<'a, S: Simd, T: Narrow> Speculator<'a, S, T> {
    pub fn new(simd: S, plan: &'a Plan, cells: &[T]) -> Self {
        let space = plan.space;
        let (distant, near) = plan.split_probes(LANES);
        let near: Vec<_> =
            near.iter().map(|probe| (probe.distance, space.rank(probe.constant::<T>()) as u16)).collect();

        let pushing = near.iter().map(|&(_, rank)| usize::from(rank) + 1).fold(WORD, usize::max).next_multiple_of(WORD);
        let mut pushes = vec![[u32::MAX; 2 * LANES]; pushing + 1];
        for &(distance, constant) in &near {
            for option in 0..WORD {
                pushes[option ^ usize::from(constant)][distance] &= !(1 << option);
            }
        }

        let mut ranks = [NO_RANK; 2 * LANES];
        let mut free = [[u32::MAX; GROUP]; 4];
        for back in 1..LANES {
            let (heap, value) = (plan.start - back, cells[plan.start - back].into());
            if space.class(value, heap) == Class::Common {
                ranks[LANES - back] = space.rank(value) as u16;
                let push = &pushes[pushing.min(space.rank(value) as usize)][back..];
                free.as_flattened_mut().iter_mut().zip(push).for_each(|(free, push)| *free &= push);
            }
        }

        let value = |rank: usize, heap| T::from_value(space.value(Class::Common, rank as u32, heap));
        let values = [0, 1].map(|heap| std::array::from_fn(|rank| value(rank, heap)));
        let marks = vec![[0; LANES]; plan.planes.len()];
        Speculator { simd, plan, distant, near, pushes, values, free, ranks, marks, marked: 0, overflow: None }
    }

    /// The values of the block after `cells`. Of the distant probes it runs only `probes`: the
    /// marks of the others, in the usual planes, are `given`.
    #[inline(always)]
    pub fn block(&mut self, cells: &[T], probes: &[Probe], given: &[Marks]) -> [T; LANES] {
        let simd = self.simd;
        let planes = self.plan.usual_planes();
        self.marked = planes.len();
        for (marks, given) in self.marks.iter_mut().zip(given) {
            *marks = simd.load(given).to_bytes();
        }
        mark(simd, cells, cells.len(), probes, planes, &mut self.marks[..planes.len()]);
        if planes.len() < WORD_PLANES {
            // A plane that is not marked has no value that is sure to be free.
            self.marks[2..WORD_PLANES].fill([u8::MAX; LANES]);
        }
        let mut unmarked = [[0; GROUP]; 4];
        for (lane, word) in unmarked.as_flattened_mut().iter_mut().enumerate() {
            *word = !word_of(&self.marks[..WORD_PLANES], lane);
        }

        let mut block = [T::default(); LANES];
        let mut ahead = [simd.splat(0); 4];
        for (ahead, free) in ahead.iter_mut().zip(&self.free) {
            *ahead = simd.load_u32(free);
        }
        for (group, unmarked) in unmarked.iter().enumerate() {
            let mut free = words(ahead[0] & simd.load_u32(unmarked));
            ahead = [ahead[1], ahead[2], ahead[3], simd.splat(u8::MAX)];
            // Written out, so that `free` stays in registers.
            self.settle::<0>(cells, group, &mut free, &mut ahead, &mut block);
            self.settle::<1>(cells, group, &mut free, &mut ahead, &mut block);
            self.settle::<2>(cells, group, &mut free, &mut ahead, &mut block);
            self.settle::<3>(cells, group, &mut free, &mut ahead, &mut block);
            self.settle::<4>(cells, group, &mut free, &mut ahead, &mut block);
            self.settle::<5>(cells, group, &mut free, &mut ahead, &mut block);
            self.settle::<6>(cells, group, &mut free, &mut ahead, &mut block);
            self.settle::<7>(cells, group, &mut free, &mut ahead, &mut block);
        }
        for (free, ahead) in self.free.iter_mut().zip(ahead) {
            *free = words(ahead);
        }
        self.ranks.copy_within(LANES.., 0);
        block
    }

    /// Picks the value of heap `AT` of a group, and pushes it on the rest of the group and on those `ahead`.
    #[inline(always)]
    fn settle<const AT: usize>(
        &mut self,
        cells: &[T],
        group: usize,
        free: &mut [u32; GROUP],
        ahead: &mut [S::Vector; 4],
        block: &mut [T; LANES],
    ) {
        let lane = GROUP * group + AT;
        let push = if free[AT] != 0 {
            let rank = free[AT].trailing_zeros() as usize;
            (self.ranks[LANES + lane], block[lane]) = (rank as u16, self.values[AT % 2][rank]);
            &self.pushes[rank]
        } else {
            let rank = self.high_rank(cells, lane);
            self.ranks[LANES + lane] = rank as u16;
            block[lane] = T::from_value(self.plan.space.value(Class::Common, rank as u32, AT));
            &self.pushes[rank.min(self.pushes.len() - 1)]
        };
        for later in AT + 1..GROUP {
            free[later] &= push[later - AT];
        }
        for (ahead, push) in ahead.iter_mut().zip(push[GROUP - AT..].as_chunks().0) {
            *ahead = *ahead & self.simd.load_u32(push);
        }
    }

    /// The least free rank of a heap, a word at a time, marking more planes as they are needed.
    #[cold]
    #[inline(never)]
    fn high_rank(&mut self, cells: &[T], lane: usize) -> usize {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let first = self.plan.outlook.usual_planes.min(WORD_PLANES) / WORD_PLANES;
                for word in first..self.marks.len() / WORD_PLANES {
                    let end = (word + 1) * WORD_PLANES;
                    if self.marked < end {
                        let (planes, marks) = (&self.plan.planes[self.marked..end], &mut self.marks[self.marked..end]);
                        marks.fill([0; LANES]);
                        mark(self.simd, cells, cells.len(), self.distant, planes, marks);
                        self.marked = end;
                    }
                    let mut taken = word_of(&self.marks[end - WORD_PLANES..end], lane);
                    for &(distance, constant) in &self.near {
                        let rank = usize::from(self.ranks[LANES + lane - distance] ^ constant);
                        taken |= u32::from(rank / WORD == word) << (rank % WORD);
                    }
                    if taken != u32::MAX {
                        return word * WORD + taken.trailing_ones() as usize;
                    }
                }
                self.overflow.get_or_insert(cells.len() + lane);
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
