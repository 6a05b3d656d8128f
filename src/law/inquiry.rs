//! The search for one law: provers and finders take turns, and a guess goes to the prover.

use super::prove::automatic::{self, Verdict};
use super::prove::{Certificate, theorems};
use super::{Known, Subject, find, spot_check};
use crate::base::{Error, ErrorKind, Evidence, Result, Source};
use crate::exact::{Context, Method};
use crate::number::Int;
use crate::rules::{Formula, Position};

const FIRST_TURN: u64 = 1 << 17;
const RUNS_STEPS: u64 = 1 << 22;
/// A formula of this many bytes is not worth replacing.
const SHORT_FORMULA: usize = 120;

/// Which law is wanted.
#[derive(Clone, Debug)]
pub(crate) struct Question {
    pub subject: Subject,
    /// The typed positions that it must cover. With none, it must cover them all.
    pub asked: Vec<Position>,
    /// It need not hold at typed positions with a number below this.
    pub from: Int,
}

impl Question {
    pub fn new(subject: Subject, asked: Vec<Position>) -> Question {
        Question { subject, asked, from: Int::ZERO }
    }

    /// The greatest number of the positions asked about.
    pub fn top(&self) -> Option<&Int> {
        self.asked.iter().flat_map(Position::coordinates).max()
    }
}

/// A prover or a finder at work.
pub(crate) trait Seeker<'a> {
    /// The next law, or `None` when it has no more. After running out of steps it is called again
    /// with twice as many, so it may either carry on or start again.
    fn seek(&mut self) -> Result<Option<Known<'a>>>;

    /// How many times as long as the others' its turns are.
    fn share(&self) -> u64 {
        1
    }

    /// Whether it tabulates the asked heaps as fast as a table would, and gives them as a computed
    /// law if it gets there without a proof.
    fn is_a_table(&self) -> bool {
        false
    }

    /// What it tried and how far it came, as a clause, for when there is no answer.
    fn reach(&self) -> Option<String>;
}

type Seekers<'a> = Vec<Box<dyn Seeker<'a> + 'a>>;

pub(crate) struct Inquiry<'a> {
    context: Context<'a>,
    question: Question,
    provers: Seekers<'a>,
    finders: Seekers<'a>,
    /// The runs up to a far heap: computed, and so the last resort where a law for all heaps is wanted.
    runs: Option<Box<dyn Seeker<'a> + 'a>>,
    guess: Option<Guess<'a>>,
    /// What the seekers that are finished have to say.
    facts: Vec<String>,
    /// The first fault of the rule that a seeker met. Play from the asked positions may not reach it.
    fault: Option<Error>,
    /// A law that follows from the rule's shape at once will do.
    uses_shape: bool,
    spent: u64,
}

struct Guess<'a> {
    known: Known<'a>,
    /// Its formula, until the prover has had its say.
    undecided: Option<Formula>,
}

impl<'a> Inquiry<'a> {
    pub fn new(context: Context<'a>, question: Question) -> Result<Self> {
        let mut inquiry = Inquiry::of_theorems(context, question)?;
        inquiry.provers.extend(automatic::seekers(context, &inquiry.question)?);
        inquiry.finders = find::seekers(context, &inquiry.question)?;
        Ok(inquiry)
    }

    pub(super) fn of_theorems(context: Context<'a>, question: Question) -> Result<Self> {
        let runs = question.asked.is_empty().then(|| theorems::by_runs(context, &question)).flatten();
        Ok(Inquiry { runs, ..Inquiry::with(context, theorems::seekers(context, &question)?, Vec::new(), question) })
    }

    /// Whatever law it concludes with is an automaton.
    pub fn of_automata(context: Context<'a>, question: Question) -> Result<Self> {
        Ok(Inquiry {
            uses_shape: false,
            ..Inquiry::with(context, automatic::seekers(context, &question)?, Vec::new(), question)
        })
    }

    /// For the losing set, beside an inquiry into the values that runs the theorems' tables already.
    pub fn without_theorems(context: Context<'a>, question: Question) -> Result<Self> {
        Ok(Inquiry::with(
            context,
            automatic::seekers(context, &question)?,
            find::seekers(context, &question)?,
            question,
        ))
    }

    fn with(context: Context<'a>, provers: Seekers<'a>, finders: Seekers<'a>, question: Question) -> Self {
        Inquiry {
            context,
            question,
            provers,
            finders,
            runs: None,
            guess: None,
            facts: Vec::new(),
            fault: None,
            uses_shape: true,
            spent: 0,
        }
    }

    /// A proved law if there is one within reach, and otherwise a conjecture, unless `strict`.
    pub fn conclude(mut self, strict: bool) -> Result<Known<'a>> {
        let budget = self.context.budget();
        let runs = self.runs()?;
        let found = match runs {
            Some(runs) => Ok(budget
                .leaving_time(|| budget.attempt(budget.allowance() / 8, || self.pursue(true)))?
                .flatten()
                .flatten()
                .or(Some(runs))),
            None => self.pursue(strict),
        };
        let error = match (found, self.fault.take()) {
            (Ok(Some(known)), _) if self.question.asked.is_empty() => return self.shortened(known),
            (Ok(Some(known)), _) => return Ok(known),
            (Ok(None), Some(fault)) if self.question.asked.is_empty() => return Err(fault),
            (Ok(None), _) if self.has_guess() => {
                Error::new(ErrorKind::NoAnswer, "the law is only conjectured").cure("leave out `--strict` to see it")
            }
            (Ok(None), _) => Error::new(ErrorKind::NoAnswer, "no law was found"),
            (Err(error), _) => error,
        };
        Err(self.facts().fold(error, |error, fact| error.known(|| fact)))
    }

    /// The runs, if they are few enough to be found at once.
    pub(super) fn runs(&mut self) -> Result<Option<Known<'a>>> {
        let Some(mut runs) = self.runs.take() else { return Ok(None) };
        match self.context.budget().attempt(RUNS_STEPS, || runs.seek()) {
            Err(error) if error.is_bad_input() || error.kind() == ErrorKind::OutOfMemory => Ok(None),
            found => Ok(found?.flatten()),
        }
    }

    fn pursue(&mut self, strict: bool) -> Result<Option<Known<'a>>> {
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
            if let Some(known) = turns(self, &|it| strict || !it.has_guess())? {
                return Ok(Some(known));
            }
            let is_patient = |it: &Self| it.has_guess() && it.spent < budget.allowance() / 4;
            if let Some(known) = budget.leaving_time(|| turns(self, &is_patient))?.flatten() {
                return Ok(Some(known));
            }
            if !strict && self.has_guess() {
                break;
            }
        }
        Ok(if strict { None } else { self.take_guess() })
    }

    /// The law that the rule's shape gives, if it answers the question. With no position asked about,
    /// it must reach beyond any table.
    pub(super) fn at_once(&self) -> Result<Option<Known<'a>>> {
        let (rules, asked) = (self.context.rules(), &self.question.asked);
        let is_on_heaps =
            rules.start.is_empty() && rules.main_pattern().fits(None) && asked.iter().all(|it| it.as_heap().is_some());
        let known =
            if self.uses_shape && is_on_heaps { theorems::at_once(self.context, self.question.top())? } else { None };
        // The losing set's period may be shorter than that of the values, and another prover finds it.
        let is_whole = |known: &Known| {
            known.proved_to().is_none_or(|last| *last >= 1 << 62)
                && (known.subject == self.question.subject || known.law.periodicity().is_none())
        };
        Ok(known.filter(|known| !asked.is_empty() || is_whole(known)))
    }

    /// An automaton's own formula is a table of its states. A finder may have one that reads better.
    fn shortened(mut self, mut known: Known<'a>) -> Result<Known<'a>> {
        let (context, budget) = (self.context, self.context.budget());
        let Some(Certificate::Automata(automaton)) = known.law.certificate() else { return Ok(known) };
        let length = known.law.describe()?.formula.map_or(usize::MAX, |formula| formula.len());
        let shorter = || {
            self.provers.clear();
            self.finders = find::seekers(context, &self.question)?;
            while length > SHORT_FORMULA && !self.finders.is_empty() {
                let Some(mut guess) = self.first_found(false, u64::MAX)? else { break };
                let Some(text) = guess.law.describe()?.formula.filter(|text| text.len() < length) else { continue };
                let formula = Formula::of(context.rules(), Source::new(None, &text), budget)?;
                if let Verdict::Proved(shorter) = automatic::decide_by(context, &automaton, &formula, &self.question)? {
                    return Ok(Some(shorter));
                }
            }
            Ok(None)
        };
        match budget.leaving_time(|| budget.attempt(budget.allowance() / 16, shorter)) {
            Err(error) if error.kind() == ErrorKind::OutOfMemory => Ok(known),
            shorter => Ok(shorter?.flatten().flatten().unwrap_or(known)),
        }
    }

    /// The steps that it has taken.
    pub fn spent(&self) -> u64 {
        self.spent
    }

    pub fn has_table(&self) -> bool {
        self.provers.iter().any(|prover| prover.is_a_table())
    }

    pub fn has_guess(&self) -> bool {
        self.guess.is_some()
    }

    /// Whether another turn could bring a guess or a proof.
    pub fn is_open(&self) -> bool {
        !self.provers.is_empty() || self.guess.as_ref().map_or(!self.finders.is_empty(), |it| it.undecided.is_some())
    }

    pub fn take_guess(&mut self) -> Option<Known<'a>> {
        self.guess.take().map(|guess| guess.known)
    }

    pub fn facts(&self) -> impl Iterator<Item = String> {
        let at_work = self.provers.iter().chain(&self.finders).filter_map(|seeker| seeker.reach());
        self.facts.iter().cloned().chain(at_work)
    }

    /// Gives every seeker its share of about `steps`, and returns a law as soon as one is proved.
    pub fn turn(&mut self, steps: u64) -> Result<Option<Known<'a>>> {
        let before = self.context.budget().spent();
        let outcome = self.seek(steps);
        self.spent += self.context.budget().spent() - before;
        outcome
    }

    fn seek(&mut self, steps: u64) -> Result<Option<Known<'a>>> {
        if let Some(proved) = self.first_found(true, steps)? {
            return Ok(Some(proved));
        }
        match if self.guess.is_none() { self.first_found(false, steps)? } else { None } {
            Some(known) if known.evidence() == Evidence::Conjectured => self.consider(known)?,
            Some(known) => return Ok(Some(known)),
            None => {}
        }
        self.decide(steps)
    }

    fn first_found(&mut self, by_provers: bool, steps: u64) -> Result<Option<Known<'a>>> {
        let seekers = if by_provers { &mut self.provers } else { &mut self.finders };
        let mut index = 0;
        while let Some(seeker) = seekers.get_mut(index) {
            match self.context.budget().attempt(steps.saturating_mul(seeker.share()), || seeker.seek()) {
                Ok(Some(Some(known))) => return Ok(Some(known)),
                Ok(None) => {
                    index += 1;
                    continue;
                }
                Ok(Some(None)) => {}
                Err(error) if error.is_bad_input() => drop(self.fault.get_or_insert(error)),
                Err(error) if error.kind() == ErrorKind::OutOfMemory => self.facts.push(error.message().into()),
                Err(error) => return Err(error),
            }
            self.facts.extend(seekers.remove(index).reach());
        }
        Ok(None)
    }

    fn consider(&mut self, mut known: Known<'a>) -> Result<()> {
        if let Some(flaw) = spot_check::flaw(self.context, &mut known, &self.question)? {
            self.facts.push(format!("a law that fitted the table was dropped: {flaw}"));
            return Ok(());
        }
        let (rules, budget) = (self.context.rules(), self.context.budget());
        let text = known.law.describe()?.formula;
        if let Some(text) = text.as_ref().filter(|text| text.len() <= SHORT_FORMULA && !self.question.asked.is_empty())
        {
            let says = if known.subject == Subject::Values { "The value is" } else { "A position is lost if" };
            known.headline = format!("{says} `{}`. ", Formula::tidied(text, budget));
        }
        let formula = text.map(|text| Formula::of(rules, Source::new(None, &text), budget));
        self.guess = Some(Guess { known, undecided: formula.transpose()? });
        Ok(())
    }

    fn decide(&mut self, steps: u64) -> Result<Option<Known<'a>>> {
        let Some(Guess { undecided: undecided @ Some(_), .. }) = &mut self.guess else { return Ok(None) };
        let Some(formula) = undecided else { return Ok(None) };
        match self.context.budget().attempt(4 * steps, || automatic::decide(self.context, formula, &self.question)) {
            Ok(None) => {}
            Ok(Some(Verdict::Proved(known))) => return Ok(Some(known)),
            Ok(Some(Verdict::Refuted(position))) => {
                self.facts.push(format!("a law that fitted the table is wrong at {}", position.brief()));
                self.guess = None;
            }
            Ok(Some(Verdict::OutOfReach(_))) => *undecided = None,
            Err(error) if error.kind() == ErrorKind::OutOfMemory => *undecided = None,
            Err(error) => return Err(error),
        }
        Ok(None)
    }
}
