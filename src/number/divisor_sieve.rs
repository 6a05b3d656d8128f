use super::{Int, Primes};
use crate::base::Result;

/// Numbers sieved at a time. Their divisors, some 60,000, stay in the second-level cache.
const SEGMENT: i64 = 1 << 12;
/// Beyond this, trying every divisor up to the root costs more than factoring the segment.
const LAST_SIEVED: i64 = 1 << 36;
/// So many consecutive questions show that a table is being filled.
const STREAK: u32 = 16;

/// Divisors of machine words: by a segmented sieve when they are asked for in order, as a table
/// does, and otherwise by factoring.
#[derive(Debug, Default)]
pub(crate) struct DivisorSieve {
    start: i64,
    /// Where the divisors of each number of the segment begin, and where the last ones end.
    bounds: Vec<usize>,
    divisors: Vec<i64>,
    last_asked: i64,
    streak: u32,
}

impl DivisorSieve {
    /// Replaces `list` by the divisors, ascending, of a number from 0 up.
    pub fn divisors(&mut self, number: i64, list: &mut Vec<i64>, primes: &Primes) -> Result<()> {
        if number != self.last_asked {
            self.streak = if number - 1 == self.last_asked { self.streak.saturating_add(1) } else { 0 };
            self.last_asked = number;
        }
        if self.sieved(number).is_none() && self.streak >= STREAK && number < LAST_SIEVED {
            primes.budget().spend((16 * SEGMENT + 4 * number.isqrt()) as u64)?;
            self.sieve_from(number);
        }
        list.clear();
        match self.sieved(number) {
            Some(divisors) => list.extend_from_slice(divisors),
            None => list.extend(primes.divisors(&Int::new(number))?.iter().filter_map(Int::word)),
        }
        Ok(())
    }

    fn sieved(&self, number: i64) -> Option<&[i64]> {
        let bounds = self.bounds.get(usize::try_from(number - self.start).ok()?..)?.first_chunk::<2>()?;
        Some(&self.divisors[bounds[0]..bounds[1]])
    }

    fn sieve_from(&mut self, start: i64) {
        // Each pair of a divisor and its cofactor, the divisors ascending.
        let pairs = || {
            (1..=(start + SEGMENT - 1).isqrt()).flat_map(move |divisor| {
                let cofactors = divisor.max((start - 1) / divisor + 1)..(start + SEGMENT - 1) / divisor + 1;
                cofactors.map(move |cofactor| ((divisor * cofactor - start) as usize, divisor, cofactor))
            })
        };
        self.start = start;
        self.bounds = vec![0; SEGMENT as usize + 1];
        pairs().for_each(|(index, divisor, cofactor)| self.bounds[index + 1] += 1 + usize::from(divisor < cofactor));
        (0..SEGMENT as usize).for_each(|index| self.bounds[index + 1] += self.bounds[index]);
        self.divisors.resize(self.bounds[SEGMENT as usize], 0);
        let mut placed = vec![0; SEGMENT as usize];
        pairs().for_each(|(index, divisor, cofactor)| {
            self.divisors[self.bounds[index] + placed[index]] = divisor;
            placed[index] += 1;
            self.divisors[self.bounds[index + 1] - placed[index]] = cofactor;
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Budget;

    #[test]
    fn the_sieve_agrees_with_factoring() {
        let budget = Budget::untimed();
        let (primes, mut sieve, mut list) = (Primes::new(&budget), DivisorSieve::default(), Vec::new());
        for number in (0..9000).chain([5, 1 << 40]).chain(999_999_000..1_000_004_000) {
            sieve.divisors(number, &mut list, &primes).unwrap();
            assert_eq!(primes.divisors(&Int::new(number)).unwrap(), list);
        }
        assert!(sieve.start > 1_000_000_000);
    }
}
