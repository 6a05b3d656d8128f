//! Abstract interpretation of a term over a range of heaps: bounds on its values, and on its step
//! from one heap to the next.

use super::bound::{Bound, Extent};
use super::term::{Atom, Function, Monomial, Term};
use crate::base::{Budget, Result};
use crate::number::{Int, Interval};

/// A range of heaps, not empty, on which questions about terms are asked.
#[derive(Clone, Copy)]
pub(crate) struct Domain<'a> {
    pub first: &'a Int,
    /// `None` if it never ends.
    pub last: Option<&'a Int>,
    pub budget: &'a Budget,
}

#[derive(Clone)]
struct Trend {
    at_first: Int,
    /// On a domain that never ends, the same as `at_first`.
    at_last: Int,
    values: Extent,
    steps: Extent,
}

impl<'a> Domain<'a> {
    pub fn on(heaps: &'a Interval, budget: &'a Budget) -> Self {
        Domain { first: &heaps.first, last: Some(&heaps.last), budget }
    }

    /// Whether f(n + 1) - f(n) is shown to be 0 or 1.
    pub fn creeps(&self, term: &Term) -> Result<bool> {
        self.trend(term).map(|Trend { steps, .. }| steps.least >= Bound::ZERO && steps.most <= Bound::At(Int::ONE))
    }

    /// Whether the term is shown never to fall, or never to rise.
    pub fn is_monotone(&self, term: &Term) -> Result<bool> {
        self.trend(term).map(|Trend { steps, .. }| steps.least >= Bound::ZERO || steps.most <= Bound::ZERO)
    }

    /// `Some(true)` if the term is never negative, `Some(false)` if it always is, and `None` if
    /// neither can be shown. On a single heap there is always an answer.
    pub fn holds(&self, term: &Term) -> Result<Option<bool>> {
        let Trend { at_first, at_last, values, .. } = self.trend(term)?;
        Ok(match (at_first >= 0, at_last >= 0) {
            (true, true) => (values.least >= Bound::ZERO || self.least(term)? >= Bound::ZERO).then_some(true),
            (false, false) => (values.most < Bound::ZERO || self.least(&-term)? > Bound::ZERO).then_some(false),
            _ => None,
        })
    }

    /// The term's value, if it is shown to have only one.
    pub fn constant(&self, term: &Term) -> Result<Option<Int>> {
        let least = self.least(term)?;
        Ok(if least == -&self.least(&-term)? { least.finite().cloned() } else { None })
    }

    /// A lower bound. Rounding hides how quotients cancel, so each is also tried as a fraction.
    fn least(&self, term: &Term) -> Result<Bound> {
        let direct = self.trend(term)?.values.least;
        for (atom, coefficient, rest) in term.summands() {
            if let Atom::Apply(Function::Quotient(divisor), dividend) = atom {
                let slack = if coefficient.is_negative() { Int::ZERO } else { divisor - 1 };
                let scaled = &rest.times(divisor) + &(&**dividend - &slack.into()).times(coefficient);
                return Ok(direct.max(self.least(&scaled)?.map(|least| least.div_ceil(divisor))));
            }
        }
        Ok(direct)
    }

    fn trend(&self, term: &Term) -> Result<Trend> {
        let mut sum = Trend::constant(Int::ZERO);
        for (monomial, coefficient) in term.monomials() {
            let next = self.product(monomial, coefficient)?;
            sum = Trend {
                at_first: sum.at_first + next.at_first,
                at_last: sum.at_last + next.at_last,
                values: sum.values.plus(&next.values),
                steps: sum.steps.plus(&next.steps),
            };
        }
        Ok(self.tightened(sum))
    }

    fn product(&self, monomial: &Monomial, coefficient: &Int) -> Result<Trend> {
        let mut product = Trend::constant(coefficient.clone());
        for (atom, power) in monomial {
            let factor = self.atom(atom)?;
            for _ in 0..*power {
                self.budget.spend(64 * (product.at_last.cost() + factor.at_last.cost()))?;
                // f(n+1)·g(n+1) - f(n)·g(n) = f(n+1)·Δg + g(n)·Δf
                let steps = product.values.times(&factor.steps).plus(&factor.values.times(&product.steps));
                product = Trend {
                    at_first: product.at_first * &factor.at_first,
                    at_last: product.at_last * &factor.at_last,
                    values: product.values.times(&factor.values),
                    steps,
                };
            }
        }
        Ok(product)
    }

    fn atom(&self, atom: &Atom) -> Result<Trend> {
        let Atom::Apply(function, inner) = atom else {
            let (at_first, at_last) = (self.first.clone(), self.last.unwrap_or(self.first).clone());
            let values = Extent { least: Bound::At(at_first.clone()), most: self.end() };
            return Ok(Trend { at_first, at_last, values, steps: Extent::point(Int::ONE) });
        };
        let inner = self.trend(inner)?;
        let image = |bound: &Bound| bound.map(|number| function.at(number));
        let values = Extent { least: image(&inner.values.least), most: image(&inner.values.most) };
        // The gaps between thresholds never narrow, so a step jumps furthest from just below the first.
        let jump = |step: &Bound| match &values.least {
            _ if *step <= Bound::ZERO => Bound::ZERO,
            Bound::At(least) => step.map(|step| function.at(&(function.threshold(&(least + 1)) - 1 + step)) - least),
            _ => Bound::Top,
        };
        let steps = match function {
            _ if values.is_point() => Extent::point(Int::ZERO),
            Function::Quotient(divisor) => Extent {
                least: inner.steps.least.map(|step| step.div_floor(divisor)),
                most: inner.steps.most.map(|step| step.div_ceil(divisor)),
            },
            _ => Extent { least: -&jump(&-&inner.steps.least), most: jump(&inner.steps.most) },
        };
        Ok(Trend { at_first: function.at(&inner.at_first), at_last: function.at(&inner.at_last), values, steps })
    }

    fn end(&self) -> Bound {
        self.last.map_or(Bound::Top, |last| Bound::At(last.clone()))
    }

    /// Narrows the values to what the steps allow from either end.
    fn tightened(&self, mut trend: Trend) -> Trend {
        let travel = trend.steps.times(&Extent { least: Bound::ZERO, most: self.end().map(|last| last - self.first) });
        trend.values = trend.values.intersection(Extent::point(trend.at_first.clone()).plus(&travel));
        if self.last.is_some() {
            trend.values = trend.values.intersection(Extent::point(trend.at_last.clone()).plus(&travel.negated()));
        }
        if trend.values.is_point() {
            trend.steps = Extent::point(Int::ZERO);
        }
        trend
    }
}

impl Trend {
    fn constant(value: Int) -> Trend {
        let (values, steps) = (Extent::point(value.clone()), Extent::point(Int::ZERO));
        Trend { at_first: value.clone(), at_last: value, values, steps }
    }
}
