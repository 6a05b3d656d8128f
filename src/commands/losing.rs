//! The positions of a range that are lost on their own.

use serde::{Deserialize, Serialize};

use super::count::RangeRequest;
use super::input::{self, GameRequest, Text, optional};
use crate::base::{Budget, Error, Evidence, Result};
use crate::rules::Position;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Request {
    pub game: GameRequest,
    #[serde(flatten)]
    pub range: RangeRequest,
    /// Only the one at this rank, counted from 1. A range of heaps then needs no end.
    pub nth: Option<Text>,
}

#[derive(Debug, Serialize)]
pub struct Report {
    /// Ascending.
    pub(crate) positions: Vec<Position>,
    pub(crate) evidence: Evidence,
    pub(crate) reason: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) codes: Vec<String>,
}

pub fn run(request: &Request, budget: &Budget) -> Result<Report> {
    let (game, rank) = (request.game.build(budget)?, optional(&request.nth, 1, budget)?);
    let scope = request.range.scope(&game, rank.as_ref(), request.game.guess, budget)?;
    let (positions, justification) = match (rank, request.range.to.is_none()) {
        (None, _) => game.losing(scope, budget)?,
        (Some(_), true) if scope.range.length.is_some() => {
            return Err(Error::input("tuples are ranked within a box").cure("give its side, as in `--to 100`"));
        }
        (Some(rank), is_endless) => {
            game.nth_losing(scope, is_endless, &rank, budget).map(|(it, why)| (vec![it], why))?
        }
    };
    let (evidence, reason) = justification.into_parts();
    evidence.admit(request.game.guess, &reason, || gist(&positions))?;
    Ok(Report { positions, evidence, reason, codes: input::codes_in_words(&game) })
}

fn gist(lost: &[Position]) -> String {
    const SHOWN: usize = 5;
    let first: Vec<String> = lost.iter().take(SHOWN).map(Position::brief).collect();
    match lost.len() {
        0 => "no position is lost".into(),
        1 => format!("the lost position is {}", first[0]),
        count if count <= SHOWN => format!("the lost positions are {}", first.join(", ")),
        count => format!("{count} positions are lost, starting with {}", first.join(", ")),
    }
}
