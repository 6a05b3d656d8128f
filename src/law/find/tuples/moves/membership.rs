//! Whether a tuple is in a set that is too large to build, such as one that a recursive helper makes.
//! The tuple is matched against the items of the set as they are written, which pins their loops.

use crate::base::{Result, limits};
use crate::rules::syntax::{Binary, Expr, Form, Op};
use crate::rules::{Evaluator, Value};

/// The stack that one level needs, with room for the evaluator's own.
const STACK: usize = 1 << 20;

/// `false` may also mean that it cannot be told.
pub(crate) fn contains(
    evaluator: &Evaluator,
    set: &Expr,
    scope: &mut Vec<Value>,
    member: &Value,
    depth: usize,
) -> Result<bool> {
    let mut lease = evaluator.budget.lease();
    lease.grow(4 * member.bytes() + 1024)?;
    evaluator.budget.spend(20 + member.bytes() / 16)?;
    let is_in = |set: &Expr, scope: &mut Vec<Value>| contains(evaluator, set, scope, member, depth);
    match set.parts() {
        (Op::IfElse, [condition, if_true, if_false]) => {
            is_in(if evaluator.holds(condition, scope)? { if_true } else { if_false }, scope)
        }
        (Op::Binary(Binary::Or), [left, right]) => Ok(is_in(left, scope)? || is_in(right, scope)?),
        (Op::Binary(Binary::Subtract), [left, right]) => {
            Ok(is_in(left, scope)? && !holds(&evaluator.value(right, scope)?, member))
        }
        (Op::Helper(index), args) if depth < limits::RECURSION => {
            let mut scope = args.iter().map(|arg| evaluator.value(arg, scope)).collect::<Result<_>>()?;
            let body = &evaluator.rules.helpers[*index].body;
            stacker::maybe_grow(STACK, 8 * STACK, || contains(evaluator, body, &mut scope, member, depth + 1))
        }
        (Op::Set, [item]) if item.is_clause() => is_made_by(evaluator, item, scope, member, depth),
        _ => Ok(holds(&evaluator.value(set, scope)?, member)),
    }
}

fn holds(collection: &Value, member: &Value) -> bool {
    match collection {
        Value::Set(set) => set.contains(member),
        Value::Tuple(items) => items.contains(member),
        _ => false,
    }
}

/// For an item with clauses, whose loop variables all stand in its tuple.
fn is_made_by(evaluator: &Evaluator, item: &Expr, scope: &[Value], member: &Value, depth: usize) -> Result<bool> {
    let clauses: Vec<&Expr> = std::iter::successors(Some(item), |it| it.is_clause().then(|| &it.args[1])).collect();
    let ([clauses @ .., tuple], Value::Tuple(numbers)) = (&clauses[..], member) else { return Ok(false) };
    let mut scope = scope.to_vec();
    for clause in clauses {
        let value = match &clause.op {
            Op::When if evaluator.holds(&clause.args[0], &mut scope)? => continue,
            Op::Where(_) => evaluator.value(&clause.args[0], &mut scope)?,
            Op::For(pattern) if pattern.form == Form::Single => match pin(tuple, scope.len(), numbers) {
                Some(pin) if contains(evaluator, &clause.args[0], &mut scope, &pin, depth)? => pin,
                _ => return Ok(false),
            },
            _ => return Ok(false),
        };
        scope.push(value);
    }
    Ok(evaluator.value(tuple, &mut scope)? == *member)
}

/// What a variable must be for the tuple to have these numbers, if at most one of its items is spread.
fn pin(tuple: &Expr, variable: usize, numbers: &[Value]) -> Option<Value> {
    let (Op::Tuple, items) = tuple.parts() else { return None };
    let spread = items.iter().position(|item| item.op == Op::Star).unwrap_or(items.len());
    let is_variable = |expr: &Expr| expr.op == Op::Local(variable);
    let from_end = |place: usize| numbers.len().checked_sub(items.len() - place);
    match items.iter().position(|item| is_variable(item) || item.op == Op::Star && is_variable(&item.args[0]))? {
        place if place < spread => numbers.get(place).cloned(),
        place if place > spread => numbers.get(from_end(place)?).cloned(),
        place => Some(Value::Tuple(numbers.get(place..from_end(place + 1)?)?.into())),
    }
}
