//! The pieces of the rule language that formulas are written with.

use crate::number::{Int, IntSet, Interval};

/// The text in brackets, if any of these words stands in it outside all brackets.
pub(super) fn bracketed_for(words: &[&str], text: &str) -> String {
    let mut depth = 0;
    let outside = |letter: &char| {
        depth += i32::from("([{".contains(*letter)) - i32::from(")]}".contains(*letter));
        depth == 0
    };
    let outside: String = text.chars().filter(outside).collect();
    if words.iter().any(|word| outside.contains(word)) { format!("({text})") } else { text.into() }
}

/// Fit to be the left operand of a product, a quotient or a remainder.
pub(super) fn bracketed(text: &str) -> String {
    bracketed_for(&[" "], text)
}

/// Fit to be an operand of anything.
pub(super) fn atom(text: &str) -> String {
    bracketed_for(&[" ", "*", "^"], text)
}

/// A sum of multiples of terms; the empty term is 1.
pub(super) fn sum(terms: &[(Int, &str)]) -> String {
    let mut terms: Vec<_> = terms.iter().filter(|(factor, _)| !factor.is_zero()).collect();
    if let Some(positive) = terms.iter().position(|(factor, _)| *factor > 0) {
        terms[..=positive].rotate_right(1);
    }
    let mut text = String::new();
    for (factor, term) in &terms {
        text += [["", "-"], [" + ", " - "]][usize::from(!text.is_empty())][usize::from(factor.is_negative())];
        text += &match (term.is_empty(), factor.abs()) {
            (true, size) => size.to_string(),
            (false, _) if *factor == 1 && terms.len() == 1 => term.to_string(),
            (false, _) if *factor == 1 => bracketed_for(&[" if ", " xor "], term),
            (false, size) if size == 1 => bracketed_for(&[" if ", " xor ", " + ", " - "], term),
            (false, size) => format!("{size}*{}", bracketed(term)),
        };
    }
    if text.is_empty() { "0".into() } else { text }
}

pub(super) fn plus(term: &str, constant: &Int) -> String {
    match constant {
        _ if constant.is_zero() => term.into(),
        _ => format!("{term} {} {}", if constant.is_negative() { "-" } else { "+" }, constant.abs()),
    }
}

/// That a number from 0 up is, or is not, in a set that is not empty.
pub(super) fn membership(number: &str, set: &IntSet, is_member: bool) -> String {
    let (equal, below, inside) = if is_member { ("==", "<", "in") } else { ("!=", ">=", "not in") };
    let item = |Interval { first, last }: &Interval| match (last - first).word() {
        Some(0) => first.to_string(),
        Some(1) => format!("{first}, {last}"),
        _ => format!("{first}..{last}"),
    };
    match set.intervals() {
        [only] if only.first == only.last => format!("{number} {equal} {}", only.first),
        [only] if only.first.is_zero() => format!("{number} {below} {}", &only.last + 1),
        all => format!("{number} {inside} {{{}}}", all.iter().map(item).collect::<Vec<_>>().join(", ")),
    }
}

pub(super) fn tuple(items: impl IntoIterator<Item: ToString>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    format!("({}{})", items.join(", "), if items.len() == 1 { "," } else { "" })
}
