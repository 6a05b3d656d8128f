//! A law as the families propose it: a term, which may recur at a smaller position.

use std::borrow::Cow;

use super::term::{Point, Smaller, Term};
use crate::base::{Budget, Result};
use crate::law::Subject;
use crate::number::Int;

#[derive(Clone, Debug)]
pub(super) struct Guess {
    pub kind: &'static str,
    pub term: Term,
    pub descent: Option<Descent>,
}

/// Where a recurrence goes. It must reach its base from every position.
#[derive(Clone, Debug)]
pub(super) struct Descent {
    pub base: Term,
    pub next: Smaller,
}

impl Descent {
    /// `None` at the base.
    pub fn below<'p>(&self, point: Point<'p>) -> Option<Cow<'p, [Int]>> {
        self.base.at(point).filter(Int::is_zero)?;
        match &self.next {
            Smaller::Numbers(terms) => terms.iter().map(|term| term.at(point)).collect(),
            Smaller::List(list) => list.at(point),
            Smaller::WithoutFirst => Some(point.numbers.split_first()?.1.into()),
            Smaller::WithoutLast => Some(point.numbers.split_last()?.1.into()),
        }
    }
}

impl Guess {
    pub fn new(kind: &'static str, term: Term) -> Guess {
        Guess { kind, term, descent: None }
    }

    /// As a law gives it: for an outcome, 0 if the position is lost. A value of -1 stands for `win`.
    pub fn value(&self, subject: Subject, numbers: &[Int], dials: &[Int], budget: &Budget) -> Result<Option<Int>> {
        let target = self.at(numbers, dials, budget)?;
        Ok(target.map(|it| if subject == Subject::Values { it } else { Int::new(it.is_zero().into()) }))
    }

    /// The value, or whether the position is lost. `None` where the term is at fault.
    pub fn at(&self, numbers: &[Int], dials: &[Int], budget: &Budget) -> Result<Option<Int>> {
        let Some(descent) = &self.descent else {
            let value = self.term.at(Point::new(numbers, dials, budget));
            return budget.spend(self.term.steps(numbers)).map(|()| value);
        };
        let (mut chain, mut lease) = (vec![Cow::Borrowed(numbers)], budget.lease());
        while let Some(next) = match &chain[chain.len() - 1] {
            Cow::Borrowed(last) => descent.below(Point::new(last, dials, budget)),
            Cow::Owned(last) => descent.below(Point::new(last, dials, budget)).map(|next| next.into_owned().into()),
        } {
            let made = if let Cow::Owned(numbers) = &next { &numbers[..] } else { &[] };
            budget.spend(20 + made.iter().map(|number| 20 * number.cost()).sum::<u64>())?;
            lease.grow(32 + made.iter().map(|number| 16 + number.extra_bytes()).sum::<u64>())?;
            chain.push(next);
        }
        let mut value = None;
        for numbers in chain.iter().rev() {
            value = self.term.at(Point::new(numbers, dials, budget).with_inner(value.as_ref()));
            budget.spend(self.term.steps(numbers))?;
        }
        Ok(value)
    }
}
