//! Facts about a rule that hold at every position, derived from its syntax and never from samples.
//!
//! `symbolic` runs a rule on an unknown heap, which gives inequalities between [`Term`]s; `isolate`
//! solves them for the heap that is left; `trend` bounds how a term can change; and `windows` cuts
//! the heaps into pieces on which the moves are fixed, monotone windows. Whatever cannot be shown
//! is left to a slower, general method.
//!
//! `phases` cuts the heaps where the moves stop being the same offsets again and again. It also
//! knows residues, `win` and tuples with a finite state.
//!
//! A `reduction` sees smaller games in a game on tuples.
//!
//! The shapes that only table kernels need are `take_and_break`, `wide_takes` and `lines`, which rest on
//! `linear`, and `subtraction`.

mod bound;
mod curve;
mod isolate;
mod linear;
mod lines;
mod phases;
mod piece;
mod reduction;
mod subtraction;
mod symbolic;
mod take_and_break;
mod targets;
mod term;
mod trend;
mod wide_takes;
mod windows;

pub(crate) use curve::Curve;
pub(crate) use lines::Lines;
pub(crate) use phases::{End, Phase, Phases, Row, Span, earlier};
pub(crate) use piece::{Piece, Window};
pub(crate) use reduction::{Component, Reduction};
pub(crate) use subtraction::is_subtraction_game;
pub(crate) use take_and_break::TakeAndBreak;
pub(crate) use targets::Candidates;
pub(crate) use term::Term;
pub(crate) use trend::Domain;
pub(crate) use wide_takes::WideTake;
pub(crate) use windows::Windows;
