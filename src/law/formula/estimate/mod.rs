//! A formula on a whole progression of heaps at once. It is linear there, or else it has bounds and
//! an obstacle: a remainder, a comparison or the like, which says where to cut.

mod arithmetic;
mod conditions;
mod functions;

use super::progression::{Cut, Progression};
use crate::base::Result;
use crate::number::{Int, Interval};
use crate::rules::syntax::{Expr, Op};
use crate::rules::{Builtin, Evaluator, Value};

/// A remainder with no more classes than this is cut into them, and otherwise into blocks.
const FEW_CLASSES: i64 = 64;

#[derive(Clone, Debug)]
pub(super) enum Estimate {
    /// The values themselves, index by index. A constant has the step 0.
    Line(Progression),
    /// A constant that is no whole number.
    Other(Value),
    Within(Option<Interval>, Cut),
}

pub(super) struct Estimator<'e> {
    pub evaluator: &'e Evaluator<'e>,
    pub count: Int,
    /// Bounds on what the helper at this index gives, if they are known.
    pub known: Option<(usize, Interval)>,
    /// How many more calls may be followed.
    pub calls: usize,
    /// Where to cut for the first part that may be at fault. An estimate holds only where none is.
    pub hazard: Option<Cut>,
}

impl Estimate {
    const UNKNOWN: Estimate = Estimate::Within(None, Cut::Halves);

    pub fn bounds(&self) -> Option<Interval> {
        match self {
            Estimate::Line(line) => Some(line.hull()),
            Estimate::Other(_) => None,
            Estimate::Within(bounds, _) => bounds.clone(),
        }
    }

    pub fn constant(&self) -> Option<&Int> {
        if let Estimate::Line(line) = self { line.step.is_zero().then_some(&line.first) } else { None }
    }

    fn value(&self) -> Option<Value> {
        if let Estimate::Other(value) = self { Some(value.clone()) } else { self.constant().cloned().map(Value::Int) }
    }

    fn cut(&self) -> Option<Cut> {
        if let Estimate::Within(_, cut) = self { Some(cut.clone()) } else { None }
    }
}

impl<'e> Estimator<'e> {
    /// For progressions of `count` members. It follows no calls.
    pub fn new(evaluator: &'e Evaluator<'e>, count: Int) -> Self {
        Estimator { evaluator, count, known: None, calls: 0, hazard: None }
    }

    pub fn line(&self, first: Int, step: Int) -> Estimate {
        Estimate::Line(Progression { first, step, count: self.count.clone() })
    }

    fn within(&self, bounds: Option<Interval>, cut: Cut) -> Estimate {
        match bounds {
            Some(bounds) if bounds.first == bounds.last => self.line(bounds.first, Int::ZERO),
            _ => Estimate::Within(bounds, cut),
        }
    }

    fn truth(&self, truth: Result<bool, Cut>) -> Estimate {
        match truth {
            Ok(truth) => self.line(Int::new(truth.into()), Int::ZERO),
            Err(cut) => Estimate::Within(Some(Interval::new(Int::ZERO, Int::ONE)), cut),
        }
    }

    /// The plain evaluator's value. A fault may lie in a branch that no heap takes.
    fn plainly(&self, expr: &Expr, mut scope: Vec<Value>) -> Result<Estimate> {
        match self.evaluator.value(expr, &mut scope) {
            Ok(Value::Int(number)) => Ok(self.line(number, Int::ZERO)),
            Ok(other) => Ok(Estimate::Other(other)),
            Err(error) if error.is_bad_input() => Ok(Estimate::UNKNOWN),
            Err(error) => Err(error),
        }
    }

    pub fn negation(&mut self, condition: &Expr, scope: &[Estimate]) -> Result<Estimate> {
        self.test(condition, scope).map(|truth| self.truth(truth.map(|truth| !truth)))
    }

    pub fn estimate(&mut self, expr: &Expr, scope: &[Estimate]) -> Result<Estimate> {
        self.evaluator.budget.spend(24 * self.count.cost())?;
        let estimate = match expr.parts() {
            (Op::Local(index), _) => scope[*index].clone(),
            (Op::Const(_), _) => self.plainly(expr, Vec::new())?,
            (Op::Not | Op::And | Op::Or | Op::Compare(_), _) => {
                self.test(expr, scope).map(|truth| self.truth(truth))?
            }
            (Op::IfElse, [condition, if_true, if_false]) => match self.test(condition, scope)? {
                Ok(truth) => self.estimate(if truth { if_true } else { if_false }, scope)?,
                Err(cut) => {
                    // Following calls down both branches would take exponential time.
                    let calls = std::mem::take(&mut self.calls);
                    let (a, b) = (self.estimate(if_true, scope)?.bounds(), self.estimate(if_false, scope)?.bounds());
                    self.calls = calls;
                    self.within(a.zip(b).map(|(a, b)| Interval::new(a.first.min(b.first), a.last.max(b.last))), cut)
                }
            },
            (Op::Builtin(Builtin::Floor | Builtin::Ceil), [inner]) => self.rounded(expr, inner, scope)?,
            (
                Op::Builtin(outer @ (Builtin::Sum | Builtin::Len)),
                [Expr { op: Op::Builtin(Builtin::Digits), args, .. }],
            ) => {
                let base =
                    args.get(1).map_or(Ok(self.line(Int::new(10), Int::ZERO)), |base| self.estimate(base, scope))?;
                let number = self.estimate(&args[0], scope)?;
                self.digit_tally(*outer, &number, base.constant())?
            }
            (_, args) if args.iter().any(Expr::is_clause) || expr.is_root() => {
                match scope.iter().map(Estimate::value).collect() {
                    Some(scope) if !expr.is_root() => self.plainly(expr, scope)?,
                    _ => Estimate::UNKNOWN,
                }
            }
            (Op::Star | Op::Copies, _) => Estimate::UNKNOWN,
            (op, args) => {
                let args = args.iter().map(|arg| self.estimate(arg, scope)).collect::<Result<Vec<_>>>()?;
                match args.iter().map(Estimate::value).collect::<Option<Vec<_>>>() {
                    Some(values) => self.plainly(&applied(op, values), Vec::new())?,
                    None => self.operate(op, &args)?,
                }
            }
        };
        if let Estimate::Within(None, cut) = &estimate {
            self.hazard.get_or_insert_with(|| cut.clone());
        }
        Ok(estimate)
    }
}

fn applied(op: &Op, values: Vec<Value>) -> Expr {
    let span = Default::default();
    Expr::new(op.clone(), values.into_iter().map(|value| Expr::leaf(Op::Const(value), span)).collect(), span)
}
