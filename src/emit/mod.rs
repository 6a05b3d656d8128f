//! A game as one source file.
//!
//! `method` chooses how values are found. `values` and `moves` write that in the small language of
//! `program`, with `lower` for what comes from the rule or its law. The result is run on the positions of
//! a `rehearsal`, and `print` says it in C++, Python or Rust.

mod checker;
mod header;
mod levine;
mod lower;
mod method;
mod moves;
mod print;
mod program;
mod rehearsal;
mod script;
#[cfg(test)]
mod tests;
mod values;

use serde::Deserialize;

pub(crate) use checker::checker;

use crate::base::{Budget, Error, ErrorKind, Evidence, Result};
use crate::law::Subject;
use crate::number::Int;
use crate::rules::Family;
use header::size;
use method::Wish;
use moves::Assurance;
use print::{Cpp, Dialect, Main, Python, Rust};
use program::{Datum, Program, Width};
use rehearsal::Outcome;
use script::{Job, Script};

/// The greatest number that the code takes, unless it is told otherwise.
const TOP: Int = Int::new(1_000_000_000_000_000_000);
/// The same for C++ and Rust, whatever they are told.
const FIXED_TOP: Int = Int::new(i64::MAX);

const PET_IS_LOST: &str = "# Whether a heap on its own is lost in misère play. `value` is that of normal play.
    def is_lost(n: Int) -> Bool:
        return value(n) == 1";

#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Language {
    #[default]
    #[cfg_attr(feature = "cli", value(alias = "c++"))]
    Cpp,
    #[cfg_attr(feature = "cli", value(alias = "py"))]
    Python,
    #[cfg_attr(feature = "cli", value(alias = "rs"))]
    Rust,
}

impl Language {
    /// Whether its numbers have a fixed width.
    fn is_fixed(&self) -> bool {
        *self != Language::Python
    }
}

pub(crate) struct Order<'a> {
    pub family: &'a Family,
    pub has_main: bool,
    /// The greatest number that the code must take.
    pub to: Option<Int>,
    pub is_losing: bool,
    /// A conjectured law will do.
    pub guess: bool,
    /// The parameters that have been given values, as `k = 3`.
    pub given: Vec<String>,
}

#[derive(Debug, serde::Serialize)]
pub(crate) struct Emitted {
    pub source: String,
    pub subject: Subject,
    /// The law that it uses, in the rule language.
    pub formula: Option<String>,
    /// The open parameters, in the order in which the code takes them.
    pub parameters: Vec<String>,
    /// Where the code falls short of values and winning moves at every size.
    pub warnings: Vec<String>,
    pub evidence: Evidence,
    pub reason: String,
}

/// The same program in each of the languages.
pub(crate) fn emit(order: &Order, languages: &[Language], budget: &Budget) -> Result<Vec<Emitted>> {
    let top = order.to.clone().unwrap_or(TOP);
    if languages.iter().any(Language::is_fixed) && top > FIXED_TOP {
        return Err(
            Error::input(format!("C++ and Rust are written for numbers up to {FIXED_TOP}")).cure("use `--lang python`")
        );
    }
    let wish = Wish { is_losing: order.is_losing, guess: order.guess, is_bounded: order.to.is_some() };
    method::with_script(order.family, &top, wish, budget, |script| written(script, order, languages))
}

fn written(mut script: Script, order: &Order, languages: &[Language]) -> Result<Vec<Emitted>> {
    let Job { rules, top, is_pet, budget, .. } = script.job;
    if is_pet {
        script.draft.program.define(PET_IS_LOST, &[]);
    }
    let assurance = match budget.attempt(budget.allowance() / 2, || moves::write_winning_move(&mut script)) {
        Ok(Some(Assurance { quick_to: Some(size), .. })) if size.is_zero() && script.is_by_law => {
            Err("none was found in a rehearsal".into())
        }
        Err(error) if error.is_bad_input() || error.kind() == ErrorKind::NoAnswer => Err(error.message().to_string()),
        assurance => assurance?.ok_or_else(|| "the time ran out".into()),
    };
    let subject = if is_pet { Subject::Losing } else { script.subject };
    let function = moves::value_function(subject, false).0;
    let roots: &[&str] = &[script.value_function(), function, "start", "move_to", "winning_move"]
        [..if assurance.is_ok() { 5 } else { 2 }];
    // A law holds far beyond a small `--to`, at no cost.
    let limit = script.last.iter().fold(top.clone().max(TOP), |limit, last| limit.min(last.clone()));
    if languages.iter().any(Language::is_fixed) {
        let quick_to = assurance.as_ref().ok().and_then(|it| it.quick_to.as_ref());
        refuse_overflow(&script, roots, &limit, quick_to.unwrap_or(&limit))?;
    }
    script.complete()?;
    let main = Main { function, pattern: rules.main_pattern(), subject, has_win: !rules.win.is_empty() };
    let emitted = |language: &Language| {
        let (mut program, main, is_python) =
            (script.draft.program.clone(), order.has_main.then_some(&main), !language.is_fixed());
        let width = if is_python { Width::Bits128 } else { program.bound(roots, &limit).ok_or_else(too_wide)? };
        program.tidy(roots, &|function| !is_python || Python::lacks(function));
        let (mark, code) = match language {
            Language::Cpp => printed(&Cpp(width), &program, main),
            Language::Python => printed(&Python, &program, main),
            Language::Rust => printed(&Rust { width, roots }, &program, main),
        };
        let (warnings, remarks) =
            remarks(&script, order, &assurance, if is_python { script.last.as_ref() } else { Some(&limit) });
        let (source, parameters) =
            (header::comment(&script, &order.given, &remarks, mark) + &code, order.family.names.clone());
        Ok(Emitted {
            source,
            subject,
            formula: script.text.clone(),
            parameters,
            warnings,
            evidence: script.justification.evidence(),
            reason: script.justification.reason().into(),
        })
    };
    languages.iter().map(emitted).collect()
}

/// The mark of a comment, and the code.
fn printed<D: Dialect>(dialect: &D, program: &Program, main: Option<&Main>) -> (&'static str, String) {
    (D::COMMENT, dialect.source(program, &main.map_or(String::new(), |main| dialect.main(main, &program.parameters))))
}

fn too_wide() -> Error {
    Error::new(ErrorKind::NoAnswer, "the code would need numbers of more than 128 bits")
        .cure("use `--lang python`, or a smaller `--to`")
}

/// Rehearses the code as C++ and Rust will have it, with moves from positions up to `quick_to`.
fn refuse_overflow(script: &Script, roots: &[&str], limit: &Int, quick_to: &Int) -> Result<()> {
    const MOVE_STEPS: u64 = 1 << 27;
    let (mut program, rehearsal) = (script.draft.program.clone(), &script.rehearsal);
    program.bound(roots, limit).ok_or_else(too_wide)?;
    let mut most = rehearsal.check_values(&program, roots[0], script.subject)?.bits;
    let end = rehearsal.spent() + MOVE_STEPS;
    // The largest first, and two at a time, so that the move must leave some other value than 0.
    let pairs = rehearsal.trials.windows(2).rev().filter(|pair| pair[1].scale <= *quick_to).step_by(2);
    for pair in pairs.filter(|_| roots.contains(&"winning_move")).take_while(|_| rehearsal.spent() < end) {
        let (trial, sum) = (&pair[1], pair.iter().filter(|it| it.parameters == pair[1].parameters));
        let argument = match script.subject {
            Subject::Values => Datum::list(sum.map(|it| it.in_play.clone()).collect::<Vec<_>>()),
            Subject::Losing => trial.in_play.clone(),
        };
        if let Outcome::Done { bits, .. } = rehearsal.run(&program, trial, "winning_move", vec![argument])? {
            most = most.max(bits);
        }
    }
    if most > Width::MOST { Err(too_wide()) } else { Ok(()) }
}

/// What the user should be warned of, and all that the header says about the code.
fn remarks(
    script: &Script,
    order: &Order,
    assurance: &Result<Assurance, String>,
    limit: Option<&Int>,
) -> (Vec<String>, Vec<String>) {
    let (rules, names) = (script.job.rules, &script.draft.program.parameters);
    let (mut warnings, mut remarks) = (Vec::new(), Vec::new());
    if script.subject == Subject::Losing && !order.is_losing {
        let why = if rules.misere { "in misère play" } else { "as the values have no law" };
        warnings.push(format!("The code gives only the outcome of a position on its own, {why}."));
    }
    warnings.extend(
        script.quick_to.iter().map(|top| format!("Above {}, a value may take long, or much stack.", size(top))),
    );
    match assurance {
        Err(why) => warnings.push(format!("There is no code for a winning move: {why}.")),
        Ok(Assurance { quick_to: Some(top), .. }) => {
            warnings.push(format!("Above {}, the search for a winning move may take long, or fail.", size(top)))
        }
        Ok(_) => {}
    }
    let range = match (limit, names.is_empty()) {
        (Some(limit), true) => format!("For numbers up to {}.", size(limit)),
        (Some(limit), false) => format!("For numbers up to {}, with {} from 1.", size(limit), names.join(", ")),
        (None, true) => String::new(),
        (None, false) => format!("For {} from 1.", names.join(", ")),
    };
    remarks.push(range);
    remarks.extend(order.family.condition().map(|condition| format!("Only where `{condition}`.")));
    if script.subject == Subject::Values && !rules.win.is_empty() {
        remarks.push("The value is -1 where one move wins at once.".into());
    }
    if let Ok(Assurance { is_exhaustive: false, searches, .. }) = assurance {
        remarks.push(format!("A move is checked before it is given; {searches} rehearsals each found one."));
    }
    (warnings.clone(), [remarks, warnings].concat())
}
