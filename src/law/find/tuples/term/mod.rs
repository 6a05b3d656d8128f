//! Terms: what laws on tuples are made of. Each can be evaluated on numbers of any size, and
//! written in the rule language.

mod list;
mod operation;
#[cfg(test)]
mod tests;
mod text;

use std::rc::Rc;

pub(super) use list::{Fold, List};
pub(super) use operation::{Binary, Unary};
pub(super) use text::Names;

use crate::base::Budget;
use crate::number::Int;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Term(Rc<(Op, Vec<Term>)>);

/// Each variant's comment lists its arguments. Truth is 1 or 0.
#[derive(Debug, PartialEq)]
pub(super) enum Op {
    Number(Int),
    Coordinate(usize),
    /// A constant of the rule that was varied.
    Dial(usize),
    /// The law's own value at the smaller position that it descends to.
    Inner,
    /// Inside a mapped list: the item, its index, and a term that was worked out beforehand.
    Item,
    Place,
    Given,
    /// Operand.
    Unary(Unary),
    /// Left, right.
    Binary(Binary),
    /// Condition, value if true, value if false.
    If,
    /// Index.
    Table(Vec<i64>),
    /// Whether the position is one of these.
    Among(Vec<Vec<Int>>),
    /// A term in the whole list alone, which a formula defines as a helper of this name.
    Named(&'static str),
    /// The fold's argument, if it takes one.
    Fold(Fold, List),
}

/// The position that a recurrence descends to.
#[derive(Clone, Debug)]
pub(super) enum Smaller {
    Numbers(Vec<Term>),
    List(List),
    WithoutFirst,
    WithoutLast,
}

/// Where a term is evaluated.
#[derive(Clone, Copy)]
pub(super) struct Point<'p> {
    pub numbers: &'p [Int],
    pub dials: &'p [Int],
    pub inner: Option<&'p Int>,
    item: Option<(&'p Int, usize, Option<&'p Int>)>,
    budget: &'p Budget,
}

impl<'p> Point<'p> {
    pub fn new(numbers: &'p [Int], dials: &'p [Int], budget: &'p Budget) -> Self {
        Point { numbers, dials, inner: None, item: None, budget }
    }

    pub fn with_inner(self, inner: Option<&'p Int>) -> Self {
        Point { inner, ..self }
    }
}

impl Term {
    pub fn new(op: Op, args: impl Into<Vec<Term>>) -> Term {
        Term(Rc::new((op, args.into())))
    }

    pub fn parts(&self) -> (&Op, &[Term]) {
        (&self.0.0, &self.0.1)
    }

    pub fn as_number(&self) -> Option<i64> {
        if let Op::Number(number) = self.parts().0 { number.word() } else { None }
    }

    /// The value, or `None` where the written term would be at fault. Whoever asks must then spend
    /// [`Term::steps`], which also tells if the budget ran out on the way.
    pub fn at(&self, point: Point) -> Option<Int> {
        let holds = |term: &Term| term.at(point).map(|value| !value.is_zero());
        match self.parts() {
            (Op::Number(number), _) => Some(number.clone()),
            (Op::Coordinate(index), _) => point.numbers.get(*index).cloned(),
            (Op::Dial(index), _) => point.dials.get(*index).cloned(),
            (Op::Inner, _) => point.inner.cloned(),
            (Op::Item, _) => Some(point.item?.0.clone()),
            (Op::Place, _) => Some(Int::from_usize(point.item?.1)),
            (Op::Given, _) => point.item?.2.cloned(),
            (Op::Unary(op), args) => op.apply(&args[0].at(point)?, point.budget),
            (Op::Binary(Binary::Both), args) => Some(truth(holds(&args[0])? && holds(&args[1])?)),
            (Op::Binary(Binary::Either), args) => Some(truth(holds(&args[0])? || holds(&args[1])?)),
            (Op::Binary(op), args) => op.apply(&args[0].at(point)?, &args[1].at(point)?, point.budget),
            (Op::If, args) => args[if holds(&args[0])? { 1 } else { 2 }].at(point),
            (Op::Table(table), args) => table.get(args[0].at(point)?.to_usize()?).copied().map(Int::new),
            (Op::Among(positions), _) => Some(truth(positions.iter().any(|it| it == point.numbers))),
            (Op::Named(_), args) => args[0].at(point),
            (Op::Fold(fold, list), args) => {
                let argument = args.first().map_or(Some(Int::ZERO), |argument| argument.at(point))?;
                fold.apply(&list.at(point)?, &argument, point.budget)
            }
        }
    }

    /// About the steps of one evaluation at these numbers.
    pub fn steps(&self, numbers: &[Int]) -> u64 {
        self.steps_at_length(numbers.len() as u64) * numbers.iter().take(4).map(Int::cost).max().unwrap_or(1)
    }

    fn steps_at_length(&self, length: u64) -> u64 {
        let (op, args) = self.parts();
        let own = match op {
            Op::Fold(fold, list) => 8 + fold.steps() * length + list.steps(length),
            Op::Unary(Unary::LeastFibonacci) | Op::Binary(Binary::NimProduct) => 40,
            _ => 3,
        };
        own + args.iter().map(|arg| arg.steps_at_length(length)).sum::<u64>()
    }

    /// This term and every term in it, those that map lists included.
    pub fn subterms(&self) -> Vec<&Term> {
        let (op, args) = self.parts();
        let in_list = if let Op::Fold(_, list) = op { list.terms() } else { Vec::new() };
        [self].into_iter().chain(args.iter().chain(in_list).flat_map(Term::subterms)).collect()
    }

    /// The same term with another in place of a leaf.
    pub fn with(&self, leaf: &Op, other: &Term) -> Term {
        let args = || self.parts().1.iter().map(|arg| arg.with(leaf, other)).collect::<Vec<_>>();
        match self.parts().0 {
            op if op == leaf => other.clone(),
            Op::Unary(op) => Term::new(Op::Unary(*op), args()),
            Op::Binary(op) => Term::new(Op::Binary(*op), args()),
            Op::If => Term::new(Op::If, args()),
            Op::Table(table) => Term::new(Op::Table(table.clone()), args()),
            _ => self.clone(),
        }
    }

    pub fn named(&self, name: &'static str) -> Term {
        Term::new(Op::Named(name), [self.clone()])
    }

    pub fn unary(&self, op: Unary) -> Term {
        Term::new(Op::Unary(op), [self.clone()])
    }

    /// Leaves out what changes nothing, such as `+ 0`.
    pub fn binary(&self, op: Binary, other: impl Into<Term>) -> Term {
        let other = other.into();
        if let Some(number) = self.as_number().zip(other.as_number()).and_then(|(a, b)| op.on_words(a, b)) {
            return number.into();
        }
        match (self.as_number(), op, other.as_number()) {
            (_, Binary::Add | Binary::Subtract | Binary::Xor, Some(0)) => self.clone(),
            (_, Binary::Multiply | Binary::Divide, Some(1)) => self.clone(),
            (Some(0), Binary::Add | Binary::Xor, _) | (Some(1), Binary::Multiply | Binary::Both, _) => other,
            (Some(0), Binary::Multiply, _) | (_, Binary::Multiply, Some(0)) | (_, Binary::Modulo, Some(1)) => 0.into(),
            (_, Binary::Unequal, Some(bit @ (0 | 1))) if self.is_parity() => self.equals(1 - bit),
            (Some(_), Binary::Equal | Binary::Unequal, None) => other.binary(op, self),
            (_, Binary::Add, Some(negative @ ..0)) => self.binary(Binary::Subtract, -negative),
            (_, Binary::Subtract, Some(negative @ ..0)) => self.binary(Binary::Add, -negative),
            _ => Term::new(Op::Binary(op), [self.clone(), other]),
        }
    }

    fn is_parity(&self) -> bool {
        matches!(self.parts(), (Op::Binary(Binary::Modulo), [_, modulus]) if modulus.as_number() == Some(2))
    }

    pub fn plus(&self, other: impl Into<Term>) -> Term {
        self.binary(Binary::Add, other)
    }

    pub fn minus(&self, other: impl Into<Term>) -> Term {
        self.binary(Binary::Subtract, other)
    }

    pub fn times(&self, other: impl Into<Term>) -> Term {
        self.binary(Binary::Multiply, other)
    }

    pub fn over(&self, other: impl Into<Term>) -> Term {
        self.binary(Binary::Divide, other)
    }

    pub fn modulo(&self, other: impl Into<Term>) -> Term {
        self.binary(Binary::Modulo, other)
    }

    pub fn equals(&self, other: impl Into<Term>) -> Term {
        self.binary(Binary::Equal, other)
    }

    pub fn below(&self, other: impl Into<Term>) -> Term {
        self.binary(Binary::Less, other)
    }

    pub fn at_most(&self, other: impl Into<Term>) -> Term {
        self.binary(Binary::AtMost, other)
    }

    /// Whether its value is always 0 or 1, and it reads as a condition.
    pub fn is_condition(&self) -> bool {
        match self.parts() {
            (Op::Binary(op), _) => op.is_comparison() || matches!(op, Binary::Both | Binary::Either),
            (op, _) => matches!(op, Op::Among(_) | Op::Unary(Unary::Not)),
        }
    }

    /// The condition that it is 0.
    pub fn negated(&self) -> Term {
        match self.parts() {
            (Op::Binary(Binary::Equal), [a, b]) => a.binary(Binary::Unequal, b),
            (Op::Binary(Binary::Unequal), [a, b]) => a.equals(b),
            (Op::Binary(Binary::Less), [a, b]) => b.at_most(a),
            (Op::Binary(Binary::AtMost), [a, b]) => b.below(a),
            (Op::Binary(Binary::Both), [a, b]) => a.negated().binary(Binary::Either, b.negated()),
            (Op::Binary(Binary::Either), [a, b]) => a.negated().binary(Binary::Both, b.negated()),
            (Op::Unary(Unary::Not), [operand]) => operand.clone(),
            (Op::Among(_) | Op::Inner, _) => self.unary(Unary::Not),
            _ => self.equals(0),
        }
    }

    /// `if_true` where this condition holds, and `if_false` elsewhere.
    pub fn choose(&self, if_true: &Term, if_false: &Term) -> Term {
        match (if_true.as_number(), if_false.as_number()) {
            _ if if_true == if_false => if_true.clone(),
            (Some(1), Some(0)) => self.clone(),
            (Some(0), Some(1)) => self.negated(),
            (Some(1), _) if if_false.is_condition() => self.binary(Binary::Either, if_false),
            (Some(0), _) if if_false.is_condition() => self.negated().binary(Binary::Both, if_false),
            (_, Some(1)) if if_true.is_condition() => self.negated().binary(Binary::Either, if_true),
            (_, Some(0)) if if_true.is_condition() => self.binary(Binary::Both, if_true),
            _ => Term::new(Op::If, [self.clone(), if_true.clone(), if_false.clone()]),
        }
    }
}

fn truth(holds: bool) -> Int {
    Int::new(holds.into())
}

impl From<Op> for Term {
    fn from(leaf: Op) -> Term {
        Term::new(leaf, [])
    }
}

impl From<i64> for Term {
    fn from(number: i64) -> Term {
        Op::Number(Int::new(number)).into()
    }
}

impl From<&Term> for Term {
    fn from(term: &Term) -> Term {
        term.clone()
    }
}
