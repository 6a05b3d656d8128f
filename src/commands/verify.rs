//! Checks a certificate, with no finder and no search for a law.

use serde::{Deserialize, Serialize};

use super::certificate::File;
use super::input::{Text, stored_game};
use crate::base::{Budget, Result};
use crate::solver::Verified;

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Request {
    pub certificate: Text,
}

#[derive(Debug, Serialize)]
pub struct Report {
    pub(crate) valid: bool,
    pub(crate) rule: String,
    pub(crate) parameters: Vec<(String, String)>,
    pub(crate) misere: bool,
    /// The pattern whose names the formula uses.
    pub(crate) variables: String,
    #[serde(flatten)]
    pub(crate) verdict: Verdict,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub(crate) enum Verdict {
    Proved(Box<Verified>),
    Rejected { reason: String },
}

pub fn run(request: &Request, budget: &Budget) -> Result<Report> {
    let file = File::read(&request.certificate)?;
    let game = stored_game(&file.rule, &file.parameters, file.misere, "the certificate's rule");
    let verdict = match Verified::of(game.clone(), &file.proof, file.subject, budget)? {
        Ok(law) => Verdict::Proved(Box::new(law)),
        Err(reason) => Verdict::Rejected { reason },
    };
    let rules = game.family(budget)?.some_member(budget)?;
    let File { rule, parameters, .. } = file;
    let (valid, variables) = (matches!(verdict, Verdict::Proved(_)), rules.main_pattern().to_string());
    Ok(Report { valid, rule, parameters, misere: rules.misere, variables, verdict })
}
