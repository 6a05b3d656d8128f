//! The built-in functions that automata can express.

use super::{Cases, Scope, Symbol, Term, Translator, merged, only};
use crate::automata::{Claim, Counted, Numeration};
use crate::base::Result;
use crate::number::Int;
use crate::rules::Builtin;
use crate::rules::syntax::{Binary, Expr, Op};

impl<'r> Translator<'r> {
    pub(super) fn builtin(
        &mut self,
        builtin: Builtin,
        args: &'r [Expr],
        scope: &Scope<'r>,
    ) -> Result<Cases<Symbol<'r>>> {
        let (builtin, args) = match (builtin, args) {
            (Builtin::Floor, [root]) if root.op == Op::Builtin(Builtin::Sqrt) => (Builtin::Isqrt, &root.args[..]),
            (Builtin::Sqrt | Builtin::Root | Builtin::Scan, _) => return Err(self.refusal()),
            _ => (builtin, args),
        };
        let args = match (builtin, args) {
            (Builtin::Any | Builtin::All | Builtin::Mex | Builtin::Min | Builtin::Max, [collection]) => {
                self.collection(collection, scope)?.into_iter().map(|(guard, it)| (guard, vec![it])).collect()
            }
            _ => self.values(args, scope)?,
        };
        self.each(args, |this, args| match this.evaluated(&Op::Builtin(builtin), &args)? {
            Some(result) => Ok(result),
            None => this.function(builtin, &args),
        })
    }

    fn function(&mut self, builtin: Builtin, args: &[Symbol<'r>]) -> Result<Cases<Symbol<'r>>> {
        match (builtin, args) {
            (Builtin::Floor | Builtin::Ceil, [tally @ Symbol::Tally(_)]) => Ok(only(tally.clone())),
            (Builtin::Floor, [number]) => self.map_numbers(number, |this, term| this.floor(&term)),
            (Builtin::Ceil, [number]) => self.map_numbers(number, |this, term| this.ceil(&term)),
            (Builtin::Abs, [number]) => {
                let magnitudes = self.with_numbers(number, |this, term| Ok(this.magnitudes(&term)))?;
                Ok(magnitudes.into_iter().map(|(guard, term)| (guard, Symbol::Number(term))).collect())
            }
            (Builtin::Isqrt, [Symbol::Square(factor, root)]) => self.square_root(factor, root),
            (Builtin::Min | Builtin::Max, [Symbol::Tuple(items)]) => self.extreme(items, builtin == Builtin::Min),
            (Builtin::Min | Builtin::Max, [collection]) => self.extreme_member(collection, builtin == Builtin::Min),
            (Builtin::Min | Builtin::Max, several) => self.extreme(several, builtin == Builtin::Min),
            (Builtin::Mex, [collection]) => self.mex(collection),
            (Builtin::Any | Builtin::All, [collection]) => {
                let (members, is_any) = (self.finite_members(collection)?, builtin == Builtin::Any);
                let negated_for_all = |claim: Claim| if is_any { claim } else { !claim };
                let is_decided = self.some(members, |this, member| this.is_true(member).map(negated_for_all))?;
                Ok(only(Symbol::Truth(negated_for_all(is_decided))))
            }
            (Builtin::Len, [Symbol::Tuple(items)]) => Ok(only(Symbol::int(Int::from_usize(items.len())))),
            (Builtin::Places, [Symbol::Tuple(items)]) => {
                let zeros = Symbol::Tuple(items.iter().map(|_| Symbol::int(Int::ZERO)).collect());
                self.evaluated(&Op::Builtin(builtin), &[zeros])?.ok_or_else(|| self.refusal())
            }
            (Builtin::Sum | Builtin::Nimsum, [Symbol::Tuple(items)]) => {
                let op = if builtin == Builtin::Sum { Binary::Add } else { Binary::Xor };
                items.iter().try_fold(only(Symbol::int(Int::ZERO)), |total, item| {
                    self.each(total, |this, total| this.binary(op, &total, item)).map(merged)
                })
            }
            (Builtin::Reversed, [Symbol::Tuple(items)]) => {
                Ok(only(Symbol::Tuple(items.iter().rev().cloned().collect())))
            }
            (Builtin::Sorted, [Symbol::Tuple(items)]) => {
                let terms = self.all_numbers(items)?;
                let sorted = self.each(terms, |this, terms| this.sorted(&terms))?.into_iter();
                Ok(sorted
                    .map(|(guard, it)| (guard, Symbol::Tuple(it.into_iter().map(Symbol::Number).collect())))
                    .collect())
            }
            (Builtin::Replace, [Symbol::Tuple(items), index, item]) if item.is_number() => {
                self.replace(items, index, item)
            }
            (Builtin::Fibonacci | Builtin::Powers, [whole @ .., bound]) if builtin.accepts(whole.len()) => {
                let whole = self.evaluated(&Op::Builtin(builtin), whole)?.ok_or_else(|| self.refusal())?;
                self.each(whole, |this, whole| this.up_to(&whole, bound))
            }
            _ => self.on_digits(builtin, args),
        }
    }

    fn on_digits(&mut self, builtin: Builtin, args: &[Symbol<'r>]) -> Result<Cases<Symbol<'r>>> {
        let given = args.get(1).map_or(Some(Numeration::in_base(10)), |base| Numeration::base(base.as_int()?));
        let numeration = match (builtin, args) {
            (Builtin::Len, [Symbol::Digits(number, numeration @ Numeration::ZECKENDORF)])
            | (Builtin::Sum, [Symbol::Digits(number, numeration @ Numeration::Base(_))]) => {
                return self.tally(Counted::DigitSum, *numeration, *number, 0).map(only);
            }
            (Builtin::Len, [Symbol::Digits(number, base)]) => {
                return self.tally(Counted::Length, *base, *number, 0).map(only);
            }
            (Builtin::Popcount, _) => Some(Numeration::BINARY),
            (Builtin::Zeckendorf, _) => Some(Numeration::ZECKENDORF),
            (Builtin::Digits | Builtin::Valuation | Builtin::Ilog, _) => given,
            _ => None,
        };
        let numeration = numeration.ok_or_else(|| self.refusal())?;
        self.needs(numeration)?;
        let numbers = self.with_numbers(&args[0], |this, term| match builtin {
            Builtin::Valuation => Ok(this.magnitudes(&term)),
            Builtin::Ilog => {
                this.fault(this.less(&term, &Int::ONE.into()));
                this.floor(&term).map(only)
            }
            _ => Ok(only(term)),
        })?;
        self.each(numbers, |this, term| {
            let number = this.natural(&term)?;
            Ok(only(match builtin {
                Builtin::Popcount => this.tally(Counted::DigitSum, numeration, number, 0)?,
                Builtin::Valuation => this.tally(Counted::TrailingZeros, numeration, number, 0)?,
                Builtin::Ilog => this.tally(Counted::Length, numeration, number, -1)?,
                _ => Symbol::Digits(number, numeration),
            }))
        })
    }

    fn beats(&mut self, a: &Symbol<'r>, b: &Symbol<'r>, is_least: bool) -> Result<Claim> {
        if is_least { self.precedes(a, b) } else { self.precedes(b, a) }
    }

    fn extreme(&mut self, items: &[Symbol<'r>], is_least: bool) -> Result<Cases<Symbol<'r>>> {
        let Some((first, others)) = items.split_first() else {
            self.fault(Claim::truth(true));
            return Ok(Vec::new());
        };
        others.iter().try_fold(only(first.clone()), |best, item| {
            let better = self.each(best, |this, best| {
                let is_better = this.beats(item, &best, is_least)?;
                Ok(vec![(is_better.clone(), item.clone()), (!is_better, best)])
            });
            better.map(merged)
        })
    }

    /// The least or the greatest member, which must be a whole number from 0 up.
    pub(super) fn extreme_member(&mut self, collection: &Symbol<'r>, is_least: bool) -> Result<Cases<Symbol<'r>>> {
        let members = self.finite_members(collection)?;
        let best = self.defined(None, |this, best| {
            let best = Symbol::Number(best.into());
            let is_beaten = this.some(members.clone(), |this, member| this.beats(member, &best, is_least))?;
            Ok(this.some(members, |this, member| this.same(member, &best))? & !is_beaten)
        })?;
        self.fault(!self.is_defined(best));
        Ok(only(Symbol::Number(best.into())))
    }

    fn mex(&mut self, collection: &Symbol<'r>) -> Result<Cases<Symbol<'r>>> {
        let members = self.finite_members(collection)?;
        let mex = self.defined(None, |this, mex| {
            let lower = this.fresh(None);
            let mut has = |var| this.some(members.clone(), |this, it| this.same(it, &Symbol::Number(Term::from(var))));
            let (has_it, has_lower) = (has(mex)?, has(lower)?);
            Ok(!has_it & !(Claim::less(lower, mex) & !has_lower).for_some(&[lower]))
        })?;
        Ok(only(Symbol::Number(mex.into())))
    }
}
