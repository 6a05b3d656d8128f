//! The one vector operation behind both speculation and verification.
//!
//! A *probe* is a move that every large heap has: take some counters and split off one fixed heap.
//! For 32 heaps in a row, its options are 32 values in a row, xor a constant. A *plane* is eight
//! values of one class with consecutive ranks. They differ only in their low four bits, so one byte
//! shuffle turns the 32 options into 32 bytes, each with the bit of its option, if it is in the plane.

use super::space::{Class, Space};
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

/// The move from each heap n to an option of value g(n − `distance`) xor a constant.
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

/// Eight values of one class, for blocks that start at an even heap.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plane {
    /// As a [`Narrow::pattern`], what to xor with a value of the plane to get its place in `bits`.
    pub origin: u32,
    pub bits: [u8; 16],
}

impl Plane {
    /// The plane of the ranks from `PLANE * index` on.
    pub fn new<T: Narrow>(space: Space, class: Class, index: usize) -> Self {
        let value = |bit: usize, heap| space.value(class, (PLANE * index + bit) as u32, heap);
        let mut bits = [0; 16];
        for bit in 0..PLANE {
            bits[value(bit, 0) as usize % 16] = 1 << bit;
        }
        let origin = value(0, 0) & !15;
        Plane { origin: T::pattern(origin, origin ^ value(0, 0) ^ value(0, 1)), bits }
    }
}

/// Looks up each of `places` in `bits`, and gives 0 for those from 16 up.
#[inline(always)]
pub(super) fn bits_at<S: Simd>(simd: S, bits: S::Vector, places: S::Vector) -> S::Vector {
    bits.look_up(places.saturating_add(simd.splat(128 - 16)))
}

/// Adds to `marks`, one for each of `planes`, the options that `probes` give the block at `first`.
/// The planes are a whole number of pairs, and start at a multiple of four if there are more than two.
#[inline(always)]
pub(super) fn mark<S: Simd, T: Narrow>(
    simd: S,
    cells: &[T],
    first: usize,
    probes: &[Probe],
    planes: &[Plane],
    marks: &mut [Marks],
) {
    let ((fours, two), (four_marks, two_marks)) = (planes.as_chunks::<4>(), marks.as_chunks_mut());
    for (planes, marks) in fours.iter().zip(four_marks) {
        mark_together(simd, cells, first, probes, planes, marks);
    }
    if let (Some(planes), Some(marks)) = (two.first_chunk::<2>(), two_marks.first_chunk_mut()) {
        mark_together(simd, cells, first, probes, planes, marks);
    }
}

/// Neighbouring planes share each load. Four of them fill the registers of AVX2.
#[inline(always)]
fn mark_together<S: Simd, T: Narrow, const N: usize>(
    simd: S,
    cells: &[T],
    first: usize,
    probes: &[Probe],
    planes: &[Plane; N],
    marks: &mut [Marks; N],
) {
    let origin = simd.splat_u32(planes[0].origin);
    let [mut found, mut bits, mut shifts] = [[simd.splat(0); N]; 3];
    for i in 0..N {
        found[i] = simd.load(&marks[i]);
        bits[i] = simd.load_table(&planes[i].bits);
        // These 32 ranks lie among 64 values, so the origins differ only in their low byte.
        shifts[i] = simd.splat((planes[i].origin ^ planes[0].origin) as u8);
    }
    for probe in probes {
        let places = T::xor(simd, probe.leaves(cells, first), simd.splat_u32(probe.pattern) ^ origin);
        for i in 0..N {
            found[i] = found[i] | bits_at(simd, bits[i], places ^ shifts[i]);
        }
    }
    for i in 0..N {
        marks[i] = found[i].to_bytes();
    }
}
