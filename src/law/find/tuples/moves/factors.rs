//! Moves where the value of a pair is a nim product.
//!
//! Turning the corners of a rectangle changes x ⊗ y by u ⊗ w, where u and w are what the two numbers
//! are xored with. So a given change must be factorised in such a way that both numbers get smaller.

use super::super::draw::Random;
use super::super::term::{Binary, Op, Point, nim};
use super::hunt::Hunt;
use crate::base::Result;
use crate::number::Int;

const TRIALS: usize = 1 << 12;

/// The smaller pair, if the law is a nim product and one is found.
pub(super) fn proposal(hunt: &Hunt) -> Result<Option<[Int; 2]>> {
    let (law, budget) = (hunt.law, hunt.law.context.budget());
    let ((Op::Binary(Binary::NimProduct), factors), numbers @ [_, _]) =
        (law.confirmed.guess.term.parts(), hunt.from.coordinates())
    else {
        return Ok(None);
    };
    let factor = |index: usize| factors[index].at(Point::new(numbers, &law.dials, budget))?.to_u64();
    let (Some(x @ 1..), Some(y @ 1..), Some(wanted)) = (factor(0), factor(1), hunt.wanted.to_u64()) else {
        return Ok(None);
    };
    let (change, mut random) = (nim::product(x, y) ^ wanted, Random::default());
    for _ in 0..if hunt.is_thorough { 0 } else { TRIALS } {
        budget.spend(100 * u64::from(nim::width(x | y)))?;
        let found = factorise(change, [x, y], &mut random).filter(|[u, w]| x ^ u < x && y ^ w < y);
        if let Some([u, w]) = found {
            let lowered = |number: &Int, old: u64, new: u64| number - Int::from(old - new);
            return Ok(Some([lowered(&numbers[0], x, x ^ u), lowered(&numbers[1], y, y ^ w)]));
        }
    }
    Ok(None)
}

/// One random try at u ⊗ w = `product`.
fn factorise(product: u64, [x, y]: [u64; 2], random: &mut Random) -> Option<[u64; 2]> {
    if x > y {
        return factorise(product, [y, x], random).map(|[w, u]| [u, w]);
    }
    let bits = nim::width(y);
    let (half, mut lowering) = (bits / 2, |number: u64| number ^ random.up_to(number - 1));
    let (u, w) = (lowering(x), lowering(y));
    let (u_high, w_high) = (u >> half, w >> half);
    if u_high == 0 || w_high == 0 || bits < 16 {
        return Some([u, nim::preimage(product, bits, |w| nim::product(u, w))?]);
    }
    // A quotient would fill the whole field, and seldom be below y. So the high halves are kept, and the
    // low halves solve u_high ⊗ w_low + u_low ⊗ w_high = sum and u_low ⊗ w_low = low.
    let rest = product ^ nim::product(u_high << half, w_high << half);
    let (sum, low) = (rest >> half, rest % (1 << half));
    let quadratic = |u_low| nim::product(u_low, sum ^ nim::product(u_low, w_high));
    let u = u_high << half | nim::preimage(nim::product(u_high, low), half, quadratic)?;
    Some([u, nim::preimage(product, bits, |w| nim::product(u, w))?])
}
