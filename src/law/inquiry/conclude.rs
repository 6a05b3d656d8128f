//! An inquiry on its own, with no exact method to race: how long it goes on, and what it settles for.

use super::{Inquiry, SHORT_FORMULA};
use crate::base::{Error, ErrorKind, Evidence, Result};
use crate::exact::Method;
use crate::law::prove::automatic::{self, Verdict};
use crate::law::prove::{Certificate, theorems};
use crate::law::{Known, find};
use crate::rules::{Formula, Position};

const FIRST_TURN: u64 = 1 << 17;
const RUNS_STEPS: u64 = 1 << 22;

impl<'a> Inquiry<'a> {
    /// A proved law if there is one within reach, and otherwise a conjecture. Without `guess`, proved runs
    /// are preferred to a conjecture, although they end.
    pub fn conclude(mut self, guess: bool) -> Result<Known<'a>> {
        let found = match self.runs()? {
            Some(runs) => self.beyond(runs, guess).map(Some),
            None => self.pursue(),
        };
        let error = match (found, self.fault.clone()) {
            (Ok(Some(known)), _) if self.question.asked.is_empty() => return self.shortened(known),
            (Ok(Some(known)), _) => return Ok(known),
            (Ok(None), Some(fault)) if self.question.asked.is_empty() => return Err(fault),
            (Ok(None), _) => Error::new(ErrorKind::NoAnswer, "no law was found"),
            (Err(error), _) => error,
        };
        Err(self.facts().fold(error, |error, fact| error.known(|| fact)))
    }

    /// A law for all heaps if one is soon found, and otherwise the runs. A guess must give every run's ends.
    fn beyond(&mut self, mut runs: Known<'a>, guess: bool) -> Result<Known<'a>> {
        let found = self.briefly(Inquiry::pursue)?;
        let Some(mut known) = found.or_else(|| self.take_guess()) else { return Ok(runs) };
        if !guess && known.evidence() == Evidence::Conjectured {
            return Ok(runs);
        }
        let mut heap = self.question.from.clone();
        while known.evidence() == Evidence::Conjectured
            && runs.proved_to().is_some_and(|last| heap <= *last)
            && let Some(last) = runs.law().stretch_at(&heap)?.and_then(|run| run.last)
        {
            for end in [heap, last.clone()].map(Position::Heap) {
                if known.law().value(&end)? != runs.law().value(&end)? {
                    return Ok(runs);
                }
            }
            heap = last + 1;
        }
        Ok(known)
    }

    /// Looks for a better law than one in hand, for a small share of the budget.
    fn briefly(&mut self, look: impl FnOnce(&mut Self) -> Result<Option<Known<'a>>>) -> Result<Option<Known<'a>>> {
        let budget = self.context.budget();
        match budget.leaving_time(|| budget.attempt(budget.patience() / 2, || look(self))) {
            Err(error) if error.kind() == ErrorKind::OutOfMemory => Ok(None),
            found => Ok(found?.flatten().flatten()),
        }
    }

    /// The runs, if they are few enough to be found at once.
    pub(in crate::law) fn runs(&mut self) -> Result<Option<Known<'a>>> {
        let Some(mut runs) = self.runs.take() else { return Ok(None) };
        match self.context.budget().attempt(RUNS_STEPS, || runs.seek()) {
            Err(error) if error.is_bad_input() || error.kind() == ErrorKind::OutOfMemory => Ok(None),
            found => Ok(found?.flatten()),
        }
    }

    fn pursue(&mut self) -> Result<Option<Known<'a>>> {
        let (budget, mut steps) = (self.context.budget(), FIRST_TURN);
        if let Some(known) = self.at_once()? {
            return Ok(Some(known));
        }
        let mut turns = |inquiry: &mut Self, goes_on: &dyn Fn(&Self) -> bool| {
            while inquiry.is_open() && goes_on(inquiry) {
                steps = steps.saturating_mul(2);
                if let Some(known) = inquiry.turn(steps)? {
                    return Ok(Some(known));
                }
            }
            Ok(None)
        };
        while self.is_open() {
            if let Some(known) = turns(self, &|it| !it.has_guess())? {
                return Ok(Some(known));
            }
            let is_patient = |it: &Self| it.has_guess() && it.spent < 2 * budget.patience();
            if let Some(known) = budget.leaving_time(|| turns(self, &is_patient))?.flatten() {
                return Ok(Some(known));
            }
            if self.has_guess() {
                break;
            }
        }
        Ok(self.take_guess())
    }

    /// The law that the rule's shape gives, if it answers the question. With no position asked about,
    /// it must reach beyond any table.
    pub(in crate::law) fn at_once(&self) -> Result<Option<Known<'a>>> {
        let (rules, asked) = (self.context.rules(), &self.question.asked);
        let is_on_heaps =
            rules.start.is_empty() && rules.main_pattern().fits(None) && asked.iter().all(|it| it.as_heap().is_some());
        let known =
            if self.uses_shape && is_on_heaps { theorems::at_once(self.context, self.question.top())? } else { None };
        // The losing set's period may be shorter than that of the values, and another prover finds it.
        let is_whole = |known: &Known| {
            known.proved_to().is_none_or(|last| *last >= 1 << 62)
                && (known.subject() == self.question.subject || known.periodicity().is_none())
        };
        Ok(known.filter(|known| !asked.is_empty() || is_whole(known)))
    }

    /// An automaton's own formula is a table of its states. A finder may have one that reads better.
    fn shortened(mut self, mut known: Known<'a>) -> Result<Known<'a>> {
        let (context, budget) = (self.context, self.context.budget());
        let Some(Certificate::Automata(automaton)) = known.certificate() else { return Ok(known) };
        let length = known.law().describe()?.formula.map_or(usize::MAX, |formula| formula.printed_length());
        let shorter = |inquiry: &mut Self| {
            inquiry.finders = find::seekers(context, &inquiry.question)?;
            while length > SHORT_FORMULA && !inquiry.finders.is_empty() {
                let Some(mut guess) = inquiry.first_found(false, u64::MAX)? else { break };
                let Some(tree) = guess.law().describe()?.formula.filter(|it| it.printed_length() < length) else {
                    continue;
                };
                let formula = Formula::built(context.rules(), &tree, budget)?;
                if let Verdict::Proved(shorter) =
                    automatic::decide_by(context, &automaton, &formula, &inquiry.question)?
                {
                    return Ok(Some(shorter));
                }
            }
            Ok(None)
        };
        Ok(self.briefly(shorter)?.unwrap_or(known))
    }
}
