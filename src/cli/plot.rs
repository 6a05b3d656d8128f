//! The `plot` command.

use super::Status;
use super::args::Common;
use crate::base::Result;

#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_args: Args, _common: &Common) -> Result<Status> {
    Ok(Status::NoAnswer)
}
