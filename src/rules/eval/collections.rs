//! Building and cutting tuples, sets and sums.

use super::{Evaluator, Flow, Scope, arithmetic, finished};
use crate::base::{Error, Result, limits, too_many_heaps};
use crate::number::{Int, IntSet, Interval};
use crate::rules::Value;
use crate::rules::syntax::{Binary, Expr, Op};
use crate::rules::value::{Collector, Set};

/// The place that `index` names in a tuple; a negative one counts from the end.
pub(super) fn place(index: &Int, length: usize) -> Result<usize> {
    let from_start = if index.is_negative() { index + Int::from_usize(length) } else { index.clone() };
    from_start.to_usize().filter(|place| *place < length).ok_or_else(|| {
        Error::input(format!("the index {} is outside a tuple of length {length}", index.brief()))
            .cure("indices start at 0; guard it with a condition such as `if i < len(xs)`")
    })
}

impl<'a> Evaluator<'a> {
    /// Visits the values of the items between a pair of brackets.
    pub(super) fn each_item(&self, items: &[Expr], scope: &mut Scope, visit: &mut dyn FnMut(Value) -> Flow) -> Flow {
        items.iter().try_for_each(|item| {
            self.under_clauses(item, scope, &mut |item, scope| match item.parts() {
                (Op::Star, [collection]) => self.each_member(collection, scope, visit),
                _ => visit(self.value(item, scope)?),
            })
        })
    }

    /// Visits the members of a set or a tuple, without building a tuple that is written in place.
    pub(super) fn each_member(
        &self,
        collection: &Expr,
        scope: &mut Scope,
        visit: &mut dyn FnMut(Value) -> Flow,
    ) -> Flow {
        if let Op::Tuple = collection.op {
            return self.each_item(&collection.args, scope, visit);
        }
        let members = self.listed(collection, scope)?;
        members.members().map_err(|error| self.blame(collection, error))?.try_for_each(|member| {
            self.budget.spend(4)?;
            visit(member)
        })
    }

    pub(super) fn collect(&self, items: &[Expr], scope: &mut Scope) -> Result<Collector<'a>> {
        let mut collector = Collector::new(self.budget);
        finished(self.each_item(items, scope, &mut |value| Ok(collector.push(value)?)))?;
        Ok(collector)
    }

    /// The parts of a sum with their copies, in the order in which they are written.
    pub(in crate::rules) fn parts(&self, items: &[Expr], scope: &mut Scope) -> Result<Vec<(Value, Int)>> {
        let (mut parts, mut lease) = (Vec::new(), self.budget.lease());
        // A sum that a move leaves is bounded by the budget alone.
        let most = if self.rules.moves.is_empty() { limits::HEAPS } else { u64::MAX };
        let mut add = |value: Value, copies: &Int| -> Flow {
            let values = match value {
                _ if copies.is_zero() => Vec::new(),
                // Whatever it counts, a negative count makes the sum illegal.
                _ if copies.is_negative() => vec![Value::Int(Int::ZERO)],
                Value::Set(set) if set.len().saturating_u64() > most => return Err(too_many_heaps().into()),
                Value::Set(_) => Collector::of(&value, self.budget)?.into_values(),
                Value::Endless(set) => {
                    let listed = set.listed(&self.primes, self.budget)?.unwrap_or(Value::Endless(set));
                    Collector::of(&listed, self.budget)?.into_values()
                }
                _ => vec![value],
            };
            if (parts.len() + values.len()) as u64 > most {
                return Err(too_many_heaps().into());
            }
            for value in values {
                lease.grow(4 * value.bytes())?;
                match value {
                    Value::Sum(inner) => {
                        for (part, inner_copies) in inner.iter() {
                            parts.push((part.clone(), (inner_copies * copies).within_limit()?));
                        }
                    }
                    _ => parts.push((value, copies.clone())),
                }
            }
            Ok(())
        };
        for item in items {
            finished(self.under_clauses(item, scope, &mut |item, scope| match item.parts() {
                (Op::Copies, [count, part]) => {
                    let copies = self.value(count, scope)?;
                    let is_negative = copies.is_number() && copies.holds_a_negative();
                    let copies = if is_negative { Ok(Int::new(-1)) } else { copies.int().cloned() };
                    add(self.value(part, scope)?, &copies.map_err(|error| self.blame(count, error))?)
                }
                _ => self.each_item(std::slice::from_ref(item), scope, &mut |value| add(value, &Int::ONE)),
            }))?;
        }
        Ok(parts)
    }

    pub(super) fn slice(&self, items: &[Value], start: &Int, end: &Int) -> Result<Value> {
        let length = Int::from_usize(items.len());
        let clamp = |index: &Int| {
            let from_start = if index.is_negative() { index + &length } else { index.clone() };
            from_start.min(length.clone()).to_usize().unwrap_or(0)
        };
        let items = items.get(clamp(start)..clamp(end)).unwrap_or_default();
        self.budget.spend(items.len() as u64)?;
        Ok(Value::Tuple(items.into()))
    }

    /// The collection without its whole numbers above `bound`.
    pub(in crate::rules) fn up_to(&self, collection: &Value, bound: &Int) -> Result<Value> {
        let cut = match collection {
            Value::Set(set) => set.up_to(bound).into(),
            Value::Endless(set) => set.up_to(bound, &self.primes)?.into(),
            Value::Tuple(items) => Value::Tuple(
                items.iter().filter(|item| !matches!(item, Value::Int(it) if it > bound)).cloned().collect(),
            ),
            other => other.clone(),
        };
        self.budget.spend(cut.bytes() / 8)?;
        Ok(cut)
    }

    /// What is left of `heap` after taking the amount, or each of the amounts.
    pub(super) fn take(&self, amount: &Value, heap: &Int) -> Result<Value> {
        let less =
            |amount: &Value| arithmetic::binary(Binary::Subtract, &Value::Int(heap.clone()), amount, self.budget);
        let amounts = match self.up_to(amount, heap)? {
            number if number.is_number() => return less(&number),
            collection => Set::of([collection]),
        };
        let mirrored = |taken: &Interval| Interval::new(heap - &taken.last, heap - &taken.first);
        let heaps: IntSet = amounts.numbers().intervals().iter().rev().map(mirrored).collect();
        // A tuple, such as `factors(n)`, stands for its members.
        let others = amounts.others().iter().flat_map(|other| other.tuple().unwrap_or(std::slice::from_ref(other)));
        Ok(Set::from(heaps).combine(Binary::Or, &Set::of(others.map(less).collect::<Result<Vec<_>>>()?)).into())
    }
}
