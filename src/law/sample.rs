//! The true values of the first typed heaps: what finders learn from, and `check` compares with.

use super::Subject;
use super::periodic::{ILLEGAL, WIN};
use crate::base::{Lease, Result};
use crate::exact::table::{Tabulator, Values};
use crate::exact::{Context, CutOff, Method, Misere, NimValue, Referee, Searched};
use crate::number::Int;
use crate::rules::Position;

/// The value of any typed position, one at a time.
pub(super) struct Oracle<'a> {
    context: Context<'a>,
    subject: Subject,
    referee: Referee<'a>,
    method: Box<dyn Method + 'a>,
}

impl<'a> Oracle<'a> {
    pub fn new(context: Context<'a>, subject: Subject) -> Result<Self> {
        let rules = context.rules();
        // After a `start`, most positions in play are never typed, and need not be solved.
        let cut_off = (subject == Subject::Losing && !rules.start.is_empty()).then(|| CutOff::new(context)).flatten();
        let method: Box<dyn Method> = match cut_off {
            Some(search) => Box::new(search),
            None if rules.misere && rules.may_split() => Box::new(Misere::new(context)?),
            None => Box::new(Searched::top_down(context)),
        };
        Ok(Oracle { context, subject, referee: Referee::new(context), method })
    }

    /// `None` if it is illegal.
    pub fn value(&mut self, typed: &Position) -> Result<Option<NimValue>> {
        self.context.budget().spend(8)?;
        match self.context.evaluator.started(typed)? {
            Some(position) if self.referee.is_legal(&position)? => {
                Ok(Some(self.subject.of(self.method.value(&position)?)))
            }
            _ => Ok(None),
        }
    }
}

pub(super) struct Sample<'a> {
    /// Values or outcomes, and the marks `WIN` and `ILLEGAL`.
    pub cells: Vec<u32>,
    oracle: Oracle<'a>,
    /// A kernel and its table, for as long as one suits the rule.
    kernel: Option<(Option<Tabulator<'a>>, Values)>,
    lease: Lease,
    spent: u64,
}

impl<'a> Sample<'a> {
    pub fn new(context: Context<'a>, subject: Subject) -> Result<Self> {
        let kernel = context.rules().start.is_empty().then(|| (None, Values::new(context.budget())));
        Ok(Sample {
            cells: Vec::new(),
            oracle: Oracle::new(context, subject)?,
            kernel,
            lease: context.budget().lease(),
            spent: 0,
        })
    }

    /// Grows to `most` heaps, or until it has taken about `steps` in all. After running out of the
    /// caller's steps, it carries on.
    pub fn grow(&mut self, most: usize, steps: u64) -> Result<()> {
        let budget = self.oracle.context.budget();
        let before = budget.spent();
        let outcome = budget.attempt(steps.saturating_sub(self.spent), || {
            while self.cells.len() < most {
                self.extend((self.cells.len() * 4).clamp(1 << 8, most.max(1 << 8)).min(most))?;
            }
            Ok(())
        });
        self.spent += budget.spent() - before;
        outcome.map(drop)
    }

    fn extend(&mut self, len: usize) -> Result<()> {
        let (context, subject, more) = (self.oracle.context, self.oracle.subject, len - self.cells.len());
        self.lease.make_room(&mut self.cells, more)?;
        if let Some((tabulator, values)) = &mut self.kernel {
            // Some kernels list the moves of the last heap first, so each is made for a short way.
            if tabulator.as_ref().is_none_or(|it| it.len <= self.cells.len()) {
                *tabulator = Tabulator::new(context, &Int::from_usize(len.max(1 << 12) - 1), None)?;
            }
            if let Some(Tabulator { kernel, len: last, .. }) = tabulator {
                let outcome = kernel.extend(values, len.min(*last), context.budget());
                let cell = |heap| if subject == Subject::Losing { values.get(heap).min(1) } else { values.get(heap) };
                self.cells.extend((self.cells.len()..values.len().min(len)).map(cell));
                return outcome;
            }
            self.kernel = None;
        }
        for heap in self.cells.len()..len {
            self.cells.push(match self.oracle.value(&Int::from_usize(heap).into())? {
                None => ILLEGAL,
                Some(value) => value.number().map_or(WIN, |number| number.saturating_u64() as u32),
            });
        }
        Ok(())
    }
}
