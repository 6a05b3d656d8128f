//! Laws that are found, printed, inverted and checked, against plain tables and plain loops.

use proptest::prelude::*;

use super::expressions::parsed;
use super::plain::{self, Plain};
use super::{check, game, random};
use crate::base::{Budget, ErrorKind, Evidence, Result, Source};
use crate::exact::{Method, Need, NimValue, Searched, analysed};
use crate::law::{FormulaLaw, Law, Progression, Question, Subject};
use crate::moves::{Extent, MoveFinder};
use crate::number::{Int, Interval};
use crate::portfolio;
use crate::rules::{Evaluator, MoveCollector, Position, Prefer, Sum};
use crate::solver::LawQuery;

/// `None` where the formula is at fault, or too costly.
fn if_sound<T>(budget: &Budget, steps: u64, work: impl FnOnce() -> Result<T>) -> Option<T> {
    budget.attempt(steps, work).ok().flatten()
}

#[test]
fn a_formulas_inverse_agrees_with_its_values() {
    let starts = prop_oneof![0..40i64, 0..5000i64, (1i64 << 40) - 200..1 << 40];
    check(700, 70, (random::formula(), any::<bool>(), starts, 1..400i64), |(text, is_losing, first, len)| {
        let (budget, nim) = (Budget::untimed(), game("take 1..n").unwrap());
        let subject = if is_losing { Subject::Losing } else { Subject::Values };
        let Ok(mut law) = FormulaLaw::built(&parsed(&text), nim.rules(), subject, &budget) else { return Ok(false) };
        let heaps = Interval::new(Int::new(first), Int::new(first + len - 1));
        let mut value = |heap: Int| Ok(law.value(&heap.into())?.and_then(|it| it.number().cloned()));
        let values: Option<Option<Vec<Int>>> = if_sound(&budget, 1 << 23, || heaps.iter().map(&mut value).collect());
        let Some(Some(values)) = values else { return Ok(false) };

        for wanted in [&values[0], &values[values.len() / 2], &(&values[values.len() - 1] + 1), &Int::ZERO] {
            let worth: Vec<Int> =
                heaps.iter().zip(&values).filter(|(_, it)| *it == wanted).map(|(heap, _)| heap).collect();
            prop_assert_eq!(&law.heaps_worth(wanted, &heaps).unwrap().iter().collect::<Vec<_>>(), &worth);
            prop_assert_eq!(law.count_worth(wanted, &heaps).unwrap(), Int::from_usize(worth.len()));
            prop_assert_eq!(law.end_worth(wanted, &heaps, Prefer::Smallest).unwrap(), worth.first().cloned());
            prop_assert_eq!(law.end_worth(wanted, &heaps, Prefer::Largest).unwrap(), worth.last().cloned());
        }
        let histogram = law.histogram(&heaps, None, 1000).unwrap().unwrap();
        prop_assert_eq!(histogram.iter().fold(Int::ZERO, |total, (_, count)| total + count), heaps.len());
        for (value, count) in histogram {
            prop_assert_eq!(Int::from_usize(values.iter().filter(|it| value.number() == Some(it)).count()), count);
        }
        let step = values.get(1).map_or(Int::ZERO, |second| second - &values[0]);
        let unlike = (0..).zip(&values).position(|(index, value)| &values[0] + &step * index != *value);
        let found = law.first_unlike(&Progression::of(&heaps, Prefer::Smallest), &values[0], &step).unwrap();
        prop_assert_eq!(found, unlike.map(|index| Int::new(first + index as i64)));
        Ok(true)
    });
}

#[test]
fn a_formula_keeps_the_period_that_its_syntax_shows() {
    check(700, 25, random::formula(), |text| {
        let (budget, nim) = (Budget::untimed(), game("take 1..n").unwrap());
        let Ok(mut law) = FormulaLaw::built(&parsed(&text), nim.rules(), Subject::Values, &budget) else {
            return Ok(false);
        };
        let Some(tail) = law.periodicity() else { return Ok(false) };
        for heap in (0..120).chain([1 << 20, 1 << 50]).map(|offset| &tail.first + offset) {
            let [early, late] = [heap.clone(), heap + &tail.period].map(|it| law.value(&it.into()).ok().flatten());
            let risen = early.as_ref().and_then(NimValue::number).map(|value| value + &tail.saltus);
            prop_assert_eq!(risen, late.as_ref().and_then(NimValue::number).cloned());
        }
        Ok(true)
    });
}

#[test]
fn a_printed_law_gives_the_table_and_passes_check() {
    check(20, 60, (random::patterned_rule(), any::<bool>()), |(rule, is_losing)| {
        let (budget, Some(game)) = (Budget::planning_for(1).with_threads(1), game(&rule)) else { return Ok(false) };
        let subject = if is_losing || game.rules().misere { Subject::Losing } else { Subject::Values };
        let query = LawQuery { subject, from: Int::ZERO, guess: true, as_automaton: false };
        let Some((finding, ())) = if_sound(&budget, 1 << 27, || game.inspect_law(query, &budget, |_| Ok(()))) else {
            return Ok(false);
        };
        let Some(text) = finding.formula.map(|tree| tree.to_string()) else { return Ok(false) };
        let (evaluator, mut law) = (
            Evaluator::new(game.rules(), &budget),
            FormulaLaw::built(&parsed(&text), game.rules(), subject, &budget).unwrap(),
        );
        let mut plain = Plain::new(&evaluator);
        for heap in (0..150).map(Position::from).filter(|_| !(game.rules().misere && game.rules().may_split())) {
            if evaluator.forbidding(&heap).unwrap().is_none() {
                let value = subject.of(NimValue::small(plain.value(&heap).unwrap().unwrap() as u32));
                prop_assert_eq!(law.value(&heap).unwrap(), Some(value), "{} at {}", text, heap);
            }
        }
        match budget.attempt(1 << 24, || game.check(Source::new(None, &text), subject, Int::ZERO, &budget)) {
            Ok(Some(checked)) => prop_assert!(checked.counterexample.is_none(), "{text}"),
            Ok(None) => {}
            Err(error) => {
                prop_assert!(
                    error.kind() == ErrorKind::NoAnswer && finding.justification.evidence() != Evidence::Proved,
                    "{error}"
                )
            }
        }
        Ok(true)
    });
}

#[test]
fn the_moves_that_a_law_finds_are_those_of_the_list() {
    let named = ["0.F8", "0.B8", "0.8F", "0.77", "0.137", "8.3", "take 1..n; n -> [a, n-a] for a in 1..n-1"];
    let spelt = [
        "take 1..n; n -> [a, b, n-a-b] for a in 1..n for b in a..n if n-a-b >= b",
        "n -> [a, n-2-a] for a in 0..n-2; n -> [n-1-a, a] for a in 0..n-1",
        "n -> y for y in 0..n-1 if y == 0 or n % y != 0",
        "take 2*t for t in 1..n if t != 3; take 1; legal if n != 5",
    ];
    let rules = prop_oneof![
        proptest::sample::select([&named[..], &spelt].concat()).prop_map(String::from),
        random::breaking_rule()
    ];
    check(24, 40, (rules, 50..110u64), |(rule, heap)| {
        let (budget, Some(game), from) = (Budget::planning_for(1).with_threads(1), game(&rule), Position::from(heap))
        else {
            return Ok(false);
        };
        let evaluator = Evaluator::new(game.rules(), &budget);
        let compare = |context: crate::exact::Context| {
            let question = Question::new(Subject::Values, vec![Int::new(1 << 60).into()]);
            let wanted = portfolio::Wanted { guess: true, as_automaton: false, or_losing: false };
            let find = || portfolio::law(context, &question, wanted);
            let Ok(Some(known)) = budget.attempt(1 << 27, find) else { return Ok(Ok(false)) };
            let (mut finder, mut search) = (
                crate::portfolio::move_finder(context, crate::law::ValueSource::Law(known), Subject::Values),
                Searched::top_down(context),
            );
            let mut worth = |sum: &Sum| {
                let odd = sum.parts().iter().filter(|part| part.copies.is_odd());
                odd.fold(Int::ZERO, |total, part| total ^ search.value(&part.position).unwrap().number().unwrap())
            };
            let all: Vec<(Int, Sum)> = plain::moves(&evaluator, &from)?.iter().map(|sum| (worth(&sum), sum)).collect();
            let greatest = all.iter().map(|(value, _)| value.saturating_u64()).max().unwrap_or(0);
            let check_value = |wanted: Int, finder: &mut MoveFinder| {
                let listed = all.iter().filter(|(value, _)| *value == wanted);
                let mut collector = MoveCollector::new(&budget);
                listed.for_each(|(_, sum)| collector.add(sum.clone().into()).unwrap());
                let listed = collector.finish();
                let mut found = |extent: Extent| {
                    let found = budget.attempt(1 << 26, || finder.winning(&from, &wanted, extent));
                    found.unwrap().unwrap_or_else(|| panic!("{:?} of value {wanted} takes too long", extent.need))
                };
                prop_assert_eq!(&found(Need::All.into()).moves, &listed);
                prop_assert_eq!(
                    found(Extent { if_counted: Some(Need::Any), ..Need::All.into() }).count,
                    listed.count()
                );
                for prefer in [Prefer::Smallest, Prefer::Largest] {
                    prop_assert_eq!(found(Need::Best(prefer).into()).moves.pick(prefer), listed.pick(prefer));
                }
                let any = found(Need::Any.into()).moves;
                prop_assert_eq!((any.is_empty(), listed.clone().union(any)), (listed.is_empty(), listed));
                Ok(())
            };
            let values = (0..6).chain(greatest.saturating_sub(8)..greatest + 2).chain([greatest / 2]);
            Ok(values.into_iter().try_for_each(|wanted| check_value(wanted.into(), &mut finder)).map(|()| true))
        };
        analysed(&evaluator, Some(&Int::new(1 << 60)), compare).unwrap()
    });
}
