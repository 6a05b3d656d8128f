//! Which method answers a question.
//!
//! A law that follows from the rule's shape always wins. Otherwise the methods race.

mod race;

use crate::base::{Error, Evidence, Result};
use crate::exact::{Context, Method, NimValue};
use crate::law::prove::theorems;
use crate::law::{Known, Subject};
use crate::number::Int;
use crate::rules::Position;
use race::Race;

pub(super) type Chosen<'a> = Box<dyn Method + 'a>;

/// What is asked, and what would do as an answer.
#[derive(Clone, Copy)]
pub(super) struct Ask<'p> {
    pub typed: &'p [&'p Position],
    pub in_play: &'p [&'p Position],
    /// The largest of the positions in play, if all are heaps.
    pub top: Option<&'p Int>,
    /// The weakest evidence that will do; `Computed` rules out all laws.
    pub weakest: Evidence,
    /// There is one position, on its own, so its outcome decides the winner.
    pub is_lone: bool,
    /// All winning moves are to be found afterwards, which may take longer than the answer.
    pub needs_all_moves: bool,
}

pub(super) enum Source<'a> {
    Exact(Chosen<'a>),
    Law(Known<'a>),
}

pub(super) struct Answer<'a> {
    pub source: Source<'a>,
    pub values: Vec<NimValue>,
    pub subject: Subject,
}

impl Answer<'_> {
    pub fn is_guess(&self) -> bool {
        matches!(&self.source, Source::Law(known) if known.evidence() == Evidence::Conjectured)
    }
}

impl<'a> Source<'a> {
    pub fn method(&mut self) -> &mut (dyn Method + 'a) {
        match self {
            Source::Exact(method) => &mut **method,
            Source::Law(known) => known,
        }
    }
}

/// The true values of positions in play, and the method that found them. `top` is the largest of
/// them, if all are heaps.
pub(super) fn values<'a>(
    context: Context<'a>,
    positions: &[&Position],
    top: Option<&Int>,
    use_laws: bool,
) -> Result<(Chosen<'a>, Vec<NimValue>)> {
    let weakest = if use_laws { Evidence::Proved } else { Evidence::Computed };
    let ask = Ask { typed: positions, in_play: positions, top, weakest, is_lone: false, needs_all_moves: false };
    answer(context, ask).map(|Answer { source, values, .. }| match source {
        Source::Exact(method) => (method, values),
        Source::Law(known) => (Box::new(known) as _, values),
    })
}

pub(super) fn answer<'a>(context: Context<'a>, ask: Ask) -> Result<Answer<'a>> {
    if ask.weakest > Evidence::Computed
        && ask.top.is_some()
        && let Some(known) = theorems::at_once(context, ask.top)?
    {
        return by_law(known, Ask { typed: ask.in_play, ..ask });
    }
    let mut race = Race::new(context, ask);
    match race.run() {
        Ok(answer) => Ok(answer),
        Err(error) if error.is_bad_input() => Err(error),
        Err(error) => Err(race.facts().into_iter().fold(error, Error::note)),
    }
}

fn by_law<'a>(mut known: Known<'a>, ask: Ask) -> Result<Answer<'a>> {
    let mut values = Vec::with_capacity(ask.typed.len());
    for (typed, in_play) in ask.typed.iter().zip(ask.in_play) {
        let unknown = || format!("the value of {} is not known", typed.brief());
        values.push(known.value_of(typed, in_play).map_err(|error| error.known(unknown))?);
    }
    Ok(Answer { subject: known.subject(), source: Source::Law(known), values })
}
