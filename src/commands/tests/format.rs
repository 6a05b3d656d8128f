//! The text of an input and of an answer. `docs/tests.md` describes both.

use serde::{Deserialize, Serialize};

use super::cases::Draft;
use crate::base::{Error, ErrorKind, Result, limits};
use crate::number::Int;
use crate::rules::syntax::{Form, Pattern};
use crate::rules::{Part, Position, Rules};
use crate::solver::{Move, Oracle, Query, Winner};

/// What a solution prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Answer {
    /// The winner, and a winning move
    Move,
    /// The winner alone
    Winner,
    /// The value of each position, on one line
    Values,
}

#[derive(Clone)]
pub(super) struct Format {
    pub answer: Answer,
    pub words: [String; 2],
    pub typed: Pattern,
    /// That of the parts which a move leaves, if they are all of one kind.
    pub left: Option<Pattern>,
}

impl Format {
    pub fn new(rules: &Rules, answer: Option<Answer>, words: Option<[String; 2]>) -> Result<Format> {
        let words = words.unwrap_or_else(|| [Winner::First, Winner::Second].map(|winner| winner.to_string()));
        let is_word =
            |word: &String| !word.is_empty() && !word.contains(|it: char| it.is_whitespace() || it.is_control());
        if !words.iter().all(is_word) || words[0].eq_ignore_ascii_case(&words[1]) {
            let error = Error::input("the winners need two different words, without spaces");
            return Err(error.cure("write `--words Alice,Bob`, the first player's first"));
        }
        let left = Some(&rules.moves[0].pattern).filter(|first| rules.moves.iter().all(|it| it.pattern == **first));
        let answer = answer.unwrap_or(Answer::Move);
        Ok(Format { answer, words, typed: rules.main_pattern().clone(), left: left.cloned() })
    }

    pub fn query(&self) -> Query {
        if self.answer == Answer::Move { Query::default() } else { Query::winner_only() }
    }

    pub fn word(&self, winner: Winner) -> &str {
        &self.words[usize::from(winner == Winner::Second)]
    }

    pub fn winner(&self, word: &str) -> Option<Winner> {
        [Winner::First, Winner::Second].into_iter().find(|winner| self.word(*winner).eq_ignore_ascii_case(word))
    }

    pub fn input(&self, positions: &[Position]) -> String {
        let written: Vec<String> = positions.iter().map(|position| written(position, &self.typed)).collect();
        format!("{}\n{}\n", positions.len(), written.join(if self.typed.form == Form::Single { " " } else { "\n" }))
    }

    pub fn answer(&self, Draft { positions, solution, .. }: &Draft, oracle: &mut Oracle) -> Result<String> {
        let word = self.word(solution.winner);
        match (self.answer, &solution.winning_move) {
            (Answer::Values, _) => Ok(entries(positions, oracle)?.join(" ") + "\n"),
            (Answer::Move, Some(winning)) => Ok(format!("{word}\n{}\n", self.written_move(winning)?)),
            (Answer::Move, None) if solution.lacks_move => {
                Err(unwritable("a winning move was not found within the budget"))
            }
            _ => Ok(format!("{word}\n")),
        }
    }

    fn written_move(&self, Move { heap, to, .. }: &Move) -> Result<String> {
        let fits = |pattern: &&Pattern| to.parts().iter().all(|part| pattern.fits(part.position.length()));
        let pattern =
            self.left.as_ref().filter(fits).ok_or_else(|| unwritable("moves leave positions of several shapes"))?;
        let count = to.parts().iter().fold(Int::ZERO, |count, part| count + &part.copies);
        if count.saturating_u64() > limits::LISTED_MOVES {
            return Err(unwritable(&format!("a winning move leaves {} parts", count.brief())));
        }
        let copies = |part: &Part| vec![written(&part.position, pattern); part.copies.saturating_u64() as usize];
        let fields = [heap.to_string(), count.to_string()].into_iter().chain(to.parts().iter().flat_map(copies));
        Ok(fields.collect::<Vec<_>>().join(" "))
    }

    /// The index of the position and the parts that are left, if the tokens are a move in a sum of `count`.
    pub fn read_move(&self, tokens: &[&str], count: usize) -> Option<(usize, Vec<Part>)> {
        let mut numbers = tokens.iter().map(|token| token.parse::<Int>().ok().filter(|it| !it.is_negative()));
        let mut next = || numbers.next().flatten();
        let (index, pattern) = ((next()? - 1).to_usize().filter(|index| *index < count)?, self.left.as_ref()?);
        let mut parts = Vec::new();
        for _ in 0..next()?.to_usize()? {
            let length = if pattern.form == Form::Starred { next()?.to_usize()? } else { pattern.names.len() };
            parts.push(match pattern.form {
                Form::Single => next()?.into(),
                _ => Position::Tuple((0..length).map(|_| next()).collect::<Option<_>>()?).into(),
            });
        }
        numbers.next().is_none().then_some((index, parts))
    }
}

fn written(position: &Position, pattern: &Pattern) -> String {
    let length = position.length().filter(|_| pattern.form == Form::Starred).map(|length| length.to_string());
    length.into_iter().chain(position.coordinates().iter().map(Int::to_string)).collect::<Vec<_>>().join(" ")
}

fn unwritable(why: &str) -> Error {
    Error::new(ErrorKind::NoAnswer, format!("an answer cannot be written: {why}")).cure("add `--answer winner`")
}

/// Each position's value; or, where there are none, its outcome on its own.
pub(super) fn entries(positions: &[Position], oracle: &mut Oracle) -> Result<Vec<String>> {
    let entry = |position: &Position| match oracle.has_values() {
        true => oracle.value(position).map(|value| value.to_string()),
        false => {
            let solution = oracle.solve(std::slice::from_ref(position), Query::winner_only())?;
            Ok(if solution.winner == Winner::First { "N" } else { "P" }.into())
        }
    };
    positions.iter().map(entry).collect()
}
