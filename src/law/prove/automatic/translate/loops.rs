//! Clauses. A loop is not run: its variable becomes an unknown, under a guard that keeps it in range.

use super::digits::is_place;
use super::sets::{UNROLLED, is_endless};
use super::{CASES, Cases, Scope, Set, Symbol, Term, Translator, only};
use crate::automata::{Claim, Counted, Numeration, Var};
use crate::base::Result;
use crate::number::{Int, Interval};
use crate::rules::syntax::{Binary, Expr, Form, Op, Pattern};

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
    pub(super) fn new(vars: Vec<Var>, guard: Claim, value: Symbol<'r>) -> Self {
        Member { vars, guard, value, is_sure: true }
    }

    pub(super) fn of_cases(cases: Cases<Symbol<'r>>) -> Vec<Self> {
        cases.into_iter().map(|(guard, value)| Member::new(Vec::new(), guard, value)).collect()
    }

    pub(super) fn all(values: impl Iterator<Item = Symbol<'r>>) -> Vec<Self> {
        Member::of_cases(values.flat_map(only).collect())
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

    /// The scope inside a `for` clause.
    pub(super) fn bound(&self, pattern: &Pattern, member: Symbol<'r>, scope: &Scope<'r>) -> Result<Vec<Symbol<'r>>> {
        match (pattern.form, &member) {
            (Form::Single, _) | (Form::Starred, Symbol::Tuple(_)) => Ok([scope, &[member]].concat()),
            (Form::Fixed, Symbol::Tuple(items)) if items.len() == pattern.names.len() => Ok([scope, items].concat()),
            _ => Err(self.refusal()),
        }
    }

    /// Carries on from each member.
    pub(super) fn nested(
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

    pub(super) fn all_written(&mut self, items: &'r [Expr], scope: &Scope<'r>) -> Result<Vec<Member<'r>>> {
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

    pub(super) fn flattened(&mut self, values: Vec<Member<'r>>) -> Result<Vec<Member<'r>>> {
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
}
