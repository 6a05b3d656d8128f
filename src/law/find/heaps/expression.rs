//! Small expressions: a simple function of one feature of the heap, such as its valuation or its
//! digit sum, perhaps after a case or two such as "if n is odd".
//!
//! The cases and features are chosen on a few thousand heaps, and then fitted again on all.

use rustc_hash::FxHashMap;

use super::features::{Feature, Sieve, features, properties};
use super::{Guess, Table, sequence};
use crate::base::Result;
use crate::law::Subject;
use crate::law::find::branch::Branch;
use crate::number::Int;
use crate::rules::syntax::Expr;

const MOST_CASES: usize = 2;
/// The multiples of the heap that may be added to a function of a feature, and that function's sign.
const TRENDS: [(i64, i64); 5] = [(0, 1), (1, 1), (1, -1), (2, 1), (2, -1)];
/// A case that so few heaps have is no case.
const FEWEST_HEAPS: usize = 4;
/// A feature is tried on this many heaps before the rest.
const FIRST_HEAPS: usize = 40;
/// An expression that so many heaps do not show would be fitted to too much of the table.
const CHOSEN_BELOW: usize = 1 << 17;

struct Search<'s> {
    table: &'s Table<'s>,
    features: Vec<&'s Feature<'s>>,
    properties: Vec<&'s Feature<'s>>,
}

/// A part of a formula, and the places of the features and properties that it uses.
struct Fit {
    branch: Branch,
    features: Vec<usize>,
    properties: Vec<usize>,
}

pub(super) fn find(table: &Table) -> Result<Option<Guess>> {
    table.budget.afford(2 * Sieve::BYTES * table.cells.len() as u64)?;
    table.budget.spend(8 * table.cells.len() as u64)?;
    let sieve = Sieve::new(table.cells.len() + 1);
    let (features, properties) = (features(table, &sieve), properties(table, &sieve));
    let heaps: Vec<usize> =
        (table.settled().max(2)..table.cells.len()).filter(|heap| table.at(*heap).is_some()).collect();
    let telling: Vec<usize> = heaps.iter().copied().filter(|heap| is_telling(*heap)).collect();
    let search = Search { table, features: features.iter().collect(), properties: properties.iter().collect() };
    let Some(chosen) = search.shortest(&telling, MOST_CASES)? else { return Ok(None) };
    let features = chosen.features.iter().map(|place| &features[*place]).collect();
    let search =
        Search { table, features, properties: chosen.properties.iter().map(|place| &properties[*place]).collect() };
    let formula = search.shortest(&heaps, MOST_CASES)?.map(|fit| table.mended(fit.branch)).transpose()?.flatten();
    Ok(formula.map(|formula| Guess {
        kind: "expression",
        formula,
        likeness: "The law is a small expression",
        is_bounded: false,
    }))
}

/// The first heaps, a thin spread of the rest, and those beside a multiple of a high power.
fn is_telling(heap: usize) -> bool {
    let is_round = |number: usize| [1 << 10, 2187, 3125].into_iter().any(|power| number.is_multiple_of(power));
    heap < 1100 || (heap < CHOSEN_BELOW && (heap.is_multiple_of(251) || (heap - 1..=heap + 1).any(is_round)))
}

impl Search<'_> {
    fn shortest(&self, heaps: &[usize], cases: usize) -> Result<Option<Fit>> {
        let (mut best, subject) = (self.of_one_feature(heaps)?, self.table.subject);
        if best.is_some() || cases == 0 {
            return Ok(best);
        }
        let length = |fit: &Fit| fit.branch.printed_length(subject);
        for (place, property) in self.properties.iter().enumerate() {
            self.table.budget.spend(4 * heaps.len() as u64)?;
            let (yes, no): (Vec<usize>, Vec<usize>) = heaps.iter().partition(|heap| property.at(**heap) != 0);
            let test = &property.formula;
            for (test, these, others) in [(test.clone(), &yes, &no), (!test.clone(), &no, &yes)] {
                if these.len().min(others.len()) >= FEWEST_HEAPS
                    && let Some(first) = self.of_one_feature(these)?
                    && best.as_ref().is_none_or(|best| length(best) > length(&first) + test.printed_length())
                    && let Some(rest) = self.shortest(others, cases - 1)?
                {
                    let whole = Fit {
                        branch: first.branch.or_else(test, rest.branch, subject),
                        features: [first.features, rest.features].concat(),
                        properties: [vec![place], rest.properties].concat(),
                    };
                    best = best.into_iter().chain([whole]).min_by_key(length);
                }
            }
        }
        Ok(best)
    }

    fn of_one_feature(&self, heaps: &[usize]) -> Result<Option<Fit>> {
        let table = self.table;
        let trends = if table.subject == Subject::Values { TRENDS.len() } else { 1 };
        for (slope, sign) in TRENDS.into_iter().take(trends).filter(|_| heaps.len() >= FEWEST_HEAPS) {
            let rest = |heap: usize| sign * (table.at(heap).unwrap_or(0) - slope * heap as i64);
            for (place, feature) in self.features.iter().enumerate() {
                let first = self.by_feature(&heaps[..heaps.len().min(FIRST_HEAPS)], feature, rest)?;
                let all =
                    first.filter(|first| !sequence::is_wild(first)).map(|_| self.by_feature(heaps, feature, rest));
                let Some(mut known) = all.transpose()?.flatten() else { continue };
                let least = known.iter().map(|(_, value)| *value).min().filter(|_| slope != 0).unwrap_or(0).min(0);
                known.iter_mut().for_each(|(_, value)| *value -= least);
                let Some(mut branch) = sequence::fit(&known, &feature.formula, table.subject, table.budget)? else {
                    continue;
                };
                if slope != 0 {
                    let terms = [(slope, table.heap()), (sign, branch.into_value()), (sign * least, 1.into())];
                    branch = Branch::Formula(
                        Expr::linear(terms.map(|(factor, term)| (Int::new(factor), term))).simplified(),
                    );
                }
                return Ok(Some(Fit { branch, features: vec![place], properties: Vec::new() }));
            }
        }
        Ok(None)
    }

    /// A function of the heaps by their feature, ascending, if the feature determines it.
    fn by_feature(
        &self,
        heaps: &[usize],
        feature: &Feature,
        function: impl Fn(usize) -> i64,
    ) -> Result<Option<Vec<(usize, i64)>>> {
        let mut known = FxHashMap::default();
        let clash =
            heaps.iter().position(|heap| *known.entry(feature.at(*heap)).or_insert(function(*heap)) != function(*heap));
        self.table.budget.spend(32 + 10 * clash.unwrap_or(heaps.len()) as u64)?;
        let mut known: Vec<(usize, i64)> = known.into_iter().filter(|_| clash.is_none()).collect();
        known.sort_unstable();
        Ok(clash.is_none().then_some(known))
    }
}
