//! The code that makes moves, and weighs what they leave.

mod anchors;
mod lead;
mod routes;
mod strategy;
mod windows;
mod winning;

pub(super) use lead::Lead;
pub(super) use routes::{Clause, Left, Route};
pub(super) use strategy::{Assurance, write_winning_move};

use super::lower::{Draft, Lowerer};
use super::program::{Block, Expr, Function, Kind, Name, Native, Op, Program, Splice, Statement, Type};
use crate::base::{Budget, Error, ErrorKind, Result};
use crate::law::Subject;
use crate::rules::Rules;
use crate::rules::syntax::{self, Form, Pattern};

/// A game's moves, and how its positions in play are written.
pub(super) struct Play {
    pub routes: Vec<Route>,
    /// The variable that holds the position: a number, or a list.
    pub position: Expr,
    /// The pattern that every position in play fits, if there is one.
    pub pattern: Option<Pattern>,
    pub subject: Subject,
    /// The function that gives a position's value, or tells whether it is lost.
    pub value: &'static str,
    pub has_win: bool,
    pub is_misere: bool,
    /// Each part that is left is then given as its numbers and, last, its copies.
    pub has_copies: bool,
    has_legal: bool,
    is_symmetric: bool,
}

/// Where the value of an option is found.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lookup {
    Function,
    /// In `values`, the table so far.
    Table,
}

/// Writes a loop over a range in a way of its own, around a body.
pub(super) type Runner<'r> = &'r mut dyn FnMut(&mut Program, (usize, usize), Block) -> Block;

/// The name and type of the variable for a position of this form.
pub(super) fn variable_for(form: Form) -> (&'static str, Type) {
    if form == Form::Single { ("n", Type::Number) } else { ("position", Type::List(1)) }
}

/// The function for the values, or for the outcomes, of positions as they are typed or in play.
pub(super) fn value_function(subject: Subject, is_after_start: bool) -> (&'static str, Type) {
    match (subject, is_after_start) {
        (Subject::Values, false) => ("value", Type::Number),
        (Subject::Values, true) => ("value_in_play", Type::Number),
        (Subject::Losing, false) => ("is_lost", Type::Truth),
        (Subject::Losing, true) => ("is_lost_in_play", Type::Truth),
    }
}

impl Play {
    /// With `is_far`, play may start beyond any table.
    pub fn new(draft: &mut Draft, rules: &Rules, subject: Subject, is_far: bool, budget: &Budget) -> Result<Play> {
        let refusal = |why: &str| Err(Error::new(ErrorKind::NoAnswer, why));
        if subject == Subject::Losing && rules.may_split() {
            return refusal("a move leaves a sum, and only lone outcomes are known");
        }
        let (main, is_closed) = (&rules.moves[0].pattern, draft.program.parameters.is_empty());
        let (name, ty) = variable_for(main.form);
        let solved = if is_closed { windows::solved(rules, budget)? } else { None };
        let mut routes = routes::trace(draft, solved.as_ref().unwrap_or(rules), (name, ty), is_far)?;
        let keeps_length = |route: &Route| match &route.left {
            Left::Parts(parts) => {
                parts.iter().all(|(part, _)| part.op == Op::List && part.args.len() == main.names.len())
            }
            Left::Listed(_) => true,
        };
        let is_uniform = rules.moves.iter().all(|it| it.pattern == *main)
            && (main.form != Form::Fixed || routes.iter().all(keeps_length));
        if is_uniform && main.form == Form::Fixed {
            // The first clause asks for the length.
            routes.iter_mut().for_each(|route| drop(route.clauses.remove(0)));
        }
        let has_copies = routes
            .iter()
            .any(|it| matches!(&it.left, Left::Parts(parts) if parts.iter().any(|(_, copies)| *copies != 1.into())));
        let has_win = !rules.win.is_empty();
        if (has_copies || has_win || rules.symmetric) && routes.iter().any(|it| matches!(it.left, Left::Listed(_))) {
            return refusal("a sum with a `for` or a set in it cannot be written beside `of`, `win` or `symmetric`");
        }
        let play = Play {
            routes,
            position: Expr::variable(name, ty),
            pattern: is_uniform.then(|| main.clone()),
            subject,
            value: value_function(subject, !rules.start.is_empty()).0,
            has_win,
            is_misere: rules.misere,
            has_copies,
            has_legal: !rules.legal.is_empty(),
            is_symmetric: rules.symmetric && ty != Type::Number,
        };
        play.write_condition(draft, rules, "is_legal", &rules.legal, true)?;
        play.write_condition(draft, rules, "wins", &rules.win, false)?;
        Ok(play)
    }

    /// A function that tells whether all of these statements hold at a position, or else whether any does.
    fn write_condition(
        &self,
        draft: &mut Draft,
        rules: &Rules,
        name: &str,
        statements: &[syntax::Statement],
        is_all: bool,
    ) -> Result<()> {
        let (mut lowerer, (variable, ty)) = (Lowerer::new(draft, rules, &[]), self.argument());
        let position = lowerer.given(&variable, ty);
        let mut result = if is_all { is_natural(&mut lowerer.draft.program, &position) } else { false.into() };
        for syntax::Statement { pattern, body } in statements.iter().filter(|it| variable_for(it.pattern.form).1 == ty)
        {
            let length = Native::Equal.of([Native::Len.of([position.clone()]), (pattern.names.len() as i64).into()]);
            let fits = if pattern.form == Form::Fixed && self.pattern.as_ref() != Some(pattern) {
                length
            } else {
                true.into()
            };
            let holds = lowerer.pure(|it| {
                it.scope = coordinates(pattern, &position).into_iter().map(Into::into).collect();
                it.truth(body)
            })?;
            result = if is_all { result.and((!fits).or(holds)) } else { result.or(fits.and(holds)) };
        }
        draft.program.add(Function::new(
            name.into(),
            vec![self.argument()],
            Type::Truth,
            vec![Statement::new(Kind::Return, [result])],
        ));
        Ok(())
    }

    pub fn has_only_short_loops(&self) -> bool {
        anchors::long_loops(self).is_empty()
    }

    fn argument(&self) -> (Name, Type) {
        let (name, ty) = variable_for(if self.position.ty == Type::Number { Form::Single } else { Form::Starred });
        (name.into(), ty)
    }

    /// Adds the function of a template, in which `POSITION` is this game's variable and `Position` its type.
    pub fn define<'p>(&self, program: &'p mut Program, text: &str, more: &[(&str, Splice)]) -> &'p mut Function {
        let parts = if self.has_copies { 2 } else { self.position.ty.depth() + 1 };
        let types = [
            ("Position", self.position.ty),
            ("Positions", self.position.ty.list()),
            ("Value", value_function(self.subject, false).1),
            ("Found", Type::Found(parts)),
            ("Move", Type::Move(parts)),
        ];
        let splices: Vec<_> =
            types.into_iter().map(|(name, ty)| (name, Splice::Type(ty))).chain(more.iter().cloned()).collect();
        program.define(&text.replace("POSITION", &self.argument().0).replace("VALUE", self.value), &splices)
    }

    pub fn arranged(&self, position: Expr) -> Expr {
        if self.is_symmetric { Native::Sorted.of([position]) } else { position }
    }

    fn all_arranged(&self, left: Left) -> Left {
        let Left::Parts(parts) = left else { return left };
        Left::Parts(parts.into_iter().map(|(part, copies)| (self.arranged(part), copies)).collect())
    }

    /// As a number: an outcome is 0 if it is lost, and otherwise 1.
    pub fn value_of(&self, position: Expr, lookup: Lookup) -> Expr {
        let call = |args| Expr { op: Op::Call(self.value.into()), args, ty: value_function(self.subject, false).1 };
        match (lookup, self.subject) {
            (Lookup::Table, _) => Native::At.of([Expr::variable("values", Type::List(1)), position]),
            (Lookup::Function, Subject::Values) => call(vec![position]),
            (Lookup::Function, Subject::Losing) => Native::Count.of([!call(vec![position])]),
        }
    }

    pub fn is_legal(&self, program: &mut Program, position: &Expr) -> Expr {
        if self.has_legal { program.call("is_legal", [position.clone()]) } else { is_natural(program, position) }
    }

    /// Whether the move is one, for what is left in a fixed number of parts.
    pub fn is_allowed(&self, program: &mut Program, parts: &[(Expr, Expr)]) -> Expr {
        parts.iter().fold(true.into(), |all: Expr, (part, copies)| {
            let is_absent = Native::Equal.of([copies.clone(), 0.into()]);
            all.and(is_natural(program, copies)).and(is_absent.or(self.is_legal(program, part)))
        })
    }

    /// Whether the move meets the `win` condition.
    pub fn wins(&self, program: &mut Program, left: &Left) -> Expr {
        let Left::Parts(parts) = left else { return false.into() };
        let meets = |any: Expr, (part, copies): &(Expr, Expr)| {
            any.or(Native::Greater.of([copies.clone(), 0.into()]).and(program.call("wins", [part.clone()])))
        };
        let wins = parts.iter().filter(|_| self.has_win).fold(false.into(), meets);
        self.is_allowed(program, parts).and(wins)
    }

    /// A condition, and where it holds the value of what is left. A negative one marks no option.
    pub fn weigh(&self, program: &mut Program, left: &Left, lookup: Lookup) -> (Expr, Expr) {
        let parts = match left {
            Left::Parts(parts) => parts,
            Left::Listed(list) => return (true.into(), self.worth(program, list, lookup)),
        };
        let (mut is_open, mut total) = (self.is_allowed(program, parts), Expr::from(0));
        for (part, copies) in parts {
            let value = self.value_of(part.clone(), lookup);
            if self.has_win && (parts.len() > 1 || self.has_copies) {
                is_open = is_open.and(Native::Equal.of([copies.clone(), 0.into()]).or(is_natural(program, &value)));
            }
            let is_odd = Native::Equal.of([Native::Modulo.of([copies.clone(), 2.into()]), 1.into()]);
            total = total ^ Native::If.of([is_odd, value, 0.into()]);
        }
        (is_open, total)
    }

    fn worth(&self, program: &mut Program, list: &Expr, lookup: Lookup) -> Expr {
        let part = self.arranged(Expr::variable("part", self.position.ty));
        let (name, table, check) = match lookup {
            Lookup::Function => ("worth", "", ""),
            Lookup::Table => ("worth_so_far", ", values: List", "assert part < len(values)"),
        };
        let text = format!(
            "# The value of a sum, or -1 if a part is not legal.
            def {name}(left: Positions{table}) -> Int:
                total = 0
                for part in left:
                    if not IS_LEGAL:
                        return -1
                    {check}
                    total = total xor OWN
                return total"
        );
        let splices = [("IS_LEGAL", self.is_legal(program, &part)), ("OWN", self.value_of(part, lookup))];
        self.define(program, &text, &splices.map(|(name, expr)| (name, Splice::Expr(expr))));
        let table = (lookup == Lookup::Table).then(|| Expr::variable("values", Type::List(1)));
        program.call(name, [list.clone()].into_iter().chain(table).collect::<Vec<_>>())
    }

    /// What is left, as the move functions give it.
    pub fn listed(&self, left: &Left) -> Expr {
        let with_copies = |(part, copies): &(Expr, Expr)| match part.ty {
            Type::Number => Expr::list([part.clone(), copies.clone()]),
            _ => Native::Concat.of([part.clone(), Expr::list([copies.clone()])]),
        };
        match left {
            Left::Listed(list) => list.clone(),
            Left::Parts(parts) if self.has_copies => {
                Expr::list(parts.iter().map(with_copies).collect::<Vec<_>>()).retyped(Type::List(2))
            }
            Left::Parts(parts) => Expr::list(parts.iter().map(|(part, _)| part.clone()).collect::<Vec<_>>())
                .retyped(self.position.ty.list()),
        }
    }

    /// Runs `visit`'s statements at every move.
    pub fn each_move(&self, program: &mut Program, visit: &mut dyn FnMut(&mut Program, &Left) -> Block) -> Block {
        self.each_move_by(program, &|_| false, &mut |_, _, body| body, visit)
    }

    /// The same, but `run` writes the loops that `is_special` picks, by their route and clause.
    pub fn each_move_by(
        &self,
        program: &mut Program,
        is_special: &dyn Fn((usize, usize)) -> bool,
        run: Runner,
        visit: &mut dyn FnMut(&mut Program, &Left) -> Block,
    ) -> Block {
        // Routes that begin alike share those clauses.
        let mut open: Vec<(Option<(usize, usize)>, Block)> = vec![(None, Vec::new())];
        let mut close = |program: &mut Program, open: &mut Vec<(Option<(usize, usize)>, Block)>, kept: usize| {
            while open.len() > kept + 1
                && let Some((Some(place), body)) = open.pop()
            {
                let block = if is_special(place) {
                    run(program, place, body)
                } else {
                    self.routes[place.0].clauses[place.1].around(body)
                };
                open.last_mut().into_iter().for_each(|(_, outer)| outer.extend_from_slice(&block));
            }
        };
        for (index, route) in self.routes.iter().enumerate() {
            let earlier = index.checked_sub(1).map_or(&[][..], |it| &self.routes[it].clauses);
            let is_shared = |(clause, (a, b)): &(usize, (&Clause, &Clause))| a == b && !is_special((index, *clause));
            let shared = earlier.iter().zip(&route.clauses).enumerate().take_while(is_shared).count();
            close(program, &mut open, shared);
            open.extend((shared..route.clauses.len()).map(|clause| (Some((index, clause)), Vec::new())));
            let (mut body, left) = self.named(&route.left, index);
            body.extend(visit(program, &left));
            open.last_mut().into_iter().for_each(|(_, outer)| outer.extend_from_slice(&body));
        }
        close(program, &mut open, 0);
        open.remove(0).1
    }

    /// Puts each list that is left in a variable, sorted if need be.
    fn named(&self, left: &Left, route: usize) -> (Block, Left) {
        let mut block = Vec::new();
        let mut name = |list: Expr| {
            let number = if self.routes.len() > 1 { format!("_{}", route + 1) } else { String::new() };
            let name = format!("left{number}{}", "_too".repeat(block.len()));
            let variable = Expr::variable(&name, list.ty);
            block.push(Statement::new(Kind::Let(name.into()), [list]));
            variable
        };
        let left = match left {
            Left::Parts(_) if self.position.ty == Type::Number => left.clone(),
            Left::Parts(parts) => Left::Parts(
                parts.iter().map(|(part, copies)| (name(self.arranged(part.clone())), copies.clone())).collect(),
            ),
            Left::Listed(list) => Left::Listed(name(list.clone())),
        };
        (block, left)
    }
}

impl Clause {
    pub fn around(&self, body: Block) -> Block {
        let (kind, args) = match self.clone() {
            Clause::Range(name, first, last) => (Kind::For(name), vec![first, last]),
            Clause::Each(name, list) => (Kind::Each(name), vec![list]),
            Clause::When(condition) => (Kind::If, vec![condition]),
            Clause::Let(name, value) => return [vec![Statement::new(Kind::Let(name), [value])], body].concat(),
        };
        vec![Statement::around(kind, args, body)]
    }
}

/// What each name of a pattern stands for at a position.
pub(super) fn coordinates(pattern: &Pattern, position: &Expr) -> Vec<Expr> {
    let at = |place: usize| Native::At.of([position.clone(), (place as i64).into()]);
    if pattern.form == Form::Fixed { (0..pattern.names.len()).map(at).collect() } else { vec![position.clone()] }
}

fn is_natural(program: &mut Program, position: &Expr) -> Expr {
    let least = if position.ty == Type::Number { position.clone() } else { program.call("least", [position.clone()]) };
    Native::AtLeast.of([least, 0.into()])
}
