//! The Walsh–Hadamard transform of the weights: for each character, by how many the positions of
//! sign + exceed those of sign −.
//!
//! Few values are transformed in an array. Unbounded ones, as in nim, go digit by digit: the lowest
//! bit of the character either adds or subtracts the weights of neighbouring values, which halves
//! them. Weights that are a few runs stay a few runs, and characters that leave the same go on as one.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::weights::Weights;
use super::{afford, too_large};
use crate::base::{Budget, Result};
use crate::number::Int;

/// The bits of the largest array: 256 MB.
pub(super) const DENSE_BITS: u64 = 24;
/// Up to these bits, or with more rays and points than that many, an array is quicker than digits.
const FEW_BITS: u64 = 10;
/// The most rays and points held at once when going digit by digit.
const MOST_HELD: usize = 1 << 22;

pub(super) struct Spectrum {
    /// There are 2^bits characters.
    pub bits: u64,
    /// Each excess, with how many characters have it.
    pub excesses: FxHashMap<Int, Int>,
}

impl Spectrum {
    /// Of the xor of one value from each factor.
    pub fn of(factors: &[Weights], budget: &Budget) -> Result<Spectrum> {
        let bits = factors.iter().map(|factor| factor.bits().max(factor.stride_bits)).max().unwrap_or(0);
        let entries: usize = factors.iter().map(|factor| factor.points.len() + factor.rays.len()).sum();
        let has_rays = factors.iter().any(|factor| !factor.rays.is_empty());
        if bits <= FEW_BITS || (bits <= DENSE_BITS && entries >> FEW_BITS > 0) {
            return in_an_array(factors, bits, |value| value.saturating_u64() as usize, budget);
        }
        match (!has_rays).then(|| Basis::of(factors.iter().flat_map(|factor| factor.points.keys()))).flatten() {
            Some(basis) => in_an_array(factors, basis.0.len() as u64, |value| basis.reduce(value).1, budget),
            None => by_digits(factors, bits, budget),
        }
    }
}

/// Independent values, of which the others are xors. None has the highest bit of an earlier one.
pub(super) struct Basis(Vec<Int>);

impl Basis {
    /// `None` if it would have more than [`DENSE_BITS`].
    pub fn of<'v>(mut values: impl Iterator<Item = &'v Int>) -> Option<Basis> {
        values.try_fold(Basis(Vec::new()), |mut basis, value| {
            basis.0.extend(Some(basis.reduce(value).0).filter(|rest| !rest.is_zero()));
            (basis.0.len() as u64 <= DENSE_BITS).then_some(basis)
        })
    }

    /// What is left of a value, and the set of the members that were taken out of it.
    fn reduce(&self, value: &Int) -> (Int, usize) {
        self.0.iter().enumerate().fold((value.clone(), 0), |(rest, taken), (index, member)| match &rest ^ member {
            less if less < rest => (less, taken | 1 << index),
            _ => (rest, taken),
        })
    }
}

fn in_an_array(factors: &[Weights], bits: u64, place: impl Fn(&Int) -> usize, budget: &Budget) -> Result<Spectrum> {
    let (len, mut lease, mut product) = (1 << bits, budget.lease(), Vec::new());
    afford(len as u64, bits * factors.len() as u64, budget, || format!("the transform has {len} values"))?;
    for factor in factors {
        let mut cells = Vec::new();
        lease.reserve(&mut cells, len)?;
        lease.grow(len as u64 * factor.size().extra_bytes())?;
        cells.resize(len, Int::ZERO);
        factor.rays.iter().for_each(|(start, weight)| cells[place(start)] += weight);
        for value in (1 << factor.stride_bits..len).filter(|_| !factor.rays.is_empty()) {
            cells[value] = &cells[value] + &cells[value - (1 << factor.stride_bits)];
        }
        factor.points.iter().for_each(|(value, weight)| cells[place(value)] += weight);
        for half in (0..bits).map(|bit| 1 << bit) {
            for block in cells.chunks_mut(2 * half) {
                budget.spend(2 * half as u64 * factor.size().cost())?;
                let (low, high) = block.split_at_mut(half);
                low.iter_mut().zip(high).for_each(|(a, b)| (*a, *b) = (&*a + &*b, &*a - &*b));
            }
        }
        cells.iter_mut().zip(&product).for_each(|(cell, earlier)| *cell = &*cell * earlier);
        product = cells;
    }
    let mut excesses = FxHashMap::default();
    for excess in product {
        budget.spend(4 * excess.cost())?;
        *excesses.entry(excess).or_insert(Int::ZERO) += &Int::ONE;
    }
    Ok(Spectrum { bits, excesses })
}

/// The weights of one factor, once a character's lowest bits have been applied.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Folded {
    points: Vec<(Int, Int)>,
    rays: Vec<(Int, Int)>,
}

impl Folded {
    /// With `is_solid`, the rays have come to hold every value from their start on.
    fn halved(&self, sign: i64, is_solid: bool) -> Folded {
        let by_parity =
            |(value, weight): &(Int, Int)| (value.shr(1), if value.is_odd() { weight * sign } else { weight.clone() });
        let both = |(start, weight): &(Int, Int)| [((start + 1).shr(1), weight.clone()), (start.shr(1), weight * sign)];
        Folded {
            points: merged(self.points.iter().map(by_parity)),
            rays: if is_solid {
                merged(self.rays.iter().flat_map(both))
            } else {
                merged(self.rays.iter().map(by_parity))
            },
        }
    }

    fn entries(&self) -> impl Iterator<Item = &(Int, Int)> {
        self.points.iter().chain(&self.rays)
    }
}

fn merged(entries: impl Iterator<Item = (Int, Int)>) -> Vec<(Int, Int)> {
    let mut sums = BTreeMap::new();
    entries.for_each(|(value, weight)| *sums.entry(value).or_insert(Int::ZERO) += &weight);
    sums.into_iter().filter(|(_, weight)| !weight.is_zero()).collect()
}

fn by_digits(factors: &[Weights], bits: u64, budget: &Budget) -> Result<Spectrum> {
    let whole = |it: &Weights| Folded {
        points: it.points.clone().into_iter().collect(),
        rays: it.rays.clone().into_iter().collect(),
    };
    let mut states = FxHashMap::from_iter([(factors.iter().map(whole).collect::<Vec<_>>(), Int::ONE)]);
    for bit in 0..bits {
        let (mut next, mut held, mut lease) = (FxHashMap::default(), 0, budget.lease());
        for ((state, characters), sign) in states.iter().flat_map(|state| [(state, 1), (state, -1)]) {
            let halves =
                state.iter().zip(factors).map(|(folded, factor)| folded.halved(sign, bit >= factor.stride_bits));
            let halves: Vec<Folded> = halves.collect();
            let entries = 2 + halves.iter().flat_map(Folded::entries).count();
            budget.spend(entries as u64 * (64 + bits / 16))?;
            if !next.contains_key(&halves) {
                lease.grow(entries as u64 * (96 + bits / 2))?;
                held += entries;
            }
            *next.entry(halves).or_insert(Int::ZERO) += characters;
            if held > MOST_HELD {
                return Err(too_large(format!(
                    "the values have {bits} bits, and are too irregular to count by digits"
                )));
            }
        }
        states = next;
    }
    let mut excesses = FxHashMap::default();
    for (state, characters) in states {
        let at_zero =
            |it: &Folded| it.entries().filter(|(value, _)| value.is_zero()).fold(Int::ZERO, |sum, it| sum + &it.1);
        *excesses.entry(state.iter().fold(Int::ONE, |all, it| all * at_zero(it))).or_insert(Int::ZERO) += &characters;
    }
    Ok(Spectrum { bits, excesses })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_and_the_array_give_one_spectrum() {
        let (budget, mut random) = (Budget::untimed(), fastrand::Rng::with_seed(1));
        for _ in 0..200 {
            let factor = |_| {
                let mut weights = Weights::new(&budget);
                let stride = Int::ONE.shl(random.u64(0..3));
                for _ in 0..random.u8(0..4) {
                    weights.add(random.u64(0..300).into(), &random.u64(1..9).into()).unwrap();
                    weights
                        .add_run(random.u64(0..40).into(), &stride, &random.u64(1..100).into(), &Int::new(3))
                        .unwrap();
                }
                weights
            };
            let factors: Vec<Weights> = (0..2).map(factor).collect();
            let array = in_an_array(&factors, 9, |value| value.saturating_u64() as usize, &budget).unwrap();
            assert_eq!(by_digits(&factors, 9, &budget).unwrap().excesses, array.excesses);
        }
    }
}
