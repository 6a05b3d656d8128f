//! A list of positions, and the same text as the value of a parameter.

#![no_main]

use grundy::commands::{GameRequest, moves, solve};
use grundy_fuzz::{budget, game, show, text};

libfuzzer_sys::fuzz_target!(|typed: &str| {
    let any_position = game("n -> [] if n == 1; (*xs) -> [] if len(xs) == 2");
    let (positions, list) = (vec![text(typed)], typed.starts_with(' '));
    show(solve::run(&solve::Request { game: any_position, positions, list, ..Default::default() }, &budget()));
    let game = GameRequest { parameters: vec![("S".into(), text(typed))], ..game("take S") };
    show(moves::run(&moves::Request { game, positions: vec![text("9")], ..Default::default() }, &budget()));
});
