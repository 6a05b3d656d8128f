//! Small expressions: a simple function of one feature of the heap, such as its valuation or its
//! digit sum, perhaps after a case or two such as "if n is odd".

use super::features::{Feature, Sieve, features, properties};
use super::text::{Test, Text, atom, sum};
use super::{Guess, Table, sequence};
use crate::base::Result;
use crate::law::Subject;
use crate::number::Int;

const MOST_CASES: usize = 2;
/// The multiples of the heap that may be added to a function of a feature, and that function's sign.
const TRENDS: [(i64, i64); 5] = [(0, 1), (1, 1), (1, -1), (2, 1), (2, -1)];
/// A case that so few heaps have is no case.
const FEWEST_HEAPS: usize = 4;
/// A feature is tried on this many heaps before the rest are even listed.
const FIRST_HEAPS: usize = 48;
/// An expression that so many heaps do not show would be fitted to too much of the table.
const CHOSEN_ON: usize = 1 << 17;

struct Search<'s> {
    table: &'s Table<'s>,
    features: Vec<Feature<'s>>,
    tests: Vec<Test>,
    /// The heaps to fit, each with one bit for each test that it passes.
    heaps: Vec<(usize, u64)>,
}

/// The heaps whose `asked` bits are `wanted`.
#[derive(Clone, Copy, Default)]
struct Subset {
    asked: u64,
    wanted: u64,
}

pub(super) fn find(table: &Table) -> Result<Option<Guess>> {
    if table.cells.len() > CHOSEN_ON && find(&Table { cells: &table.cells[..CHOSEN_ON], ..*table })?.is_none() {
        return Ok(None);
    }
    table.budget.afford(64 * table.cells.len() as u64)?;
    table.budget.spend(32 * table.cells.len() as u64)?;
    let sieve = Sieve::new(table.cells.len() + 1);
    let (tests, properties): (Vec<_>, Vec<_>) =
        properties(table, &sieve).into_iter().map(|it| (it.test, it.at)).unzip();
    let bits = |heap| properties.iter().rev().fold(0, |bits, holds| 2 * bits + u64::from(holds(heap)));
    let heaps = (table.settled().max(2)..table.cells.len()).filter(|heap| table.at(*heap).is_some());
    let search =
        Search { table, features: features(table, &sieve), tests, heaps: heaps.map(|it| (it, bits(it))).collect() };
    let formula =
        search.shortest(Subset::default(), MOST_CASES)?.map(|text| table.mended("", text)).transpose()?.flatten();
    Ok(formula.map(|formula| Guess {
        kind: "expression",
        formula,
        likeness: "The law is a small expression",
        is_bounded: false,
    }))
}

impl Search<'_> {
    fn shortest(&self, subset: Subset, cases: usize) -> Result<Option<Text>> {
        let (mut best, subject) = (self.of_one_feature(subset)?, self.table.subject);
        if best.is_some() || cases == 0 {
            return Ok(best);
        }
        let length = |text: &Text| text.written(subject, "").len();
        for (test, bit) in
            self.tests.iter().zip((0..).map(|place| 1 << place)).filter(|(_, bit)| subset.asked & bit == 0)
        {
            let [yes, no] = [bit, 0].map(|wanted| Subset { asked: subset.asked | bit, wanted: subset.wanted | wanted });
            for (test, these, others) in [(test.clone(), yes, no), (test.clone().negated(), no, yes)] {
                if let Some(first) = self.of_one_feature(these)?
                    && best.as_ref().is_none_or(|best| length(best) > length(&first) + test.yes.len())
                    && let Some(rest) = self.shortest(others, cases - 1)?
                {
                    best = best.into_iter().chain([first.or_else(&test, rest, subject)]).min_by_key(length);
                }
            }
        }
        Ok(best)
    }

    fn members(&self, subset: Subset, most: usize) -> Result<Vec<usize>> {
        let members = self.heaps.iter().filter(|(_, bits)| bits & subset.asked == subset.wanted);
        let members: Vec<usize> = members.map(|(heap, _)| *heap).take(most).collect();
        let read = members.last().filter(|_| members.len() == most).map_or(self.heaps.len(), |last| *last);
        self.table.budget.spend(read as u64 / 2).map(|()| members)
    }

    fn of_one_feature(&self, subset: Subset) -> Result<Option<Text>> {
        let (table, first, mut all, mut by_feature) =
            (self.table, self.members(subset, FIRST_HEAPS)?, None, Vec::new());
        let trends = if table.subject == Subject::Values { TRENDS.len() } else { 1 };
        for (slope, sign) in TRENDS.into_iter().take(trends).filter(|_| first.len() >= FEWEST_HEAPS) {
            for feature in &self.features {
                let rest = |heap: usize| sign * (table.at(heap).unwrap_or(0) - slope * heap as i64);
                if !self.tabulate(&first, feature, rest, &mut by_feature)? || sequence::is_wild(&by_feature) {
                    continue;
                }
                let heaps = all.take().map_or_else(|| self.members(subset, usize::MAX), Ok)?;
                if !self.tabulate(all.insert(heaps), feature, rest, &mut by_feature)? {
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
