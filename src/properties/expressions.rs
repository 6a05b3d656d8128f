//! The printer, the simplifier and substitution, held to the parser and the evaluator.

use proptest::prelude::*;

use super::{check, game, random};
use crate::base::{Budget, Source, Span};
use crate::law::{Subject, in_lines};
use crate::number::Int;
use crate::rules::expression::{call, if_else, name, tuple};
use crate::rules::syntax::{Expr, Helper, Pattern};
use crate::rules::{Evaluator, Family, Formula, FormulaTree, Position, Value};

pub(super) fn parsed(text: &str) -> FormulaTree {
    FormulaTree::parse(&Source::new(None, text), &Budget::untimed()).unwrap_or_else(|error| panic!("{error}"))
}

/// The value of a formula in `n` and `m`, unless it is faulty or costly there.
fn value(tree: &FormulaTree, n: i64, m: i64) -> Option<Value> {
    let pairs = game("(n, m) -> (n - 1, m)").unwrap();
    let budget = Budget::untimed();
    let evaluate = || {
        let formula = Formula::built(pairs.rules(), tree, &budget)?;
        formula.at(&Position::Tuple([n, m].map(Int::new).into()), &Evaluator::new(&formula.rules, &budget))
    };
    budget.attempt(1 << 18, evaluate).ok().flatten()
}

#[test]
fn a_printed_tree_parses_to_itself() {
    check(400, 100, random::any_formula(), |text| {
        for tree in [parsed(&text), parsed(&text).simplified()] {
            prop_assert!(parsed(&tree.to_string()) == tree, "{text} was printed as {tree}");
        }
        Ok(true)
    });
}

#[test]
fn the_printer_writes_no_needless_brackets() {
    check(100, 100, random::formula(), |text| {
        let tree = parsed(&text);
        let printed = tree.to_string();
        let mut open = Vec::new();
        for (place, letter) in printed.char_indices() {
            match letter {
                '(' => open.push(place),
                ')' => {
                    let start = open.pop().unwrap();
                    let bare = [&printed[..start], &printed[start + 1..place], &printed[place + 1..]].join(" ");
                    let other = FormulaTree::parse(&Source::new(None, &bare), &Budget::untimed());
                    prop_assert!(!other.is_ok_and(|other| other == tree), "{printed} could be {bare}");
                }
                _ => {}
            }
        }
        Ok(true)
    });
}

#[test]
fn the_cases_of_a_value_are_the_same_formula() {
    let choice = (random::formula(), random::formula(), random::formula(), 0..200i64);
    check(150, 40, choice, |(a, b, c, n)| {
        let tree = parsed(&format!("(({a}) if n % 3 else ({b})) if n % 2 or n < 9 else ({c})"));
        let Some(expected) = value(&tree, n, 0) else { return Ok(false) };
        let lines = in_lines(Some(&tree), Subject::Values, &Pattern::heap(Span::default()));
        let reread = parsed(lines.strip_prefix("g(n) =").unwrap());
        prop_assert_eq!(value(&reread, n, 0), Some(expected), "{}", lines);
        Ok(lines.contains('\n'))
    });
}

#[test]
fn simplifying_keeps_every_value() {
    check(400, 30, (random::any_formula(), 0..40i64, 0..40i64), |(text, n, m)| {
        let Some(expected) = value(&parsed(&text), n, m) else { return Ok(false) };
        let simple = parsed(&text).simplified();
        prop_assert_eq!(value(&simple, n, m), Some(expected), "{}", simple);
        Ok(true)
    });
}

#[test]
fn substituting_is_evaluating_elsewhere() {
    check(300, 30, (random::any_formula(), 0..40i64, 0..40i64), |(text, n, m)| {
        let Some(expected) = value(&parsed(&text), m + 1, n) else { return Ok(false) };
        let moved = parsed(&text).substituted(&[("n", name("m") + 1), ("m", name("n"))]);
        prop_assert_eq!(value(&moved, n, m), Some(expected), "{}", moved);
        Ok(true)
    });
}

#[test]
fn substitution_renames_a_variable_that_would_capture() {
    let moved = parsed("let f(x) = x + k; sum(x*k for x in 1..k)").substituted(&[("k", name("x") + 1)]);
    assert_eq!(moved.to_string(), "let f(x_) = x_ + (x + 1); sum(x_*(x + 1) for x_ in 1..x + 1)");
}

#[test]
fn constructors_print_as_a_person_writes() {
    let n = name("n");
    let halved = if_else(!n.at_least(2), 0, call("g", [n.floor_div(2)]) + tuple([1, -1]).item(&n % 2));
    assert_eq!(halved.to_string(), "0 if n < 2 else g(n // 2) + (1, -1)[n % 2]");
    let line = Expr::linear([(Int::new(-2), n.clone()), (Int::ONE, n.pow(2)), (Int::new(-3), 1.into())]);
    assert_eq!(line.to_string(), "n**2 - 2*n - 3");
    assert_eq!(((Expr::from(1) * &n + -4 + 1).floor_div(1) % 5 * 2).simplified().to_string(), "(n - 3) % 5 * 2");
}

#[test]
fn a_fault_in_a_built_formula_points_into_its_text() {
    let nim = game("take 1..n").unwrap();
    let budget = Budget::untimed();
    let helper = Helper::new("f", &["x"], Expr::from(7).floor_div(name("x") - 1) + 1);
    let tree = FormulaTree { helpers: vec![helper], body: call("f", [name("n")]) };
    let formula = Formula::built(nim.rules(), &tree, &budget).unwrap();
    let error = formula.at(&Position::from(1), &Evaluator::new(&formula.rules, &budget)).unwrap_err();
    let (source, span) = error.place().unwrap();
    assert_eq!(&*source.text, "let f(x) = 7 // (x - 1) + 1; f(n)");
    assert_eq!(source.quote(*span), "7 // (x - 1)");
}

#[test]
fn constants_become_parameters_in_the_tree() {
    let rule =
        |a: &str, b: &str| format!("param k1 = 90; (*xs) -> (xs[0] - {a}, *xs[1:]) if {a} < xs[0] < {b} + k1 + 3");
    let budget = Budget::untimed();
    let large = game(&rule("10^3", "(2e3 - 1)")).unwrap();
    let (family, values) = Family::of_constants(large.rules(), |value| *value > 4, &budget).unwrap();
    assert_eq!(family.names, ["k1_", "k2"]);
    assert_eq!(values, [1000, 1999].map(Int::new));
    let member = family.at(&[5, 8].map(Int::new), &budget).unwrap();
    assert!(member.is_same_as(game(&rule("5", "8")).unwrap().rules()));
}
