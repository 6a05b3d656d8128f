//! Nim arithmetic.

use super::Int;
use crate::base::{Budget, Result};

/// The nim product of two numbers from 0 up.
///
/// With F a Fermat 2-power, F ⊗ x = F·x for x < F and F ⊗ F = F ⊕ F/2. Splitting both factors at F
/// leaves four products of half the length.
pub(crate) fn product(a: &Int, b: &Int, budget: &Budget) -> Result<Int> {
    budget.spend(a.cost() + b.cost())?;
    if *a < 2 || *b < 2 {
        return Ok(a * b);
    }
    let half = a.max(b).bits().next_power_of_two() / 2;
    let mask = Int::ONE.shl(half) - 1;
    let (a_high, a_low, b_high, b_low) = (a.shr(half), a & &mask, b.shr(half), b & &mask);
    let low = product(&a_low, &b_low, budget)?;
    let high = product(&a_high, &b_high, budget)?;
    let crossed = product(&(a_high ^ a_low), &(b_high ^ b_low), budget)?;
    Ok((crossed ^ &low).shl(half) | (low ^ product(&high, &Int::ONE.shl(half - 1), budget)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_satisfy_the_mex_definition() {
        let budget = Budget::default();
        let times = |a, b| product(&Int::new(a), &Int::new(b), &budget).unwrap().word().unwrap();
        for (a, b) in (0..20).flat_map(|a| (0..20).map(move |b| (a, b))) {
            let options: Vec<i64> =
                (0..a).flat_map(|x| (0..b).map(move |y| times(x, b) ^ times(a, y) ^ times(x, y))).collect();
            assert_eq!(Some(times(a, b)), (0..).find(|value| !options.contains(value)));
        }
    }
}
