//! A sparse space: a division of the values into rare and common ones, by a parity.
//!
//! A value is common if it has an odd number of bits under a mask. Two common values xor to a rare
//! one, so a split has a common value only if one of its parts is rare. In some games the classes
//! trade places from each heap to the next. That keeps the property if all takes that split a heap
//! have the same parity.

use super::super::takes::Takes;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::exact::table) enum Class {
    Rare,
    Common,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::exact::table) struct Space {
    /// Not zero.
    pub mask: u32,
    /// The parity of the heaps at which the classes trade places, if they do.
    pub swapped_at: Option<usize>,
}

impl Space {
    /// The only parity of heaps at which the classes of this game can trade places.
    pub(super) fn swappable_at(takes: &Takes) -> Option<usize> {
        let parity = takes.leaving_two.first()? % 2;
        takes.leaving_two.iter().all(|take| take % 2 == parity).then_some(1 - parity)
    }

    #[inline(always)]
    pub fn class(self, value: u32, heap: usize) -> Class {
        let odd = (value & self.mask).count_ones() % 2 == 1;
        if odd != (self.swapped_at == Some(heap % 2)) { Class::Common } else { Class::Rare }
    }

    /// Whether taking `take` from a heap and leaving a common one can be a common option.
    pub fn keeps_class(self, take: usize) -> bool {
        self.swapped_at.is_none() || take.is_multiple_of(2)
    }

    /// How many values of the same class are smaller. This drops the lowest bit of the mask, which
    /// the class and the higher bits determine, so the rank of an xor is the xor of the ranks.
    #[inline(always)]
    pub fn rank(self, value: u32) -> u32 {
        let below = self.lowest_bit() - 1;
        value & below | value >> 1 & !below
    }

    /// No value up to `value`, of either class, has a higher rank.
    pub fn highest_rank_up_to(self, value: u32) -> u32 {
        self.rank(if value & self.lowest_bit() == 0 { value } else { value | (self.lowest_bit() - 1) })
    }

    /// The value that has this `rank` in its `class` at `heap`.
    #[inline(always)]
    pub fn value(self, class: Class, rank: u32, heap: usize) -> u32 {
        let below = self.lowest_bit() - 1;
        let value = rank & below | (rank & !below) << 1;
        if self.class(value, heap) == class { value } else { value | self.lowest_bit() }
    }

    #[inline(always)]
    fn lowest_bit(self) -> u32 {
        self.mask & self.mask.wrapping_neg()
    }
}
