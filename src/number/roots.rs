//! Roots and logarithms, rounded down.
//!
//! Both are -1 below their domain. That keeps them total and non-decreasing, which shape analysis
//! relies on; the evaluator refuses such arguments before it gets here.

use super::{Int, word};

/// The greatest r with r^degree ≤ x, for a degree from 1 up.
#[inline]
pub(crate) fn root(x: &Int, degree: u64) -> Int {
    match x.word() {
        _ if x.is_negative() => Int::new(-1),
        Some(x) => Int::new(word::root(x, degree.min(64) as i64).unwrap_or(-1)),
        None => big_root(x, degree),
    }
}

/// Newton's method, from the root of the leading bits: only the last steps are at full length.
fn big_root(x: &Int, degree: u64) -> Int {
    if degree >= x.bits() {
        return Int::ONE;
    }
    let shift = x.bits() / degree / 2;
    let (degree_int, exponent) = (Int::from(degree), degree as u32);
    if shift < 16 {
        // A short root of a high degree, where Newton's method creeps: find it bit by bit.
        let set_bit = |r: Int, bit: u64| Some(&r + (1 << bit)).filter(|next| next.pow(exponent) <= *x).unwrap_or(r);
        return (0..=x.bits() / degree).rev().fold(Int::ZERO, set_bit);
    }
    let mut above = (root(&x.shr(shift * degree), degree) + 1).shl(shift);
    loop {
        let next = (&above * (&degree_int - 1) + x.div_floor(&above.pow(exponent - 1))).div_floor(&degree_int);
        if next >= above {
            return above;
        }
        above = next;
    }
}

/// The greatest e with base^e ≤ x, for a base from 2 up.
pub(crate) fn log(x: &Int, base: &Int) -> Int {
    if *x < 1 {
        return Int::new(-1);
    }
    if let (Some(x), Some(base)) = (x.word(), base.word()) {
        return Int::new(x.ilog(base).into());
    }
    // base^(2^i) for each i that fits; the exponent then comes out bit by bit.
    let squares: Vec<Int> =
        std::iter::successors(Some(base.clone()), |power| (power.bits() * 2 <= x.bits() + 1).then(|| power * power))
            .collect();
    let (mut exponent, mut power) = (0, Int::ONE);
    for (bit, square) in squares.iter().enumerate().rev() {
        let next = &power * square;
        if next <= *x {
            (exponent, power) = (exponent | 1 << bit, next);
        }
    }
    Int::new(exponent)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn roots_and_logarithms_change_exactly_at_powers() {
        let bases = [2, 3, 10, 65_535, (1 << 26) - 1, 1 << 26, 3_037_000_499, i64::MAX].map(Int::new);
        for base in bases.iter().cloned().chain([Int::new(7).pow(150)]) {
            for exponent in [1, 2, 3, 4, 7, 63, 64, 100] {
                let (power, degree) = (base.pow(exponent), u64::from(exponent));
                assert_eq!(root(&power, degree), base);
                assert_eq!(root(&(&power - 1), degree), &base - 1);
                assert_eq!(log(&power, &base), i64::from(exponent));
                assert_eq!(log(&(&power - 1), &base), i64::from(exponent) - 1);
            }
        }
    }
}
