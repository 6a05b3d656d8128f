//! All that a position means to a sum, in any kind of play.

use super::chart::Chart;
use crate::base::Result;
use crate::exact::{Context, Genus, NimValue, Referee};
use crate::number::Int;
use crate::rules::Position;

#[derive(Clone, Debug)]
pub(super) struct Worth {
    /// In normal play.
    pub value: Int,
    pub mark: Mark,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mark {
    /// Only its value matters. In misère play it is firm.
    Plain,
    Fickle,
    /// Under `win`: it has no move, and does not meet the condition.
    Ended,
    /// It meets the condition, so any move in another part wins.
    Target,
    EndedTarget,
    /// One move wins at once.
    Won,
}

impl Mark {
    /// That of the empty sum.
    pub fn neutral(context: Context) -> Mark {
        match context.rules() {
            rules if rules.misere => Mark::Fickle,
            rules if rules.win.is_empty() => Mark::Plain,
            _ => Mark::Ended,
        }
    }

    /// That of two sums side by side.
    pub fn beside(self, other: Mark) -> Mark {
        match (self, other) {
            (Mark::Ended | Mark::Fickle, mark) | (mark, Mark::Ended | Mark::Fickle) => mark,
            (Mark::Plain, Mark::Plain) | (Mark::EndedTarget, Mark::EndedTarget) => self,
            _ => Mark::Won,
        }
    }

    /// The nim-sum at which such a sum is lost.
    pub fn losing_value(self) -> Option<usize> {
        (self != Mark::Won).then_some(usize::from(self == Mark::Fickle))
    }
}

impl From<Genus> for Worth {
    fn from(Genus { value, is_fickle }: Genus) -> Worth {
        Worth { value, mark: if is_fickle { Mark::Fickle } else { Mark::Plain } }
    }
}

impl Worth {
    /// Of a legal typed position in normal play.
    pub fn of(context: Context, referee: &mut Referee, typed: &Position, value: NimValue) -> Result<Worth> {
        let NimValue::Number(value) = value else { return Ok(Worth { value: Int::ZERO, mark: Mark::Won }) };
        if context.rules().win.is_empty() {
            return Ok(Worth { value, mark: Mark::Plain });
        }
        let position = Chart::in_play(context, typed)?;
        let is_ended = value.is_zero() && referee.some_move(&position)?.is_none();
        let mark = match (referee.targets.is_met_by(&position)?, is_ended) {
            (false, false) => Mark::Plain,
            (false, true) => Mark::Ended,
            (true, false) => Mark::Target,
            (true, true) => Mark::EndedTarget,
        };
        Ok(Worth { value, mark })
    }
}
