//! Sets and loops. A set is kept as it was written, and each use of it ranges over variables of
//! its own.

use std::rc::Rc;
use std::sync::Arc;

use super::digits::is_place;
use super::{CASES, Cases, Scope, Symbol, Term, Translator, only};
use crate::automata::{Claim, Counted, Numeration, Shape, Var};
use crate::base::Result;
use crate::number::{Int, Interval, Sequence};
use crate::rules::syntax::{Binary, Expr, Form, Op, Pattern};
use crate::rules::{self, Endless, Value};

/// A constant set of up to this many numbers is taken member by member, so that each can be a
/// factor or an index.
const UNROLLED: i64 = 5;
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

/// The value is a member for all values of `vars` that meet the guard.
#[derive(Clone)]
pub(in super::super) struct Member<'r> {
    pub vars: Vec<Var>,
    pub guard: Claim,
    pub value: Symbol<'r>,
    /// If not, it only may be a member.
    pub is_sure: bool,
}

impl<'r> Member<'r> {
    fn new(vars: Vec<Var>, guard: Claim, value: Symbol<'r>) -> Self {
        Member { vars, guard, value, is_sure: true }
    }

    fn of_cases(cases: Cases<Symbol<'r>>) -> Vec<Self> {
        cases.into_iter().map(|(guard, value)| Member::new(Vec::new(), guard, value)).collect()
    }

    fn all(values: impl Iterator<Item = Symbol<'r>>) -> Vec<Self> {
        Member::of_cases(values.flat_map(only).collect())
    }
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
fn is_endless(collection: &Symbol) -> bool {
    let Symbol::Set(set) = collection else { return false };
    match &**set {
        Set::Sequence(_) => true,
        Set::Items { is_endless, .. } => *is_endless,
        Set::Combined(_, left, right) => is_endless(left) || is_endless(right),
        _ => false,
    }
}

/// The base that the body raises to the power of this variable, if it does.
fn base_raised_to(body: &Expr, variable: usize) -> Option<Numeration> {
    let base = |expr: &Expr| match expr.parts() {
        (_, [_, exponent]) if !exponent.any(&|it| it.op == Op::Local(variable)) => None,
        (Op::Binary(Binary::Power), [base, _]) => Numeration::base(base.as_int()?),
        (Op::Binary(Binary::ShiftLeft), [factor, _]) => factor.as_int().map(|_| Numeration::BINARY),
        _ => None,
    };
    body.find(&|expr| base(expr).is_some()).and_then(base)
}

impl<'r> Translator<'r> {
    /// What a move's statement leaves: the values under its clauses, and the members of the sets among them.
    pub fn results(&mut self, body: &'r Expr, scope: &Scope<'r>) -> Result<Vec<Member<'r>>> {
        let values = self.written(body, scope)?;
        self.at(body.span, |this| match values.iter().any(|member| is_endless(&member.value)) {
            true => Err(this.refusal()),
            false => this.flattened(values),
        })
    }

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

    /// The scope inside a `for` clause.
    pub(super) fn bound(&self, pattern: &Pattern, member: Symbol<'r>, scope: &Scope<'r>) -> Result<Vec<Symbol<'r>>> {
        match (pattern.form, &member) {
            (Form::Single, _) | (Form::Starred, Symbol::Tuple(_)) => Ok([scope, &[member]].concat()),
            (Form::Fixed, Symbol::Tuple(items)) if items.len() == pattern.names.len() => Ok([scope, items].concat()),
            _ => Err(self.refusal()),
        }
    }

    /// Carries on from each member.
    fn nested(
        &mut self,
        members: Vec<Member<'r>>,
        mut next: impl FnMut(&mut Self, Symbol<'r>) -> Result<Vec<Member<'r>>>,
    ) -> Result<Vec<Member<'r>>> {
        let mut all = Vec::new();
        for Member { vars, guard, value, is_sure } in members.into_iter().filter(|member| !member.guard.is(false)) {
            let inner = self.under(&guard, |this| this.at(this.span, |this| next(this, value)))?;
            all.extend(inner.into_iter().filter(|inner| !inner.guard.is(false)).map(|inner| Member {
                vars: [&vars[..], &inner.vars].concat(),
                guard: guard.clone() & inner.guard,
                value: inner.value,
                is_sure: is_sure && inner.is_sure,
            }));
            if all.len() > CASES {
                return Err(self.refusal());
            }
        }
        Ok(all)
    }

    fn all_written(&mut self, items: &'r [Expr], scope: &Scope<'r>) -> Result<Vec<Member<'r>>> {
        Ok(items.iter().map(|item| self.written(item, scope)).collect::<Result<Vec<_>>>()?.concat())
    }

    /// The values of one item, under its clauses.
    fn written(&mut self, item: &'r Expr, scope: &Scope<'r>) -> Result<Vec<Member<'r>>> {
        self.at(item.span, |this| match item.parts() {
            (Op::For(pattern), [collection, body]) => {
                let members = this.members_of(collection, scope, base_raised_to(body, scope.len()))?;
                this.nested(members, |this, member| {
                    let inner = this.bound(pattern, member, scope)?;
                    this.written(body, &inner)
                })
            }
            (Op::When, [condition, body]) => {
                let passing = Member::new(Vec::new(), this.holds(condition, scope)?, Symbol::int(Int::ONE));
                this.nested(vec![passing], |this, _| this.written(body, scope))
            }
            (Op::Where(_), [value, body]) => {
                let values = Member::of_cases(this.value(value, scope)?);
                this.nested(values, |this, value| this.written(body, &[scope, &[value]].concat()))
            }
            (Op::Star, [collection]) => this.members_of(collection, scope, None),
            _ => this.value(item, scope).map(Member::of_cases),
        })
    }

    fn flattened(&mut self, values: Vec<Member<'r>>) -> Result<Vec<Member<'r>>> {
        self.nested(values, |this, value| match value {
            Symbol::Set(_) => this.members(&value),
            _ => Ok(Member::of_cases(only(value))),
        })
    }

    /// The members that a loop runs over. With a base, they are wanted as its exponents.
    fn members_of(&mut self, expr: &'r Expr, scope: &Scope<'r>, base: Option<Numeration>) -> Result<Vec<Member<'r>>> {
        let collections = Member::of_cases(self.collection(expr, scope)?);
        self.at(expr.span, |this| {
            this.nested(collections, |this, collection| {
                let exponents = base.map(|base| this.exponents(&collection, base)).transpose()?.flatten();
                exponents.map_or_else(|| this.finite_members(&collection), Ok)
            })
        })
    }

    pub(super) fn finite_members(&mut self, collection: &Symbol<'r>) -> Result<Vec<Member<'r>>> {
        if is_endless(collection) { Err(self.refusal()) } else { self.members(collection) }
    }

    fn members(&mut self, collection: &Symbol<'r>) -> Result<Vec<Member<'r>>> {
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
            Sequence::Fibonacci => Some((Numeration::Zeckendorf, 1)),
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
        let Numeration::Base(base) = numeration else {
            let term = self.fresh(None);
            let guard = self.closed(Claim::shape(Shape::Place, &[number, term]));
            return vec![Member::new(vec![term], guard, Symbol::Number(term.into()))];
        };
        let has = |digit: u8| self.closed(Claim::shape(Shape::HasDigit(digit.into()), &[number]));
        Member::of_cases((0..base).map(|digit| (has(digit), Symbol::int(Int::new(digit.into())))).collect())
    }

    /// A range from 0 or more, each member as the logarithm of a power of the base.
    fn exponents(&mut self, range: &Symbol<'r>, base: Numeration) -> Result<Option<Vec<Member<'r>>>> {
        let Symbol::Set(set) = range else { return Ok(None) };
        let (first, last) = match &**set {
            Set::Range(first, last) => (first.clone(), last.clone()),
            Set::Constant(set) => match set.as_numbers().map(|numbers| numbers.intervals()) {
                Some([all @ Interval { first, last }]) if all.len() > UNROLLED => {
                    (Symbol::int(first.clone()), Symbol::int(last.clone()))
                }
                _ => return Ok(None),
            },
            _ => return Ok(None),
        };
        if first.as_int().is_none_or(Int::is_negative) {
            return Ok(None);
        }
        let power = self.fresh(None);
        let exponent = self.tally(Counted::Length, base, power, -1)?;
        let guard = is_place(power) & !self.precedes(&exponent, &first)?;
        let member = |more: Claim, is_sure| Member {
            is_sure,
            ..Member::new(vec![power], guard.clone() & more, exponent.clone())
        };
        Ok(Some(match &last {
            // An exponent is less than its power. The greater powers may or may not be in range.
            Symbol::Number(last) if !last.is_constant() => {
                let is_small = self.at_most(&Term::from(power).offset(-1), last);
                vec![member(is_small.clone(), true), member(!is_small, false)]
            }
            _ => vec![member(!self.precedes(&last, &exponent)?, true)],
        }))
    }

    /// Whether some member passes the test.
    pub(super) fn some(
        &mut self,
        members: Vec<Member<'r>>,
        mut test: impl FnMut(&mut Self, &Symbol<'r>) -> Result<Claim>,
    ) -> Result<Claim> {
        let passing = self.nested(members, |this, value| Ok(Member::of_cases(vec![(test(this, &value)?, value)])))?;
        let (sure, unsure): (Vec<_>, _) = passing.into_iter().partition(|member| member.is_sure);
        unsure.into_iter().for_each(|member| self.fault(member.guard));
        Ok(Claim::any(sure.into_iter().map(|member| member.guard.for_some(&member.vars))))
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
