//! A condition for a column of truths. The comparisons that hold on all the examples of one kind are
//! gathered, and a few of them must between them rule out every example of the other kind.

use rustc_hash::FxHashMap;

use super::bank::{Bank, Mask, Recipe, cover, mask};
use super::examples::Examples;
use super::operation::Binary;
use super::term::Term;
use crate::base::Result;

/// The most comparisons in a conjunction.
const CLAUSES: usize = 3;
/// A dearer one is more likely a coincidence than a law, or a law that reads better in cases.
const DEAREST: u32 = 28;
/// The greatest magnitude of a constant that a term is compared with.
const BOUND: i32 = 3;
/// How many terms are tried as a modulus.
const DIVISORS: usize = 6;
/// How often the comparisons are thinned out by an example at which a chosen one fails.
const ROUNDS: usize = 16;

#[derive(Clone, Copy)]
enum Clause {
    Holds(Recipe),
    Remainder { of: Recipe, modulus: i32, remainder: i32 },
    IsZero(Recipe),
}

/// The cheapest conjunction or disjunction found that holds exactly where the target is not 0. `targets` are
/// those of the bank's few examples, and `rows` are all the examples that it is meant for.
pub(super) fn fit(bank: &Bank, targets: &[i32], examples: &Examples, rows: &[usize]) -> Result<Option<Term>> {
    let mut found = Vec::new();
    for truth in [true, false] {
        let mut clauses = Clauses {
            bank,
            kept: (0..bank.height()).filter(|row| (targets[*row] != 0) == truth).collect(),
            others: mask(targets, targets, |target, _| (target != 0) != truth),
            found: Vec::new(),
        };
        clauses.equalities()?;
        clauses.bounds()?;
        clauses.remainders()?;
        clauses.multiples()?;
        clauses.inequalities()?;
        let kept: Vec<usize> = rows.iter().copied().filter(|row| (examples.rows[*row].target != 0) == truth).collect();
        if let Some((cost, all)) = clauses.conjunction(&kept)? {
            found.push(if truth { (cost, all) } else { (cost + 1, all.negated()) });
        }
    }
    Ok(found.into_iter().min_by_key(|(cost, _)| *cost).map(|(_, term)| term))
}

impl Clause {
    fn term(self, bank: &Bank) -> Term {
        match self {
            Clause::Holds(recipe) => bank.term(recipe),
            Clause::IsZero(recipe) => bank.term(recipe).equals(0),
            Clause::Remainder { of, modulus, remainder } => bank.term(of).modulo(modulus).equals(remainder),
        }
    }

    fn holds_at(self, bank: &Bank, example: usize) -> bool {
        match self {
            Clause::Holds(recipe) => bank.value_at(recipe, example) == 1,
            Clause::IsZero(recipe) => bank.value_at(recipe, example) == 0,
            Clause::Remainder { of, modulus, remainder } => {
                Binary::Modulo.on(bank.value_at(of, example), modulus) == remainder
            }
        }
    }
}

struct Clauses<'c, 'b> {
    bank: &'c Bank<'b>,
    /// Those of the few examples on which each must hold.
    kept: Vec<usize>,
    others: Mask,
    /// Each with the examples that it rules out, and its cost.
    found: Vec<(Mask, u32, Clause)>,
}

impl Clauses<'_, '_> {
    /// A few that rule out all the others, and hold at every one of these examples.
    fn conjunction(&mut self, kept: &[usize]) -> Result<Option<(u32, Term)>> {
        let bank = self.bank;
        for _ in 0..ROUNDS {
            bank.budget.spend(12 * self.found.len() as u64)?;
            let Some((cost @ ..=DEAREST, picked)) = cover(&self.found, self.others, CLAUSES) else { break };
            let terms = picked.into_iter().map(|clause| clause.term(bank));
            let Some(all) = terms.reduce(|all, next| all.binary(Binary::Both, next)) else { break };
            bank.budget.spend(3000 + 4 * all.values.len() as u64 + 8 * self.found.len() as u64)?;
            match kept.iter().find(|example| all.values[**example] != 1) {
                Some(example) => self.found.retain(|(_, _, clause)| clause.holds_at(bank, *example)),
                None => return Ok(Some((cost, all))),
            }
        }
        Ok(None)
    }

    /// Keeps a comparison that holds on the examples of `holds`, if it is of use.
    fn consider(&mut self, clause: Clause, holds: Mask, cost: u32) -> Result<()> {
        let ruled_out = self.others & !holds;
        if ruled_out != 0 && (holds | self.others).count_ones() as usize == self.bank.height() {
            self.found.push((ruled_out, cost, clause));
        }
        self.bank.budget.spend(8 + self.bank.height() as u64 / 4)
    }

    /// Terms that agree on the kept examples meet in a hash table, so both sides range over the whole bank.
    fn equalities(&mut self) -> Result<()> {
        let bank = self.bank;
        let mut firsts = FxHashMap::default();
        for index in 0..bank.len() {
            bank.budget.spend(8 + self.kept.len() as u64 / 2)?;
            let column = bank.column(index);
            let first = *firsts.entry(bank.hash(self.kept.iter().map(|row| column[*row]))).or_insert(index);
            if first != index {
                let holds = mask(bank.column(first), column, |a, b| a == b);
                let clause = Clause::Holds(Recipe::Binary(Binary::Equal, first, index));
                self.consider(clause, holds, bank.cost(first) + bank.cost(index))?;
            }
        }
        Ok(())
    }

    fn bounds(&mut self) -> Result<()> {
        for index in 0..self.bank.len() {
            self.bank.budget.spend(12)?;
            let column = self.bank.column(index);
            let cost = self.bank.cost(index) + 2;
            let mut values = self.kept.iter().map(|row| column[*row]);
            let is_never_zero = values.clone().all(|value| value != 0);
            let greatest = values.try_fold(-BOUND, |most, value| (value <= BOUND).then_some(most.max(value)));
            if is_never_zero {
                let holds = mask(column, column, |it, _| it != 0);
                self.consider(Clause::Holds(Recipe::Shorthand(Binary::Unequal, index, 0)), holds, cost)?;
            }
            if let Some(most) = greatest {
                let holds = mask(column, column, |it, _| it <= most);
                self.consider(Clause::Holds(Recipe::Shorthand(Binary::AtMost, index, most)), holds, cost)?;
            }
        }
        Ok(())
    }

    /// A term with one remainder on the kept examples, or two terms whose sum has one parity there.
    fn remainders(&mut self) -> Result<()> {
        let bank = self.bank;
        let Some(&first_row) = self.kept.first() else { return Ok(()) };
        let kept = !self.others & (Mask::MAX >> (Mask::BITS as usize - bank.height()));
        let mut firsts = FxHashMap::default();
        for index in 0..bank.len() {
            bank.budget.spend(24 + bank.height() as u64 / 8)?;
            let column = bank.column(index);
            let cost = bank.cost(index);
            for (modulus, own) in [(2, 2), (3, 5), (4, 5)] {
                let remainder = column[first_row].rem_euclid(modulus);
                if self.kept.iter().all(|row| column[*row].rem_euclid(modulus) == remainder) {
                    let holds = mask(column, column, |it, _| it.rem_euclid(modulus) == remainder);
                    self.consider(
                        Clause::Remainder { of: Recipe::Same(index), modulus, remainder },
                        holds,
                        cost + own,
                    )?;
                }
            }
            let changes = mask(column, column, |it, _| (it ^ column[first_row]) & 1 == 1);
            let (first, its_changes) = *firsts.entry(changes & kept).or_insert((index, changes));
            if changes & kept != 0 && changes != its_changes {
                let remainder = (column[first_row] ^ bank.column(first)[first_row]) & 1;
                let clause = Clause::Remainder { of: Recipe::Binary(Binary::Add, first, index), modulus: 2, remainder };
                self.consider(clause, !(changes ^ its_changes) & (kept | self.others), cost + bank.cost(first) + 2)?;
            }
        }
        Ok(())
    }

    /// A term that is a multiple of a cheap one, which may vary.
    fn multiples(&mut self) -> Result<()> {
        let bank = self.bank;
        let is_divisor = |index: &usize| {
            let column = bank.column(*index);
            column.iter().all(|value| *value > 0) && column.iter().any(|value| *value != column[0])
        };
        for divisor in (0..bank.len().min(40)).filter(is_divisor).take(DIVISORS) {
            bank.budget.spend(6 * bank.len() as u64)?;
            let moduli = bank.column(divisor);
            for index in 0..bank.len() {
                let column = bank.column(index);
                if self.kept.iter().all(|row| column[*row] % moduli[*row] == 0) {
                    let holds = mask(column, moduli, |it, modulus| it % modulus == 0);
                    let clause = Clause::IsZero(Recipe::Binary(Binary::Modulo, index, divisor));
                    self.consider(clause, holds, bank.cost(index) + bank.cost(divisor) + 2)?;
                }
            }
        }
        Ok(())
    }

    fn inequalities(&mut self) -> Result<()> {
        let bank = self.bank;
        let operands = bank.cheapest(2 * bank.len().isqrt());
        for (place, &left) in operands.iter().enumerate() {
            bank.budget.spend(12 * place as u64)?;
            for &right in &operands[..place] {
                let ours = bank.column(left);
                let theirs = bank.column(right);
                // Which of less, equal and greater occur.
                let mut orders = self.kept.iter().map(|row| 1u8 << (ours[*row].cmp(&theirs[*row]) as i8 + 1));
                let (op, holds) = match orders.try_fold(0, |seen, it| Some(seen | it).filter(|all| *all != 7)) {
                    Some(0b001) => (Binary::Less, mask(ours, theirs, |a, b| a < b)),
                    Some(0b011) => (Binary::AtMost, mask(ours, theirs, |a, b| a <= b)),
                    Some(0b100) => (Binary::Greater, mask(ours, theirs, |a, b| a > b)),
                    Some(0b110) => (Binary::AtLeast, mask(ours, theirs, |a, b| a >= b)),
                    Some(0b101) => (Binary::Unequal, mask(ours, theirs, |a, b| a != b)),
                    _ => continue,
                };
                let cost = 3 + bank.cost(left) + bank.cost(right);
                self.consider(Clause::Holds(Recipe::Binary(op, left, right)), holds, cost)?;
            }
        }
        Ok(())
    }
}
