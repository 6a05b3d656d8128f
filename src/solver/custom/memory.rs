//! The searches of a function's game, which last from question to question.

use super::Ruleset;
use super::graph::{Graph, Nodes};
use super::referee::Referee;
use crate::base::{Budget, Error, ErrorKind, Result};
use crate::exact::MisereSums;
use crate::exact::search::{Mex, Search};

pub(super) struct Memory<P> {
    /// The bytes that it may hold.
    limit: u64,
    nodes: Nodes<P>,
    nimbers: Search<Mex>,
    misere: MisereSums,
}

impl<P> Memory<P> {
    pub fn new(limit: u64) -> Self {
        // It outlives the budget of any one question, so it keeps an account of its own.
        let account = Budget::untimed().with_memory(limit);
        let nimbers = Search::new(Mex::new(false, &account), &account);
        Memory { limit, nodes: Nodes::new(&account), nimbers, misere: MisereSums::new(&account) }
    }

    /// Starts afresh unless it was made for the budget's limit.
    pub fn within(&mut self, budget: &Budget) -> &mut Self {
        if self.limit != budget.memory() {
            *self = Memory::new(budget.memory());
        }
        self
    }

    /// The Grundy value, if a search has found it already.
    pub fn known<R: Ruleset<Position = P>>(&mut self, referee: &Referee<R>, position: &P) -> Option<u32> {
        self.nimbers.known(Graph { referee, nodes: &mut self.nodes }.find(position)?)
    }

    pub fn value<R: Ruleset<Position = P>>(&mut self, referee: &Referee<R>, position: &P) -> Result<u32> {
        let mut graph = Graph { referee, nodes: &mut self.nodes };
        let search = &mut self.nimbers;
        let value = search.label_of(&mut graph, position, referee.budget).map_err(|error| {
            error.known(|| {
                let (visited, depth) = (search.visited(), search.depth());
                format!(
                    "the search had met {visited} positions, and was {depth} deep at {}",
                    graph.name(search.latest())
                )
            })
        });
        value.inspect_err(|error| self.recover(error))
    }

    /// Whether the player to move loses this sum in misère play.
    pub fn is_lost<'p, R: Ruleset<Position = P>>(
        &mut self,
        referee: &Referee<R>,
        parts: impl IntoIterator<Item = &'p P>,
    ) -> Result<bool>
    where
        P: 'p,
    {
        let mut graph = Graph { referee, nodes: &mut self.nodes };
        let is_lost = self.misere.is_lost(&mut graph, parts.into_iter().map(|part| (part, 1)), referee.budget);
        is_lost.map_err(|error| error.known(|| self.misere.reach())).inspect_err(|error| self.recover(error))
    }

    /// A memory that is full would fail every later question too.
    fn recover(&mut self, error: &Error) {
        if error.kind() == ErrorKind::OutOfMemory {
            *self = Memory::new(self.limit);
        }
    }
}
