//! Composite numbers that the usual tests of primality call prime.
//!
//! A product of primes fools a base when each p - 1 shares much with n - 1. So the worst are
//! p·(k(p - 1) + 1) for a small k, of which k = 2 fools up to a quarter of all bases (Monier and Rabin),
//! and the Carmichael numbers that extend such a pair by a third prime.

use std::collections::BTreeSet;

use num_prime::PrimalityUtils;
use num_prime::nt_funcs::is_prime64;

use crate::base::Result;
use crate::number::{Int, Primes};

/// The least factor goes up to here, which gives products past 10^11.
const LEAST_FACTOR: u64 = 1 << 18;
const LEAST_OF_THREE: u64 = 1 << 10;
/// The bases that people pick are below this, rightly or by a slip.
const BASES: u64 = 64;
/// The sets of bases for the Miller–Rabin test that are often copied. Each is right only below some bound.
const USUAL: [&[u64]; 7] = [&[2, 7, 61], &[2, 3, 5, 7], &[2, 3, 5], &[2, 3], &[31, 73], &[2, 13, 23, 1_662_803], &[2]];
const CARMICHAEL_NUMBERS: usize = 3;

/// Those up to `top`, each with what it is in words, the most telling first.
pub(super) fn up_to(top: &Int, primes: &Primes) -> Result<Vec<(u64, String)>> {
    let (top, budget) = (top.saturating_u64(), primes.budget());
    let (mut products, mut carmichael) = (BTreeSet::new(), BTreeSet::new());
    for p in primes.up_to(&top.isqrt().min(LEAST_FACTOR).into())?.iter().skip(1).map(Int::saturating_u64) {
        budget.spend(1 << 8)?;
        for q in (2..=7).map(|k| k * (p - 1) + 1).filter(|q| is_prime64(*q)) {
            products.insert(p * q);
            let thirds = (2..p).filter(|j| (p * q - 1) % j == 0).map(|j| (p * q - 1) / j + 1);
            let is_korselt = |r: &u64| *r > q && (p * q * r - 1).is_multiple_of(q - 1) && is_prime64(*r);
            if p < LEAST_OF_THREE {
                carmichael.extend(thirds.filter(is_korselt).map(|r| p * q * r));
            }
        }
    }
    let all: BTreeSet<u64> = products.union(&carmichael).copied().filter(|it| *it <= top).collect();

    let (mut records, mut most) = (Vec::new(), 0);
    for number in all.iter().filter(|number| number.is_sprp(2)) {
        budget.spend(BASES << 6)?;
        let fooled = (2..=BASES).filter(|base| number.is_sprp(*base)).count();
        if fooled > most {
            most = fooled;
            records.push((*number, format!("a pseudoprime to {fooled} of the bases up to {BASES}")));
        }
    }
    records.reverse();
    let least_liar = |bases: &&[u64]| {
        let number = all.iter().find(|number| bases.iter().all(|base| number.is_sprp(*base)))?;
        let listed = bases.iter().map(u64::to_string).collect::<Vec<_>>().join(", ");
        Some((*number, format!("a pseudoprime to the base{} {listed}", if bases.len() > 1 { "s" } else { "" })))
    };
    // Trial division by a few small primes often comes first, so the greatest count too.
    let fermat = carmichael.range(..=top).next().into_iter().chain(carmichael.range(..=top).rev());
    let fermat = fermat.take(CARMICHAEL_NUMBERS).map(|number| (*number, "a Carmichael number".to_string()));
    let roots = [top.isqrt().min(1 << 10), top.isqrt()].map(|root| (2..=root).rev().find(|root| is_prime64(*root)));
    let squares = roots.into_iter().flatten().map(|root| (root * root, "the square of a prime".to_string()));

    let kinds = vec![records, USUAL.iter().filter_map(least_liar).collect(), fermat.chain(squares).collect()];
    let (mut liars, mut seen) = (super::edges::in_turns(kinds.into_iter().zip([3, 1, 1]).collect()), BTreeSet::new());
    liars.retain(|(number, _)| seen.insert(*number));
    Ok(liars)
}
