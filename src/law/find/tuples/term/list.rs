//! Lists drawn from a position, and the folds that make a number of one.

use std::borrow::Cow;
use std::rc::Rc;

use super::{Op, Point, Term};
use crate::base::Budget;
use crate::number::Int;

#[derive(Clone, Debug, PartialEq)]
pub(in super::super) enum List {
    /// The position's own numbers.
    Whole,
    Sorted(Rc<List>),
    Reversed(Rc<List>),
    /// Every second item, from this index.
    Alternate(Rc<List>, usize),
    /// Each item less the one before it and less `spacing`. The first is taken less `floor`.
    Gaps {
        of: Rc<List>,
        floor: i64,
        spacing: i64,
    },
    /// `item` for each item that passes `keep`. Both may use [`Op::Given`].
    Mapped {
        of: Rc<List>,
        item: Term,
        keep: Option<Term>,
        given: Option<Term>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in super::super) enum Fold {
    Len,
    Sum,
    Xor,
    Min,
    Max,
    Gcd,
    /// The item at an index, which counts from the end if it is negative.
    At,
    /// How many items at the front are not 0.
    Lead,
    Distinct,
    /// The least positive number that is no item.
    Missing,
    /// In how many binary places the number of ones is no multiple of the argument.
    Columns,
    /// The xor of the items, and of x xor (x - 1) for the xor x of each two of them.
    Welter,
}

impl List {
    pub fn sorted(&self) -> List {
        List::Sorted(Rc::new(self.clone()))
    }

    pub fn reversed(&self) -> List {
        List::Reversed(Rc::new(self.clone()))
    }

    pub fn alternate(&self, first: usize) -> List {
        List::Alternate(Rc::new(self.clone()), first)
    }

    pub fn gaps(&self, floor: i64, spacing: i64) -> List {
        List::Gaps { of: Rc::new(self.clone()), floor, spacing }
    }

    pub fn map(&self, item: &Term) -> List {
        if *item.parts().0 == Op::Item { self.clone() } else { self.select(item, None, None) }
    }

    pub fn select(&self, item: &Term, keep: Option<&Term>, given: Option<&Term>) -> List {
        List::Mapped { of: Rc::new(self.clone()), item: item.clone(), keep: keep.cloned(), given: given.cloned() }
    }

    pub fn fold(&self, fold: Fold) -> Term {
        Op::Fold(fold, self.clone()).into()
    }

    pub fn fold_with(&self, fold: Fold, argument: impl Into<Term>) -> Term {
        Term::new(Op::Fold(fold, self.clone()), [argument.into()])
    }

    /// The list that this one is made from.
    pub fn source(&self) -> Option<&List> {
        match self {
            List::Whole => None,
            List::Sorted(of) | List::Reversed(of) | List::Alternate(of, _) => Some(of),
            List::Gaps { of, .. } | List::Mapped { of, .. } => Some(of),
        }
    }

    pub(super) fn terms(&self) -> Vec<&Term> {
        let mut terms = self.source().map(List::terms).unwrap_or_default();
        if let List::Mapped { item, keep, given, .. } = self {
            terms.extend([item].into_iter().chain(keep).chain(given));
        }
        terms
    }

    pub(super) fn steps(&self, length: u64) -> u64 {
        let own = match self {
            List::Whole => 0,
            List::Sorted(_) => 10 + 2 * length * u64::from(length.max(2).ilog2()),
            List::Mapped { item, keep, given, .. } => {
                let each: u64 = [item].into_iter().chain(keep).map(|term| term.steps_at_length(length)).sum();
                10 + each * length + given.as_ref().map_or(0, |given| given.steps_at_length(length))
            }
            _ => 10 + length,
        };
        own + self.source().map_or(0, |of| of.steps(length))
    }

    pub fn at<'p>(&self, point: Point<'p>) -> Option<Cow<'p, [Int]>> {
        let items = self.source().map_or(Some(Cow::Borrowed(point.numbers)), |of| of.at(point))?;
        Some(match self {
            List::Whole => items,
            List::Sorted(_) if items.is_sorted() => items,
            List::Sorted(_) => ascending(&items).into(),
            List::Reversed(_) => items.iter().rev().cloned().collect(),
            List::Alternate(_, first) => items.iter().skip(*first).step_by(2).cloned().collect(),
            List::Gaps { floor, spacing, .. } => {
                let rest = items.windows(2).map(|pair| &pair[1] - &pair[0] - *spacing);
                items.first().map(|first| first - *floor).into_iter().chain(rest).collect()
            }
            List::Mapped { item, keep, given, .. } => {
                let (given, mut mapped) = (given.as_ref().and_then(|given| given.at(point)), Vec::new());
                for (place, number) in items.iter().enumerate() {
                    let point = Point { item: Some((number, place, given.as_ref())), ..point };
                    if keep.as_ref().map_or(Some(Int::ONE), |keep| keep.at(point))? != 0 {
                        mapped.push(item.at(point)?);
                    }
                }
                mapped.into()
            }
        })
    }
}

fn ascending(items: &[Int]) -> Vec<Int> {
    let mut items = items.to_vec();
    items.sort_unstable();
    items
}

impl Fold {
    /// The steps for each item.
    pub(super) fn steps(self) -> u64 {
        match self {
            Fold::Len | Fold::At => 0,
            Fold::Gcd | Fold::Distinct | Fold::Missing => 12,
            Fold::Columns | Fold::Welter => 24,
            _ => 1,
        }
    }

    pub(super) fn apply(self, items: &[Int], argument: &Int, budget: &Budget) -> Option<Int> {
        let xor = || items.iter().fold(Int::ZERO, |total, item| total ^ item);
        Some(match self {
            Fold::Len => Int::from_usize(items.len()),
            Fold::Sum => items.iter().fold(Int::ZERO, |total, item| total + item),
            Fold::Min => items.iter().min()?.clone(),
            Fold::Max => items.iter().max()?.clone(),
            Fold::At if argument.is_negative() => items[(argument + Int::from_usize(items.len())).to_usize()?].clone(),
            Fold::At => items.get(argument.to_usize()?)?.clone(),
            Fold::Lead => Int::from_usize(items.iter().take_while(|item| **item != 0).count()),
            Fold::Distinct => Int::from_usize(ascending(items).chunk_by(|a, b| a == b).count()),
            Fold::Missing => ascending(items).iter().fold(Int::ONE, |next, item| &next + i64::from(*item == next)),
            _ if items.iter().any(Int::is_negative) => return None,
            Fold::Gcd => items.iter().try_fold(Int::ZERO, |divisor, item| divisor.checked_gcd(item, budget).ok())?,
            Fold::Xor => xor(),
            Fold::Columns => {
                let (modulus, mut uneven) = (Some(argument.saturating_u64()).filter(|it| *it > 0)?, 0u64);
                for place in 0..items.iter().map(Int::bits).max().unwrap_or(0) {
                    budget.spend(items.iter().take(1).map(Int::cost).sum()).ok()?;
                    let ones = items.iter().filter(|item| item.shr(place).is_odd()).count() as u64;
                    uneven += u64::from(!ones.is_multiple_of(modulus));
                }
                uneven.into()
            }
            Fold::Welter => xor() ^ matings(items, budget)?,
        })
    }
}

/// Bit j of the mating of two numbers is set if they agree modulo 2^j. So the numbers are parted by
/// one more bit at a time, and the pairs within each class are counted.
fn matings(items: &[Int], budget: &Budget) -> Option<Int> {
    let (mut classes, mut total) = (vec![items.iter().collect::<Vec<_>>()], Int::ZERO);
    for place in 0..=items.iter().map(Int::bits).max().unwrap_or(0) {
        classes.retain(|class| class.len() > 1);
        if classes.is_empty() {
            return Some(total);
        }
        budget.spend(classes.iter().map(|class| 16 + class.len() as u64 * class[0].cost()).sum()).ok()?;
        if classes.iter().filter(|class| class.len() % 4 >= 2).count() % 2 == 1 {
            total = total | Int::ONE.shl(place);
        }
        let halves = classes.iter().map(|class| class.iter().partition(|item| item.shr(place).is_odd()));
        classes = halves.flat_map(|(odd, even): (Vec<&Int>, _)| [odd, even]).collect();
    }
    // Equal numbers have no mating.
    None
}
