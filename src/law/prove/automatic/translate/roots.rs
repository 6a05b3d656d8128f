//! Square roots of the form ⌊u·√D⌋, where D is a² + 4 times the square of a fraction.
//!
//! Let α = (2 − a + √(a² + 4)) / 2, and let each place be worth a times the place below, plus the next. For
//! m ≥ 1, ⌊mα⌋ is the one number that ends in an even count of zeros and grows by a·m when a zero is
//! appended. For a = 1 that is the golden ratio in Zeckendorf's system. `docs/proofs.md` has the proof.

use std::rc::Rc;

use super::{Cases, Symbol, Term, Translator, only};
use crate::automata::{Automaton, Claim, Counted, Linear, Logic, Numeration, Shape, Var};
use crate::base::{Budget, Result};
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

    /// Each u from 0 up, with u times this root, rounded down.
    fn graph(&self, budget: &Budget) -> Result<Rc<Automaton>> {
        let [unit, result, floor, shifted]: [Var; 4] = [0, 1, 2, 3];
        let scaled = Linear::from(unit).times(&self.top);
        // `floor` is ⌊mα⌋, where m is twice the scaled unit. For m = 0 only 0 meets the conditions.
        let grows = Claim::equal(shifted, scaled.times(&Int::new(2 * self.a)) + floor);
        let ends_evenly = Shape::CountModulo { counted: Counted::TrailingZeros, residue: 0, modulus: 2 };
        let is_floor = grows & Claim::shape(Shape::Shifted, &[floor, shifted]) & Claim::shape(ends_evenly, &[floor]);
        // ⌊v·√(a² + 4)⌋ = ⌊2vα⌋ + (a − 2)·v.
        let rest = scaled.times(&Int::new(self.a - 2)) + floor - Linear::from(result).times(&self.under);
        let is_root = is_floor.for_some(&[shifted]) & Claim::between(Int::ZERO, rest, &self.under - 1);
        Logic::new(self.numeration, budget).automaton(&is_root.for_some(&[floor]), &[unit, result])
    }
}

impl<'r> Translator<'r> {
    /// The square root, rounded down, of a constant `factor` times the square of `root`.
    pub(super) fn square_root(&mut self, factor: &Term, root: &Term) -> Result<Cases<Symbol<'r>>> {
        // A root that may be a fraction gives its denominator to the factor.
        let under = if root.is_whole { Int::ONE } else { root.under.clone() };
        let radicand = factor.over(&(&under * &under).into());
        let wanted = self.numeration.or(self.preferred);
        let surds = (1..=GREATEST_A).filter_map(|a| Surd::of(&radicand, a));
        let surd = surds.min_by_key(|surd| Some(surd.numeration) != wanted).ok_or_else(|| self.refusal())?;
        self.needs(surd.numeration)?;
        let graph = surd.graph(self.evaluator.budget)?;
        let magnitudes = self.magnitudes(&root.times(&under.into()));
        self.each(magnitudes, |this, magnitude| {
            let unit = this.natural(&magnitude)?;
            let result =
                this.defined(None, |this, result| Ok(this.closed(Claim::accepted(&graph, &[unit, result]))))?;
            Ok(only(Symbol::Number(result.into())))
        })
    }
}
