//! How many sums are lost and won, and which positions are lost.
//!
//! A [`Chart`] knows the values of a range, from a table, a sieve or a law. A [`Census`] boils it
//! down to how many positions have each value, and a [`Draw`] counts the sums from that.
//! `docs/counting.md` describes the methods.

mod census;
mod chart;
mod coordinates;
mod draw;
mod losing;
mod misere;
mod ring;
mod source;
mod spectrum;
mod totals;
mod weights;
mod worth;

use serde::Serialize;

use super::{Game, TableRange, grounds};
use crate::base::{Budget, Error, ErrorKind, Evidence, Result};
use crate::exact::{Context, Method, NimValue, Referee, analysed};
use crate::law::Stretch;
use crate::number::{Int, Interval};
use crate::rules::{Evaluator, Formula, Position, Rules};
use census::Census;
use chart::Chart;
use draw::Draw;
use ring::Ring;
use worth::{Mark, Worth};

/// How an answer is known, and why.
pub(crate) type Grounds = (Evidence, String);

/// The typed positions from which parts are drawn.
#[derive(Clone, Debug)]
pub(crate) struct Scope {
    pub range: TableRange,
    /// Only the tuples whose numbers ascend.
    pub is_sorted: bool,
    /// No conjectured law may speak for them.
    pub strict: bool,
}

/// Which sums are counted, and how.
#[derive(Clone, Debug)]
pub(crate) struct Counting {
    /// At least 1. With a total it may be left open, and then no part is empty.
    pub parts: Option<Int>,
    pub is_ordered: bool,
    pub is_distinct: bool,
    /// The total of all numbers of all parts.
    pub total: Option<Int>,
    pub modulus: Option<Int>,
    /// To be added up over the losing positions. There must be one part.
    pub summand: Option<Formula>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Counts {
    pub losing: Int,
    pub winning: Int,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sum: Option<Int>,
    pub evidence: Evidence,
    pub reason: String,
}

impl Scope {
    /// For numbers that are at most the range's last.
    fn holds(&self, numbers: &[Int]) -> bool {
        (!self.is_sorted || numbers.is_sorted()) && numbers.iter().all(|number| *number >= self.range.numbers.first)
    }
}

impl Counting {
    fn draw(&self) -> Option<Draw> {
        self.parts.clone().map(|parts| Draw { parts, is_ordered: self.is_ordered, is_distinct: self.is_distinct })
    }

    /// Whether a position with so many stones can be a part.
    fn admits(&self, stones: &Int) -> bool {
        self.total.as_ref().is_none_or(|total| stones <= total && (self.parts.is_some() || *stones > 0))
    }
}

impl Game {
    pub(crate) fn count(&self, mut scope: Scope, counting: &Counting, budget: &Budget) -> Result<Counts> {
        let (ring, is_lone) = (Ring { modulus: counting.modulus.clone(), budget }, counting.parts == Some(Int::ONE));
        let numbers = &mut scope.range.numbers;
        numbers.last = counting.total.iter().fold(&numbers.last, Ord::min).max(&numbers.first).clone();
        scope.range.outcomes = is_lone;
        scope.is_sorted &= scope.range.length > Some(1);
        let rules = self.rules();
        let fits = |statement: &crate::rules::syntax::Statement| statement.pattern.fits(scope.range.length);
        let is_whole = !scope.is_sorted && !rules.legal.iter().chain(&rules.start).any(fits);
        if let (Some(draw), None, true) = (counting.draw(), &counting.total, is_whole) {
            draw.check_size(&scope.range.size(), &ring)?;
        }
        let mut sum = None;
        let ([losing, all], (evidence, reason)) = in_context(rules, &scope.range, budget, |context| {
            let is_plain = is_whole && counting.total.is_none() && counting.summand.is_none();
            let games = scope.range.length.filter(|_| is_plain).and_then(|it| coordinates::games_of(rules, it, budget));
            let (census, grounds) = match (games, &counting.total) {
                (Some(games), _) => of_coordinates(context, &games, &scope)?,
                (None, _) if is_lone => return alone(Chart::new(context, scope.clone())?, counting, &mut sum),
                (None, Some(total)) => return with_total(context, &scope, counting, total, &ring),
                (None, None) if rules.misere => match misere::census(context, &scope)? {
                    Ok(found) => found,
                    Err(wild) => return misere::sum_by_sum(context, counting, &scope, &wild),
                },
                (None, None) => {
                    let mut chart = Chart::new(context, scope.clone())?;
                    (Census::of(&mut chart)?, chart.grounds())
                }
            };
            let draw = counting.draw().ok_or_else(|| Error::input("a count needs a number of heaps, or a total"))?;
            draw.check_size(&census.size(), &ring)?;
            Ok(([census.lost(&draw, &ring)?, draw.all(&census.size(), &ring)?], grounds))
        })?;
        let (winning, sum) = (ring.reduce(all - &losing), sum.map(|sum| ring.reduce(sum)));
        Ok(Counts { losing: ring.reduce(losing), winning, sum, evidence, reason })
    }
}

/// Does `work` with what analysis can tell about a range, and adds any doubt to its grounds.
fn in_context<T>(
    rules: &Rules,
    range: &TableRange,
    budget: &Budget,
    work: impl FnOnce(Context) -> Result<(T, Grounds)>,
) -> Result<(T, Grounds)> {
    let evaluator = Evaluator::new(rules, budget);
    let is_started = rules.start.iter().any(|start| start.pattern.fits(range.length));
    let top = (range.length.is_none() && !is_started).then_some(&range.numbers.last);
    analysed(&evaluator, top, work).map(|(found, (evidence, reason))| (found, grounds(&evaluator, evidence, reason)))
}

/// Positions on their own.
fn alone(mut chart: Chart, counting: &Counting, sum: &mut Option<Int>) -> Result<([Int; 2], Grounds)> {
    let has_total = |typed: &Position| counting.total.as_ref().is_none_or(|total| stones(typed) == *total);
    let mut counts = [Int::ZERO; 2];
    match counting.total {
        None => counts = chart.lost_and_legal()?.into(),
        Some(_) => chart.each(|typed, value| {
            let counted = [value == NimValue::small(0), true].map(|is_counted| is_counted && has_total(&typed));
            counts.iter_mut().zip(counted).for_each(|(count, is_counted)| *count += &Int::new(is_counted.into()));
            Ok(())
        })?,
    }
    if let Some(summand) = &counting.summand {
        let (context, sum) = (chart.context, sum.insert(Int::ZERO));
        afford(counts[0].saturating_u64(), 32, context.budget(), || {
            format!("the sum has {} terms", counts[0].brief())
        })?;
        let evaluator = Evaluator::new(&summand.rules, context.budget());
        chart.each_lost(|typed| {
            if has_total(&typed) {
                let blame =
                    |error: Error| error.known(|| format!("the sum had come to the position {}", typed.brief()));
                let term = summand.at(&typed, &evaluator).map_err(blame)?;
                *sum += term.int().map_err(|error| error.at(&summand.rules.source, summand.body().span))?;
            }
            Ok(())
        })?;
        if evaluator.in_doubt() {
            context.evaluator.primes.raise_doubt();
        }
    }
    Ok((counts, chart.grounds()))
}

/// A tuple's value is the xor of those of its coordinates, each in its own game.
fn of_coordinates(context: Context, games: &[Rules], scope: &Scope) -> Result<(Census, Grounds)> {
    let range = TableRange { numbers: scope.range.numbers.clone(), length: None, outcomes: false };
    let (mut factors, mut evidence) = (Vec::<weights::Weights>::new(), Evidence::Computed);
    let mut reason = String::from("Each move changes one coordinate, so a tuple is a sum of heaps.");
    for (index, game) in games.iter().enumerate() {
        if let Some(twin) = games[..index].iter().position(|earlier| earlier.is_same_as(game)) {
            factors.push(factors[twin].duplicate(context.budget())?);
            continue;
        }
        let ((weights, _), grounds) = in_context(game, &range, context.budget(), |context| {
            let mut chart = Chart::new(context, Scope { range: range.clone(), ..scope.clone() })?;
            Ok((chart.tally()?, chart.grounds()))
        })?;
        factors.push(weights);
        evidence = evidence.max(grounds.0);
        reason += &if reason.contains(&grounds.1) { String::new() } else { format!(" {}", grounds.1) };
    }
    Ok((Census::new(factors), (evidence, reason)))
}

fn with_total(
    context: Context,
    scope: &Scope,
    counting: &Counting,
    total: &Int,
    ring: &Ring,
) -> Result<([Int; 2], Grounds)> {
    let (budget, mut items, mut lease) = (context.budget(), Vec::new(), context.budget().lease());
    let table_size = || {
        let what = || format!("the count needs a table up to the total {}", total.brief());
        afford(total.saturating_u64(), scope.range.count(), budget, what)?;
        total.to_usize().ok_or_else(|| too_large(what()))
    };
    let mut add = |typed: &Position, worth: Worth| match Some(stones(typed)).filter(|it| counting.admits(it)) {
        Some(stones) => lease.push(&mut items, (stones.saturating_u64() as usize, worth)),
        None => Ok(()),
    };
    let grounds = if context.rules().misere {
        let (_, mut roll) = (table_size()?, misere::Roll::new(context));
        match roll.call(scope, |typed, genus| add(typed, genus.into()))? {
            Some(wild) => return misere::sum_by_sum(context, counting, scope, &wild),
            None => roll.grounds(),
        }
    } else {
        let (mut chart, mut referee) = (Chart::new(context, scope.clone())?, Referee::new(context));
        let Interval { first, last } = &scope.range.numbers;
        if let Some(parts) = counting.parts.as_ref().filter(|_| counting.is_ordered && !counting.is_distinct)
            && (*first <= 1 && last == total && context.rules().win.is_empty())
            && is_nim(&mut chart)?
        {
            return Ok((totals::of_nim(parts, total, first.is_zero(), ring)?, chart.grounds()));
        }
        table_size()?;
        chart.each(|typed, value| Ok(add(&typed, Worth::of(context, &mut referee, &typed, value)?)?))?;
        chart.grounds()
    };
    Ok((totals::by_table(&items, table_size()?, Mark::neutral(context), counting, ring)?, grounds))
}

/// Whether every heap of the range is legal, and its own value.
fn is_nim(chart: &mut Chart) -> Result<bool> {
    let heaps = chart.scope.range.numbers.clone();
    if let Some(known) = chart.law_of_heaps()
        && let Some(Stretch { first, period, saltus, .. }) = known.law.periodicity()
    {
        let starts_right = known.value(&heaps.first.clone().into())? == NimValue::Number(heaps.first.clone());
        return Ok(starts_right && first <= heaps.first && period == 1 && saltus == 1);
    }
    let mut next = heaps.first;
    chart.each(|typed, value| match typed.as_heap() == Some(&next) && value.number() == Some(&next) {
        true => {
            next = &next + 1;
            Ok(())
        }
        false => Err(crate::rules::Halt::Stop),
    })?;
    Ok(next > heaps.last)
}

fn stones(position: &Position) -> Int {
    position.coordinates().iter().fold(Int::ZERO, |total, number| total + number)
}

/// Refuses at once so many pieces of work, of so many steps each, as could not end within the budget.
fn afford(pieces: u64, steps: u64, budget: &Budget, size: impl FnOnce() -> String) -> Result<()> {
    if pieces.saturating_mul(steps) / 2 <= budget.allowance() {
        return Ok(());
    }
    Err(too_large(size()).cure("allow more, as in `--time 1h`, or ask about fewer or smaller heaps"))
}

fn too_large(size: String) -> Error {
    Error::new(ErrorKind::NoAnswer, format!("this is too large: {size}"))
}
