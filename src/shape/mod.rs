//! Facts that hold for every position of a game, derived from the syntax of its rule.

mod take_and_break;

pub(crate) use take_and_break::TakeAndBreak;
