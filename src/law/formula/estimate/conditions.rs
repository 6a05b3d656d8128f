//! Conditions on a progression: each is decided, or says where to cut.

use super::{Cut, Estimate, Estimator, applied};
use crate::base::Result;
use crate::number::Int;
use crate::rules::Value;
use crate::rules::syntax::{Binary, Comparison, Expr, Op};

impl Estimator<'_> {
    /// Whether the condition holds, or where to cut in order to know.
    pub(super) fn test(&mut self, condition: &Expr, scope: &[Estimate]) -> Result<Result<bool, Cut>> {
        let (decisive, mut obstacle) = (condition.op == Op::Or, None);
        for index in 0..condition.args.len().max(1) {
            let truth = match condition.parts() {
                (Op::Not, [operand]) => return Ok(self.test(operand, scope)?.map(|truth| !truth)),
                (Op::And | Op::Or, operands) => self.test(&operands[index], scope)?,
                (Op::Compare(comparisons), _) if index == comparisons.len() => break,
                (Op::Compare(comparisons), sides) => {
                    let (left, right) =
                        (self.estimate(&sides[index], scope)?, self.estimate(&sides[index + 1], scope)?);
                    self.compare(comparisons[index], &left, &right)?
                }
                _ => {
                    let number = self.estimate(condition, scope)?;
                    return self.compare(Comparison::Unequal, &number, &self.line(Int::ZERO, Int::ZERO));
                }
            };
            match truth {
                Ok(truth) if truth == decisive => return Ok(Ok(decisive)),
                Ok(_) => {}
                Err(cut) => obstacle = obstacle.or(Some(cut)),
            }
        }
        Ok(obstacle.map_or(Ok(!decisive), Err))
    }

    pub(super) fn compare(
        &mut self,
        comparison: Comparison,
        left: &Estimate,
        right: &Estimate,
    ) -> Result<Result<bool, Cut>> {
        if let (Some(left), Some(right)) = (left.value(), right.value()) {
            let truth = self.plainly(&applied(&Op::Compare(vec![comparison]), vec![left, right]), Vec::new())?;
            return Ok(truth.constant().map(|truth| !truth.is_zero()).ok_or(Cut::Halves));
        }
        let halves = |estimate: &Estimate| estimate.cut().unwrap_or(Cut::Halves);
        if let Comparison::In | Comparison::NotIn = comparison {
            let (Some(bounds), Estimate::Other(Value::Set(set))) = (left.bounds(), right) else {
                return Ok(Err(halves(left)));
            };
            let inside = set.numbers().intersection(&bounds.clone().into());
            self.evaluator.budget.spend(set.numbers().intervals().len() as u64)?;
            let is_decided = inside.is_empty() || inside.len() == bounds.len();
            return Ok(if is_decided {
                Ok(inside.is_empty() == (comparison == Comparison::NotIn))
            } else {
                Err(halves(left))
            });
        }
        let difference = self.arithmetic(Binary::Subtract, left, right);
        let Some(bounds) = difference.bounds() else { return Ok(Err(halves(&difference))) };
        let may_be_zero = match &difference {
            Estimate::Line(line) => line.index_of(&Int::ZERO).is_some(),
            _ => bounds.contains(&Int::ZERO),
        };
        let signs = [(bounds.first < 0, -1), (may_be_zero, 0), (bounds.last > 0, 1)];
        let mut truths =
            signs.into_iter().filter(|(occurs, _)| *occurs).map(|(_, sign)| comparison.accepts(sign.cmp(&0)));
        let first = truths.next().unwrap_or(false);
        Ok(match &difference {
            _ if truths.all(|truth| truth == first) => Ok(first),
            Estimate::Line(line) => Err(line.cut_at(&Int::new((bounds.first >= 0).into()))),
            _ => Err(halves(&difference)),
        })
    }
}
