//! The same game in other words, some of which overflow a machine number on the way.

use fastrand::Rng;

const HUGE: [&str; 6] = ["2**31", "2**53", "2**62", "2**63", "2**64", "2**127"];

pub fn respelt(rule: &str, random: &mut Rng) -> String {
    let mut statements: Vec<String> = rule.split(';').map(|statement| respelt_move(statement.trim(), random)).collect();
    // The first move decides what a table ranges over, so it keeps its place.
    if let Some(first) = statements.iter().position(|it| parts_of_move(it).is_some() || is_code(it)) {
        random.shuffle(&mut statements[first + 1..]);
    }
    statements.join("; ")
}

fn is_code(statement: &str) -> bool {
    statement.starts_with(|letter: char| letter.is_ascii_digit())
}

/// The opening of a move, its body, and a whole number that depends on the position.
fn parts_of_move(statement: &str) -> Option<(&str, &str, &str)> {
    if let Some(body) = statement.strip_prefix("take ") {
        return Some(("take ", body, "n"));
    }
    let (opening, body) = statement.split_at(statement.find("-> ").filter(|_| !statement.starts_with("start"))? + 3);
    let variable = opening.split(|letter: char| !letter.is_alphabetic()).find(|word| !word.is_empty())?;
    Some((opening, body, if variable == "xs" { "len(xs)" } else { variable }))
}

fn respelt_move(statement: &str, random: &mut Rng) -> String {
    let Some((opening, body, number)) = parts_of_move(statement) else { return statement.into() };
    let huge = HUGE[random.usize(..HUGE.len())];
    let guarded = |guard: String| match body.find(" for ").filter(|at| is_outside_brackets(&body[..*at])) {
        Some(at) => format!("{opening}{} if {guard}{}", &body[..at], &body[at..]),
        None => format!("{statement} if {guard}"),
    };
    let either = |guard: String| format!("{}; {}", guarded(guard.clone()), guarded(format!("not ({guard})")));
    let renamed = |to: String, random: &mut Rng| {
        let words = body.split_inclusive(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let word = |word: &str| match word.strip_prefix(number).filter(|rest| !rest.starts_with(char::is_alphanumeric))
        {
            Some(rest) if !rest.starts_with('_') && random.bool() => format!("{to}{rest}"),
            _ => word.into(),
        };
        opening.to_string() + &words.map(word).collect::<String>()
    };
    match random.u8(..8) {
        0 => format!("{statement}; {statement}"),
        1 => either(format!("{number} < {huge}")),
        2 => either(format!("{number} > {}", random.u8(..40))),
        3 => either(format!("{number} % {} == 1", random.u8(2..5))),
        4 => guarded(format!("{number} * {huge} >= 0")),
        5 => renamed(format!("({number} + {huge} - {huge})"), random),
        6 => renamed(format!("({number} * {huge} // {huge})"), random),
        _ => renamed(format!("max({number}, 0)"), random),
    }
}

fn is_outside_brackets(before: &str) -> bool {
    before.matches(['(', '[', '{']).count() == before.matches([')', ']', '}']).count()
}
