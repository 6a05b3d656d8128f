//! Conditions on the unknown heap: each path ends with a truth value.

use super::values::{Members, Symbol};
use super::{Paths, Run, fork};
use crate::number::Int;
use crate::rules::syntax::{Comparison, Expr, Op};
use crate::shape::isolate::Facts;
use crate::shape::term::{Function, Term};

impl Symbol {
    /// A term that is not negative exactly where this number is at least the other.
    pub(super) fn at_least(&self, other: &Symbol) -> Option<Term> {
        match (self, other) {
            (Symbol::Fraction(a, b), Symbol::Fraction(c, d)) => &(a * d) - &(c * b),
            (Symbol::Root { floor, .. }, _) => floor - &other.whole()?,
            (_, Symbol::Root { ceil, .. }) => &self.whole()? - ceil,
            (Symbol::Power(base, exponent), _) => {
                &(exponent - &(&other.whole()? - 1).apply(Function::Log(base.clone()))) - 1
            }
            (_, Symbol::Power(base, exponent)) => &self.whole()?.apply(Function::Log(base.clone())) - exponent,
            (Symbol::Floor(top, bottom), _) => top - &(&other.whole()? * bottom),
            (_, Symbol::Floor(top, bottom)) => &(&(&(&self.whole()? + 1) * bottom) - top) - 1,
            _ => return None,
        }
        .if_small()
    }
}

fn negated(paths: Paths<bool>, negate: bool) -> Paths<bool> {
    paths.into_iter().map(|(facts, holds)| (facts, holds != negate)).collect()
}

impl Run<'_> {
    pub(super) fn test(&mut self, condition: &Expr, scope: &[Symbol], facts: &Facts) -> Option<Paths<bool>> {
        match condition.parts() {
            (Op::Not, [operand]) => Some(negated(self.test(operand, scope, facts)?, true)),
            (op @ (Op::And | Op::Or), operands) => {
                self.until(matches!(op, Op::Or), operands, facts, |run, operand, facts| run.test(operand, scope, facts))
            }
            (Op::Compare(comparisons), operands) => {
                // An operand in the middle is evaluated twice, to the same value.
                let links: Vec<_> = comparisons.iter().zip(operands.windows(2)).collect();
                self.until(false, &links, facts, |run, (comparison, sides), facts| {
                    let lefts = run.symbol(&sides[0], scope, facts)?;
                    run.then(lefts, |run, facts, left| {
                        let rights = run.symbol(&sides[1], scope, &facts)?;
                        run.then(rights, |run, facts, right| run.compare(**comparison, &left, &right, &facts))
                    })
                })
            }
            _ => {
                let (paths, zero) = (self.symbol(condition, scope, facts)?, Term::from(Int::ZERO).into());
                self.then(paths, |run, facts, number| run.compare(Comparison::Unequal, &number, &zero, &facts))
            }
        }
    }

    /// Tests the items in turn, each path stopping at the first that comes out as `decisive`.
    fn until<T>(
        &mut self,
        decisive: bool,
        items: &[T],
        facts: &Facts,
        mut test: impl FnMut(&mut Self, &T, &Facts) -> Option<Paths<bool>>,
    ) -> Option<Paths<bool>> {
        items.iter().try_fold(vec![(facts.clone(), !decisive)], |paths, item| {
            self.then(
                paths,
                |run, facts, so_far| {
                    if so_far == decisive { Some(vec![(facts, so_far)]) } else { test(run, item, &facts) }
                },
            )
        })
    }

    fn all_hold(&mut self, terms: &[Term], facts: &Facts) -> Option<Paths<bool>> {
        self.until(false, terms, facts, |_, term, facts| Some(fork(term, facts)))
    }

    fn compare(&mut self, comparison: Comparison, left: &Symbol, right: &Symbol, facts: &Facts) -> Option<Paths<bool>> {
        let paths = match comparison {
            Comparison::AtLeast | Comparison::Less => fork(&left.at_least(right)?, facts),
            Comparison::AtMost | Comparison::Greater => fork(&right.at_least(left)?, facts),
            Comparison::Equal | Comparison::Unequal => {
                self.all_hold(&[left.at_least(right)?, right.at_least(left)?], facts)?
            }
            Comparison::In | Comparison::NotIn => self.membership(&left.whole()?, right.set()?, facts)?,
        };
        Some(negated(
            paths,
            matches!(comparison, Comparison::Less | Comparison::Greater | Comparison::Unequal | Comparison::NotIn),
        ))
    }

    pub(super) fn membership(&mut self, number: &Term, members: &Members, facts: &Facts) -> Option<Paths<bool>> {
        match members {
            Members::Range(first, last) => self.all_hold(&[number - first, last - number], facts),
            Members::Above(bound) => Some(fork(&(&(number - bound) - 1), facts)),
            Members::AnyOf(sets) => self.until(true, sets, facts, |run, set, facts| run.membership(number, set, facts)),
            Members::Filter(source, filter, keep) => {
                self.until(false, &[(source, true), (filter, *keep)], facts, |run, (set, wanted), facts| {
                    Some(negated(run.membership(number, set, facts)?, !wanted))
                })
            }
        }
    }
}
