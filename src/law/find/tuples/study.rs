//! One search for a law: a sample, each family in turn, and the tests of what a family proposes.
//! It keeps its place, so that it can carry on after running out of steps.

use super::conjecture::{Confirmed, names};
use super::dials;
use super::families::{self, Material};
use super::guess::Guess;
use super::probe::{Probe, Reach};
use super::sample::Sample;
use super::term::{Op, Term};
use super::within;
use crate::base::{Budget, Result};
use crate::number::Int;
use crate::rules::Rules;

/// The steps for the exact values of all the settings together, and for the probes of one guess.
pub(super) const SAMPLING: u64 = 24_000_000;
const PROBING: u64 = 24_000_000;
/// The most steps for one family. Few that succeed need a tenth of them.
const FITTING: u64 = 200_000_000;
/// No law is fitted to fewer positions.
const FEWEST_ROWS: usize = 100;
/// Lists are probed up to this length, or twice the rule's greatest constant up to the second.
const PROBED_LENGTHS: [usize; 2] = [18, 130];

/// The rule at one setting of its dials.
pub(super) struct Variant {
    pub rules: Rules,
    pub dials: Vec<Int>,
}

pub(super) struct Study {
    /// The variants that are sampled come first. All are probed.
    variants: Vec<Variant>,
    sampled: usize,
    labels: Vec<String>,
    sample: Sample,
    /// How many variants are in the sample, and how many families have been tried.
    added: usize,
    tried: usize,
    /// The guess that is being tested, and how far the probes of each variant so far came.
    testing: Option<(Guess, Vec<Reach>)>,
}

impl Study {
    pub fn new(sample: Sample, labels: Vec<String>, sampled: Vec<Variant>, probed: Vec<Variant>) -> Study {
        let (sampled, variants) = (sampled.len(), sampled.into_iter().chain(probed).collect());
        Study { variants, sampled, labels, sample, added: 0, tried: 0, testing: None }
    }

    pub fn sample(&self) -> &Sample {
        &self.sample
    }

    /// The rules whose exact values are known.
    pub fn sampled(&self) -> impl Iterator<Item = &Rules> {
        self.variants[..self.sampled].iter().map(|variant| &variant.rules)
    }

    /// Whether there is enough to learn from.
    pub fn take_sample(&mut self, budget: &Budget) -> Result<bool> {
        for Variant { rules, dials } in &self.variants[self.added..self.sampled] {
            // A setting has at least a quarter, since a small box says little about a large dial.
            self.sample.add(rules, dials, SAMPLING / self.sampled.min(4) as u64, budget)?;
            self.added += 1;
        }
        Ok(self.sample.rows.len() >= FEWEST_ROWS)
    }

    /// The next guess that passes every test.
    pub fn next(&mut self, budget: &Budget) -> Result<Option<Confirmed>> {
        loop {
            if self.testing.is_some() {
                let passes = self.probe(budget)?;
                if let Some((guess, reaches)) = self.testing.take().filter(|_| passes) {
                    return Ok(Some(self.confirmed(guess, &reaches)));
                }
            }
            let Some(family) = families::of(self.sample.shape).get(self.tried) else { return Ok(None) };
            let rules = self.labels.is_empty().then(|| &self.variants[0].rules);
            let material = Material { sample: &self.sample, constants: self.constants(), rules, budget };
            let guess = within(budget, FITTING, || family(&material))?.flatten();
            if let Some(guess) = guess
                && self.fits(&guess, budget)?
            {
                self.testing = Some((guess, Vec::new()));
            }
            self.tried += 1;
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

    fn probe(&mut self, budget: &Budget) -> Result<bool> {
        let Some((guess, reaches)) = &mut self.testing else { return Ok(false) };
        for Variant { rules, dials } in &self.variants[reaches.len()..] {
            let [usual, most] = PROBED_LENGTHS;
            let greatest = dials::constants(rules).last().and_then(Int::to_usize).filter(|_| dials.is_empty());
            let longest = greatest.map_or(usual, |it| it.saturating_mul(2).saturating_add(2).clamp(usual, most));
            let steps = PROBING / self.variants.len().min(6) as u64 * (longest / usual) as u64;
            let Some(reach) = Probe { guess, sample: &self.sample, dials, budget }.run(rules, longest, steps)? else {
                return Ok(false);
            };
            reaches.push(reach);
        }
        Ok(true)
    }

    fn confirmed(&self, guess: Guess, reaches: &[Reach]) -> Confirmed {
        let Sample { shape, subject, .. } = self.sample;
        let mut names = names(&self.variants[0].rules, shape, self.labels.clone());
        names.taken.extend(self.labels.iter().cloned());
        let formula = names.formula(&guess.term, guess.descent.as_ref().map(|descent| &descent.next));
        let probed = reaches.iter().fold(Reach::default(), |most, it| Reach {
            number: most.number.max(it.number),
            length: most.length.max(it.length),
        });
        let (rows, checked_to) = (self.sample.rows.len(), self.sample.reach());
        Confirmed { guess, shape, subject, formula, rows, checked_to, probed, dials: self.labels.clone() }
    }
}
