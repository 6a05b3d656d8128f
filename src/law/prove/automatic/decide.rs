//! Proves or refutes a formula.
//!
//! The direct way makes the formula's own automaton the candidate. Where that will not do, because
//! the formula calls itself, speaks of typed positions or holds only from some size on, the game's
//! automaton is learned and proved, and the formula is compared with it.

use std::rc::Rc;

use super::arena::{Arena, Candidate};
use super::grounds::{self, Grounds, Measure};
use super::law::{Outcome, Proved, Stated};
use super::learn::{Study, numerations};
use super::model::{Model, VALUE, asked_lengths, numbers, position};
use super::reading::{Reading, is_smaller, unknown};
use super::{Certificate, print, within_reach};
use crate::automata::{Claim, Section, Var, beyond};
use crate::base::Result;
use crate::exact::Context;
use crate::law::{Known, Question, Subject};
use crate::number::Int;
use crate::rules::{Evaluator, Formula, Position, Value};

/// The most positions at which the evaluator is asked, because the translation is in doubt there.
const EXCEPTIONS: usize = 256;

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
    let (evaluator, mut needed) = (Evaluator::new(&formula.rules, budget), None);
    if !print::may_have_written(formula.text()) {
        // A first reading shows what is out of reach before any table is made.
        let reading =
            Reading::new(&evaluator, formula, lengths[0], question.subject, Rc::new(unknown), model.numeration)?;
        needed = reading.numeration;
        if let Some(verdict) = directly(context, &model, &reading, formula, question)? {
            return Ok(verdict);
        }
    }
    let mut study = Study::new(context, &model, question.subject, needed, &[])?;
    let proved = budget.attempt(budget.allowance() / 2, || study.prove())?;
    compare(context, proved.ok_or_else(|| beyond("the game's own automaton was not found"))?, formula, question)
}

/// The verdict with the formula as the candidate, if that gives one.
fn directly<'a>(
    context: Context<'a>,
    model: &Rc<Model>,
    reading: &Reading,
    formula: &Formula,
    question: &Question,
) -> Result<Option<Verdict<'a>>> {
    let (rules, basis) = (context.rules(), question.subject);
    let is_plain = !reading.calls_itself && reading.definitions.is(true) && rules.start.is_empty();
    if !is_plain || model.stages.len() != 1 || model.basis(basis) != basis {
        return Ok(None);
    }
    let arena = Rc::new(Arena::new(model, numerations(model, reading.numeration)?[0], context.budget()));
    let (grounds, length) = (Grounds::find(&arena, &[], &rules.source)?, model.stages[0].length);
    let (domain, numbers) = (grounds.domain(&arena, 0), numbers(length));
    let automaton =
        arena.logic.automaton(&(reading.says.clone() & domain.clone()), &Candidate::tracks(basis, length))?;
    let candidate = Candidate { basis, automata: vec![automaton] };
    let doubt = arena.logic.settled(&(reading.doubt.clone() & domain.clone()))?;
    if let (Outcome::Holds(proved), true) = (Proved::check(&arena, &grounds, &candidate)?, doubt.is(false)) {
        return proved
            .into_known(context, basis, Some(Stated::new(formula, question)))
            .map(|it| Some(Verdict::Proved(it)));
    }
    // The formula is right at all that play reaches from a lowest violation, and so it is wrong there.
    let by_size = Measure::of_size(numbers.len());
    let measures = match grounds.ends_by(&arena, &by_size, 1)? {
        true => &by_size,
        false if grounds.stride == 1 => &grounds.measures,
        false => return Ok(None),
    };
    let suspects = (arena.violations(0, &candidate)? & domain) | doubt.clone();
    let lowest = grounds::lowest(&arena, 0, &suspects, measures)?;
    let Some(at) = arena.logic.least(&lowest, &numbers)? else { return Ok(None) };
    let is_doubted = arena.logic.is_possible(&(doubt & is_at(&at)))?;
    Ok((!is_doubted && at.iter().all(|number| *number >= question.from))
        .then(|| Verdict::Refuted(position(length, at))))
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
    let is_printed = print::may_have_written(formula.text())
        && print::formula(context, &proved, subject)?.is_some_and(|text| text == formula.text().trim());
    for entry in (0..entries.len()).filter(|_| !is_printed) {
        if let Some(at) = least_difference(context, &proved, entry, formula, question)? {
            return Ok(Verdict::Refuted(at));
        }
    }
    proved.into_known(context, subject, Some(Stated::new(formula, question))).map(Verdict::Proved)
}

/// By induction on size: where the formula calls itself on a smaller position, the automaton's
/// value stands in for the call.
fn least_difference(
    context: Context,
    proved: &Proved,
    entry: usize,
    formula: &Formula,
    Question { subject, from, .. }: &Question,
) -> Result<Option<Position>> {
    let (logic, length) = (&proved.arena.logic, proved.arena.model.entries[entry].length);
    let (graph, numbers) = (proved.typed_graph(entry, *subject)?, numbers(length));
    let is_worth = |vars: &[Var], value: Var| Claim::accepted(&graph, &[vars, &[value]].concat());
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
    let evaluator = Evaluator::new(&formula.rules, context.budget());
    let reading = Reading::new(&evaluator, formula, length, *subject, Rc::new(stand_in), Some(logic.numeration))?;
    if let Some(needed) = reading.numeration.filter(|needed| *needed != logic.numeration) {
        return Err(beyond(format!("the formula needs {needed}, and the game's automaton reads {}", logic.numeration)));
    }
    let differs = match subject {
        Subject::Values => !(reading.says & is_worth(&numbers, VALUE)).for_some(&[VALUE]),
        Subject::Losing => reading.says.differs_from(is_lost(&numbers)),
    };
    let mut suspects = logic.settled(&((differs | reading.doubt) & is_covered(&numbers) & reading.definitions))?;
    let values = Section::new(Rc::clone(&graph), numbers.len(), logic.budget)?;
    // The evaluator has the last word at each suspect.
    for _ in 0..EXCEPTIONS {
        let Some(at) = logic.least(&suspects, &numbers)? else { return Ok(None) };
        suspects = logic.settled(&(suspects & !is_at(&at)))?;
        let (truth, at) = (values.at(&at, logic.budget)?.list()?.concat(), position(length, at));
        let unclear = || beyond(format!("the formula cannot be worked out at {}", at.brief()));
        let said = formula.at(&at, &evaluator).map_err(|error| if error.is_bad_input() { unclear() } else { error })?;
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
