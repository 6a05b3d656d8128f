//! A peephole simplifier for written trees: it drops what a person would not write, such as `+ 0`.
//!
//! Wherever the original has a value, the result has the same. Names are taken not to be fractions.

use super::build::{node, series};
use crate::rules::syntax::{Binary, Expr, Op};
use crate::rules::{Builtin, Value};

impl Expr {
    pub fn simplified(self) -> Expr {
        self.rewritten(&mut at_top)
    }

    /// Whether its value can only be 0 or 1.
    pub fn is_condition(&self) -> bool {
        matches!(self.op, Op::Compare(_) | Op::And | Op::Or | Op::Not) || self.callee() == Some(Builtin::Prime.name())
    }

    fn small(&self) -> Option<i64> {
        self.as_int()?.word()
    }

    fn may_be_a_fraction(&self) -> bool {
        self.any(&|it| match &it.op {
            Op::Const(value) => !matches!(value, Value::Int(_)),
            Op::Binary(Binary::Divide) => true,
            _ => it.callee().is_some_and(|function| Builtin::named(function).is_none()),
        })
    }
}

/// Simplifies a node whose arguments are simple.
fn at_top(mut expr: Expr) -> Expr {
    match expr.parts() {
        (Op::Binary(op), [left, right]) => binary(*op, left, right).unwrap_or(expr),
        (Op::Negate, [operand]) if operand.op == Op::Negate => expr.args.remove(0).args.remove(0),
        (Op::Negate, [product]) if product.op == Op::Binary(Binary::Multiply) => {
            at_top(at_top(-product.args[0].clone()) * &product.args[1])
        }
        (Op::Negate, _) => -expr.args.remove(0),
        (Op::Not, _) => !expr.args.remove(0),
        (Op::And | Op::Or, _) => series(expr.op, expr.args),
        (Op::IfElse, [condition, if_true, if_false]) => match condition.as_int() {
            Some(truth) => expr.args.remove(if truth.is_zero() { 2 } else { 1 }),
            _ if if_true.is_written_as(if_false) => expr.args.remove(1),
            _ => expr,
        },
        _ => expr,
    }
}

fn binary(op: Binary, left: &Expr, right: &Expr) -> Option<Expr> {
    use Binary::{Add, FloorDivide, Multiply, Power, ShiftLeft, ShiftRight, Subtract, Xor};
    let is_negative = right.as_int().is_some_and(|number| number.is_negative()) || right.op == Op::Negate;
    Some(match (op, left.small(), right.small()) {
        // A power is left as it is, since `10**18` reads better than its digits.
        (_, Some(a), Some(b)) => op.on_words(a, b)?.into(),
        (Add | Xor, Some(0), _) | (Multiply, Some(1), _) => right.clone(),
        (Add | Subtract | Xor | ShiftLeft | ShiftRight, _, Some(0)) | (Multiply | Power, _, Some(1)) => left.clone(),
        (FloorDivide, _, Some(1)) if !left.may_be_a_fraction() => left.clone(),
        (Multiply, Some(0), _) | (Multiply, _, Some(0)) => 0.into(),
        (Multiply, Some(-1), _) | (Subtract, Some(0), _) => at_top(-right.clone()),
        (Add | Subtract, ..) if is_negative => {
            let flipped = if op == Add { Subtract } else { Add };
            at_top(Expr::binary(flipped, left, at_top(-right.clone())))
        }
        // Sums and products lean to the left, where they need no brackets.
        (Add, ..) if matches!(right.op, Op::Binary(Add | Subtract)) => reassociated(op, left, right),
        (Multiply, ..) if right.op == Op::Binary(Multiply) => reassociated(op, left, right),
        (Add | Subtract, _, Some(last)) => {
            let (Op::Binary(inner @ (Add | Subtract)), [term, first]) = left.parts() else { return None };
            at_top(term + op.on_words(inner.on_words(0, first.small()?)?, last)?)
        }
        _ => return None,
    })
}

/// `a + (b - c)` as `a + b - c`.
fn reassociated(op: Binary, left: &Expr, right: &Expr) -> Expr {
    let first = at_top(Expr::binary(op, left, &right.args[0]));
    at_top(node(right.op.clone(), vec![first, right.args[1].clone()]))
}
