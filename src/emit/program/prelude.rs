//! The functions that any program may call. They are the templates of `prelude.txt`, each under a
//! line with its promise.

use super::{Program, Type};

const TEXT: &str = include_str!("prelude.txt");

#[derive(Clone, Copy, Debug)]
pub(super) struct Promise {
    pub result: Bound,
    /// Even on arguments below 2^62, it needs more than 64 bits.
    pub is_wide: bool,
}

/// What the numbers of a result are known to be.
#[derive(Clone, Copy, Debug)]
pub(super) enum Bound {
    /// From 0 to the count of bits in the first argument.
    Bits,
    /// From 0 to the greatest length of a list.
    Length,
    /// From 0 to the greatest size of an argument.
    Below,
    /// Among the numbers of the first argument.
    Among,
    /// Between the numbers of the first argument and those of the last.
    Between,
    /// From the least that the first argument can be, to the greatest that the last can.
    Within,
    /// Negative only if some argument is.
    Growing,
}

/// Each function's name, promise and template.
fn entries() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    TEXT.split('@').skip(1).filter_map(|entry| {
        let (promise, template) = entry.split_once('\n')?;
        Some((template.split_once("def ")?.1.split_once('(')?.0, promise.trim(), template))
    })
}

pub(in crate::emit) fn names() -> impl Iterator<Item = &'static str> {
    entries().map(|(name, ..)| name)
}

/// Adds a function to the program, and gives the type of its result.
pub(super) fn load(name: &str, program: &mut Program) -> Type {
    let Some((_, promise, template)) = entries().find(|(known, ..)| *known == name) else {
        unreachable!("no function {name}")
    };
    let result = match promise.trim_end_matches(" wide") {
        "bits" => Bound::Bits,
        "length" => Bound::Length,
        "below" => Bound::Below,
        "among" => Bound::Among,
        "between" => Bound::Between,
        "within" => Bound::Within,
        _ => Bound::Growing,
    };
    let function = program.define(template, &[]);
    function.promise = Some(Promise { result, is_wide: promise.ends_with(" wide") });
    function.result
}
