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
use crate::rules::syntax::Form;

/// How every formula from here begins.
const OPENING: &str = "let next_state = ((";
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
pub(super) fn may_have_written(formula: &str) -> bool {
    formula.trim_start().starts_with(OPENING)
}

fn tuple<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    format!("({}{})", items.join(", "), if items.len() == 1 { "," } else { "" })
}

/// A formula that runs the automaton, by a helper that calls itself on all digits but the last.
pub(super) fn formula(context: Context, proved: &Proved, subject: Subject) -> Result<Option<String>> {
    let reader = Reader::new(context, proved, subject)?;
    let Reader { automaton, width, output } = &reader;
    if automaton.states() * automaton.row(0).len() > BYTES / 3 {
        return Ok(None);
    }
    let (numeration, radix) = (automaton.numeration, automaton.numeration.radix());
    let mut lets = vec![format!("let next_state = {}", tuple(reader.states().map(|it| tuple(automaton.row(it)))))];
    let is_base = numeration != Numeration::Zeckendorf;
    if !is_base {
        // Zeckendorf digits move one place down or up as a number is divided or multiplied by φ.
        lets.push("let shift_down(x) = (isqrt(5*(x + 2)**2) - x) // 2 - 2".into());
        lets.push("let shift_up(x) = (isqrt(5*(x + 1)**2) + x - 1) // 2".into());
    }
    let rest = |x: &str| if is_base { format!("{x} // {radix}") } else { format!("shift_down({x})") };
    let last = |x: &str| if is_base { format!("{x} % {radix}") } else { format!("{x} - shift_up(shift_down({x}))") };
    let extended = if is_base { format!("{radix}*v + d") } else { "shift_up(v) + d".into() };
    let names: Vec<String> =
        (1..=*width).map(|place| if *width == 1 { "x".into() } else { format!("x{place}") }).collect();
    let joined = |separator: &str, each: &dyn Fn(usize, &str) -> String| {
        names.iter().enumerate().map(|(place, name)| each(place, name)).collect::<Vec<_>>().join(separator)
    };
    let scaled = |place: usize, digit: &str| {
        if place == 0 { digit.into() } else { format!("{}*({digit})", radix.pow(place as u32)) }
    };
    let letter = joined(" + ", &|place, name| scaled(place, &last(name)));
    let (earlier, is_done) = (joined(", ", &|_, name| rest(name)), format!("{} == 0", names.join(" + ")));
    let (head, call) =
        (format!("let run({})", names.join(", ")), format!("run({})", context.rules().main_pattern().names.join(", ")));
    let accepting = reader.states().filter(|state| automaton.label(*state) != 0).map(|state| state.to_string());
    let accepting = format!("{{{}}}", accepting.collect::<Vec<_>>().join(", "));
    if *output == Output::Track {
        // Each state that the digits so far can lead to, with the digits of the value that do so.
        let step = format!("next_state[s][{letter} + {}*d]", radix.pow(*width as u32));
        let dead = reader.states().find(|state| automaton.is_dead(*state)).map_or(-1, i64::from);
        let starts = overhangs(automaton, *width, context)?;
        lets.push(format!(
            "{head} = {starts} if {is_done} else {{(t, {extended}) for (s, v) in run({earlier}) \
             for d in 0..{} where t = {step} if t != {dead}}}",
            radix - 1
        ));
    } else {
        lets.push(format!("{head} = 0 if {is_done} else next_state[run({earlier})][{letter}]"));
    }
    lets.push(match output {
        Output::Lost => format!("{call} in {accepting}"),
        Output::Label => format!("{}[{call}]", tuple(reader.states().map(|it| automaton.label(it).saturating_sub(1)))),
        Output::Track => format!("sum(v for (s, v) in {call} if s in {accepting})"),
    });
    Ok(Some(lets.join("; ")).filter(|text| text.len() <= BYTES))
}

/// The states that a value can reach before the position's digits begin, each with that value.
fn overhangs(automaton: &Rc<Automaton>, width: usize, context: Context) -> Result<String> {
    // That there are finitely many is what a section makes sure of.
    Section::new(Rc::clone(automaton), width, context.budget())?;
    let (numeration, stride) = (automaton.numeration, automaton.numeration.letters(width)?);
    let (mut pending, mut pairs) = (vec![(0, Vec::new())], Vec::new());
    while let Some((state, digits)) = pending.pop() {
        pairs.push(format!("({state}, {})", numeration.number(digits.iter().copied(), context.budget())?));
        let successor = |digit: usize| Some((automaton.step(state, digit * stride)?, [&digits[..], &[digit]].concat()));
        pending.extend((usize::from(digits.is_empty())..numeration.radix()).filter_map(successor));
    }
    Ok(format!("{{{}}}", pairs.join(", ")))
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
