//! Take-and-break codes, such as 0.77, and CGSuite's 0.[3] and 4!.0.

use std::fmt;

use super::expression::{name, set, sum};
use super::syntax::{Comparison, Expr, Op};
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

    /// What the moves of the code leave of the heap `n`, as written trees.
    pub(super) fn moves(&self) -> Vec<Expr> {
        let digits = self.digits.iter().enumerate();
        let moves = digits.flat_map(|(take, digit)| digit.leaves().map(move |heaps| self.leaving(heaps, take)));
        let moves: Vec<Expr> = moves.collect();
        if moves.is_empty() { vec![set([0; 0])] } else { moves }
    }

    /// The moves of one digit that leave so many heaps.
    fn leaving(&self, heaps: usize, take: usize) -> Expr {
        let [n, t, a, b] = ["n", "t", "a", "b"].map(name);
        let repeats = self.repeats(take);
        let unequal = self.digits[take].unequal;
        let rest = if repeats { &n - &t } else { &n - take };
        let is_in_step = |amount: &Expr| (amount % self.period).equals(take % self.period);
        let result = match heaps {
            0 if !repeats => return sum([]).when(n.equals(take)),
            0 if self.period == 1 => return sum([]).when(n.at_least(take)),
            0 => return sum([]).when(n.at_least(take).and(is_in_step(&n))),
            1 if !repeats => return rest.when(n.greater(take)),
            1 if self.period == 1 => return Expr::range(1, &n - take),
            1 => rest.when(t.less(&n)),
            2 => {
                let parts = sum([a.clone(), &rest - &a]);
                let parts = if unequal { parts.when((Expr::from(2) * &a).differs_from(&rest)) } else { parts };
                parts.for_each(&["a"], Expr::range(1, rest.floor_div(2)))
            }
            _ => {
                let parts = sum([a.clone(), b.clone(), &rest - &a - &b]);
                let ascend = Expr::new(Op::Compare(vec![Comparison::Less; 2]), parts.args.clone(), parts.span);
                let parts = if unequal { parts.when(ascend) } else { parts };
                let second = Expr::range(&a, (&rest - &a).floor_div(2));
                parts.for_each(&["b"], second).for_each(&["a"], Expr::range(1, rest.floor_div(3)))
            }
        };
        match self.period {
            _ if !repeats => result,
            1 => result.for_each(&["t"], Expr::range(take, n)),
            _ => result.when(is_in_step(&t)).for_each(&["t"], Expr::range(take, n)),
        }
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
