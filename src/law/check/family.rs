//! A formula with parameters in it, against the tables of many values of them.

use super::against_table::Tester;
use super::{Checked, Counterexample, in_doubt};
use crate::base::{Budget, Error, ErrorKind, Result, Source};
use crate::exact::analysed;
use crate::law::{Question, Subject, doubt};
use crate::number::Int;
use crate::rules::{Evaluator, Family, Formula};

/// About this many choices of the parameters are tried, each from 1 up.
const CHOICES: f64 = 150.0;
/// And then these values, which show a test such as `k > 1000`.
const FAR: [i64; 6] = [1000, 4099, 1_000_003, 1 << 31, 1_000_000_000_039, 1 << 62];
/// A table reaches this many times the largest parameter, within its steps.
const REACH: u64 = 32;
const LONGEST: u64 = 1 << 14;
const STEPS: u64 = 1 << 22;

/// By the greatest value, and then lexicographically.
fn choices(parameters: usize) -> (Vec<Vec<i64>>, i64) {
    let greatest = (CHOICES.powf(1.0 / parameters as f64) as i64).max(1);
    let longer = |choices: Vec<Vec<i64>>, _| {
        choices.iter().flat_map(|it| (1..=greatest).map(move |value| [it, &[value][..]].concat())).collect()
    };
    let mut choices = (0..parameters).fold(vec![Vec::new()], longer);
    choices.sort_by_key(|choice| choice.iter().max().copied());
    let spread = |far: i64| (0..parameters as i64).map(move |place| far.saturating_add(place.saturating_mul(far / 8)));
    choices.extend(FAR.map(|far| spread(far).collect()));
    (choices, greatest)
}

pub(crate) fn check_family(
    family: &Family,
    text: &Source,
    subject: Subject,
    from: &Int,
    budget: &Budget,
) -> Result<Checked> {
    let question = Question { from: from.clone(), ..Question::new(subject, Vec::new()) };
    let ((choices, greatest), mut reaches, mut fault) = (choices(family.names.len()), Vec::new(), None);
    for choice in choices {
        let (values, largest): (Vec<Int>, _) =
            (choice.iter().copied().map(Int::new).collect(), choice.into_iter().max().unwrap_or(1));
        let rules = match budget.attempt(STEPS, || family.at(&values, budget)) {
            Err(error) if largest > greatest && error.kind() == ErrorKind::OutOfMemory => continue,
            rules => rules?,
        };
        let Some(rules) = rules else { continue };
        let formula = Formula::of(&rules, text.clone(), budget)?;
        let size = (largest as u64 + 8).saturating_mul(REACH).min(LONGEST);
        let outcome = analysed(&Evaluator::new(&rules, budget), Some(from), |context| {
            let mut tester = Tester::new(context, &formula, &question)?;
            Ok((tester.extend_to(size, STEPS)?, tester.checked_to()))
        });
        let parameters = || family.names.iter().cloned().zip(values.clone());
        let setting = || parameters().map(|(name, value)| format!("{name} = {value}")).collect::<Vec<_>>().join(", ");
        match outcome {
            Ok((Some(found), _)) => {
                let found = Counterexample { parameters: parameters().collect(), ..found };
                return Ok(Checked::refuted_by_table(found));
            }
            Ok((None, Some(reach))) if largest == 1 || reaches.is_empty() => {
                if let Some(doubt) = doubt::change_beyond(&rules, &reach, None, budget)?
                    .or(doubt::formula_change_beyond(&formula, &reach, budget)?)
                {
                    let error = in_doubt(format!("with {}, it holds up to {reach}, but {doubt}", setting()));
                    return Err(error.cure("give the parameters with `-p`"));
                }
                reaches.push(reach);
            }
            Ok((None, reach)) => reaches.extend(reach.filter(|_| largest <= greatest)),
            // Some values make no game at all, such as a modulus of 1 in a rule that needs more.
            Err(error) if error.is_bad_input() && error.is_in(&rules.source) => {
                fault = fault.or(Some(error.note(format!("this is with {}", setting()))))
            }
            Err(error) => return Err(error.note(format!("this is with {}", setting()))),
        }
    }
    let Some(checked_to) = reaches.into_iter().min() else {
        return Err(fault.unwrap_or(Error::new(ErrorKind::NoAnswer, "no position could be checked")));
    };
    let names = family.names.join(" and ");
    let reason = format!(
        "The formula holds at least up to {checked_to} for {names} from 1 to {greatest}, but it is not proved. \
         With the parameters given, it may be."
    );
    Ok(Checked::holds_to(checked_to, reason))
}
