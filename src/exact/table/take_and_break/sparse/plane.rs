//! The vector operation behind both speculation and verification.
//!
//! A *probe* is a move that every large heap has: take some counters and split off one fixed heap.
//! For a *block* of 32 heaps in a row, its options are 32 cells in a row, xor a constant. A *plane*
//! is eight values of one class with consecutive ranks. One byte shuffle turns the 32 options into
//! 32 bytes, each with the bit of its option, if that is in the plane.

use std::ops::Range;

use crate::exact::table::simd::{LANES, Simd, Vector};
use crate::exact::table::values::Cell;

/// Values in a plane.
pub(super) const PLANE: usize = 8;

/// One plane of a block of heaps: a byte for each heap, and in it a bit for each value.
pub(super) type Marks = [u8; LANES];

/// A cell that is narrow enough for planes.
pub(super) trait Narrow: Cell {
    /// Planes can hold the values below this.
    const LIMIT: u32;

    /// Stands for the rank of a rare heap. Its xor with a true rank is beyond every plane.
    const NO_RANK: u32 = Self::LIMIT / 2;

    fn from_value(value: u32) -> Self;
    /// Four bytes of cells that hold `even` and `odd` in turn.
    fn pattern(even: u32, odd: u32) -> u32;
    /// Each cell xor `pattern`, capped at 255.
    fn xor<S: Simd>(simd: S, cells: &[Self; LANES], pattern: S::Vector) -> S::Vector;
    /// By how much each cell exceeds `pattern`, capped at 255.
    fn excess<S: Simd>(simd: S, cells: &[Self; LANES], pattern: S::Vector) -> S::Vector;
}

impl Narrow for u8 {
    const LIMIT: u32 = 1 << 8;

    #[inline(always)]
    fn from_value(value: u32) -> u8 {
        value as u8
    }

    #[inline(always)]
    fn pattern(even: u32, odd: u32) -> u32 {
        (even | odd << 8) * 0x0001_0001
    }

    #[inline(always)]
    fn xor<S: Simd>(simd: S, cells: &[u8; LANES], pattern: S::Vector) -> S::Vector {
        simd.load(cells) ^ pattern
    }

    #[inline(always)]
    fn excess<S: Simd>(simd: S, cells: &[u8; LANES], pattern: S::Vector) -> S::Vector {
        simd.load(cells).saturating_sub(pattern)
    }
}

impl Narrow for u16 {
    const LIMIT: u32 = 1 << 15;

    #[inline(always)]
    fn from_value(value: u32) -> u16 {
        value as u16
    }

    #[inline(always)]
    fn pattern(even: u32, odd: u32) -> u32 {
        even | odd << 16
    }

    #[inline(always)]
    fn xor<S: Simd>(simd: S, cells: &[u16; LANES], pattern: S::Vector) -> S::Vector {
        let halves = cells.as_chunks().0;
        (simd.load_u16(&halves[0]) ^ pattern).narrow(simd.load_u16(&halves[1]) ^ pattern)
    }

    #[inline(always)]
    fn excess<S: Simd>(simd: S, cells: &[u16; LANES], pattern: S::Vector) -> S::Vector {
        let halves = cells.as_chunks().0;
        let low = simd.load_u16(&halves[0]).saturating_sub_u16(pattern);
        low.narrow(simd.load_u16(&halves[1]).saturating_sub_u16(pattern))
    }
}

/// The move from each heap n to the option that is the cell n − `distance` xor a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Probe {
    pub distance: usize,
    /// The constant, as a [`Narrow::pattern`].
    pub pattern: u32,
}

impl Probe {
    pub fn new<T: Narrow>(distance: usize, constant: T) -> Self {
        Probe { distance, pattern: T::pattern(constant.into(), constant.into()) }
    }

    pub fn constant<T: Narrow>(self) -> u32 {
        T::from_value(self.pattern).into()
    }

    /// The heaps that the move leaves of the `N` heaps from `first` on.
    #[inline(always)]
    pub fn leaves<T, const N: usize>(self, cells: &[T], first: usize) -> &[T; N] {
        cells[first.wrapping_sub(self.distance)..].first_chunk().expect("a probe reads only heaps in the table")
    }
}

/// Brings `places` below 16 to where a look-up finds them, and all others to where it gives 0.
#[inline(always)]
pub(super) fn confine<S: Simd>(simd: S, places: S::Vector) -> S::Vector {
    places.saturating_add(simd.splat(128 - 16))
}

/// Adds to `marks` the options, in the common `planes`, that `probes` give the block at `first` of
/// `ranks`. The planes are a pair, or a multiple of four, and start at a multiple of their number,
/// or of eight.
pub(super) fn mark<S: Simd, T: Narrow>(
    simd: S,
    ranks: &[T],
    first: usize,
    probes: &[Probe],
    planes: Range<usize>,
    marks: &mut [Marks],
) {
    simd.vectorize_apart(
        #[inline(always)]
        move || {
            let (eights, rest) = marks[..planes.len()].as_chunks_mut::<8>();
            for (plane, marks) in (planes.start..).step_by(8).zip(eights) {
                mark_together(simd, ranks, first, probes, plane, marks);
            }
            let plane = planes.end - rest.len();
            if let Some(marks) = rest.first_chunk_mut::<4>() {
                mark_together(simd, ranks, first, probes, plane, marks);
            } else if let Some(marks) = rest.first_chunk_mut::<2>() {
                mark_together(simd, ranks, first, probes, plane, marks);
            }
        },
    );
}

/// Neighbouring planes share each load. Eight of them fill the registers of AVX2.
#[inline(always)]
fn mark_together<S: Simd, T: Narrow, const N: usize>(
    simd: S,
    ranks: &[T],
    first: usize,
    probes: &[Probe],
    plane: usize,
    marks: &mut [Marks; N],
) {
    if !S::SHUFFLES {
        return mark_one_by_one(ranks, first, probes, plane, marks);
    }
    let lower = simd.load_table(&[1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0]);
    let upper = simd.load_table(&[0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 64, 128]);
    // The high bits of the planes' ranks are cancelled before a cell is capped at 255, and the low
    // seven after. So a capped cell keeps its top bit, and is in no plane.
    let high_bits = ((PLANE * plane) as u32 % T::NO_RANK) & !0x7F;
    let [mut found, mut low_bits] = [[simd.splat(0); N]; 2];
    for i in 0..N {
        (found[i], low_bits[i]) = (simd.load(&marks[i]), simd.splat((PLANE * (plane + i)) as u8 & 0x7F));
    }
    // Two probes at a time, since an or can take two cycles. An odd one out is its own partner.
    let (twos, odd) = probes.as_chunks::<2>();
    let odd = odd.first().map(|&probe| [probe; 2]);
    for twos in [twos, odd.as_slice()] {
        for two in twos {
            let mut options = [simd.splat(0); 2];
            for (options, probe) in options.iter_mut().zip(two) {
                let pattern = simd.splat_u32(probe.pattern ^ T::pattern(high_bits, high_bits));
                *options = T::xor(simd, probe.leaves(ranks, first), pattern);
            }
            for i in (0..N / 2).map(|pair| 2 * pair) {
                let (a, b) = (confine(simd, options[0] ^ low_bits[i]), confine(simd, options[1] ^ low_bits[i]));
                found[i] = found[i] | (lower.look_up(a) | lower.look_up(b));
                found[i + 1] = found[i + 1] | (upper.look_up(a) | upper.look_up(b));
            }
        }
    }
    for i in 0..N {
        marks[i] = found[i].to_bytes();
    }
}

/// Without shuffles it is faster to take each option to its plane.
fn mark_one_by_one<T: Narrow>(ranks: &[T], first: usize, probes: &[Probe], plane: usize, marks: &mut [Marks]) {
    for probe in probes {
        for (lane, &rank) in probe.leaves::<T, LANES>(ranks, first).iter().enumerate() {
            let option = (rank.into() ^ probe.constant::<T>()) as usize;
            if let Some(marks) = marks.get_mut((option / PLANE).wrapping_sub(plane)) {
                marks[lane] |= 1 << (option % PLANE);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exact::table::simd::{Task, with_best_simd};

    struct EveryPlane<T>(Vec<T>);

    impl<T: Narrow> Task for EveryPlane<T> {
        type Output = ();

        fn run<S: Simd>(self, simd: S) {
            let EveryPlane(ranks) = self;
            let probes =
                [(32, 0), (37, 5), (64, 127)].map(|(distance, rank)| Probe::new(distance, T::from_value(rank)));
            for count in [2, 4, 8, 12] {
                let starts = (0..=(T::NO_RANK as usize / PLANE).min(80) - count).step_by(count.min(8));
                for (plane, first) in
                    starts.flat_map(|plane| (64..ranks.len()).step_by(LANES).map(move |at| (plane, at)))
                {
                    let [mut together, mut one_by_one] = [[[0; LANES]; 12]; 2];
                    mark(simd, &ranks, first, &probes, plane..plane + count, &mut together);
                    mark_one_by_one(&ranks, first, &probes, plane, &mut one_by_one[..count]);
                    assert_eq!(together, one_by_one, "{count} planes from {plane}, at {first}");
                }
            }
        }
    }

    #[test]
    fn a_rank_marks_its_own_plane_and_no_other() {
        with_best_simd(EveryPlane::<u8>((0..=128).cycle().take(256).collect()));
        with_best_simd(EveryPlane::<u16>((0..700).chain([u16::NO_RANK as u16; 68]).collect()));
    }
}
