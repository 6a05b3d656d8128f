//! Arithmetic on [`Int`]: each operation tries machine words first.

use std::ops::{Add, AddAssign, BitAnd, BitOr, BitXor, BitXorAssign, Mul, Neg, Sub};

use num_bigint::BigInt;
use num_integer::Integer;

use super::int::{Int, Repr, too_large};
use super::word;
use crate::base::{Budget, Result, limits};

impl Int {
    #[inline(always)]
    fn combine(
        &self,
        other: &Int,
        words: impl Fn(i64, i64) -> Option<i64>,
        bigs: fn(&BigInt, &BigInt) -> BigInt,
    ) -> Int {
        if let (Repr::Word(a), Repr::Word(b)) = (&self.0, &other.0)
            && let Some(result) = words(*a, *b)
        {
            return Int::new(result);
        }
        self.combine_big(other, bigs)
    }

    #[cold]
    #[inline(never)]
    fn combine_big(&self, other: &Int, bigs: fn(&BigInt, &BigInt) -> BigInt) -> Int {
        Int::from_big(bigs(&self.big(), &other.big()))
    }

    /// The divisor must not be 0, here and in the other divisions.
    #[inline]
    pub(crate) fn div_floor(&self, divisor: &Int) -> Int {
        self.combine(divisor, word::div_floor, BigInt::div_floor)
    }

    #[inline]
    pub(crate) fn div_ceil(&self, divisor: &Int) -> Int {
        -(-self).div_floor(divisor)
    }

    #[inline]
    pub(crate) fn mod_floor(&self, divisor: &Int) -> Int {
        self.combine(divisor, word::mod_floor, BigInt::mod_floor)
    }

    /// `(self * factor + offset) // divisor`, for a positive divisor. The product may pass a word at no cost.
    #[inline]
    pub(crate) fn scale(&self, factor: &Int, offset: &Int, divisor: &Int) -> Int {
        let on_words = || word::scale(self.word()?, factor.word()?, offset.word()?, divisor.word()?);
        on_words().map_or_else(|| (self * factor + offset).div_floor(divisor), Int::new)
    }

    pub(crate) fn abs(&self) -> Int {
        if self.is_negative() { -self } else { self.clone() }
    }

    pub(crate) fn gcd(&self, other: &Int) -> Int {
        // One division first, since the library's binary method is slow on numbers of unequal length.
        self.combine(other, word::gcd, |a, b| {
            let (small, large) = if a.bits() < b.bits() { (a, b) } else { (b, a) };
            if small.bits() == 0 { large.gcd(small) } else { small.gcd(&(large % small)) }
        })
    }

    /// The steps of [`Int::gcd`] beyond those on words: a division, and then a pass over the shorter number for each of
    /// its bits.
    pub(crate) fn gcd_cost(&self, other: &Int) -> u64 {
        if self.word().and(other.word()).is_some() {
            return 0;
        }
        let bits = self.bits().min(other.bits());
        self.cost().max(other.cost()) + bits * (8 + bits / 512)
    }

    /// It is paid for first, since it cannot be interrupted.
    pub(crate) fn checked_gcd(&self, other: &Int, budget: &Budget) -> Result<Int> {
        budget.spend(self.gcd_cost(other)).map(|()| self.gcd(other))
    }

    /// A power with an exponent that the program, not the user, has chosen.
    #[inline]
    pub(crate) fn pow(&self, exponent: u32) -> Int {
        match self.word().and_then(|base| base.checked_pow(exponent)) {
            Some(power) => Int::new(power),
            None => Int::from_big(self.big().pow(exponent)),
        }
    }

    /// A power with an exponent from 0 up, refused before it is calculated if it is too large.
    pub(crate) fn checked_pow(&self, exponent: &Int, budget: &Budget) -> Result<Int> {
        if self.bits() <= 1 {
            return Ok(self.pow(if exponent.is_zero() { 0 } else { 2 - u32::from(exponent.is_odd()) }));
        }
        let exponent = exponent.saturating_u64();
        if (self.bits() - 1).saturating_mul(exponent) > limits::BITS {
            return Err(too_large());
        }
        let power = self.pow(exponent as u32);
        budget.spend(power.cost())?;
        power.within_limit()
    }

    pub(crate) fn shl(&self, by: u64) -> Int {
        match self.word().and_then(|a| word::shl(a, by.try_into().ok()?)) {
            Some(shifted) => Int::new(shifted),
            None => Int::from_big(&*self.big() << by),
        }
    }

    pub(crate) fn checked_shl(&self, by: u64) -> Result<Int> {
        if self.is_zero() || self.bits().saturating_add(by) <= limits::BITS {
            Ok(self.shl(by))
        } else {
            Err(too_large())
        }
    }

    pub(crate) fn shr(&self, by: u64) -> Int {
        match &self.0 {
            Repr::Word(a) => Int::new(a >> by.min(63)),
            Repr::Big(big) => Int::from_big(&**big >> by.min(big.bits())),
        }
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, $words:expr) => {
        impl $trait<&Int> for &Int {
            type Output = Int;
            #[inline]
            fn $method(self, other: &Int) -> Int {
                self.combine(other, $words, |a, b| a.$method(b))
            }
        }
        operator!($trait, $method, &Int, Int, |other| &other);
        operator!($trait, $method, &Int, i64, |other| &Int::new(other));
        operator!($trait, $method, Int, &Int, |other| other);
        operator!($trait, $method, Int, Int, |other| &other);
        operator!($trait, $method, Int, i64, |other| &Int::new(other));
    };
    ($trait:ident, $method:ident, $left:ty, $right:ty, |$other:ident| $borrowed:expr) => {
        impl $trait<$right> for $left {
            type Output = Int;
            #[inline]
            fn $method(self, $other: $right) -> Int {
                <&Int as $trait<&Int>>::$method(&self, $borrowed)
            }
        }
    };
}

operator!(Add, add, i64::checked_add);
operator!(Sub, sub, i64::checked_sub);
operator!(Mul, mul, i64::checked_mul);
operator!(BitAnd, bitand, |a, b| Some(a & b));
operator!(BitOr, bitor, |a, b| Some(a | b));
operator!(BitXor, bitxor, |a, b| Some(a ^ b));

impl AddAssign<&Int> for Int {
    #[inline]
    fn add_assign(&mut self, other: &Int) {
        *self = &*self + other;
    }
}

impl BitXorAssign<&Int> for Int {
    #[inline]
    fn bitxor_assign(&mut self, other: &Int) {
        *self = &*self ^ other;
    }
}

impl Neg for &Int {
    type Output = Int;
    #[inline]
    fn neg(self) -> Int {
        Int::ZERO - self
    }
}

impl Neg for Int {
    type Output = Int;
    #[inline]
    fn neg(self) -> Int {
        -&self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_agree_with_big_numbers_around_the_limits() {
        let edges = [0i128, 7, 1 << 31, 3037000500, 1 << 62, 1 << 63, 1 << 64];
        let numbers: Vec<BigInt> =
            edges.iter().flat_map(|e| [e - 1, *e, e + 1]).flat_map(|n| [n, -n]).map(BigInt::from).collect();
        for a in &numbers {
            let x = Int::from_big(a.clone());
            for b in &numbers {
                let y = Int::from_big(b.clone());
                let ours = [&x + &y, &x - &y, &x * &y, &x & &y, &x | &y, &x ^ &y, x.gcd(&y)];
                assert_eq!(ours, [a + b, a - b, a * b, a & b, a | b, a ^ b, a.gcd(b)].map(Int::from_big), "{a} {b}");
                assert_eq!(x.cmp(&y), a.cmp(b));
                if y > 0 {
                    assert_eq!(x.scale(&(&y - 1), &x, &y), Int::from_big((a * b).div_floor(b)));
                }
                if !y.is_zero() {
                    let ours = [x.div_floor(&y), x.div_ceil(&y), x.mod_floor(&y)];
                    assert_eq!(ours, [a.div_floor(b), a.div_ceil(b), a.mod_floor(b)].map(Int::from_big), "{a} {b}");
                }
            }
            for by in [0, 1, 31, 62, 63, 64, 65, 200] {
                assert_eq!([x.shl(by), x.shr(by)], [a << by, a >> by].map(Int::from_big), "{a} {by}");
            }
        }
    }

    #[test]
    fn a_gcd_costs_more_than_a_product_only_if_both_numbers_are_long() {
        let (long, other) = (Int::new(3).pow(100_000), Int::new(7).pow(50_000));
        assert!(long.gcd_cost(&other) > 64 * long.cost());
        assert!(long.gcd_cost(&Int::new(6)) < 2 * long.cost());
    }

    #[test]
    fn huge_powers_are_refused_unless_the_base_is_trivial() {
        let (budget, huge) = (Budget::default(), Int::new(10).pow(30) + 1);
        assert!(Int::new(2).checked_pow(&huge, &budget).is_err());
        assert_eq!(Int::new(-1).checked_pow(&huge, &budget).unwrap(), -1);
        assert!(Int::new(10).checked_pow(&Int::new(100_000), &budget).is_ok());
    }
}
