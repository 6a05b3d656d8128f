//! Choices between formulas as text, for values and for conditions alike.

use crate::law::Subject;
use crate::law::notation::{bracketed_for, membership};
use crate::number::{Int, IntSet};

/// A part of a formula. As a condition, the constant 0 is "lost", and so true.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Text {
    Constant(i64),
    Other(String),
}

/// A condition and its opposite.
#[derive(Clone, Debug)]
pub(super) struct Test {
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
