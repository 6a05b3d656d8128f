//! Sets. A set is kept as it was written, and each use of it ranges over variables of its own.

use std::rc::Rc;
use std::sync::Arc;

use super::digits::is_place;
use super::{CASES, Cases, Member, Scope, Symbol, Term, Translator, only};
use crate::automata::{Claim, Counted, Numeration, Shape, Var};
use crate::base::Result;
use crate::number::{Int, Sequence};
use crate::rules::syntax::{Binary, Expr, Op};
use crate::rules::{self, Endless, Value};

/// A constant set of up to this many numbers is taken member by member, so that each can be a
/// factor or an index.
pub(super) const UNROLLED: i64 = 5;
/// The most ranges of a constant set.
const RANGES: usize = 1 << 10;

pub(in super::super) enum Set<'r> {
    Constant(Arc<rules::Set>),
    Sequence(Sequence),
    /// Both ends are included, and may be fractions.
    Range(Symbol<'r>, Symbol<'r>),
    /// The items between braces, or those of a tuple whose order does not matter.
    Items {
        items: &'r [Expr],
        scope: Vec<Symbol<'r>>,
        is_endless: bool,
    },
    UpTo(Symbol<'r>, Term),
    Combined(Binary, Symbol<'r>, Symbol<'r>),
    /// What is left of a heap after taking each amount.
    Taken(Symbol<'r>, Term),
}

impl<'r> From<Set<'r>> for Symbol<'r> {
    fn from(set: Set<'r>) -> Self {
        Symbol::Set(Rc::new(set))
    }
}

impl<'r> Set<'r> {
    pub(super) fn of_endless(set: &Endless) -> Symbol<'r> {
        Symbol::from(match set {
            Endless::Sequence(sequence) => Set::Sequence(sequence.clone()),
            Endless::Finite(set) => Set::Constant(Arc::clone(set)),
            Endless::Combined(op, left, right) => Set::Combined(*op, Set::of_endless(left), Set::of_endless(right)),
        })
    }

    pub(super) fn as_value(&self) -> Option<Value> {
        if let Set::Constant(set) = self { Some(Value::Set(Arc::clone(set))) } else { None }
    }
}

/// Whether the evaluator may refuse to list it.
pub(super) fn is_endless(collection: &Symbol) -> bool {
    let Symbol::Set(set) = collection else { return false };
    match &**set {
        Set::Sequence(_) => true,
        Set::Items { is_endless, .. } => *is_endless,
        Set::Combined(_, left, right) => is_endless(left) || is_endless(right),
        _ => false,
    }
}

impl<'r> Translator<'r> {
    /// The set of these items. Where they are not `in_braces`, no set may be among them.
    pub(super) fn set(&mut self, items: &'r [Expr], scope: &Scope<'r>, in_braces: bool) -> Result<Symbol<'r>> {
        // Its faults count even if it is never used.
        let values = self.all_written(items, scope)?;
        if !in_braces && values.iter().any(|member| matches!(member.value, Symbol::Set(_) | Symbol::Sum(_))) {
            return Err(self.refusal());
        }
        let is_endless = values.iter().any(|member| is_endless(&member.value));
        Ok(Set::Items { items, scope: scope.to_vec(), is_endless }.into())
    }

    /// The value of an expression of which only the members matter, not their order or number.
    pub(super) fn collection(&mut self, expr: &'r Expr, scope: &Scope<'r>) -> Result<Cases<Symbol<'r>>> {
        match expr.parts() {
            (Op::Tuple, items) if items.iter().any(Expr::is_clause) => {
                self.at(expr.span, |this| this.set(items, scope, false)).map(only)
            }
            _ => self.value(expr, scope),
        }
    }

    pub(super) fn range(
        &mut self,
        first: &Symbol<'r>,
        end: &Symbol<'r>,
        includes_end: bool,
    ) -> Result<Cases<Symbol<'r>>> {
        let lasts = match end {
            _ if includes_end => only(end.clone()),
            Symbol::Tally(_) => self.binary(Binary::Subtract, end, &Symbol::int(Int::ONE))?,
            _ => self.map_numbers(end, |this, end| Ok(this.ceil(&end)?.offset(-1)))?,
        };
        self.with_numbers(first, |this, first| {
            this.each(lasts.clone(), |this, last| match last {
                Symbol::Number(_) | Symbol::Truth(_) | Symbol::Tally(_) => {
                    Ok(only(Set::Range(Symbol::Number(first.clone()), last).into()))
                }
                _ => Err(this.refusal()),
            })
        })
    }

    pub(super) fn up_to(&mut self, collection: &Symbol<'r>, bound: &Symbol<'r>) -> Result<Cases<Symbol<'r>>> {
        self.with_numbers(bound, |_, bound| Ok(only(Set::UpTo(collection.clone(), bound).into())))
    }

    pub(super) fn take(&mut self, amount: &Symbol<'r>, heap: &Symbol<'r>) -> Result<Cases<Symbol<'r>>> {
        if amount.is_number() {
            return self.binary(Binary::Subtract, heap, amount);
        }
        self.with_numbers(heap, |_, heap| Ok(only(Set::Taken(amount.clone(), heap).into())))
    }

    pub(super) fn finite_members(&mut self, collection: &Symbol<'r>) -> Result<Vec<Member<'r>>> {
        if is_endless(collection) { Err(self.refusal()) } else { self.members(collection) }
    }

    pub(super) fn members(&mut self, collection: &Symbol<'r>) -> Result<Vec<Member<'r>>> {
        let set = match collection {
            Symbol::Tuple(items) => return Ok(Member::all(items.iter().cloned())),
            Symbol::Digits(number, numeration) => return Ok(self.digits(*number, *numeration)),
            Symbol::Set(set) => set,
            _ => return Err(self.refusal()),
        };
        self.at(self.span, |this| match &**set {
            Set::Constant(set) => this.constant_members(set),
            Set::Sequence(sequence) => this.sequence(sequence).map(|member| vec![member]),
            Set::Range(first, last) => {
                let ends = this.all_numbers(&[first.clone(), last.clone()])?;
                let members = ends.into_iter().flat_map(|(guard, ends)| this.between(&guard, &ends[0], &ends[1]));
                Ok(members.collect())
            }
            Set::Items { items, scope, .. } => {
                let values = this.all_written(items, scope)?;
                this.flattened(values)
            }
            Set::UpTo(collection, bound) => {
                this.map_members(collection, |this, term| (!this.is_whole(&term) | this.at_most(&term, bound), term))
            }
            // Amounts above the heap leave a negative one, which is no move.
            Set::Taken(amounts, heap) => {
                this.map_members(amounts, |_, amount| (Claim::truth(true), heap.minus(&amount)))
            }
            Set::Combined(Binary::Or, left, right) => Ok([this.members(left)?, this.members(right)?].concat()),
            Set::Combined(op, left, right) => {
                let members = this.members(left)?;
                this.nested(members, |this, value| {
                    let is_shared = this.contains(right, &value)?;
                    Ok(Member::of_cases(vec![(if *op == Binary::And { is_shared } else { !is_shared }, value)]))
                })
            }
        })
    }

    /// For each number of a collection, a further guard and what becomes of it.
    fn map_members(
        &mut self,
        collection: &Symbol<'r>,
        map: impl Fn(&Self, Term) -> (Claim, Term),
    ) -> Result<Vec<Member<'r>>> {
        let members = self.members(collection)?;
        self.nested(members, |this, value| {
            let mapped = this.with_numbers(&value, |this, term| Ok(vec![map(this, term)]))?;
            Ok(Member::of_cases(mapped.into_iter().map(|(guard, term)| (guard, Symbol::Number(term))).collect()))
        })
    }

    fn constant_members(&mut self, set: &rules::Set) -> Result<Vec<Member<'r>>> {
        let numbers = set.numbers();
        if numbers.intervals().len() + set.others().len() > RANGES {
            return Err(self.refusal());
        }
        let Some((first, last)) = numbers.first().zip(numbers.last()).filter(|_| numbers.len() > UNROLLED) else {
            return Ok(Member::all(set.iter().map(|member| Symbol::of(&member))));
        };
        let lift = first.clone().min(Int::ZERO);
        let var = self.fresh(Some(last - &lift));
        let member = Term::from(var).plus(&lift.into());
        // The guard is what bounds the variable, so it must not lean on that bound.
        let mut members = vec![Member::new(vec![var], Claim::among(&member.top, numbers), Symbol::Number(member))];
        members.extend(Member::all(set.others().iter().map(Symbol::of)));
        Ok(members)
    }

    fn between(&mut self, guard: &Claim, first: &Term, last: &Term) -> Vec<Member<'r>> {
        // From a lower bound up, or else from 0 up and from -1 down.
        let (lift, most) = (self.least(first).map(|least| least.min(Int::ZERO)), self.most(last));
        let mut members = Vec::new();
        for goes_down in [false, true].into_iter().take(if lift.is_some() { 1 } else { 2 }) {
            let (var, lift) = (self.fresh(None), lift.clone().unwrap_or(Int::ZERO));
            let member = if goes_down {
                Term::from(var).negated().offset(-1)
            } else {
                Term::from(var).plus(&lift.clone().into())
            };
            let guard = guard.clone() & self.at_most(first, &member) & self.at_most(&member, last);
            // Only now, since the guard must not lean on the bound that it gives.
            self.variables
                .last_mut()
                .into_iter()
                .for_each(|it| it.most = most.as_ref().filter(|_| !goes_down).map(|it| it - &lift));
            members.push(Member::new(vec![var], guard, Symbol::Number(member)));
        }
        members
    }

    fn sequence(&mut self, sequence: &Sequence) -> Result<Member<'r>> {
        let root = match sequence {
            Sequence::Fibonacci => Some((Numeration::ZECKENDORF, 1)),
            Sequence::Powers(base) if Numeration::base(base).is_some_and(|it| Some(it) == self.numeration) => {
                self.numeration.zip(Some(1))
            }
            Sequence::Powers(base) => Numeration::root_of(base),
            _ => None,
        };
        let (numeration, modulus) = root.ok_or_else(|| self.refusal())?;
        self.needs(numeration)?;
        let var = self.fresh(None);
        let in_step = Claim::shape(Shape::CountModulo { counted: Counted::TrailingZeros, residue: 0, modulus }, &[var]);
        Ok(Member::new(vec![var], is_place(var) & in_step, Symbol::Number(var.into())))
    }

    fn digits(&mut self, number: Var, numeration: Numeration) -> Vec<Member<'r>> {
        let Numeration::Base(_) = numeration else {
            let term = self.fresh(None);
            let guard = self.closed(Claim::shape(Shape::Place, &[number, term]));
            return vec![Member::new(vec![term], guard, Symbol::Number(term.into()))];
        };
        let base = numeration.radix() as u8;
        let has = |digit: u8| self.closed(Claim::shape(Shape::HasDigit(digit.into()), &[number]));
        Member::of_cases((0..base).map(|digit| (has(digit), Symbol::int(Int::new(digit.into())))).collect())
    }

    pub(super) fn contains(&mut self, collection: &Symbol<'r>, member: &Symbol<'r>) -> Result<Claim> {
        match (if let Symbol::Set(set) = collection { Some(&**set) } else { None }, member) {
            (_, Symbol::Set(_)) => Err(self.refusal()),
            (Some(Set::Constant(set)), Symbol::Number(term)) if set.others().is_empty() => {
                let is_small = set.numbers().intervals().len() <= RANGES;
                if is_small { Ok(self.is_among(term, set.numbers())) } else { Err(self.refusal()) }
            }
            (Some(Set::Constant(set)), Symbol::Tally(_)) if set.len() <= CASES as i64 => {
                self.some(Member::all(set.iter().map(|it| Symbol::of(&it))), |this, it| this.same(it, member))
            }
            (Some(Set::Range(first, last)), Symbol::Number(term)) => {
                Ok(self.is_whole(term) & !self.precedes(member, first)? & !self.precedes(last, member)?)
            }
            _ => {
                let members = self.members(collection)?;
                self.some(members, |this, other| this.same(other, member))
            }
        }
    }
}
