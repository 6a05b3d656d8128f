//! The search for one law: provers and finders take turns, and a guess goes to the prover.

mod conclude;
mod seeker;

pub(crate) use seeker::{Question, Seeker};

use super::prove::automatic::{self, Verdict};
use super::prove::theorems;
use super::{Known, Subject, falsify, find};
use crate::base::{Error, ErrorKind, Evidence, Result};
use crate::exact::{Context, Method};
use crate::rules::Formula;

/// A formula of this many bytes is not worth replacing.
const SHORT_FORMULA: usize = 120;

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
    /// The falsifier has made its long attack.
    is_tested: bool,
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
        !self.provers.is_empty() || self.guess.as_ref().map_or(!self.finders.is_empty(), |it| !it.is_tested)
    }

    pub fn take_guess(&mut self) -> Option<Known<'a>> {
        self.guess.take().map(|guess| guess.known)
    }

    pub fn facts(&self) -> impl Iterator<Item = String> {
        let at_work = self.provers.iter().chain(&self.finders).filter_map(|seeker| seeker.reach());
        let fault = self.fault.iter().map(|fault| format!("the rule fails at a smaller position: {}", fault.message()));
        self.facts.iter().cloned().chain(at_work).chain(fault)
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
        if let Some(flaw) = falsify::flaw(self.context, &mut known, &self.question)? {
            self.drop_guess(&flaw);
            return Ok(());
        }
        let (rules, budget) = (self.context.rules(), self.context.budget());
        let tree = known.law().describe()?.formula;
        if let Some(tree) = &tree
            && !self.question.asked.is_empty()
            && tree.printed_length() <= SHORT_FORMULA
        {
            let says = if known.subject() == Subject::Values { "The value is" } else { "A position is lost if" };
            known.headline = format!("{says} `{tree}`. ");
        }
        let formula = tree.map(|tree| Formula::built(rules, &tree, budget));
        self.guess = Some(Guess { known, undecided: formula.transpose()?, is_tested: false });
        Ok(())
    }

    fn drop_guess(&mut self, flaw: &str) {
        self.facts.push(format!("a law that fitted the table was dropped: {flaw}"));
        self.guess = None;
    }

    fn attack_at_length(&mut self) -> Result<()> {
        let Some(Guess { known, is_tested: is_tested @ false, .. }) = &mut self.guess else { return Ok(()) };
        match falsify::late_flaw(self.context, known, &self.question)? {
            Some(flaw) => self.drop_guess(&flaw),
            None => *is_tested = true,
        }
        Ok(())
    }

    fn decide(&mut self, steps: u64) -> Result<Option<Known<'a>>> {
        let Some(Guess { undecided, .. }) = &mut self.guess else { return Ok(None) };
        let Some(formula) = undecided else { return self.attack_at_length().map(|()| None) };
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
