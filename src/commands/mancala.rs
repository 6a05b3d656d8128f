//! Tchoukaillon. Boards and orders of play are produced as they are written, and never held whole.

use serde::{Deserialize, Serialize, Serializer};

use super::input::{self, Text};
use crate::base::{Budget, Evidence, Result};
use crate::mancala::Board;
use crate::number::Int;

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Request {
    /// The board of this many stones.
    Board(Text),
    /// Its length alone.
    Length(Text),
    /// Its order of play.
    Order(Text),
    /// Whether these bins can be cleared.
    Check(Vec<Text>),
    /// The fewest stones that use this bin.
    Fewest(Text),
}

#[derive(Debug, Serialize)]
pub struct Report {
    pub(crate) stones: Int,
    #[serde(flatten)]
    pub(crate) answer: Answer,
    pub(crate) evidence: Evidence,
    pub(crate) reason: &'static str,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub(crate) enum Answer {
    Board {
        length: Int,
        #[serde(serialize_with = "each_bin")]
        bins: Board,
    },
    Length {
        length: Int,
    },
    Order {
        #[serde(serialize_with = "each_move")]
        order: Board,
    },
    Check {
        clearable: bool,
        next_move: Option<u64>,
    },
    Fewest {
        bin: Int,
    },
}

fn each_bin<S: Serializer>(board: &Board, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(board.bins())
}

fn each_move<S: Serializer>(board: &Board, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(board.order_of_play())
}

pub fn run(request: &Request, budget: &Budget) -> Result<Report> {
    let of = |stones: &Text| Board::new(&stones.natural(budget)?);
    let (board, answer) = match request {
        Request::Board(stones) => {
            let board = of(stones)?;
            (board, Answer::Board { length: board.length(budget)?.into(), bins: board })
        }
        Request::Length(stones) => {
            let board = of(stones)?;
            (board, Answer::Length { length: board.length(budget)?.into() })
        }
        Request::Order(stones) => of(stones).map(|board| (board, Answer::Order { order: board }))?,
        Request::Check(bins) => {
            let bins = input::numbers(&input::parts(bins, budget)?, budget)?;
            let board = Board::new(&bins.iter().fold(Int::ZERO, |stones, bin| stones + bin))?;
            let clearable = board.matches(&bins);
            (board, Answer::Check { clearable, next_move: clearable.then(|| board.next_move()).flatten() })
        }
        Request::Fewest(bin) => {
            let bin = bin.natural(budget)?;
            (Board::first_using(&bin, budget)?, Answer::Fewest { bin })
        }
    };
    let reason = "For each number of stones one board can be cleared, by always playing the lowest playable bin: \
                  its bin i holds the stones that are not in lower bins, modulo i + 1.";
    Ok(Report { stones: board.stones().into(), answer, evidence: Evidence::Proved, reason })
}
