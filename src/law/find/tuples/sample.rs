//! True values at small legal positions, as they are typed.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::draw::Random;
use super::term::Point;
use super::within;
use crate::base::{Budget, Lease, Result};
use crate::exact::{Method, Searched, analysed};
use crate::law::Subject;
use crate::number::Int;
use crate::rules::compile::Engine;
use crate::rules::syntax::{Form, Pattern};
use crate::rules::{Evaluator, Found, Position, Rules, finished};

/// The most positions of a box, and the longest tuples that are sampled in one.
const BOX: usize = 1 << 16;
const LONGEST_FIXED: usize = 6;
/// The longest lists that are searched, but for those with a single counter.
const LONGEST: usize = 9;
const LONGEST_UNIT: usize = 26;
/// The lists drawn for each length and size.
const DRAWS: usize = 64;

/// The tuples of one length, or of any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Fixed(usize),
    Lists,
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    pub numbers: Rc<[Int]>,
    pub dials: Rc<[Int]>,
    /// The nim value, or -1 for `win`.
    pub value: i64,
    /// What the law must give: the value, or whether the position is lost.
    pub target: i64,
    /// The target at the position that a recurrence descends to.
    pub inner: Option<Int>,
}

impl Row {
    pub fn point<'p>(&'p self, budget: &'p Budget) -> Point<'p> {
        Point::new(&self.numbers, &self.dials, budget).with_inner(self.inner.as_ref())
    }

    pub fn top(&self) -> i64 {
        self.numbers.iter().max().and_then(Int::word).unwrap_or(0)
    }
}

impl Shape {
    /// `None` for a heap.
    pub fn of(pattern: &Pattern) -> Option<Shape> {
        match pattern.form {
            Form::Single => None,
            Form::Fixed => Some(Shape::Fixed(pattern.names.len())),
            Form::Starred => Some(Shape::Lists),
        }
    }

    pub fn can_be_sampled(self) -> bool {
        matches!(self, Shape::Lists | Shape::Fixed(1..=LONGEST_FIXED))
    }

    pub fn fits(self, position: &Position) -> bool {
        position.length().is_some_and(|length| self == Shape::Lists || self == Shape::Fixed(length))
    }
}

pub(super) struct Sample {
    pub shape: Shape,
    pub subject: Subject,
    /// In random order.
    pub rows: Vec<Row>,
    /// The least number that a position may hold.
    from: u64,
    lease: Lease,
}

impl Sample {
    pub fn new(shape: Shape, subject: Subject, from: u64, budget: &Budget) -> Sample {
        Sample { shape, subject, rows: Vec::new(), from, lease: budget.lease() }
    }

    /// Adds what about `steps` can tell of the rule, which has its dials at these values.
    pub fn add(&mut self, rules: &Rules, dials: &[Int], steps: u64, budget: &Budget) -> Result<()> {
        let rows = self.gather(rules, dials, budget, |sampler| match self.shape {
            Shape::Fixed(length) => within(budget, steps, || sampler.fill_box(length)).map(drop),
            Shape::Lists => sampler.draw_lists(steps),
        })?;
        self.lease.grow(rows.iter().map(|row| (size_of::<Row>() + size_of_val(&*row.numbers)) as u64 + 16).sum())?;
        self.rows.extend(rows);
        Random::default().shuffle(&mut self.rows);
        Ok(())
    }

    /// The rows of those positions that are legal, and that about `steps` can value.
    pub fn rows_at(&self, rules: &Rules, positions: Vec<Vec<Int>>, steps: u64, budget: &Budget) -> Result<Vec<Row>> {
        self.gather(rules, &[], budget, |sampler| {
            within(budget, steps, || positions.into_iter().try_for_each(|it| sampler.visit(it).map(drop))).map(drop)
        })
    }

    fn gather(
        &self,
        rules: &Rules,
        dials: &[Int],
        budget: &Budget,
        work: impl FnOnce(&mut Sampler) -> Result<()>,
    ) -> Result<Vec<Row>> {
        let evaluator = Evaluator::new(rules, budget);
        analysed(&evaluator, None, |context| {
            let (search, engine) = (Searched::top_down(context), Engine::new(&evaluator));
            let (rows, seen) = (Vec::new(), FxHashSet::default());
            let mut sampler =
                Sampler { sample: self, evaluator: &evaluator, search, engine, dials: dials.into(), rows, seen };
            work(&mut sampler).map(|()| sampler.rows)
        })
    }

    /// Whether a law that is fitted to it speaks of the tuple.
    fn covers(&self, numbers: &[Int]) -> bool {
        let fits = self.shape == Shape::Lists || self.shape == Shape::Fixed(numbers.len());
        fits && (self.from == 0 || numbers.iter().all(|number| number.saturating_u64() >= self.from))
    }

    /// The greatest number in it.
    pub fn reach(&self) -> i64 {
        self.rows.iter().map(Row::top).max().unwrap_or(0)
    }

    /// The least number in it.
    pub fn least(&self) -> i64 {
        self.rows.iter().flat_map(|row| row.numbers.iter()).min().and_then(Int::word).unwrap_or(0)
    }
}

struct Sampler<'s, 'a> {
    sample: &'s Sample,
    evaluator: &'a Evaluator<'a>,
    search: Searched<'a>,
    engine: Engine<'a>,
    dials: Rc<[Int]>,
    rows: Vec<Row>,
    seen: FxHashSet<Rc<[Int]>>,
}

impl Sampler<'_, '_> {
    /// Adds the typed position if it is legal, and gives its value.
    fn visit(&mut self, numbers: Vec<Int>) -> Result<Option<i64>> {
        self.evaluator.budget.spend(60 + 8 * numbers.len() as u64)?;
        if !self.sample.covers(&numbers) {
            return Ok(None);
        }
        let value = match self.value(&Position::Tuple(numbers[..].into())) {
            // Rules often leave out what no problem would ask: an empty list, or a heap of 0.
            Err(error) if error.is_bad_input() && (numbers.len() < 2 || numbers.contains(&Int::ZERO)) => None,
            value => value?,
        };
        if let Some(value) = value {
            let target = if self.sample.subject == Subject::Values { value } else { (value == 0).into() };
            self.rows.push(Row { numbers: numbers.into(), dials: self.dials.clone(), value, target, inner: None });
        }
        Ok(value)
    }

    fn value(&mut self, typed: &Position) -> Result<Option<i64>> {
        match self.evaluator.started(typed)? {
            Some(position) if self.engine.is_legal(&position)? => {
                Ok(Some(self.search.value(&position)?.number().and_then(Int::word).unwrap_or(-1)))
            }
            _ => Ok(None),
        }
    }

    /// Shell by shell, so that the box is all but whole wherever the steps run out.
    fn fill_box(&mut self, length: usize) -> Result<()> {
        let (from, most) = (self.sample.from, if self.dials.is_empty() { BOX } else { BOX / 4 });
        for top in (0..).take_while(|top| *top < 1 << 12) {
            // The first coordinate that is at the top comes at `place`.
            for place in 0..length {
                let limit = |index: usize| {
                    if index < place {
                        top
                    } else if index == place {
                        1
                    } else {
                        top + 1
                    }
                };
                for mut code in 0..(0..length).map(limit).fold(1, u64::saturating_mul) {
                    let numbers = (0..length).map(|index| {
                        let number = if index == place { top } else { code % limit(index) };
                        code /= limit(index);
                        Int::from(from) + Int::from(number)
                    });
                    self.visit(numbers.collect())?;
                }
            }
            if self.rows.len() >= most {
                break;
            }
        }
        Ok(())
    }

    /// Each length has its share of the steps, and its numbers grow until those run out.
    fn draw_lists(&mut self, steps: u64) -> Result<()> {
        let (budget, share, mut random) = (self.evaluator.budget, steps / LONGEST as u64, Random::default());
        let unit = |length, place| (0..length).map(|index| Int::new((index == place).into())).collect();
        for length in [1, 2] {
            let last = |number| [Int::ZERO, Int::new(number)][2 - length..].to_vec();
            within(budget, share / 4, || (0..=96).try_for_each(|number| self.visit_once(last(number))))?;
        }
        within(budget, share / 2, || {
            let mut units = (0..=LONGEST_UNIT).flat_map(|length| (0..=length).map(move |place| (length, place)));
            units.try_for_each(|(length, place)| self.visit_once(unit(length, place)))
        })?;
        for length in 2..=LONGEST {
            within(budget, share, || {
                for top in [1, 2, 3, 4, 5, 7, 9, 12, 17, 24, 35, 50] {
                    (0..DRAWS).try_for_each(|_| self.visit_once(random.numbers(length, top)))?;
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Also adds a lost option, since few random lists are lost.
    fn visit_once(&mut self, numbers: Vec<Int>) -> Result<()> {
        let is_new = self.seen.insert(numbers[..].into());
        if !is_new || self.visit(numbers.clone())?.is_none_or(|value| value <= 0) {
            return Ok(());
        }
        let (rules, mut options) = (self.evaluator.rules, Vec::new());
        let Some(from) = self.evaluator.started(&Position::Tuple(numbers.into()))?.filter(|_| rules.start.is_empty())
        else {
            return Ok(());
        };
        finished(self.engine.each_move_from(&from, &mut |found| {
            if let Found::Other(sum) = found {
                options.extend(sum.lone().filter(|option| option.length().is_some()).cloned());
            }
            Ok(self.evaluator.budget.spend(40)?)
        }))?;
        for option in options {
            if self.search.value(&option)?.number() == Some(&Int::ZERO) && self.seen.insert(option.coordinates().into())
            {
                return self.visit(option.coordinates().to_vec()).map(drop);
            }
        }
        Ok(())
    }
}
