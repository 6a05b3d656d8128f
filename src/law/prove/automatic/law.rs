//! A proved automaton as a law: values, their inverse, counts and periods, all read off automata.

use std::cell::OnceCell;
use std::rc::Rc;

use super::arena::{Arena, Candidate};
use super::grounds::Grounds;
use super::model::{Move, Piece, SPARE, VALUE, numbers, position};
use super::moves::Options;
use super::{Certificate, print, within_reach};
use crate::automata::{Automaton, Claim, End, Linear, Section, Solutions, Var, beyond};
use crate::base::Result;
use crate::exact::{Context, Need, NimValue};
use crate::law::prove::{self, Proof};
use crate::law::{Description, Histogram, Known, Law, Question, Stretch, Subject};
use crate::number::{Int, IntSet, Interval};
use crate::rules::{Formula, MoveSet, Position, Prefer};

/// The longest period that is looked for.
const PERIOD: usize = 1 << 8;

/// A candidate that meets its conditions at every position that its grounds cover.
pub(super) struct Proved<'a> {
    pub arena: Rc<Arena<'a>>,
    pub grounds: Grounds,
    pub candidate: Candidate,
}

pub(super) enum Outcome<'a> {
    Holds(Proved<'a>),
    /// The least position at which it breaks them.
    Fails(Position),
}

/// A formula that is shown to agree with the automaton, wherever all numbers are at least `from`.
pub(super) struct Stated {
    pub formula: String,
    pub from: Int,
}

impl Stated {
    pub fn new(formula: &Formula, question: &Question) -> Stated {
        Stated { formula: formula.text().into(), from: question.from.clone() }
    }
}

impl<'a> Proved<'a> {
    /// The grounds must be this game's.
    pub fn check(arena: &Rc<Arena<'a>>, grounds: &Grounds, candidate: &Candidate) -> Result<Outcome<'a>> {
        for (stage, length) in arena.model.stages.iter().map(|stage| stage.length).enumerate() {
            let violations = arena.violations(stage, candidate)? & grounds.domain(arena, stage);
            if let Some(at) = arena.logic.least(&violations, &numbers(length))? {
                return Ok(Outcome::Fails(position(length, at)));
            }
        }
        Ok(Outcome::Holds(Proved { arena: Rc::clone(arena), grounds: grounds.clone(), candidate: candidate.clone() }))
    }

    pub fn into_known(self, context: Context<'a>, subject: Subject, stated: Option<Stated>) -> Result<Known<'a>> {
        let subject = if self.arena.model.misere { Subject::Losing } else { subject };
        let (covers_all, stages) = (self.grounds.covers_all(&self.arena)?, 0..self.arena.model.stages.len());
        let law = Automatic {
            context,
            subject,
            stated,
            covers_all,
            values: stages.clone().map(|_| None).collect(),
            options: stages.map(|_| None).collect(),
            inverse: None,
            runs: None,
            periodicity: OnceCell::new(),
            proved: self,
        };
        Ok(Known::proved(Box::new(law), subject, Proof::up_to(None)))
    }

    /// The position in play with these numbers is covered, and has the value `VALUE`.
    fn graph(&self, stage: usize, subject: Subject) -> Result<Rc<Automaton>> {
        let (arena, vars) = (&self.arena, self.arena.numbers(stage));
        let tracks = [&vars[..], &[VALUE]].concat();
        let is_worth = self.candidate.leaves(subject, &[&Piece { stage, vars, copies: Int::ONE }]);
        arena.logic.automaton(&(is_worth & self.grounds.domain(arena, stage)), &tracks)
    }

    /// The same for typed positions.
    pub fn typed_graph(&self, entry: usize, subject: Subject) -> Result<Rc<Automaton>> {
        let entry = &self.arena.model.entries[entry];
        let tracks = Candidate::tracks(Subject::Values, entry.length);
        let mut ways = Vec::new();
        for (Move { claim, .. }, part) in entry.starts.iter().flat_map(|it| it.parts.iter().map(move |part| (it, part)))
        {
            let is_worth = Claim::accepted(&self.graph(part.stage, subject)?, &[&part.vars[..], &[VALUE]].concat());
            ways.push((claim.clone() & is_worth).about(&tracks));
        }
        self.arena.logic.automaton(&Claim::any(ways), &tracks)
    }
}

/// What is worked out from the automaton is kept for the next question.
struct Automatic<'a> {
    context: Context<'a>,
    proved: Proved<'a>,
    subject: Subject,
    stated: Option<Stated>,
    /// Whether it covers every typed position of the kinds asked about.
    covers_all: bool,
    /// For each stage: given a position, its value.
    values: Vec<Option<Section>>,
    options: Vec<Option<Options>>,
    /// Given a value and the ends of a range: its heaps; and the first and last of each run of them.
    inverse: Option<Section>,
    runs: Option<Section>,
    periodicity: OnceCell<Option<Stretch>>,
}

/// What is in the cell, which `make` fills the first time.
pub(super) fn kept<T>(cell: &mut Option<T>, make: impl FnOnce() -> Result<T>) -> Result<&mut T> {
    match cell {
        Some(kept) => Ok(kept),
        None => Ok(cell.insert(make()?)),
    }
}

impl<'a> Proved<'a> {
    /// The values of the heaps in play, or else of the typed ones.
    fn heap_graph(&self, subject: Subject) -> Result<Rc<Automaton>> {
        let model = &self.arena.model;
        match (model.stage_of(None), model.entries.iter().position(|entry| entry.length.is_none())) {
            (Some(stage), _) => self.graph(stage, subject),
            (None, Some(entry)) => self.typed_graph(entry, subject),
            (None, None) => Err(beyond("the law does not cover heaps")),
        }
    }

    /// Given the `given` variables, the solutions for the `sought`.
    fn section(&self, claim: &Claim, given: &[Var], sought: &[Var]) -> Result<Section> {
        let logic = &self.arena.logic;
        Section::new(logic.automaton(claim, &[given, sought].concat())?, given.len(), logic.budget)
    }

    /// The least period is guessed from heaps far out, and then proved.
    fn periodicity(&self, subject: Subject) -> Result<Option<Stretch>> {
        let (logic, heap, later, its_value) = (&self.arena.logic, 0, SPARE[0], SPARE[1]);
        let entry = self.arena.model.entries.iter().position(|entry| entry.length.is_none());
        let Some(entry) = entry else { return Ok(None) };
        let graph = self.typed_graph(entry, subject)?;
        // After `start`, a typed heap and a heap in play may differ, and a period would speak of both.
        if graph != self.heap_graph(subject)? {
            return Ok(None);
        }
        let (values, far) = (Section::new(Rc::clone(&graph), 1, logic.budget)?, Int::new(3).pow(39));
        let value = |shift: usize| Ok(values.at(&[&far + shift as i64], logic.budget)?.list()?.concat().pop());
        let Some(seen) = (0..3 * PERIOD).map(value).collect::<Result<Option<Vec<Int>>>>()? else { return Ok(None) };
        let repeats =
            |period: &usize| seen.iter().zip(&seen[*period..]).all(|(a, b)| b - a == &seen[*period] - &seen[0]);
        let Some(period) = (1..=PERIOD).find(repeats) else { return Ok(None) };
        let (period, saltus) = (Int::from_usize(period), &seen[period] - &seen[0]);
        let keeps_to_it = Claim::all([
            Claim::accepted(&graph, &[heap, VALUE]),
            Claim::accepted(&graph, &[later, its_value]),
            Claim::equal(later, Linear::from(heap) + period.clone()),
            Claim::equal(its_value, Linear::from(VALUE) + saltus.clone()),
        ]);
        let has_exception = (!keeps_to_it.about(&[heap]) & Claim::at_most(later, heap)).about(&[later]);
        let first = logic.least(&!has_exception, &[later])?.and_then(|mut first| first.pop());
        Ok(first.map(|first| Stretch { first, last: None, period, saltus }))
    }
}

impl Automatic<'_> {
    fn inverse(&mut self, value: &Int, within: &Interval) -> Result<Solutions<'_>> {
        let (proved, subject, [first, last]) = (&self.proved, self.subject, SPARE);
        let inverse = kept(&mut self.inverse, || {
            let is_worth = Claim::accepted(&proved.heap_graph(subject)?, &[0, VALUE]);
            proved.section(&(is_worth & Claim::between(first, 0, last)), &[VALUE, first, last], &[0])
        })?;
        inverse.at(&given(value, within), self.context.budget())
    }

    fn options(&mut self, from: &Position) -> Result<Option<(&mut Options, &Arena<'_>)>> {
        let is_covered = self.value(from)?.is_some();
        let (Proved { arena, candidate, .. }, subject) = (&self.proved, self.subject);
        let Some(stage) = arena.model.stage_of(from.length()).filter(|_| is_covered) else { return Ok(None) };
        let worth =
            |it: &Move| Move { claim: it.claim.clone() & candidate.leaves(subject, &it.odd_parts()), ..it.clone() };
        let options = kept(&mut self.options[stage], || {
            Options::new(arena, stage, arena.moves(stage)?.iter().map(worth).collect())
        });
        Ok(within_reach(options)?.ok().map(|options| (options, &**arena)))
    }
}

/// A value and the ends of a range, as numbers from 0 up with the same solutions.
fn given(value: &Int, within: &Interval) -> [Int; 3] {
    match value.is_negative() || within.last.is_negative() {
        true => [Int::ZERO, Int::ONE, Int::ZERO],
        false => [value.clone(), within.first.clone().max(Int::ZERO), within.last.clone()],
    }
}

impl Law for Automatic<'_> {
    fn value(&mut self, position: &Position) -> Result<Option<NimValue>> {
        let (proved, budget) = (&self.proved, self.context.budget());
        let Some(stage) = proved.arena.model.stage_of(position.length()) else { return Ok(None) };
        let width = position.coordinates().len();
        let values = kept(&mut self.values[stage], || Section::new(proved.graph(stage, self.subject)?, width, budget))?;
        let value = values.at(position.coordinates(), budget)?.extreme(End::Least)?;
        Ok(value.and_then(|mut value| value.pop()).map(NimValue::Number))
    }

    fn end_worth(&mut self, value: &Int, within: &Interval, end: Prefer) -> Result<Option<Int>> {
        Ok(self.inverse(value, within)?.extreme(end.into())?.and_then(|mut heap| heap.pop()))
    }

    fn heaps_worth(&mut self, value: &Int, within: &Interval) -> Result<IntSet> {
        let (proved, subject, [first, last]) = (&self.proved, self.subject, SPARE);
        let runs = kept(&mut self.runs, || {
            // The heaps at which membership changes: each run's first, and the one after its last.
            let (graph, before) = (proved.heap_graph(subject)?, 1);
            let is_member = |heap: Var| Claim::accepted(&graph, &[heap, VALUE]) & Claim::between(first, heap, last);
            let follows_one =
                (is_member(before) & Claim::equal(0, Linear::from(before) + Int::ONE)).for_some(&[before]);
            proved.section(&is_member(0).differs_from(follows_one), &[VALUE, first, last], &[0])
        })?;
        let changes = runs.at(&given(value, within), self.context.budget())?.list()?.concat();
        Ok(changes.chunks_exact(2).map(|run| Interval::new(run[0].clone(), &run[1] - 1)).collect())
    }

    fn count_worth(&mut self, value: &Int, within: &Interval) -> Result<Int> {
        self.inverse(value, within)?.count()
    }

    fn histogram(&mut self, range: &Interval, length: Option<usize>, most: usize) -> Result<Option<Histogram>> {
        let (proved, budget, [first, last]) = (&self.proved, self.context.budget(), SPARE);
        let entry = proved.arena.model.entries.iter().position(|entry| entry.length == length);
        let Some(entry) = entry.filter(|_| self.covers_all) else { return Ok(None) };
        let tally = || {
            let (numbers, graph) = (numbers(length), proved.typed_graph(entry, self.subject)?);
            let in_box = Claim::all(numbers.iter().map(|number| Claim::between(first, *number, last)));
            let is_worth = Claim::accepted(&graph, &Candidate::tracks(Subject::Values, length)) & in_box;
            let values = proved.section(&is_worth.clone().for_some(&numbers), &SPARE, &[VALUE])?;
            let values = values.at(&given(&Int::ZERO, range)[1..], budget)?;
            if values.count()? > Int::from_usize(most) {
                return Ok(None);
            }
            let positions = proved.section(&is_worth, &[VALUE, first, last], &numbers)?;
            let count = |value: Int| {
                Ok((NimValue::Number(value.clone()), positions.at(&given(&value, range), budget)?.count()?))
            };
            values.list()?.concat().into_iter().map(count).collect::<Result<_>>().map(Some)
        };
        Ok(within_reach(tally())?.ok().flatten())
    }

    fn moves_worth(&mut self, from: &Position, value: &Int, need: Need) -> Result<Option<MoveSet>> {
        let Some((options, arena)) = self.options(from)? else { return Ok(None) };
        Ok(within_reach(options.needed(arena, from, value, need))?.ok())
    }

    fn count_moves_worth(&mut self, from: &Position, value: &Int) -> Result<Option<Int>> {
        let Some((options, arena)) = self.options(from)? else { return Ok(None) };
        Ok(within_reach(options.count(arena, from, value))?.ok())
    }

    fn periodicity(&self) -> Option<Stretch> {
        if self.periodicity.get().is_none() {
            // If the budget has run out, the caller's next step will say so.
            let found = within_reach(self.proved.periodicity(self.subject)).ok()?;
            self.periodicity.get_or_init(|| found.ok().flatten());
        }
        self.periodicity.get()?.clone()
    }

    fn statement(&self) -> String {
        let Proved { arena, candidate, .. } = &self.proved;
        let states: usize = candidate.automata.iter().map(|it| it.live_states()).sum();
        let (what, condition) = match candidate.basis {
            Subject::Values => ("values", "no move keeps the value, and each smaller value is left by some move"),
            Subject::Losing if arena.model.misere => {
                ("losing positions", "they are those that have moves, but none to another")
            }
            Subject::Losing => ("losing positions", "they are those with no move to another"),
        };
        format!(
            "An automaton of {states} state{} over the digits in {} gives the {what}. It was decided that every play ends, and that {condition}.",
            if states == 1 { "" } else { "s" },
            arena.logic.numeration,
        )
    }

    fn describe(&mut self) -> Result<Description> {
        let formula = match &self.stated {
            Some(stated) => Some(stated.formula.clone()),
            None if self.covers_all => {
                within_reach(print::formula(self.context, &self.proved, self.subject))?.ok().flatten()
            }
            None => None,
        };
        Ok(Description { kind: "automatic", formula, checked_to: None })
    }

    fn certificate(&self) -> Option<prove::Certificate> {
        self.covers_all.then(|| prove::Certificate::Automata(Certificate::new(&self.proved, self.stated.as_ref())))
    }

    fn drawing(&self) -> Option<String> {
        print::drawing(self.context, &self.proved, self.subject).ok().filter(|_| self.covers_all)
    }
}

impl From<Prefer> for End {
    fn from(prefer: Prefer) -> End {
        if prefer == Prefer::Smallest { End::Least } else { End::Greatest }
    }
}
