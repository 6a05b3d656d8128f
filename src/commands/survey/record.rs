//! One game of a survey, and what was found of it. `docs/formats.md` gives the format of a record.

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::panic::{self, AssertUnwindSafe};

use serde::{Deserialize, Serialize};

use crate::base::{Budget, Error, ErrorKind, Result};
use crate::commands::{GameRequest, Text, law};
use crate::law::Subject;
use crate::number::Int;
use crate::solver::Finding;

/// One game, and the question about it. It needs nothing else, so another machine can examine it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    /// A name from the catalogue, or a rule.
    pub(crate) game: String,
    pub(crate) parameters: BTreeMap<String, String>,
    pub(crate) misere: bool,
    pub(crate) subject: Subject,
    pub(crate) strict: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub(crate) format: u32,
    pub(crate) game: String,
    pub(crate) parameters: BTreeMap<String, String>,
    pub(crate) misere: bool,
    pub(crate) subject: Subject,
    pub status: Status,
    pub(crate) kind: Option<String>,
    pub(crate) period: Option<String>,
    pub(crate) preperiod: Option<String>,
    pub(crate) saltus: Option<String>,
    pub(crate) checked_to: Option<String>,
    pub(crate) proved_to: Option<String>,
    pub(crate) evidence: Option<String>,
    pub(crate) formula: Option<String>,
    pub(crate) reason: String,
}

/// From the most that can be known to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// Its law is proved or computed.
    Settled,
    Conjectured,
    /// No law was found within the budget.
    Open,
    /// The rule has a fault at these parameters, or the program has one.
    Failed,
}

impl Member {
    /// Looks for the game's law. Whatever goes wrong is in the record, and only cancellation is an error.
    pub fn examine(&self, budget: &Budget) -> Result<Record> {
        self.record_of(|| law::run(&self.request(), budget).map(|report| report.finding))
    }

    /// The record of a game that could not be examined, as when it brought its process down.
    pub fn failed(&self, reason: String) -> Record {
        self.without_law(Status::Failed, reason)
    }

    fn request(&self) -> law::Request {
        let text = |text: &String| Text { text: text.clone(), origin: None };
        let parameters = self.parameters.iter().map(|(name, value)| (name.clone(), text(value))).collect();
        let game =
            GameRequest { game: text(&self.game), parameters, misere: self.misere, strict: self.strict, guess: false };
        law::Request { game, losing: self.subject == Subject::Losing, ..law::Request::default() }
    }

    fn record_of(&self, find: impl FnOnce() -> Result<Finding>) -> Result<Record> {
        match panic::catch_unwind(AssertUnwindSafe(find)) {
            Ok(Ok(finding)) => Ok(self.with_law(finding)),
            Ok(Err(error)) if error.kind() == ErrorKind::Cancelled => Err(error),
            Ok(Err(error)) if error.is_bad_input() => Ok(self.failed(in_words(&error))),
            Ok(Err(error)) => Ok(self.without_law(Status::Open, in_words(&error))),
            Err(panic) => {
                let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
                Ok(self.failed(format!("a fault in grundy: {}", message.unwrap_or("it panicked"))))
            }
        }
    }

    fn with_law(&self, finding: Finding) -> Record {
        let status = if finding.justification.is_conjectured() { Status::Conjectured } else { Status::Settled };
        let text = |number: Option<Int>| number.map(|number| number.to_string());
        Record {
            kind: Some(finding.kind.into()),
            period: text(finding.period),
            preperiod: text(finding.preperiod),
            saltus: text(finding.saltus),
            checked_to: text(finding.checked_to),
            proved_to: text(finding.proved_to),
            evidence: Some(finding.justification.evidence().to_string()),
            formula: finding.formula.map(|formula| formula.to_string()),
            ..self.without_law(status, finding.justification.reason().into())
        }
    }

    fn without_law(&self, status: Status, reason: String) -> Record {
        Record {
            format: Record::FORMAT,
            game: self.game.clone(),
            parameters: self.parameters.clone(),
            misere: self.misere,
            subject: self.subject,
            status,
            kind: None,
            period: None,
            preperiod: None,
            saltus: None,
            checked_to: None,
            proved_to: None,
            evidence: None,
            formula: None,
            reason,
        }
    }
}

/// The cause and what is known, each once.
fn in_words(error: &Error) -> String {
    let (mut facts, mut seen) = ([&[error.message().into()], error.notes()].concat(), HashSet::new());
    facts.retain(|fact| seen.insert(fact.clone()));
    facts.join("; ")
}

impl Record {
    pub(crate) const FORMAT: u32 = 1;
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Status::Settled => "settled",
            Status::Conjectured => "conjectured",
            Status::Open => "open",
            Status::Failed => "failed",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_one_failed_record() {
        let (game, parameters) = ("0.77".into(), BTreeMap::new());
        let member = Member { game, parameters, misere: false, subject: Subject::Values, strict: false };
        let record = member.record_of(|| panic!("out of bounds")).unwrap();
        assert_eq!(record, member.failed("a fault in grundy: out of bounds".into()));
    }
}
