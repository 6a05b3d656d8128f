//! The operations that terms are built with: each on 32-bit words, and as an expression.

use crate::number::{nim_words, word};
use crate::rules::expression::call;
use crate::rules::syntax::Expr;

/// In place of a value: the expression is at fault there, or its value is too large or of no use.
pub(in crate::law::find) const UNDEFINED: i32 = i32::MIN;
/// Values stay below this, so that the sum of two fits a word.
const BOUND: u32 = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::law::find) enum Unary {
    Not,
    Abs,
    /// The greatest power of 2 that divides the number.
    LowBit,
    /// The greatest power of 2 that is no greater.
    HighBit,
    /// The exponents of those two.
    Valuation,
    Log,
    OddPart,
    Popcount,
    Isqrt,
    /// The least term of the Zeckendorf representation.
    LeastFibonacci,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::law::find) enum Binary {
    Add,
    Subtract,
    Multiply,
    /// Rounded down, and only by a positive number.
    Divide,
    Modulo,
    Xor,
    And,
    Or,
    Min,
    Max,
    Gcd,
    NimProduct,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    /// `and` and `or` of conditions.
    Both,
    Either,
}

#[inline(always)]
pub(super) fn bounded(value: i64) -> i32 {
    if value.unsigned_abs() < u64::from(BOUND) { value as i32 } else { UNDEFINED }
}

impl Unary {
    #[inline]
    pub fn on(self, x: i32) -> i32 {
        match self {
            _ if x == UNDEFINED => UNDEFINED,
            Unary::Not => (x == 0).into(),
            Unary::Abs => x.abs(),
            _ if x < 0 => UNDEFINED,
            Unary::LowBit => x & -x,
            Unary::Valuation => (x.trailing_zeros() % 32) as i32,
            Unary::OddPart => x >> (x.trailing_zeros() % 32),
            Unary::Popcount => x.count_ones() as i32,
            Unary::Isqrt => x.isqrt(),
            _ if x == 0 => UNDEFINED,
            Unary::HighBit => 1 << x.ilog2(),
            Unary::Log => x.ilog2() as i32,
            Unary::LeastFibonacci => least_fibonacci(x),
        }
    }

    pub fn expr(self, x: Expr) -> Expr {
        let in_base_two = |function: &str, x: Expr| call(function, [x, 2.into()]);
        match self {
            Unary::Not => !x,
            Unary::Abs => call("abs", [x]),
            Unary::LowBit => &x & -x.clone(),
            Unary::HighBit => Expr::from(2).pow(in_base_two("ilog", x)),
            Unary::Valuation => in_base_two("valuation", x),
            Unary::Log => in_base_two("ilog", x),
            Unary::OddPart => &x >> in_base_two("valuation", x.clone()),
            Unary::Popcount => call("popcount", [x]),
            Unary::Isqrt => call("isqrt", [x]),
            Unary::LeastFibonacci => call("zeckendorf", [x]).item(0),
        }
    }
}

fn least_fibonacci(mut rest: i32) -> i32 {
    let (mut term, mut next) = (1, 2);
    while next <= rest {
        (term, next) = (next, next + term);
    }
    while rest != term {
        if term < rest {
            rest -= term;
        }
        (term, next) = (next - term, term);
    }
    rest
}

impl Binary {
    pub fn commutes(self) -> bool {
        use Binary::*;
        !matches!(self, Subtract | Divide | Modulo | Less | AtMost | Greater | AtLeast)
    }

    #[inline(always)]
    pub fn on(self, a: i32, b: i32) -> i32 {
        let in_bounds = |value: i32| if value.unsigned_abs() < BOUND { value } else { UNDEFINED };
        match self {
            Binary::Both if a == 0 => 0,
            Binary::Either if a != 0 && a != UNDEFINED => 1,
            _ if a == UNDEFINED || b == UNDEFINED => UNDEFINED,
            Binary::Both | Binary::Either => (b != 0).into(),
            Binary::Add => in_bounds(a.wrapping_add(b)),
            Binary::Subtract => in_bounds(a.wrapping_sub(b)),
            Binary::Multiply => bounded(i64::from(a) * i64::from(b)),
            Binary::Divide | Binary::Modulo if b <= 0 => UNDEFINED,
            Binary::Divide => a.div_euclid(b),
            Binary::Modulo => a.rem_euclid(b),
            Binary::Min => a.min(b),
            Binary::Max => a.max(b),
            Binary::Equal => (a == b).into(),
            Binary::Unequal => (a != b).into(),
            Binary::Less => (a < b).into(),
            Binary::AtMost => (a <= b).into(),
            Binary::Greater => (a > b).into(),
            Binary::AtLeast => (a >= b).into(),
            _ if a < 0 || b < 0 => UNDEFINED,
            Binary::Xor => a ^ b,
            Binary::And => a & b,
            Binary::Or => a | b,
            Binary::Gcd => word::gcd(a.into(), b.into()).map_or(UNDEFINED, bounded),
            Binary::NimProduct => bounded(nim_words::product(a as u64, b as u64) as i64),
        }
    }

    /// Appends the results for many pairs. The common operations get loops of their own, which use vectors.
    pub fn on_each(self, pairs: impl Iterator<Item = (i32, i32)>, results: &mut Vec<i32>) {
        macro_rules! specialised {
            ($($op:ident)*) => {
                match self {
                    $(Binary::$op => results.extend(pairs.map(|(a, b)| Binary::$op.on(a, b))),)*
                    _ => results.extend(pairs.map(|(a, b)| self.on(a, b))),
                }
            };
        }
        specialised!(Add Subtract Xor And Or Min Max Less AtMost Divide Modulo)
    }

    pub fn expr(self, a: Expr, b: Expr) -> Expr {
        match self {
            Binary::Add => a + b,
            Binary::Subtract => a - b,
            Binary::Multiply => a * b,
            Binary::Divide => a.floor_div(b),
            Binary::Modulo => a % b,
            Binary::Xor => a.xor(b),
            Binary::And => a & b,
            Binary::Or => a | b,
            Binary::Min => call("min", [a, b]),
            Binary::Max => call("max", [a, b]),
            Binary::Gcd => call("gcd", [a, b]),
            Binary::NimProduct => call("nimprod", [a, b]),
            Binary::Equal => a.equals(b),
            Binary::Unequal => a.differs_from(b),
            Binary::Less => a.less(b),
            Binary::AtMost => a.at_most(b),
            Binary::Greater => a.greater(b),
            Binary::AtLeast => a.at_least(b),
            Binary::Both => a.and(b),
            Binary::Either => a.or(b),
        }
    }
}
