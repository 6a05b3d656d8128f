//! A formula in one heap, on machine words. Most laws are a little arithmetic and a shallow recursion,
//! which the compiler of rules cannot lower and the plain evaluator spends microseconds on.
//!
//! At anything out of the ordinary it gives up, and the plain evaluator decides.

use crate::number::word;
use crate::rules::syntax::{Comparison, Expr, Helper, Op};
use crate::rules::{Formula, Value};

/// This bounds the time, and the depth of the native stack.
const MOST_NODES: u32 = 1000;

pub(super) fn value(formula: &Formula, heap: i64) -> Option<i64> {
    Walk { helpers: &formula.rules.helpers, nodes_left: MOST_NODES }.value(formula.body(), heap)
}

struct Walk<'a> {
    helpers: &'a [Helper],
    nodes_left: u32,
}

impl Walk<'_> {
    /// `x` is the one variable in scope.
    fn value(&mut self, expr: &Expr, x: i64) -> Option<i64> {
        self.nodes_left = self.nodes_left.checked_sub(1)?;
        match expr.parts() {
            (Op::Const(Value::Int(number)), _) => number.word(),
            (Op::Local(0), _) => Some(x),
            (Op::Helper(index), [argument]) => {
                let argument = self.value(argument, x)?;
                self.value(&self.helpers[*index].body, argument)
            }
            (Op::IfElse, [condition, if_true, if_false]) => {
                let branch = if self.value(condition, x)? != 0 { if_true } else { if_false };
                self.value(branch, x)
            }
            (Op::Compare(comparisons), [left, right]) => match comparisons[0] {
                Comparison::In | Comparison::NotIn => None,
                comparison => Some(comparison.accepts(self.value(left, x)?.cmp(&self.value(right, x)?)).into()),
            },
            (Op::Index, [Expr { op: Op::Const(Value::Tuple(items)), .. }, index]) => {
                match &items[word::place(self.value(index, x)?, items.len())?] {
                    Value::Int(item) => item.word(),
                    _ => None,
                }
            }
            (Op::Binary(op), [left, right]) => op.on_words(self.value(left, x)?, self.value(right, x)?),
            _ => None,
        }
    }
}
