//! The seeker: which studies are made for a question, and whether a law may be carried as far as it asks.

use super::super::synthesis::Shape;
use super::parameters::Parameters;
use super::sample;
use super::study::{Progress, Study, Variation};
use crate::base::Result;
use crate::exact::Context;
use crate::law::falsify::OpenAttack;
use crate::law::landmarks::Landmarks;
use crate::law::{Known, Question, Seeker, doubt};
use crate::number::Int;

/// A rule on pairs whose constants are no greater is first sampled as it is.
const MODEST: i64 = 12;
/// Synthesis works on 32-bit words, so a sample must start well within them.
const LATEST_START: i64 = 1 << 29;
/// Each study begins when the one before it has tried so many families.
const HEAD_START: usize = 4;

struct Plan {
    shape: Shape,
    /// Whether the rule's large constants become parameters, or it is sampled as it is.
    varies: bool,
    /// With the actual values of its parameters.
    study: Option<(Study, Vec<Int>)>,
}

pub(super) struct Finder<'a> {
    context: Context<'a>,
    question: Question,
    /// The likeliest first.
    plans: Vec<Plan>,
    fact: Option<String>,
}

impl<'a> Finder<'a> {
    /// `None` unless the question is about tuples of one pattern.
    pub fn new(context: Context<'a>, question: &Question) -> Option<Self> {
        let rules = context.rules();
        let asked = &question.asked;
        let patterns = if asked.is_empty() { 1 } else { usize::MAX };
        let mut shapes: Vec<Shape> = rules.patterns().take(patterns).map(Shape::of).collect();
        // A rule for lists may have a law only at the length in question.
        shapes.extend(asked.first().and_then(|it| it.length()).filter(|length| *length <= 4).map(Shape::Fixed));
        shapes.retain(|shape| sample::is_possible(*shape) && asked.iter().all(|it| shape.fits(it.length())));
        if shapes.is_empty() || question.from > LATEST_START || (rules.misere && rules.may_split()) {
            return None;
        }
        // A box shows what a modest constant does, and short lists may not.
        let are_modest = Landmarks::of(rules).numbers.last().is_none_or(|greatest| *greatest <= MODEST);
        let mut plans = Vec::<Plan>::new();
        for shape in shapes {
            if plans.iter().all(|it| it.shape != shape) {
                let is_plain_first = shape == Shape::Fixed(2) && are_modest;
                plans.extend([!is_plain_first, is_plain_first].map(|varies| Plan { shape, varies, study: None }));
            }
        }
        Some(Finder { context, question: question.clone(), plans, fact: None })
    }

    fn begin(&self, plan: &Plan) -> Result<Option<(Study, Vec<Int>)>> {
        let rules = self.context.rules();
        let budget = self.context.budget();
        if !plan.varies {
            return Ok(Some((Study::plain(rules, plan.shape, &self.question, budget), Vec::new())));
        }
        let Some(parameters) = Parameters::of(rules, budget)? else { return Ok(None) };
        let settings = parameters.sampled();
        let Parameters { family, actual, numerals } = parameters;
        let attack = OpenAttack::in_place_of(&family, &actual, &self.question, budget)?;
        let variation = Variation { family: &family, settings, numerals, attack };
        Ok(Some((Study::varied(variation, plan.shape, &self.question, budget)?, actual)))
    }

    fn advance(&mut self, index: usize) -> Result<Progress> {
        let budget = self.context.budget();
        if self.plans[index].study.is_none() {
            self.plans[index].study = self.begin(&self.plans[index])?;
        }
        let Some((study, actual)) = &mut self.plans[index].study else { return Ok(Progress::Exhausted) };
        if !study.take_sample(budget)? {
            return Ok(Progress::Exhausted);
        }
        if study.tried() == 0 {
            let reach = study.sample().reach();
            // Play may rise from the asked position as far as a parameter, such as the size of a board.
            let top = self.question.top().map(|top| actual.iter().fold(top, Ord::max));
            // Parameters are meant to be carried beyond the sample, so it is their least setting that is judged.
            if let Some(change) = doubt::change_beyond(study.first_rules(), &Int::new(reach), top, budget)? {
                self.fact.get_or_insert(format!("no law of tuples was sought, since {change}"));
                return Ok(Progress::Exhausted);
            }
            self.fact =
                Some(format!("no law was found for {} tuples with numbers up to {reach}", study.sample().rows.len()));
        }
        study.advance(budget)
    }

    /// The studies take turns, so that the quick families of each come before the slow ones of any.
    fn next_plan(&self) -> Option<usize> {
        let tried = |index: usize| self.plans[index].study.as_ref().map_or(0, |(study, _)| study.tried());
        (0..self.plans.len()).min_by_key(|index| tried(*index) + HEAD_START * index)
    }
}

impl<'a> Seeker<'a> for Finder<'a> {
    fn seek(&mut self) -> Result<Option<Known<'a>>> {
        while let Some(index) = self.next_plan() {
            match self.advance(index) {
                Ok(Progress::Found(law)) => {
                    let Some((study, actual)) = &mut self.plans[index].study else { continue };
                    let known = law.conjecture(self.context, actual)?;
                    study.reject();
                    return Ok(Some(known));
                }
                Ok(Progress::Unfinished) => continue,
                Ok(Progress::Exhausted) => {}
                // The rule may make no sense with other constants.
                Err(error) if error.is_bad_input() && self.plans[index].varies => {}
                Err(error) => return Err(error),
            }
            self.plans.remove(index);
        }
        Ok(None)
    }

    fn reach(&self) -> Option<String> {
        self.fact.clone()
    }
}
