//! The law of a game, as it is reported.

use serde::Serialize;

use super::{Game, analysed, grounds};
use crate::base::{Budget, Evidence, Result, Source};
use crate::exact::Method;
use crate::law::{self, Checked, Inquiry, Known, Question, Subject};
use crate::number::Int;
use crate::rules::{Evaluator, Family, Formula};

/// Shapes are analysed at least this far when no heap is asked about.
const HORIZON: Int = Int::new(1 << 62);

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Finding {
    pub kind: &'static str,
    pub subject: Subject,
    pub formula: Option<String>,
    pub period: Option<Int>,
    pub preperiod: Option<Int>,
    pub saltus: Option<Int>,
    pub checked_to: Option<Int>,
    /// The last heap that the proof covers, if it does not cover them all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proved_to: Option<Int>,
    pub evidence: Evidence,
    pub reason: String,
}

impl Finding {
    /// The law of a rule whose parameters are left open.
    pub fn of_family(family: &Family, subject: Subject, budget: &Budget) -> Result<Finding> {
        let law = law::parametric_law(family, subject, budget)?;
        Ok(Finding {
            kind: "parametric",
            subject,
            formula: Some(law.formula),
            period: None,
            preperiod: None,
            saltus: None,
            checked_to: Some(law.checked_to),
            proved_to: None,
            evidence: Evidence::Conjectured,
            reason: law.statement,
        })
    }
}

impl Game {
    /// Proves or refutes a formula, for the positions from `from` on.
    pub(crate) fn check(&self, text: Source, subject: Subject, from: Int, budget: &Budget) -> Result<Checked> {
        let (evaluator, formula) = (Evaluator::new(self.rules(), budget), Formula::of(self.rules(), text, budget)?);
        let question = Question { from, ..Question::new(subject, Vec::new()) };
        let mut checked = analysed(&evaluator, Some(&HORIZON), |context| law::check(context, &formula, question))?;
        (checked.evidence, checked.reason) = grounds(&evaluator, checked.evidence, checked.reason);
        Ok(checked)
    }

    /// Finds the law that holds from `from` on, and lets `inspect` see it while it lives.
    pub(crate) fn law<T>(
        &self,
        subject: Subject,
        from: Int,
        strict: bool,
        budget: &Budget,
        inspect: impl FnOnce(&mut Known) -> Result<T>,
    ) -> Result<(Finding, T)> {
        let evaluator = Evaluator::new(self.rules(), budget);
        analysed(&evaluator, Some(&HORIZON), |context| {
            let mut known =
                Inquiry::new(context, Question { from, ..Question::new(subject, Vec::new()) })?.conclude(strict)?;
            let description = known.law.describe()?;
            // A period that is read off a formula need not be the least.
            let periodicity = known
                .law
                .periodicity()
                .filter(|_| known.evidence() != Evidence::Conjectured || description.kind.ends_with("periodic"));
            let (evidence, reason) = grounds(&evaluator, known.evidence(), known.reason());
            let finding = Finding {
                kind: description.kind,
                subject,
                formula: description.formula,
                period: periodicity.as_ref().map(|it| it.period.clone()),
                preperiod: periodicity.as_ref().map(|it| it.first.clone()),
                saltus: periodicity.map(|it| it.saltus),
                checked_to: description.checked_to,
                proved_to: known.proved_to().cloned(),
                evidence,
                reason,
            };
            Ok((finding, inspect(&mut known)?))
        })
    }
}
