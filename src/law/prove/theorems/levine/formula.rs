//! Levine's recurrence in the rule language.

use super::{Levine, Segment};
use crate::exact::NimValue;
use crate::law::Subject;
use crate::law::periodic::formula::{LONGEST, by_cases, listing};
use crate::law::periodic::repeat::ABSENT;
use crate::number::Int;

/// Where a level of f holds more steps than this, the formula takes them all at once.
const MOST_STEPS: i64 = 16;
const FEW: i64 = 64;

impl Levine<'_> {
    pub(super) fn formula(&self) -> Option<String> {
        let rules = self.context.rules();
        let n = &rules.main_pattern().names[0];
        let is_taken = |name: &&str| n == name || rules.constants.iter().any(|(constant, _)| constant == name);
        let f = ["f", "cap", "greatest_take"].into_iter().find(|name| !is_taken(name))?;
        let s = ["s", "level", "start_of_level"].into_iter().find(|name| !is_taken(name))?;
        let first = self.listings[0].anchor();
        let segments = || self.segments.iter().filter(|segment| segment.heaps.last >= first);
        // The first few heaps need no case of their own if the next term is right there too.
        let is_redundant = |(early, late): &(&Segment, &Segment)| {
            late.term.is_total()
                && early.heaps.last < FEW
                && early.heaps.iter().all(|it| early.term.at(&it) == late.term.at(&it))
        };
        let redundant = segments().zip(segments().skip(1)).next().filter(is_redundant).into_iter().count();
        let caps =
            segments().skip(redundant).map(|segment| Some((segment.heaps.first.clone(), segment.term.written(n)?)));
        let mut text = format!("let {f}({n}) = {}; ", by_cases(&caps.collect::<Option<Vec<_>>>()?, n)?);
        let mut recurrence = format!("{f}({n}) if {f}({n}) > {f}({n} - 1) else g({n} - {f}({n}) - 1)");
        if segments().any(|segment| self.has_long_levels(segment)) {
            text += &format!("let {s}({n}) = {}; ", self.level_starts(n, &format!("{f}({n})"))?);
            let batch = format!("g({s}({n}) + ({n} - {s}({n})) % ({f}({n}) + 1))");
            recurrence = format!("{batch} if {n} - {s}({n}) > {f}({n}) else {recurrence}");
        }
        let mut cases = Vec::new();
        for listed in &self.listings {
            let cell = |value: Option<&NimValue>| value.and_then(NimValue::number).cloned().unwrap_or(ABSENT);
            let cells: Vec<Int> = listed.values.iter().take(LONGEST).map(|it| cell(it.as_ref().ok())).collect();
            cases.retain(|(first, _)| *first < listed.first);
            cases.push((listed.first.clone(), listing(&cells, &listed.first, Subject::Values, n)));
            cases.push((listed.anchor() + 1, recurrence.clone()));
        }
        let is_whole = self.listings.iter().all(|listing| listing.values.len() <= LONGEST);
        Some(text + &by_cases(&cases, n)?).filter(|text| is_whole && text.len() <= LONGEST)
    }

    /// Judged at the segment's second level, and at its last.
    fn has_long_levels(&self, segment: &Segment) -> bool {
        let budget = self.context.budget();
        let second = segment.level_end(&segment.heaps.first, budget).map(|end| end + 1);
        let mut heaps = second.into_iter().chain([segment.heaps.last.clone()]).filter(|it| segment.heaps.contains(it));
        segment.creeps
            && heaps.any(|heap| {
                let cap = segment.cap.at(&heap);
                let level =
                    segment.cap.level_start(&cap, &heap, budget).ok().zip(segment.level_end(&heap, budget).ok());
                level.is_some_and(|(start, end)| end - start > (cap + 1) * MOST_STEPS)
            })
    }

    /// The first heap of the level of `n`, as far as one segment and one era go.
    fn level_starts(&self, n: &str, cap: &str) -> Option<String> {
        let eras = self.listings.iter().map(|listing| listing.anchor() + 1);
        let mut cuts: Vec<Int> = eras.chain(self.segments.iter().map(|segment| segment.heaps.first.clone())).collect();
        cuts.retain(|cut| *cut > self.listings[0].anchor());
        cuts.sort_unstable();
        cuts.dedup();
        let start = |cut: Int| {
            let segment = self.segment(&cut)?;
            let text = match segment.cap.threshold_written(cap).filter(|_| segment.creeps) {
                _ if segment.slope() == Some(Int::ZERO) => cut.to_string(),
                Some(threshold) => format!("max({cut}, {threshold})"),
                None => n.into(),
            };
            Some((cut, text))
        };
        by_cases(&cuts.into_iter().filter_map(start).collect::<Vec<_>>(), n)
    }
}
