use std::sync::Arc;

use super::{Collector, Set, Value};
use crate::base::{Budget, Error, Result, limits};
use crate::number::{Int, Primes, Sequence};
use crate::rules::syntax::Binary;

/// A set that can be asked about a member, or listed up to a bound, but never listed whole.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Endless {
    Sequence(Sequence),
    Finite(Arc<Set>),
    /// As in [`Set::combine`].
    Combined(Binary, Arc<Endless>, Arc<Endless>),
}

impl Endless {
    /// The base, if this is a set of powers.
    pub fn base(&self) -> Option<&Int> {
        if let Endless::Sequence(Sequence::Powers(base)) = self { Some(base) } else { None }
    }

    /// Combines two sets, of which at least one is endless.
    pub fn combine(op: Binary, left: &Value, right: &Value) -> Result<Value> {
        let lift = |value: &Value| match value {
            Value::Set(set) => Ok(Arc::new(Endless::Finite(Arc::clone(set)))),
            Value::Endless(endless) => Ok(Arc::clone(endless)),
            _ => Err(value.mismatch("a set")),
        };
        let combined = Endless::Combined(op, lift(left)?, lift(right)?);
        if combined.size() > limits::NESTING {
            let error = Error::input(format!("this endless set is made of more than {} sets", limits::NESTING));
            return Err(error.cure("bound them, as in `powers(b, n)`"));
        }
        Ok(Value::Endless(Arc::new(combined)))
    }

    fn size(&self) -> usize {
        match self {
            Endless::Combined(_, left, right) => left.size() + right.size(),
            _ => 1,
        }
    }

    pub fn contains(&self, value: &Value, primes: &Primes) -> Result<bool> {
        Ok(match (self, value) {
            (Endless::Sequence(sequence), Value::Int(number)) => sequence.contains(number, primes)?,
            (Endless::Sequence(_), _) => false,
            (Endless::Finite(set), _) => set.contains(value),
            (Endless::Combined(op, left, right), _) => match (op, left.contains(value, primes)?) {
                (Binary::Or, found) => found || right.contains(value, primes)?,
                (op, found) => found && right.contains(value, primes)? == (*op == Binary::And),
            },
        })
    }

    /// The members, if a finite set bounds them after all, as in `divisors(n) & primes`.
    pub fn listed(&self, primes: &Primes, budget: &Budget) -> Result<Option<Value>> {
        let Some(bounds) = self.bounds() else { return Ok(None) };
        let mut members = Collector::new(budget);
        for candidate in bounds.into_iter().flat_map(Set::iter) {
            budget.spend(8)?;
            if self.contains(&candidate, primes)? {
                members.push(candidate)?;
            }
        }
        members.into_set().map(Some)
    }

    /// Finite sets that hold every member between them.
    fn bounds(&self) -> Option<Vec<&Set>> {
        match self {
            Endless::Sequence(_) => None,
            Endless::Finite(set) => Some(vec![set]),
            Endless::Combined(Binary::Or, left, right) => Some([left.bounds()?, right.bounds()?].concat()),
            Endless::Combined(Binary::And, left, right) => left.bounds().or_else(|| right.bounds()),
            Endless::Combined(_, left, _) => left.bounds(),
        }
    }

    pub fn up_to(&self, bound: &Int, primes: &Primes) -> Result<Set> {
        Ok(match self {
            Endless::Sequence(sequence) => Set::of(sequence.up_to(bound, primes)?.into_iter().map(Value::Int)),
            Endless::Finite(set) => set.up_to(bound),
            Endless::Combined(op, left, right) => {
                let left = left.up_to(bound, primes)?;
                // Only a union has members beyond those on its left: `(1..9) & primes` stays cheap.
                let last = left.numbers().last().cloned().unwrap_or(Int::ZERO);
                left.combine(*op, &right.up_to(if *op == Binary::Or { bound } else { &last }, primes)?)
            }
        })
    }
}
