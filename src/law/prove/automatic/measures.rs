//! Showing that every play ends.
//!
//! Each part that a move leaves must be below the position, comparing by the first measure that
//! differs. Measures are whole numbers from 0 up, so that order is well founded, and so is the
//! order of sums that it induces. Where single moves may go up, a few in a row must go down.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::arena::Arena;
use super::grounds::Grounds;
use super::model::{Move, slot};
use crate::automata::{Claim, Linear, Var, beyond};
use crate::base::Result;
use crate::number::Int;

/// The most moves in a row that are taken together, and the most kinds of such a row.
const STRIDE: usize = 3;
const DESCENTS: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Measure {
    Total,
    Greatest,
    Least,
    /// The sum of so many of the greatest numbers. A move that evens two numbers out, and so lowers the sum
    /// of squares, lowers one of these and raises none.
    Top(usize),
    /// The sum of so many of the least, which is the same for a move that pulls two numbers apart.
    Bottom(usize),
    /// The greatest number less the least.
    Spread,
    /// By how much the number at the first place passes that at the second, or 0.
    Lead(usize, usize),
    /// The sum of the numbers, each times its weight. Those beyond the weights do not count.
    Weighted(Vec<u8>),
    /// 1 for the positions of this stage, and otherwise 0.
    Stage(usize),
}

/// The moves from a stage, with one of their parts.
struct Descent {
    claim: Claim,
    from: (usize, Vec<Var>),
    to: (usize, Vec<Var>),
}

impl Descent {
    /// These moves, of which there are `depth` in a row, and then a single one.
    fn then(&self, next: &Descent, depth: usize, arena: &Arena) -> Result<Descent> {
        // The numbers that the next move makes get variables beyond those of any part.
        let renamed = |var: &Var| self.to.1.get(*var as usize).copied().unwrap_or(slot(8 + depth, *var as usize % 16));
        let (tracks, to) = ([&next.from.1[..], &next.to.1].concat(), next.to.1.iter().map(renamed).collect::<Vec<_>>());
        let tracks: Vec<Var> = tracks.into_iter().collect::<BTreeSet<_>>().into_iter().collect();
        let second = arena.logic.automaton(&next.claim.clone().about(&tracks), &tracks)?;
        let both = self.claim.clone() & Claim::accepted(&second, &tracks.iter().map(renamed).collect::<Vec<_>>());
        let claim = arena.logic.settled(&both.about(&[&self.from.1[..], &to].concat()))?;
        Ok(Descent { claim, from: self.from.clone(), to: (next.to.0, to) })
    }
}

/// The sums of so many of the numbers, or of all if they are fewer.
fn sums(vars: &[Var], count: usize) -> Vec<Linear> {
    let choices = (0..1u32 << vars.len()).filter(|choice| choice.count_ones() as usize == count.min(vars.len()));
    let chosen = |choice: u32| (0..).zip(vars).filter(move |(place, _)| choice >> place & 1 == 1).map(|(_, var)| *var);
    choices.map(|choice| Linear::total(chosen(choice))).collect()
}

/// 0, and the difference of each pair.
fn differences<'v>(pairs: impl IntoIterator<Item = (&'v Var, &'v Var)>) -> Vec<Linear> {
    pairs.into_iter().map(|(a, b)| Linear::from(*a) - *b).chain([Int::ZERO.into()]).collect()
}

impl Measure {
    /// One position measures less than another. Each is a stage and its numbers.
    pub fn is_lower(&self, (our_stage, ours): &(usize, Vec<Var>), (their_stage, theirs): &(usize, Vec<Var>)) -> Claim {
        let weighted = |vars: &[Var], weights: &[u8]| {
            let terms =
                vars.iter().zip(weights).map(|(var, weight)| Linear::from(*var).times(&Int::new((*weight).into())));
            terms.fold(Linear::from(Int::ZERO), |total, term| total + term)
        };
        let less = |a: &Linear, b: &Linear| Claim::less(a.clone(), b.clone());
        let by_greatest = |forms: &dyn Fn(&[Var]) -> Vec<Linear>| {
            Claim::any(forms(theirs).iter().map(|b| Claim::all(forms(ours).iter().map(|a| less(a, b)))))
        };
        let by_least = |forms: &dyn Fn(&[Var]) -> Vec<Linear>| {
            Claim::any(forms(ours).iter().map(|a| Claim::all(forms(theirs).iter().map(|b| less(a, b)))))
        };
        match self {
            Measure::Total => Claim::less(Linear::total(ours.iter().copied()), Linear::total(theirs.iter().copied())),
            Measure::Greatest => by_greatest(&|vars| sums(vars, 1)),
            Measure::Least => by_least(&|vars| sums(vars, 1)),
            Measure::Top(count) => by_greatest(&|vars| sums(vars, *count)),
            Measure::Bottom(count) => by_least(&|vars| sums(vars, *count)),
            Measure::Spread => by_greatest(&|vars| {
                differences(vars.iter().flat_map(|a| vars.iter().filter(move |b| a != *b).map(move |b| (a, b))))
            }),
            Measure::Lead(first, second) => by_greatest(&|vars| differences(vars.get(*first).zip(vars.get(*second)))),
            Measure::Weighted(weights) => Claim::less(weighted(ours, weights), weighted(theirs, weights)),
            Measure::Stage(stage) => Claim::truth(their_stage == stage && our_stage != stage),
        }
    }

    fn only(place: usize) -> Measure {
        Measure::Weighted((0..=place).map(|index| u8::from(index == place)).collect())
    }

    /// The order in which the least counterexample is meant: by the greatest number, then lexicographically.
    pub fn of_size(width: usize) -> Vec<Measure> {
        std::iter::once(Measure::Greatest).chain((0..width).map(Measure::only)).collect()
    }

    /// Those to try, likeliest first.
    fn all(arena: &Arena) -> Vec<Measure> {
        let stages = 0..arena.model.stages.len();
        let width = stages.clone().map(|stage| arena.numbers(stage).len()).max().unwrap_or(0);
        let heaviest: u32 = if width <= 3 { 3 } else { 1 };
        let weights =
            |code: u32| (0..width as u32).map(|it| (code / (heaviest + 1).pow(it) % (heaviest + 1)) as u8).collect();
        let mut weighted: Vec<Vec<u8>> = (1..(heaviest + 1).pow(width as u32)).map(weights).collect();
        weighted.retain(|weights| !arena.model.symmetric && width > 1 && weights.iter().any(|it| it % 2 == 1));
        weighted.sort_by_key(|weights| weights.iter().sum::<u8>());
        let plain = [Measure::Total, Measure::Greatest, Measure::Least].into_iter().chain(stages.map(Measure::Stage));
        let partial_sums = (2..width).flat_map(|count| [Measure::Top(count), Measure::Bottom(count)]);
        let places = (0..width).flat_map(|first| (0..width).map(move |second| (first, second)));
        let leads = places.filter(|(first, second)| first != second && !arena.model.symmetric);
        let gaps = leads
            .map(|(first, second)| Measure::Lead(first, second))
            .chain((2..=3).contains(&width).then_some(Measure::Spread));
        plain.chain(weighted.into_iter().map(Measure::Weighted)).chain(partial_sums).chain(gaps).collect()
    }
}

impl Grounds {
    /// With measures that show that every play ends, if there are any.
    pub(super) fn measured(self, arena: &Arena) -> Result<Grounds> {
        for stride in 1..=STRIDE {
            let Some(descents) = self.descents(arena, stride)? else { break };
            if let Some(measures) = lowered(arena, descents)? {
                return Ok(Grounds { measures, stride, ..self });
            }
        }
        Err(beyond("no measure was found that shows that every play ends"))
    }

    /// The ways to make so many moves in a row, unless they are too many to work out.
    fn descents(&self, arena: &Arena, stride: usize) -> Result<Option<Vec<Descent>>> {
        let (single, mut all) = (self.single_descents(arena)?, self.single_descents(arena)?);
        // Under `symmetric`, a later move may start from another arrangement.
        let is_affordable = || !arena.model.symmetric && single.len().saturating_pow(stride as u32) <= DESCENTS;
        if stride != 1 && !((2..=STRIDE).contains(&stride) && is_affordable()) {
            return Ok(None);
        }
        for depth in 1..stride {
            let pairs = all.iter().flat_map(|first| single.iter().map(move |second| (first, second)));
            let joined = pairs.filter(|(first, second)| first.to.0 == second.from.0);
            all = joined.map(|(first, second)| first.then(second, depth, arena)).collect::<Result<_>>()?;
            all.retain(|descent| !descent.claim.is(false));
        }
        Ok(Some(all))
    }

    fn single_descents(&self, arena: &Arena) -> Result<Vec<Descent>> {
        let mut descents = Vec::new();
        for stage in 0..self.caps.len() {
            for Move { claim, parts } in arena.moves(stage)? {
                let claim = arena.logic.settled(&(claim.clone() & self.domain(arena, stage)))?;
                descents.extend(parts.iter().filter(|_| !claim.is(false)).map(|part| Descent {
                    claim: claim.clone(),
                    from: (stage, arena.numbers(stage)),
                    to: (part.stage, part.vars.clone()),
                }));
            }
        }
        Ok(descents)
    }

    /// Whether these measures show that every play ends.
    pub fn ends_by(&self, arena: &Arena, measures: &[Measure], stride: usize) -> Result<bool> {
        let Some(mut descents) = self.descents(arena, stride)? else { return Ok(false) };
        for measure in measures {
            // Only one arrangement's moves are looked at, so the order of the numbers must not matter.
            let sees_order = arena.model.symmetric && matches!(measure, Measure::Weighted(_) | Measure::Lead(..));
            if sees_order || some_go(arena, &descents, measure, true)? {
                return Ok(false);
            }
            descents = level(arena, &descents, measure)?;
        }
        Ok(descents.is_empty())
    }
}

/// Measures that all these moves lower: each the first that some lower and none raises.
fn lowered(arena: &Arena, mut descents: Vec<Descent>) -> Result<Option<Vec<Measure>>> {
    let (all, mut chosen) = (Measure::all(arena), Vec::new());
    'next: while !descents.is_empty() {
        for measure in &all {
            if !some_go(arena, &descents, measure, true)? && some_go(arena, &descents, measure, false)? {
                descents = level(arena, &descents, measure)?;
                chosen.push(measure.clone());
                continue 'next;
            }
        }
        return Ok(None);
    }
    Ok(Some(chosen))
}

/// Whether some of the moves go up by this measure, or down.
fn some_go(arena: &Arena, descents: &[Descent], measure: &Measure, up: bool) -> Result<bool> {
    for Descent { claim, from, to } in descents {
        let goes = if up { measure.is_lower(from, to) } else { measure.is_lower(to, from) };
        if arena.logic.is_possible(&(claim.clone() & goes))? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The moves that do not lower this measure.
fn level(arena: &Arena, descents: &[Descent], measure: &Measure) -> Result<Vec<Descent>> {
    let mut level = Vec::new();
    for Descent { claim, from, to } in descents {
        let claim = arena.logic.settled(&(claim.clone() & !measure.is_lower(to, from)))?;
        level.extend((!claim.is(false)).then(|| Descent { claim, from: from.clone(), to: to.clone() }));
    }
    Ok(level)
}

/// Those positions of a set that are lowest by the measures. Play from one reaches no other of the set.
pub(super) fn lowest(arena: &Arena, stage: usize, set: &Claim, measures: &[Measure]) -> Result<Claim> {
    let ours = (stage, arena.numbers(stage));
    let theirs = (stage, (0..ours.1.len()).map(|place| slot(0, place)).collect::<Vec<_>>());
    measures.iter().try_fold(set.clone(), |set, measure| {
        let set = arena.logic.automaton(&set, &ours.1)?;
        let has_lower = (Claim::accepted(&set, &theirs.1) & measure.is_lower(&theirs, &ours)).for_some(&theirs.1);
        Ok(Claim::accepted(&set, &ours.1) & !has_lower)
    })
}
