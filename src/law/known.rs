//! A law together with the grounds for believing it.

use super::prove::{Certificate, Proof};
use super::{Law, Stretch, Subject};
use crate::base::{Error, ErrorKind, Evidence, Result};
use crate::exact::{Method, NimValue};
use crate::number::{Int, IntSet, Interval};
use crate::rules::Position;

pub(crate) struct Known<'a> {
    // Private, so that no code can swap the law and keep the proof.
    law: Box<dyn Law + 'a>,
    subject: Subject,
    proof: Option<Proof>,
    /// The law itself in a sentence, where its statement does not say it.
    pub(super) headline: String,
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
        self.law.certificate()
    }

    /// The last heap that the proof covers, if it does not cover them all.
    pub fn proved_to(&self) -> Option<&Int> {
        self.proof.as_ref()?.last()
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

    fn evidence(&self) -> Evidence {
        self.proof.as_ref().map_or(Evidence::Conjectured, Proof::evidence)
    }

    fn reason(&self) -> String {
        match self.proved_to().filter(|last| **last < 1 << 62) {
            Some(last) => format!("{} That was shown for the heaps up to {last}.", self.law.statement()),
            None => self.headline.clone() + &self.law.statement(),
        }
    }
}
