//! Bounds on single variables, by interval propagation through the linear facts.

use super::{Facts, Polynomial, Variable};
use crate::number::Int;

const ROUNDS: usize = 3;

pub(super) struct Bounds {
    least: Vec<Option<Int>>,
    greatest: Vec<Option<Int>>,
}

impl Bounds {
    pub fn of(facts: &Facts) -> Bounds {
        let mut bounds = Bounds { least: vec![None; facts.variables()], greatest: vec![None; facts.variables()] };
        for _ in 0..ROUNDS {
            facts.inequalities().iter().filter(|it| it.degree() == 1).for_each(|it| bounds.narrow(it));
        }
        bounds
    }

    fn narrow(&mut self, fact: &Polynomial) {
        for (monomial, coefficient) in fact.terms() {
            let variable = monomial[0];
            let mut others = fact.terms().iter().filter(|(other, _)| other[0] != variable);
            let most = others.try_fold(fact.constant().clone(), |total, (other, factor)| {
                let end = if factor.is_negative() { &self.least } else { &self.greatest };
                Some(total + factor * end[other[0]].as_ref()?)
            });
            let Some(most) = most else { continue };
            let bound = most.div_floor(&coefficient.abs());
            if coefficient.is_negative() {
                self.greatest[variable] = self.greatest[variable].take().into_iter().chain([bound]).min();
            } else {
                self.least[variable] = self.least[variable].take().max(Some(-bound));
            }
        }
    }

    fn ranges(&self) -> impl Iterator<Item = (Variable, &Int, &Int)> {
        let ends = self.least.iter().zip(&self.greatest).enumerate();
        ends.filter_map(|(variable, (least, greatest))| Some((variable, least.as_ref()?, greatest.as_ref()?)))
    }

    pub fn is_empty(&self) -> bool {
        self.ranges().any(|(_, least, greatest)| least > greatest)
    }

    /// A variable that can have only one value.
    pub fn fixed(&self) -> Option<(Variable, Int)> {
        self.ranges().find(|(_, least, greatest)| least == greatest).map(|(variable, it, _)| (variable, it.clone()))
    }

    /// A variable's bounds, as numbers that are at least 0.
    pub fn facts_on(&self, variable: Variable) -> impl Iterator<Item = Polynomial> {
        let above = |bound: &Int| Polynomial::variable(variable) - Polynomial::from(bound.clone());
        let least = self.least[variable].as_ref().map(above);
        least.into_iter().chain(self.greatest[variable].as_ref().map(|it| -above(it)))
    }

    /// Whether a number is plainly at least 0: it only grows with its variables, and is so at their least values.
    pub fn implies(&self, number: &Polynomial) -> bool {
        let least = number.terms().iter().try_fold(number.constant().clone(), |total, (monomial, coefficient)| {
            let mut term = coefficient.clone();
            for variable in monomial {
                term = term * self.least[*variable].as_ref().filter(|it| !it.is_negative())?;
            }
            (!coefficient.is_negative()).then(|| total + term)
        });
        least.is_some_and(|it| !it.is_negative())
    }
}
