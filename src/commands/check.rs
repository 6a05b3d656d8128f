//! Proves or refutes the user's own formula.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::input::{self, GameRequest, Text};
use crate::base::{Budget, Error, Evidence, Result};
use crate::exact::NimValue;
use crate::law::{Checked, Subject};
use crate::number::Int;
use crate::rules::{FormulaTree, Position};
use crate::solver::{Entry, Game, check_family};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Request {
    pub game: GameRequest,
    pub formula: Text,
    /// The formula is the condition for being lost, and not the value.
    pub losing: bool,
    pub from: Option<Text>,
    /// A condition on the open parameters.
    #[serde(rename = "where")]
    pub condition: Option<Text>,
}

#[derive(Debug, Serialize)]
pub struct Report {
    pub(crate) holds: bool,
    pub(crate) counterexample: Option<Position>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) parameters: BTreeMap<String, Int>,
    /// At the counterexample: the truth if it is known, and what the formula gives if that is a value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) actual: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) claimed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) checked_to: Option<Int>,
    /// The values of the open parameters that are meant, if not all from 1 up.
    #[serde(rename = "where", skip_serializing_if = "Option::is_none")]
    pub(crate) condition: Option<FormulaTree>,
    pub(crate) evidence: Evidence,
    pub(crate) reason: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) codes: Vec<String>,
}

pub fn run(request: &Request, budget: &Budget) -> Result<Report> {
    let subject = if request.losing { Subject::Losing } else { Subject::Values };
    let from = request.from.as_ref().map_or(Ok(Int::ZERO), |from| from.natural(budget))?;
    let family = input::narrowed(request.game.builder()?.family(budget)?, request.condition.as_ref(), budget)?;
    let text = request.formula.source();
    let some_member = Game::of(family.some_member(budget)?);
    if some_member.rules().misere && !request.losing {
        return Err(Error::input("misère play has no values to check").cure("give the lost positions with `--losing`"));
    }
    let (Checked { counterexample, checked_to, justification }, condition) = match family.names.is_empty() {
        true => (some_member.check(text, subject, from, budget)?, None),
        false => check_family(&family, &text, subject, &from, budget)?,
    };
    let (evidence, reason) = justification.into_parts();
    evidence.admit(!request.game.strict, &reason, || match &counterexample {
        Some(found) => format!("the formula fails at {}", found.position.brief()),
        None => "the formula holds".into(),
    })?;
    let shown = |value: &NimValue| match subject {
        Subject::Values => value.to_string(),
        Subject::Losing => if *value == NimValue::small(0) { Entry::P } else { Entry::N }.to_string(),
    };
    Ok(Report {
        holds: counterexample.is_none(),
        parameters: counterexample.iter().flat_map(|it| it.parameters.clone()).collect(),
        actual: counterexample.as_ref().and_then(|it| it.value.as_ref()).map(shown),
        claimed: counterexample.as_ref().and_then(|it| it.claimed.as_ref()).map(shown),
        counterexample: counterexample.map(|it| it.position),
        checked_to,
        condition,
        evidence,
        reason,
        codes: input::codes_in_words(&some_member),
    })
}
