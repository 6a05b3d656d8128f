//! A law of tuples in which the rule's parameters are variables.

use super::super::parametric::Parametric;
use super::dials::{self, SMALL};
use super::sample::{Sample, Shape};
use super::study::{Study, Variant};
use crate::base::{Budget, Result};
use crate::law::falsify::OpenAttack;
use crate::law::{Question, Subject};
use crate::number::Int;
use crate::rules::Family;

/// Settings for up to three parameters, in all orders. Those with a 1 come first, and are dropped
/// if no law fits them too.
const SAMPLED: [[i64; 3]; 10] =
    [[1, 1, 1], [1, 3, 2], [2, 3, 5], [3, 7, 4], [4, 2, 7], [5, 5, 3], [2, 6, 2], [7, 4, 6], [3, 3, 8], [4, 9, 9]];

pub(in super::super) fn parametric(family: &Family, subject: Subject, budget: &Budget) -> Result<Option<Parametric>> {
    if family.names.len() > SAMPLED[0].len() {
        return Ok(None);
    }
    for least in [1, 2] {
        match learnt_from(least, family, subject, budget) {
            Ok(None) => {}
            Err(error) if error.is_bad_input() && least == 1 => {}
            found => return found,
        }
    }
    Ok(None)
}

fn learnt_from(least: i64, family: &Family, subject: Subject, budget: &Budget) -> Result<Option<Parametric>> {
    let mut settings: Vec<&[i64]> = SAMPLED.iter().map(|row| &row[..family.names.len()]).collect();
    settings.retain(|setting| setting.iter().all(|value| *value >= least));
    settings.sort_unstable();
    settings.dedup();
    let dials = settings.into_iter().map(|setting| setting.iter().copied().map(Int::new).collect::<Vec<_>>());
    let sampled: Vec<Variant> =
        dials.map(|dials| Ok(Variant { rules: family.at(&dials, budget)?, dials })).collect::<Result<_>>()?;
    let Some(rules) = sampled.first().map(|variant| &variant.rules) else { return Ok(None) };
    let Some(shape) = Shape::of(rules.main_pattern()).filter(|shape| shape.can_be_sampled()) else { return Ok(None) };
    // A large constant may be compared with a parameter, which no small setting would show.
    if rules.misere && rules.may_split() || dials::greatest_numeral(&rules.source.text).is_some_and(|it| it > 2 * SMALL)
    {
        return Ok(None);
    }
    let sample = Sample::new(shape, subject, 0, budget);
    let attack = OpenAttack::from_least(family, least, &Question::new(subject, Vec::new()), budget)?;
    let mut study = Study::new(sample, family.names.clone(), sampled, Some(attack));
    let confirmed = if study.take_sample(budget)? { study.next(budget)? } else { None };
    let Some(it) = confirmed else { return Ok(None) };
    let statement = format!("{} It is meant for {} from {least} up.", it.statement(), family.names.join(" and "));
    let formula = crate::rules::FormulaTree::parse(&crate::base::Source::new(None, &it.formula), budget)?;
    Ok(Some(Parametric { formula, statement, checked_to: Int::new(it.checked_to) }))
}
