//! A function of one item of a list: a number to start from, and a few operations on it in turn.

use super::super::examples::Examples;
use super::super::formula::Variable;
use super::super::operation::{Binary, UNDEFINED, Unary};
use super::super::term::Term;
use super::fold::Fold;
use crate::rules::expression::{call, name, tuple};
use crate::rules::syntax::Expr;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Operand {
    Number(i32),
    /// By its index in the context.
    Given(usize),
    Item,
    /// The item's index.
    Place,
    /// The state of a scan.
    State,
    /// A fold of the list that the item is in. It is worked out once, before the loop.
    Own(Fold),
}

#[derive(Clone, Copy)]
pub(super) enum Link {
    Unary(Unary),
    /// The operand stands on this side.
    Right(Binary, Operand),
    Left(Binary, Operand),
    /// By its index in the context.
    Learnt(usize),
}

#[derive(Clone)]
pub(in crate::law::find) struct Chain {
    start: Operand,
    links: Vec<Link>,
}

/// A function of one number that was fitted to a part of the sample.
pub(in crate::law::find) struct Learnt {
    /// It is meant for an item's index, and not for the item.
    pub is_of_place: bool,
    /// In the first coordinate.
    pub expr: Expr,
    /// For each setting, its values from 0 up.
    pub values: Vec<Vec<i32>>,
}

/// What chains and folds refer to by index.
#[derive(Clone, Copy)]
pub(in crate::law::find) struct Context<'c> {
    /// Numbers that are the same for each item of a list: the constants, and terms in them.
    pub(super) givens: &'c [Term],
    pub(super) learnt: &'c [Learnt],
    pub(super) examples: Option<&'c Examples>,
    /// The example of each row, unless the rows are all the examples.
    pub(super) rows: Option<&'c [usize]>,
}

/// The variables at one item.
#[derive(Clone, Copy)]
pub(super) struct Point {
    pub example: usize,
    pub own: i32,
    pub item: i32,
    pub place: i32,
    pub state: i32,
}

impl Context<'_> {
    pub(super) const EMPTY: Context<'static> = Context { givens: &[], learnt: &[], examples: None, rows: None };

    pub(super) fn example(&self, row: usize) -> usize {
        self.rows.map_or(row, |rows| rows[row])
    }
}

impl Chain {
    pub(super) fn new(start: Operand, links: impl Into<Vec<Link>>) -> Chain {
        Chain { start, links: links.into() }
    }

    pub(super) fn len(&self) -> usize {
        self.links.len()
    }

    fn operands(&self) -> impl Iterator<Item = Operand> {
        let linked = self.links.iter().filter_map(|link| match link {
            Link::Right(_, operand) | Link::Left(_, operand) => Some(*operand),
            _ => None,
        });
        linked.chain([self.start])
    }

    fn own(&self) -> Option<Fold> {
        self.operands().find_map(|operand| if let Operand::Own(fold) = operand { Some(fold) } else { None })
    }

    pub(super) fn uses_order(&self) -> bool {
        self.operands().any(|operand| operand == Operand::Place) || self.own().is_some_and(Fold::uses_order)
    }

    /// Visits each item of a list with the chain's value there, which becomes the state. False if the
    /// list's own fold is at fault.
    #[inline]
    pub(super) fn run(&self, items: &[i32], row: usize, context: Context, mut visit: impl FnMut(Point, i32)) -> bool {
        let example = context.example(row);
        let own = self.own().map_or(0, |fold| fold.of(items, example, context));
        let mut point = Point { example, own, item: 0, place: 0, state: 0 };
        for &item in items {
            point.item = item;
            let value = self.at(point, context);
            visit(point, value);
            point.place += 1;
            point.state = value;
        }
        own != UNDEFINED
    }

    #[inline]
    fn at(&self, point: Point, context: Context) -> i32 {
        let of = |operand| match operand {
            Operand::Number(number) => number,
            Operand::Given(index) => context.givens[index].values[point.example],
            Operand::Item => point.item,
            Operand::Place => point.place,
            Operand::State => point.state,
            Operand::Own(_) => point.own,
        };
        self.links.iter().fold(of(self.start), |value, link| match *link {
            Link::Unary(op) => op.on(value),
            Link::Right(op, operand) => op.on(value, of(operand)),
            Link::Left(op, operand) => op.on(of(operand), value),
            Link::Learnt(index) => {
                let setting = context.examples.map_or(0, |examples| examples.rows[point.example].setting);
                context.learnt[index].values[setting].get(value as usize).copied().unwrap_or(UNDEFINED)
            }
        })
    }

    /// Its value, in the item `x`, the index `i`, the state `s` and the list's own fold `m`.
    pub(super) fn expr(&self, context: Context) -> Expr {
        let of = |operand| match operand {
            Operand::Number(number) => number.into(),
            Operand::Given(index) => context.givens[index].expr.clone(),
            Operand::Item => name("x"),
            Operand::Place => name("i"),
            Operand::State => name("s"),
            Operand::Own(_) => name("m"),
        };
        self.links.iter().fold(of(self.start), |value, link| match *link {
            Link::Unary(op) => op.expr(value),
            Link::Right(op, operand) => op.expr(value, of(operand)),
            Link::Left(op, operand) => op.expr(of(operand), value),
            Link::Learnt(index) => context.learnt[index].expr.substituted(&[(&Variable::Coordinate(0).name(), value)]),
        })
    }

    /// `body` under the clauses that bind this chain's variables at each item of `source`.
    pub(super) fn clauses(&self, body: Expr, source: Expr, context: Context) -> Expr {
        let is_indexed = body.mentions("i");
        let is_named = source.as_name().is_none() && (is_indexed || self.own().is_some());
        let list = if is_named { name("ys") } else { source.clone() };
        let mut item = match is_indexed {
            true => body.substituted(&[("x", list.item(name("i")))]).for_each(&["i"], call("places", [&list])),
            false => body.for_each(&["x"], &list),
        };
        if let Some(fold) = self.own() {
            item = item.with("m", fold.expr(list, context));
        }
        if is_named { item.with("ys", source) } else { item }
    }

    pub(super) fn comprehension(&self, body: Expr, source: Expr, context: Context) -> Expr {
        tuple([self.clauses(body, source, context)])
    }
}
