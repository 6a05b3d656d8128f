//! A rule whose parameters can be varied.

use super::syntax::{Expr, Op, Written};
use super::{Rules, Setting, Value, check, parse, typed};
use crate::base::{Budget, Result, Source, Span};
use crate::number::Int;

/// A rule with some parameters left open. Each stands for a whole number.
#[derive(Clone, Debug)]
pub(crate) struct Family {
    source: Source,
    /// The parameters that stay as they are.
    setting: Setting,
    pub names: Vec<String>,
}

impl Family {
    /// The rule with the parameters open that have neither a value nor a default. There may be none.
    pub fn unbound(source: Source, setting: Setting, budget: &Budget) -> Result<Family> {
        let names = check::unbound(&source, parse::rule(&source, budget)?, &setting, budget)?;
        Ok(Family { source, setting, names })
    }

    /// The rule with those parameters open whose values pass `is_open`, and their values in it.
    pub fn around(rules: &Rules, is_open: impl Fn(&Int) -> bool) -> (Family, Vec<Int>) {
        let (mut names, mut values) = (Vec::new(), Vec::new());
        let mut setting = Setting { parameters: Vec::new(), misere: rules.misere };
        for (name, value) in &rules.constants[..rules.parameters] {
            match value {
                Value::Int(number) if is_open(number) => {
                    names.push(name.clone());
                    values.push(number.clone());
                }
                _ => setting.parameters.push((name.clone(), value.clone())),
            }
        }
        (Family { source: rules.source.clone(), setting, names }, values)
    }

    /// The rule with a parameter in place of each constant in its text that passes `is_open`, and
    /// their values. Its own parameters stay as they are.
    pub fn of_constants(rules: &Rules, is_open: impl Fn(&Int) -> bool, budget: &Budget) -> Result<(Family, Vec<Int>)> {
        let (mut family, mut values) = Family::around(rules, |_| false);
        let (mut constants, mut text, mut copied) = (Vec::new(), String::new(), 0);
        for declaration in parse::rule(&rules.source, budget)? {
            declaration.body().into_iter().for_each(|body| gather_constants(body, &mut constants));
        }
        let stem = (1..)
            .map(|count| "k".repeat(count))
            .find(|stem| !rules.source.text.contains(&format!("{stem}1")))
            .unwrap_or_default();
        constants.sort_by_key(|span| span.start);
        for Span { start, end } in constants {
            let number = typed::value(&Source::new(None, &format!("({})", &rules.source.text[start..end])), budget);
            let Some(number) = number.as_ref().ok().and_then(|it| it.int().ok()).filter(|it| is_open(it)) else {
                continue;
            };
            if !values.contains(number) {
                values.push(number.clone());
                family.names.push(format!("{stem}{}", values.len()));
            }
            let place = values.iter().position(|value| value == number).unwrap_or(0);
            text += &format!("{} {} ", &rules.source.text[copied..start], family.names[place]);
            copied = end;
        }
        family.source = Source::new(None, &(text + &rules.source.text[copied..]));
        Ok((family, values))
    }

    /// The same family, with one more parameter open.
    pub fn opening(mut self, name: &str) -> Family {
        self.setting.parameters.retain(|(known, _)| known != name);
        self.names.extend((!self.names.iter().any(|known| known == name)).then(|| name.into()));
        self
    }

    /// The rule with its open parameters as they are written. It can be read, but not played.
    pub fn open_rules(&self, budget: &Budget) -> Result<Rules> {
        check::open(self.source.clone(), &self.setting, &self.names, budget)
    }

    /// The rule at some values, for what does not depend on them, such as its patterns.
    pub fn some_member(&self, budget: &Budget) -> Result<Rules> {
        self.at(&vec![Int::new(3); self.names.len()], budget)
    }

    /// The rule with a value for each open parameter.
    pub fn at(&self, values: &[Int], budget: &Budget) -> Result<Rules> {
        let mut setting = self.setting.clone();
        setting.parameters.extend(self.names.iter().cloned().zip(values.iter().cloned().map(Value::Int)));
        Rules::new(self.source.clone(), &setting, budget)
    }
}

/// The places of the greatest parts of a parsed tree that are arithmetic on numbers alone.
fn gather_constants(expr: &Expr, places: &mut Vec<Span>) {
    let is_arithmetic = |op: &Op| {
        matches!(op, Op::Const(Value::Int(_)) | Op::Binary(_) | Op::Written(Written::Caret | Written::Brackets))
    };
    match expr.any(&|inner| !is_arithmetic(&inner.op)) {
        true => expr.args.iter().for_each(|arg| gather_constants(arg, places)),
        false => places.push(expr.span),
    }
}
