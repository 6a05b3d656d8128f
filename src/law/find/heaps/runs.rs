//! Runs of equal values whose starts follow a recurrence; and losing heaps that follow one.

use super::{FITTED_SHARE, Guess, Table, sequence};
use crate::base::Result;
use crate::law::Subject;
use crate::law::find::branch::{Branch, is_below};
use crate::number::Int;
use crate::rules::FormulaTree;
use crate::rules::expression::{call, if_else, name, tuple};
use crate::rules::syntax::{Expr, Helper};

/// With more terms than this they grow too slowly for a recursion to reach a huge heap.
const MOST_TERMS: usize = 160;
/// So many recurrences may take turns.
const LONGEST_CYCLE: usize = 4;
const LONGEST_LAG: usize = 32;
/// A recurrence must give this many terms beyond its longest lag.
const CONFIRMING: usize = 6;

/// A term from earlier ones, each named by how far back it is.
#[derive(Clone, Copy)]
enum Step {
    /// `(factor * x(i - lag) + offset) // divisor`.
    Scale { lag: usize, factor: i128, divisor: i128 },
    /// `factor * x(i - 1) + weight * x(i - lag) + offset`.
    Add { factor: i128, weight: i128, lag: usize },
    /// `(x(i - lag) + shift)^power + offset`.
    Power { lag: usize, shift: i128, power: u32 },
}

struct Recurrence {
    /// The terms before this one are listed.
    first: usize,
    /// For each remainder of the index, a step and its offset.
    steps: Vec<(Step, i128)>,
}

pub(super) fn find(table: &Table) -> Result<Option<Guess>> {
    let heaps = || (0..table.cells.len()).filter(|heap| table.at(*heap).is_some());
    let n = table.heap();
    // The helpers' own names must not be the heap's.
    let x = if table.variable == "x" { "y" } else { "x" };
    let i = if table.variable == "i" { "j" } else { "i" };
    let guess = |terms: Helper, body: Expr, likeness| {
        let first_past = if_else(call(x, [name(i)]).greater(&n), name(i), call("past", [n.clone(), name(i) + 1]));
        let helpers = vec![terms, Helper::new("past", &[table.variable, i], first_past)];
        Guess { kind: "runs", formula: FormulaTree { helpers, body }, likeness, is_bounded: false }
    };
    let terms_up_to_heap = call("past", [n.clone(), 0.into()]);

    let lost: Vec<usize> = heaps()
        .filter(|heap| table.subject == Subject::Losing && table.at(*heap) == Some(0))
        .take(MOST_TERMS + 1)
        .collect();
    if let Some(recurrence) = Recurrence::of(&lost, table)? {
        let is_a_term = call(x, [call("max", [terms_up_to_heap - 1, 0.into()])]).equals(&n);
        return Ok(Some(guess(recurrence.helper(&lost, x, i), is_a_term, "The losing heaps follow a recurrence")));
    }
    let mut last = None;
    let starts: Vec<usize> =
        heaps().filter(|heap| last.replace(table.at(*heap)) != Some(table.at(*heap))).take(MOST_TERMS + 1).collect();
    let Some(recurrence) = Recurrence::of(&starts, table)? else { return Ok(None) };
    let values: Vec<(usize, i64)> = (1..).zip(starts.iter().filter_map(|start| table.at(*start))).collect();
    Ok(sequence::fit(&values, &terms_up_to_heap, table.subject, table.budget)?.map(|value| {
        let body = value.into_formula(table.subject, table.variable);
        guess(recurrence.helper(&starts, x, i), body, "The heaps fall into runs whose starts follow a recurrence")
    }))
}

impl Step {
    fn all(terms: &[i128], cycle: usize, last: usize) -> impl Iterator<Item = Step> {
        let lags = move || 1..=LONGEST_LAG.min(last);
        let scales = (1..=12).flat_map(move |divisor| lags().take(2 * cycle).map(move |lag| (divisor, lag))).map(
            move |(divisor, lag)| {
                let earlier = terms[last - lag].max(1);
                Step::Scale { lag, factor: (2 * divisor * terms[last] + earlier) / (2 * earlier), divisor }
            },
        );
        let weights = (1..=4).flat_map(|factor| [1, -1, 2, -2, 3].map(|weight| (factor, weight)));
        let sums =
            weights.flat_map(move |(factor, weight)| lags().skip(1).map(move |lag| Step::Add { factor, weight, lag }));
        let powers = lags()
            .take(2 * cycle)
            .flat_map(|lag| (2..=4).flat_map(move |power| [0, -1, 1].map(|shift| Step::Power { lag, shift, power })));
        scales.chain(sums).chain(powers)
    }

    fn lag(self) -> usize {
        let (Step::Scale { lag, .. } | Step::Add { lag, .. } | Step::Power { lag, .. }) = self;
        lag
    }

    /// The term at an index before the offset is added, and the divisor that comes after that.
    fn at(self, terms: &[i128], index: usize) -> (i128, i128) {
        let earlier = terms[index - self.lag()];
        match self {
            Step::Scale { factor, divisor, .. } => (factor * earlier, divisor),
            Step::Add { factor, weight, .. } => (factor * terms[index - 1] + weight * earlier, 1),
            Step::Power { shift, power, .. } => ((earlier + shift).pow(power), 1),
        }
    }

    /// The offset that suits the longest stretch of the terms at these falling indices, and the last
    /// index of that stretch.
    fn fit(self, terms: &[i128], indices: impl Iterator<Item = usize>) -> Option<(i128, usize)> {
        let (mut least, mut most, mut found) = (i128::MIN, i128::MAX, None);
        for index in indices.take_while(|index| *index >= self.lag()) {
            let (before, divisor) = self.at(terms, index);
            (least, most) =
                (least.max(terms[index] * divisor - before), most.min((terms[index] + 1) * divisor - 1 - before));
            if least > most {
                break;
            }
            // A rounded step is only as good as its offset, so that must be pinned down.
            found = (least == most).then_some((least, index));
        }
        found
    }

    /// The term `x(i)`.
    fn formula(self, offset: i128, x: &str, i: &Expr) -> Expr {
        let earlier = call(x, [i - self.lag()]);
        let plus = |terms: Vec<(i128, Expr)>, constant: i128| {
            let terms = terms.into_iter().chain([(constant, 1.into())]);
            Expr::linear(terms.map(|(factor, term)| (Int::new(factor as i64), term)))
        };
        match self {
            Step::Scale { factor, divisor, .. } => plus(vec![(factor, earlier)], offset).over(Int::new(divisor as i64)),
            Step::Add { factor, weight, .. } => plus(vec![(factor, call(x, [i - 1])), (weight, earlier)], offset),
            Step::Power { shift, power, .. } => plus(vec![(1, plus(vec![(1, earlier)], shift).pow(power))], offset),
        }
    }
}

impl Recurrence {
    fn of(heaps: &[usize], table: &Table) -> Result<Option<Recurrence>> {
        let (terms, len): (Vec<i128>, _) = (heaps.iter().map(|heap| *heap as i128).collect(), heaps.len());
        for cycle in (1..=LONGEST_CYCLE).filter(|cycle| (CONFIRMING + 2 * cycle..=MOST_TERMS).contains(&len)) {
            table.budget.spend(1 << 16)?;
            let is_confirmed = |step: Step, first: usize| {
                let is_early = heaps[first.saturating_sub(cycle)] * FITTED_SHARE <= table.cells.len();
                is_early && len - first >= (CONFIRMING + step.lag()).max(3 * cycle + 1) - cycle
            };
            let on_class = |remainder: usize| {
                let indices = || (0..len).rev().filter(move |index| index % cycle == remainder);
                Step::all(&terms, cycle, indices().next()?).find_map(|step| {
                    let (offset, first) =
                        step.fit(&terms, indices()).filter(|(_, first)| is_confirmed(step, *first))?;
                    Some(((step, offset), first.saturating_sub(cycle - 1)))
                })
            };
            let Some((steps, firsts)): Option<(Vec<_>, Vec<_>)> = (0..cycle).map(on_class).collect() else { continue };
            let (step, offset): (Step, i128) = steps[len % cycle];
            let (before, divisor) = step.at(&terms, len);
            // The table must not hold a term that the recurrence foretells, and the terms must soon be huge.
            if (before + offset).div_euclid(divisor) >= table.cells.len() as i128 && is_geometric(heaps) {
                let lag = steps.iter().map(|(step, _)| step.lag()).max().unwrap_or(1);
                return Ok(Some(Recurrence { first: firsts.into_iter().max().unwrap_or(0).max(lag), steps }));
            }
        }
        Ok(None)
    }

    /// `let x(index) = ...`
    fn helper(&self, terms: &[usize], x: &str, index: &str) -> Helper {
        let i = name(index);
        let steps: Vec<Branch> =
            self.steps.iter().map(|(step, offset)| Branch::Formula(step.formula(*offset, x, &i))).collect();
        let listed = match &terms[..self.first] {
            [only] => Expr::from(*only),
            all => tuple(all.iter().copied()).item(&i),
        };
        let later = Branch::by_remainder(&steps, &i, Subject::Values);
        Helper::new(x, &[index], if_else(is_below(&i, self.first), listed, later.into_value()))
    }
}

/// Whether the last terms grow at least half as fast, in proportion, as those in the middle. Squares do not.
fn is_geometric(terms: &[usize]) -> bool {
    let [early, middle, last] =
        [terms.len() / 3, 2 * terms.len() / 3, terms.len() - 1].map(|at| (terms[at].max(1) as f64).ln());
    last - middle >= 0.62 * (middle - early)
}
