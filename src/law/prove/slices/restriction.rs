//! A rule on tuples of which only one coordinate ever changes, as a rule on heaps.

use crate::base::{Budget, Result};
use crate::number::Int;
use crate::rules::syntax::{Binary, Expr, Form, Op, Pattern, Statement};
use crate::rules::{Rules, Value};

/// The tuples of some length, and the place of their one coordinate that moves.
#[derive(Clone, Copy)]
pub(super) struct Restriction {
    pub length: usize,
    pub place: usize,
}

impl Restriction {
    /// Only if every move from such a tuple writes out each other coordinate as it was.
    pub fn of(rules: &Rules, length: usize) -> Option<Restriction> {
        let fits = |statement: &&Statement| statement.pattern.fits(Some(length));
        let mut statements = [&rules.moves, &rules.legal, &rules.win].into_iter().flatten().filter(fits);
        if rules.symmetric
            || rules.start.iter().any(|it| fits(&it))
            || statements.any(|it| it.pattern.form != Form::Fixed)
        {
            return None;
        }
        let mut restrictions = (0..length).map(|place| Restriction { length, place });
        let moves = || rules.moves.iter().filter(fits);
        restrictions
            .find(|it| moves().next().is_some() && moves().all(|statement| it.heaps_of(&statement.body).is_some()))
    }

    /// The result, with its moving coordinate in place of each tuple.
    fn heaps_of(self, result: &Expr) -> Option<Expr> {
        let (kept, results) = match result.parts() {
            (Op::Tuple, items) if items.len() == self.length => {
                let is_in_order = |(place, item): (usize, &Expr)| match place == self.place {
                    true => {
                        !item.is_clause()
                            && !matches!(item.op, Op::Star | Op::Range { .. } | Op::Set | Op::Tuple | Op::Sum)
                    }
                    false => item.op == Op::Local(place),
                };
                return items.iter().enumerate().all(is_in_order).then(|| items[self.place].clone());
            }
            (Op::Const(Value::Sum(parts)), _) if parts.is_empty() => return Some(result.clone()),
            (Op::For(_) | Op::When | Op::Where(_) | Op::IfElse | Op::Copies, args) => args.split_at(1),
            (Op::Set | Op::Sum, items) => items.split_at(0),
            (Op::Binary(Binary::Or), sides) if sides.iter().all(|side| side.op == Op::Set) => sides.split_at(0),
            _ => return None,
        };
        let args = kept.iter().cloned().map(Some).chain(results.iter().map(|it| self.heaps_of(it)));
        Some(Expr::new(result.op.clone(), args.collect::<Option<_>>()?, result.span))
    }

    /// The rule on heaps, with the other coordinates as they are in `numbers`.
    pub fn at(self, rules: &Rules, numbers: &[Int], budget: &Budget) -> Result<Rules> {
        let restricted = |statements: &[Statement], body: &dyn Fn(&Expr) -> Option<Expr>| {
            let fitting = statements.iter().filter(|statement| statement.pattern.fits(Some(self.length)));
            let on_heaps = fitting.filter_map(|Statement { pattern, body: old }| {
                let pattern =
                    Pattern { names: vec![pattern.names[self.place].clone()], form: Form::Single, span: pattern.span };
                Some(Statement { pattern, body: self.substituted(body(old)?, numbers) })
            });
            on_heaps.collect()
        };
        let [legal, win] = [&rules.legal, &rules.win].map(|it| restricted(it, &|condition| Some(condition.clone())));
        let moves = restricted(&rules.moves, &|result| self.heaps_of(result));
        Rules { moves, legal, win, start: Vec::new(), codes: Vec::new(), ..rules.clone() }.simplified(budget)
    }

    fn substituted(self, mut expr: Expr, numbers: &[Int]) -> Expr {
        expr.op = match expr.op {
            Op::Local(index) if index == self.place => Op::Local(0),
            Op::Local(index) if index < self.length => Op::Const(Value::Int(numbers[index].clone())),
            Op::Local(index) => Op::Local(index + 1 - self.length),
            op => op,
        };
        expr.args = expr.args.into_iter().map(|arg| self.substituted(arg, numbers)).collect();
        expr
    }
}
