//! Arithmetic. A fraction is two registers, and is never reduced.

use super::{Lowering, Operand};
use crate::number::word;
use crate::rules::Value;
use crate::rules::compile::program::{Instr, Reg};
use crate::rules::syntax::{Binary, Expr, Op};

#[derive(Clone, Copy, Debug)]
pub(super) struct Number {
    pub numerator: Reg,
    /// Positive; `None` stands for 1.
    pub denominator: Option<Reg>,
}

impl From<Reg> for Number {
    fn from(numerator: Reg) -> Number {
        Number { numerator, denominator: None }
    }
}

/// Whether `op` with this right operand comes down to plain instructions, which run well on lanes.
pub(super) fn has_simple_form(op: Binary, right: &Expr) -> bool {
    let limit = match op {
        Binary::Divide => i64::MAX,
        Binary::ShiftLeft | Binary::ShiftRight => 62,
        Binary::Power => 4,
        _ => 0,
    };
    right.as_int().is_some_and(|constant| *constant >= 1 && *constant <= limit)
}

/// Whether `left % right` is a product of variables, or a sum with one, modulo a small constant.
pub(super) fn is_modular_product(left: &Expr, right: &Expr) -> bool {
    has_product(left)
        && !left.any(&may_be_fraction)
        && right.as_int().is_some_and(|modulus| *modulus > 0 && *modulus < 1 << 15)
}

fn has_product(expr: &Expr) -> bool {
    match expr.parts() {
        (Op::Binary(Binary::Multiply), [a, b]) if a.as_int().is_none() && b.as_int().is_none() => true,
        (Op::Binary(Binary::Add | Binary::Subtract | Binary::Multiply), operands) => operands.iter().any(has_product),
        _ => false,
    }
}

fn may_be_fraction(expr: &Expr) -> bool {
    matches!(expr.op, Op::Binary(Binary::Divide) | Op::Const(Value::Fraction(_)))
}

impl<'a> Lowering<'a> {
    /// Reduces the factors before they are multiplied, so that `n*y % 7` stays within a lane.
    pub(super) fn residue(&mut self, expr: &'a Expr, modulus: Reg) -> Option<Reg> {
        let word = match expr.parts() {
            (Op::Binary(op), [a, b]) if has_product(expr) => {
                let (a, b) = (self.residue(a, modulus)?, self.residue(b, modulus)?);
                self.arithmetic(*op, a.into(), b.into()).numerator
            }
            _ => self.word(expr)?,
        };
        Some(self.compute(|to| Instr::Modulo(to, word, modulus)))
    }

    pub(super) fn by_constant(&mut self, op: Binary, left: Number, constant: i64) -> Number {
        match op {
            Binary::Divide => {
                let divisor = self.constant(constant);
                Number { denominator: Some(self.times(divisor, left.denominator)), ..left }
            }
            Binary::Power => (1..constant).fold(left, |power, _| self.arithmetic(Binary::Multiply, power, left)),
            _ => {
                let (word, scale) = (self.whole(left), self.constant(1 << constant));
                let op = if op == Binary::ShiftLeft { Binary::Multiply } else { Binary::FloorDivide };
                self.arithmetic(op, word.into(), scale.into())
            }
        }
    }

    pub(super) fn number(&mut self, expr: &'a Expr) -> Option<Number> {
        match self.operand(expr)? {
            Operand::Number(number) => Some(number),
            _ => None,
        }
    }

    /// A whole number. If it turns out to be a fraction, the machine gives up.
    pub(super) fn word(&mut self, expr: &'a Expr) -> Option<Reg> {
        self.number(expr).map(|number| self.whole(number))
    }

    pub(super) fn whole(&mut self, Number { numerator, denominator }: Number) -> Reg {
        let Some(denominator) = denominator else { return numerator };
        let (rest, is_whole) = (self.compute(|to| Instr::Modulo(to, numerator, denominator)), self.label());
        self.jump_if_word(false, rest, is_whole);
        self.emit(Instr::GiveUp);
        self.place(is_whole);
        self.compute(|to| Instr::FloorDivide(to, numerator, denominator))
    }

    pub(super) fn apply(&mut self, function: fn(i64, i64) -> Option<i64>, a: Reg, b: Reg) -> Reg {
        self.compute(|to| Instr::Apply(to, function, a, b))
    }

    pub(super) fn offset(&mut self, word: Reg, by: i64) -> Reg {
        let by = self.constant(by);
        self.compute(|to| Instr::Add(to, word, by))
    }

    fn times(&mut self, word: Reg, factor: Option<Reg>) -> Reg {
        factor.map_or(word, |factor| self.compute(|to| Instr::Multiply(to, word, factor)))
    }

    /// The two numerators over a common denominator.
    pub(super) fn cross(&mut self, left: Number, right: Number) -> (Reg, Reg) {
        (self.times(left.numerator, right.denominator), self.times(right.numerator, left.denominator))
    }

    fn common_denominator(&mut self, left: Number, right: Number) -> Option<Reg> {
        left.denominator.map(|denominator| self.times(denominator, right.denominator)).or(right.denominator)
    }

    /// For an operation that scales with its operands, such as a sum or a minimum.
    pub(super) fn over_common(&mut self, instr: fn(Reg, Reg, Reg) -> Instr, left: Number, right: Number) -> Number {
        let (a, b) = self.cross(left, right);
        Number { numerator: self.compute(|to| instr(to, a, b)), denominator: self.common_denominator(left, right) }
    }

    pub(super) fn arithmetic(&mut self, op: Binary, left: Number, right: Number) -> Number {
        match op {
            Binary::Add => self.over_common(Instr::Add, left, right),
            Binary::Subtract => self.over_common(Instr::Subtract, left, right),
            Binary::Modulo => self.over_common(Instr::Modulo, left, right),
            Binary::Multiply => Number {
                numerator: self.times(left.numerator, Some(right.numerator)),
                denominator: self.common_denominator(left, right),
            },
            Binary::Divide => {
                let (a, b) = self.cross(left, right);
                let numerator = self.apply(|a, b| if b == 0 { None } else { a.checked_mul(b.signum()) }, a, b);
                Number { numerator, denominator: Some(self.apply(|b, _| b.checked_abs(), b, b)) }
            }
            Binary::FloorDivide => {
                let (a, b) = self.cross(left, right);
                self.compute(|to| Instr::FloorDivide(to, a, b)).into()
            }
            Binary::Power => {
                let exponent = self.whole(right);
                let mut raise = |base| self.apply(word::pow, base, exponent);
                Number { numerator: raise(left.numerator), denominator: left.denominator.map(raise) }
            }
            Binary::Or | Binary::Xor | Binary::And | Binary::ShiftLeft | Binary::ShiftRight => {
                let (a, b) = (self.whole(left), self.whole(right));
                let instr = |to| match op {
                    Binary::Or => Instr::Or(to, a, b),
                    Binary::Xor => Instr::Xor(to, a, b),
                    Binary::And => Instr::And(to, a, b),
                    Binary::ShiftLeft => Instr::Apply(to, word::shl, a, b),
                    _ => Instr::Apply(to, word::shr, a, b),
                };
                self.compute(instr).into()
            }
        }
    }

    fn round(&mut self, Number { numerator, denominator }: Number, up: bool) -> Reg {
        match denominator {
            None => numerator,
            Some(denominator) if up => {
                let below = self.offset(numerator, -1);
                let floor = self.compute(|to| Instr::FloorDivide(to, below, denominator));
                self.offset(floor, 1)
            }
            Some(denominator) => self.compute(|to| Instr::FloorDivide(to, numerator, denominator)),
        }
    }

    /// The floor or the ceiling of a number or a root.
    pub(super) fn rounded(&mut self, expr: &'a Expr, up: bool) -> Option<Reg> {
        if !expr.is_root() {
            return self.number(expr).map(|number| self.round(number, up));
        }
        let radicand = self.number(&expr.args[0])?;
        let degree = self.word_or(expr.args.get(1), 2)?;
        // The floor is needed either way: it is what gives up on a negative radicand.
        let below = self.round(radicand, false);
        let floor = self.apply(word::root, below, degree);
        if !up {
            return Some(floor);
        }
        let above = self.round(radicand, true);
        Some(self.apply(|a, k| if a == 0 { Some(0) } else { Some(word::root(a - 1, k)? + 1) }, above, degree))
    }

    pub(super) fn word_or(&mut self, expr: Option<&'a Expr>, default: i64) -> Option<Reg> {
        match expr {
            Some(expr) => self.word(expr),
            None => Some(self.constant(default)),
        }
    }
}
