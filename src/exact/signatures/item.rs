//! What an expression can stand for when only the heap's signature is known, and the operations
//! on it. Each gives `None` if its result would depend on which primes the heap has.

use super::monomial::Monomial;
use crate::number::{Int, Sequence};
use crate::rules::syntax::{Binary, Comparison};
use crate::rules::{Builtin, Endless, Value};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Item {
    Known(Value),
    /// Never 1, which is known.
    Number(Monomial),
    /// A remainder of which it is known only that it is positive.
    Positive,
    /// A bound that admits every divisor of a number but the number itself: `m - 1` or `m // 2`.
    Below(Monomial),
    /// The logarithm of a number to the base of a prime.
    Log(Monomial, Monomial),
    /// The divisors of a number, except for some.
    Divisors(Monomial, Vec<Item>),
    /// Distinct numbers.
    Set(Vec<Item>),
    /// A tuple in an unknown order.
    Bag(Vec<Item>),
    /// Heaps with their copies.
    Sum(Vec<(Monomial, Int)>),
}

impl From<Monomial> for Item {
    fn from(number: Monomial) -> Item {
        if number == Monomial::ONE { Item::whole(1) } else { Item::Number(number) }
    }
}

impl Item {
    pub fn whole(number: i64) -> Item {
        Item::Known(Value::Int(Int::new(number)))
    }

    pub fn truth(truth: bool) -> Item {
        Item::whole(truth.into())
    }

    pub fn known(&self) -> Option<&Value> {
        if let Item::Known(value) = self { Some(value) } else { None }
    }

    pub fn word(&self) -> Option<i64> {
        if let Item::Known(Value::Int(number)) = self { number.word() } else { None }
    }

    pub fn monomial(&self) -> Option<Monomial> {
        if let Item::Number(number) = self { Some(*number) } else { (self.word()? == 1).then_some(Monomial::ONE) }
    }

    pub fn natural(&self) -> Option<Monomial> {
        self.monomial().filter(Monomial::is_whole)
    }

    pub fn is_true(&self) -> Option<bool> {
        match self {
            Item::Known(value) => value.is_true().ok(),
            Item::Number(_) | Item::Positive => Some(true),
            _ => None,
        }
    }

    /// At least the number of its members, for the cost of an operation on it.
    pub fn size(&self) -> u64 {
        match self {
            Item::Set(members) | Item::Bag(members) => members.len() as u64,
            Item::Divisors(number, _) => number.0.iter().fold(1, |all, power| all.saturating_mul(*power as u64 + 1)),
            _ => 0,
        }
    }

    /// The members of a collection.
    pub fn members(&self) -> Option<Vec<Item>> {
        match self {
            Item::Known(Value::Set(set)) if set.len() > 1 << 12 => None,
            Item::Known(value) => Some(value.members().ok()?.map(Item::Known).collect()),
            Item::Set(members) | Item::Bag(members) => Some(members.clone()),
            Item::Divisors(number, excluded) => {
                let mut members = Vec::new();
                let keep = |divisor: Monomial| {
                    members.extend(Some(divisor.into()).filter(|it| !excluded.contains(it)));
                    if members.len() <= 1 << 20 { Ok(()) } else { Err(()) }
                };
                number.each_divisor(&Default::default(), keep).ok().map(|()| members)
            }
            _ => None,
        }
    }

    /// The set of some numbers and of the members of some sets. They must be told apart whatever the primes.
    pub fn set_of(items: &[Item]) -> Option<Item> {
        let mut members = Vec::new();
        for item in items {
            match item {
                Item::Divisors(..) | Item::Set(_) | Item::Known(Value::Set(_)) => members.extend(item.members()?),
                _ => members.push(item.clone()),
            }
        }
        let mut numbers = members.iter().map(Item::monomial).collect::<Option<Vec<_>>>()?;
        numbers.sort_unstable();
        numbers.dedup();
        Some(Item::Set(numbers.into_iter().map(Item::from).collect()))
    }

    fn is_set(&self) -> bool {
        matches!(self, Item::Divisors(..) | Item::Set(_)) || self.known().is_some_and(Value::is_set)
    }

    fn holds(&self, member: &Item) -> Option<bool> {
        match (self, member.natural()) {
            (Item::Divisors(number, excluded), Some(it)) => Some(it.divides(number) && !excluded.contains(member)),
            (Item::Known(Value::Endless(set)), Some(number)) => match &**set {
                Endless::Sequence(Sequence::Primes) => Some(number.as_prime().is_some()),
                Endless::Sequence(Sequence::Squares) => Some(number.0.iter().all(|exponent| exponent % 2 == 0)),
                Endless::Sequence(Sequence::Cubes) => Some(number.0.iter().all(|exponent| exponent % 3 == 0)),
                _ => None,
            },
            _ => self
                .members()?
                .iter()
                .try_fold(false, |so_far, it| Some(so_far | compare(Comparison::Equal, member, it)?)),
        }
    }
}

pub(super) fn compare(comparison: Comparison, left: &Item, right: &Item) -> Option<bool> {
    // The least that a whole number can be, if that is all that is known of its size.
    let least = |item: &Item| match item {
        Item::Positive => Some(1),
        _ => item.natural().map(|_| 2),
    };
    let is_equality = matches!(comparison, Comparison::Equal | Comparison::Unequal);
    let order = match (comparison, left.monomial().zip(right.monomial())) {
        (Comparison::In | Comparison::NotIn, _) => return Some(right.holds(left)? == (comparison == Comparison::In)),
        (_, Some((a, b))) if is_equality => a.cmp(&b),
        (_, Some((a, b))) => a.order(&b)?,
        _ => match (left.word(), right.word()) {
            (Some(a), Some(b)) => a.cmp(&b),
            (None, Some(b))
                if b < least(left)? + i64::from(matches!(comparison, Comparison::AtLeast | Comparison::Less)) =>
            {
                std::cmp::Ordering::Greater
            }
            (Some(a), None)
                if a < least(right)? + i64::from(matches!(comparison, Comparison::AtMost | Comparison::Greater)) =>
            {
                std::cmp::Ordering::Less
            }
            _ => return None,
        },
    };
    Some(comparison.accepts(order))
}

pub(super) fn binary(op: Binary, left: &Item, right: &Item) -> Option<Item> {
    if left.is_set() && right.is_set() {
        return combine(op, left, right);
    }
    let a = left.monomial()?;
    Some(match (op, right.word()) {
        (Binary::Power, Some(exponent @ 0..)) => a.zip(&a, |a, _| a.checked_mul(exponent.try_into().ok()?))?.into(),
        (Binary::Subtract, Some(1)) | (Binary::Divide | Binary::FloorDivide, Some(2)) => Item::Below(left.natural()?),
        (Binary::Multiply, _) => a.zip(&right.monomial()?, i16::checked_add)?.into(),
        (Binary::Divide, _) => a.zip(&right.monomial()?, i16::checked_sub)?.into(),
        (Binary::FloorDivide, _) => a.zip(&right.monomial()?, i16::checked_sub).filter(Monomial::is_whole)?.into(),
        (Binary::Modulo, _) if right.natural()?.divides(&left.natural()?) => Item::whole(0),
        (Binary::Modulo, _) => Item::Positive,
        _ => return None,
    })
}

fn combine(op: Binary, left: &Item, right: &Item) -> Option<Item> {
    match (op, left) {
        (Binary::Or, _) => Item::set_of(&[left.clone(), right.clone()]),
        (Binary::And, Item::Known(Value::Endless(_))) => combine(op, right, left),
        (Binary::Subtract, Item::Divisors(number, excluded)) if matches!(right, Item::Set(few) if few.len() <= 16) => {
            Some(Item::Divisors(*number, [excluded.clone(), right.members()?].concat()))
        }
        (Binary::And | Binary::Subtract, _) => {
            let mut kept = Vec::new();
            for member in left.members()? {
                kept.extend((right.holds(&member)? == (op == Binary::And)).then_some(member));
            }
            Some(Item::Set(kept))
        }
        _ => None,
    }
}

pub(super) fn builtin(builtin: Builtin, args: &[Item]) -> Option<Item> {
    Some(match (builtin, args) {
        (Builtin::Divisors, [number]) => Item::Divisors(number.natural()?, Vec::new()),
        (Builtin::Factors, [number]) => {
            let exponents = number.natural()?.0.into_iter().enumerate();
            let primes =
                exponents.flat_map(|(place, exponent)| (0..exponent).map(move |_| Monomial::prime(place).into()));
            Item::Bag(primes.collect())
        }
        (Builtin::Prime, [number]) => Item::truth(number.natural()?.as_prime().is_some()),
        (Builtin::Len, [collection]) => Item::whole(collection.members()?.len() as i64),
        (Builtin::Valuation, [number, prime]) => Item::whole(number.natural()?.0[prime.natural()?.as_prime()?].into()),
        (Builtin::Ilog, [number, base]) => {
            Item::Log(number.natural()?, base.natural().filter(|it| it.as_prime().is_some())?)
        }
        (Builtin::Gcd | Builtin::Lcm, [first, others @ ..]) if !others.is_empty() => {
            let pick = |a: i16, b: i16| Some(if builtin == Builtin::Gcd { a.min(b) } else { a.max(b) });
            others.iter().try_fold(first.natural()?, |common, next| common.zip(&next.natural()?, pick))?.into()
        }
        _ => return None,
    })
}
