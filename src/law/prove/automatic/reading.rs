//! A formula as claims about the numbers of a position.
//!
//! A helper that calls itself cannot be written out. Its automaton is guessed from its values, and
//! then held to its own definition, by induction on the size of the arguments.

use std::rc::Rc;

use super::model::{VALUE, numbers};
use super::table::{FIRST_DIGITS, Table};
use super::translate::{StandIn, Symbol, Term, Translator, scope_at};
use super::within_reach;
use crate::automata::{Automaton, Claim, Linear, Logic, Numeration, Var, beyond};
use crate::base::Result;
use crate::law::Subject;
use crate::law::periodic::repeat::WON;
use crate::number::Int;
use crate::rules::syntax::{Expr, Form, Op};
use crate::rules::{Evaluator, Formula, Value};

/// The most arguments of a helper that is learned, the most calls in its table, and the steps of each.
const ARGUMENTS: usize = 3;
const CALLS: u64 = 1 << 16;
const CALL_STEPS: u64 = 1 << 16;

pub(super) struct Reading {
    /// The position has the value `VALUE`; or it is lost.
    pub says: Claim,
    /// Its value is -1, which stands for a position that is won at once.
    pub says_won: Claim,
    /// Where `says` cannot be trusted.
    pub doubt: Claim,
    /// What defines the further free variables of the other two.
    pub definitions: Claim,
    pub numeration: Option<Numeration>,
    pub calls_itself: bool,
    divisors: Vec<Int>,
}

/// The helpers that have automata so far.
struct Reader<'r> {
    evaluator: &'r Evaluator<'r>,
    learned: Vec<(usize, Rc<Automaton>)>,
    numeration: Option<Numeration>,
}

/// A stand-in for a reading that only shows whether the formula is within reach.
pub(super) fn unknown(_: &[Var], result: Var) -> (Claim, Claim) {
    (Claim::truth(true), Claim::equal(result, Int::ZERO))
}

/// In the order of `Logic::least`: by the greatest number, then lexicographically.
pub(super) fn is_smaller(ours: &[Var], theirs: &[Var]) -> Claim {
    let has_greater =
        |a: &[Var], b: &[Var]| Claim::any(a.iter().map(|a| Claim::all(b.iter().map(|b| Claim::less(*b, *a)))));

    has_greater(theirs, ours) | (!has_greater(ours, theirs) & Claim::before(&Linear::each(ours), &Linear::each(theirs)))
}

fn calls(body: &Expr, helper: usize) -> bool {
    body.any(&|expr| expr.op == Op::Helper(helper))
}

impl Reading {
    /// `itself` stands in for the calls of the formula. Helpers are learned in the given numeration, if any.
    pub fn new<'r>(
        evaluator: &'r Evaluator<'r>,
        formula: &Formula,
        length: Option<usize>,
        subject: Subject,
        itself: StandIn<'r>,
        numeration: Option<Numeration>,
    ) -> Result<Reading> {
        if formula.rules.in_doubt {
            return Err(beyond("a constant of the formula rests on a probable prime"));
        }
        let (mut reader, helpers) = (Reader { evaluator, learned: Vec::new(), numeration }, &formula.rules.helpers);
        let mut recursive = (0..formula.index())
            .filter(|it| calls(&helpers[*it].body, *it) && (1..=ARGUMENTS).contains(&helpers[*it].arguments.len()));
        loop {
            let reading = reader.read(formula.index(), formula.form, length, subject, Rc::clone(&itself));
            match (within_reach(reading)?, recursive.next()) {
                (Ok(reading), _) => return Ok(reading),
                (Err(obstacle), None) => return Err(beyond(obstacle)),
                (Err(_), Some(helper)) => reader.learn(helper)?,
            }
        }
    }
}

impl<'r> Reader<'r> {
    fn read(
        &self,
        helper: usize,
        form: Form,
        length: Option<usize>,
        subject: Subject,
        itself: StandIn<'r>,
    ) -> Result<Reading> {
        let (mut translator, helpers) = (Translator::new(self.evaluator), &self.evaluator.rules.helpers);
        for (index, graph) in self.learned.iter().cloned() {
            translator.needs(graph.numeration)?;
            let stand_in = move |arguments: &[Var], result: Var| has_value(&graph, arguments, result);
            translator.stand_ins.insert(index, (Form::Fixed, Rc::new(stand_in)));
        }
        translator.stand_ins.insert(helper, (form, itself));
        translator.preferred = self.numeration;
        translator.unprojected = Some(Vec::new());
        let (body, calls_itself) = (&helpers[helper].body, helpers.iter().any(|it| calls(&it.body, helper)));
        let terms: Vec<Term> = numbers(length).into_iter().map(Term::from).collect();
        let cases = translator.value(body, &scope_at(form, &terms))?;
        let mut says_won = Claim::truth(false);
        if subject == Subject::Values {
            says_won =
                translator.wherever(cases.clone(), |translator, symbol| is_equal(translator, &symbol, WON.into()))?;
        }
        let says = translator.at(body.span, |translator| {
            translator.wherever(cases, |translator, symbol| match subject {
                Subject::Values => is_equal(translator, &symbol, VALUE.into()),
                Subject::Losing => {
                    let is_lost = translator.is_true(&symbol)?;
                    // A call of itself is taken to give 0 or 1.
                    if calls_itself {
                        let is_one = is_equal(translator, &symbol, Int::ONE.into())?;
                        translator.fault(is_lost.clone() & !is_one);
                    }
                    Ok(is_lost)
                }
            })
        })?;
        let Translator { faults, numeration, divisors, unprojected, .. } = translator;
        let (unprojected, definitions): (Vec<Var>, Vec<Claim>) = unprojected.into_iter().flatten().unzip();
        let kept = [numbers(length), unprojected].concat();
        let doubt = Claim::any(faults.into_iter().map(|fault| fault.claim.about(&kept)));
        Ok(Reading { says, says_won, doubt, definitions: Claim::all(definitions), numeration, calls_itself, divisors })
    }

    fn learn(&mut self, helper: usize) -> Result<()> {
        let (evaluator, definition) = (self.evaluator, &self.evaluator.rules.helpers[helper]);
        let (length, arguments) = (Some(definition.arguments.len()), numbers(Some(definition.arguments.len())));
        let read = |itself| self.read(helper, Form::Fixed, length, Subject::Values, itself);
        let first = read(Rc::new(unknown))?;
        let hinted = first.divisors.iter().find_map(Numeration::root_of).map(|(root, _)| root);
        let numeration = first.numeration.or(self.numeration).or(hinted).unwrap_or(Numeration::BINARY);
        let logic = Logic::new(numeration, evaluator.budget);
        let value_at = |arguments: Vec<Int>| {
            let call = || evaluator.call(helper, arguments.into_iter().map(Value::Int).collect());
            match evaluator.budget.attempt(CALL_STEPS, call) {
                Err(error) if error.is_bad_input() => Ok(None),
                value => Ok(value?.and_then(|value| value.int().ok().cloned())),
            }
        };
        let (everywhere, letters) =
            (logic.automaton(&Claim::truth(true), &arguments)?, numeration.letters(arguments.len())?);
        for digits in (FIRST_DIGITS..).take_while(|it| (letters as u64).saturating_pow(*it as u32) <= CALLS) {
            let Some(graph) = Table::new(&logic, &everywhere, digits, value_at)?.graph()? else { continue };
            let (guess, own) = (Rc::clone(&graph), arguments.clone());
            let reading = read(Rc::new(move |arguments: &[Var], result: Var| {
                let (is_defined, definition) = has_value(&guess, arguments, result);
                (is_defined & is_smaller(arguments, &own), definition)
            }))?;
            let is_guessed = has_value(&graph, &arguments, VALUE).1;
            if !logic.is_possible(&(is_guessed & reading.definitions & (reading.doubt | !reading.says)))? {
                self.learned.push((helper, graph));
                return Ok(());
            }
        }
        Err(beyond(format!("no automaton was found for `{}`, which calls itself", definition.name)))
    }
}

/// The graph has some value at these arguments; and it has this one.
fn has_value(graph: &Rc<Automaton>, arguments: &[Var], result: Var) -> (Claim, Claim) {
    let is_result = Claim::accepted(graph, &[arguments, &[result]].concat());
    (is_result.clone().for_some(&[result]), is_result)
}

fn is_equal<'r>(translator: &mut Translator<'r>, symbol: &Symbol<'r>, other: Term) -> Result<Claim> {
    let terms = translator.numbers(symbol)?;
    translator.wherever(terms, |translator, term| Ok(translator.equal(&term, &other)))
}
