//! The arithmetic period that a formula has in the end, read off its syntax. It need not be the least.

use super::estimate::Estimator;
use crate::base::Result;
use crate::law::Stretch;
use crate::number::Int;
use crate::rules::syntax::{Binary, Expr, Op};
use crate::rules::{Builtin, Evaluator, Value};

pub(super) struct Tails<'e>(pub &'e Evaluator<'e>);

fn stretch(first: Int, period: Int, saltus: Int) -> Stretch {
    Stretch { first, last: None, period, saltus }
}

/// The same tails, with one first heap and one period.
fn aligned(tails: &[Stretch]) -> Vec<Stretch> {
    let first = tails.iter().map(|tail| tail.first.clone()).max().unwrap_or(Int::ZERO);
    let period = tails.iter().fold(Int::ONE, |period, tail| period.div_floor(&period.gcd(&tail.period)) * &tail.period);
    tails.iter().map(|it| stretch(first.clone(), period.clone(), &it.saltus * period.div_floor(&it.period))).collect()
}

impl Tails<'_> {
    pub fn of(&self, expr: &Expr) -> Result<Option<Stretch>> {
        self.0.budget.spend(64)?;
        let args = match expr.parts() {
            (Op::Local(0), _) => return Ok(Some(stretch(Int::ZERO, Int::ONE, Int::ONE))),
            (Op::Const(_), _) => return Ok(Some(stretch(Int::ZERO, Int::ONE, Int::ZERO))),
            (Op::IfElse, [condition, if_true, if_false]) => return self.choice(condition, if_true, if_false),
            (Op::Helper(index), _) if *index + 1 == self.0.rules.helpers.len() => return Ok(None),
            _ if expr.is_clause() => return Ok(None),
            (_, args) => args.iter().map(|arg| self.of(arg)).collect::<Result<Option<Vec<_>>>>()?,
        };
        let Some(args) = args.as_deref().map(aligned).filter(|args| !args.is_empty()) else { return Ok(None) };
        let with = |saltus: Int| Some(Stretch { saltus, ..args[0].clone() });
        let constant = |index: usize| expr.args.get(index).and_then(Expr::as_int);
        Ok(match (&expr.op, &args[..]) {
            _ if args.iter().all(|arg| arg.saltus.is_zero()) => with(Int::ZERO),
            (Op::Negate, [a]) => with(-&a.saltus),
            (Op::Binary(Binary::Add), [a, b]) => with(&a.saltus + &b.saltus),
            (Op::Binary(Binary::Subtract), [a, b]) => with(&a.saltus - &b.saltus),
            (Op::Binary(Binary::Multiply), [a, b]) => {
                constant(1).map(|it| &a.saltus * it).or(constant(0).map(|it| &b.saltus * it)).and_then(with)
            }
            (Op::Binary(op @ (Binary::FloorDivide | Binary::Modulo)), [a, _]) => {
                constant(1).filter(|it| **it > 0).map(|divisor| {
                    let times = divisor.div_floor(&divisor.gcd(&a.saltus));
                    let saltus =
                        if *op == Binary::Modulo { Int::ZERO } else { (&a.saltus * &times).div_floor(divisor) };
                    stretch(a.first.clone(), &a.period * times, saltus)
                })
            }
            (Op::Compare(_), _) => {
                self.settled(expr, &args)?.map(|first| stretch(first, args[0].period.clone(), Int::ZERO))
            }
            (Op::Builtin(extreme @ (Builtin::Min | Builtin::Max)), [a, b]) => {
                let saltus = if *extreme == Builtin::Min { Ord::min } else { Ord::max }(&a.saltus, &b.saltus);
                self.settled(expr, &args)?.map(|first| stretch(first, a.period.clone(), saltus.clone()))
            }
            _ => None,
        })
    }

    fn choice(&self, condition: &Expr, if_true: &Expr, if_false: &Expr) -> Result<Option<Stretch>> {
        let Some(test) = self.of(condition)?.filter(|test| test.saltus.is_zero()) else { return Ok(None) };
        let branches = match self.bounds(condition, &test)?.filter(|(low, high)| low == high) {
            Some((truth, _)) => vec![if truth.is_zero() { if_false } else { if_true }],
            None => vec![if_true, if_false],
        };
        let tails = branches.into_iter().map(|branch| self.of(branch)).chain([Ok(Some(test))]);
        let Some(mut tails) = tails.collect::<Result<Option<Vec<_>>>>()?.as_deref().map(aligned) else {
            return Ok(None);
        };
        tails.pop();
        Ok(tails.iter().all(|tail| tail.saltus == tails[0].saltus).then(|| tails[0].clone()))
    }

    /// Bounds on a number, or on the members of a constant set, over one period.
    fn bounds(&self, expr: &Expr, tail: &Stretch) -> Result<Option<(Int, Int)>> {
        if let Op::Const(Value::Set(set)) = &expr.op {
            return Ok(set.as_numbers().and_then(|set| set.first().cloned().zip(set.last().cloned())));
        }
        let mut estimator = Estimator::new(self.0, tail.period.clone());
        let heaps = estimator.line(tail.first.clone(), Int::ONE);
        Ok(estimator.estimate(expr, &[heaps])?.bounds().map(|bounds| (bounds.first, bounds.last)))
    }

    /// A heap from which neighbouring operands that rise at different rates have parted for good.
    fn settled(&self, expr: &Expr, tails: &[Stretch]) -> Result<Option<Int>> {
        let mut periods = Int::ZERO;
        for (sides, tails) in expr.args.windows(2).zip(tails.windows(2)).filter(|(_, it)| it[0].saltus != it[1].saltus)
        {
            let (Some(a), Some(b)) = (self.bounds(&sides[0], &tails[0])?, self.bounds(&sides[1], &tails[1])?) else {
                return Ok(None);
            };
            let gain = &tails[0].saltus - &tails[1].saltus;
            let lag = if gain > 0 { b.1 - a.0 } else { a.1 - b.0 };
            periods = periods.max(lag.div_floor(&gain.abs()) + 1);
        }
        Ok(Some(&tails[0].first + periods * &tails[0].period))
    }
}
