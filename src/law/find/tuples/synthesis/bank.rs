//! Every term up to some cost, each with its values on a few rows. Of terms that agree on all those
//! rows, only the first is kept.

use rustc_hash::FxHashMap;

use super::super::draw::Random;
use super::super::term::{Binary, Term, Unary};
use crate::base::{Budget, Lease, Result};

/// One bit for each row.
pub(super) type Mask = u128;

/// The operations with their costs. What laws often use is cheap.
pub(super) const UNARY: [(Unary, u8); 9] = [
    (Unary::Abs, 2),
    (Unary::LowBit, 2),
    (Unary::Valuation, 2),
    (Unary::HighBit, 3),
    (Unary::Log, 3),
    (Unary::OddPart, 3),
    (Unary::Popcount, 3),
    (Unary::LeastFibonacci, 4),
    (Unary::Isqrt, 4),
];
pub(super) const BINARY: [(Binary, u8); 14] = [
    (Binary::Add, 1),
    (Binary::Subtract, 1),
    (Binary::Xor, 1),
    (Binary::Modulo, 1),
    (Binary::Divide, 2),
    (Binary::Min, 2),
    (Binary::Max, 2),
    (Binary::Or, 2),
    (Binary::And, 2),
    (Binary::Multiply, 2),
    (Binary::Less, 3),
    (Binary::AtMost, 3),
    (Binary::NimProduct, 3),
    (Binary::Gcd, 4),
];
/// Operations with a fixed right operand, which cost less than their parts.
pub(super) const SHORTHANDS: [(Binary, i64, u8); 5] = [
    (Binary::Modulo, 2, 1),
    (Binary::Add, 1, 1),
    (Binary::Subtract, 1, 1),
    (Binary::Divide, 2, 2),
    (Binary::Multiply, 2, 2),
];

/// How a term is made from those of the bank.
#[derive(Clone, Copy)]
pub(super) enum Recipe {
    Leaf(usize),
    Same(usize),
    Unary(Unary, usize),
    Binary(Binary, usize, usize),
    Shorthand(Binary, usize, i64),
}

/// A term to start from, with its cost and its values.
pub(super) type Seed = (Term, u8, Vec<i32>);

pub(super) struct Bank<'b> {
    pub budget: &'b Budget,
    pub height: usize,
    seeds: Vec<Seed>,
    /// Ascending by cost, but for the seeds that come last once the bank is full.
    entries: Vec<(Recipe, u8)>,
    columns: Vec<i32>,
    by_hash: FxHashMap<u64, usize>,
    weights: Vec<u64>,
    /// The first entry of each cost so far.
    levels: Vec<usize>,
    capacity: usize,
    _lease: Lease,
}

impl<'b> Bank<'b> {
    pub fn new(seeds: Vec<Seed>, height: usize, capacity: usize, budget: &'b Budget) -> Result<Self> {
        let (mut random, mut lease) = (Random::default(), budget.lease());
        lease.grow(((capacity + seeds.len()) * (4 * height + 96)) as u64)?;
        let weights = (0..height).map(|_| random.word()).collect();
        let (entries, columns, by_hash) = Default::default();
        Ok(Bank { budget, height, seeds, entries, columns, by_hash, weights, levels: vec![0], capacity, _lease: lease })
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_full(&self) -> bool {
        self.len() >= self.capacity || self.levels.len() > 16
    }

    pub fn column(&self, index: usize) -> &[i32] {
        &self.columns[index * self.height..][..self.height]
    }

    pub fn cost(&self, index: usize) -> u32 {
        self.entries[index].1.into()
    }

    /// The first `count` entries, and every seed.
    pub fn cheapest(&self, count: usize) -> Vec<usize> {
        (0..self.len()).filter(|index| *index < count || matches!(self.entries[*index].0, Recipe::Leaf(_))).collect()
    }

    pub fn term(&self, index: usize) -> Term {
        self.cook(self.entries[index].0)
    }

    pub fn cook(&self, recipe: Recipe) -> Term {
        match recipe {
            Recipe::Leaf(seed) => self.seeds[seed].0.clone(),
            Recipe::Same(index) => self.term(index),
            Recipe::Unary(op, operand) => self.term(operand).unary(op),
            Recipe::Binary(op, left, right) => self.term(left).binary(op, self.term(right)),
            Recipe::Shorthand(op, left, right) => self.term(left).binary(op, right),
        }
    }

    /// A recipe's value on one row.
    #[inline]
    pub fn value(&self, recipe: Recipe, row: usize) -> Option<i64> {
        let of = |index: usize| i64::from(self.columns[index * self.height + row]);
        match recipe {
            Recipe::Leaf(seed) => Some(self.seeds[seed].2[row].into()),
            Recipe::Same(index) => Some(of(index)),
            Recipe::Unary(op, operand) => op.on_word(of(operand)),
            Recipe::Binary(op, left, right) => op.on_words(of(left), of(right)),
            Recipe::Shorthand(op, left, right) => op.on_words(of(left), right),
        }
    }

    /// A hash of the values on some rows.
    #[inline]
    pub fn hash(&self, values: impl Iterator<Item = i32>) -> u64 {
        values.zip(&self.weights).fold(0, |hash, (value, weight)| hash.wrapping_add(weight.wrapping_mul(value as u64)))
    }

    /// The entry with these values on all rows.
    pub fn find(&self, values: impl Iterator<Item = i32>) -> Option<usize> {
        self.by_hash.get(&self.hash(values)).copied()
    }

    /// Adds the terms of the next cost, for as long as there is room.
    pub fn grow(&mut self) -> Result<()> {
        let cost = self.levels.len() as u8;
        self.levels.push(self.len());
        let levels = self.levels.clone();
        let of_cost =
            |cost: u8| levels.get(usize::from(cost)..).and_then(|it| Some(it[0]..*it.get(1)?)).unwrap_or(0..0);
        self.add_seeds(|own| own == cost)?;
        for (op, right, own) in SHORTHANDS {
            of_cost(cost.saturating_sub(own))
                .try_for_each(|left| self.add(Recipe::Shorthand(op, left, right), cost))?;
        }
        for (op, own) in UNARY {
            of_cost(cost.saturating_sub(own)).try_for_each(|operand| self.add(Recipe::Unary(op, operand), cost))?;
        }
        for (op, own) in BINARY {
            let rest = cost.saturating_sub(own);
            for (left, rights) in (1..rest).flat_map(|part| of_cost(part).map(move |left| (left, rest - part))) {
                let rights = of_cost(rights).filter(|right| left < *right || left > *right && !op.commutes());
                for right in rights.take(self.capacity.saturating_sub(self.len())) {
                    self.add(Recipe::Binary(op, left, right), cost)?;
                }
            }
        }
        if self.is_full() { self.add_seeds(|own| own > cost) } else { Ok(()) }
    }

    fn add_seeds(&mut self, is_due: impl Fn(u8) -> bool) -> Result<()> {
        for seed in 0..self.seeds.len() {
            if is_due(self.seeds[seed].1) {
                self.add(Recipe::Leaf(seed), self.seeds[seed].1)?;
            }
        }
        Ok(())
    }

    fn add(&mut self, recipe: Recipe, cost: u8) -> Result<()> {
        if self.len() >= self.capacity && !matches!(recipe, Recipe::Leaf(_)) {
            return Ok(());
        }
        let start = self.columns.len();
        for row in 0..self.height {
            // The bound keeps the sum of two values within a word.
            let Some(value) = self.value(recipe, row).filter(|value| value.unsigned_abs() < 1 << 30) else { break };
            self.columns.push(value as i32);
        }
        let column = &self.columns[start..];
        self.budget.spend(8 + 2 * column.len() as u64)?;
        let hash = self.hash(column.iter().copied());
        if column.len() < self.height || self.by_hash.contains_key(&hash) {
            self.columns.truncate(start);
        } else {
            self.by_hash.insert(hash, self.len());
            self.entries.push((recipe, cost));
        }
        Ok(())
    }
}

/// The rows at which the values of two columns pass a test.
#[inline]
pub(super) fn mask(left: &[i32], right: &[i32], passes: impl Fn(i32, i32) -> bool) -> Mask {
    let mut mask = 0;
    // Words of 32 bits let the compiler use vectors.
    for (left, right) in left.chunks(32).zip(right.chunks(32)).rev() {
        let mut word = 0u32;
        for row in 0..left.len().min(right.len()) {
            word |= u32::from(passes(left[row], right[row])) << row;
        }
        mask = mask << 32 | Mask::from(word);
    }
    mask
}

/// At most `most` of the candidates whose masks together hold `wanted`, picked greedily, and their cost.
pub(super) fn cover<T: Copy>(candidates: &[(Mask, u32, T)], wanted: Mask, most: usize) -> Option<(u32, Vec<T>)> {
    // One dear candidate may do by chance what two cheap ones do by right, so cost is weighed in two ways.
    let attempts = [24, 0].map(|overhead| greedy_cover(candidates, wanted, most, overhead));
    attempts.into_iter().flatten().min_by_key(|(cost, _)| *cost)
}

fn greedy_cover<T: Copy>(
    candidates: &[(Mask, u32, T)],
    mut wanted: Mask,
    most: usize,
    overhead: u32,
) -> Option<(u32, Vec<T>)> {
    let (mut total, mut picked) = (0, Vec::new());
    while wanted != 0 {
        let may_finish = overhead > 0 || !picked.is_empty();
        let worth = |(mask, cost, _): &&(Mask, u32, T)| match mask & wanted {
            all if all == wanted && may_finish => (u32::MAX - cost, 0),
            some => (1024 * some.count_ones() / (overhead + cost), u32::MAX - cost),
        };
        let (mask, cost, best) = candidates.iter().rev().max_by_key(worth).filter(|_| picked.len() < most)?;
        (wanted, total) = (wanted & !mask, total + cost);
        picked.push(*best);
    }
    Some((total, picked))
}
