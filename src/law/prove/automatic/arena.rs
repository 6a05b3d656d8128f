//! A game's moves as automata in one numeration, and the conditions that single out its values.
//!
//! Where every play ends, G is the Grundy function exactly if at each position G has a value, no
//! move keeps it, and each smaller value is left by some move. (Two values at one position would
//! break the last two conditions, so G is single-valued too.) P is the losing set exactly if a
//! position is in P just when no move leads into P, and in misère play there is a move.
//!
//! Under `win`, a position with a move that meets the condition has no value and is not in P, and the moves
//! to it do not count.

use std::cell::OnceCell;
use std::rc::Rc;

use super::model::{Model, Move, Piece, SPARE, VALUE, numbers, slot};
use crate::automata::{Automaton, Claim, Logic, Numeration, Shape, Var, beyond};
use crate::base::{Budget, Result};
use crate::law::Subject;
use crate::number::Int;
use crate::rules::next_arrangement;

pub(super) struct Arena<'a> {
    pub model: Rc<Model>,
    pub logic: Logic<'a>,
    stages: Vec<Settled>,
}

/// What has been worked out for one stage.
#[derive(Default)]
struct Settled {
    all_moves: OnceCell<Vec<Move>>,
    moves: OnceCell<Vec<Move>>,
    won_at_once: OnceCell<Rc<Automaton>>,
}

fn cached<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(known) => Ok(known),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}

/// What a law may be: for each stage, the graph of the values, with the value on the last track, or
/// the losing set.
#[derive(Clone, PartialEq)]
pub(super) struct Candidate {
    pub basis: Subject,
    pub automata: Vec<Rc<Automaton>>,
}

/// Every order of some items.
pub(super) fn orders<T: Clone>(items: &[T]) -> Vec<Vec<T>> {
    let mut places: Vec<usize> = (0..items.len()).collect();
    let mut all = vec![items.to_vec()];
    while next_arrangement(&mut places) {
        all.push(places.iter().map(|place| items[*place].clone()).collect());
    }
    all
}

impl Candidate {
    /// The tracks of a stage's automaton.
    pub fn tracks(basis: Subject, length: Option<usize>) -> Vec<Var> {
        numbers(length).into_iter().chain((basis == Subject::Values).then_some(VALUE)).collect()
    }

    /// It needs values as its basis.
    fn is_worth(&self, stage: usize, vars: &[Var], value: Var) -> Claim {
        Claim::accepted(&self.automata[stage], &[vars, &[value]].concat())
    }

    /// The value of what a move leaves is `VALUE`. It needs values as its basis.
    fn leaves_value(&self, parts: &[&Piece]) -> Claim {
        let own = |index: usize| slot(index, 14);
        // What the parts up to this one are worth together.
        let total = |index: usize| if index + 1 == parts.len() { VALUE } else { slot(index, 15) };
        let mut claims = Vec::from_iter(parts.is_empty().then(|| Claim::equal(VALUE, Int::ZERO)));
        for (index, part) in parts.iter().enumerate() {
            claims.push(self.is_worth(part.stage, &part.vars, if index == 0 { total(0) } else { own(index) }));
            claims.extend((index > 0).then(|| Claim::shape(Shape::XOR, &[total(index - 1), own(index), total(index)])));
        }
        let between: Vec<Var> = (0..parts.len()).flat_map(|index| [slot(index, 14), slot(index, 15)]).collect();
        Claim::all(claims).for_some(&between)
    }

    pub fn leaves_lost(&self, parts: &[&Piece]) -> Claim {
        match self.basis {
            Subject::Values => (self.leaves_value(parts) & Claim::equal(VALUE, Int::ZERO)).for_some(&[VALUE]),
            // There is at most one part.
            Subject::Losing => Claim::all(parts.iter().map(|it| Claim::accepted(&self.automata[it.stage], &it.vars))),
        }
    }

    /// These parts together have the value `VALUE` in a law of this subject.
    pub fn leaves(&self, subject: Subject, parts: &[&Piece]) -> Claim {
        if subject == Subject::Values {
            return self.leaves_value(parts);
        }
        let is_lost = self.leaves_lost(parts);
        (is_lost.clone() & Claim::equal(VALUE, Int::ZERO)) | (!is_lost & Claim::equal(VALUE, Int::ONE))
    }
}

impl<'a> Arena<'a> {
    pub fn new(model: &Rc<Model>, numeration: Numeration, budget: &'a Budget) -> Self {
        let stages = model.stages.iter().map(|_| Settled::default()).collect();
        Arena { model: Rc::clone(model), logic: Logic::new(numeration, budget), stages }
    }

    pub fn numbers(&self, stage: usize) -> Vec<Var> {
        numbers(self.model.stages[stage].length)
    }

    /// Under `symmetric`, the moves of one arrangement.
    pub fn all_moves(&self, stage: usize) -> Result<&[Move]> {
        let settled = |it: &Move| Ok(Move { claim: self.settled(&it.claim)?, parts: it.parts.clone() });
        let moves = || self.model.stages[stage].moves.iter().map(settled).collect();
        Ok(cached(&self.stages[stage].all_moves, moves)?)
    }

    /// A claim of the model, worked out. Where letters are many, it is first simplified in base 2.
    pub fn settled(&self, claim: &Claim) -> Result<Claim> {
        let is_costly = matches!(self.logic.numeration, Numeration::Recurrent(_)) && self.logic.numeration.radix() > 2;
        if is_costly
            && self.model.numeration.is_none()
            && let Some(simpler) = Logic::new(Numeration::BINARY, self.logic.budget).as_conjunction(claim)?
        {
            return self.logic.settled(&simpler);
        }
        self.logic.settled(claim)
    }

    /// The moves that count towards a value: those from a position that is not won at once, which leave
    /// the opponent no such position.
    pub fn moves(&self, stage: usize) -> Result<&[Move]> {
        if !self.model.has_wins {
            return self.all_moves(stage);
        }
        let restricted = |way: &Move| {
            let mut claim = way.claim.clone() & !self.is_won_at_once(stage, &self.numbers(stage))?;
            for part in &way.parts {
                claim = claim & !self.is_won_at_once(part.stage, &part.vars)?;
            }
            Ok(Move { claim: self.logic.settled(&claim)?, parts: way.parts.clone() })
        };
        Ok(cached(&self.stages[stage].moves, || self.all_moves(stage)?.iter().map(restricted).collect())?)
    }

    /// The position with these numbers has a move that meets a `win` condition.
    pub fn is_won_at_once(&self, stage: usize, vars: &[Var]) -> Result<Claim> {
        if !self.model.has_wins {
            return Ok(Claim::truth(false));
        }
        let find = || {
            let (numbers, mut ways) = (self.numbers(stage), Vec::new());
            for way in self.all_moves(stage)? {
                for part in &way.parts {
                    let target =
                        self.logic.automaton(&self.model.stages[part.stage].target, &self.numbers(part.stage))?;
                    ways.push((way.claim.clone() & Claim::accepted(&target, &part.vars)).about(&numbers));
                }
            }
            self.logic.automaton(&self.in_any_order(stage, &Claim::any(ways), &[])?, &numbers)
        };
        Ok(Claim::accepted(cached(&self.stages[stage].won_at_once, find)?, vars))
    }

    /// The claim about the position and `others`; under `symmetric`, about some arrangement of it.
    pub fn in_any_order(&self, stage: usize, claim: &Claim, others: &[Var]) -> Result<Claim> {
        let numbers = self.numbers(stage);
        let automaton = self.logic.automaton(claim, &[&numbers, others].concat())?;
        let arrangements = if self.model.symmetric { orders(&numbers) } else { vec![numbers] };
        self.logic
            .settled(&Claim::any(arrangements.iter().map(|it| Claim::accepted(&automaton, &[it, others].concat()))))
    }

    /// Some move passes the test, which may speak of `others` too.
    pub fn some_move(&self, stage: usize, others: &[Var], test: impl Fn(&Move) -> Claim) -> Result<Claim> {
        let kept = [&self.numbers(stage), others].concat();
        let passing = self.moves(stage)?.iter().map(|it| (it.claim.clone() & test(it)).about(&kept));
        self.in_any_order(stage, &Claim::any(passing), others)
    }

    /// The positions that are won, if the candidate is right about their options.
    pub fn is_won(&self, stage: usize, candidate: &Candidate) -> Result<Claim> {
        let by_move = self.some_move(stage, &[], |it| candidate.leaves_lost(&it.odd_parts()))?;
        if self.model.misere {
            return Ok(by_move | !self.some_move(stage, &[], |_| Claim::truth(true))?);
        }
        Ok(by_move | self.is_won_at_once(stage, &self.numbers(stage))?)
    }

    /// The positions at which the candidate breaks its conditions.
    pub fn violations(&self, stage: usize, candidate: &Candidate) -> Result<Claim> {
        if candidate.basis != self.model.basis(candidate.basis) {
            return Err(beyond("this game needs a proof of another subject"));
        }
        let numbers = self.numbers(stage);
        if candidate.basis == Subject::Losing {
            let is_won = self.is_won(stage, candidate)?;
            return Ok(Claim::accepted(&candidate.automata[stage], &numbers).differs_from(!is_won));
        }
        let adds = self.moves(stage)?.iter().any(|it| it.odd_parts().len() > 1);
        if adds && self.logic.numeration != Numeration::BINARY {
            return Err(beyond("a move that leaves a sum needs automata in base 2"));
        }
        let is_left = self.some_move(stage, &[VALUE], |it| candidate.leaves_value(&it.odd_parts()))?;
        let (is_own, own) = (candidate.is_worth(stage, &numbers, VALUE), SPARE[0]);
        let is_lower = (candidate.is_worth(stage, &numbers, own) & Claim::less(VALUE, own)).for_some(&[own]);
        let is_flawed = (is_own.clone() & is_left.clone()) | (is_lower & !is_left);
        let needs_value = !self.is_won_at_once(stage, &numbers)?;
        Ok(is_own.for_some(&[VALUE]).differs_from(needs_value) | is_flawed.for_some(&[VALUE]))
    }
}
