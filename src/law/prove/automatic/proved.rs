//! A candidate that has passed, and the graphs of the law that it gives.

use std::rc::Rc;

use super::arena::{Arena, Candidate};
use super::grounds::Grounds;
use super::model::{Move, Piece, VALUE, numbers, position};
use crate::automata::{Automaton, Claim, Section, Var, beyond};
use crate::base::Result;
use crate::law::Subject;
use crate::number::Int;
use crate::rules::Position;

/// A candidate that meets its conditions at every position that its grounds cover.
pub(super) struct Proved<'a> {
    pub arena: Rc<Arena<'a>>,
    pub grounds: Grounds,
    pub candidate: Candidate,
}

pub(super) enum Outcome<'a> {
    Holds(Proved<'a>),
    /// The positions of one stage at which it breaks them, and the least of those.
    Fails {
        violations: Claim,
        at: Position,
    },
}

impl<'a> Proved<'a> {
    /// The grounds must be this game's.
    pub fn check(arena: &Rc<Arena<'a>>, grounds: &Grounds, candidate: &Candidate) -> Result<Outcome<'a>> {
        for (stage, length) in arena.model.stages.iter().map(|stage| stage.length).enumerate() {
            let violations =
                arena.logic.settled(&(arena.violations(stage, candidate)? & grounds.domain(arena, stage)))?;
            if let Some(at) = arena.logic.least(&violations, &numbers(length))? {
                return Ok(Outcome::Fails { violations, at: position(length, at) });
            }
        }
        Ok(Outcome::Holds(Proved { arena: Rc::clone(arena), grounds: grounds.clone(), candidate: candidate.clone() }))
    }

    /// The position in play with these numbers is covered, and has the value `VALUE`. One that is won
    /// at once has an outcome, but no value.
    pub fn graph(&self, stage: usize, subject: Subject) -> Result<Rc<Automaton>> {
        let (arena, vars) = (&self.arena, self.arena.numbers(stage));
        let tracks = [&vars[..], &[VALUE]].concat();
        let is_worth = self.candidate.leaves(subject, &[&Piece { stage, vars, copies: Int::ONE }]);
        arena.logic.automaton(&(is_worth & self.grounds.domain(arena, stage)), &tracks)
    }

    /// The same for typed positions.
    pub fn typed_graph(&self, entry: usize, subject: Subject) -> Result<Rc<Automaton>> {
        let entry = &self.arena.model.entries[entry];
        let tracks = Candidate::tracks(Subject::Values, entry.length);
        let mut ways = Vec::new();
        for (Move { claim, .. }, part) in entry.starts.iter().flat_map(|it| it.parts.iter().map(move |part| (it, part)))
        {
            let is_worth = Claim::accepted(&self.graph(part.stage, subject)?, &[&part.vars[..], &[VALUE]].concat());
            ways.push((claim.clone() & is_worth).about(&tracks));
        }
        self.arena.logic.automaton(&Claim::any(ways), &tracks)
    }

    /// The typed positions that are won at once.
    pub fn typed_wins(&self, entry: usize) -> Result<Claim> {
        let entry = &self.arena.model.entries[entry];
        let mut ways = Vec::new();
        for start in &entry.starts {
            for part in &start.parts {
                let is_won = self.arena.is_won_at_once(part.stage, &part.vars)?;
                ways.push((start.claim.clone() & is_won).about(&numbers(entry.length)));
            }
        }
        Ok(Claim::any(ways))
    }

    /// The values of the heaps in play, or else of the typed ones.
    pub fn heap_graph(&self, subject: Subject) -> Result<Rc<Automaton>> {
        let model = &self.arena.model;
        match (model.stage_of(None), model.entries.iter().position(|entry| entry.length.is_none())) {
            (Some(stage), _) => self.graph(stage, subject),
            (None, Some(entry)) => self.typed_graph(entry, subject),
            (None, None) => Err(beyond("the law does not cover heaps")),
        }
    }

    /// Given the `given` variables, the solutions for the `sought`.
    pub fn section(&self, claim: &Claim, given: &[Var], sought: &[Var]) -> Result<Section> {
        let logic = &self.arena.logic;
        Section::new(logic.automaton(claim, &[given, sought].concat())?, given.len(), logic.budget)
    }
}
