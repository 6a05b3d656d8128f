//! The pattern of a game's values, or of its losing positions alone.

use serde::{Deserialize, Serialize};

use super::certificate;
use super::input::{self, GameRequest, Text};
use crate::base::{Budget, Error, Result};
use crate::law::Subject;
use crate::number::Int;
use crate::rules::syntax::Form;
use crate::solver::{Finding, Game, LawQuery};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Request {
    pub game: GameRequest,
    pub losing: bool,
    pub from: Option<Text>,
    /// Also give the text of a certificate file.
    pub certificate: bool,
    /// Also draw the law as an automaton.
    pub dot: bool,
}

#[derive(Debug, Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub(crate) finding: Finding,
    /// The position as the formula names it: `n`, `(a, b)` or `xs`.
    pub(crate) variables: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) codes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) certificate: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) dot: Option<String>,
}

pub fn run(request: &Request, budget: &Budget) -> Result<Report> {
    let from = request.from.as_ref().map_or(Ok(Int::ZERO), |from| from.natural(budget))?;
    let family = request.game.builder()?.family(budget)?;
    let game = Game::of(family.some_member(budget)?);
    let subject = if request.losing || game.rules().misere { Subject::Losing } else { Subject::Values };
    let query = LawQuery { subject, from, strict: request.game.strict, as_automaton: request.dot };
    let (finding, (certificate, dot)) = match family.names.first() {
        None => game.inspect_law(query, budget, |known| {
            let certificate = request.certificate.then(|| certificate::write(&request.game, known)).transpose()?;
            Ok((certificate, request.dot.then(|| known.law.drawing()).flatten()))
        })?,
        Some(name) if request.certificate || request.dot => {
            let error = Error::input(format!("a proof is of one game, and the parameter `{name}` has no value"));
            return Err(error.cure(format!("give it, as in `-p {name}=3`")));
        }
        Some(_) => (Finding::of_family(&family, subject, budget)?, (None, None)),
    };
    super::admit(finding.evidence, &finding.reason, request.game.strict)?;
    let pattern = game.rules().main_pattern();
    let variables = if pattern.form == Form::Fixed { pattern.to_string() } else { pattern.names.concat() };
    Ok(Report { finding, variables, codes: input::codes_in_words(&game), certificate, dot })
}
