//! A finished sequence as a law.

use super::builder::Builder;
use super::sequence::{Kind, Part, Sequence};
use super::{Claim, ClaimedPart, explain};
use crate::base::{Budget, Result};
use crate::exact::table::Values;
use crate::exact::{Context, Need, NimValue};
use crate::law::periodic::formula::{self, LONGEST};
use crate::law::periodic::repeat::{self, ABSENT, WON};
use crate::law::periodic::{Cells, Cycle, ILLEGAL, Periodic, Tally, WIN};
use crate::law::prove::{Certificate, theorems};
use crate::law::{Description, Histogram, Law, Step, Stretch, Subject};
use crate::number::{Int, IntSet, Interval};
use crate::rules::expression::{call, name};
use crate::rules::{Formula, FormulaTree, MoveSet, Position, Prefer};
use crate::shape::{Phases, Row};

/// The steps that the least period may take, beyond those that found a period.
const LEAST_PERIOD: u64 = 1 << 24;
/// A preperiod and a period this short read better as one formula than part by part.
const SHORT: i64 = 1 << 10;
/// The longest cycle that is written out for the typed heaps of a game on tuples.
const LONGEST_TYPED: i64 = 1 << 20;

pub(super) struct Stretches<'a> {
    context: Context<'a>,
    phases: Phases<'a>,
    sequence: Sequence<'a>,
    subject: Subject,
    is_endless: bool,
    /// Whether positions are heaps, and in play as they are typed.
    is_plain: bool,
    /// In the numbers of the positions.
    cycle: Option<Stretch>,
    /// The law of the typed heaps, if it is short or they are not plain.
    typed: Option<Periodic<'a>>,
    /// How the parts were found, if they are runs that no theorem gave.
    computed: Option<String>,
}

impl<'a> Stretches<'a> {
    /// It takes the builder's sequence, unless it fails.
    pub fn new(
        context: Context<'a>,
        builder: &mut Builder<'a>,
        origin: Option<&Position>,
        subject: Subject,
    ) -> Result<Self> {
        let (budget, states) = (context.budget(), &builder.phases.states);
        let is_plain = states.are_heaps() && origin.is_some();
        let least = || least_cycle(&builder.sequence, context);
        let allowed = LEAST_PERIOD.saturating_add(budget.spent());
        let cycle = if builder.is_endless { budget.attempt(allowed, least)?.flatten() } else { None };
        let typed = match (&cycle, origin.and_then(|origin| states.number_of(origin))) {
            (Some(cycle), Some(origin))
                if &cycle.first + &cycle.period <= if is_plain { SHORT } else { LONGEST_TYPED } =>
            {
                sampled(&builder.sequence, cycle, &origin, states.len(), budget)?
            }
            _ => None,
        };
        if let (Some(cycle), Some(Kind::Echo(_))) = (&cycle, builder.sequence.parts.last().map(|part| &part.kind)) {
            builder.sequence.begin(&cycle.first + &cycle.period, Kind::Echo(cycle.period.clone()))?;
        }
        Ok(Stretches {
            context,
            phases: builder.phases.clone(),
            sequence: std::mem::replace(&mut builder.sequence, Sequence::new(budget)),
            subject,
            is_endless: builder.is_endless,
            is_plain,
            cycle,
            typed: typed.map(|(values, cycle)| Periodic::new(context, values, cycle, subject)),
            computed: None,
        })
    }

    pub fn of_runs(context: Context<'a>, sequence: Sequence<'a>, subject: Subject, reason: String) -> Self {
        let (phases, computed) = (Phases::of_heaps(context.evaluator), Some(reason));
        Stretches {
            context,
            phases,
            sequence,
            subject,
            is_endless: false,
            is_plain: true,
            cycle: None,
            typed: None,
            computed,
        }
    }

    fn covers(&self, number: &Int) -> bool {
        self.is_endless || *number < self.sequence.end
    }

    fn covered(&self, heaps: &Interval) -> Interval {
        let last = if self.is_endless { heaps.last.clone() } else { &self.sequence.end - 1 };
        heaps.intersection(&Interval::new(Int::ZERO, last))
    }

    /// Where heaps are mixed with tuples, each is asked about.
    fn is_worth(&mut self, heap: &Int, value: &Int) -> Result<bool> {
        Ok(self.value(&heap.clone().into())?.is_some_and(|worth| worth.number() == Some(value)))
    }

    fn formula(&self) -> Option<FormulaTree> {
        let n = &name(&self.context.rules().main_pattern().names[0]);
        let mut branches = Vec::new();
        let mut bytes = 0;
        for Part { first, kind } in &self.sequence.parts {
            let pattern = self.sequence.piece_at(first).pattern;
            let branch = match kind {
                Kind::Listed(_) if pattern.period.len() > LONGEST => return None,
                Kind::Listed(_) => {
                    let cells: Vec<Int> = pattern.period.clone().map(|index| pattern.cells.cell(index)).collect();
                    formula::listing(&cells, first, self.subject, n)?
                }
                Kind::Repeat { .. } => formula::repeating(&pattern, self.subject, n)?,
                Kind::Echo(period) => {
                    let source = first - period;
                    call(Formula::NAME, [((n - &source) % period + &source).simplified()])
                }
            };
            bytes += branch.printed_length();
            if bytes > LONGEST {
                return None;
            }
            branches.push((first.clone(), branch));
        }
        formula::by_cases(&branches, n).map(Into::into)
    }
}

/// The least period and then the least first heap of a sequence whose last part never ends.
fn least_cycle(sequence: &Sequence, context: Context) -> Result<Option<Stretch>> {
    let Some(Part { first, kind }) = sequence.parts.last() else { return Ok(None) };
    let (mut period, saltus) = match kind {
        Kind::Repeat { period, saltus } => (Int::from_usize(period.len()), saltus.clone()),
        Kind::Echo(period) if period.bits() <= 64 => (period.clone(), Int::ZERO),
        _ => return Ok(None),
    };
    // A repeat's period is the least already.
    if matches!(kind, Kind::Echo(_)) {
        for factor in context.evaluator.primes.factors(&period)? {
            let shorter = period.div_floor(&factor);
            if sequence.repeats_since(&(first + &period - 1), &shorter, &saltus, first)? <= *first {
                period = shorter;
            }
        }
    }
    let since = sequence.repeats_since(&(first + &period), &period, &saltus, &Int::ZERO)?;
    Ok(Some(Stretch { first: since - &period, last: None, period, saltus }))
}

/// The table of every `step`-th position from `origin` on, unless its values are too large.
fn sampled(
    sequence: &Sequence,
    cycle: &Stretch,
    origin: &Int,
    step: usize,
    budget: &Budget,
) -> Result<Option<(Values, Cycle)>> {
    let saltus = (&cycle.saltus * step as i64).to_u64().and_then(|saltus| saltus.try_into().ok());
    let (Some(preperiod), Some(period), Some(saltus)) = (cycle.first.to_usize(), cycle.period.to_usize(), saltus)
    else {
        return Ok(None);
    };
    let (cycle, mut values) = (Cycle { preperiod, period, saltus }, Values::new(budget));
    for heap in 0..cycle.end() {
        budget.spend(16)?;
        values.push(match sequence.cell(&(origin + Int::from_usize(heap * step))) {
            cell if cell == WON => WIN,
            cell if cell == ABSENT => ILLEGAL,
            cell if cell < i64::from(ILLEGAL) => cell.saturating_u64() as u32,
            _ => return Ok(None),
        })?;
    }
    let cycle = cycle.least(&values, budget)?;
    Ok(Some((values, cycle)))
}

impl Law for Stretches<'_> {
    fn value(&mut self, position: &Position) -> Result<Option<NimValue>> {
        let Some(number) = self.phases.states.number_of(position).filter(|it| self.covers(it)) else { return Ok(None) };
        self.sequence.budget.spend(16 * number.cost())?;
        Ok(repeat::value_of(self.sequence.cell(&number)))
    }

    fn end_worth(&mut self, value: &Int, within: &Interval, end: Prefer) -> Result<Option<Int>> {
        let is_upwards = end == Prefer::Smallest;
        if !self.phases.states.are_heaps() {
            let mut heaps = within.iter();
            while let Some(heap) = if is_upwards { heaps.next() } else { heaps.next_back() } {
                if self.is_worth(&heap, value)? {
                    return Ok(Some(heap));
                }
            }
            return Ok(None);
        }
        let within = self.covered(within);
        let mut parts = self.sequence.parts_in(&within);
        while let Some((part, mut heaps)) = if is_upwards { parts.next() } else { parts.next_back() } {
            match &part.kind {
                Kind::Echo(period) if is_upwards => heaps.last = heaps.last.min(&heaps.first + period),
                Kind::Echo(period) => heaps.first = heaps.first.max(&heaps.last - period),
                _ => {}
            }
            while !heaps.is_empty() {
                let piece = self.sequence.piece_at(if is_upwards { &heaps.first } else { &heaps.last });
                let share = piece.within(&heaps);
                if let Some(heap) = piece.pattern.end(value, &share, end, self.sequence.budget)? {
                    return Ok(Some(heap));
                }
                if is_upwards { heaps.first = share.last + 1 } else { heaps.last = share.first - 1 }
            }
        }
        Ok(None)
    }

    fn heaps_worth(&mut self, value: &Int, within: &Interval) -> Result<IntSet> {
        let (budget, mut rest) = (self.sequence.budget, within.clone());
        let (mut found, mut lease) = (Vec::new(), budget.lease());
        while let Some(heap) = self.end_worth(value, &rest, Prefer::Smallest)? {
            let mut heaps = IntSet::from(Interval::point(heap.clone()));
            if self.phases.states.are_heaps() {
                let piece = self.sequence.piece_at(&heap);
                let share = piece.within(&self.covered(&Interval::new(heap.clone(), rest.last.clone())));
                heaps = repeat::heaps_worth([(piece.pattern, share)].into_iter(), value, budget)?;
            }
            rest.first = heaps.last().unwrap_or(&heap) + 1;
            heaps.intervals().iter().try_for_each(|heaps| lease.push(&mut found, heaps.clone()))?;
        }
        Ok(found.into_iter().collect())
    }

    fn count_worth(&mut self, value: &Int, within: &Interval) -> Result<Int> {
        if !self.phases.states.are_heaps() {
            return self.heaps_worth(value, within).map(|heaps| heaps.len());
        }
        let mut count = Int::ZERO;
        self.sequence.each_weighted(&self.covered(within), |pattern, heaps, weight| {
            count += &(pattern.count(value, heaps, self.sequence.budget)? * weight);
            Ok(true)
        })?;
        Ok(count)
    }

    fn histogram(&mut self, numbers: &Interval, length: Option<usize>, most: usize) -> Result<Option<Histogram>> {
        if !self.is_plain {
            return self.typed.as_mut().map_or(Ok(None), |typed| typed.histogram(numbers, length, most));
        }
        let mut tally = Tally::new(most, self.sequence.budget);
        let is_complete = length.is_none() && self.covers(&numbers.last) && self.sequence.tally(numbers, &mut tally)?;
        Ok(is_complete.then(|| tally.finish()))
    }

    /// The phase knows the moves where listing them by the rule would take for ever.
    fn moves_worth(&mut self, from: &Position, value: &Int, need: Need) -> Result<Option<MoveSet>> {
        let (Some(heap), mut phases) = (from.as_heap(), self.phases.clone()) else { return Ok(None) };
        let phase = phases.at(heap)?.filter(|_| phases.states.are_heaps() && self.covers(heap));
        let Some(Row::Moves { spans, vanishes: false }) = phase.as_ref().map(|it| &it.rows[0]) else { return Ok(None) };
        let mut found = IntSet::default();
        for within in spans.iter().map(|span| span.at(heap)) {
            found = found.union(&match need {
                Need::All => self.heaps_worth(value, &within)?,
                Need::Best(end) => self.end_worth(value, &within, end)?.into_iter().collect(),
                Need::Any => self.end_worth(value, &within, Prefer::Largest)?.into_iter().collect(),
            });
        }
        Ok(Some(found.into()))
    }

    fn periodicity(&self) -> Option<Stretch> {
        if self.is_plain { self.cycle.clone() } else { self.typed.as_ref()?.periodicity() }
    }

    fn stretch_at(&mut self, heap: &Int) -> Result<Option<Stretch>> {
        let cycle = self.periodicity().filter(|cycle| cycle.first <= *heap);
        if !self.is_plain || !self.covers(heap) || (self.typed.is_some() && cycle.is_some()) {
            return Ok(cycle);
        }
        let piece = self.sequence.piece_at(heap);
        let last =
            if self.is_endless { piece.last } else { crate::shape::earlier(piece.last, Some(&self.sequence.end - 1)) };
        Ok(Some(Stretch { first: piece.first, last, period: piece.pattern.len(), saltus: piece.pattern.saltus }))
    }

    fn statement(&self) -> String {
        if let Some(reason) = &self.computed {
            return reason.clone();
        }
        let what = if self.subject == Subject::Values { "values" } else { "outcomes" };
        let form = match (self.periodicity(), self.sequence.parts.len()) {
            (Some(Stretch { first, period, saltus, .. }), _) => {
                let saltus = if saltus.is_zero() { String::new() } else { format!(" and saltus {}", saltus.brief()) };
                format!("repeat with period {}{saltus} from heap {} on", period.brief(), first.brief())
            }
            (None, 1) => "make one stretch".into(),
            (None, parts) => format!("fall into {parts} stretches"),
        };
        format!(
            "The {what} {form}. The moves are offsets, so each stretch was worked out until it repeated, and then \
             carried as far as the options of its heaps repeat with it."
        )
    }

    fn proof_steps(&mut self) -> Result<Vec<Step>> {
        if self.computed.is_some() {
            return Ok(Vec::new());
        }
        Ok(explain::steps(&self.sequence, self.subject, self.is_plain, self.is_endless))
    }

    fn describe(&mut self) -> Result<Description> {
        let kind = match self.periodicity() {
            Some(cycle) if cycle.saltus.is_zero() => "periodic",
            Some(_) => "arithmetic-periodic",
            None if self.computed.is_some() => "runs",
            None => "piecewise",
        };
        let formula = match &mut self.typed {
            Some(typed) => typed.describe()?.formula,
            None => self.is_plain.then(|| self.formula()).flatten(),
        };
        Ok(Description { kind, formula, checked_to: None })
    }

    fn certificate(&self) -> Option<Certificate> {
        let claimed = |Part { first, kind }: &Part| {
            let pattern = self.sequence.piece_at(first).pattern;
            let cells = pattern.period.clone().take(LONGEST).map(|index| pattern.cells.cell(index).to_string());
            let (period, saltus, values) = match kind {
                Kind::Echo(period) => (period.clone(), Int::ZERO, String::new()),
                _ => (pattern.len(), pattern.saltus.clone(), cells.collect::<Vec<_>>().join(" ")),
            };
            ClaimedPart { first: first.to_string(), period: period.to_string(), saltus: saltus.to_string(), values }
        };
        let claim = Claim { subject: self.subject, parts: self.sequence.parts.iter().map(claimed).collect() };
        self.computed.is_none().then_some(Certificate::Theorem(theorems::Certificate::Stretches(claim)))
    }
}
