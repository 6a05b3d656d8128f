//! Guessing an automaton from the labels of all words of one length.
//!
//! The words go into a trie in which equal subtrees are one node. Since leading zeros do not
//! matter, the trie tells what follows a prefix for every length of suffix that fits: its *future*
//! is one node for each length. Two prefixes are taken for the same state if their futures agree as
//! far as both are known. With enough digits that is the Myhill–Nerode equivalence.

use rustc_hash::FxHashMap;

use super::{Automaton, Numeration, Table, beyond};
use crate::base::{Budget, Lease, Result};

/// The most states of a guess. More would need a longer table than can be had.
const STATES: usize = 2000;

pub(crate) struct Sample<'a> {
    numeration: Numeration,
    tracks: usize,
    letters: usize,
    length: usize,
    /// Each word, as a number with a digit for each letter, and its label. Those with 0 are left out.
    words: Vec<(u64, u32)>,
    budget: &'a Budget,
    lease: Lease,
}

/// For each height from 1, the children of each node. A node of height 0 is a label, and node 0
/// has only the label 0 under it.
struct Trie {
    levels: Vec<Vec<u32>>,
    letters: usize,
    root: u32,
}

impl<'a> Sample<'a> {
    /// A sample in which every word has the label 0 so far.
    pub fn new(numeration: Numeration, tracks: usize, length: usize, budget: &'a Budget) -> Result<Self> {
        let letters = numeration.letters(tracks)?;
        if (letters as u64).checked_pow(length as u32).is_none() {
            return Err(beyond("the table is too long to learn from"));
        }
        Ok(Sample { numeration, tracks, letters, length, words: Vec::new(), budget, lease: budget.lease() })
    }

    /// Each word is labelled at most once.
    pub fn label(&mut self, word: impl Iterator<Item = u32>, label: u32) -> Result<()> {
        if label == 0 {
            return Ok(());
        }
        self.budget.spend(8 + self.length as u64)?;
        let word = word.fold(0, |word, letter| word * self.letters as u64 + u64::from(letter));
        self.lease.push(&mut self.words, (word, label))
    }

    /// An automaton that gives the whole sample, if there is one with every transition borne out.
    /// It fails if no longer sample could give one.
    pub fn guess(mut self) -> Result<Option<Automaton>> {
        let trie = self.trie()?;
        let mut start = vec![trie.root];
        for height in (1..=self.length).rev() {
            start.insert(0, trie.child(height, start[0], 0));
        }
        let (mut futures, mut known) = (Vec::new(), FxHashMap::default());
        let mut state_of = |future: Vec<u32>, futures: &mut Vec<Vec<u32>>| {
            known.get(&future).copied().unwrap_or_else(|| {
                for horizon in 1..=future.len() {
                    known.entry(future[..horizon].to_vec()).or_insert(futures.len() as u32);
                }
                futures.push(future);
                futures.len() as u32 - 1
            })
        };
        state_of(start, &mut futures);
        let mut table = Table { labels: Vec::new(), next: Vec::new() };
        while let Some(future) = futures.get(table.next.len()).cloned() {
            if futures.len() > STATES {
                return Err(beyond(format!("one in {} would have over {STATES} states", self.numeration)));
            }
            // Its successors would be told apart by their own labels alone.
            if future.len() <= 2 {
                return Ok(None);
            }
            self.budget.spend((self.letters * (16 + 2 * future.len())) as u64)?;
            self.lease.grow(4 * self.letters as u64)?;
            let after = |letter| (1..future.len()).map(|height| trie.child(height, future[height], letter)).collect();
            table.next.push((0..self.letters).map(|letter| state_of(after(letter), &mut futures)).collect());
            table.labels.push(future[0]);
        }
        Automaton::of(&table, self.numeration, self.tracks, self.budget).map(Some)
    }

    fn trie(&mut self) -> Result<Trie> {
        self.budget.spend(8 * self.words.len() as u64)?;
        self.words.sort_unstable();
        let (mut level, mut levels, letters) = (std::mem::take(&mut self.words), Vec::new(), self.letters as u64);
        for _ in 0..self.length {
            let (mut children, mut parents) = (vec![0; self.letters], Vec::new());
            let mut nodes: FxHashMap<Vec<(u32, u32)>, u32> = FxHashMap::default();
            let mut row = Vec::new();
            for siblings in level.chunk_by(|a, b| a.0 / letters == b.0 / letters) {
                self.budget.spend(8 + 6 * siblings.len() as u64)?;
                row.clear();
                row.extend(siblings.iter().map(|(word, node)| ((word % letters) as u32, *node)));
                let mut node = nodes.get(&row).copied().unwrap_or(0);
                if node == 0 {
                    self.lease.grow(48 + 12 * letters)?;
                    self.budget.spend(24 + letters / 8)?;
                    node = nodes.len() as u32 + 1;
                    nodes.insert(row.clone(), node);
                    let first = children.len();
                    children.resize(first + self.letters, 0);
                    row.iter().for_each(|(letter, child)| children[first + *letter as usize] = *child);
                }
                parents.push((siblings[0].0 / letters, node));
            }
            levels.push(children);
            level = parents;
        }
        Ok(Trie { levels, letters: self.letters, root: level.first().map_or(0, |(_, node)| *node) })
    }
}

impl Trie {
    fn child(&self, height: usize, node: u32, letter: usize) -> u32 {
        self.levels[height - 1][node as usize * self.letters + letter]
    }
}
