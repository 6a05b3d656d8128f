//! Finds a cheap term that gives the targets of some rows.
//!
//! Terms are built up from a vocabulary by cost, on a few dozen rows. A term that fits those is tried
//! on all the others, and the rows at which it fails join the few.

mod bank;
mod cases;
mod conditions;
mod values;

use std::cell::OnceCell;

use super::sample::Row;
use super::term::Term;
use crate::base::{Budget, Lease, Result};
use crate::law::Subject;
use crate::number::Int;
use bank::{Bank, Mask};
pub(super) use cases::CORNER;

/// The rows that a search starts with, and the counterexamples that one term may add.
const FIRST_ROWS: usize = 64;
const COUNTEREXAMPLES: usize = 16;

/// The terms in a bank for a glance, and for a thorough search.
pub(super) const GLANCE: usize = 1500;
pub(super) const THOROUGH: usize = 40_000;

/// The terms to build on, each with its cost, and the conditions that may part the rows into cases.
#[derive(Clone, Default)]
pub(super) struct Vocabulary {
    pub leaves: Vec<(Term, u8)>,
    /// Conditions for the few positions that often break a law, such as those with an empty heap.
    pub edges: Vec<Term>,
    pub guards: Vec<Term>,
}

pub(super) struct Synthesiser<'s> {
    vocabulary: &'s Vocabulary,
    subject: Subject,
    rows: Vec<&'s Row>,
    /// The values of the leaves at each row.
    leaves: Vec<OnceCell<Vec<Option<i32>>>>,
    budget: &'s Budget,
    _lease: Lease,
}

/// Whether the term gives the row's target.
pub(super) fn agrees(term: &Term, row: &Row, budget: &Budget) -> Result<bool> {
    let value = term.at(row.point(budget));
    budget.spend(term.steps(&row.numbers)).map(|()| value == Some(Int::new(row.target)))
}

/// Whether a condition holds at the row, or `None` if it is at fault there.
pub(super) fn holds(condition: &Term, row: &Row, budget: &Budget) -> Result<Option<bool>> {
    let value = condition.at(row.point(budget));
    budget.spend(condition.steps(&row.numbers)).map(|()| value.map(|value| value != 0))
}

impl<'s> Synthesiser<'s> {
    /// It keeps a few thousand of the rows: the smallest, those with a number of 0 or 1, the lost, and the rest.
    pub fn new(vocabulary: &'s Vocabulary, rows: &'s [Row], subject: Subject, budget: &'s Budget) -> Result<Self> {
        let mut room = [400, 600, 800, 2000];
        let mut has_room = |row: &&Row| {
            let kinds = [row.top() <= 6, row.numbers.iter().any(|it| *it <= 1), row.value == 0, true];
            room.iter_mut()
                .zip(kinds)
                .find(|(room, is_one)| *is_one && **room > 0)
                .map(|(room, _)| *room -= 1)
                .is_some()
        };
        budget.spend(8 * rows.len() as u64)?;
        let (mut rows, mut lease) = (rows.iter().filter(&mut has_room).collect::<Vec<_>>(), budget.lease());
        super::draw::Random::default().shuffle(&mut rows);
        lease.grow((rows.len() * (40 + 8 * vocabulary.leaves.len())) as u64)?;
        let leaves = vec![OnceCell::new(); rows.len()];
        Ok(Synthesiser { vocabulary, subject, rows, leaves, budget, _lease: lease })
    }

    fn all(&self) -> Vec<usize> {
        (0..self.rows.len()).collect()
    }

    /// One term for every row, from a bank of this many.
    pub fn plain(&self, effort: usize) -> Result<Option<Term>> {
        self.fit(&self.all(), effort)
    }

    fn fit(&self, rows: &[usize], effort: usize) -> Result<Option<Term>> {
        let Some(first) = rows.first().map(|row| self.rows[*row].target) else { return Ok(None) };
        if first.abs() <= 2 && rows.iter().all(|row| self.rows[*row].target == first) {
            return Ok(Some(first.into()));
        }
        let mut few = self.first_rows(rows);
        loop {
            let (before, mut searched) = (few.len(), 0);
            let targets: Vec<i32> = few.iter().map(|row| self.rows[*row].target as i32).collect();
            let mut bank = self.bank(&few, effort)?;
            // A term that fails in a small bank may be the best there is so far, so the bank grows on.
            let is_last = before == Mask::BITS as usize;
            while !bank.is_full() && (is_last || few.len() == before || bank.len() < GLANCE / 4) {
                bank.grow()?;
                if !bank.is_full() && bank.len() < 2 * searched + 30 {
                    continue;
                }
                searched = bank.len();
                let found = match self.subject {
                    Subject::Values => values::fit(&bank, &targets)?,
                    Subject::Losing => conditions::fit(&bank, &targets)?,
                };
                let Some(term) = found else { continue };
                let counterexamples = self.failures(&term, rows, COUNTEREXAMPLES)?;
                if counterexamples.is_empty() {
                    return Ok(Some(term));
                }
                let fresh: Vec<usize> = counterexamples.into_iter().filter(|row| !few.contains(row)).collect();
                few.extend(fresh);
            }
            if few.len() == before || is_last {
                return Ok(None);
            }
            few.truncate(Mask::BITS as usize);
        }
    }

    /// As many lost rows as won ones for a condition. For values, those that tell most come first.
    fn first_rows(&self, rows: &[usize]) -> Vec<usize> {
        let with = |is_zero: bool| rows.iter().copied().filter(move |row| (self.rows[*row].target == 0) == is_zero);
        let zeros = if self.subject == Subject::Losing { FIRST_ROWS / 2 } else { FIRST_ROWS / 8 };
        let mut few: Vec<usize> = with(false).take(FIRST_ROWS - zeros).chain(with(true).take(zeros)).collect();
        few.sort_by_key(|row| -self.rows[*row].target);
        few
    }

    fn bank(&self, few: &[usize], effort: usize) -> Result<Bank<'s>> {
        let leaves = &self.vocabulary.leaves;
        let mut values = Vec::new();
        for &index in few {
            let row = self.rows[index];
            if self.leaves[index].get().is_none() {
                self.budget.spend(leaves.iter().map(|(leaf, _)| leaf.steps(&row.numbers)).sum())?;
            }
            let small = |(leaf, _): &(Term, u8)| leaf.at(row.point(self.budget))?.word()?.try_into().ok();
            values.push(self.leaves[index].get_or_init(|| leaves.iter().map(small).collect()));
        }
        let seeds = leaves.iter().enumerate().filter_map(|(index, (leaf, cost))| {
            Some((leaf.clone(), *cost, values.iter().map(|row| row[index]).collect::<Option<_>>()?))
        });
        Bank::new(seeds.collect(), few.len(), effort, self.budget)
    }

    /// The first rows at which the term fails, up to `most`.
    fn failures(&self, term: &Term, rows: &[usize], most: usize) -> Result<Vec<usize>> {
        let mut failures = Vec::new();
        for &row in rows {
            if failures.len() == most {
                break;
            }
            failures.extend((!agrees(term, self.rows[row], self.budget)?).then_some(row));
        }
        Ok(failures)
    }
}
