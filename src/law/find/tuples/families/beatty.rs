//! Losing pairs that follow complementary Beatty sequences, as in Wythoff's game.
//!
//! Let the n-th pair be (A, A + dn + e), where every number from some point on is in exactly one
//! pair. Then A grows like nα with 1/α + 1/(α + d) = 1, and the offsets of the two sequences cancel
//! if A = ⌊nα + e/α⌋ + m. In terms of the difference D = dn + e, that is
//! A = ⌊(D·√(d² + 4) − (d − 2)(D − 2e)) / 2d⌋ + m.

use super::super::guess::Guess;
use super::super::sample::{Row, Shape};
use super::super::synthesis::{CORNER, agrees};
use super::super::term::{Binary, Op, Term, Unary};
use super::{Material, coordinates};
use crate::base::Result;
use crate::law::Subject;

/// The lost rows that a candidate must fit before it is tried on all.
const WITNESSES: usize = 16;

pub(super) fn fit(material: &Material) -> Result<Option<Guess>> {
    let sample = material.sample;
    let lost: Vec<&Row> =
        sample.rows.iter().filter(|row| row.target == 1 && row.top() > CORNER).take(WITNESSES).collect();
    if sample.subject != Subject::Losing || sample.shape != Shape::Fixed(2) || lost.len() < WITNESSES / 2 {
        return Ok(None);
    }
    let vocabulary = coordinates::vocabulary(material);
    let synthesiser = material.synthesiser(&vocabulary, &sample.rows)?;
    let mut offsets: Vec<(i64, i64)> = (-3..=6).flat_map(|e| (-4..=4).map(move |m| (e, m))).collect();
    offsets.sort_by_key(|(e, m)| (e.abs() + m.abs(), *e < 0));
    // The game may be played on quotients, if every move takes whole units, or on remainders, if moves are bounded.
    let whole = [0, 1].map(|index| Term::from(Op::Coordinate(index)));
    let derived = material.constants.iter().flat_map(|constant| {
        [whole.each_ref().map(|it| it.over(constant)), whole.each_ref().map(|it| it.modulo(constant.plus(1)))]
    });
    for pair in [whole.clone()].into_iter().chain(derived) {
        for (step, less_two) in steps(material) {
            'offsets: for &(e, m) in &offsets {
                material.budget.spend(600)?;
                let term = lost_pairs(&pair, &step, &less_two, e, m);
                for row in &lost {
                    if !agrees(&term, row, material.budget)? {
                        continue 'offsets;
                    }
                }
                if let Some(term) = synthesiser.mended(&term)? {
                    return Ok(Some(Guess::new("Beatty pairs", term)));
                }
            }
        }
    }
    Ok(None)
}

/// Candidates for d, each with d − 2.
fn steps(material: &Material) -> Vec<(Term, Term)> {
    let mut steps: Vec<(Term, Term)> = (1..=10).map(|step| (step.into(), (step - 2).into())).collect();
    for dial in material.constants.iter().filter(|constant| constant.as_number().is_none()) {
        for (factor, offset) in [(1, 0), (1, 1), (1, -1), (1, 2), (2, 0), (2, 1)] {
            let multiple = Term::from(factor).times(dial);
            steps.push((multiple.plus(offset), multiple.plus(offset - 2)));
        }
    }
    steps
}

fn lost_pairs([a, b]: &[Term; 2], step: &Term, less_two: &Term, e: i64, m: i64) -> Term {
    let difference = a.minus(b).unary(Unary::Abs);
    let root = step.times(step).plus(4).times(difference.times(&difference)).unary(Unary::Isqrt);
    let numerator = match less_two.as_number() {
        Some(-1) => root.plus(difference.minus(2 * e)),
        _ => root.minus(less_two.times(difference.minus(2 * e))),
    };
    let on_sequence = a.binary(Binary::Min, b).equals(numerator.over(Term::from(2).times(step)).plus(m));
    difference.minus(e).modulo(step).equals(0).binary(Binary::Both, on_sequence)
}
