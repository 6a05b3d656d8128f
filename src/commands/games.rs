//! The catalogue.

use serde::{Deserialize, Serialize};

use super::catalogue::{self, Named};
use crate::base::Result;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Request {
    /// One game, in place of all.
    pub name: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Report {
    pub(crate) games: Vec<Named>,
}

pub fn run(request: &Request) -> Result<Report> {
    let games = match &request.name {
        Some(name) => vec![catalogue::find(name)?],
        None => catalogue::all().collect(),
    };
    Ok(Report { games })
}
