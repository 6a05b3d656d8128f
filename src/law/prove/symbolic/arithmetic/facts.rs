//! A conjunction of inequalities. Where two of them make an equation, a variable is solved for.

use super::{Polynomial, Variable};
use crate::number::Int;

#[derive(Clone, Debug, Default)]
pub(in crate::law::prove::symbolic) struct Facts {
    /// Each is at least 0, is tightened, and mentions no solved variable.
    inequalities: Vec<Polynomial>,
    /// For each variable, what it equals in terms of the unsolved ones.
    solutions: Vec<Option<Polynomial>>,
    /// Whether each variable depends on the parameters alone. This only guides choices.
    is_parameter: Vec<bool>,
    is_contradictory: bool,
    /// No more variables are solved for.
    pub keeps_variables: bool,
}

impl Facts {
    pub fn new_variable(&mut self, is_parameter: bool) -> Variable {
        self.solutions.push(None);
        self.is_parameter.push(is_parameter);
        self.solutions.len() - 1
    }

    pub fn variables(&self) -> usize {
        self.solutions.len()
    }

    pub fn inequalities(&self) -> &[Polynomial] {
        &self.inequalities
    }

    pub fn solution(&self, variable: Variable) -> Option<&Polynomial> {
        self.solutions[variable].as_ref()
    }

    pub fn is_parameter(&self, variable: Variable) -> bool {
        self.is_parameter[variable]
    }

    pub fn is_contradictory(&self) -> bool {
        self.is_contradictory
    }

    pub fn cost(&self) -> u64 {
        self.inequalities.iter().map(Polynomial::cost).sum()
    }

    /// The same number in terms of the unsolved variables.
    pub fn resolved(&self, number: &Polynomial) -> Polynomial {
        number.substituted(|variable| self.solution(variable))
    }

    /// The bounds that single inequalities put on a resolved and tightened polynomial.
    pub fn stated_range(&self, number: &Polynomial) -> (Option<Int>, Option<Int>) {
        if let Some(constant) = number.as_constant() {
            return (Some(constant.clone()), Some(constant.clone()));
        }
        let below = self.inequalities.iter().find(|it| it.terms() == number.terms());
        let above = self.inequalities.iter().find(|it| it.opposes(number));
        (below.map(|it| number.constant() - it.constant()), above.map(|it| number.constant() + it.constant()))
    }

    /// Whether a number is at least 0, if one inequality tells.
    pub fn stated_sign(&self, number: &Polynomial) -> Option<bool> {
        match self.stated_range(&self.resolved(number).tightened()) {
            (Some(least), _) if !least.is_negative() => Some(true),
            (_, Some(greatest)) if greatest.is_negative() => Some(false),
            _ => None,
        }
    }

    /// Adds the fact that a number is at least 0.
    pub fn add(&mut self, number: &Polynomial) {
        let number = self.resolved(number).tightened();
        let (least, greatest) = self.stated_range(&number);
        if least.is_some_and(|it| !it.is_negative()) {
            return;
        }
        self.is_contradictory |= greatest.as_ref().is_some_and(Int::is_negative);
        if self.is_contradictory {
            return;
        }
        let is_equation = greatest.is_some_and(|it| it.is_zero());
        let solution = if is_equation { self.best_solution(&number, |_| true) } else { None };
        self.inequalities.retain(|it| it.terms() != number.terms());
        self.inequalities.push(number);
        if let Some((variable, value)) = solution {
            self.solve(variable, &value);
        }
    }

    /// A variable that `is_free` to be solved for in the resolved equation `zero == 0`, and its value.
    pub fn best_solution(
        &self,
        zero: &Polynomial,
        is_free: impl Fn(Variable) -> bool,
    ) -> Option<(Variable, Polynomial)> {
        if self.keeps_variables {
            return None;
        }
        let is_factor = |variable| self.inequalities.iter().any(|it| it.multiplies(variable));
        let solutions = zero.variables().filter(|it| is_free(*it)).filter_map(|it| Some((it, zero.solved_for(it)?)));
        // Products of high degree would only be in the way.
        let modest = solutions.filter(|(variable, value)| value.degree() <= 2 || !is_factor(*variable));
        modest.max_by_key(|(variable, _)| (!self.is_parameter[*variable], !is_factor(*variable), *variable))
    }

    /// Adds the fact that an unsolved variable has this value, which is resolved and does not mention it.
    pub fn solve(&mut self, variable: Variable, value: &Polynomial) {
        if self.is_parameter[variable] {
            value.variables().for_each(|it| self.is_parameter[it] = true);
        }
        for solution in self.solutions.iter_mut().flatten().filter(|it| it.mentions(variable)) {
            *solution = solution.with(variable, value);
        }
        self.solutions[variable] = Some(value.clone());
        let changed: Vec<Polynomial> = self.inequalities.extract_if(.., |it| it.mentions(variable)).collect();
        changed.iter().for_each(|it| self.add(it));
    }

    /// The same facts with the first variables at these values, and with every equation solved that can be.
    pub fn with_values(&self, values: &[Int]) -> Facts {
        let mut facts = Facts { inequalities: Vec::new(), keeps_variables: false, ..self.clone() };
        for (variable, value) in values.iter().enumerate().filter(|(it, _)| self.solutions[*it].is_none()) {
            facts.solve(variable, &value.clone().into());
        }
        self.inequalities.iter().for_each(|it| facts.add(it));
        facts
    }

    /// A model of the unsolved variables, with the values of the solved ones filled in.
    pub fn completed(&self, model: &[Int]) -> Vec<Int> {
        let value =
            |(solution, own): (&Option<Polynomial>, &Int)| solution.as_ref().map_or(own.clone(), |it| it.at(model));
        self.solutions.iter().zip(model).map(value).collect()
    }
}
