//! The winner of a sum, its values, and winning moves.

use serde::{Deserialize, Serialize};

use super::explain::{self, Section};
use super::input::{self, GameRequest, Text};
use crate::base::{Budget, Result};
use crate::rules::{Part, Prefer};
use crate::solver::{Query, Solution};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Request {
    pub game: GameRequest,
    pub positions: Vec<Text>,
    /// The numbers make one tuple.
    pub list: bool,
    pub prefer: Option<Prefer>,
    pub count_moves: bool,
    pub all_moves: bool,
    pub explain: bool,
}

#[derive(Debug, Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub(crate) solution: Solution,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) explanation: Vec<Section>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) codes: Vec<String>,
    #[serde(skip)]
    pub(crate) parts: Vec<Part>,
    /// A typed heap may then stand for something else in play.
    #[serde(skip)]
    pub(crate) has_start: bool,
}

pub fn run(request: &Request, budget: &Budget) -> Result<Report> {
    let game = request.game.build(budget)?;
    let parts = input::positions(&request.positions, request.list, budget)?;
    let mut query = request.prefer.map_or(Query::default(), |prefer| Query::default().prefer(prefer));
    query = query.with_ranges();
    if request.count_moves {
        query = query.count_moves();
    }
    if request.all_moves {
        query = query.all_moves();
    }
    if request.explain {
        query = query.with_workings();
    }
    let solution = game.solve_with(&parts, &query.guess_if(request.game.guess), budget)?;
    let explanation = if request.explain { explain::sections(&game, &parts, &solution, budget)? } else { Vec::new() };
    let has_start = !game.rules().start.is_empty();
    Ok(Report { solution, explanation, codes: input::codes_in_words(&game), parts, has_start })
}
