//! The constants of a rule that can be turned down. A law is learnt at small settings, and keeps
//! them as variables. It makes no difference whether a constant is a parameter or a numeral.

use crate::base::{Budget, Result, Source};
use crate::law::landmarks::Landmarks;
use crate::number::Int;
use crate::rules::{Family, Rules, Setting, Value};

/// Up to here, a constant shows its whole effect in any sample.
pub(super) const SMALL: i64 = 4;

/// Settings for the least, the second and the third of the dials.
const SAMPLED: [[i64; 3]; 6] = [[2, 3, 5], [3, 7, 8], [4, 6, 7], [5, 8, 12], [2, 6, 9], [7, 9, 10]];

pub(super) struct Dials {
    pub family: Family,
    /// What a formula calls each: a parameter's name, or the numeral.
    pub labels: Vec<String>,
    /// Their values in the rule.
    pub actual: Vec<Int>,
}

impl Dials {
    /// `None` if the rule has no large constant, or too many.
    pub fn of(rules: &Rules, budget: &Budget) -> Result<Option<Dials>> {
        let (text, numerals) = without_numerals(&rules.source.text);
        let mut parameters = rules.constants[..rules.parameters].to_vec();
        if numerals.len() > SAMPLED[0].len() {
            return Ok(None);
        }
        parameters.extend(numerals.iter().enumerate().map(|(index, it)| (stand_in(index), Value::Int(it.clone()))));
        let lifted = match Rules::new(Source::new(None, &text), &Setting { parameters, misere: rules.misere }, budget) {
            Err(error) if error.is_bad_input() => return Ok(None),
            lifted => lifted?,
        };
        let choices = [1, SMALL].map(|fixed| Family::around(&lifted, |value| *value > fixed));
        let Some((family, actual)) = choices.into_iter().find(|(_, actual)| actual.len() <= SAMPLED[0].len()) else {
            return Ok(None);
        };
        let is_numeral = |name: &String| (0..numerals.len()).any(|index| *name == stand_in(index));
        let label = |(name, value): (&String, &Int)| if is_numeral(name) { value.to_string() } else { name.clone() };
        let labels = family.names.iter().zip(&actual).map(label).collect();
        Ok(actual.iter().any(|value| *value > SMALL).then_some(Dials { family, labels, actual }))
    }

    /// The settings to learn from. They keep the order of the actual values, since `l <= r` is often what makes a rule sound.
    pub fn sampled(&self) -> Vec<Vec<Int>> {
        let rank = |value: &Int| self.actual.iter().filter(|other| *other < value).count();
        let mut settings: Vec<Vec<Int>> =
            SAMPLED.iter().map(|row| self.actual.iter().map(|value| Int::new(row[rank(value)])).collect()).collect();
        settings.sort();
        settings.dedup();
        settings
    }
}

/// The greatest of the large numerals in a rule's text.
pub(super) fn greatest_numeral(text: &str) -> Option<Int> {
    without_numerals(text).1.into_iter().max()
}

fn stand_in(index: usize) -> String {
    format!("numeral_{index}_")
}

/// The text with a parameter in place of each large numeral, and the values of those parameters.
/// Comments, and the defaults of parameters, stay as they are.
fn without_numerals(mut text: &str) -> (String, Vec<Int>) {
    let (mut rewritten, mut numerals) = (String::new(), Vec::new());
    while let Some(first) = text.chars().next() {
        let word = &text[..text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len())];
        let mut length = match (first, word) {
            ('#', _) => text.find('\n').unwrap_or(text.len()),
            (_, "param") => text.find(['\n', ';']).unwrap_or(text.len()),
            _ => word.len().max(first.len_utf8()),
        };
        match numeral(text).filter(|(value, _)| *value > SMALL && numerals.len() <= SAMPLED[0].len()) {
            Some((value, written)) => {
                let index = numerals.iter().position(|known| *known == value).unwrap_or(numerals.len());
                numerals.extend((index == numerals.len()).then_some(value));
                rewritten += &stand_in(index);
                length = written;
            }
            None => rewritten += &text[..length],
        }
        text = &text[length..];
    }
    (rewritten, numerals)
}

/// The value and the length of the numeral that starts the text: `1_000`, `2e9`, `10^9` or `10**9`.
fn numeral(text: &str) -> Option<(Int, usize)> {
    let digits = |text: &str| {
        let length = text.find(|c: char| !c.is_ascii_digit() && c != '_').unwrap_or(text.len());
        Some((text[..length].replace('_', "").parse::<Int>().ok()?, length))
    };
    let (base, length) = digits(text).filter(|_| !text.starts_with('_'))?;
    let raised = ["e", "E", "^", "**"].into_iter().find_map(|sign| {
        let (exponent, more) = digits(text[length..].strip_prefix(sign)?)?;
        let exponent = exponent.to_u64().filter(|it| *it <= 1000 && base.bits() <= 64)? as u32;
        let value =
            if sign.eq_ignore_ascii_case("e") { &base * Int::new(10).pow(exponent) } else { base.pow(exponent) };
        Some((value, length + sign.len() + more))
    });
    raised.or(Some((base, length)))
}

/// The magnitudes of the whole numbers that the rule's statements hold, ascending.
pub(super) fn constants(rules: &Rules) -> Vec<Int> {
    Landmarks::of(rules).numbers.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_numerals_become_parameters() {
        let (text, numerals) = without_numerals("param k = 90; (a1, b) -> (a1 - 3, 10^3) if 1_000 < b < 2e3 # 77");
        assert_eq!(text, "param k = 90; (a1, b) -> (a1 - 3, numeral_0_) if numeral_0_ < b < numeral_1_ # 77");
        assert_eq!(numerals, [Int::new(1000), Int::new(2000)]);
    }
}
