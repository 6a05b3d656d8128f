//! Choices between formulas, for values and for conditions alike.

use crate::law::Subject;
use crate::number::{Int, IntSet, Interval};
use crate::rules::expression::{if_else, name};
use crate::rules::syntax::Expr;

/// A formula for some of the heaps. As a condition, the constant 0 is "lost", and so true.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Branch {
    Constant(i64),
    Formula(Expr),
}

/// The condition that a number, which is never negative, is less than `end`.
pub(super) fn is_below(number: &Expr, end: usize) -> Expr {
    number.is_among(&IntSet::from(Interval::new(Int::ZERO, Int::from_usize(end) - 1)))
}

impl Branch {
    /// As a whole formula in this variable.
    pub fn into_formula(self, subject: Subject, variable: &str) -> Expr {
        match (self, subject) {
            (Branch::Constant(0), Subject::Losing) => name(variable).at_least(0),
            (Branch::Constant(_), Subject::Losing) => name(variable).less(0),
            (branch, _) => branch.into_value(),
        }
    }

    pub fn into_value(self) -> Expr {
        match self {
            Branch::Constant(value) => value.into(),
            Branch::Formula(formula) => formula,
        }
    }

    pub fn printed_length(&self, subject: Subject) -> usize {
        self.clone().into_formula(subject, "").printed_length()
    }

    /// This where the test holds, and `otherwise` elsewhere.
    pub fn or_else(self, test: Expr, otherwise: Branch, subject: Subject) -> Branch {
        use Branch::{Constant, Formula};
        if self == otherwise {
            return self;
        }
        Formula(match (subject, self, otherwise) {
            (Subject::Losing, Constant(0), Constant(_)) => test,
            (Subject::Losing, Constant(_), Constant(_)) => !test,
            (Subject::Losing, Constant(0), Formula(rest)) => test.or(rest),
            (Subject::Losing, Constant(_), Formula(rest)) => (!test).and(rest),
            (Subject::Losing, Formula(first), Constant(0)) => (!test).or(first),
            (Subject::Losing, Formula(first), Constant(_)) => test.and(first),
            (_, first, rest) => if_else(test, first.into_value(), rest.into_value()),
        })
    }

    /// One branch for each remainder of a number, with equal ones together and the commonest last.
    pub fn by_remainder(branches: &[Branch], number: &Expr, subject: Subject) -> Branch {
        let mut groups: Vec<(&Branch, Vec<Int>)> = Vec::new();
        for (remainder, branch) in branches.iter().enumerate() {
            match groups.iter_mut().find(|(known, _)| *known == branch) {
                Some((_, remainders)) => remainders.push(Int::from_usize(remainder)),
                None => groups.push((branch, vec![Int::from_usize(remainder)])),
            }
        }
        groups.sort_by_key(|(_, remainders)| remainders.len());
        let last = groups.pop().map_or(Branch::Constant(0), |(branch, _)| branch.clone());
        let remainder = number % branches.len();
        groups.into_iter().rev().fold(last, |otherwise, (branch, remainders)| {
            branch.clone().or_else(remainder.is_among(&remainders.into_iter().collect()), otherwise, subject)
        })
    }
}
