//! Take-and-break codes, such as 0.77, and CGSuite's 0.[3] and 4!.0.

use std::fmt;

use crate::base::{Result, Source, Span, limits};

/// Digit i tells what a move may leave if it takes i.
#[derive(Clone, Debug)]
pub(crate) struct Code {
    digits: Vec<Digit>,
    /// How many of the last digits repeat for ever.
    period: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Digit {
    /// Bit j lets a move leave j non-empty heaps.
    bits: u8,
    /// No two of them may be equal.
    unequal: bool,
}

impl Code {
    pub(super) fn parse(source: &Source, span: Span, radix: u32) -> Result<Code> {
        let text = &source.text[span.start..span.end];
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        if fraction.matches(char::is_alphanumeric).count() > limits::CODE_DIGITS {
            let error = source.error(span, format!("this code has more than {} digits", limits::CODE_DIGITS));
            return Err(error.cure("write the rule as moves, such as `n -> [a, n-t-a] for t in 1..k for a in 0..n-t`"));
        }
        if text == "." || !matches!(whole.trim_end_matches('!'), "" | "0" | "4" | "8" | "C" | "c") {
            let error = source.error(span, "a code has 0, 4, 8 or C before its dot, and digits after it");
            return Err(error
                .note("a move that takes nothing must split the heap")
                .cure("write it like `0.77` or `4.7`"));
        }
        let period = fraction.split_once('[').map(|(_, repeated)| repeated.matches(char::is_alphanumeric).count());
        if period.is_some_and(|period| period == 0 || !fraction.ends_with(']')) {
            let error = source.error(span, "the digits that repeat for ever go between `[` and `]`");
            return Err(error.cure("write it like `0.[3]` or `0.1[37]`"));
        }
        let mut digits = if whole.is_empty() { vec![Digit::default()] } else { Vec::new() };
        for (offset, letter) in text.char_indices().filter(|(_, letter)| !".[]".contains(*letter)) {
            let follows_digit = text[..offset].ends_with(char::is_alphanumeric);
            if let ('!', true, Some(digit)) = (letter, follows_digit, digits.last_mut()) {
                digit.unequal = true;
                continue;
            }
            let place = Span { start: span.start + offset, end: span.start + offset + letter.len_utf8() };
            let (name, range) =
                if radix == 8 { ("an octal", "0 to 7") } else { ("a hexadecimal", "0 to 9 and A to F") };
            let fault = || source.error(place, format!("`{letter}` is not {name} digit")).cure(format!("use {range}"));
            digits.push(Digit { bits: letter.to_digit(radix).ok_or_else(fault)? as u8, unequal: false });
        }
        Ok(Code { digits, period: period.unwrap_or(0) })
    }

    fn repeats(&self, take: usize) -> bool {
        take + self.period >= self.digits.len()
    }

    /// The same moves in the rule language.
    pub(super) fn as_moves(&self) -> String {
        let mut moves = Vec::new();
        for (take, digit) in self.digits.iter().enumerate() {
            let period = self.period;
            let (rest, amounts) = match (self.repeats(take), period) {
                (false, _) => (format!("(n - {take})"), String::new()),
                (true, 1) => ("(n - t)".into(), format!("for t in {take}..n")),
                (true, _) => ("(n - t)".into(), format!("for t in {take}..n if t % {period} == {}", take % period)),
            };
            moves.extend(digit.leaves().map(|heaps| match (heaps, digit.unequal) {
                (0, _) if !self.repeats(take) => format!("n -> [] if n == {take}"),
                (0, _) if period == 1 => format!("n -> [] if n >= {take}"),
                (0, _) => format!("n -> [] if n >= {take} and n % {period} == {}", take % period),
                (1, _) if !self.repeats(take) => format!("n -> {rest} if n > {take}"),
                (1, _) if period == 1 => format!("n -> 1..n - {take}"),
                (1, _) => format!("n -> {rest} {amounts} if t < n"),
                (2, false) => format!("n -> [a, {rest} - a] {amounts} for a in 1..{rest} // 2"),
                (2, true) => format!("n -> [a, {rest} - a] {amounts} for a in 1..{rest} // 2 if 2*a != {rest}"),
                (_, unequal) => format!(
                    "n -> [a, b, {rest} - a - b] {amounts} for a in 1..{rest} // 3 for b in a..({rest} - a) // 2 {}",
                    if unequal { format!("if a < b < {rest} - a - b") } else { String::new() }
                ),
            }));
        }
        if moves.is_empty() { "n -> {}".into() } else { moves.join("\n") }
    }
}

impl Digit {
    fn leaves(self) -> impl Iterator<Item = usize> {
        (0..4).filter(move |heaps| self.bits >> heaps & 1 == 1)
    }

    fn in_words(self) -> String {
        let counts: Vec<String> = self.leaves().map(|heaps| heaps.to_string()).collect();
        let heaps = if self.unequal { "unequal heaps" } else { "heaps" };
        match &counts[..] {
            [only] if only == "0" => "nothing".into(),
            [only] if only == "1" => "1 heap".into(),
            [others @ .., last] if !others.is_empty() => format!("{} or {last} {heaps}", others.join(", ")),
            _ => format!("{} {heaps}", counts.concat()),
        }
    }
}

impl fmt::Display for Digit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:X}{}", self.bits, if self.unequal { "!" } else { "" })
    }
}

/// The code, and what it says in words.
impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let written = |digits: &[Digit]| digits.iter().map(Digit::to_string).collect::<String>();
        let (once, repeated) = self.digits.split_at(self.digits.len() - self.period);
        write!(f, "{}.{}", once[0], written(&once[1..]))?;
        if !repeated.is_empty() {
            write!(f, "[{}]", written(repeated))?;
        }
        let mut moves = Vec::new();
        for (take, digit) in self.digits.iter().enumerate().filter(|(_, digit)| digit.bits != 0) {
            let amount = match (self.repeats(take), self.period) {
                (false, _) => take.to_string(),
                (true, 1) => format!("{take} or more"),
                (true, period) => format!("{take}, {}, {} and so on,", take + period, take + 2 * period),
            };
            moves.push(format!("take {amount} and leave {}", digit.in_words()));
        }
        write!(f, ": {}", if moves.is_empty() { "there is no move".into() } else { moves.join("; or ") })
    }
}
