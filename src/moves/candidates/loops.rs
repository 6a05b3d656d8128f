//! Runs the short loops of each form, hands a long one to an [`Equation`], and tests each candidate.

use std::collections::BTreeSet;

use super::equation::Equation;
use super::formula::{Term, Terms};
use super::{Coverage, nim_product, several};
use crate::base::Result;
use crate::exact::Need;
use crate::moves::worth::Worth;
use crate::moves::{MoveFinder, recognise};
use crate::number::{Int, Interval};
use crate::rules::move_form::{Clause, Cursor, Left, Next};
use crate::rules::syntax::{Expr, Op};
use crate::rules::{Builtin, Flow, Found, Halt, MoveCollector, MoveSet, Position, Prefer, Sum, Value, finished};

/// A loop is short if trying all of it handles no more numbers than this.
const SHORT: u64 = 1 << 11;
/// The steps that making one move may take, beyond those for each number of the position.
const ONE_MOVE: u64 = 1 << 22;

pub(super) struct Search<'s, 'a, 'f> {
    pub finder: &'s mut MoveFinder<'a>,
    pub terms: &'s Terms<'f>,
    pub from: &'s Position,
    pub wanted: &'s Int,
    need: Need,
    /// The law's comparisons that have a value at `from`.
    pub comparisons: Vec<&'s Term<'f>>,
    /// What a move might make equal: the value of `from` and the wanted one, and the sides of each comparison.
    pub sides: Vec<[Int; 2]>,
    pub moduli: Vec<Int>,
    /// The first pass tries only what is likeliest.
    pub is_thorough: bool,
    found: MoveCollector,
    coverage: Coverage,
}

/// A form at one arrangement of the position.
#[derive(Clone, Copy)]
pub(super) struct Nest<'n, 'r> {
    start: &'n Cursor<'r>,
    pub numbers: &'n [Int],
}

/// A long loop: its index among the form's loops, and its range.
type Long = (usize, Interval);

impl<'r> Nest<'_, 'r> {
    /// The cursor at the end, with these values for the loops' variables, whether or not they give a move.
    fn forced(&self, choices: &[Value]) -> Result<Cursor<'r>> {
        let mut cursor = self.start.clone();
        for choice in choices {
            cursor.advance_unguarded()?;
            cursor = cursor.with(choice.clone())?;
        }
        cursor.advance_unguarded()?;
        Ok(cursor)
    }

    /// Whether each is a member of its loop, and every guard holds.
    fn allows(&self, choices: &[Value]) -> Result<bool> {
        let mut cursor = self.start.clone();
        for choice in choices {
            if matches!(cursor.advance()?, Next::Failed(_))
                || !cursor.domain()?.contains(choice, &cursor.evaluator.primes)?
            {
                return Ok(false);
            }
            cursor = cursor.with(choice.clone())?;
        }
        Ok(matches!(cursor.advance()?, Next::End))
    }

    /// What these values would leave. `None` if that is at fault, or too large.
    pub fn left(&self, choices: &[Value]) -> Result<Option<Left>> {
        let budget = self.start.evaluator.budget;
        let length = self.numbers.len() as u64;
        budget.spend(40 + 8 * length)?;
        match budget.attempt_in_memory(ONE_MOVE + 256 * length, || self.forced(choices)?.left()) {
            Err(error) if error.is_bad_input() => Ok(None),
            left => left,
        }
    }

    /// `None` unless it is one position or sum, with no negative number.
    pub fn sum(&self, left: Left) -> Option<Sum> {
        match left {
            Left::LongSum(sum) => Some(sum),
            Left::Value(value) if value.is_set() || value.holds_a_negative() => None,
            Left::Value(value) => self.start.evaluator.sum_in_play(&value, &self.start.form.left).ok(),
        }
    }
}

impl<'s, 'a, 'f> Search<'s, 'a, 'f> {
    pub fn new(
        finder: &'s mut MoveFinder<'a>,
        terms: &'s Terms<'f>,
        from: &'s Position,
        wanted: &'s Int,
        need: Need,
    ) -> Result<Self> {
        let mut sides = Vec::new();
        if let Worth::Number(own) = finder.worth_by_law(&from.clone().into())? {
            sides.push([own, wanted.clone()]);
        }
        let mut comparisons = Vec::new();
        for comparison in &terms.comparisons {
            if let Some(pair) = comparison.at(from.coordinates())? {
                comparisons.push(comparison);
                sides.push(pair);
            }
        }
        let mut moduli = BTreeSet::new();
        for modulus in &terms.moduli {
            moduli.extend(modulus.at::<1>(from.coordinates())?.into_iter().flatten().filter(|modulus| *modulus > 2));
        }
        Ok(Search {
            found: MoveCollector::new(finder.context.budget()),
            finder,
            terms,
            from,
            wanted,
            need,
            comparisons,
            sides,
            moduli: moduli.into_iter().collect(),
            is_thorough: false,
            coverage: Coverage::Complete,
        })
    }

    pub fn run(mut self) -> Result<(MoveSet, Coverage)> {
        let passes: &[bool] = if self.need == Need::Any { &[false, true] } else { &[true] };
        for &is_thorough in passes {
            self.is_thorough = is_thorough;
            if !finished(self.each_form())? || self.coverage == Coverage::Complete {
                break;
            }
        }
        Ok((self.found.finish(), self.coverage))
    }

    fn each_form(&mut self) -> Flow {
        let evaluator = self.finder.context.evaluator;
        (0..evaluator.rules.moves.len()).try_for_each(|statement| {
            evaluator.each_form(statement, self.from, &mut |start, numbers| {
                self.choose(Nest { start: &start, numbers }, start.clone(), &mut Vec::new(), &mut Vec::new())
            })
        })
    }

    /// Chooses a value for each further loop. That of a long loop is a stand-in, so the guards after it wait.
    fn choose(&mut self, nest: Nest, mut cursor: Cursor, choices: &mut Vec<Value>, long: &mut Vec<Long>) -> Flow {
        let binder = match if long.is_empty() { cursor.advance()? } else { cursor.advance_unguarded()? } {
            Next::Failed(_) => return Ok(()),
            Next::End => return self.solve(nest, choices, long),
            Next::Binder(binder) => binder,
        };
        for (choice, range) in self.members(binder, &mut cursor, nest.numbers)? {
            let outer = long.len();
            long.extend(range.map(|range| (choices.len(), range)));
            choices.push(choice.clone());
            self.choose(nest, cursor.with(choice)?, choices, long)?;
            choices.pop();
            long.truncate(outer);
        }
        Ok(())
    }

    /// The members of a short loop; or the middle of each range of a long one, with that range.
    fn members(&self, binder: &Clause, cursor: &mut Cursor, numbers: &[Int]) -> Result<Vec<(Value, Option<Interval>)>> {
        let evaluator = cursor.evaluator;
        let domain = cursor.domain()?;
        // The places of a list must be tried one by one, however many they are.
        let counts_places = is_places(binder.expr());
        let is_long = !counts_places && domain.width().saturating_u64() > SHORT / (8 + numbers.len() as u64);
        let mut members = Vec::new();
        let mut lease = evaluator.budget.lease();
        for segment in &domain.segments {
            if is_long && segment.range.len() > 2 {
                let middle = (&segment.range.first + &segment.range.last).shr(1);
                lease.push(&mut members, (Value::Int(middle), Some(segment.range.clone())))?;
                continue;
            }
            for member in segment.members(Prefer::Smallest, &evaluator.primes) {
                evaluator.budget.spend(8)?;
                lease.push(&mut members, (Value::Int(member?), None))?;
            }
        }
        members.extend(domain.others.into_iter().map(|member| (member, None)));
        if counts_places {
            members.sort_by_cached_key(|(place, _)| !self.is_promising(place, numbers));
        }
        Ok(members)
    }

    /// Whether a number or a gap at this place, or the next, has the highest bit that must change.
    fn is_promising(&self, place: &Value, numbers: &[Int]) -> bool {
        let Some(place) = place.int().ok().and_then(Int::to_usize) else { return false };
        let near = numbers.get(place.saturating_sub(1)..numbers.len().min(place.saturating_add(2))).unwrap_or_default();
        let gaps = near.windows(2).map(|pair| (&pair[1] - &pair[0]).abs());
        let bits = self.sides.iter().map(|[ours, theirs]| (ours ^ theirs).bits()).max().unwrap_or(0);
        bits > 0 && near.iter().cloned().chain(gaps).any(|number| number.shr(bits - 1).is_odd())
    }

    fn solve(&mut self, nest: Nest, choices: &[Value], long: &[Long]) -> Flow {
        let [(unknown, range), others @ ..] = long else { return self.try_choices(nest, choices) };
        self.coverage = self.coverage.max(if others.is_empty() { Coverage::Solved } else { Coverage::Partial });
        let equation = |choices: &[Value], tied| Equation {
            nest,
            choices: choices.to_vec(),
            unknown: *unknown,
            tied,
            range: range.clone(),
        };
        let Some((second, second_range)) = others.first() else { return equation(choices, None).solve(self) };
        if self.need != Need::Any {
            return Err(Halt::Stop);
        }
        let mut choices = choices.to_vec();
        if let Some(smaller) = nim_product::smaller_pair(self)? {
            // The variables may be the new numbers or the amounts taken, in either order.
            let amounts = [0, 1].map(|index| &nest.numbers[index] - &smaller[index]);
            for (a, b) in [&smaller, &amounts].into_iter().flat_map(|[a, b]| [(a, b), (b, a)]) {
                choices[*unknown] = Value::Int(a.clone());
                choices[*second] = Value::Int(b.clone());
                self.try_choices(nest, &choices)?;
            }
        }
        // The second variable keeps a distance from the first, or stays at an end of its range.
        let distances = self.sides.iter().map(|[ours, theirs]| ours - theirs).chain([Int::ZERO]);
        for distance in distances.flat_map(|it| [-&it, it]).collect::<BTreeSet<_>>() {
            equation(&choices, Some((*second, distance))).solve(self)?;
        }
        for end in [&second_range.first, &second_range.last] {
            choices[*second] = Value::Int(end.clone());
            equation(&choices, None).solve(self)?;
        }
        Ok(())
    }

    /// Keeps the moves with these values of the variables that are legal and leave the wanted value.
    pub fn try_choices(&mut self, nest: Nest, choices: &[Value]) -> Flow {
        let results = match nest.left(choices)? {
            Some(Left::Value(Value::Set(set))) if set.numbers().is_empty() => {
                set.others().iter().cloned().map(Left::Value).collect()
            }
            Some(left) if !matches!(&left, Left::Value(value) if value.is_set()) => vec![left],
            _ if choices.is_empty() && self.from.length().is_some() => return self.try_targets(nest),
            _ => {
                self.coverage = Coverage::Partial;
                return Ok(());
            }
        };
        let mut sums = results.into_iter().filter_map(|left| nest.sum(left));
        sums.try_for_each(|sum| self.keep(sum, || nest.allows(choices)))
    }

    /// For a set of tuples that is too large to build.
    fn try_targets(&mut self, nest: Nest) -> Flow {
        self.coverage = Coverage::Partial;
        for target in several::targets(self, nest.numbers)?.into_iter().map(Value::tuple_of) {
            if let Some(sum) = nest.sum(Left::Value(target.clone())) {
                self.keep(sum, || recognise::leaves(nest.start.clone(), &target))?;
            }
        }
        Ok(())
    }

    /// The law has its say first, since that is the cheaper test.
    fn keep(&mut self, sum: Sum, is_a_move: impl FnOnce() -> Result<bool>) -> Flow {
        let worth = self.finder.worth_by_law(&sum)?;
        let is_unknown = matches!(worth, Worth::Unknown);
        if !(is_unknown || worth.is(self.wanted)) || !is_a_move()? || !self.finder.is_legal(&sum)? {
            return Ok(());
        }
        if is_unknown {
            self.coverage = Coverage::Partial;
            return Ok(());
        }
        self.found.add(Found::from(sum))?;
        if self.need == Need::Any { Err(Halt::Stop) } else { Ok(()) }
    }
}

/// Whether it is `places(xs)`, or a range with an end such as `len(xs) - 1`.
fn is_places(collection: &Expr) -> bool {
    let is_length = |bound: &Expr| match bound.parts() {
        (Op::Binary(_), [length, _]) => length.op == Op::Builtin(Builtin::Len),
        (op, _) => *op == Op::Builtin(Builtin::Len),
    };
    collection.op == Op::Builtin(Builtin::Places) || collection.args.iter().any(is_length)
}
