//! WebAssembly's SIMD: a vector is two registers.
//!
//! Safety: the transmutes are between plain integers of the same size, for which every bit pattern
//! is valid.

// An intrinsic is no `Fn`.
#![allow(clippy::redundant_closure)]

use std::arch::wasm32::*;
use std::mem::transmute;
use std::ops::{BitAnd, BitOr, BitXor};

use super::{LANES, Simd, Vector};

#[derive(Clone, Copy)]
pub(super) struct Simd128;

#[derive(Clone, Copy)]
pub(super) struct Halves([v128; 2]);

impl Halves {
    #[inline(always)]
    fn zip(self, other: Self, operation: impl Fn(v128, v128) -> v128) -> Self {
        Self([operation(self.0[0], other.0[0]), operation(self.0[1], other.0[1])])
    }
}

impl Simd for Simd128 {
    type Vector = Halves;

    const SHUFFLES: bool = true;

    fn detect() -> Option<Self> {
        Some(Simd128)
    }

    #[inline(always)]
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn load(self, bytes: &[u8; LANES]) -> Halves {
        Halves(unsafe { transmute::<[u8; 32], [v128; 2]>(*bytes) })
    }

    #[inline(always)]
    fn load_u16(self, items: &[u16; LANES / 2]) -> Halves {
        Halves(unsafe { transmute::<[u16; 16], [v128; 2]>(*items) })
    }

    #[inline(always)]
    fn load_u32(self, items: &[u32; LANES / 4]) -> Halves {
        Halves(unsafe { transmute::<[u32; 8], [v128; 2]>(*items) })
    }

    #[inline(always)]
    fn load_halves(self, low: &[u8; 16], high: &[u8; 16]) -> Halves {
        Halves(unsafe { transmute::<[[u8; 16]; 2], [v128; 2]>([*low, *high]) })
    }

    #[inline(always)]
    fn splat_u32(self, item: u32) -> Halves {
        Halves([u32x4_splat(item); 2])
    }
}

impl Vector for Halves {
    #[inline(always)]
    fn to_bytes(self) -> [u8; LANES] {
        unsafe { transmute::<[v128; 2], [u8; 32]>(self.0) }
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        self.zip(other, |x, y| u8x16_add(x, y))
    }

    #[inline(always)]
    fn saturating_add(self, other: Self) -> Self {
        self.zip(other, |x, y| u8x16_add_sat(x, y))
    }

    #[inline(always)]
    fn saturating_sub(self, other: Self) -> Self {
        self.zip(other, |x, y| u8x16_sub_sat(x, y))
    }

    #[inline(always)]
    fn saturating_sub_u16(self, other: Self) -> Self {
        self.zip(other, |x, y| u16x8_sub_sat(x, y))
    }

    #[inline(always)]
    fn narrow(self, next: Self) -> Self {
        Self([u8x16_narrow_i16x8(self.0[0], self.0[1]), u8x16_narrow_i16x8(next.0[0], next.0[1])])
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        self.zip(other, |x, y| v128_andnot(x, y))
    }

    #[inline(always)]
    fn high_nibbles(self) -> Self {
        Self([u8x16_shr(self.0[0], 4), u8x16_shr(self.0[1], 4)])
    }

    #[inline(always)]
    fn look_up(self, indices: Self) -> Self {
        // The instruction gives 0 from index 16 up, so bits 4 to 6 must go.
        self.zip(indices, |table, indices| u8x16_swizzle(table, v128_and(indices, u8x16_splat(0x8F))))
    }

    #[inline(always)]
    fn nonzero(self) -> u32 {
        let zeros = |half| u32::from(u8x16_bitmask(u8x16_eq(half, u8x16_splat(0))));
        !(zeros(self.0[0]) | zeros(self.0[1]) << 16)
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        !v128_any_true(v128_or(self.0[0], self.0[1]))
    }
}

impl BitAnd for Halves {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, |x, y| v128_and(x, y))
    }
}

impl BitOr for Halves {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.zip(other, |x, y| v128_or(x, y))
    }
}

impl BitXor for Halves {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        self.zip(other, |x, y| v128_xor(x, y))
    }
}
