//! What users type outside a rule: positions, parameters and numbers, all constant expressions.

use super::syntax::{Expr, Op};
use super::value::Collector;
use super::{Evaluator, Part, Rules, Set, Value, cells, check, parse, slips};
use crate::base::{Budget, Error, Result, Source, Span};
use crate::number::Int;

/// The parts in a list of positions and sums, in the order typed.
pub(crate) fn parts(source: &Source, budget: &Budget) -> Result<Vec<Part>> {
    cells::refuse_error_cells(source)?;
    // A few heaps may well be typed two to a line.
    cells::refuse_indexed_rows(source, 4)?;
    let (mut parts, mut lease) = (Vec::new(), budget.lease());
    each_item(source, budget, |item, evaluator| {
        let is_sum = matches!(item.op, Op::Sum);
        let values = if is_sum {
            evaluator.parts(&item.args, &mut Vec::new())
        } else {
            evaluator.closed(item, 0).map(|value| vec![(value, Int::ONE)])
        };
        for (value, copies) in values.map_err(|error| error.at(source, item.span))? {
            let part = part(&value, copies).map_err(|error| error.at(source, item.span))?;
            lease.push(&mut parts, part)?;
        }
        Ok(())
    })?;
    Ok(parts)
}

fn part(value: &Value, copies: Int) -> Result<Part> {
    if copies.is_negative() || value.holds_a_negative() {
        return Err(Error::input("a position cannot hold a negative number").cure("heaps count from 0 up"));
    }
    let cure = if value.is_set() { "for one heap of each size, write a sum: `[20..30]`" } else { "give whole numbers" };
    Ok(Part::new(value.position().map_err(|error| error.cure(cure))?, copies))
}

/// The value of a rule's parameter. One number that ends its line, as in a file, is a set if the rule needs one.
pub(crate) fn parameter(rule: &Source, name: &str, text: &Source, budget: &Budget) -> Result<Value> {
    let value = value(text, budget)?;
    if value.is_number() && text.text.ends_with('\n') && slips::is_used_as_set(rule, name, budget)? {
        return Ok(Set::of([value]).into());
    }
    Ok(value)
}

/// Refuses a parameter's text if it would be read as other numbers than were meant.
pub(crate) fn refuse_misread(text: &Source) -> Result<()> {
    cells::refuse_error_cells(text)?;
    cells::refuse_indexed_rows(text, 2)
}

/// One value; a list of several stands for their set.
pub(crate) fn value(source: &Source, budget: &Budget) -> Result<Value> {
    let (mut values, mut lease) = (Vec::new(), budget.lease());
    each_item(source, budget, |item, evaluator| {
        // Outside a rule, `[1, 3, 4]` can only be a list.
        let value = match item.op {
            Op::Sum => evaluator.closed(&Expr { op: Op::Set, ..refuse_copies(item, source)?.clone() }, 0)?,
            _ => evaluator.closed(item, 0)?,
        };
        lease.push(&mut values, value)
    })?;
    match values.len() {
        0 => Err(Error::input(format!("{} has no value", source.origin.as_deref().unwrap_or("the text")))
            .cure("give a number such as `10^18`, or a set such as `{1, 3, 4}`")),
        1 => Ok(values.swap_remove(0)),
        _ => {
            let mut set = Collector::new(budget);
            values.into_iter().try_for_each(|value| set.push(value))?;
            set.into_set()
        }
    }
}

fn refuse_copies<'a>(list: &'a Expr, source: &Source) -> Result<&'a Expr> {
    match list.find(&|expr| matches!(expr.op, Op::Copies)) {
        Some(copies) => Err(source.error(copies.span, "a set has no copies").cure("write each member once")),
        None => Ok(list),
    }
}

/// One whole number from 0 up.
pub(crate) fn natural(source: &Source, budget: &Budget) -> Result<Int> {
    match value(source, budget)? {
        Value::Int(number) if !number.is_negative() => Ok(number),
        other => Err(other
            .mismatch("a whole number from 0 up")
            .at(source, Span { start: 0, end: source.text.len() })
            .cure("write it like `1000`, `1e6` or `10^18`")),
    }
}

fn each_item(source: &Source, budget: &Budget, mut visit: impl FnMut(&Expr, &Evaluator) -> Result<()>) -> Result<()> {
    let rules = Rules::empty(source.clone());
    let evaluator = Evaluator::new(&rules, budget);
    parse::list(source, budget, |mut item| {
        check::constant(source, &mut item)?;
        visit(&item, &evaluator)?;
        // An answer's evidence covers the rule, not the arithmetic of its input.
        if evaluator.in_doubt() {
            let error = source.error(item.span, "this rests on a probable prime above 2^64");
            return Err(error.cure("type the number itself"));
        }
        Ok(())
    })
}
