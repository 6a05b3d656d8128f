//! What is stored of a symbolic proof: only its claim. The cases and the moves follow from that, and finding them
//! again takes about as long as checking them would.

use serde::{Deserialize, Serialize};

use super::member::decide;
use super::{FamilyProof, FamilyVerdict, has_members, prove_family};
use crate::base::{Budget, Result, Source};
use crate::exact::Context;
use crate::law::prove::automatic::Verdict;
use crate::law::{Known, Question, Subject};
use crate::rules::{Family, Formula, FormulaTree};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Certificate {
    formula: String,
    #[serde(rename = "where")]
    condition: Option<String>,
}

impl Certificate {
    pub(super) fn new(formula: &FormulaTree, condition: Option<&FormulaTree>) -> Certificate {
        Certificate { formula: formula.to_string(), condition: condition.map(ToString::to_string) }
    }

    fn formula(&self) -> Source {
        Source::new(Some("the certificate's formula"), &self.formula)
    }
}

/// The certificate's formula with its proof, or why it is rejected. The family may have no open parameter.
pub(crate) fn verify(
    family: Family,
    certificate: &Certificate,
    subject: Subject,
    budget: &Budget,
) -> Result<Result<(FormulaTree, FamilyProof), String>> {
    let condition = certificate.condition.as_ref().map(|text| Source::new(Some("the certificate's condition"), text));
    let family = family.narrowed(condition, budget)?;
    let member = family.some_member(budget)?;
    let formula = Formula::of(&member, certificate.formula(), budget)?.tree().clone();
    if member.misere && subject == Subject::Values {
        return Ok(Err("misère play has no values".into()));
    }
    if !has_members(&family, budget)? {
        return Ok(Err("no values of the parameters meet its condition".into()));
    }
    Ok(match prove_family(&family, &formula, subject, budget)? {
        FamilyVerdict::Proved(proof) if proof.condition.as_ref() == family.condition() => Ok((formula, proof)),
        FamilyVerdict::Proved(_) => Err("the rule is at fault at some of the values that it covers".into()),
        FamilyVerdict::Open { reason, .. } => Err(reason),
    })
}

/// The law of one game again.
pub(crate) fn revive<'a>(
    context: Context<'a>,
    certificate: &Certificate,
    subject: Subject,
) -> Result<Option<Known<'a>>> {
    let formula = Formula::of(context.rules(), certificate.formula(), context.budget())?;
    let verdict = decide(context, &formula, &Question::new(subject, Vec::new()))?;
    Ok(if let Verdict::Proved(known) = verdict { Some(known) } else { None })
}
