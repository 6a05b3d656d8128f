//! Phases: stretches of heaps on which the moves repeat. Each move goes to a range whose ends are
//! fixed, or a fixed way back, and which moves there are depends only on a residue.
//!
//! Phases are found one at a time, by `tracer` where the rule is linear in the heap and otherwise
//! from its windows. A tuple with one coordinate that grows counts as a heap in one of a few
//! [`States`]; the positions are then numbered, and a phase speaks of their numbers.

mod exceptions;
mod line;
mod rows;
mod states;
mod tracer;

use super::symbolic;
use super::windows::{longest, unbounded};
use super::{Domain, Term};
use crate::base::{Budget, Result};
use crate::number::{Int, Interval, first_true};
use crate::rules::{Evaluator, Position, Rules};
use line::{Line, Stop, Traced};
use rows::{Draft, Reader};
use states::States;
use tracer::{Item, Tracer};

/// Below this, a heap that belongs to no phase makes one by itself.
const LONE_HEAPS: i64 = 1 << 12;
const MOST_SPANS: usize = 1 << 20;
/// How often the states may be put in another order, so that every move leads to a lower number.
const MOST_REORDERINGS: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum End {
    Fixed(Int),
    Back(Int),
}

/// The moves to a range. Throughout its phase it is not empty, not negative, and below the heap.
/// It may hold illegal heaps.
#[derive(Clone, Debug)]
pub(crate) struct Span {
    pub low: End,
    pub high: End,
}

#[derive(Debug)]
pub(crate) enum Row {
    Illegal,
    /// Some move meets the `win` condition.
    Won,
    /// If it `vanishes`, one more move leaves nothing at all.
    Moves {
        spans: Vec<Span>,
        vanishes: bool,
    },
}

#[derive(Debug)]
pub(crate) struct Phase {
    pub first: Int,
    /// `None` if it never ends.
    pub last: Option<Int>,
    /// For the heaps from `first` on, in turn.
    pub rows: Vec<Row>,
}

impl End {
    #[inline]
    pub fn at(&self, heap: &Int) -> Int {
        match self {
            End::Fixed(end) => end.clone(),
            End::Back(distance) => heap - distance,
        }
    }

    pub fn distance(&self) -> Option<&Int> {
        if let End::Back(distance) = self { Some(distance) } else { None }
    }
}

impl Span {
    #[inline]
    pub fn at(&self, heap: &Int) -> Interval {
        Interval::new(self.low.at(heap), self.high.at(heap))
    }
}

impl Phase {
    pub fn modulus(&self) -> Int {
        Int::from_usize(self.rows.len())
    }

    pub fn row_of(&self, heap: &Int) -> usize {
        (heap - &self.first).mod_floor(&self.modulus()).saturating_u64() as usize
    }

    pub fn spans(&self) -> impl Iterator<Item = &Span> {
        self.rows.iter().flat_map(|row| if let Row::Moves { spans, .. } = row { &spans[..] } else { &[] })
    }

    /// How far back the furthest end that moves is.
    pub fn reach(&self) -> Int {
        let distances = self.spans().flat_map(|span| [span.low.distance(), span.high.distance()]);
        distances.flatten().max().cloned().unwrap_or(Int::ZERO)
    }
}

#[derive(Clone)]
pub(crate) struct Phases<'a> {
    evaluator: &'a Evaluator<'a>,
    /// Finding a phase may change them, and the numbers in all earlier phases are then void.
    pub states: States,
    reorderings: usize,
}

impl<'a> Phases<'a> {
    pub fn of_heaps(evaluator: &'a Evaluator<'a>) -> Self {
        Phases { evaluator, states: States { axis: 0, all: vec![None] }, reorderings: 0 }
    }

    /// For play from these positions. The heap of a tuple is where their largest number is.
    pub fn from_positions(evaluator: &'a Evaluator<'a>, positions: &[Position]) -> Option<Self> {
        let tuples = positions.iter().filter(|position| position.length().is_some());
        // A trace sees one arrangement of a tuple, and would miss the moves of the others.
        if evaluator.rules.symmetric && tuples.clone().next().is_some() {
            return None;
        }
        let numbers = tuples.flat_map(|tuple| tuple.coordinates().iter().enumerate());
        let mut states =
            States { axis: numbers.max_by_key(|(_, it)| *it).map_or(0, |(axis, _)| axis), all: Vec::new() };
        for position in positions {
            states.admit(states.state_of(position)?.1)?;
        }
        Some(Phases { evaluator, states, reorderings: 0 })
    }

    /// For play from every typed heap, if each starts as a fixed amount more in one fixed state.
    /// It also gives the position in which heap 0 starts.
    pub fn from_typed_heaps(evaluator: &'a Evaluator<'a>) -> Result<Option<(Self, Position)>> {
        let Some(start) = evaluator.rules.start.iter().find(|start| start.pattern.fits(None)) else {
            let has_heaps = evaluator.rules.main_pattern().fits(None);
            return Ok(has_heaps.then(|| (Phases::of_heaps(evaluator), Position::Heap(Int::ZERO))));
        };
        let mut tracer = Tracer::new(evaluator, Int::ONE);
        let heap = Item::Number(Line { slope: Int::ONE, at: Int::ZERO });
        let lines = settled(tracer.item(&start.body, &mut vec![heap]).and_then(|tuple| tuple.coordinates()))?;
        let mut moving = lines.iter().flatten().enumerate().filter(|(_, line)| !line.slope.is_zero());
        let (Some((axis, heap)), None, None) = (moving.next(), moving.next(), tracer.validity.strides) else {
            return Ok(None);
        };
        let Some(origin) = evaluator.started(&Position::Heap(Int::ZERO))? else { return Ok(None) };
        let mut states = States { axis, all: Vec::new() };
        let state = states.state_of(&origin).filter(|_| heap.slope == 1 && !evaluator.rules.symmetric);
        Ok(state
            .and_then(|(_, state)| states.admit(state))
            .map(|_| (Phases { evaluator, states, reorderings: 0 }, origin)))
    }

    /// The phase that starts with the positions of this heap.
    pub fn at(&mut self, heap: &Int) -> Result<Option<Phase>> {
        let special = self.states.are_heaps().then(|| exceptions::around(self.evaluator.rules, heap)).flatten();
        let (rules, end) = special.as_ref().map_or((self.evaluator.rules, None), |(rules, end)| (rules, end.clone()));
        // A failed trace may have met states that play does not.
        let before = self.states.clone();
        let mut phase = settled(self.traced(rules, heap, Int::ONE))?;
        if phase.is_none() {
            self.states = before;
            phase = self.windowed(rules, heap, end.as_ref())?;
        }
        if phase.is_none() && *heap < LONE_HEAPS {
            phase = settled(self.traced(rules, heap, Int::ZERO))?;
        }
        // Exceptions are of plain heaps.
        let phase = phase.filter(|_| special.is_none() || self.states.are_heaps());
        Ok(phase.map(|phase| Phase { last: earlier(phase.last, end), ..phase }))
    }

    /// With a stride of 0 the phase is one heap, and nothing about the rule is unknown.
    fn traced(&mut self, rules: &Rules, first: &Int, mut stride: Int) -> Traced<Phase> {
        loop {
            match self.traced_by(rules, first, &stride) {
                Err(Stop::Refine(finer)) => stride = finer,
                outcome => return outcome,
            }
        }
    }

    fn traced_by(&mut self, rules: &Rules, first: &Int, stride: &Int) -> Traced<Phase> {
        let (mut last, mut drafts, mut size) = (stride.is_zero().then(|| first.clone()), Vec::new(), 0);
        let mut rank = 0;
        while rank < self.states.len() {
            let mut of_state = Vec::new();
            for at in Interval::new(first.clone(), first + stride.max(&Int::ONE) - 1).iter() {
                let (heap, tracer) = (Line { slope: stride.clone(), at }, Tracer::new(self.evaluator, stride.clone()));
                let mut reader = Reader { rules, states: &mut self.states, tracer };
                let draft = reader.draft(&heap, rank)?;
                if let Draft::Moves { options, .. } = &draft {
                    size += options.len();
                    for option in options.iter().filter(|option| option.rank >= rank) {
                        if reader.tracer.validity.at_least(&option.high, &heap) {
                            return self.reorder(option.rank, rank).and(Err(Stop::Refine(stride.clone())));
                        }
                    }
                }
                last =
                    earlier(last, reader.tracer.validity.strides.map(|strides| &heap.at + (strides + 1) * stride - 1));
                of_state.push((heap, draft));
                size += 1;
                if size > MOST_SPANS {
                    return Err(Stop::Unknown);
                }
            }
            drafts.push(of_state.into_iter());
            rank += 1;
        }
        let (count, mut rows) = (drafts.len(), Vec::new());
        for _ in 0..drafts.last().map_or(0, |drafts| drafts.len()) {
            for (rank, (heap, draft)) in drafts.iter_mut().flat_map(Iterator::next).enumerate() {
                rows.push(draft.numbered(&heap, rank, count)?);
            }
        }
        Ok(Phase { first: first * count as i64, last: last.map(|last| (last + 1) * count as i64 - 1), rows })
    }

    /// Puts the state that a move leads to, without taking anything, before the one it is from.
    fn reorder(&mut self, to: usize, from: usize) -> Traced<()> {
        self.reorderings += 1;
        self.states.all[from..=to].rotate_right(1);
        if to == from || self.reorderings > MOST_REORDERINGS { Err(Stop::Unknown) } else { Ok(()) }
    }

    fn windowed(&mut self, rules: &Rules, first: &Int, end: Option<&Int>) -> Result<Option<Phase>> {
        let budget = self.evaluator.budget;
        let is_plain = self.states.are_heaps() && rules.win.is_empty();
        let Some(moves) = is_plain.then(|| symbolic::moves(rules, budget)).flatten() else {
            // The symbolic run does not tell a want of steps from a want of shape.
            return budget.spend(1 << 13).map(|()| None);
        };
        let piece = match end {
            Some(end) => longest(&moves, first, end, budget)?,
            None => unbounded(&moves, first, budget)?,
        };
        let Some((piece, windows)) = piece.as_ref().and_then(|it| Some((it, it.windows.as_ref()?))) else {
            return Ok(None);
        };
        let mut reader = Reader { rules, states: &mut self.states, tracer: Tracer::new(self.evaluator, Int::ONE) };
        let heap = Line { slope: Int::ONE, at: first.clone() };
        let Some(is_legal) = settled(reader.is_legal(&heap, 0))? else { return Ok(None) };
        let mut last = earlier(piece.domain(budget).last.cloned(), reader.tracer.validity.strides.map(|it| first + it));
        let mut spans = Vec::new();
        for window in windows {
            let (low, high) = (&window.terms.low, &window.terms.high);
            let span =
                Span { low: steady(low, first, &mut last, budget)?, high: steady(high, first, &mut last, budget)? };
            let is_there = |last: Option<&Int>| Domain { first, last, budget }.holds(&(high - low));
            last = lasting(first, last, |last| Ok(is_there(last)?.is_some()))?;
            spans.extend((!span.at(first).is_empty()).then_some(span));
        }
        let row = if is_legal { Row::Moves { spans, vanishes: false } } else { Row::Illegal };
        Ok(Some(Phase { first: first.clone(), last, rows: vec![row] }))
    }
}

/// A term as whichever kind of end it is for longer, which may bring `last` down.
fn steady(term: &Term, first: &Int, last: &mut Option<Int>, budget: &Budget) -> Result<End> {
    let constant_to =
        |term: &Term| lasting(first, last.clone(), |last| Ok(Domain { first, last, budget }.constant(term)?.is_some()));
    let distance = &Term::heap() - term;
    if let Some(distance) = distance.as_constant() {
        return Ok(End::Back(distance));
    }
    let (fixed, back) =
        (constant_to(term)?, if term.as_constant().is_some() { Some(first.clone()) } else { constant_to(&distance)? });
    let is_fixed = earlier(fixed.clone(), back.clone()) == back;
    *last = if is_fixed { fixed } else { back };
    Ok(if is_fixed { End::Fixed(term.at(first)) } else { End::Back(distance.at(first)) })
}

/// A far heap, up to `last`, that passes a test which `first` itself passes.
fn lasting(first: &Int, last: Option<Int>, test: impl Fn(Option<&Int>) -> Result<bool>) -> Result<Option<Int>> {
    if test(last.as_ref())? {
        return Ok(last);
    }
    let (heaps, mut passed) = (Interval::new(first + 1, last.unwrap_or_else(|| (first + 1).shl(256))), first.clone());
    first_true(&heaps, |last| {
        let passes = test(Some(last))?;
        if passes {
            passed = last.clone();
        }
        Ok(!passes)
    })?;
    Ok(Some(passed))
}

/// The earlier of two last heaps, where `None` is never.
pub(crate) fn earlier(a: Option<Int>, b: Option<Int>) -> Option<Int> {
    a.into_iter().chain(b).min()
}

fn settled<T>(outcome: Traced<T>) -> Result<Option<T>> {
    match outcome {
        Ok(value) => Ok(Some(value)),
        Err(Stop::Failed(error)) => Err(error),
        Err(_) => Ok(None),
    }
}
