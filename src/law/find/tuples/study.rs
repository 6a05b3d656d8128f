//! One search for a law: a sample, each family in turn, and the tests of what a family proposes.
//! It keeps its place, so that it can carry on after running out of steps.

use super::conjecture::{Confirmed, Conjecture, names};
use super::dials;
use super::families::{self, Material};
use super::guess::Guess;
use super::sample::Sample;
use super::term::{Op, Term};
use super::within;
use crate::base::{Budget, Result};
use crate::law::Known;
use crate::law::falsify::OpenAttack;
use crate::number::Int;
use crate::rules::Rules;

/// The steps for the exact values of all the settings together.
pub(super) const SAMPLING: u64 = 24_000_000;
/// The most steps for one family. Few that succeed need a tenth of them.
const FITTING: u64 = 200_000_000;
/// No law is fitted to fewer positions.
const FEWEST_ROWS: usize = 100;

/// The rule at one setting of its dials.
pub(super) struct Variant {
    pub rules: Rules,
    pub dials: Vec<Int>,
}

pub(super) struct Study {
    variants: Vec<Variant>,
    /// The attack that each guess must survive, if the rule has dials.
    attack: Option<OpenAttack>,
    labels: Vec<String>,
    sample: Sample,
    /// How many variants are in the sample, and how many families have been tried.
    added: usize,
    tried: usize,
    /// The guess that is being attacked.
    testing: Option<(Confirmed, OpenAttack)>,
}

impl Study {
    pub fn new(sample: Sample, labels: Vec<String>, variants: Vec<Variant>, attack: Option<OpenAttack>) -> Study {
        Study { variants, attack, labels, sample, added: 0, tried: 0, testing: None }
    }

    pub fn sample(&self) -> &Sample {
        &self.sample
    }

    /// The rules whose exact values are known.
    pub fn sampled(&self) -> impl Iterator<Item = &Rules> {
        self.variants.iter().map(|variant| &variant.rules)
    }

    /// Whether there is enough to learn from.
    pub fn take_sample(&mut self, budget: &Budget) -> Result<bool> {
        for Variant { rules, dials } in &self.variants[self.added..] {
            // A setting has at least a quarter, since a small box says little about a large dial.
            self.sample.add(rules, dials, SAMPLING / self.variants.len().min(4) as u64, budget)?;
            self.added += 1;
        }
        Ok(self.sample.rows.len() >= FEWEST_ROWS)
    }

    /// The next guess that passes every test.
    pub fn next(&mut self, budget: &Budget) -> Result<Option<Confirmed>> {
        loop {
            if let Some((confirmed, attack)) = &mut self.testing {
                let flaw = attack.flaw(budget, |context, dials| {
                    let law = Conjecture { context, confirmed: confirmed.clone(), dials: dials.to_vec() };
                    Ok(Known::conjectured(Box::new(law), confirmed.subject))
                })?;
                if let (Some((confirmed, _)), None) = (self.testing.take(), flaw) {
                    return Ok(Some(confirmed));
                }
            }
            let Some(family) = families::of(self.sample.shape).get(self.tried) else { return Ok(None) };
            let rules = self.labels.is_empty().then(|| &self.variants[0].rules);
            let material = Material { sample: &self.sample, constants: self.constants(), rules, budget };
            let guess = within(budget, FITTING, || family(&material))?.flatten();
            let fitting = match guess {
                Some(guess) if self.fits(&guess, budget)? => Some(self.confirmed(guess)),
                _ => None,
            };
            self.tried += 1;
            match (fitting, &self.attack) {
                (Some(confirmed), Some(attack)) => self.testing = Some((confirmed, attack.clone())),
                (Some(confirmed), None) => return Ok(Some(confirmed)),
                (None, _) => {}
            }
        }
    }

    fn constants(&self) -> Vec<Term> {
        if !self.labels.is_empty() {
            return (0..self.labels.len()).map(|index| Op::Dial(index).into()).collect();
        }
        let all = self.sampled().flat_map(dials::constants).filter_map(|constant| constant.word());
        let mut constants: Vec<Term> = all.filter(|constant| *constant > 1).map(Term::from).collect();
        constants.split_off(constants.len().saturating_sub(3))
    }

    fn fits(&self, guess: &Guess, budget: &Budget) -> Result<bool> {
        for row in &self.sample.rows {
            if guess.at(&row.numbers, &row.dials, budget)? != Some(Int::new(row.target)) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn confirmed(&self, guess: Guess) -> Confirmed {
        let Sample { shape, subject, .. } = self.sample;
        let mut names = names(&self.variants[0].rules, shape, self.labels.clone());
        names.taken.extend(self.labels.iter().cloned());
        let formula = names.formula(&guess.term, guess.descent.as_ref().map(|descent| &descent.next));
        let (rows, checked_to) = (self.sample.rows.len(), self.sample.reach());
        Confirmed { guess, shape, subject, formula, rows, checked_to, dials: self.labels.clone() }
    }
}
