//! A board in the middle of a game, where a player may have gone wrong.

use super::Board;
use crate::base::{Budget, Result};

/// It is never held whole, so it may have 10^9 bins.
pub(crate) struct Sown {
    /// The last board that could be cleared.
    board: Board,
    /// The bins emptied since.
    astray: Vec<u64>,
}

impl Sown {
    pub fn new(board: Board) -> Sown {
        Sown { board, astray: Vec::new() }
    }

    pub fn clearable(&self) -> Option<Board> {
        self.astray.is_empty().then_some(self.board)
    }

    /// The stones in the first `count` bins.
    pub fn bins(&self, count: u64, budget: &Budget) -> Result<Vec<u64>> {
        let before = self.board.bins().chain(std::iter::repeat(0));
        (1..=count).zip(before).map(|(bin, stones)| self.now(bin, stones, budget)).collect()
    }

    /// Empties a bin, or says why it may not be.
    pub fn sow(&mut self, bin: u64, budget: &Budget) -> Result<Result<(), String>> {
        if bin == 0 {
            return Ok(Err("The bins count from 1.".into()));
        }
        match self.now(bin, self.board.bin(bin, budget)?, budget)? {
            0 => return Ok(Err("That bin is empty.".into())),
            stones if stones != bin => {
                return Ok(Err(format!("Bin {bin} holds {stones}, and may be emptied only when it holds {bin}.")));
            }
            _ if self.clearable().and_then(Board::next_move) == Some(bin) => self.board.stones -= 1,
            _ => self.astray.push(bin),
        }
        Ok(Ok(()))
    }

    /// The stones in a bin that held `before` when the player went wrong.
    fn now(&self, bin: u64, before: u64, budget: &Budget) -> Result<u64> {
        budget.spend(1 + self.astray.len() as u64)?;
        Ok(self
            .astray
            .iter()
            .fold(before, |stones, sown| if *sown == bin { 0 } else { stones + u64::from(*sown > bin) }))
    }
}
