//! Proves or refutes a formula.
//!
//! The direct way makes the formula's own automaton the candidate. The other way learns and proves
//! the game's automaton, and compares the formula with it. That also suits a formula that calls
//! itself, speaks of typed positions or holds only from some size on. The two take turns.

use std::rc::Rc;

use super::arena::{Arena, Candidate};
use super::grounds::Grounds;
use super::law::Stated;
use super::learn::{Study, numerations};
use super::measures::{self, Measure};
use super::model::{Model, VALUE, asked_lengths, numbers, position};
use super::proved::{Outcome, Proved};
use super::reading::{Reading, is_smaller, unknown};
use super::{Certificate, periods, print, within_reach};
use crate::automata::{Automaton, Claim, Logic, Section, Var, beyond};
use crate::base::Result;
use crate::exact::Context;
use crate::law::{Known, Question, Subject};
use crate::number::Int;
use crate::rules::{Evaluator, Formula, Position, Value};

/// The most positions at which the evaluator is asked, because the translation is in doubt there.
const EXCEPTIONS: usize = 256;

/// The steps of the first turn, and those spent on finding a lesser counterexample than one in hand.
const FIRST_TURN: u64 = 1 << 22;
const PATIENCE: u64 = 1 << 26;

pub(crate) enum Verdict<'a> {
    Proved(Known<'a>),
    /// The least typed position at which the formula is wrong.
    Refuted(Position),
    /// Why automata cannot decide it, as a clause that names the part of the rule or the formula.
    OutOfReach(String),
}

/// Decides whether a formula gives the question's subject at every legal typed position whose
/// numbers are all at least the question's `from`. For a starred pattern, that is among the tuples
/// as long as those asked about.
pub(crate) fn decide<'a>(context: Context<'a>, formula: &Formula, question: &Question) -> Result<Verdict<'a>> {
    Ok(within_reach(settle(context, formula, question))?.unwrap_or_else(Verdict::OutOfReach))
}

/// The same, by comparison with an automaton that is proved already, so that nothing is learned.
pub(crate) fn decide_by<'a>(
    context: Context<'a>,
    certificate: &Certificate,
    formula: &Formula,
    question: &Question,
) -> Result<Verdict<'a>> {
    let settle = || compare(context, certificate.proved(context)?.map_err(beyond)?, formula, question);
    Ok(within_reach(settle())?.unwrap_or_else(Verdict::OutOfReach))
}

fn settle<'a>(context: Context<'a>, formula: &Formula, question: &Question) -> Result<Verdict<'a>> {
    let (rules, budget) = (context.rules(), context.budget());
    let lengths = asked_lengths(rules, question)?;
    if !lengths.iter().all(|length| rules.main_pattern().fits(*length)) {
        return Err(beyond("the formula does not speak of every position asked about"));
    }
    let model = Rc::new(Model::new(context.evaluator, &lengths)?);
    let evaluator = Evaluator::new(&formula.rules, budget);
    // A first reading shows what is out of reach before any table is made.
    let read = || Reading::new(&evaluator, formula, lengths[0], question.subject, Rc::new(unknown), model.numeration);
    let mut reading = (!print::may_have_written(formula.tree())).then(read).transpose()?;
    let needed = reading.as_ref().and_then(|it| it.numeration).filter(|it| numerations(&model, Some(*it)).is_ok());
    let mut study = Ok(Study::new(context, &model, question.subject, needed, &[])?);
    let (mut steps, mut wrong_at) = (FIRST_TURN, None);
    loop {
        if let Some(formulas_own) = &reading {
            match within_reach(budget.attempt(steps, || directly(context, &model, formulas_own, formula, question)))? {
                Ok(None) => {}
                Ok(Some(Direct::Settled(verdict))) => return Ok(verdict),
                Ok(Some(Direct::WrongAt(at))) => (reading, wrong_at) = (None, Some(at)),
                Ok(Some(Direct::Silent)) | Err(_) => reading = None,
            }
        }
        if let Ok(at_work) = &mut study {
            let proved = budget.attempt(steps, || at_work.prove());
            match within_reach(proved.and_then(|it| it.map(|it| compare(context, it, formula, question)).transpose()))?
            {
                Ok(Some(verdict)) => return Ok(verdict),
                Ok(None) if steps < if wrong_at.is_some() { PATIENCE } else { budget.allowance() / 4 } => {}
                Ok(None) => study = Err("the game's own automaton was not found".into()),
                Err(obstacle) => study = Err(obstacle),
            }
        }
        if let (None, Err(obstacle)) = (&reading, &study) {
            return wrong_at.map(Verdict::Refuted).ok_or_else(|| beyond(obstacle));
        }
        steps = steps.saturating_mul(4);
    }
}

/// What comes of taking the formula as the candidate.
enum Direct<'a> {
    Settled(Verdict<'a>),
    /// It is wrong here, and right at all that play reaches from here. A smaller position may be wrong too.
    WrongAt(Position),
    Silent,
}

fn directly<'a>(
    context: Context<'a>,
    model: &Rc<Model>,
    reading: &Reading,
    formula: &Formula,
    question: &Question,
) -> Result<Direct<'a>> {
    let (rules, basis) = (context.rules(), question.subject);
    let is_plain = !reading.calls_itself && reading.definitions.is(true) && rules.start.is_empty();
    if !is_plain || model.stages.len() != 1 || model.basis(basis) != basis {
        return Ok(Direct::Silent);
    }
    let arena = Rc::new(Arena::new(model, numerations(model, reading.numeration)?[0], context.budget()));
    let (grounds, length) = (Grounds::find(&arena, &[], &rules.source)?, model.stages[0].length);
    let (domain, numbers) = (grounds.domain(&arena, 0), numbers(length));
    let automaton =
        arena.logic.automaton(&(reading.says.clone() & domain.clone()), &Candidate::tracks(basis, length))?;
    let doubt = arena.logic.settled(&(reading.doubt.clone() & domain))?;
    let violations = match Proved::check(&arena, &grounds, &Candidate { basis, automata: vec![automaton] })? {
        Outcome::Holds(proved) if doubt.is(false) => {
            let known = proved.into_known(context, basis, Some(Stated::new(formula, question)))?;
            return Ok(Direct::Settled(Verdict::Proved(known)));
        }
        Outcome::Fails { violations, .. } if grounds.stride == 1 => violations,
        _ => return Ok(Direct::Silent),
    };
    // The formula is right at all that play reaches from a lowest violation, and so it is wrong there.
    let by_size = Measure::of_size(numbers.len());
    let shrinks = grounds.ends_by(&arena, &by_size, 1)?;
    let lowest =
        measures::lowest(&arena, 0, &(violations | doubt.clone()), if shrinks { &by_size } else { &grounds.measures })?;
    let Some(at) = arena.logic.least(&lowest, &numbers)? else { return Ok(Direct::Silent) };
    if at.iter().any(|number| *number < question.from) || arena.logic.is_possible(&(doubt & is_at(&at)))? {
        return Ok(Direct::Silent);
    }
    let at = position(length, at);
    Ok(if shrinks { Direct::Settled(Verdict::Refuted(at)) } else { Direct::WrongAt(at) })
}

fn is_at(numbers: &[Int]) -> Claim {
    Claim::all((0..).zip(numbers).map(|(var, number): (Var, _)| Claim::equal(var, number.clone())))
}

/// The verdict by the game's proved automaton.
pub(super) fn compare<'a>(
    context: Context<'a>,
    proved: Proved<'a>,
    formula: &Formula,
    question: &Question,
) -> Result<Verdict<'a>> {
    let (subject, pattern) = (question.subject, context.rules().main_pattern());
    let entries = &proved.arena.model.entries;
    if (subject == Subject::Values && proved.candidate.basis != subject)
        || !entries.iter().all(|it| pattern.fits(it.length))
    {
        return Err(beyond("the formula speaks of more than the automaton does"));
    }
    let is_printed = print::may_have_written(formula.tree())
        && print::formula(context, &proved, subject)?.is_some_and(|own| own == *formula.tree());
    let (evaluator, own) = (Evaluator::new(&formula.rules, context.budget()), proved.arena.logic.numeration);
    for (entry, length) in entries.iter().map(|entry| entry.length).enumerate().filter(|_| !is_printed) {
        let reading = Reading::new(&evaluator, formula, length, subject, Rc::new(unknown), Some(own))?;
        let graph = match reading.numeration.filter(|needed| *needed != own) {
            None => proved.typed_graph(entry, subject)?,
            Some(needed) => periods::transcribed(&proved, subject, needed)?
                .ok_or_else(|| beyond(format!("the formula needs {needed}, and the game's automaton reads {own}")))?,
        };
        if let Some(at) = least_difference(&graph, length, formula, &evaluator, question)? {
            return Ok(Verdict::Refuted(at));
        }
    }
    proved.into_known(context, subject, Some(Stated::new(formula, question))).map(Verdict::Proved)
}

/// Compares the formula with the true graph of the typed positions, by induction on size: where the
/// formula calls itself on a smaller position, the graph stands in for the call.
fn least_difference(
    graph: &Rc<Automaton>,
    length: Option<usize>,
    formula: &Formula,
    evaluator: &Evaluator,
    Question { subject, from, .. }: &Question,
) -> Result<Option<Position>> {
    let (logic, numbers) = (Logic::new(graph.numeration, evaluator.budget), numbers(length));
    let is_worth = |vars: &[Var], value: Var| Claim::accepted(graph, &[vars, &[value]].concat());
    let is_covered = |vars: &[Var]| {
        is_worth(vars, VALUE).for_some(&[VALUE]) & Claim::all(vars.iter().map(|var| Claim::at_most(from.clone(), *var)))
    };
    let is_lost = |vars: &[Var]| (is_worth(vars, VALUE) & Claim::equal(VALUE, Int::ZERO)).for_some(&[VALUE]);
    let stand_in = |vars: &[Var], result: Var| match subject {
        _ if vars.len() != numbers.len() => (Claim::truth(false), Claim::truth(false)),
        Subject::Values => (is_covered(vars) & is_smaller(vars, &numbers), is_worth(vars, result)),
        Subject::Losing => {
            let is_truth =
                Claim::at_most(result, Int::ONE) & is_lost(vars).differs_from(Claim::equal(result, Int::ZERO));
            (is_covered(vars) & is_smaller(vars, &numbers), is_truth)
        }
    };
    let reading = Reading::new(evaluator, formula, length, *subject, Rc::new(stand_in), Some(logic.numeration))?;
    if reading.numeration.is_some_and(|needed| needed != logic.numeration) {
        return Err(beyond("the formula and the game need different numerations"));
    }
    let differs = match subject {
        Subject::Values => !(reading.says & is_worth(&numbers, VALUE)).for_some(&[VALUE]),
        Subject::Losing => reading.says.differs_from(is_lost(&numbers)),
    };
    let mut suspects = logic.settled(&((differs | reading.doubt) & is_covered(&numbers) & reading.definitions))?;
    let values = Section::new(Rc::clone(graph), numbers.len(), logic.budget)?;
    // The evaluator has the last word at each suspect.
    for _ in 0..EXCEPTIONS {
        let Some(at) = logic.least(&suspects, &numbers)? else { return Ok(None) };
        suspects = logic.settled(&(suspects & !is_at(&at)))?;
        let (truth, at) = (values.at(&at, logic.budget)?.list()?.concat(), position(length, at));
        let unclear = || beyond(format!("the formula cannot be worked out at {}", at.brief()));
        let said = formula.at(&at, evaluator).map_err(|error| if error.is_bad_input() { unclear() } else { error })?;
        let is_right = match (subject, &said) {
            _ if evaluator.in_doubt() || !said.is_number() => return Err(unclear()),
            (Subject::Values, _) => matches!(&said, Value::Int(number) if truth == [number.clone()]),
            (Subject::Losing, _) => said.is_true()? == (truth == [Int::ZERO]),
        };
        if !is_right {
            return Ok(Some(at));
        }
        if *subject == Subject::Losing && reading.calls_itself && said != Value::truth(said.is_true()?) {
            return Err(beyond("a condition that calls itself must give a truth value"));
        }
    }
    Err(beyond("automata cannot follow the formula at every position"))
}
