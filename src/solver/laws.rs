//! The law of a game, as it is reported.

use serde::Serialize;

use super::{Game, analysed, grounds};
use crate::base::{Budget, Evidence, Result};
use crate::exact::Method;
use crate::law::{Inquiry, Known, Question, Subject};
use crate::number::Int;
use crate::rules::Evaluator;

/// Shapes are analysed at least this far when no heap is asked about.
pub(super) const HORIZON: Int = Int::new(1 << 62);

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

impl Game {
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
        let subject = if self.rules().misere { Subject::Losing } else { subject };
        analysed(&evaluator, Some(&HORIZON), |context| {
            let mut known =
                Inquiry::new(context, Question { from, ..Question::new(subject, Vec::new()) })?.conclude(strict)?;
            let (description, periodicity) = (known.law.describe()?, known.law.periodicity());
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
