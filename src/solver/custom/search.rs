//! Memoised search, for moves that are dear to ask for.
//!
//! The search of a rule generates a position's moves twice and forgets all when its budget ends.
//! This one keeps the options that it is waiting for, and its values last from question to question.

use rustc_hash::FxHashMap;

use super::Ruleset;
use super::referee::{Referee, brief};
use crate::base::{Error, Lease, Result};
use crate::rules::Halt;

const ON_PATH: u32 = u32::MAX;
/// The unknown options kept for a position at first. With more, its moves are asked for again
/// once these are known, so that a deep path of wide positions takes little memory.
const FIRST_ROOM: usize = 32;
/// A guess at what a position holds besides itself.
const POSITION_BYTES: usize = 128;

#[derive(Clone, Debug)]
pub(super) struct Search<P> {
    values: FxHashMap<P, u32>,
}

/// A position that waits for the values of its options.
struct Frame<P> {
    position: P,
    known: Vec<u32>,
    unknown: Vec<Box<[P]>>,
    /// How many unknown options to keep when the moves are next asked for, if they must be.
    room: Option<usize>,
    bytes: u64,
}

impl<P: Clone + Eq + std::hash::Hash + std::fmt::Debug> Search<P> {
    const BYTES: u64 = (2 * size_of::<P>() + POSITION_BYTES) as u64;

    pub fn new() -> Self {
        Search { values: FxHashMap::default() }
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn known(&self, position: &P) -> Option<u32> {
        self.values.get(position).copied().filter(|value| *value != ON_PATH)
    }

    pub fn value(&mut self, referee: &Referee<impl Ruleset<Position = P>>, root: &P) -> Result<u32> {
        let mut path = Vec::new();
        let outcome = self.known(root).map_or_else(|| self.descend(referee, root, &mut path), Ok);
        let outcome = outcome.map_err(|error| match path.last() {
            Some(Frame { position, .. }) => error.known(|| {
                format!(
                    "the search had met {} positions, and was {} deep at {}",
                    self.len(),
                    path.len(),
                    brief(position)
                )
            }),
            None => error,
        });
        for frame in path {
            self.values.remove(&frame.position);
        }
        outcome
    }

    fn descend(
        &mut self,
        referee: &Referee<impl Ruleset<Position = P>>,
        root: &P,
        path: &mut Vec<Frame<P>>,
    ) -> Result<u32> {
        let (mut lease, mut value) = (referee.budget.lease(), 0);
        lease.grow(self.len() as u64 * Self::BYTES)?;
        self.enter(root.clone(), path, &mut lease)?;
        while let Some(frame) = path.last_mut() {
            if let Some(parts) = frame.unknown.last() {
                match self.nim_sum(parts) {
                    Ok(value) => {
                        frame.known.push(value);
                        frame.unknown.pop();
                    }
                    Err(part) => self.enter(part.clone(), path, &mut lease)?,
                }
            } else if let Some(room) = frame.room {
                self.ask(referee, frame, room, &mut lease)?;
            } else {
                value = mex(&frame.known);
                lease.shrink(frame.bytes);
                self.values.extend(path.pop().map(|frame| (frame.position, value)));
            }
        }
        Ok(value)
    }

    fn enter(&mut self, position: P, path: &mut Vec<Frame<P>>, lease: &mut Lease) -> Result<()> {
        if self.values.contains_key(&position) {
            let start = path.iter().position(|frame| frame.position == position).unwrap_or(0);
            return Err(endless_play(&path[start..]));
        }
        lease.grow(Self::BYTES)?;
        lease.make_room(path, 1)?;
        self.values.insert(position.clone(), ON_PATH);
        path.push(Frame { position, known: Vec::new(), unknown: Vec::new(), room: Some(FIRST_ROOM), bytes: 0 });
        Ok(())
    }

    fn ask(
        &self,
        referee: &Referee<impl Ruleset<Position = P>>,
        frame: &mut Frame<P>,
        room: usize,
        lease: &mut Lease,
    ) -> Result<()> {
        let (mut known, mut unknown, mut listing) = (Vec::new(), Vec::<Box<[P]>>::new(), referee.budget.lease());
        let is_whole = referee.each_move(&frame.position, &mut |parts| {
            match self.nim_sum(parts) {
                Ok(value) => listing.push(&mut known, value)?,
                Err(_) if unknown.len() == room => return Err(Halt::Stop),
                Err(_) => unknown.push(parts.into()),
            }
            Ok(())
        })?;
        unknown.reverse();
        (frame.known, frame.room) = if is_whole { (known, None) } else { (Vec::new(), Some(2 * room)) };
        let parts: usize = unknown.iter().map(|parts| parts.len()).sum();
        lease.shrink(frame.bytes);
        (frame.bytes, frame.unknown) = (4 * frame.known.len() as u64 + parts as u64 * Self::BYTES, unknown);
        lease.grow(frame.bytes)
    }

    /// The value of a sum, or the first part that has none yet.
    fn nim_sum<'p>(&self, parts: &'p [P]) -> Result<u32, &'p P> {
        parts.iter().try_fold(0, |total, part| self.known(part).map(|value| total ^ value).ok_or(part))
    }
}

fn mex(values: &[u32]) -> u32 {
    let mut seen = vec![false; values.len()];
    values.iter().filter(|value| (**value as usize) < values.len()).for_each(|value| seen[*value as usize] = true);
    seen.iter().take_while(|seen| **seen).count() as u32
}

fn endless_play(cycle: &[Frame<impl std::fmt::Debug>]) -> Error {
    let mut steps: Vec<String> = cycle.iter().take(6).map(|frame| brief(&frame.position)).collect();
    if cycle.len() > steps.len() {
        steps.push(format!("… ({} positions in all)", cycle.len()));
    }
    Error::input(format!("play can go on for ever: {} -> {}", steps.join(" -> "), steps[0]))
        .cure("leave out a move of this cycle; only games that must end have Grundy values")
}
