use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use num_bigint::{BigInt, Sign};
use num_traits::ToPrimitive;
use serde::{Serialize, Serializer};

use crate::base::{Error, Result, limits};

/// A whole number of any size. It is a machine word for as long as it fits in one.
///
/// ```
/// use grundy::Int;
///
/// let big: Int = "18446744073709551616".parse()?;
/// assert_eq!(big.to_u64(), None);
/// assert_eq!((big - 1).to_u64(), Some(u64::MAX));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Int(pub(super) Repr);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Repr {
    Word(i64),
    /// Never a number that fits in a word, so that equal numbers have one form.
    Big(Arc<BigInt>),
}

impl Int {
    pub(crate) const ZERO: Int = Int::new(0);
    pub(crate) const ONE: Int = Int::new(1);

    #[inline]
    pub(crate) const fn new(word: i64) -> Int {
        Int(Repr::Word(word))
    }

    /// The number, if it is in the range of a `u64`.
    #[inline]
    pub fn to_u64(&self) -> Option<u64> {
        match &self.0 {
            Repr::Word(word) => u64::try_from(*word).ok(),
            Repr::Big(big) => big.to_u64(),
        }
    }

    #[inline]
    pub(crate) fn word(&self) -> Option<i64> {
        match self.0 {
            Repr::Word(word) => Some(word),
            Repr::Big(_) => None,
        }
    }

    /// Only up to `isize::MAX`, as for any length, so that two can be added: with 32-bit pointers,
    /// a rule's own constants come that near to the end.
    #[inline]
    pub(crate) fn to_usize(&self) -> Option<usize> {
        isize::try_from(self.word()?).ok()?.try_into().ok()
    }

    /// For counts and sizes: the nearest `u64`.
    pub(crate) fn saturating_u64(&self) -> u64 {
        self.to_u64().unwrap_or(if self.is_negative() { 0 } else { u64::MAX })
    }

    #[inline]
    pub(crate) fn from_usize(count: usize) -> Int {
        Int::from(count as u64)
    }

    pub(super) fn from_big(big: BigInt) -> Int {
        big.to_i64().map_or_else(|| Int(Repr::Big(Arc::new(big))), Int::new)
    }

    pub(super) fn big(&self) -> Cow<'_, BigInt> {
        match &self.0 {
            Repr::Word(word) => Cow::Owned(BigInt::from(*word)),
            Repr::Big(big) => Cow::Borrowed(big),
        }
    }

    #[inline]
    pub(crate) fn is_zero(&self) -> bool {
        self.word() == Some(0)
    }

    #[inline]
    pub(crate) fn is_negative(&self) -> bool {
        match &self.0 {
            Repr::Word(word) => *word < 0,
            Repr::Big(big) => big.sign() == Sign::Minus,
        }
    }

    #[inline]
    pub(crate) fn is_odd(&self) -> bool {
        match &self.0 {
            Repr::Word(word) => word & 1 == 1,
            Repr::Big(big) => big.magnitude().bit(0),
        }
    }

    /// The length of the magnitude in binary.
    pub(crate) fn bits(&self) -> u64 {
        match &self.0 {
            Repr::Word(word) => (u64::BITS - word.unsigned_abs().leading_zeros()).into(),
            Repr::Big(big) => big.bits(),
        }
    }

    pub(crate) fn count_ones(&self) -> u64 {
        self.big().magnitude().count_ones()
    }

    /// The magnitude in base 2^32, lowest place first.
    pub(crate) fn limbs(&self) -> Vec<u32> {
        self.big().magnitude().to_u32_digits()
    }

    pub(crate) fn from_limbs(limbs: Vec<u32>) -> Int {
        Int::from_big(BigInt::new(Sign::Plus, limbs))
    }

    /// About how many steps of a budget a product or quotient of this size takes.
    #[inline]
    pub(crate) fn cost(&self) -> u64 {
        match &self.0 {
            Repr::Word(_) => 1,
            Repr::Big(big) => 16 + (big.bits() / 256).pow(2),
        }
    }

    /// The bytes that it holds besides itself.
    #[inline]
    pub(crate) fn extra_bytes(&self) -> u64 {
        match &self.0 {
            Repr::Word(_) => 0,
            Repr::Big(big) => 80 + big.bits() / 8,
        }
    }

    /// Refuses a number past the stated limit.
    #[inline]
    pub(crate) fn within_limit(self) -> Result<Int> {
        match &self.0 {
            Repr::Big(big) if big.bits() > limits::BITS => Err(too_large()),
            _ => Ok(self),
        }
    }

    /// The digits for a message, with the middle of a very long number left out.
    pub(crate) fn brief(&self) -> String {
        let text = self.to_string();
        match text.len() {
            0..=60 => text,
            len => format!("{}…{} ({len} digits)", &text[..20], &text[len - 20..]),
        }
    }
}

pub(super) fn too_large() -> Error {
    Error::input(format!("this number has more than {} digits", limits::DIGITS)).cure("use a smaller number")
}

impl From<u64> for Int {
    #[inline]
    fn from(number: u64) -> Int {
        i64::try_from(number).map_or_else(|_| Int::from_big(number.into()), Int::new)
    }
}

/// Reads decimal digits, with an optional minus sign.
impl FromStr for Int {
    type Err = Error;

    fn from_str(text: &str) -> Result<Int> {
        if let Ok(word) = text.parse() {
            return Ok(Int::new(word));
        }
        let digits = text.strip_prefix('-').unwrap_or(text);
        let refusal = || Error::input("this is not a whole number");
        if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(refusal());
        }
        if digits.len() as u64 > limits::DIGITS {
            return Err(too_large());
        }
        text.parse().map(Int::from_big).map_err(|_| refusal())
    }
}

impl Ord for Int {
    #[inline]
    fn cmp(&self, other: &Int) -> Ordering {
        match (&self.0, &other.0) {
            (Repr::Word(a), Repr::Word(b)) => a.cmp(b),
            (Repr::Big(a), Repr::Big(b)) => a.cmp(b),
            (Repr::Big(a), Repr::Word(_)) => a.sign().cmp(&Sign::NoSign),
            (Repr::Word(_), Repr::Big(b)) => Sign::NoSign.cmp(&b.sign()),
        }
    }
}

impl PartialOrd for Int {
    #[inline]
    fn partial_cmp(&self, other: &Int) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq<i64> for Int {
    #[inline]
    fn eq(&self, other: &i64) -> bool {
        self.word() == Some(*other)
    }
}

impl PartialOrd<i64> for Int {
    #[inline]
    fn partial_cmp(&self, other: &i64) -> Option<Ordering> {
        Some(self.cmp(&Int::new(*other)))
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Word(word) => word.fmt(f),
            Repr::Big(big) => big.fmt(f),
        }
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A string, since readers of JSON round numbers past 2^53.
impl Serialize for Int {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
