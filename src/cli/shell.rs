//! Rules that reach us in pieces, because they were not in quotes.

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
