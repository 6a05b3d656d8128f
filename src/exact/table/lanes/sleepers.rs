use super::{LANES, Row};

/// Which lanes are running.
pub(super) struct Sleepers {
    /// The instruction being run.
    pub at: i32,
    /// A lane runs if its entry is at most `at`. While `latest` is, the entries are not kept.
    wake: Box<Row>,
    latest: i32,
}

impl Sleepers {
    pub fn new() -> Sleepers {
        Sleepers { at: 0, wake: Box::new(Row([0; LANES])), latest: 0 }
    }

    #[inline(always)]
    pub fn wake_all(&mut self) {
        self.latest = 0;
    }

    #[inline(always)]
    pub fn all_run(&self) -> bool {
        self.latest <= self.at
    }

    /// An entry of `row` must be at most this for its lane to run.
    #[inline(always)]
    pub fn threshold(&self) -> i32 {
        if self.all_run() { i32::MAX } else { self.at }
    }

    #[inline(always)]
    pub fn row(&self) -> &[i32; LANES] {
        &self.wake.0
    }

    /// Sends each running lane to `if_so` or `if_not`, and gives the first instruction that any lane is at.
    #[inline(always)]
    pub fn send(
        &mut self,
        a: &[i32; LANES],
        b: &[i32; LANES],
        [if_so, if_not]: [i32; 2],
        test: impl Fn(i32, i32) -> bool,
    ) -> i32 {
        let (threshold, mut first, mut latest) = (self.threshold(), i32::MAX, 0);
        for (wake, (a, b)) in self.wake.0.iter_mut().zip(a.iter().zip(b)) {
            let target = if test(*a, *b) { if_so } else { if_not };
            *wake = if *wake <= threshold { target } else { *wake };
            (first, latest) = (first.min(*wake), latest.max(*wake));
        }
        self.latest = latest;
        first
    }
}
