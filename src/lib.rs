//! A solver for impartial games.

mod base;
mod exact;
mod shape;

pub use base::{Budget, Canceller, Error, ErrorKind, Evidence};
