//! The law of a game, as it is reported.

use serde::Serialize;

use super::{Game, analysed, grounds};
use crate::base::{Budget, Evidence, Result, Source};
use crate::exact::{Context, Method};
use crate::law::{self, Checked, Inquiry, Known, Question, Subject};
use crate::number::Int;
use crate::rules::syntax::Pattern;
use crate::rules::{Evaluator, Family, Formula};

pub(crate) struct LawQuery {
    pub subject: Subject,
    /// The law need not hold at positions with a number below this.
    pub from: Int,
    /// A conjecture for all positions is preferred to a proof for only some.
    pub guess: bool,
    /// Only an automaton will do.
    pub as_automaton: bool,
}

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
    /// What a law says of this subject.
    pub(super) fn of(known: &mut Known, subject: Subject, context: Context) -> Result<Finding> {
        let description = known.law().describe()?;
        // A period that is read off a formula need not be the least.
        let periodicity = known
            .periodicity()
            .filter(|_| known.evidence() != Evidence::Conjectured || description.kind.ends_with("periodic"));
        let (evidence, reason) = grounds(context.evaluator, known.evidence(), known.reason());
        let is_values = known.subject() != subject;
        let formula = description
            .formula
            .map(|text| if is_values { as_condition(&text, context.rules().main_pattern()) } else { text });
        Ok(Finding {
            kind: description.kind,
            subject,
            formula: formula.map(|text| Formula::tidied(&text, context.budget())),
            period: periodicity.as_ref().map(|it| it.period.clone()),
            preperiod: periodicity.as_ref().map(|it| it.first.clone()),
            saltus: periodicity.map(|it| it.saltus),
            checked_to: description.checked_to,
            proved_to: known.proved_to().cloned(),
            evidence,
            reason,
        })
    }

    /// Refuses a conjecture unless a guess was asked for.
    pub fn admit(&self, guess: bool) -> Result<()> {
        self.evidence.admit(guess, &self.reason, || match (&self.formula, self.subject) {
            (Some(formula), Subject::Values) => format!("the value is `{formula}`"),
            (Some(formula), Subject::Losing) => format!("the lost positions are given by `{formula}`"),
            (None, _) => format!("the game follows a law of the kind \"{}\"", self.kind),
        })
    }

    /// The law of a rule whose parameters are left open.
    pub fn of_family(family: &Family, subject: Subject, budget: &Budget) -> Result<Finding> {
        let law = law::parametric_law(family, subject, budget)?;
        Ok(Finding {
            kind: "parametric",
            subject,
            formula: Some(Formula::tidied(&law.formula, budget)),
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
    /// How far the shape of the rule is analysed, if what is typed are heaps in play.
    pub(super) fn horizon(&self) -> Option<&'static Int> {
        static HORIZON: Int = Int::new(1 << 62);
        (self.rules().start.is_empty() && self.rules().main_pattern().fits(None)).then_some(&HORIZON)
    }

    /// Proves or refutes a formula, for the positions from `from` on.
    pub(crate) fn check(&self, text: Source, subject: Subject, from: Int, budget: &Budget) -> Result<Checked> {
        let (evaluator, formula) = (Evaluator::new(self.rules(), budget), Formula::of(self.rules(), text, budget)?);
        let question = Question { from, ..Question::new(subject, Vec::new()) };
        let mut checked = analysed(&evaluator, self.horizon(), |context| law::check(context, &formula, question))?;
        (checked.evidence, checked.reason) = grounds(&evaluator, checked.evidence, checked.reason);
        Ok(checked)
    }

    /// Finds a law, and lets `inspect` see it while it lives.
    pub(crate) fn inspect_law<T>(
        &self,
        LawQuery { subject, from, guess, as_automaton }: LawQuery,
        budget: &Budget,
        inspect: impl FnOnce(&mut Known) -> Result<T>,
    ) -> Result<(Finding, T)> {
        let (evaluator, question) =
            (Evaluator::new(self.rules(), budget), Question { from, ..Question::new(subject, Vec::new()) });
        analysed(&evaluator, self.horizon(), |context| {
            let inquiry = if as_automaton { Inquiry::of_automata } else { Inquiry::new };
            let mut known = inquiry(context, question)?.conclude(guess)?;
            Ok((Finding::of(&mut known, subject, context)?, inspect(&mut known)?))
        })
    }
}

/// The condition for a formula of the values to be 0. One that calls itself or has cases becomes a helper.
fn as_condition(formula: &str, pattern: &Pattern) -> String {
    let is_in_a_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let renamed: String = (formula.split_inclusive("g("))
        .map(|piece| match piece.strip_suffix("g(").filter(|before| !before.ends_with(is_in_a_name)) {
            Some(before) => format!("{before}value("),
            None => piece.into(),
        })
        .collect();
    let (helpers, value) = renamed.split_at(renamed.rfind("; ").map_or(0, |end| end + 2));
    if renamed == formula && !value.contains(" if ") {
        // Without brackets, a comparison would chain. Tidying drops them where they change nothing.
        return format!("{helpers}({value}) == 0");
    }
    let variables = pattern.names.join(", ");
    format!("{helpers}let value({variables}) = {value}; value({variables}) == 0")
}
