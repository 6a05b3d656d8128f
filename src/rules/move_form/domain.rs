//! The members of a loop, with long ranges and endless sets left unlisted.

use std::sync::Arc;

use super::{Clause, Cursor};
use crate::base::Result;
use crate::number::{Int, Interval, Primes, Sequence};
use crate::rules::syntax::{Binary, Expr, Op};
use crate::rules::value::Collector;
use crate::rules::{Endless, Prefer, Value};

/// An endless set that is cut off at this number or before is simply listed.
const LISTED: i64 = 1 << 16;

/// A member may occur more than once.
#[derive(Default)]
pub(crate) struct Domain {
    pub segments: Vec<Segment>,
    pub others: Vec<Value>,
}

/// The whole numbers of a range, or those of them that are in an endless set.
#[derive(Clone)]
pub(crate) struct Segment {
    pub range: Interval,
    /// A sequence that holds all its members.
    pub among: Option<Sequence>,
    /// A set that each member must be in besides.
    filter: Option<Arc<Endless>>,
}

impl Domain {
    pub fn contains(&self, member: &Value, primes: &Primes) -> Result<bool> {
        if let Value::Int(number) = member {
            for segment in &self.segments {
                if segment.contains(number, primes)? {
                    return Ok(true);
                }
            }
        }
        Ok(self.others.contains(member))
    }

    /// How many numbers its segments span, members or not.
    pub fn width(&self) -> Int {
        self.segments.iter().fold(Int::ZERO, |width, segment| width + segment.range.len())
    }
}

impl From<Interval> for Segment {
    fn from(range: Interval) -> Segment {
        Segment { range, among: None, filter: None }
    }
}

impl Segment {
    /// Whether every number of its range is a member.
    pub fn is_dense(&self) -> bool {
        self.among.is_none() && self.filter.is_none()
    }

    pub fn contains(&self, number: &Int, primes: &Primes) -> Result<bool> {
        Ok(self.end_in(&Interval::point(number.clone()), Prefer::Largest, primes)?.is_some())
    }

    /// The least or the greatest member within these bounds.
    pub fn end_in(&self, within: &Interval, end: Prefer, primes: &Primes) -> Result<Option<Int>> {
        let mut rest = within.intersection(&self.range);
        while !rest.is_empty() {
            let candidate = match (&self.among, end) {
                (None, Prefer::Smallest) => Some(rest.first.clone()),
                (None, Prefer::Largest) => Some(rest.last.clone()),
                (Some(sequence), Prefer::Smallest) => sequence.first_in(&rest, primes)?,
                (Some(sequence), Prefer::Largest) => sequence.last_in(&rest, primes)?,
            };
            let Some(candidate) = candidate else { break };
            let Some(filter) = &self.filter else { return Ok(Some(candidate)) };
            primes.budget().spend(8)?;
            if filter.contains(&Value::Int(candidate.clone()), primes)? {
                return Ok(Some(candidate));
            }
            end.pass(&mut rest, &candidate);
        }
        Ok(None)
    }

    /// The members, from one end on.
    pub fn members<'s>(&'s self, end: Prefer, primes: &'s Primes) -> impl Iterator<Item = Result<Int>> + 's {
        let mut rest = self.range.clone();
        std::iter::from_fn(move || {
            let member = self.end_in(&rest, end, primes).transpose()?;
            if let Ok(member) = &member {
                end.pass(&mut rest, member);
            }
            Some(member)
        })
    }
}

/// A collection, and a bound above which its whole numbers do not count.
struct Bounded {
    collection: Value,
    last: Option<Int>,
}

impl Bounded {
    fn up_to(self, bound: Int) -> Bounded {
        let last = self.last.map_or(bound.clone(), |last| last.min(bound));
        Bounded { last: Some(last), ..self }
    }
}

impl Cursor<'_> {
    /// The members of the loop that is ahead.
    pub fn domain(&mut self) -> Result<Domain> {
        let Some(binder) = self.ahead().next() else { return Ok(Domain::default()) };
        let mut bounded = self.bounded(binder.expr())?;
        let is_taken = matches!(binder, Clause::Take(_));
        if is_taken {
            bounded = bounded.up_to(self.scope[0].int()?.clone());
        }
        self.members_of(bounded, is_taken).map_err(|error| self.evaluator.blame(binder.expr(), error))
    }

    fn bounded(&mut self, collection: &Expr) -> Result<Bounded> {
        let evaluator = self.evaluator;
        if let (Op::Builtin(builtin), [bound]) = collection.parts()
            && let Some(sequence) = builtin.sequence()
        {
            let last = evaluator.value(bound, &mut self.scope)?.ratio();
            let last = last.map_err(|error| evaluator.blame(collection, error))?.floor();
            return Ok(Bounded { collection: Value::Endless(Arc::new(Endless::Sequence(sequence))), last: Some(last) });
        }
        match collection.parts() {
            (Op::UpTo, [inner, bound]) => Ok(self.bounded(inner)?.up_to(evaluator.int(bound, &mut self.scope)?)),
            (Op::Binary(op @ (Binary::And | Binary::Subtract)), [left, right]) if is_cut_sequence(left) => {
                let left = self.bounded(left)?;
                let combined = Endless::combine(*op, &left.collection, &evaluator.value(right, &mut self.scope)?);
                Ok(Bounded { collection: combined.map_err(|error| evaluator.blame(collection, error))?, ..left })
            }
            _ => Ok(Bounded { collection: evaluator.value(collection, &mut self.scope)?, last: None }),
        }
    }

    fn members_of(&self, Bounded { collection, last }: Bounded, is_taken: bool) -> Result<Domain> {
        let evaluator = self.evaluator;
        if let Value::Endless(set) = &collection
            && last.as_ref().is_none_or(|last| *last > LISTED)
            && let Some(segments) = segments(set, last.as_ref(), &evaluator.primes)?
        {
            return Ok(Domain { segments, others: Vec::new() });
        }
        let listed = match (&collection, &last) {
            (_, Some(last)) => evaluator.up_to(&collection, last)?,
            (Value::Endless(set), None) => set.listed(&evaluator.primes, evaluator.budget)?.unwrap_or(collection),
            (_, None) => collection,
        };
        let mut domain = match &listed {
            Value::Set(set) => {
                evaluator.budget.spend(set.bytes() / 8)?;
                let segments = set.numbers().intervals().iter().cloned().map(Segment::from).collect();
                Domain { segments, others: set.others().to_vec() }
            }
            Value::Int(amount) if is_taken => {
                Domain { segments: vec![Interval::point(amount.clone()).into()], others: Vec::new() }
            }
            Value::Fraction(_) if is_taken => Domain { segments: Vec::new(), others: vec![listed.clone()] },
            _ => Domain { segments: Vec::new(), others: Collector::of(&listed, evaluator.budget)?.into_values() },
        };
        if is_taken && listed.is_set() {
            // A tuple among the amounts, such as `factors(n)`, stands for its members.
            let amounts = domain.others.iter().flat_map(|it| it.tuple().unwrap_or(std::slice::from_ref(it)));
            domain.others = amounts.cloned().collect();
        }
        Ok(domain)
    }
}

/// Whether it is a call such as `squares(n)`, perhaps with some members left out.
fn is_cut_sequence(expr: &Expr) -> bool {
    match expr.parts() {
        (Op::Builtin(builtin), [_]) => builtin.sequence().is_some(),
        (Op::Binary(Binary::And | Binary::Subtract), [left, _]) => is_cut_sequence(left),
        _ => false,
    }
}

/// The members up to `last`. `None` if there is no end to them, or some are not whole numbers.
fn segments(set: &Arc<Endless>, last: Option<&Int>, primes: &Primes) -> Result<Option<Vec<Segment>>> {
    Ok(match (&**set, last) {
        (Endless::Sequence(_), None) => None,
        (Endless::Sequence(sequence), Some(last)) if sequence.is_exponential() => {
            Some(sequence.up_to(last, primes)?.into_iter().map(|it| Interval::point(it).into()).collect())
        }
        (Endless::Sequence(sequence), Some(last)) => {
            Some(vec![Segment { among: Some(sequence.clone()), ..Interval::new(Int::ONE, last.clone()).into() }])
        }
        (Endless::Finite(finite), _) => {
            let cut = last.map(|last| finite.up_to(last));
            let numbers = cut.as_ref().unwrap_or(finite).as_numbers();
            numbers.map(|numbers| numbers.intervals().iter().cloned().map(Segment::from).collect())
        }
        (Endless::Combined(Binary::Or, left, right), _) => segments(left, last, primes)?
            .zip(segments(right, last, primes)?)
            .map(|(left, right)| [left, right].concat()),
        (Endless::Combined(op, left, right), _) => {
            let is_swapped = *op == Binary::And && matches!(**right, Endless::Finite(_));
            let (source, other) = if is_swapped { (right, left) } else { (left, right) };
            let narrowed = |mut segment: Segment| {
                if let (Binary::And, Endless::Sequence(sequence)) = (op, &**other) {
                    segment.among.get_or_insert_with(|| sequence.clone());
                }
                Segment { filter: Some(Arc::clone(set)), ..segment }
            };
            segments(source, last, primes)?.map(|segments| segments.into_iter().map(narrowed).collect())
        }
    })
}
