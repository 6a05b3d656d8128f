//! The moves from one position that leave a given value, read off the move relation.
//!
//! Different solutions may be the same move, such as `[a, b]` and `[b, a]`. A few are listed, which
//! sorts that out. To pick among many, or to count them, each move is first given one spelling.

use super::arena::{Arena, orders};
use super::law::kept;
use super::model::{Move, Piece, SPARE, VALUE, position, slot};
use crate::automata::{Claim, End, Linear, Section, Solutions, Var, beyond};
use crate::base::{Result, limits};
use crate::exact::Need;
use crate::number::Int;
use crate::rules::{MoveCollector, MoveSet, Part, Position, Sum, next_arrangement};

/// Up to this many solutions are listed.
const FEW: i64 = 1 << 10;
/// The total of the numbers that a move leaves.
const TOTAL: Var = SPARE[0];

/// The moves of one stage.
pub(super) struct Options {
    stage: usize,
    /// Their claims say that they leave the value `VALUE`; or one fixed value, which spares a track.
    moves: Vec<Move>,
    /// The position's numbers, and then `VALUE` if the claims speak of it.
    given: Vec<Var>,
    as_written: Vec<Family>,
    /// Each move just once, with its numbers in the order in which moves are compared.
    canonical: Option<Vec<Family>>,
}

/// Given a position and a value, the numbers of parts of one form.
struct Family {
    parts: Vec<Piece>,
    tracks: Vec<Var>,
    section: Section,
}

impl Family {
    fn new(arena: &Arena, given: &[Var], claim: &Claim, parts: &[Piece], first: Option<Var>) -> Result<Family> {
        let own = parts.iter().flat_map(|part| &part.vars).copied().filter(|var| !given.contains(var));
        let tracks: Vec<Var> = given.iter().copied().chain(first).chain(own).collect();
        let section = Section::new(arena.logic.automaton(claim, &tracks)?, given.len(), arena.logic.budget)?;
        Ok(Family { parts: parts.to_vec(), tracks, section })
    }

    /// The move of a solution.
    fn sum(&self, arena: &Arena, given: &[Int], found: &[Int]) -> Sum {
        let number =
            |var: &Var| self.tracks.iter().zip(given.iter().chain(found)).find(|it| it.0 == var).map(|it| it.1.clone());
        let part = |piece: &Piece| {
            let mut numbers: Vec<Int> = piece.vars.iter().filter_map(number).collect();
            if arena.model.symmetric {
                numbers.sort_unstable();
            }
            Part::new(position(arena.model.stages[piece.stage].length, numbers), piece.copies.clone())
        };
        Sum::new(self.parts.iter().map(part).collect())
    }
}

impl Options {
    pub fn new(arena: &Arena, stage: usize, moves: Vec<Move>) -> Result<Options> {
        let mut given = arena.numbers(stage);
        given.extend(moves.iter().any(|it| it.claim.free().contains(&VALUE)).then_some(VALUE));
        let as_written = moves.iter().map(|it| Family::new(arena, &given, &it.claim, &it.parts, None));
        Ok(Options { stage, as_written: as_written.collect::<Result<_>>()?, moves, given, canonical: None })
    }

    /// The numbers for the given tracks.
    fn given(&self, numbers: &[Int], value: &Int) -> Vec<Int> {
        numbers.iter().chain([value]).take(self.given.len()).cloned().collect()
    }

    /// Visits the solutions of each family at each arrangement of the position, until told to stop.
    fn visit(
        &self,
        arena: &Arena,
        from: &Position,
        value: &Int,
        mut visit: impl FnMut(&Family, &[Int], Solutions) -> Result<bool>,
    ) -> Result<()> {
        let mut numbers = from.coordinates().to_vec();
        loop {
            let given = self.given(&numbers, value);
            for family in &self.as_written {
                if !visit(family, &given, family.section.at(&given, arena.logic.budget)?)? {
                    return Ok(());
                }
            }
            if !(arena.model.symmetric && next_arrangement(&mut numbers)) {
                return Ok(());
            }
        }
    }

    /// At least the number of moves.
    fn spellings(&self, arena: &Arena, from: &Position, value: &Int) -> Result<Int> {
        let mut count = Int::ZERO;
        self.visit(arena, from, value, |_, _, solutions| solutions.count().map(|more| count += &more).map(|()| true))?;
        Ok(count)
    }

    pub fn all(&self, arena: &Arena, from: &Position, value: &Int) -> Result<MoveSet> {
        let mut moves = MoveCollector::new(arena.logic.budget);
        self.visit(arena, from, value, |family, given, solutions| {
            solutions
                .list()?
                .iter()
                .try_for_each(|found| moves.add(family.sum(arena, given, found).into()))
                .map(|()| true)
        })?;
        Ok(moves.finish())
    }

    pub fn needed(&mut self, arena: &Arena, from: &Position, value: &Int, need: Need) -> Result<MoveSet> {
        let mut moves = MoveCollector::new(arena.logic.budget);
        let spellings = if need == Need::Any { Int::ZERO } else { self.spellings(arena, from, value)? };
        match need {
            Need::Any => self.visit(arena, from, value, |family, given, solutions| {
                let Some(found) = solutions.extreme(End::Greatest)? else { return Ok(true) };
                moves.add(family.sum(arena, given, &found).into()).map(|()| false)
            })?,
            Need::Best(prefer) if spellings > FEW => {
                let given = self.given(from.coordinates(), value);
                for family in self.ranked(arena)? {
                    let best = family.section.at(&given, arena.logic.budget)?.extreme(prefer.into())?;
                    best.map_or(Ok(()), |found| moves.add(family.sum(arena, &given, &found).into()))?;
                }
            }
            _ if spellings > limits::LISTED_MOVES as i64 => return Err(beyond("there are too many moves to list")),
            _ => return self.all(arena, from, value),
        }
        Ok(moves.finish())
    }

    pub fn count(&mut self, arena: &Arena, from: &Position, value: &Int) -> Result<Int> {
        if self.spellings(arena, from, value)? <= FEW {
            return Ok(self.all(arena, from, value)?.count());
        }
        if self.moves.iter().flat_map(|it| &it.parts).any(|part| part.copies != 1) {
            return Err(beyond("a move with copies may have several spellings"));
        }
        let given = self.given(from.coordinates(), value);
        let mut families =
            self.ranked(arena)?.iter().filter(|family| !family.tracks.contains(&TOTAL) || family.parts.len() != 1);
        families
            .try_fold(Int::ZERO, |count, family| Ok(count + family.section.at(&given, arena.logic.budget)?.count()?))
    }

    /// One family for each form of sum, by the total first. Lone tuples have a second, without the total.
    fn ranked(&mut self, arena: &Arena) -> Result<&[Family]> {
        let Options { stage, ref moves, ref given, .. } = *self;
        let is_lone = |it: &Move| matches!(&it.parts[..], [part] if part.copies == 1 && part.stage == stage);
        let has_sums = !moves.iter().all(is_lone);
        let families = kept(&mut self.canonical, || {
            let mut families = Vec::new();
            for Move { claim, parts } in canonical(arena, stage, moves)? {
                let own: Vec<Var> = parts
                    .iter()
                    .flat_map(|part| part.vars.clone())
                    .chain(given.iter().copied().filter(|var| *var == VALUE))
                    .collect();
                let claim = arena.in_any_order(stage, &claim, &own)?;
                if parts.len() == 1 {
                    families.push(Family::new(arena, given, &claim, &parts, None)?);
                }
                if has_sums {
                    let weight = |part: &Piece| Linear::total(part.vars.iter().copied()).times(&part.copies);
                    let total = parts.iter().fold(Linear::from(Int::ZERO), |total, part| total + weight(part));
                    families.push(Family::new(
                        arena,
                        given,
                        &(claim & Claim::equal(TOTAL, total)),
                        &parts,
                        Some(TOTAL),
                    )?);
                }
            }
            Ok(families)
        })?;
        Ok(families)
    }
}

/// The same moves, one for each form of sum, with the parts ascending and each with variables of its own.
fn canonical(arena: &Arena, stage: usize, moves: &[Move]) -> Result<Vec<Move>> {
    /// The parts' new variables lie beyond those of any written part.
    const RENAMED: usize = 8;
    let length = |part: &Piece| arena.model.stages[part.stage].length;
    let forms = |part: &Piece| Linear::each(&part.vars);
    let mut all: Vec<Move> = Vec::new();
    for (claim, order) in moves.iter().flat_map(|it| orders(&it.parts).into_iter().map(move |order| (&it.claim, order)))
    {
        if !order.is_sorted_by_key(length) {
            continue;
        }
        let (mut claims, mut parts) = (vec![claim.clone()], Vec::<Piece>::new());
        for (index, written) in order.iter().enumerate() {
            let part = Piece {
                vars: (0..written.vars.len()).map(|it| slot(RENAMED + index, it)).collect(),
                ..written.clone()
            };
            let are_these =
                |vars: &Vec<Var>| Claim::all(part.vars.iter().zip(vars).map(|(new, old)| Claim::equal(*new, *old)));
            if arena.model.symmetric {
                claims.push(Claim::any(orders(&written.vars).iter().map(are_these)));
                claims.extend(part.vars.windows(2).map(|pair| Claim::at_most(pair[0], pair[1])));
            } else {
                claims.push(are_these(&written.vars));
            }
            let previous = parts.last().filter(|previous| previous.stage == part.stage);
            claims.extend(previous.map(|previous| !Claim::before(&forms(&part), &forms(previous))));
            parts.push(part);
        }
        let kept: Vec<Var> =
            parts.iter().flat_map(|part| part.vars.clone()).chain(arena.numbers(stage)).chain([VALUE]).collect();
        let claim = Claim::all(claims).about(&kept);
        match all.iter_mut().find(|other| other.parts == parts) {
            Some(other) => other.claim = other.claim.clone() | claim,
            None => all.push(Move { claim, parts }),
        }
    }
    Ok(all)
}
