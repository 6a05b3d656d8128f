//! Proves or refutes a formula.
//!
//! The direct way makes the formula's own automaton the candidate. The other way learns and proves
//! the game's automaton, and compares the formula with it. That also suits a formula that calls
//! itself, speaks of typed positions or holds only from some size on. The portfolio tries both.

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
use crate::base::{Error, Result};
use crate::exact::Context;
use crate::law::periodic::repeat::WON;
use crate::law::prove::{Justification, Refutation};
use crate::law::{Known, Question, Subject};
use crate::number::Int;
use crate::rules::{Evaluator, Formula, Position, Value};

/// The most positions at which the evaluator is asked, because the translation is in doubt there.
const EXCEPTIONS: usize = 256;

pub(crate) enum Verdict<'a> {
    Proved(Known<'a>),
    /// The least typed position at which the formula is wrong.
    Refuted(Refutation),
    /// It is wrong here, and right at all that play reaches from here. A smaller position may be wrong too.
    WrongAt(Refutation),
    /// Why automata cannot decide it, as a clause that names the part of the rule or the formula.
    OutOfReach(String),
}

/// Decides whether a formula gives the question's subject at every legal typed position whose
/// numbers are all at least the question's `from`. For a starred pattern, that is among the tuples
/// as long as those asked about.
pub(crate) struct Decision<'a> {
    context: Context<'a>,
    formula: Formula,
    question: Question,
    study: Option<Study<'a>>,
}

impl<'a> Decision<'a> {
    pub fn new(context: Context<'a>, formula: Formula, question: Question) -> Self {
        Decision { context, formula, question, study: None }
    }

    /// With the formula's own automaton as the candidate. After running out of steps, it starts again.
    pub fn directly(&mut self) -> Result<Verdict<'a>> {
        verdict(self.read().and_then(|(model, reading)| match reading {
            Some(reading) => directly(self.context, &model, &reading, &self.formula, &self.question),
            None => Err(undecided()),
        }))
    }

    /// By the game's automaton, which is learned first. After running out of steps, it carries on.
    pub fn by_learning(&mut self) -> Result<Verdict<'a>> {
        verdict(self.learn().and_then(|proved| compare(self.context, proved, &self.formula, &self.question)))
    }

    fn learn(&mut self) -> Result<Proved<'a>> {
        if let Some(study) = &mut self.study {
            return study.prove();
        }
        let (model, reading) = self.read()?;
        let needed = reading.and_then(|it| it.numeration).filter(|it| numerations(&model, Some(*it)).is_ok());
        self.study.insert(Study::new(self.context, &model, self.question.subject, needed, &[])?).prove()
    }

    /// This shows what is out of reach before any table is made. A formula that may be an automaton written
    /// out is not read.
    fn read(&self) -> Result<(Rc<Model>, Option<Reading>)> {
        let Decision { context, formula, question, .. } = self;
        let lengths = asked_lengths(context.rules(), question)?;
        if !lengths.iter().all(|length| context.rules().main_pattern().fits(*length)) {
            return Err(beyond("the formula does not speak of every position asked about"));
        }
        let model = Rc::new(Model::with_wins(context.evaluator, &lengths)?);
        if print::may_have_written(formula.tree()) {
            return Ok((model, None));
        }
        let evaluator = Evaluator::new(&formula.rules, context.budget());
        let reading =
            Reading::new(&evaluator, formula, lengths[0], question.subject, Rc::new(unknown), model.numeration)?;
        Ok((model, Some(reading)))
    }
}

fn verdict(outcome: Result<Verdict>) -> Result<Verdict> {
    Ok(within_reach(outcome)?.unwrap_or_else(Verdict::OutOfReach))
}

fn undecided() -> Error {
    beyond("the game's own automaton was not found")
}

fn refutation(position: Position) -> Refutation {
    Refutation { position, value: None, justification: Justification::proved("Automata over the digits found it.") }
}

/// A verdict by comparison with an automaton that is proved already, so that nothing is learned.
pub(crate) fn decide_by<'a>(
    context: Context<'a>,
    certificate: &Certificate,
    formula: &Formula,
    question: &Question,
) -> Result<Verdict<'a>> {
    verdict(certificate.proved(context).and_then(|proved| compare(context, proved.map_err(beyond)?, formula, question)))
}

fn directly<'a>(
    context: Context<'a>,
    model: &Rc<Model>,
    reading: &Reading,
    formula: &Formula,
    question: &Question,
) -> Result<Verdict<'a>> {
    let (rules, basis) = (context.rules(), question.subject);
    let is_plain = !reading.calls_itself && reading.definitions.is(true) && rules.start.is_empty();
    // A candidate cannot say that a position has the value -1.
    let has_marks = model.has_wins && basis == Subject::Values;
    if !is_plain || has_marks || model.stages.len() != 1 || model.basis(basis) != basis {
        return Err(undecided());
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
            return Ok(Verdict::Proved(known));
        }
        Outcome::Fails { violations, .. } if grounds.stride == 1 => violations,
        _ => return Err(undecided()),
    };
    // The formula is right at all that play reaches from a lowest violation, and so it is wrong there.
    let by_size = Measure::of_size(numbers.len());
    let shrinks = grounds.ends_by(&arena, &by_size, 1)?;
    let lowest =
        measures::lowest(&arena, 0, &(violations | doubt.clone()), if shrinks { &by_size } else { &grounds.measures })?;
    let Some(at) = arena.logic.least(&lowest, &numbers)? else { return Err(undecided()) };
    if at.iter().any(|number| *number < question.from) || arena.logic.is_possible(&(doubt & is_at(&at)))? {
        return Err(undecided());
    }
    let wrong = refutation(position(length, at));
    Ok(if shrinks { Verdict::Refuted(wrong) } else { Verdict::WrongAt(wrong) })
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
        let graph = match reading.numeration {
            Some(needed) if needed != own => periods::transcribed(&proved, subject, needed)?
                .ok_or_else(|| beyond(format!("the formula needs {needed}, and the game's automaton reads {own}")))?,
            _ => proved.typed_graph(entry, subject)?,
        };
        let mut wins = Claim::truth(false);
        if subject == Subject::Values && proved.arena.model.has_wins {
            if graph.numeration != own {
                return Err(beyond("the formula and the game need different numerations"));
            }
            wins = proved.typed_wins(entry)?;
        }
        if let Some(at) = least_difference(&graph, wins, length, formula, &evaluator, question)? {
            return Ok(Verdict::Refuted(refutation(at)));
        }
    }
    proved.into_known(context, subject, Some(Stated::new(formula, question))).map(Verdict::Proved)
}

/// Compares the formula with the true graph of the typed positions, by induction on size: where the
/// formula calls itself on a smaller position, the graph stands in for the call. At the `wins`, where the
/// graph has no value, the formula must give -1.
fn least_difference(
    graph: &Rc<Automaton>,
    wins: Claim,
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
    let wins = wins & Claim::all(numbers.iter().map(|var| Claim::at_most(from.clone(), *var)));
    let is_suspect =
        ((differs | reading.doubt.clone()) & is_covered(&numbers)) | (wins & (!reading.says_won | reading.doubt));
    let mut suspects = logic.settled(&(is_suspect & reading.definitions))?;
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
            (Subject::Values, _) => matches!(&said, Value::Int(number) if number == truth.first().unwrap_or(&WON)),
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
