//! The law that a certificate proves of a game.

use serde::Serialize;

use super::{Game, analysed};
use crate::base::{Budget, Evidence, Result};
use crate::law::Subject;
use crate::law::prove::{Certificate, automatic, theorems};
use crate::number::Int;
use crate::rules::{Evaluator, FormulaTree};

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Verified {
    pub subject: Subject,
    pub formula: Option<FormulaTree>,
    /// The formula is claimed only where every number is at least this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<Int>,
    /// The last heap that the proof covers, if it does not cover them all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proved_to: Option<Int>,
    pub evidence: Evidence,
    pub reason: String,
}

impl Game {
    /// The certificate's law, or why it is rejected.
    pub(crate) fn verify(
        &self,
        proof: &Certificate,
        subject: Subject,
        budget: &Budget,
    ) -> Result<Result<Verified, String>> {
        let evaluator = Evaluator::new(self.rules(), budget);
        analysed(&evaluator, self.horizon(), |context| {
            let (outcome, from) = match proof {
                Certificate::Theorem(proof) => (theorems::verify(context, proof)?, None),
                Certificate::Automata(proof) => (automatic::verify(context, proof, subject)?, proof.from()?),
            };
            let mut known = match outcome {
                Ok(known) => known,
                Err(flaw) => return Ok(Err(flaw)),
            };
            let (formula, proved_to) = (known.law().describe()?.formula, known.proved_to().cloned());
            let justification = known.justification().unless_in_doubt(&evaluator);
            Ok(if known.subject() != subject {
                Err("the proof is of another subject than the file names".into())
            } else if justification.evidence() == Evidence::Proved {
                let (evidence, reason) = justification.into_parts();
                Ok(Verified { subject, formula, from, proved_to, evidence, reason })
            } else {
                Err("the proof rests on a probable prime".into())
            })
        })
    }
}
