//! A term for a column of values: one or two operations beyond the bank, which are never stored.

use super::bank::{BINARY, Bank, Mask, Recipe, SHORTHANDS, UNARY, cover, mask};
use super::operation::Binary;
use super::term::Term;
use crate::base::Result;

/// The cheapest term found that has these values.
pub(super) fn fit(bank: &Bank, targets: &[i32]) -> Result<Option<Term>> {
    if let Some(index) = bank.find(targets.iter().copied()) {
        return Ok(Some(bank.term(Recipe::Same(index))));
    }
    let mut found = by_inverses(bank, targets)?;
    found.extend(by_trial(bank, targets)?);
    let found = found.into_iter().min_by_key(|(cost, _)| *cost).map(|(cost, recipe)| (cost, bank.term(recipe)));
    let extremes = [extreme(bank, targets, Binary::Min)?, extreme(bank, targets, Binary::Max)?];
    Ok(found.into_iter().chain(extremes.into_iter().flatten()).min_by_key(|(cost, _)| *cost).map(|(_, term)| term))
}

/// In a sum, a difference or an xor, one operand tells what the other must be.
fn by_inverses(bank: &Bank, targets: &[i32]) -> Result<Vec<(u32, Recipe)>> {
    let mut found = Vec::new();
    for right in 0..bank.len() {
        bank.budget.spend(24 + bank.height() as u64)?;
        let pairs = || targets.iter().zip(bank.column(right));
        let lefts = [
            (Binary::Xor, bank.find(pairs().map(|(target, right)| target ^ right))),
            (Binary::Add, bank.find(pairs().map(|(target, right)| target.wrapping_sub(*right)))),
            (Binary::Subtract, bank.find(pairs().map(|(target, right)| target.wrapping_add(*right)))),
        ];
        for (op, left) in lefts.into_iter().filter_map(|(op, left)| Some((op, left?))) {
            let recipe = if op.commutes() { Recipe::Binary(op, right, left) } else { Recipe::Binary(op, left, right) };
            if fits(bank, recipe, targets) {
                found.push((1 + bank.cost(left) + bank.cost(right), recipe));
            }
        }
    }
    Ok(found)
}

#[inline]
fn fits(bank: &Bank, recipe: Recipe, targets: &[i32]) -> bool {
    targets.iter().enumerate().all(|(row, target)| bank.value(recipe, row) == *target)
}

/// Nearly every trial fails on the first row, so far more terms can be tried than kept.
fn by_trial(bank: &Bank, targets: &[i32]) -> Result<Vec<(u32, Recipe)>> {
    let mut found = Vec::new();
    let mut attempt = |recipe, cost: u32| found.extend(fits(bank, recipe, targets).then_some((cost, recipe)));
    let divisors = bank.cheapest(16);
    let operands = bank.cheapest(2 * bank.len().isqrt());
    for index in 0..bank.len() {
        bank.budget.spend(100)?;
        let cost = bank.cost(index);
        UNARY.iter().for_each(|(op, own)| attempt(Recipe::Unary(*op, index), cost + own));
        SHORTHANDS.iter().for_each(|(op, by, own)| attempt(Recipe::Shorthand(*op, index, *by), cost + own));
        for &divisor in divisors.iter().take(24) {
            for op in [Binary::Modulo, Binary::Divide] {
                attempt(Recipe::Binary(op, index, divisor), 1 + cost + bank.cost(divisor));
            }
        }
    }
    for (op, own) in BINARY.into_iter().filter(|(op, _)| !matches!(op, Binary::Add | Binary::Subtract | Binary::Xor)) {
        for &left in &operands {
            bank.budget.spend(2 * operands.len() as u64)?;
            for &right in operands.iter().filter(|right| left < **right || !op.commutes()) {
                attempt(Recipe::Binary(op, left, right), own + bank.cost(left) + bank.cost(right));
            }
        }
    }
    Ok(found)
}

/// The least of a few terms that are never below the target, or the greatest of a few never above it.
fn extreme(bank: &Bank, targets: &[i32], op: Binary) -> Result<Option<(u32, Term)>> {
    bank.budget.spend(16 * bank.len() as u64)?;
    let pairs = |index| bank.column(index).iter().zip(targets);
    let is_bound = |index: &usize| {
        pairs(*index).all(|(own, target)| if op == Binary::Min { own >= target } else { own <= target })
    };
    let exact =
        |index| (mask(bank.column(index), targets, |own, target| own == target), bank.cost(index), Recipe::Same(index));
    let bounds: Vec<_> = (0..bank.len()).filter(is_bound).map(exact).collect();
    let all = Mask::MAX >> (Mask::BITS as usize - bank.height());
    let Some((cost, picked)) = cover(&bounds, all, 3) else { return Ok(None) };
    let cost = cost + 2 * (picked.len() as u32 - 1);
    let term = picked.into_iter().map(|recipe| bank.term(recipe)).reduce(|a, b| a.binary(op, b));
    Ok(term.map(|term| (cost, term)))
}
