//! Take-and-break codes, such as 0.77.

use std::fmt;

use crate::base::{Result, Source, Span, limits};

/// Bit j of digit i lets a move take i and leave j non-empty heaps.
#[derive(Clone, Debug)]
pub(crate) struct Code {
    digits: Vec<u8>,
}

impl Code {
    pub(super) fn parse(source: &Source, span: Span, radix: u32) -> Result<Code> {
        let text = &source.text[span.start..span.end];
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        if fraction.len() > limits::CODE_DIGITS {
            let error = source.error(span, format!("this code has more than {} digits", limits::CODE_DIGITS));
            return Err(error.cure("write the rule as moves, such as `n -> [a, n-t-a] for t in 1..k for a in 0..n-t`"));
        }
        if text == "." || !matches!(whole, "" | "0" | "4" | "8" | "C" | "c") {
            let error = source.error(span, "a code has 0, 4, 8 or C before its dot, and digits after it");
            return Err(error
                .note("a move that takes nothing must split the heap")
                .cure("write it like `0.77` or `4.7`"));
        }
        let mut digits = if whole.is_empty() { vec![0] } else { Vec::new() };
        for (offset, digit) in text.char_indices().filter(|(_, digit)| *digit != '.') {
            let place = Span { start: span.start + offset, end: span.start + offset + digit.len_utf8() };
            let (name, range) =
                if radix == 8 { ("an octal", "0 to 7") } else { ("a hexadecimal", "0 to 9 and A to F") };
            let fault = || source.error(place, format!("`{digit}` is not {name} digit")).cure(format!("use {range}"));
            digits.push(digit.to_digit(radix).ok_or_else(fault)? as u8);
        }
        Ok(Code { digits })
    }

    fn leaves(digit: u8) -> impl Iterator<Item = usize> {
        (0..4).filter(move |heaps| digit >> heaps & 1 == 1)
    }

    /// The same moves in the rule language.
    pub(super) fn as_moves(&self) -> String {
        let mut moves = Vec::new();
        for (take, digit) in self.digits.iter().enumerate() {
            let rest = format!("(n - {take})");
            moves.extend(Code::leaves(*digit).map(|heaps| match heaps {
                0 => format!("n -> [] if n == {take}"),
                1 => format!("n -> {rest} if n > {take}"),
                2 => format!("n -> [a, {rest} - a] for a in 1..{rest} // 2"),
                _ => format!("n -> [a, b, {rest} - a - b] for a in 1..{rest} // 3 for b in a..({rest} - a) // 2"),
            }));
        }
        if moves.is_empty() { "n -> {}".into() } else { moves.join("\n") }
    }
}

/// The code, and what it says in words.
impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fraction: String = self.digits[1..].iter().map(|digit| format!("{digit:X}")).collect();
        let mut moves = Vec::new();
        for (take, digit) in self.digits.iter().enumerate().filter(|(_, digit)| **digit != 0) {
            let counts: Vec<String> = Code::leaves(*digit).map(|heaps| heaps.to_string()).collect();
            let left = match &counts[..] {
                [only] if only == "0" => "nothing".into(),
                [only] if only == "1" => "1 heap".into(),
                [others @ .., last] if !others.is_empty() => format!("{} or {last} heaps", others.join(", ")),
                _ => format!("{} heaps", counts.concat()),
            };
            moves.push(format!("take {take} and leave {left}"));
        }
        let words = if moves.is_empty() { "there is no move".into() } else { moves.join("; or ") };
        write!(f, "{:X}.{fraction}: {words}", self.digits[0])
    }
}
