//! The commands for a Web Worker: JSON in, JSON out.

#![cfg(target_arch = "wasm32")]

use std::io::{self, Write};
use std::time::Duration;

use grundy::commands::fault::Fault;
use grundy::commands::{emit, games, judge, law, mancala, outline, play, solve, table};
use grundy::{Budget, Error};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

/// The most that an answer may hold. Some are worked out as they are written, and could fill the memory.
const ANSWER_BYTES: usize = 16 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Request {
    Emit(emit::Request),
    Games(games::Request),
    Judge(judge::Request),
    Law(law::Request),
    Mancala(mancala::Request),
    Outline(outline::Request),
    Play(play::Request),
    Solve(solve::Request),
    Table(table::Request),
}

/// The judge alone may have both.
#[derive(Serialize)]
struct Reply<'a, Report> {
    report: Option<&'a Report>,
    fault: Option<Fault<'a>>,
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}

/// Answers `{"COMMAND": REQUEST}` with `{"report": …, "fault": …}`, or with nothing if that would be too long.
#[wasm_bindgen]
pub fn run(request: &str, milliseconds: u32, bytes: u32) -> Result<Option<String>, JsError> {
    let time = Duration::from_millis(milliseconds.into());
    let budget = &Budget::untimed().with_time(time).with_memory(bytes.into()).with_threads(1);
    Ok(match &serde_json::from_str(request)? {
        Request::Emit(request) => reply(emit::run(request, budget)),
        Request::Games(request) => reply(games::run(request)),
        Request::Judge(request) => match judge::run(request, budget) {
            Ok(report) => written(Some(&report), report.failure.as_ref()),
            failed => reply(failed),
        },
        Request::Law(request) => reply(law::run(request, budget)),
        Request::Mancala(request) => reply(mancala::run(request, budget)),
        Request::Outline(request) => reply(outline::run(request, budget)),
        Request::Play(request) => reply(play::run(request, budget)),
        Request::Solve(request) => reply(solve::run(request, budget)),
        Request::Table(request) => reply(table::run(request, table::Hooks::default(), budget)),
    })
}

fn reply(outcome: Result<impl Serialize, Error>) -> Option<String> {
    written(outcome.as_ref().ok(), outcome.as_ref().err())
}

fn written(report: Option<&impl Serialize>, error: Option<&Error>) -> Option<String> {
    let mut json = Bounded(Vec::new());
    serde_json::to_writer(&mut json, &Reply { report, fault: error.map(Fault::from) }).ok()?;
    String::from_utf8(json.0).ok()
}

struct Bounded(Vec<u8>);

impl Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(&bytes[..bytes.len().min(ANSWER_BYTES - self.0.len())])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
