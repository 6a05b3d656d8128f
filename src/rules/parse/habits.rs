//! Syntax errors, with a cure for what people type by habit from other languages and from paper.

use super::Parser;
use super::lexer::Kind;
use crate::base::{Error, Result, Span};
use crate::number::{Int, Ratio};
use crate::rules::syntax::{Binary, Expr, Op};

impl Parser<'_> {
    /// The bare complaint about the next token.
    pub(super) fn expected(&self, wanted: &str) -> Error {
        let found = match self.peek().kind {
            Kind::End => "the end of the text".into(),
            Kind::LineEnd => "the end of the line".into(),
            _ => format!("`{}`", self.source.quote(self.peek().span)),
        };
        self.source.error(self.peek().span, format!("expected {wanted}, found {found}"))
    }

    /// The complaint about a token that follows something complete.
    pub(super) fn unexpected(&self, wanted: &str) -> Error {
        let (before, next) = (self.previous().span, self.peek().span);
        let after_operand = matches!(self.previous().kind, Kind::Number(_) | Kind::Name | Kind::Sign(")" | "]" | "}"));
        let cure = match self.peek().kind {
            Kind::Name | Kind::Number(_) | Kind::Sign("(") if after_operand && self.touches() => {
                let (left, right) = (self.source.quote(before), self.source.quote(next));
                let error = self.source.error(before.to(next), "a product needs its `*`");
                return error.cure(format!("write `{left}*{right}`"));
            }
            Kind::Dotted => return self.decimal(),
            Kind::Sign("=") => "write `==` to compare; `=` only names a value, after `let`, `param` or `where`",
            Kind::Sign("=>") => "write `->` for a move, or `>=` to compare",
            Kind::Sign(",") => "put alternatives in braces, `{1, 3, 4}`, and a tuple in round brackets, `(a, b)`",
            Kind::Sign("of") => "copies belong in a sum: `[3 of x]`",
            Kind::Sign("else") => "write a choice as `A if CONDITION else B`",
            Kind::Sign(":") => "a slice is `xs[i:j]`, and a range is `a..b`",
            Kind::Sign("->") => "end the statement before with `;`",
            Kind::Sign(")" | "]" | "}") => "check that the brackets match",
            Kind::Name if self.text(next) == "to" => "write a range as `1..5`",
            Kind::Name | Kind::Number(_) | Kind::Sign("(" | "{") if after_operand => {
                "put an operator, a comma or `;` between the two"
            }
            _ if wanted.starts_with("the end") => "remove this, or start a new statement with `;`",
            _ => return self.expected(wanted).cure(format!("write {wanted} here")),
        };
        self.expected(wanted).cure(cure)
    }

    pub(super) fn missing_operand(&self) -> Error {
        let cure = match self.peek().kind {
            Kind::Dotted => return self.decimal(),
            Kind::Sign(":") => "a slice has no step; `reversed(xs)` turns a tuple round",
            Kind::Sign("not") => "put the `not` and its operand in brackets",
            Kind::Sign("=") => "the comparisons are `==`, `!=`, `<`, `<=`, `>` and `>=`",
            Kind::LineEnd => "to go on in the next line, open a bracket, or start it with `for`, `if` or `where`",
            _ if matches!(self.previous().kind, Kind::Sign(".." | "..<")) => "a range needs both ends, as in `1..n`",
            _ => "write a number, a name or a bracket here",
        };
        self.expected("a value").cure(cure)
    }

    fn decimal(&self) -> Error {
        let span = self.peek().span;
        let (whole, fraction) = self.text(span).split_once('.').unwrap_or_default();
        let cure = match format!("{whole}{fraction}").parse::<Int>() {
            Ok(_) if whole.is_empty() && self.previous().kind == Kind::Sign("..") => "a range has two dots".into(),
            Ok(digits) if fraction.len() < 20 => {
                let ratio = Ratio::new(&digits, &Int::new(10).pow(fraction.len() as u32));
                let exact = if *ratio.denominator() == 1 { ratio.numerator().brief() } else { ratio.to_string() };
                format!("write `{exact}`; a code such as `0.77` is a statement of its own")
            }
            _ => "write a whole number such as `15e17`, a fraction such as `1/2`, or a range with two dots".into(),
        };
        self.source.error(span, "a lone dot cannot stand in an expression: arithmetic is exact").cure(cure)
    }

    /// `n--`, `n++` and `n -= 1`, at an operator after `left`.
    pub(super) fn refuse_step_operator(&self, left: &Expr) -> Result<()> {
        let (first, second) = (self.peek(), self.ahead(1));
        let Kind::Sign(sign @ ("+" | "-")) = first.kind else { return Ok(()) };
        let has_operand = matches!(self.ahead(2).kind, Kind::Number(_) | Kind::Name | Kind::Sign("("));
        let doubled = second.kind == first.kind && (sign == "+" || !has_operand);
        if first.span.end != second.span.start || !(doubled || second.kind == Kind::Sign("=")) {
            return Ok(());
        }
        let span = first.span.to(second.span);
        let error = self.source.error(span, format!("there is no `{}`: nothing is changed in place", self.text(span)));
        Err(error.cure(format!("write the new value, as in `{} {sign} 1`", self.source.quote(left.span))))
    }

    /// `1..2 | 4` would be `1..6`, which nobody means.
    pub(super) fn refuse_bits_in_bound(&self, bound: &Expr) -> Result<()> {
        match bound.op {
            Op::Binary(Binary::Xor) => bound.args.iter().try_for_each(|arg| self.refuse_bits_in_bound(arg)),
            Op::Binary(Binary::Or | Binary::And) => Err(self
                .source
                .error(bound.span, "`|` or `&` in a bound of a range is ambiguous")
                .cure("for a union write `{1..2, 4}`; for bits put the bound in brackets")),
            _ => Ok(()),
        }
    }

    /// `1,000` in a list may be one number or two.
    pub(super) fn refuse_grouped_digits(&self) -> Result<()> {
        if self.touches() && self.previous().kind == Kind::Sign(",") {
            return Ok(());
        }
        let start = self.peek().span.start;
        let word = self.source.text[start..].split(char::is_whitespace).next().unwrap_or_default();
        let is_group = |group: &str, shortest| (shortest..=3).contains(&group.len()) && group.parse::<u16>().is_ok();
        match word.trim_end_matches(',').split_once(',') {
            Some((first, rest)) if is_group(first, 1) && rest.split(',').all(|group| is_group(group, 3)) => {
                Err(self.one_number_or_several(Span { start, end: start + word.len() }))
            }
            _ => Ok(()),
        }
    }

    /// In brackets commas separate, but the `000` of `{1,000}` is surely no number of its own.
    pub(super) fn refuse_thousands(&self) -> Result<()> {
        let span = self.peek().span;
        let is_group = span.end - span.start == 3 && self.text(span).starts_with('0');
        if is_group && self.touches() && self.previous().kind == Kind::Sign(",") {
            return Err(self.one_number_or_several(self.previous().span.to(span)));
        }
        Ok(())
    }

    fn one_number_or_several(&self, span: Span) -> Error {
        let error = self.source.error(span, "this may be one number or several");
        error.cure("leave the commas out of one number, or put a space after each")
    }
}
