//! The operations of terms, on machine words and on numbers of any size.

use crate::base::Budget;
use crate::number::{self, Int, digits, roots, word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in super::super) enum Unary {
    Not,
    Abs,
    /// The greatest power of 2 that divides the number.
    LowBit,
    /// The greatest power of 2 that is no greater.
    HighBit,
    /// The exponents of those two.
    Valuation,
    Log,
    OddPart,
    Popcount,
    Isqrt,
    /// The least term of the Zeckendorf representation.
    LeastFibonacci,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in super::super) enum Binary {
    Add,
    Subtract,
    Multiply,
    /// Rounded down, and only by a positive number.
    Divide,
    Modulo,
    Xor,
    And,
    Or,
    Min,
    Max,
    Gcd,
    NimProduct,
    Equal,
    Unequal,
    Less,
    AtMost,
    /// `and` and `or` of conditions.
    Both,
    Either,
}

impl Unary {
    /// `None` also if the result does not fit.
    #[inline]
    pub fn on_word(self, x: i64) -> Option<i64> {
        match self {
            Unary::Not => Some((x == 0).into()),
            Unary::Abs => x.checked_abs(),
            _ if x < 0 => None,
            Unary::LowBit => Some(x & -x),
            Unary::HighBit => Some(1 << x.checked_ilog2()?),
            Unary::Valuation => Some((x.trailing_zeros() % 64).into()),
            Unary::Log => x.checked_ilog2().map(i64::from),
            Unary::OddPart => Some(x >> (x.trailing_zeros() % 64)),
            Unary::Popcount => Some(x.count_ones().into()),
            Unary::Isqrt => Some(x.isqrt()),
            Unary::LeastFibonacci => least_fibonacci(x),
        }
    }

    pub fn apply(self, x: &Int, budget: &Budget) -> Option<Int> {
        if let Some(result) = x.word().and_then(|x| self.on_word(x)) {
            return Some(Int::new(result));
        }
        let low_bit = || x & -x;
        Some(match self {
            Unary::Not => Int::ZERO,
            Unary::Abs => x.abs(),
            _ if *x <= 0 => return None,
            Unary::LowBit => low_bit(),
            Unary::HighBit => Int::ONE.shl(x.bits() - 1),
            Unary::Valuation => (low_bit().bits() - 1).into(),
            Unary::Log => (x.bits() - 1).into(),
            Unary::OddPart => x.shr(low_bit().bits() - 1),
            Unary::Popcount => x.count_ones().into(),
            Unary::Isqrt => roots::root(x, 2),
            Unary::LeastFibonacci => digits::zeckendorf(x, budget).ok()?.into_iter().next()?,
        })
    }
}

fn least_fibonacci(mut rest: i64) -> Option<i64> {
    let (mut term, mut next) = (1, 2i64);
    while next <= rest {
        (term, next) = (next, next.checked_add(term)?);
    }
    while rest > 0 && rest != term {
        rest -= if term < rest { term } else { 0 };
        (term, next) = (next - term, term);
    }
    (rest > 0).then_some(rest)
}

impl Binary {
    pub fn is_comparison(self) -> bool {
        matches!(self, Binary::Equal | Binary::Unequal | Binary::Less | Binary::AtMost)
    }

    pub fn commutes(self) -> bool {
        !matches!(self, Binary::Subtract | Binary::Divide | Binary::Modulo | Binary::Less | Binary::AtMost)
    }

    /// `None` also if the result does not fit.
    #[inline]
    pub fn on_words(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Binary::Add => a.checked_add(b),
            Binary::Subtract => a.checked_sub(b),
            Binary::Multiply => a.checked_mul(b),
            Binary::Divide => (b > 0).then(|| a.div_euclid(b)),
            Binary::Modulo => (b > 0).then(|| a.rem_euclid(b)),
            Binary::Min => Some(a.min(b)),
            Binary::Max => Some(a.max(b)),
            Binary::Equal => Some((a == b).into()),
            Binary::Unequal => Some((a != b).into()),
            Binary::Less => Some((a < b).into()),
            Binary::AtMost => Some((a <= b).into()),
            Binary::Both => Some((a != 0 && b != 0).into()),
            Binary::Either => Some((a != 0 || b != 0).into()),
            _ if a < 0 || b < 0 => None,
            Binary::Xor => Some(a ^ b),
            Binary::And => Some(a & b),
            Binary::Or => Some(a | b),
            Binary::Gcd => word::gcd(a, b),
            Binary::NimProduct => number::nim_words::product(a as u64, b as u64).try_into().ok(),
        }
    }

    pub fn apply(self, a: &Int, b: &Int, budget: &Budget) -> Option<Int> {
        if let Some(result) = a.word().zip(b.word()).and_then(|(a, b)| self.on_words(a, b)) {
            return Some(Int::new(result));
        }
        Some(match self {
            Binary::Add => a + b,
            Binary::Subtract => a - b,
            Binary::Multiply => a * b,
            Binary::Divide => (*b > 0).then(|| a.div_floor(b))?,
            Binary::Modulo => (*b > 0).then(|| a.mod_floor(b))?,
            Binary::Min => a.min(b).clone(),
            Binary::Max => a.max(b).clone(),
            Binary::Equal | Binary::Unequal | Binary::Less | Binary::AtMost => {
                Int::new(self.on_words(a.cmp(b) as i64, 0)?)
            }
            Binary::Both | Binary::Either => Int::new(self.on_words((*a != 0).into(), (*b != 0).into())?),
            _ if a.is_negative() || b.is_negative() => return None,
            Binary::Xor => a ^ b,
            Binary::And => a & b,
            Binary::Or => a | b,
            Binary::Gcd => a.checked_gcd(b, budget).ok()?,
            Binary::NimProduct => match a.to_u64().zip(b.to_u64()) {
                Some((a, b)) => number::nim_words::product(a, b).into(),
                None => number::nim::product(a, b, budget).ok()?,
            },
        })
    }
}
