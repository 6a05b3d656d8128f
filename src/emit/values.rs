//! The value function: from a formula, by a search that remembers, or from a table.

use super::lower::{Draft, Lowerer, converted};
use super::moves::{Left, Lookup, Play, coordinates, value_function, variable_for};
use super::program::{Block, Expr, Function, Kind, Native, Program, Splice, Statement, Type};
use crate::base::Result;
use crate::law::{Stretch, Subject};
use crate::number::Int;
use crate::rules::syntax::{Form, Pattern};
use crate::rules::{Formula, Rules};

/// Writes the function of this name and result. With `sorts`, the formula sees a tuple sorted.
pub(super) fn by_formula(
    draft: &mut Draft,
    formula: &Formula,
    pattern: &Pattern,
    (name, result): (&str, Type),
    sorts: bool,
) -> Result<()> {
    let (variable, ty) = variable_for(pattern.form);
    let (position, index) = (Expr::variable(variable, ty), formula.index());
    if pattern.form == Form::Single || (pattern.form == Form::Starred && !sorts) {
        return Lowerer::new(draft, &formula.rules, &[])
            .call_helper(index, vec![position], Some((name, result)))
            .map(drop);
    }
    let (inner, order) = (draft.names.function(Formula::NAME), Expr::variable("order", ty));
    let args = coordinates(pattern, if sorts { &order } else { &position });
    let call = Lowerer::new(draft, &formula.rules, &[]).call_helper(index, args, Some((&inner, result)))?;
    let body = vec![
        Statement::new(Kind::Let("order".into()), [Native::Sorted.of([position])]),
        Statement::new(Kind::Return, [call]),
    ];
    draft.program.add(Function::new(name.into(), vec![(variable.into(), ty)], result, body));
    Ok(())
}

/// Writes `start`, which gives the position in play that a typed one stands for.
pub(super) fn write_start(draft: &mut Draft, rules: &Rules, play: &Play) -> Result<()> {
    let Some(start) = rules.start.first() else { return Ok(()) };
    let (mut lowerer, (variable, ty)) = (Lowerer::new(draft, rules, &[]), variable_for(start.pattern.form));
    let typed = lowerer.given(variable, ty);
    lowerer.scope = coordinates(&start.pattern, &typed).into_iter().map(Into::into).collect();
    let position = converted(lowerer.pure(|it| it.value(&start.body))?, play.position.ty)
        .ok_or_else(|| lowerer.unsupported(&start.body))?;
    let body = vec![Statement::new(Kind::Return, [play.arranged(position)])];
    let function =
        draft.program.add(Function::new("start".into(), vec![(variable.into(), ty)], play.position.ty, body));
    function.comment =
        "The position in play that a typed one stands for. Moves are made from positions in play.".into();
    Ok(())
}

/// The mex of the options, remembered. With `by_signature`, heaps with the same exponents share their value.
pub(super) fn by_search(draft: &mut Draft, rules: &Rules, play: &Play, by_signature: bool) -> Result<()> {
    let (program, position) = (&mut draft.program, play.position.clone());
    let usual =
        if by_signature { program.call("least_alike", [position.clone()]) } else { play.arranged(position.clone()) };
    let alias = if usual == position { "" } else { "if POSITION != USUAL:\n                return VALUE(USUAL)" };
    let text = format!(
        "def VALUE(POSITION: Position) -> Value:
            {alias}
            if AT_ONCE:
                return WON
            options = []
            OPTIONS
            return RESULT"
    );
    let (won, result) = match play.subject {
        Subject::Values => ((-1).into(), result(program, play)),
        Subject::Losing => (false.into(), Native::Equal.of([result(program, play), 0.into()])),
    };
    let splices = [
        ("USUAL", Splice::Expr(usual)),
        ("AT_ONCE", Splice::Expr(wins_at_once(program, play))),
        ("WON", Splice::Expr(won)),
        ("OPTIONS", Splice::Block(options(program, play, Lookup::Function))),
        ("RESULT", Splice::Expr(result)),
    ];
    play.define(program, &text, &splices).is_memoised = true;
    if let Some(start) = rules.start.first() {
        write_start(draft, rules, play)?;
        let ((name, result), (variable, ty)) = (value_function(play.subject, false), variable_for(start.pattern.form));
        let started = draft.program.call("start", [Expr::variable(variable, ty)]);
        let body = vec![Statement::new(Kind::Return, [draft.program.call(play.value, [started])])];
        draft.program.add(Function::new(name.into(), vec![(variable.into(), ty)], result, body));
    }
    Ok(())
}

/// Writes `table`, which gives the values of the heaps up to `last`.
pub(super) fn write_table(program: &mut Program, play: &Play, last: &Int) {
    let text = "# Each heap's value, from those of the smaller heaps. It is worked out at the first call.
        def table() -> List:
            values = []
            for n in 0..LAST:
                options = []
                if IS_LEGAL and not AT_ONCE:
                    OPTIONS
                push values, WON if IS_LEGAL and AT_ONCE else RESULT
            return values";
    let has_legal = program.function("is_legal").is_some() && play.is_legal(program, &0.into()) != true.into();
    let splices = [
        ("LAST", Splice::Expr(last.clone().into())),
        ("IS_LEGAL", Splice::Expr(if has_legal { play.is_legal(program, &play.position) } else { true.into() })),
        ("AT_ONCE", Splice::Expr(wins_at_once(program, play))),
        ("WON", Splice::Expr(if play.subject == Subject::Values { -1 } else { 1 }.into())),
        ("OPTIONS", Splice::Block(options(program, play, Lookup::Table))),
        ("RESULT", Splice::Expr(result(program, play))),
    ];
    play.define(program, text, &splices).is_memoised = true;
}

/// Writes the value function on top of a list of values. Beyond the list they may repeat.
pub(super) fn by_list(program: &mut Program, list: Expr, subject: Subject, repeat: Option<&Stretch>) {
    let (heap, (name, result)) = (Expr::variable("n", Type::Number), value_function(subject, false));
    let periods = repeat.map_or(0.into(), |repeat| {
        Native::FloorDivide
            .of([Native::Max.of([0.into(), heap.clone() - repeat.first.clone()]), repeat.period.clone().into()])
    });
    let scaled = |factor: fn(&Stretch) -> &Int| {
        repeat.map(factor).filter(|it| !it.is_zero()).map_or(0.into(), |it| periods.clone() * it.clone())
    };
    let value = Native::At.of([list, heap.clone() - scaled(|it| &it.period)]) + scaled(|it| &it.saltus);
    let value = if subject == Subject::Values { value } else { Native::Equal.of([value, 0.into()]) };
    program.add(Function::new(
        name.into(),
        vec![("n".into(), Type::Number)],
        result,
        vec![Statement::new(Kind::Return, [value])],
    ));
}

/// The statements that put the value of every option in `options`.
fn options(program: &mut Program, play: &Play, lookup: Lookup) -> Block {
    play.each_move(program, &mut |program, left| {
        let (is_open, worth) = play.weigh(program, left, lookup);
        let (mut block, is_below) = (Vec::new(), |part: &Expr| Native::Less.of([part.clone(), play.position.clone()]));
        if let (Lookup::Table, Left::Parts(parts)) = (lookup, left) {
            let is_known =
                |(part, copies): &(Expr, Expr)| is_below(part).or(Native::Equal.of([copies.clone(), 0.into()]));
            let are_known = parts.iter().map(is_known).fold(true.into(), Expr::and);
            block.push(Statement::new(Kind::Assert, [are_known.or(!play.is_allowed(program, parts))]));
        }
        block.push(Statement::around(Kind::If, [is_open], vec![Statement::new(Kind::Push("options".into()), [worth])]));
        block
    })
}

/// The value that the `options` give, as a number.
fn result(program: &mut Program, play: &Play) -> Expr {
    let options = Expr::variable("options", Type::List(1));
    let has = |outcome: i64| Native::Contains.of([options.clone(), outcome.into()]);
    match play.subject {
        Subject::Values => program.call("mex", [options]),
        Subject::Losing => Native::Count.of([has(0).or(if play.is_misere { !has(1) } else { false.into() })]),
    }
}

/// Whether one move from the position meets the `win` condition.
fn wins_at_once(program: &mut Program, play: &Play) -> Expr {
    if !play.has_win {
        return false.into();
    }
    let moves =
        play.each_move(program, &mut |program, left| vec![Statement::return_if(play.wins(program, left), true.into())]);
    play.define(
        program,
        "def wins_at_once(POSITION: Position) -> Bool:\n    MOVES\n    return no",
        &[("MOVES", Splice::Block(moves))],
    );
    program.call("wins_at_once", [play.position.clone()])
}
