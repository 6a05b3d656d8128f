//! One run of a rule on positions of a given size. Every branch is taken, so that two surveys
//! note the same places in the same order.

use std::cmp::Ordering;

use super::size::{Size, float};
use crate::base::{Budget, Result, Span};
use crate::law::landmarks::Landmarks;
use crate::number::{Int, Interval, Primes, Sequence};
use crate::rules::syntax::{Binary, Comparison, Expr, Form, Op};
use crate::rules::{Builtin, Endless, Rules, Value};

/// Helpers are followed this deep.
const DEEPEST_CALL: usize = 3;
/// Lists are taken to be this long. Their finders mind longer ones.
const LIST_LENGTH: f64 = 8.0;

#[derive(Default)]
pub(super) struct Survey {
    /// Each comparison, and which side is the greater, if that is the same throughout.
    pub tests: Vec<(Span, Option<Ordering>)>,
    /// The magnitude of whatever does not grow with the position.
    pub constants: Vec<(Span, f64)>,
    /// How far each logarithm, root, quotient and sparse set has come.
    pub slow: Vec<(Span, f64)>,
    /// The least common multiple of the constant moduli, and the last of them.
    pub common_period: Option<(Span, f64)>,
    /// The greatest magnitude of whatever grows.
    pub greatest: f64,
}

struct Run<'r> {
    rules: &'r Rules,
    budget: &'r Budget,
    position: f64,
    calls: Vec<usize>,
    period: Int,
    survey: Survey,
}

impl Survey {
    pub fn of(rules: &Rules, bodies: &[(Form, usize, &Expr)], size: f64, budget: &Budget) -> Result<Survey> {
        let survey = Survey { greatest: size, ..Survey::default() };
        let mut run = Run { rules, budget, position: size, calls: Vec::new(), period: Int::ONE, survey };
        for (form, variables, body) in bodies {
            let variable = match form {
                Form::Single => Size::new(size / 2.0, size, true),
                Form::Fixed => Size::new(0.0, size, true),
                Form::Starred => Size::new(0.0, size, true).holding(LIST_LENGTH),
            };
            run.size(body, &mut vec![variable; *variables])?;
        }
        Ok(run.survey)
    }
}

impl Run<'_> {
    fn size(&mut self, expr: &Expr, scope: &mut Vec<Size>) -> Result<Size> {
        self.budget.spend(16)?;
        let size = match expr.parts() {
            (_, [head, body]) if expr.is_clause() => {
                let (outer, bound) = (scope.len(), self.size(head, scope)?);
                let variable = if matches!(expr.op, Op::For(_)) { bound.member() } else { bound };
                scope.extend(std::iter::repeat_n(variable, expr.bindings()));
                let inner = self.size(body, scope)?;
                scope.truncate(outer);
                let turns = bound.members.filter(|_| matches!(expr.op, Op::For(_))).unwrap_or(1.0);
                return Ok(inner.holding(turns * inner.members.unwrap_or(1.0)));
            }
            // A slice with no end is stored with the greatest word as its end.
            (Op::Slice, [tuple, start, end]) if end.as_int().is_some_and(|end| *end == i64::MAX) => {
                self.size(start, scope)?;
                self.size(tuple, scope)?
            }
            // Only the parity of a constant count matters.
            (Op::Copies, [count, part]) if count.as_int().is_some() && !self.rules.misere => self.size(part, scope)?,
            (_, args) => {
                let sizes = args.iter().map(|arg| self.size(arg, scope)).collect::<Result<Vec<_>>>()?;
                self.operate(expr, &sizes, scope)?
            }
        };
        // A set's members count one by one: the table may feel some, and the greatest may never matter.
        if let Op::Const(value) = &expr.op {
            let numbers = Landmarks::of_value(value).numbers;
            self.budget.spend(numbers.len() as u64)?;
            self.survey.constants.extend(numbers.iter().map(|number| (expr.span, float(number))));
        }
        if size.grows {
            self.survey.greatest = self.survey.greatest.max(size.magnitude());
        } else {
            self.survey.constants.push((expr.span, size.magnitude()));
        }
        Ok(size)
    }

    fn test(&mut self, span: Span, left: Size, right: Size) {
        let order = [(left.high <= right.low, Ordering::Less), (left.low >= right.high, Ordering::Greater)];
        self.survey.tests.push((span, order.into_iter().find(|(holds, _)| *holds).map(|(_, order)| order)));
    }

    fn slow(&mut self, span: Span, size: Size) -> Size {
        self.survey.slow.push((span, size.high.floor()));
        size
    }

    fn operate(&mut self, expr: &Expr, args: &[Size], scope: &[Size]) -> Result<Size> {
        let hull = Size::hull(args.iter().copied());
        Ok(match (&expr.op, args) {
            (Op::Const(value), _) => Size::of(value, self.position),
            (Op::Local(index), _) => scope[*index],
            (Op::Helper(index), _) if self.calls.len() < DEEPEST_CALL && !self.calls.contains(index) => {
                self.calls.push(*index);
                let size = self.size(&self.rules.helpers[*index].body, &mut args.to_vec());
                self.calls.pop();
                size?
            }
            // What a recursion gives is not known. The slowest plausible growth raises the most doubt.
            (Op::Helper(_), _) => Size::new(0.0, self.position.log2().max(1.0), true),
            (Op::Builtin(builtin), _) => self.builtin(*builtin, args, expr.span),
            (Op::Binary(_), [left, right]) if left.members.is_some() || right.members.is_some() => hull,
            (Op::Binary(op), [left, right]) => self.binary(*op, *left, *right, expr),
            (Op::Negate, [operand]) => operand.map(|number| -number),
            (Op::Compare(comparisons), _) => {
                for ((comparison, sides), right) in comparisons.iter().zip(args.windows(2)).zip(&expr.args[1..]) {
                    match (comparison, &right.op) {
                        (Comparison::In | Comparison::NotIn, Op::Const(Value::Endless(set))) => {
                            self.sparse(expr.span, set, sides[0])?
                        }
                        _ => self.test(expr.span, sides[0], sides[1]),
                    }
                }
                Size::TRUTH
            }
            (Op::Not | Op::And | Op::Or, _) => Size::TRUTH,
            (Op::IfElse, [_, if_true, if_false]) => Size::hull([*if_true, *if_false]),
            (Op::Range { .. }, [first, last]) => {
                self.test(expr.span, *first, *last);
                Size::new(first.low, last.high.max(first.low), hull.grows).holding(last.high - first.low + 1.0)
            }
            (Op::Index, [tuple, _]) => tuple.member(),
            (Op::Slice, [tuple, ..]) => *tuple,
            (Op::Tuple | Op::Set | Op::Sum, _) => hull.holding(args.iter().map(|it| it.members.unwrap_or(1.0)).sum()),
            (Op::Take, [amount]) => {
                self.test(expr.span, amount.member(), scope[0]);
                scope[0].down_to_zero()
            }
            (Op::UpTo, [collection, bound]) => {
                Size { high: collection.high.min(bound.high).max(collection.low), ..*collection }
            }
            _ => hull,
        })
    }

    /// A test for a set so sparse that the table may end between two of its members.
    fn sparse(&mut self, span: Span, set: &Endless, number: Size) -> Result<()> {
        match set {
            Endless::Sequence(sequence @ (Sequence::Powers(_) | Sequence::Factorials)) => {
                let numbers = Interval::new(Int::ONE, Int::new(number.high as i64));
                let last = sequence.last_in(&numbers, &Primes::new(self.budget))?;
                self.survey.slow.push((span, last.as_ref().map_or(0.0, float)));
            }
            Endless::Combined(_, left, right) => {
                [left, right].into_iter().try_for_each(|it| self.sparse(span, it, number))?
            }
            _ => {}
        }
        Ok(())
    }

    fn binary(&mut self, op: Binary, left: Size, right: Size, expr: &Expr) -> Size {
        let positive = right.map(f64::abs).at_least(if right.grows { 1.0 } else { f64::MIN_POSITIVE });
        match op {
            Binary::Add => left.with(right, |a, b| a + b),
            Binary::Subtract => left.with(right, |a, b| a - b),
            Binary::Multiply => left.with(right, |a, b| a * b),
            Binary::Divide => self.slow(expr.span, left.with(positive, |a, b| a / b)),
            Binary::FloorDivide => self.slow(expr.span, left.with(positive, |a, b| (a / b).floor())),
            Binary::ShiftRight => self.slow(expr.span, left.with(right.at_least(0.0), |a, b| (a / b.exp2()).floor())),
            Binary::ShiftLeft => left.with(right, |a, b| a * b.min(500.0).exp2()),
            Binary::Power if left.low < 0.0 => {
                Size::hull([-1.0, 1.0].map(|sign| left.with(right, |a, b| sign * a.abs().powf(b))))
            }
            Binary::Power => left.with(right.at_least(0.0), f64::powf),
            Binary::Modulo => {
                if let Some(modulus) =
                    expr.args[1].as_int().filter(|it| **it > 0 && left.grows && self.period.bits() < 512)
                {
                    self.period = self.period.div_floor(&self.period.gcd(modulus)) * modulus;
                    self.survey.common_period = Some((expr.span, float(&self.period)));
                }
                self.test(expr.span, left.down_to_zero(), positive);
                Size::new(0.0, (positive.high - 1.0).max(1.0), right.grows)
            }
            Binary::And if !right.grows => right.down_to_zero(),
            Binary::And | Binary::Or | Binary::Xor => left.with(right, |a, b| a.abs() + b.abs()).down_to_zero(),
        }
    }

    fn builtin(&mut self, builtin: Builtin, args: &[Size], span: Span) -> Size {
        let (first, hull) = (args[0].member(), Size::hull(args.iter().copied()));
        let constant = |number: f64| Size::new(number, number, false);
        let (base, bits) =
            (args.get(1).copied().unwrap_or(constant(10.0)), first.log(constant(2.0)).map(|it| it + 1.0));
        let members = args[0].members.unwrap_or(1.0);
        match builtin {
            Builtin::Min | Builtin::Max if args.len() > 1 => args[1..].iter().fold(first, |best, next| {
                self.test(span, best, *next);
                let grows = if builtin == Builtin::Min { best.grows && next.grows } else { best.grows || next.grows };
                Size { grows, ..best.with(*next, if builtin == Builtin::Min { f64::min } else { f64::max }) }
            }),
            Builtin::Abs => Size::new(0.0, first.magnitude(), first.grows),
            Builtin::Gcd | Builtin::Mex => hull.member().down_to_zero(),
            Builtin::Lcm | Builtin::Nimprod => hull.member().map(|it| it * it).down_to_zero(),
            Builtin::Sum => {
                first.with(constant(members), |member, count| member * count).down_to_zero().growing(args[0])
            }
            Builtin::Len => self.slow(span, Size::new(0.0, members, false).growing(args[0])),
            Builtin::Any | Builtin::All | Builtin::Prime => Size::TRUTH,
            Builtin::Sqrt | Builtin::Isqrt => self.slow(span, first.at_least(0.0).map(f64::sqrt)),
            Builtin::Root => {
                self.slow(span, first.at_least(0.0).with(base.at_least(1.0), |it, degree| it.powf(1.0 / degree)))
            }
            Builtin::Ilog => self.slow(span, first.log(base)),
            Builtin::Popcount => bits.down_to_zero(),
            Builtin::Valuation => self.slow(span, first.log(base).down_to_zero()),
            Builtin::FromDigits => base.map(|base| base.powf(members)).down_to_zero().growing(args[0]),
            Builtin::Digits => Size::new(0.0, base.high - 1.0, true).holding(first.log(base).high + 1.0),
            Builtin::Factors | Builtin::Zeckendorf => first.down_to_zero().holding(bits.high),
            // A number has fewer divisors than any power of it, in the end; this is near the most.
            Builtin::Divisors => first.down_to_zero().holding(bits.high * bits.high / 2.0),
            Builtin::Floor | Builtin::Ceil | Builtin::Min | Builtin::Max => first,
            Builtin::Sorted | Builtin::Reversed => args[0],
            Builtin::Replace => Size { members: args[0].members, ..Size::hull([first, args[2]]) },
            _ => hull.down_to_zero().holding(hull.high),
        }
    }
}
