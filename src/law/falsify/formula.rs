//! A formula as a guess to be attacked.

use crate::base::{Budget, Result};
use crate::exact::{Context, NimValue};
use crate::law::formula::{FormulaLaw, value_at};
use crate::law::{Description, Known, Law, Subject};
use crate::number::{Int, IntSet, Interval};
use crate::rules::syntax::{Form, Pattern};
use crate::rules::{Evaluator, Formula, Position, Prefer};

pub(crate) fn as_guess<'a>(context: Context<'a>, formula: Formula, subject: Subject) -> Result<Known<'a>> {
    let rules = context.rules();
    let budget = context.budget();
    let law: Box<dyn Law> = match formula.form {
        Form::Single => Box::new(FormulaLaw::new(formula, rules, subject, budget)?),
        _ => {
            let is_in_play = rules.start.is_empty();
            Box::new(TupleFormula { formula, pattern: rules.main_pattern(), subject, is_in_play, budget })
        }
    };
    Ok(Known::conjectured(law, subject))
}

struct TupleFormula<'a> {
    formula: Formula,
    pattern: &'a Pattern,
    subject: Subject,
    /// No `start` stands between the typed tuple and play.
    is_in_play: bool,
    budget: &'a Budget,
}

impl Law for TupleFormula<'_> {
    fn value(&mut self, position: &Position) -> Result<Option<NimValue>> {
        if self.is_in_play { self.value_as_typed(position) } else { Ok(None) }
    }

    fn value_as_typed(&mut self, typed: &Position) -> Result<Option<NimValue>> {
        if !self.pattern.fits(typed.length()) {
            return Ok(None);
        }
        value_at(&self.formula, self.subject, typed, &Evaluator::new(&self.formula.rules, self.budget))
    }

    /// It gives no heap a value.
    fn end_worth(&mut self, _value: &Int, _within: &Interval, _end: Prefer) -> Result<Option<Int>> {
        Ok(None)
    }

    fn heaps_worth(&mut self, _value: &Int, _within: &Interval) -> Result<IntSet> {
        Ok(IntSet::default())
    }

    fn statement(&self) -> String {
        String::new()
    }

    fn describe(&mut self) -> Result<Description> {
        Ok(Description { kind: "formula", formula: Some(self.formula.tree().clone()), checked_to: None })
    }
}
