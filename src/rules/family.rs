//! A rule whose parameters can be varied.

use super::{Rules, Setting, Value, check, parse};
use crate::base::{Budget, Result, Source};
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
