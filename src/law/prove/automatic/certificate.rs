//! A proof by automata as it is stored, and its check. The check translates the rule afresh and
//! decides the same conditions; it makes no table, and looks for no automaton, cap or measure.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::arena::{Arena, Candidate};
use super::decide::{Verdict, compare};
use super::grounds::Grounds;
use super::law::Stated;
use super::learn::numerations;
use super::model::{Model, asked_lengths};
use super::proved::{Outcome, Proved};
use super::within_reach;
use crate::automata::{Automaton, Numeration, Table};
use crate::base::{Result, Source};
use crate::exact::Context;
use crate::law::{Known, Question, Subject};
use crate::number::Int;
use crate::rules::Formula;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Certificate {
    numeration: Numeration,
    /// What the automata give.
    basis: Subject,
    /// The length of each kind of typed position that it covers; `None` for heaps.
    typed: Vec<Option<usize>>,
    grounds: Grounds,
    /// One for each kind of position in play, in the order in which the rule first leaves them.
    automata: Vec<Table>,
    /// A formula that agrees with them, wherever all numbers are at least `from`.
    formula: Option<String>,
    from: Option<String>,
    /// Those two as they were proved, in a certificate that has not been through a file.
    #[serde(skip)]
    stated: Option<Stated>,
}

impl Certificate {
    pub(super) fn new(Proved { arena, grounds, candidate }: &Proved, stated: Option<&Stated>) -> Certificate {
        Certificate {
            numeration: arena.logic.numeration,
            basis: candidate.basis,
            typed: arena.model.entries.iter().map(|entry| entry.length).collect(),
            grounds: grounds.clone(),
            automata: candidate.automata.iter().map(|automaton| automaton.table()).collect(),
            formula: stated.map(|stated| stated.formula.to_string()),
            stated: stated.cloned(),
            from: stated.filter(|stated| !stated.from.is_zero()).map(|stated| stated.from.to_string()),
        }
    }

    /// Where its formula begins to hold, if not at 0.
    pub fn from(&self) -> Result<Option<Int>> {
        self.from.as_deref().map(str::parse).transpose()
    }

    /// The proof of its automata, or what is wrong with them.
    pub(super) fn proved<'a>(&self, context: Context<'a>) -> Result<Result<Proved<'a>, String>> {
        let (arena, candidate) = match within_reach(self.read(context))?.flatten() {
            Ok(read) => read,
            Err(flaw) => return Ok(Err(flaw)),
        };
        // The grounds are the same in every numeration that the rule allows, and cheapest in the first.
        let first = numerations(&arena.model, None)?[0];
        let other = (first != self.numeration).then(|| Arena::new(&arena.model, first, context.budget()));
        if let Some(flaw) = self.grounds.flaw(other.as_ref().unwrap_or(&arena), &context.rules().source)? {
            return Ok(Err(flaw));
        }
        let condition =
            if self.basis == Subject::Values { "the mex condition" } else { "the condition on a losing set" };
        Ok(match Proved::check(&arena, &self.grounds, &candidate)? {
            Outcome::Holds(proved) => Ok(proved),
            Outcome::Fails { at, .. } => Err(format!("the automaton breaks {condition} at {}", at.brief())),
        })
    }

    fn read<'a>(&self, context: Context<'a>) -> Result<Result<(Rc<Arena<'a>>, Candidate), String>> {
        let (model, budget) = (Rc::new(Model::with_wins(context.evaluator, &self.typed)?), context.budget());
        numerations(&model, Some(self.numeration))?;
        if model.basis(self.basis) != self.basis {
            return Ok(Err("the automata do not give what a proof for this rule needs".into()));
        }
        if model.stages.len() != self.automata.len() {
            return Ok(Err(format!("the rule needs {} automata, not {}", model.stages.len(), self.automata.len())));
        }
        let mut automata = Vec::new();
        for (stage, table) in model.stages.iter().zip(&self.automata) {
            if table.labels.iter().any(|label| *label > 1) {
                return Ok(Err("a label must be 0 or 1".into()));
            }
            let tracks = Candidate::tracks(self.basis, stage.length).len();
            automata.push(Rc::new(Automaton::of(table, self.numeration, tracks, budget)?));
        }
        Ok(Ok((Rc::new(Arena::new(&model, self.numeration, budget)), Candidate { basis: self.basis, automata })))
    }
}

/// The law of a certificate that was made by a proof for this very rule, with no condition decided again.
pub(in crate::law::prove) fn revive<'a>(
    context: Context<'a>,
    certificate: &Certificate,
    subject: Subject,
) -> Result<Option<Known<'a>>> {
    let Ok(Ok((arena, candidate))) = within_reach(certificate.read(context))? else { return Ok(None) };
    let stated = certificate.stated.clone();
    Proved { arena, grounds: certificate.grounds.clone(), candidate }.into_known(context, subject, stated).map(Some)
}

/// Proves the certificate's law of this subject again, or says what is wrong with it.
pub(crate) fn verify<'a>(
    context: Context<'a>,
    certificate: &Certificate,
    subject: Subject,
) -> Result<Result<Known<'a>, String>> {
    let (rules, mut question) = (context.rules(), Question::new(subject, Vec::new()));
    if subject == Subject::Values && certificate.basis != subject {
        return Ok(Err("a losing set does not give the values".into()));
    }
    if within_reach(asked_lengths(rules, &question))?.as_ref() != Ok(&certificate.typed) {
        return Ok(Err("it does not cover the positions of the rule's pattern".into()));
    }
    let (proved, text) = match (certificate.proved(context)?, &certificate.formula) {
        (Err(flaw), _) => return Ok(Err(flaw)),
        (Ok(proved), None) => return proved.into_known(context, subject, None).map(Ok),
        (Ok(proved), Some(text)) => (proved, text),
    };
    question.from = certificate.from()?.unwrap_or(Int::ZERO);
    let formula = Formula::of(rules, Source::new(Some("the certificate's formula"), text), context.budget())?;
    Ok(match within_reach(compare(context, proved, &formula, &question))? {
        Ok(Verdict::Proved(known)) => Ok(known),
        Ok(Verdict::Refuted(wrong) | Verdict::WrongAt(wrong)) => {
            Err(format!("the formula is wrong at {}", wrong.position.brief()))
        }
        Ok(Verdict::OutOfReach(obstacle)) | Err(obstacle) => Err(obstacle),
    })
}
