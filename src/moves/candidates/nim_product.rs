//! Moves where the value of a pair is a nim product.
//!
//! Turning the corners of a rectangle changes x ⊗ y by u ⊗ w, where u and w are what the two numbers
//! are xored with. So a given change must be factorised in such a way that both numbers get smaller.

use fastrand::Rng;

use super::loops::Search;
use crate::base::Result;
use crate::number::Int;
use crate::number::nim_words::{preimage, product, width};

const TRIALS: usize = 1 << 12;

/// `None` unless the law is a nim product, and such a pair is found.
pub(super) fn smaller_pair(search: &Search) -> Result<Option<[Int; 2]>> {
    let (Some(factors), numbers @ [_, _], false) =
        (&search.terms.factors, search.from.coordinates(), search.is_thorough)
    else {
        return Ok(None);
    };
    let factors = factors.at::<2>(numbers)?.map(|factors| factors.map(|factor| factor.to_u64()));
    let (Some([Some(x @ 1..), Some(y @ 1..)]), Some(wanted)) = (factors, search.wanted.to_u64()) else {
        return Ok(None);
    };
    let change = product(x, y) ^ wanted;
    let mut random = Rng::with_seed(0);
    for _ in 0..TRIALS {
        search.finder.context.budget().spend(100 * u64::from(width(x | y)))?;
        if let Some([u, w]) = factorise(change, [x, y], &mut random).filter(|[u, w]| x ^ u < x && y ^ w < y) {
            let lowered = |number: &Int, old: u64, new: u64| number - Int::from(old - new);
            return Ok(Some([lowered(&numbers[0], x, x ^ u), lowered(&numbers[1], y, y ^ w)]));
        }
    }
    Ok(None)
}

/// One random try at u ⊗ w = `change`.
fn factorise(change: u64, [x, y]: [u64; 2], random: &mut Rng) -> Option<[u64; 2]> {
    if x > y {
        return factorise(change, [y, x], random).map(|[w, u]| [u, w]);
    }
    let bits = width(y);
    let half = bits / 2;
    let [u, w] = [x, y].map(|number| number ^ random.u64(..number));
    let [u_high, w_high] = [u >> half, w >> half];
    if u_high == 0 || w_high == 0 || bits < 16 {
        return Some([u, preimage(change, bits, |w| product(u, w))?]);
    }
    // A quotient would fill the whole field, and seldom be below y. So the high halves are kept, and the
    // low halves solve u_high ⊗ w_low + u_low ⊗ w_high = sum and u_low ⊗ w_low = low.
    let rest = change ^ product(u_high << half, w_high << half);
    let sum = rest >> half;
    let low = rest % (1 << half);
    let quadratic = |u_low| product(u_low, sum ^ product(u_low, w_high));
    let u = u_high << half | preimage(product(u_high, low), half, quadratic)?;
    Some([u, preimage(change, bits, |w| product(u, w))?])
}
