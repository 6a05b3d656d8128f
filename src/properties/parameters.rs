//! Laws that are proved for all values of their parameters, against plain search at values that no prover saw.

use fastrand::Rng;

use super::plain::Plain;
use super::setting;
use crate::base::{Budget, Source};
use crate::exact::NimValue;
use crate::law::Subject::{self, Losing, Values};
use crate::law::prove::symbolic::{FamilyVerdict, prove_family};
use crate::law::value_at;
use crate::number::Int;
use crate::rules::syntax::Form;
use crate::rules::{Evaluator, Family, Formula, FormulaTree, Position, Setting, Sum};
use crate::solver::Finding;

/// A rule, a condition on its parameters, and its law.
const LAWS: &[(&str, &str, Subject, &str)] = &[
    ("take 1..k", "k > 0", Values, "n % (k + 1)"),
    ("take l..r", "l <= r", Values, "n % (l + r) // l"),
    ("take k..n", "k > 0", Values, "n // k"),
    ("take {1, 2, k}", "k > 0", Values, "n % 3 if k % 3 != 0 else 3 if n % (k + 1) == k else n % (k + 1) % 3"),
    ("take t for t in 1..n if t != k", "k > 0", Values, "n // (2*k) * k + n % k"),
    ("n -> n/k .. n-1", "k > 0", Values, "0 if n < 2 else g(n // k) if n % k == 1 else n - 1 - (n - 1) // k"),
    ("n -> 0..n/k if n > 0", "k > 1", Values, "0 if n == 0 else ilog(n, k) + 1"),
    ("take powers(k)", "k > 1", Values, "n % 2 if k % 2 == 1 else 2 if n % (k + 1) == k else n % (k + 1) % 2"),
    (
        "take 1; n -> [k of n/2] if n > 0 and n % 2 == 0",
        "k % 2 == 1",
        Values,
        "(0, 1, 0, 1, 2)[n] if n < 5 else 0 if n % 2 == 1 else (1, 2, 1)[g(n // 2)]",
    ),
    ("misere; take 1..k", "k > 0", Losing, "n % (k + 1) == 1"),
    ("take 1..k-1; n -> n // k if n > 0", "k > 1", Losing, "n == 0 or valuation(n, k) % 2 == 1"),
    ("n -> [a, n-t-a] for t in 1..k for a in 0..n-t", "k > 0", Losing, "n == 0 or k == 1 and n % 2 == 0"),
    (
        "(a, b) -> (a-s, b-t) for s in 0..k for t in 0..k if s + t > 0",
        "k > 0",
        Losing,
        "a % (k + 1) == 0 and b % (k + 1) == 0",
    ),
];

const CHANGES: &[(&str, &str)] = &[
    ("0", "1"),
    ("1", "0"),
    ("1", "2"),
    ("2", "3"),
    ("3", "2"),
    ("k", "(k + 1)"),
    ("k", "min(k, 9)"),
    (" + ", " - "),
    (" - ", " + "),
    (" < ", " <= "),
    (" <= ", " != "),
    (" > ", " >= "),
    (" == ", " >= "),
    (" != ", " > "),
    (" // ", " % "),
    (" and ", " or "),
];

fn family(rule: &str, condition: Option<&str>, budget: &Budget) -> Option<Family> {
    let family = Family::unbound(Source::new(None, rule), Setting::default(), budget).ok()?;
    family.narrowed(condition.map(|text| Source::new(None, text)), budget).ok()
}

/// The first small position at which the formula is not what plain search gives.
fn mismatch(
    family: &Family,
    values: &[Int],
    tree: &FormulaTree,
    subject: Subject,
    budget: &Budget,
) -> Option<Position> {
    let rules = family.at(values, budget).unwrap();
    let formula = Formula::built(&rules, tree, budget).unwrap();
    let (evaluator, of_formula) = (Evaluator::new(&rules, budget), Evaluator::new(&formula.rules, budget));
    let mut plain = Plain::new(&evaluator);
    let positions: Vec<Position> = match rules.main_pattern().form {
        Form::Single => (0..if rules.may_split() { 40 } else { 100 }).map(|heap| Int::new(heap).into()).collect(),
        _ => (0..144).map(|at| Position::Tuple([Int::new(at / 12), Int::new(at % 12)].into())).collect(),
    };
    positions.into_iter().find(|position| {
        let truth = match rules.misere {
            true => plain.wins(&Sum::new(vec![position.clone().into()])).map(|wins| Some(wins.into())),
            false => plain.value(position),
        };
        let truth = truth.ok().flatten().map(|value| subject.of(NimValue::Number(value.into())));
        truth.is_none() || value_at(&formula, subject, position, &of_formula).ok().flatten() != truth
    })
}

/// Holds a proved law against plain search.
fn confirm(family: Family, condition: Option<&FormulaTree>, tree: &FormulaTree, subject: Subject, rng: &mut Rng) {
    let budget = Budget::untimed();
    let family = family.narrowed(condition.map(|it| Source::new(None, &it.to_string())), &budget).unwrap();
    for greatest in [1, 2, 3, 4, 6, 12, 24] {
        let values: Vec<Int> = family.names.iter().map(|_| Int::new(rng.i64(greatest / 2 + 1..=greatest))).collect();
        if family.admits(&values, &budget).unwrap() {
            let wrong = mismatch(&family, &values, tree, subject, &budget);
            assert_eq!(wrong, None, "`{tree}` {}", family.setting(&values));
        }
    }
}

fn verdict(texts: &[String; 3], subject: Subject, budget: &Budget) -> Option<(Family, FormulaTree, FamilyVerdict)> {
    let family = family(&texts[0], Some(&texts[1]), budget)?;
    let tree = FormulaTree::parse(&Source::new(None, &texts[2]), budget).ok()?;
    let verdict = budget.attempt(1 << 27, || prove_family(&family, &tree, subject, budget)).ok()??;
    Some((family, tree, verdict))
}

#[test]
fn true_laws_are_proved() {
    let budget = Budget::untimed();
    for (rule, condition, subject, formula) in LAWS {
        match verdict(&[rule, condition, formula].map(|it| it.to_string()), *subject, &budget) {
            Some((.., FamilyVerdict::Proved(_))) => {}
            Some((.., FamilyVerdict::Open { reason, .. })) => panic!("{rule}: {reason}"),
            None => panic!("{rule}: no verdict"),
        }
    }
}

#[test]
fn changed_laws_are_proved_only_if_they_are_true() {
    let mut rng = Rng::with_seed(setting("GRUNDY_SEED").into());
    let budget = Budget::untimed();
    let mut refuted = 0;
    for (rule, condition, subject, formula) in
        LAWS.iter().cycle().take(8 * LAWS.len() * setting("GRUNDY_ROUNDS") as usize)
    {
        let mut texts = [rule, condition, formula].map(|it| it.to_string());
        let changed = &mut texts[[0, 2, 2, 1][rng.usize(..4)]];
        let is_word = |at: usize| changed[..at].ends_with(char::is_alphabetic);
        let places =
            CHANGES.iter().flat_map(|(old, new)| changed.match_indices(old).map(move |(at, _)| (at, *old, *new)));
        let places: Vec<_> = places.filter(|(at, old, _)| *old != "k" || !is_word(*at)).collect();
        let Some((at, old, new)) = rng.choice(places) else { continue };
        changed.replace_range(at..at + old.len(), new);
        match verdict(&texts, *subject, &budget) {
            Some((family, tree, FamilyVerdict::Proved(proof))) => {
                confirm(family, proof.condition.as_ref(), &tree, *subject, &mut rng);
            }
            Some((family, tree, FamilyVerdict::Open { suspects, is_wrong: true, .. }))
                if suspects[0].iter().all(|it| *it < 5) =>
            {
                assert!(
                    mismatch(&family, &suspects[0], &tree, *subject, &budget).is_some(),
                    "{texts:?} is called wrong"
                );
                refuted += 1;
            }
            _ => {}
        }
    }
    assert!(refuted >= 20, "only {refuted} were refuted");
}

#[test]
fn laws_of_drawn_rules_hold_at_unseen_values() {
    const AMOUNTS: &[&str] = &["k", "k + 1", "2*k", "1..k", "k..2*k", "2..k+1", "k..n", "1..n/k", "k+1..3*k"];
    const MORE: &[&str] = &["", "", "; take 1", "; misere"];
    let mut rng = Rng::with_seed(setting("GRUNDY_SEED").into());
    let mut proved = 0;
    for _ in 0..6 * setting("GRUNDY_ROUNDS") {
        let rule = format!("take {}{}", rng.choice(AMOUNTS).unwrap(), rng.choice(MORE).unwrap());
        let subject = if rule.ends_with("misere") { Losing } else { Values };
        let budget = Budget::untimed();
        let family = family(&rule, None, &budget).unwrap();
        if let Ok(Some(law)) = budget.attempt(1 << 29, || Finding::of_family(&family, subject, &budget))
            && let (Some(formula), Some(proof)) = (&law.formula, &law.proof)
        {
            confirm(family, proof.condition.as_ref(), formula, subject, &mut rng);
            proved += 1;
        }
    }
    assert!(proved >= 2, "only {proved} were proved");
}
