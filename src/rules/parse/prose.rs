//! Cures for parts of a rule that are written in English.

use super::Parser;
use super::lexer::Kind;

impl Parser<'_> {
    /// How to write the plain English that starts at about the next token.
    pub(super) fn cure_for_prose(&self) -> Option<String> {
        let rest = self.tokens[self.next.saturating_sub(1)..].iter().take(8);
        let statement = rest.take_while(|token| !matches!(token.kind, Kind::Sign(";") | Kind::LineEnd | Kind::End));
        let words: Vec<String> = statement.map(|token| self.text(token.span).to_lowercase()).collect();
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let has = |some: &[&str]| words.iter().any(|word| some.contains(word));
        Some(match words[..] {
            _ if has(&["last", "player", "whoever", "normal"]) && has(&["loses", "lose", "wins", "win", "play"]) => {
                "the last player to move wins, unless you add the statement `; misere`: then that player loses".into()
            }
            [_, "misere" | "misère", ..] | [_, ",", "misere" | "misère", ..] => "write `; misere`".into(),
            [subject, "is", ref property @ ..] => self.cure_for_property(subject, property),
            [subject, ref property @ ..] if matches!(property, ["even" | "odd" | "prime" | "divisible", ..]) => {
                self.cure_for_property(subject, property)
            }
            [divisor, "divides", number, ..] => format!("write `{number} % {divisor} == 0`"),
            ["at" | "up", "most" | "to", last, ..] => format!("write `1..{last}`"),
            ["at", "least", first, ..] => format!("write `{first}..n`"),
            [first, "to" | "through", last, ..] | ["from" | "between", first, "to" | "and", last, ..] => {
                format!("write a range as `{first}..{last}`")
            }
            ["take", ..] if self.next > 1 => "give each move a statement of its own: `take 1; take 2`".into(),
            _ => return None,
        })
    }

    /// The `n % 2 == 0` for `n is even`.
    fn cure_for_property(&self, subject: &str, property: &[&str]) -> String {
        let is_simple = matches!(self.previous().kind, Kind::Name | Kind::Number(_));
        let x = if is_simple { self.source.quote(self.previous().span) } else { format!("(…{subject}") };
        let is_denied = property.first() == Some(&"not");
        let (equals, not) = if is_denied { ("!=", "not ") } else { ("==", "") };
        let words: Vec<&str> =
            property.iter().copied().filter(|word| !["not", "a", "an", "perfect"].contains(word)).collect();
        match words[..] {
            ["even", ..] => format!("write `{x} % 2 {equals} 0`"),
            ["odd", ..] => format!("write `{x} % 2 {equals} 1`"),
            ["prime", ..] => format!("write `{not}prime({x})`"),
            [shape @ ("square" | "cube"), ..] => format!("write `{x} {not}in {shape}s`"),
            ["power", "of", base, ..] => format!("write `{x} {not}in powers({base})`"),
            ["divisible" | "multiple", _, divisor, ..] => format!("write `{x} % {divisor} {equals} 0`"),
            _ => format!("compare with `{x} {equals} …`, or write `{x} {not}in …` for a set"),
        }
    }
}
