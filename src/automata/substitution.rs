//! Eliminating a quantified variable without an automaton, where an equation gives it: some x meets
//! x = form and C(x) exactly if the form is at least 0 and meets C.

use super::claim::Kind;
use super::{Claim, Linear, Var};
use crate::number::Int;

/// Parts are shared, so a deep claim could grow vastly. And a wide constraint costs more than it saves.
const DEEPEST: usize = 6;
const WIDEST: usize = 4;

impl Claim {
    /// A claim without one of the variables, which holds just where this one does for some value of it.
    pub(super) fn solved_for_one_of(&self, vars: &[Var]) -> Option<Claim> {
        let Kind::All(parts) = &self.0.kind else { return None };
        parts.iter().find_map(|part| {
            let Kind::Zero(form) = &part.0.kind else { return None };
            let mut units = form.terms().iter().filter(|(var, factor)| vars.contains(var) && factor.abs() == 1);
            units.find_map(|(var, sign)| {
                let value = Linear::from(*var) - form.times(sign);
                Some(self.with(*var, &value)? & Claim::at_most(Int::ZERO, value))
            })
        })
    }

    /// The linear constraints within it, once each quantified variable that an equation gives is replaced.
    pub(super) fn constraints(&self) -> Vec<Claim> {
        match &self.0.kind {
            _ if self.height() > 2 * DEEPEST => Vec::new(),
            Kind::Zero(_) | Kind::AtMostZero(_) => vec![self.clone()],
            Kind::All(parts) | Kind::Any(parts) => parts.iter().flat_map(Claim::constraints).collect(),
            Kind::Exists(vars, body) => {
                body.solved_for_one_of(vars).map_or_else(Vec::new, |it| it.for_some(vars).constraints())
            }
            _ => Vec::new(),
        }
    }

    /// With `value` in place of the variable, if that occurs only in linear constraints.
    fn with(&self, var: Var, value: &Linear) -> Option<Claim> {
        if !self.free().contains(&var) {
            return Some(self.clone());
        }
        let replaced = |form: &Linear| {
            let (_, factor) = form.terms().iter().find(|(other, _)| *other == var)?;
            Some(form.clone() + (value.clone() - var).times(factor)).filter(|form| form.terms().len() <= WIDEST)
        };
        let each = |parts: &[Claim]| {
            let is_shallow = |part: &Claim| part.height() <= DEEPEST || !part.free().contains(&var);
            parts.iter().map(|part| is_shallow(part).then(|| part.with(var, value))?).collect::<Option<Vec<_>>>()
        };
        Some(match &self.0.kind {
            Kind::Zero(form) => Claim::equal(replaced(form)?, Int::ZERO),
            Kind::AtMostZero(form) => Claim::at_most(replaced(form)?, Int::ZERO),
            Kind::Not(part) => !part.with(var, value)?,
            Kind::All(parts) => Claim::all(each(parts)?),
            Kind::Any(parts) => Claim::any(each(parts)?),
            Kind::Exists(bound, body) if !value.vars().any(|it| bound.contains(&it)) => {
                body.with(var, value)?.for_some(bound)
            }
            _ => return None,
        })
    }
}
