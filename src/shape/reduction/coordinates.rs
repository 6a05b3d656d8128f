//! Tuples that are sums in disguise: every move changes one coordinate, whatever the others are.

use crate::base::{Budget, Span};
use crate::number::Int;
use crate::rules::syntax::{Binary, Expr, Form, Op, Pattern, Statement};
use crate::rules::{Rules, Set, Value};
use crate::shape::Lines;

/// The game on heaps that each coordinate plays, for a rule in normal play.
pub(super) fn games_of(rules: &Rules, length: usize, budget: &Budget) -> Option<Vec<Rules>> {
    let fits = |statement: &&Statement| statement.pattern.fits(Some(length));
    if rules.misere || !rules.win.is_empty() || rules.legal.iter().any(|it| fits(&it)) || length == 0 {
        return None;
    }
    let span = rules.main_pattern().span;
    let mut bodies = as_written(rules.moves.iter().filter(fits), length)
        .or_else(|| Lines::of(rules, length, budget).and_then(|lines| along_axes(&lines, length, span)))?;
    if rules.symmetric {
        let mut all: Vec<Expr> = Vec::new();
        for body in bodies.concat() {
            all.extend((!all.contains(&body)).then_some(body));
        }
        bodies = vec![all; length];
    }
    let game = |bodies: Vec<Expr>| {
        let no_move = bodies.is_empty().then(|| Expr::leaf(Op::Const(Set::of([]).into()), span));
        let moves = bodies.into_iter().chain(no_move).map(|body| Statement { pattern: Pattern::heap(span), body });
        // Varying a parameter would read the text again, which is that of the whole game.
        let (legal, start, codes, parameters, symmetric) = (Vec::new(), Vec::new(), Vec::new(), 0, false);
        Rules { moves: moves.collect(), legal, start, codes, parameters, symmetric, ..rules.clone() }
    };
    Some(bodies.into_iter().map(game).collect())
}

/// The moves of each coordinate, where they name no other.
fn as_written<'r>(statements: impl Iterator<Item = &'r Statement>, length: usize) -> Option<Vec<Vec<Expr>>> {
    let mut bodies = vec![Vec::new(); length];
    for Statement { pattern, body } in statements {
        for (index, moves) in (pattern.form == Form::Fixed).then(|| by_coordinate(body, length))?? {
            bodies[index].push(on_a_heap(&moves, index, length)?);
        }
    }
    Some(bodies)
}

/// For each tuple that is written as a result: the coordinate that it changes, and what that
/// becomes, under the same clauses.
fn by_coordinate(result: &Expr, length: usize) -> Option<Vec<(usize, Expr)>> {
    match result.parts() {
        (op, [head, body]) if result.is_clause() => {
            let under = |(index, body)| (index, Expr::new(op.clone(), vec![head.clone(), body], result.span));
            Some(by_coordinate(body, length)?.into_iter().map(under).collect())
        }
        (Op::Set, items) => {
            items.iter().map(|it| by_coordinate(it, length)).collect::<Option<Vec<_>>>().map(|it| it.concat())
        }
        (Op::Tuple, items) if items.len() == length => {
            let mut changed = items.iter().enumerate().filter(|(index, item)| item.op != Op::Local(*index));
            let (index, item) = changed.next().filter(|(_, item)| is_a_number(item, length))?;
            changed.next().is_none().then(|| vec![(index, item.clone())])
        }
        _ => None,
    }
}

/// As a coordinate anything else is a fault, but as a result a set or a tuple would be moves.
fn is_a_number(expr: &Expr, length: usize) -> bool {
    match expr.parts() {
        (Op::Binary(Binary::Subtract | Binary::And | Binary::Or), sides) => {
            sides.iter().any(|it| is_a_number(it, length))
        }
        (Op::Local(index), _) => *index < length,
        (Op::Const(value), _) => value.is_number(),
        (Op::IfElse, [_, branches @ ..]) => branches.iter().all(|it| is_a_number(it, length)),
        (op, _) => matches!(op, Op::Binary(_)),
    }
}

/// The expression with one coordinate for its only outer variable, unless it needs another.
fn on_a_heap(expr: &Expr, coordinate: usize, length: usize) -> Option<Expr> {
    let op = match expr.op {
        Op::Local(index) if index < length => (index == coordinate).then_some(Op::Local(0))?,
        Op::Local(index) => Op::Local(index + 1 - length),
        ref op => op.clone(),
    };
    let args = expr.args.iter().map(|arg| on_a_heap(arg, coordinate, length)).collect::<Option<_>>()?;
    Some(Expr::new(op, args, expr.span))
}

/// The moves of each coordinate, where every line runs along one axis.
fn along_axes(lines: &Lines, length: usize, span: Span) -> Option<Vec<Vec<Expr>>> {
    let node = |op, args: &[Expr]| Expr::new(op, args.to_vec(), span);
    let (heap, mut bodies) = (node(Op::Local(0), &[]), vec![Vec::new(); length]);
    for (step, is_ray) in lines.rays.iter().map(|it| (it, true)).chain(lines.hops.iter().map(|it| (it, false))) {
        let mut changed = step.iter().enumerate().filter(|(_, amount)| **amount > 0);
        let (index, amount) = changed.next().filter(|_| changed.next().is_none())?;
        let amount = node(Op::Const(Value::Int(Int::from_usize(*amount))), &[]);
        let counts = node(Op::Range { includes_last: true }, &[Expr::number(Int::ONE, span), heap.clone()]);
        bodies[index].push(match (is_ray, amount.as_int() == Some(&Int::ONE)) {
            (false, _) => node(Op::Take, &[amount]),
            (true, true) => node(Op::Take, &[counts]),
            (true, false) => {
                let multiple = node(Op::Binary(Binary::Multiply), &[amount, node(Op::Local(1), &[])]);
                node(Op::For(Pattern::heap(span)), &[counts, node(Op::Take, &[multiple])])
            }
        });
    }
    Some(bodies)
}
