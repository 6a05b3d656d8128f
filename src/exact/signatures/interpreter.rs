//! Runs a rule on a heap of which only the exponents of its primes are known. It refuses whatever
//! would depend on the primes themselves, so what it does give holds for every heap of that signature.

use super::item::{self, Item};
use super::monomial::{FOREIGN, Monomial, PLACES};
use crate::base::Error;
use crate::number::Int;
use crate::rules::syntax::{Binary, Comparison, Expr, Form, Op, Statement};
use crate::rules::{Builtin, Evaluator, Value};

const DEEPEST_CALL: usize = 4;

pub(super) enum Stop {
    /// The rule fails, or looks at more than the signature.
    Refused,
    Failed(Error),
}

pub(super) type Blind<T> = Result<T, Stop>;

impl From<Error> for Stop {
    fn from(error: Error) -> Stop {
        if error.is_bad_input() { Stop::Refused } else { Stop::Failed(error) }
    }
}

fn given<T>(option: Option<T>) -> Blind<T> {
    option.ok_or(Stop::Refused)
}

/// What a move leaves.
pub(super) enum Left<'l> {
    /// The heap 0.
    Zero,
    Parts(&'l [(Monomial, Int)]),
}

type Visit<'v, 'a> = &'v mut dyn FnMut(&mut Interpreter<'a>, &Expr, &mut Vec<Item>) -> Blind<()>;

pub(super) struct Interpreter<'a> {
    evaluator: &'a Evaluator<'a>,
    heap: Monomial,
    /// Whether moves that differ only by an exchange of primes are all wanted.
    wants_all: bool,
    calls: usize,
}

impl<'a> Interpreter<'a> {
    pub fn new(evaluator: &'a Evaluator<'a>, heap: Monomial, wants_all: bool) -> Self {
        Interpreter { evaluator, heap, wants_all, calls: 0 }
    }

    /// Whether the condition of some statement comes out as `wanted`.
    pub fn any_is(&mut self, wanted: bool, statements: &[Statement]) -> Blind<bool> {
        for statement in statements.iter().filter(|statement| statement.pattern.fits(None)) {
            if self.holds(&statement.body, &mut vec![self.heap.into()])? == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Visits the moves, with repeats, before `legal` has its say. Each leaves only proper divisors.
    pub fn each_move(&mut self, visit: &mut dyn FnMut(Left) -> Blind<()>) -> Blind<()> {
        let (heap, budget) = (self.heap, self.evaluator.budget);
        let mut leave = |result: Item| {
            budget.spend(12)?;
            let lone;
            let parts = match &result {
                Item::Sum(parts) => &parts[..],
                Item::Known(Value::Sum(parts)) if parts.is_empty() => &[],
                _ if result.word() == Some(0) => return visit(Left::Zero),
                _ if result.word().is_some_and(|heap| heap < 0) => return Ok(()),
                _ => {
                    lone = [(given(result.monomial())?, Int::ONE)];
                    &lone
                }
            };
            given(parts.iter().all(|(it, _)| it.is_whole() && it.divides(&heap) && *it != heap).then_some(()))?;
            visit(Left::Parts(parts))
        };
        for statement in self.evaluator.rules.moves.iter().filter(|statement| statement.pattern.fits(None)) {
            self.under_clauses(&statement.body, &mut vec![heap.into()], !self.wants_all, &mut |run, result, scope| {
                match run.item(result, scope)? {
                    set @ (Item::Divisors(..) | Item::Set(_) | Item::Known(Value::Set(_))) => {
                        members(&set, scope, !run.wants_all)?.into_iter().try_for_each(&mut leave)
                    }
                    result => leave(result),
                }
            })?;
        }
        Ok(())
    }

    /// Visits the body under the clauses: once for each way to satisfy them, or for each way up to
    /// an exchange of primes that the variables so far do not tell apart.
    fn under_clauses(
        &mut self,
        expr: &Expr,
        scope: &mut Vec<Item>,
        up_to_exchange: bool,
        visit: Visit<'_, 'a>,
    ) -> Blind<()> {
        let (members, body) = match expr.parts() {
            (Op::For(pattern), [collection, body]) if pattern.form == Form::Single => {
                (self.looped(collection, body, scope, up_to_exchange)?, body)
            }
            (Op::For(_), _) => return Err(Stop::Refused),
            (Op::When, [condition, body]) if self.holds(condition, scope)? => {
                return self.under_clauses(body, scope, up_to_exchange, visit);
            }
            (Op::When, _) => return Ok(()),
            (Op::Where(_), [value, body]) => (vec![self.item(value, scope)?], body),
            _ => return visit(self, expr, scope),
        };
        for member in members {
            let is_foreign = member == Monomial::prime(FOREIGN).into();
            scope.push(member);
            // There is no telling how many other primes a loop meets, so they must come to nothing.
            match is_foreign {
                true => self.under_clauses(body, scope, up_to_exchange, &mut |_, _, _| Err(Stop::Refused))?,
                false => self.under_clauses(body, scope, up_to_exchange, visit)?,
            }
            scope.pop();
        }
        Ok(())
    }

    /// What a loop runs over, less any members that its body's first condition rules out.
    fn looped(
        &mut self,
        collection: &Expr,
        body: &Expr,
        scope: &mut Vec<Item>,
        up_to_exchange: bool,
    ) -> Blind<Vec<Item>> {
        let found = match collection.parts() {
            _ if !depends(collection, scope) => members(&self.item(collection, scope)?, scope, up_to_exchange)?,
            (Op::Builtin(Builtin::Primes), [bound]) => {
                let bound = given(self.item(bound, scope)?.natural())?;
                let own = (0..FOREIGN).filter(|place| self.heap.0[*place] > 0).map(Monomial::prime);
                let is_new = |item: &Item| !matches!(item, Item::Number(it) if it.0[FOREIGN] != 0);
                given((own.clone().all(|prime| prime.divides(&bound)) && scope.iter().all(is_new)).then_some(()))?;
                own.chain([Monomial::prime(FOREIGN)]).map(Item::from).collect()
            }
            (Op::Range { includes_last }, [from, to]) => {
                match (self.item(from, scope)?.word(), self.item(to, scope)?) {
                    (Some(first), Item::Known(_)) if first >= 0 => given(self.item(collection, scope)?.members())?,
                    (Some(first), last) => {
                        let tried = self.tried(first, &last, *includes_last, body, scope)?;
                        members(&tried, scope, up_to_exchange)?
                    }
                    _ => return Err(Stop::Refused),
                }
            }
            _ => members(&self.item(collection, scope)?, scope, up_to_exchange)?,
        };
        self.evaluator.budget.spend(8 * found.len() as u64)?;
        Ok(found)
    }

    /// The numbers of a range that pass a test by division: `for d in 2..n-1 if n % d == 0`, or
    /// `for e in 1..ilog(n, p) if n % p**e == 0`.
    fn tried(
        &mut self,
        first: i64,
        last: &Item,
        includes_last: bool,
        body: &Expr,
        scope: &mut Vec<Item>,
    ) -> Blind<Item> {
        let variable = Op::Local(scope.len());
        let (dividend, divisor) = given(division(body).filter(|(dividend, _)| !dividend.any(&|it| it.op == variable)))?;
        let dividend = given(self.item(dividend, scope)?.natural())?;
        let (number, is_proper) = match (last, divisor.parts()) {
            (Item::Number(number), (op, _)) if *op == variable => (number, !includes_last),
            (Item::Below(number), (op, _)) if *op == variable && includes_last => (number, true),
            (Item::Log(number, prime), (Op::Binary(Binary::Power), [base, exponent]))
                if includes_last && first >= 0 && exponent.op == variable && !base.any(&|it| it.op == variable) =>
            {
                let is_same = *number == dividend && self.item(base, scope)? == Item::from(*prime);
                let most = number.0[given(prime.as_prime().filter(|_| is_same))?];
                return Ok(Item::Set((first..=most.into()).map(Item::whole).collect()));
            }
            _ => return Err(Stop::Refused),
        };
        let excluded = [(first == 2).then_some(Monomial::ONE), is_proper.then_some(dividend)];
        given((*number == dividend && (first == 1 || first == 2)).then_some(()))?;
        Ok(Item::Divisors(dividend, excluded.into_iter().flatten().map(Item::from).collect()))
    }

    fn holds(&mut self, condition: &Expr, scope: &mut Vec<Item>) -> Blind<bool> {
        given(self.item(condition, scope)?.is_true())
    }

    fn item(&mut self, expr: &Expr, scope: &mut Vec<Item>) -> Blind<Item> {
        self.evaluator.budget.spend(8)?;
        let mut args = Vec::new();
        match expr.parts() {
            (Op::Const(value), _) => return Ok(Item::Known(value.clone())),
            (Op::Local(index), _) => return Ok(scope[*index].clone()),
            _ if expr.is_clause() || expr.is_root() || matches!(expr.op, Op::Star | Op::Copies) => {
                return Err(Stop::Refused);
            }
            _ if !depends(expr, scope) => {
                let mut values = scope.iter().map(|it| it.known().cloned().unwrap_or(Value::truth(false))).collect();
                return Ok(Item::Known(self.evaluator.value(expr, &mut values)?));
            }
            (Op::Take | Op::UpTo, _) => return Err(Stop::Refused),
            (Op::Not, [operand]) => return Ok(Item::truth(!self.holds(operand, scope)?)),
            (op @ (Op::And | Op::Or), operands) => {
                let decisive = matches!(op, Op::Or);
                for operand in operands {
                    if self.holds(operand, scope)? == decisive {
                        return Ok(Item::truth(decisive));
                    }
                }
                return Ok(Item::truth(!decisive));
            }
            (Op::IfElse, [condition, if_true, if_false]) => {
                let branch = if self.holds(condition, scope)? { if_true } else { if_false };
                return self.item(branch, scope);
            }
            (Op::Compare(comparisons), operands) => {
                for (comparison, sides) in comparisons.iter().zip(operands.windows(2)) {
                    let sides = [self.item(&sides[0], scope)?, self.item(&sides[1], scope)?];
                    let holds = match item::compare(*comparison, &sides[0], &sides[1]) {
                        Some(holds) => holds,
                        None => self.plainly(Op::Compare(vec![*comparison]), &sides, expr)?.word() == Some(1),
                    };
                    if !holds {
                        return Ok(Item::truth(false));
                    }
                }
                return Ok(Item::truth(true));
            }
            (Op::Sum, items) => return self.sum(items, scope),
            (_, operands) => operands.iter().try_for_each(|operand| {
                self.under_clauses(operand, scope, false, &mut |run, operand, scope| {
                    run.item(operand, scope).map(|item| args.push(item))
                })
            })?,
        }
        args.iter().try_for_each(|arg| self.evaluator.budget.spend(8 * arg.size().min(1 << 20)))?;
        let result = match (&expr.op, &args[..]) {
            (Op::Tuple, _) if expr.args.iter().any(Expr::is_clause) => Some(Item::Bag(args.clone())),
            (
                Op::Builtin(Builtin::Any | Builtin::All | Builtin::Sum | Builtin::Min | Builtin::Max),
                [Item::Bag(items)],
            ) => {
                let tuple = self.plainly(Op::Tuple, items, expr)?;
                return self.plainly(expr.op.clone(), &[tuple], expr);
            }
            _ if args.iter().all(|arg| arg.known().is_some()) => None,
            (Op::Helper(index), _) if self.calls < DEEPEST_CALL => {
                self.calls += 1;
                let result = self.item(&self.evaluator.rules.helpers[*index].body, &mut args);
                self.calls -= 1;
                return result;
            }
            (Op::Set, _) => Item::set_of(&args),
            (Op::Binary(op), [left, right]) => item::binary(*op, left, right),
            (Op::Builtin(builtin), _) => item::builtin(*builtin, &args),
            _ => None,
        };
        result.map_or_else(|| self.plainly(expr.op.clone(), &args, expr), Ok)
    }

    /// An operation on known values.
    fn plainly(&self, op: Op, args: &[Item], expr: &Expr) -> Blind<Item> {
        let constants = args.iter().map(|arg| Some(Expr::leaf(Op::Const(arg.known()?.clone()), expr.span)));
        Ok(Item::Known(self.evaluator.closed(&Expr::new(op, given(constants.collect())?, expr.span), 0)?))
    }

    fn sum(&mut self, items: &[Expr], scope: &mut Vec<Item>) -> Blind<Item> {
        let mut parts = Vec::new();
        for item in items {
            self.under_clauses(item, scope, false, &mut |run, item, scope| {
                let (copies, part) = match item.parts() {
                    (Op::Copies, [count, part]) => (given(run.item(count, scope)?.word().filter(|it| *it > 0))?, part),
                    _ => (1, item),
                };
                let heaps = match run.item(part, scope)? {
                    set @ (Item::Divisors(..) | Item::Set(_) | Item::Known(Value::Set(_))) => given(set.members())?,
                    heap => vec![heap],
                };
                heaps
                    .iter()
                    .try_for_each(|heap| given(heap.monomial()).map(|heap| parts.push((heap, Int::new(copies)))))
            })?;
        }
        Ok(Item::Sum(parts))
    }
}

/// Whether an expression uses a variable that is not known.
fn depends(expr: &Expr, scope: &[Item]) -> bool {
    let is_unknown = |index: usize| scope.get(index).is_some_and(|item| item.known().is_none());
    expr.any(&|expr| match expr.op {
        Op::Local(index) => is_unknown(index),
        Op::Take => is_unknown(0),
        _ => false,
    })
}

/// The members of a collection, or one of each kind that an exchange of like primes makes.
fn members(collection: &Item, scope: &[Item], up_to_exchange: bool) -> Blind<Vec<Item>> {
    let (Item::Divisors(number, excluded), true) = (collection, up_to_exchange) else {
        let mut members = given(collection.members())?;
        if up_to_exchange {
            members.dedup();
        }
        return Ok(members);
    };
    // Everything else in scope was made from these, and is as blind to the exchange.
    let numbers = || scope.iter().chain(excluded).filter_map(Item::monomial).chain([*number]);
    let twins = std::array::from_fn::<_, PLACES, _>(|place| {
        (0..place).rev().find(|other| numbers().all(|number| number.0[place] == number.0[*other]))
    });
    let mut members = Vec::new();
    number.each_divisor(&twins, |divisor| {
        members.extend(Some(divisor.into()).filter(|it| !excluded.contains(it)));
        given((members.len() <= 1 << 20).then_some(()))
    })?;
    Ok(members)
}

/// The dividend and the divisor of a first condition `a % b == 0`. Tests that cannot fail may come before it.
fn division(body: &Expr) -> Option<(&Expr, &Expr)> {
    let (Op::When, [condition, _]) = body.parts() else { return None };
    let is_simple = |it: &Expr| matches!(it.op, Op::Local(_)) || it.as_int().is_some();
    for test in if condition.op == Op::And { &condition.args[..] } else { std::slice::from_ref(condition) } {
        let remainder = match test.parts() {
            (Op::Compare(_) | Op::Builtin(Builtin::Prime), args) if args.iter().all(is_simple) => continue,
            (Op::Compare(is), [it, zero]) if is[0] == Comparison::Equal && zero.as_int().is_some_and(Int::is_zero) => {
                it
            }
            (Op::Not, [it]) => it,
            _ => return None,
        };
        let (Op::Binary(Binary::Modulo), [dividend, divisor]) = remainder.parts() else { return None };
        return Some((dividend, divisor));
    }
    None
}
