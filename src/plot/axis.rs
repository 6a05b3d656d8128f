//! An axis as it is drawn. Places along it run from 0 to 1.

use std::ops::Range;

/// A named band is about this share of the axis, so that it has a line of its own in a terminal.
const BANDS_TO_AN_AXIS: usize = 12;

#[derive(Clone, Debug, Default)]
pub(super) struct Axis {
    pub name: String,
    /// Where each bin lies.
    pub bins: Vec<Range<f64>>,
    /// Where labels would collide, the earlier one is kept.
    pub ticks: Vec<Tick>,
}

#[derive(Clone, Debug)]
pub(super) struct Tick {
    pub at: f64,
    pub label: String,
}

impl Axis {
    /// An axis of so many equal bins, without ticks.
    pub fn even(name: &str, count: usize) -> Axis {
        let bins = (0..count).map(|bin| bin as f64 / count as f64..(bin + 1) as f64 / count as f64).collect();
        Axis { name: name.into(), bins, ticks: Vec::new() }
    }

    /// With a further bin at its end for each name.
    pub fn with_bands(self, names: &[&str]) -> Axis {
        let width = 1.0 / (self.bins.len().min(BANDS_TO_AN_AXIS) + names.len()) as f64;
        let start = 1.0 - width * names.len() as f64;
        let mut axis = self.moved(|at| at * start);
        for (band, name) in names.iter().enumerate() {
            let from = start + width * band as f64;
            axis.bins.push(from..from + width);
            axis.ticks.insert(0, Tick { at: from + width / 2.0, label: name.to_string() });
        }
        axis
    }

    pub fn reversed(self) -> Axis {
        self.moved(|at| 1.0 - at)
    }

    fn moved(mut self, to: impl Fn(f64) -> f64) -> Axis {
        for bin in &mut self.bins {
            let (one, other) = (to(bin.start), to(bin.end));
            *bin = one.min(other)..one.max(other);
        }
        self.ticks.iter_mut().for_each(|tick| tick.at = to(tick.at));
        self
    }

    pub fn middle(&self, bin: usize) -> f64 {
        self.bins[bin].start.midpoint(self.bins[bin].end)
    }

    /// The ticks that do not collide, given the stretch that each one's label needs.
    pub fn legible(&self, needs: impl Fn(&Tick) -> Range<f64>) -> Vec<&Tick> {
        let (mut kept, mut taken) = (Vec::new(), Vec::<Range<f64>>::new());
        for tick in &self.ticks {
            let needed = needs(tick);
            if taken.iter().all(|other| other.end <= needed.start || needed.end <= other.start) {
                kept.push(tick);
                taken.push(needed);
            }
        }
        kept
    }
}
