//! A function's positions as nodes of the search.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Ruleset;
use super::referee::{Referee, brief};
use crate::base::{Budget, Error, Lease, Result};
use crate::exact::search::{self, FIRST_NAMED, Node, Options, cycle_error};
use crate::number::Int;

/// A guess at what a position holds besides itself, with its entry in the table.
const POSITION_BYTES: usize = 128;
/// Longer lists of options are asked for again, so that a deep path of wide positions takes little memory.
const LONGEST_KEPT: usize = 256;

/// What is remembered of a function between questions. A heap that fits in a word is its own node, and
/// any other position is interned.
pub(super) struct Nodes<P> {
    positions: Vec<P>,
    /// Indices of `positions`.
    indices: HashTable<usize>,
    /// The options that were last asked for: for each, its number of parts and then their nodes.
    listed: Vec<Node>,
    /// The same for the nodes that are waiting for a label, which spares the function a second call.
    kept: FxHashMap<Node, Box<[Node]>>,
    lease: Lease,
}

pub(super) struct Graph<'g, R: Ruleset> {
    pub referee: &'g Referee<'g, R>,
    pub nodes: &'g mut Nodes<R::Position>,
}

impl<P> Nodes<P> {
    pub fn new(budget: &Budget) -> Self {
        let lease = budget.lease();
        Nodes {
            positions: Vec::new(),
            indices: HashTable::new(),
            listed: Vec::new(),
            kept: FxHashMap::default(),
            lease,
        }
    }
}

impl<R: Ruleset> Graph<'_, R> {
    /// The node of a position, if it has one yet.
    pub fn find(&self, position: &R::Position) -> Option<Node> {
        let ruleset = self.referee.ruleset;
        if let Some(size) = ruleset.size(position)
            && let Some(heap @ ..FIRST_NAMED) = size.to_u64()
            && ruleset.heap(&size).as_ref() == Some(position)
        {
            return Some(heap);
        }
        let Nodes { positions, indices, .. } = &*self.nodes;
        let index = indices.find(FxBuildHasher.hash_one(position), |index| positions[*index] == *position)?;
        Some(FIRST_NAMED + *index as Node)
    }

    fn position(&self, node: Node) -> Result<R::Position> {
        match node.checked_sub(FIRST_NAMED) {
            Some(index) => Ok(self.nodes.positions[index as usize].clone()),
            None => (self.referee.ruleset.heap(&Int::from(node)))
                .ok_or_else(|| Error::input(format!("the heap of size {node} changes from call to call"))),
        }
    }

    /// A node's position, for a message.
    pub fn name(&self, node: Node) -> String {
        self.position(node).map_or_else(|_| node.to_string(), |position| brief(&position))
    }

    fn list_options(&mut self, node: Node) -> Result<()> {
        self.nodes.listed.clear();
        if let Some(kept) = self.nodes.kept.remove(&node) {
            self.nodes.lease.shrink(kept_bytes(&kept));
            self.nodes.listed.extend_from_slice(&kept);
            return Ok(());
        }
        let referee = self.referee;
        referee.each_move(&self.position(node)?, &mut |parts| {
            self.nodes.lease.make_room(&mut self.nodes.listed, 1 + parts.len())?;
            self.nodes.listed.push(parts.len() as Node);
            for part in parts {
                let node = search::Ruleset::node(self, part)?;
                self.nodes.listed.push(node);
            }
            Ok(())
        })?;
        Ok(())
    }
}

impl<R: Ruleset> search::Ruleset for Graph<'_, R> {
    type Position = R::Position;

    fn node(&mut self, position: &R::Position) -> Result<Node> {
        if let Some(node) = self.find(position) {
            return Ok(node);
        }
        let Nodes { positions, indices, lease, .. } = &mut *self.nodes;
        let index = positions.len();
        lease.grow(POSITION_BYTES as u64)?;
        lease.push(positions, position.clone())?;
        let hash = |index: &usize| FxBuildHasher.hash_one(&positions[*index]);
        indices.insert_unique(hash(&index), index, hash);
        Ok(FIRST_NAMED + index as Node)
    }

    fn each_option(&mut self, node: Node, options: &mut impl Options) -> Result<()> {
        self.list_options(node)?;
        give(&self.nodes.listed, options)
    }

    fn will_ask_again(&mut self, node: Node) -> Result<()> {
        let Nodes { listed, kept, lease, .. } = &mut *self.nodes;
        if listed.len() <= LONGEST_KEPT {
            lease.grow(kept_bytes(listed))?;
            kept.insert(node, listed[..].into());
        }
        Ok(())
    }

    fn endless_play(&self, cycle: &[Node]) -> Error {
        cycle_error(cycle.len(), |index| self.name(cycle[index]))
            .cure("leave out a move of this cycle; only games that must end can be solved")
    }
}

fn kept_bytes(listed: &[Node]) -> u64 {
    (size_of_val(listed) + 2 * size_of::<(Node, Box<[Node]>)>()) as u64
}

/// Passes a list of options on. Moves to neighbouring nodes go as one range, which takes less room while it waits.
fn give(mut listed: &[Node], options: &mut impl Options) -> Result<()> {
    let mut range: Option<(Node, Node)> = None;
    let mut sum = Vec::new();
    while let Some((count, rest)) = listed.split_first() {
        let (parts, later) = rest.split_at(*count as usize);
        listed = later;
        match (parts, &mut range) {
            ([node], Some((_, last))) if *node == *last + 1 => *last = *node,
            ([node], Some((first, _))) if *node + 1 == *first => *first = *node,
            ([node], range) => {
                if let Some((first, last)) = range.replace((*node, *node)) {
                    options.range(first, last)?;
                }
            }
            _ => {
                sum.clear();
                sum.extend(parts.iter().map(|node| (*node, 1)));
                options.sum(&sum)?;
            }
        }
    }
    range.map_or(Ok(()), |(first, last)| options.range(first, last))
}
