//! A formula against the true values, position by position, smallest first.

use super::Counterexample;
use crate::base::{ErrorKind, Result};
use crate::exact::{Context, NimValue};
use crate::law::formula::value_at;
use crate::law::periodic::{ILLEGAL, WIN};
use crate::law::sample::{Oracle, Sample};
use crate::law::{Question, Subject};
use crate::number::Int;
use crate::rules::syntax::Form;
use crate::rules::{Evaluator, Formula, Position};

/// From a heap beyond this one on, a table of all the smaller ones is not worth making.
const LAST_TABULATED: i64 = 1 << 24;

pub(super) struct Tester<'a, 'f> {
    context: Context<'a>,
    formula: &'f Formula,
    subject: Subject,
    from: Int,
    oracle: Oracle<'a>,
    sample: Option<Sample<'a>>,
    /// Positions go by their size: how far their greatest number is above `from`, or a list's length if
    /// that is more. Those of one size go by length, and then lexicographically.
    size: u64,
    /// The next position's numbers, as distances from `from`.
    next: Vec<u64>,
    is_exhausted: bool,
}

impl<'a, 'f> Tester<'a, 'f> {
    pub fn new(context: Context<'a>, formula: &'f Formula, Question { subject, from, .. }: &Question) -> Result<Self> {
        let length = if formula.form == Form::Starred { 0 } else { context.rules().main_pattern().names.len() };
        let has_table = formula.form == Form::Single && *from < LAST_TABULATED;
        let (oracle, sample) =
            (Oracle::new(context, *subject)?, has_table.then(|| Sample::new(context, *subject)).transpose()?);
        let (subject, from) = (*subject, from.clone());
        Ok(Tester {
            context,
            formula,
            subject,
            from,
            oracle,
            sample,
            size: 0,
            next: vec![0; length],
            is_exhausted: false,
        })
    }

    /// The greatest number up to which every position has been checked.
    pub fn checked_to(&self) -> Option<Int> {
        Some(&self.from + Int::from(self.size.checked_sub(1)?))
    }

    /// Goes on for about `steps`.
    pub fn extend(&mut self, steps: u64) -> Result<Option<Counterexample>> {
        self.extend_to(u64::MAX, steps)
    }

    pub fn extend_to(&mut self, size: u64, steps: u64) -> Result<Option<Counterexample>> {
        let (budget, formula) = (self.context.budget(), self.formula);
        let evaluator = Evaluator::new(&formula.rules, budget);
        let outcome = budget.attempt(steps, || {
            while self.size <= size && !self.is_exhausted {
                let mut numbers = self.next.iter().map(|distance| &self.from + Int::from(*distance));
                let position = match formula.form {
                    Form::Single => Position::Heap(numbers.next().unwrap_or(Int::ZERO)),
                    _ => Position::Tuple(numbers.collect()),
                };
                if let Some(value) = self.value(&position)? {
                    let claimed = value_at(formula, self.subject, &position, &evaluator)?;
                    if claimed.as_ref() != Some(&value) {
                        return Ok(Some(Counterexample {
                            position,
                            parameters: Vec::new(),
                            value: Some(value),
                            claimed,
                        }));
                    }
                }
                self.advance();
            }
            Ok(None)
        });
        self.is_exhausted |= outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::OutOfMemory);
        if self.is_exhausted { Ok(None) } else { outcome.map(Option::flatten) }
    }

    fn value(&mut self, position: &Position) -> Result<Option<NimValue>> {
        let (Some(sample), Some(heap)) = (&mut self.sample, position.as_heap().and_then(Int::to_usize)) else {
            return self.oracle.value(position);
        };
        match sample.grow(if heap < sample.cells.len() { 0 } else { heap + heap / 4 + 64 }, u64::MAX) {
            Ok(()) => {}
            Err(_) if heap < sample.cells.len() => {}
            // The fault may lie below `from`, where play never comes.
            Err(error) if error.is_bad_input() => {
                self.sample = None;
                return self.oracle.value(position);
            }
            Err(error) => return Err(error),
        }
        Ok(match sample.cells[heap] {
            ILLEGAL => None,
            WIN => Some(NimValue::Win),
            value => Some(NimValue::small(value)),
        })
    }

    fn advance(&mut self) {
        let is_list = self.formula.form == Form::Starred;
        match self.next.iter().rposition(|distance| *distance < self.size) {
            Some(place) => {
                self.next[place] += 1;
                self.next[place + 1..].fill(0);
            }
            None if is_list && (self.next.len() as u64) < self.size => self.next = vec![0; self.next.len() + 1],
            None => {
                self.size += 1;
                self.next = vec![0; if is_list { 1 } else { self.next.len() }];
            }
        }
        // Skips to the first that is of this size, and no smaller.
        let is_smaller = !(self.next.contains(&self.size) || is_list && self.next.len() as u64 == self.size);
        if let Some(last) = self.next.last_mut().filter(|_| is_smaller) {
            *last = self.size;
        }
    }
}
