//! Recurrent numerations: their digits and their arithmetic equal plain arithmetic, and the laws that are
//! proved in them equal plain search.

use std::rc::Rc;

use proptest::prelude::*;
use proptest::sample::select;

use super::plain::Plain;
use super::{check, game};
use crate::Budget;
use crate::automata::{Claim, Linear, Logic, Numeration, Section, Solutions};
use crate::base::Source;
use crate::exact::{Context, Need, NimValue, analysed};
use crate::law::prove::automatic::{self, Verdict};
use crate::law::prove::tameness::Survey;
use crate::law::prove::{Certificate, theorems};
use crate::law::{Known, Question, Subject, value_at};
use crate::number::Int;
use crate::rules::{Evaluator, Formula, Position};

const RECURRENCES: &[&[i64]] = &[
    &[1, 1],
    &[2, 1],
    &[4, 1],
    &[2, 2],
    &[3, 2],
    &[3, -1],
    &[4, -2],
    &[1, 1, 1],
    &[1, 0, 1],
    &[2, 1, 1],
    &[1, 1, 1, 1],
];

fn numeration() -> impl Strategy<Value = Numeration> {
    select(RECURRENCES).prop_map(|it| Numeration::recurrent(it).unwrap())
}

#[test]
fn the_words_of_a_numeration_count_upwards_from_zero() {
    let budget = Budget::untimed();
    for coefficients in RECURRENCES {
        let numeration = Numeration::recurrent(coefficients).unwrap();
        let weights = numeration.weights(7);
        let combined: i64 = weights[1..].iter().zip(*coefficients).map(|(weight, times)| *weight as i64 * times).sum();
        assert_eq!(weights[0] as i64, combined);
        let all = Logic::new(numeration, &budget).automaton(&Claim::truth(true), &[0]).unwrap();
        let listed = Solutions::of_length(&all, 6, &budget).unwrap().list().unwrap().concat();
        assert!(listed.into_iter().eq((0..weights[0]).map(Int::from)), "{numeration}");
        assert_eq!(serde_json::from_value::<Numeration>(serde_json::json!(numeration)).unwrap(), numeration);
    }
}

#[test]
fn a_recurrence_that_gives_no_numeration_is_refused() {
    for coefficients in [&[][..], &[2], &[0, 1], &[1, 3], &[2, -1], &[1, 0], &[300, 1], &[1; 5], &[i64::MIN, i64::MAX]]
    {
        assert_eq!(Numeration::recurrent(coefficients), None, "{coefficients:?}");
    }
}

#[test]
fn linear_constraints_equal_plain_arithmetic_on_long_numbers() {
    let numbers = prop::collection::vec((any::<u64>(), any::<u64>(), 0..64u32, 0..64u32, -2..3i64), 24);
    check(40, 100, (numeration(), 1..3i64, -1..2i64, -40..40i64, numbers), |(numeration, a, b, c, numbers)| {
        let budget = Budget::untimed();
        let form = Linear::from(0).times(&Int::new(a)) + Linear::from(1).times(&Int::new(b)) + Int::new(c);
        let claims = [
            Claim::equal(form.clone(), 2),
            Claim::at_most(form.clone(), 2),
            Claim::multiple_of(&(form - 2), &Int::new(3)),
        ];
        let logic = Logic::new(numeration, &budget);
        let sections = claims.map(|it| Section::new(logic.automaton(&it, &[0, 1, 2]).unwrap(), 3, &budget).unwrap());
        for (x, y, x_shift, y_shift, gap) in numbers {
            let (x, y) = (Int::from(x >> x_shift), Int::from(y >> y_shift));
            let at = [x.clone(), y.clone(), x * a + y * b + c + gap];
            if !at[2].is_negative() {
                let said = sections.each_ref().map(|it| !it.at(&at, &budget).unwrap().is_empty());
                prop_assert_eq!(said, [gap == 0, gap >= 0, gap == 0], "at {:?}", at);
            }
        }
        Ok(true)
    });
}

#[test]
fn an_equation_stands_in_for_its_variable() {
    check(60, 100, (numeration(), -3..4i64, 1..3i64), |(numeration, offset, factor)| {
        let budget = Budget::untimed();
        // Some t from 0 up has x = y + t + offset, and factor·t ≤ y.
        let is_gap = Claim::equal(0, Linear::from(1) + 2 + Int::new(offset));
        let claim = (is_gap & Claim::at_most(Linear::from(2).times(&Int::new(factor)), 1)).for_some(&[2]);
        let automaton = Logic::new(numeration, &budget).automaton(&claim, &[0, 1]).unwrap();
        let section = Section::new(Rc::clone(&automaton), 2, &budget).unwrap();
        for (x, y) in (0..30).flat_map(|x| (0..30).map(move |y| (x, y))) {
            let is_accepted = !section.at(&[Int::new(x), Int::new(y)], &budget).unwrap().is_empty();
            prop_assert_eq!(is_accepted, (0..=y / factor).contains(&(x - y - offset)));
        }
        Ok(true)
    });
}

fn in_context(rule: &str, work: impl FnOnce(Context)) {
    let (game, budget) = (game(rule).unwrap(), Budget::untimed());
    let run = |context: Context| {
        work(context);
        Ok(())
    };
    analysed(&Evaluator::new(game.rules(), &budget), None, run).unwrap();
}

/// Each value, formula and winning move at these typed positions is that of plain search, and the certificate holds.
fn equals_plain_search(context: Context, mut known: Known, typed: impl Iterator<Item = Position>) {
    let (subject, mut plain) = (known.subject(), Plain::new(context.evaluator));
    let formula = known.checked_formula(context).unwrap().unwrap();
    let evaluator = Evaluator::new(&formula.rules, context.budget());
    for typed in typed {
        let position = context.evaluator.admitted(&typed).unwrap();
        let value = plain.value(&position).unwrap().map_or(NimValue::Win, |value| NimValue::Number(value.into()));
        let expected = Some(subject.of(value.clone()));
        assert_eq!(known.law().value(&position).unwrap(), expected, "at {typed}");
        assert_eq!(value_at(&formula, subject, &typed, &evaluator).unwrap(), expected, "at {typed}");
        if let Some(moves) = known.law().moves_worth(&position, &Int::ZERO, Need::All).unwrap() {
            let all = super::plain::moves(context.evaluator, &position).unwrap();
            let winning = all.iter().filter(|sum| plain.value(&sum.parts()[0].position).unwrap() == Some(0));
            assert!(moves.iter().eq(winning), "at {typed}");
        } else {
            assert_eq!(value, NimValue::Win);
        }
    }
    if let Some(Certificate::Automata(certificate)) = known.certificate() {
        let stored = serde_json::from_value(serde_json::json!(certificate)).unwrap();
        assert_eq!(automatic::verify(context, &stored, subject).unwrap().err(), None);
    }
}

fn pairs(side: u64) -> impl Iterator<Item = Position> {
    (0..side * side).map(move |index| [index / side, index % side].into())
}

const WIDTH_2: &str =
    "symmetric; (a, b) -> (a-x, b) for x in 1..a; (a, b) -> (a-x, b-y) for x in 1..a for y in x..min(b, x + 1)";

#[test]
fn a_sieve_finds_the_numeration_of_a_losing_set() {
    let rules = [
        (WIDTH_2.to_string(), "1, 3, 7, 17"),
        (format!("misere; {WIDTH_2}"), "1, 3, 7, 17"),
        (WIDTH_2.replace("x + 1", "2*x"), "1, 3, 8, 22"),
    ];
    for (rule, places) in rules {
        in_context(&rule, |context| {
            let mut learner = automatic::sparse_learner(context, &Question::new(Subject::Losing, Vec::new())).unwrap();
            let mut known = learner.seek().unwrap().unwrap();
            assert!(known.law().statement().contains(places), "{}", known.law().statement());
            equals_plain_search(context, known, pairs(24));
        });
    }
}

fn verdict<'a>(context: Context<'a>, text: &str, subject: Subject) -> Verdict<'a> {
    let formula = Formula::of(context.rules(), Source::new(None, text), context.budget()).unwrap();
    let mut decision = automatic::Decision::new(context, formula, Question::new(subject, Vec::new()));
    match decision.directly().unwrap() {
        Verdict::OutOfReach(_) => decision.by_learning().unwrap(),
        verdict => verdict,
    }
}

#[test]
fn square_roots_are_those_of_the_evaluator() {
    for (radicand, multiple) in [("5*n**2", 2), ("8*n**2", 3), ("2*n**2", 1), ("13*n**2", 4), ("5*(n/2)**2", 1)] {
        // The lost positions are the heaps that meet the condition.
        let rule = format!("n -> [] if (isqrt({radicand}) + {multiple}*n) % 2 == 1");
        let positions: Vec<Position> =
            (0..200).chain((0..50).map(|it| 10u64.pow(15) + it)).map(Position::from).collect();
        in_context(&rule, |context| {
            let translated = automatic::translated_moves(context.evaluator, Numeration::BINARY, &positions).unwrap();
            for (position, moves) in positions.iter().zip(translated) {
                assert_eq!(moves, super::plain::moves(context.evaluator, position).ok(), "{rule} at {position}");
            }
        });
    }
}

#[test]
fn a_law_under_win_equals_plain_search() {
    let rules = [
        "take 1..3; win if n % 7 == 2",
        "take 1; n -> n // 2 if n > 0; win if n in powers(4)",
        "take 1..n if n % 2 == 0; take 1; win if n == 0",
        "(a, b) -> {(a - 1, b), (a, b - 1), (a - 2, b - 1)}; win at (a, b) if a == b",
        "symmetric; (a, b) -> (a - t, b) for t in 1..2; win at (a, b) if a == 1",
    ];
    for (rule, subject) in rules.iter().flat_map(|rule| [(rule, Subject::Values), (rule, Subject::Losing)]) {
        in_context(rule, |context| {
            let question = Question::new(subject, Vec::new());
            let mut learner = automatic::learner(context, &question, automatic::Reach::Everywhere).unwrap();
            let known = learner.seek().unwrap().unwrap_or_else(|| panic!("{rule}: {:?}", learner.reach()));
            match rule.contains("(a, b)") {
                true => equals_plain_search(context, known, pairs(16)),
                false => equals_plain_search(context, known, (0..150).map(Position::from)),
            }
        });
    }
}

#[test]
fn a_formula_must_mark_the_positions_that_are_won_at_once() {
    in_context("take 1; win if n % 5 == 0", |context| {
        let law = |mark: &str| {
            verdict(context, &format!("{mark} if n % 5 == 1 else (n - 2) % 5 % 2 if n else 0"), Subject::Values)
        };
        assert!(matches!(law("-1"), Verdict::Proved(_)));
        for mark in ["0", "1", "-2", "(-1 if n < 2^70 else 1)"] {
            assert!(matches!(law(mark), Verdict::Refuted(_)), "{mark}");
        }
    });
}

#[test]
fn play_ends_where_moves_even_the_numbers_out_or_pull_them_apart() {
    let rules = [
        ("symmetric; (a, b, c) -> (a + 1, b - 1, c) if a + 1 < b and b <= c", true),
        ("(a, b) -> (a + 1, b) if a < b", true),
        ("symmetric; (a, b, c) -> (a, b - 1, c + 1) if a < b <= c", true),
        ("symmetric; (a, b, c) -> (a + 1, b - 1, c) if a < b", false),
        ("(a, b) -> (a + 1, b + 1) if a < b", false),
    ];
    for (rule, ends) in rules {
        in_context(rule, |context| {
            let formula = Formula::of(context.rules(), Source::new(None, "a > b + 2"), context.budget()).unwrap();
            let mut decision = automatic::Decision::new(context, formula, Question::new(Subject::Losing, Vec::new()));
            let is_stuck =
                matches!(decision.directly().unwrap(), Verdict::OutOfReach(why) if why.contains("no measure"));
            assert_eq!(is_stuck, !ends, "{rule}");
        });
    }
}

#[test]
fn the_first_rows_of_a_game_are_proved_from_their_periods() {
    in_context("symmetric; (a, b) -> {(a-t, b), (a-t, b-t)} for t in 1..a", |context| {
        let question = Question::new(Subject::Values, vec![[4, 1 << 60].into()]);
        let mut learner = automatic::learner(context, &question, automatic::Reach::NearAsked).unwrap();
        let (mut known, mut plain) = (learner.seek().unwrap().unwrap(), Plain::new(context.evaluator));
        for position in (0..=4).flat_map(|a| (a..300).map(move |b| Position::from([a, b]))) {
            let value = plain.value(&position).unwrap().map(|value| NimValue::Number(value.into()));
            assert_eq!(known.law().value(&position).unwrap(), value, "at {position}");
        }
        assert_eq!(known.law().value(&[5, 9].into()).unwrap(), None);
    });
}

#[test]
fn schwenks_law_equals_plain_search_and_refuses_other_games() {
    fn law<'a>(context: Context<'a>) -> Option<Known<'a>> {
        theorems::by_schwenk(context, &Question::new(Subject::Losing, Vec::new())).unwrap().seek().unwrap()
    }
    let rule = |limit: &str| format!("(n, most) -> (n - t, {limit}) for t in 1..min(n, most)");
    for limit in ["3*t", "4*t", "t + 2", "2*t + 1", "5*t // 2", "min(n - t, 6*t)"] {
        in_context(&rule(limit), |context| equals_plain_search(context, law(context).unwrap(), pairs(40)));
    }
    in_context(&format!("start n -> (n, n // 2); {}", rule("4*t")), |context| {
        equals_plain_search(context, law(context).unwrap(), (0..120).map(Position::from));
    });
    let others =
        ["4*t - 1", "t // 2 + 9", "min(4*t, 10^15)", "4*t if n != 2^70 else 0", "4*t + (most > 10^9)"].map(rule);
    for rule in others.into_iter().chain([rule("4*t") + " if t != 10^20", rule("4*t") + "; win if n == 3"]) {
        in_context(&rule, |context| assert!(law(context).is_none(), "{rule}"));
    }
}

#[test]
fn automata_show_a_game_to_be_tame_only_where_it_is() {
    let nim = "misere; (a, b) -> {(a - t, b), (a, b - t)} for t in 1..a+b";
    let cases = [(nim.to_string(), true), (format!("{nim}; (a, b) -> (0, 0) if a == 2^40 and b == a + 1"), false)];
    for (rule, is_plain_nim) in cases {
        let parts = [[1u64 << 50, 1 << 50], [1, 0]].map(Position::from);
        in_context(&rule, |context| {
            let mut survey = Survey::new(context, parts.iter(), None);
            let proved = context.budget().attempt(1 << 26, || survey.prove()).unwrap().flatten();
            assert_eq!(proved.is_some(), is_plain_nim, "{rule}");
        });
    }
}
