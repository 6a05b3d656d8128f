//! A formula with parameters in it, against the games of many values of them.

use super::{Checked, Counterexample, in_doubt};
use crate::base::{Budget, Error, ErrorKind, Result, Source};
use crate::law::falsify::{Flaw, OpenAttack, as_guess};
use crate::law::{Question, Subject, doubt};
use crate::number::Int;
use crate::rules::{Family, Formula};

/// `obstacle` is why the formula is not proved.
pub(crate) fn check_against_tables(
    family: &Family,
    text: &Source,
    subject: Subject,
    from: &Int,
    obstacle: &str,
    budget: &Budget,
) -> Result<Checked> {
    let question = Question { from: from.clone(), ..Question::new(subject, Vec::new()) };
    let with = |values: &[Int]| family.setting(values);
    let undecided = |why: String| in_doubt(why).cure("give the parameters with `-p`");

    let mut attack = OpenAttack::from_least(family, 1, &question, budget)?;
    let flaw = attack
        .flaw(budget, |context, _| as_guess(context, Formula::of(context.rules(), text.clone(), budget)?, subject))?;
    match flaw {
        Some((values, Flaw::Wrong { position, value, claimed })) => {
            let parameters = family.names.iter().cloned().zip(values).collect();
            return Ok(Checked::refuted_by_table(Counterexample { position, parameters, value: Some(value), claimed }));
        }
        Some((values, Flaw::Faulty(error))) => return Err(error.note(format!("this is {}", with(&values)))),
        Some((values, flaw)) => return Err(undecided(format!("{}, it cannot be trusted: {flaw}", with(&values)))),
        None => {}
    }

    let Some(checked_to) = attack.tables.iter().map(|(_, last)| last).min() else {
        return Err(match attack.rule_fault {
            Some((values, fault)) => fault.note(format!("this is {}", with(&values))),
            None => Error::new(ErrorKind::NoAnswer, "no position could be checked"),
        });
    };
    let (values, reach) = &attack.tables[0];
    let rules = family.at(values, budget)?;
    let formula = Formula::of(&rules, text.clone(), budget)?;
    let change = doubt::change_beyond(&rules, reach, None, budget)?;
    if let Some(change) = change.or(doubt::formula_change_beyond(&formula, reach, budget)?) {
        return Err(undecided(format!("{}, it holds up to {reach}, but {change}", with(values))));
    }
    let reason = format!(
        "The formula holds at least up to {checked_to} for {} from 1 to {}, but it is not proved: {obstacle}. \
         With the parameters given, it may be.",
        family.names.join(" and "),
        attack.greatest
    );
    Ok(Checked::holds_to(checked_to.clone(), reason))
}
