//! The vocabulary for tuples of a fixed length: their coordinates, sums, differences and extremes.

use super::super::sample::Shape;
use super::super::synthesis::Vocabulary;
use super::super::term::{Binary, Fold, List, Op, Term, Unary};
use super::Material;

/// The cones max² < p·min·max + q·min², whose slopes are irrational. The first is the golden ratio.
const CONES: [(i64, i64); 7] = [(1, 1), (2, 1), (0, 2), (3, -1), (3, 1), (2, 2), (0, 3)];

pub(super) fn all(material: &Material) -> Vec<Term> {
    let Shape::Fixed(length) = material.sample.shape else { return Vec::new() };
    (0..length).map(|index| Op::Coordinate(index).into()).collect()
}

/// The coordinates joined by one operation.
pub(super) fn joined(coordinates: &[Term], op: Binary) -> Term {
    coordinates.iter().cloned().reduce(|all, next| all.binary(op, next)).unwrap_or(0.into())
}

pub(super) fn vocabulary(material: &Material) -> Vocabulary {
    over(&all(material), material)
}

pub(super) fn over(coordinates: &[Term], material: &Material) -> Vocabulary {
    let [least, most, sum, xor] =
        [Binary::Min, Binary::Max, Binary::Add, Binary::Xor].map(|op| joined(coordinates, op));
    let mut leaves: Vec<(Term, u8)> = coordinates.iter().map(|it| (it.clone(), 2)).collect();
    leaves.extend(material.constant_leaves());
    let mut spread = most.minus(&least);
    if let [a, b] = coordinates {
        spread = a.minus(b).unary(Unary::Abs);
        let square = |term: &Term| term.times(term);
        let bound = |(p, q): (i64, i64)| match q {
            ..0 => Term::from(p).times(a).times(b).minus(square(&least)),
            _ => Term::from(p).times(a).times(b).plus(Term::from(q).times(square(&least))),
        };
        leaves.extend(CONES.map(|cone| (square(&most).below(bound(cone)), 8)));
    }
    if coordinates.len() > 1 {
        leaves.extend([(sum.clone(), 3), (xor, 5), (least.clone(), 3), (most.clone(), 3), (spread.clone(), 4)]);
        leaves
            .extend((1..coordinates.len() as i64 - 1).map(|rank| (List::Whole.sorted().fold_with(Fold::At, rank), 4)));
    }

    let floor = material.sample.least();
    let mut guards = Vec::new();
    for (index, a) in coordinates.iter().enumerate() {
        guards.extend([a.equals(floor), a.at_most(floor + 1), a.modulo(2).equals(0)]);
        for b in &coordinates[..index] {
            let twice = |it: &Term| Term::from(2).times(it);
            guards.extend([b.below(a), a.below(b), a.equals(b)]);
            guards.extend([twice(b).at_most(a), twice(a).at_most(b)].into_iter().filter(|_| coordinates.len() == 2));
        }
    }
    for term in [&sum, &least, &most] {
        guards.push(term.modulo(2).equals(0));
    }
    guards.extend([most.at_most(floor + 1), spread.at_most(1), most.below(Term::from(2).times(&least))]);
    guards.push(Term::from(2).times(&most).at_most(&sum));
    for constant in material.constants.iter().take(3) {
        for term in coordinates.iter().chain([&least]) {
            guards.extend([term.below(constant), term.at_most(constant), term.modulo(constant.plus(1)).equals(0)]);
        }
    }
    Vocabulary { leaves, edges: vec![most.equals(floor), least.equals(floor)], guards }
}
