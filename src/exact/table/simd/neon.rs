//! NEON: a vector is two registers.
//!
//! Safety: every `unsafe` block here needs the processor to have NEON, and this file is compiled
//! only for targets that promise it. The transmutes are between plain integers of the same size,
//! for which every bit pattern is valid.

use std::arch::aarch64::*;
use std::mem::transmute;
use std::ops::{BitAnd, BitOr, BitXor};

use super::{LANES, Simd, Vector};

#[derive(Clone, Copy)]
pub(super) struct Neon;

#[derive(Clone, Copy)]
pub(super) struct Halves([uint8x16_t; 2]);

impl Halves {
    #[inline(always)]
    fn zip(self, other: Self, operation: impl Fn(uint8x16_t, uint8x16_t) -> uint8x16_t) -> Self {
        Self([operation(self.0[0], other.0[0]), operation(self.0[1], other.0[1])])
    }
}

impl Simd for Neon {
    type Vector = Halves;

    const SHUFFLES: bool = true;

    fn detect() -> Option<Self> {
        Some(Neon)
    }

    #[inline(always)]
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn load(self, bytes: &[u8; LANES]) -> Halves {
        Halves(unsafe { transmute::<[u8; 32], [uint8x16_t; 2]>(*bytes) })
    }

    #[inline(always)]
    fn load_u16(self, items: &[u16; LANES / 2]) -> Halves {
        Halves(unsafe { transmute::<[u16; 16], [uint8x16_t; 2]>(*items) })
    }

    #[inline(always)]
    fn load_u32(self, items: &[u32; LANES / 4]) -> Halves {
        Halves(unsafe { transmute::<[u32; 8], [uint8x16_t; 2]>(*items) })
    }

    #[inline(always)]
    fn load_halves(self, low: &[u8; 16], high: &[u8; 16]) -> Halves {
        Halves(unsafe { transmute::<[[u8; 16]; 2], [uint8x16_t; 2]>([*low, *high]) })
    }

    #[inline(always)]
    fn splat_u32(self, item: u32) -> Halves {
        Halves([unsafe { vreinterpretq_u8_u32(vdupq_n_u32(item)) }; 2])
    }
}

impl Vector for Halves {
    #[inline(always)]
    fn to_bytes(self) -> [u8; LANES] {
        unsafe { transmute::<[uint8x16_t; 2], [u8; 32]>(self.0) }
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        self.zip(other, |x, y| unsafe { vaddq_u8(x, y) })
    }

    #[inline(always)]
    fn saturating_add(self, other: Self) -> Self {
        self.zip(other, |x, y| unsafe { vqaddq_u8(x, y) })
    }

    #[inline(always)]
    fn saturating_sub(self, other: Self) -> Self {
        self.zip(other, |x, y| unsafe { vqsubq_u8(x, y) })
    }

    #[inline(always)]
    fn saturating_sub_u16(self, other: Self) -> Self {
        self.zip(other, |x, y| unsafe {
            vreinterpretq_u8_u16(vqsubq_u16(vreinterpretq_u16_u8(x), vreinterpretq_u16_u8(y)))
        })
    }

    #[inline(always)]
    fn narrow(self, next: Self) -> Self {
        Self([self.0, next.0].map(|[low, high]| unsafe {
            vqmovn_high_u16(vqmovn_u16(vreinterpretq_u16_u8(low)), vreinterpretq_u16_u8(high))
        }))
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        self.zip(other, |x, y| unsafe { vbicq_u8(x, y) })
    }

    #[inline(always)]
    fn high_nibbles(self) -> Self {
        Self(self.0.map(|half| unsafe { vshrq_n_u8::<4>(half) }))
    }

    #[inline(always)]
    fn look_up(self, indices: Self) -> Self {
        // The instruction gives 0 from index 16 up, so bits 4 to 6 must go.
        self.zip(indices, |table, indices| unsafe { vqtbl1q_u8(table, vandq_u8(indices, vdupq_n_u8(0x8F))) })
    }

    #[inline(always)]
    fn nonzero(self) -> u32 {
        // Give each byte its bit, then add neighbours until eight bytes have become one.
        unsafe {
            let bits = vreinterpretq_u8_u64(vdupq_n_u64(0x8040_2010_0804_0201));
            let [low, high] = self.0.map(|half| vandq_u8(vtstq_u8(half, half), bits));
            let twos = vpaddq_u8(low, high);
            let fours = vpaddq_u8(twos, twos);
            vgetq_lane_u32::<0>(vreinterpretq_u32_u8(vpaddq_u8(fours, fours)))
        }
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        unsafe { vmaxvq_u32(vreinterpretq_u32_u8(vorrq_u8(self.0[0], self.0[1]))) == 0 }
    }
}

impl BitAnd for Halves {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, |x, y| unsafe { vandq_u8(x, y) })
    }
}

impl BitOr for Halves {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.zip(other, |x, y| unsafe { vorrq_u8(x, y) })
    }
}

impl BitXor for Halves {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        self.zip(other, |x, y| unsafe { veorq_u8(x, y) })
    }
}
