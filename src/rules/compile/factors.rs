//! Prime factors of machine words: from a table of least factors once enough have been asked for to
//! pay for it, and otherwise one by one.

use crate::base::{Lease, Result};
use crate::number::{Int, Primes};

/// Factoring one number costs about as much as sieving so many.
const BARGAIN: usize = 256;
/// The table takes two bytes a number.
const LONGEST: usize = 1 << 27;

#[derive(Default)]
pub(super) struct FactorTable {
    /// The least factor of each composite number, and 0 for the others.
    least: Vec<u16>,
    /// The numbers that were factored one by one since the table last grew.
    missed: usize,
    lease: Option<Lease>,
}

impl FactorTable {
    /// Replaces `list` by the prime factors, ascending, of a number from 0 up.
    pub fn factors(&mut self, number: i64, list: &mut Vec<i64>, primes: &Primes) -> Result<()> {
        let index = usize::try_from(number).unwrap_or(usize::MAX);
        if index >= self.least.len() {
            self.missed += 1;
            if index < LONGEST.min(self.missed.saturating_mul(BARGAIN)) {
                self.sieve((2 * index + 2).min(LONGEST), primes)?;
            }
        }
        list.clear();
        if index >= self.least.len() {
            list.extend(primes.factors(&Int::new(number))?.iter().filter_map(Int::word));
            return Ok(());
        }
        let mut rest = index as u32;
        while rest > 1 {
            let factor = Some(u32::from(self.least[rest as usize])).filter(|least| *least > 0).unwrap_or(rest);
            list.push(factor.into());
            rest /= factor;
        }
        primes.budget().spend(4 * list.len() as u64)
    }

    fn sieve(&mut self, len: usize, primes: &Primes) -> Result<()> {
        let (mut least, mut lease) = (Vec::new(), primes.budget().lease());
        self.missed = 0;
        // The table is a luxury, and must not take memory that something else needs.
        if primes.budget().afford(16 * len as u64).is_err() || lease.reserve(&mut least, len).is_err() {
            return Ok(());
        }
        least.resize(len, 0);
        for prime in primes.up_to(&Int::from_usize(len.isqrt()))?.iter().rev().filter_map(Int::to_usize) {
            primes.budget().spend((len / prime / 2) as u64)?;
            least.iter_mut().skip(prime * prime).step_by(prime).for_each(|least| *least = prime as u16);
        }
        (self.least, self.lease) = (least, Some(lease));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Budget;

    #[test]
    fn the_table_agrees_with_factoring() {
        let budget = Budget::untimed();
        let (primes, mut table, mut list) = (Primes::new(&budget), FactorTable::default(), Vec::new());
        for number in (0..20_000).chain([1 << 40, 999_983 * 999_983]) {
            table.factors(number, &mut list, &primes).unwrap();
            assert_eq!(primes.factors(&Int::new(number)).unwrap(), list);
        }
        assert!(table.least.len() >= 20_000);
    }
}
