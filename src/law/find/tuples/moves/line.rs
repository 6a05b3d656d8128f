//! Solves for one loop variable. The law is read through gauges: the value against the one wanted,
//! and the two sides of each of its comparisons. A solution lies where some gauge is level.

use std::collections::BTreeSet;

use super::super::term::Point;
use super::hunt::{self, Hunt, Way};
use super::route::left_by;
use crate::base::Result;
use crate::number::{Int, Interval, first_true};
use crate::rules::{Flow, Value};

/// How many values are tried at each end, which settles a law with a short period.
const SCANNED: i64 = 96;
/// How many residues are kept while a solution is built from its lowest bit up.
const RESIDUES: usize = 6;
/// With more numbers than this, a coordinate is compared only with its neighbours and the extremes.
const COMPARED: usize = 8;

pub(super) struct Line<'w> {
    pub way: Way<'w>,
    pub pins: Vec<Value>,
    /// The loop that is solved for, and another that keeps a distance from it.
    pub free: usize,
    pub tied: Option<(usize, Int)>,
    pub range: Interval,
}

/// A coordinate that moves along the line: `place` holds `start + slope * (t - first)`.
struct Drift {
    place: usize,
    start: Int,
    slope: Int,
}

impl Line<'_> {
    pub fn solve(mut self, hunt: &mut Hunt) -> Flow {
        if !self.clip(hunt)? {
            return Ok(());
        }
        let (drifts, Interval { first, last }) = (self.drifts(hunt)?, self.range.clone());
        self.try_all(self.nim_moves(&drifts, hunt), hunt)?;
        if !hunt.is_thorough {
            return Ok(());
        }
        let span = &last - &first;
        let steps =
            (0..SCANNED).map(Int::new).chain((6..span.bits()).flat_map(|bit| [0, 1].map(|it| Int::ONE.shl(bit) - it)));
        self.try_all(steps.flat_map(|step| [&first + &step, &last - step]), hunt)?;
        let mut stops = BTreeSet::from([first.clone(), &first + 1, &last - 1, last]);
        stops.extend(self.crossings(&drifts));
        stops.retain(|t| self.range.contains(t));
        stops.iter().try_for_each(|t| self.try_around(t, hunt))?;
        for gauge in 0..=hunt.comparisons.len() {
            self.try_all(self.lifted(gauge, hunt)?, hunt)?;
            for (low, high) in stops.iter().zip(stops.iter().skip(1)) {
                for t in self.levels(gauge, &Interval::new(low.clone(), high.clone()), hunt)? {
                    self.try_around(&t, hunt)?;
                }
            }
        }
        Ok(())
    }

    fn pins_at(&self, t: &Int) -> Vec<Value> {
        let mut pins = self.pins.clone();
        pins[self.free] = Value::Int(t.clone());
        if let Some((second, distance)) = &self.tied {
            pins[*second] = Value::Int(t + distance);
        }
        pins
    }

    fn try_all(&self, candidates: impl IntoIterator<Item = Int>, hunt: &mut Hunt) -> Flow {
        let candidates: BTreeSet<Int> = candidates.into_iter().filter(|t| self.range.contains(t)).collect();
        candidates.iter().try_for_each(|t| hunt.offer(self.way, &self.pins_at(t)))
    }

    /// Narrows the range to where no number is negative. False if nothing seems to be left.
    fn clip(&mut self, hunt: &Hunt) -> Result<bool> {
        let is_sound = |t: &Int| Ok(hunt.result(self.way, &self.pins_at(t))?.is_none_or(|it| !it.holds_a_negative()));
        let Interval { first, last } = self.range.clone();
        self.range = match (is_sound(&first)?, is_sound(&last)?) {
            (true, true) => return Ok(true),
            (false, false) => return Ok(false),
            (true, false) => Interval::new(first, first_true(&self.range, |t| Ok(!is_sound(t)?))?.unwrap_or(last) - 1),
            (false, true) => Interval::new(first_true(&self.range, is_sound)?.unwrap_or(first), last),
        };
        Ok(true)
    }

    fn drifts(&self, hunt: &Hunt) -> Result<Vec<Drift>> {
        let at = |t: &Int| {
            Ok::<_, crate::base::Error>(hunt.result(self.way, &self.pins_at(t))?.and_then(|it| it.position().ok()))
        };
        let (Some(here), Some(next)) = (at(&self.range.first)?, at(&(&self.range.first + 1))?) else {
            return Ok(Vec::new());
        };
        let pairs = here.coordinates().iter().zip(next.coordinates()).enumerate().filter(|(_, (a, b))| a != b);
        let drifts = pairs.map(|(place, (a, b))| Drift { place, start: a.clone(), slope: b - a });
        Ok(drifts.filter(|drift| drift.place < self.way.numbers.len()).take(COMPARED).collect())
    }

    /// Where the coordinate has this value, or just passes it.
    fn reaching(&self, drift: &Drift, value: &Int) -> Int {
        let (distance, slope) = (value - &drift.start, &drift.slope);
        &self.range.first + if slope.is_negative() { (-distance).div_floor(&-slope) } else { distance.div_floor(slope) }
    }

    /// Bouton's move, for a number or a gap beside it, or for what a modulus leaves of either.
    fn nim_moves(&self, drifts: &[Drift], hunt: &Hunt) -> Vec<Int> {
        let (numbers, mut moves) = (self.way.numbers, Vec::new());
        for drift in drifts {
            let own = &numbers[drift.place];
            let mut quantities = vec![own.clone(), own - 1];
            for neighbour in [drift.place.wrapping_sub(1), drift.place + 1].into_iter().filter_map(|it| numbers.get(it))
            {
                quantities.extend([(own - neighbour).abs(), (own - neighbour).abs() - 1]);
            }
            for (quantity, [ours, theirs]) in
                quantities.iter().flat_map(|it| hunt.readings.iter().map(move |reading| (it, reading)))
            {
                let change = |quantity: &Int| (quantity ^ ours ^ theirs) - quantity;
                let mut changes = vec![change(quantity)];
                for modulus in &hunt.moduli {
                    let within = change(&quantity.mod_floor(modulus));
                    changes.extend([&within - modulus, &within + modulus, within]);
                }
                moves.extend(changes.iter().flat_map(|it| [own + it, own - it]).map(|it| self.reaching(drift, &it)));
            }
        }
        moves
    }

    /// Where a moving coordinate meets another number, at which the order of the numbers changes.
    fn crossings(&self, drifts: &[Drift]) -> Vec<Int> {
        let (numbers, mut crossings) = (self.way.numbers, Vec::new());
        let mut ascending: Vec<&Int> = numbers.iter().collect();
        ascending.sort_unstable();
        if ascending.len() > COMPARED {
            ascending.drain(COMPARED / 2..numbers.len() - COMPARED / 2);
        }
        for drift in drifts {
            let beside = numbers[drift.place.saturating_sub(1)..].iter().take(3);
            crossings.extend(ascending.iter().copied().chain(beside).map(|number| self.reaching(drift, number)));
            for other in drifts.iter().filter(|other| other.slope < drift.slope) {
                crossings
                    .push(&self.range.first + (&other.start - &drift.start).div_floor(&(&drift.slope - &other.slope)));
            }
        }
        crossings
    }

    /// By how much a gauge is off: gauge 0 is the value, and the others are the comparisons.
    fn reading(&self, gauge: usize, t: &Int, hunt: &Hunt) -> Result<Option<Int>> {
        let (law, budget) = (hunt.law, hunt.law.context.budget());
        let result = hunt.result(self.way, &self.pins_at(t))?;
        let Some(sum) = result.and_then(|it| left_by(&it, law.context.rules().symmetric)) else { return Ok(None) };
        let Some([left, right]) = gauge.checked_sub(1).map(|index| hunt.comparisons[index]) else {
            return Ok(hunt::value(law, &sum)?.map(|value| value - hunt.wanted));
        };
        let Some(numbers) = sum.lone().map(|it| it.coordinates()) else { return Ok(None) };
        let point = Point::new(numbers, &law.dials, budget);
        let difference = left.at(point).zip(right.at(point)).map(|(left, right)| left - right);
        budget.spend(left.steps(numbers) + right.steps(numbers)).map(|()| difference)
    }

    /// Tries the neighbours of `t`, and where each gauge would be level if it moved in step with `t`.
    fn try_around(&self, t: &Int, hunt: &mut Hunt) -> Flow {
        let mut steps = vec![Int::ZERO, Int::ONE, Int::new(2)];
        for gauge in 0..=hunt.comparisons.len() {
            if let Some(off) = self.reading(gauge, t, hunt)? {
                steps.extend(hunt.moduli.iter().flat_map(|modulus| [&off - modulus, &off + modulus]));
                steps.push(off);
            }
        }
        self.try_all(steps.iter().flat_map(|step| [t + step, t - step]), hunt)
    }

    /// Where a gauge leaves the side that it starts on, and where it gets to the side that it ends on.
    fn levels(&self, gauge: usize, within: &Interval, hunt: &Hunt) -> Result<Vec<Int>> {
        let side = |t: &Int| Ok::<_, crate::base::Error>(self.reading(gauge, t, hunt)?.map(|off| off.cmp(&Int::ZERO)));
        let (start, end) = (side(&within.first)?, side(&within.last)?);
        if start == end {
            return Ok(Vec::new());
        }
        let leaves = first_true(within, |t| Ok(side(t)? != start))?;
        let rest = Interval::new(leaves.clone().unwrap_or(within.last.clone()), within.last.clone());
        Ok(leaves.into_iter().chain(first_true(&rest, |t| Ok(side(t)? == end))?).collect())
    }

    /// In sums, xors and Welter's function, the low bits of the result depend only on the low bits of
    /// the operands. So the places where such a gauge is level can be built up a bit at a time.
    fn lifted(&self, gauge: usize, hunt: &Hunt) -> Result<Vec<Int>> {
        let mut residues = vec![self.range.first.clone()];
        for bit in 0..(&self.range.last - &self.range.first).bits() {
            let (step, mut longer) = (Int::ONE.shl(bit), Vec::new());
            for t in residues.iter().flat_map(|t| [t.clone(), t + &step]).filter(|t| self.range.contains(t)) {
                let is_level = self.reading(gauge, &t, hunt)?.is_none_or(|off| (off & (step.shl(1) - 1)).is_zero());
                longer.extend(is_level.then_some(t));
            }
            if longer.is_empty() || longer.len() > RESIDUES {
                return Ok(longer);
            }
            residues = longer;
        }
        Ok(residues)
    }
}
