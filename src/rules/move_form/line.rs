//! Numbers that are linear in the variable of a loop, so that the variable can be solved for.

use super::{Clause, Cursor};
use crate::number::{Int, Interval};
use crate::rules::Value;
use crate::rules::syntax::{Binary, Expr, Op};

/// `slope * t + offset`.
#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub slope: Int,
    pub offset: Int,
}

impl Line {
    pub fn at(&self, t: &Int) -> Int {
        &self.slope * t + &self.offset
    }

    /// The least range that holds its values on this one, which is not empty.
    pub fn image(&self, range: &Interval) -> Interval {
        let at_first = self.at(&range.first);
        let at_last = self.at(&range.last);
        if self.slope.is_negative() { Interval::new(at_last, at_first) } else { Interval::new(at_first, at_last) }
    }

    /// The whole numbers at which its value is in this range. The slope must not be 0.
    pub fn preimage(&self, values: &Interval) -> Interval {
        let (low, high) = match self.slope.is_negative() {
            true => (&self.offset - &values.last, &self.offset - &values.first),
            false => (&values.first - &self.offset, &values.last - &self.offset),
        };
        let step = self.slope.abs();
        Interval::new(-(-low).div_floor(&step), high.div_floor(&step))
    }

    /// The whole number at which it has this value.
    pub fn solve(&self, value: &Int) -> Option<Int> {
        self.preimage(&Interval::point(value.clone())).iter().next()
    }
}

impl Cursor<'_> {
    /// A number in what the form leaves, as a line in the variable of the loop that is ahead, for
    /// whole values of that variable. `None` unless it is such a line, and its slope is not 0.
    pub fn line_of(&self, number: &Expr) -> Option<Line> {
        let mut clauses = self.ahead();
        if clauses.next()?.bindings() != 1 {
            return None;
        }
        let mut later = vec![Some(Line { slope: Int::ONE, offset: Int::ZERO })];
        for clause in clauses {
            match clause {
                // An amount that is a line is one number, and not a collection.
                Clause::Where(_, value) | Clause::Take(value) => later.push(self.linear(value, &later)),
                _ => later.resize(later.len() + clause.bindings(), None),
            }
        }
        self.linear(number, &later).filter(|line| !line.slope.is_zero())
    }

    /// The value of a whole number in what the form leaves, if it uses no variable that is still ahead.
    pub fn constant(&self, number: &Expr) -> Option<Int> {
        let later = vec![None; self.ahead().map(Clause::bindings).sum()];
        self.linear(number, &later).map(|line| line.offset)
    }

    /// `later` has the lines of the variables that are not bound yet.
    fn linear(&self, expr: &Expr, later: &[Option<Line>]) -> Option<Line> {
        let unbound = self.scope.len()..self.scope.len() + later.len();
        if matches!(expr.op, Op::Star | Op::Copies) || expr.is_clause() || expr.is_root() {
            return None;
        }
        if !expr.any(&|inner| matches!(inner.op, Op::Local(index) if unbound.contains(&index))) {
            let mut scope = self.scope.clone();
            scope.resize(unbound.end, Value::truth(false));
            return Some(Line { slope: Int::ZERO, offset: self.evaluator.int(expr, &mut scope).ok()? });
        }
        match expr.parts() {
            (Op::Local(index), _) => later[index - unbound.start].clone(),
            (Op::Negate, [operand]) => {
                self.linear(operand, later).map(|it| Line { slope: -it.slope, offset: -it.offset })
            }
            (Op::Binary(op @ (Binary::Add | Binary::Subtract | Binary::Multiply)), [left, right]) => {
                let a = self.linear(left, later)?;
                let b = self.linear(right, later)?;
                match op {
                    Binary::Add => Some(Line { slope: a.slope + b.slope, offset: a.offset + b.offset }),
                    Binary::Subtract => Some(Line { slope: a.slope - b.slope, offset: a.offset - b.offset }),
                    _ if a.slope.is_zero() || b.slope.is_zero() => {
                        Some(Line { slope: &a.slope * &b.offset + &a.offset * &b.slope, offset: a.offset * b.offset })
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }
}
