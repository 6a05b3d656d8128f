//! Slips on the command line: rules that reach us in pieces, and parameters without their `-p`.

use std::ffi::OsString;

use clap::error::{ContextKind, ErrorKind};

use crate::base::{Error, Result};

/// Words that start a statement which goes on after them.
const OPENERS: [&str; 8] = ["take", "param", "let", "win", "legal", "start", "octal", "hexadecimal"];
/// Words that go on a statement, and are never a position.
const JOINERS: [&str; 4] = ["for", "if", "where", "take"];

fn split(rule: &str) -> Error {
    Error::input("the shell has split the rule into several arguments").cure(format!("put all of it in quotes: {rule}"))
}

/// Before the arguments are parsed, since `->` would be taken for a flag.
pub(super) fn refuse_bare_arrow() -> Result<()> {
    if std::env::args_os().any(|word| word == "->") { Err(split("'n -> n - 1'")) } else { Ok(()) }
}

/// `-k 3` and `--k=3`, where `k` is no flag but a name in the rule, or any one letter.
pub(super) fn refuse_parameter_as_flag(error: &clap::Error, arguments: &[OsString]) -> Result<()> {
    let (ErrorKind::UnknownArgument, Some(flag)) = (error.kind(), error.get(ContextKind::InvalidArg)) else {
        return Ok(());
    };
    let flag = flag.to_string();
    let name = flag.trim_start_matches('-');
    let words: Vec<_> = arguments.iter().map(|word| word.to_string_lossy()).collect();
    let Some(place) = words.iter().position(|word| word.starts_with(&flag)) else { return Ok(()) };
    let mut rules = words.iter().filter(|word| word.contains(' ') && !word.starts_with('-'));
    let is_in_rule =
        rules.any(|rule| rule.split(|it: char| !it.is_alphanumeric() && it != '_').any(|word| word == name));
    let value = match words[place][flag.len()..].trim_start_matches('=') {
        "" => words.get(place + 1).map_or("", |next| next),
        attached => attached,
    };
    let is_value = value.starts_with(|it: char| it.is_ascii_digit() || "{[(@".contains(it));
    if name != flag && is_value && name.starts_with(char::is_alphabetic) && (is_in_rule || name.chars().count() == 1) {
        return Err(Error::input(format!("there is no flag `{flag}`")).cure(as_parameter(&format!("{name}={value}"))));
    }
    Ok(())
}

/// `k=3` among the positions.
pub(super) fn refuse_parameter_as_position(words: &[String]) -> Result<()> {
    let is_name =
        |name: &str| name.starts_with(char::is_alphabetic) && name.chars().all(|it| it.is_alphanumeric() || it == '_');
    match words.iter().find(|word| word.split_once('=').is_some_and(|(name, _)| is_name(name))) {
        Some(word) => Err(Error::input(format!("`{word}` is not a position")).cure(as_parameter(word))),
        None => Ok(()),
    }
}

fn as_parameter(binding: &str) -> String {
    let quote = if binding.contains(['{', '[', '(', ' ']) { "'" } else { "" };
    format!("to give the rule a parameter, write `-p {quote}{binding}{quote}`")
}

pub(super) fn refuse_split_rule(game: &str, following: &[String]) -> Result<()> {
    // To the shell, `n -> n-1` is `n -` with its output sent to the file `n-1`.
    let is_variable = |word: &str| word.len() <= 2 && word.chars().all(char::is_alphabetic) && !word.is_empty();
    if game.strip_suffix('-').is_some_and(is_variable)
        || (is_variable(game) && following.first().is_some_and(|it| it == "-"))
    {
        return Err(split("'n -> n - 1'").note("it took `>` for a redirection, and may have made a file here"));
    }
    if game.starts_with('\'') && !following.is_empty() {
        return Err(split("\"take 1..3\"").note("Windows cmd knows only double quotes"));
    }
    let opens = OPENERS.contains(&game) && !following.is_empty();
    if opens || following.iter().any(|word| JOINERS.contains(&word.as_str())) {
        // The numbers at the end are more likely positions than part of the rule.
        let numbers =
            following.iter().rev().take_while(|word| word.chars().all(|c| c.is_ascii_digit() || c == '^')).count();
        return Err(split(&format!("'{game} {}'", following[..(following.len() - numbers).max(1)].join(" "))));
    }
    Ok(())
}
