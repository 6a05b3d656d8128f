//! Interval arithmetic in which an end may be infinite.

use std::ops::Neg;

use crate::number::Int;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Bound {
    Bottom,
    At(Int),
    Top,
}

/// Whole numbers from `least` to `most`. It is never empty, so `least` is not `Top`, nor `most` `Bottom`.
#[derive(Clone, Debug)]
pub(super) struct Extent {
    pub least: Bound,
    pub most: Bound,
}

impl Bound {
    pub const ZERO: Bound = Bound::At(Int::ZERO);

    pub fn finite(&self) -> Option<&Int> {
        if let Bound::At(number) = self { Some(number) } else { None }
    }

    /// The image under a function that never falls.
    pub fn map(&self, function: impl FnOnce(&Int) -> Int) -> Bound {
        self.finite().map_or(self.clone(), |number| Bound::At(function(number)))
    }

    /// For two lower bounds, or two upper ones.
    fn plus(&self, other: &Bound) -> Bound {
        self.finite().map_or(self.clone(), |ours| other.map(|theirs| ours + theirs))
    }

    fn times(&self, other: &Bound) -> Bound {
        match (self, other) {
            (Bound::At(a), Bound::At(b)) => Bound::At(a * b),
            _ if *self == Bound::ZERO || *other == Bound::ZERO => Bound::ZERO,
            _ if (*self > Bound::ZERO) == (*other > Bound::ZERO) => Bound::Top,
            _ => Bound::Bottom,
        }
    }
}

impl Neg for &Bound {
    type Output = Bound;

    fn neg(self) -> Bound {
        match self {
            Bound::Bottom => Bound::Top,
            Bound::At(number) => Bound::At(-number),
            Bound::Top => Bound::Bottom,
        }
    }
}

impl Extent {
    pub fn point(number: Int) -> Extent {
        Extent { least: Bound::At(number.clone()), most: Bound::At(number) }
    }

    pub fn is_point(&self) -> bool {
        self.least == self.most
    }

    pub fn plus(&self, other: &Extent) -> Extent {
        Extent { least: self.least.plus(&other.least), most: self.most.plus(&other.most) }
    }

    pub fn negated(&self) -> Extent {
        Extent { least: -&self.most, most: -&self.least }
    }

    pub fn times(&self, other: &Extent) -> Extent {
        let (a, b, c, d) = (&self.least, &self.most, &other.least, &other.most);
        let mut corners = [a.times(c), a.times(d), b.times(c), b.times(d)];
        corners.sort_unstable();
        let [least, _, _, most] = corners;
        Extent { least, most }
    }

    pub fn intersection(self, other: Extent) -> Extent {
        Extent { least: self.least.max(other.least), most: self.most.min(other.most) }
    }
}
