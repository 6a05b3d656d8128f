//! Whole numbers of any size, cut into bins along an axis.

use std::f64::consts::LN_2;

use super::axis::{Axis, Tick};
use super::labels::{self, power_of_ten};
use crate::number::{Int, Interval};

/// The bits of a number that a float keeps.
const PRECISION: u64 = 53;

pub(super) struct Scale {
    pub numbers: Interval,
    /// The first number of each bin, and the one after the last bin.
    edges: Vec<Int>,
    /// It is logarithmic in n + 1, so that 0 has a place.
    is_log: bool,
}

impl Scale {
    /// At most so many bins, of the same number of numbers. The last may not be full.
    pub fn linear(numbers: &Interval, most: usize) -> Scale {
        let size = numbers.len().div_ceil(&Int::from_usize(most));
        let count = numbers.len().div_ceil(&size).saturating_u64() as i64;
        let edges = (0..=count).map(|bin| &numbers.first + &size * bin).collect();
        Scale { numbers: numbers.clone(), edges, is_log: false }
    }

    /// Logarithmic if that is wanted and the numbers span a factor of ten.
    pub fn new(numbers: &Interval, most: usize, is_log: bool) -> Scale {
        if !is_log || numbers.last < (&numbers.first + 1) * 10 {
            return Scale::linear(numbers, most);
        }
        let (first, end) = (numbers.first.clone(), &numbers.last + 1);
        let (low, high) = (ln(&first, 0.5), ln(&end, 0.5));
        let inner = (1..most).map(|bin| exp(low + (high - low) * bin as f64 / most as f64));
        let inner = inner.map(|edge| edge.clamp(first.clone(), end.clone()));
        let mut edges: Vec<Int> = [first.clone()].into_iter().chain(inner).chain([end.clone()]).collect();
        edges.dedup();
        Scale { numbers: numbers.clone(), edges, is_log }
    }

    pub fn len(&self) -> usize {
        self.edges.len() - 1
    }

    /// Whether each number has a bin to itself.
    pub fn is_exact(&self) -> bool {
        self.numbers.len() == self.len() as i64
    }

    pub fn is_log(&self) -> bool {
        self.is_log
    }

    pub fn bins(&self) -> impl Iterator<Item = Interval> {
        self.edges.windows(2).map(|ends| Interval::new(ends[0].clone(), &ends[1] - 1).intersection(&self.numbers))
    }

    /// A number outside the scale is put in the nearest bin.
    #[inline]
    pub fn bin_of(&self, number: &Int) -> usize {
        self.edges[1..self.len()].partition_point(|edge| edge <= number)
    }

    pub fn axis(&self, name: &str, ticks: usize) -> Axis {
        self.axis_in_units(name, ticks, &Int::ONE)
    }

    /// The labels are the numbers times `unit`.
    pub fn axis_in_units(&self, name: &str, ticks: usize, unit: &Int) -> Axis {
        let Interval { first, last } = &self.numbers;
        let is_large = last * unit >= if self.is_log { 100_000 } else { 10_000_000 };
        // Labels that differ only in their last digits count from a round number.
        let round = power_of_ten(labels::digits(&self.numbers.len()));
        let is_offset = is_large && *first > &round * 100;
        let origin = if is_offset { first - first.mod_floor(&round) } else { Int::ZERO };
        let is_large = is_large && (!is_offset || &round * unit > 10_000_000);
        let tick = |number: Int| Tick {
            at: self.place(&number, 0.5),
            label: labels::tick(&((number - &origin) * unit), is_large),
        };
        let marked = if self.is_log { labels::decades } else { labels::multiples };
        let name = match (self.is_log, is_offset) {
            (true, _) => format!("{name} (log scale)"),
            (_, true) => format!("{name} − {}", labels::number(&(&origin * unit))),
            _ => name.into(),
        };
        let bins = self.edges.windows(2).map(|ends| self.place(&ends[0], 0.0)..self.place(&ends[1], 0.0)).collect();
        Axis { name, bins, ticks: marked(&self.numbers, ticks).into_iter().map(tick).collect() }
    }

    /// Each number has a stretch of the axis, and `within` runs over it from 0 to 1.
    fn place(&self, number: &Int, within: f64) -> f64 {
        let (first, end) = (&self.edges[0], &self.edges[self.len()]);
        if self.is_log {
            return (ln(number, 0.5 + within) - ln(first, 0.5)) / (ln(end, 0.5) - ln(first, 0.5));
        }
        let length = end - first;
        ratio(&(number - first), &length) + within * ratio(&Int::ONE, &length)
    }
}

/// For a part that is no greater than the whole.
pub(super) fn ratio(part: &Int, whole: &Int) -> f64 {
    let shift = whole.bits().saturating_sub(PRECISION);
    part.shr(shift).saturating_u64() as f64 / whole.shr(shift).saturating_u64() as f64
}

/// The logarithm of a number plus a little.
fn ln(number: &Int, plus: f64) -> f64 {
    let shift = number.bits().saturating_sub(PRECISION);
    (number.shr(shift).saturating_u64() as f64 + plus).ln() + shift as f64 * LN_2
}

/// About e to the power, rounded down.
fn exp(power: f64) -> Int {
    let shift = ((power / LN_2) as u64).saturating_sub(PRECISION);
    Int::from((power - shift as f64 * LN_2).exp() as u64).shl(shift)
}
