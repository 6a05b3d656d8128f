//! The moves of one residue class of heaps in one state, read off a trace.

use super::line::{Line, Stop, Traced};
use super::states::States;
use super::tracer::{Item, Tracer, members};
use super::{End, Row, Span};
use crate::number::Int;
use crate::rules::syntax::{Form, Statement};
use crate::rules::{Rules, Value};

/// The moves to the heaps from `low` to `high`, in the state of this rank.
pub(super) struct Options {
    pub rank: usize,
    low: Line,
    pub high: Line,
}

/// A row whose positions are not numbered yet, since more states may turn up.
pub(super) enum Draft {
    Final(Row),
    Moves { options: Vec<Options>, vanishes: bool },
}

pub(super) struct Reader<'r, 'a> {
    pub rules: &'r Rules,
    pub states: &'r mut States,
    pub tracer: Tracer<'a>,
}

impl Reader<'_, '_> {
    /// The variables of a statement at a position, if it fits.
    fn scope(&self, statement: &Statement, heap: &Line, rank: usize) -> Traced<Option<Vec<Item>>> {
        let others = self.states.all[rank].as_ref();
        if !statement.pattern.fits(others.map(|others| others.len() + 1)) {
            return Ok(None);
        }
        let mut scope: Vec<Item> = others.into_iter().flatten().map(|it| Item::Known(Value::Int(it.clone()))).collect();
        scope.insert(if others.is_some() { self.states.axis } else { 0 }, heap.clone().into());
        if statement.pattern.form == Form::Starred { Err(Stop::Unknown) } else { Ok(Some(scope)) }
    }

    /// Whether the condition of some statement comes out as `wanted`.
    fn any_is(&mut self, wanted: bool, statements: &[Statement], heap: &Line, rank: usize) -> Traced<bool> {
        for statement in statements {
            if let Some(mut scope) = self.scope(statement, heap, rank)?
                && self.tracer.holds(&statement.body, &mut scope)? == wanted
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn is_legal(&mut self, heap: &Line, rank: usize) -> Traced<bool> {
        Ok(!self.any_is(false, &self.rules.legal, heap, rank)?)
    }

    pub fn draft(&mut self, heap: &Line, rank: usize) -> Traced<Draft> {
        if !self.is_legal(heap, rank)? {
            return Ok(Draft::Final(Row::Illegal));
        }
        let mut results = Vec::new();
        for statement in &self.rules.moves {
            let Some(mut scope) = self.scope(statement, heap, rank)? else { continue };
            self.tracer.under_clauses(&statement.body, &mut scope, &mut |tracer, result, scope| {
                tracer.item(result, scope).map(|item| results.push(item))
            })?;
        }
        let (mut options, mut vanishes) = (Vec::new(), false);
        while let Some(result) = results.pop() {
            match result {
                Item::Union(items) => results.extend(items),
                Item::Known(Value::Sum(parts)) if parts.is_empty() => vanishes = true,
                Item::Known(Value::Set(set)) if !set.others().is_empty() => {
                    results.extend(set.others().iter().cloned().map(Item::Known));
                    let ranges = set.numbers().intervals().iter();
                    results.extend(ranges.map(|it| Item::Range(it.first.clone().into(), it.last.clone().into())));
                }
                Item::Tuple(_) | Item::Known(Value::Tuple(_)) => options.extend(self.tuple(result.coordinates()?)?),
                _ => {
                    for (low, high) in result.ranges()? {
                        options.extend(self.heaps(low, high)?);
                    }
                }
            }
        }
        for Options { rank, low, high } in &options {
            if !self.tracer.validity.at_least(heap, high) {
                return Err(Stop::Unknown);
            }
            for left in if self.rules.win.is_empty() { Vec::new() } else { members(low, high)? } {
                if self.is_legal(&left, *rank)? && self.any_is(true, &self.rules.win, &left, *rank)? {
                    return Ok(Draft::Final(Row::Won));
                }
            }
        }
        Ok(Draft::Moves { options, vanishes })
    }

    fn heaps(&mut self, low: Line, high: Line) -> Traced<Option<Options>> {
        let (zero, validity) = (Line::from(Int::ZERO), &mut self.tracer.validity);
        if !validity.at_least(&high, &zero) {
            return Ok(None);
        }
        let low = if validity.at_least(&low, &zero) { low } else { zero };
        Ok(Some(Options { rank: self.states.admit(None).ok_or(Stop::Unknown)?, low, high }))
    }

    fn tuple(&mut self, coordinates: Vec<Line>) -> Traced<Option<Options>> {
        if !coordinates.iter().all(|it| self.tracer.validity.at_least(it, &Int::ZERO.into())) {
            return Ok(None);
        }
        let (heap, others) = self.states.parted(coordinates).filter(|_| !self.rules.symmetric).ok_or(Stop::Unknown)?;
        let others = others.iter().map(|it| it.constant().cloned()).collect::<Traced<_>>()?;
        Ok(Some(Options { rank: self.states.admit(Some(others)).ok_or(Stop::Unknown)?, low: heap.clone(), high: heap }))
    }
}

impl Draft {
    /// The row, where `heap` in the state of this rank is one of `count` positions with that heap.
    pub fn numbered(self, heap: &Line, rank: usize, count: usize) -> Traced<Row> {
        let (options, vanishes) = match self {
            Draft::Final(row) => return Ok(row),
            Draft::Moves { options, vanishes } => (options, vanishes),
        };
        let end = |left: &Line, state: usize| match &left.slope {
            slope if slope.is_zero() => Ok(End::Fixed(&left.at * count as i64 + state as i64)),
            slope if *slope == heap.slope => {
                Ok(End::Back((&heap.at - &left.at) * count as i64 + rank as i64 - state as i64))
            }
            _ => Err(Stop::Unknown),
        };
        let mut spans = Vec::new();
        for Options { rank: state, low, high } in options {
            if count == 1 {
                spans.push(Span { low: end(&low, state)?, high: end(&high, state)? });
                continue;
            }
            for left in members(&low, &high)? {
                spans.push(Span { low: end(&left, state)?, high: end(&left, state)? });
            }
        }
        Ok(Row::Moves { spans: joined(spans), vanishes })
    }
}

/// Makes one span of any offsets that touch or overlap.
fn joined(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_unstable_by(|a, b| a.high.cmp(&b.high));
    spans.dedup_by(|next, kept| match (&next.low, &next.high, &mut kept.low, &kept.high) {
        (End::Back(further), End::Back(start), End::Back(end), End::Back(_)) if *start <= &*end + 1 => {
            *end = further.max(end).clone();
            true
        }
        _ => false,
    });
    spans
}
