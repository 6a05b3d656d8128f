//! Positional and Zeckendorf digits of numbers from 0 up, in bases from 2 up.

use super::Int;
use crate::base::{Budget, Result};

/// Lowest place first; none for 0.
pub(crate) fn digits(number: &Int, base: &Int, budget: &Budget) -> Result<Vec<Int>> {
    let (mut rest, mut digits) = (number.clone(), Vec::new());
    while rest > 0 {
        budget.spend(rest.cost())?;
        let quotient = rest.div_floor(base);
        digits.push(rest - &quotient * base);
        rest = quotient;
    }
    Ok(digits)
}

pub(crate) fn from_digits(digits: &[Int], base: &Int, budget: &Budget) -> Result<Int> {
    digits.iter().rev().try_fold(Int::ZERO, |number, digit| {
        budget.spend(number.cost())?;
        (number * base + digit).within_limit()
    })
}

/// How often `base` divides the number; 0 for 0.
pub(crate) fn valuation(number: &Int, base: &Int, budget: &Budget) -> Result<Int> {
    let (mut rest, mut count) = (number.clone(), 0);
    while !rest.is_zero() && rest.mod_floor(base).is_zero() {
        budget.spend(rest.cost())?;
        rest = rest.div_floor(base);
        count += 1;
    }
    Ok(Int::new(count))
}

/// The Fibonacci numbers, no two adjacent, that add up to the number, ascending.
pub(crate) fn zeckendorf(number: &Int, budget: &Budget) -> Result<Vec<Int>> {
    let (mut term, mut next) = (Int::ONE, Int::new(2));
    while next <= *number {
        budget.spend(term.cost())?;
        (next, term) = (&term + &next, next);
    }
    let (mut rest, mut terms, mut lease) = (number.clone(), Vec::new(), budget.lease());
    while rest > 0 {
        budget.spend(term.cost())?;
        if term <= rest {
            lease.grow(term.extra_bytes())?;
            rest = rest - &term;
            terms.push(term.clone());
        }
        (term, next) = (next - &term, term);
    }
    terms.reverse();
    Ok(terms)
}
