//! A polynomial on each residue class.

use super::{FITTED_SHARE, Guess, Table};
use crate::base::Result;
use crate::law::Subject;
use crate::law::find::branch::Branch;
use crate::number::Int;
use crate::rules::syntax::Expr;

const LONGEST_PERIOD: usize = 64;
const HIGHEST_DEGREE: usize = 3;

pub(super) fn find(table: &Table) -> Result<Option<Guess>> {
    let periods = 1..=LONGEST_PERIOD.min(table.cells.len() / FITTED_SHARE / 2);
    for period in periods.filter(|_| table.subject == Subject::Values) {
        let classes = (0..period).map(|remainder| on_class(table, remainder, period));
        if let Some(branches) = classes.collect::<Option<Vec<Branch>>>() {
            table.budget.spend(4 * table.cells.len() as u64)?;
            let formula = table.mended(Branch::by_remainder(&branches, &table.heap(), table.subject))?;
            let likeness = if period == 1 {
                "The values are a polynomial"
            } else {
                "The values are a polynomial on each residue class"
            };
            return Ok(formula.map(|formula| Guess { kind: "polynomial", formula, likeness, is_bounded: false }));
        }
    }
    Ok(None)
}

fn on_class(table: &Table, remainder: usize, period: usize) -> Option<Branch> {
    let first = table.settled().div_ceil(period) * period + remainder;
    let values = || (first..table.cells.len()).step_by(period).map(|heap| table.at(heap));
    if values().all(|value| value.is_none()) {
        return Some(Branch::Constant(0));
    }
    // The newest difference of each order, and the first.
    let (mut differences, mut leading) = ([0; HIGHEST_DEGREE + 2], Vec::new());
    for (index, value) in values().enumerate() {
        let mut next = value?;
        for difference in differences.iter_mut().take(index + 1) {
            (*difference, next) = (next, next - *difference);
        }
        match differences.get(index).filter(|_| index <= HIGHEST_DEGREE) {
            Some(difference) => leading.push(*difference),
            None if differences[HIGHEST_DEGREE + 1] != 0 => return None,
            None => {}
        }
    }
    leading.truncate(leading.iter().rposition(|difference| *difference != 0).unwrap_or(0) + 1);
    (values().count() >= FITTED_SHARE * leading.len())
        .then(|| polynomial(&leading, first as i64, period as i64, &table.heap()))
}

/// Newton's form, from the leading differences at `first`, multiplied out.
fn polynomial(differences: &[i64], first: i64, step: i64, n: &Expr) -> Branch {
    let (mut coefficients, mut denominator) = (vec![Int::ZERO], Int::ONE);
    for (order, difference) in differences.iter().enumerate().rev() {
        // Horner: p becomes difference + p · (n - first - order·step) / ((order + 1)·step).
        let root = first + order as i64 * step;
        denominator = denominator * (order as i64 + 1) * step;
        coefficients.insert(0, &denominator * *difference);
        for power in 1..coefficients.len() {
            coefficients[power - 1] = &coefficients[power - 1] - &coefficients[power] * root;
        }
    }
    if let [constant] = differences {
        return Branch::Constant(*constant);
    }
    let common = coefficients.iter().fold(denominator.clone(), |common, it| common.gcd(it));
    let power = |exponent: usize| if exponent == 0 { 1.into() } else { n.pow(exponent).simplified() };
    let terms = coefficients.iter().enumerate().rev().map(|(exponent, it)| (it.div_floor(&common), power(exponent)));
    Branch::Formula(Expr::linear(terms).over(denominator.div_floor(&common)))
}
