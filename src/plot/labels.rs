//! Which numbers an axis marks, and how they are written.

use crate::number::{Int, Interval};

const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
/// The most significant digits of a number that is written with a power of ten.
const SIGNIFICANT: usize = 5;

pub(super) fn digits(number: &Int) -> usize {
    number.to_string().len()
}

pub(super) fn power_of_ten(exponent: usize) -> Int {
    Int::new(10).pow(exponent as u32)
}

/// 1, 2, 5, 10, 20 and so on, from a power of ten.
fn round_numbers(exponent: usize) -> impl Iterator<Item = Int> {
    (exponent..).flat_map(|exponent| [1, 2, 5].map(|factor| power_of_ten(exponent) * factor))
}

/// The multiples of the least round number that has about `most` of them, or fewer.
pub(super) fn multiples(numbers: &Interval, most: usize) -> Vec<Int> {
    let least = (&numbers.last - &numbers.first).div_ceil(&Int::from_usize(most.max(2)));
    let step = round_numbers(digits(&least) - 1).find(|step| *step >= least).unwrap_or(least);
    let factors = Interval::new(numbers.first.div_ceil(&step), numbers.last.div_floor(&step));
    factors.iter().map(|factor| factor * &step).collect()
}

/// Powers of ten, then 0, and then other round numbers if there is room.
pub(super) fn decades(numbers: &Interval, most: usize) -> Vec<Int> {
    let exponents =
        Interval::new(Int::from_usize(digits(&numbers.first) - 1), Int::from_usize(digits(&numbers.last) - 1));
    let power = |exponent: &Int| power_of_ten(exponent.saturating_u64() as usize);
    let mut marked: Vec<Int> = multiples(&exponents, most).iter().map(power).chain([Int::ZERO]).collect();
    if exponents.len() * 2 <= most as i64 {
        marked.extend(exponents.iter().flat_map(|exponent| [2, 5].map(|factor| power(&exponent) * factor)));
    }
    marked.retain(|number| numbers.contains(number));
    marked
}

/// A number in a sentence: 1,000 or 10¹⁸, and exact unless it is very long.
pub(crate) fn number(number: &Int) -> String {
    tick(number, *number >= 10_000_000)
}

/// On an axis that `is_large`, thousands too are written as powers of ten.
pub(super) fn tick(number: &Int, is_large: bool) -> String {
    let text = number.to_string();
    let significant = text.trim_end_matches('0');
    if text.len() > 24 && significant.len() > SIGNIFICANT {
        return format!("≈{}", scientific(text[..SIGNIFICANT].trim_end_matches('0'), text.len() - 1));
    }
    if is_large && text.len() > 3 && significant.len() <= SIGNIFICANT {
        return scientific(significant, text.len() - 1);
    }
    let grouped = |(place, digit): (usize, char)| {
        (place > 0 && (text.len() - place).is_multiple_of(3)).then_some(',').into_iter().chain([digit])
    };
    text.char_indices().flat_map(grouped).collect()
}

fn scientific(significant: &str, exponent: usize) -> String {
    let exponent: String = exponent.to_string().bytes().map(|digit| SUPERSCRIPTS[usize::from(digit - b'0')]).collect();
    match significant.split_at(1) {
        ("1", "") => format!("10{exponent}"),
        (whole, "") => format!("{whole}×10{exponent}"),
        (whole, fraction) => format!("{whole}.{fraction}×10{exponent}"),
    }
}
