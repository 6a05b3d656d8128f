//! Losing pairs that follow complementary Beatty sequences, as in Wythoff's game.
//!
//! Let the n-th pair be (A, A + dn + e), where every number from some point on is in exactly one
//! pair. Then A grows like nα with 1/α + 1/(α + d) = 1, and the offsets of the two sequences cancel
//! if A = ⌊nα + e/α⌋ + m. In terms of the difference D = dn + e, that is
//! A = ⌊(D·√(d² + 4) − (d − 2)(D − 2e)) / 2d⌋ + m.

use super::{Guess, Material};
use crate::base::Result;
use crate::law::Subject;
use crate::law::find::synthesis::{Binary, CORNER, Examples, Row, Shape, Term, Unary};

/// The lost rows that a candidate must fit before it is tried on all.
const WITNESSES: usize = 16;
/// The values of e, the likeliest first, and the greatest magnitude of m.
const OFFSETS: [i32; 10] = [0, 1, -1, 2, -2, 3, -3, 4, 5, 6];
const GREATEST_SHIFT: u32 = 4;

pub(super) fn fit(material: &mut Material) -> Result<Vec<Guess>> {
    let domain = &material.sample.domain;
    let lost = material.sample.rows.iter().filter(|row| row.target == 1 && row.top() > CORNER);
    let lost: Vec<Row> = lost.take(WITNESSES).cloned().collect();
    if domain.subject != Subject::Losing || domain.shape != Shape::Fixed(2) || lost.len() < WITNESSES / 2 {
        return Ok(Vec::new());
    }
    let witnesses = Examples::new(domain, lost);
    let budget = material.budget;
    let synthesiser = material.synthesiser(None)?;
    let examples = synthesiser.examples();
    for (which_pair, pair) in pairs(&witnesses).iter().enumerate() {
        for (which_step, step) in steps(&witnesses).iter().enumerate() {
            for e in OFFSETS {
                budget.spend(4000)?;
                let (is_on_a_diagonal, least, formula) = sequence(pair, step, e);
                let shifts = least.minus(formula).values;
                let m = shifts[0];
                if m.unsigned_abs() > GREATEST_SHIFT
                    || shifts.iter().any(|shift| *shift != m)
                    || is_on_a_diagonal.values.iter().any(|holds| *holds != 1)
                {
                    continue;
                }
                let (is_on_a_diagonal, least, formula) =
                    sequence(&pairs(examples)[which_pair], &steps(examples)[which_step], e);
                let is_lost = is_on_a_diagonal.binary(Binary::Both, least.equals(formula.plus(m)));
                if let Some(term) = synthesiser.mended(&is_lost)? {
                    return Ok(Guess::of("Beatty pairs", Some(term.expr)));
                }
            }
        }
    }
    Ok(Vec::new())
}

/// The game may be played on quotients, if every move takes whole units, or on remainders, if moves are bounded.
fn pairs(examples: &Examples) -> Vec<[Term; 2]> {
    let coordinates = examples.coordinates();
    let whole = [0, 1].map(|index| coordinates[index].clone());
    let mut pairs = vec![whole.clone()];
    for constant in examples.constants() {
        pairs.push(whole.each_ref().map(|it| it.over(&constant)));
        pairs.push(whole.each_ref().map(|it| it.modulo(constant.plus(1))));
    }
    pairs
}

/// Candidates for d.
fn steps(examples: &Examples) -> Vec<Term> {
    let mut steps: Vec<Term> = (1..=10).map(|step| examples.number(step)).collect();
    for parameter in examples.constants().iter().filter(|constant| constant.expr.as_int().is_none()) {
        let multiples = [(1, 0), (1, 1), (1, -1), (1, 2), (2, 0), (2, 1)];
        steps.extend(multiples.map(|(factor, offset)| parameter.times(factor).plus(offset)));
    }
    steps
}

/// Whether the difference is some dn + e; the lesser number; and what that must be, but for m.
fn sequence([a, b]: &[Term; 2], step: &Term, e: i32) -> (Term, Term, Term) {
    let difference = a.minus(b).unary(Unary::Abs);
    let root = step.times(step).plus(4).times(difference.times(&difference)).unary(Unary::Isqrt);
    let numerator = root.minus(step.minus(2).times(difference.minus(2 * e)));
    (difference.minus(e).modulo(step).equals(0), a.binary(Binary::Min, b), numerator.over(step.times(2)))
}
