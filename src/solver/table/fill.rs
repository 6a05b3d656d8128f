//! Works a table out: by a kernel if it can, and otherwise position by position.

use super::{Table, TableRange};
use crate::base::{Budget, Evidence, Result};
use crate::exact::table::{Tabulator, Values};
use crate::exact::{Context, CutOff, Misere, Referee, Searched, Sieved};
use crate::number::{Int, Interval};
use crate::rules::{Evaluator, Position};
use crate::solver::choose::{self, Chosen};
use crate::solver::{Game, analysed, grounds};

/// A table is worth filling from heap 0 if it is short, or if this share of it is asked for.
const SHORT_TABLE: i64 = 1 << 22;
const WANTED_SHARE: i64 = 16;
/// The steps between two pauses: about a tenth of a second.
const SLICE: u64 = 1 << 25;

/// Called between slices of the work, and with `true` when it ends, well or not.
type Pause<'a> = &'a mut dyn FnMut(&Table, bool) -> Result<()>;

#[derive(Default)]
pub(crate) struct Filling<'a> {
    /// Every smaller heap is tabulated too.
    pub from_zero: bool,
    pub without_laws: bool,
    /// The cells of an earlier run, from heap 0, and how they are known.
    pub known: Option<(Values, Evidence)>,
    pub pause: Option<Pause<'a>>,
    /// The first pauses come sooner.
    pub starts_slowly: bool,
}

impl Filling<'_> {
    pub fn run(mut self, game: &Game, range: TableRange, budget: &Budget) -> Result<Table> {
        let (rules, evaluator) = (game.rules(), Evaluator::new(game.rules(), budget));
        let (is_started, top) = (range.is_started(rules), range.top(rules).cloned());
        let (cells, evidence) = self.known.take().unwrap_or_else(|| (Values::new(budget), Evidence::Computed));
        if evidence == Evidence::Conjectured {
            budget.raise_doubt();
        }
        let lease = budget.lease();
        let mut table = Table { range, cells, skipped: 0, large: Vec::new(), lease, evidence, reason: String::new() };
        let outcome = analysed(&evaluator, top.as_ref(), |context| {
            let for_outcomes = self.outcome_method(&table.range, context, is_started)?;
            if for_outcomes.is_some() || is_started || !self.by_kernel(&mut table, context)? {
                self.by_method(&mut table, context, top.as_ref(), for_outcomes)?;
            }
            Ok(())
        });
        let last_pause = self.pause.as_mut().map_or(Ok(()), |pause| pause(&table, true));
        outcome.and(last_pause).map_err(|error| match table.len().checked_sub(1) {
            Some(last) => {
                error.known(|| format!("the table is known as far as {}", table.range.position(last as u64).brief()))
            }
            None => error,
        })?;
        Ok(table)
    }

    /// Does `work`, which must be able to carry on after running out of steps, in slices.
    fn in_slices(
        &mut self,
        table: &mut Table,
        budget: &Budget,
        mut work: impl FnMut(&mut Table) -> Result<()>,
    ) -> Result<()> {
        let Some(pause) = &mut self.pause else { return work(table) };
        let mut steps = if self.starts_slowly { SLICE >> 5 } else { SLICE };
        loop {
            let before = table.cells.len();
            if budget.attempt(steps, || work(table))?.is_some() {
                return Ok(());
            }
            // One position may need more than a slice.
            steps = if table.cells.len() == before || steps < SLICE { steps.saturating_mul(2) } else { steps };
            pause(table, false)?;
        }
    }

    fn is_dense(&self, heaps: &Interval) -> bool {
        self.from_zero || heaps.last < SHORT_TABLE || heaps.len() * WANTED_SHARE > heaps.last
    }

    /// Tells whether a kernel could do it.
    fn by_kernel(&mut self, table: &mut Table, context: Context) -> Result<bool> {
        let TableRange { numbers, length, .. } = table.range.clone();
        let suits = numbers.first.is_zero() || (length.is_none() && self.is_dense(&numbers));
        let Some(mut tabulator) = suits.then(|| Tabulator::new(context, &numbers.last, length)).transpose()?.flatten()
        else {
            return Ok(false);
        };
        table.skipped = numbers.first.saturating_u64() as usize;
        let outcome = self.in_slices(table, context.budget(), |table| {
            let outcome = tabulator.kernel.extend(&mut table.cells, tabulator.len, context.budget());
            (table.evidence, table.reason) = grounds(context.evaluator, Evidence::Computed, tabulator.reason());
            outcome
        });
        match outcome {
            // Play from the heaps asked for may never reach this fault.
            Err(error) if error.is_bad_input() && table.cells.len() < table.skipped && !self.from_zero => {
                (table.cells, table.skipped) = (Values::new(context.budget()), 0);
                Ok(false)
            }
            outcome => outcome.map(|()| true),
        }
    }

    fn by_method<'a>(
        &mut self,
        table: &mut Table,
        context: Context<'a>,
        top: Option<&Int>,
        chosen: Option<Chosen<'a>>,
    ) -> Result<()> {
        let (mut range, evaluator, budget) = (table.range.clone(), context.evaluator, context.budget());
        if self.from_zero && range.length.is_none() {
            table.skipped = range.numbers.first.saturating_u64() as usize;
            range.numbers = Interval::new(Int::ZERO, range.numbers.last);
        }
        let total = range.count();
        budget.afford(total)?;
        let mut referee = Referee::new(context);
        let mut method = chosen.map_or_else(|| self.method(&range, context, top), Ok)?;
        for index in 0..table.cells.len() {
            budget.spend(8)?;
            if let (Some(value), Some(position)) =
                (table.cell(index), evaluator.started(&range.position(index as u64))?)
            {
                method.learn(&position, &value)?;
            }
        }
        self.in_slices(table, budget, |table| {
            let outcome = (table.cells.len() as u64..total).try_for_each(|index| {
                budget.spend(8)?;
                if index % (1 << 10) == 1 << 8 {
                    budget.report("positions tabulated", index, Some(total));
                }
                match evaluator.started(&range.position(index))? {
                    Some(position) if referee.is_legal(&position)? => table.push(Some(method.value(&position)?)),
                    _ => table.push(None),
                }
            });
            (table.evidence, table.reason) = grounds(evaluator, method.evidence(), method.reason());
            outcome
        })
    }

    /// A sieve, or for tuples a search with cut-offs, if nothing but the outcomes will be read.
    fn outcome_method<'a>(
        &self,
        range: &TableRange,
        context: Context<'a>,
        is_started: bool,
    ) -> Result<Option<Chosen<'a>>> {
        if !range.outcomes || self.from_zero || self.without_laws {
            return Ok(None);
        }
        let is_sparse = range.length.is_none() && !self.is_dense(&range.numbers);
        let sieved = if is_started || is_sparse { None } else { Sieved::new(context, &range.corner())? };
        let search = || CutOff::new(context).filter(|_| range.length.is_some()).map(|it| Box::new(it) as _);
        Ok(sieved.map(|it| Box::new(it) as _).or_else(search))
    }

    fn method<'a>(&self, range: &TableRange, context: Context<'a>, top: Option<&Int>) -> Result<Chosen<'a>> {
        let Some(top) = top.filter(|_| !range.numbers.first.is_zero() && !needs_forms(context)) else {
            return general_method(context);
        };
        let ends = [&range.numbers.first, top].map(|heap| Position::Heap(heap.clone()));
        // The faults of an illegal heap do not count.
        let mut referee = Referee::new(context);
        let ends: Vec<&Position> = ends.iter().filter(|heap| matches!(referee.is_legal(heap), Ok(true))).collect();
        choose::values(context, &ends, Some(top), !self.without_laws).map(|(method, _)| method)
    }
}

fn needs_forms(context: Context) -> bool {
    context.rules().misere && context.rules().may_split()
}

/// The search that suits any rule. Asked in the table's order, it works bottom-up.
pub(super) fn general_method<'a>(context: Context<'a>) -> Result<Chosen<'a>> {
    Ok(if needs_forms(context) { Box::new(Misere::new(context)?) } else { Box::new(Searched::top_down(context)) })
}
