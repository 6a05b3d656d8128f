//! Solves inequalities for the player's choice, so that a condition such as `y^2 <= n` becomes the
//! bound `y <= isqrt(n)`.

use super::term::{Atom, Function, Term};
use crate::number::Int;

/// Rewrites of one inequality. Each peels one function off the choice, so real rules need a few.
const MOST_REWRITES: usize = 8;
/// Alternatives that one set of inequalities may fall into.
const MOST_CASES: usize = 64;

/// Terms that are all at least 0.
#[derive(Clone, Debug, Default)]
pub(super) struct Facts(Vec<Term>);

/// The choices between every lower and every upper bound, wherever no guard is negative.
/// None of these terms has the choice in it.
#[derive(Clone, Debug, Default)]
pub(super) struct Bounds {
    pub guards: Vec<Term>,
    pub lower: Vec<Term>,
    pub upper: Vec<Term>,
}

impl Facts {
    /// These facts and `term ≥ 0`, or `None` if that is plainly impossible.
    pub fn and(&self, term: &Term) -> Option<Facts> {
        let constant = |term: Term| term.as_constant();
        if let Some(constant) = term.as_constant() {
            return (constant >= 0).then(|| self.clone());
        }
        if self.0.iter().any(|fact| constant(fact + term).is_some_and(|sum| sum < 0)) {
            return None;
        }
        let is_implied = self.0.iter().any(|fact| constant(term - fact).is_some_and(|margin| margin >= 0));
        Some(Facts(self.0.iter().chain((!is_implied).then_some(term)).cloned().collect()))
    }

    pub fn terms(&self) -> &[Term] {
        &self.0
    }

    pub fn and_all(&self, terms: &[Term]) -> Option<Facts> {
        terms.iter().try_fold(self.clone(), |facts, term| facts.and(term))
    }

    pub fn choosing(&self, replacement: &Term) -> Option<Facts> {
        self.0.iter().map(|fact| fact.choosing(replacement)).collect::<Option<_>>().map(Facts)
    }

    /// The same choices as a union of bounded ranges, or `None` if they cannot be put that way.
    pub fn isolate(&self) -> Option<Vec<Bounds>> {
        let mut cases = vec![Facts::default()];
        for fact in &self.0 {
            let alternatives = linearised(fact, MOST_REWRITES)?;
            cases = cases.iter().flat_map(|case| alternatives.iter().filter_map(|more| case.and_all(more))).collect();
            if cases.len() > MOST_CASES {
                return None;
            }
        }
        Some(cases.iter().map(Facts::bounds).collect())
    }

    fn bounds(&self) -> Bounds {
        let mut bounds = Bounds::default();
        for fact in &self.0 {
            match as_linear(fact) {
                Some((slope, rest)) if slope > 0 => bounds.lower.push((-&rest).div_ceil(&slope)),
                Some((slope, rest)) => bounds.upper.push(rest.div_floor(&-slope)),
                None => bounds.guards.push(fact.clone()),
            }
        }
        bounds
    }
}

/// The constant a and the term b of a·choice + b, with a not 0.
pub(super) fn as_linear(term: &Term) -> Option<(Int, Term)> {
    let (_, slope, rest) = term.summands().find(|(atom, ..)| **atom == Atom::Choice)?;
    (!rest.has_choice()).then(|| (slope.clone(), rest))
}

/// `term ≥ 0` as alternatives, each a list of inequalities that are linear in the choice.
fn linearised(term: &Term, rewrites: usize) -> Option<Vec<Vec<Term>>> {
    if !term.has_choice() || as_linear(term).is_some() {
        return Some(vec![vec![term.clone()]]);
    }
    let (rewrites, mut result) = (rewrites.checked_sub(1)?, Vec::new());
    for alternative in peel_function(term).or_else(|| peel_power(term))? {
        let mut cases = vec![Vec::new()];
        for inequality in alternative {
            let parts = linearised(&inequality.if_small()?, rewrites)?;
            cases = cases.iter().flat_map(|case| parts.iter().map(move |part| [&case[..], part].concat())).collect();
        }
        result.extend(cases);
    }
    (result.len() <= MOST_CASES).then_some(result)
}

/// c·f(u) + rest ≥ 0, with the choice in u, as inequalities on u.
fn peel_function(term: &Term) -> Option<Vec<Vec<Term>>> {
    let (atom, coefficient, rest) =
        term.summands().find(|(atom, ..)| matches!(atom, Atom::Apply(..)) && atom.has_choice())?;
    let Atom::Apply(function, inner) = atom else { return None };
    // Either f(u) ≥ level, or its opposite.
    let reaches = *coefficient > 0;
    let level = if reaches { (-&rest).div_ceil(coefficient) } else { &rest.div_floor(&-coefficient) + 1 };
    let past = |threshold: Term| if reaches { &**inner - &threshold } else { &(&threshold - &**inner) - 1 };
    match function {
        Function::Quotient(divisor) => Some(vec![vec![past(level.times(divisor))]]),
        Function::Root(degree) => {
            let always_reached = reaches.then(|| vec![&-&level - 1]);
            Some([vec![past(level.pow(*degree)?), level]].into_iter().chain(always_reached).collect())
        }
        Function::Log(_) => None,
    }
}

/// A polynomial in the choice that is c·z^k + rest for some linear z, as inequalities on z.
/// That covers plain powers, `(n - y)^3`, and every quadratic.
fn peel_power(term: &Term) -> Option<Vec<Vec<Term>>> {
    let degree = term.monomials().filter_map(|(monomial, _)| monomial.get(&Atom::Choice)).copied().max()?;
    let coefficient = |power: u32| {
        Term::from_monomials(term.monomials().filter_map(|(monomial, coefficient)| {
            let mut others = monomial.clone();
            (others.remove(&Atom::Choice).unwrap_or(0) == power).then(|| (others, coefficient.clone()))
        }))
    };
    let leading = coefficient(degree).as_constant().filter(|_| degree >= 2)?;
    let base = &Term::choice().times(&(&leading * i64::from(degree))) + &coefficient(degree - 1);
    let base = base.shrunk(&base.content());
    let (slope, _) = as_linear(&base)?;
    // Scaled by |slope|^k, the term's leading part is `factor`·base^k.
    let sign = |negative: bool| if negative && degree % 2 == 1 { -1 } else { 1 };
    let factor = leading * sign(slope.is_negative());
    let rest = &term.times(&slope.abs().pow(degree)) - &base.pow(degree)?.times(&factor);
    if rest.has_choice() {
        return None;
    }
    let bound = |magnitude: &Term, factor: Int| match factor > 0 {
        true => magnitude - &(-&rest).div_ceil(&factor).root_ceil(degree),
        false => &rest.div_floor(&-factor).apply(Function::Root(degree)) - magnitude,
    };
    let negated = -&base;
    Some(vec![vec![bound(&negated, &factor * sign(true)), &negated - 1], vec![bound(&base, factor), base]])
}
