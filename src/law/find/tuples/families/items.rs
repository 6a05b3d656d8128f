//! What one item is worth, read off the simplest lists of the sample.

use rustc_hash::FxHashMap;

use super::{Guess, Material, periodic};
use crate::base::Result;
use crate::law::Subject;
use crate::law::find::synthesis::lists::{Depth, Learnt};
use crate::law::find::synthesis::{
    Domain, Examples, Names, QUICK, Row, Shape, Synthesiser, THOROUGH, UNDEFINED, Variable, Vocabulary,
};
use crate::number::Int;
use crate::rules::compile::CompiledFormula;
use crate::rules::expression::{call, name, tuple};
use crate::rules::syntax::{Expr, Pattern};
use crate::rules::{Position, Value};

/// A function is fitted to no fewer numbers, and is tabulated up to here.
const FEWEST: usize = 8;
const TABULATED: i64 = 128;
/// The folds of an item's factors and digits that its worth may use.
const OF_AN_ITEM: Depth = Depth { cost: 5, kept: 60 };

/// The value of a list of one number, as a function of that number. And the value of a single counter, as a function
/// of its place from either end: if that is 0 or 1 it picks the places that matter, and otherwise the counters are coins.
pub(super) fn worths(material: &Material) -> Result<Vec<Learnt>> {
    let alone = |numbers: &[i32]| if let [x] = numbers { Some(*x) } else { None };
    let second = |numbers: &[i32]| if let [0, x] = numbers { Some(*x) } else { None };
    let place = |numbers: &[i32]| match numbers.iter().sum::<i32>() {
        1 => numbers.iter().position(|number| *number == 1).map(|place| place as i32),
        _ => None,
    };
    let place_from_end = |numbers: &[i32]| Some(numbers.len() as i32 - 1 - place(numbers)?);
    let mut learnt = Vec::new();
    learnt.extend(curve(material, false, alone)?.map_or_else(|| curve(material, false, second), |it| Ok(Some(it)))?);
    learnt.extend(curve(material, true, place)?);
    learnt.extend(curve(material, true, place_from_end)?);
    Ok(learnt)
}

/// Fits the values of the rows that stand for one number each.
fn curve(material: &Material, is_of_place: bool, number: impl Fn(&[i32]) -> Option<i32>) -> Result<Option<Learnt>> {
    let Material { sample, budget, .. } = *material;
    budget.spend(8 * sample.rows.len() as u64)?;
    let mut values = FxHashMap::default();
    let mut rows = Vec::new();
    for (row, x) in sample.rows.iter().filter_map(|row| Some((row, number(&row.numbers)?))) {
        match values.insert((x, row.setting), row.value) {
            None => rows.push(Row::new([x], row.setting, row.value, Subject::Values)),
            Some(other) if other != row.value => return Ok(None),
            Some(_) => {}
        }
    }
    let is_identity = !is_of_place && rows.iter().all(|row| row.value == row.numbers[0]);
    if rows.len() < FEWEST || is_identity || rows.iter().all(|row| row.value == rows[0].value) {
        return Ok(None);
    }
    let domain = Domain { shape: Shape::Heap, subject: Subject::Values, ..sample.domain.clone() };
    let vocabulary = Vocabulary::with_folds(Examples::new(&domain, rows), OF_AN_ITEM, &[], budget)?;
    let examples = &vocabulary.examples;
    let all: Vec<usize> = (0..examples.len()).collect();
    let by_table = || periodic::table(examples, &all, &examples.coordinates(), budget);
    let by_term = || Ok(Synthesiser::new(&vocabulary, budget).with_edges(2 * QUICK)?.map(|term| term.expr));
    // There are too few places to tell a period from a term that mimics it.
    let found = match is_of_place {
        true => by_table()?.map_or_else(by_term, |expr| Ok(Some(expr)))?,
        false => by_term()?.map_or_else(by_table, |expr| Ok(Some(expr)))?,
    };
    let Some(expr) = found else { return Ok(None) };
    let expr = expr.substituted(&[(&Variable::Whole.name(), Variable::Coordinate(0).into())]);
    Ok(Some(Learnt { is_of_place, values: tabulated(&expr, material)?, expr }))
}

/// For each setting, the values of a function of one number from 0 up.
fn tabulated(expr: &Expr, material: &Material) -> Result<Vec<Vec<i32>>> {
    let domain = &material.sample.domain;
    let parameters = (0..domain.settings[0].len()).map(|index| format!("k{index}")).collect();
    let names = Names { pattern: Pattern::heap(Default::default()), shape: Shape::Heap, parameters, taken: Vec::new() };
    let tree = names.formula(expr, Subject::Values, material.budget)?;
    let table = |mut formula: CompiledFormula| {
        let value = |x: i64| match formula.at(&Position::Heap(Int::new(x)), material.budget) {
            Ok(Value::Int(value)) => {
                Ok(value.word().and_then(|word| i16::try_from(word).ok()).map_or(UNDEFINED, i32::from))
            }
            Err(error) if !error.is_bad_input() => Err(error),
            _ => Ok(UNDEFINED),
        };
        (0..TABULATED).map(value).collect()
    };
    names.at_each_setting(&tree, domain, material.budget)?.into_iter().map(table).collect()
}

/// A list is lost if all its items, or some, pass a test that may depend on its length. The lists of equal items
/// show the test by itself.
pub(super) fn quantified(material: &mut Material) -> Result<Vec<Guess>> {
    let Material { sample, budget, .. } = *material;
    if sample.domain.subject != Subject::Losing {
        return Ok(Vec::new());
    }
    budget.spend(60 * sample.rows.len() as u64)?;
    let key = |row: &Row, item: i32| (item, row.numbers.len() as i32, row.setting);
    let equal =
        sample.rows.iter().filter(|row| row.numbers.first().is_some_and(|x| row.numbers.iter().all(|it| it == x)));
    let passes: FxHashMap<_, _> = equal.clone().map(|row| (key(row, row.numbers[0]), row.target)).collect();
    let holds = |join: fn(i32, i32) -> i32| {
        let joined = |row: &Row| {
            row.numbers.iter().map(|x| passes.get(&key(row, *x)).copied()).reduce(|a, b| Some(join(a?, b?)))
        };
        sample.rows.iter().all(|row| joined(row).flatten().is_none_or(|lost| lost == row.target))
    };
    let quantifier = match (holds(i32::min), holds(i32::max)) {
        (true, _) => "all",
        (_, true) => "any",
        _ => return Ok(Vec::new()),
    };
    let rows = equal.map(|row| Row { numbers: [row.numbers[0], row.numbers.len() as i32].into(), ..row.clone() });
    let domain = Domain { shape: Shape::Fixed(2), is_symmetric: false, ..sample.domain.clone() };
    let mut vocabulary = Vocabulary::of_constants(Examples::new(&domain, rows.collect()), budget)?;
    vocabulary.add(vocabulary.examples.coordinates().iter().map(|it| it.costing(2)).collect(), budget)?;
    let Some(test) = Synthesiser::new(&vocabulary, budget).plain(THOROUGH)? else { return Ok(Vec::new()) };

    let whole = Expr::from(Variable::Whole);
    let length = call("len", [&whole]);
    let [item, count] = [0, 1].map(|index| Variable::Coordinate(index).name());
    let test = test.expr.substituted(&[(&item, name("x")), (&count, length.clone())]);
    let law = call(quantifier, [tuple([test.for_each(&["x"], whole)])]);
    let variants = [law.clone(), length.greater(0).and(law.clone()), length.equals(0).or(law)];
    Ok(variants.map(|expr| Guess { kind: "closed form", expr }).into())
}
