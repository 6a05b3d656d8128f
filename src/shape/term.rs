//! Whole-number functions of the heap, as polynomials in a normal form, so that `n - (n - n // 2)`
//! is `n // 2`.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

use crate::number::{Int, roots};
use crate::rules::expression::{call, name};
use crate::rules::syntax::Expr;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Atom {
    Heap,
    /// The number that the player chooses: a loop's variable, or the heap that is left.
    Choice,
    /// A further unknown, for shapes that have several. Only `linear` reasons about these.
    Other(usize),
    Apply(Function, Arc<Term>),
}

/// Each is defined everywhere, and never falls.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Function {
    /// Division by a positive number, rounded down.
    Quotient(Int),
    Root(u32),
    Log(Int),
}

/// A product of powers of atoms; the empty one is 1.
pub(super) type Monomial = BTreeMap<Atom, u32>;

/// A sum of monomials, none with the coefficient 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Term(BTreeMap<Monomial, Int>);

impl Function {
    pub fn at(&self, x: &Int) -> Int {
        match self {
            Function::Quotient(divisor) => x.div_floor(divisor),
            Function::Root(degree) => roots::root(x, (*degree).into()),
            Function::Log(base) => roots::log(x, base),
        }
    }

    /// The least argument at which it reaches `value`; for a root or a logarithm, a value from 0 up.
    #[inline]
    pub fn threshold(&self, value: &Int) -> Int {
        match self {
            Function::Quotient(divisor) => value * divisor,
            Function::Root(degree) => value.pow(*degree),
            Function::Log(base) => base.pow(value.saturating_u64() as u32),
        }
    }
}

impl Term {
    pub fn heap() -> Term {
        Atom::Heap.into()
    }

    pub(super) fn choice() -> Term {
        Atom::Choice.into()
    }

    pub(super) fn monomials(&self) -> impl Iterator<Item = (&Monomial, &Int)> {
        self.0.iter()
    }

    pub(super) fn from_monomials(monomials: impl IntoIterator<Item = (Monomial, Int)>) -> Term {
        let mut sum = BTreeMap::new();
        for (monomial, coefficient) in monomials {
            *sum.entry(monomial).or_insert(Int::ZERO) += &coefficient;
        }
        sum.retain(|_, coefficient| !coefficient.is_zero());
        Term(sum)
    }

    pub(super) fn constant_part(&self) -> Int {
        self.0.get(&Monomial::new()).cloned().unwrap_or(Int::ZERO)
    }

    pub fn as_constant(&self) -> Option<Int> {
        self.0.keys().all(Monomial::is_empty).then(|| self.constant_part())
    }

    /// For each atom that is a whole monomial: the atom, its coefficient, and the rest of the term.
    pub(super) fn summands(&self) -> impl Iterator<Item = (&Atom, &Int, Term)> {
        self.0.iter().filter_map(|(monomial, coefficient)| match monomial.first_key_value() {
            Some((atom, 1)) if monomial.len() == 1 => {
                let mut rest = self.clone();
                rest.0.remove(monomial);
                Some((atom, coefficient, rest))
            }
            _ => None,
        })
    }

    /// The greatest common divisor of the coefficients.
    pub(super) fn content(&self) -> Int {
        self.0.values().fold(Int::ZERO, |common, coefficient| common.gcd(coefficient))
    }

    /// Divides each coefficient, rounding down.
    pub(super) fn shrunk(&self, divisor: &Int) -> Term {
        Term::from_monomials(self.0.iter().map(|(monomial, it)| (monomial.clone(), it.div_floor(divisor))))
    }

    pub(super) fn apply(&self, function: Function) -> Term {
        if let Some(constant) = self.as_constant() {
            return function.at(&constant).into();
        }
        match function {
            Function::Quotient(divisor) => {
                let common = (self - &self.constant_part().into()).content().gcd(&divisor);
                let (dividend, divisor) = (self.shrunk(&common), divisor.div_floor(&common));
                if divisor == 1 { dividend } else { Atom::Apply(Function::Quotient(divisor), dividend.into()).into() }
            }
            _ => Atom::Apply(function, self.clone().into()).into(),
        }
    }

    pub(super) fn div_floor(&self, divisor: &Int) -> Term {
        self.apply(Function::Quotient(divisor.clone()))
    }

    pub(super) fn div_ceil(&self, divisor: &Int) -> Term {
        (self + &(divisor - 1).into()).div_floor(divisor)
    }

    /// The least w from 0 up with w^degree ≥ this term.
    pub(super) fn root_ceil(&self, degree: u32) -> Term {
        &(self - 1).apply(Function::Root(degree)) + 1
    }

    pub(super) fn times(&self, factor: &Int) -> Term {
        self * &factor.clone().into()
    }

    /// `None` if the expansion grows unwieldy.
    pub(super) fn pow(&self, exponent: u32) -> Option<Term> {
        (0..exponent).try_fold(Term::from(Int::ONE), |power, _| (&power * self).if_small())
    }

    /// Terms in real rules are tiny. This stops the rest before their analysis can take long.
    pub(super) fn if_small(self) -> Option<Term> {
        (self.size() <= 200 && self.degree() <= 64).then_some(self)
    }

    pub(super) fn size(&self) -> u64 {
        let atom = |atom: &Atom| if let Atom::Apply(_, inner) = atom { 1 + inner.size() } else { 1 };
        self.0.iter().map(|(monomial, it)| it.bits() / 512 + 1 + monomial.keys().map(atom).sum::<u64>()).sum()
    }

    /// The length of its longest constant.
    pub(super) fn bits(&self) -> u64 {
        let atom = |atom: &Atom| match atom {
            Atom::Apply(Function::Quotient(divisor), inner) => divisor.bits() + inner.bits(),
            Atom::Apply(_, inner) => inner.bits(),
            _ => 0,
        };
        self.0.iter().map(|(monomial, it)| it.bits() + monomial.keys().map(atom).sum::<u64>()).max().unwrap_or(0)
    }

    /// A bound on how many times longer than the heap the numbers in its evaluation are.
    pub(super) fn degree(&self) -> u64 {
        let atom = |atom: &Atom| if let Atom::Apply(_, inner) = atom { inner.degree() } else { 1 };
        let monomial = |monomial: &Monomial| monomial.iter().map(|(it, power)| atom(it) * u64::from(*power)).sum();
        self.0.keys().map(monomial).max().unwrap_or(0)
    }

    pub(super) fn has_choice(&self) -> bool {
        self.0.keys().flat_map(Monomial::keys).any(Atom::has_choice)
    }

    /// This term with `replacement` in place of the choice.
    pub(super) fn choosing(&self, replacement: &Term) -> Option<Term> {
        self.0.iter().try_fold(Term::default(), |sum, (monomial, coefficient)| {
            let product = monomial.iter().try_fold(Term::from(coefficient.clone()), |product, (atom, power)| {
                let base = match atom {
                    Atom::Heap | Atom::Other(_) => atom.clone().into(),
                    Atom::Choice => replacement.clone(),
                    Atom::Apply(function, inner) => inner.choosing(replacement)?.apply(function.clone()),
                };
                Some(&product * &base.pow(*power)?)
            });
            (&sum + &product?).if_small()
        })
    }

    /// The value of a term whose only unknown is the heap.
    pub fn at(&self, heap: &Int) -> Int {
        self.0.iter().fold(Int::ZERO, |sum, (monomial, coefficient)| {
            let factors = monomial.iter().map(|(atom, power)| match atom {
                Atom::Apply(function, inner) => function.at(&inner.at(heap)).pow(*power),
                _ => heap.pow(*power),
            });
            sum + factors.fold(coefficient.clone(), |product, factor| product * factor)
        })
    }

    /// Whether its text has a value at every heap, as roots and logarithms may not.
    pub fn is_total(&self) -> bool {
        self.0.keys().flat_map(Monomial::keys).all(|atom| match atom {
            Atom::Apply(function, inner) => matches!(function, Function::Quotient(_)) && inner.is_total(),
            _ => true,
        })
    }

    /// In the rule language, with this expression for the heap.
    pub fn to_expr(&self, heap: &Expr) -> Expr {
        if let Some((dividend, divisor)) = self.as_quotient() {
            return dividend.to_expr(heap).floor_div(divisor);
        }
        let (constant, others): (Vec<_>, Vec<_>) = self.0.iter().partition(|(monomial, _)| monomial.is_empty());
        let product = |monomial: &Monomial, factor: Int| {
            monomial.iter().fold(Expr::from(factor), |product, (atom, power)| product * atom.to_expr(heap).pow(*power))
        };
        let terms = others.into_iter().chain(constant);
        let sum = terms.fold(Expr::from(0), |sum, (monomial, coefficient)| match coefficient.is_negative() {
            true => sum - product(monomial, -coefficient),
            false => sum + product(monomial, coefficient.clone()),
        });
        sum.simplified()
    }

    /// The same function as one quotient, if it is some term plus or minus a quotient.
    pub(super) fn as_quotient(&self) -> Option<(Term, Int)> {
        self.summands().find_map(|(atom, sign, rest)| match atom {
            Atom::Apply(Function::Quotient(divisor), inner) if sign.abs() == 1 => {
                let dividend = if *sign == 1 { Term::clone(inner) } else { &Term::from(divisor - 1) - &**inner };
                Some((&dividend + &rest.times(divisor), divisor.clone()))
            }
            _ => None,
        })
    }
}

impl Atom {
    fn to_expr(&self, heap: &Expr) -> Expr {
        match self {
            Atom::Heap => heap.clone(),
            Atom::Choice => name("y"),
            Atom::Other(index) => name(&format!("x{index}")),
            Atom::Apply(Function::Quotient(divisor), inner) => inner.to_expr(heap).floor_div(divisor),
            Atom::Apply(Function::Root(2), inner) => call("isqrt", [inner.to_expr(heap)]),
            Atom::Apply(Function::Root(degree), inner) => {
                call("floor", [call("root", [inner.to_expr(heap), (*degree).into()])])
            }
            Atom::Apply(Function::Log(base), inner) => call("ilog", [inner.to_expr(heap), base.into()]),
        }
    }

    pub fn has_choice(&self) -> bool {
        match self {
            Atom::Apply(_, inner) => inner.has_choice(),
            atom => *atom == Atom::Choice,
        }
    }
}

impl From<Atom> for Term {
    fn from(atom: Atom) -> Term {
        Term::from_monomials([([(atom, 1)].into(), Int::ONE)])
    }
}

impl From<Int> for Term {
    fn from(constant: Int) -> Term {
        Term::from_monomials([(Monomial::new(), constant)])
    }
}

impl Add<&Term> for &Term {
    type Output = Term;
    fn add(self, other: &Term) -> Term {
        Term::from_monomials(self.0.clone().into_iter().chain(other.0.clone()))
    }
}

impl Neg for &Term {
    type Output = Term;
    fn neg(self) -> Term {
        Term(self.0.iter().map(|(monomial, coefficient)| (monomial.clone(), -coefficient)).collect())
    }
}

impl Sub<&Term> for &Term {
    type Output = Term;
    fn sub(self, other: &Term) -> Term {
        Term::from_monomials(self.0.clone().into_iter().chain((-other).0))
    }
}

impl Add<i64> for &Term {
    type Output = Term;
    fn add(self, other: i64) -> Term {
        self + &Term::from(Int::new(other))
    }
}

impl Sub<i64> for &Term {
    type Output = Term;
    fn sub(self, other: i64) -> Term {
        self - &Term::from(Int::new(other))
    }
}

impl Mul<&Term> for &Term {
    type Output = Term;
    fn mul(self, other: &Term) -> Term {
        let product = |(ours, a): (&Monomial, &Int), (theirs, b): (&Monomial, &Int)| {
            let mut monomial = ours.clone();
            theirs.iter().for_each(|(atom, power)| *monomial.entry(atom.clone()).or_default() += power);
            (monomial, a * b)
        };
        Term::from_monomials(self.0.iter().flat_map(|ours| other.0.iter().map(move |theirs| product(ours, theirs))))
    }
}

/// In the rule language, for a message.
impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_expr(&name("n")).brief())
    }
}
