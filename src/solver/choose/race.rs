//! There is no telling in advance whether a rule has few runs, reaches few positions, needs a whole
//! table or has a law. So the methods take turns, each turn twice as long as the last and carrying on
//! from it, which costs a small multiple of the best one.
//!
//! A lesser answer may come first: a conjecture, or an outcome without the value. It is kept in
//! hand for as long as a better one is likely within the budget.

use super::{Answer, Ask, Chosen, Source, by_law};
use crate::base::{Error, ErrorKind, Evidence, Result};
use crate::exact::table::{Tabulated, Tabulator};
use crate::exact::{Context, NimValue, Runs, Searched, by_signature, outcome_methods};
use crate::law::{Inquiry, Question, Subject};
use crate::solver::forecast;

/// The steps of the first turn: a fraction of a millisecond.
const FIRST_TURN: u64 = 1 << 16;
/// Most questions are answered before turns of these lengths, and so never pay for choosing a
/// kernel, looking for a law or making a forecast.
const TABLE_JOINS: u64 = FIRST_TURN;
const LAWS_JOIN: u64 = FIRST_TURN << 3;
const FORECAST: u64 = LAWS_JOIN << 2;
/// A method that is not expected to finish has turns this many times as short, in case it does.
const HOPELESS: u64 = 4;
/// A table's turns are this many times as long: if it is needed, nothing else can finish.
const TABLE_SHARE: u64 = 16;
const LONG_TABLE: i64 = 1 << 20;
/// The heaps that a quick kernel tabulates within the default budget.
const TABLE_REACH: i64 = 1 << 28;

struct Contender<'a> {
    method: Chosen<'a>,
    subject: Subject,
    share: u64,
    /// It is the plain search, of which a forecast is made.
    is_search: bool,
    spent: u64,
    values: Vec<NimValue>,
}

pub(super) struct Race<'a, 'p> {
    context: Context<'a>,
    ask: Ask<'p>,
    /// The best that can be had: values, or in misère play outcomes.
    wanted: Subject,
    steps: u64,
    contenders: Vec<Contender<'a>>,
    /// One for what is wanted, and perhaps one for the outcome alone.
    inquiries: Vec<Inquiry<'a>>,
    /// An outcome that is sure, where the value is wanted too.
    outcome: Option<Answer<'a>>,
    /// The steps that the search is expected to need, once that has been asked.
    search_steps: Option<f64>,
    given_up: Vec<String>,
    out_of_memory: Option<Error>,
}

impl<'a, 'p> Race<'a, 'p> {
    pub fn new(context: Context<'a>, ask: Ask<'p>) -> Self {
        let mut race = Race {
            context,
            ask,
            wanted: if context.rules().misere { Subject::Losing } else { Subject::Values },
            steps: FIRST_TURN,
            contenders: Vec::new(),
            inquiries: Vec::new(),
            outcome: None,
            search_steps: None,
            given_up: Vec::new(),
            out_of_memory: None,
        };
        if let Some(runs) = ask.top.and_then(|top| Runs::new(context, top)) {
            race.enter(Box::new(runs), race.wanted, 1);
        }
        race.enter(Box::new(Searched::top_down(context)), race.wanted, 1);
        race.contenders.last_mut().into_iter().for_each(|search| search.is_search = true);
        race
    }

    fn enter(&mut self, method: Chosen<'a>, subject: Subject, share: u64) {
        self.contenders.push(Contender { method, subject, share, is_search: false, spent: 0, values: Vec::new() });
    }

    pub fn run(&mut self) -> Result<Answer<'a>> {
        while !self.has_lesser_answer() {
            if let Some(answer) = self.round()? {
                return Ok(answer);
            }
            let is_over = self.contenders.is_empty() && !self.inquiries.iter().any(Inquiry::is_open);
            if let Some(error) = self.out_of_memory.take_if(|_| is_over && self.steps > LAWS_JOIN) {
                return self.lesser_answer()?.ok_or(error);
            }
        }
        let better = self.context.budget().leaving_time(|| {
            while self.is_worth_waiting() {
                if let Some(answer) = self.round()? {
                    return Ok(Some(answer));
                }
            }
            Ok(None)
        })?;
        // The prover may have refuted the guess that was in hand.
        match better.flatten() {
            Some(answer) => Ok(answer),
            None => self.lesser_answer()?.map_or_else(|| self.run(), Ok),
        }
    }

    /// One turn for each. It gives an answer only if none could be better.
    fn round(&mut self) -> Result<Option<Answer<'a>>> {
        let mut index = 0;
        while index < self.contenders.len() {
            match self.turn(index) {
                Ok(false) => index += 1,
                Ok(true) => {
                    let Contender { method, values, subject, .. } = self.contenders.remove(index);
                    let answer = Answer { source: Source::Exact(method), values, subject };
                    return Ok(self.unless_lesser(answer));
                }
                Err(error) if error.kind() == ErrorKind::OutOfMemory => {
                    self.given_up.extend(self.contenders.remove(index).method.reach());
                    self.out_of_memory = Some(error);
                }
                Err(error) => return Err(error),
            }
        }
        // A period is worth more than a long table: it also finds moves without listing them.
        let is_long = self.ask.top.is_some_and(|top| *top > LONG_TABLE);
        if self.steps == if is_long { LAWS_JOIN } else { TABLE_JOINS } {
            self.enter_tables()?;
        }
        match self.steps {
            LAWS_JOIN => self.enter_laws()?,
            FORECAST => self.search_steps = Some(forecast::search_steps(self.context, self.ask.typed)?),
            _ => {}
        }
        self.steps = self.steps.saturating_mul(2);
        for index in 0..self.inquiries.len() {
            if let Some(known) = self.inquiries[index].turn(self.steps / 2)? {
                return by_law(known, self.ask).map(|answer| self.unless_lesser(answer));
            }
        }
        Ok(None)
    }

    /// Tells whether the contender has finished.
    fn turn(&mut self, index: usize) -> Result<bool> {
        let budget = self.context.budget();
        let (may_finish, contender) = (self.may_finish(index, 4 * budget.allowance()), &mut self.contenders[index]);
        let steps = if may_finish { self.steps.saturating_mul(contender.share) } else { self.steps / HOPELESS };
        let (Contender { method, values, spent, .. }, before) = (contender, budget.spent());
        let outcome = budget.attempt(steps, || {
            values.reserve(self.ask.in_play.len() - values.len());
            let mut rest = self.ask.in_play[values.len()..].iter();
            rest.try_for_each(|position| method.value(position).map(|value| values.push(value)))
        });
        *spent += budget.spent() - before;
        outcome.map(|finished| finished.is_some())
    }

    /// Whether a contender may finish within about `steps` in all, for all that is known.
    fn may_finish(&self, index: usize, steps: u64) -> bool {
        let Contender { method, spent, is_search, .. } = &self.contenders[index];
        match method.progress() {
            Some(done) => *spent as f64 <= done * steps as f64,
            None => !is_search || self.search_steps.is_none_or(|needed| needed <= steps as f64),
        }
    }

    fn unless_lesser(&mut self, answer: Answer<'a>) -> Option<Answer<'a>> {
        if answer.subject == self.wanted {
            return Some(answer);
        }
        self.outcome = Some(answer);
        self.contenders.retain(|contender| contender.subject == self.wanted);
        self.inquiries.truncate(1);
        None
    }

    fn enter_tables(&mut self) -> Result<()> {
        let (context, Ask { in_play, top, .. }) = (self.context, self.ask);
        if let Some(method) = top.map(|_| by_signature(context)).transpose()?.flatten() {
            self.enter(method, self.wanted, TABLE_SHARE);
        }
        let length = in_play.first().and_then(|position| position.length());
        let numbers = || in_play.iter().flat_map(|position| position.coordinates());
        let top_of_box = top.or_else(|| numbers().max().filter(|_| in_play.iter().all(|it| it.length() == length)));
        match top_of_box.map(|top| Tabulator::new(context, top, length)).transpose()?.flatten() {
            Some(tabulator) => self.enter(Box::new(Tabulated::new(tabulator, context)), self.wanted, TABLE_SHARE),
            None if top.is_some() => self.enter(Box::new(Searched::bottom_up(context)), self.wanted, TABLE_SHARE),
            None => {}
        }
        Ok(())
    }

    fn enter_laws(&mut self) -> Result<()> {
        let (context, Ask { typed, in_play, weakest, is_lone, .. }) = (self.context, self.ask);
        if is_lone {
            for (method, share) in outcome_methods(context, in_play[0])? {
                self.enter(method, Subject::Losing, share);
            }
        }
        if weakest == Evidence::Computed {
            return Ok(());
        }
        let question = |subject| Question::new(subject, typed.iter().copied().cloned().collect());
        self.inquiries.push(Inquiry::new(context, question(self.wanted))?);
        if self.inquiries[0].has_table() {
            self.contenders.retain(|it| it.subject != self.wanted || it.method.progress().is_none());
        }
        if is_lone && self.wanted == Subject::Values {
            self.inquiries.push(Inquiry::without_theorems(context, question(Subject::Losing))?);
        }
        Ok(())
    }

    fn has_lesser_answer(&self) -> bool {
        self.outcome.is_some()
            || (self.ask.weakest == Evidence::Conjectured && self.inquiries.iter().any(Inquiry::has_guess))
    }

    fn lesser_answer(&mut self) -> Result<Option<Answer<'a>>> {
        if self.outcome.is_some() || !self.has_lesser_answer() {
            return Ok(self.outcome.take());
        }
        self.inquiries.iter_mut().find_map(Inquiry::take_guess).map(|known| by_law(known, self.ask)).transpose()
    }

    fn is_worth_waiting(&self) -> bool {
        let (budget, spent) = (self.context.budget(), self.inquiries.iter().map(Inquiry::spent).sum::<u64>());
        // A proof is worth more patience than the value of a position whose outcome is sure.
        let patience = budget.patience() / if self.outcome.is_some() { 4 } else { 1 };
        if self.outcome.is_some() && self.ask.needs_all_moves && budget.spent() > budget.allowance() / 8 {
            return false;
        }
        let is_in_reach = self.ask.top.is_some_and(|top| *top < TABLE_REACH);
        let is_promising = |(index, contender): (usize, &Contender)| match contender.is_search
            || contender.method.progress().is_some()
        {
            true => self.may_finish(index, contender.spent.saturating_add(budget.steps_left().saturating_mul(2))),
            false => contender.spent < patience / 4,
        };
        self.steps <= FORECAST
            || self.inquiries.iter().any(|it| it.is_open() && (spent < patience || (is_in_reach && it.has_table())))
            || self.contenders.iter().enumerate().any(is_promising)
    }

    pub fn facts(&self) -> Vec<String> {
        let mut facts = self.given_up.clone();
        facts.extend(self.contenders.iter().filter_map(|contender| contender.method.reach()));
        for fact in self.inquiries.iter().flat_map(Inquiry::facts) {
            if !facts.contains(&fact) {
                facts.push(fact);
            }
        }
        if self.inquiries.iter().any(Inquiry::has_guess) {
            facts.push("a law fits the table, but it is only conjectured".into());
        }
        let known = self.contenders.iter().map(|contender| contender.values.len()).max().unwrap_or(0);
        facts.extend(self.ask.in_play.get(known).map(|stuck| format!("the value of {} is not known", stuck.brief())));
        facts
    }
}
