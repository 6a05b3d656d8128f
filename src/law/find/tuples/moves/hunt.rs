//! Runs through the routes of a rule and their short loops, and hands each long loop to a line.

use super::super::conjecture::Conjecture;
use super::super::term::{Binary, Op, Point, Term};
use super::super::within;
use super::line::Line;
use super::route::{Members, Route, left_by};
use super::{Gaps, factors, several};
use crate::base::Result;
use crate::exact::Need;
use crate::law::Subject;
use crate::number::{Int, Interval};
use crate::rules::syntax::Form;
use crate::rules::{
    Flow, Found, Halt, MoveCollector, MoveSet, Position, Sum, Value, finished, next_arrangement, scope_at,
};

/// A loop is short if trying all of it handles no more numbers than this.
const SHORT: u64 = 1 << 11;
/// The steps that making one move may take, beyond those for each number of the position.
const ONE_MOVE: u64 = 1 << 22;

pub(super) struct Hunt<'h, 'a> {
    pub law: &'h Conjecture<'a>,
    pub from: &'h Position,
    pub wanted: &'h Int,
    need: Need,
    /// The two sides of each comparison in the law.
    pub comparisons: Vec<[&'h Term; 2]>,
    /// At `from`: the value and the one wanted, and the sides of each comparison.
    pub readings: Vec<[Int; 2]>,
    /// What the law reduces numbers by.
    pub moduli: Vec<Int>,
    /// The first pass tries only what is likeliest.
    pub is_thorough: bool,
    found: MoveCollector,
    gaps: Gaps,
}

/// A route at one arrangement of the position.
#[derive(Clone, Copy)]
pub(super) struct Way<'w> {
    pub route: &'w Route<'w>,
    pub scope: &'w [Value],
    pub numbers: &'w [Int],
}

/// The law's value for what a move leaves. Outcomes do not add.
pub(super) fn value(law: &Conjecture, sum: &Sum) -> Result<Option<Int>> {
    let mut total = (law.confirmed.subject == Subject::Values || sum.lone().is_some()).then_some(Int::ZERO);
    for part in sum.parts().iter().filter(|part| part.copies.is_odd()) {
        total = total.zip(law.number(&part.position)?).map(|(total, value)| total ^ value);
    }
    Ok(total)
}

impl<'h, 'a> Hunt<'h, 'a> {
    pub fn new(law: &'h Conjecture<'a>, from: &'h Position, wanted: &'h Int, need: Need) -> Result<Self> {
        let (budget, term) = (law.context.budget(), &law.confirmed.guess.term);
        let point = Point::new(from.coordinates(), &law.dials, budget);
        let (mut comparisons, mut moduli) = (Vec::new(), Vec::new());
        let mut readings: Vec<_> = law.number(from)?.map(|own| [own, wanted.clone()]).into_iter().collect();
        for subterm in term.subterms() {
            budget.spend(subterm.steps(from.coordinates()))?;
            match subterm.parts() {
                (Op::Binary(Binary::Modulo), [_, modulus]) => moduli.extend(modulus.at(point).filter(|it| *it > 2)),
                (Op::Binary(op), [left, right]) if op.is_comparison() => {
                    if let (Some(ours), Some(theirs)) = (left.at(point), right.at(point)) {
                        comparisons.push([left, right]);
                        readings.push([ours, theirs]);
                    }
                }
                _ => {}
            }
        }
        moduli.dedup();
        let (found, gaps) = (MoveCollector::new(budget), Gaps::None);
        Ok(Hunt { law, from, wanted, need, comparisons, readings, moduli, is_thorough: false, found, gaps })
    }

    pub fn run(mut self) -> Result<(MoveSet, Gaps)> {
        for is_thorough in [false, true].into_iter().skip(usize::from(self.need != Need::Any)) {
            self.is_thorough = is_thorough;
            if !finished(self.each_way())? || self.gaps == Gaps::None {
                break;
            }
        }
        Ok((self.found.finish(), self.gaps))
    }

    fn each_way(&mut self) -> Flow {
        let (rules, from) = (self.law.context.rules(), self.from);
        for statement in rules.moves.iter().filter(|it| it.pattern.fits(from.length())) {
            let (routes, mut numbers) = (Route::all(&statement.body), from.coordinates().to_vec());
            loop {
                let scope = &scope_at(statement.pattern.form, &numbers);
                for route in &routes {
                    self.pin(Way { route, scope, numbers: &numbers }, &mut Vec::new(), &mut Vec::new())?;
                }
                if !(rules.symmetric && statement.pattern.form == Form::Fixed && next_arrangement(&mut numbers)) {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Chooses a member for each further loop. `long` holds the long loops so far, each by its index
    /// and its range; their pins are stand-ins.
    fn pin(&mut self, way: Way, pins: &mut Vec<Value>, long: &mut Vec<(usize, Interval)>) -> Flow {
        let (evaluator, checked) =
            (self.law.context.evaluator, long.first().map_or(pins.len(), |(index, _)| *index) + 1);
        let few = SHORT / (8 + way.numbers.len() as u64);
        let choices: Vec<(Value, Option<Interval>)> =
            match way.route.next_loop(evaluator, way.scope, pins, checked, few)? {
                None => return self.follow(way, pins, long),
                Some(Members::Few(members)) => members.into_iter().map(|member| (member, None)).collect(),
                Some(Members::Places(mut places)) => {
                    places.sort_by_cached_key(|place| !self.is_promising(place, way.numbers));
                    places.into_iter().map(|place| (place, None)).collect()
                }
                Some(Members::Many(ranges)) => {
                    ranges.into_iter().map(|it| (Value::Int((&it.first + &it.last).shr(1)), Some(it))).collect()
                }
            };
        for (pin, range) in choices {
            let outer = long.len();
            long.extend(range.map(|range| (pins.len(), range)));
            pins.push(pin);
            self.pin(way, pins, long)?;
            pins.pop();
            long.truncate(outer);
        }
        Ok(())
    }

    /// Whether a number or a gap at this place, or the next, has the highest bit that must change.
    fn is_promising(&self, place: &Value, numbers: &[Int]) -> bool {
        let Some(place) = place.int().ok().and_then(Int::to_usize) else { return false };
        let near = numbers.get(place.saturating_sub(1)..numbers.len().min(place.saturating_add(2))).unwrap_or_default();
        let quantities = || near.iter().cloned().chain(near.windows(2).map(|pair| (&pair[1] - &pair[0]).abs()));
        let mut bits = self.readings.iter().map(|[ours, theirs]| (ours ^ theirs).bits()).max().into_iter();
        bits.any(|bits| bits > 0 && quantities().any(|quantity| quantity.shr(bits - 1).is_odd()))
    }

    fn follow(&mut self, way: Way, pins: &[Value], long: &[(usize, Interval)]) -> Flow {
        let [(free, range), others @ ..] = long else { return self.offer(way, pins) };
        self.gaps = self.gaps.max(if others.is_empty() { Gaps::Solved } else { Gaps::Skipped });
        let line = |pins: &[Value], tied| Line { way, pins: pins.to_vec(), free: *free, tied, range: range.clone() };
        let Some((second, ends)) = others.first() else { return line(pins, None).solve(self) };
        if self.need != Need::Any {
            return Err(Halt::Stop);
        }
        let mut pins = pins.to_vec();
        if let Some(numbers) = factors::proposal(self)? {
            let amounts = [0, 1].map(|index| &way.numbers[index] - &numbers[index]);
            for ([a, b], is_swapped) in [&numbers, &amounts].into_iter().flat_map(|it| [(it, false), (it, true)]) {
                let (a, b) = if is_swapped { (b, a) } else { (a, b) };
                (pins[*free], pins[*second]) = (Value::Int(a.clone()), Value::Int(b.clone()));
                self.offer(way, &pins)?;
            }
        }
        // The second variable keeps a distance from the first, or stays at an end of its range.
        let distances = self.readings.iter().map(|[ours, theirs]| ours - theirs).chain([Int::ZERO]);
        for distance in distances.flat_map(|it| [-&it, it]).collect::<std::collections::BTreeSet<_>>() {
            line(&pins, Some((*second, distance))).solve(self)?;
        }
        for end in [&ends.first, &ends.last] {
            pins[*second] = Value::Int(end.clone());
            line(&pins, None).solve(self)?;
        }
        Ok(())
    }

    /// The result with these pins, whether or not it is a move. `None` if it is at fault or too large.
    pub fn result(&self, way: Way, pins: &[Value]) -> Result<Option<Value>> {
        let (context, length) = (self.law.context, way.numbers.len() as u64);
        context.budget().spend(40 + 8 * length)?;
        let make = || way.route.result(context.evaluator, way.scope, pins, false);
        match within(context.budget(), ONE_MOVE + 256 * length, make) {
            Err(error) if error.is_bad_input() => Ok(None),
            result => result.map(Option::flatten),
        }
    }

    /// Keeps the moves with these pins that are legal and leave the wanted value.
    pub fn offer(&mut self, way: Way, pins: &[Value]) -> Flow {
        let evaluator = self.law.context.evaluator;
        let results = match self.result(way, pins)? {
            Some(Value::Set(set)) if set.numbers().is_empty() => set.others().to_vec(),
            Some(result) if !result.is_set() => vec![result],
            _ if pins.is_empty() => return self.aim(way),
            _ => {
                self.gaps = Gaps::Skipped;
                return Ok(());
            }
        };
        let is_a_move = || Ok(way.route.result(evaluator, way.scope, pins, true)?.is_some());
        results.iter().try_for_each(|result| self.keep(result, is_a_move))
    }

    /// For a set of results that is too large to build.
    fn aim(&mut self, way: Way) -> Flow {
        self.gaps = Gaps::Skipped;
        let evaluator = self.law.context.evaluator;
        for target in several::targets(self, way.numbers)?.into_iter().map(Value::tuple_of) {
            self.keep(&target, || way.route.leads_to(evaluator, way.scope, &[], &target))?;
        }
        Ok(())
    }

    /// The law has its say first, since that is the cheaper test.
    fn keep(&mut self, result: &Value, is_a_move: impl FnOnce() -> Result<bool>) -> Flow {
        let context = self.law.context;
        let Some(sum) = left_by(result, context.rules().symmetric) else { return Ok(()) };
        let value = value(self.law, &sum)?;
        if value.as_ref().is_some_and(|value| value != self.wanted) || !is_a_move()? {
            return Ok(());
        }
        for part in sum.parts() {
            if context.evaluator.forbidding(&part.position)?.is_some() {
                return Ok(());
            }
        }
        if value.is_none() {
            self.gaps = Gaps::Skipped;
            return Ok(());
        }
        self.found.add(Found::from(sum))?;
        if self.need == Need::Any { Err(Halt::Stop) } else { Ok(()) }
    }
}
