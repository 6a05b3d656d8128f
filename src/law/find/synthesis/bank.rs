//! Every term up to some cost, each with its values on a few examples. Of terms that agree on all
//! those, only the first is kept.

use std::iter::repeat;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::operation::{Binary, UNDEFINED, Unary};
use super::term::Term;
use crate::base::{Budget, Lease, Result};
use crate::law::draw::Random;

/// One bit for each of the few examples.
pub(super) type Mask = u128;

/// The operations with their costs. What laws often use is cheap.
pub(super) const UNARY: [(Unary, u32); 9] = [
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
pub(super) const BINARY: [(Binary, u32); 14] = [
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
pub(super) const SHORTHANDS: [(Binary, i32, u32); 5] = [
    (Binary::Modulo, 2, 1),
    (Binary::Add, 1, 1),
    (Binary::Subtract, 1, 1),
    (Binary::Divide, 2, 2),
    (Binary::Multiply, 2, 2),
];
/// Only the cheapest leaves are built on. The thousands of others wait for the last operation.
const OPERAND_LEAVES: usize = 96;
const GREATEST_COST: usize = 16;

/// How a term is made from those of the bank, which go by their indices.
#[derive(Clone, Copy)]
pub(super) enum Recipe {
    Leaf(usize),
    Same(usize),
    Unary(Unary, usize),
    Binary(Binary, usize, usize),
    Shorthand(Binary, usize, i32),
}

pub(super) struct Bank<'b> {
    pub budget: &'b Budget,
    /// Ascending by cost.
    leaves: &'b [Term],
    few: Vec<usize>,
    /// Ascending by cost.
    entries: Vec<(Recipe, u32)>,
    columns: Vec<i32>,
    by_hash: FxHashMap<u64, usize>,
    weights: Vec<u64>,
    /// For each cost so far, the entries that may be built on.
    operands: Vec<Rc<[usize]>>,
    next_leaf: usize,
    /// How many more terms may be built. Leaves do not count.
    room: usize,
    scratch: Vec<i32>,
    _lease: Lease,
}

impl<'b> Bank<'b> {
    pub fn new(leaves: &'b [Term], few: &[usize], room: usize, budget: &'b Budget) -> Result<Self> {
        let mut lease = budget.lease();
        lease.grow(((room + leaves.len()) * (4 * few.len() + 96)) as u64)?;
        let mut random = Random::default();
        Ok(Bank {
            budget,
            leaves,
            few: few.to_vec(),
            entries: Vec::new(),
            columns: Vec::with_capacity((room + leaves.len()) * few.len()),
            by_hash: FxHashMap::default(),
            weights: few.iter().map(|_| random.word()).collect(),
            operands: vec![Rc::default()],
            next_leaf: 0,
            room,
            scratch: Vec::new(),
            _lease: lease,
        })
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// The number of the few examples.
    pub fn height(&self) -> usize {
        self.few.len()
    }

    pub fn is_full(&self) -> bool {
        self.room == 0 || self.operands.len() > GREATEST_COST
    }

    pub fn column(&self, index: usize) -> &[i32] {
        &self.columns[index * self.height()..][..self.height()]
    }

    pub fn cost(&self, index: usize) -> u32 {
        self.entries[index].1
    }

    /// The first `count` of the entries that were built, and the cheaper leaves.
    pub fn cheapest(&self, count: usize) -> Vec<usize> {
        let mut built = 0;
        let is_cheap = |index: &usize| match self.entries[*index].0 {
            Recipe::Leaf(leaf) => leaf < count.max(48),
            _ => {
                built += 1;
                built <= count
            }
        };
        (0..self.len()).filter(is_cheap).collect()
    }

    pub fn is_leaf(&self, index: usize) -> bool {
        matches!(self.entries[index].0, Recipe::Leaf(_))
    }

    pub fn term(&self, recipe: Recipe) -> Term {
        let of = |index: usize| self.term(self.entries[index].0);
        match recipe {
            Recipe::Leaf(leaf) => self.leaves[leaf].clone(),
            Recipe::Same(index) => of(index),
            Recipe::Unary(op, operand) => of(operand).unary(op),
            Recipe::Binary(op, left, right) => of(left).binary(op, of(right)),
            Recipe::Shorthand(op, left, right) => of(left).binary(op, right),
        }
    }

    /// A recipe's values at all the examples, without the cost of its expression.
    pub fn values(&self, recipe: Recipe) -> Result<Rc<[i32]>> {
        let of = |index: usize| self.values(self.entries[index].0);
        let mut values = Vec::new();
        match recipe {
            Recipe::Leaf(leaf) => return Ok(self.leaves[leaf].values.clone()),
            Recipe::Same(index) => return of(index),
            Recipe::Unary(op, operand) => values.extend(of(operand)?.iter().map(|value| op.on(*value))),
            Recipe::Binary(op, left, right) => {
                op.on_each(of(left)?.iter().copied().zip(of(right)?.iter().copied()), &mut values)
            }
            Recipe::Shorthand(op, left, right) => op.on_each(of(left)?.iter().map(|it| (*it, right)), &mut values),
        }
        self.budget.spend(40 + values.len() as u64 / 2)?;
        Ok(values.into())
    }

    /// A recipe's value at any one example.
    pub fn value_at(&self, recipe: Recipe, example: usize) -> i32 {
        let leaf = |leaf: usize| self.leaves[leaf].values[example];
        apply(recipe, leaf, |index| self.value_at(self.entries[index].0, example))
    }

    /// A recipe's value at one of the few.
    #[inline]
    pub fn value(&self, recipe: Recipe, row: usize) -> i32 {
        let leaf = |leaf: usize| self.leaves[leaf].values[self.few[row]];
        apply(recipe, leaf, |index| self.columns[index * self.height() + row])
    }

    /// A hash of the values on some rows.
    #[inline]
    pub fn hash(&self, values: impl Iterator<Item = i32>) -> u64 {
        values.zip(&self.weights).fold(0, |hash, (value, weight)| hash.wrapping_add(weight.wrapping_mul(value as u64)))
    }

    /// The entry with these values on all the few.
    pub fn find(&self, values: impl Iterator<Item = i32>) -> Option<usize> {
        self.by_hash.get(&self.hash(values)).copied()
    }

    /// Adds the terms of the next cost, for as long as there is room. A full bank has every leaf.
    pub fn grow(&mut self) -> Result<()> {
        let cost = self.operands.len() as u32;
        let first = self.len();
        let levels = self.operands.clone();
        let of_cost = |cost: u32| levels[cost as usize].iter().copied();
        self.add_leaves(cost)?;
        for (op, right, own) in SHORTHANDS {
            of_cost(cost.saturating_sub(own))
                .try_for_each(|left| self.build(Recipe::Shorthand(op, left, right), cost))?;
        }
        for (op, own) in UNARY {
            of_cost(cost.saturating_sub(own)).try_for_each(|operand| self.build(Recipe::Unary(op, operand), cost))?;
        }
        for (op, own) in BINARY {
            let rest = cost.saturating_sub(own);
            for (left, rights) in (1..rest).flat_map(|part| of_cost(part).map(move |left| (left, rest - part))) {
                let rights = of_cost(rights).filter(|right| left < *right || left > *right && !op.commutes());
                for right in rights.take(self.room) {
                    self.build(Recipe::Binary(op, left, right), cost)?;
                }
            }
        }
        let is_operand = |index: &usize| !matches!(self.entries[*index].0, Recipe::Leaf(OPERAND_LEAVES..));
        self.operands.push((first..self.len()).filter(is_operand).collect());
        if self.is_full() { self.add_leaves(u32::MAX) } else { Ok(()) }
    }

    fn add_leaves(&mut self, greatest_cost: u32) -> Result<()> {
        while let Some(leaf) = self.leaves.get(self.next_leaf).filter(|leaf| leaf.cost <= greatest_cost) {
            self.add(Recipe::Leaf(self.next_leaf), leaf.cost)?;
            self.next_leaf += 1;
        }
        Ok(())
    }

    fn build(&mut self, recipe: Recipe, cost: u32) -> Result<()> {
        if self.room > 0 && self.add(recipe, cost)? {
            self.room -= 1;
        }
        Ok(())
    }

    /// Whether it was new.
    fn add(&mut self, recipe: Recipe, cost: u32) -> Result<bool> {
        self.budget.spend(16 + self.height() as u64)?;
        let mut column = std::mem::take(&mut self.scratch);
        column.clear();
        let of = |index: usize| self.column(index).iter().copied();
        match recipe {
            Recipe::Binary(op, left, right) => op.on_each(of(left).zip(of(right)), &mut column),
            Recipe::Shorthand(op, left, right) => op.on_each(of(left).zip(repeat(right)), &mut column),
            _ => column.extend((0..self.height()).map(|row| self.value(recipe, row))),
        }
        let hash = self.hash(column.iter().copied());
        let is_new = !column.contains(&UNDEFINED) && !self.by_hash.contains_key(&hash);
        if is_new {
            self.by_hash.insert(hash, self.len());
            self.entries.push((recipe, cost));
            self.columns.extend_from_slice(&column);
        }
        self.scratch = column;
        Ok(is_new)
    }
}

#[inline]
fn apply(recipe: Recipe, leaf: impl Fn(usize) -> i32, entry: impl Fn(usize) -> i32) -> i32 {
    match recipe {
        Recipe::Leaf(index) => leaf(index),
        Recipe::Same(index) => entry(index),
        Recipe::Unary(op, operand) => op.on(entry(operand)),
        Recipe::Binary(op, left, right) => op.on(entry(left), entry(right)),
        Recipe::Shorthand(op, left, right) => op.on(entry(left), right),
    }
}

/// The rows, of at most 128, at which the values of two columns pass a test.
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
    let mut total = 0;
    let mut picked = Vec::new();
    while wanted != 0 {
        if picked.len() == most {
            return None;
        }
        let may_finish = overhead > 0 || !picked.is_empty();
        let merit = |(mask, cost, _): &&(Mask, u32, T)| match mask & wanted {
            all if all == wanted && may_finish => (u32::MAX - cost, 0),
            some => (1024 * some.count_ones() / (overhead + cost), u32::MAX - cost),
        };
        let (mask, cost, best) = candidates.iter().rev().max_by_key(merit)?;
        wanted &= !mask;
        total += cost;
        picked.push(*best);
    }
    Some((total, picked))
}
