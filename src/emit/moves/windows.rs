//! Conditions on a loop's variable as bounds of its range, where the rule's shape allows.

use crate::base::{Budget, Result, Source};
use crate::rules::syntax::{Expr, Op};
use crate::rules::{Rules, Setting};
use crate::shape::{Piece, Windows};

/// With more pieces than this, the rule as it is written makes better code.
const MOST_PIECES: usize = 8;

/// The same moves, if some loop has a condition, and all can do without.
pub(super) fn solved(rules: &Rules, budget: &Budget) -> Result<Option<Rules>> {
    let is_filtered =
        |expr: &Expr| matches!(expr.parts(), (Op::For(_), [_, body]) if body.any(&|it| it.op == Op::When));
    if !rules.moves.iter().any(|it| it.body.any(&is_filtered)) || !rules.admits_every_heap() {
        return Ok(None);
    }
    let Some(windows) = Windows::endless(rules, budget)? else { return Ok(None) };
    let pieces = windows.pieces();
    let text: Option<String> = pieces.iter().map(written).collect();
    let Some(text) = text.filter(|text| pieces.len() <= MOST_PIECES && !text.is_empty()) else { return Ok(None) };
    Rules::new(Source::new(None, &text), &Setting::default(), budget).map(Some)
}

fn written(piece: &Piece) -> Option<String> {
    let last = if piece.is_endless { String::new() } else { format!(" <= {}", piece.heaps.last) };
    let line =
        |low: String, high: String| format!("n -> y if {} <= n{last} for y in ({low})..({high})\n", piece.heaps.first);
    piece
        .windows
        .as_ref()?
        .iter()
        .map(|it| Some(line(it.terms.low.written("n")?, it.terms.high.written("n")?)))
        .collect()
}
