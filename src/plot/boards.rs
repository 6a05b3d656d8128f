//! Tchoukaillon boards.

use super::labels::number;
use super::points::Plot;
use super::scale::Scale;
use super::series::{See, Series};
use super::tiles::LEVELS;
use super::{Figure, Ink, Room, Style};
use crate::base::{Budget, Error, Result};
use crate::exact::NimValue;
use crate::mancala::Board;
use crate::number::{Int, Interval};
use crate::solver::Entry;

/// A board of 10^14 stones has 18 million bins, and hundreds of boards of 10^10 have about 100 million.
const MOST_FOR_ONE: i64 = 100_000_000_000_000;
const MOST_FOR_MANY: i64 = 10_000_000_000;
/// A board up to this length is drawn stone by stone.
const SHORT: usize = 40;

struct Bins<'a> {
    stones: Vec<u32>,
    budget: &'a Budget,
}

impl Series for Bins<'_> {
    fn visit(&mut self, bins: &Interval, see: See) -> Result<()> {
        let [first, last] = [&bins.first, &bins.last].map(|bin| bin.saturating_u64() as usize);
        self.budget.spend((last - first) as u64)?;
        for &stones in &self.stones[first - 1..last] {
            let lowest = if self.stones.len() <= SHORT { stones.min(1) } else { stones };
            let share = 1.0 / (last - first + 1) as f64;
            (lowest..=stones).for_each(|height| see(&Entry::Value(NimValue::small(height)), share));
        }
        Ok(())
    }
}

fn board(stones: &Int, most: i64) -> Result<Board> {
    if stones.is_zero() || *stones > most {
        let error = Error::input(format!("a plot cannot have {} stones", stones.brief()));
        return Err(error.cure(format!("give 1 to 10^{}", most.ilog10())));
    }
    Board::new(stones)
}

/// The stones in each bin of one board.
pub(crate) fn one(stones: &Int, log: Option<[bool; 2]>, room: Room, budget: &Budget) -> Result<Figure> {
    let board = board(stones, MOST_FOR_ONE)?;
    let (length, mut bins, mut lease) = (board.length(budget)?, Vec::new(), budget.lease());
    lease.reserve(&mut bins, length as usize)?;
    bins.extend(board.bins().map(|stones| stones as u32));
    let numbers = Interval::new(Int::ONE, length.into());
    let plot = Plot { numbers: &numbers, names: ["bin", "stones"], log: log.or(Some([false; 2])), is_of_a_game: false };
    let subject = format!("The board of {} stones that can be cleared", number(stones));
    plot.figure(&mut Bins { stones: bins, budget }, subject, room)
}

/// A column for each board, or for one of each few. A tile of several bins shows their mean.
pub(crate) fn many(stones: &Interval, room: Room, budget: &Budget) -> Result<Figure> {
    let length = board(&stones.last, MOST_FOR_MANY)?.length(budget)?.into();
    let x = Scale::linear(stones, room.tiles.0);
    let y = Scale::linear(&Interval::new(Int::ONE, Int::clone(&length)), room.tiles.1);
    let levels = Scale::linear(&Interval::new(Int::ZERO, length), LEVELS);
    let (mut cells, mut numbers) = (Vec::new(), Vec::new());
    // At a fixed stride the low bins, which repeat, would seem constant.
    let mut random = fastrand::Rng::with_seed(0);
    for column in x.bins() {
        let stones = &column.first + Int::from(random.u64(..column.len().saturating_u64()));
        let mut bins = Board::new(&stones)?.bins().fuse();
        for size in y.bins().map(|row| row.len().saturating_u64()) {
            budget.spend(size)?;
            let (count, total) =
                bins.by_ref().take(size as usize).fold((0, 0), |(count, total), it| (count + 1, total + it));
            let mean = total.checked_div(count).map(Int::from);
            cells.push(mean.as_ref().map(|mean| Ink::Level(levels.bin_of(mean) as u8)));
            numbers.extend(y.is_exact().then(|| mean.map_or(String::new(), |stones| stones.to_string())));
        }
    }
    let sample = if x.is_exact() { "" } else { ", sampled" };
    let (first, last) = (number(&stones.first), number(&stones.last));
    Ok(Figure {
        subject: format!("The boards of {first} to {last} stones that can be cleared{sample}"),
        style: Style::Tiles,
        is_square: false,
        cells,
        numbers: (x.is_exact() && y.is_exact()).then_some(numbers),
        key: Some(levels.axis(if y.is_exact() { "stones in the bin" } else { "mean stones in a bin" }, 8)),
        x: x.axis("stones on the board", room.ticks.0),
        y: y.axis("bin", room.ticks.1),
    })
}
