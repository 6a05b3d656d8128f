//! What the search works out for each position.

use crate::base::Result;

/// The value of a node, or the index under which its [`Valuation`] keeps a larger value.
/// The search reserves [`WIN`] and the numbers above it.
pub(crate) type Label = u32;

/// One move wins at once. A valuation never sees a move to such a node.
pub(crate) const WIN: Label = Label::MAX - 2;

/// Makes a node's label from those of its options. It works on one node at a time.
pub(crate) trait Valuation {
    /// Starts on a node, and drops the options of any node that was not finished.
    fn begin(&mut self);

    /// An option that is one position.
    fn lone(&mut self, label: Label) -> Result<()>;

    /// An option that is a sum of independent parts, each with its copies.
    fn sum(&mut self, parts: &[(Label, u64)]) -> Result<()>;

    fn finish(&mut self) -> Result<Label>;
}
