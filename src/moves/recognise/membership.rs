//! Whether a collection has a member, without building it. Where that cannot be told, the answer is
//! no, and the match is marked as not complete.

use super::{Matcher, Target};
use crate::base::{Result, limits};
use crate::number::Int;
use crate::rules::move_form::{Clause, Cursor};
use crate::rules::syntax::{Binary, Expr, Op};
use crate::rules::{Builtin, Value};

/// The stack that one helper call needs, with room for the evaluator's own.
const STACK: usize = 1 << 20;

impl Matcher<'_> {
    /// For the loop that is ahead of the cursor.
    pub(super) fn is_member(&mut self, binder: &Clause, cursor: &mut Cursor, value: &Value) -> Result<bool> {
        if let Clause::For(_, collection) = binder
            && let Some(is_member) = self.by_structure(collection, cursor, value)?
        {
            return Ok(is_member);
        }
        cursor.domain()?.contains(value, &cursor.evaluator.primes)
    }

    /// Whether the expression gives this value, or a set that has it.
    pub(super) fn is_among(&mut self, expr: &Expr, cursor: &mut Cursor, value: &Value) -> Result<bool> {
        if let Some(is_member) = self.by_structure(expr, cursor, value)? {
            return Ok(is_member);
        }
        Ok(match cursor.evaluator.value(expr, &mut cursor.scope)? {
            Value::Set(set) => set.contains(value),
            Value::Endless(set) => set.contains(value, &cursor.evaluator.primes)?,
            one => one == *value,
        })
    }

    /// `None` unless the expression is a set of a kind that need not be built.
    fn by_structure(&mut self, set: &Expr, cursor: &mut Cursor, value: &Value) -> Result<Option<bool>> {
        let evaluator = cursor.evaluator;
        match set.parts() {
            (Op::Binary(Binary::Or), [left, right]) if set.gives_set() => {
                Ok(Some(self.is_among(left, cursor, value)? || self.is_among(right, cursor, value)?))
            }
            (Op::Binary(Binary::And), [left, right]) if set.gives_set() => {
                Ok(Some(self.is_among(left, cursor, value)? && self.is_among(right, cursor, value)?))
            }
            (Op::Binary(Binary::Subtract), [left, right]) if set.gives_set() => {
                let mut excluded = Matcher { depth: self.depth, ..Matcher::new(self.target) };
                let is_kept = self.is_among(left, cursor, value)? && !excluded.is_among(right, cursor, value)?;
                self.is_complete &= excluded.is_complete;
                Ok(Some(is_kept && excluded.is_complete))
            }
            (Op::Helper(helper), arguments) => self.by_helper(*helper, arguments, cursor, value),
            (Op::Builtin(builtin @ (Builtin::Subsets | Builtin::Partitions)), arguments) => {
                let arguments = arguments.iter().map(|argument| evaluator.value(argument, &mut cursor.scope));
                let arguments = arguments.collect::<Result<Vec<Value>>>()?;
                let Value::Tuple(items) = value else { return Ok(Some(false)) };
                Ok(is_combination(*builtin, &arguments, items))
            }
            _ => Ok(None),
        }
    }

    fn by_helper(
        &mut self,
        helper: usize,
        arguments: &[Expr],
        cursor: &mut Cursor,
        value: &Value,
    ) -> Result<Option<bool>> {
        let evaluator = cursor.evaluator;
        let Some(forms) = evaluator.rules.forms_of_helper(helper) else { return Ok(None) };
        if self.depth >= limits::RECURSION {
            return Ok(None);
        }
        let mut lease = evaluator.budget.lease();
        lease.grow(4 * value.bytes() + 4096)?;
        evaluator.budget.spend(20 + value.bytes() / 16)?;
        let scope = arguments.iter().map(|it| evaluator.value(it, &mut cursor.scope)).collect::<Result<Vec<_>>>()?;
        let mut inner = Matcher { depth: self.depth + 1, ..Matcher::new(Target::Member(value)) };
        for form in forms {
            if stacker::maybe_grow(STACK, 8 * STACK, || inner.form(Cursor::new(evaluator, form, scope.clone())))? {
                return Ok(Some(true));
            }
        }
        self.is_complete &= inner.is_complete;
        Ok(Some(false))
    }
}

/// Whether the tuple is among the `subsets` of a set, or the `partitions` of a number.
fn is_combination(builtin: Builtin, arguments: &[Value], items: &[Value]) -> Option<bool> {
    let has_length = match arguments.get(1) {
        Some(length) => *length.int().ok()? == items.len() as i64,
        None => true,
    };
    Some(match (builtin, &arguments[0]) {
        (Builtin::Subsets, Value::Set(set)) => {
            has_length && items.is_sorted_by(|a, b| a < b) && items.iter().all(|item| set.contains(item))
        }
        (Builtin::Partitions, Value::Int(total)) => {
            let add = |sum: Int, item: &Value| item.int().ok().filter(|part| **part > 0).map(|part| sum + part);
            has_length && items.is_sorted() && items.iter().try_fold(Int::ZERO, add).as_ref() == Some(total)
        }
        _ => return None,
    })
}
