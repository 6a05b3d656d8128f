//! A judge's input: whole numbers between white space, or the commas and brackets of a pasted list.

use crate::base::{Budget, Error, Result, Source, Span, limits};
use crate::commands::Text;
use crate::number::Int;
use crate::rules::{Part, grouped_digits, is_blank, one_number_or_several};

pub(super) struct Tokens<'a> {
    input: &'a Text,
    rest: &'a str,
    last: Span,
}

#[inline]
fn separates(letter: char) -> bool {
    !letter.is_ascii_digit() && (is_blank(letter) || matches!(letter, ',' | '，' | '[' | ']'))
}

impl<'a> Tokens<'a> {
    pub fn new(input: &'a Text) -> Self {
        Tokens { input, rest: input.text.trim_start_matches(separates), last: Span::default() }
    }

    pub fn is_exhausted(&self) -> bool {
        self.rest.is_empty()
    }

    /// A complaint about the last token read.
    pub fn fault(&self, problem: impl std::fmt::Display) -> Error {
        let line = self.input.text[..self.last.start].matches('\n').count() + 1;
        Source::error(&self.input.source(), self.last, format!("line {line}: {problem}"))
    }

    fn word(&mut self) -> &'a str {
        self.take(self.rest.find(separates).unwrap_or(self.rest.len()))
    }

    #[inline]
    fn take(&mut self, length: usize) -> &'a str {
        let (start, (word, rest)) = (self.input.text.len() - self.rest.len(), self.rest.split_at(length));
        (self.last, self.rest) = (Span { start, end: start + length }, rest.trim_start_matches(separates));
        word
    }

    /// A number that fits in a word and ends at a space or a line end, in one pass: nearly all of any input.
    #[inline]
    fn short_number(&mut self) -> Option<Int> {
        let (mut number, mut length, bytes) = (0, 0, self.rest.as_bytes());
        while let Some(digit @ b'0'..=b'9') = bytes.get(length).filter(|_| length < 19) {
            (number, length) = (10 * number + u64::from(digit - b'0'), length + 1);
        }
        bytes.get(length).filter(|next| next.is_ascii_whitespace())?;
        self.take(length);
        Some(number.into())
    }

    pub fn number(&mut self, what: impl std::fmt::Display) -> Result<Int> {
        if let Some(number) = self.short_number() {
            return Ok(number);
        }
        if self.is_exhausted() {
            return Err(self.fault(format!("the input ends before {what}")).cure("check that all of it was copied"));
        }
        let start = self.input.text.len() - self.rest.len();
        if let Some(length) = grouped_digits(self.rest).filter(|_| !self.input.text[..start].ends_with([',', '['])) {
            return Err(one_number_or_several(&self.input.source(), Span { start, end: start + length }));
        }
        match self.word().replacen('−', "-", 1).parse::<Int>() {
            Ok(number) if !number.is_negative() => Ok(number),
            Ok(_) => Err(self.fault(format!("{what} cannot be negative")).cure("give a number from 0 up")),
            Err(error) => {
                Err(self.fault(format!("expected {what}, but {}", error.message())).cure("write it in plain digits"))
            }
        }
    }

    /// A count of things that follow. One beyond 2^64 will meet the end of the input soon enough.
    pub fn count(&mut self, what: &str) -> Result<u64> {
        self.number(what).map(|count| count.saturating_u64())
    }

    pub fn heaps(&mut self, count: u64, budget: &Budget) -> Result<Vec<Part>> {
        let (mut heaps, most) = (Vec::new(), count.min(self.rest.len() as u64 / 2 + 1));
        if most > limits::HEAPS {
            return Err(self.fault(format!("a case has at most {} heaps", limits::HEAPS)).cure("check the count"));
        }
        budget.lease().reserve(&mut heaps, most as usize)?;
        for index in 1..=count {
            let heap = self.number(format_args!("heap {index} of {count}"))?;
            budget.spend(heap.cost())?;
            heaps.push(heap.into());
        }
        Ok(heaps)
    }

    pub fn end(&mut self) -> Result<()> {
        if self.is_exhausted() {
            return Ok(());
        }
        self.word();
        Err(self.fault("the input goes on after its last case").cure("check the counts before it"))
    }
}
