//! The games of a family at small values of its parameters: their tables, and their own formulas.

use std::collections::BTreeMap;
use std::ops::Range;

use super::segments;
use crate::base::{Budget, Result, Source};
use crate::exact::{NimValue, analysed};
use crate::law::find::heaps::Table;
use crate::law::formula::value_at;
use crate::law::prove::theorems;
use crate::law::sample::Sample;
use crate::law::{Subject, doubt};
use crate::number::Int;
use crate::rules::{Evaluator, Family, Formula, Rules};

/// A table reaches this many times the largest parameter, if its steps allow; and at least `SHORTEST` times.
const REACH: usize = 48;
const SHORTEST: usize = 10;
const STEPS: u64 = 1 << 22;

/// The ways to write one member's law. They are tried in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Wording {
    Theorem,
    Segments,
    Finders,
}

pub(super) const WORDINGS: [Wording; 3] = [Wording::Theorem, Wording::Segments, Wording::Finders];

struct Member {
    rules: Rules,
    cells: Vec<u32>,
    formulas: BTreeMap<Wording, Option<String>>,
}

/// It remembers what it has worked out, so a search that is cut short loses little.
pub(super) struct Members<'a> {
    pub family: Family,
    pub subject: Subject,
    pub budget: &'a Budget,
    /// `None` where the rule is at fault, or its table is too short or in doubt.
    known: BTreeMap<Vec<i64>, Option<Member>>,
    /// Whether each formula fits each member.
    verdicts: BTreeMap<(String, Vec<i64>), bool>,
}

pub(super) fn numbers(point: &[i64]) -> Vec<Int> {
    point.iter().copied().map(Int::new).collect()
}

/// The checked rule as a text, in which its constants are the only numbers that vary.
pub(super) fn rule_text(rules: &Rules) -> String {
    let functions: Vec<_> = rules.helpers.iter().filter(|helper| !helper.arguments.is_empty()).collect();
    format!("{:?}", (&rules.moves, &rules.legal, &rules.win, &rules.start, functions))
}

impl<'a> Members<'a> {
    pub fn new(family: Family, subject: Subject, budget: &'a Budget) -> Self {
        Members { family, subject, budget, known: BTreeMap::new(), verdicts: BTreeMap::new() }
    }

    pub fn rules(&mut self, point: &[i64]) -> Result<Option<&Rules>> {
        Ok(self.member(point)?.map(|member| &member.rules))
    }

    /// The last heap of the shortest table.
    pub fn checked_to(&self) -> Int {
        Int::from_usize(self.known.values().flatten().map(|member| member.cells.len() - 1).min().unwrap_or(0))
    }

    fn member(&mut self, point: &[i64]) -> Result<Option<&mut Member>> {
        if !self.known.contains_key(point) {
            let member = match self.tabulated(point) {
                Err(error) if error.is_bad_input() => None,
                member => member?,
            };
            self.known.insert(point.to_vec(), member);
        }
        Ok(self.known.get_mut(point).and_then(Option::as_mut))
    }

    fn tabulated(&self, point: &[i64]) -> Result<Option<Member>> {
        let (rules, largest) =
            (self.family.at(&numbers(point), self.budget)?, *point.iter().max().unwrap_or(&1) as usize);
        let cells = first_cells(&rules, self.subject, SHORTEST * largest..REACH * (largest + 8), self.budget)?;
        let is_sound = cells.len() >= SHORTEST * largest
            && doubt::change_beyond(&rules, &Int::from_usize(cells.len()), None, self.budget)?.is_none();
        Ok(is_sound.then(|| Member { rules, cells, formulas: BTreeMap::new() }))
    }

    pub fn formula(&mut self, point: &[i64], wording: Wording) -> Result<Option<String>> {
        let (subject, budget) = (self.subject, self.budget);
        let Some(Member { rules, cells, formulas }) = self.member(point)? else { return Ok(None) };
        if let Some(formula) = formulas.get(&wording) {
            return Ok(formula.clone());
        }
        let table = Table { cells, subject, variable: &rules.main_pattern().names[0], rules, budget };
        let formula = match wording {
            Wording::Theorem => by_theorem(rules, subject, budget)?,
            Wording::Segments => segments::formula(&table)?,
            Wording::Finders => table.guess(&mut 0)?.map(|guess| guess.formula),
        };
        Ok(formulas.entry(wording).or_insert(formula).clone())
    }

    /// Whether a formula in the parameters gives this member's table, if it has one.
    pub fn fits(&mut self, text: &str, point: &[i64]) -> Result<bool> {
        let (key, subject, budget) = ((text.to_string(), point.to_vec()), self.subject, self.budget);
        if let Some(verdict) = self.verdicts.get(&key) {
            return Ok(*verdict);
        }
        let Some(Member { rules, cells, .. }) = self.member(point)? else { return Ok(true) };
        let (table, formula) = (
            Table { cells, subject, variable: "", rules, budget },
            Formula::of(rules, Source::new(None, text), budget)?,
        );
        let (evaluator, mut verdict) = (Evaluator::new(&formula.rules, budget), true);
        for heap in (0..cells.len()).filter(|heap| table.at(*heap).is_some()) {
            let value = match value_at(&formula, subject, &Int::from_usize(heap).into(), &evaluator) {
                Err(error) if error.is_bad_input() => None,
                value => value?,
            };
            verdict = value.as_ref().and_then(NimValue::cell) == table.at(heap);
            if !verdict {
                break;
            }
        }
        self.verdicts.insert(key, verdict);
        Ok(verdict)
    }
}

/// The first cells of a table. It takes more trouble to reach the least length than the greatest.
pub(super) fn first_cells(rules: &Rules, subject: Subject, lengths: Range<usize>, budget: &Budget) -> Result<Vec<u32>> {
    let top = Int::from_usize(lengths.end);
    analysed(&Evaluator::new(rules, budget), rules.start.is_empty().then_some(&top), |context| {
        let mut sample = Sample::new(context, subject)?;
        sample.grow(lengths.start, 8 * STEPS)?;
        sample.grow(lengths.end, STEPS).map(|()| sample.cells)
    })
}

fn by_theorem(rules: &Rules, subject: Subject, budget: &Budget) -> Result<Option<String>> {
    analysed(&Evaluator::new(rules, budget), Some(&Int::ONE), |context| {
        let known = theorems::at_once(context, None)?.filter(|_| subject == Subject::Values && rules.start.is_empty());
        Ok(known.map(|mut known| known.law().describe()).transpose()?.and_then(|description| description.formula))
    })
}
