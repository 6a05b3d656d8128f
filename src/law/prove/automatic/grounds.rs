//! What a proof needs of the game before any law: a set of positions that play never leaves, in
//! which the rule has no fault, and measures that show that every play ends.

use serde::{Deserialize, Serialize};

use super::arena::{Arena, orders};
use super::measures::Measure;
use super::model::{Move, numbers, position};
use super::translate::Fault;
use crate::automata::{Claim, Var, beyond};
use crate::base::{Result, Source};
use crate::number::Int;
use crate::rules::Position;

/// A number of a tuple is kept apart as a small one, such as a flag, up to this size.
pub(super) const LARGEST_CAP: u32 = 32;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Grounds {
    /// For each stage, the greatest value that play gives each number, if it has one. Under `symmetric`
    /// those are the numbers of the sorted tuple.
    pub caps: Vec<Vec<Option<u32>>>,
    pub measures: Vec<Measure>,
    /// The measures are lowered by every so many moves in a row.
    pub stride: usize,
}

/// The moves or starts that pass the cap of some place.
struct Escape {
    stage: usize,
    place: usize,
    claim: Claim,
    /// The numbers of what they leave.
    vars: Vec<Var>,
}

impl Grounds {
    /// For play from the `seeds`, which are in play; or, with none, from every typed position.
    pub fn find(arena: &Arena, seeds: &[Position], source: &Source) -> Result<Grounds> {
        let grounds = Grounds { caps: Grounds::caps(arena, seeds)?, measures: Vec::new(), stride: 1 };
        if let Some(flaw) = grounds.fault(arena, source)? {
            return Err(beyond(flaw));
        }
        grounds.measured(arena)
    }

    /// What is wrong with these grounds for play from every typed position, if anything.
    pub fn flaw(&self, arena: &Arena, source: &Source) -> Result<Option<String>> {
        let widths = (0..arena.model.stages.len()).map(|stage| arena.numbers(stage).len());
        if !self.caps.iter().map(Vec::len).eq(widths) {
            return Ok(Some("the caps do not fit the positions in play".into()));
        }
        let is_capped = self.caps.iter().flatten().any(Option::is_some);
        if (is_capped && arena.model.symmetric) || self.escape(arena, true)?.is_some() {
            return Ok(Some("play goes beyond the caps".into()));
        }
        if !self.ends_by(arena, &self.measures, self.stride)? {
            return Ok(Some("the measures do not show that every play ends".into()));
        }
        self.fault(arena, source)
    }

    /// The positions of a stage that the proof covers.
    pub fn domain(&self, arena: &Arena, stage: usize) -> Claim {
        let numbers = arena.numbers(stage);
        let capped = self.caps[stage].iter().enumerate().filter_map(|(place, cap)| Some((place, (*cap)?)));
        Claim::all(capped.map(|(place, cap)| is_within(arena, &numbers, place, cap)))
            & arena.model.stages[stage].legal.clone()
    }

    /// Whether every typed position starts within the caps.
    pub fn covers_all(&self, arena: &Arena) -> Result<bool> {
        Ok(self.escape(arena, true)?.is_none())
    }

    /// Starts from the seeds, and raises caps until no move passes one.
    fn caps(arena: &Arena, seeds: &[Position]) -> Result<Vec<Vec<Option<u32>>>> {
        let model = &arena.model;
        let may_cap = !model.symmetric || !seeds.is_empty();
        let lowest = |length: Option<usize>| vec![(may_cap && length.is_some()).then_some(0); length.unwrap_or(1)];
        let mut grounds = Grounds {
            caps: model.stages.iter().map(|it| lowest(it.length)).collect(),
            measures: Vec::new(),
            stride: 1,
        };
        for (stage, seed) in seeds.iter().filter_map(|seed| Some((model.stage_of(seed.length())?, seed))) {
            for (cap, number) in grounds.caps[stage].iter_mut().zip(seed.coordinates()) {
                *cap = cap
                    .filter(|_| *number <= i64::from(LARGEST_CAP))
                    .map(|cap| cap.max(number.saturating_u64() as u32));
            }
        }
        while let Some(Escape { stage, place, claim, vars }) = grounds.escape(arena, seeds.is_empty())? {
            let passes_all = arena.logic.is_possible(&(claim & !is_within(arena, &vars, place, LARGEST_CAP)))?;
            let cap = &mut grounds.caps[stage][place];
            *cap = cap.filter(|_| !passes_all).map(|cap| cap + 1);
        }
        Ok(grounds.caps)
    }

    fn escape(&self, arena: &Arena, counts_starts: bool) -> Result<Option<Escape>> {
        let starts =
            arena.model.entries.iter().filter(|_| counts_starts).flat_map(|entry| entry.starts.iter().cloned());
        let mut ways: Vec<Move> = starts.collect();
        for stage in 0..self.caps.len() {
            let within =
                |it: &Move| Move { claim: it.claim.clone() & self.domain(arena, stage), parts: it.parts.clone() };
            ways.extend(arena.all_moves(stage)?.iter().map(within));
        }
        for (claim, part) in ways.iter().flat_map(|way| way.parts.iter().map(move |part| (&way.claim, part))) {
            for (place, cap) in self.caps[part.stage].iter().enumerate() {
                if let Some(cap) = cap
                    && arena.logic.is_possible(&(claim.clone() & !is_within(arena, &part.vars, place, *cap)))?
                {
                    return Ok(Some(Escape {
                        stage: part.stage,
                        place,
                        claim: claim.clone(),
                        vars: part.vars.clone(),
                    }));
                }
            }
        }
        Ok(None)
    }

    fn fault(&self, arena: &Arena, source: &Source) -> Result<Option<String>> {
        let typed = arena.model.entries.iter().map(|it| (it.length, Claim::truth(true), &it.faults));
        let in_play =
            (0..).zip(&arena.model.stages).map(|(stage, it)| (it.length, self.domain(arena, stage), &it.faults));
        for (length, domain, faults) in typed.chain(in_play) {
            for Fault { claim, span } in faults {
                if let Some(at) = arena.logic.least(&(claim.clone() & domain.clone()), &numbers(length))? {
                    let (quoted, at) = (source.quote(*span), position(length, at).brief());
                    return Ok(Some(format!("automata cannot work out `{quoted}` at {at}")));
                }
            }
        }
        Ok(None)
    }
}

/// The number at a place of a position is at most the cap.
fn is_within(arena: &Arena, numbers: &[Var], place: usize, cap: u32) -> Claim {
    let is_small = |var: &Var| Claim::at_most(*var, Int::new(cap.into()));
    match arena.model.symmetric {
        true => Claim::any(orders(numbers).iter().map(|order| Claim::all(order[..=place].iter().map(is_small)))),
        false => is_small(&numbers[place]),
    }
}
