//! Values that count the primes up to a heap's least prime factor.
//!
//! As a formula that sieves anew for every heap, and has no structure for the general inverse. Here
//! one sieve serves all heaps, and the inverse walks through the multiples of one prime.

use std::collections::BTreeMap;

use super::Table;
use super::features::Sieve;
use crate::base::{Budget, Result};
use crate::exact::NimValue;
use crate::law::formula::FormulaLaw;
use crate::law::{Description, Histogram, Law};
use crate::number::{Int, IntSet, Interval, Primes};
use crate::rules::{Position, Prefer};

/// The heaps below this one, and the primes among them, may have any value.
const FIRST_REGULAR: usize = 11;

pub(super) struct ByLeastPrime<'a> {
    formula: FormulaLaw<'a>,
    first_values: Vec<Int>,
    /// The value of a regular prime, less its place in `primes`.
    offset: i64,
    /// All those up to `sieved`.
    primes: Vec<Int>,
    sieved: Int,
    budget: &'a Budget,
}

/// The formula's law, with a quicker way to its values if the table is of this kind.
pub(super) fn hastened<'a>(formula: FormulaLaw<'a>, table: &Table, budget: &'a Budget) -> Box<dyn Law + 'a> {
    let sieve = Sieve::new(table.cells.len());
    let offset = table.at(FIRST_REGULAR).unwrap_or(0) - sieve.rank[FIRST_REGULAR] as i64;
    let expected =
        |prime: usize| if prime < FIRST_REGULAR { table.at(prime) } else { Some(sieve.rank[prime] as i64 + offset) };
    let first_values: Option<Vec<Int>> =
        (0..FIRST_REGULAR).map(|heap| table.at(heap).filter(|it| *it >= 0).map(Int::new)).collect();
    match first_values.filter(|_| {
        table.rules.start.is_empty() && (2..table.cells.len()).all(|it| table.at(it) == expected(sieve.least[it]))
    }) {
        Some(first_values) => Box::new(ByLeastPrime {
            formula,
            first_values,
            offset: offset + 1,
            primes: Vec::new(),
            sieved: Int::ZERO,
            budget,
        }),
        None => Box::new(formula),
    }
}

impl ByLeastPrime<'_> {
    fn sieve_to(&mut self, bound: &Int) -> Result<()> {
        if self.sieved < *bound {
            let bound = bound.clone().max(&self.sieved * 2);
            (self.primes, self.sieved) = (Primes::new(self.budget).up_to(&bound)?, bound);
        }
        Ok(())
    }

    /// The value of a prime, or of a heap below 2.
    fn worth(&mut self, least: &Int) -> Result<Int> {
        if let Some(value) = least.to_usize().and_then(|small| self.first_values.get(small)) {
            return Ok(value.clone());
        }
        self.sieve_to(least)?;
        Ok(Int::from_usize(self.primes.partition_point(|prime| prime < least)) + self.offset)
    }

    fn least_prime(&self, heap: &Int) -> Result<Int> {
        Ok(Primes::new(self.budget).factors(heap)?.into_iter().next().unwrap_or(heap.clone()))
    }

    /// The primes up to `last` that have this value, and the heaps below 2 that do.
    fn sources(&mut self, value: &Int, last: &Int) -> Result<Vec<Int>> {
        let small = [0, 1, 2, 3, 5, 7].into_iter().filter(|it| self.first_values[*it] == *value);
        let mut sources: Vec<Int> = small.map(Int::from_usize).collect();
        if let Some(place) = (value - self.offset).to_usize() {
            while self.primes.len() <= place && self.sieved < *last {
                self.sieve_to(&(&self.sieved + 1))?;
            }
            sources.extend(self.primes.get(place).filter(|prime| **prime >= FIRST_REGULAR as i64).cloned());
        }
        Ok(sources)
    }
}

impl Law for ByLeastPrime<'_> {
    fn value(&mut self, position: &Position) -> Result<Option<NimValue>> {
        let Some(heap) = position.as_heap() else { return Ok(None) };
        self.worth(&self.least_prime(heap)?).map(|value| Some(NimValue::Number(value)))
    }

    fn end_worth(&mut self, value: &Int, within: &Interval, end: Prefer) -> Result<Option<Int>> {
        let mut found = Vec::new();
        for source in self.sources(value, &within.last)? {
            found.extend(within.contains(&source).then(|| source.clone()));
            if source < 2 {
                continue;
            }
            // Its other multiples start at its square.
            let mut cofactors =
                Interval::new(within.first.div_ceil(&source).max(source.clone()), within.last.div_floor(&source))
                    .iter();
            while let Some(cofactor) = if end == Prefer::Smallest { cofactors.next() } else { cofactors.next_back() } {
                if self.least_prime(&cofactor)? >= source {
                    found.push(cofactor * &source);
                    break;
                }
            }
        }
        Ok(if end == Prefer::Smallest { found.into_iter().min() } else { found.into_iter().max() })
    }

    fn heaps_worth(&mut self, value: &Int, within: &Interval) -> Result<IntSet> {
        let (mut found, mut lease, mut rest) = (Vec::new(), self.budget.lease(), within.clone());
        while let Some(heap) = self.end_worth(value, &rest, Prefer::Smallest)? {
            rest.first = &heap + 1;
            lease.push(&mut found, heap)?;
        }
        Ok(found.into_iter().collect())
    }

    fn histogram(&mut self, numbers: &Interval, length: Option<usize>, most: usize) -> Result<Option<Histogram>> {
        let Some(len) = (&numbers.last + 1).to_usize().filter(|_| length.is_none()) else { return Ok(None) };
        self.budget.afford((len as u64).saturating_mul(Sieve::BYTES))?;
        self.budget.spend((len as u64).saturating_mul(8))?;
        let (sieve, mut by_source) = (Sieve::new(len), vec![0u64; len]);
        (numbers.first.saturating_u64() as usize..len)
            .for_each(|heap| by_source[if heap < 2 { heap } else { sieve.least[heap] }] += 1);
        let mut counts = BTreeMap::new();
        for (source, count) in by_source.into_iter().enumerate().filter(|(_, count)| *count > 0) {
            let regular = || Int::from_usize(sieve.rank[source] - 1) + self.offset;
            *counts.entry(self.first_values.get(source).cloned().unwrap_or_else(regular)).or_insert(0) += count;
        }
        Ok((counts.len() <= most)
            .then(|| counts.into_iter().map(|(value, count)| (NimValue::Number(value), count.into())).collect()))
    }

    fn statement(&self) -> String {
        self.formula.statement()
    }

    fn describe(&mut self) -> Result<Description> {
        self.formula.describe()
    }
}
