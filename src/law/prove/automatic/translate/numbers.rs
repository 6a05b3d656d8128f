//! The binary operators.

use super::{Cases, Set, Symbol, Term, Translator, only};
use crate::automata::{Claim, Numeration, Shape};
use crate::base::Result;
use crate::number::Int;
use crate::rules::syntax::{Binary, Op};

/// The greatest constant shift or exponent that is worked out.
const EXPONENT: u64 = 1 << 10;

impl<'r> Translator<'r> {
    /// The symbol as a linear term.
    pub fn numbers(&mut self, symbol: &Symbol<'r>) -> Result<Cases<Term>> {
        match symbol {
            Symbol::Number(term) => Ok(only(term.clone())),
            Symbol::Truth(claim) => Ok(vec![(claim.clone(), Int::ONE.into()), (!claim.clone(), Int::ZERO.into())]),
            Symbol::Tally(tally) => self.small_tally(tally),
            _ => Err(self.refusal()),
        }
    }

    pub fn all_numbers(&mut self, symbols: &[Symbol<'r>]) -> Result<Cases<Vec<Term>>> {
        let each = symbols.iter().map(|symbol| self.numbers(symbol)).collect::<Result<_>>()?;
        self.together(each)
    }

    pub(super) fn with_numbers<T>(
        &mut self,
        symbol: &Symbol<'r>,
        next: impl FnMut(&mut Self, Term) -> Result<Cases<T>>,
    ) -> Result<Cases<T>> {
        let terms = self.numbers(symbol)?;
        self.each(terms, next)
    }

    pub(super) fn map_numbers(
        &mut self,
        symbol: &Symbol<'r>,
        mut map: impl FnMut(&mut Self, Term) -> Result<Term>,
    ) -> Result<Cases<Symbol<'r>>> {
        self.with_numbers(symbol, |this, term| Ok(only(Symbol::Number(map(this, term)?))))
    }

    pub(super) fn magnitudes(&self, term: &Term) -> Cases<Term> {
        let is_negative = self.is_negative(term);
        vec![(!is_negative.clone(), term.clone()), (is_negative, term.negated())]
    }

    pub(super) fn binary(&mut self, op: Binary, left: &Symbol<'r>, right: &Symbol<'r>) -> Result<Cases<Symbol<'r>>> {
        let is_mask = |symbol: &Symbol| symbol.as_int().is_some_and(|it| *it >= 0 && (it + 1).count_ones() == 1);
        match (op, left, right) {
            (Binary::Or | Binary::And | Binary::Subtract, Symbol::Set(_), Symbol::Set(_)) => {
                return Ok(only(Set::Combined(op, left.clone(), right.clone()).into()));
            }
            (Binary::Add, Symbol::Tuple(first), Symbol::Tuple(second)) => {
                return Ok(only(Symbol::Tuple(first.iter().chain(second.iter()).cloned().collect())));
            }
            (Binary::And | Binary::Add | Binary::Multiply, _, _)
                if left.as_int().is_some() && right.as_int().is_none() =>
            {
                return self.binary(op, right, left);
            }
            (Binary::And, _, Symbol::Number(mask)) if is_mask(right) => {
                let whole =
                    if let Symbol::Number(term) = left { Symbol::Number(self.whole(term)) } else { left.clone() };
                return self.binary(Binary::Modulo, &whole, &Symbol::Number(mask.offset(1)));
            }
            (Binary::Multiply, Symbol::Square(factor, root), Symbol::Number(more)) if more.is_constant() => {
                return Ok(only(Symbol::Square(factor.times(more), root.clone())));
            }
            _ => {}
        }
        if let Some(result) = self.binary_on_tally(op, left, right)? {
            return Ok(result);
        }
        self.with_numbers(left, |this, a| this.with_numbers(right, |this, b| this.arithmetic(op, &a, &b)))
    }

    fn arithmetic(&mut self, op: Binary, a: &Term, b: &Term) -> Result<Cases<Symbol<'r>>> {
        let number = |term| Ok(only(Symbol::Number(term)));
        match op {
            Binary::Add => number(a.plus(b)),
            Binary::Subtract => number(a.minus(b)),
            Binary::Multiply => self.product(a, b),
            Binary::Or => self.bitwise(0b1110, a, b),
            Binary::Xor => self.bitwise(0b0110, a, b),
            Binary::And => self.bitwise(0b1000, a, b),
            _ if !b.is_constant() => {
                let values = self.constants(b)?;
                self.each(values, |this, value| this.arithmetic(op, a, &value.into()))
            }
            Binary::Divide | Binary::FloorDivide | Binary::Modulo => self.division(op, a, b),
            Binary::ShiftLeft | Binary::ShiftRight | Binary::Power => self.power(op, a, b),
        }
    }

    fn product(&mut self, a: &Term, b: &Term) -> Result<Cases<Symbol<'r>>> {
        let (fixed, other) =
            if a.is_constant() || (!b.is_constant() && self.few_values(a).is_some()) { (a, b) } else { (b, a) };
        if fixed.is_constant() {
            return Ok(only(Symbol::Number(other.times(fixed))));
        }
        if self.few_values(fixed).is_some() {
            let values = self.constants(fixed)?;
            return Ok(values
                .into_iter()
                .map(|(guard, it)| (guard, Symbol::Number(other.times(&it.into()))))
                .collect());
        }
        let leading = |term: &Term| Term::new(term.top.terms()[0].1.clone().into(), &term.under);
        let factor = leading(a).over(&leading(b));
        match b.times(&factor).minus(a).as_int() {
            Some(gap) if gap.is_zero() => Ok(only(Symbol::Square(factor, b.clone()))),
            _ => Err(self.refusal()),
        }
    }

    /// The divisor is a constant.
    fn division(&mut self, op: Binary, a: &Term, divisor: &Term) -> Result<Cases<Symbol<'r>>> {
        if divisor.top.constant.is_zero() {
            self.fault(Claim::truth(true));
            return Ok(Vec::new());
        }
        let quotient = a.over(divisor);
        if op != Binary::Modulo {
            self.divisors.push(quotient.under.clone());
        }
        Ok(only(Symbol::Number(match op {
            Binary::Divide => quotient,
            Binary::FloorDivide => self.floor(&quotient)?,
            _ => a.minus(&self.floor(&quotient)?.times(divisor)),
        })))
    }

    /// The exponent is a constant.
    fn power(&mut self, op: Binary, a: &Term, exponent: &Term) -> Result<Cases<Symbol<'r>>> {
        if let Some(result) = self.evaluated(&Op::Binary(op), &[a, exponent].map(|it| Symbol::Number(it.clone())))? {
            return Ok(result);
        }
        let exponent = exponent.as_int().and_then(Int::to_u64).filter(|it| *it <= EXPONENT);
        match (op, exponent.ok_or_else(|| self.refusal())?) {
            (Binary::Power, 0) => Ok(only(Symbol::int(Int::ONE))),
            (Binary::Power, 1) => Ok(only(Symbol::Number(a.clone()))),
            (Binary::Power, 2) => self.product(a, a),
            (Binary::Power, _) => Err(self.refusal()),
            (_, places) => {
                let op = if op == Binary::ShiftLeft { Binary::Multiply } else { Binary::FloorDivide };
                let whole = self.whole(a);
                self.arithmetic(op, &whole, &Int::ONE.shl(places).into())
            }
        }
    }

    /// Bit 2x + y of the table is the result for the bits x and y. A negative number is in two's
    /// complement: it is −1 − x with every bit flipped.
    fn bitwise(&mut self, table: u8, a: &Term, b: &Term) -> Result<Cases<Symbol<'r>>> {
        self.needs(Numeration::BINARY)?;
        let flipped = |term: &Term, flip: u8| if flip == 1 { term.negated().offset(-1) } else { term.clone() };
        let signs = [a, b].map(|term| self.is_negative(term)).map(|it| vec![(!it.clone(), 0), (it, 1)]);
        let signs = self.together(signs.into())?;
        self.each(signs, |this, flips: Vec<u8>| {
            let (x, y) = (this.natural(&flipped(a, flips[0]))?, this.natural(&flipped(b, flips[1]))?);
            let bit = |inputs: u8| table >> (inputs ^ (2 * flips[0] + flips[1])) & 1;
            let shape = Shape::Bitwise((0..4).map(|inputs| (bit(inputs) ^ bit(0)) << inputs).sum());
            let most = this.most(&x.into()).zip(this.most(&y.into())).map(|(x, y)| x + y);
            let z = this.defined(most, |this, z| Ok(this.closed(Claim::shape(shape, &[x, y, z]))))?;
            Ok(only(Symbol::Number(flipped(&z.into(), bit(0)))))
        })
    }
}
