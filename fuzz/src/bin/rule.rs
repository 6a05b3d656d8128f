//! A rule, and its moves from a position of each form.

#![no_main]

use grundy::{Game, Position};
use grundy_fuzz::{budget, show};

libfuzzer_sys::fuzz_target!(|rule: &str| {
    let budget = budget();
    match Game::builder(rule).build(&budget) {
        Ok(game) => {
            [Position::from(7), [2, 5].into(), [1, 2, 3].into()].iter().for_each(|it| show(game.moves(it, &budget)));
            show(game.table(0..=3, &budget).map(|table| table.iter().count()));
        }
        Err(error) => show(Err::<(), _>(error)),
    }
});
