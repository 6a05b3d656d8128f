//! Abstract interpretation of a term over a range of heaps: bounds on its values, and on its step
//! from one heap to the next.

use super::term::{Atom, Function, Monomial, Term};
use crate::base::{Budget, Result};
use crate::number::{Int, Interval};

/// A range of heaps, not empty, on which questions about terms are asked.
#[derive(Clone, Copy)]
pub(crate) struct Domain<'a> {
    pub heaps: &'a Interval,
    pub budget: &'a Budget,
}

#[derive(Clone)]
struct Trend {
    at_first: Int,
    at_last: Int,
    values: Interval,
    steps: Interval,
}

impl Domain<'_> {
    /// Bounds on f(n + 1) - f(n).
    pub fn steps(&self, term: &Term) -> Result<Interval> {
        self.trend(term).map(|trend| trend.steps)
    }

    /// Whether the term is shown never to fall, or never to rise.
    pub fn is_monotone(&self, term: &Term) -> Result<bool> {
        self.steps(term).map(|steps| steps.first >= 0 || steps.last <= 0)
    }

    /// `Some(true)` if the term is never negative, `Some(false)` if it always is, and `None` if
    /// neither can be shown. On a single heap there is always an answer.
    pub fn holds(&self, term: &Term) -> Result<Option<bool>> {
        let Trend { at_first, at_last, values, .. } = self.trend(term)?;
        Ok(match (at_first >= 0, at_last >= 0) {
            (true, true) => (values.first >= 0 || self.least(term)? >= 0).then_some(true),
            (false, false) => (values.last < 0 || self.least(&-term)? > 0).then_some(false),
            _ => None,
        })
    }

    /// The term's value, if it is shown to have only one.
    pub fn constant(&self, term: &Term) -> Result<Option<Int>> {
        let least = self.least(term)?;
        Ok((least == -self.least(&-term)?).then_some(least))
    }

    /// A lower bound. Rounding hides how quotients cancel, so each is also tried as a fraction.
    fn least(&self, term: &Term) -> Result<Int> {
        let direct = self.trend(term)?.values.first;
        for (atom, coefficient, rest) in term.summands() {
            if let Atom::Apply(Function::Quotient(divisor), dividend) = atom {
                let slack = if coefficient.is_negative() { Int::ZERO } else { divisor - 1 };
                let scaled = &rest.times(divisor) + &(&**dividend - &slack.into()).times(coefficient);
                return Ok(direct.max(self.least(&scaled)?.div_ceil(divisor)));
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
                values: add(&sum.values, &next.values),
                steps: add(&sum.steps, &next.steps),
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
                let steps = add(&multiply(&product.values, &factor.steps), &multiply(&factor.values, &product.steps));
                product = Trend {
                    at_first: product.at_first * &factor.at_first,
                    at_last: product.at_last * &factor.at_last,
                    values: multiply(&product.values, &factor.values),
                    steps,
                };
            }
        }
        Ok(product)
    }

    fn atom(&self, atom: &Atom) -> Result<Trend> {
        let Atom::Apply(function, inner) = atom else {
            let (at_first, at_last) = (self.heaps.first.clone(), self.heaps.last.clone());
            return Ok(Trend { at_first, at_last, values: self.heaps.clone(), steps: Interval::point(Int::ONE) });
        };
        let inner = self.trend(inner)?;
        let values = Interval::new(function.at(&inner.values.first), function.at(&inner.values.last));
        // The gaps between thresholds never narrow, so a step jumps furthest from just below the first.
        let below_threshold = function.threshold(&(&values.first + 1)) - 1;
        let jump = |step: &Int| function.at(&(&below_threshold + step.max(&Int::ZERO))) - &values.first;
        let steps = match function {
            _ if values.first == values.last => Interval::point(Int::ZERO),
            Function::Quotient(divisor) => {
                Interval::new(inner.steps.first.div_floor(divisor), inner.steps.last.div_ceil(divisor))
            }
            _ => Interval::new(-jump(&-&inner.steps.first), jump(&inner.steps.last)),
        };
        Ok(Trend { at_first: function.at(&inner.at_first), at_last: function.at(&inner.at_last), values, steps })
    }

    /// Narrows the values to what the steps allow from either end.
    fn tightened(&self, mut trend: Trend) -> Trend {
        let distance = Interval::new(Int::ZERO, &self.heaps.last - &self.heaps.first);
        let travel = multiply(&trend.steps, &distance);
        let forwards = add(&Interval::point(trend.at_first.clone()), &travel);
        let backwards = Interval::new(&trend.at_last - &travel.last, &trend.at_last - &travel.first);
        trend.values = trend.values.intersection(&forwards).intersection(&backwards);
        if trend.values.first == trend.values.last {
            trend.steps = Interval::point(Int::ZERO);
        }
        trend
    }
}

impl Trend {
    fn constant(value: Int) -> Trend {
        let (values, steps) = (Interval::point(value.clone()), Interval::point(Int::ZERO));
        Trend { at_first: value.clone(), at_last: value, values, steps }
    }
}

fn add(a: &Interval, b: &Interval) -> Interval {
    Interval::new(&a.first + &b.first, &a.last + &b.last)
}

fn multiply(a: &Interval, b: &Interval) -> Interval {
    let mut corners = [&a.first * &b.first, &a.first * &b.last, &a.last * &b.first, &a.last * &b.last];
    corners.sort_unstable();
    let [least, _, _, greatest] = corners;
    Interval::new(least, greatest)
}
