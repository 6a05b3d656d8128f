//! Plain loops: the definition of each operation, and the way to run on any other processor.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor};

use super::{LANES, Simd, Vector};

#[derive(Clone, Copy)]
pub(crate) struct Scalar;

#[derive(Clone, Copy)]
pub(crate) struct Bytes([u8; LANES]);

impl Bytes {
    #[inline(always)]
    fn zip(mut self, other: Self, operation: impl Fn(u8, u8) -> u8) -> Self {
        for lane in 0..LANES {
            self.0[lane] = operation(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    fn u16_at(&self, index: usize) -> u16 {
        u16::from_le_bytes([self.0[2 * index], self.0[2 * index + 1]])
    }
}

impl Simd for Scalar {
    type Vector = Bytes;

    const SHUFFLES: bool = false;

    fn detect() -> Option<Self> {
        Some(Scalar)
    }

    #[inline(always)]
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn load(self, bytes: &[u8; LANES]) -> Bytes {
        Bytes(*bytes)
    }

    #[inline(always)]
    fn load_u16(self, items: &[u16; LANES / 2]) -> Bytes {
        Bytes(from_fn(|lane| items[lane / 2].to_le_bytes()[lane % 2]))
    }

    #[inline(always)]
    fn load_u32(self, items: &[u32; LANES / 4]) -> Bytes {
        Bytes(from_fn(|lane| items[lane / 4].to_le_bytes()[lane % 4]))
    }

    #[inline(always)]
    fn load_halves(self, low: &[u8; 16], high: &[u8; 16]) -> Bytes {
        Bytes(from_fn(|lane| if lane < 16 { low[lane] } else { high[lane - 16] }))
    }

    #[inline(always)]
    fn splat_u32(self, item: u32) -> Bytes {
        self.load_u32(&[item; LANES / 4])
    }
}

impl Vector for Bytes {
    #[inline(always)]
    fn to_bytes(self) -> [u8; LANES] {
        self.0
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        self.zip(other, u8::wrapping_add)
    }

    #[inline(always)]
    fn saturating_add(self, other: Self) -> Self {
        self.zip(other, u8::saturating_add)
    }

    #[inline(always)]
    fn saturating_sub(self, other: Self) -> Self {
        self.zip(other, u8::saturating_sub)
    }

    #[inline(always)]
    fn saturating_sub_u16(self, other: Self) -> Self {
        Scalar.load_u16(&from_fn(|index| self.u16_at(index).saturating_sub(other.u16_at(index))))
    }

    #[inline(always)]
    fn narrow(self, next: Self) -> Self {
        Self(from_fn(|lane| if lane < 16 { self.u16_at(lane) } else { next.u16_at(lane - 16) }.min(255) as u8))
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        self.zip(other, |x, y| x & !y)
    }

    #[inline(always)]
    fn high_nibbles(self) -> Self {
        Self(self.0.map(|byte| byte >> 4))
    }

    #[inline(always)]
    fn look_up(self, indices: Self) -> Self {
        let entry = |lane: usize, index: u8| self.0[lane / 16 * 16 + usize::from(index % 16)] * u8::from(index < 128);
        Self(from_fn(|lane| entry(lane, indices.0[lane])))
    }

    #[inline(always)]
    fn nonzero(self) -> u32 {
        (0..LANES).fold(0, |bits, lane| bits | u32::from(self.0[lane] != 0) << lane)
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self.0 == [0; LANES]
    }
}

impl BitAnd for Bytes {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, |x, y| x & y)
    }
}

impl BitOr for Bytes {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.zip(other, |x, y| x | y)
    }
}

impl BitXor for Bytes {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        self.zip(other, |x, y| x ^ y)
    }
}
