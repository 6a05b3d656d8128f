//! A formula against the true values, position by position, smallest first.

use super::Counterexample;
use crate::base::{ErrorKind, Result};
use crate::exact::Context;
use crate::law::falsify::TrueValues;
use crate::law::formula::value_at;
use crate::law::{Question, Subject};
use crate::number::Int;
use crate::rules::{Evaluator, Formula};

pub(crate) struct Tester<'a, 'f> {
    context: Context<'a>,
    formula: &'f Formula,
    subject: Subject,
    table: TrueValues<'a>,
    is_exhausted: bool,
}

impl<'a, 'f> Tester<'a, 'f> {
    pub fn new(context: Context<'a>, formula: &'f Formula, Question { subject, from, .. }: &Question) -> Result<Self> {
        let table = TrueValues::new(context, *subject, from)?;
        Ok(Tester { context, formula, subject: *subject, table, is_exhausted: false })
    }

    /// The greatest number up to which every position has been checked.
    pub fn checked_to(&self) -> Option<Int> {
        self.table.passed_to()
    }

    /// Goes on for about `steps`.
    pub fn extend(&mut self, steps: u64) -> Result<Option<Counterexample>> {
        if self.is_exhausted {
            return Ok(None);
        }
        let budget = self.context.budget();
        let evaluator = Evaluator::new(&self.formula.rules, budget);
        let outcome = budget.attempt(steps, || {
            loop {
                let position = self.table.position();
                if let Some(value) = self.table.value(&position)? {
                    let claimed = value_at(self.formula, self.subject, &position, &evaluator)?;
                    if claimed.as_ref() != Some(&value) {
                        return Ok(Counterexample { position, parameters: Vec::new(), value: Some(value), claimed });
                    }
                }
                self.table.advance();
            }
        });
        self.is_exhausted = outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::OutOfMemory);
        if self.is_exhausted { Ok(None) } else { outcome }
    }
}
