//! A proof by stretches, written out for a person.

use super::sequence::{Kind, Part, Sequence};
use crate::law::{Step, Subject};

/// The most stretches that are listed.
const LISTED: usize = 10;

/// Unless positions are plain heaps, the sequence runs through each state of each heap in turn.
pub(super) fn steps(sequence: &Sequence, subject: Subject, is_plain: bool, is_endless: bool) -> Vec<Step> {
    let what = if subject == Subject::Values { "value" } else { "outcome" };
    let unit = if is_plain { "heap" } else { "position" };
    let numbering =
        if is_plain { "" } else { "Number the positions in order, by their heap and then by their state. " };
    let moves = format!(
        "{numbering}The {unit}s fall into ranges in which the moves have one form. Each move goes to an interval whose \
         ends are fixed, or a fixed distance back, and which moves there are depends only on a residue."
    );
    let carried = format!(
        "A {unit}'s {what} depends only on those of its options. Suppose that the {what}s have repeated with a period p \
         as far back as the moves look. Then the options of the next {unit} match those of the {unit} p earlier, so \
         it repeats too. By induction that goes on, until the moves change or start to look into another stretch."
    );
    let mut steps = vec![Step::decided("The moves", moves), Step::reasoned("Why a pattern goes on", carried)];
    let saltus_of = |part: &Part| sequence.piece_at(&part.first).pattern.saltus.clone();
    if sequence.parts.iter().any(|part| !saltus_of(part).is_zero()) {
        let text = "The same holds where each option is worth s more than the one p earlier, as long as all the lower \
                    values stay among the options, and the new values miss those of the options that stay fixed.";
        steps.push(Step::reasoned("Why a rising pattern goes on", text));
    }
    let case = |part: &Part| {
        let pattern = sequence.piece_at(&part.first).pattern;
        let rise = if pattern.saltus.is_zero() {
            String::new()
        } else {
            format!(", rising by {} each time", pattern.saltus.brief())
        };
        let form = match &part.kind {
            Kind::Echo(period) => format!("the same as {} {unit}s earlier", period.brief()),
            _ => format!("a block of {} that repeats as far as the stretch goes{rise}", pattern.len().brief()),
        };
        format!("From {unit} {}: {form}.", part.first.brief())
    };
    let unlisted = sequence.parts.len().checked_sub(LISTED + 1).map(|more| format!("And {} more.", more + 1));
    let end = if is_endless { " The last one never ends." } else { "" };
    let text =
        format!("Each stretch was worked out until it repeated, and was then carried as far as that allows.{end}");
    steps.push(
        Step::decided("The stretches", text).with_cases(sequence.parts.iter().take(LISTED).map(case).chain(unlisted)),
    );
    steps
}
