//! An expression together with its value at each example.

use std::rc::Rc;

use super::operation::{Binary, UNDEFINED, Unary};
use crate::rules::expression::if_else;
use crate::rules::syntax::Expr;

#[derive(Clone)]
pub(in crate::law::find) struct Term {
    pub expr: Expr,
    pub values: Rc<[i32]>,
    /// About its size. It matters only for the leaves of a vocabulary.
    pub cost: u32,
}

/// A term, or a number that stands for the constant term.
pub(in crate::law::find) trait Operand {
    fn beside(self, other: &Term) -> Term;
}

impl Operand for i32 {
    fn beside(self, other: &Term) -> Term {
        Term::new(self.into(), vec![self; other.values.len()])
    }
}

impl Operand for Term {
    fn beside(self, _: &Term) -> Term {
        self
    }
}

impl Operand for &Term {
    fn beside(self, _: &Term) -> Term {
        self.clone()
    }
}

macro_rules! methods {
    ($($method:ident $op:ident;)*) => {$(
        pub fn $method(&self, right: impl Operand) -> Term {
            self.binary(Binary::$op, right)
        }
    )*};
}

impl Term {
    pub fn new(expr: Expr, values: impl Into<Rc<[i32]>>) -> Term {
        Term { expr, values: values.into(), cost: 0 }
    }

    pub fn costing(&self, cost: u32) -> Term {
        Term { cost, ..self.clone() }
    }

    pub fn unary(&self, op: Unary) -> Term {
        Term::new(op.expr(self.expr.clone()), self.values.iter().map(|value| op.on(*value)).collect::<Vec<_>>())
    }

    pub fn binary(&self, op: Binary, right: impl Operand) -> Term {
        let right = right.beside(self);
        let mut values = Vec::with_capacity(self.values.len());
        op.on_each(self.values.iter().copied().zip(right.values.iter().copied()), &mut values);
        Term::new(op.expr(self.expr.clone(), right.expr), values)
    }

    methods! {
        plus Add;
        minus Subtract;
        times Multiply;
        over Divide;
        modulo Modulo;
        equals Equal;
        below Less;
        at_most AtMost;
    }

    pub fn is_even(&self) -> Term {
        self.modulo(2).equals(0)
    }

    pub fn negated(&self) -> Term {
        self.unary(Unary::Not)
    }

    /// `if_true` where this condition holds, and `if_false` elsewhere.
    pub fn choose(&self, if_true: &Term, if_false: &Term) -> Term {
        let value = |row: usize| match self.values[row] {
            UNDEFINED => UNDEFINED,
            0 => if_false.values[row],
            _ => if_true.values[row],
        };
        let values: Vec<i32> = (0..self.values.len()).map(value).collect();
        Term::new(if_else(&self.expr, &if_true.expr, &if_false.expr), values)
    }
}
