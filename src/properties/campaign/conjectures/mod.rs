//! The hunt for false conjectures, among rules that are made to look simpler in a table than they are.
//!
//! Each rule comes with facts from a construction, a known theorem or a table of its own, which share no
//! code with the finders or the falsifier. The provers are left out, so every law that is found is a guess.

mod heaps;
mod tuples;

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use fastrand::Rng;

use super::{Tally, within};
use crate::base::Result;
use crate::exact::{Context, analysed};
use crate::law::{self, Known, Question, Subject, falsify, find};
use crate::properties::setting;
use crate::rules::{Evaluator, Formula};
use crate::{Budget, Game, Int, NimValue, Position};

const RULES: u32 = 20;
/// The steps in which a law must be found: enough for the finders' first table or sample.
const HEAP_STEPS: u64 = 3 << 24;
const TUPLE_STEPS: u64 = 3 << 26;
/// The most guesses of one finder that are attacked.
const GUESSES: usize = 3;

type Maker = fn(&mut Rng) -> Trap;

/// They take turns.
const MAKERS: [Maker; 10] = [
    heaps::range_and_sparse_set,
    heaps::resonant_parameters,
    heaps::data_under_a_condition,
    tuples::list_with_a_constant,
    heaps::range_and_sparse_set,
    heaps::rare_condition,
    heaps::tabulated_parameters,
    tuples::marked_cells,
    heaps::data_under_a_condition,
    tuples::list_of_resonant_heaps,
];

struct Trap {
    rule: String,
    parameters: Vec<(&'static str, Int)>,
    /// The law is asked for with its parameters left open.
    is_open: bool,
    subject: Subject,
    facts: Vec<(Position, Fact)>,
}

enum Fact {
    Worth(Int),
    IsLost(bool),
}

impl Trap {
    fn new(rule: String, subject: Subject, facts: Vec<(Position, Fact)>) -> Trap {
        Trap { rule, parameters: Vec::new(), is_open: false, subject, facts }
    }

    fn game(&self) -> Game {
        let builder = Game::builder(&self.rule);
        let builder = self.parameters.iter().fold(builder, |builder, (name, value)| builder.param(name, value));
        builder.build(&Budget::untimed()).unwrap()
    }

    /// The first position at which the law contradicts a fact.
    fn contradiction(&self, known: &mut Known, question: &Question) -> Result<Option<Position>> {
        let is_covered = |position: &Position| match position {
            Position::Heap(heap) => question.top().is_none_or(|top| heap <= top),
            _ => question.asked.is_empty() || question.asked.contains(position),
        };
        for (position, fact) in self.facts.iter().filter(|(position, _)| is_covered(position)) {
            let claimed = known.value_of(position, position)?;
            let is_lost = claimed == NimValue::small(0);
            let is_true = match fact {
                Fact::Worth(value) if self.subject == Subject::Values => claimed.number() == Some(value),
                Fact::Worth(value) => is_lost == value.is_zero(),
                Fact::IsLost(truth) => is_lost == *truth,
            };
            if !is_true {
                return Ok(Some(position.clone()));
            }
        }
        Ok(None)
    }
}

fn either_subject(random: &mut Rng) -> Subject {
    if random.bool() { Subject::Values } else { Subject::Losing }
}

/// Where the first guess that survives is false, if it is.
fn first_guess(trap: &Trap, context: Context, question: &Question, tally: &Tally) -> Result<Option<Position>> {
    let budget = context.budget();
    let is_on_heaps = trap.facts[0].0.as_heap().is_some();
    let mut steps_left = if is_on_heaps { HEAP_STEPS } else { TUPLE_STEPS };
    let finders = [find::for_parameters, find::for_heaps, find::for_tuples].map(|make| make(context, question));
    for finder in finders {
        let Some(mut finder) = finder? else { continue };
        for _ in 0..GUESSES {
            let before = budget.spent();
            let found = budget.attempt(steps_left, || finder.seek())?.flatten();
            steps_left = steps_left.saturating_sub(budget.spent() - before);
            let Some(mut known) = found else { break };
            let contradiction = trap.contradiction(&mut known, question)?;
            // The long attack could only drop a true guess, so those are spared its cost.
            let is_dropped = falsify::flaw(context, &mut known, question)?.is_some()
                || contradiction.is_some() && falsify::late_flaw(context, &mut known, question)?.is_some();
            if !is_dropped {
                tally.count("conjectures");
                return Ok(contradiction);
            }
            tally.count(if contradiction.is_some() { "false guesses dropped" } else { "other guesses dropped" });
        }
    }
    Ok(None)
}

fn open_law(trap: &Trap, context: Context, tally: &Tally) -> Result<Option<Position>> {
    let budget = context.budget();
    let family = Game::builder(&trap.rule).family(budget)?;
    let Ok(Some(law)) = budget.attempt(2 * HEAP_STEPS, || law::parametric_law(&family, trap.subject, budget)) else {
        return Ok(None);
    };
    tally.count("conjectures");
    let formula = Formula::built(context.rules(), &law.formula, budget)?;
    let mut known = falsify::as_guess(context, formula, trap.subject)?;
    trap.contradiction(&mut known, &Question::new(trap.subject, Vec::new()))
}

/// The false conjecture that this rule gets, if any.
fn try_rule(index: u32, tally: &Tally) -> Option<String> {
    let mut random = Rng::with_seed(u64::from(setting("GRUNDY_SEED")) << 32 | u64::from(index));
    let trap = MAKERS[index as usize % MAKERS.len()](&mut random);
    // As `solve` asks, or as `law` does.
    let asked = match random.choice(&trap.facts) {
        Some((position, _)) if random.bool() => vec![position.clone()],
        _ => Vec::new(),
    };
    let question = Question::new(trap.subject, asked);
    let game = trap.game();
    let outcome = within(u64::MAX, |budget| {
        let horizon = question.top().cloned().unwrap_or(Int::new(1 << 62));
        let is_on_heaps = game.rules().main_pattern().fits(None);
        analysed(&Evaluator::new(game.rules(), budget), is_on_heaps.then_some(&horizon), |context| {
            if trap.is_open { open_law(&trap, context, tally) } else { first_guess(&trap, context, &question, tally) }
        })
    });
    let what = format!("rule {index}: `{}` with {:?}, asked {question:?}", trap.rule, trap.parameters);
    let position = outcome?.unwrap_or_else(|error| panic!("{what}: {error}"))?;
    let fault = format!("{what}: the conjecture is false at {}", position.brief());
    eprintln!("{fault}");
    Some(fault)
}

#[test]
fn no_false_conjecture_survives_the_falsifier() {
    let rules = RULES * setting("GRUNDY_ROUNDS");
    let next = AtomicU32::new(0);
    let tally = Tally::default();
    let faults = super::on_every_core(|| {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|index| *index < rules);
        indices.filter_map(|index| try_rule(index, &tally)).collect()
    });
    let tally = tally.0.into_inner().unwrap();
    eprintln!("{rules} rules: {tally:#?}; false conjectures: {}", faults.len());
    assert!(faults.is_empty(), "{} false conjectures; the first: {}", faults.len(), faults[0]);
    for kind in ["conjectures", "false guesses dropped"] {
        assert!(tally.get(kind).is_some_and(|count| count * 20 >= rules), "too few {kind}");
    }
}
