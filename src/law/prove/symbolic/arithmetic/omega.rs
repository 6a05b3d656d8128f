//! Linear inequalities in whole numbers, by Pugh's Omega test: Fourier–Motzkin elimination, with rounding,
//! and with a search close to the bounds where a real solution need not give a whole one.

use std::collections::BTreeMap;

use super::Feasibility;
use crate::base::{Budget, Result};
use crate::number::{Int, Interval};

/// The most systems that are looked at for one question, and the most inequalities that an elimination may make.
const SYSTEMS: usize = 400;
const MOST_ROWS: usize = 600;
/// With more equations than this to try near the bounds, a range is cut in two instead.
const SPLINTERS: i64 = 24;

/// The claim that `constant` plus these multiples of the unknowns is at least 0.
#[derive(Clone)]
pub(super) struct Row {
    pub factors: Vec<Int>,
    pub constant: Int,
}

impl Row {
    fn at(&self, point: &[Int]) -> Int {
        self.factors.iter().zip(point).fold(self.constant.clone(), |total, (factor, value)| total + factor * value)
    }

    fn combined(&self, own: &Int, other: &Row, theirs: &Int) -> Row {
        let factors = self.factors.iter().zip(&other.factors).map(|(a, b)| a * own + b * theirs).collect();
        Row { factors, constant: &self.constant * own + &other.constant * theirs }
    }

    fn negated(&self) -> Row {
        Row { factors: self.factors.iter().map(|it| -it).collect(), constant: -&self.constant }
    }
}

/// The value that an unknown should have if it can, given the others'. With `None` it stays close to 0.
pub(super) type Wish<'w> = &'w dyn Fn(usize, &[Int]) -> Option<Int>;

pub(super) fn solve(rows: Vec<Row>, width: usize, wish: Wish, budget: &Budget) -> Result<Feasibility> {
    let origin = vec![Int::ZERO; width];
    let has_wish = (0..width).map(|column| wish(column, &origin).is_some()).collect();
    Omega { width, wish, has_wish, budget, systems_left: SYSTEMS }.solve(rows)
}

struct Omega<'a> {
    width: usize,
    wish: Wish<'a>,
    has_wish: Vec<bool>,
    budget: &'a Budget,
    systems_left: usize,
}

/// The rows rounded and without repeats, and one of them that must be exactly 0. `None` if two contradict.
fn normalised(rows: Vec<Row>) -> Option<(Vec<Row>, Option<Row>)> {
    // For each form with a positive first factor, the least constants of the form and of its negation.
    let mut forms: BTreeMap<Vec<Int>, [Option<Int>; 2]> = BTreeMap::new();
    for Row { mut factors, constant } in rows {
        let Some(is_negated) = factors.iter().find(|it| !it.is_zero()).map(Int::is_negative) else {
            if constant.is_negative() {
                return None;
            }
            continue;
        };
        let has_unit = factors.iter().any(|it| *it == 1 || *it == -1);
        let content = if has_unit { Int::ONE } else { factors.iter().fold(Int::ZERO, |common, it| common.gcd(it)) };
        let divisor = if is_negated { -&content } else { content.clone() };
        if divisor != 1 {
            factors.iter_mut().filter(|it| !it.is_zero()).for_each(|it| *it = it.div_floor(&divisor));
        }
        let least = &mut forms.entry(factors).or_default()[usize::from(is_negated)];
        *least = least.take().into_iter().chain([constant.div_floor(&content)]).min();
    }
    let mut rows = Vec::with_capacity(forms.len());
    let mut equation = None;
    for (factors, [own, negated]) in forms {
        if let (Some(own), Some(negated)) = (&own, &negated) {
            match own + negated {
                room if room.is_negative() => return None,
                room if room.is_zero() => equation = Some(Row { factors: factors.clone(), constant: own.clone() }),
                _ => {}
            }
        }
        rows.extend(negated.map(|constant| Row { factors: factors.iter().map(|it| -it).collect(), constant }));
        rows.extend(own.map(|constant| Row { factors, constant }));
    }
    Some((rows, equation))
}

impl Omega<'_> {
    /// Whether there is room for one more system.
    fn admits(&mut self, rows: &[Row]) -> Result<bool> {
        let digits = rows.iter().flat_map(|row| &row.factors).map(Int::cost).sum::<u64>();
        self.budget.spend(32 * rows.len() as u64 + 4 * digits + 32)?;
        self.systems_left = self.systems_left.saturating_sub(1);
        Ok(self.systems_left > 0)
    }

    fn solve(&mut self, rows: Vec<Row>) -> Result<Feasibility> {
        if !self.admits(&rows)? {
            return Ok(Feasibility::Unknown);
        }
        match normalised(rows) {
            None => Ok(Feasibility::Impossible),
            Some((rows, Some(equation))) => self.with_equation(rows, equation),
            Some((rows, None)) => match self.easiest_column(&rows) {
                Some(column) => self.eliminate(rows, column),
                None => Ok(Feasibility::Model(vec![Int::ZERO; self.width])),
            },
        }
    }

    /// Solves the equation for an unknown, after steps of Euclid's algorithm have made its factor 1 or -1.
    fn with_equation(&mut self, mut rows: Vec<Row>, mut equation: Row) -> Result<Feasibility> {
        let columns = (0..self.width).filter(|it| !equation.factors[*it].is_zero());
        let column = columns.min_by_key(|it| (equation.factors[*it].abs(), !self.has_wish[*it]));
        let (Some(column), true) = (column, self.admits(&rows)?) else { return Ok(Feasibility::Unknown) };
        let factor = equation.factors[column].clone();
        let is_unit = factor.abs() == 1;
        // The old unknown is the new one less this.
        let mut shift = Row {
            factors: equation.factors.iter().map(|it| it.div_floor(&factor)).collect(),
            constant: equation.constant.div_floor(&factor),
        };
        if !is_unit {
            shift.factors[column] = Int::ZERO;
        }
        for row in rows.iter_mut().chain([&mut equation]).filter(|row| !row.factors[column].is_zero()) {
            *row = row.combined(&Int::ONE, &shift, &-&row.factors[column]);
        }
        let mut solution = if is_unit { self.solve(rows)? } else { self.with_equation(rows, equation)? };
        if let Feasibility::Model(point) = &mut solution {
            point[column] = &point[column] - shift.at(point);
        }
        Ok(solution)
    }

    /// Exact eliminations come first, and among them those that make the fewest rows.
    fn easiest_column(&self, rows: &[Row]) -> Option<usize> {
        let difficulty = |column: usize| {
            let side = |is_upper| {
                let factors = rows.iter().map(|row| &row.factors[column]);
                let factors = factors.filter(|it| !it.is_zero() && it.is_negative() == is_upper);
                factors.fold((0usize, true), |(count, are_units), it| (count + 1, are_units && (*it == 1 || *it == -1)))
            };
            let ((lower, lower_units), (upper, upper_units)) = (side(false), side(true));
            let growth = (lower * upper).saturating_sub(lower + upper);
            (lower + upper > 0).then_some((!lower_units && !upper_units, growth, !self.has_wish[column], column))
        };
        (0..self.width).filter_map(difficulty).min().map(|(.., column)| column)
    }

    fn eliminate(&mut self, rows: Vec<Row>, column: usize) -> Result<Feasibility> {
        let lower: Vec<&Row> = rows.iter().filter(|row| row.factors[column] > 0).collect();
        let upper: Vec<&Row> = rows.iter().filter(|row| row.factors[column].is_negative()).collect();
        if lower.len() * upper.len() > MOST_ROWS {
            return Ok(Feasibility::Unknown);
        }
        // Every solution lies over the real shadow, and there is one over each point of the dark shadow.
        let shadow = |is_dark: bool| {
            let mut shadow: Vec<Row> = rows.iter().filter(|row| row.factors[column].is_zero()).cloned().collect();
            for (low, high) in lower.iter().flat_map(|low| upper.iter().map(move |high| (low, high))) {
                let (a, b) = (&low.factors[column], -&high.factors[column]);
                let mut row = low.combined(&b, high, a);
                if is_dark {
                    row.constant = row.constant - (a - 1) * (b - 1);
                }
                shadow.push(row);
            }
            shadow
        };
        let wish = self.wish;
        // Completes a point; or gives the greatest value that is not too large for it.
        let place = |mut point: Vec<Int>| {
            let least = lower.iter().map(|row| -row.at(&point).div_floor(&row.factors[column])).max();
            let greatest = upper.iter().map(|row| row.at(&point).div_floor(&-&row.factors[column])).min();
            let value = least.iter().fold(wish(column, &point).unwrap_or(Int::ZERO), |it, least| it.max(least.clone()));
            point[column] = match greatest {
                Some(greatest) if least.is_some_and(|least| least > greatest) => return Err(greatest),
                Some(greatest) => value.min(greatest),
                None => value,
            };
            Ok(point)
        };
        let gap = match self.solve(shadow(false))? {
            Feasibility::Model(point) => match place(point) {
                Ok(point) => return Ok(Feasibility::Model(point)),
                Err(gap) => gap,
            },
            verdict => return Ok(verdict),
        };
        let mut verdict = match self.solve(shadow(true))? {
            Feasibility::Model(point) => return Ok(place(point).map_or(Feasibility::Unknown, Feasibility::Model)),
            verdict => verdict,
        };
        let cases = splinters(&lower, &upper, column).or_else(|| splinters(&upper, &lower, column));
        for case in cases.unwrap_or_else(|| self.halves(column, &gap)) {
            match self.solve([&rows[..], &case].concat())? {
                Feasibility::Impossible => {}
                Feasibility::Unknown => verdict = Feasibility::Unknown,
                model => return Ok(model),
            }
        }
        Ok(verdict)
    }

    /// The unknown is at most `gap`, or it is more.
    fn halves(&self, column: usize, gap: &Int) -> Vec<Vec<Row>> {
        let mut above = Row { factors: vec![Int::ZERO; self.width], constant: -gap - 1 };
        above.factors[column] = Int::ONE;
        vec![vec![Row { constant: gap.clone(), ..above.negated() }], vec![above]]
    }
}

/// A solution outside the dark shadow is close to one of the `near` bounds: these equations list the ways.
fn splinters(near: &[&Row], far: &[&Row], column: usize) -> Option<Vec<Vec<Row>>> {
    let largest = far.iter().map(|row| row.factors[column].abs()).max()?;
    let mut cases = Vec::new();
    for row in near {
        let factor = row.factors[column].abs();
        let last = (&largest * &factor - &largest - &factor).div_floor(&largest);
        if &last + Int::from_usize(cases.len()) > SPLINTERS {
            return None;
        }
        for distance in Interval::new(Int::ZERO, last).iter() {
            let exact = Row { factors: row.factors.clone(), constant: &row.constant - distance };
            cases.push(vec![exact.negated(), exact]);
        }
    }
    Some(cases)
}
