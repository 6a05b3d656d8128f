//! Tests a guess far beyond its sample. The true values are the only ones that are everywhere the
//! mex of their options', and that condition takes one list of moves where a search takes them all.

use super::draw::Random;
use super::guess::Guess;
use super::sample::{Sample, Shape};
use super::within;
use crate::base::{Budget, Result};
use crate::law::Subject;
use crate::number::Int;
use crate::rules::compile::{Engine, Sink, Words};
use crate::rules::{Evaluator, Flow, Found, Halt, Position, Rules, Sum, finished};

/// The moves that are followed from each position drawn, since few random positions are lost.
const FOLLOWED: usize = 3;

/// Lists of these lengths are tried besides the short ones.
const LONG: [usize; 4] = [27, 40, 67, 134];

/// The greatest number and the greatest length of the positions that passed.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reach {
    pub number: i64,
    pub length: usize,
}

pub(super) struct Probe<'p> {
    pub guess: &'p Guess,
    pub sample: &'p Sample,
    pub dials: &'p [Int],
    pub budget: &'p Budget,
}

enum Finding {
    Fails,
    /// With an option to go on to.
    Holds(Option<Position>),
    /// An option is of a kind that the guess does not speak of.
    Silent,
}

impl Probe<'_> {
    /// Spends about `steps` on lists of up to `longest` numbers. `None` if the guess fails.
    pub fn run(&self, rules: &Rules, longest: usize, steps: u64) -> Result<Option<Reach>> {
        let evaluator = Evaluator::new(rules, self.budget);
        let (mut engine, mut random, mut reach) = (Engine::new(&evaluator), Random::default(), Reach::default());
        // With `start` the guess is about typed positions, and says nothing of their options.
        if !rules.start.is_empty() || !rules.win.is_empty() {
            return Ok(Some(reach));
        }
        let (lengths, first_top, draws) = match self.sample.shape {
            Shape::Fixed(length) => (vec![length], self.sample.reach().max(8) as u64, 24),
            Shape::Lists => ((2..=longest).chain(LONG).collect(), 2, 3),
        };
        let share = steps / lengths.len() as u64;
        for length in lengths {
            let tops = std::iter::successors(Some(first_top), |top| top.checked_mul(2 + (top >> 10).min(62)));
            let holds = within(self.budget, share, || {
                for top in tops.take_while(|top| *top < 1 << 62).flat_map(|top| std::iter::repeat_n(top, draws)) {
                    let drawn = Position::Tuple(random.numbers(length, top).into());
                    if !self.play_from(&drawn, &evaluator, &mut engine, &mut reach)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            })?;
            if holds == Some(false) {
                return Ok(None);
            }
        }
        Ok(Some(reach))
    }

    fn play_from(
        &self,
        drawn: &Position,
        evaluator: &Evaluator,
        engine: &mut Engine,
        reach: &mut Reach,
    ) -> Result<bool> {
        self.budget.spend(100 + 10 * drawn.coordinates().len() as u64)?;
        let mut next = evaluator.started(drawn)?;
        for _ in 0..FOLLOWED {
            let Some(position) = next.take() else { break };
            match self.examine(&position, evaluator.rules, engine) {
                Ok(Finding::Fails) => return Ok(false),
                Ok(Finding::Holds(option)) => next = option,
                Ok(Finding::Silent) => break,
                // Whether play reaches the fault is for the solver to find out.
                Err(error) if error.is_bad_input() => break,
                Err(error) => return Err(error),
            }
            let top = position.coordinates().iter().filter_map(Int::word).max().unwrap_or(0);
            // A length counts only once all those before it do.
            let length = Some(position.coordinates().len()).filter(|it| top > 1 && *it <= reach.length.max(2) + 2);
            let length = length.unwrap_or(0);
            *reach = Reach { number: reach.number.max(top), length: reach.length.max(length) };
        }
        Ok(true)
    }

    fn examine(&self, position: &Position, rules: &Rules, engine: &mut Engine) -> Result<Finding> {
        if !self.sample.covers(position) || !engine.is_legal(position)? {
            return Ok(Finding::Silent);
        }
        let Some(own) = self.value(position.coordinates())? else { return Ok(Finding::Fails) };
        let mut options = Options { probe: self, values: Vec::new(), next: None, verdict: None, buffer: Vec::new() };
        finished(engine.each_move_from(position, &mut options))?;
        let Options { mut values, next, verdict: None, .. } = options else {
            return Ok(options.verdict.unwrap_or(Finding::Silent));
        };
        values.sort_unstable();
        let mex = values.iter().fold(Int::ZERO, |mex, value| &mex + i64::from(*value == mex));
        let expected = match self.sample.subject {
            Subject::Values => mex,
            Subject::Losing => Int::new((mex > 0 || values.is_empty() && rules.misere).into()),
        };
        Ok(if own == expected { Finding::Holds(next) } else { Finding::Fails })
    }

    fn value(&self, numbers: &[Int]) -> Result<Option<Int>> {
        self.guess.value(self.sample.subject, numbers, self.dials, self.budget)
    }
}

/// Gathers the values of a position's options. They are as many as the probe's steps at most.
struct Options<'o, 'p> {
    probe: &'o Probe<'p>,
    values: Vec<Int>,
    /// A lost option if there is one, or else the first.
    next: Option<Position>,
    verdict: Option<Finding>,
    buffer: Vec<Int>,
}

impl Options<'_, '_> {
    fn stop(&mut self, verdict: Finding) -> Flow {
        self.verdict = Some(verdict);
        Err(Halt::Stop)
    }

    fn add(&mut self, value: Option<Int>, position: impl FnOnce() -> Option<Position>) -> Flow {
        let Some(value) = value else { return self.stop(Finding::Fails) };
        if value.is_zero() || self.next.is_none() {
            self.next = position();
        }
        self.values.push(value);
        Ok(self.probe.budget.spend(16)?)
    }

    fn add_sum(&mut self, sum: &Sum) -> Flow {
        let sample = self.probe.sample;
        let adds_up = sample.subject == Subject::Values || sum.lone().is_some();
        if !adds_up || !sum.parts().iter().all(|part| sample.covers(&part.position)) {
            return self.stop(Finding::Silent);
        }
        let mut total = Some(Int::ZERO);
        for part in sum.parts().iter().filter(|part| part.copies.is_odd()) {
            self.probe.budget.spend(30)?;
            total = total.zip(self.probe.value(part.position.coordinates())?).map(|(total, value)| total ^ value);
        }
        self.add(total, || sum.parts().last().map(|part| part.position.clone()))
    }
}

impl Sink for Options<'_, '_> {
    fn found(&mut self, found: Found) -> Flow {
        match found {
            Found::Heaps(_) => self.stop(Finding::Silent),
            Found::Other(sum) => self.add_sum(&sum),
        }
    }

    fn tuple(&mut self, words: &[i64]) -> Flow {
        self.buffer.clear();
        self.buffer.extend(words.iter().copied().map(Int::new));
        if !self.probe.sample.covers_tuple(&self.buffer) {
            return self.stop(Finding::Silent);
        }
        let value = self.probe.value(&self.buffer)?;
        self.add(value, || Some(Words::Tuple(words).position()))
    }
}
