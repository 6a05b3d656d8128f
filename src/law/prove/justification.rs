//! How an answer is known, and why. Only this folder can make one that says "proved".

use serde::Serialize;

use crate::base::{Evidence, Result};
use crate::rules::Evaluator;

/// Every answer takes its [`Evidence`] from one of these. Outside `prove/` they can be weakened and
/// reworded, but not strengthened.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Justification {
    evidence: Evidence,
    reason: String,
}

impl Justification {
    pub fn computed(reason: impl Into<String>) -> Self {
        Justification { evidence: Evidence::Computed, reason: reason.into() }
    }

    pub fn conjectured(reason: impl Into<String>) -> Self {
        Justification { evidence: Evidence::Conjectured, reason: reason.into() }
    }

    pub(super) fn proved(reason: impl Into<String>) -> Self {
        Justification { evidence: Evidence::Proved, reason: reason.into() }
    }

    pub fn evidence(&self) -> Evidence {
        self.evidence
    }

    pub fn reason(&self) -> &str {
        &self.reason
    }

    pub fn is_conjectured(&self) -> bool {
        self.evidence == Evidence::Conjectured
    }

    pub fn reworded(self, word: impl FnOnce(String) -> String) -> Self {
        Justification { reason: word(self.reason), ..self }
    }

    /// For an answer that rests on both, and so is as weak as the weaker.
    pub fn and(self, other: &Justification, join: impl FnOnce(String, &str) -> String) -> Self {
        Justification { evidence: self.evidence.max(other.evidence), reason: join(self.reason, &other.reason) }
    }

    /// A conjecture, if a probable prime has been taken for a prime while the evaluator was at work.
    pub fn unless_in_doubt(self, evaluator: &Evaluator) -> Self {
        const DOUBT: &str = "A number above 2^64 was taken for a prime, having passed the Baillie–PSW test.";
        if !evaluator.in_doubt() || self.reason.starts_with(DOUBT) {
            return self;
        }
        Justification::conjectured(format!("{DOUBT} {}", self.reason))
    }

    /// Refuses a conjecture unless a guess was asked for. `gist` is what the answer says, as a clause.
    pub fn admit(&self, guess: bool, gist: impl FnOnce() -> String) -> Result<()> {
        self.evidence.admit(guess, &self.reason, gist)
    }

    pub fn into_parts(self) -> (Evidence, String) {
        (self.evidence, self.reason)
    }
}
