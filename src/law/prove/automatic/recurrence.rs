//! Two formulas that recur in the same way are the same function.
//!
//! A tail-recursive formula takes one step at each heap n: it gives a value v, or hands over to a heap m.
//! Write that step as the number 2v or 2m + 1. It no longer recurs, so automata can read it even where
//! they cannot read the function. If the steps of two formulas agree, and m < n, then by induction so do
//! their values. The few heaps at which the steps differ are evaluated.

use std::rc::Rc;

use super::model::VALUE;
use super::reading::{Reading, unknown};
use super::within_reach;
use crate::automata::{Claim, Linear, Logic, Numeration, beyond};
use crate::base::{Budget, Result};
use crate::law::Subject;
use crate::number::Int;
use crate::rules::syntax::{Expr, Op};
use crate::rules::{Evaluator, Formula, Position};

const MOST_EXCEPTIONS: usize = 256;

/// Whether two formulas in one heap are shown to be equal at every heap.
pub(in crate::law::prove) fn recur_alike(ours: &Formula, theirs: &Formula, budget: &Budget) -> Result<bool> {
    let (Some(our_step), Some(their_step)) = (step(ours), step(theirs)) else { return Ok(false) };
    let compare = || {
        let evaluators = [&our_step, &their_step].map(|step| Evaluator::new(&step.rules, budget));
        let read = |evaluator, step| Reading::new(evaluator, step, None, Subject::Values, Rc::new(unknown), None);
        let readings = [read(&evaluators[0], &our_step)?, read(&evaluators[1], &their_step)?];
        let numeration = readings.iter().find_map(|reading| reading.numeration).unwrap_or(Numeration::BINARY);
        if readings.iter().any(|reading| reading.numeration.is_some_and(|own| own != numeration)) {
            return Err(beyond("the formulas need different numerations"));
        }
        let logic = Logic::new(numeration, budget);
        let mut agrees = Claim::at_most(VALUE, Linear::from(0) + Linear::from(0));
        for Reading { says, doubt, definitions, .. } in readings {
            agrees = agrees & logic.settled(&(says & definitions & !doubt).about(&[0, VALUE]))?;
        }
        let mut exceptions = logic.settled(&!agrees.for_some(&[VALUE]))?;
        for _ in 0..MOST_EXCEPTIONS {
            let Some(heap) = logic.least(&exceptions, &[0])?.and_then(|mut numbers| numbers.pop()) else {
                return Ok(true);
            };
            exceptions = logic.settled(&(exceptions & !Claim::equal(0, heap.clone())))?;
            let heap = Position::Heap(heap);
            let [a, b] = [ours, theirs].map(|formula| formula.at(&heap, &Evaluator::new(&formula.rules, budget)));
            match (a, b) {
                (Ok(a), Ok(b)) if a == b => {}
                (Err(error), _) | (_, Err(error)) if !error.is_bad_input() => return Err(error),
                _ => break,
            }
        }
        Ok(false)
    };
    Ok(within_reach(compare())?.unwrap_or(false))
}

/// The formula's step, if it calls itself, and only in tail position.
fn step(formula: &Formula) -> Option<Formula> {
    let own = formula.index();
    if !calls(formula.body(), own) || formula.rules.helpers[..own].iter().any(|helper| calls(&helper.body, own)) {
        return None;
    }
    let mut step = formula.clone();
    step.rules.helpers[own].body = numbered(formula.body(), own)?;
    Some(step)
}

fn numbered(expr: &Expr, own: usize) -> Option<Expr> {
    let two = Expr::number(Int::new(2), expr.span);
    // Halves would make a value look like a heap, so the fault of a fraction must be kept.
    let doubled = |number: &Expr| (number << 0) * &two;
    match expr.parts() {
        _ if !calls(expr, own) => Some(doubled(expr)),
        (Op::Helper(index), [heap]) if *index == own && !calls(heap, own) => {
            Some(doubled(heap) + Expr::number(Int::ONE, expr.span))
        }
        (Op::IfElse, [condition, if_true, if_false]) if !calls(condition, own) => {
            let args = vec![condition.clone(), numbered(if_true, own)?, numbered(if_false, own)?];
            Some(Expr::new(Op::IfElse, args, expr.span))
        }
        _ => None,
    }
}

fn calls(expr: &Expr, helper: usize) -> bool {
    expr.any(&|inner| inner.op == Op::Helper(helper))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Game;
    use crate::base::Source;

    #[test]
    fn only_equal_recurrences_are_alike() {
        let budget = Budget::untimed();
        let game = Game::new("take 1").unwrap();
        let read = |text| Formula::of(game.rules(), Source::new(None, text), &budget).unwrap();
        let law = read("0 if n < 2 else n // 2 if n // 2 > (n - 1) // 2 else g(n - n // 2 - 1)");
        for (other, is_equal) in [
            ("n // 2 if n % 2 == 0 else g(n // 2)", true),
            ("1 if n == 5 else n / 2 if n % 2 == 0 else g((n - 1) // 2)", true),
            ("n // 2 if n % 2 == 0 else g(n // 2 + (n == 2^70 + 1))", false),
            ("n // 2 if n % 2 == 0 and n != 2^70 else g(n // 2)", false),
            // A half is no heap, although twice it is odd.
            ("n // 2 + 1/2 if n == 2^70 + 1 else n // 2 if n % 2 == 0 else g(n // 2)", false),
            ("n // 2 if n % 2 == 0 else g(n // 2) + (n > 2^70)", false),
        ] {
            assert_eq!(recur_alike(&law, &read(other), &budget).unwrap(), is_equal, "{other}");
        }
    }
}
