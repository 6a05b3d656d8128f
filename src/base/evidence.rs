use std::fmt;

use serde::Serialize;

use super::{Error, ErrorKind, Result};

/// How an answer is known. The order runs from the strongest to the weakest, so an answer made
/// of several parts has the `max` of theirs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Evidence {
    /// Worked out exactly from the rules.
    Computed,
    /// Follows from a proof that was carried out, or a theorem whose hypotheses were checked on this rule.
    Proved,
    /// May be wrong: it follows from a law that only fits a table, or rests on a probable prime above 2^64.
    Conjectured,
}

impl Evidence {
    /// Refuses a conjecture unless a guess was asked for. `gist` is what the answer says, as a clause.
    /// Each front adds how to ask.
    pub(crate) fn admit(self, guess: bool, reason: &str, gist: impl FnOnce() -> String) -> Result<()> {
        const LONGEST_GIST: usize = 400;
        if guess || self != Evidence::Conjectured {
            return Ok(());
        }
        let mut gist = gist();
        if let Some((cut, _)) = gist.char_indices().nth(LONGEST_GIST) {
            gist.replace_range(cut.., "…");
        }
        Err(Error::new(ErrorKind::Conjectured, format!("it is only conjectured that {gist}")).note(reason))
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Evidence::Computed => "computed",
            Evidence::Proved => "proved",
            Evidence::Conjectured => "conjectured",
        })
    }
}
