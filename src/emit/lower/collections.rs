//! Tuples, and loops over the members of a collection.

use super::{Lowerer, converted, is_set};
use crate::base::Result;
use crate::emit::program::{Expr, Kind, Native, Statement, Type};
use crate::rules::syntax::{Expr as Syntax, Op};
use crate::rules::{Builtin, Value};

/// A constant list of no more numbers than this is written where it is used.
const SHORT: usize = 6;

/// Writes what is to be done with one member.
pub(super) type Visit<'v, 'a> = &'v mut dyn FnMut(&mut Lowerer<'a>, Expr) -> Result<()>;

impl<'a> Lowerer<'a> {
    /// A constant tuple or set.
    pub(super) fn constant(&mut self, value: &Value, expr: &Syntax) -> Result<Expr> {
        let is_long = matches!(value, Value::Set(set) if set.len() > 1 << 16);
        let list = if is_long { None } else { literal(value) }.filter(|list| list.ty.depth() <= 2);
        let list = list.ok_or_else(|| self.unsupported(expr))?;
        Ok(if list.nodes().len() > SHORT + 1 { self.draft.program.table(list) } else { list })
    }

    pub(super) fn index(&mut self, list: &Syntax, index: &Syntax) -> Result<Expr> {
        let (list, index) = (self.list(list)?, self.number(index)?);
        Ok(match index.as_number() {
            Some(place) if !place.is_negative() => Native::At.of([list, index]),
            _ => Native::Index.of([list, index]),
        })
    }

    /// The items between a pair of brackets, as a list. In a set, an inner set stands for its members.
    pub fn collected(&mut self, items: &[Syntax], flattens: bool, whole: &Syntax) -> Result<Expr> {
        let mut pieces: Vec<Expr> = Vec::new();
        for item in items {
            let piece = match item.parts() {
                _ if item.is_clause() => self.gathered(|this, push| this.each_item(item, flattens, push))?,
                (Op::Star, [collection]) => self.list(collection)?,
                _ => match self.value(item)? {
                    set @ Expr { ty: Type::Set(_), .. } if flattens => set,
                    Expr { ty: Type::Set(_), .. } => return Err(self.unsupported(item)),
                    member => Expr::list([converted(member.clone(), Type::Number).unwrap_or(member)]),
                },
            };
            match pieces.last_mut() {
                Some(last)
                    if last.op == piece.op && last.op == crate::emit::program::Op::List && last.ty == piece.ty =>
                {
                    last.args.extend(piece.args)
                }
                _ => pieces.push(piece),
            }
        }
        let depth = pieces.first().map_or(1, |piece| piece.ty.depth());
        if depth > 2 || pieces.iter().any(|piece| piece.ty.depth() != depth) {
            return Err(self.unsupported(whole));
        }
        let joined = pieces.into_iter().reduce(|all, piece| Native::Concat.of([all, piece]));
        Ok(joined.unwrap_or(Expr::list([])).retyped(Type::List(depth)))
    }

    /// A new list, of the members that `fill` gives to its visitor.
    pub(super) fn gathered(&mut self, fill: impl FnOnce(&mut Self, Visit<'_, 'a>) -> Result<()>) -> Result<Expr> {
        let (start, slot, mut ty) = (self.block.len(), self.visible.len(), Type::List(1));
        let (name, _) = self.declare("items", ty);
        fill(self, &mut |this, member| {
            let member = converted(member.clone(), Type::Number).unwrap_or(member);
            ty = member.ty.list();
            this.block.push(Statement::new(Kind::Push(name.clone()), [member]));
            Ok(())
        })?;
        self.visible[slot].1 = ty;
        self.block.insert(start, Statement::new(Kind::Let(name.clone()), [Expr::list([]).retyped(ty)]));
        Ok(Expr::variable(&name, ty))
    }

    /// Visits the members of a collection, without building a tuple that is written in place.
    pub(super) fn each_member(&mut self, collection: &Syntax, hint: &str, visit: Visit<'_, 'a>) -> Result<()> {
        match collection.parts() {
            (Op::Tuple, [item]) if item.is_clause() && hint.is_empty() => self.each_item(item, false, visit),
            (Op::Builtin(Builtin::Places), [tuple]) => {
                let last = Native::Len.of([self.list(tuple)?]) - 1;
                self.repeat(Kind::For, vec![0.into(), last], hint, visit)
            }
            (Op::Range { .. }, _) => {
                let ends = self.ends(collection)?;
                self.repeat(Kind::For, ends.into(), hint, visit)
            }
            _ => {
                let list = self.list(collection)?;
                self.repeat(Kind::Each, vec![list], hint, visit)
            }
        }
    }

    pub(super) fn repeat(
        &mut self,
        kind: fn(crate::emit::program::Name) -> Kind,
        over: Vec<Expr>,
        hint: &str,
        visit: Visit<'_, 'a>,
    ) -> Result<()> {
        let (body, name) = self.nested(|this| {
            let (name, member) = this.declare(hint, over[0].ty.member());
            visit(this, member).map(|()| name)
        })?;
        self.block.push(Statement::around(kind(name), over, body));
        Ok(())
    }

    pub(super) fn when(&mut self, condition: Expr, then: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let (body, ()) = self.nested(then)?;
        self.block.push(Statement::around(Kind::If, [condition], body));
        Ok(())
    }

    fn each_item(&mut self, item: &Syntax, flattens: bool, visit: Visit<'_, 'a>) -> Result<()> {
        let (scope, hoisted) = (self.scope.len(), self.hoisted.len());
        match item.parts() {
            (Op::For(pattern), [collection, body]) => {
                self.hoist(body)?;
                self.each_member(collection, &pattern.names[0], &mut |this, member| {
                    this.bind(pattern, member);
                    this.each_item(body, flattens, visit)
                })
            }
            (Op::When, [condition, body]) => {
                let condition = self.truth(condition)?;
                self.when(condition, |this| this.each_item(body, flattens, visit))
            }
            (Op::Where(name), [value, body]) => {
                self.bind_value(Some(name), value).and_then(|()| self.each_item(body, flattens, visit))
            }
            (Op::Star, [collection]) => self.each_member(collection, "x", visit),
            _ if flattens && is_set(item) => self.each_member(item, "x", visit),
            _ => match self.value(item)? {
                set @ Expr { ty: Type::Set(_), .. } if flattens => self.repeat(Kind::Each, vec![set], "x", visit),
                member if member.ty == Type::List(1) || member.ty.depth() == 0 => visit(self, member),
                _ => Err(self.unsupported(item)),
            },
        }?;
        self.scope.truncate(scope);
        self.hoisted.truncate(hoisted);
        Ok(())
    }

    /// Works out once what a loop's body would work out from a whole list at every turn.
    fn hoist(&mut self, expr: &Syntax) -> Result<()> {
        let mut inner = expr;
        while let (
            Op::Builtin(Builtin::Sorted | Builtin::Reversed | Builtin::Min | Builtin::Max | Builtin::Sum),
            [list],
        ) = inner.parts()
        {
            inner = list;
        }
        if !matches!((&expr.op, &inner.op), (Op::Builtin(_), Op::Local(index)) if *index < self.scope.len()) {
            return expr.args.iter().try_for_each(|arg| self.hoist(arg));
        }
        let value = self.value(expr)?;
        let kept = self.keep(if value.ty.depth() > 0 { "ordered" } else { "whole" }, value);
        self.hoisted.push((expr.clone(), kept));
        Ok(())
    }
}

fn literal(value: &Value) -> Option<Expr> {
    if let Value::Int(number) = value {
        return Some(number.clone().into());
    }
    let list = Expr::list(value.members().ok()?.map(|member| literal(&member)).collect::<Option<Vec<_>>>()?);
    let ty = if value.is_set() { Type::Set(list.ty.depth()) } else { list.ty };
    list.args.iter().all(|member| member.ty == ty.member()).then(|| list.retyped(ty))
}
