//! Linear terms with fractions, and the claims that compare them.
//!
//! Variables count from 0 up, but terms may be negative. A quotient needs no variable of its own:
//! ⌊x / m⌋ is (x − r) / m, where the remainder r is never negative.

use super::{Cases, FIRST_FRESH, Translator, only};
use crate::automata::{Claim, Linear, Numeration, Shape, Var};
use crate::base::Result;
use crate::number::{Int, Interval};

/// Above this, a modulus must be a power of the base, so that a remainder is the lowest digits.
const LARGE_MODULUS: i64 = 1 << 12;
/// The most values that a term is split into where a constant is needed.
const SPLIT: i64 = 64;

/// A form over a positive denominator, in lowest terms.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in super::super) struct Term {
    pub top: Linear,
    pub under: Int,
    /// It is known to be whole wherever it is used.
    pub is_whole: bool,
}

impl Term {
    pub(super) fn new(top: Linear, under: &Int) -> Term {
        let common = top.content().gcd(&top.constant).gcd(under);
        let common = if under.is_negative() { -common } else { common };
        let under = under.div_floor(&common);
        Term { top: top.map(|number| number.div_floor(&common)), is_whole: under == 1, under }
    }

    pub(super) fn whole_if(mut self, is_whole: bool) -> Term {
        self.is_whole |= is_whole && !self.is_constant();
        self
    }

    pub(super) fn is_constant(&self) -> bool {
        self.top.as_constant().is_some()
    }

    pub(super) fn as_int(&self) -> Option<&Int> {
        self.top.as_constant().filter(|_| self.under == 1)
    }

    pub(super) fn plus(&self, other: &Term) -> Term {
        let top = self.top.times(&other.under) + other.top.times(&self.under);
        Term::new(top, &(&self.under * &other.under)).whole_if(self.is_whole && other.is_whole)
    }

    pub(super) fn offset(&self, by: i64) -> Term {
        self.plus(&Int::new(by).into())
    }

    pub(super) fn minus(&self, other: &Term) -> Term {
        self.plus(&other.negated())
    }

    pub(super) fn negated(&self) -> Term {
        Term { top: self.top.negated(), ..self.clone() }
    }

    /// The factor is a constant.
    pub(super) fn times(&self, factor: &Term) -> Term {
        let product = Term::new(self.top.times(&factor.top.constant), &(&self.under * &factor.under));
        product.whole_if(self.is_whole && factor.is_whole)
    }

    /// The divisor is a constant other than 0.
    pub(super) fn over(&self, divisor: &Term) -> Term {
        Term::new(self.top.times(&divisor.under), &(&self.under * &divisor.top.constant))
    }
}

impl<T: Into<Linear>> From<T> for Term {
    fn from(top: T) -> Term {
        Term { top: top.into(), under: Int::ONE, is_whole: true }
    }
}

impl Translator<'_> {
    /// A number that the term, rounded down, never passes.
    pub(super) fn most(&self, term: &Term) -> Option<Int> {
        let mut rising = term.top.terms().iter().filter(|(_, factor)| *factor > 0);
        let add = |total: Int, (var, factor): &(Var, Int)| Some(total + self.variable(*var)?.most.as_ref()? * factor);
        Some(rising.try_fold(term.top.constant.clone(), add)?.div_floor(&term.under))
    }

    /// A number that the term, rounded up, is never below.
    pub(super) fn least(&self, term: &Term) -> Option<Int> {
        self.most(&term.negated()).map(|most| -most)
    }

    pub fn at_most(&self, left: &Term, right: &Term) -> Claim {
        self.is_not_positive(left.minus(right).top)
    }

    pub fn less(&self, left: &Term, right: &Term) -> Claim {
        self.is_not_positive(left.minus(right).top + Int::ONE)
    }

    pub fn is_negative(&self, term: &Term) -> Claim {
        self.less(term, &Int::ZERO.into())
    }

    fn is_not_positive(&self, form: Linear) -> Claim {
        let term = Term::from(form);
        match (self.least(&term), self.most(&term)) {
            (_, Some(most)) if most <= 0 => Claim::truth(true),
            (Some(least), _) if least > 0 => Claim::truth(false),
            _ => self.closed(Claim::at_most(term.top, Int::ZERO)),
        }
    }

    pub fn equal(&self, left: &Term, right: &Term) -> Claim {
        let gap = Term::from(left.minus(right).top);
        if self.most(&gap).is_some_and(|most| most < 0) || self.least(&gap).is_some_and(|least| least > 0) {
            return Claim::truth(false);
        }
        self.closed(Claim::equal(gap.top, Int::ZERO))
    }

    pub fn is_whole(&self, term: &Term) -> Claim {
        if term.is_whole { Claim::truth(true) } else { self.closed(Claim::multiple_of(&term.top, &term.under)) }
    }

    /// The term, where a fraction is a fault.
    pub(super) fn whole(&mut self, term: &Term) -> Term {
        self.fault(!self.is_whole(term));
        term.clone().whole_if(true)
    }

    /// A variable for the term, where a fraction or a negative number is a fault.
    pub(super) fn natural(&mut self, term: &Term) -> Result<Var> {
        self.fault(!self.is_whole(term) | self.is_negative(term));
        match term.top.as_var().filter(|_| term.under == 1) {
            Some(var) => Ok(var),
            None => self.defined(self.most(term), |this, var| Ok(this.equal(&var.into(), term))),
        }
    }

    pub(super) fn floor(&mut self, term: &Term) -> Result<Term> {
        if term.is_whole {
            return Ok(term.clone());
        }
        let reduced = term.top.map(|number| number.mod_floor(&term.under));
        let remainder = match reduced.as_constant() {
            Some(_) => reduced,
            None => self.remainder(&term.top, &term.under)?.into(),
        };
        Ok(Term::new(term.top.clone() - remainder, &term.under).whole_if(true))
    }

    pub(super) fn ceil(&mut self, term: &Term) -> Result<Term> {
        Ok(self.floor(&term.negated())?.negated())
    }

    fn remainder(&mut self, form: &Linear, modulus: &Int) -> Result<Var> {
        let (key, most) = ((form.clone(), modulus.clone()), modulus - 1);
        if let Some(known) = self.remainders.get(&key) {
            return Ok(*known);
        }
        let var = match *modulus > LARGE_MODULUS {
            true => self.lowest_digits(form, modulus)?,
            false => self.defined(Some(most.clone()), |this, var| {
                Ok(Claim::at_most(var, most) & this.closed(Claim::multiple_of(&(form.clone() - var), modulus)))
            })?,
        };
        self.remainders.insert(key, var);
        Ok(var)
    }

    /// The remainder by a power of a base. An automaton that reads the highest digit first cannot
    /// know when the lowest begin, so projecting it away may take a state for each remainder.
    fn lowest_digits(&mut self, form: &Linear, modulus: &Int) -> Result<Var> {
        const PLACES: u32 = 128;
        let Some((numeration, places)) = Numeration::root_of(modulus) else { return Err(self.refusal()) };
        // Not `Option::filter`: after that, the optimiser of Rust 1.95 passes zeros for the numeration.
        if places > PLACES {
            return Err(self.refusal());
        }
        self.needs(numeration)?;
        let lift = self.least(&form.clone().into()).ok_or_else(|| self.refusal())?.min(Int::ZERO);
        let whole = self.natural(&(form.clone() - lift.div_floor(modulus) * modulus).into())?;
        let definition = |this: &Self, var| this.closed(Claim::shape(Shape::LowestDigits(places), &[whole, var]));
        let is_outermost = |var: Var| var < FIRST_FRESH || self.unprojected.iter().flatten().any(|it| it.0 == var);
        if self.unprojected.is_none() || !form.vars().all(is_outermost) {
            return self.defined(Some(modulus - 1), |this, var| Ok(definition(this, var)));
        }
        let var = self.fresh(Some(modulus - 1));
        let definition = definition(self, var);
        self.unprojected.get_or_insert_default().push((var, definition));
        Ok(var)
    }

    /// The values of a whole term that has only a few.
    pub(super) fn constants(&mut self, term: &Term) -> Result<Cases<Int>> {
        let term = self.whole(term);
        if let Some(constant) = term.as_int() {
            return Ok(only(constant.clone()));
        }
        let values = self.few_values(&term).ok_or_else(|| self.refusal())?;
        Ok(values.iter().map(|value| (self.equal(&term, &value.clone().into()), value)).collect())
    }

    pub(super) fn few_values(&self, term: &Term) -> Option<Interval> {
        Some(Interval::new(self.least(term)?, self.most(term)?)).filter(|values| values.len() <= SPLIT)
    }
}
