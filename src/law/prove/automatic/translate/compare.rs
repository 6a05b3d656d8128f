//! Comparisons and truth.

use super::{Scope, Symbol, Term, Translator};
use crate::automata::Claim;
use crate::base::Result;
use crate::number::Int;
use crate::rules::syntax::{Comparison, Expr};

impl<'r> Translator<'r> {
    pub fn is_true(&mut self, symbol: &Symbol<'r>) -> Result<Claim> {
        match symbol {
            Symbol::Truth(claim) => Ok(claim.clone()),
            _ if symbol.is_number() => Ok(!self.same(symbol, &Symbol::int(Int::ZERO))?),
            _ => Err(self.refusal()),
        }
    }

    /// Each operand is evaluated only if the comparisons before it hold.
    pub(super) fn chain(
        &mut self,
        left: &Symbol<'r>,
        comparisons: &[Comparison],
        operands: &'r [Expr],
        scope: &Scope<'r>,
    ) -> Result<Claim> {
        let Some((comparison, operand)) = comparisons.first().zip(operands.first()) else {
            return Ok(Claim::truth(true));
        };
        let right = match comparisons {
            [Comparison::In | Comparison::NotIn] => self.collection(operand, scope)?,
            _ => self.value(operand, scope)?,
        };
        self.wherever(right, |this, right| {
            let passes = vec![(this.compare(*comparison, left, &right)?, ())];
            let rest = |this: &mut Self| this.chain(&right, &comparisons[1..], &operands[1..], scope);
            this.wherever(passes, |this, ()| this.at(this.span, rest))
        })
    }

    fn compare(&mut self, comparison: Comparison, a: &Symbol<'r>, b: &Symbol<'r>) -> Result<Claim> {
        Ok(match comparison {
            Comparison::Equal => self.same(a, b)?,
            Comparison::Unequal => !self.same(a, b)?,
            Comparison::Less => self.precedes(a, b)?,
            Comparison::AtMost => !self.precedes(b, a)?,
            Comparison::Greater => self.precedes(b, a)?,
            Comparison::AtLeast => !self.precedes(a, b)?,
            Comparison::In => self.contains(b, a)?,
            Comparison::NotIn => !self.contains(b, a)?,
        })
    }

    pub(super) fn same(&mut self, a: &Symbol<'r>, b: &Symbol<'r>) -> Result<Claim> {
        match (a, b) {
            (Symbol::Tuple(a), Symbol::Tuple(b)) if a.len() == b.len() => {
                a.iter().zip(b.iter()).map(|(a, b)| self.same(a, b)).collect::<Result<Vec<_>>>().map(Claim::all)
            }
            (Symbol::Tuple(_), Symbol::Tuple(_)) => Ok(Claim::truth(false)),
            (Symbol::Tuple(_), other) | (other, Symbol::Tuple(_)) if other.is_number() => Ok(Claim::truth(false)),
            (Symbol::Truth(a), Symbol::Truth(b)) => Ok(!a.clone().differs_from(b.clone())),
            (Symbol::Tally(_), _) | (_, Symbol::Tally(_)) => Ok(!self.precedes(a, b)? & !self.precedes(b, a)?),
            _ => self.on_terms(a, b, Self::equal),
        }
    }

    /// Whether one number, or one tuple, is less than another.
    pub(super) fn precedes(&mut self, a: &Symbol<'r>, b: &Symbol<'r>) -> Result<Claim> {
        match (a, b) {
            (Symbol::Tuple(a), Symbol::Tuple(b)) => {
                a.iter().zip(b.iter()).rev().try_fold(Claim::truth(a.len() < b.len()), |later, (a, b)| {
                    let claim = self.precedes(a, b)? | (self.same(a, b)? & later);
                    if claim.height() > super::DEPTH as usize { Err(self.refusal()) } else { Ok(claim) }
                })
            }
            (Symbol::Tally(a), Symbol::Tally(b)) => {
                let (a, b) = (self.raised(a)?, self.raised(b)?);
                Ok(self.less(&a, &b))
            }
            (Symbol::Tally(tally), Symbol::Number(bound)) if bound.is_constant() => {
                self.tally_at_most(tally, &(bound.top.constant.div_ceil(&bound.under) - 1))
            }
            (Symbol::Number(bound), Symbol::Tally(tally)) if bound.is_constant() => {
                Ok(!self.tally_at_most(tally, &bound.top.constant.div_floor(&bound.under))?)
            }
            _ => self.on_terms(a, b, Self::less),
        }
    }

    fn on_terms(&mut self, a: &Symbol<'r>, b: &Symbol<'r>, test: fn(&Self, &Term, &Term) -> Claim) -> Result<Claim> {
        let pairs = self.all_numbers(&[a.clone(), b.clone()])?;
        self.wherever(pairs, |this, pair| Ok(test(this, &pair[0], &pair[1])))
    }
}
