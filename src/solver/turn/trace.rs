//! Whether a statement makes one given move, among what may be 10^18.
//!
//! The rule is followed clause by clause, but a loop is not run where its variable shows in the
//! result: the numbers of the move then pin it to a few values. What is found is always made by the
//! rule itself.

use super::within;
use crate::base::Result;
use crate::law::set_contains;
use crate::number::{Int, Ratio};
use crate::rules::syntax::{Binary, Expr, Form, Op, Pattern};
use crate::rules::{Builtin, Evaluator, Part, Position, Sum, Value, next_arrangement, scope_at};

/// A loop that nothing pins is run if it has no more members than this.
const NARROW: i64 = 1 << 10;
/// The steps for building one set, and for the whole trace.
const SET_STEPS: u64 = 1 << 20;
const STEPS: u64 = 1 << 28;

type Scope = Vec<Value>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Traced {
    Made,
    Never,
    /// Not found, and not ruled out.
    Missed,
}

pub(super) struct Trace<'t> {
    evaluator: &'t Evaluator<'t>,
    from: &'t Position,
    to: &'t Sum,
    /// The same parts, with each tuple in the order in which the player wrote it.
    written: &'t [Part],
    /// The distinct numbers in them.
    numbers: Vec<Int>,
    is_complete: bool,
    /// The names of the variables in scope, after those of the pattern.
    names: Vec<Option<&'t str>>,
    /// One clause may be broken on the way to the move.
    is_lenient: bool,
    /// That clause, in words.
    broken: Option<String>,
}

impl<'t> Trace<'t> {
    pub fn new(evaluator: &'t Evaluator<'t>, from: &'t Position, to: &'t Sum, written: &'t [Part]) -> Self {
        let mut numbers: Vec<Int> = to.parts().iter().flat_map(|part| part.position.coordinates()).cloned().collect();
        numbers.sort_unstable();
        numbers.dedup();
        let names = Vec::new();
        Trace { evaluator, from, to, written, numbers, is_complete: true, names, is_lenient: false, broken: None }
    }

    pub fn run(mut self) -> Result<Traced> {
        Ok(match within(self.evaluator.budget, STEPS, || self.statements())? {
            Some(true) => Traced::Made,
            Some(false) if self.is_complete => Traced::Never,
            _ => Traced::Missed,
        })
    }

    /// The one clause that stands in the way of a move which the rule does not make, if there is one.
    pub fn obstacle(mut self) -> Result<Option<String>> {
        self.is_lenient = true;
        let found = within(self.evaluator.budget, 4 * SET_STEPS, || self.statements())?;
        Ok(self.broken.filter(|_| found == Some(true)))
    }

    fn statements(&mut self) -> Result<bool> {
        let rules = self.evaluator.rules;
        for statement in rules.moves.iter().filter(|it| it.pattern.fits(self.from.length())) {
            let (form, mut numbers) = (statement.pattern.form, self.from.coordinates().to_vec());
            loop {
                let mut scope = scope_at(form, &numbers);
                self.names = vec![None; scope.len()];
                if self.follow(&statement.body, &mut scope, false)? {
                    return Ok(true);
                }
                if !(rules.symmetric && form == Form::Fixed && next_arrangement(&mut numbers)) {
                    break;
                }
            }
        }
        Ok(false)
    }

    /// Inside `take`, results are amounts.
    fn follow(&mut self, expr: &'t Expr, scope: &mut Scope, taken: bool) -> Result<bool> {
        let (evaluator, outer) = (self.evaluator, scope.len());
        let found = match expr.parts() {
            (Op::For(pattern), [collection, body]) => self.run_loop(pattern, collection, body, scope, taken),
            (Op::When, [condition, body]) if evaluator.holds(condition, scope)? => self.follow(body, scope, taken),
            (Op::When, [condition, body]) => {
                let why = |it: &Self, scope: &Scope| {
                    format!("`{}` fails{}", it.quote(condition), it.setting(condition, scope))
                };
                self.breaking(why, body, scope, taken)
            }
            (Op::Where(name), [value, body]) => {
                let value = evaluator.value(value, scope)?;
                scope.push(value);
                self.names.push(Some(name));
                self.follow(body, scope, taken)
            }
            (Op::IfElse, [condition, if_true, if_false]) => {
                self.follow(if evaluator.holds(condition, scope)? { if_true } else { if_false }, scope, taken)
            }
            (Op::Take, [amount]) => self.follow(amount, scope, true),
            _ if is_choice(expr) => any(&expr.args, |item| self.follow(item, scope, taken)),
            _ => self.is_result(expr, scope, taken),
        };
        scope.truncate(outer);
        self.names.truncate(outer);
        found
    }

    /// Goes on past a clause that fails, if that is allowed. The rule need make no sense there.
    fn breaking(
        &mut self,
        why: impl FnOnce(&Self, &Scope) -> String,
        body: &'t Expr,
        scope: &mut Scope,
        taken: bool,
    ) -> Result<bool> {
        if !self.is_lenient || self.broken.is_some() {
            return Ok(false);
        }
        self.broken = Some(why(self, scope));
        let found = self
            .follow(body, scope, taken)
            .or_else(|error| if error.is_bad_input() { Ok(false) } else { Err(error) })?;
        self.broken.take_if(|_| !found);
        Ok(found)
    }

    fn run_loop(
        &mut self,
        pattern: &'t Pattern,
        collection: &Expr,
        body: &'t Expr,
        scope: &mut Scope,
        taken: bool,
    ) -> Result<bool> {
        let (evaluator, outer) = (self.evaluator, scope.len());
        let pins = if pattern.form == Form::Single { self.pins(body, scope, taken) } else { None };
        let (members, are_members) = match pins {
            Some(pins) => (pins, false),
            None => match within(evaluator.budget, SET_STEPS, || evaluator.listed(collection, scope))? {
                Some(all) if !matches!(&all, Value::Set(set) if set.len() > NARROW) => (all.members()?.collect(), true),
                _ => (self.guesses(pattern), false),
            },
        };
        any(&members, |member| {
            scope.truncate(outer);
            let is_member = are_members || self.has(collection, member, scope)?;
            self.names.truncate(outer);
            self.names.extend(pattern.names.iter().map(|name| Some(name.as_str())));
            evaluator.bind(pattern, member.clone(), scope)?;
            match member {
                _ if is_member => self.follow(body, scope, taken),
                Value::Int(number) => {
                    let why = |it: &Self, _: &Scope| {
                        format!("{pattern} would be {}, which is not in `{}`", number.brief(), it.quote(collection))
                    };
                    self.breaking(why, body, scope, taken)
                }
                _ => Ok(false),
            }
        })
    }

    /// Every value of the next variable with which `expr` may leave the move, if there are few.
    fn pins(&self, expr: &Expr, scope: &mut Scope, taken: bool) -> Option<Vec<Value>> {
        let mut either = |choices: &[Expr]| {
            let pins: Option<Vec<_>> = choices.iter().map(|choice| self.pins(choice, scope, taken)).collect();
            pins.map(|pins| pins.concat())
        };
        let mut pins = match expr.parts() {
            (_, [_, body]) if expr.is_clause() => self.pins(body, scope, taken)?,
            (Op::IfElse, [_, choices @ ..]) => either(choices)?,
            (_, choices) if is_choice(expr) => either(choices)?,
            (Op::Take, [amount]) => self.pins(amount, scope, true)?,
            _ if taken => self.roots(expr, scope, self.amount().as_slice())?,
            _ => self.shown(expr, scope)?,
        };
        pins.sort_unstable();
        pins.dedup();
        Some(pins)
    }

    /// The pins from a number that is sure to show in this position or sum.
    fn shown(&self, expr: &Expr, scope: &mut Scope) -> Option<Vec<Value>> {
        match expr.parts() {
            (Op::Tuple | Op::Sum | Op::Star | Op::Builtin(Builtin::Sorted | Builtin::Reversed), items) => {
                items.iter().find_map(|item| self.shown(item, scope))
            }
            (Op::Builtin(Builtin::Replace), [.., number]) => self.shown(number, scope),
            _ => self.roots(expr, scope, &self.numbers),
        }
    }

    /// Where an expression that is linear in the next variable gives one of the numbers.
    fn roots(&self, expr: &Expr, scope: &mut Scope, numbers: &[Int]) -> Option<Vec<Value>> {
        let (slope, offset) = self.evaluator.linear(expr, scope.len(), scope).filter(|(slope, _)| !slope.is_zero())?;
        Some(numbers.iter().map(|number| Ratio::new(&(number - &offset), &slope).into()).collect())
    }

    /// What a variable that nothing pins is likely to be: a number of the move, or what it changes.
    fn guesses(&mut self, pattern: &Pattern) -> Vec<Value> {
        self.is_complete = false;
        let (before, after) = (self.from.coordinates(), self.to.parts());
        let left = after.iter().flat_map(|part| part.position.coordinates().iter().map(|it| it * &part.copies));
        let total = before.iter().cloned().chain(left.map(|it| -it)).fold(Int::ZERO, |total, it| total + it);
        let changes = before.iter().flat_map(|old| self.numbers.iter().map(move |new| (old - new).abs()));
        let numbers = self.numbers.iter().chain(after.iter().map(|part| &part.copies)).cloned();
        let all = [total].into_iter().chain(numbers).chain(changes).filter(|_| pattern.form == Form::Single);
        all.take(NARROW as usize).map(Value::Int).collect()
    }

    /// What the move takes, if it is from one heap to another.
    fn amount(&self) -> Option<Int> {
        Some(self.from.as_heap()? - self.to.lone()?.as_heap()?)
    }

    /// Whether a collection has the member, without listing one such as `squares(n)`.
    fn has(&self, collection: &Expr, member: &Value, scope: &mut Scope) -> Result<bool> {
        let (evaluator, primes) = (self.evaluator, &self.evaluator.primes);
        let sequence = if let Op::Builtin(builtin) = collection.op { builtin.sequence() } else { None };
        Ok(match (collection.parts(), member) {
            ((Op::UpTo, [inner, bound]), _) => {
                *member <= evaluator.value(bound, scope)? && self.has(inner, member, scope)?
            }
            ((_, [bound]), Value::Int(number)) if sequence.is_some() => {
                *member <= evaluator.value(bound, scope)? && any(sequence.as_slice(), |it| it.contains(number, primes))?
            }
            _ => match evaluator.value(collection, scope)? {
                Value::Endless(set) => set.contains(member, primes)?,
                Value::Set(set) => set.contains(member),
                Value::Tuple(items) => items.contains(member),
                one => one == *member,
            },
        })
    }

    fn is_result(&mut self, result: &Expr, scope: &mut Scope, taken: bool) -> Result<bool> {
        let evaluator = self.evaluator;
        let built = within(evaluator.budget, SET_STEPS, || match self.amount() {
            Some(amount) if taken => self.has(result, &Value::Int(amount), scope),
            None if taken => Ok(false),
            _ => evaluator.listed(result, scope).map(|value| self.is_left_by(&value)),
        })?;
        if let (Some(false), Some(amount), true) =
            (built, self.amount(), taken && self.is_lenient && self.broken.is_none())
        {
            // With several statements, no one of them is to blame.
            let is_to_blame =
                evaluator.rules.moves.len() == 1 && evaluator.rules.moves[0].body.args.first() == Some(result);
            self.broken = is_to_blame.then(|| format!("{} is not in `{}`", amount.brief(), self.quote(result)));
            return Ok(is_to_blame);
        }
        if let Some(found) = built {
            return Ok(found);
        }
        self.is_complete = false;
        let ([Part { position: Position::Tuple(written), .. }], Some(sorted)) = (self.written, self.to.lone()) else {
            return Ok(false);
        };
        let mut is_in = |numbers: &[Int]| set_contains(evaluator, result, scope, &Value::tuple_of(numbers.to_vec()), 0);
        let (mut found, mut numbers) = (is_in(written)? || is_in(sorted.coordinates())?, sorted.coordinates().to_vec());
        while !found && evaluator.rules.symmetric && next_arrangement(&mut numbers) {
            found = is_in(&numbers)?;
        }
        Ok(found)
    }

    /// Whether the value is the move, or a set that has it.
    fn is_left_by(&self, value: &Value) -> bool {
        let part = |value: &Value, copies: &Int| {
            let position = value.position().ok().filter(|_| !copies.is_negative())?;
            Some(Part::new(position, copies.clone()))
        };
        let parts = match value {
            Value::Set(set) => {
                let heap = self.to.lone().and_then(Position::as_heap);
                return heap.is_some_and(|heap| set.numbers().contains(heap))
                    || set.others().iter().any(|member| self.is_left_by(member));
            }
            Value::Sum(parts) => parts.iter().map(|(value, copies)| part(value, copies)).collect(),
            _ => part(value, &Int::ONE).map(|part| vec![part]),
        };
        parts.is_some_and(|parts| super::arranged(self.evaluator.rules, parts) == *self.to)
    }

    fn quote(&self, expr: &Expr) -> String {
        self.evaluator.rules.source.quote(expr.span)
    }

    /// The values of the loops' variables that a condition uses, as a clause.
    fn setting(&self, condition: &Expr, scope: &Scope) -> String {
        let used = self.names.iter().zip(scope).enumerate().filter_map(|(index, (name, value))| {
            let is_used = condition.any(&|expr| expr.op == Op::Local(index));
            Some(format!("{} = {}", name.filter(|_| is_used)?, value.int().ok()?.brief()))
        });
        let used = used.collect::<Vec<_>>().join(", ");
        if used.is_empty() { used } else { format!(" with {used}") }
    }
}

/// Whether each argument gives moves of its own: a set in braces, or a union of them.
fn is_choice(expr: &Expr) -> bool {
    let is_spread = |mut item: &Expr| {
        while item.is_clause() {
            item = &item.args[1];
        }
        item.op == Op::Star
    };
    match expr.parts() {
        (Op::Set, items) => !items.iter().any(is_spread),
        (Op::Binary(Binary::Or), sides) => sides.iter().any(is_choice),
        _ => false,
    }
}

fn any<'i, T>(items: &'i [T], test: impl FnMut(&'i T) -> Result<bool>) -> Result<bool> {
    items.iter().map(test).find(|found| !matches!(found, Ok(false))).unwrap_or(Ok(false))
}
