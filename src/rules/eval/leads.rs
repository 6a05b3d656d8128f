//! A position's moves with the wide loops left unrun, for when there are too many to list.

use super::{Evaluator, Flow, Found, Scope, next_arrangement, scope_at};
use crate::base::Result;
use crate::number::{Int, Interval, Sequence};
use crate::rules::syntax::{Binary, Expr, Form, Op, Statement};
use crate::rules::{Builtin, Endless, Position, Value};

/// A loop over no more members than this is simply run.
const NARROW: i64 = 32;
/// Up to here the primes are listed; beyond, each candidate is tested.
const LISTED_PRIMES: i64 = 1 << 16;

/// Moves, before `legal` has its say; or a loop that may hold some.
pub(crate) enum Lead<'r> {
    Found(Found),
    Loop(Loop<'r>),
}

pub(crate) struct Loop<'r> {
    /// The numbers that its variable runs over, or among which it runs.
    pub range: Interval,
    only_primes: bool,
    /// `None` if the variable itself is the result.
    body: Option<&'r Expr>,
    scope: Scope,
    /// Inside `take`: results are amounts.
    taken: bool,
}

type Visit<'v, 'r> = &'v mut dyn FnMut(Lead<'r>) -> Flow;

impl Evaluator<'_> {
    pub fn each_lead<'r>(&self, statement: &'r Statement, from: &Position, visit: Visit<'_, 'r>) -> Flow {
        let (form, mut coordinates) = (statement.pattern.form, from.coordinates().to_vec());
        while statement.pattern.fits(from.length()) {
            self.lead(&statement.body, &mut scope_at(form, &coordinates), false, visit)?;
            if !(self.rules.symmetric && form == Form::Fixed && next_arrangement(&mut coordinates)) {
                break;
            }
        }
        Ok(())
    }

    /// Runs a loop's body for one number of its range.
    pub fn each_lead_at<'r>(&self, wide: &Loop<'r>, number: Int, visit: Visit<'_, 'r>) -> Flow {
        self.budget.spend(16 * number.cost())?;
        if wide.only_primes && !self.primes.is_prime(&number)? {
            return Ok(());
        }
        let mut scope = [&wide.scope[..], &[Value::Int(number)]].concat();
        let variable = Expr::leaf(Op::Local(wide.scope.len()), Default::default());
        match wide.body {
            Some(body) => self.lead(body, &mut scope, wide.taken, visit),
            None => self.leave(&variable, &mut scope, wide.taken, visit),
        }
    }

    /// The slope and offset of the one heap that the loop leaves wherever its conditions hold, if
    /// that is linear in its variable.
    pub fn line_of(&self, wide: &Loop) -> Option<(Int, Int)> {
        let (variable, mut taken) = (wide.scope.len(), wide.taken);
        let (slope, offset) = match wide.body {
            Some(mut result) => {
                while let (Op::When | Op::Where(_) | Op::Take, [.., inner]) = result.parts() {
                    (taken, result) = (taken || result.op == Op::Take, inner);
                }
                self.linear(result, variable, &mut wide.scope.clone())?
            }
            None => (Int::ONE, Int::ZERO),
        };
        let line = if taken { (-slope, wide.scope[0].int().ok()? - offset) } else { (slope, offset) };
        Some(line).filter(|(slope, _)| !slope.is_zero())
    }

    pub fn linear(&self, expr: &Expr, variable: usize, scope: &mut Scope) -> Option<(Int, Int)> {
        if !expr.any(&|inner| inner.is_clause() || matches!(inner.op, Op::Local(index) if index >= variable)) {
            return Some((Int::ZERO, self.int(expr, scope).ok()?));
        }
        let mut line = |expr| self.linear(expr, variable, scope);
        match expr.parts() {
            (Op::Local(index), _) => (*index == variable).then_some((Int::ONE, Int::ZERO)),
            (Op::Binary(op), [left, right]) => match (op, line(left)?, line(right)?) {
                (Binary::Add, (a, b), (c, d)) => Some((a + c, b + d)),
                (Binary::Subtract, (a, b), (c, d)) => Some((a - c, b - d)),
                (Binary::Multiply, (a, b), (c, d)) if a.is_zero() || c.is_zero() => Some((&a * &d + &b * &c, b * d)),
                _ => None,
            },
            _ => None,
        }
    }

    fn lead<'r>(&self, expr: &'r Expr, scope: &mut Scope, taken: bool, visit: Visit<'_, 'r>) -> Flow {
        let outer = scope.len();
        let flow = match expr.parts() {
            (Op::For(pattern), [collection, body]) if pattern.form == Form::Single => {
                self.run_loop(collection, Some(body), scope, taken, visit)
            }
            (Op::For(pattern), [collection, body]) => {
                self.listed(collection, scope)?.members()?.try_for_each(|member| {
                    scope.truncate(outer);
                    self.bind(pattern, member, scope)?;
                    self.lead(body, scope, taken, visit)
                })
            }
            (Op::When, [condition, body]) if self.holds(condition, scope)? => self.lead(body, scope, taken, visit),
            (Op::When, _) => Ok(()),
            (Op::Where(_), [value, body]) => {
                let value = self.value(value, scope)?;
                scope.push(value);
                self.lead(body, scope, taken, visit)
            }
            (Op::IfElse, [condition, if_true, if_false]) => {
                self.lead(if self.holds(condition, scope)? { if_true } else { if_false }, scope, taken, visit)
            }
            (Op::Take, [amount]) => self.lead(amount, scope, true, visit),
            _ if taken && self.many_primes(expr, scope)?.is_some() => self.run_loop(expr, None, scope, taken, visit),
            _ if is_written_set(expr) => expr.args.iter().try_for_each(|item| self.lead(item, scope, taken, visit)),
            _ => self.leave(expr, scope, taken, visit),
        };
        scope.truncate(outer);
        flow
    }

    fn leave<'r>(&self, result: &Expr, scope: &mut Scope, taken: bool, visit: Visit<'_, 'r>) -> Flow {
        let value = match taken {
            true => {
                self.take(&self.value(result, scope)?, scope[0].int()?).map_err(|error| self.blame(result, error))?
            }
            false => self.listed(result, scope)?,
        };
        self.each_found(&value, result, &mut |found| visit(Lead::Found(found)))
    }

    fn run_loop<'r>(
        &self,
        collection: &Expr,
        body: Option<&'r Expr>,
        scope: &mut Scope,
        taken: bool,
        visit: Visit<'_, 'r>,
    ) -> Flow {
        if let Some(bound) = self.many_primes(collection, scope)? {
            let range = Interval::new(Int::new(2), bound);
            return visit(Lead::Loop(Loop { range, only_primes: true, body, scope: scope.clone(), taken }));
        }
        let (members, outer) = (self.listed(collection, scope)?, scope.len());
        let run = |member: Value, scope: &mut Scope, visit: Visit<'_, 'r>| {
            scope.push(member);
            let flow = body.map_or(Ok(()), |body| self.lead(body, scope, taken, visit));
            scope.truncate(outer);
            flow
        };
        let Value::Set(set) = &members else {
            return members
                .members()
                .map_err(|error| self.blame(collection, error))?
                .try_for_each(|it| run(it, scope, visit));
        };
        for range in set.numbers().intervals() {
            if range.len() > NARROW {
                visit(Lead::Loop(Loop {
                    range: range.clone(),
                    only_primes: false,
                    body,
                    scope: scope.clone(),
                    taken,
                }))?;
            } else {
                range.iter().try_for_each(|number| run(Value::Int(number), scope, visit))?;
            }
        }
        set.others().iter().try_for_each(|member| run(member.clone(), scope, visit))
    }

    /// The bound, if the collection is the primes up to one too large to list them.
    fn many_primes(&self, collection: &Expr, scope: &mut Scope) -> Result<Option<Int>> {
        let is_primes = |expr: &Expr| matches!(&expr.op, Op::Const(Value::Endless(it)) if **it == Endless::Sequence(Sequence::Primes));
        let bound = match collection.parts() {
            (Op::UpTo, [inner, bound]) if is_primes(inner) => self.int(bound, scope)?,
            (Op::UpTo, [inner, bound]) => match self.many_primes(inner, scope)? {
                Some(inner) => inner.min(self.int(bound, scope)?),
                None => return Ok(None),
            },
            (Op::Builtin(Builtin::Primes), [bound]) => self.value(bound, scope)?.ratio()?.floor(),
            _ if is_primes(collection) => scope.first().and_then(|heap| heap.int().ok()).cloned().unwrap_or(Int::ZERO),
            _ => return Ok(None),
        };
        Ok(Some(bound).filter(|bound| *bound > LISTED_PRIMES))
    }
}

/// A set in braces, or a union of them, whose items can be followed one by one.
fn is_written_set(expr: &Expr) -> bool {
    match expr.parts() {
        (Op::Set, items) => !items.iter().any(|item| item.any(&|inner| inner.op == Op::Star && !is_inside_tuple(item))),
        (Op::Binary(Binary::Or), sides) => sides.iter().all(is_written_set),
        _ => false,
    }
}

/// Whether the item, under its clauses, is a tuple: any `*` in it then belongs to that tuple.
fn is_inside_tuple(mut item: &Expr) -> bool {
    while item.is_clause() {
        item = &item.args[1];
    }
    item.op == Op::Tuple
}
