//! The automaton of the typed positions, as a formula and as a drawing.

use std::fmt::Write;
use std::rc::Rc;

use super::model::{VALUE, numbers};
use super::proved::Proved;
use crate::automata::{Automaton, Claim, Numeration, Section, beyond};
use crate::base::Result;
use crate::exact::Context;
use crate::law::Subject;
use crate::number::Int;
use crate::rules::FormulaTree;
use crate::rules::expression::{call, if_else, name, set, tuple};
use crate::rules::syntax::{Expr, Form, Helper};

/// The first helper of every formula from here: the table of transitions.
const TRANSITIONS: &str = "next_state";
/// The most bytes of a formula.
const BYTES: usize = 100_000;
/// Values below this are written on the states.
const LABELS: i64 = 256;

/// An automaton on the numbers of a typed position.
struct Reader {
    automaton: Rc<Automaton>,
    width: usize,
    output: Output,
}

#[derive(PartialEq)]
enum Output {
    /// It accepts the lost positions.
    Lost,
    /// A state's label is 1 more than the value.
    Label,
    /// It reads the value on one more track.
    Track,
}

impl Reader {
    fn new(context: Context, proved: &Proved, subject: Subject) -> Result<Reader> {
        let (logic, pattern) = (&proved.arena.logic, context.rules().main_pattern());
        let entries = &proved.arena.model.entries;
        let entry = entries.iter().position(|entry| pattern.fits(entry.length) && pattern.form != Form::Starred);
        let entry = entry.ok_or_else(|| beyond("the automaton covers only some lengths of tuple"))?;
        let (graph, numbers) = (proved.typed_graph(entry, subject)?, numbers(entries[entry].length));
        let is_worth = Claim::accepted(&graph, &[&numbers[..], &[VALUE]].concat());
        let class = |value: &Int| {
            logic.automaton(&(is_worth.clone() & Claim::equal(VALUE, value.clone())).about(&numbers), &numbers)
        };
        let reader = |automaton, output| Ok(Reader { automaton, width: numbers.len(), output });
        if subject == Subject::Losing {
            return reader(class(&Int::ZERO)?, Output::Lost);
        }
        let Some(unused) = logic.least(&!is_worth.clone().about(&[VALUE]), &[VALUE])?.filter(|it| it[0] <= LABELS)
        else {
            return reader(graph, Output::Track);
        };
        // After `start`, the values of typed positions may have gaps.
        if logic.is_possible(&(is_worth.clone() & Claim::less(unused[0].clone(), VALUE)))? {
            return reader(graph, Output::Track);
        }
        let classes = (0..=unused[0].saturating_u64()).map(|value| class(&value.into())).collect::<Result<Vec<_>>>()?;
        reader(Rc::new(Automaton::classifying(&classes[0], &classes[1..], logic.budget)?), Output::Label)
    }

    fn states(&self) -> impl Iterator<Item = u32> + use<> {
        0..self.automaton.states() as u32
    }
}

/// Whether a formula looks like one from here. Only an exact comparison proves anything.
pub(super) fn may_have_written(formula: &FormulaTree) -> bool {
    formula.helpers.first().is_some_and(|helper| helper.name == TRANSITIONS && helper.arguments.is_empty())
}

/// How a formula takes the last digit off a number, and puts one on.
struct Digits(Numeration);

impl Digits {
    fn helpers(&self) -> Vec<Helper> {
        let (x, k) = (name("x"), name("k"));
        let recurrence = match self.0 {
            Numeration::Base(_) => return Vec::new(),
            // These digits move one place down or up as a number is divided or multiplied by φ.
            Numeration::ZECKENDORF => {
                let times_root_5 = |number: Expr| call("isqrt", [Expr::from(5) * number.pow(2)]);
                return vec![
                    Helper::new("shift_down", &["x"], (times_root_5(&x + 2) - &x).floor_div(2) - 2),
                    Helper::new("shift_up", &["x"], (times_root_5(&x + 1) + &x - 1).floor_div(2)),
                ];
            }
            Numeration::Recurrent(recurrence) => recurrence,
        };
        let place = |index: Expr| call("place", [index]);
        let first = recurrence.first_places();
        let terms = (1..).zip(recurrence.coefficients()).filter(|(_, coefficient)| *coefficient != 0);
        let later = Expr::linear(terms.map(|(back, coefficient): (i64, _)| (Int::new(coefficient), place(&k - back))));
        let top = || call("top_place", [x.clone(), 0.into()]);
        let shift = |function: &str, moved: Expr, least: i64| {
            let rest = call(function, [&x % place(top())]);
            Helper::new(function, &["x"], if_else(x.less(least), 0, x.floor_div(place(top())) * place(moved) + rest))
        };
        let higher = call("top_place", [x.clone(), &k + 1]);
        vec![
            Helper::new("place", &["k"], if_else(k.less(first.len()), tuple(first.iter().copied()).item(&k), later)),
            Helper::new("top_place", &["x", "k"], if_else(x.less(place(&k + 1)), &k, higher)),
            shift("shift_down", top() - 1, first[1]),
            shift("shift_up", top() + 1, 1),
        ]
    }

    fn without_last(&self, number: &Expr) -> Expr {
        match self.0 {
            Numeration::Base(_) => number.floor_div(self.0.radix()),
            Numeration::Recurrent(_) => call("shift_down", [number]),
        }
    }

    fn with_a_zero(&self, number: Expr) -> Expr {
        match self.0 {
            Numeration::Base(_) => Expr::from(self.0.radix()) * number,
            Numeration::Recurrent(_) => call("shift_up", [number]),
        }
    }

    fn last(&self, number: &Expr) -> Expr {
        match self.0 {
            Numeration::Base(_) => number % self.0.radix(),
            Numeration::Recurrent(_) => number - self.with_a_zero(self.without_last(number)),
        }
    }
}

/// A formula that runs the automaton, by a helper that calls itself on all digits but the last.
pub(super) fn formula(context: Context, proved: &Proved, subject: Subject) -> Result<Option<FormulaTree>> {
    let reader = Reader::new(context, proved, subject)?;
    let Reader { automaton, width, output } = &reader;
    if automaton.states() * automaton.row(0).len() > BYTES / 3 {
        return Ok(None);
    }
    let digits = Digits(automaton.numeration);
    let radix = automaton.numeration.radix();
    let transitions = tuple(reader.states().map(|state| tuple(automaton.row(state).iter().copied())));
    let mut helpers = vec![Helper::constant(TRANSITIONS, transitions)];
    helpers.extend(digits.helpers());

    let names: Vec<String> =
        (1..=*width).map(|place| if *width == 1 { "x".into() } else { format!("x{place}") }).collect();
    let numbers: Vec<Expr> = names.iter().map(|it| name(it)).collect();
    let weight = |track: usize| Int::from_usize(radix.pow(track as u32));
    let letter = Expr::linear(numbers.iter().enumerate().map(|(track, it)| (weight(track), digits.last(it))));
    let earlier = call("run", numbers.iter().map(|it| digits.without_last(it)));
    let is_done = Expr::linear(numbers.into_iter().map(|it| (Int::ONE, it))).equals(0);
    let [s, t, v, d] = ["s", "t", "v", "d"].map(name);
    let run = if *output == Output::Track {
        // Each state that the digits so far can lead to, with the digits of the value that do so.
        let step = name(TRANSITIONS).item(&s).item(letter + Expr::from(weight(*width)) * &d);
        let dead = reader.states().find(|state| automaton.is_dead(*state)).map_or(-1, i64::from);
        let pair = tuple([t.clone(), digits.with_a_zero(v.clone()) + d]).when(t.differs_from(dead)).with("t", step);
        let pairs = pair.for_each(&["d"], Expr::range(0, radix - 1)).for_each(&["s", "v"], earlier);
        if_else(is_done, overhangs(automaton, *width, context)?, set([pairs]))
    } else {
        if_else(is_done, 0, name(TRANSITIONS).item(earlier).item(letter))
    };
    helpers.push(Helper::new("run", &names, run));

    let end = call("run", context.rules().main_pattern().names.iter().map(|it| name(it)));
    let accepting = set(reader.states().filter(|state| automaton.label(*state) != 0));
    // A position that is won at once has no value, and the formula gives -1 for it.
    let has_wins = proved.arena.model.has_wins;
    let value = |state| (i64::from(automaton.label(state)) - 1).max(-i64::from(has_wins));
    let total =
        |item: Expr, end| call("sum", [tuple([item.when(s.is_in(accepting.clone())).for_each(&["s", "v"], end)])]);
    let body = match output {
        Output::Lost => end.is_in(accepting.clone()),
        Output::Label => tuple(reader.states().map(value)).item(end),
        Output::Track if has_wins => total(v + 1, end) - 1,
        Output::Track => total(v, end),
    };
    Ok(Some(FormulaTree { helpers, body }).filter(|tree| tree.printed_length() <= BYTES))
}

/// The states that a value can reach before the position's digits begin, each with that value.
fn overhangs(automaton: &Rc<Automaton>, width: usize, context: Context) -> Result<Expr> {
    // That there are finitely many is what a section makes sure of.
    Section::new(Rc::clone(automaton), width, context.budget())?;
    let (numeration, stride) = (automaton.numeration, automaton.numeration.letters(width)?);
    let (mut pending, mut pairs) = (vec![(0, Vec::new())], Vec::new());
    while let Some((state, digits)) = pending.pop() {
        pairs.push(tuple([Expr::from(state), numeration.number(digits.iter().copied(), context.budget())?.into()]));
        let successor = |digit: usize| Some((automaton.step(state, digit * stride)?, [&digits[..], &[digit]].concat()));
        pending.extend((usize::from(digits.is_empty())..numeration.radix()).filter_map(successor));
    }
    Ok(set(pairs))
}

/// In Graphviz's language, without the state from which nothing is accepted.
pub(super) fn drawing(context: Context, proved: &Proved, subject: Subject) -> Result<String> {
    let reader = Reader::new(context, proved, subject)?;
    let Reader { automaton, output, .. } = &reader;
    let (numeration, names) = (automaton.numeration, context.rules().main_pattern().names.join(", "));
    let (value, meaning) = match output {
        Output::Lost => ("", "A double circle is lost."),
        Output::Label => ("", "A state shows its value."),
        Output::Track => (", g", "A double circle means that g is the value."),
    };
    let mut dot = format!(
        "digraph law {{\n  label = \"Digits of {names}{value} in {numeration}, highest first. {meaning}\";\n  \
         rankdir = LR;\n  start [shape = point];\n  start -> 0;\n"
    );
    for state in reader.states().filter(|state| *state == 0 || !automaton.is_dead(*state)) {
        let (shape, label) = match automaton.label(state) {
            0 => ("circle", String::new()),
            label if *output == Output::Label => ("circle", (label - 1).to_string()),
            _ => ("doublecircle", String::new()),
        };
        let _ = writeln!(dot, "  {state} [shape = {shape}, label = \"{label}\"];");
        let mut edges: Vec<(u32, usize)> =
            (0..automaton.row(state).len()).filter_map(|it| Some((automaton.step(state, it)?, it))).collect();
        edges.sort_unstable();
        for edges in edges.chunk_by(|a, b| a.0 == b.0) {
            context.budget().spend(64 * edges.len() as u64)?;
            let digits = |letter| {
                (0..automaton.tracks).map(|track| numeration.digit(letter, track).to_string()).collect::<Vec<_>>()
            };
            let letters: Vec<String> = edges.iter().map(|(_, letter)| digits(*letter).join(",")).collect();
            let _ = writeln!(dot, "  {state} -> {} [label = \"{}\"];", edges[0].0, letters.join("\\n"));
        }
    }
    Ok(dot + "}\n")
}
