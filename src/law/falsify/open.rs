//! The attack on a law that keeps its parameters: one attack for each of many settings.

use std::collections::BTreeSet;

use super::settings::{self, Setting};
use super::{Effort, Flaw, Lengths, Report, asked_lengths, attack};
use crate::base::{Budget, Error, ErrorKind, Result};
use crate::exact::{Context, analysed};
use crate::law::landmarks::Landmarks;
use crate::law::{Known, Question};
use crate::number::Int;
use crate::rules::syntax::Form;
use crate::rules::{Evaluator, Family, Rules};

/// A table reaches this many times the largest parameter, within its steps.
const REACH: u64 = 32;
const LONGEST_TABLE: u64 = 1 << 14;
const TABLE_STEPS: u64 = 1 << 22;
/// The steps for working out the constants of one setting.
const RULE_STEPS: u64 = 1 << 22;
/// The steps for aimed tests: at the first settings and at those that were chosen, and at the other small ones.
const AIMS: u64 = 1 << 21;
const FEW_AIMS: u64 = 1 << 16;
const FIRST_SETTINGS: usize = 8;

/// It keeps its place, so that it can carry on after running out of steps.
#[derive(Clone)]
pub(in crate::law) struct OpenAttack {
    family: Family,
    question: Question,
    lengths: Lengths,
    settings: Vec<Setting>,
    /// How many of the settings come from counting up, and how many have been attacked.
    small: usize,
    done: usize,
    /// The greatest value of those that come from counting up.
    pub greatest: i64,
    /// For each of those that makes a game, how far its table went.
    pub tables: Vec<(Setting, Int)>,
    /// The first setting that makes no game, such as a modulus of 1 in a rule that needs more.
    pub rule_fault: Option<(Setting, Error)>,
}

impl OpenAttack {
    /// For a law of all values from `least` up.
    pub fn from_least(family: &Family, least: i64, question: &Question, budget: &Budget) -> Result<OpenAttack> {
        let parameters = family.names.len();
        let mut all = settings::small(parameters, least);
        let small = all.len();
        for period in settings::likely_periods(&fixed_constants(family, budget)?) {
            all.extend(settings::resonant(parameters, &period));
        }
        all.extend(settings::far(parameters));
        all.retain(|setting| setting.iter().all(|value| *value >= least));
        let greatest = settings::greatest_small(parameters, least);
        Ok(OpenAttack { small, greatest, ..OpenAttack::at(family, settings::distinct(all), question) })
    }

    /// For a law that is wanted at values too large to play with, and was learnt from small ones.
    pub fn in_place_of(family: &Family, actual: &[Int], question: &Question, budget: &Budget) -> Result<OpenAttack> {
        Ok(OpenAttack::at(family, settings::stand_ins(actual, &fixed_constants(family, budget)?), question))
    }

    fn at(family: &Family, settings: Vec<Setting>, question: &Question) -> OpenAttack {
        OpenAttack {
            family: family.clone(),
            question: Question { asked: [].into(), ..question.clone() },
            lengths: asked_lengths(question),
            settings,
            small: 0,
            done: 0,
            greatest: 0,
            tables: Vec::new(),
            rule_fault: None,
        }
    }

    /// The first flaw, with its setting. `guess` makes the law for the game of one setting.
    pub fn flaw(
        &mut self,
        budget: &Budget,
        guess: impl for<'a> Fn(Context<'a>, &[Int]) -> Result<Known<'a>>,
    ) -> Result<Option<(Setting, Flaw)>> {
        while let Some(setting) = self.settings.get(self.done).cloned() {
            let report = match member(&self.family, &setting, budget) {
                Ok(Some(rules)) => self.attack_member(&rules, &setting, budget, &guess)?,
                Ok(None) => Report::default(),
                Err(error) if error.is_bad_input() => Report { rule_fault: Some(error), ..Report::default() },
                Err(error) => return Err(error),
            };
            match report {
                Report { flaw: Some(flaw), .. } => return Ok(Some((setting, flaw))),
                Report { rule_fault: Some(error), .. } => drop(self.rule_fault.get_or_insert((setting, error))),
                Report { checked_to: Some(last), .. } if self.done < self.small => self.tables.push((setting, last)),
                _ => {}
            }
            self.done += 1;
        }
        Ok(None)
    }

    fn attack_member(
        &self,
        rules: &Rules,
        setting: &[Int],
        budget: &Budget,
        guess: impl for<'a> Fn(Context<'a>, &[Int]) -> Result<Known<'a>>,
    ) -> Result<Report> {
        let largest = setting.iter().max().map_or(1, Int::saturating_u64);
        let is_one_of_many = (FIRST_SETTINGS..self.small).contains(&self.done);
        // Tuples are many, and their tables always use up their steps.
        let is_cut_short = rules.main_pattern().form != Form::Single && self.done >= FIRST_SETTINGS.min(self.small);
        let effort = Effort {
            table: if is_cut_short { TABLE_STEPS / 8 } else { TABLE_STEPS },
            size: largest.saturating_add(8).saturating_mul(REACH).min(LONGEST_TABLE),
            aims: if is_one_of_many { FEW_AIMS } else { AIMS },
            is_parametric: true,
        };
        analysed(&Evaluator::new(rules, budget), Some(&self.question.from), |context| {
            attack(effort, context, &mut guess(context, setting)?, &self.question, &self.lengths)
        })
    }
}

/// `None` if its constants are too costly, or the family's condition leaves it out.
fn member(family: &Family, setting: &[Int], budget: &Budget) -> Result<Option<Rules>> {
    let rules = || family.admits(setting, budget)?.then(|| family.at(setting, budget)).transpose();
    match budget.attempt(RULE_STEPS, rules) {
        Err(error) if error.kind() == ErrorKind::OutOfMemory => Ok(None),
        rules => rules.map(Option::flatten),
    }
}

/// The numbers of the rule that do not depend on the parameters: those that two unlike settings share.
fn fixed_constants(family: &Family, budget: &Budget) -> Result<BTreeSet<Int>> {
    let numbers = |first: i64| {
        let setting: Setting = (0..family.names.len() as i64).map(|place| Int::new(first + 6 * place)).collect();
        match member(family, &setting, budget) {
            Err(error) if error.is_bad_input() => Ok(BTreeSet::new()),
            rules => Ok(rules?.map(|rules| Landmarks::of(&rules).numbers).unwrap_or_default()),
        }
    };
    Ok(&numbers(7)? & &numbers(31)?)
}
