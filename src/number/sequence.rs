use std::iter::successors;

use super::{Int, Interval, Primes, roots};
use crate::base::Result;

/// An endless, ascending sequence of positive numbers.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sequence {
    Primes,
    Squares,
    Cubes,
    Triangular,
    Fibonacci,
    Factorials,
    /// Of a base from 2 up, with 1.
    Powers(Int),
}

impl Sequence {
    pub fn contains(&self, number: &Int, primes: &Primes) -> Result<bool> {
        match self {
            Sequence::Primes => primes.is_prime(number),
            _ => Ok(self.last_in(&Interval::point(number.clone()), primes)?.is_some()),
        }
    }

    pub fn last_in(&self, within: &Interval, primes: &Primes) -> Result<Option<Int>> {
        let bound = &within.last;
        if *bound < 1 {
            return Ok(None);
        }
        primes.budget().spend(4 * bound.cost())?;
        let last = match self {
            Sequence::Primes => {
                let prime = |candidate| primes.is_prime(&candidate).map(|it| it.then_some(candidate)).transpose();
                within.iter().rev().take_while(|candidate| *candidate > 1).find_map(prime).transpose()?
            }
            Sequence::Squares => Some(roots::root(bound, 2).pow(2)),
            Sequence::Cubes => Some(roots::root(bound, 3).pow(3)),
            Sequence::Triangular => Some(triangle(&(roots::root(&(bound * 8 + 1), 2) - 1).shr(1))),
            Sequence::Powers(base) => Some(base.checked_pow(&roots::log(bound, base), primes.budget())?),
            Sequence::Fibonacci | Sequence::Factorials => self.up_to(bound, primes)?.pop(),
        };
        Ok(last.filter(|last| *last >= within.first))
    }

    pub fn first_in(&self, within: &Interval, primes: &Primes) -> Result<Option<Int>> {
        let below = (&within.first - 1).max(Int::ZERO);
        primes.budget().spend(4 * below.cost())?;
        let first = match self {
            Sequence::Primes => {
                let prime = |candidate| primes.is_prime(&candidate).map(|it| it.then_some(candidate)).transpose();
                Interval::new(below + 1, within.last.clone()).iter().find_map(prime).transpose()?
            }
            Sequence::Squares => Some((roots::root(&below, 2) + 1).pow(2)),
            Sequence::Cubes => Some((roots::root(&below, 3) + 1).pow(3)),
            Sequence::Triangular => Some(triangle(&(roots::root(&(below * 8 + 1), 2) + 1).shr(1))),
            _ => self.up_to(&within.last, primes)?.into_iter().find(|member| *member > below),
        };
        Ok(first.filter(|first| *first <= within.last))
    }

    /// Whether it grows so fast that its members up to any number can be listed.
    pub fn is_exponential(&self) -> bool {
        matches!(self, Sequence::Powers(_) | Sequence::Fibonacci | Sequence::Factorials)
    }

    /// For each remainder by the modulus, whether a member greater than the modulus may leave it.
    pub fn remainders(&self, modulus: usize) -> Vec<bool> {
        // The index counts only modulo twice the modulus.
        let of_polynomial = |member: fn(u128) -> u128| {
            let mut occurs = vec![false; modulus];
            (0..2 * modulus as u128).for_each(|index| occurs[(member(index) % modulus as u128) as usize] = true);
            occurs
        };
        match self {
            Sequence::Primes => (0..modulus).map(|remainder| num_integer::gcd(remainder, modulus) == 1).collect(),
            Sequence::Squares => of_polynomial(|index| index.pow(2)),
            Sequence::Cubes => of_polynomial(|index| index.pow(3)),
            Sequence::Triangular => of_polynomial(|index| index * (index + 1) / 2),
            Sequence::Powers(_) | Sequence::Fibonacci | Sequence::Factorials => vec![true; modulus],
        }
    }

    /// `None` for the primes, which are sieved and not made one by one.
    pub fn members(&self) -> Option<Box<dyn Iterator<Item = Int> + '_>> {
        let counting = (1..).map(Int::new);
        Some(match self {
            Sequence::Primes => return None,
            Sequence::Squares => Box::new(counting.map(|n| n.pow(2))),
            Sequence::Cubes => Box::new(counting.map(|n| n.pow(3))),
            Sequence::Triangular => Box::new(counting.map(|n| triangle(&n))),
            Sequence::Powers(base) => Box::new(successors(Some(Int::ONE), move |power| Some(power * base))),
            Sequence::Fibonacci => {
                Box::new(successors(Some((Int::ONE, Int::new(2))), |(a, b)| Some((b.clone(), a + b))).map(|(a, _)| a))
            }
            Sequence::Factorials => {
                Box::new(successors(Some((Int::ONE, 2)), |(a, next)| Some((a * *next, next + 1))).map(|(a, _)| a))
            }
        })
    }

    pub fn up_to(&self, bound: &Int, primes: &Primes) -> Result<Vec<Int>> {
        let budget = primes.budget();
        let Some(members) = self.members() else { return primes.up_to(bound) };
        // A polynomial sequence can be refused by its length, before any of it is made.
        let length = match self {
            Sequence::Squares | Sequence::Triangular => roots::root(bound, 2),
            Sequence::Cubes => roots::root(bound, 3),
            _ => Int::ZERO,
        };
        budget.afford(length.saturating_u64().saturating_mul(size_of::<Int>() as u64))?;
        let (mut list, mut lease) = (Vec::new(), budget.lease());
        for member in members.take_while(|member| member <= bound) {
            budget.spend(member.cost())?;
            lease.grow(member.extra_bytes())?;
            lease.push(&mut list, member)?;
        }
        Ok(list)
    }
}

fn triangle(side: &Int) -> Int {
    (side * (side + 1)).shr(1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Budget;

    #[test]
    fn listing_and_testing_agree() {
        let budget = Budget::default();
        let primes = Primes::new(&budget);
        for (sequence, start) in [
            (Sequence::Primes, [2, 3, 5, 7, 11]),
            (Sequence::Squares, [1, 4, 9, 16, 25]),
            (Sequence::Cubes, [1, 8, 27, 64, 125]),
            (Sequence::Triangular, [1, 3, 6, 10, 15]),
            (Sequence::Fibonacci, [1, 2, 3, 5, 8]),
            (Sequence::Factorials, [1, 2, 6, 24, 120]),
            (Sequence::Powers(Int::new(3)), [1, 3, 9, 27, 81]),
        ] {
            let listed = sequence.up_to(&Int::new(1000), &primes).unwrap();
            assert_eq!(listed[..5], start);
            let tested = (-5..=1000).map(Int::new).filter(|n| sequence.contains(n, &primes).unwrap());
            assert_eq!(listed, tested.collect::<Vec<_>>());
            for first in (-2..1000).map(Int::new) {
                let found = sequence.first_in(&Interval::new(first.clone(), Int::new(1000)), &primes).unwrap();
                assert_eq!(found.as_ref(), listed.iter().find(|member| **member >= first));
            }
            for modulus in 1..30 {
                let occurs = sequence.remainders(modulus);
                let large = listed.iter().filter_map(Int::to_usize).filter(|member| *member > modulus);
                assert!(large.into_iter().all(|member| occurs[member % modulus]), "{sequence:?} modulo {modulus}");
            }
        }
    }
}
