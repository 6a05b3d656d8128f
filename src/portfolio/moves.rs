//! The search for winning moves, with the portfolio behind it for the values that its source lacks.

use super::values::{Accept, Ask, answer};
use crate::base::Result;
use crate::exact::Context;
use crate::law::{Subject, ValueSource};
use crate::moves::MoveFinder;
use crate::rules::Position;

pub(crate) fn move_finder<'a>(context: Context<'a>, source: ValueSource<'a>, subject: Subject) -> MoveFinder<'a> {
    MoveFinder::new(context, source, subject, supply)
}

fn supply<'a>(context: Context<'a>, position: &Position, asking: &MoveFinder) -> Result<MoveFinder<'a>> {
    let accept = if asking.is_guess() { Accept::Guess } else { Accept::Proved };
    let positions = [position];
    let ask = Ask { is_lone: asking.subject == Subject::Losing, ..Ask::values(&positions, position.as_heap(), accept) };
    answer(context, ask).map(|answer| move_finder(context, answer.source, answer.subject))
}
