//! A law's formula on machine words.

use super::machine::{Exit, Machine};
use super::program::LONGEST_LIST;
use super::{Sink, Words, lower};
use crate::base::{Budget, Result};
use crate::number::Int;
use crate::rules::syntax::{Pattern, Statement};
use crate::rules::{Evaluator, Flow, Formula, Found, Halt, Position, Value};

/// The formula is lowered as the one move of a rule, and its value is the heap that this move leaves.
pub(crate) struct CompiledFormula {
    pub formula: Formula,
    machine: Option<Machine>,
    words: Vec<i64>,
}

/// A negative value leaves no heap, and is then the plain evaluator's to find.
#[derive(Default)]
struct Outcome {
    heap: Option<i64>,
}

impl CompiledFormula {
    /// `pattern` is the one that the formula was checked for.
    pub fn new(formula: Formula, pattern: &Pattern) -> CompiledFormula {
        let statement = Statement { pattern: pattern.clone(), body: formula.body().clone() };
        let machine = lower::number(&statement, &formula.rules).map(Machine::new);
        CompiledFormula { formula, machine, words: Vec::new() }
    }

    /// As [`Formula::at`].
    pub fn at(&mut self, position: &Position, budget: &Budget) -> Result<Value> {
        let evaluator = Evaluator::new(&self.formula.rules, budget);
        if let Some(machine) = &mut self.machine
            && position.length().is_none_or(|length| length <= LONGEST_LIST)
            && let Some(words) = Words::of(position, &mut self.words)
        {
            let mut outcome = Outcome::default();
            budget.spend(12 + words.length().unwrap_or(0) as u64)?;
            match (machine.run(words, &evaluator, &mut outcome), outcome.heap) {
                (Ok(_), Some(heap)) => return Ok(Value::Int(Int::new(heap))),
                (Err(Exit::Halt(Halt::Failed(error))), _) => return Err(error),
                _ => {}
            }
        }
        self.formula.at(position, &evaluator)
    }
}

impl Sink for Outcome {
    fn found(&mut self, _: Found) -> Flow {
        Err(Halt::Stop)
    }

    fn heaps(&mut self, heap: i64, _: i64) -> Flow {
        self.heap = Some(heap);
        Ok(())
    }
}
