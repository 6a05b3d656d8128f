//! A term, and its text in the rule language, have the same value wherever the term has one.

use fastrand::Rng;

use super::{Binary::*, Fold, List, Names, Op, Point, Term, Unary::*};
use crate::base::{Budget, Source, Span};
use crate::number::Int;
use crate::rules::syntax::{Form, Pattern};
use crate::rules::{Evaluator, Formula, Position, Value};

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

fn term(random: &mut Rng, depth: u32, leaf: &mut dyn FnMut(&mut Rng) -> Term) -> Term {
    let Some(depth) = depth.checked_sub(1) else { return leaf(random) };
    let [a, b, c] = [(); 3].map(|()| {
        let depth = random.u32(..=depth);
        term(random, depth, leaf)
    });
    let condition = |random: &mut Rng, a: &Term, b: &Term| a.binary(pick(random, &[Equal, Unequal, Less, AtMost]), b);
    let unary = [Not, Abs, LowBit, HighBit, Valuation, Log, OddPart, Popcount, Isqrt, LeastFibonacci];
    match random.u32(..10) {
        0..=1 => a.unary(pick(random, &unary)),
        2 => condition(random, &a, &b).choose(&c, &a),
        3 => condition(random, &a, &b).binary(pick(random, &[Both, Either]), condition(random, &b, &c)).negated(),
        4 => Term::new(Op::Table(vec![3, -1, 4]), [a.modulo(3)]),
        _ => a.binary(pick(random, &[Add, Subtract, Multiply, Divide, Modulo, Xor, And, Or, Min, Max, Gcd, Less]), b),
    }
}

fn fold(random: &mut Rng) -> Term {
    let mut list = List::Whole;
    for _ in 0..random.u32(..3) {
        let mut leaf = |random: &mut Rng| match random.u32(..5) {
            0 => Op::Place.into(),
            1 => Op::Given.into(),
            2 => Op::Dial(0).into(),
            _ => Op::Item.into(),
        };
        list = match random.u32(..5) {
            0 => list.sorted(),
            1 => list.reversed(),
            2 => list.alternate(random.usize(..2)),
            3 => list.sorted().gaps(random.i64(0..2), random.i64(0..2)),
            _ => {
                let keep = random.bool().then(|| term(random, 1, &mut leaf));
                list.select(&term(random, 1, &mut leaf), keep.as_ref(), Some(&List::Whole.fold(Fold::Sum)))
            }
        };
    }
    let plain = [Fold::Len, Fold::Sum, Fold::Xor, Fold::Min, Fold::Max, Fold::Gcd, Fold::Lead, Fold::Distinct];
    match random.u32(..8) {
        0 => list.fold_with(Fold::At, random.i64(-2..2)),
        1 => list.fold_with(Fold::Columns, random.i64(2..5)),
        2 => list.fold(Fold::Welter),
        3 => List::Whole.fold(Fold::Missing).named("missing"),
        _ => list.fold(pick(random, &plain)),
    }
}

#[test]
fn the_text_of_a_term_means_the_term() {
    let (budget, mut random, mut compared) = (Budget::untimed(), Rng::with_seed(1), 0);
    let pattern = Pattern { names: vec!["xs".into()], form: Form::Starred, span: Span::default() };
    // The dial has a name that a mapped list would like to use.
    let (dials, constants) = ([Int::new(5)], [("x".to_owned(), Value::Int(Int::new(5)))]);
    let names = Names { coordinates: Vec::new(), whole: "xs".into(), dials: vec!["x".into()], taken: vec!["x".into()] };
    for _ in 0..1500 {
        let term = term(&mut random, 2, &mut |random| {
            if random.u32(..4) == 0 { random.i64(-2..5).into() } else { fold(random) }
        });
        let text = names.formula(&term, None);
        let formula = Formula::new(Source::new(None, &text), &pattern, &constants, &budget).expect(&text);
        let evaluator = Evaluator::new(&formula.rules, &budget);
        for shift in [0, 0, 70] {
            let numbers: Vec<Int> =
                (0..random.u32(..6)).map(|_| Int::new(random.i64(0..12)).shl(shift) + random.i64(0..2)).collect();
            let Some(value) = term.at(Point::new(&numbers, &dials, &budget)) else { continue };
            let written = formula.at(&Position::Tuple(numbers[..].into()), &evaluator);
            assert_eq!(written.map_err(|error| error.to_string()), Ok(Value::Int(value)), "{text} at {numbers:?}");
            compared += 1;
        }
    }
    assert!(compared > 2000);
}
