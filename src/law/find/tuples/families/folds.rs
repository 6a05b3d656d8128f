//! The vocabulary for lists: xors, sums, counts and extremes over all places, alternate places or gaps.

use std::rc::Rc;

use super::super::sample::Row;
use super::super::synthesis::{GLANCE, Synthesiser, Vocabulary};
use super::super::term::{Binary, Fold, List, Op, Term};
use super::{Material, coordinates, periodic};
use crate::base::Result;
use crate::law::Subject;
use crate::number::Int;

pub(super) fn vocabulary(material: &Material) -> Result<Vocabulary> {
    let (all, item) = (List::Whole, Term::from(Op::Item));
    let [len, sum, least, most] = [Fold::Len, Fold::Sum, Fold::Min, Fold::Max].map(|fold| all.fold(fold));
    let [first, last] = [0, -1].map(|index| all.fold_with(Fold::At, index));
    let mut leaves = vec![(len.clone(), 2), (sum.clone(), 2), (least.clone(), 3), (most.clone(), 3)];
    leaves.extend([(first.clone(), 3), (last.clone(), 4), (len.over(2), 4), (most.at_most(1), 4)]);
    leaves.extend(material.constant_leaves());

    let mut items = vec![item.clone(), item.minus(1), item.plus(1), item.over(2)];
    items.extend(material.moduli().iter().map(|modulus| item.modulo(modulus)));
    if let [low, high] = &material.constants[..] {
        items.extend([low, high].map(|take| item.modulo(low.plus(high)).over(take)));
    }
    let learnt = worth_of_an_item(material)?;
    items.extend(learnt.clone().filter(|it| !items.contains(it)));
    for (index, view) in views().iter().enumerate() {
        let cost = if index == 0 { 3 } else { 5 };
        for item in items.iter().filter(|it| {
            index == 0 || **it == item || it.parts().0 == &Op::Binary(Binary::Modulo) || Some(*it) == learnt.as_ref()
        }) {
            leaves.push((view.map(item).fold(Fold::Xor), cost + u8::from(item.parts().0 != &Op::Item)));
        }
        leaves.push((view.fold(Fold::Sum), cost));
        leaves.extend(digit_sums(material, view).map(|term| (term, cost + 3)));
    }
    for constant in material.constants.iter().take(2) {
        let reduced = all.map(&item.modulo(constant.plus(1)));
        leaves.extend(digit_sums(material, &reduced).map(|term| (term, 7)));
    }
    leaves.extend(by_place(material, learnt.as_ref().unwrap_or(&item))?.into_iter().map(|term| (term, 6)));
    leaves.extend(statistics());

    let floor = material.sample.least();
    let mut guards = vec![most.at_most(floor), most.at_most(floor + 1), least.equals(floor), least.equals(&most)];
    guards.extend([&len, &sum, &most, &least, &first].map(|term| term.modulo(2).equals(0)));
    guards.extend([len.equals(2), len.modulo(3).equals(0), Term::from(2).times(&most).at_most(&sum)]);
    guards.extend([first.equals(&last), first.equals(floor), all.fold(Fold::Xor).equals(0)]);
    guards.extend([
        all.map(&item.modulo(2)).fold(Fold::Sum).at_most(1),
        all.sorted().fold_with(Fold::At, -2).plus(1).below(&most),
    ]);
    for constant in material.constants.iter().take(3) {
        guards.extend([most.at_most(constant), len.at_most(constant)]);
        guards.push(all.map(&item.modulo(constant.plus(1))).fold(Fold::Max).at_most(1));
    }
    Ok(Vocabulary { leaves, edges: vec![len.equals(0), len.below(2)], guards })
}

/// The whole list first. Coins on a strip count from square 0 or 1, and may or may not share a square.
fn views() -> Vec<List> {
    let all = List::Whole;
    let mut rows = vec![all.clone(), all.reversed()];
    for (floor, spacing) in [(0, 0), (0, 1), (1, 1), (1, 0)] {
        rows.extend([&all, &all.sorted(), &all.reversed()].map(|coins| coins.gaps(floor, spacing).reversed()));
    }
    let mut views = vec![all.clone()];
    views.extend(rows.iter().map(|row| row.alternate(0)));
    views.extend([
        all.alternate(1),
        all.reversed().alternate(1),
        all.gaps(0, 0).alternate(1),
        all.gaps(0, 1).alternate(1),
    ]);
    views
}

/// The binary digits, added up place by place modulo 3 or one more than a constant, as in Moore's nim.
fn digit_sums<'v>(material: &'v Material, view: &'v List) -> impl Iterator<Item = Term> + 'v {
    let moduli = material.constants.iter().take(3).map(|constant| constant.plus(1));
    moduli.chain([3.into()]).map(move |modulus| view.fold_with(Fold::Columns, modulus))
}

fn statistics() -> Vec<(Term, u8)> {
    let (all, [item, place, given]) = (List::Whole, [Op::Item, Op::Place, Op::Given].map(Term::from));
    let (least, most, descending) = (all.fold(Fold::Min), all.fold(Fold::Max), all.sorted().reversed());
    let count = |test: &Term, given: Option<&Term>| all.select(test, None, given).fold(Fold::Sum);
    let leading = |list: &List, test: &Term, given: Option<&Term>| list.select(test, None, given).fold(Fold::Lead);
    let positive = Term::from(0).below(&item);
    let nonzero = all.select(&item, Some(&positive), None);
    // The greatest square in the Young diagram, and how far its last row and column reach beyond it.
    let square = descending.map(&place.below(&item)).fold(Fold::Sum).named("square");
    let arm = descending.fold_with(Fold::At, square.minus(1)).minus(&square);
    let leg = count(&given.at_most(&item), Some(&square)).minus(&square);
    let mut leaves = vec![
        (count(&item.equals(&given), Some(&least)), 4),
        (count(&item.equals(&given), Some(&most)), 4),
        (count(&positive, None), 4),
        (count(&item.modulo(2), None), 4),
        (count(&item.equals(1), None), 4),
        (count(&Term::from(1).below(&item), None), 5),
        (all.sorted().fold_with(Fold::At, -2), 4),
        (all.sorted().fold_with(Fold::At, 1), 5),
        (all.sorted().fold_with(Fold::At, all.fold(Fold::Len).over(2)), 6),
        (all.fold_with(Fold::At, 1), 5),
        (all.fold(Fold::Gcd), 5),
        (all.fold(Fold::Distinct), 5),
        (all.fold(Fold::Missing), 5),
        (all.fold(Fold::Welter), 5),
        (all.map(&item.minus(1)).fold(Fold::Welter), 6),
        (all.map(&item.times(&place)).fold(Fold::Sum), 6),
        (all.map(&item.over(2)).fold(Fold::Sum), 6),
        (leading(&all, &given.below(&item), Some(&least)), 5),
        (leading(&all, &item.below(&given), Some(&most)), 6),
        (arm.named("arm"), 6),
        (leg.named("leg"), 6),
    ];
    for (list, cost) in [(&all, 5), (&all.reversed(), 5), (&nonzero, 6), (&nonzero.reversed(), 6)] {
        leaves.push((leading(list, &item.equals(1), None), cost));
        leaves.push((leading(list, &item.equals(&given), Some(&list.fold_with(Fold::At, 0))), cost + 1));
    }
    for (list, name) in [(&all, "front"), (&all.reversed(), "back")] {
        // The run at one end is worth its height or one less, by its length and by what follows it.
        let end = list.fold_with(Fold::At, 0);
        let [equal, no_greater] = [item.equals(&given), item.at_most(&given)].map(|it| leading(list, &it, Some(&end)));
        leaves.push((end.minus(equal.plus(equal.below(no_greater)).modulo(2)).named(name), 7));
    }
    leaves
}

/// A term in `variable` for the values of some rows, each of which stands for one number.
fn curve(material: &Material, variable: Op, number: impl Fn(&Row) -> Option<Int>) -> Result<Option<Term>> {
    let on_curve = |row: &Row| Some(Row { numbers: Rc::new([number(row)?]), target: row.value, ..row.clone() });
    material.budget.spend(16 * material.sample.rows.len() as u64)?;
    let rows: Vec<Row> = material.sample.rows.iter().filter_map(on_curve).collect();
    if rows.len() < 8 || rows.iter().all(|row| row.target == rows[0].target) {
        return Ok(None);
    }
    let x = [Term::from(Op::Coordinate(0))];
    let vocabulary = coordinates::over(&x, material);
    let by_table = || periodic::table(&rows.iter().collect::<Vec<_>>(), &x, Subject::Values, material.budget);
    let by_term = || Synthesiser::new(&vocabulary, &rows, Subject::Values, material.budget)?.plain(2 * GLANCE);
    // There are too few places to tell a period from a term that mimics it.
    let found = match variable {
        Op::Place => by_table()?.map_or_else(by_term, |term| Ok(Some(term)))?,
        _ => by_term()?.map_or_else(by_table, |term| Ok(Some(term)))?,
    };
    Ok(found.map(|term| term.with(&Op::Coordinate(0), &variable.into())))
}

/// What one number is worth in a list that holds nothing else.
fn worth_of_an_item(material: &Material) -> Result<Option<Term>> {
    let alone = |row: &Row| if let [x] = &row.numbers[..] { Some(x.clone()) } else { None };
    let second = |row: &Row| if let [zero, x] = &row.numbers[..] { (*zero == 0).then(|| x.clone()) } else { None };
    curve(material, Op::Item, alone)?.map_or_else(|| curve(material, Op::Item, second), |term| Ok(Some(term)))
}

/// Xors that follow what one counter is worth at each place, counted from either end. If that is
/// 0 or 1 it picks the places that matter, as on a staircase. Otherwise the counters are coins.
fn by_place(material: &Material, item: &Term) -> Result<Vec<Term>> {
    let mut terms = Vec::new();
    for list in [List::Whole, List::Whole.reversed()] {
        let place = |row: &Row| {
            let mut held = row.numbers.iter().enumerate().filter(|(_, number)| **number != 0);
            let (index, _) = held.next().filter(|(_, number)| **number == 1 && held.next().is_none())?;
            Some(Int::from_usize(if list == List::Whole { index } else { row.numbers.len() - 1 - index }))
        };
        if let Some(worth) = curve(material, Op::Place, place)? {
            terms.push(list.select(item, Some(&worth), None).fold(Fold::Xor));
            terms.push(list.select(&worth, Some(&Term::from(Op::Item).modulo(2)), None).fold(Fold::Xor));
        }
    }
    Ok(terms)
}
