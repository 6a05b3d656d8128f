//! What an expression can stand for.

mod collector;
mod endless;
mod set;

use std::cmp::Ordering;
use std::sync::Arc;

pub(crate) use collector::Collector;
pub(crate) use endless::Endless;
pub(crate) use set::Set;

use super::Position;
use crate::base::{Error, Result};
use crate::number::{Int, Ratio};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    /// Also truth, as 0 and 1.
    Int(Int),
    /// Never a whole number.
    Fraction(Arc<Ratio>),
    /// Of numbers and tuples.
    Tuple(Arc<[Value]>),
    /// Numbers and tuples with their copies, ascending; never one copy of one.
    Sum(Arc<[(Value, Int)]>),
    Set(Arc<Set>),
    Endless(Arc<Endless>),
}

impl Value {
    pub fn truth(truth: bool) -> Value {
        Value::Int(Int::new(truth.into()))
    }

    pub fn tuple_of(numbers: impl IntoIterator<Item = Int>) -> Value {
        Value::Tuple(numbers.into_iter().map(Value::Int).collect())
    }

    /// The sum of these parts. A negative count stays apart, since it makes the sum illegal.
    pub fn sum_of(mut parts: Vec<(Value, Int)>) -> Value {
        parts.sort_unstable();
        parts.dedup_by(|(next, more), (kept, copies)| {
            let merges = next == kept && !copies.is_negative();
            if merges {
                *copies += more;
            }
            merges
        });
        match &parts[..] {
            [(only, copies)] if *copies == 1 => only.clone(),
            _ => Value::Sum(parts.into()),
        }
    }

    pub fn int(&self) -> Result<&Int> {
        match self {
            Value::Int(number) => Ok(number),
            Value::Fraction(_) => Err(self.mismatch("a whole number").cure("round it, with `//`, `floor` or `ceil`")),
            _ => Err(self.mismatch("a whole number")),
        }
    }

    pub fn ratio(&self) -> Result<Ratio> {
        match self {
            Value::Int(number) => Ok(number.clone().into()),
            Value::Fraction(ratio) => Ok(Ratio::clone(ratio)),
            _ => Err(self.mismatch("a number")),
        }
    }

    pub fn tuple(&self) -> Result<&[Value]> {
        match self {
            Value::Tuple(items) => Ok(items),
            Value::Set(_) => Err(self.mismatch("a tuple").cure("put its members in order with `sorted(...)`")),
            _ => Err(self.mismatch("a tuple")),
        }
    }

    /// The members of a set or a tuple.
    pub fn members(&self) -> Result<Box<dyn Iterator<Item = Value> + '_>> {
        match self {
            Value::Tuple(items) => Ok(Box::new(items.iter().cloned())),
            Value::Set(set) => Ok(Box::new(set.iter())),
            Value::Int(_) => Err(self.mismatch("a set or a tuple").cure("write a range, `1..n`, or a set, `{1, 3}`")),
            _ => Err(self.mismatch("a set or a tuple")),
        }
    }

    pub fn is_true(&self) -> Result<bool> {
        match self {
            Value::Int(number) => Ok(!number.is_zero()),
            Value::Fraction(_) => Ok(true),
            _ => Err(self.mismatch("a condition").cure("compare it, as in `len(xs) > 0` or `n in S`")),
        }
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Value::Int(_) | Value::Fraction(_))
    }

    pub fn is_set(&self) -> bool {
        matches!(self, Value::Set(_) | Value::Endless(_))
    }

    pub fn holds_a_sum(&self) -> bool {
        match self {
            Value::Set(set) => set.others().iter().any(Value::holds_a_sum),
            value => matches!(value, Value::Sum(_)),
        }
    }

    /// Whether it is, or holds, a negative number or count.
    pub fn holds_a_negative(&self) -> bool {
        match self {
            Value::Int(number) => number.is_negative(),
            Value::Fraction(ratio) => ratio.numerator().is_negative(),
            Value::Tuple(items) => items.iter().any(Value::holds_a_negative),
            Value::Sum(parts) => parts.iter().any(|(part, copies)| copies.is_negative() || part.holds_a_negative()),
            Value::Set(_) | Value::Endless(_) => false,
        }
    }

    /// The heap or tuple that this is, whatever its signs.
    pub fn position(&self) -> Result<Position> {
        let coordinate = |value: &Value| match value {
            Value::Int(number) => Ok(number.clone()),
            Value::Fraction(ratio) => Err(Error::input(format!("a position must be whole, but this gives {ratio}"))),
            Value::Tuple(_) => Err(value.mismatch("a number as each coordinate")),
            _ => Err(value.mismatch("a heap or a tuple of heaps")),
        };
        match self {
            Value::Tuple(items) => items.iter().map(coordinate).collect::<Result<_>>().map(Position::Tuple),
            _ => coordinate(self).map(Position::Heap),
        }
    }

    /// About the memory that it takes, and so the work of copying or comparing it.
    pub fn bytes(&self) -> u64 {
        let held = match self {
            Value::Int(number) => number.extra_bytes(),
            Value::Fraction(ratio) => 48 + ratio.numerator().extra_bytes() + ratio.denominator().extra_bytes(),
            Value::Tuple(items) => 32 + items.iter().map(Value::bytes).sum::<u64>(),
            Value::Sum(parts) => 32 + parts.iter().map(|(part, _)| part.bytes() + 16).sum::<u64>(),
            Value::Set(set) => set.bytes(),
            Value::Endless(_) => 0,
        };
        size_of::<Value>() as u64 + held
    }

    pub fn mismatch(&self, wanted: &str) -> Error {
        let (found, cure) = match self {
            Value::Int(number) => (format!("the number {}", number.brief()), None),
            Value::Fraction(ratio) => (format!("the fraction {ratio}"), None),
            Value::Tuple(_) => ("a tuple".into(), Some("pick a coordinate with `xs[i]`, or spread it with `*xs`")),
            Value::Sum(_) => ("a sum".into(), Some("square brackets make a sum of heaps; a set has braces")),
            Value::Set(_) => ("a set".into(), None),
            Value::Endless(_) => ("an endless set".into(), Some("bound it, as in `primes(n)` or `powers(2, n)`")),
        };
        let error = Error::input(format!("expected {wanted}, found {found}"));
        match cure {
            Some(cure) => error.cure(cure),
            None => error,
        }
    }
}

impl From<Ratio> for Value {
    fn from(ratio: Ratio) -> Value {
        if *ratio.denominator() == 1 { Value::Int(ratio.floor()) } else { Value::Fraction(Arc::new(ratio)) }
    }
}

impl From<Set> for Value {
    fn from(set: Set) -> Value {
        Value::Set(Arc::new(set))
    }
}

/// Numbers by size, then tuples, then sums. Sets are never members, so their order is arbitrary.
impl Ord for Value {
    fn cmp(&self, other: &Value) -> Ordering {
        let rank = |value: &Value| match value {
            Value::Int(_) | Value::Fraction(_) => 0,
            Value::Tuple(_) => 1,
            Value::Sum(_) => 2,
            Value::Set(_) => 3,
            Value::Endless(_) => 4,
        };
        match (self, other) {
            (Value::Int(a), Value::Int(b)) => a.cmp(b),
            (Value::Int(a), Value::Fraction(b)) => Ratio::from(a.clone()).cmp(b),
            (Value::Fraction(_), Value::Int(_)) => other.cmp(self).reverse(),
            (Value::Fraction(a), Value::Fraction(b)) => a.cmp(b),
            (Value::Tuple(a), Value::Tuple(b)) => a.cmp(b),
            (Value::Sum(a), Value::Sum(b)) => a.cmp(b),
            (Value::Set(a), Value::Set(b)) => a.cmp(b),
            (Value::Endless(a), Value::Endless(b)) => a.cmp(b),
            _ => rank(self).cmp(&rank(other)),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Value) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
