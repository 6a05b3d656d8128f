//! Tests a guessed law far from its table, by the mex condition on the moves that can be listed.
//!
//! It catches a law that is wrong in kind. It cannot see that only a phase has moved: that is the
//! job of `doubt`.

use super::{Known, Question, Subject};
use crate::base::{ErrorKind, Result};
use crate::exact::{Context, NimValue, Referee};
use crate::number::{Int, Interval};
use crate::rules::syntax::Form;
use crate::rules::{Flow, Found, Halt, Lead, Part, Position, Prefer, finished};

/// The steps for one position, and for all of them.
const STEPS: u64 = 1 << 20;
const ALL_STEPS: u64 = 1 << 24;
/// How many smaller neighbours of an asked position are tested, while the steps last.
const NEIGHBOURS: i64 = 24;
/// How many moves are tried at each end of a loop that is too wide to run.
const LOOP_ENDS: i64 = 64;
/// Beyond this many values, only those at the two ends are looked for among a range of moves.
const FEW_VALUES: usize = 16;

/// How the law fails at or near an asked position, as a clause.
pub(super) fn flaw(context: Context, known: &mut Known, question: &Question) -> Result<Option<String>> {
    let (budget, mut referee) = (context.budget(), Referee::new(context));
    let start = budget.spent();
    for typed in spots(context, question) {
        let outcome = budget.attempt(STEPS, || match context.evaluator.started(&typed)? {
            Some(position) if referee.is_legal(&position)? => flaw_at(context, known, &mut referee, &typed, &position),
            _ => Ok(None),
        });
        match outcome {
            Ok(Some(Some(flaw))) => return Ok(Some(format!("at {}, {flaw}", typed.brief()))),
            Err(error) if error.kind() == ErrorKind::OutOfMemory => {}
            // Play from the asked position itself reaches the fault, and no guess may hide it.
            Err(error) if !error.is_bad_input() || question.asked.contains(&typed) => return Err(error),
            _ if budget.spent() - start > ALL_STEPS => break,
            _ => {}
        }
    }
    Ok(None)
}

/// The asked positions, the heaps at which the rule's greatest constants may first matter, the asked
/// positions' neighbours, and heaps of several sizes on the way up to them.
fn spots(context: Context, question: &Question) -> Vec<Position> {
    let asked = &question.asked[..question.asked.len().min(FEW_VALUES)];
    let mut spots = asked.to_vec();
    for (shift, position) in
        (1..NEIGHBOURS).map(|distance| -distance).flat_map(|shift| asked.iter().map(move |it| (shift, it)))
    {
        spots.push(match position {
            Position::Heap(heap) => (heap + shift).into(),
            Position::Tuple(numbers) => {
                let moved =
                    |(place, number)| if place + 1 == numbers.len() { number + shift } else { Int::clone(number) };
                Position::Tuple(numbers.iter().enumerate().map(moved).collect())
            }
        });
    }
    if context.rules().main_pattern().form == Form::Single {
        let constants = context
            .rules()
            .numbers()
            .into_iter()
            .filter(|it| *it > NEIGHBOURS && question.top().is_none_or(|top| it <= top));
        let around =
            constants.rev().take(4).flat_map(|number| (0..4).map(move |shift| Position::Heap(&number + shift)));
        spots.splice(asked.len()..asked.len(), around);
        let sizes =
            [(2, 20), (10, 7), (3, 20), (2, 40), (10, 15), (6, 23)].map(|(base, power)| Int::new(base).pow(power));
        let below = sizes.iter().filter(|size| question.top().is_none_or(|top| *size < top));
        spots.extend(below.flat_map(|size| (-1..3).map(move |shift| Position::Heap(size + shift))));
    }
    spots.retain(|spot| spot.coordinates().iter().all(|number| *number >= question.from));
    spots
}

fn flaw_at(
    context: Context,
    known: &mut Known,
    referee: &mut Referee,
    typed: &Position,
    position: &Position,
) -> Result<Option<String>> {
    let Some(claimed) = known.law().value_as_typed(typed)?.or(known.law().value(position)?) else { return Ok(None) };
    let wins_at_once = !context.rules().win.is_empty() && referee.immediate_win(position)?.is_some();
    let value = match (claimed, wins_at_once) {
        (NimValue::Win, true) => return Ok(None),
        (NimValue::Number(value), true) if known.subject() == Subject::Losing && !value.is_zero() => return Ok(None),
        (NimValue::Number(value), false) => value,
        _ => return Ok(Some("it is wrong about whether one move wins".into())),
    };
    let (lowest, highest) = (Interval::new(Int::ZERO, &value - 1).iter(), Interval::new(Int::ZERO, &value - 1).iter());
    let mut missing: Vec<Int> = lowest.take(FEW_VALUES).chain(highest.rev().take(FEW_VALUES)).collect();
    missing.dedup();
    let mut options = Options { context, known, referee, value: &value, missing, is_complete: true, has_move: false };
    let flow = match position.as_heap().zip(context.windows).filter(|(heap, windows)| windows.at(heap).is_some()) {
        Some(_) => {
            (options.referee.moves(position)?.heaps.intervals().iter()).try_for_each(|heaps| options.range(heaps))
        }
        None => (context.rules().moves.iter()).try_for_each(|statement| {
            context.evaluator.each_lead(statement, position, &mut |lead| options.follow(lead))
        }),
    };
    if !finished(flow)? {
        return Ok(Some(format!("a move keeps the value {}", value.brief())));
    }
    Ok(match (options.is_complete, context.rules().misere && !options.has_move) {
        (true, true) => value.is_zero().then(|| "there is no move, which wins".into()),
        (true, false) => options.missing.first().map(|lower| format!("no move leaves the value {}", lower.brief())),
        (false, _) => None,
    })
}

/// Stops at a move that keeps the value.
struct Options<'o, 'a, 'k, 'r> {
    context: Context<'a>,
    known: &'o mut Known<'k>,
    referee: &'o mut Referee<'r>,
    value: &'o Int,
    /// Smaller values that no move has been seen to leave.
    missing: Vec<Int>,
    is_complete: bool,
    has_move: bool,
}

impl Options<'_, '_, '_, '_> {
    /// From a position that is only said to be won, a move may lead to another such.
    fn may_keep(&self) -> bool {
        self.known.subject() == Subject::Losing && !self.value.is_zero()
    }

    fn follow(&mut self, lead: Lead) -> Flow {
        match lead {
            Lead::Found(Found::Heaps(heaps)) => self.range(&heaps),
            Lead::Found(Found::Other(sum)) => self.sum(sum.parts()),
            Lead::Loop(wide) => {
                let (evaluator, ends) = (self.context.evaluator, self.ends(&wide.range));
                ends.into_iter().try_for_each(|it| evaluator.each_lead_at(&wide, it, &mut |lead| self.follow(lead)))
            }
        }
    }

    fn ends(&mut self, range: &Interval) -> Vec<Int> {
        if range.len() <= 2 * LOOP_ENDS {
            return range.iter().collect();
        }
        self.is_complete = false;
        range.iter().take(LOOP_ENDS as usize).chain(range.iter().rev().take(LOOP_ENDS as usize)).collect()
    }

    fn range(&mut self, heaps: &Interval) -> Flow {
        let has_inverse =
            self.context.rules().legal.is_empty() && self.known.law().value(&heaps.last.clone().into())?.is_some();
        if heaps.len() <= LOOP_ENDS || !has_inverse {
            return self.ends(heaps).into_iter().try_for_each(|heap| self.sum(&[heap.into()]));
        }
        self.has_move = true;
        if !self.may_keep() && self.known.law().end_worth(self.value, heaps, Prefer::Largest)?.is_some() {
            return Err(Halt::Stop);
        }
        for lower in std::mem::take(&mut self.missing) {
            if self.known.law().end_worth(&lower, heaps, Prefer::Largest)?.is_none() {
                self.missing.push(lower);
            }
        }
        Ok(())
    }

    fn sum(&mut self, parts: &[Part]) -> Flow {
        for part in parts {
            if !self.referee.is_legal(&part.position)? {
                return Ok(());
            }
        }
        self.has_move = true;
        let adds = self.known.subject() == Subject::Values || matches!(parts, [it] if it.copies == 1);
        // In misère play, whoever is left with nothing has won.
        let mut total = Int::new((parts.is_empty() && self.context.rules().misere).into());
        for part in parts {
            match self.known.law().value(&part.position)?.filter(|_| adds) {
                Some(NimValue::Number(value)) if part.copies.is_odd() => total ^= &value,
                Some(NimValue::Number(_)) => {}
                Some(NimValue::Win) => return Ok(()),
                None => {
                    self.is_complete = false;
                    return Ok(());
                }
            }
        }
        self.is_complete &= adds;
        self.missing.retain(|lower| *lower != total);
        if total == *self.value && !self.may_keep() { Err(Halt::Stop) } else { Ok(()) }
    }
}
