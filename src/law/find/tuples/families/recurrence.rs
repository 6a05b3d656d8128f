//! Recurrences: the law is a term in its own value at a smaller position. For a pair that is one step
//! of Euclid's algorithm further on, or the halves; for a list, the list without one end, or the halves.

use rustc_hash::FxHashMap;

use super::{Guess, LIST_EXAMPLES, Material, SHALLOW};
use crate::base::Result;
use crate::law::Subject;
use crate::law::find::synthesis::lists::{Fold, List};
use crate::law::find::synthesis::{
    Binary, Domain, Examples, QUICK, Row, Shape, Synthesiser, Term, UNDEFINED, Variable, Vocabulary,
};
use crate::rules::Formula;
use crate::rules::expression::{call, if_else, name, tuple};
use crate::rules::syntax::Expr;

/// Only the rows with numbers below this are used.
const SMALL: i32 = 100;
/// No step is fitted to fewer rows.
const FEWEST_STEPS: usize = 100;
const FEWEST_SCAN_STEPS: usize = 40;
/// The steps for the values of smaller positions that the sample lacks.
const SAMPLING: u64 = 12_000_000;

/// Where a recurrence goes. It must reach its base from every position.
struct Descent {
    /// These two are on all the small rows.
    is_base: Term,
    smaller: Vec<Vec<i32>>,
    /// The arguments of the recursive call.
    arguments: Vec<Expr>,
}

fn small_rows(material: &Material) -> Result<Examples> {
    let sample = material.sample;
    material.budget.spend(100 * sample.rows.len().min(1 << 14) as u64)?;
    Ok(Examples::new(&sample.domain, sample.rows.iter().filter(|row| row.top() < SMALL).cloned().collect()))
}

/// The quotient, the lesser number and the remainder.
fn division(examples: &Examples) -> [Term; 3] {
    let coordinates = examples.coordinates();
    let [least, most] = [Binary::Min, Binary::Max].map(|op| coordinates[0].binary(op, &coordinates[1]));
    [most.over(&least).costing(2), least.costing(2), most.modulo(&least).costing(4)]
}

pub(super) fn of_pairs(material: &mut Material) -> Result<Vec<Guess>> {
    let small = small_rows(material)?;
    let [a, b] = &small.coordinates()[..] else { return Ok(Vec::new()) };
    let [_, least, rest] = division(&small);
    let descent = |is_base: Term, [a, b]: [&Term; 2]| Descent {
        is_base,
        smaller: a.values.iter().zip(b.values.iter()).map(|(a, b)| vec![*a, *b]).collect(),
        arguments: vec![a.expr.clone(), b.expr.clone()],
    };
    type Leaves = fn(&Examples) -> Vec<Term>;
    let by_quotient: Leaves = |examples| division(examples).into();
    let by_parities: Leaves = |examples| examples.coordinates().iter().map(|it| it.modulo(2).costing(2)).collect();
    let floor = small.domain.floor;
    let mut descents = Vec::new();
    if floor == 0 {
        descents.push((descent(least.equals(0), [&rest, &least]), by_quotient));
        descents.push((descent(least.equals(0).binary(Binary::Either, rest.equals(0)), [&rest, &least]), by_quotient));
    } else {
        descents.push((descent(rest.equals(0), [&rest, &least]), by_quotient));
    }
    descents.push((descent(least.at_most(floor), [&a.over(2), &b.over(2)]), by_parities));
    let budget = material.budget;
    for (descent, leaves) in descents {
        let Some([base, steps]) = parted(&small, &descent, material)? else { continue };
        let mut for_steps = Vocabulary::of_constants(steps, budget)?;
        for_steps.add(leaves(&for_steps.examples), budget)?;
        descent.add_own_value(&mut for_steps, material)?;
        let Some(step) = Synthesiser::new(&for_steps, budget).by_regions()? else { continue };
        if let Some(base) = Synthesiser::new(&Vocabulary::of_coordinates(base, budget)?, budget).by_regions()? {
            return Ok(Guess::of("recurrence", Some(if_else(descent.is_base.expr, base.expr, step.expr))));
        }
    }
    Ok(Vec::new())
}

/// The halves are taken in lowest terms.
pub(super) fn by_halves(material: &mut Material) -> Result<Vec<Guess>> {
    let budget = material.budget;
    let small = small_rows(material)?;
    let [length, least] = [Fold::Len, Fold::Min].map(|fold| List::whole(&small).fold(fold));
    let halved = |row: &Row| {
        let divisor = row.numbers.iter().fold(0, |divisor, number| Binary::Gcd.on(divisor, number / 2));
        row.numbers.iter().map(|number| number / 2 / divisor.max(1)).collect()
    };
    let halves = |half: Expr| half.for_each(&["x"], Variable::Whole);
    let half = name("x").floor_div(2);
    let descent = Descent {
        is_base: length.equals(0).binary(Binary::Either, least.at_most(1)),
        smaller: small.rows.iter().map(halved).collect(),
        arguments: vec![tuple([halves(half.floor_div(name("d"))).with("d", call("gcd", [tuple([halves(half)])]))])],
    };
    let Some([base, steps]) = parted(&small, &descent, material)? else { return Ok(Vec::new()) };
    let search = |vocabulary: &Vocabulary| {
        let synthesiser = Synthesiser::new(vocabulary, budget);
        synthesiser.with_edges(QUICK)?.map_or_else(|| synthesiser.by_cases(QUICK / 2, 32), |term| Ok(Some(term)))
    };
    let mut for_steps = Vocabulary::with_folds(steps, SHALLOW, &[], budget)?;
    descent.add_own_value(&mut for_steps, material)?;
    // The results of calls on lists are not remembered, so a second call would double the work at each level.
    let calls = |step: &Term| step.expr.nodes().filter(|it| it.callee() == Some(Formula::NAME)).count();
    let Some(step) = search(&for_steps)?.filter(|step| calls(step) == 1) else { return Ok(Vec::new()) };
    let base = search(&Vocabulary::with_folds(base, SHALLOW, &[], budget)?)?;
    Ok(Guess::of("recurrence", base.map(|base| if_else(descent.is_base.expr, base.expr, step.expr))))
}

impl Descent {
    fn add_own_value(&self, vocabulary: &mut Vocabulary, material: &Material) -> Result<()> {
        let inner = vocabulary.examples.term(call(Formula::NAME, &self.arguments), |row| row.inner);
        vocabulary.guards.push(inner.negated());
        let leaf = if material.sample.domain.subject == Subject::Losing { inner.negated() } else { inner };
        vocabulary.add(vec![leaf.costing(2)], material.budget)
    }
}

/// The examples at the base, and the others with their inner targets. `None` if too few of those are known.
fn parted(small: &Examples, descent: &Descent, material: &Material) -> Result<Option<[Examples; 2]>> {
    let Material { sample, budget, .. } = *material;
    budget.spend(100 * small.len() as u64)?;
    let is_base = |index: &usize| matches!(descent.is_base.values[*index], 1 | UNDEFINED);
    let (base, others): (Vec<usize>, Vec<usize>) = (0..small.len()).partition(is_base);
    let mut targets: FxHashMap<_, _> =
        small.rows.iter().map(|row| ((&row.numbers[..], row.setting), row.target)).collect();
    let mut more = Vec::new();
    if let Some(rules) = material.rules {
        let smaller = others.iter().map(|index| &descent.smaller[*index]);
        let mut unknown: Vec<Vec<i32>> = smaller.filter(|it| !targets.contains_key(&(&it[..], 0))).cloned().collect();
        unknown.sort_by_key(|numbers| numbers.iter().map(|number| number + 1).sum::<i32>());
        more = sample.rows_at(rules, 0, &unknown, SAMPLING, budget)?;
    }
    targets.extend(more.iter().map(|row| ((&row.numbers[..], row.setting), row.target)));
    let with_inner = |index: &usize| {
        let row = &small.rows[*index];
        Some(Row { inner: *targets.get(&(&descent.smaller[*index][..], row.setting))?, ..row.clone() })
    };
    let steps: Vec<Row> = others.iter().filter_map(with_inner).collect();
    if steps.len() < FEWEST_STEPS || 2 * steps.len() < others.len() {
        return Ok(None);
    }
    let base: Vec<Row> = base.into_iter().map(|index| small.rows[index].clone()).collect();
    let chosen = |rows: &[Row]| Examples::chosen(&small.domain, rows, &[], 2 * LIST_EXAMPLES, budget);
    Ok(Some([chosen(&base)?, chosen(&steps)?]))
}

/// The value is a function of one end and of the value of the rest, so a scan can carry it.
pub(super) fn from_one_end(material: &mut Material) -> Result<Vec<Guess>> {
    let Material { sample, budget, .. } = *material;
    if sample.domain.subject != Subject::Values {
        return Ok(Vec::new());
    }
    let mut whole = Expr::from(Variable::Whole);
    let mut lists: Vec<Vec<i32>> = sample.rows.iter().map(|row| row.numbers.to_vec()).collect();
    if sample.domain.is_symmetric {
        whole = call("sorted", [whole]);
        lists.iter_mut().for_each(|list| list.sort_unstable());
    }
    for source in [whole.clone(), call("reversed", [whole])] {
        budget.spend(100 * lists.len() as u64)?;
        if let Some(step) = scan_step(&lists, material)? {
            let scanned =
                |start: i32| call("scan", [tuple([step.clone().for_each(&["x"], &source).with("s", start.into())])]);
            return Ok([0, 1].map(|start| Guess { kind: "recurrence", expr: scanned(start).item(-1) }).into());
        }
        lists.iter_mut().for_each(|list| list.reverse());
    }
    Ok(Vec::new())
}

/// The value of a list in its last item `x` and the value `s` of the rest. `lists` stand for the sample's rows.
fn scan_step(lists: &[Vec<i32>], material: &Material) -> Result<Option<Expr>> {
    let Material { sample, budget, .. } = *material;
    let listed = || lists.iter().zip(&sample.rows);
    let values: FxHashMap<_, _> = listed().map(|(list, row)| ((&list[..], row.setting), row.value)).collect();
    let mut steps = FxHashMap::default();
    let mut rows = Vec::new();
    for (list, row) in listed() {
        let Some((&last, rest)) = list.split_last() else { continue };
        let Some(&inner) = values.get(&(rest, row.setting)) else { continue };
        match steps.insert((last, inner, row.setting), row.value) {
            None => rows.push(Row { numbers: [last, inner].into(), ..row.clone() }),
            Some(other) if other != row.value => return Ok(None),
            Some(_) => {}
        }
    }
    if rows.len() < FEWEST_SCAN_STEPS {
        return Ok(None);
    }
    let domain = Domain { shape: Shape::Fixed(2), is_symmetric: false, floor: 0, ..sample.domain.clone() };
    let vocabulary = Vocabulary::of_coordinates(Examples::new(&domain, rows), budget)?;
    let synthesiser = Synthesiser::new(&vocabulary, budget);
    let Some(step) = synthesiser.plain(4 * QUICK)?.map_or_else(|| synthesiser.by_regions(), |it| Ok(Some(it)))? else {
        return Ok(None);
    };
    let [item, state, both] = [Variable::Coordinate(0), Variable::Coordinate(1), Variable::Whole].map(Variable::name);
    let pair = tuple([name("x"), name("s")]);
    Ok(Some(step.expr.substituted(&[(&item, name("x")), (&state, name("s")), (&both, pair)])))
}
