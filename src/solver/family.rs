//! Laws of a rule whose parameters are left open: a formula is proved for all their values, or else tested at some.

use std::sync::Arc;

use super::{Finding, Game};
use crate::base::{Budget, Error, ErrorKind, Result, Source};
use crate::law::check::Counterexample;
use crate::law::prove::Justification;
use crate::law::prove::symbolic::{FamilyVerdict, prove_family, smtlib};
use crate::law::{self, Checked, Subject};
use crate::number::Int;
use crate::rules::{Family, Formula, FormulaTree};

/// A proof has this fraction of the budget, which leaves time for tests.
const SHARE_OF_PROOF: u64 = 2;
/// The same for the check at one suspect choice of values.
const SHARE_OF_SUSPECT: u64 = 4;
/// The values of a parameter that the tests against tables reach early.
const TABULATED: i64 = 12;

fn try_to_prove(family: &Family, formula: &FormulaTree, subject: Subject, budget: &Budget) -> Result<FamilyVerdict> {
    let verdict =
        budget.attempt(budget.allowance() / SHARE_OF_PROOF, || prove_family(family, formula, subject, budget))?;
    let too_long =
        || FamilyVerdict::Open { reason: "there are too many cases".into(), suspects: Vec::new(), is_wrong: false };
    Ok(verdict.unwrap_or_else(too_long))
}

impl Finding {
    /// The law of a rule whose parameters are left open.
    pub fn of_family(family: &Family, subject: Subject, budget: &Budget) -> Result<Finding> {
        let law = law::parametric_law(family, subject, budget)?;
        let mut finding = Finding {
            kind: "parametric",
            subject,
            text: law::in_lines(Some(&law.formula), subject, family.some_member(budget)?.main_pattern()),
            formula: Some(law.formula.clone()),
            period: None,
            preperiod: None,
            saltus: None,
            checked_to: Some(law.checked_to),
            proved_to: None,
            condition: family.condition().cloned(),
            justification: Justification::conjectured(law.statement),
            proof: None,
        };
        match try_to_prove(family, &law.formula, subject, budget)? {
            FamilyVerdict::Proved(proof) => {
                finding.condition = proof.condition.clone();
                finding.justification = proof.justification.clone();
                finding.proof = Some(Arc::new(proof));
            }
            FamilyVerdict::Open { suspects, is_wrong: true, .. } if suspects[0].iter().all(|it| *it >= law.least) => {
                let error = Error::new(ErrorKind::NoAnswer, "no law was found");
                let error =
                    error.note(format!("a law that fitted small values is wrong {}", family.setting(&suspects[0])));
                return Err(error.cure("leave such values out with `--where`, or give the parameters with `-p`"));
            }
            FamilyVerdict::Open { .. } => {}
        }
        Ok(finding)
    }

    /// The obligations of its proof, as a script for an SMT solver. The family may have no open parameter.
    pub fn smtlib(&self, family: &Family, budget: &Budget) -> Result<String> {
        let Some(formula) = self.formula.as_ref().filter(|_| !self.justification.is_conjectured()) else {
            let error = Error::new(ErrorKind::NoAnswer, "this law has no proof that can be written down");
            return Err(error.note(self.justification.reason()).cure("leave out `--smtlib` to see the law"));
        };
        smtlib(family, self.condition.as_ref(), formula, self.subject, budget)
    }
}

/// Proves or refutes a formula for all values of the open parameters. Also gives the condition on those values.
pub(crate) fn check_family(
    family: &Family,
    text: &Source,
    subject: Subject,
    from: &Int,
    budget: &Budget,
) -> Result<(Checked, Option<FormulaTree>)> {
    let formula = Formula::of(&family.some_member(budget)?, text.clone(), budget)?;
    let (reason, suspects, is_wrong) = match try_to_prove(family, formula.tree(), subject, budget)? {
        FamilyVerdict::Proved(proof) => return Ok((Checked::holds(proof.justification), proof.condition)),
        FamilyVerdict::Open { reason, suspects, is_wrong } => (reason, suspects, is_wrong && from.is_zero()),
    };
    let condition = family.condition().cloned();
    let first_refutation = |suspects: &[&Vec<Int>]| {
        let mut refutations = suspects.iter().map(|values| refutation_at(family, values, text, subject, from, budget));
        refutations.find_map(Result::transpose).transpose()
    };
    // Tables go through the small values in order, and so find a simpler counterexample there.
    let (small, large): (Vec<_>, Vec<_>) = suspects.iter().partition(|values| values.iter().all(|it| *it <= TABULATED));
    if let Some(refuted) = first_refutation(&large)? {
        return Ok((refuted, condition));
    }
    let checked = law::check_against_tables(family, text, subject, from, &reason, budget);
    let is_undecided = match &checked {
        Ok(checked) => checked.counterexample.is_none(),
        Err(error) => error.kind() == ErrorKind::NoAnswer,
    };
    if is_undecided && let Some(refuted) = first_refutation(&small)? {
        return Ok((refuted, condition));
    }
    let checked = checked?;
    if is_wrong && checked.counterexample.is_none() {
        let message = format!("the formula is wrong {}, but no position was found", family.setting(&suspects[0]));
        return Err(Error::new(ErrorKind::NoAnswer, message).cure("check it at those values, with `-p`"));
    }
    Ok((checked, condition))
}

/// What the check of one game finds. A fault there is left for the tests against tables to report.
fn refutation_at(
    family: &Family,
    values: &[Int],
    text: &Source,
    subject: Subject,
    from: &Int,
    budget: &Budget,
) -> Result<Option<Checked>> {
    let check = || match family.admits(values, budget)? {
        true => Game::of(family.at(values, budget)?).check(text.clone(), subject, from.clone(), budget).map(Some),
        false => Ok(None),
    };
    let checked = match budget.attempt(budget.allowance() / SHARE_OF_SUSPECT, check) {
        Err(error) if matches!(error.kind(), ErrorKind::BadInput | ErrorKind::NoAnswer | ErrorKind::OutOfMemory) => {
            None
        }
        checked => checked?.flatten(),
    };
    Ok(checked.and_then(|checked| {
        let parameters = family.names.iter().cloned().zip(values.iter().cloned()).collect();
        let counterexample = Some(Counterexample { parameters, ..checked.counterexample? });
        Some(Checked { counterexample, ..checked })
    }))
}
