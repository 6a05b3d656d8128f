use std::cmp::Ordering;
use std::fmt;
use std::ops::Neg;

use super::Int;

/// A fraction in lowest terms, with a positive denominator.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Ratio {
    numerator: Int,
    denominator: Int,
}

impl Ratio {
    /// The denominator must not be 0.
    pub fn new(numerator: &Int, denominator: &Int) -> Ratio {
        let common = numerator.gcd(denominator);
        let common = if denominator.is_negative() { -common } else { common };
        Ratio { numerator: numerator.div_floor(&common), denominator: denominator.div_floor(&common) }
    }

    pub fn numerator(&self) -> &Int {
        &self.numerator
    }

    pub fn denominator(&self) -> &Int {
        &self.denominator
    }

    pub fn floor(&self) -> Int {
        self.numerator.div_floor(&self.denominator)
    }

    pub fn ceil(&self) -> Int {
        self.numerator.div_ceil(&self.denominator)
    }
}

impl From<Int> for Ratio {
    fn from(numerator: Int) -> Ratio {
        Ratio { numerator, denominator: Int::ONE }
    }
}

impl Neg for Ratio {
    type Output = Ratio;

    fn neg(self) -> Ratio {
        Ratio { numerator: -self.numerator, ..self }
    }
}

impl Ord for Ratio {
    fn cmp(&self, other: &Ratio) -> Ordering {
        (&self.numerator * &other.denominator).cmp(&(&other.numerator * &self.denominator))
    }
}

impl PartialOrd for Ratio {
    fn partial_cmp(&self, other: &Ratio) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.numerator.brief(), self.denominator.brief())
    }
}
