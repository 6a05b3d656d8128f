//! A law together with the grounds for believing it.

use super::prove::{Certificate, Justification, Proof};
use super::{Law, Stretch, Subject};
use crate::base::{Error, ErrorKind, Result};
use crate::exact::{Context, Method, NimValue};
use crate::number::{Int, IntSet, Interval};
use crate::rules::syntax::Op;
use crate::rules::{Formula, Position};

/// A formula of this many bytes reads well enough.
pub(crate) const SHORT_FORMULA: usize = 120;

pub(crate) struct Known<'a> {
    // Private, so that no code can swap the law and keep the proof.
    law: Box<dyn Law + 'a>,
    subject: Subject,
    proof: Option<Proof>,
    /// The law itself in a sentence, where its statement does not say it.
    headline: String,
}

impl<'a> Known<'a> {
    pub(super) fn conjectured(law: Box<dyn Law + 'a>, subject: Subject) -> Self {
        Known { law, subject, proof: None, headline: String::new() }
    }

    pub(super) fn proved(law: Box<dyn Law + 'a>, subject: Subject, proof: Proof) -> Self {
        Known { law, subject, proof: Some(proof), headline: String::new() }
    }

    pub fn law(&mut self) -> &mut (dyn Law + 'a) {
        &mut *self.law
    }

    pub fn subject(&self) -> Subject {
        self.subject
    }

    pub fn periodicity(&self) -> Option<Stretch> {
        self.law.periodicity()
    }

    pub fn certificate(&self) -> Option<Certificate> {
        self.proof.as_ref()?.certificate().cloned().or_else(|| self.law.certificate())
    }

    /// The last heap that the proof covers, if it does not cover them all.
    pub fn proved_to(&self) -> Option<&Int> {
        self.proof.as_ref()?.last()
    }

    /// Whether a proof covers every position of which the law speaks, at any size.
    pub fn is_proved_for_all(&self) -> bool {
        self.proof.as_ref().is_some_and(Proof::covers_all)
    }

    pub fn is_conjectured(&self) -> bool {
        self.proof.is_none()
    }

    pub fn justification(&self) -> Justification {
        match &self.proof {
            Some(proof) => proof.justify(self.reason()),
            None => Justification::conjectured(self.reason()),
        }
    }

    /// Its formula, ready to be evaluated.
    pub fn checked_formula(&mut self, context: Context) -> Result<Option<Formula>> {
        let tree = self.law.describe()?.formula;
        tree.map(|tree| Formula::built(context.rules(), &tree, context.budget())).transpose()
    }

    /// The bytes of its formula, or the most there can be if it has none.
    pub fn formula_length(&mut self) -> Result<usize> {
        Ok(self.law.describe()?.formula.map_or(usize::MAX, |tree| tree.printed_length()))
    }

    /// Opens its reason with its formula, if that is short.
    pub fn quote(&mut self, formula: &Formula) {
        if formula.tree().printed_length() <= SHORT_FORMULA {
            let says = match self.subject {
                Subject::Values => "The value is",
                Subject::Losing if formula.tree().bodies().any(|body| body.any(&|it| it.op == Op::IfElse)) => {
                    "The lost positions are given by"
                }
                Subject::Losing => "A position is lost if",
            };
            self.headline = format!("{says} `{}`. ", formula.tree());
        }
    }

    /// The value of a typed position, which is `in_play` once it has started.
    pub fn value_of(&mut self, typed: &Position, in_play: &Position) -> Result<NimValue> {
        self.law.value_as_typed(typed)?.map_or_else(|| self.value(in_play), Ok)
    }
}

impl Method for Known<'_> {
    #[inline]
    fn value(&mut self, position: &Position) -> Result<NimValue> {
        let silent = || Error::new(ErrorKind::NoAnswer, format!("the law does not cover {}", position.brief()));
        self.law.value(position)?.ok_or_else(silent)
    }

    fn heaps_worth(&mut self, value: &Int, within: &Interval) -> Result<Option<IntSet>> {
        self.law.heaps_worth(value, within).map(Some)
    }

    fn reason(&self) -> String {
        match self.proved_to().filter(|last| **last < 1 << 62) {
            Some(last) => format!("{} That was shown for the heaps up to {last}.", self.law.statement()),
            None => self.headline.clone() + &self.law.statement(),
        }
    }
}
