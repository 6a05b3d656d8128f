//! Proves or refutes a user's own formula. A table, the automata and the theorems take turns.

mod against_law;
mod against_table;
mod family;

pub(crate) use family::check_family;

use super::formula::{FormulaLaw, value_at};
use super::prove::automatic::{self, Verdict};
use super::{Inquiry, Known, Question, doubt, falsify};
use crate::base::{Error, ErrorKind, Evidence, Result};
use crate::exact::{Context, Method, NimValue};
use crate::number::Int;
use crate::rules::syntax::Form;
use crate::rules::{Evaluator, Formula, Position};
use against_law::Comparison;
use against_table::Tester;

const FIRST_TURN: u64 = 1 << 19;
/// Once nothing can prove the formula, the table goes on until it has had this many steps.
const TABLE_STEPS: u64 = 1 << 27;

pub(crate) struct Checked {
    pub counterexample: Option<Counterexample>,
    /// The last heap, or the greatest coordinate, up to which it holds, if that is all that is known.
    pub checked_to: Option<Int>,
    pub evidence: Evidence,
    pub reason: String,
}

pub(crate) struct Counterexample {
    pub position: Position,
    /// The parameters at which it was found, if any were left open.
    pub parameters: Vec<(String, Int)>,
    /// The true value or outcome, if it is known.
    pub value: Option<NimValue>,
    /// What the formula gives, unless that is no value at all.
    pub claimed: Option<NimValue>,
}

struct Check<'a, 'f> {
    context: Context<'a>,
    formula: &'f Formula,
    question: Question,
    table: Tester<'a, 'f>,
    /// Why the automata cannot decide it, once they have said so.
    out_of_reach: Option<String>,
    theorems: Option<Inquiry<'a>>,
    comparison: Option<Comparison<'a>>,
}

pub(crate) fn check(context: Context, formula: &Formula, question: Question) -> Result<Checked> {
    let (budget, table) = (context.budget(), Tester::new(context, formula, &question)?);
    let mut check = Check { context, formula, table, out_of_reach: None, theorems: None, comparison: None, question };
    if formula.form == Form::Single {
        let mut inquiry = Inquiry::of_theorems(context, check.question.clone())?;
        match inquiry.at_once()? {
            Some(known) => check.compare_with(known)?,
            None => {
                inquiry.runs()?.map(|runs| check.compare_with(runs)).transpose()?;
                check.theorems = Some(inquiry);
            }
        }
    }
    let decided = budget.leaving_time(|| {
        let mut steps = FIRST_TURN;
        while (check.may_prove() && budget.spent() < budget.allowance() / 2) || steps <= TABLE_STEPS / 2 {
            if let Some(checked) = check.turn(steps)? {
                return Ok(Some(checked));
            }
            steps *= 2;
        }
        Ok(None)
    })?;
    decided.flatten().map_or_else(|| check.undecided(), Ok)
}

impl<'a> Check<'a, '_> {
    fn may_prove(&self) -> bool {
        self.out_of_reach.is_none()
            || self.theorems.as_ref().is_some_and(Inquiry::is_open)
            || self.comparison.as_ref().is_some_and(|comparison| !comparison.is_over)
    }

    fn compare_with(&mut self, known: Known<'a>) -> Result<()> {
        let guess =
            FormulaLaw::new(self.formula.clone(), self.context.rules(), self.question.subject, self.context.budget())?;
        self.comparison = Some(Comparison::new(self.context, known, guess, &self.question));
        Ok(())
    }

    fn turn(&mut self, steps: u64) -> Result<Option<Checked>> {
        let budget = self.context.budget();
        if let Some(found) = self.table.extend(steps.min(TABLE_STEPS))? {
            return Ok(Some(Checked::refuted_by_table(found)));
        }
        if let Some(known) = self.theorems.as_mut().map(|theorems| theorems.turn(steps / 4)).transpose()?.flatten() {
            self.theorems = None;
            self.compare_with(known)?;
        }
        if let Some(comparison) = self.comparison.as_mut().filter(|comparison| !comparison.is_over) {
            match budget.attempt(2 * steps, || comparison.first_difference(self.formula))? {
                Some(Some(heap)) => {
                    let (position, known) = (Position::Heap(heap), &mut comparison.known);
                    let (value, evidence, reason) = (known.value(&position)?, known.evidence(), known.reason());
                    return self
                        .refuted_at(position, Some(self.question.subject.of(value)), evidence, reason)
                        .map(Some);
                }
                Some(None) if comparison.is_proof => {
                    let reason = format!("{} The formula agrees with that at every heap.", comparison.known.reason());
                    return Ok(Some(Checked::holds(Evidence::Proved, reason)));
                }
                _ => {}
            }
        }
        let decide = || automatic::decide(self.context, self.formula, &self.question);
        match if self.out_of_reach.is_none() { budget.attempt(4 * steps, decide) } else { Ok(None) } {
            Ok(None) => {}
            Ok(Some(Verdict::Proved(known))) => return Ok(Some(Checked::holds(known.evidence(), known.reason()))),
            Ok(Some(Verdict::Refuted(position))) => {
                let reason = "Automata over the digits found it.";
                return self.refuted_at(position, None, Evidence::Proved, reason.into()).map(Some);
            }
            Ok(Some(Verdict::OutOfReach(why))) => self.out_of_reach = Some(why),
            Err(error) if error.kind() == ErrorKind::OutOfMemory => self.out_of_reach = Some(error.message().into()),
            Err(error) => return Err(error),
        }
        Ok(None)
    }

    fn refuted_at(
        &self,
        position: Position,
        value: Option<NimValue>,
        evidence: Evidence,
        reason: String,
    ) -> Result<Checked> {
        let evaluator = Evaluator::new(&self.formula.rules, self.context.budget());
        let claimed = value_at(self.formula, self.question.subject, &position, &evaluator)?;
        Ok(Checked::refuted(Counterexample { position, parameters: Vec::new(), value, claimed }, evidence, reason))
    }

    /// A conjecture, unless there is a reason to doubt what lies beyond the part that was checked.
    fn undecided(self) -> Result<Checked> {
        let (rules, budget, subject) = (self.context.rules(), self.context.budget(), self.question.subject);
        let by_law = self.comparison.as_ref().map(Comparison::checked_to);
        let Some(checked_to) = self.table.checked_to().max(by_law).filter(|last| *last >= self.question.from) else {
            let error = Error::new(ErrorKind::OutOfTime, "no position could be checked");
            return Err(error.cure("allow more, as in `--time 5m`, or check from a smaller position"));
        };
        let mut doubt = doubt::change_beyond(rules, &checked_to, None, budget)?;
        doubt = doubt.or(doubt::formula_change_beyond(self.formula, &checked_to, budget)?);
        if doubt.is_none() {
            let mut guess = falsify::as_guess(self.context, self.formula.clone(), subject)?;
            doubt = falsify::flaw_beyond_table(self.context, &mut guess, &self.question)?
                .map(|flaw| format!("it cannot be trusted further: {flaw}"));
        }
        let held = format!("up to {}", checked_to.brief());
        if let Some(doubt) = doubt {
            return Err(in_doubt(format!("it holds {held}, but {doubt}")).cure("allow more time, as in `--time 5m`"));
        }
        let why = self.out_of_reach.unwrap_or("the automata grew too large".into());
        let reason = format!("The formula holds {held}, but it is not proved: {why}.");
        Ok(Checked::holds_to(checked_to, reason))
    }
}

fn in_doubt(why: String) -> Error {
    Error::new(ErrorKind::NoAnswer, "the formula is neither proved nor refuted").note(why)
}

impl Checked {
    fn holds(evidence: Evidence, reason: String) -> Checked {
        Checked { counterexample: None, checked_to: None, evidence, reason }
    }

    fn holds_to(last: Int, reason: String) -> Checked {
        Checked { checked_to: Some(last), ..Checked::holds(Evidence::Conjectured, reason) }
    }

    fn refuted_by_table(counterexample: Counterexample) -> Checked {
        Checked::refuted(counterexample, Evidence::Computed, "A table of the true values shows it.".into())
    }

    fn refuted(counterexample: Counterexample, evidence: Evidence, reason: String) -> Checked {
        Checked { counterexample: Some(counterexample), checked_to: None, evidence, reason }
    }
}
