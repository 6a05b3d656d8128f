//! Formulas as text: choices and exceptions, for values and for conditions alike.

use super::Table;
use crate::base::Result;
use crate::law::Law;
use crate::law::Subject;
use crate::law::formula::FormulaLaw;
use crate::law::periodic::formula::membership;
use crate::number::{Int, IntSet};

/// More exceptions than this make a law doubtful.
const MOST_EXCEPTIONS: usize = 8;

/// A part of a formula. As a condition, the constant 0 is "lost", and so true.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::law::find) enum Text {
    Constant(i64),
    Other(String),
}

/// A condition and its opposite.
#[derive(Clone, Debug)]
pub(in crate::law::find) struct Test {
    pub yes: String,
    pub no: String,
}

impl Test {
    pub fn equal(left: &str, right: impl std::fmt::Display) -> Test {
        Test { yes: format!("{left} == {right}"), no: format!("{left} != {right}") }
    }

    /// For a number from 0 up.
    pub fn below(left: &str, right: usize) -> Test {
        if right == 1 {
            return Test::equal(left, 0);
        }
        Test { yes: format!("{left} < {right}"), no: format!("{left} >= {right}") }
    }

    pub fn member(left: &str, set: &IntSet) -> Test {
        Test { yes: membership(left, set, true), no: membership(left, set, false) }
    }

    pub fn negated(self) -> Test {
        Test { yes: self.no, no: self.yes }
    }
}

/// The text in brackets, if any of these words stands in it outside all brackets.
pub(in crate::law::find) fn bracketed_for(words: &[&str], text: &str) -> String {
    let mut depth = 0;
    let outside = |letter: &char| {
        depth += i32::from("([{".contains(*letter)) - i32::from(")]}".contains(*letter));
        depth == 0
    };
    let outside: String = text.chars().filter(outside).collect();
    if words.iter().any(|word| outside.contains(word)) { format!("({text})") } else { text.into() }
}

/// Fit to be an operand of anything.
pub(in crate::law::find) fn atom(text: &str) -> String {
    bracketed_for(&[" ", "*", "^"], text)
}

/// A sum of multiples of terms; the empty term is 1.
pub(in crate::law::find) fn sum(terms: &[(Int, &str)]) -> String {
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
            (false, size) => format!("{size}*{}", bracketed_for(&[" "], term)),
        };
    }
    if text.is_empty() { "0".into() } else { text }
}

impl Text {
    pub fn written(&self, subject: Subject, variable: &str) -> String {
        match (self, subject) {
            (Text::Other(text), _) => text.clone(),
            (Text::Constant(value), Subject::Values) => value.to_string(),
            (Text::Constant(value), Subject::Losing) => {
                format!("{variable} {} 0", if *value == 0 { ">=" } else { "<" })
            }
        }
    }

    /// This where the test holds, and `otherwise` elsewhere.
    pub fn or_else(self, test: &Test, otherwise: Text, subject: Subject) -> Text {
        let both = |a: &str, b: &str| [a, b].map(|it| bracketed_for(&[" if ", " or "], it)).join(" and ");
        let either = |a: &str, b: &str| [a, b].map(|it| bracketed_for(&[" if "], it)).join(" or ");
        Text::Other(match (subject, &self, &otherwise) {
            _ if self == otherwise => return self,
            (Subject::Losing, Text::Constant(0), Text::Constant(_)) => test.yes.clone(),
            (Subject::Losing, Text::Constant(_), Text::Constant(_)) => test.no.clone(),
            (Subject::Losing, Text::Constant(0), Text::Other(rest)) => either(&test.yes, rest),
            (Subject::Losing, Text::Constant(_), Text::Other(rest)) => both(&test.no, rest),
            (Subject::Losing, Text::Other(first), Text::Constant(0)) => either(&test.no, first),
            (Subject::Losing, Text::Other(first), Text::Constant(_)) => both(&test.yes, first),
            _ => {
                let first = bracketed_for(&[" if "], &self.written(subject, ""));
                format!("{first} if {} else {}", test.yes, otherwise.written(subject, ""))
            }
        })
    }

    /// One text for each remainder of a term, with equal ones together and the commonest last.
    pub fn by_remainder(texts: &[Text], term: &str, subject: Subject) -> Text {
        let mut groups: Vec<(&Text, Vec<Int>)> = Vec::new();
        for (remainder, text) in texts.iter().enumerate() {
            match groups.iter_mut().find(|(known, _)| *known == text) {
                Some((_, remainders)) => remainders.push(Int::from_usize(remainder)),
                None => groups.push((text, vec![Int::from_usize(remainder)])),
            }
        }
        groups.sort_by_key(|(_, remainders)| remainders.len());
        let (last, remainder) =
            (groups.pop().map_or(Text::Constant(0), |(it, _)| it.clone()), format!("{term} % {}", texts.len()));
        groups.into_iter().rev().fold(last, |otherwise, (text, remainders)| {
            text.clone().or_else(&Test::member(&remainder, &remainders.into_iter().collect()), otherwise, subject)
        })
    }
}

impl Table<'_> {
    /// The formula, after the small heaps at which it fails, if they are few. `helpers` go first.
    pub(super) fn mended(&self, helpers: &str, general: Text) -> Result<Option<String>> {
        let text = format!("{helpers}{}", general.written(self.subject, self.variable));
        let (mut law, mut exceptions) =
            (FormulaLaw::of_text(&text, self.rules, self.subject, self.budget)?, Vec::new());
        for heap in (0..self.settled()).filter(|heap| self.at(*heap).is_some()) {
            let value = match law.value_as_typed(&Int::from_usize(heap).into()) {
                Err(error) if error.is_bad_input() => None,
                value => value?.and_then(|value| value.cell()),
            };
            exceptions.extend((value != self.at(heap)).then_some(heap));
        }
        Ok(self.after_exceptions(&exceptions, general).map(|text| format!("{helpers}{text}")))
    }

    pub(super) fn after_exceptions(&self, exceptions: &[usize], general: Text) -> Option<String> {
        let (n, subject, end) = (self.variable, self.subject, exceptions.last().map_or(0, |last| last + 1));
        if exceptions.len() > MOST_EXCEPTIONS || !self.ends_exceptions(exceptions.iter().copied()) {
            return None;
        }
        let mut values: Vec<i64> = exceptions.iter().filter_map(|heap| self.at(*heap)).collect();
        values.sort_unstable();
        values.dedup();
        let text = if values.len() > 2 && end <= 2 * exceptions.len() {
            let first: Vec<String> = (0..end).map(|heap| self.at(heap).unwrap_or(0).to_string()).collect();
            Text::Other(format!("({})[{n}]", first.join(", "))).or_else(&Test::below(n, end), general, subject)
        } else {
            values.into_iter().rev().fold(general, |otherwise, value| {
                let heaps = exceptions.iter().filter(|heap| self.at(**heap) == Some(value));
                Text::Constant(value).or_else(
                    &Test::member(n, &heaps.map(|it| Int::from_usize(*it)).collect()),
                    otherwise,
                    subject,
                )
            })
        };
        Some(text.written(subject, n))
    }
}
