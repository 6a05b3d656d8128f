//! Positions packed into two words, so that a set of them is looked up with one access to memory.

use crate::base::{Budget, Result};
use crate::exact::graph::Names;
use crate::exact::search::{Node, Shards};
use crate::rules::Position;
use crate::rules::compile::Words;

/// A tuple that fits has its length plus one in the top byte, and shares the other bits evenly
/// among its numbers. Any other position is its [`Node`].
pub(super) type Key = u128;

const PAYLOAD: usize = 120;

pub(super) struct Keys(Names);

impl Keys {
    pub fn new(budget: &Budget) -> Keys {
        Keys(Names::new(budget))
    }

    #[inline]
    pub fn of_tuple(&mut self, words: &[i64]) -> Result<Key> {
        let width = width(words.len());
        let (key, all) = words.iter().fold((0, 0), |(key, all), word| (key << width | *word as u64 as Key, all | word));
        if width > 0 && all >> width == 0 {
            return Ok((words.len() as Key + 1) << PAYLOAD | key);
        }
        self.0.of_words(Words::Tuple(words)).map(Key::from)
    }

    pub fn of(&mut self, position: &Position) -> Result<Key> {
        match Words::of(position, &mut Vec::new()) {
            Some(Words::Tuple(words)) => self.of_tuple(words),
            _ => self.0.of(position).map(Key::from),
        }
    }

    /// `Err` for a position that does not fit in words.
    pub fn look_up<'b>(&self, key: Key, buffer: &'b mut Vec<i64>) -> Result<Words<'b>, Position> {
        let Some(length) = ((key >> PAYLOAD) as usize).checked_sub(1) else {
            return self.0.look_up(key as Node, buffer);
        };
        let width = width(length);
        buffer.clear();
        buffer.extend((0..length).rev().map(|place| (key >> (place * width)) as i64 & ((1 << width) - 1)));
        Ok(Words::Tuple(buffer))
    }

    pub fn position(&self, key: Key) -> Position {
        self.look_up(key, &mut Vec::new()).map_or_else(|large| large, Words::position)
    }
}

/// The bits for each number of a tuple.
#[inline]
fn width(length: usize) -> usize {
    (PAYLOAD / length.max(2)) & 63
}

pub(super) struct KeySet {
    keys: Shards<Key>,
    len: u64,
}

impl KeySet {
    pub fn new(budget: &Budget) -> KeySet {
        KeySet { keys: Shards::new(budget), len: 0 }
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    #[inline]
    pub fn contains(&self, key: Key) -> bool {
        self.keys.find(hash(&key), |it| *it == key).is_some()
    }

    #[inline]
    pub fn insert(&mut self, key: Key) -> Result<()> {
        self.keys.entry(hash(&key), |it| *it == key, hash, key).map(|_| self.len += 1)
    }
}

/// Both halves of a wide product, twice: packed tuples differ in few bits, anywhere in the key.
#[inline]
fn hash(key: &Key) -> u64 {
    let mix = |word: u64| {
        let product = u128::from(word) * 0x9E37_79B9_7F4A_7C15;
        product as u64 ^ (product >> 64) as u64
    };
    mix(mix((key >> 64) as u64) ^ *key as u64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::number::Int;

    #[test]
    fn a_key_gives_back_its_position_on_both_sides_of_every_limit() {
        let mut keys = Keys::new(&Budget::untimed());
        for (length, bits) in (0..=125).flat_map(|length| (0..=70).map(move |bits| (length, bits))) {
            for number in [Int::ONE.shl(bits) - 1, Int::ONE.shl(bits)] {
                for position in [Position::Tuple(vec![number.clone(); length].into()), Position::Heap(number)] {
                    let key = keys.of(&position).unwrap();
                    assert_eq!(keys.position(key), position);
                }
            }
        }
    }
}
