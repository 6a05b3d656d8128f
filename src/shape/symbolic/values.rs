//! Numbers and sets in terms of the unknown heap.

use std::rc::Rc;

use super::{DEEPEST_CALL, MOST_PATHS, Paths, Run, fork};
use crate::number::Int;
use crate::rules::syntax::{Binary, Expr, Op};
use crate::rules::{Builtin, Value};
use crate::shape::isolate::Facts;
use crate::shape::term::{Function, Term};

#[derive(Clone, Debug)]
pub(super) enum Symbol {
    /// The denominator is positive on this path.
    Fraction(Term, Term),
    /// A number that can be compared but is no term: its floor and its ceiling are.
    Root {
        floor: Term,
        ceil: Term,
    },
    /// A constant base to an exponent from 0 up. It can only be compared.
    Power(Int, Term),
    /// The floor of a fraction whose denominator varies. It can only be compared.
    Floor(Term, Term),
    Set(Rc<Members>),
}

#[derive(Debug)]
pub(super) enum Members {
    Range(Term, Term),
    Above(Term),
    AnyOf(Vec<Rc<Members>>),
    /// Those of the first that are (true) or are not (false) in the second.
    Filter(Rc<Members>, Rc<Members>, bool),
}

impl From<Term> for Symbol {
    fn from(whole: Term) -> Symbol {
        Symbol::Fraction(whole, Int::ONE.into())
    }
}

impl From<Members> for Symbol {
    fn from(members: Members) -> Symbol {
        Symbol::Set(Rc::new(members))
    }
}

impl Symbol {
    fn fraction(numerator: Term, denominator: Term) -> Option<Symbol> {
        let common = numerator.content().gcd(&denominator.content());
        Some(Symbol::Fraction(numerator.shrunk(&common).if_small()?, denominator.shrunk(&common).if_small()?))
    }

    pub fn parts(&self) -> Option<(&Term, &Term)> {
        if let Symbol::Fraction(numerator, denominator) = self { Some((numerator, denominator)) } else { None }
    }

    pub fn whole(&self) -> Option<Term> {
        self.parts().filter(|(_, denominator)| denominator.as_constant() == Some(Int::ONE)).map(|(it, _)| it.clone())
    }

    fn constant(&self, least: i64) -> Option<Int> {
        self.whole()?.as_constant().filter(|constant| *constant >= least)
    }

    /// A constant exponent or degree.
    fn small(&self, least: i64) -> Option<u32> {
        self.constant(least)?.to_u64().filter(|small| *small <= 64).map(|small| small as u32)
    }

    pub fn set(&self) -> Option<&Rc<Members>> {
        if let Symbol::Set(members) = self { Some(members) } else { None }
    }

    /// A set, or the set of one whole number.
    pub fn as_set(&self) -> Option<Rc<Members>> {
        self.set().cloned().or_else(|| self.whole().map(|only| Rc::new(Members::Range(only.clone(), only))))
    }

    fn rounded(&self, up: bool) -> Option<Term> {
        if let Symbol::Root { floor, ceil } = self {
            return Some(if up { ceil } else { floor }.clone());
        }
        let (numerator, denominator) = self.parts()?;
        denominator.as_constant().map(|it| if up { numerator.div_ceil(&it) } else { numerator.div_floor(&it) })
    }

    fn floor(&self) -> Option<Symbol> {
        let varying =
            || self.parts().map(|(numerator, denominator)| Symbol::Floor(numerator.clone(), denominator.clone()));
        self.rounded(false).map(Symbol::from).or_else(varying)
    }
}

fn constant(value: &Value) -> Option<Symbol> {
    if let Value::Set(set) = value {
        let intervals = Some(set.as_numbers()?.intervals()).filter(|intervals| intervals.len() <= MOST_PATHS)?;
        let ranges = intervals.iter().map(|it| Members::Range(it.first.clone().into(), it.last.clone().into()).into());
        return Some(Members::AnyOf(ranges.collect()).into());
    }
    let ratio = value.ratio().ok()?;
    Symbol::fraction(ratio.numerator().clone().into(), ratio.denominator().clone().into())
}

impl Run<'_> {
    pub(super) fn symbol(&mut self, expr: &Expr, scope: &[Symbol], facts: &Facts) -> Option<Paths<Symbol>> {
        self.count_node()?;
        let only = |symbol: Symbol| Some(vec![(facts.clone(), symbol)]);
        match expr.parts() {
            _ if expr.is_clause() => None,
            (Op::Const(value), _) => only(constant(value)?),
            (Op::Local(index), _) => only(scope[*index].clone()),
            (Op::Not | Op::And | Op::Or | Op::Compare(_), _) => {
                let paths = self.test(expr, scope, facts)?.into_iter();
                Some(paths.map(|(facts, holds)| (facts, Term::from(Int::new(holds.into())).into())).collect())
            }
            (Op::IfElse, [condition, if_true, if_false]) => {
                let paths = self.test(condition, scope, facts)?;
                self.then(paths, |run, facts, holds| run.symbol(if holds { if_true } else { if_false }, scope, &facts))
            }
            (Op::Builtin(Builtin::Len), [Expr { op: Op::Builtin(Builtin::Digits), args, .. }]) => {
                let paths = self.arguments(args, scope, facts)?;
                self.then(paths, |run, facts, args| {
                    let (number, base) =
                        (args[0].whole()?, args.get(1).map_or(Some(Int::new(10)), |it| it.constant(2))?);
                    run.provided(&number, &facts, (&number.apply(Function::Log(base)) + 1).into())
                })
            }
            (op, args) => {
                let paths = self.arguments(args, scope, facts)?;
                self.then(paths, |run, facts, args| run.operate(op, &args, &facts))
            }
        }
    }

    pub(super) fn arguments(&mut self, args: &[Expr], scope: &[Symbol], facts: &Facts) -> Option<Paths<Vec<Symbol>>> {
        args.iter().try_fold(vec![(facts.clone(), Vec::new())], |paths, arg| {
            self.then(paths, |run, facts, earlier| {
                let paths = run.symbol(arg, scope, &facts)?.into_iter();
                Some(paths.map(|(facts, next)| (facts, earlier.iter().cloned().chain([next]).collect())).collect())
            })
        })
    }

    /// `result` where `term` is not negative, and a fault elsewhere.
    fn provided(&mut self, term: &Term, facts: &Facts, result: Symbol) -> Option<Paths<Symbol>> {
        Some(self.require(term, facts)?.map(|facts| (facts, result)).into_iter().collect())
    }

    fn operate(&mut self, op: &Op, args: &[Symbol], facts: &Facts) -> Option<Paths<Symbol>> {
        let result = match (op, args) {
            (Op::Helper(index), _) if self.calls < DEEPEST_CALL => {
                self.calls += 1;
                let paths = self.symbol(&self.rules.helpers[*index].body, args, facts);
                self.calls -= 1;
                return paths;
            }
            (Op::Builtin(builtin), _) => return self.builtin(*builtin, args, facts),
            (Op::Binary(op), [Symbol::Set(left), Symbol::Set(right)]) => match op {
                Binary::Or => Members::AnyOf(vec![left.clone(), right.clone()]).into(),
                Binary::And | Binary::Subtract => {
                    Members::Filter(left.clone(), right.clone(), *op == Binary::And).into()
                }
                _ => return None,
            },
            (Op::Binary(op), [left, right]) => return self.arithmetic(*op, left, right, facts),
            (Op::Negate, [operand]) => operand.parts().map(|(top, bottom)| Symbol::Fraction(-top, bottom.clone()))?,
            (Op::Range { includes_last: true }, [from, to]) => {
                Members::Range(from.rounded(true)?, to.rounded(false)?).into()
            }
            (Op::Range { .. }, [from, to]) => Members::Range(from.rounded(true)?, &to.rounded(true)? - 1).into(),
            (Op::Sum, [only @ Symbol::Fraction(..)]) => only.clone(),
            (Op::Set, items) => Members::AnyOf(items.iter().map(Symbol::as_set).collect::<Option<_>>()?).into(),
            (Op::UpTo, [Symbol::Set(members), bound]) => {
                let beyond = Members::Above(bound.whole()?);
                Members::Filter(members.clone(), beyond.into(), false).into()
            }
            _ => return None,
        };
        Some(vec![(facts.clone(), result)])
    }

    fn arithmetic(&mut self, op: Binary, left: &Symbol, right: &Symbol, facts: &Facts) -> Option<Paths<Symbol>> {
        let ((a, b), (c, d)) = (left.parts()?, right.parts()?);
        let result = match op {
            Binary::Add => Symbol::fraction(&(a * d) + &(c * b), b * d)?,
            Binary::Subtract => Symbol::fraction(&(a * d) - &(c * b), b * d)?,
            Binary::Multiply => Symbol::fraction(a * c, b * d)?,
            Binary::Divide | Binary::FloorDivide | Binary::Modulo => {
                let signs = fork(c, facts);
                return self.then(signs, |run, facts, is_positive| {
                    let sign = Int::new(if is_positive { 1 } else { -1 });
                    let divisor = c.times(&sign);
                    let Some(facts) = run.require(&(&divisor - 1), &facts)? else { return Some(Vec::new()) };
                    let quotient = Symbol::fraction((a * d).times(&sign), b * &divisor)?;
                    let result = match op {
                        Binary::Divide => quotient,
                        Binary::FloorDivide => quotient.floor()?,
                        _ => Symbol::fraction(&(a * d) - &(&(c * b) * &quotient.rounded(false)?), b * d)?,
                    };
                    Some(vec![(facts, result)])
                });
            }
            Binary::Power => match right.small(0) {
                Some(exponent) => Symbol::fraction(a.pow(exponent)?, b.pow(exponent)?)?,
                None => return self.provided(c, facts, Symbol::Power(left.constant(2)?, right.whole()?)),
            },
            Binary::ShiftLeft => left.whole()?.times(&Int::ONE.shl(right.small(0)?.into())).into(),
            Binary::ShiftRight => left.whole()?.div_floor(&Int::ONE.shl(right.small(0)?.into())).into(),
            Binary::Or | Binary::Xor | Binary::And => return None,
        };
        Some(vec![(facts.clone(), result)])
    }

    fn builtin(&mut self, builtin: Builtin, args: &[Symbol], facts: &Facts) -> Option<Paths<Symbol>> {
        match (builtin, args) {
            (Builtin::Floor, [x]) => Some(vec![(facts.clone(), x.floor()?)]),
            (Builtin::Ceil, [x]) => Some(vec![(facts.clone(), x.rounded(true)?.into())]),
            (Builtin::Abs, [x]) => {
                let (top, bottom) = x.parts()?;
                self.builtin(Builtin::Max, &[x.clone(), Symbol::Fraction(-top, bottom.clone())], facts)
            }
            (Builtin::Min | Builtin::Max, [first, others @ ..]) if !others.is_empty() => {
                others.iter().try_fold(vec![(facts.clone(), first.clone())], |paths, next| {
                    self.then(paths, |_, facts, best| {
                        let pick =
                            |is_greater| if is_greater == (builtin == Builtin::Max) { next } else { &best }.clone();
                        Some(
                            fork(&next.at_least(&best)?, &facts)
                                .into_iter()
                                .map(|(facts, it)| (facts, pick(it)))
                                .collect(),
                        )
                    })
                })
            }
            (Builtin::Sqrt | Builtin::Root | Builtin::Isqrt, [x, degree @ ..]) => {
                let degree = degree.first().map_or(Some(2), |degree| degree.small(1))?;
                let floor = x.rounded(false)?.apply(Function::Root(degree));
                let root = match builtin {
                    Builtin::Isqrt => floor.into(),
                    _ => Symbol::Root { floor, ceil: x.rounded(true)?.root_ceil(degree) },
                };
                self.provided(x.parts()?.0, facts, root)
            }
            (Builtin::Ilog, [x, base]) => {
                let whole = x.rounded(false)?;
                self.provided(&(&whole - 1), facts, whole.apply(Function::Log(base.constant(2)?)).into())
            }
            _ => None,
        }
    }
}
