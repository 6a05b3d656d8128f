//! Recurrences: the law is a term in its own value at a smaller position. For a pair that is one step
//! of Euclid's algorithm further on, or the halves; for a list, the list without one end, or the halves.

use rustc_hash::FxHashMap;

use super::super::guess::{Descent, Guess};
use super::super::sample::Row;
use super::super::study::SAMPLING;
use super::super::synthesis::Vocabulary;
use super::super::term::{Binary, Fold, List, Op, Smaller, Term, Unary};
use super::{Material, coordinates, folds};
use crate::base::Result;
use crate::law::Subject;
use crate::number::Int;

/// Only the rows with numbers below this are used.
const SMALL: i64 = 100;

pub(super) fn of_pairs(material: &Material) -> Result<Option<Guess>> {
    let [a, b] = &coordinates::all(material)[..] else { return Ok(None) };
    let (least, most, floor) = (a.binary(Binary::Min, b), a.binary(Binary::Max, b), material.sample.least());
    let (quotient, rest) = (most.over(&least), most.modulo(&least));
    let euclid = |base| Descent { base, next: Smaller::Numbers(vec![rest.clone(), least.clone()]) };
    let by_quotient = vec![(quotient.clone(), 2), (least.clone(), 2), (rest.clone(), 4)];
    let halving = Descent { base: least.at_most(floor), next: Smaller::Numbers(vec![a.over(2), b.over(2)]) };
    let ends = if floor == 0 { least.equals(0).binary(Binary::Either, rest.equals(0)) } else { rest.equals(0) };
    let mut descents = vec![(euclid(ends), by_quotient.clone()), (halving, vec![(a.modulo(2), 2), (b.modulo(2), 2)])];
    if floor == 0 {
        descents.insert(0, (euclid(least.equals(0)), by_quotient));
    }
    for (descent, leaves) in descents {
        if let Some(guess) = along(descent, only(leaves, material), &coordinates::vocabulary(material), material)? {
            return Ok(Some(guess));
        }
    }
    Ok(None)
}

pub(super) fn from_one_end(material: &Material) -> Result<Option<Guess>> {
    let len = List::Whole.fold(Fold::Len);
    for (next, index) in [(Smaller::WithoutFirst, 0), (Smaller::WithoutLast, -1)] {
        let end = List::Whole.fold_with(Fold::At, index);
        let mut vocabulary = only(vec![(end.clone(), 2), (len.clone(), 4)], material);
        (vocabulary.edges, vocabulary.guards) = (vec![len.equals(0)], vec![end.equals(0), end.at_most(1)]);
        if let Some(guess) = along(Descent { base: len.below(2), next }, vocabulary.clone(), &vocabulary, material)? {
            return Ok(Some(guess));
        }
    }
    Ok(None)
}

/// The halves are taken in lowest terms.
pub(super) fn by_halves(material: &Material) -> Result<Option<Guess>> {
    let (halves, all) = (List::Whole.map(&Term::from(Op::Item).over(2)), List::Whole);
    let next = halves.select(&Term::from(Op::Item).over(Op::Given), None, Some(&halves.fold(Fold::Gcd)));
    let base = all.fold(Fold::Len).equals(0).binary(Binary::Either, all.fold(Fold::Min).at_most(1));
    let vocabulary = folds::vocabulary(material)?;
    along(Descent { base, next: Smaller::List(next) }, vocabulary.clone(), &vocabulary, material)
}

fn only(mut leaves: Vec<(Term, u8)>, material: &Material) -> Vocabulary {
    leaves.extend(material.constant_leaves());
    Vocabulary { leaves, ..Vocabulary::default() }
}

fn along(
    descent: Descent,
    mut for_steps: Vocabulary,
    for_base: &Vocabulary,
    material: &Material,
) -> Result<Option<Guess>> {
    let Some([base, steps]) = parted(&descent, material)? else { return Ok(None) };
    let inner = Term::from(Op::Inner);
    for_steps.guards.push(inner.negated());
    for_steps
        .leaves
        .push((if material.sample.subject == Subject::Losing { inner.unary(Unary::Not) } else { inner }, 2));
    let Some(step) = material.synthesiser(&for_steps, &steps)?.by_regions()? else { return Ok(None) };
    let at_base = material.synthesiser(for_base, &base)?.by_regions()?;
    Ok(at_base.map(|at_base| Guess {
        kind: "recurrence",
        term: descent.base.choose(&at_base, &step),
        descent: Some(descent),
    }))
}

/// The rows at the base, and the others with their inner targets. `None` if too few of those are known.
fn parted(descent: &Descent, material: &Material) -> Result<Option<[Vec<Row>; 2]>> {
    let (sample, budget) = (material.sample, material.budget);
    let small = || sample.rows.iter().filter(|row| row.top() < SMALL);
    budget.spend(100 * small().count() as u64)?;
    let below: Vec<_> = small().map(|row| (row, descent.below(row.point(budget)))).collect();
    let mut targets: FxHashMap<_, _> = small().map(|row| ((&row.numbers[..], &row.dials[..]), row.target)).collect();
    let unknown =
        below.iter().filter_map(|(_, next)| next.as_deref()).filter(|it| !targets.contains_key(&(*it, &[][..])));
    let more = match material.rules {
        Some(rules) => sample.rows_at(rules, unknown.map(<[Int]>::to_vec).collect(), SAMPLING / 2, budget)?,
        None => Vec::new(),
    };
    targets.extend(more.iter().map(|row| ((&row.numbers[..], &row.dials[..]), row.target)));
    let (mut base, mut steps) = (Vec::new(), Vec::new());
    for (row, next) in &below {
        match next.as_deref().map(|next| targets.get(&(next, &row.dials[..]))) {
            None => base.push((*row).clone()),
            Some(inner) => steps.extend(inner.map(|inner| Row { inner: Some(Int::new(*inner)), ..(*row).clone() })),
        }
    }
    Ok((steps.len() >= 100 && 2 * steps.len() >= below.len() - base.len()).then_some([base, steps]))
}
