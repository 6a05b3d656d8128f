//! Linear forms with whole coefficients.

use std::ops::{Add, Sub};

use crate::number::Int;

/// A variable, which stands for a whole number from 0 up.
pub(crate) type Var = u32;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Linear {
    /// Ascending by variable, and no coefficient is 0.
    terms: Vec<(Var, Int)>,
    pub constant: Int,
}

impl Linear {
    pub fn total(vars: impl IntoIterator<Item = Var>) -> Linear {
        vars.into_iter().fold(Int::ZERO.into(), |total: Linear, var| total + var)
    }

    /// A form for each variable.
    pub fn each(vars: &[Var]) -> Vec<Linear> {
        vars.iter().copied().map(Linear::from).collect()
    }

    pub fn terms(&self) -> &[(Var, Int)] {
        &self.terms
    }

    pub fn vars(&self) -> impl Iterator<Item = Var> + '_ {
        self.terms.iter().map(|(var, _)| *var)
    }

    pub fn as_constant(&self) -> Option<&Int> {
        self.terms.is_empty().then_some(&self.constant)
    }

    pub fn as_var(&self) -> Option<Var> {
        match &self.terms[..] {
            [(var, coefficient)] if *coefficient == 1 && self.constant.is_zero() => Some(*var),
            _ => None,
        }
    }

    /// The greatest common divisor of the coefficients, without the constant.
    pub fn content(&self) -> Int {
        self.terms.iter().fold(Int::ZERO, |divisor, (_, coefficient)| divisor.gcd(coefficient))
    }

    /// With each coefficient, and the constant, changed alike.
    pub fn map(&self, change: impl Fn(&Int) -> Int) -> Linear {
        let terms = self.terms.iter().map(|(var, coefficient)| (*var, change(coefficient)));
        Linear { terms: terms.filter(|(_, it)| !it.is_zero()).collect(), constant: change(&self.constant) }
    }

    pub fn times(&self, factor: &Int) -> Linear {
        self.map(|number| number * factor)
    }

    pub fn negated(&self) -> Linear {
        self.map(|number| -number)
    }
}

impl From<Var> for Linear {
    fn from(var: Var) -> Linear {
        Linear { terms: vec![(var, Int::ONE)], constant: Int::ZERO }
    }
}

impl From<Int> for Linear {
    fn from(constant: Int) -> Linear {
        Linear { terms: Vec::new(), constant }
    }
}

impl<T: Into<Linear>> Add<T> for Linear {
    type Output = Linear;

    fn add(mut self, other: T) -> Linear {
        let other = other.into();
        for (var, coefficient) in other.terms {
            match self.terms.binary_search_by_key(&var, |(var, _)| *var) {
                Ok(index) => self.terms[index].1 += &coefficient,
                Err(index) => self.terms.insert(index, (var, coefficient)),
            }
        }
        self.terms.retain(|(_, coefficient)| !coefficient.is_zero());
        self.constant += &other.constant;
        self
    }
}

impl<T: Into<Linear>> Sub<T> for Linear {
    type Output = Linear;

    fn sub(self, other: T) -> Linear {
        self.add(other.into().negated())
    }
}
