//! The families of laws. Each tries to fit a sample; a new one is a function and a line of `of`.

mod beatty;
mod coordinates;
mod folds;
mod periodic;
mod recurrence;

use super::guess::Guess;
use super::sample::{Row, Sample, Shape};
use super::synthesis::{GLANCE, Synthesiser, THOROUGH, Vocabulary};
use super::term::{Op, Term};
use crate::base::{Budget, Result};
use crate::rules::Rules;

/// What a family is given.
pub(super) struct Material<'m> {
    pub sample: &'m Sample,
    /// The dials, or else the rule's own small constants.
    pub constants: Vec<Term>,
    /// The rule, unless its dials are varied.
    pub rules: Option<&'m Rules>,
    pub budget: &'m Budget,
}

pub(super) type Family = fn(&Material) -> Result<Option<Guess>>;

/// The simplest and the quickest come first.
pub(super) fn of(shape: Shape) -> &'static [Family] {
    match shape {
        Shape::Fixed(..=2) => &[
            |it| closed_form(it, coordinates::vocabulary(it), |synthesiser| synthesiser.plain(GLANCE)),
            beatty::fit,
            |it| closed_form(it, coordinates::vocabulary(it), |synthesiser| synthesiser.inland(4 * GLANCE)),
            periodic::fit,
            recurrence::of_pairs,
            |it| closed_form(it, coordinates::vocabulary(it), |synthesiser| synthesiser.inland(THOROUGH)),
            |it| closed_form(it, coordinates::vocabulary(it), |synthesiser| synthesiser.by_regions()),
        ],
        Shape::Fixed(_) => &[
            |it| closed_form(it, coordinates::vocabulary(it), |synthesiser| synthesiser.plain(2 * GLANCE)),
            |it| closed_form(it, folds::vocabulary(it)?, |synthesiser| synthesiser.plain(GLANCE)),
            periodic::fit,
            |it| closed_form(it, coordinates::vocabulary(it), |synthesiser| synthesiser.inland(THOROUGH)),
            |it| closed_form(it, coordinates::vocabulary(it), |synthesiser| synthesiser.by_regions()),
            |it| closed_form(it, folds::vocabulary(it)?, |synthesiser| synthesiser.by_regions()),
        ],
        Shape::Lists => &[
            |it| closed_form(it, folds::vocabulary(it)?, |synthesiser| synthesiser.inland(2 * GLANCE)),
            |it| closed_form(it, folds::vocabulary(it)?, |synthesiser| synthesiser.by_regions()),
            recurrence::from_one_end,
            |it| closed_form(it, folds::vocabulary(it)?, |synthesiser| synthesiser.inland(THOROUGH)),
            recurrence::by_halves,
        ],
    }
}

fn closed_form(
    material: &Material,
    vocabulary: Vocabulary,
    search: fn(&Synthesiser) -> Result<Option<Term>>,
) -> Result<Option<Guess>> {
    let found = search(&material.synthesiser(&vocabulary, &material.sample.rows)?)?;
    Ok(found.map(|term| Guess::new("closed form", term)))
}

impl Material<'_> {
    fn synthesiser<'s>(&'s self, vocabulary: &'s Vocabulary, rows: &'s [Row]) -> Result<Synthesiser<'s>> {
        Synthesiser::new(vocabulary, rows, self.sample.subject, self.budget)
    }

    /// The leaves that do not depend on the position, with their costs.
    fn constant_leaves(&self) -> Vec<(Term, u8)> {
        let mut leaves = vec![(0.into(), 1), (1.into(), 2), (2.into(), 3), (3.into(), 4), (4.into(), 4)];
        for constant in &self.constants {
            let cost = if matches!(constant.parts().0, Op::Dial(_)) { 2 } else { 3 };
            leaves.extend([(constant.clone(), cost), (constant.plus(1), cost)]);
        }
        leaves
    }

    /// What numbers may be worth reducing by.
    fn moduli(&self) -> Vec<Term> {
        let mut moduli: Vec<Term> = vec![2.into(), 3.into()];
        for (index, constant) in self.constants.iter().enumerate() {
            let sums = self.constants[..index].iter().map(|other| other.plus(constant));
            moduli.extend([constant.plus(1), constant.clone()].into_iter().chain(sums));
        }
        let mut distinct = Vec::new();
        for modulus in moduli {
            distinct.extend((!distinct.contains(&modulus)).then_some(modulus));
        }
        distinct
    }
}
