//! Where the heaps that meet a `win` condition can lie, so that a scan for one can skip the rest.

use super::symbolic;
use super::term::Term;
use crate::base::{Budget, Result};
use crate::number::{Int, IntSet, Interval, Primes, Sequence};
use crate::rules::syntax::{Binary, Comparison, Expr, Op};
use crate::rules::{Builtin, Endless, Rules, Value};

/// A set of heaps. At any other heap the condition is false, and cannot fail.
#[derive(Debug)]
pub(crate) enum Candidates {
    Everywhere,
    /// With no upper end if the second is `None`.
    Range(Int, Option<Int>),
    Listed(IntSet),
    Sequence(Sequence),
    Residue {
        modulus: Int,
        residue: Int,
    },
    AnyOf(Vec<Candidates>),
    AllOf(Vec<Candidates>),
}

impl Candidates {
    pub fn of(rules: &Rules, budget: &Budget) -> Candidates {
        let conditions = rules.win.iter().filter(|statement| statement.pattern.fits(None));
        Candidates::AnyOf(conditions.map(|statement| Candidates::meeting(&statement.body, rules, budget)).collect())
    }

    fn meeting(condition: &Expr, rules: &Rules, budget: &Budget) -> Candidates {
        let each = || condition.args.iter().map(|operand| Candidates::meeting(operand, rules, budget));
        match condition.op {
            Op::Or => Candidates::AnyOf(each().collect()),
            // A later operand cannot rule out a heap at which an earlier one might fail.
            Op::And => Candidates::AllOf(each().take_while(Candidates::is_exact).collect()),
            _ => named(condition).or_else(|| solved(condition, rules, budget)).unwrap_or(Candidates::Everywhere),
        }
    }

    fn is_exact(&self) -> bool {
        match self {
            Candidates::Everywhere | Candidates::AllOf(_) => false,
            Candidates::AnyOf(sets) => sets.iter().all(Candidates::is_exact),
            _ => true,
        }
    }

    /// A heap of `within` above which it has no candidate, or `None` if it has none at all.
    pub fn last_in(&self, within: &Interval, primes: &Primes) -> Result<Option<Int>> {
        let bound = &within.last;
        let last = match self {
            Candidates::Everywhere => Some(bound.clone()),
            Candidates::Range(first, last) => {
                Some(last.as_ref().unwrap_or(bound).min(bound).clone()).filter(|it| it >= first)
            }
            Candidates::Listed(set) => set.last_up_to(bound).cloned(),
            Candidates::Sequence(sequence) => sequence.last_in(within, primes)?,
            Candidates::Residue { modulus, residue } => Some(bound - (bound - residue).mod_floor(modulus)),
            Candidates::AnyOf(sets) => {
                sets.iter().try_fold(None, |last, set| set.last_in(within, primes).map(|it| it.max(last)))?
            }
            Candidates::AllOf(sets) => sets.iter().try_fold(Some(bound.clone()), |last, set| match last {
                Some(last) => set.last_in(&Interval::new(within.first.clone(), last), primes),
                None => Ok(None),
            })?,
        };
        Ok(last.filter(|last| *last >= within.first))
    }
}

/// `prime(n)`, `n in S` and `n % m == r`.
fn named(condition: &Expr) -> Option<Candidates> {
    let is_heap = |expr: &Expr| matches!(expr.op, Op::Local(0));
    match condition.parts() {
        (Op::Builtin(Builtin::Prime), [heap]) if is_heap(heap) => Some(Candidates::Sequence(Sequence::Primes)),
        (Op::Compare(comparisons), [left, Expr { op: Op::Const(right), .. }]) => {
            match (comparisons[0], left.parts(), right) {
                (Comparison::In, _, Value::Set(set)) if is_heap(left) => {
                    Some(Candidates::Listed(set.numbers().clone()))
                }
                (Comparison::In, _, Value::Endless(set)) if is_heap(left) => match &**set {
                    Endless::Sequence(sequence) => Some(Candidates::Sequence(sequence.clone())),
                    _ => None,
                },
                (Comparison::Equal, (Op::Binary(Binary::Modulo), [heap, modulus]), Value::Int(residue))
                    if is_heap(heap) =>
                {
                    Some(Candidates::Residue {
                        modulus: modulus.as_int().filter(|it| **it > 0)?.clone(),
                        residue: residue.clone(),
                    })
                }
                _ => None,
            }
        }
        _ => None,
    }
}

/// Comparisons that can be solved for the heap, such as `n == 7` or `n*n > 10^20`.
fn solved(condition: &Expr, rules: &Rules, budget: &Budget) -> Option<Candidates> {
    let constants = |terms: &[Term]| terms.iter().map(Term::as_constant).collect::<Option<Vec<Int>>>();
    let ranges = symbolic::solutions(condition, rules, budget)?.into_iter().map(|bounds| {
        Some(Candidates::Range(
            constants(&bounds.lower)?.into_iter().max()?,
            constants(&bounds.upper)?.into_iter().min(),
        ))
    });
    ranges.collect::<Option<_>>().map(Candidates::AnyOf)
}
