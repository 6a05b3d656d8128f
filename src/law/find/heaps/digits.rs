//! Recurrences on digits, such as g(2n) = n and g(2n + 1) = g(n).
//!
//! The heaps are split by their last digits, again and again, until the values in each class are
//! linear, or follow from those of a coarser class. Every automatic sequence ends up so, with plain
//! equalities: the classes that were split are the states of its automaton.

use super::features::bases;
use super::{Guess, Table};
use crate::base::Result;
use crate::law::Subject;
use crate::law::find::branch::Branch;
use crate::number::Int;
use crate::rules::Formula;
use crate::rules::expression::{call, tuple};
use crate::rules::syntax::Expr;

const MOST_CLASSES: usize = 96;
/// A class must have this many heaps in the table.
const FEWEST_HEAPS: usize = 24;
/// A map from values to values is tried where all are below this.
const FEW_VALUES: usize = 8;

/// The heaps `modulus * q + remainder`.
#[derive(Clone, Copy)]
struct Class {
    modulus: usize,
    remainder: usize,
}

/// The value at q, from the value at the same q in another class.
enum Relation {
    /// `factor * other + slope * q + offset`.
    Linear {
        other: Class,
        factor: i64,
        slope: i64,
        offset: i64,
    },
    Mapped {
        other: Class,
        images: Vec<Option<i64>>,
    },
}

pub(super) fn find(table: &Table) -> Result<Option<Guess>> {
    for base in bases(table) {
        let Some(relations) = relations(table, base)? else { continue };
        let is_exception = |heap: &usize| {
            let found = relations.iter().find(|(class, _)| heap % class.modulus == class.remainder);
            let given = found.and_then(|(class, it)| it.at(table, heap / class.modulus, *heap));
            table.at(*heap).is_some() && given != table.at(*heap)
        };
        // Every class's first heap is one, unless it follows from a smaller heap.
        let widest = relations.iter().map(|(class, _)| class.modulus).max().unwrap_or(1);
        let exceptions: Vec<usize> = (0..table.settled().max(widest)).filter(is_exception).collect();
        let general = branch(&relations, Class { modulus: 1, remainder: 0 }, base, table);
        if let Some(formula) = table.after_exceptions(&exceptions, general) {
            let is_bounded = relations.iter().all(|(_, relation)| relation.is_bounded());
            let kind = if is_bounded { "automatic" } else { "recurrence" };
            return Ok(Some(Guess {
                kind,
                formula,
                likeness: "The law is a recurrence on the last digits",
                is_bounded,
            }));
        }
    }
    Ok(None)
}

fn relations(table: &Table, base: usize) -> Result<Option<Vec<(Class, Relation)>>> {
    let (mut split, mut relations, mut next) = (vec![Class { modulus: 1, remainder: 0 }], Vec::new(), 0);
    while let Some(&Class { modulus, remainder }) = split.get(next) {
        next += 1;
        if modulus * base * FEWEST_HEAPS > table.cells.len() || split.len() + relations.len() > MOST_CLASSES {
            return Ok(None);
        }
        for class in (0..base).map(|digit| Class { modulus: modulus * base, remainder: remainder + digit * modulus }) {
            let others =
                split.iter().filter(|other| other.modulus < class.modulus || other.remainder < class.remainder);
            match relate(table, class, &others.copied().collect::<Vec<_>>(), base as i64)? {
                Some(relation) => relations.push((class, relation)),
                None => split.push(class),
            }
        }
    }
    Ok(Some(relations))
}

fn relate(table: &Table, class: Class, others: &[Class], base: i64) -> Result<Option<Relation>> {
    let first = table.settled().div_ceil(class.modulus).max(1);
    let points = || (first..table.cells.len() / class.modulus).filter_map(|q| Some((q, table.at(class.at(q))?)));
    let fits = |relation: &Relation| {
        let agreeing = points().take_while(|(q, value)| relation.at(table, *q, usize::MAX) == Some(*value)).count();
        table.budget.spend(16 + 4 * agreeing as u64).map(|()| points().nth(agreeing).is_none())
    };
    let factors: &[i64] = if table.subject == Subject::Values { &[1, 2, base, -1] } else { &[1, -1] };
    let linear = others.iter().flat_map(|other| factors.iter().map(move |factor| (*other, *factor)));
    for (other, factor) in [(class, 0)].into_iter().chain(linear) {
        let mut rests = points().map(|(q, value)| (q as i64, value - factor * table.at(other.at(q)).unwrap_or(0)));
        let (start, rest) = rests.next().unwrap_or_default();
        let slope = rests.next().map_or(0, |(q, next)| (next - rest) / (q - start));
        let relation = Relation::Linear { other, factor, slope, offset: rest - slope * start };
        if fits(&relation)? {
            return Ok(Some(relation));
        }
    }
    let is_few = |heap: usize| table.at(heap).is_none_or(|value| (0..FEW_VALUES as i64).contains(&value));
    for other in others
        .iter()
        .copied()
        .filter(|_| table.subject == Subject::Values && (0..table.cells.len()).rev().take(1 << 10).all(is_few))
    {
        let mut images = vec![None; FEW_VALUES];
        for (q, value) in points().take(table.cells.len() / class.modulus / super::FITTED_SHARE) {
            table.at(other.at(q)).and_then(|it| images.get_mut(it as usize)).map(|image| image.get_or_insert(value));
        }
        let relation = Relation::Mapped { other, images };
        if fits(&relation)? {
            return Ok(Some(relation));
        }
    }
    Ok(None)
}

impl Class {
    fn at(self, q: usize) -> usize {
        self.modulus * q + self.remainder
    }

    /// Its heap at the q that `n` has in another class.
    fn heap_beside(self, from: Class, n: &Expr) -> Expr {
        let shrink = from.modulus / self.modulus;
        let offset = self.remainder as i64 - (from.remainder / shrink) as i64;
        (n.floor_div(shrink) + offset).simplified()
    }
}

impl Relation {
    /// `None` unless it rests on a known heap below `heap`.
    fn at(&self, table: &Table, q: usize, heap: usize) -> Option<i64> {
        let earlier = |other: &Class| table.at(other.at(q)).filter(|_| other.at(q) < heap);
        match self {
            Relation::Linear { factor: 0, slope, offset, .. } => Some(slope * q as i64 + offset),
            Relation::Linear { other, factor, slope, offset } => {
                Some(factor * earlier(other)? + slope * q as i64 + offset)
            }
            Relation::Mapped { other, images } => *images.get(usize::try_from(earlier(other)?).ok()?)?,
        }
    }

    fn is_bounded(&self) -> bool {
        matches!(
            self,
            Relation::Mapped { .. }
                | Relation::Linear { factor: ..=0, slope: 0, .. }
                | Relation::Linear { factor: 1, slope: 0, offset: 0, .. }
        )
    }

    fn branch(&self, class: Class, table: &Table) -> Branch {
        let n = table.heap();
        let earlier = |other: &Class| call(Formula::NAME, [other.heap_beside(class, &n)]);
        Branch::Formula(match (self, table.subject) {
            (Relation::Linear { factor: 0, slope: 0, offset, .. }, _) => return Branch::Constant(*offset),
            (Relation::Linear { other, factor: ..0, .. }, Subject::Losing) => !earlier(other),
            (Relation::Linear { other, .. }, Subject::Losing) => earlier(other),
            (Relation::Linear { other, factor, slope, offset }, _) => {
                let terms = [(*factor, earlier(other)), (*slope, n.floor_div(class.modulus)), (*offset, 1.into())];
                Expr::linear(terms.map(|(factor, term)| (Int::new(factor), term)))
            }
            (Relation::Mapped { other, images }, _) => {
                let greatest = (0..table.cells.len()).filter_map(|heap| table.at(heap)).max().unwrap_or(0) as usize;
                let images = (0..=greatest.max(1)).map(|it| images.get(it).copied().flatten().unwrap_or(0));
                tuple(images).item(earlier(other))
            }
        })
    }
}

/// The formula on a class, as a choice by the next digit if the class was split. The depth is that
/// of the digits in a table's length.
fn branch(relations: &[(Class, Relation)], class: Class, base: usize, table: &Table) -> Branch {
    if let Some((_, relation)) =
        relations.iter().find(|(it, _)| (it.modulus, it.remainder) == (class.modulus, class.remainder))
    {
        return relation.branch(class, table);
    }
    let modulus = class.modulus * base;
    let mut parts: Vec<(usize, Branch)> = (0..base)
        .map(|digit| class.at(digit))
        .map(|remainder| (remainder, branch(relations, Class { modulus, remainder }, base, table)))
        .collect();
    // The longest goes last, where it needs no brackets.
    parts.sort_by_key(|(_, part)| part.printed_length(table.subject));
    let last = parts.pop().map_or(Branch::Constant(0), |(_, part)| part);
    parts.into_iter().rev().fold(last, |otherwise, (remainder, part)| {
        part.or_else((table.heap() % modulus).equals(remainder), otherwise, table.subject)
    })
}
