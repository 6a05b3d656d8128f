//! Laws that keep their parameters.
//!
//! Each small value of the parameters gets a formula of its own. Those of one case, such as "k is
//! odd", then differ only in their numbers, and each number is fitted as a polynomial in the
//! parameters. The result must give the whole table of many other values.

mod cases;
mod members;
mod segments;
mod template;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::heaps::Table;
use super::text::{Test, Text};
use crate::base::{Budget, Result, Source};
use crate::exact::Context;
use crate::law::falsify::{OpenAttack, as_guess};
use crate::law::formula::FormulaLaw;
use crate::law::{Known, Question, Seeker, Subject};
use crate::number::Int;
use crate::rules::{Family, Formula};
use cases::{Case, LEAST, Sorting};
use members::{Members, WORDINGS, Wording, first_cells, numbers, rule_text};
use template::Template;

const MOST_PARAMETERS: usize = 3;
/// A parameter from here on is worth keeping as one: a table would show few of its periods.
const LARGE: i64 = 200;
/// The constants of a longer rule are not tried as parameters.
const LONGEST_RULE: usize = 1 << 10;
/// The values that confirm a law, over all its cases; and the fewest in one case.
const CONFIRMING: usize = 36;
const FEWEST: usize = 6;
/// The longest period, of the game without its far moves, whose every remainder is tried.
const LONGEST_PERIOD: usize = 64;
/// Values far beyond any table, at which the rule must still be the one that was learnt.
const FAR: i64 = 720_720_000;

/// A formula in the heap and the parameters.
pub(crate) struct Parametric {
    pub formula: String,
    pub statement: String,
    pub checked_to: Int,
}

struct Learner<'a> {
    members: Members<'a>,
    pool: Vec<Vec<i64>>,
    /// The period of the first heaps when every parameter is huge, once it is known; 0 if it is too long.
    period: Option<i64>,
    /// How many members have confirmed the formulas that were kept.
    confirmed: usize,
}

impl<'a> Learner<'a> {
    fn new(family: Family, subject: Subject, budget: &'a Budget) -> Self {
        Learner { pool: Vec::new(), members: Members::new(family, subject, budget), period: None, confirmed: 0 }
    }

    fn sortings(&mut self) -> Result<Vec<Sorting>> {
        let Members { family, subject, budget, .. } = &self.members;
        let parameters = family.names.len();
        if self.period.is_none() {
            let far: Vec<Int> = (1..=parameters as i64).map(|place| Int::new(FAR * place + 1)).collect();
            let near_period = || {
                let rules = family.at(&far, budget)?;
                let cells = first_cells(&rules, *subject, 0..1 << 12, budget)?;
                Table { cells: &cells, subject: *subject, variable: "", rules: &rules, budget }
                    .cycle_within(cells.len() / 2)
            };
            let period = match budget.attempt(1 << 24, near_period) {
                Err(error) if error.is_bad_input() => None,
                cycle => cycle?.flatten().map(|cycle| cycle.period),
            };
            self.period = Some(period.map_or(1, |period| if period <= LONGEST_PERIOD { period as i64 } else { 0 }));
            self.pool = cases::pool(parameters);
        }
        Ok(self.period.filter(|period| *period > 0).map_or(Vec::new(), |period| cases::sortings(parameters, period)))
    }

    /// Enough values of one case to meet every remainder of the near period twice.
    fn points(&self, sorting: Sorting, case: &Case) -> Vec<Vec<i64>> {
        let period = self.period.unwrap_or(1);
        let remainders = (period / num_integer::gcd(period, sorting.modulus)) as usize;
        let count = (CONFIRMING / sorting.modulus as usize).max(2 * remainders).max(FEWEST);
        self.pool.iter().filter(|point| sorting.case(&numbers(point)) == *case).take(count).cloned().collect()
    }

    /// The formula for one case, which must hold these far values. Those `found` for others are tried first.
    fn formula(&mut self, sorting: Sorting, case: &Case, far: &[Int], found: &[String]) -> Result<Option<String>> {
        let (points, mut found, mut wordings) = (self.points(sorting, case), found.iter(), WORDINGS.into_iter());
        loop {
            let text = match found.next() {
                Some(text) => Some(text.clone()),
                None => match wordings.next() {
                    Some(wording) => self.generalised(&points, wording)?,
                    None => return Ok(None),
                },
            };
            if let Some(text) = text
                && self.is_confirmed(&text, &points)?
            {
                self.confirmed += points.len();
                return Ok(self.is_one_rule(&points, far)?.then_some(text));
            }
        }
    }

    /// One formula from those of the first few points.
    fn generalised(&mut self, points: &[Vec<i64>], wording: Wording) -> Result<Option<String>> {
        let mut texts = Vec::new();
        for point in points.iter().take(4 * self.members.family.names.len() + 1) {
            match self.members.formula(point, wording)? {
                Some(text) => texts.push((&point[..], text)),
                // The finders are slow to fail, and are for laws that every member shows.
                None if wording == Wording::Finders && self.members.rules(point)?.is_some() => break,
                None => {}
            }
        }
        Ok(Template::of(&texts).map(|template| template.written(&self.members.family.names)))
    }

    fn is_confirmed(&mut self, text: &str, points: &[Vec<i64>]) -> Result<bool> {
        let mut tables = 0;
        for point in points {
            if !self.members.fits(text, point)? {
                return Ok(false);
            }
            tables += usize::from(self.members.rules(point)?.is_some());
        }
        Ok(4 * tables >= 3 * points.len())
    }

    /// Whether the rule at the far values is the rule that was learnt from, with no test such as
    /// `k > 1000` between them.
    fn is_one_rule(&mut self, points: &[Vec<i64>], far: &[Int]) -> Result<bool> {
        let mut texts = Vec::new();
        for point in points {
            texts.extend(self.members.rules(point)?.map(|rules| (&point[..], rule_text(rules))));
        }
        let (family, budget) = (&self.members.family, self.members.budget);
        match budget.attempt(1 << 24, || family.at(far, budget)) {
            Ok(Some(rules)) => Ok(Template::of(&texts).is_some_and(|it| it.gives(&rule_text(&rules), far))),
            Err(error) if !error.is_bad_input() => Err(error),
            _ => Ok(false),
        }
    }

    /// The formulas of every case, as one.
    fn in_all_cases(&mut self, sorting: Sorting) -> Result<Option<Text>> {
        let (names, subject) = (self.members.family.names.clone(), self.members.subject);
        let cases: BTreeSet<Case> = self.pool.iter().map(|point| sorting.case(&numbers(point))).collect();
        let mut texts = vec![Text::Constant(0); cases.len()];
        // A rare case, such as two equal parameters, is often covered by the formula of a common one.
        let mut by_size: Vec<_> = cases.iter().zip(&mut texts).collect();
        by_size.sort_by_key(|(case, _)| {
            Reverse(self.pool.iter().filter(|it| sorting.case(&numbers(it)) == **case).count())
        });
        let mut found: Vec<String> = Vec::new();
        for (case, text) in by_size {
            // Scaling by 1 more than a multiple of the modulus keeps a point in its case.
            let scale = FAR * sorting.modulus + 1;
            let far: Vec<Int> = self.points(sorting, case)[0].iter().map(|value| Int::new(*value) * scale).collect();
            match self.formula(sorting, case, &far, &found)? {
                Some(formula) if cases.len() == 1 || !formula.starts_with("let ") => {
                    found.extend((!found.contains(&formula)).then(|| formula.clone()));
                    *text = Text::Other(formula);
                }
                _ => return Ok(None),
            }
        }
        if let [name] = &names[..] {
            return Ok(Some(Text::by_remainder(&texts, name, subject)));
        }
        let last = texts.iter().max_by_key(|text| texts.iter().filter(|it| it == text).count()).cloned();
        let others = cases.iter().zip(&texts).filter(|(_, text)| Some(*text) != last.as_ref());
        Ok(last.clone().map(|last| {
            others.fold(last, |rest, (case, text)| text.clone().or_else(&sorting.test(case, &names), rest, subject))
        }))
    }

    /// Gives the smallest values of a lone parameter their own cases where they need them. Also the
    /// least value from which all parameters may be chosen.
    fn with_small_values(&mut self, mut text: Text) -> Result<(String, i64)> {
        let (names, subject, mut least) = (self.members.family.names.clone(), self.members.subject, 1);
        let all = (0..names.len()).fold(vec![vec![]], |points, _| {
            points
                .iter()
                .flat_map(|point| (1..=LEAST).rev().map(move |value| [&point[..], &[value]].concat()))
                .collect()
        });
        for point in all {
            let general = text.written(subject, "");
            if self.members.fits(&general, &point)? {
                continue;
            }
            let mut own = None;
            for wording in WORDINGS.into_iter().filter(|_| names.len() == 1 && !general.starts_with("let ")) {
                own = own.map_or_else(|| self.members.formula(&point, wording), |own| Ok(Some(own)))?;
            }
            match own.filter(|own| !own.starts_with("let ")) {
                Some(own) => text = Text::Other(own).or_else(&Test::equal(&names[0], point[0]), text, subject),
                None => least = least.max(point.iter().min().map_or(1, |smallest| smallest + 1)),
            }
        }
        Ok((text.written(subject, ""), least))
    }

    fn statement(&self, least: i64) -> String {
        let (names, count) = (self.members.family.names.join(" and "), self.confirmed);
        let bound = if least > 1 { format!(" It needs {names} to be at least {least}.") } else { String::new() };
        format!(
            "The law was learnt from small values of {names}. It fits the tables of {count} of them, but it is not proved.{bound}"
        )
    }
}

/// The law of a rule on heaps, with its open parameters kept.
pub(in crate::law) fn law(family: &Family, subject: Subject, budget: &Budget) -> Result<Option<Parametric>> {
    let mut learner = Learner::new(family.clone(), subject, budget);
    for sorting in if family.names.len() <= MOST_PARAMETERS { learner.sortings()? } else { Vec::new() } {
        learner.confirmed = 0;
        if let Some(text) = learner.in_all_cases(sorting)? {
            let (formula, least) = learner.with_small_values(text)?;
            if is_flawed(&formula, family, least, subject, budget)? {
                continue;
            }
            return Ok(Some(Parametric {
                formula,
                statement: learner.statement(least),
                checked_to: learner.members.checked_to(),
            }));
        }
    }
    Ok(None)
}

fn is_flawed(text: &str, family: &Family, least: i64, subject: Subject, budget: &Budget) -> Result<bool> {
    let mut attack = OpenAttack::from_least(family, least, &Question::new(subject, Vec::new()), budget)?;
    let flaw = attack.flaw(budget, |context, _| {
        as_guess(context, Formula::of(context.rules(), Source::new(None, text), budget)?, subject)
    })?;
    Ok(flaw.is_some())
}

/// Learns the one case that holds a rule's own large parameters.
struct ParametricFinder<'a> {
    context: Context<'a>,
    learner: Learner<'a>,
    values: Vec<Int>,
    /// The `let`s for parameters that the rule has only as constants.
    helpers: String,
    /// How many sortings have been tried.
    tried: usize,
}

pub(super) fn seekers<'a>(context: Context<'a>, question: &Question) -> Result<Vec<Box<dyn Seeker<'a> + 'a>>> {
    let (rules, budget, is_large) = (context.rules(), context.budget(), |value: &Int| *value >= LARGE);
    let ((mut family, mut values), mut helpers) = (Family::around(rules, is_large), String::new());
    if values.is_empty() && rules.source.text.len() <= LONGEST_RULE {
        (family, values) = Family::of_constants(rules, is_large, budget)?;
        helpers = family.names.iter().zip(&values).map(|(name, value)| format!("let {name} = {value}; ")).collect();
    }
    let suits = (1..=MOST_PARAMETERS).contains(&values.len()) && question.asked.iter().all(|it| it.as_heap().is_some());
    // Some rules are made from others, and are not what their text says.
    if !suits || !family.at(&values, budget).is_ok_and(|same| same.is_same_as(rules)) {
        return Ok(Vec::new());
    }
    let learner = Learner::new(family, question.subject, budget);
    Ok(vec![Box::new(ParametricFinder { context, learner, values, helpers, tried: 0 })])
}

impl<'a> Seeker<'a> for ParametricFinder<'a> {
    fn seek(&mut self) -> Result<Option<Known<'a>>> {
        let (subject, learner) = (self.learner.members.subject, &mut self.learner);
        for sorting in learner.sortings()?.into_iter().skip(self.tried) {
            learner.confirmed = 0;
            let text = learner.formula(sorting, &sorting.case(&self.values), &self.values, &[])?;
            let law = text
                .map(|text| {
                    FormulaLaw::of_text(
                        &format!("{}{text}", self.helpers),
                        self.context.rules(),
                        subject,
                        self.context.budget(),
                    )
                })
                .transpose()?;
            self.tried += 1;
            if let Some(mut law) = law {
                (law.kind, law.checked_to) = ("parametric", Some(learner.members.checked_to()));
                law.statement = learner.statement(1);
                return Ok(Some(Known::conjectured(Box::new(law), subject)));
            }
        }
        Ok(None)
    }

    fn share(&self) -> u64 {
        8
    }

    fn reach(&self) -> Option<String> {
        Some(format!("no one formula fits small values of {}", self.learner.members.family.names.join(" and ")))
    }
}
