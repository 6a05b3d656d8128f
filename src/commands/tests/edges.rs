//! The numbers at which solutions go wrong. Each kind is found from the shape of the rule or of its values.

use std::collections::{BTreeMap, BTreeSet};

use super::liars;
use super::space::{Space, Spread};
use crate::base::{Budget, ErrorKind, Result};
use crate::exact::NimValue;
use crate::law::{Stretch, Subject};
use crate::number::{Int, Interval, Primes, Sequence, first_true, roots};
use crate::rules::syntax::Op;
use crate::rules::{Builtin, Endless, Position, Prefer, Rules, Value};
use crate::solver::{LawQuery, Oracle};

/// The steps for finding one kind, and the most edges that are kept of it.
const STEPS: u64 = 1 << 26;
const MOST: usize = 48;
/// The first heaps, whose values are all looked at.
const SURVEYED: usize = 1 << 14;
/// So many equal values make a run.
const RUN: i64 = 8;

pub(super) struct Edge {
    /// A noun phrase.
    pub about: String,
    /// The numbers that will do, the best first.
    pub numbers: Vec<Int>,
}

impl Edge {
    fn at(number: Int, about: impl Into<String>) -> Edge {
        Edge { about: about.into(), numbers: vec![number] }
    }

    /// The last number before a change, and the first after it.
    fn around(first: &Int, what: &str) -> [Edge; 2] {
        [Edge::at(first.clone(), format!("the start of {what}")), Edge::at(first - 1, format!("just before {what}"))]
    }
}

type Finder = fn(&mut Oracle, &Interval, &mut Vec<Edge>) -> Result<()>;

/// Each kind, with how many of it are taken at a turn, and whether it needs the positions to be heaps.
const FINDERS: [(Finder, usize, bool); 9] = [
    (false_primes, 6, false),
    (run_ends, 2, true),
    (preperiod, 2, true),
    (bounds, 1, false),
    (word_limits, 1, false),
    (rare_values, 1, true),
    (stretch_ends, 1, true),
    (rule_constants, 1, false),
    (lost_heaps, 1, true),
];

/// The edges within the range, the most telling first. Large random numbers take turns with them.
pub(super) fn all(oracle: &mut Oracle, space: &mut Space) -> Result<Vec<Edge>> {
    let random: Vec<Edge> = (0..MOST / 4).map(|_| Edge::at(space.number(Spread::Even), "random")).collect();
    let (range, mut kinds) = (&space.numbers, Vec::new());
    for (find, share, _) in FINDERS.into_iter().filter(|(.., needs_heaps)| space.is_of_heaps() || !needs_heaps) {
        let mut edges = Vec::new();
        // What is found before the steps run out is kept.
        oracle.budget().attempt(STEPS, || find(oracle, range, &mut edges))?;
        edges.iter_mut().for_each(|edge| edge.numbers.retain(|number| range.contains(number)));
        kinds.push((edges.into_iter().filter(|edge| !edge.numbers.is_empty()).take(2 * MOST).collect(), share));
    }
    kinds.insert(2, (random, 1));
    let (mut edges, mut seen) = (in_turns(kinds), BTreeSet::new());
    edges.extend(range.iter().take(MOST / 2).map(|number| Edge::at(number, "a small number")));
    edges.retain(|edge| seen.insert(edge.numbers.clone()));
    Ok(edges)
}

/// The members of all the lists, of which each gives its share at a turn.
pub(super) fn in_turns<T>(lists: Vec<(Vec<T>, usize)>) -> Vec<T> {
    let turns = |(list, share): (Vec<T>, usize)| list.into_iter().enumerate().map(move |(at, it)| (at / share, it));
    let mut all: Vec<_> = lists.into_iter().flat_map(turns).collect();
    all.sort_by_key(|(turn, _)| *turn);
    all.into_iter().map(|(_, member)| member).collect()
}

/// `None` for an illegal heap.
fn value(oracle: &mut Oracle, heap: &Int) -> Result<Option<NimValue>> {
    let heap = Position::Heap(heap.clone());
    oracle.budget().spend(64)?;
    oracle.umpire.is_legal(&heap)?.then(|| oracle.value(&heap)).transpose()
}

fn bounds(_: &mut Oracle, range: &Interval, edges: &mut Vec<Edge>) -> Result<()> {
    let Interval { first, last } = range;
    edges.push(Edge { about: "the top of the range".into(), numbers: range.iter().rev().take(RUN as usize).collect() });
    edges.push(Edge::at(first.clone(), "the bottom of the range"));
    // Roots and logarithms in floating point round the wrong way here.
    edges.extend(Edge::around(&roots::root(last, 2).pow(2), "the last square"));
    edges.extend(Edge::around(&Int::ONE.shl(last.bits().saturating_sub(1)), "the last power of 2"));
    Ok(())
}

fn word_limits(_: &mut Oracle, _: &Interval, edges: &mut Vec<Edge>) -> Result<()> {
    for bits in [31, 32, 63, 64] {
        let limit = Int::ONE.shl(bits);
        edges
            .push(Edge { about: format!("2^{bits} or just above"), numbers: (0..RUN).map(|it| &limit + it).collect() });
        edges.push(Edge::at(limit - 1, format!("2^{bits} - 1")));
    }
    edges.insert(2, Edge::at(Int::ONE.shl(53) + 1, "2^53 + 1, which no double holds"));
    Ok(())
}

/// They may be too sparse to be met by chance.
fn lost_heaps(oracle: &mut Oracle, range: &Interval, edges: &mut Vec<Edge>) -> Result<()> {
    let mut below = range.clone();
    while edges.len() < MOST / 2
        && let Some(heap) = oracle.heap_worth(&Int::ZERO, &below, Prefer::Largest)?
    {
        below.last = heap.shr(1 + heap.bits() / 8) - 1;
        edges.extend([Edge::at(heap.clone(), "a lost heap"), Edge::at(heap + 1, "just above a lost heap")]);
    }
    Ok(())
}

fn rule_constants(oracle: &mut Oracle, _: &Interval, edges: &mut Vec<Edge>) -> Result<()> {
    for cut in oracle.cuts().iter().rev().filter(|cut| **cut > RUN) {
        edges.extend(Edge::around(cut, "a new form of the moves"));
    }
    for number in oracle.game().rules().numbers().iter().rev().filter(|number| **number > RUN) {
        edges.extend([0, 1, -1].map(|shift| Edge::at(number + shift, "at or beside a number of the rule")));
    }
    Ok(())
}

/// By bisection between heaps of every size, so it needs no law.
fn run_ends(oracle: &mut Oracle, range: &Interval, edges: &mut Vec<Edge>) -> Result<()> {
    let mut high = range.last.clone();
    while high > range.first && edges.len() < MOST {
        let (low, above) = (high.shr(1).max(range.first.clone()), value(oracle, &high)?);
        if value(oracle, &low)? == above {
            high = low;
            continue;
        }
        let differs = |distance: &Int| Ok(value(oracle, &(&high - distance))? != above);
        let first = &high + 1 - first_true(&Interval::new(Int::ONE, &high - &low), differs)?.unwrap_or(Int::ONE);
        let mut is_run = |heaps: Interval| {
            let values = heaps.intersection(range).iter().map(|heap| value(oracle, &heap)).collect::<Result<Vec<_>>>();
            values.map(|values| values.len() == RUN as usize && values.iter().all(|it| *it == values[0]))
        };
        if is_run(Interval::new(first.clone(), &first + (RUN - 1)))? || is_run(Interval::new(&first - RUN, &first - 1))?
        {
            edges.extend(Edge::around(&first, "a run of equal values"));
        }
        // Where runs are many, one of each size is enough.
        high = if value(oracle, &(&first - 1))? == value(oracle, &low)? { first - 1 } else { low };
    }
    Ok(())
}

fn stretch_ends(oracle: &mut Oracle, range: &Interval, edges: &mut Vec<Edge>) -> Result<()> {
    let mut heap = range.last.shr(1);
    while heap > RUN && heap >= range.first && edges.len() < MOST && oracle.game().rules().start.is_empty() {
        if let Some(last) = oracle.stretch_at(&heap)?.and_then(|stretch| stretch.last) {
            edges.extend(Edge::around(&(last + 1), "a new pattern in the values"));
        }
        heap = heap.shr(1 + heap.bits() / 8);
    }
    Ok(())
}

/// The heaps that break the period, from the last one down, and then one whole period.
fn preperiod(oracle: &mut Oracle, range: &Interval, edges: &mut Vec<Edge>) -> Result<()> {
    let Some(Stretch { first, period, saltus, .. }) = periodicity(oracle)? else { return Ok(()) };
    let mut exceptions = Vec::new();
    for heap in Interval::new(Int::ZERO, &first - 1).intersection(range).iter().rev().take(SURVEYED) {
        let periods = (&first - &heap).div_ceil(&period);
        let (twin, rise) = (&heap + &periods * &period, periods * &saltus);
        let mut number = |heap: &Int| value(oracle, heap).map(|value| value.and_then(|it| it.number().cloned()));
        if twin > range.last {
            exceptions.push(Edge::at(heap, "a heap of the preperiod"));
        } else if number(&heap)?.map(|it| it + rise) != number(&twin)? {
            exceptions.push(Edge::at(heap, "an exception to the period"));
        }
    }
    let whole = Interval::new(first.clone(), &first + period - 1).iter().take(MOST);
    *edges =
        in_turns(vec![(exceptions, 4), (whole.map(|heap| Edge::at(heap, "a heap of the first period")).collect(), 1)]);
    Ok(())
}

/// Small ranges are answered by a table, which knows nothing of the period that a solution will use.
fn periodicity(oracle: &mut Oracle) -> Result<Option<Stretch>> {
    if let Some(stretch) = oracle.periodicity() {
        return Ok(Some(stretch));
    }
    let (game, budget) = (oracle.game(), oracle.budget());
    let subject = if game.rules().misere { Subject::Losing } else { Subject::Values };
    let query = LawQuery { subject, from: Int::ZERO, guess: true, as_automaton: false };
    match budget.attempt(STEPS / 16, || game.inspect_law(query, budget, |known| Ok(known.periodicity()))) {
        Ok(found) => Ok(found.and_then(|(_, stretch)| stretch)),
        Err(error) if matches!(error.kind(), ErrorKind::OutOfTime | ErrorKind::Cancelled) => Err(error),
        Err(_) => Ok(None),
    }
}

/// The last of the first heaps that has each, where most heaps have common values.
fn rare_values(oracle: &mut Oracle, range: &Interval, edges: &mut Vec<Edge>) -> Result<()> {
    let (mut census, mut seen) = (BTreeMap::<Int, (usize, Int)>::new(), 0);
    oracle.budget().attempt(STEPS / 2, || {
        range.iter().take(SURVEYED).try_for_each(|heap| {
            if let Some(NimValue::Number(value)) = value(oracle, &heap)? {
                let entry = census.entry(value).or_insert((0, Int::ZERO));
                (*entry, seen) = ((entry.0 + 1, heap), seen + 1);
            }
            Ok(())
        })
    })?;
    let average = seen / census.len().max(1);
    let mut rare: Vec<_> = census.into_iter().filter(|(_, (count, _))| 4 * count < average).collect();
    rare.sort_by_key(|(_, (count, heap))| (*count, -heap));
    edges
        .extend(rare.into_iter().map(|(value, (_, heap))| Edge::at(heap, format!("the rare value {}", value.brief()))));
    Ok(())
}

/// Under `win` the heaps just above a false prime seem to win at once. Elsewhere the number itself matters most.
fn false_primes(oracle: &mut Oracle, range: &Interval, edges: &mut Vec<Edge>) -> Result<()> {
    let (rules, budget): (&Rules, &Budget) = (oracle.game().rules(), oracle.budget());
    if !asks_for_primes(rules) {
        return Ok(());
    }
    let (primes, mut at, mut above) = (Primes::new(budget), Vec::new(), Vec::new());
    let mut add = |number: Int, about: String| {
        let mut numbers = vec![&number + 1];
        while let next = &number + Int::from_usize(numbers.len() + 1)
            && numbers.len() < MOST
            && !primes.is_prime(&next)?
        {
            numbers.push(next);
        }
        above.push(Edge { about: format!("just above {number}, {about}"), numbers });
        at.push(Edge::at(number, about));
        Result::<()>::Ok(())
    };
    for (index, (liar, how)) in liars::up_to(&range.last, &primes)?.into_iter().enumerate() {
        add(liar.into(), how)?;
        // A product that overflows makes a test miss large primes.
        if index == 3 {
            let last = Sequence::Primes
                .last_in(&Interval::new(Int::ZERO, range.last.clone().min(u64::MAX.into()) - 1), &primes)?;
            last.into_iter().try_for_each(|prime| add(prime, "a large prime".into()))?;
        }
    }
    let (most, less) = if rules.win.is_empty() { (at, above) } else { (above, at) };
    *edges = in_turns(vec![(most, 12), (less, 1)]);
    Ok(())
}

fn asks_for_primes(rules: &Rules) -> bool {
    let bodies = [&rules.moves, &rules.legal, &rules.win, &rules.start].into_iter().flatten().map(|it| &it.body);
    bodies.chain(rules.helpers.iter().map(|helper| &helper.body)).any(|body| {
        body.any(&|expr| match &expr.op {
            Op::Builtin(builtin) => matches!(builtin, Builtin::Prime | Builtin::Primes | Builtin::Factors),
            Op::Const(Value::Endless(set)) => **set == Endless::Sequence(Sequence::Primes),
            _ => false,
        })
    })
}
