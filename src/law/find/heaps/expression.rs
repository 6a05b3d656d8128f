//! Small expressions: a simple function of one feature of the heap, such as its valuation or its
//! digit sum, perhaps after a case or two such as "if n is odd".

use super::features::{Feature, Property, Sieve, features, properties};
use super::text::{Text, atom, sum};
use super::{Guess, Table, sequence};
use crate::base::Result;
use crate::law::Subject;
use crate::number::Int;

const MOST_CASES: usize = 2;
/// The multiples of the heap that may be added to a function of a feature, and that function's sign.
const TRENDS: [(i64, i64); 5] = [(0, 1), (1, 1), (1, -1), (2, 1), (2, -1)];
/// A case that so few heaps have is no case.
const FEWEST_HEAPS: usize = 4;
/// Cases are chosen on this many heaps, which is quick, and then confirmed on all.
const CHOSEN_ON: usize = 1 << 17;

struct Search<'s> {
    table: &'s Table<'s>,
    features: Vec<Feature<'s>>,
    properties: Vec<Property<'s>>,
}

pub(super) fn find(table: &Table) -> Result<Option<Guess>> {
    // An expression that the first heaps do not show would be fitted to too much of the table.
    if table.cells.len() > CHOSEN_ON && find(&Table { cells: &table.cells[..CHOSEN_ON], ..*table })?.is_none() {
        return Ok(None);
    }
    table.budget.spend(8 * table.cells.len() as u64)?;
    table.budget.afford(40 * table.cells.len() as u64)?;
    let sieve = Sieve::new(table.cells.len() + 1);
    let search = Search { table, features: features(table, &sieve), properties: properties(table, &sieve) };
    let heaps: Vec<usize> =
        (table.settled().max(2)..table.cells.len()).filter(|heap| table.at(*heap).is_some()).collect();
    for cases in 0..=MOST_CASES {
        if let Some(formula) =
            search.with_cases(&heaps, cases)?.map(|text| table.mended("", text)).transpose()?.flatten()
        {
            return Ok(Some(Guess {
                kind: "expression",
                formula,
                likeness: "The law is a small expression",
                is_bounded: false,
            }));
        }
    }
    Ok(None)
}

impl Search<'_> {
    fn with_cases(&self, heaps: &[usize], cases: usize) -> Result<Option<Text>> {
        let Some(fewer) = cases.checked_sub(1) else { return self.of_one_feature(heaps) };
        for Property { test, at } in &self.properties {
            self.table.budget.spend(4 * heaps.len() as u64)?;
            let (yes, no): (Vec<usize>, Vec<usize>) = heaps.iter().partition(|heap| at(**heap));
            for (test, these, others) in [(test.clone(), &yes, &no), (test.clone().negated(), &no, &yes)] {
                if these.len().min(others.len()) >= FEWEST_HEAPS
                    && let Some(first) = self.of_one_feature(these)?
                    && let Some(rest) = self.with_cases(others, fewer)?
                {
                    return Ok(Some(first.or_else(&test, rest, self.table.subject)));
                }
            }
        }
        Ok(None)
    }

    fn of_one_feature(&self, heaps: &[usize]) -> Result<Option<Text>> {
        let (table, mut by_feature) = (self.table, Vec::new());
        for (slope, sign) in TRENDS.into_iter().take(if table.subject == Subject::Values { TRENDS.len() } else { 1 }) {
            for feature in &self.features {
                let rest = |heap: usize| sign * (table.at(heap).unwrap_or(0) - slope * heap as i64);
                if !self.tabulate(heaps, feature, rest, &mut by_feature)? {
                    continue;
                }
                let least = by_feature.iter().flatten().min().copied().filter(|_| slope != 0).unwrap_or(0).min(0);
                by_feature.iter_mut().flatten().for_each(|value| *value -= least);
                let Some(text) = sequence::fit(&by_feature, &atom(&feature.text), table.subject, table.budget)? else {
                    continue;
                };
                if slope == 0 {
                    return Ok(Some(text));
                }
                let text = text.written(table.subject, table.variable);
                let terms = [(slope, table.variable), (sign, &text), (sign * least, "")];
                return Ok(Some(Text::Other(sum(&terms.map(|(factor, term)| (Int::new(factor), term))))));
            }
        }
        Ok(None)
    }

    /// Fills in a function by the feature's values, and tells whether the feature determines it.
    fn tabulate(
        &self,
        heaps: &[usize],
        feature: &Feature,
        function: impl Fn(usize) -> i64,
        by_feature: &mut Vec<Option<i64>>,
    ) -> Result<bool> {
        by_feature.clear();
        let mut agreeing = 0;
        let is_determined = heaps.iter().all(|heap| {
            let (index, value) = ((feature.at)(*heap), function(*heap));
            by_feature.resize(by_feature.len().max(index + 1), None);
            agreeing += 1;
            *by_feature[index].get_or_insert(value) == value
        });
        self.table.budget.spend(8 * agreeing + by_feature.len() as u64 / 2).map(|()| is_determined)
    }
}
