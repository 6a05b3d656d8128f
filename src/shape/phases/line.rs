//! Numbers that grow linearly with the heap, and how long a comparison of them keeps its outcome.

use crate::base::Error;
use crate::number::{Int, IntSet};

/// A longer stride would make too many rows. A divisor beyond it cuts at each of its multiples instead.
const LONGEST_STRIDE: i64 = 1 << 16;

/// The number `at + slope·j`, at the heap that is j strides above the one being traced.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Line {
    pub slope: Int,
    pub at: Int,
}

/// Why a trace ended early.
pub(super) enum Stop {
    /// It needs this stride, a multiple of its own.
    Refine(Int),
    /// The rule fails, or does something that lines cannot express.
    Unknown,
    Failed(Error),
}

pub(super) type Traced<T> = Result<T, Stop>;

impl From<Error> for Stop {
    fn from(error: Error) -> Stop {
        if error.is_bad_input() { Stop::Unknown } else { Stop::Failed(error) }
    }
}

impl From<Int> for Line {
    fn from(at: Int) -> Line {
        Line { slope: Int::ZERO, at }
    }
}

impl Line {
    pub fn constant(&self) -> Traced<&Int> {
        if self.slope.is_zero() { Ok(&self.at) } else { Err(Stop::Unknown) }
    }

    pub fn plus(&self, other: &Line) -> Line {
        Line { slope: &self.slope + &other.slope, at: &self.at + &other.at }
    }

    pub fn minus(&self, other: &Line) -> Line {
        Line { slope: &self.slope - &other.slope, at: &self.at - &other.at }
    }

    pub fn shifted(&self, by: i64) -> Line {
        Line { slope: self.slope.clone(), at: &self.at + by }
    }

    pub fn times(&self, factor: &Int) -> Line {
        Line { slope: &self.slope * factor, at: &self.at * factor }
    }
}

/// How far up the decisions made so far stay the same.
pub(super) struct Validity {
    pub stride: Int,
    /// The greatest j, or `None` if they always do.
    pub strides: Option<Int>,
}

impl Validity {
    /// Whether `a ≥ b`.
    pub fn at_least(&mut self, a: &Line, b: &Line) -> bool {
        let Line { slope, at } = a.minus(b);
        let holds = !at.is_negative();
        if !slope.is_zero() && holds == slope.is_negative() {
            let strides = if holds { at } else { -at - 1 }.div_floor(&slope.abs());
            self.strides = Some(self.strides.take().map_or(strides.clone(), |so_far| so_far.min(strides)));
        }
        holds
    }

    pub fn is_between(&mut self, number: &Line, first: &Line, last: &Line) -> bool {
        self.at_least(number, first) && self.at_least(last, number)
    }

    pub fn is_in(&mut self, number: &Line, set: &IntSet) -> bool {
        let intervals = set.intervals();
        let above = intervals.partition_point(|interval| interval.last < number.at);
        let mut neighbours = intervals[above.saturating_sub(1)..].iter().take(2);
        neighbours.any(|it| self.is_between(number, &it.first.clone().into(), &it.last.clone().into()))
    }

    /// Rounded down, for a positive divisor.
    pub fn quotient(&mut self, dividend: &Line, divisor: &Int) -> Traced<Line> {
        let at = dividend.at.div_floor(divisor);
        let missing = divisor.div_floor(&dividend.slope.gcd(divisor));
        if missing == 1 {
            return Ok(Line { slope: dividend.slope.div_floor(divisor), at });
        }
        if &self.stride * &missing <= LONGEST_STRIDE {
            return Err(Stop::Refine(&self.stride * missing));
        }
        self.is_between(dividend, &(&at * divisor).into(), &((&at + 1) * divisor - 1).into());
        Ok(at.into())
    }
}
