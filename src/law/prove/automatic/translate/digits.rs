//! Counts of digits: `valuation`, `popcount`, `ilog` and the like. An automaton cannot hold such a
//! count as a number, but it can compare it with a constant, reduce it by a constant modulus, and
//! raise the base to it.

use super::{Cases, Symbol, Term, Translator, only};
use crate::automata::{Claim, Counted, Numeration, Shape, Var};
use crate::base::Result;
use crate::number::Int;
use crate::rules::syntax::Binary;

/// The greatest constant that a count is compared with, or reduced by.
const LARGEST: u32 = 1 << 9;
/// Where a count is needed as a number, it must be shown to stay below this.
const AS_NUMBER: u32 = 8;

/// A count of a number's digits, plus a constant.
#[derive(Clone)]
pub(in super::super) struct Tally {
    pub(super) counted: Counted,
    pub(super) numeration: Numeration,
    pub(super) of: Var,
    pub(super) offset: Int,
}

/// The number is the worth of one place: a power of the base, or a Fibonacci number.
pub(super) fn is_place(var: Var) -> Claim {
    Claim::shape(Shape::Place, &[var, var])
}

impl<'r> Translator<'r> {
    pub(super) fn tally(
        &mut self,
        counted: Counted,
        numeration: Numeration,
        of: Var,
        offset: i64,
    ) -> Result<Symbol<'r>> {
        self.needs(numeration)?;
        Ok(Symbol::Tally(Tally { counted, numeration, of, offset: Int::new(offset) }))
    }

    fn small(&self, number: &Int) -> Result<u32> {
        number.word().and_then(|it| u32::try_from(it).ok()).filter(|it| *it <= LARGEST).ok_or_else(|| self.refusal())
    }

    pub(super) fn tally_at_most(&self, tally: &Tally, most: &Int) -> Result<Claim> {
        let most = most - &tally.offset;
        if most.is_negative() {
            return Ok(Claim::truth(false));
        }
        Ok(self.closed(Claim::shape(Shape::CountAtMost(tally.counted, self.small(&most)?), &[tally.of])))
    }

    pub(super) fn small_tally(&mut self, tally: &Tally) -> Result<Cases<Term>> {
        let (mut cases, mut is_less) = (Vec::new(), Claim::truth(false));
        for value in (0..AS_NUMBER).map(|count| &tally.offset + i64::from(count)) {
            let is_at_most = self.tally_at_most(tally, &value)?;
            cases.push((is_at_most.clone() & !is_less, value.into()));
            is_less = is_at_most;
        }
        self.fault(!is_less);
        Ok(cases)
    }

    /// The base to the power of the tally, which is a fraction if that is negative.
    pub(super) fn raised(&mut self, tally: &Tally) -> Result<Term> {
        let Numeration::Base(_) = tally.numeration else { return Err(self.refusal()) };
        let base = tally.numeration.radix() as u8;
        let number = tally.of;
        let base = Int::new(base.into());
        let power = self.defined(None, |this, power| {
            let of_zero = Claim::equal(number, Int::ZERO) & Claim::equal(power, Int::ONE);
            let has_place = |place| Claim::shape(Shape::Place, &[number, place]);
            let of_others = match tally.counted {
                Counted::TrailingZeros => {
                    let lower = this.fresh(None);
                    has_place(power) & !(has_place(lower) & Claim::less(lower, power)).for_some(&[lower])
                }
                Counted::Length => {
                    let longer = Term::from(number).top.times(&base);
                    is_place(power) & Claim::less(number, power) & Claim::at_most(power, longer)
                }
                Counted::DigitSum => return Err(this.refusal()),
            };
            Ok(this.closed(of_zero | of_others))
        })?;
        let scale = base.pow(self.small(&tally.offset.abs())?).into();
        Ok(if tally.offset.is_negative() { Term::from(power).over(&scale) } else { Term::from(power).times(&scale) })
    }

    /// The result, if it is one that needs no tally as a number.
    pub(super) fn binary_on_tally(
        &mut self,
        op: Binary,
        left: &Symbol<'r>,
        right: &Symbol<'r>,
    ) -> Result<Option<Cases<Symbol<'r>>>> {
        let (tally, constant) = match (op, left, right) {
            (Binary::Power | Binary::ShiftLeft, _, Symbol::Tally(tally)) => (tally, left.as_int()),
            (Binary::Add | Binary::Subtract | Binary::Modulo, Symbol::Tally(tally), _) => (tally, right.as_int()),
            _ => return Ok(None),
        };
        let Some(constant) = constant else { return Ok(None) };
        let moved = |offset| Ok(Some(only(Symbol::Tally(Tally { offset, ..tally.clone() }))));
        let (base, factor) = if op == Binary::Power { (constant, &Int::ONE) } else { (&Int::new(2), constant) };
        match op {
            Binary::Add => moved(&tally.offset + constant),
            Binary::Subtract => moved(&tally.offset - constant),
            Binary::Modulo if *constant > 0 => {
                let (counted, modulus) = (tally.counted, self.small(constant)?);
                let case = |residue: u32| {
                    let guard = Claim::shape(Shape::CountModulo { counted, residue, modulus }, &[tally.of]);
                    (self.closed(guard), Symbol::int((&tally.offset + i64::from(residue)).mod_floor(constant)))
                };
                Ok(Some((0..modulus).map(case).collect()))
            }
            Binary::Power | Binary::ShiftLeft if Numeration::base(base) == Some(tally.numeration) => {
                self.fault(self.tally_at_most(tally, &Int::new(-1))?);
                Ok(Some(only(Symbol::Number(self.raised(tally)?.whole_if(true).times(&factor.clone().into())))))
            }
            _ => Ok(None),
        }
    }
}
