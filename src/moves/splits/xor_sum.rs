//! Two numbers with a given sum and a given xor.
//!
//! x + y = (x xor y) + 2·(x and y). So the two share fixed bits, and each bit of the xor goes to one
//! of them: x is the shared bits plus any subset of the xor's.

use crate::base::{Budget, Result};
use crate::number::Int;

/// The numbers x that have a partner with this sum and xor, and a given remainder.
pub(super) struct XorSum {
    shared: Int,
    /// The xor's bits, lowest first.
    bits: Vec<Int>,
    modulus: usize,
    /// `subsets[i][r]` subsets of the lowest i bits leave the remainder r.
    subsets: Vec<Vec<Int>>,
}

impl XorSum {
    pub fn new(sum: &Int, xor: &Int, modulus: usize, budget: &Budget) -> Result<Option<XorSum>> {
        let twice_shared = sum - xor;
        let shared = twice_shared.shr(1);
        if twice_shared.is_negative() || twice_shared.is_odd() || !(&shared & xor).is_zero() {
            return Ok(None);
        }
        budget.spend(xor.bits() * (8 + modulus as u64) * xor.cost())?;
        budget.afford(xor.bits() * modulus as u64 * (16 + xor.extra_bytes()))?;
        let bits: Vec<Int> =
            (0..xor.bits()).filter(|bit| xor.shr(*bit).is_odd()).map(|bit| Int::ONE.shl(bit)).collect();
        let mut subsets = vec![(0..modulus).map(|remainder| Int::new((remainder == 0).into())).collect::<Vec<_>>()];
        for (index, bit) in bits.iter().enumerate() {
            let (lower, shift) = (&subsets[index], remainder(bit, modulus));
            subsets.push((0..modulus).map(|it| &lower[it] + &lower[(it + modulus - shift) % modulus]).collect());
        }
        Ok(Some(XorSum { shared, bits, modulus, subsets }))
    }

    /// How many are below `bound` and congruent to `like`.
    pub fn below(&self, bound: &Int, like: &Int) -> Int {
        let (mut count, mut chosen) = (Int::ZERO, self.shared.clone());
        for (index, bit) in self.bits.iter().enumerate().rev() {
            if &chosen + bit < *bound {
                count += self.completions(index, &chosen, like);
                chosen += bit;
            }
        }
        if chosen < *bound { count + self.completions(0, &chosen, like) } else { count }
    }

    /// The one with this many before it among those congruent to `like`. There must be that many.
    pub fn nth(&self, mut before: Int, like: &Int) -> Int {
        let mut chosen = self.shared.clone();
        for (index, bit) in self.bits.iter().enumerate().rev() {
            let without = self.completions(index, &chosen, like);
            if before >= *without {
                before = before - without;
                chosen += bit;
            }
        }
        chosen
    }

    fn completions(&self, bits: usize, chosen: &Int, like: &Int) -> &Int {
        &self.subsets[bits][remainder(&(like - chosen), self.modulus)]
    }
}

fn remainder(number: &Int, modulus: usize) -> usize {
    number.mod_floor(&Int::from_usize(modulus)).saturating_u64() as usize
}
