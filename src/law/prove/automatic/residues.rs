//! The winning move of each residue class of a periodic law, for `law --explain`.
//!
//! A move is taken from one heap of the class. Either all that it leaves is fixed, or its greatest part
//! grows with the heap, which keeps that part's value. Automata then decide that the whole class has it.

use std::rc::Rc;

use super::arena::{Arena, orders};
use super::learn::numerations;
use super::model::{Model, Piece, SPARE};
use super::moves::Options;
use super::within_reach;
use crate::automata::{Claim, Linear};
use crate::base::Result;
use crate::exact::NimValue;
use crate::law::{Known, Step, Stretch, Subject};
use crate::number::{Int, Interval};
use crate::rules::{Evaluator, Position, Sum};

/// Longer periods make too many cases to read.
const LONGEST: i64 = 40;
/// How far beyond the preperiod the moves are sampled, how many of a heap's are tried, and the steps for it all.
const MARGIN: i64 = 64;
const TRIED: usize = 16;
const STEPS: u64 = 1 << 27;

/// The step that gives the moves, if the law is proved, has a short period, and each class has one move.
pub(crate) fn winning_moves_by_residue<'r>(evaluator: &'r Evaluator<'r>, known: &mut Known) -> Result<Option<Step>> {
    let is_short = |cycle: &Stretch| cycle.period <= LONGEST && cycle.saltus.is_zero();
    let Some(cycle) = known.law().least_periodicity().filter(is_short) else { return Ok(None) };
    if !known.is_proved_for_all() || !evaluator.rules.start.is_empty() {
        return Ok(None);
    }
    let found = evaluator.budget.attempt(STEPS, || step(evaluator, known, &cycle));
    Ok(within_reach(found)?.ok().flatten().flatten())
}

/// A move from every heap n of a class: it leaves these heaps, and perhaps n less an amount.
struct Pattern {
    fixed: Vec<Int>,
    amount: Option<Int>,
}

fn step<'r>(evaluator: &'r Evaluator<'r>, known: &mut Known, cycle: &Stretch) -> Result<Option<Step>> {
    let model = Rc::new(Model::with_wins(evaluator, &[None])?);
    if model.stages.len() != 1 || model.stages[0].length.is_some() || !model.stages[0].legal.is(true) {
        return Ok(None);
    }
    let arena = Arena::new(&model, numerations(&model, None)?[0], evaluator.budget);
    let options = Options::new(&arena, 0, arena.moves(0)?.to_vec())?;
    let variable = &evaluator.rules.main_pattern().names[0];
    let far = if evaluator.rules.may_split() { &cycle.first * 3 } else { cycle.first.clone() } + MARGIN;
    let mut first = cycle.first.clone();
    let mut cases: Vec<(String, Vec<Int>)> = Vec::new();
    for residue in Interval::new(Int::ZERO, &cycle.period - 1).iter() {
        let heap = far.div_ceil(&cycle.period) * &cycle.period + &residue;
        let advice = match known.law().value(&heap.clone().into())? {
            None => return Ok(None),
            Some(NimValue::Win) => "one move wins at once".into(),
            Some(NimValue::Number(value)) if value.is_zero() => "the heap is lost".into(),
            Some(_) => {
                let Some((pattern, from)) = class_move(&arena, &options, known, cycle, &heap)? else { return Ok(None) };
                first = first.max(from);
                pattern.in_words(variable)
            }
        };
        match cases.iter_mut().find(|(other, _)| *other == advice) {
            Some((_, residues)) => residues.push(residue),
            None => cases.push((advice, vec![residue])),
        }
    }
    let case = |(advice, residues): (String, Vec<Int>)| {
        let residues: Vec<String> = residues.iter().map(Int::to_string).collect();
        match &residues[..] {
            _ if cycle.period == 1 => format!("Always: {advice}."),
            [only] => format!("If `{variable} % {} == {only}`: {advice}.", cycle.period),
            _ => format!("If `{variable} % {} in {{{}}}`: {advice}.", cycle.period, residues.join(", ")),
        }
    };
    let scope = if first.is_zero() { "For every heap".into() } else { format!("From heap {} on", first.brief()) };
    let text = format!("{scope}, each move below is legal and leaves a lost position.");
    Ok(Some(Step::decided("The winning moves", text).with_cases(cases.into_iter().map(case))))
}

/// A winning move of the class of `heap`, and a bound from which on all of the class have it.
fn class_move(
    arena: &Arena,
    options: &Options,
    known: &mut Known,
    cycle: &Stretch,
    heap: &Int,
) -> Result<Option<(Pattern, Int)>> {
    let mut patterns = Vec::new();
    for sum in options.all(arena, &Position::Heap(heap.clone()), &Int::ZERO)?.iter() {
        arena.logic.budget.spend(64)?;
        let Some(mut fixed) = lost_heaps(&sum, known, arena.model.misere)? else { continue };
        patterns.push(Pattern { fixed: fixed.clone(), amount: None });
        if let Some(greatest) = fixed.pop().filter(|greatest| *greatest >= cycle.first) {
            patterns.push(Pattern { fixed, amount: Some(heap - greatest) });
        }
    }
    // Moves with few parts and small numbers read best, and are the likeliest to be there for the whole class.
    patterns.sort_by_key(|it| (it.fixed.iter().chain(&it.amount).max().cloned(), it.fixed.len()));
    let (bound, in_class) = (SPARE[0], Claim::multiple_of(&(Linear::from(0) - heap.clone()), &cycle.period));
    for pattern in patterns.into_iter().take(TRIED) {
        let keeps_value = Claim::all(pattern.amount.iter().map(|amount| Claim::at_most(&cycle.first + amount, 0)));
        let fails = in_class.clone() & !(pattern.is_move(arena)? & keeps_value);
        let fails_later = (fails & Claim::at_most(bound, 0)).about(&[bound]);
        if let Some(mut from) = arena.logic.least(&!fails_later, &[bound])? {
            return Ok(Some((pattern, from.swap_remove(0))));
        }
    }
    Ok(None)
}

/// The heaps of a sum, ascending, if the law shows it to be lost.
fn lost_heaps(sum: &Sum, known: &mut Known, misere: bool) -> Result<Option<Vec<Int>>> {
    let (mut heaps, mut total) = (Vec::new(), Int::ZERO);
    for part in sum.parts() {
        let (Some(heap), Some(NimValue::Number(value))) = (part.position.as_heap(), known.law().value(&part.position)?)
        else {
            return Ok(None);
        };
        // Outcomes do not add, unless all are losses.
        if part.copies > 3 || (known.subject() == Subject::Losing && !value.is_zero()) {
            return Ok(None);
        }
        for _ in 0..part.copies.saturating_u64() {
            total ^= &value;
            heaps.push(heap.clone());
        }
    }
    heaps.sort_unstable();
    Ok((total.is_zero() && (!misere || heaps.len() == 1)).then_some(heaps))
}

impl Pattern {
    /// The heaps that have this move.
    fn is_move(&self, arena: &Arena) -> Result<Claim> {
        let growing = self.amount.iter().map(|amount| Linear::from(0) - amount.clone());
        let wanted: Vec<Linear> = self.fixed.iter().cloned().map(Linear::from).chain(growing).collect();
        arena.some_move(0, &[], |way| {
            let copies = |part: &Piece| vec![part.vars[0]; part.copies.saturating_u64().min(5) as usize];
            let left: Vec<_> = way.parts.iter().flat_map(copies).collect();
            if left.len() != wanted.len() {
                return Claim::truth(false);
            }
            let matches =
                |order: &Vec<_>| Claim::all(order.iter().zip(&wanted).map(|(var, it)| Claim::equal(*var, it.clone())));
            Claim::any(orders(&left).iter().map(matches))
        })
    }

    fn in_words(&self, variable: &str) -> String {
        let growing = self.amount.iter().map(|amount| format!("{variable} - {}", amount.brief()));
        let heaps: Vec<String> = self.fixed.iter().map(Int::brief).chain(growing).collect();
        match (&self.amount, &heaps[..]) {
            (Some(amount), [_]) => format!("take {}", amount.brief()),
            (None, [only]) => format!("move to {only}"),
            _ => format!("leave `[{}]`", heaps.join(", ")),
        }
    }
}
