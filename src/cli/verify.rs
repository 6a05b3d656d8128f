//! The `verify` command: its arguments and its text.

use super::Status;
use super::args::Common;
use crate::base::{Error, Result};

/// Not available
#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_args: Args, _common: &Common) -> Result<Status> {
    Err(Error::input("`verify` is not available"))
}
