//! A solver for impartial games.

mod base;
mod exact;

pub use base::{Budget, Canceller, Error, ErrorKind, Evidence};
