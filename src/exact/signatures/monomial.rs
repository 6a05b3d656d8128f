//! Products of powers of a heap's primes, whichever those are.

use std::cmp::Ordering;

/// Numbers below 2^64 have at most 15 primes. The last place is for a prime that does not divide the heap.
pub(super) const PLACES: usize = 16;
pub(super) const FOREIGN: usize = PLACES - 1;

/// The exponent of each prime. Some may be negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Monomial(pub [i16; PLACES]);

impl Monomial {
    pub const ONE: Monomial = Monomial([0; PLACES]);

    pub fn prime(place: usize) -> Monomial {
        Monomial(std::array::from_fn(|index| (index == place).into()))
    }

    /// `None` if an exponent overflows.
    pub fn zip(&self, other: &Monomial, combine: impl Fn(i16, i16) -> Option<i16>) -> Option<Monomial> {
        let mut result = Monomial::ONE;
        for place in 0..PLACES {
            result.0[place] = combine(self.0[place], other.0[place])?;
        }
        Some(result)
    }

    pub fn divides(&self, other: &Monomial) -> bool {
        self.0.iter().zip(&other.0).fold(true, |so_far, (ours, theirs)| so_far & (ours <= theirs))
    }

    pub fn is_whole(&self) -> bool {
        Monomial::ONE.divides(self)
    }

    /// How many prime factors it has, with repeats.
    pub fn degree(&self) -> i64 {
        self.0.iter().copied().map(i64::from).sum()
    }

    /// The place of its one prime, if it is prime.
    pub fn as_prime(&self) -> Option<usize> {
        self.0.iter().position(|exponent| *exponent == 1).filter(|_| self.degree() == 1 && self.is_whole())
    }

    /// The order by size, where it does not depend on the primes.
    pub fn order(&self, other: &Monomial) -> Option<Ordering> {
        match (self.divides(other), other.divides(self)) {
            (false, false) => None,
            (is_below, is_above) => Some(is_above.cmp(&is_below)),
        }
    }

    /// The exponents in descending order.
    pub fn signature(mut self) -> Monomial {
        self.0.sort_unstable_by(|a, b| b.cmp(a));
        self
    }

    /// Visits the divisors of a whole monomial. Where `twins` names an earlier place for a place, only
    /// those divisors are visited whose exponent there is at most the twin's.
    pub fn each_divisor<E>(
        &self,
        twins: &[Option<usize>; PLACES],
        mut visit: impl FnMut(Monomial) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut divisor, used) = (Monomial::ONE, self.0.iter().rposition(|it| *it > 0).map_or(0, |last| last + 1));
        loop {
            visit(divisor)?;
            let can_grow =
                |place: &usize| divisor.0[*place] < twins[*place].map_or(self.0[*place], |twin| divisor.0[twin]);
            let Some(place) = (0..used).rev().find(can_grow) else { return Ok(()) };
            divisor.0[place] += 1;
            divisor.0[place + 1..].fill(0);
        }
    }
}
