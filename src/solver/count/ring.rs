//! Arithmetic on counts: exact, or modulo any number.

use crate::base::{Budget, Error, ErrorKind, Result};
use crate::number::{Int, Primes};

#[derive(Clone)]
pub(super) struct Ring<'a> {
    /// At least 1.
    pub modulus: Option<Int>,
    pub budget: &'a Budget,
}

impl<'a> Ring<'a> {
    /// The ring in which a multiple of 2^bits is known well enough to be divided by it.
    pub fn widened(&self, bits: u64) -> Ring<'a> {
        Ring { modulus: self.modulus.as_ref().map(|modulus| modulus.shl(bits)), budget: self.budget }
    }

    #[inline]
    pub fn reduce(&self, number: Int) -> Int {
        match &self.modulus {
            Some(modulus) if number.is_negative() || number >= *modulus => number.mod_floor(modulus),
            _ => number,
        }
    }

    #[inline]
    pub fn times(&self, a: &Int, b: &Int) -> Result<Int> {
        if let (Some(a), Some(b), Some(modulus)) = (a.word(), b.word(), self.modulus.as_ref().and_then(Int::word)) {
            self.budget.spend(4)?;
            return Ok(Int::new((i128::from(a) * i128::from(b)).rem_euclid(modulus.into()) as i64));
        }
        self.budget.spend(16 + (a.bits() / 64 + 1) * (b.bits() / 64 + 1).min(256) / 2)?;
        Ok(self.reduce(a * b))
    }

    pub fn power(&self, base: &Int, exponent: &Int) -> Result<Int> {
        let (base, limbs, mut power) = (self.reduce(base.clone()), exponent.limbs(), self.reduce(Int::ONE));
        for bit in (0..exponent.bits()).rev() {
            power = self.times(&power, &power)?;
            if limbs[(bit / 32) as usize] >> (bit % 32) & 1 == 1 {
                power = self.times(&power, &base)?;
            }
        }
        Ok(power)
    }

    /// A series whose first term is 1.
    pub fn series(&self) -> Result<Series<'_, 'a>> {
        // A probable prime is no doubt here: were it composite, a wrong division would find no inverse.
        let mut primes = self.modulus.as_ref().map_or(Ok(Vec::new()), |it| Primes::new(self.budget).factors(it))?;
        primes.dedup();
        let powers = primes.into_iter().map(|prime| (prime, 0)).collect();
        Ok(Series { ring: self, powers, term: Int::ONE, total: Int::ZERO, divisor: Int::ONE })
    }

    pub fn binomial(&self, n: &Int, k: &Int) -> Result<Int> {
        if k.is_negative() || k > n {
            return Ok(Int::ZERO);
        }
        let mut series = self.series()?;
        series.times_binomial(n, k)?;
        series.term()
    }

    pub fn factorial(&self, n: &Int) -> Result<Int> {
        let (mut product, mut factor) = (self.reduce(Int::ONE), Int::ONE);
        while factor < *n && !product.is_zero() {
            factor = factor + 1;
            product = self.times(&product, &factor)?;
        }
        Ok(product)
    }
}

/// A sum of whole terms, each a fraction times the one before.
///
/// Modulo a number, the primes that divide it have no inverse, so their exponents are kept apart.
/// All other divisors wait in one denominator, which is inverted at the end.
pub(super) struct Series<'r, 'a> {
    ring: &'r Ring<'a>,
    powers: Vec<(Int, i64)>,
    term: Int,
    total: Int,
    divisor: Int,
}

impl Series<'_, '_> {
    /// Multiplies the term by some numbers and divides it by others, none of them 0. It must stay whole.
    pub fn scale(&mut self, factors: &[Int], divisors: &[Int]) -> Result<()> {
        let ring = self.ring;
        if ring.modulus.is_none() {
            let product = |numbers: &[Int]| numbers.iter().fold(Int::ONE, |product, number| product * number);
            ring.budget.spend(self.term.bits() / 32)?;
            self.term = ring.times(&self.term, &product(factors))?.div_floor(&product(divisors));
            return Ok(());
        }
        for factor in factors {
            let unit = self.strip(factor, 1)?;
            self.term = ring.times(&self.term, &unit)?;
        }
        for divisor in divisors {
            let unit = self.strip(divisor, -1)?;
            self.divisor = ring.times(&self.divisor, &unit)?;
            if !self.total.is_zero() {
                self.total = ring.times(&self.total, &unit)?;
            }
        }
        Ok(())
    }

    fn strip(&mut self, number: &Int, sign: i64) -> Result<Int> {
        self.ring.budget.spend(2 * self.powers.len() as u64 * number.cost())?;
        let mut unit = number.clone();
        for (prime, exponent) in &mut self.powers {
            while unit.mod_floor(prime).is_zero() {
                (unit, *exponent) = (unit.div_floor(prime), *exponent + sign);
            }
        }
        Ok(unit)
    }

    /// For k from 0 to n.
    pub fn times_binomial(&mut self, n: &Int, k: &Int) -> Result<()> {
        let last = k.clone().min(n - k).word().unwrap_or(i64::MAX);
        (0..last).try_for_each(|taken| self.scale(&[n - taken], &[Int::new(taken + 1)]))
    }

    pub fn add_term(&mut self) -> Result<()> {
        self.total = self.ring.reduce(&self.total + self.numerator()?);
        Ok(())
    }

    pub fn term(&self) -> Result<Int> {
        self.divided(self.numerator()?)
    }

    pub fn total(&self) -> Result<Int> {
        self.divided(self.total.clone())
    }

    fn numerator(&self) -> Result<Int> {
        self.powers
            .iter()
            .filter(|(_, exponent)| *exponent > 0)
            .try_fold(self.term.clone(), |term, (prime, exponent)| {
                self.ring.times(&term, &self.ring.power(prime, &Int::new(*exponent))?)
            })
    }

    fn divided(&self, numerator: Int) -> Result<Int> {
        let Some(modulus) = &self.ring.modulus else { return Ok(numerator) };
        // Euclid's algorithm, with each remainder as a multiple of the divisor.
        let (mut larger, mut smaller) =
            ((modulus.clone(), Int::ZERO), (self.ring.reduce(self.divisor.clone()), Int::ONE));
        while !smaller.0.is_zero() {
            self.ring.budget.spend(8 + modulus.bits() / 16)?;
            let quotient = larger.0.div_floor(&smaller.0);
            let next = (&larger.0 - &quotient * &smaller.0, &larger.1 - &quotient * &smaller.1);
            larger = std::mem::replace(&mut smaller, next);
        }
        if larger.0 != 1 {
            return Err(Error::new(ErrorKind::NoAnswer, "the modulus could not be factored").cure("use a smaller one"));
        }
        self.ring.times(&numerator, &larger.1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn binomials_equal_pascals_triangle_under_any_modulus() {
        let budget = Budget::untimed();
        let moduli = [1, 2, 7, 12, 1_000_000_000, 3 << 61].map(Int::new).into_iter().chain([Int::new(6).pow(40)]);
        for ring in moduli.map(Some).chain([None]).map(|modulus| Ring { modulus, budget: &budget }) {
            let mut row = vec![Int::ONE];
            for n in 0..70 {
                for (k, entry) in (0..).zip(&row) {
                    assert_eq!(ring.binomial(&Int::new(n), &Int::new(k)).unwrap(), ring.reduce(entry.clone()));
                }
                row =
                    [Int::ONE].into_iter().chain(row.windows(2).map(|it| &it[0] + &it[1])).chain([Int::ONE]).collect();
            }
        }
    }
}
