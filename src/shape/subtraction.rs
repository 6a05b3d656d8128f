//! Subtraction games: the amounts that may be taken do not depend on the heap.

use crate::rules::syntax::{Binary, Expr, Form, Op};
use crate::rules::{Builtin, Rules};

/// Whether the moves from any heap take the members of one fixed set that the heap can afford. The
/// moves from a large heap then tell those from all smaller ones.
pub(crate) fn is_subtraction_game(rules: &Rules) -> bool {
    rules.moves.iter().filter(|statement| statement.pattern.fits(None)).all(|statement| is_fixed(&statement.body))
}

fn is_heap(expr: &Expr) -> bool {
    matches!(expr.op, Op::Local(0))
}

fn is_fixed(body: &Expr) -> bool {
    match body.parts() {
        (Op::Take, [amount]) => !amount.any(&is_heap) || stops_at_heap(amount),
        (Op::Binary(Binary::Subtract), [heap, amount]) => is_heap(heap) && !amount.any(&is_heap),
        // `UpTo` marks a loop whose variable is the amount.
        (Op::For(pattern), [Expr { op: Op::UpTo, args, .. }, inner]) if pattern.form == Form::Single => {
            (!args[0].any(&is_heap) || stops_at_heap(&args[0])) && is_fixed(inner)
        }
        (_, [head, inner]) if body.is_clause() => !head.any(&is_heap) && is_fixed(inner),
        _ => false,
    }
}

/// `3..n`, `primes(n)` and the like: a fixed set, cut off where it no longer matters.
fn stops_at_heap(amounts: &Expr) -> bool {
    match amounts.parts() {
        (Op::Range { includes_last: true } | Op::Builtin(Builtin::Powers), [other, bound]) => {
            is_heap(bound) && !other.any(&is_heap)
        }
        (Op::Builtin(builtin), [bound]) => is_heap(bound) && builtin.sequence().is_some(),
        _ => false,
    }
}
