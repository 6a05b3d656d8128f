//! Every kernel against the search, which `methods` holds to the definition.

use proptest::prelude::*;

use super::{Verdict, check, game, random};
use crate::Budget;
use crate::exact::table::{Tabulator, Values};
use crate::exact::{Context, Method, Searched};
use crate::number::{Int, Interval};
use crate::rules::Evaluator;
use crate::shape::Candidates;

/// Tabulates in short turns, starting from a known prefix, and compares. A case counts if the kernel
/// of that name was chosen.
fn agrees(rule: &str, top: usize, prefix: usize, name: &str) -> Verdict {
    let Some(game) = game(rule) else { return Ok(false) };
    let (budget, numbers) = (Budget::untimed(), Interval::new(Int::ZERO, Int::from_usize(top)));
    let (evaluator, range) = (Evaluator::new(game.rules(), &budget), game.table_range(numbers, None, false).unwrap());
    let memory = crate::exact::Memory::default();
    let context =
        Context { evaluator: &evaluator, windows: None, candidates: &Candidates::Everywhere, memory: &memory };
    let Some(mut tabulator) = Tabulator::new(context, &range.numbers.last, range.length).unwrap() else {
        return Ok(false);
    };

    let (mut search, mut expected) = (Searched::top_down(context), Vec::new());
    let searched = budget.attempt(1 << 26, || {
        (0..range.count()).try_for_each(|index| {
            search
                .value(&evaluator.started(&range.position(index))?.unwrap())
                .map(|value| expected.push(value.number().unwrap().saturating_u64() as u32))
        })
    });
    if !matches!(&searched, Ok(Some(()))) && !searched.as_ref().is_err_and(|error| error.is_bad_input()) {
        return Ok(false);
    }
    let mut values = Values::new(&budget);
    expected.iter().take(prefix).for_each(|value| values.push(*value).unwrap());
    let mut turns =
        (10..40).map(|bits| budget.attempt(1 << bits, || tabulator.kernel.extend(&mut values, tabulator.len, &budget)));
    let outcome = turns.find_map(Result::transpose).unwrap();
    prop_assert_eq!(outcome.is_ok(), searched.is_ok(), "{:?}", outcome);
    let first_wrong =
        (0..expected.len()).find(|index| *index >= values.len() || values.get(*index) != expected[*index]);
    prop_assert_eq!(first_wrong, None, "{}", tabulator.reason());
    Ok(searched.is_ok() && tabulator.reason().contains(name))
}

/// Just below, at and just above the multiples of a block's length.
fn around(block: usize, blocks: usize) -> impl Strategy<Value = usize> {
    (1..=blocks, 0..4usize).prop_map(move |(count, offset)| count * block + offset - 2)
}

#[test]
fn sliding_windows() {
    check(300, 15, (random::window_rule(), 100..600usize, 0..200usize), |(rule, top, prefix)| {
        agrees(&rule, top, prefix, "sliding")
    });
}

#[test]
fn windows_with_splits() {
    let windows = prop::sample::select(
        &["take 1..n", "take 1..n/3", "take 70..99", "take 2..sqrt(n)", "n -> 0..n/9 if n > 0"][..],
    );
    check(100, 8, (windows, random::split_rule(), around(128, 3), 0..200usize), |(windows, splits, top, prefix)| {
        agrees(&format!("{windows}; {splits}"), top, prefix, "sliding")
    });
}

#[test]
fn take_and_break_written_as_moves() {
    check(500, 35, (random::split_rule(), 0..70usize), |(rule, top)| agrees(&rule, top, 0, "take-and-break"));
}

#[test]
fn wide_takes_that_split() {
    let forms = [
        "n -> [a, n-t-a] for t in S for a in 0..n-t",
        "n -> [a, n-t-a-2] for t in S for a in 1..n-t-3",
        "n -> [a, b] for t in S where m = n - t for a in 1..m where b = m - a if a < b",
        "n -> [n-t-a, a] for t in S if t < n for a in 0..n-t; take 3..40",
        "n -> {[a, n-t-a], [a, n-t-a-1]} for t in S for a in 1..n-t-1; take {1}",
        "n -> [a, n-t-a] for t in S for a in 0..min(t, n-t)",
    ];
    // An amount beyond any code keeps the take-and-break kernel away.
    let amounts = (1..30, 0..60).prop_map(|(first, more)| format!("{{{first}..{}, 70, 1500..2000}}", first + more));
    check(
        40,
        50,
        (prop::sample::select(forms.to_vec()), amounts, 0..150usize, 0..60usize),
        |(form, amounts, top, prefix)| agrees(&form.replace('S', &amounts), top, prefix, "wide-take"),
    );
}

#[test]
fn subtraction_games() {
    check(60, 50, (random::subtraction_rule(), around(4096, 2), 0..5000usize), |(rule, top, prefix)| {
        agrees(&rule, top, prefix, "subtraction")
    });
}

#[test]
fn lines_on_pairs() {
    check(300, 35, (random::line_rule(), 0..24usize, 0..99usize), |(rule, top, prefix)| {
        agrees(&rule, top, prefix, "line")
    });
}

#[test]
fn any_rule_on_lanes() {
    check(
        1200,
        30,
        (random::descending_rule(), around(512, 3), prop_oneof![Just(0), 0..700usize]),
        |(rule, top, prefix)| agrees(&rule, top, prefix, "general"),
    );
}
