//! Solves for the variable t of one long loop, by finding the roots of residuals: the value of what is
//! left minus the wanted value, and the difference of the two sides of each comparison in the law.

use std::collections::BTreeSet;

use super::loops::{Nest, Search};
use crate::base::Result;
use crate::moves::worth::Worth;
use crate::number::{Int, Interval, first_true};
use crate::rules::move_form::{Left, Line};
use crate::rules::{Flow, Position, Value};

/// How many values are tried at each end, which settles a law with a short period.
const SCANNED: i64 = 96;
/// How many residues are kept while a root is built from its lowest bit up.
const RESIDUES: usize = 6;
/// With more numbers than this, a coordinate is compared only with its neighbours and the extremes.
const COMPARED: usize = 8;

pub(super) struct Equation<'n, 'r> {
    pub nest: Nest<'n, 'r>,
    /// The value of each loop's variable.
    pub choices: Vec<Value>,
    /// The index of t among them, and of another variable that keeps a distance from it.
    pub unknown: usize,
    pub tied: Option<(usize, Int)>,
    pub range: Interval,
}

#[derive(Clone, Copy)]
enum Residual {
    Value,
    /// By its index in the search.
    Comparison(usize),
}

/// A coordinate of what is left that changes with t, taken to be linear in it.
struct Moving {
    place: usize,
    line: Line,
}

impl Moving {
    /// The t at which it has this value, or just passes it.
    fn reaching(&self, value: &Int) -> Int {
        let Line { slope, offset } = &self.line;
        if slope.is_negative() { (offset - value).div_floor(&-slope) } else { (value - offset).div_floor(slope) }
    }
}

impl Equation<'_, '_> {
    pub fn solve(mut self, search: &mut Search) -> Flow {
        if !self.clip()? {
            return Ok(());
        }
        let moving = self.moving()?;
        self.try_all(self.nim_moves(&moving, search), search)?;
        if !search.is_thorough {
            return Ok(());
        }
        let Interval { first, last } = self.range.clone();
        let near_powers = (6..(&last - &first).bits()).flat_map(|bit| [0, 1].map(|less| Int::ONE.shl(bit) - less));
        let steps = (0..SCANNED).map(Int::new).chain(near_powers);
        self.try_all(steps.flat_map(|step| [&first + &step, &last - step]), search)?;

        let mut breakpoints = BTreeSet::from([first.clone(), &first + 1, &last - 1, last]);
        breakpoints.extend(self.crossings(&moving));
        breakpoints.retain(|t| self.range.contains(t));
        breakpoints.iter().try_for_each(|t| self.try_around(t, search))?;
        for residual in residuals(search) {
            self.try_all(self.by_low_bits(residual, search)?, search)?;
            for (low, high) in breakpoints.iter().zip(breakpoints.iter().skip(1)) {
                for t in self.by_bisection(residual, &Interval::new(low.clone(), high.clone()), search)? {
                    self.try_around(&t, search)?;
                }
            }
        }
        self.try_all(self.by_high_bits(search)?, search)
    }

    fn choices_at(&self, t: &Int) -> Vec<Value> {
        let mut choices = self.choices.clone();
        choices[self.unknown] = Value::Int(t.clone());
        if let Some((second, distance)) = &self.tied {
            choices[*second] = Value::Int(t + distance);
        }
        choices
    }

    fn left_at(&self, t: &Int) -> Result<Option<Left>> {
        self.nest.left(&self.choices_at(t))
    }

    fn try_all(&self, candidates: impl IntoIterator<Item = Int>, search: &mut Search) -> Flow {
        let candidates: BTreeSet<Int> = candidates.into_iter().filter(|t| self.range.contains(t)).collect();
        candidates.iter().try_for_each(|t| search.try_choices(self.nest, &self.choices_at(t)))
    }

    /// Narrows the range to where no number is negative. False if nothing seems to be left.
    fn clip(&mut self) -> Result<bool> {
        let is_sound = |t: &Int| Ok(!matches!(self.left_at(t)?, Some(Left::Value(value)) if value.holds_a_negative()));
        let Interval { first, last } = self.range.clone();
        self.range = match (is_sound(&first)?, is_sound(&last)?) {
            (true, true) => return Ok(true),
            (false, false) => return Ok(false),
            (true, false) => Interval::new(first, first_true(&self.range, |t| Ok(!is_sound(t)?))?.unwrap_or(last) - 1),
            (false, true) => Interval::new(first_true(&self.range, is_sound)?.unwrap_or(first), last),
        };
        Ok(true)
    }

    fn moving(&self) -> Result<Vec<Moving>> {
        let position_at = |t: &Int| -> Result<Option<Position>> {
            Ok(if let Some(Left::Value(value)) = self.left_at(t)? { value.position().ok() } else { None })
        };
        let first = &self.range.first;
        let (Some(here), Some(next)) = (position_at(first)?, position_at(&(first + 1))?) else { return Ok(Vec::new()) };
        let pairs = here.coordinates().iter().zip(next.coordinates()).take(self.nest.numbers.len());
        let moving = pairs.enumerate().filter(|(_, (a, b))| a != b).map(|(place, (a, b))| {
            let slope = b - a;
            Moving { place, line: Line { offset: a - &slope * first, slope } }
        });
        Ok(moving.take(COMPARED).collect())
    }

    /// Bouton's move, for a number or a gap beside it, or for what a modulus leaves of either.
    fn nim_moves(&self, moving: &[Moving], search: &Search) -> Vec<Int> {
        let numbers = self.nest.numbers;
        let mut moves = Vec::new();
        for coordinate in moving {
            let own = &numbers[coordinate.place];
            let neighbours = [coordinate.place.wrapping_sub(1), coordinate.place + 1].map(|place| numbers.get(place));
            let gaps = neighbours.into_iter().flatten().map(|neighbour| (own - neighbour).abs());
            for heap in [own.clone()].into_iter().chain(gaps).flat_map(|heap| [&heap - 1, heap]) {
                for [ours, theirs] in &search.sides {
                    let change = |heap: &Int| (heap ^ ours ^ theirs) - heap;
                    let mut changes = vec![change(&heap)];
                    for modulus in &search.moduli {
                        let within = change(&heap.mod_floor(modulus));
                        changes.extend([&within - modulus, &within + modulus, within]);
                    }
                    moves.extend(changes.iter().flat_map(|it| [own + it, own - it]).map(|it| coordinate.reaching(&it)));
                }
            }
        }
        moves
    }

    /// Where a moving coordinate meets another number, at which the order of the numbers changes.
    fn crossings(&self, moving: &[Moving]) -> Vec<Int> {
        let numbers = self.nest.numbers;
        let mut extremes: Vec<&Int> = numbers.iter().collect();
        extremes.sort_unstable();
        if extremes.len() > COMPARED {
            extremes.drain(COMPARED / 2..numbers.len() - COMPARED / 2);
        }
        let mut crossings = Vec::new();
        for coordinate in moving {
            let beside = numbers[coordinate.place.saturating_sub(1)..].iter().take(3);
            crossings.extend(extremes.iter().copied().chain(beside).map(|number| coordinate.reaching(number)));
            let ours = &coordinate.line;
            for theirs in moving.iter().map(|other| &other.line).filter(|theirs| theirs.slope < ours.slope) {
                crossings.push((&theirs.offset - &ours.offset).div_floor(&(&ours.slope - &theirs.slope)));
            }
        }
        crossings
    }

    fn residual(&self, residual: Residual, t: &Int, search: &mut Search) -> Result<Option<Int>> {
        let Some(sum) = self.left_at(t)?.and_then(|left| self.nest.sum(left)) else { return Ok(None) };
        Ok(match (residual, sum.lone()) {
            (Residual::Value, _) => match search.finder.worth_by_law(&sum)? {
                Worth::Number(value) => Some(value - search.wanted),
                _ => None,
            },
            (Residual::Comparison(index), Some(position)) => {
                search.comparisons[index].at(position.coordinates())?.map(|[left, right]| left - right)
            }
            (Residual::Comparison(_), None) => None,
        })
    }

    /// Tries the neighbours of `t`, and where each residual would be 0 if its slope were 1 or -1.
    fn try_around(&self, t: &Int, search: &mut Search) -> Flow {
        let mut steps = vec![Int::ZERO, Int::ONE, Int::new(2)];
        for residual in residuals(search) {
            if let Some(distance) = self.residual(residual, t, search)? {
                steps.extend(search.moduli.iter().flat_map(|modulus| [&distance - modulus, &distance + modulus]));
                steps.push(distance);
            }
        }
        self.try_all(steps.iter().flat_map(|step| [t + step, t - step]), search)
    }

    /// Where a residual loses the sign that it starts with, and where it gets the sign that it ends with.
    fn by_bisection(&self, residual: Residual, within: &Interval, search: &mut Search) -> Result<Vec<Int>> {
        let mut sign = |t: &Int| self.residual(residual, t, search).map(|it| it.map(|it| it.cmp(&Int::ZERO)));
        let start = sign(&within.first)?;
        let end = sign(&within.last)?;
        if start == end {
            return Ok(Vec::new());
        }
        let change = first_true(within, |t| Ok(sign(t)? != start))?;
        let rest = Interval::new(change.clone().unwrap_or(within.last.clone()), within.last.clone());
        Ok(change.into_iter().chain(first_true(&rest, |t| Ok(sign(t)? == end))?).collect())
    }

    /// Hensel lifting. In sums, xors and Welter's function, the low bits of the result depend only on
    /// the low bits of the operands, so a root can be built up a bit at a time.
    fn by_low_bits(&self, residual: Residual, search: &mut Search) -> Result<Vec<Int>> {
        let mut residues = vec![self.range.first.clone()];
        for bit in 0..(&self.range.last - &self.range.first).bits() {
            let step = Int::ONE.shl(bit);
            let mut longer = Vec::new();
            for t in residues.iter().flat_map(|t| [t.clone(), t + &step]).filter(|t| self.range.contains(t)) {
                if self.residual(residual, &t, search)?.is_none_or(|it| (it & (step.shl(1) - 1)).is_zero()) {
                    longer.push(t);
                }
            }
            if longer.is_empty() || longer.len() > RESIDUES {
                return Ok(longer);
            }
            residues = longer;
        }
        Ok(residues)
    }

    /// A greedy descent from each end. It takes each step of a power of 2, the greatest first, that
    /// makes the xor with the wanted value smaller. That inverts a Gray code, as the nim-sum of a
    /// range of heaps often is.
    fn by_high_bits(&self, search: &mut Search) -> Result<Vec<Int>> {
        let wanted = search.wanted;
        let mut error = |t: &Int| self.residual(Residual::Value, t, search).map(|it| Some((it? + wanted) ^ wanted));
        let mut roots = Vec::new();
        for (end, direction) in [(&self.range.first, 1), (&self.range.last, -1)] {
            let mut t = end.clone();
            let Some(mut least) = error(&t)? else { continue };
            for bit in (0..self.range.len().bits()).rev() {
                let next = &t + Int::ONE.shl(bit) * direction;
                if self.range.contains(&next)
                    && let Some(smaller) = error(&next)?.filter(|error| *error < least)
                {
                    least = smaller;
                    t = next;
                }
            }
            roots.push(t);
        }
        Ok(roots)
    }
}

fn residuals(search: &Search) -> impl Iterator<Item = Residual> + use<> {
    [Residual::Value].into_iter().chain((0..search.comparisons.len()).map(Residual::Comparison))
}
