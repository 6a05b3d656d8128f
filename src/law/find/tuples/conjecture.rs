//! A guess that has passed its tests, as a law.

use super::guess::Guess;
use super::sample::Shape;
use super::term::Names;
use crate::base::{Error, ErrorKind, Result};
use crate::exact::{Context, NimValue};
use crate::law::{Description, Law, Subject};
use crate::number::{Int, IntSet, Interval};
use crate::rules::syntax::{Form, Pattern};
use crate::rules::{Position, Prefer, Rules};

/// A guess, with what it speaks of and what it was tested on.
#[derive(Clone)]
pub(super) struct Confirmed {
    pub guess: Guess,
    pub shape: Shape,
    pub subject: Subject,
    pub formula: String,
    /// The number of exact values that it fits, and the greatest number among their positions.
    pub rows: usize,
    pub checked_to: i64,
    /// The labels of the dials that were turned down.
    pub dials: Vec<String>,
}

pub(super) struct Conjecture<'a> {
    pub context: Context<'a>,
    pub confirmed: Confirmed,
    /// The values of the dials in the rule.
    pub dials: Vec<Int>,
}

/// The names of a pattern that fits the shape, the main one if it does.
pub(super) fn names(rules: &Rules, shape: Shape, dials: Vec<String>) -> Names {
    let fits = |pattern: &&Pattern| match shape {
        Shape::Fixed(length) => pattern.fits(Some(length)),
        Shape::Lists => pattern.form == Form::Starred,
    };
    let pattern = rules.patterns().find(fits).unwrap_or(rules.main_pattern());
    let taken = pattern.names.iter().chain(rules.constants.iter().map(|(name, _)| name)).cloned().collect();
    let (coordinates, whole) = match (pattern.form, shape) {
        (Form::Fixed, _) => (pattern.names.clone(), pattern.to_string()),
        (_, Shape::Fixed(length)) => {
            ((0..length).map(|index| format!("{}[{index}]", pattern.names[0])).collect(), pattern.names[0].clone())
        }
        (_, Shape::Lists) => (Vec::new(), pattern.names[0].clone()),
    };
    Names { coordinates, whole, dials, taken }
}

impl Confirmed {
    pub fn statement(&self) -> String {
        let what = match self.shape {
            Shape::Fixed(2) => "pairs",
            Shape::Fixed(3) => "triples",
            Shape::Fixed(_) => "tuples",
            Shape::Lists => "lists",
        };
        let mut grounds = format!("The law fits {} {what} with numbers up to {}", self.rows, self.checked_to);
        if !self.dials.is_empty() {
            grounds += &format!(", for several small numbers in place of {}", self.dials.join(" and "));
        }
        grounds + "."
    }
}

impl Conjecture<'_> {
    /// As [`Guess::value`], or `None` for a position of another shape.
    pub fn number(&self, position: &Position) -> Result<Option<Int>> {
        let Confirmed { guess, shape, subject, .. } = &self.confirmed;
        if !shape.fits(position) {
            return Ok(None);
        }
        guess.value(*subject, position.coordinates(), &self.dials, self.context.budget())
    }

    fn nim_value(&self, position: &Position) -> Result<Option<NimValue>> {
        Ok(self.number(position)?.and_then(|number| match number.is_negative() {
            true => (number == -1 && !self.context.rules().win.is_empty()).then_some(NimValue::Win),
            false => Some(NimValue::Number(number)),
        }))
    }

    /// Whether the law is about positions as they are typed, and not about those in play.
    fn is_about_typed(&self) -> bool {
        self.context.rules().start.iter().any(|start| match self.confirmed.shape {
            Shape::Fixed(length) => start.pattern.fits(Some(length)),
            Shape::Lists => start.pattern.form != Form::Single,
        })
    }
}

fn silent_on_heaps() -> Error {
    Error::new(ErrorKind::NoAnswer, "the law is about tuples, and does not cover heaps")
}

impl Law for Conjecture<'_> {
    fn value(&mut self, position: &Position) -> Result<Option<NimValue>> {
        if self.is_about_typed() { Ok(None) } else { self.nim_value(position) }
    }

    fn value_as_typed(&mut self, typed: &Position) -> Result<Option<NimValue>> {
        if self.is_about_typed() { self.nim_value(typed) } else { Ok(None) }
    }

    fn end_worth(&mut self, _value: &Int, _within: &Interval, _end: Prefer) -> Result<Option<Int>> {
        Err(silent_on_heaps())
    }

    fn heaps_worth(&mut self, _value: &Int, _within: &Interval) -> Result<IntSet> {
        Err(silent_on_heaps())
    }

    fn is_parametric(&self) -> bool {
        !self.dials.is_empty()
    }

    fn statement(&self) -> String {
        self.confirmed.statement()
    }

    fn describe(&mut self) -> Result<Description> {
        let (Confirmed { guess, shape, formula, checked_to, .. }, main) =
            (&self.confirmed, self.context.rules().main_pattern());
        let formula = (Shape::of(main) == Some(*shape)).then(|| crate::base::Source::new(None, formula));
        let formula = formula.map(|it| crate::rules::FormulaTree::parse(&it, self.context.budget())).transpose()?;
        Ok(Description { kind: guess.kind, formula, checked_to: Some(Int::new(*checked_to)) })
    }
}
