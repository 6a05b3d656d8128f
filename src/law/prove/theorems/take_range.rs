//! The law of a game whose moves take one range of amounts. `takes` has its proof.

use super::takes::{Blocks, Takes};
use super::{Certificate, typed_heaps};
use crate::base::Result;
use crate::exact::{Context, NimValue};
use crate::law::periodic::Tally;
use crate::law::{Description, Histogram, Law, Stretch, prove};
use crate::number::{Int, IntSet, Interval};
use crate::rules::expression::name;
use crate::rules::syntax::Expr;
use crate::rules::{FormulaTree, Position, Prefer};
use crate::shape::Piece;

pub(super) fn prove<'a>(
    context: Context<'a>,
    pieces: &[Piece],
    _top: Option<&Int>,
) -> Result<Option<Box<dyn Law + 'a>>> {
    if !context.rules().win.is_empty() {
        return Ok(None);
    }
    Ok(Takes::of(pieces, context.budget())?.map(|takes| Box::new(TakeRange { takes, context }) as _))
}

struct TakeRange<'a> {
    takes: Takes,
    context: Context<'a>,
}

impl TakeRange<'_> {
    fn blocks(&self, value: &Int, within: &Interval) -> Result<Blocks> {
        self.context.budget().spend(32 * within.last.cost())?;
        Ok(self.takes.blocks(value, &self.takes.floor, within))
    }

    /// For the heaps from the floor on.
    fn expression(&self, n: &Expr) -> Expr {
        let height = (n - &self.takes.floor).simplified();
        let in_period = self.takes.period().map_or(height.clone(), |period| height % period);
        in_period.over(self.takes.least.clone())
    }

    fn formula(&self) -> FormulaTree {
        let n = name(&self.context.rules().main_pattern().names[0]);
        self.takes.with_stuck_case(&n, self.expression(&n)).into()
    }
}

impl Law for TakeRange<'_> {
    fn value(&mut self, position: &Position) -> Result<Option<NimValue>> {
        let Some(heap) = position.as_heap() else { return Ok(None) };
        self.context.budget().spend(4 * heap.cost())?;
        Ok(Some(NimValue::Number(self.takes.value(&(heap - &self.takes.floor).max(Int::ZERO)))))
    }

    fn end_worth(&mut self, value: &Int, within: &Interval, end: Prefer) -> Result<Option<Int>> {
        self.blocks(value, within).map(|blocks| blocks.end(end))
    }

    fn heaps_worth(&mut self, value: &Int, within: &Interval) -> Result<IntSet> {
        let (budget, mut found) = (self.context.budget(), Vec::new());
        self.blocks(value, within)?.list(&mut found, &mut budget.lease(), budget)?;
        Ok(found.into_iter().collect())
    }

    fn count_worth(&mut self, value: &Int, within: &Interval) -> Result<Int> {
        self.blocks(value, within).map(|blocks| blocks.count())
    }

    fn histogram(&mut self, numbers: &Interval, length: Option<usize>, most: usize) -> Result<Option<Histogram>> {
        let legal = self.takes.left_up_to(&numbers.last);
        let Some(heaps) = typed_heaps(self.context, numbers, length, &legal)? else { return Ok(None) };
        let mut tally = Tally::new(most, self.context.budget());
        for heaps in heaps.intervals() {
            if !self.takes.tally(&self.takes.floor, heaps, &mut tally)? {
                return Ok(None);
            }
        }
        Ok(Some(tally.finish()))
    }

    fn periodicity(&self) -> Option<Stretch> {
        Some(self.takes.cycle(&self.takes.floor))
    }

    fn stretch_at(&mut self, heap: &Int) -> Result<Option<Stretch>> {
        Ok(Some(self.takes.stretch_at(heap, &self.takes.floor)))
    }

    fn statement(&self) -> String {
        let Takes { least, most, floor, .. } = &self.takes;
        let amount = match most {
            Some(most) if most == least => least.brief(),
            Some(most) => format!("{} to {}", least.brief(), most.brief()),
            None => format!("at least {}", least.brief()),
        };
        let leaving = if floor.is_zero() { String::new() } else { format!(" and leaves at least {}", floor.brief()) };
        format!("A move takes {amount}{leaving}, so g(n) = {}.", self.expression(&name("n")).brief())
    }

    fn describe(&mut self) -> Result<Description> {
        let kind = if self.takes.most.is_some() { "periodic" } else { "arithmetic-periodic" };
        Ok(Description { kind, formula: Some(self.formula()), checked_to: None })
    }

    fn certificate(&self) -> Option<prove::Certificate> {
        Certificate::of_shape(self.statement(), Some(self.formula()))
    }
}
