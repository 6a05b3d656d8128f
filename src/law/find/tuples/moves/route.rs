//! A rule's moves as functions of its loop variables, so that one move can be made without the others.

use super::membership;
use crate::base::Result;
use crate::number::{Int, Interval};
use crate::rules::syntax::{Binary, Expr, Form, Op};
use crate::rules::{Builtin, Evaluator, Part, Position, Sum, Value};

/// One result of a statement, under all its clauses.
pub(super) struct Route<'r> {
    clauses: Vec<&'r Expr>,
    result: &'r Expr,
}

/// What a `for` clause ranges over.
pub(super) enum Members {
    Few(Vec<Value>),
    /// Places of a list, which must be tried one by one however many they are.
    Places(Vec<Value>),
    Many(Vec<Interval>),
}

impl<'r> Route<'r> {
    /// A set of results, or a union of such sets, has a route for each.
    pub fn all(body: &'r Expr) -> Vec<Route<'r>> {
        let is_set = |expr: &Expr| expr.any(&|inner| inner.op == Op::Set);
        let (mut routes, mut pending) = (Vec::new(), vec![Route { clauses: Vec::new(), result: body }]);
        while let Some(Route { mut clauses, result }) = pending.pop() {
            let branches = match result.parts() {
                (_, [_, inner]) if result.is_clause() => {
                    clauses.push(result);
                    std::slice::from_ref(inner)
                }
                (Op::Set, items) if !items.iter().any(|item| item.op == Op::Star) => items,
                (Op::Binary(Binary::Or), sides) if sides.iter().all(is_set) => sides,
                _ => {
                    routes.push(Route { clauses, result });
                    continue;
                }
            };
            pending.extend(branches.iter().rev().map(|result| Route { clauses: clauses.clone(), result }));
        }
        routes
    }

    /// Its value with the loop variables at `pins`. With `is_strict` it is `None` unless each is a
    /// member of its collection and every condition holds.
    pub fn result(
        &self,
        evaluator: &Evaluator,
        scope: &[Value],
        pins: &[Value],
        is_strict: bool,
    ) -> Result<Option<Value>> {
        let mut scope = scope.to_vec();
        if !self.enter(evaluator, &mut scope, pins, if is_strict { usize::MAX } else { 0 })? {
            return Ok(None);
        }
        evaluator.value(self.result, &mut scope).map(Some)
    }

    /// Whether the result with these pins is shown to be a set that holds the tuple.
    pub fn leads_to(&self, evaluator: &Evaluator, scope: &[Value], pins: &[Value], tuple: &Value) -> Result<bool> {
        let mut scope = scope.to_vec();
        Ok(self.enter(evaluator, &mut scope, pins, usize::MAX)?
            && membership::contains(evaluator, self.result, &mut scope, tuple, 0)?)
    }

    /// The members of the loop that comes after `pins`, or `None` if there is no other. The clauses
    /// before the loop `checked` must be met; more than `few` members are many.
    pub fn next_loop(
        &self,
        evaluator: &Evaluator,
        scope: &[Value],
        pins: &[Value],
        checked: usize,
        few: u64,
    ) -> Result<Option<Members>> {
        let Some(clause) = self.clauses.iter().filter(|it| matches!(it.op, Op::For(_))).nth(pins.len()) else {
            return Ok(None);
        };
        let mut scope = scope.to_vec();
        if !self.enter(evaluator, &mut scope, pins, checked)? {
            return Ok(Some(Members::Few(Vec::new())));
        }
        let collection = evaluator.listed(&clause.args[0], &mut scope)?;
        let counts_places = clause.args[0].args.iter().any(|bound| match bound.parts() {
            (Op::Binary(_), [length, _]) => length.op == Op::Builtin(Builtin::Len),
            (op, _) => *op == Op::Builtin(Builtin::Len),
        });
        if let Value::Set(set) = &collection
            && let Some(numbers) = set.as_numbers().filter(|it| it.len().saturating_u64() > few && !counts_places)
        {
            return Ok(Some(Members::Many(numbers.intervals().to_vec())));
        }
        let (mut members, mut lease) = (Vec::new(), evaluator.budget.lease());
        for member in collection.members()? {
            evaluator.budget.spend(8)?;
            lease.push(&mut members, member)?;
        }
        Ok(Some(if counts_places { Members::Places(members) } else { Members::Few(members) }))
    }

    /// Binds the variables up to the first loop without a pin. False if a clause before the loop
    /// `checked` is not met.
    fn enter(&self, evaluator: &Evaluator, scope: &mut Vec<Value>, pins: &[Value], checked: usize) -> Result<bool> {
        let mut loops = 0;
        for clause in &self.clauses {
            match (&clause.op, pins.get(loops)) {
                (Op::For(_), None) => break,
                (Op::For(pattern), Some(pin)) => {
                    loops += 1;
                    let is_member = |collection| match collection {
                        Value::Set(set) => Ok(set.contains(pin)),
                        other => other.tuple().map(|items| items.contains(pin)),
                    };
                    if checked == usize::MAX && !is_member(evaluator.value(&clause.args[0], scope)?)? {
                        return Ok(false);
                    }
                    match (pattern.form, pin) {
                        (Form::Fixed, Value::Tuple(items)) if items.len() == pattern.names.len() => {
                            scope.extend_from_slice(items)
                        }
                        (Form::Fixed, _) => return Ok(false),
                        _ => scope.push(pin.clone()),
                    }
                }
                (Op::When, _) if loops < checked && !evaluator.holds(&clause.args[0], scope)? => return Ok(false),
                (Op::When, _) => {}
                _ => {
                    let value = evaluator.value(&clause.args[0], scope)?;
                    scope.push(value);
                }
            }
        }
        Ok(true)
    }
}

/// What a result that is no set leaves in play, before `legal` has its say.
pub(super) fn left_by(result: &Value, is_symmetric: bool) -> Option<Sum> {
    let part = |value: &Value, copies: &Int| {
        let mut position = value.position().ok()?;
        if let (true, Position::Tuple(numbers)) = (is_symmetric, &mut position) {
            numbers.sort_unstable();
        }
        Some(Part::new(position, copies.clone()))
    };
    let parts = match result {
        _ if result.holds_a_negative() => return None,
        Value::Sum(parts) => parts.iter().map(|(value, copies)| part(value, copies)).collect::<Option<_>>()?,
        _ => vec![part(result, &Int::ONE)?],
    };
    Some(Sum::new(parts))
}
