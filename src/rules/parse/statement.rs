//! Statements, patterns and clauses.

use super::Parser;
use super::lexer::{Kind, QUOTES};
use crate::base::{Error, Result, Span, limits, nearest};
use crate::rules::Code;
use crate::rules::syntax::{Declaration, Expr, Form, Helper, Op, Pattern, Statement};

const KEYWORDS: [&str; 9] = ["take", "param", "let", "win", "legal", "start", "misere", "symmetric", "octal"];

impl Parser<'_> {
    pub(super) fn declaration(&mut self) -> Result<Declaration> {
        if self.peek().kind == Kind::Dotted {
            return self.code(16);
        }
        // Keywords are not reserved: `start -> start - 1` is a move.
        if self.at("(") || (self.peek().kind == Kind::Name && matches!(self.ahead(1).kind, Kind::Sign("->" | "=>"))) {
            let pattern = self.pattern()?;
            self.expect("->")?;
            let result = self.expression()?;
            return Ok(Declaration::Move(Statement { pattern, body: self.clauses(result)? }));
        }
        let keyword = self.advance();
        Ok(match self.text(keyword) {
            "take" => {
                let amount = self.expression()?;
                let result = self.node(Op::Take, vec![amount], keyword)?;
                Declaration::Move(Statement { pattern: Pattern::heap(keyword), body: self.clauses(result)? })
            }
            "param" => Declaration::Parameter(self.helper(false)?),
            "let" => Declaration::Let(self.helper(true)?),
            "win" => Declaration::Win(self.condition(keyword)?),
            "legal" => Declaration::Legal(self.condition(keyword)?),
            "start" => {
                let pattern = self.pattern()?;
                self.expect("->")?;
                Declaration::Start(Statement { pattern, body: self.expression()? })
            }
            "misere" | "misère" => Declaration::Misere,
            "symmetric" => Declaration::Symmetric,
            "octal" => self.code(8)?,
            "hexadecimal" => self.code(16)?,
            _ => return Err(self.unknown_statement(keyword)),
        })
    }

    fn unknown_statement(&self, first: Span) -> Error {
        let word = self.source.quote(first);
        let error = self.source.error(first, format!("a statement cannot start with `{word}` here"));
        if let Some(cure) = self.cure_for_prose() {
            return error.cure(cure);
        }
        let cure = match nearest(&word, KEYWORDS) {
            Some(keyword) => format!("did you mean `{keyword}`?"),
            None if self.at("=") => format!("name a constant with `let {word} = ...`, or write a move with `->`"),
            None if word == "\"" => QUOTES.into(),
            None if matches!(&*word, "remove" | "subtract") => "write `take`".into(),
            None if self.at(",") => "put a tuple's pattern in brackets: `(a, b) -> ...`".into(),
            None => "a move looks like `take {1, 3, 4}`, `n -> n // 2 if n > 0` or `0.77`".into(),
        };
        error.cure(cure)
    }

    fn code(&mut self, radix: u32) -> Result<Declaration> {
        if self.peek().kind != Kind::Dotted {
            return Err(self.unexpected("a code with one dot, such as `0.77`"));
        }
        let span = self.advance();
        Ok(Declaration::Code(Code::parse(self.source, span, radix)?, span))
    }

    pub(super) fn helper(&mut self, may_take_arguments: bool) -> Result<Helper> {
        let (span, name) = (self.peek().span, self.name()?);
        let arguments = if may_take_arguments && self.at("(") {
            let pattern = self.pattern()?;
            if pattern.form == Form::Starred {
                return Err(self
                    .source
                    .error(pattern.span, "a helper takes a tuple as one argument")
                    .cure("remove `*`"));
            }
            pattern.names
        } else {
            Vec::new()
        };
        if !self.eat("=") {
            let cure = "write `let f(x) = x + 1` or `param k = 2`; a parameter with no default needs no statement";
            return Err(self.expected("`=`").cure(cure));
        }
        Ok(Helper { name, arguments, body: self.expression()?, span })
    }

    fn condition(&mut self, keyword: Span) -> Result<Statement> {
        let pattern = if self.text(self.peek().span) == "at" {
            self.advance();
            self.pattern()?
        } else {
            Pattern::heap(keyword)
        };
        if !self.eat("if") {
            let keyword = self.text(keyword);
            let cure = format!("write `{keyword} if n == 7`, or `{keyword} at (a, b) if a < b`");
            return Err(self.expected("`if`").cure(cure));
        }
        Ok(Statement { pattern, body: self.expression()? })
    }

    fn pattern(&mut self) -> Result<Pattern> {
        let first = self.peek().span;
        let (names, form) = self.pattern_names().map_err(|error| {
            error.note("a pattern holds only names: `n`, `(a, b)` or `(*xs)`; put conditions in an `if` clause")
        })?;
        let span = first.to(self.previous().span);
        let mut distinct = std::collections::HashSet::new();
        match names.iter().find(|name| *name != "_" && !distinct.insert(*name)) {
            Some(name) => Err(self
                .source
                .error(span, format!("the name `{name}` appears twice"))
                .cure("use two names, and add a clause such as `if a == b`")),
            None => Ok(Pattern { names, form, span }),
        }
    }

    fn pattern_names(&mut self) -> Result<(Vec<String>, Form)> {
        if !self.eat("(") {
            return Ok((vec![self.name()?], Form::Single));
        }
        let (mut names, mut form) = (Vec::new(), Form::Fixed);
        if self.eat("*") {
            (names, form) = (vec![self.name()?], Form::Starred);
            self.eat(",");
        }
        while form == Form::Fixed && !self.at(")") {
            names.push(self.name()?);
            if !self.eat(",") {
                form = if names.len() == 1 { Form::Single } else { Form::Fixed };
                break;
            }
        }
        self.expect(")")?;
        Ok((names, form))
    }

    pub(super) fn at_clause(&self) -> bool {
        self.at("for") || self.at("if") || self.at("where")
    }

    /// Puts `body` under the clauses that follow, the first outermost.
    pub(super) fn clauses(&mut self, body: Expr) -> Result<Expr> {
        let mut clauses = Vec::new();
        while self.at_clause() {
            let op = if self.eat("for") {
                let pattern = self.pattern()?;
                if !self.eat("in") {
                    return Err(self.expected("`in`").cure("write `for t in 1..3`, or `for (a, b) in S`"));
                }
                Op::For(pattern)
            } else if self.eat("where") {
                let name = self.name()?;
                if !self.eat("=") {
                    return Err(self
                        .expected("`=`")
                        .cure("`where r = n % 3` names a value; a condition goes after `if`"));
                }
                Op::Where(name)
            } else {
                self.advance();
                Op::When
            };
            clauses.push((op, self.expression()?));
            if clauses.len() > limits::NESTING {
                return Err(self.too_deep());
            }
        }
        let first = body.span;
        clauses.into_iter().rev().try_fold(body, |body, (op, head)| self.node(op, vec![head, body], first))
    }
}
