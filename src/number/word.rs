//! The language's arithmetic on machine words. `None` means that the result does not fit or is
//! not defined; arithmetic on [`super::Int`] then decides which.

#[inline]
pub(crate) fn div_floor(a: i64, b: i64) -> Option<i64> {
    let quotient = a.checked_div(b)?;
    Some(quotient - i64::from(a % b != 0 && (a < 0) != (b < 0)))
}

#[inline]
pub(crate) fn mod_floor(a: i64, b: i64) -> Option<i64> {
    let rest = a.checked_rem(b)?;
    Some(if rest != 0 && (rest < 0) != (b < 0) { rest + b } else { rest })
}

/// `(x * factor + offset) // divisor`, for a positive divisor.
#[inline]
pub(crate) fn scale(x: i64, factor: i64, offset: i64, divisor: i64) -> Option<i64> {
    let wide = i128::from(x) * i128::from(factor) + i128::from(offset);
    match i64::try_from(wide) {
        Ok(narrow) if divisor == 1 => Some(narrow),
        Ok(narrow) => Some(narrow.div_euclid(divisor)),
        Err(_) => wide.div_euclid(divisor.into()).try_into().ok(),
    }
}

#[inline]
pub(crate) fn shl(a: i64, by: i64) -> Option<i64> {
    let shifted = a.checked_shl(by.try_into().ok()?)?;
    (shifted >> by == a).then_some(shifted)
}

#[inline]
pub(crate) fn shr(a: i64, by: i64) -> Option<i64> {
    (by >= 0).then(|| a >> by.min(63))
}

#[inline]
pub(crate) fn pow(base: i64, exponent: i64) -> Option<i64> {
    base.checked_pow(exponent.try_into().ok()?)
}

/// The `degree`-th root, rounded down.
#[inline]
pub(crate) fn root(a: i64, degree: i64) -> Option<i64> {
    match degree {
        _ if a < 0 => None,
        // Below 2^52 a double holds `a` exactly, and its rounded root never reaches the next whole number.
        2 if a < 1 << 52 => Some((a as f64).sqrt() as i64),
        2 => Some(a.isqrt()),
        1..64 => Some(num_integer::Roots::nth_root(&a, degree as u32)),
        64.. => Some(a.min(1)),
        _ => None,
    }
}

pub(crate) fn gcd(a: i64, b: i64) -> Option<i64> {
    num_integer::gcd(a.unsigned_abs(), b.unsigned_abs()).try_into().ok()
}

pub(crate) fn lcm(a: i64, b: i64) -> Option<i64> {
    if a == 0 { Some(0) } else { (a / gcd(a, b)?).checked_mul(b)?.checked_abs() }
}

pub(crate) fn valuation(mut a: i64, base: i64) -> Option<i64> {
    if base < 2 {
        return None;
    }
    let mut count = 0;
    while a != 0 && a % base == 0 {
        a /= base;
        count += 1;
    }
    Some(count)
}

/// Appends the digits of `a`, lowest place first.
pub(crate) fn digits(mut a: i64, base: i64, digits: &mut Vec<i64>) -> Option<()> {
    if a < 0 || base < 2 {
        return None;
    }
    while a > 0 {
        digits.push(a % base);
        a /= base;
    }
    Some(())
}

/// An index into `length` items, counted from the start; a negative one counts from the end.
#[inline]
pub(crate) fn from_start(index: i64, length: usize) -> i64 {
    if index < 0 { index + length as i64 } else { index }
}

/// The place that an index names, if it is among the items.
#[inline]
pub(crate) fn place(index: i64, length: usize) -> Option<usize> {
    usize::try_from(from_start(index, length)).ok().filter(|place| *place < length)
}
