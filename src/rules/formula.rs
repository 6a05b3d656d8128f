//! A formula for a game's values, or a condition for its losing positions: what `law` prints and
//! `check` reads.

use super::syntax::{Expr, Form, Helper, Pattern};
use super::{Evaluator, Position, Rules, Value, check, parse};
use crate::base::{Budget, Result, Source};

/// An expression in the variables of a pattern, after any number of `let` statements. It may call
/// itself as `g`.
#[derive(Clone, Debug)]
pub(crate) struct Formula {
    /// Helpers and nothing else. The last is the formula itself, with one argument for each variable.
    pub rules: Rules,
    pub form: Form,
}

impl Formula {
    /// The name by which a formula calls itself.
    pub const NAME: &str = "g";

    /// Reads a formula in the variables and the constants of a rule.
    pub fn of(rules: &Rules, source: Source, budget: &Budget) -> Result<Formula> {
        Formula::new(source, rules.main_pattern(), &rules.constants, budget)
    }

    pub fn new(source: Source, pattern: &Pattern, constants: &[(String, Value)], budget: &Budget) -> Result<Formula> {
        let (mut helpers, body) = parse::formula(&source, budget)?;
        helpers.push(Helper { name: Formula::NAME.into(), arguments: pattern.names.clone(), span: body.span, body });
        let rules = check::formula(Rules { helpers, ..Rules::empty(source) }, pattern, constants, budget)?;
        Ok(Formula { rules, form: pattern.form })
    }

    pub fn text(&self) -> &str {
        &self.rules.source.text
    }

    /// Its index among the helpers.
    pub fn index(&self) -> usize {
        self.rules.helpers.len() - 1
    }

    pub fn body(&self) -> &Expr {
        &self.rules.helpers[self.index()].body
    }

    /// Its value at a position that fits its pattern. The evaluator must be one for `self.rules`.
    pub fn at(&self, position: &Position, evaluator: &Evaluator) -> Result<Value> {
        evaluator.call(self.index(), super::eval::scope_at(self.form, position.coordinates()))
    }
}
