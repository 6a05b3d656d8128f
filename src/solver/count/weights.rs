//! How many positions have each value.

use std::collections::BTreeMap;

use super::spectrum::{Basis, DENSE_BITS};
use crate::base::{Budget, Lease, Result};
use crate::number::Int;

/// The bytes of an entry in a map of words.
const ENTRY: u64 = 64;

/// Single values, and runs of values that rise by a power of two. The runs are held as rays, which
/// never end: one of the opposite weight starts where a run stops.
pub(super) struct Weights {
    pub points: BTreeMap<Int, Int>,
    pub rays: BTreeMap<Int, Int>,
    pub stride_bits: u64,
    size: Int,
    lease: Lease,
}

impl Weights {
    pub fn new(budget: &Budget) -> Weights {
        Weights {
            points: BTreeMap::new(),
            rays: BTreeMap::new(),
            stride_bits: 0,
            size: Int::ZERO,
            lease: budget.lease(),
        }
    }

    pub fn duplicate(&self, budget: &Budget) -> Result<Weights> {
        let mut lease = budget.lease();
        lease.grow((self.points.len() + self.rays.len()) as u64 * (ENTRY + self.size.extra_bytes()))?;
        Ok(Weights { points: self.points.clone(), rays: self.rays.clone(), size: self.size.clone(), lease, ..*self })
    }

    /// How many positions there are in all.
    pub fn size(&self) -> &Int {
        &self.size
    }

    /// A negative count takes positions out again.
    pub fn add(&mut self, value: Int, count: &Int) -> Result<()> {
        self.size += count;
        add_to(&mut self.points, value, count, &mut self.lease)
    }

    /// Whether runs that rise by this much can be added.
    pub fn takes_stride(&self, stride: &Int) -> bool {
        stride.count_ones() == 1 && (self.rays.is_empty() || stride.bits() == self.stride_bits + 1)
    }

    /// So many values from the first up, each with the same weight.
    pub fn add_run(&mut self, first: Int, stride: &Int, count: &Int, weight: &Int) -> Result<()> {
        self.size += &(count * weight);
        self.stride_bits = stride.bits() - 1;
        add_to(&mut self.rays, &first + count * stride, &-weight, &mut self.lease)?;
        add_to(&mut self.rays, first, weight, &mut self.lease)
    }

    pub fn at(&self, value: &Int) -> Int {
        let stride = Int::ONE.shl(self.stride_bits);
        let rays = self.rays.range(..=value).filter(|(start, _)| (value - *start).mod_floor(&stride).is_zero());
        rays.map(|(_, weight)| weight).chain(self.points.get(value)).fold(Int::ZERO, |sum, weight| sum + weight)
    }

    /// Enough for every value, and for the start of every ray.
    pub fn bits(&self) -> u64 {
        [&self.points, &self.rays].iter().filter_map(|map| map.keys().next_back()).map(Int::bits).max().unwrap_or(0)
    }

    /// The values, if they are single ones with more independent bits than a transform can hold.
    pub fn scattered(&self) -> Option<&BTreeMap<Int, Int>> {
        let is_wide = self.rays.is_empty() && self.bits() > DENSE_BITS;
        (is_wide && Basis::of(self.points.keys()).is_none()).then_some(&self.points)
    }
}

fn add_to(map: &mut BTreeMap<Int, Int>, key: Int, count: &Int, lease: &mut Lease) -> Result<()> {
    match map.get_mut(&key) {
        Some(weight) if *weight == -count => drop(map.remove(&key)),
        Some(weight) => *weight += count,
        None if count.is_zero() => {}
        None => {
            lease.grow(ENTRY + key.extra_bytes() + count.extra_bytes())?;
            map.insert(key, count.clone());
        }
    }
    Ok(())
}

/// Adds to some weights one position at a time, the small values by way of an array.
pub(super) struct Counter<'w> {
    small: Vec<u64>,
    weights: &'w mut Weights,
    /// How many times each position counts.
    times: &'w Int,
}

impl<'w> Counter<'w> {
    pub fn new(weights: &'w mut Weights, times: &'w Int) -> Self {
        Counter { small: Vec::new(), weights, times }
    }

    #[inline]
    pub fn add(&mut self, value: &Int) -> Result<()> {
        let Some(index) = value.to_usize().filter(|index| index >> DENSE_BITS == 0) else {
            return self.weights.add(value.clone(), self.times);
        };
        if index >= self.small.len() {
            let more = index + 1 - self.small.len();
            self.weights.lease.make_room(&mut self.small, more)?;
            self.small.resize(index + 1, 0);
        }
        self.small[index] += 1;
        Ok(())
    }

    pub fn finish(self, budget: &Budget) -> Result<()> {
        for (value, count) in self.small.into_iter().enumerate().filter(|(_, count)| *count > 0) {
            budget.spend(32)?;
            self.weights.add(Int::from_usize(value), &(Int::from(count) * self.times))?;
        }
        Ok(())
    }
}
