//! Levine's recurrence in the rule language.

use super::{Levine, Segment};
use crate::exact::NimValue;
use crate::law::Subject;
use crate::law::periodic::formula::{LONGEST, by_cases, listing};
use crate::law::periodic::repeat::ABSENT;
use crate::number::Int;
use crate::rules::expression::{call, if_else, name};
use crate::rules::syntax::{Expr, Helper};
use crate::rules::{Formula, FormulaTree};

/// Where a level of f holds more steps than this, the formula takes them all at once.
const MOST_STEPS: i64 = 16;
const FEW: i64 = 64;

impl Levine<'_> {
    pub(super) fn formula(&self) -> Option<FormulaTree> {
        let rules = self.context.rules();
        let variable = &rules.main_pattern().names[0];
        let is_taken = |name: &&str| variable == name || rules.constants.iter().any(|(constant, _)| constant == name);
        let cap_name = ["f", "cap", "greatest_take"].into_iter().find(|name| !is_taken(name))?;
        let start_name = ["s", "level", "start_of_level"].into_iter().find(|name| !is_taken(name))?;
        let n = name(variable);
        let first = self.listings[0].anchor();
        let segments = || self.segments.iter().filter(|segment| segment.heaps.last >= first);
        // The first few heaps need no case of their own if the next term is right there too.
        let is_redundant = |(early, late): &(&Segment, &Segment)| {
            late.term.is_total()
                && early.heaps.last < FEW
                && early.heaps.iter().all(|it| early.term.at(&it) == late.term.at(&it))
        };
        let redundant = segments().zip(segments().skip(1)).next().filter(is_redundant).into_iter().count();
        let caps = segments().skip(redundant).map(|segment| (segment.heaps.first.clone(), segment.term.to_expr(&n)));
        let mut helpers = vec![Helper::new(cap_name, &[variable], by_cases(&caps.collect::<Vec<_>>(), &n)?)];

        let g = |heap: Expr| call(Formula::NAME, [heap]);
        let cap = call(cap_name, [&n]);
        let mut recurrence = if_else(cap.greater(call(cap_name, [&n - 1])), &cap, g(&n - &cap - 1));
        if segments().any(|segment| self.has_long_levels(segment)) {
            helpers.push(Helper::new(start_name, &[variable], self.level_starts(&n, &cap)?));
            let start = call(start_name, [&n]);
            recurrence = if_else((&n - &start).greater(&cap), g(&start + (&n - &start) % (&cap + 1)), recurrence);
        }

        let mut cases = Vec::new();
        for listed in &self.listings {
            if listed.values.len() > LONGEST {
                return None;
            }
            let cell = |value: Option<&NimValue>| value.and_then(NimValue::number).cloned().unwrap_or(ABSENT);
            let cells: Vec<Int> = listed.values.iter().map(|it| cell(it.as_ref().ok())).collect();
            cases.retain(|(first, _)| *first < listed.first);
            cases.push((listed.first.clone(), listing(&cells, &listed.first, Subject::Values, &n)?));
            cases.push((listed.anchor() + 1, recurrence.clone()));
        }
        Some(FormulaTree { helpers, body: by_cases(&cases, &n)? }).filter(|tree| tree.printed_length() <= LONGEST)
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
    fn level_starts(&self, n: &Expr, cap: &Expr) -> Option<Expr> {
        let eras = self.listings.iter().map(|listing| listing.anchor() + 1);
        let mut cuts: Vec<Int> = eras.chain(self.segments.iter().map(|segment| segment.heaps.first.clone())).collect();
        cuts.retain(|cut| *cut > self.listings[0].anchor());
        cuts.sort_unstable();
        cuts.dedup();
        let start = |cut: Int| {
            let segment = self.segment(&cut)?;
            let start = match segment.cap.threshold_formula(cap) {
                _ if segment.slope() == Some(Int::ZERO) => Expr::from(&cut),
                Some(threshold) if segment.creeps => call("max", [Expr::from(&cut), threshold]),
                _ => n.clone(),
            };
            Some((cut, start))
        };
        by_cases(&cuts.into_iter().filter_map(start).collect::<Vec<_>>(), n)
    }
}
