//! `or`, `and`, `|` and `&`, where a choice of moves was meant.

use super::kinds::Kind;
use super::{Reader, Use};
use crate::base::Error;
use crate::rules::syntax::{Binary, Comparison, Expr, Op, Written};

impl Reader<'_> {
    /// `take 2 or 3`, `n -> n-1 or n-2`, `take 2 and n > 5`.
    pub(super) fn logic_as_choice(&self, expr: &Expr, usage: Use) -> Option<Error> {
        let (first, rest) = expr.args.split_first()?;
        if expr.args.iter().all(is_condition) {
            return None;
        }
        let operands: Vec<&Expr> = expr.args.iter().collect();
        let cure = if expr.args.iter().any(is_condition) {
            "put a condition after `if`, as in `take 2 if n > 5`".into()
        } else if let (Use::Result, Some(choices)) = (usage, self.amounts_taken_from(first, rest.iter())) {
            format!("for a choice write `{choices}`")
        } else if usage == Use::Result && expr.op == Op::And {
            format!("to leave both write `[{0}]`; for a choice write `{{{0}}}`", self.listed(&operands))
        } else {
            format!("for a choice write `{{{}}}`", self.listed(&operands))
        };
        let word = if expr.op == Op::Or { "or" } else { "and" };
        Some(self.source.error(expr.span, format!("`{word}` joins conditions, so this is only 1 or 0")).cure(cure))
    }

    /// `n == 3 or 5`, `n - (1 or 2)`.
    pub(super) fn number_as_condition(&self, expr: &Expr) -> Option<Error> {
        let (first, rest) = expr.args.split_first()?;
        let number = rest.iter().find(|operand| operand.as_int().is_some())?;
        let cure = match first.parts() {
            (Op::Compare(signs), [left, right]) if matches!(signs[..], [Comparison::Equal | Comparison::Unequal]) => {
                let members: Vec<&Expr> =
                    [right].into_iter().chain(rest.iter().filter(|it| !is_condition(it))).collect();
                let sign = if signs[0] == Comparison::Equal { "in" } else { "not in" };
                format!("write `{} {sign} {{{}}}`", self.source.quote(left.span), self.listed(&members))
            }
            _ if is_condition(first) => "write each comparison in full, as in `n > 3 and n < 9`".into(),
            _ => "for a choice of amounts write a loop, as in `n -> n - t for t in {1, 2}`".into(),
        };
        let message = format!(
            "`{}` stands here as a condition, which is the same at every position",
            self.source.quote(number.span)
        );
        Some(self.source.error(expr.span, message).cure(cure))
    }

    /// `n -> n-1 | n-2`, `n -> n - 1|2`, `(a, b) -> (a-1, b) | (a, b-1)`; but not `n -> n | n+1` or `n -> n//2 | 1`.
    pub(super) fn bars_between_results(&self, expr: &Expr) -> Option<Error> {
        let operands = operands(expr);
        let is_result = |operand: &&Expr| match operand.parts() {
            (Op::Tuple | Op::Sum, _) => true,
            (Op::Written(Written::Brackets), [inner]) => {
                inner.op == Op::Binary(Binary::Subtract) && self.is_arithmetic(inner)
            }
            _ => self.is_arithmetic(operand) || operand.as_int().is_some_and(|number| number.is_zero()),
        };
        let choices = match self.amounts_taken_from(operands[0], operands[1..].iter().copied()) {
            Some(choices) => choices,
            None if operands.iter().all(is_result) => format!("{{{}}}", self.listed(&operands)),
            None => return None,
        };
        Some(self.bits_as_choice(expr, &choices))
    }

    /// `take 1|2|4`, `take 1 & 2`, `take 1 | n//2`; but not `take n & -n`.
    pub(super) fn bits_between_amounts(&self, expr: &Expr) -> Option<Error> {
        let operands = operands(expr);
        let is_bar = expr.op == Op::Binary(Binary::Or);
        let is_amount = |operand: &&Expr| {
            matches!(self.scope.kind(operand), Kind::Constant(_)) || (is_bar && self.is_arithmetic(operand))
        };
        operands.iter().all(is_amount).then(|| self.bits_as_choice(expr, &format!("{{{}}}", self.listed(&operands))))
    }

    /// The right side of `n - (1|2)` or of `n % 4 == 1|2`.
    pub(super) fn bars_between_numbers(&self, expr: &Expr) -> Option<Error> {
        let expr = unbracketed(expr);
        let operands = operands(expr);
        if expr.op != Op::Binary(Binary::Or) || operands.iter().any(|operand| operand.as_int().is_none()) {
            return None;
        }
        let error = self.source.error(expr.span, "`|` joins the bits of numbers, so this is one number");
        Some(error.cure(format!("for a choice write `for t in {{{0}}}`, or `x in {{{0}}}`", self.listed(&operands))))
    }

    fn bits_as_choice(&self, expr: &Expr, choices: &str) -> Error {
        let sign = if expr.op == Op::Binary(Binary::Or) { '|' } else { '&' };
        let error = self.source.error(expr.span, format!("`{sign}` joins the bits of numbers, and offers no choice"));
        let error = error.note(format!("if you do mean bits, use a helper: `let bits(x, y) = x {sign} y`"));
        error.cure(format!("for a choice write `{choices}`"))
    }

    /// The moves that are meant by `n - 1` and then plain numbers, as in `n - 1 or 2`.
    fn amounts_taken_from<'e>(&self, first: &'e Expr, rest: impl Iterator<Item = &'e Expr>) -> Option<String> {
        let (Op::Binary(Binary::Subtract), [heap, amount]) = first.parts() else { return None };
        let amounts: Vec<&Expr> = [amount].into_iter().chain(rest).collect();
        let are_plain = amounts.iter().all(|amount| amount.as_int().is_some_and(|number| !number.is_zero()));
        are_plain.then(|| format!("{} - t for t in {{{}}}", self.source.quote(heap.span), self.listed(&amounts)))
    }

    /// A sum, a difference, a product or a quotient of numbers, in no brackets.
    fn is_arithmetic(&self, expr: &Expr) -> bool {
        use Binary::{Add, Divide, FloorDivide, Multiply, Subtract};
        matches!(expr.op, Op::Binary(Add | Subtract | Multiply | Divide | FloorDivide))
            && self.scope.kind(expr).is_number()
    }
}

fn unbracketed(expr: &Expr) -> &Expr {
    match expr.parts() {
        (Op::Written(Written::Brackets), [inner]) => unbracketed(inner),
        _ => expr,
    }
}

fn is_condition(expr: &Expr) -> bool {
    match unbracketed(expr).parts() {
        (Op::Or | Op::And, operands) => operands.iter().any(is_condition),
        (Op::Written(Written::Call(name)), _) => matches!(name.as_str(), "prime" | "any" | "all"),
        (op, _) => matches!(op, Op::Compare(_) | Op::Not),
    }
}

/// The a, b and c of `a | b | c`, or of a chain of any other one operator.
fn operands(chain: &Expr) -> Vec<&Expr> {
    chain.args.iter().flat_map(|arg| if arg.op == chain.op { operands(arg) } else { vec![arg] }).collect()
}
