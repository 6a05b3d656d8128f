//! Linear inequalities in a few whole unknowns, by Fourier–Motzkin elimination.
//!
//! Elimination shows that a system has no solution, or leaves it open. So "meets" errs towards
//! true and "covers" towards false, and `None` means that a term is not linear, or too costly.

use super::symbolic::Leaf;
use super::term::{Atom, Term};
use crate::base::Budget;
use crate::number::Int;

const MOST_INEQUALITIES: usize = 200;

#[derive(Clone, Copy)]
pub(super) struct Linear<'a> {
    pub budget: &'a Budget,
}

impl Linear<'_> {
    pub fn is_affine(term: &Term) -> bool {
        term.degree() <= 1 && term.summands().all(|(atom, ..)| !matches!(atom, Atom::Apply(..)))
    }

    /// Whether some path may pass through the region, where all its terms are at least 0.
    pub fn meets(self, region: &[Term], paths: &[&Leaf]) -> Option<bool> {
        paths.iter().try_fold(false, |meets, path| Some(meets || self.may_hold([region, path.facts.terms()].concat())?))
    }

    /// Whether every point of the region lies on some path.
    pub fn covers(self, region: &[Term], paths: &[&Leaf]) -> Option<bool> {
        if !self.may_hold(region.to_vec())? {
            return Some(true);
        }
        let Some((first, others)) = paths.split_first() else { return Some(false) };
        let outside = |fact: &Term| [region, &[&-fact - 1]].concat();
        first.facts.terms().iter().try_fold(true, |so_far, fact| Some(so_far && self.covers(&outside(fact), others)?))
    }

    fn may_hold(self, system: Vec<Term>) -> Option<bool> {
        self.budget.spend(512 * system.len() as u64).ok()?;
        let mut system: Vec<Term> = system.into_iter().map(affine).collect::<Option<_>>()?;
        while let Some(unknown) = system.iter().find_map(|term| Some(term.summands().next()?.0.clone())) {
            self.budget.spend(256 * system.len() as u64).ok().filter(|()| system.len() <= MOST_INEQUALITIES)?;
            let slope = |term: &Term| {
                term.summands().find(|(atom, ..)| **atom == unknown).map_or(Int::ZERO, |(_, it, _)| it.clone())
            };
            let (bounding, free): (Vec<_>, Vec<_>) = system.into_iter().partition(|term| slope(term) != 0);
            let (lower, upper): (Vec<_>, Vec<_>) = bounding.iter().partition(|term| slope(term) > 0);
            let pairs = lower.iter().flat_map(|low| upper.iter().map(move |high| (low, high)));
            system = pairs
                .map(|(low, high)| tightened(&low.times(&-slope(high)) + &high.times(&slope(low))))
                .chain(free)
                .collect();
            system.sort_unstable();
            system.dedup();
        }
        Some(system.iter().all(|term| term.constant_part() >= 0))
    }
}

/// An affine term with the same sign: a quotient is negative exactly where its dividend is.
fn affine(mut term: Term) -> Option<Term> {
    while let Some((dividend, _)) = tightened(term.clone()).as_quotient() {
        term = dividend;
    }
    Some(tightened(term)).filter(Linear::is_affine)
}

/// In whole numbers, 2x - 1 ≥ 0 says that x - 1 ≥ 0.
fn tightened(term: Term) -> Term {
    let content = (&term - &term.constant_part().into()).content();
    if content > 1 { term.shrunk(&content) } else { term }
}
