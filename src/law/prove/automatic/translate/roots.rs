//! Square roots of the form ⌊u·√D⌋, where D is a² + 4 times the square of a fraction.
//!
//! Let α = (2 − a + √(a² + 4)) / 2, and let each place be worth a times the place below, plus the next. For
//! m ≥ 1, ⌊mα⌋ is the one number that ends in an even count of zeros and grows by a·m when a zero is
//! appended. For a = 1 that is the golden ratio in Zeckendorf's system. `docs/proofs.md` has the proof.

use super::{Cases, Symbol, Term, Translator, only};
use crate::automata::{Claim, Counted, Numeration, Shape};
use crate::base::Result;
use crate::number::{Int, roots};

const GREATEST_A: i64 = 9;

/// A numeration that can take a square root, which is `top / under` times √(a² + 4).
struct Surd {
    a: i64,
    numeration: Numeration,
    top: Int,
    under: Int,
}

impl Surd {
    fn of(radicand: &Term, a: i64) -> Option<Surd> {
        let rest = radicand.over(&Int::new(a * a + 4).into());
        let exact_root = |it: &Int| (*it > 0).then(|| roots::root(it, 2)).filter(|root| root * root == *it);
        let numeration = Numeration::recurrent(&[a, 1])?;
        Some(Surd { a, numeration, top: exact_root(&rest.top.constant)?, under: exact_root(&rest.under)? })
    }
}

impl<'r> Translator<'r> {
    /// The square root, rounded down, of a constant `factor` times the square of `root`.
    pub(super) fn square_root(&mut self, factor: &Term, root: &Term) -> Result<Cases<Symbol<'r>>> {
        // The root is the whole form `root.top` over a constant.
        let radicand = factor.over(&(&root.under * &root.under).into());
        let wanted = self.numeration.or(self.preferred);
        let surds = (1..=GREATEST_A).filter_map(|a| Surd::of(&radicand, a));
        let surd = surds.min_by_key(|surd| Some(surd.numeration) != wanted).ok_or_else(|| self.refusal())?;
        self.needs(surd.numeration)?;
        let signed = Term::from(root.top.times(&surd.top));
        let is_zero = self.equal(&signed, &Int::ZERO.into());
        let others = self.magnitudes(&signed).into_iter().map(|(guard, it)| (guard & !is_zero.clone(), it));
        let mut cases = self.each(others.collect(), |this, unit| {
            // ⌊u·√(a² + 4)⌋ = ⌊2uα⌋ + (a − 2)·u.
            let times = |factor: i64| unit.times(&Int::new(factor).into());
            let whole = this.beatty(&times(2), surd.a)?.plus(&times(surd.a - 2));
            Ok(only(Symbol::Number(this.floor(&whole.over(&surd.under.clone().into()))?)))
        })?;
        cases.push((is_zero, Symbol::int(Int::ZERO)));
        Ok(cases)
    }

    /// ⌊mα⌋, for m ≥ 1.
    fn beatty(&mut self, m: &Term, a: i64) -> Result<Term> {
        let growth = m.times(&Int::new(a).into());
        let floor = self.defined(None, |this, floor| {
            let shifted = this.fresh(None);
            let grows = Claim::shape(Shape::Shifted, &[floor, shifted])
                & this.equal(&shifted.into(), &growth.plus(&floor.into()));
            let ends_evenly = Shape::CountModulo { counted: Counted::TrailingZeros, residue: 0, modulus: 2 };
            Ok((grows & Claim::shape(ends_evenly, &[floor])).for_some(&[shifted]))
        })?;
        Ok(floor.into())
    }
}
