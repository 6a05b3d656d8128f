//! Proof by automata: its moves are the plain evaluator's, its laws are true, and it can say no.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value as Json, json};

use super::plain::{self, Plain};
use super::{check, game, random};
use crate::automata::Numeration;
use crate::base::{Result, Source};
use crate::exact::{Context, Need, NimValue, analysed};
use crate::law::prove::Certificate;
use crate::law::prove::automatic::{self, Verdict};
use crate::law::{Known, Question, Subject};
use crate::number::{Int, Interval};
use crate::rules::syntax::Form;
use crate::rules::{Evaluator, Formula, MoveSet, Position, Prefer, Sum, Value};
use crate::{Budget, ErrorKind, Game};

fn in_context<T>(game: &Game, work: impl FnOnce(Context) -> T) -> T {
    analysed(&Evaluator::new(game.rules(), &Budget::untimed()), None, |context| Ok(work(context))).unwrap()
}

/// The typed positions whose numbers are all small.
fn small_positions(game: &Game) -> (Interval, Vec<Position>) {
    match game.rules().main_pattern().form {
        Form::Single => (Interval::new(Int::ZERO, Int::new(69)), (0..70).map(Position::from).collect()),
        _ => (Interval::new(Int::ZERO, Int::new(10)), (0..121).map(|it| [it / 11, it % 11].into()).collect()),
    }
}

fn formula(context: Context, text: &str) -> Formula {
    Formula::of(context.rules(), Source::new(None, text), context.budget()).unwrap()
}

#[test]
fn translated_moves_equal_the_plain_evaluator() {
    let rules = prop_oneof![2 => random::linear_rule(), 1 => random::any_rule()];
    let numerations = select(&[Numeration::BINARY, Numeration::BINARY, Numeration::ZECKENDORF][..]);
    check(600, 35, (rules, numerations), |(rule, numeration)| {
        let Some(game) = game(&rule) else { return Ok(false) };
        let budget = Budget::untimed();
        let (evaluator, mut has_moves) = (Evaluator::new(game.rules(), &budget), false);
        let positions: Vec<Position> =
            small_positions(&game).1.iter().flat_map(|it| evaluator.started(it).unwrap()).collect();
        let translated =
            match budget.attempt(1 << 23, || automatic::translated_moves(&evaluator, numeration, &positions)) {
                Err(error) if error.kind() == ErrorKind::NoAnswer => None,
                outcome => outcome.unwrap(),
            };
        for (position, moves) in positions.iter().zip(translated.into_iter().flatten()) {
            let expected = budget.attempt(1 << 18, || plain::moves(&evaluator, position)).transpose();
            if let Some((moves, expected)) = moves.zip(expected) {
                has_moves |= !moves.is_empty();
                prop_assert_eq!(Ok(moves), expected.map_err(|error| error.to_string()), "at {}", position);
            }
        }
        Ok(has_moves)
    });
}

fn learned<'a>(context: Context<'a>, subject: Subject) -> Option<Known<'a>> {
    let mut learner = automatic::learner(context, &Question::new(subject, Vec::new()), automatic::Reach::Everywhere)?;
    context.budget().attempt(1 << 23, || learner.seek()).unwrap().flatten()
}

/// What a law of this subject should say of a sum.
fn worth(plain: &mut Plain, sum: &Sum, subject: Subject) -> Result<Int> {
    let mut odd = sum.parts().iter().filter(|part| part.copies.is_odd());
    let value = odd.try_fold(0, |total, part| plain.value(&part.position).map(|value| total ^ value.unwrap()))?;
    Ok(if subject == Subject::Losing { value.min(1) } else { value }.into())
}

#[test]
fn a_learned_law_is_true_in_all_that_it_says() {
    check(120, 40, (random::linear_game(), select(&[Subject::Values, Subject::Losing][..])), |(rule, subject)| {
        let Some(game) = game(&rule) else { return Ok(false) };
        in_context(&game, |context| {
            let Some(mut known) = learned(context, subject) else { return Ok(false) };
            let subject = known.subject();
            let law = known.law();
            let (evaluator, (numbers, typed)) = (context.evaluator, small_positions(&game));
            let printed = law.describe().unwrap().formula.map(|tree| formula(context, &tree.to_string()));
            let printed = printed.as_ref().map(|it| (it, Evaluator::new(&it.rules, context.budget())));
            let (mut plain, mut values) = (Plain::new(evaluator), Vec::new());
            for (typed, position) in typed.iter().filter_map(|typed| Some((typed, evaluator.admitted(typed).ok()?))) {
                let value = worth(&mut plain, &position.clone().into(), subject).unwrap();
                prop_assert_eq!(law.value(&position).unwrap(), Some(NimValue::Number(value.clone())), "at {}", typed);
                if let Some((formula, evaluator)) = &printed {
                    let said = if subject == Subject::Losing {
                        Value::truth(value.is_zero())
                    } else {
                        Value::Int(value.clone())
                    };
                    prop_assert_eq!(formula.at(typed, evaluator).unwrap(), said, "at {}", typed);
                }
                let wanted = Int::from_usize(values.len() % 2);
                let moves = plain::moves(evaluator, &position).unwrap();
                let moves = moves.iter().filter(|sum| worth(&mut plain, sum, subject).unwrap() == wanted);
                let moves = moves.fold(MoveSet::default(), |moves, sum| moves.union(sum.into()));
                prop_assert_eq!(law.count_moves_worth(&position, &wanted).unwrap(), Some(moves.count()));
                prop_assert_eq!(law.moves_worth(&position, &wanted, Need::All).unwrap(), Some(moves), "at {}", typed);
                values.push((typed, value));
            }
            let histogram = law.histogram(&numbers, typed[0].length(), 1000).unwrap().unwrap();
            prop_assert_eq!(histogram.iter().fold(Int::ZERO, |total, it| total + &it.1), Int::from_usize(values.len()));
            for (value, count) in histogram.iter().map(|(value, count)| (value.number().unwrap(), count)) {
                let these: Vec<&Position> = values.iter().filter(|it| it.1 == *value).map(|it| it.0).collect();
                prop_assert_eq!(count, &Int::from_usize(these.len()));
                if typed[0].length().is_none() && game.rules().start.is_empty() {
                    let heaps: Vec<Position> =
                        law.heaps_worth(value, &numbers).unwrap().iter().map(Position::Heap).collect();
                    prop_assert!(heaps.iter().eq(these));
                    prop_assert_eq!(
                        law.end_worth(value, &numbers, Prefer::Largest).unwrap().map(Position::Heap),
                        heaps.last().cloned()
                    );
                    prop_assert_eq!(&law.count_worth(value, &numbers).unwrap(), count);
                }
            }
            if let Some(stretch) = law.periodicity() {
                let (first, period) =
                    (stretch.first.saturating_u64() as usize, stretch.period.saturating_u64() as usize);
                let keeps =
                    |heap: usize| values.get(heap + period).map(|later| &later.1 - &values[heap].1 == stretch.saltus);
                prop_assert!((first..70).all(|heap| keeps(heap) != Some(false)));
                prop_assert!(values.len() < 70 || first == 0 || keeps(first - 1) != Some(true));
            }
            let Some(Certificate::Automata(certificate)) = law.certificate() else { panic!("no certificate") };
            prop_assert_eq!(automatic::verify(context, &certificate, subject).unwrap().err(), None);
            Ok(true)
        })
    });
}

/// Where there are too many moves to list, the best and the count come from another path.
#[test]
fn the_best_of_many_moves_is_the_best_of_those_listed() {
    let rules = [
        ("take t for t in 1..n if t % 2 == 1", Position::from(5001)),
        ("n -> [t, n - 1 - t] for t in 0..n-1; take t for t in 1..n if t % 2 == 1", Position::from(5001)),
        ("symmetric; (a, b) -> (a - t, b) for t in 1..a if t % 2 == 1", Position::from([2500, 4001])),
        (
            "(a, b) -> {(a - t, b), (a, b - t), (a - 1, b - t + 1)} for t in 1..a+b if t % 2 == 1",
            Position::from([2500, 4001]),
        ),
    ];
    for (rule, position) in rules {
        in_context(&game(rule).unwrap(), |context| {
            let mut known = learned(context, Subject::Values).unwrap();
            let law = known.law();
            let all = law.moves_worth(&position, &Int::ZERO, Need::All).unwrap().unwrap();
            assert!(all.count() > 2000, "{rule}");
            assert_eq!(law.count_moves_worth(&position, &Int::ZERO).unwrap(), Some(all.count()), "{rule}");
            for prefer in [Prefer::Smallest, Prefer::Largest] {
                let best = law.moves_worth(&position, &Int::ZERO, Need::Best(prefer)).unwrap().unwrap();
                assert_eq!(best.pick(prefer), all.pick(prefer), "{rule}");
            }
        });
    }
}

/// True laws. Each number between `«` and `»` is one that a test may change.
const LAWS: &[(&str, Subject, &str)] = &[
    ("take powers(2)", Subject::Values, "(n + «0») % «3»"),
    (
        "take 1..n; n -> [a, n-a] for a in 1..n-1",
        Subject::Values,
        "n - «1» if n > «0» and n % «4» == 0 else n + «1» if n % 4 == «3» else n",
    ),
    ("take 1; n -> n // 2 if n > 0", Subject::Losing, "n == «0» or valuation(n, 2) % «2» == «1»"),
    (
        "take 1; n -> [5 of n/2] if n > 0 and n % 2 == 0",
        Subject::Values,
        "(0, 1, «0», 1, «2»)[n] if n < 5 else «0» if n % 2 else «2» if g(n/2) == «1» else 1",
    ),
    ("(a, b) -> {(a-t, b), (a, b-t)} for t in 1..a+b", Subject::Values, "(a + «0») xor «1»*b"),
    (
        "start n -> (n, 1); (n, s) -> (n-t, s) for t in 1..n; (n, s) -> (n, 0) if s and n",
        Subject::Values,
        "n + «1» if n % «2» else max(n - «1», «0»)",
    ),
    (
        "take 1; n -> n // 2 if n > 0",
        Subject::Losing,
        "let f(x) = 0 if x % 2 or x == 0 else 1 - f(x // 2); n == «0» or f(n) == «1»",
    ),
    ("misere; take 1..3", Subject::Losing, "n % «4» == «1»"),
    ("take 1..n if n < 10^13", Subject::Values, "n if n < 10^13 + «0» else «0»"),
    ("take 1..2 if n <= 2^50", Subject::Losing, "n % 3 == 0 or n > 2^«50» + «0»"),
];

fn decided<'a>(context: Context<'a>, text: &str, subject: Subject) -> Verdict<'a> {
    let mut decision = automatic::Decision::new(context, formula(context, text), Question::new(subject, Vec::new()));
    match context.budget().attempt(1 << 26, || decision.directly()).unwrap() {
        Some(verdict @ (Verdict::Proved(_) | Verdict::Refuted(_))) => verdict,
        _ => decision.by_learning().unwrap(),
    }
}

#[test]
fn a_formula_with_one_constant_changed_is_refuted_at_its_first_error() {
    let far = Cell::new(0);
    check(120, 80, (select(LAWS), 0..60usize, 1..4u64), |((rule, subject, law), place, change)| {
        let game = game(rule).unwrap();
        let mut pieces: Vec<String> = law.split(['«', '»']).map(String::from).collect();
        let (truth, place) = (pieces.concat(), 1 + 2 * (place % (pieces.len() / 2)));
        pieces[place] = (pieces[place].parse::<u64>().unwrap() + change).to_string();
        in_context(&game, |context| {
            prop_assert!(matches!(decided(context, &truth, subject), Verdict::Proved(_)));
            let formulas = [formula(context, &truth), formula(context, &pieces.concat())];
            let said = |it: &Formula, at| it.at(at, &Evaluator::new(&it.rules, context.budget())).unwrap();
            let differs = |at| said(&formulas[0], at) != said(&formulas[1], at);
            let (small, verdict) = (small_positions(&game).1, decided(context, &pieces.concat(), subject));
            let size = |at: &Position| (at.coordinates().iter().max().cloned(), at.clone());
            let first = small.iter().filter(|at| differs(at)).min_by_key(|at| size(at));
            let Verdict::Refuted(crate::law::prove::Refutation { position: at, .. }) = &verdict else {
                // The change made no difference.
                prop_assert!(first.is_none() && matches!(verdict, Verdict::Proved(_)));
                return Ok(false);
            };
            prop_assert!(differs(at) && first.is_none_or(|first| first == at));
            far.set(far.get() + u32::from(at.coordinates()[0] > 1_000_000_000_000));
            Ok(true)
        })
    });
    assert!(far.get() >= 10);
}

/// The values of a game are unique, so a changed automaton is true only if it accepts the same words.
fn accept_the_same(ours: &Json, theirs: &Json) -> bool {
    let (mut seen, mut pending) = (std::collections::HashSet::from([(0, 0)]), vec![(0, 0)]);
    while let Some((p, q)) = pending.pop() {
        if ours["labels"][p] != theirs["labels"][q] {
            return false;
        }
        let row =
            |table: &Json, state: usize| serde_json::from_value::<Vec<usize>>(table["next"][state].clone()).unwrap();
        pending.extend(row(ours, p).into_iter().zip(row(theirs, q)).filter(|pair| seen.insert(*pair)));
    }
    true
}

#[test]
fn a_certificate_with_one_transition_or_label_changed_is_rejected() {
    let (far, laws) = (Cell::new(0), LAWS.iter().filter(|law| !law.0.contains("start")).copied().collect::<Vec<_>>());
    check(200, 80, (select(laws), any::<[u16; 3]>(), any::<bool>()), |((rule, subject, law), places, is_label)| {
        in_context(&game(rule).unwrap(), |context| {
            let Verdict::Proved(known) = decided(context, &law.replace(['«', '»'], ""), subject) else {
                panic!("{law}")
            };
            let mut stored = json!(known.certificate().unwrap())["automata"].take();
            // The automaton must fall by itself, and not by disagreeing with the formula.
            stored["formula"] = Json::Null;
            let table = &mut stored["automata"][0];
            let (truth, count) = (table.clone(), |list: &Json| list.as_array().unwrap().len());
            let (states, [state, letter, next]) = (count(&truth["labels"]), places.map(usize::from));
            match is_label {
                true => table["labels"][state % states] = json!(u8::from(truth["labels"][state % states] == 0)),
                false => table["next"][state % states][letter % count(&truth["next"][0])] = json!(next % states),
            }
            let is_true = accept_the_same(table, &truth);
            let flaw = automatic::verify(context, &serde_json::from_value(stored).unwrap(), subject).unwrap().err();
            prop_assert_eq!(flaw.is_none(), is_true);
            let place = flaw.and_then(|flaw| flaw.rsplit(' ').next()?.parse::<u64>().ok());
            far.set(far.get() + u32::from(place > Some(1_000_000_000_000)));
            Ok(!is_true)
        })
    });
    assert!(far.get() >= 3);
}
