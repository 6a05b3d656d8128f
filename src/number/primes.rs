use num_prime::PrimalityTestConfig;
use num_prime::nt_funcs::{factorize64, is_prime, is_prime64};

use super::{Int, roots};
use crate::base::{Budget, Error, Result, limits};

/// Primality and factors. Exact below 2^64; above, a number that passes the Baillie–PSW test counts
/// as prime, and the doubt is recorded, since whatever rests on it is only a conjecture.
#[derive(Debug)]
pub(crate) struct Primes<'a> {
    budget: &'a Budget,
    earlier_doubts: u64,
}

/// Trial division up to here is cheaper than one test of a number above 2^64.
const TRIAL_DIVISORS: i64 = 1_000;

impl<'a> Primes<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Primes { budget, earlier_doubts: budget.doubts() }
    }

    pub fn budget(&self) -> &'a Budget {
        self.budget
    }

    /// Whether any work on the budget has taken a probable prime for a prime, since this was made.
    pub fn in_doubt(&self) -> bool {
        self.budget.doubts() > self.earlier_doubts
    }

    pub fn is_prime(&self, number: &Int) -> Result<bool> {
        if let Some(number) = number.to_u64() {
            self.budget.spend(16)?;
            return Ok(!has_tiny_factor(number) && is_prime64(number));
        }
        if number.is_negative() || small_factor(number).is_some() {
            return Ok(false);
        }
        if number.bits() > limits::PRIME_DIGITS * 10 / 3 {
            let message =
                format!("a number of more than {} digits cannot be tested for primality", limits::PRIME_DIGITS);
            return Err(Error::input(message).cure("use a smaller number"));
        }
        self.budget.spend(number.bits() * number.cost())?;
        let probable = is_prime(number.big().magnitude(), Some(PrimalityTestConfig::bpsw())).probably();
        if probable {
            self.budget.raise_doubt();
        }
        Ok(probable)
    }

    /// Ascending, with repeats; none for 0 and 1.
    pub fn factors(&self, number: &Int) -> Result<Vec<Int>> {
        let (mut pending, mut factors) = (vec![number.clone()], Vec::new());
        while let Some(number) = pending.pop() {
            self.budget.spend(48 * number.bits() * number.cost())?;
            match number.to_u64() {
                Some(0 | 1) => {}
                Some(number) => {
                    for (prime, exponent) in factorize64(number) {
                        factors.extend(std::iter::repeat_n(Int::from(prime), exponent));
                    }
                }
                None if self.is_prime(&number)? => factors.push(number),
                None => {
                    let factor = small_factor(&number).map_or_else(|| self.split(&number), Ok)?;
                    pending.extend([number.div_floor(&factor), factor]);
                }
            }
        }
        factors.sort();
        Ok(factors)
    }

    /// A proper factor of a composite number, by Pollard's rho method.
    fn split(&self, number: &Int) -> Result<Int> {
        let root = roots::root(number, 2);
        if &root * &root == *number {
            return Ok(root);
        }
        let mut offset = 0;
        loop {
            offset += 1;
            let step = |x: &Int| (x * x + offset).mod_floor(number);
            let (mut slow, mut fast, mut factor) = (Int::new(2), Int::new(2), Int::ONE);
            while factor == 1 {
                self.budget.spend(number.bits() * number.cost())?;
                (slow, fast) = (step(&slow), step(&step(&fast)));
                factor = (&slow - &fast).gcd(number);
            }
            if factor != *number {
                return Ok(factor);
            }
        }
    }

    /// Ascending; none for 0.
    pub fn divisors(&self, number: &Int) -> Result<Vec<Int>> {
        let mut divisors = if number.is_zero() { Vec::new() } else { vec![Int::ONE] };
        let mut lease = self.budget.lease();
        for power in self.factors(number)?.chunk_by(Int::eq) {
            for index in 0..divisors.len() * power.len() {
                let divisor = &divisors[index] * &power[0];
                self.budget.spend(divisor.cost())?;
                lease.grow(divisor.extra_bytes())?;
                lease.push(&mut divisors, divisor)?;
            }
        }
        divisors.sort_unstable();
        Ok(divisors)
    }

    /// The primes up to `bound`, by the sieve of Eratosthenes, a cache-sized segment at a time.
    pub fn up_to(&self, bound: &Int) -> Result<Vec<Int>> {
        const SEGMENT: u64 = 1 << 16;
        let (estimate, bound) = (bound.saturating_u64() / bound.bits().max(1), bound.saturating_u64());
        self.budget.afford(estimate.saturating_mul(size_of::<Int>() as u64))?;
        let (mut primes, mut lease) = (Vec::<Int>::new(), self.budget.lease());
        let mut start = 2;
        while start <= bound {
            // A segment ends before the square of its start, so earlier primes sieve all of it.
            let end = bound.saturating_add(1).min(start + SEGMENT).min(start.saturating_mul(start));
            self.budget.spend(end - start)?;
            let mut composite = vec![false; (end - start) as usize];
            for prime in primes.iter().map(Int::saturating_u64).take_while(|prime| prime * prime < end) {
                let offset = (start.next_multiple_of(prime) - start) as usize;
                composite.iter_mut().skip(offset).step_by(prime as usize).for_each(|flag| *flag = true);
            }
            for (number, _) in (start..end).zip(composite).filter(|(_, composite)| !composite) {
                lease.push(&mut primes, Int::from(number))?;
            }
            start = end;
        }
        Ok(primes)
    }
}

/// Division by a constant is a multiplication, and these spare seven numbers in eight the real test.
fn has_tiny_factor(number: u64) -> bool {
    const TINY: [u64; 25] =
        [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97];
    number > 97 && TINY.iter().any(|prime| number.is_multiple_of(*prime))
}

fn small_factor(number: &Int) -> Option<Int> {
    let divisors = (2..TRIAL_DIVISORS).filter(|&divisor| is_prime64(divisor as u64));
    divisors.map(Int::new).find(|divisor| number.mod_floor(divisor).is_zero())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sieve_agrees_with_the_test() {
        let budget = Budget::default();
        let primes = Primes::new(&budget);
        let tested: Vec<Int> = (0..=200_003).map(Int::new).filter(|n| primes.is_prime(n).unwrap()).collect();
        assert_eq!(primes.up_to(&Int::new(200_003)).unwrap(), tested);
        assert_eq!(tested.len(), 17_985);
    }

    #[test]
    fn strong_pseudoprimes_are_composite() {
        let budget = Budget::default();
        let primes = Primes::new(&budget);
        for liar in ["9863461", "3215031751", "4759123141", "3825123056546413051", "318665857834031151167461"] {
            assert!(!primes.is_prime(&liar.parse().unwrap()).unwrap(), "{liar}");
        }
        assert!(!primes.in_doubt());
    }

    #[test]
    fn only_a_prime_above_64_bits_raises_doubt() {
        let budget = Budget::default();
        let primes = Primes::new(&budget);
        assert_eq!(primes.factors(&(Int::ONE.shl(64) + 1)).unwrap(), [274_177, 67_280_421_310_721]);
        assert_eq!(primes.divisors(&Int::new(10).pow(30)).unwrap().len(), 31 * 31);
        assert!(!primes.in_doubt());
        assert!(primes.is_prime(&(Int::ONE.shl(89) - 1)).unwrap());
        assert!(primes.in_doubt());
    }
}
