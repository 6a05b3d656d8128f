//! The seeker: which studies are made for a question, and whether a law may be carried as far as it asks.

use super::conjecture::Conjecture;
use super::dials::{self, Dials};
use super::sample::{Sample, Shape};
use super::study::{Study, Variant};
use crate::base::Result;
use crate::exact::Context;
use crate::law::falsify::OpenAttack;
use crate::law::{Known, Question, Seeker, doubt};
use crate::number::Int;
use crate::rules::Position;

/// A rule on pairs whose constants are no greater is first sampled as it is.
const MODEST: i64 = 12;
/// A position with no more bits in all its numbers may well be searched to the end.
const SEARCHABLE_BITS: u64 = 48;
/// The families work on machine words, so a sample must start well within them.
const LATEST_START: i64 = 1 << 62;

#[derive(Clone, Copy)]
struct Plan {
    shape: Shape,
    /// Whether the rule's large constants are turned down, or it is sampled as it is.
    varies: bool,
}

pub(super) struct Finder<'a> {
    context: Context<'a>,
    question: Question,
    /// The next comes last.
    plans: Vec<Plan>,
    /// With the actual values of its dials.
    study: Option<(Study, Vec<Int>)>,
    fact: Option<String>,
}

impl<'a> Finder<'a> {
    /// `None` unless the question is about tuples of one pattern.
    pub fn new(context: Context<'a>, question: &Question) -> Option<Self> {
        let (rules, asked) = (context.rules(), &question.asked);
        let mut shapes: Vec<Shape> = rules.patterns().filter_map(Shape::of).collect();
        if asked.is_empty() {
            shapes = Shape::of(rules.main_pattern()).into_iter().collect();
        }
        // A rule for lists may have a law only at the length in question.
        shapes.extend(asked.first().and_then(|it| it.length()).filter(|length| *length <= 4).map(Shape::Fixed));
        if shapes.is_empty() || question.from > LATEST_START {
            return None;
        }
        // A box shows what a modest constant does, and short lists may not.
        let greatest = dials::constants(rules).pop();
        let is_modest = |shape| shape == Shape::Fixed(2) && greatest.as_ref().is_none_or(|it| *it <= MODEST);
        let mut plans = Vec::<Plan>::new();
        for shape in shapes.into_iter().filter(|shape| asked.iter().all(|position| shape.fits(position))) {
            if shape.can_be_sampled() && plans.iter().all(|it| it.shape != shape) {
                plans.extend([!is_modest(shape), is_modest(shape)].map(|varies| Plan { shape, varies }));
            }
        }
        plans.reverse();
        let has_outcomes = !(rules.misere && rules.may_split());
        (has_outcomes && !plans.is_empty()).then(|| Finder {
            context,
            question: question.clone(),
            plans,
            study: None,
            fact: None,
        })
    }

    fn begin(&self, plan: Plan) -> Result<Option<(Study, Vec<Int>)>> {
        let (rules, budget) = (self.context.rules(), self.context.budget());
        let sample = Sample::new(plan.shape, self.question.subject, self.question.from.saturating_u64(), budget);
        if !plan.varies {
            let study = Study::new(sample, Vec::new(), vec![Variant { rules: rules.clone(), dials: Vec::new() }], None);
            return Ok(Some((study, Vec::new())));
        }
        let Some(dials) = Dials::of(rules, budget)? else { return Ok(None) };
        let variant = |values: Vec<Int>| Ok(Variant { rules: dials.family.at(&values, budget)?, dials: values });
        let variants = dials.sampled().into_iter().map(variant).collect::<Result<_>>()?;
        let attack = OpenAttack::in_place_of(&dials.family, &dials.actual, &self.question, budget)?;
        Ok(Some((Study::new(sample, dials.labels, variants, Some(attack)), dials.actual)))
    }

    fn carry_on(&mut self, plan: Plan) -> Result<Option<Conjecture<'a>>> {
        let budget = self.context.budget();
        if self.study.is_none() {
            self.study = self.begin(plan)?;
        }
        let Some((study, dials)) = &mut self.study else { return Ok(None) };
        if !study.take_sample(budget)? {
            return Ok(None);
        }
        let (rows, reach) = (study.sample().rows.len(), study.sample().reach());
        // Dials are meant to be carried beyond the sample, so it is their least setting that is judged.
        let Some(rules) = study.sampled().next() else { return Ok(None) };
        // Play may rise from the asked position as far as a dial, such as the size of a board.
        let top = self.question.top().map(|top| dials.iter().fold(top, Ord::max));
        if let Some(change) = doubt::change_beyond(rules, &Int::new(reach), top, budget)? {
            self.fact = Some(format!("no law of tuples was sought, since {change}"));
            return Ok(None);
        }
        self.fact = Some(format!("no law was found for {rows} tuples with numbers up to {reach}"));
        let Some(confirmed) = study.next(budget)? else { return Ok(None) };
        Ok(Some(Conjecture { context: self.context, confirmed, dials: dials.clone() }))
    }
}

impl<'a> Seeker<'a> for Finder<'a> {
    fn seek(&mut self) -> Result<Option<Known<'a>>> {
        while let Some(&plan) = self.plans.last() {
            match self.carry_on(plan) {
                Ok(Some(law)) => return Ok(Some(Known::conjectured(Box::new(law), self.question.subject))),
                Ok(None) => {}
                // The rule may make no sense with other constants.
                Err(error) if error.is_bad_input() && plan.varies => {}
                Err(error) => return Err(error),
            }
            self.plans.pop();
            self.study = None;
        }
        Ok(None)
    }

    /// Its work is bounded, so it may hurry where no search is likely to end.
    fn share(&self) -> u64 {
        let bits = |position: &Position| position.coordinates().iter().map(Int::bits).sum::<u64>();
        if self.question.asked.iter().any(|position| bits(position) > SEARCHABLE_BITS) { 64 } else { 2 }
    }

    fn reach(&self) -> Option<String> {
        self.fact.clone()
    }
}
