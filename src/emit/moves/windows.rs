//! Conditions on a loop's variable as bounds of its range, where the rule's shape allows.

use crate::base::{Budget, Result, Span};
use crate::rules::Rules;
use crate::rules::expression::name;
use crate::rules::syntax::{Expr, Op, Pattern, Statement};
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
    let moves: Option<Vec<Vec<Statement>>> = pieces.iter().map(moves_of).collect();
    let moves = moves.unwrap_or_default().concat();
    if moves.is_empty() || pieces.len() > MOST_PIECES {
        return Ok(None);
    }
    Rules::of_moves(moves, budget).map(Some)
}

/// `n -> y if first <= n <= last for y in low..high`, for each window.
fn moves_of(piece: &Piece) -> Option<Vec<Statement>> {
    let n = name("n");
    let mut is_in_piece = Expr::from(&piece.heaps.first).at_most(&n);
    if !piece.is_endless {
        is_in_piece = is_in_piece.and(n.at_most(&piece.heaps.last));
    }
    let moves = piece.windows.as_ref()?.iter().map(|window| {
        let heaps = Expr::range(window.terms.low.to_expr(&n), window.terms.high.to_expr(&n));
        let body = name("y").for_each(&["y"], heaps).when(is_in_piece.clone());
        Statement { pattern: Pattern::heap(Span::default()), body }
    });
    Some(moves.collect())
}
