//! The pattern of a game's values, or of its losing positions alone.

use serde::{Deserialize, Serialize};

use super::input::{self, GameRequest, Text};
use crate::base::{Budget, Result};
use crate::law::Subject;
use crate::number::Int;
use crate::solver::{Finding, Game};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Request {
    pub game: GameRequest,
    pub losing: bool,
    pub from: Option<Text>,
}

#[derive(Debug, Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub(crate) finding: Finding,
    /// The pattern whose names the formula uses.
    pub(crate) variables: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) codes: Vec<String>,
}

pub fn run(request: &Request, budget: &Budget) -> Result<Report> {
    let from = request.from.as_ref().map_or(Ok(Int::ZERO), |from| from.natural(budget))?;
    let family = request.game.builder()?.family(budget)?;
    let game = Game::of(family.some_member(budget)?);
    let subject = if request.losing || game.rules().misere { Subject::Losing } else { Subject::Values };
    let finding = match family.names.is_empty() {
        true => game.law(subject, from, request.game.strict, budget, |_| Ok(()))?.0,
        false => Finding::of_family(&family, subject, budget)?,
    };
    super::admit(finding.evidence, &finding.reason, request.game.strict)?;
    Ok(Report { finding, variables: game.rules().main_pattern().to_string(), codes: input::codes_in_words(&game) })
}
