//! Provers. Only code in this folder can make a [`Proof`], and so mark a law as proved.

pub(crate) mod automatic;
pub(crate) mod slices;
pub(crate) mod theorems;

use serde::{Deserialize, Serialize};

use crate::base::Evidence;
use crate::number::Int;

pub(crate) struct Proof {
    evidence: Evidence,
    /// The last heap that it covers, if it does not cover them all.
    last: Option<Int>,
}

impl Proof {
    fn up_to(last: Option<Int>) -> Proof {
        Proof { evidence: Evidence::Proved, last }
    }

    /// The values up to `last` were worked out, with no theorem.
    fn by_computation(last: Int) -> Proof {
        Proof { evidence: Evidence::Computed, last: Some(last) }
    }

    pub fn evidence(&self) -> Evidence {
        self.evidence
    }

    pub fn last(&self) -> Option<&Int> {
        self.last.as_ref()
    }
}

/// A law, and what its proof needs besides the rule. Certificate files store it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Certificate {
    Theorem(theorems::Certificate),
    Automata(automatic::Certificate),
}
