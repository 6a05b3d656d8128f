//! How many sums of positions in a range are lost and won.

use serde::{Deserialize, Serialize};

use super::input::{self, GameRequest, Text, optional};
use crate::base::{Budget, Error, Result, limits};
use crate::number::{Int, Interval};
use crate::rules::Formula;
use crate::solver::Game;
use crate::solver::count::{Counting, Counts, Scope};

/// The positions that `count` and `losing` range over.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct RangeRequest {
    pub from: Option<Text>,
    pub to: Option<Text>,
    /// The length of the tuples, for a game that has several.
    pub length: Option<Text>,
    /// Only the tuples whose numbers ascend.
    pub sorted: bool,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Request {
    pub game: GameRequest,
    #[serde(flatten)]
    pub range: RangeRequest,
    pub heaps: Option<Text>,
    pub unordered: bool,
    pub distinct: bool,
    pub total: Option<Text>,
    #[serde(rename = "mod")]
    pub modulus: Option<Text>,
    /// A formula, to be added up over the losing positions.
    pub sum: Option<Text>,
}

#[derive(Debug, Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub(crate) counts: Counts,
    #[serde(rename = "mod", skip_serializing_if = "Option::is_none")]
    pub(crate) modulus: Option<Int>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) codes: Vec<String>,
}

/// For a position that was given in place of a range.
pub(crate) fn range_wanted(command: &str, example: &str) -> Error {
    Error::input(format!("`{command}` takes a game, and its range from `--to`")).cure(format!("write `--to {example}`"))
}

impl RangeRequest {
    /// `otherwise` is the last number if none is given, unless the first is greater.
    pub(super) fn scope(&self, game: &Game, otherwise: Option<&Int>, guess: bool, budget: &Budget) -> Result<Scope> {
        let first = optional(&self.from, 0, budget)?.unwrap_or(Int::ZERO);
        let last = optional(&self.to, 0, budget)?.or_else(|| otherwise.map(|last| last.max(&first).clone()));
        let last = last.ok_or_else(|| Error::input("the range has no end").cure("give one, as in `--to 100`"))?;
        if last < first {
            let message = format!("the range would run from {} down to {}", first.brief(), last.brief());
            return Err(Error::input(message).cure("swap the two"));
        }
        let range = game.table_range(Interval::new(first, last), optional(&self.length, 0, budget)?, true)?;
        if range.numbers.last.bits() * range.length.unwrap_or(1) as u64 > limits::BITS {
            let message = format!("the number of tuples has more than {} digits", limits::DIGITS);
            return Err(Error::input(message).cure("give a smaller `--to`"));
        }
        if self.sorted && range.length.is_none() {
            let error = Error::input("`--sorted` is for tuples, but these positions are heaps");
            return Err(error.cure("leave it out; `count --unordered` disregards the order of a sum's heaps"));
        }
        Ok(Scope { range, is_sorted: self.sorted, guess })
    }
}

pub fn run(request: &Request, budget: &Budget) -> Result<Report> {
    let game = request.game.build(budget)?;
    let (total, modulus) = (optional(&request.total, 0, budget)?, optional(&request.modulus, 1, budget)?);
    let scope = request.range.scope(&game, total.as_ref(), request.game.guess, budget)?;
    let is_open = total.is_some() && request.sum.is_none();
    let parts = optional(&request.heaps, 1, budget)?.or((!is_open).then_some(Int::ONE));
    let summand = request.sum.as_ref().map(|text| Formula::of(game.rules(), text.source(), budget)).transpose()?;
    if summand.is_some() && (parts != Some(Int::ONE) || !game.rules().main_pattern().fits(scope.range.length)) {
        let error = Error::input("`--sum` adds up over single positions that fit the rule's first pattern");
        return Err(error.cure("leave out `--heaps` and `--length`, or write the heaps as the coordinates of a tuple"));
    }
    let (is_ordered, is_distinct) = (!request.unordered, request.distinct);
    let counting = Counting { parts, is_ordered, is_distinct, total, modulus, summand };
    let counts = game.count(scope, &counting, budget)?;
    counts.evidence.admit(request.game.guess, &counts.reason, || {
        let sum = counts.sum.as_ref().map_or(String::new(), |sum| format!(", with the sum {}", sum.brief()));
        format!("{} are won and {} are lost{sum}", counts.winning.brief(), counts.losing.brief())
    })?;
    Ok(Report { counts, modulus: counting.modulus, codes: input::codes_in_words(&game) })
}
