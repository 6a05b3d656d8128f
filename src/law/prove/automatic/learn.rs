//! Guess, prove, refine. An automaton is guessed from the true values of the positions with up to
//! so many digits. If the proof fails, its least counterexample says how many digits the next table
//! needs. The numerations take turns, the one with the smallest table first.

use std::rc::Rc;

use super::arena::{Arena, Candidate};
use super::grounds::{Grounds, LARGEST_CAP};
use super::model::{Model, asked_lengths, position};
use super::proved::{Outcome, Proved};
use super::rows;
use super::table::{FIRST_DIGITS, POSITIONS, Table};
use super::within_reach;
use crate::automata::{Automaton, Numeration, Solutions, beyond};
use crate::base::Result;
use crate::exact::{Context, CutOff, Method, Searched};
use crate::law::{Known, Question, Seeker, Subject};
use crate::number::Int;
use crate::rules::Position;

/// The least steps for the proof of a new guess. A wrong guess may blow up, and a longer table is
/// then the cheaper way on. One that comes up twice gets all that it needs.
const FIRST_PROOF: u64 = 1 << 23;

/// The largest base that is tried because the rule divides by it. Four digits of it still fit in a table.
const LARGEST_BASE: usize = 45;

/// A numeration whose first table is no larger than this need not wait for its turn.
const SMALL_TABLE: u64 = 1 << 12;

/// Where heaps are divided by a larger base alone, the guesses in base 2 are mostly wrong, and costly to refute.
const HANDICAP: u64 = 1 << 10;

/// Which positions a learner sets out to cover.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    Everywhere,
    /// Those whose numbers are small where the asked tuples' are. They may have a simpler law.
    NearAsked,
}

impl Reach {
    pub(super) fn suits(self, context: Context, question: &Question) -> bool {
        let is_small = |number: &Int| *number <= i64::from(LARGEST_CAP);
        let is_small_at = |tuple: &Position, place: usize| match context.rules().symmetric {
            true => tuple.coordinates().iter().filter(|number| is_small(number)).count() > place,
            false => tuple.coordinates().get(place).is_some_and(is_small),
        };
        let width = question.asked.first().and_then(Position::length).unwrap_or(0);
        let small_places = (0..width.min(8)).filter(|place| question.asked.iter().all(|it| is_small_at(it, *place)));
        self == Reach::Everywhere || (1..width).contains(&small_places.count())
    }
}

pub(super) struct Learner<'a> {
    context: Context<'a>,
    question: Question,
    reach: Reach,
    study: Option<Study<'a>>,
    obstacle: Option<String>,
}

impl<'a> Learner<'a> {
    pub fn new(context: Context<'a>, question: Question, reach: Reach) -> Self {
        Learner { context, question, reach, study: None, obstacle: None }
    }

    fn prove(&mut self) -> Result<Known<'a>> {
        let (context, question) = (self.context, &self.question);
        let study = match &mut self.study {
            Some(study) => study,
            None => {
                let model = Rc::new(Model::with_wins(context.evaluator, &asked_lengths(context.rules(), question)?)?);
                let asked = question.asked.iter().filter(|_| self.reach == Reach::NearAsked);
                let seeds = asked.filter_map(|typed| context.evaluator.started(typed).transpose());
                self.study.insert(Study::new(
                    context,
                    &model,
                    question.subject,
                    None,
                    &seeds.collect::<Result<Vec<_>>>()?,
                )?)
            }
        };
        study.prove()?.into_known(context, question.subject, None)
    }
}

impl<'a> Seeker<'a> for Learner<'a> {
    fn seek(&mut self) -> Result<Option<Known<'a>>> {
        Ok(within_reach(self.prove())?.map_err(|obstacle| self.obstacle = Some(obstacle)).ok())
    }

    fn reach(&self) -> Option<String> {
        let reach = self.obstacle.clone().or_else(|| self.study.as_ref().map(Study::reach));
        reach.filter(|_| self.reach == Reach::Everywhere)
    }
}

/// The search for one game's automaton. After running out of steps it carries on.
pub(super) struct Study<'a> {
    grounds: Grounds,
    basis: Subject,
    oracle: Box<dyn Method + 'a>,
    attempts: Vec<Attempt<'a>>,
    /// The positions of the longest table so far.
    longest: u64,
    /// Why the last numeration was given up, if not for the length of its table.
    obstacle: Option<String>,
}

/// The work in one numeration.
struct Attempt<'a> {
    arena: Rc<Arena<'a>>,
    digits: usize,
    /// How many positions have that many digits.
    positions: u64,
    /// It waits as if its tables were so many times as long.
    handicap: u64,
    /// The guess from that many digits, until its proof has had its turn, and that turn's steps.
    pending: Option<(Candidate, u64)>,
    /// The last guess whose proof was cut short.
    undecided: Option<Candidate>,
}

impl Attempt<'_> {
    fn turn(&self) -> u64 {
        self.positions.saturating_mul(self.handicap)
    }
}

/// The numerations to try, likeliest first.
pub(super) fn numerations(model: &Model, needed: Option<Numeration>) -> Result<Vec<Numeration>> {
    let adds = model.basis(Subject::Losing) == Subject::Values;
    let mut demands = model.numeration.into_iter().chain(needed).chain(adds.then_some(Numeration::BINARY));
    if let Some(first) = demands.next() {
        return match demands.find(|other| *other != first) {
            Some(other) => Err(beyond(format!("one proof cannot use both {first} and {other}"))),
            None => Ok(vec![first]),
        };
    }
    let roots = model.divisors.iter().filter_map(Numeration::root_of).map(|(root, _)| root);
    let hinted = roots.filter(|root| root.radix() <= LARGEST_BASE);
    let mut all = vec![Numeration::BINARY];
    for numeration in hinted {
        all.extend((!all.contains(&numeration)).then_some(numeration));
    }
    // Division by a larger base is costly in Zeckendorf's system, and seldom leads there.
    if all.iter().all(|numeration| numeration.radix() <= 3) {
        all.push(Numeration::ZECKENDORF);
    }
    Ok(all)
}

impl<'a> Study<'a> {
    pub fn new(
        context: Context<'a>,
        model: &Rc<Model>,
        subject: Subject,
        needed: Option<Numeration>,
        seeds: &[Position],
    ) -> Result<Self> {
        let arenas = numerations(model, needed)?.into_iter().map(|it| Rc::new(Arena::new(model, it, context.budget())));
        let width = model.stages.iter().map(|stage| stage.length.unwrap_or(1)).max().unwrap_or(1);
        let roots = || model.divisors.iter().filter_map(Numeration::root_of).map(|(root, _)| root.radix());
        let favours_large_base =
            width == 1 && roots().any(|it| (4..=LARGEST_BASE).contains(&it)) && roots().all(|it| it != 2);
        let attempt = |arena: Rc<Arena<'a>>| {
            let positions = (arena.logic.numeration.radix() as u64).saturating_pow((FIRST_DIGITS * width) as u32);
            let positions = if positions <= SMALL_TABLE { 0 } else { positions };
            let is_unlikely = favours_large_base && arena.logic.numeration == Numeration::BINARY;
            let handicap = if is_unlikely { HANDICAP } else { 1 };
            Attempt { arena, digits: FIRST_DIGITS, positions, handicap, pending: None, undecided: None }
        };
        let attempts: Vec<Attempt> = arenas.map(attempt).collect();
        let (grounds, basis) =
            (Grounds::find(&attempts[0].arena, seeds, &context.rules().source)?, model.basis(subject));
        let oracle: Box<dyn Method> = match CutOff::new(context).filter(|_| basis == Subject::Losing) {
            Some(search) => Box::new(search),
            None => Box::new(Searched::top_down(context)),
        };
        Ok(Study { grounds, basis, oracle, attempts, longest: 0, obstacle: None })
    }

    fn reach(&self) -> String {
        let what = if self.basis == Subject::Values { "values" } else { "outcomes" };
        format!("no automaton was proved from the {what} of {} positions", self.longest)
    }

    pub fn prove(&mut self) -> Result<Proved<'a>> {
        while let Some(index) = (0..self.attempts.len()).min_by_key(|index| self.attempts[*index].turn()) {
            match within_reach(self.step(index))? {
                Ok(Some(proved)) => return Ok(proved),
                Ok(None) if self.attempts[index].positions <= POSITIONS => continue,
                Ok(None) => {}
                Err(obstacle) => self.obstacle = Some(obstacle),
            }
            self.attempts.remove(index);
        }
        Err(beyond(self.obstacle.iter().fold(self.reach(), |reach, obstacle| format!("{reach}: {obstacle}"))))
    }

    /// One table, and the proof of its guess.
    fn step(&mut self, index: usize) -> Result<Option<Proved<'a>>> {
        let (arena, mut digits) = (Rc::clone(&self.attempts[index].arena), self.attempts[index].digits);
        let budget = arena.logic.budget;
        if self.attempts[index].pending.is_none() {
            let before = budget.spent();
            let guess = self.guess(&arena, digits)?;
            self.attempts[index].pending = guess.map(|guess| (guess, FIRST_PROOF.max(2 * (budget.spent() - before))));
        }
        let attempt = &mut self.attempts[index];
        digits += 1;
        if let Some((guess, steps)) = &attempt.pending {
            let is_confirmed = attempt.undecided.as_ref() == Some(guess);
            let proof = || Proved::check(&arena, &self.grounds, guess);
            match within_reach(budget.attempt(if is_confirmed { u64::MAX } else { *steps }, proof))? {
                Ok(Some(Outcome::Holds(proved))) => return Ok(Some(proved)),
                Ok(Some(Outcome::Fails { at, .. })) => {
                    let greatest = at.coordinates().iter().max().cloned().unwrap_or(Int::ZERO);
                    digits = digits.max(arena.logic.numeration.digits(&greatest, budget)?.len());
                }
                Err(obstacle) if is_confirmed => return Err(beyond(obstacle)),
                Ok(None) | Err(_) => attempt.undecided = Some(guess.clone()),
            }
        }
        let count = |stage| Solutions::of_length(&*domain(&arena, &self.grounds, stage)?, digits, budget)?.count();
        let counts = (0..arena.model.stages.len()).map(count).collect::<Result<Vec<_>>>()?;
        // A game with few positions must still run out of tables.
        let least = 1 << (digits / 2).min(63);
        attempt.positions = counts.iter().fold(least, |total, count| count.saturating_u64().saturating_add(total));
        (attempt.digits, attempt.pending) = (digits, None);
        Ok(None)
    }

    fn guess(&mut self, arena: &Arena, digits: usize) -> Result<Option<Candidate>> {
        let mut automata = Vec::new();
        for stage in 0..arena.model.stages.len() {
            let (length, oracle) = (arena.model.stages[stage].length, &mut self.oracle);
            if self.basis == Subject::Values
                && arena.logic.numeration == Numeration::BINARY
                && let Some(guess) = rows::guess(arena, &self.grounds, stage, 1 << digits.min(30), &mut **oracle)?
            {
                automata.push(guess);
                continue;
            }
            let table = Table::new(&arena.logic, &*domain(arena, &self.grounds, stage)?, digits, |mut numbers| {
                if arena.model.symmetric {
                    numbers.sort_unstable();
                }
                Ok(oracle.value(&position(length, numbers))?.number().cloned())
            })?;
            self.longest = self.longest.max(table.positions());
            let guess = if self.basis == Subject::Losing { table.losing_set()? } else { table.graph()? };
            let Some(guess) = guess else { return Ok(None) };
            automata.push(guess);
        }
        Ok(Some(Candidate { basis: self.basis, automata }))
    }
}

fn domain(arena: &Arena, grounds: &Grounds, stage: usize) -> Result<Rc<Automaton>> {
    arena.logic.automaton(&grounds.domain(arena, stage), &arena.numbers(stage))
}
