//! A condition for a column of truths. The comparisons that hold on all the rows of one kind are
//! gathered, and a few of them must between them rule out every row of the other kind.

use rustc_hash::FxHashMap;

use super::super::term::{Binary, Op, Term};
use super::bank::{Bank, Mask, Recipe, cover, mask};
use crate::base::Result;

/// The most comparisons in a conjunction.
const CLAUSES: usize = 3;
/// A dearer one is more likely a coincidence than a law, or a law that reads better in cases.
const DEAREST: u32 = 26;
/// The greatest magnitude of a constant that a term is compared with.
const BOUND: i32 = 3;

#[derive(Clone, Copy)]
struct Clause {
    recipe: Recipe,
    is_negated: bool,
}

/// The cheapest conjunction or disjunction found that holds exactly where the target is not 0.
pub(super) fn fit(bank: &Bank, targets: &[i32]) -> Result<Option<Term>> {
    let mut found = Vec::new();
    for truth in [true, false] {
        let kept: Vec<usize> = (0..bank.height).filter(|row| (targets[*row] != 0) == truth).collect();
        let others = mask(targets, targets, |target, _| (target != 0) != truth);
        let mut clauses = Clauses { bank, kept: &kept, others, found: Vec::new() };
        clauses.equalities()?;
        clauses.bounds()?;
        clauses.inequalities()?;
        let Some((cost, picked)) = cover(&clauses.found, others, CLAUSES).filter(|(cost, _)| *cost <= DEAREST) else {
            continue;
        };
        let all = picked.into_iter().fold(Term::from(1), |all, clause| all.binary(Binary::Both, clause.term(bank)));
        found.push(if truth { (cost, all) } else { (cost + 1, all.negated()) });
    }
    Ok(found.into_iter().min_by_key(|(cost, _)| *cost).map(|(_, term)| term))
}

impl Clause {
    fn term(self, bank: &Bank) -> Term {
        let mut term = bank.cook(self.recipe);
        // A condition that is compared with a number is that condition, or its negation.
        if let (Op::Binary(op), [a, b]) = term.parts()
            && let Some((condition, [if_false, if_true])) = match (a.as_number(), b.as_number()) {
                (Some(a), None) => Some((b, [0, 1].map(|b| op.on_words(a, b)))),
                (None, Some(b)) => Some((a, [0, 1].map(|a| op.on_words(a, b)))),
                _ => None,
            }
            && condition.is_condition()
            && if_false != if_true
        {
            term = if if_true == Some(1) { condition.clone() } else { condition.negated() };
        }
        if self.is_negated { term.negated() } else { term }
    }
}

struct Clauses<'c, 'b> {
    bank: &'c Bank<'b>,
    /// The rows on which each must hold.
    kept: &'c [usize],
    others: Mask,
    /// Each with the rows that it rules out, and its cost.
    found: Vec<(Mask, u32, Clause)>,
}

impl Clauses<'_, '_> {
    /// Keeps a comparison that holds on the rows of `holds`, if it is of use.
    fn consider(&mut self, recipe: Recipe, is_negated: bool, holds: Mask, cost: u32) -> Result<()> {
        let (ruled_out, is_sound) =
            (self.others & !holds, (holds | self.others).count_ones() as usize == self.bank.height);
        self.found.extend((is_sound && ruled_out != 0).then_some((ruled_out, cost, Clause { recipe, is_negated })));
        self.bank.budget.spend(24 + self.bank.height as u64 / 2)
    }

    /// Terms that agree on the kept rows meet in a hash table, so both sides range over the whole bank.
    fn equalities(&mut self) -> Result<()> {
        let (bank, mut firsts) = (self.bank, FxHashMap::default());
        for index in 0..bank.len() {
            bank.budget.spend(8 + self.kept.len() as u64 / 2)?;
            let column = bank.column(index);
            let first = *firsts.entry(bank.hash(self.kept.iter().map(|row| column[*row]))).or_insert(index);
            if first != index {
                let (holds, cost) =
                    (mask(bank.column(first), column, |a, b| a == b), bank.cost(first) + bank.cost(index));
                self.consider(Recipe::Binary(Binary::Equal, first, index), false, holds, cost)?;
            }
        }
        Ok(())
    }

    fn bounds(&mut self) -> Result<()> {
        for index in 0..self.bank.len() {
            self.bank.budget.spend(12)?;
            let (column, cost, kept) = (self.bank.column(index), self.bank.cost(index) + 2, self.kept);
            let values = || kept.iter().map(|row| column[*row]);
            if values().all(|value| value != 0) {
                self.consider(
                    Recipe::Shorthand(Binary::Unequal, index, 0),
                    false,
                    mask(column, column, |it, _| it != 0),
                    cost,
                )?;
            }
            if let Some(most) = values().try_fold(-BOUND, |most, value| (value <= BOUND).then_some(most.max(value))) {
                let holds = mask(column, column, |it, _| it <= most);
                self.consider(Recipe::Shorthand(Binary::AtMost, index, most.into()), false, holds, cost)?;
            }
        }
        Ok(())
    }

    fn inequalities(&mut self) -> Result<()> {
        let bank = self.bank;
        let operands = bank.cheapest(2 * bank.len().isqrt());
        for (place, &left) in operands.iter().enumerate() {
            bank.budget.spend(16 * place as u64)?;
            for &right in &operands[..place] {
                let (ours, theirs, cost) =
                    (bank.column(left), bank.column(right), 3 + bank.cost(left) + bank.cost(right));
                // Which of less, equal and greater occur.
                let mut orders = self.kept.iter().map(|row| 1u8 << (ours[*row].cmp(&theirs[*row]) as i8 + 1));
                let (op, is_negated, holds) =
                    match orders.try_fold(0, |seen, it| Some(seen | it).filter(|all| *all != 7)) {
                        Some(0b001) => (Binary::Less, false, mask(ours, theirs, |a, b| a < b)),
                        Some(0b011) => (Binary::AtMost, false, mask(ours, theirs, |a, b| a <= b)),
                        Some(0b100) => (Binary::AtMost, true, mask(ours, theirs, |a, b| a > b)),
                        Some(0b110) => (Binary::Less, true, mask(ours, theirs, |a, b| a >= b)),
                        Some(0b101) => (Binary::Unequal, false, mask(ours, theirs, |a, b| a != b)),
                        _ => continue,
                    };
                self.consider(Recipe::Binary(op, left, right), is_negated, holds, cost)?;
            }
        }
        Ok(())
    }
}
