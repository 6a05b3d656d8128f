//! Where the values of a whole range come from: a table or a sieve if it can finish, and otherwise a
//! law. The search for the law gets its turns between slices of the other.

use super::too_large;
use crate::base::{Error, ErrorKind, Result};
use crate::exact::{Context, Sieved};
use crate::law::prove::theorems;
use crate::law::{Inquiry, Known, Question, Subject};
use crate::solver::{Filling, Game, Table, TableRange};

/// A range this short is tabulated without a look for a law.
const SHORT: u64 = 1 << 12;
/// The steps of a slice of the sieve.
const SLICE: u64 = 1 << 24;
/// Work that seems to need so many times the budget is given up even if there is no law.
const HOPELESS: f64 = 16.0;

pub(super) enum Source<'a> {
    Table(Table),
    /// Swept to the end. Its box starts at 0.
    Sieve(Box<Sieved<'a>>),
    Law(Known<'a>),
}

impl<'a> Source<'a> {
    pub fn of(context: Context<'a>, range: &TableRange, guess: bool) -> Result<Source<'a>> {
        let (rules, budget, corner) = (context.rules(), context.budget(), range.corner());
        let (is_started, is_plain) = (range.is_started(rules), range.top(rules).is_some());
        if is_plain
            && range.count() > SHORT
            && let Some(known) = theorems::at_once(context, Some(&range.numbers.last))?
        {
            return Ok(Source::Law(known));
        }
        // A law that is asked about the last heap covers those below it.
        let asked = (is_plain && rules.admits_every_heap()).then(|| corner.clone()).into_iter().collect();
        let subject = if range.outcomes { Subject::Losing } else { Subject::Values };
        let question = Question { from: range.numbers.first.clone(), ..Question::new(subject, asked) };
        let mut rival =
            Rival { context, question, guess, inquiry: None, proved: None, steps: SLICE / 8, mark: (0.0, 0) };

        let sieved = if range.outcomes && !is_started { Sieved::new(context, &corner)? } else { None };
        let exact = match sieved {
            Some(sieved) => rival.against_sieve(sieved),
            None if range.count() <= budget.allowance() => rival.against_table(range),
            None => Ok(None),
        };
        let size =
            || format!("the range has {} positions, which are too many to work out one by one", range.size().brief());
        match exact {
            Ok(Some(source)) => Ok(source),
            Err(error) if error.kind() != ErrorKind::OutOfMemory => Err(error.known(size)),
            _ => rival.conclude().map(Source::Law).map_err(|error| match error.kind() {
                ErrorKind::NoAnswer => too_large(size()).note(error.message()),
                _ => error.known(size),
            }),
        }
    }
}

/// The search for a law.
struct Rival<'a> {
    context: Context<'a>,
    question: Question,
    guess: bool,
    inquiry: Option<Inquiry<'a>>,
    proved: Option<Known<'a>>,
    steps: u64,
    /// The share of the other work that was done when it last went on, and the steps by then.
    mark: (f64, u64),
}

impl<'a> Rival<'a> {
    fn against_sieve(&mut self, mut sieved: Sieved<'a>) -> Result<Option<Source<'a>>> {
        self.mark.1 = self.context.budget().spent();
        while self.context.budget().attempt(SLICE, || sieved.sweep())?.is_none() {
            if self.takes_over(sieved.swept_share())? {
                return Ok(None);
            }
        }
        Ok(Some(Source::Sieve(Box::new(sieved))))
    }

    fn against_table(&mut self, range: &TableRange) -> Result<Option<Source<'a>>> {
        let (game, budget, mut is_stopped) = (Game::of(self.context.rules().clone()), self.context.budget(), false);
        self.mark.1 = budget.spent();
        let mut pause = |table: &Table, is_last: bool| {
            is_stopped |= !is_last && self.takes_over(table.progress())?;
            if is_stopped { Err(Error::new(ErrorKind::NoAnswer, "the table was given up")) } else { Ok(()) }
        };
        let outcome = Filling { pause: Some(&mut pause), starts_slowly: true, ..Filling::default() }.run(
            &game,
            range.clone(),
            budget,
        );
        if is_stopped { Ok(None) } else { outcome.map(|table| Some(Source::Table(table))) }
    }

    /// Takes its turn, and tells whether the other work, of which this share is done, should stop.
    fn takes_over(&mut self, done: f64) -> Result<bool> {
        let (budget, (before, since)) = (self.context.budget(), self.mark);
        let (slice, allowance) = ((budget.spent() - since) as f64, budget.allowance() as f64);
        // A slice that shows no progress tells nothing.
        let ahead = if done > before { slice * (1.0 - done) / (done - before) } else { 0.0 };
        let is_late = budget.spent() as f64 + ahead > allowance / 2.0;
        let inquiry = match &mut self.inquiry {
            Some(inquiry) => inquiry,
            none => none.insert(Inquiry::new(self.context, self.question.clone())?),
        };
        let its_due = if ahead > allowance { 1.0 } else { 0.125 };
        if inquiry.is_open() && (inquiry.spent() as f64) < its_due * (budget.spent() as f64).min(ahead.max(slice)) {
            self.proved = inquiry.turn(self.steps)?;
            self.steps = self.steps.saturating_mul(2);
        }
        self.mark = (done, budget.spent());
        Ok(self.proved.is_some() || (is_late && self.guess && inquiry.has_guess()) || ahead > HOPELESS * allowance)
    }

    fn conclude(self) -> Result<Known<'a>> {
        match (self.proved, self.inquiry) {
            (Some(known), _) => Ok(known),
            (None, Some(inquiry)) => inquiry.conclude(self.guess),
            (None, None) => Inquiry::new(self.context, self.question)?.conclude(self.guess),
        }
    }
}
