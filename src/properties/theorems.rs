//! Laws that theorems prove, against a table that goes far beyond what their proofs read.

use proptest::prelude::*;

use super::{Verdict, check, game, random};
use crate::Budget;
use crate::base::{Result, Source};
use crate::exact::table::{Tabulated, Tabulator};
use crate::exact::{Context, Method, NimValue, Referee, Searched, analysed, by_signature};
use crate::law::prove::{Certificate, theorems};
use crate::law::{Known, Question, Stretch, Subject};
use crate::number::{Int, IntSet, Interval};
use crate::rules::{Evaluator, Formula, Position, Prefer};

const TOP: u64 = 2500;

/// For each typed heap: `None` if it is illegal, -1 for `win`, or its value or outcome.
type Truth = Vec<Option<i64>>;

fn cell(value: &NimValue) -> i64 {
    value.number().map_or(-1, |number| number.saturating_u64() as i64)
}

/// `None` if the rule has a fault.
fn truth(context: Context, subject: Subject) -> Option<Truth> {
    // A search has no misère values of sums, not even of the empty one.
    (!context.rules().misere || !context.rules().may_split()).then_some(())?;
    let tabulator = Tabulator::new(context, &TOP.into(), None).unwrap().filter(|_| context.rules().admits_every_heap());
    let mut table: Box<dyn Method> = match tabulator {
        Some(tabulator) => Box::new(Tabulated::new(tabulator, context)),
        None => Box::new(Searched::bottom_up(context)),
    };
    let mut at = |heap: u64| -> Result<Option<i64>> {
        let Ok(position) = context.evaluator.admitted(&heap.into()) else { return Ok(None) };
        let value = cell(&table.value(&position)?);
        Ok(Some(if subject == Subject::Losing { i64::from(value != 0) } else { value }))
    };
    context.budget().attempt(1 << 30, || (0..=TOP).map(&mut at).collect()).ok().flatten()
}

/// The laws that the theorems find in short turns, as when methods compete.
fn laws<'a>(context: Context<'a>, question: &Question) -> Vec<Known<'a>> {
    let mut laws = Vec::from_iter(theorems::at_once(context, question.top()).unwrap());
    let by_period = theorems::by_period(context, question).unwrap();
    let seekers = [by_period, theorems::by_stretches(context, question), theorems::by_runs(context, question)];
    for mut seeker in seekers.into_iter().flatten() {
        let outcome = (10..24).find_map(|bits| context.budget().attempt(1 << bits, || seeker.seek()).transpose());
        laws.extend(outcome.and_then(Result::ok).flatten());
    }
    laws
}

fn values_agree(context: Context, known: &mut Known, truth: &Truth) -> Verdict {
    let text = known.law().describe().unwrap().formula.map(|tree| tree.to_string());
    let formula = text.map(|text| Formula::of(context.rules(), Source::new(None, &text), context.budget()).unwrap());
    let evaluator = formula.as_ref().map(|formula| Evaluator::new(&formula.rules, context.budget()));
    for (heap, expected) in (0..=TOP).zip(truth).filter_map(|(heap, it)| Some((Position::from(heap), (*it)?))) {
        let value = known.value(&context.evaluator.admitted(&heap).unwrap()).unwrap();
        prop_assert_eq!(cell(&value), expected, "at {:?}: {}", heap, known.reason());
        if let Some((formula, evaluator)) = formula.as_ref().zip(evaluator.as_ref()) {
            let given = formula.at(&heap, evaluator).unwrap().int().unwrap().word().unwrap();
            let given = if known.subject() == Subject::Losing { i64::from(given == 0) } else { given };
            prop_assert_eq!(given, expected, "at {:?}: {}", heap, formula.text());
        }
    }
    Ok(true)
}

fn inverses_agree(known: &mut Known, truth: &Truth) -> Verdict {
    for (first, last) in [(0, TOP), (97, 1250), (900, 901), (5, 17), (1700, 2400)] {
        let (heaps, law) = (Interval::new(first.into(), last.into()), known.law());
        let worth = |value: i64| (first..=last).filter(move |heap| truth[*heap as usize] == Some(value));
        let is_legal = (first..=last).all(|heap| truth[heap as usize].is_some());
        for value in [0, 1, 2, 3, 7, 40, 333].into_iter().filter(|_| is_legal) {
            let (expected, value) = (worth(value).map(Int::from).collect::<IntSet>(), Int::new(value));
            prop_assert_eq!(&law.heaps_worth(&value, &heaps).unwrap(), &expected, "worth {}", value);
            prop_assert_eq!(law.count_worth(&value, &heaps).unwrap(), expected.len(), "worth {}", value);
            prop_assert_eq!(law.end_worth(&value, &heaps, Prefer::Smallest).unwrap(), expected.first().cloned());
            prop_assert_eq!(law.end_worth(&value, &heaps, Prefer::Largest).unwrap(), expected.last().cloned());
        }
        if let Some(histogram) = law.histogram(&heaps, None, 64).unwrap() {
            let counts = (0..=TOP as i64).take(200).chain([-1]).map(|value| (value, worth(value).count() as u64));
            let found = histogram.iter().map(|(value, count)| (cell(value), count.saturating_u64()));
            let found: Vec<_> = found.filter(|(value, _)| *value < 200).collect();
            prop_assert_eq!(found, counts.filter(|(_, count)| *count > 0).collect::<Vec<_>>());
        }
    }
    Ok(true)
}

fn stretches_agree(known: &mut Known, truth: &Truth) -> Verdict {
    let holds = |heap: u64, period: u64, saltus: i64| match (truth[heap as usize], truth[(heap + period) as usize]) {
        (Some(early @ 0..), Some(late)) => late == early + saltus,
        (early, late) => early == late || late.is_none(),
    };
    let numbers = |it: &Stretch| (it.first.saturating_u64(), it.period.saturating_u64(), it.saltus.word().unwrap());
    let mut stretches = Vec::from_iter(known.periodicity());
    for heap in [0, 50, 500, 1000, 2000].map(Int::new) {
        let stretch = known.law().stretch_at(&heap).unwrap();
        prop_assert!(stretch.iter().all(|it| it.first <= heap && it.last.as_ref().is_none_or(|last| heap <= *last)));
        stretches.extend(stretch);
    }
    for stretch in &stretches {
        let (first, period, saltus) = numbers(stretch);
        let end = stretch.last.as_ref().map_or(TOP, |last| last.saturating_u64().min(TOP)) + 1;
        let mut heaps = (first..end.saturating_sub(period)).filter(|heap| truth[*heap as usize].is_some());
        prop_assert!(heaps.all(|heap| holds(heap, period, saltus)), "{:?}", stretch);
    }
    let cycle = known.periodicity().filter(|it| known.proved_to().is_none() && &it.first + &it.period * 2 < TOP as i64);
    if let Some((first, period, saltus)) = cycle.as_ref().map(numbers).filter(|_| !truth.contains(&None)) {
        prop_assert!(first == 0 || !holds(first - 1, period, saltus), "{:?} starts late", cycle);
        for shorter in (1..period).filter(|it| period % it == 0 && saltus * *it as i64 % period as i64 == 0) {
            let saltus = saltus * shorter as i64 / period as i64;
            prop_assert!(!(first..first + period).all(|heap| holds(heap, shorter, saltus)), "{:?} is long", cycle);
        }
    }
    Ok(true)
}

fn is_verified(context: Context, known: &Known) -> Verdict {
    let Some(Certificate::Theorem(certificate)) = known.certificate() else {
        return Err(TestCaseError::fail("a theorem gave no certificate"));
    };
    let stored = serde_json::from_str(&serde_json::to_string(&certificate).unwrap()).unwrap();
    prop_assert_eq!(theorems::verify(context, &stored).unwrap().map(|again| again.reason()), Ok(known.reason()));
    Ok(true)
}

/// Whether some theorem gave a law. It is asked for the last heap of the table, or for all.
fn agrees(rule: &str, is_asked: bool, is_losing: bool) -> Verdict {
    let Some(game) = game(rule) else { return Ok(false) };
    let budget = Budget::untimed();
    let evaluator = Evaluator::new(game.rules(), &budget);
    let subject = if is_losing || game.rules().misere { Subject::Losing } else { Subject::Values };
    let question = Question::new(subject, Vec::from_iter(is_asked.then(|| TOP.into())));
    let compare = |context: Context| -> Verdict {
        let mut laws = laws(context, &question);
        for known in &mut laws {
            let Some(truth) = truth(context, known.subject()) else { return Ok(false) };
            values_agree(context, known, &truth)?;
            stretches_agree(known, &truth)?;
            if context.rules().start.is_empty() {
                inverses_agree(known, &truth)?;
            }
            if !is_asked && known.proved_to().is_none() {
                is_verified(context, known)?;
            }
        }
        Ok(!laws.is_empty())
    };
    analysed(&evaluator, Some(&TOP.into()), |context| Ok(compare(context))).unwrap()
}

fn hold_for(rules: BoxedStrategy<String>, cases: u32, least_percent: u32) {
    let questions = (rules, prop::bool::weighted(0.3), prop::bool::weighted(0.2));
    check(cases, least_percent, questions, |(rule, is_asked, is_losing)| agrees(&rule, is_asked, is_losing));
}

#[test]
fn laws_of_offsets_equal_the_table() {
    hold_for(random::offset_rule(), 60, 50);
}

#[test]
fn laws_of_heaps_with_a_state_equal_the_table() {
    hold_for(random::state_rule(), 30, 70);
}

#[test]
fn laws_of_capped_takes_equal_the_table() {
    hold_for(random::capped_rule(), 30, 50);
}

#[test]
fn laws_of_take_and_break_games_equal_the_table() {
    hold_for(random::breaking_rule(), 40, 30);
}

#[test]
fn laws_of_windows_equal_the_table() {
    let with_win = (1..9, random::win_condition()).prop_map(|(most, win)| format!("take 1..{most}{win}"));
    hold_for(prop_oneof![3 => random::window_rule(), 1 => with_win].boxed(), 40, 20);
}

#[test]
fn signatures_equal_the_search() {
    check(150, 40, random::divisor_rule(), |rule| {
        let (Some(game), budget) = (game(&rule), Budget::untimed()) else { return Ok(false) };
        let evaluator = Evaluator::new(game.rules(), &budget);
        let compare = |context: Context| -> Verdict {
            let Some(mut signatures) = by_signature(context).unwrap() else { return Ok(false) };
            let (mut search, mut referee) = (Searched::top_down(context), Referee::new(context));
            let outcome = |value: NimValue| if game.rules().misere { cell(&value).min(1) } else { cell(&value) };
            for heap in (1..130).chain([210, 360, 900, 1001, 1024, 1260, 2310]).map(Position::from) {
                let (Ok(Some(expected)), Ok(true)) =
                    (budget.attempt(1 << 24, || search.value(&heap)), referee.is_legal(&heap))
                else {
                    continue;
                };
                prop_assert_eq!(outcome(signatures.value(&heap).unwrap()), outcome(expected), "at {:?}", heap);
                if let Some(moves) = signatures.moves(&heap).unwrap() {
                    prop_assert_eq!(moves, referee.moves(&heap).unwrap(), "at {:?}", heap);
                }
            }
            Ok(signatures.reach().is_some_and(|reach| reach.contains("signatures")))
        };
        analysed(&evaluator, Some(&TOP.into()), |context| Ok(compare(context))).unwrap()
    });
}
