//! Laws of tuples: their values against a plain search, their formulas against their values, and
//! their moves against a plain list of moves.

use proptest::prelude::*;

use super::plain::{self, Plain};
use super::{Verdict, check, game};
use crate::Budget;
use crate::base::Source;
use crate::exact::{Context, Method, Need, NimValue, Searched, analysed};
use crate::law::{Known, Question, Subject, ValueSource, tuple_finders};
use crate::moves::MoveFinder;
use crate::number::Int;
use crate::portfolio::{Accept, reduction_seeker};
use crate::rules::{Evaluator, Formula, MoveSet, Position, Prefer, Sum, Value};

/// Rules in which `K` stands for a random constant, with the subject of their law and the length of
/// their tuples, if it is fixed.
const RULES: [(&str, Subject, Option<usize>); 14] = [
    (
        "symmetric; (a, b) -> (a-s, b) for s in 1..a; (a, b) -> (a-s, b-s-d) for d in 0..K for s in 1..a",
        Subject::Losing,
        Some(2),
    ),
    ("misere; (a, b) -> {(a-t, b), (a, b-t), (a-t, b-t)} for t in 1..max(a, b)", Subject::Losing, Some(2)),
    ("(a, b) -> {(a-1, b), (a, b-1), (a-K, b-K)}", Subject::Losing, Some(2)),
    ("(a, b) -> {(a-2, b+1), (a-2, b-1), (a-1, b-2), (a+1, b-2)}", Subject::Values, Some(2)),
    ("(a, b) -> (a-t, b) for t in 1..K; (a, b) -> (a, b-t) for t in 1..b", Subject::Values, Some(2)),
    ("symmetric; (a, b) -> (a, b - t*a) if a > 0 for t in 1..b/a", Subject::Values, Some(2)),
    ("symmetric; legal at (a, b) if a > 0; (a, b) -> (t, a-t) for t in 1..a-1", Subject::Values, Some(2)),
    ("symmetric; legal at (a, b, c) if a < b < c; (a, b, c) -> (v, b, c) for v in 0..<a", Subject::Values, Some(3)),
    (
        "(*p) -> (*p[:i-1], p[i-1] + t, p[i] - t, *p[i+1:]) for i in 1..<len(p) for t in 1..min(p[i], K)",
        Subject::Values,
        None,
    ),
    (
        "legal at (*p) if p == sorted(p); (*p) -> replace(p, i, v) for i in 0..<len(p) for v in 0..<p[i]",
        Subject::Values,
        None,
    ),
    ("misere; (*p) -> replace(p, i, v) for i in 0..<len(p) for v in 0..<p[i]", Subject::Losing, None),
    ("symmetric; (*p) -> (*p[:-1], v) if len(p) > 0 for v in 0..<p[-1]", Subject::Losing, None),
    ("(*p) -> replace(replace(p, i, p[i] - 1), j, p[j] + 1) for i in 0..<len(p) for j in 0..<i", Subject::Values, None),
    (
        "misere; symmetric; legal at (*p) if 0 not in p; (*p) -> {p[:-1], (x-1 for x in p if x > 1)} if len(p) > 0",
        Subject::Losing,
        None,
    ),
];

/// Legal positions in play.
fn positions(context: Context, length: Option<usize>, top: u64, count: usize, seed: u64) -> Vec<Position> {
    let mut random = fastrand::Rng::with_seed(seed);
    let drawn = std::iter::repeat_with(|| {
        let length = length.unwrap_or(random.usize(1..5));
        Position::Tuple((0..length).map(|_| Int::from(random.u64(..=top) >> random.u32(..3))).collect())
    });
    drawn.filter_map(|typed| context.evaluator.admitted(&typed).ok()).take(count).collect()
}

fn number(known: &mut Known, position: &Position) -> Int {
    known.value(position).unwrap().number().unwrap().clone()
}

fn worth(known: &mut Known, sum: &Sum) -> Int {
    let odd = sum.parts().iter().filter(|part| part.copies.is_odd());
    odd.fold(Int::ZERO, |total, part| total ^ number(known, &part.position))
}

fn values_agree(context: Context, known: &mut Known, positions: &[Position]) -> Verdict {
    let mut plain = Plain::new(context.evaluator);
    for position in positions {
        let truth = plain.value(position).unwrap().unwrap();
        let truth = if known.subject() == Subject::Losing { truth.min(1) } else { truth };
        prop_assert_eq!(number(known, position), Int::from(truth), "at {}", position);
    }
    Ok(true)
}

fn formula_agrees(context: Context, known: &mut Known, positions: &[Position]) -> Verdict {
    let text = known.law().describe().unwrap().formula.unwrap().to_string();
    let formula = Formula::of(context.rules(), Source::new(None, &text), context.budget()).unwrap();
    let evaluator = Evaluator::new(&formula.rules, context.budget());
    for position in positions {
        let value = number(known, position);
        let expected = if known.subject() == Subject::Losing { Value::truth(value == 0) } else { Value::Int(value) };
        prop_assert_eq!(formula.at(position, &evaluator).unwrap(), expected, "{} at {}", text, position);
    }
    Ok(true)
}

fn finder_of<'a>(context: Context<'a>, known: Known<'a>) -> MoveFinder<'a> {
    let subject = known.subject();
    crate::portfolio::move_finder(context, ValueSource::Law(known), subject)
}

/// One move is always found where there is one. The best, or all, may be declined.
fn moves_agree(context: Context, finder: &mut MoveFinder, from: &Position, needs: &[Need]) -> Verdict {
    let known = finder.law().unwrap();
    let own = number(known, from);
    let wanted = if known.subject() == Subject::Losing { Int::ZERO } else { own.shr(1) };
    let mut listed = plain::moves(context.evaluator, from).unwrap();
    listed.others.retain(|sum| worth(known, sum) == wanted);
    for &need in needs.iter().filter(|_| own != 0) {
        let own_way: Option<MoveSet> = finder.law().unwrap().law().moves_worth(from, &wanted, need).unwrap();
        let found = own_way.or_else(|| finder.by_candidates(from, &wanted, need).unwrap());
        match (need, found) {
            (Need::Any, None) => prop_assert!(listed.is_empty(), "no move from {}", from),
            (Need::Any, Some(found)) => {
                prop_assert_eq!(found.is_empty(), listed.is_empty(), "from {}", from);
                prop_assert!(found.iter().all(|sum| listed.others.contains(&sum)), "from {}", from);
            }
            (Need::Best(prefer), Some(found)) => {
                prop_assert_eq!(found.pick(prefer), listed.pick(prefer), "from {}", from)
            }
            (Need::All, Some(found)) => prop_assert_eq!(&found, &listed, "from {}", from),
            (_, None) => {}
        }
    }
    Ok(true)
}

#[test]
fn laws_of_tuples_agree_with_their_games() {
    for (rule, subject, length) in RULES {
        check(1, 100, (2..400u64, any::<u64>()).no_shrink(), |(constant, seed)| {
            let (game, budget) = (game(&rule.replace('K', &constant.to_string())).unwrap(), Budget::untimed());
            let evaluator = Evaluator::new(game.rules(), &budget);
            let verdict = analysed(&evaluator, None, |context| {
                let known = tuple_finders(context, &Question::new(subject, Vec::new()))?[0].seek()?;
                let (mut known, draw) = (known.expect(rule), |top, count| positions(context, length, top, count, seed));
                Ok(values_agree(context, &mut known, &draw(7, 12)).and_then(|_| {
                    formula_agrees(context, &mut known, &[draw(5, 30), draw(1 << 62, 30)].concat())?;
                    let top = if rule.contains("for d") { 300 } else { 3000 };
                    let mut finder = finder_of(context, known);
                    for (index, from) in draw(top, 5).iter().enumerate() {
                        let needs = [Need::Any, Need::All, Need::Best(Prefer::Smallest)];
                        moves_agree(context, &mut finder, from, &needs[..if index == 0 { 3 } else { 1 }])?;
                    }
                    Ok(true)
                }))
            });
            verdict.unwrap()
        });
    }
}

#[test]
fn laws_of_random_leaps_hold_beyond_their_samples() {
    let leaps = prop::collection::btree_set((0..4u64, 0..4u64).prop_filter("a leap", |leap| *leap != (0, 0)), 1..5);
    check(6, 50, leaps.no_shrink(), |leaps| {
        let results: Vec<String> = leaps.iter().map(|(a, b)| format!("(a-{a}, b-{b})")).collect();
        let (game, budget) = (game(&format!("(a, b) -> {{{}}}", results.join(", "))).unwrap(), Budget::untimed());
        let evaluator = Evaluator::new(game.rules(), &budget);
        let verdict = analysed(&evaluator, None, |context| {
            let mut finder = tuple_finders(context, &Question::new(Subject::Values, Vec::new()))?.remove(0);
            let Some(mut known) = budget.attempt(1 << 28, || finder.seek())?.flatten() else { return Ok(Ok(false)) };
            let mut search = Searched::top_down(context);
            for position in positions(context, Some(2), 600, 300, 1) {
                assert_eq!(known.value(&position)?, search.value(&position)?, "{leaps:?} at {position}");
            }
            Ok(Ok(true))
        });
        verdict.unwrap()
    });
}

#[test]
fn a_tuple_that_reduces_has_the_values_and_moves_of_its_smaller_games() {
    let moves = prop::sample::select(vec![
        "(a, k) -> (a - t, k) for t in 1..a/(k+1)",
        "(k, a) -> (k, a - t) for t in k+1..2*k+3",
        "(k, a) -> {(k, a - 1), (k, a - k - 2)}",
        "(a, k) -> [(t, k), (a - t - k, k)] for t in 1..a-k-1",
        "(a, k) -> (a // 2 if a % 2 == k % 2 else a - 1, k) if a > 0; legal at (a, k) if a != 3*k + 1",
        "misere; (a, k) -> (v, k) for v in max(0, a - k)..<a",
        "(a, k) -> (a - 2, 1) if k == 1; (a, k) -> (a - t, k) for t in 1..3 if k != 1",
        "(a, b) -> (a - t, b) for t in 1..a/2; (a, b) -> {(a, b - 2), (a, b - 5)}",
        "symmetric; (a, b) -> (a - t, b) for t in {1, 3, 4}",
    ]);
    check(24, 90, (moves, any::<u64>()), |(rule, seed)| {
        let (game, budget) = (game(rule).unwrap(), Budget::untimed());
        let evaluator = Evaluator::new(game.rules(), &budget);
        let verdict = analysed(&evaluator, None, |context| {
            let asked = positions(context, Some(2), 60, 5, seed);
            let subject = if game.rules().misere { Subject::Losing } else { Subject::Values };
            let seeker = reduction_seeker(context, &Question::new(subject, asked.clone()), Accept::Proved)?;
            let Some(mut known) = seeker.unwrap().seek()? else { return Ok(Ok(false)) };
            assert!(!known.is_conjectured());
            let mut plain = Plain::new(&evaluator);
            for position in &asked {
                let (value, truth) = (known.value(position)?, plain.value(position)?.unwrap());
                assert_eq!(value == NimValue::small(0), truth == 0, "{rule} at {position}");
                assert!(subject == Subject::Losing || value == NimValue::small(truth as u32), "{rule} at {position}");
            }
            let needs = [Need::Any, Need::All, Need::Best(Prefer::Smallest), Need::Best(Prefer::Largest)];
            Ok(moves_agree(context, &mut finder_of(context, known), &asked[0], &needs))
        });
        verdict.unwrap()
    });
}

#[test]
fn a_move_that_a_helper_makes_is_found_without_running_it() {
    let helper = "let lower(xs, m) = {xs} if m == 0 else DEAD_END if len(xs) == 0
        else {(v, *rest) for v in 0..xs[0] for rest in lower(xs[1:], m - (v < xs[0]))}";
    let at_most_three = format!("{}; (*xs) -> lower(xs, 3) - {{xs}}", helper.replace("DEAD_END", "{xs}"));
    let half = "legal at (*xs) if len(xs) > 0 and len(xs) % 2 == 0; (*xs) -> lower(xs, len(xs) // 2)";
    let moore = "let uneven_bits(ys, m) = sum(sum(y >> j & 1 for y in ys) % m != 0 for j in 0..ilog(max(1, *ys), 2))
        uneven_bits(xs, 4) == 0";
    let half = format!("{}; {half}", helper.replace("DEAD_END", "{}"));
    for (rule, lost, counts) in [(at_most_three, moore, 1..=3), (half, "sorted(xs)[len(xs) // 2] == min(xs)", 10..=10)]
    {
        let (game, budget) = (game(&rule).unwrap(), Budget::untimed());
        let outcome = analysed(&Evaluator::new(game.rules(), &budget), None, |context| {
            let formula = Formula::of(context.rules(), Source::new(None, lost), &budget)?;
            let known = crate::law::falsify::as_guess(context, formula, Subject::Losing)?;
            let mut finder = finder_of(context, known);
            for from in positions(context, Some(20), 1 << 60, 5, 1) {
                let moves = finder.by_candidates(&from, &Int::ZERO, Need::Any)?.expect(&rule);
                let to = moves.others[0].lone().unwrap();
                let changes = || from.coordinates().iter().zip(to.coordinates()).filter(|(old, new)| old != new);
                assert!(counts.contains(&changes().count()) && changes().all(|(old, new)| new < old), "{from} -> {to}");
                assert_eq!(number(finder.law().unwrap(), to), 0);
            }
            Ok(())
        });
        outcome.unwrap();
    }
}
