//! Tuples and sums, whose items must be known in number.

use rustc_hash::FxHashMap;

use super::{Cases, Scope, Symbol, Term, Translator, only};
use crate::automata::{Claim, Numeration};
use crate::base::Result;
use crate::number::{Int, IntSet, Interval};
use crate::rules::syntax::{Expr, Op};

/// The most items of a tuple or a sum that is built, or of a constant set that is listed.
const ITEMS: usize = 64;

impl<'r> Symbol<'r> {
    /// Inner sums are flattened. A negative count leaves a negative heap, which is as illegal.
    pub(super) fn sum(parts: impl IntoIterator<Item = (Symbol<'r>, Int)>) -> Self {
        let flattened = |(part, copies): (Symbol<'r>, Int)| match part {
            _ if copies.is_zero() => Vec::new(),
            _ if copies.is_negative() => vec![(Symbol::int(Int::new(-1)), Int::ONE)],
            Symbol::Sum(inner) => inner.into_iter().map(|(part, more)| (part, more * &copies)).collect(),
            _ => vec![(part, copies)],
        };
        Symbol::Sum(parts.into_iter().flat_map(flattened).collect())
    }
}

impl<'r> Translator<'r> {
    pub(super) fn tuple(&mut self, items: &'r [Expr], scope: &Scope<'r>) -> Result<Cases<Symbol<'r>>> {
        let items = self.joined(items, |this, item| this.items(item, scope))?;
        let is_item = |item: &Symbol| {
            item.is_number() || matches!(item, Symbol::Tuple(inner) if inner.iter().all(Symbol::is_number))
        };
        self.each(items, |this, items| match items.iter().all(is_item) {
            true => Ok(only(Symbol::Tuple(items.into()))),
            false => Err(this.refusal()),
        })
    }

    pub(super) fn sum(&mut self, items: &'r [Expr], scope: &Scope<'r>) -> Result<Cases<Symbol<'r>>> {
        let items = self.joined(items, |this, item| this.items(item, scope))?;
        let parts = self.each(items, |this, items| this.joined(items, |this, item| this.parts(item)))?;
        Ok(parts
            .into_iter()
            .map(|(guard, parts)| (guard, Symbol::sum(parts.into_iter().map(|it| (it, Int::ONE)))))
            .collect())
    }

    /// A set in a sum gives one part for each member.
    fn parts(&mut self, item: Symbol<'r>) -> Result<Cases<Vec<Symbol<'r>>>> {
        if matches!(item, Symbol::Set(_)) { self.listed(&item) } else { Ok(only(vec![item])) }
    }

    /// The lists that `list` gives for the sources, one after another.
    fn joined<S>(
        &mut self,
        sources: impl IntoIterator<Item = S>,
        mut list: impl FnMut(&mut Self, S) -> Result<Cases<Vec<Symbol<'r>>>>,
    ) -> Result<Cases<Vec<Symbol<'r>>>> {
        let lists = sources.into_iter().map(|source| list(self, source)).collect::<Result<_>>()?;
        let joined: Cases<Vec<Symbol>> =
            self.together(lists)?.into_iter().map(|(guard, it)| (guard, it.concat())).collect();
        if joined.iter().any(|(_, items)| items.len() > ITEMS) { Err(self.refusal()) } else { Ok(joined) }
    }

    /// The values of one item between brackets, in order.
    fn items(&mut self, item: &'r Expr, scope: &Scope<'r>) -> Result<Cases<Vec<Symbol<'r>>>> {
        self.at(item.span, |this| match item.parts() {
            (Op::For(pattern), [collection, body]) => {
                let members = this.list(collection, scope)?;
                this.each(members, |this, members| {
                    this.joined(members, |this, member| {
                        let inner = this.bound(pattern, member, scope)?;
                        this.items(body, &inner)
                    })
                })
            }
            (Op::When, [condition, body]) => {
                let holds = this.holds(condition, scope)?;
                let branches = vec![(holds.clone(), true), (!holds, false)];
                this.each(branches, |this, holds| if holds { this.items(body, scope) } else { Ok(only(Vec::new())) })
            }
            (Op::Where(_), [value, body]) => {
                let values = this.value(value, scope)?;
                this.each(values, |this, value| this.items(body, &[scope, &[value]].concat()))
            }
            (Op::Star, [collection]) => this.list(collection, scope),
            (Op::Copies, [count, part]) => {
                let (counts, parts) = (this.value(count, scope)?, this.value(part, scope)?);
                let counts =
                    this.each(counts, |this, count| this.with_numbers(&count, |this, it| this.constants(&it)))?;
                let parts = this.each(parts, Self::parts)?;
                this.each(counts, |this, count| {
                    this.each(parts.clone(), |this, parts| match parts.is_empty() {
                        true => Err(this.refusal()),
                        false => Ok(only(vec![Symbol::sum(parts.into_iter().map(|part| (part, count.clone())))])),
                    })
                })
            }
            _ => Ok(this.value(item, scope)?.into_iter().map(|(guard, value)| (guard, vec![value])).collect()),
        })
    }

    fn list(&mut self, collection: &'r Expr, scope: &Scope<'r>) -> Result<Cases<Vec<Symbol<'r>>>> {
        let collections = self.value(collection, scope)?;
        self.each(collections, |this, collection| this.listed(&collection))
    }

    /// The members of a tuple or a constant set, in order.
    pub(super) fn listed(&mut self, collection: &Symbol<'r>) -> Result<Cases<Vec<Symbol<'r>>>> {
        if let Symbol::Tuple(items) = collection {
            return Ok(only(items.to_vec()));
        }
        let value = collection.as_value().ok_or_else(|| self.refusal())?;
        let members: Vec<Symbol> =
            value.members().map_err(|_| self.refusal())?.take(ITEMS + 1).map(|it| Symbol::of(&it)).collect();
        if members.len() > ITEMS { Err(self.refusal()) } else { Ok(only(members)) }
    }

    pub(super) fn index(&mut self, tuple: &Symbol<'r>, index: &Symbol<'r>) -> Result<Cases<Symbol<'r>>> {
        match (tuple, index.as_int().and_then(Int::word)) {
            (Symbol::Tuple(items), _) => self.with_numbers(index, |this, index| this.item(items, &index)),
            (Symbol::Digits(_, Numeration::ZECKENDORF), Some(end @ (0 | -1))) => self.extreme_member(tuple, end == 0),
            _ => Err(self.refusal()),
        }
    }

    /// One case for each distinct item, so that a long table of few values stays cheap.
    fn item(&mut self, items: &[Symbol<'r>], index: &Term) -> Result<Cases<Symbol<'r>>> {
        let (index, length) = (self.whole(index), Int::from_usize(items.len()));
        let valid = Interval::new(-&length, &length - 1);
        self.fault(!self.is_among(&index, &valid.clone().into()));
        let (least, most) = (self.least(&index), self.most(&index));
        let possible = Interval::new(least.unwrap_or(valid.first.clone()), most.unwrap_or(valid.last.clone()));
        let (mut groups, mut places): (Vec<(Vec<Interval>, &Symbol)>, _) = (Vec::new(), FxHashMap::default());
        for at in valid.intersection(&possible).iter() {
            self.evaluator.budget.spend(64)?;
            let item = &items[at.mod_floor(&length).saturating_u64() as usize];
            let place = item.as_int().map_or(groups.len(), |number| *places.entry(number).or_insert(groups.len()));
            if place == groups.len() {
                groups.push((Vec::new(), item));
            }
            groups[place].0.push(Interval::point(at));
        }
        let case =
            |(at, item): (Vec<Interval>, &Symbol<'r>)| (self.is_among(&index, &IntSet::from_iter(at)), item.clone());
        Ok(groups.into_iter().map(case).collect())
    }

    pub(super) fn is_among(&self, term: &Term, numbers: &IntSet) -> Claim {
        let (least, most) = (self.least(term), self.most(term));
        let within = |Interval { first, last }: &Interval| match (&least, &most) {
            (Some(least), Some(most)) if term.is_whole && first <= least && most <= last => Claim::truth(true),
            _ => Claim::between(first * &term.under, term.top.clone(), last * &term.under),
        };
        self.is_whole(term) & self.closed(Claim::any(numbers.intervals().iter().map(within)))
    }

    fn small_indices(&mut self, index: &Symbol<'r>) -> Result<Cases<Int>> {
        self.with_numbers(index, |this, index| this.constants(&index))
    }

    pub(super) fn slice(
        &mut self,
        items: &[Symbol<'r>],
        start: &Symbol<'r>,
        end: &Symbol<'r>,
    ) -> Result<Cases<Symbol<'r>>> {
        let length = Int::from_usize(items.len());
        let clamp = |index: &Int| {
            let from_start = if index.is_negative() { index + &length } else { index.clone() };
            from_start.min(length.clone()).to_usize().unwrap_or(0)
        };
        let ends = vec![self.small_indices(start)?, self.small_indices(end)?];
        let cut = |ends: &[Int]| Symbol::Tuple(items.get(clamp(&ends[0])..clamp(&ends[1])).unwrap_or_default().into());
        Ok(self.together(ends)?.into_iter().map(|(guard, ends)| (guard, cut(&ends))).collect())
    }

    pub(super) fn replace(
        &mut self,
        items: &[Symbol<'r>],
        index: &Symbol<'r>,
        item: &Symbol<'r>,
    ) -> Result<Cases<Symbol<'r>>> {
        let (indices, length) = (self.small_indices(index)?, Int::from_usize(items.len()));
        self.each(indices, |this, index| {
            if index >= length || index < -&length {
                this.fault(Claim::truth(true));
                return Ok(Vec::new());
            }
            let mut items = items.to_vec();
            items[index.mod_floor(&length).saturating_u64() as usize] = item.clone();
            Ok(only(Symbol::Tuple(items.into())))
        })
    }

    /// One case for each order, by insertion.
    pub fn sorted(&mut self, terms: &[Term]) -> Result<Cases<Vec<Term>>> {
        terms.iter().try_fold(only(Vec::new()), |so_far, term| {
            self.each(so_far, |this, sorted: Vec<Term>| {
                let inserted = |place: usize| {
                    let (before, after) = sorted.split_at(place);
                    let above = before.last().map(|lower| this.at_most(lower, term));
                    let below = after.first().map(|higher| this.less(term, higher));
                    (Claim::all(above.into_iter().chain(below)), [before, std::slice::from_ref(term), after].concat())
                };
                Ok((0..=sorted.len()).map(inserted).collect())
            })
        })
    }
}
