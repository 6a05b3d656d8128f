//! Memoised search from a position, which visits only what play can reach.
//!
//! A position's moves are generated once to find the options not yet known, and once more when
//! they are. The path lives on the heap, ranges of options stay ranges, and small options go
//! first, so a game that fills a table anyway is searched almost bottom-up.

mod interner;
mod memo;
mod mex;

pub(super) use interner::Interner;
pub(super) use memo::Shards;
pub(super) use mex::Mex;

use crate::base::{Budget, Error, Lease, Result};
use memo::Memo;

/// A position. The numbers from [`FIRST_NAMED`] on must be handed out consecutively.
pub(super) type Node = u64;
pub(super) const FIRST_NAMED: Node = 1 << 63;

/// What the search knows of a node: the result of its [`Tally`], or one of the marks below.
pub(super) type Label = u32;
const UNKNOWN: Label = Label::MAX;
const ON_PATH: Label = Label::MAX - 1;
/// One move wins at once. Moves to such a node are left out of every tally.
pub(super) const WIN: Label = Label::MAX - 2;

/// A game, as the search sees it.
pub(super) trait Moves {
    /// Gives every option, in any order and perhaps more than once.
    fn each_option(&mut self, node: Node, options: &mut impl Options) -> Result<()>;

    fn wins_at_once(&mut self, node: Node) -> Result<bool>;

    /// The complaint about play that goes round these nodes and back to the first.
    fn cycle(&mut self, nodes: &[Node]) -> Error;
}

pub(super) trait Options {
    /// One move to each node from `first` to `last`.
    fn range(&mut self, first: Node, last: Node) -> Result<()>;

    /// One move to these nodes with their copies.
    fn sum(&mut self, parts: &[(Node, u64)]) -> Result<()>;
}

/// Makes a node's label from those of its options.
pub(super) trait Tally {
    fn begin(&mut self);

    fn lone(&mut self, label: Label) -> Result<()>;

    fn sum(&mut self, parts: &[(Label, u64)]) -> Result<()>;

    fn finish(&mut self) -> Result<Label>;
}

pub(super) struct Search<'a, M, T> {
    pub moves: M,
    state: State<'a, T>,
    /// The nodes being worked on, each with the length of `pending` below its own options.
    path: Vec<(Node, usize)>,
    labelled: u64,
    latest: Node,
}

struct State<'a, T> {
    budget: &'a Budget,
    memo: Memo,
    tally: T,
    /// Ranges of options that may not be labelled yet.
    pending: Vec<(Node, Node)>,
    parts: Vec<(Label, u64)>,
    lease: Lease,
}

impl<'a, M: Moves, T: Tally> Search<'a, M, T> {
    pub fn new(moves: M, tally: T, budget: &'a Budget) -> Self {
        let (memo, lease) = (Memo::new(budget), budget.lease());
        let state = State { budget, memo, tally, pending: Vec::new(), parts: Vec::new(), lease };
        Search { moves, state, path: Vec::new(), labelled: 0, latest: 0 }
    }

    pub fn tally(&self) -> &T {
        &self.state.tally
    }

    pub fn tally_mut(&mut self) -> &mut T {
        &mut self.state.tally
    }

    /// How many nodes have a label, or are waiting for one.
    pub fn visited(&self) -> u64 {
        self.labelled + self.path.len() as u64
    }

    /// The node whose options were tallied last.
    pub fn latest(&self) -> Node {
        self.latest
    }

    pub fn known(&self, node: Node) -> Option<Label> {
        Some(self.state.memo.get(node)).filter(|label| *label <= WIN)
    }

    /// After an error, a call for the same node carries on.
    pub fn label(&mut self, root: Node) -> Result<Label> {
        match self.state.memo.get(root) {
            known @ ..=WIN => return Ok(known),
            _ if self.path.first().is_some_and(|(node, _)| *node == root) => {}
            _ => {
                self.abandon_path()?;
                self.enter(root)?;
            }
        }
        while let Some(&(node, base)) = self.path.last() {
            let Some((first, last)) = self.state.pending[base..].last_mut() else {
                if self.tally_options(node)? {
                    self.path.pop();
                }
                continue;
            };
            let option = *first;
            if option == *last {
                self.state.pending.pop();
            } else {
                *first += 1;
            }
            self.state.budget.spend(2)?;
            match self.state.memo.get(option) {
                UNKNOWN => self.enter(option)?,
                ON_PATH => return Err(self.cycle_to(option)),
                _ => {}
            }
        }
        Ok(self.state.memo.get(root))
    }

    fn abandon_path(&mut self) -> Result<()> {
        self.state.pending.clear();
        self.path.drain(..).try_for_each(|(node, _)| self.state.memo.set(node, UNKNOWN))
    }

    fn enter(&mut self, node: Node) -> Result<()> {
        if self.visited() % (1 << 12) == 1 << 11 {
            self.state.budget.report("positions searched", self.visited(), None);
        }
        if self.moves.wins_at_once(node)? {
            return self.record(node, WIN);
        }
        let base = self.state.pending.len();
        if !self.tally_options(node)? {
            self.state.lease.push(&mut self.path, (node, base))?;
            self.state.memo.set(node, ON_PATH)?;
        }
        Ok(())
    }

    /// Labels the node if all its options are labelled. Otherwise it makes those pending.
    fn tally_options(&mut self, node: Node) -> Result<bool> {
        let base = self.state.pending.len();
        self.latest = node;
        self.state.tally.begin();
        self.moves.each_option(node, &mut self.state).inspect_err(|_| self.state.pending.truncate(base))?;
        if self.state.pending.len() > base {
            self.state.pending[base..].sort_unstable_by(|a, b| b.cmp(a));
            return Ok(false);
        }
        let label = self.state.tally.finish()?;
        self.record(node, label).map(|()| true)
    }

    pub fn record(&mut self, node: Node, label: Label) -> Result<()> {
        self.labelled += 1;
        self.state.memo.set(node, label)
    }

    fn cycle_to(&mut self, node: Node) -> Error {
        let nodes: Vec<Node> = self.path.iter().map(|(node, _)| *node).skip_while(|it| *it != node).collect();
        self.moves.cycle(&nodes)
    }
}

impl<T: Tally> State<'_, T> {
    #[inline]
    fn add(&mut self, label: Label) -> Result<bool> {
        match label {
            ..WIN => self.tally.lone(label).map(|()| true),
            _ => Ok(label == WIN),
        }
    }
}

impl<T: Tally> Options for State<'_, T> {
    #[inline]
    fn range(&mut self, first: Node, last: Node) -> Result<()> {
        let mut node = first;
        while node <= last && self.add(self.memo.get(node))? {
            node += 1;
        }
        if node <= last {
            self.lease.push(&mut self.pending, (node, last))?;
        }
        self.budget.spend((node - first + 1) * self.memo.cost(first))
    }

    fn sum(&mut self, parts: &[(Node, u64)]) -> Result<()> {
        self.parts.clear();
        for &(node, copies) in parts {
            self.budget.spend(self.memo.cost(node))?;
            match self.memo.get(node) {
                label @ ..WIN => self.parts.push((label, copies)),
                WIN => {}
                _ => self.lease.push(&mut self.pending, (node, node))?,
            }
        }
        if self.parts.len() == parts.len() { self.tally.sum(&self.parts) } else { Ok(()) }
    }
}
