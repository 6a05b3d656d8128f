//! The moves from a position in batches, for when there are too many to list. Short loops are run,
//! and long ones are handed over unrun.

use super::{Clause, Cursor, Left, Line, Next, Segment};
use crate::number::{Int, Interval};
use crate::rules::{Evaluator, Flow, Found, Position, Prefer, Sum, Value};

/// A loop over no more numbers than this is simply run.
const SHORT: i64 = 32;

/// Moves, with repeats and before `legal` has its say; or a loop that may hold some.
pub(crate) enum Batch<'r> {
    Found(Found),
    /// One move, to a sum that has [`Sum::ranges`].
    LongSum(Sum),
    Loop(LongLoop<'r>),
}

pub(crate) struct LongLoop<'r> {
    cursor: Cursor<'r>,
    /// The values of its variable.
    pub numbers: Segment,
}

type Visit<'v, 'r> = &'v mut dyn FnMut(Batch<'r>) -> Flow;

impl<'r> Evaluator<'r> {
    pub fn each_batch(&'r self, from: &Position, visit: Visit<'_, 'r>) -> Flow {
        (0..self.rules.moves.len()).try_for_each(|statement| self.each_batch_of(statement, from, visit))
    }

    /// The same for the move statement at this index.
    pub fn each_batch_of(&'r self, statement: usize, from: &Position, visit: Visit<'_, 'r>) -> Flow {
        self.each_form(statement, from, &mut |cursor, _| cursor.each_batch(visit))
    }
}

impl Batch<'_> {
    /// Lists it.
    pub fn each_found(self, evaluator: &Evaluator, visit: &mut dyn FnMut(Found) -> Flow) -> Flow {
        match self {
            Batch::Found(found) => visit(found),
            Batch::LongSum(sum) => visit(sum.listed(evaluator.budget)?.into()),
            Batch::Loop(long) => (long.numbers.members(Prefer::Smallest, &evaluator.primes))
                .try_for_each(|member| long.run_at(member?, &mut |batch| batch.each_found(evaluator, visit))),
        }
    }
}

impl<'r> LongLoop<'r> {
    /// Runs its body for one of its numbers.
    pub fn run_at(&self, member: Int, visit: Visit<'_, 'r>) -> Flow {
        self.cursor.evaluator.budget.spend(8 * member.cost())?;
        self.cursor.with(Value::Int(member))?.each_batch(visit)
    }

    /// The one heap that it leaves wherever its guards hold, if that is linear in its variable.
    pub fn line(&self) -> Option<Line> {
        let has_inner_loop = self.cursor.ahead().skip(1).any(|clause| matches!(clause, Clause::For(..)));
        if has_inner_loop { None } else { self.cursor.line_of(&self.cursor.form.left) }
    }
}

impl<'r> Cursor<'r> {
    /// The moves of the rest of its form.
    pub fn each_batch(mut self, visit: Visit<'_, 'r>) -> Flow {
        match self.advance()? {
            Next::Failed(_) => Ok(()),
            Next::Binder(_) => self.run_loop(visit),
            Next::End => match self.left()? {
                Left::LongSum(sum) => visit(Batch::LongSum(sum)),
                Left::Value(value) => {
                    self.evaluator.each_found(&value, &self.form.left, &mut |found| visit(Batch::Found(found)))
                }
            },
        }
    }

    fn run_loop(mut self, visit: Visit<'_, 'r>) -> Flow {
        let domain = self.domain()?;
        // With no clause after it, such a loop leaves whole ranges of heaps.
        let line = if self.ahead().count() == 1 { self.line_of(&self.form.left) } else { None };
        let line = line.filter(|line| line.slope.abs() == 1);
        for numbers in domain.segments {
            match &line {
                Some(line) if numbers.is_dense() => {
                    self.evaluator.budget.spend(8 * numbers.range.last.cost())?;
                    let Interval { first, last } = line.image(&numbers.range);
                    if !last.is_negative() {
                        visit(Batch::Found(Found::Heaps(Interval::new(first.max(Int::ZERO), last))))?;
                    }
                }
                _ if numbers.range.len() > SHORT => visit(Batch::Loop(LongLoop { cursor: self.clone(), numbers }))?,
                _ => {
                    for member in numbers.members(Prefer::Smallest, &self.evaluator.primes) {
                        self.with(Value::Int(member?))?.each_batch(visit)?;
                    }
                }
            }
        }
        domain.others.into_iter().try_for_each(|member| self.with(member)?.each_batch(visit))
    }
}
