//! The values of a loop's variable with which a form may leave the target.

use std::collections::BTreeSet;

use super::{Matcher, SET_STEPS, Target};
use crate::base::Result;
use crate::number::Int;
use crate::rules::move_form::{Clause, Cursor, Line};
use crate::rules::syntax::{Expr, Form, Op};
use crate::rules::{Builtin, Position, Prefer, Value};

/// A loop whose variable cannot be solved for is run if it spans no more numbers than this. It is also
/// the most guesses at such a variable, and the longest tuple that is guessed.
const SHORT: usize = 1 << 10;

impl Matcher<'_> {
    /// Each value to try, and whether it is known to be a member of the loop.
    pub(super) fn solutions(&mut self, binder: &Clause, cursor: &mut Cursor) -> Result<Vec<(Value, bool)>> {
        let untested = |values: Vec<Value>| values.into_iter().map(|value| (value, false)).collect::<Vec<_>>();
        let form = if let Clause::For(pattern, _) = binder { pattern.form } else { Form::Single };
        if form == Form::Single
            && let Some(value) = self.by_place(cursor)
        {
            return Ok(untested(value.into_iter().collect()));
        }
        let numbers = self.numbers();
        let line = if form == Form::Single { shown(&cursor.form.left, cursor) } else { None };
        let solved: Option<Vec<Value>> =
            line.map(|line| numbers.iter().filter_map(|number| line.solve(number)).map(Value::Int).collect());
        let evaluator = cursor.evaluator;
        let Some(domain) = evaluator.budget.attempt_in_memory(SET_STEPS, || cursor.clone().domain())? else {
            self.is_complete = false;
            let numbers =
                if form == Form::Single { solved.unwrap_or_else(|| self.guesses(&numbers)) } else { Vec::new() };
            return Ok(untested([numbers, self.tuple_guesses(cursor)].concat()));
        };
        let mut solutions = Vec::new();
        match solved {
            Some(solved) => {
                for value in solved {
                    let is_member = domain.contains(&value, &evaluator.primes)?;
                    if is_member || self.may_break() {
                        solutions.push((value, is_member));
                    }
                }
            }
            None if domain.width() <= SHORT as i64 => {
                for member in domain.segments.iter().flat_map(|it| it.members(Prefer::Smallest, &evaluator.primes)) {
                    solutions.push((Value::Int(member?), true));
                }
            }
            None => {
                self.is_complete = false;
                solutions = untested(self.guesses(&numbers));
            }
        }
        solutions.extend(domain.others.into_iter().map(|member| (member, true)));
        Ok(solutions)
    }

    /// Where the target is a tuple in a fixed order, and the variable is an item of what is left or is
    /// spread there: what it must be, if anything.
    fn by_place(&self, cursor: &Cursor) -> Option<Option<Value>> {
        let Target::Member(Value::Tuple(numbers)) = self.target else { return None };
        let (Op::Tuple, items) = cursor.form.left.parts() else { return None };
        if items.iter().any(Expr::is_clause) || items.iter().filter(|item| item.op == Op::Star).count() > 1 {
            return None;
        }
        let is_variable = |expr: &Expr| expr.op == Op::Local(cursor.scope.len());
        let place =
            items.iter().position(|item| is_variable(item) || item.op == Op::Star && is_variable(&item.args[0]))?;
        let spread = items.iter().position(|item| item.op == Op::Star).unwrap_or(items.len());
        let from_end = |place: usize| numbers.len().checked_sub(items.len() - place);
        Some(match place {
            _ if place < spread => numbers.get(place).cloned(),
            _ if place > spread => from_end(place).and_then(|place| numbers.get(place)).cloned(),
            _ => from_end(place + 1).and_then(|end| numbers.get(place..end)).map(|items| Value::Tuple(items.into())),
        })
    }

    /// The distinct whole numbers in the target.
    fn numbers(&self) -> BTreeSet<Int> {
        match self.target {
            Target::Move { to, .. } => {
                to.parts().iter().flat_map(|part| part.position.coordinates()).cloned().collect()
            }
            Target::Member(value) => {
                let mut numbers = BTreeSet::new();
                let mut open = vec![value];
                while let Some(value) = open.pop() {
                    match value {
                        Value::Int(number) => drop(numbers.insert(number.clone())),
                        Value::Tuple(items) => open.extend(&**items),
                        Value::Sum(parts) => open.extend(parts.iter().map(|(part, _)| part)),
                        _ => {}
                    }
                }
                numbers
            }
        }
    }

    /// What a number that cannot be solved for is likely to be: one of the move's, or what it changes.
    fn guesses(&self, numbers: &BTreeSet<Int>) -> Vec<Value> {
        let Target::Move { from, to, .. } = self.target else {
            return numbers.iter().take(SHORT).cloned().map(Value::Int).collect();
        };
        let before = from.coordinates();
        let left = to.parts().iter().flat_map(|part| part.position.coordinates().iter().map(|it| it * &part.copies));
        let taken = before.iter().cloned().chain(left.map(|it| -it)).fold(Int::ZERO, |total, it| total + it);
        let copies = to.parts().iter().map(|part| part.copies.clone());
        let changes = before.iter().flat_map(|old| numbers.iter().map(move |new| (old - new).abs()));
        let all = [taken].into_iter().chain(numbers.iter().cloned()).chain(copies).chain(changes);
        all.take(SHORT).map(Value::Int).collect()
    }

    /// What a tuple is likely to be: the numbers of the move, with or without those that the form writes
    /// beside it.
    fn tuple_guesses(&self, cursor: &Cursor) -> Vec<Value> {
        let Target::Move { to, written, .. } = self.target else { return Vec::new() };
        let mut all: Vec<Int> = match written {
            [part] if part.copies == 1 => part.position.coordinates().to_vec(),
            _ => {
                let heaps =
                    to.parts().iter().filter_map(|part| Some((Position::as_heap(&part.position)?, &part.copies)));
                let copies = |count: &Int| count.to_usize().unwrap_or(SHORT);
                heaps.flat_map(|(heap, count)| std::iter::repeat_n(heap.clone(), copies(count))).take(SHORT).collect()
            }
        };
        let mut guesses = vec![Value::tuple_of(all.clone())];
        if let (Op::Sum | Op::Tuple, items) = cursor.form.left.parts() {
            for number in items.iter().filter_map(|item| cursor.constant(item)) {
                if let Some(place) = all.iter().position(|it| *it == number) {
                    all.remove(place);
                }
            }
        }
        guesses.push(Value::tuple_of(all.clone()));
        all.sort_unstable();
        guesses.push(Value::tuple_of(all));
        guesses.dedup();
        let length = match cursor.ahead().next() {
            Some(Clause::For(pattern, _)) if pattern.form == Form::Fixed => Some(pattern.names.len()),
            _ => None,
        };
        guesses.retain(|guess| length.is_none_or(|length| guess.tuple().is_ok_and(|items| items.len() == length)));
        guesses
    }
}

/// A number that is sure to show in this position or sum, as a line in the next variable.
fn shown(expr: &Expr, cursor: &Cursor) -> Option<Line> {
    match expr.parts() {
        (Op::Tuple | Op::Sum | Op::Star | Op::Builtin(Builtin::Sorted | Builtin::Reversed), items) => {
            items.iter().find_map(|item| shown(item, cursor))
        }
        (Op::Builtin(Builtin::Replace), [.., number]) => shown(number, cursor),
        _ => cursor.line_of(expr),
    }
}
