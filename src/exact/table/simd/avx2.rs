//! AVX2, with the bit instructions that came with it.
//!
//! Safety: every `unsafe` block here needs the processor to have these instructions, and that
//! holds because an [`Avx2`] comes only from `detect`, and a [`Ymm`] only from an `Avx2`. The
//! transmutes are between plain integers of the same size, for which every bit pattern is valid.

use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{BitAnd, BitOr, BitXor};

use super::{LANES, Simd, Vector};

#[derive(Clone, Copy)]
pub(super) struct Avx2(());

#[derive(Clone, Copy)]
pub(super) struct Ymm(__m256i);

impl Simd for Avx2 {
    type Vector = Ymm;

    const SHUFFLES: bool = true;

    fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Avx2(()))
    }

    #[inline(always)]
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        unsafe { enabled(work) }
    }

    #[inline(always)]
    fn load(self, bytes: &[u8; LANES]) -> Ymm {
        Ymm(unsafe { transmute::<[u8; 32], __m256i>(*bytes) })
    }

    #[inline(always)]
    fn load_u16(self, items: &[u16; LANES / 2]) -> Ymm {
        Ymm(unsafe { transmute::<[u16; 16], __m256i>(*items) })
    }

    #[inline(always)]
    fn load_u32(self, items: &[u32; LANES / 4]) -> Ymm {
        Ymm(unsafe { transmute::<[u32; 8], __m256i>(*items) })
    }

    #[inline(always)]
    fn load_halves(self, low: &[u8; 16], high: &[u8; 16]) -> Ymm {
        Ymm(unsafe { _mm256_setr_m128i(transmute::<[u8; 16], __m128i>(*low), transmute::<[u8; 16], __m128i>(*high)) })
    }

    #[inline(always)]
    fn splat_u32(self, item: u32) -> Ymm {
        Ymm(unsafe { _mm256_set1_epi32(item as i32) })
    }
}

impl Vector for Ymm {
    #[inline(always)]
    fn to_bytes(self) -> [u8; LANES] {
        unsafe { transmute::<__m256i, [u8; 32]>(self.0) }
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        Self(unsafe { _mm256_add_epi8(self.0, other.0) })
    }

    #[inline(always)]
    fn saturating_add(self, other: Self) -> Self {
        Self(unsafe { _mm256_adds_epu8(self.0, other.0) })
    }

    #[inline(always)]
    fn saturating_sub(self, other: Self) -> Self {
        Self(unsafe { _mm256_subs_epu8(self.0, other.0) })
    }

    #[inline(always)]
    fn saturating_sub_u16(self, other: Self) -> Self {
        Self(unsafe { _mm256_subs_epu16(self.0, other.0) })
    }

    #[inline(always)]
    fn narrow(self, next: Self) -> Self {
        // Packing works within halves, which leaves the middle quarters swapped.
        Self(unsafe { _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packus_epi16(self.0, next.0)) })
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        Self(unsafe { _mm256_andnot_si256(other.0, self.0) })
    }

    #[inline(always)]
    fn high_nibbles(self) -> Self {
        Self(unsafe { _mm256_and_si256(_mm256_srli_epi16::<4>(self.0), _mm256_set1_epi8(15)) })
    }

    #[inline(always)]
    fn look_up(self, indices: Self) -> Self {
        Self(unsafe { _mm256_shuffle_epi8(self.0, indices.0) })
    }

    #[inline(always)]
    fn nonzero(self) -> u32 {
        !unsafe { _mm256_movemask_epi8(_mm256_cmpeq_epi8(self.0, _mm256_setzero_si256())) as u32 }
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        unsafe { _mm256_testz_si256(self.0, self.0) == 1 }
    }
}

impl BitAnd for Ymm {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(unsafe { _mm256_and_si256(self.0, other.0) })
    }
}

impl BitOr for Ymm {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(unsafe { _mm256_or_si256(self.0, other.0) })
    }
}

impl BitXor for Ymm {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(unsafe { _mm256_xor_si256(self.0, other.0) })
    }
}
