//! What the fuzz targets share. Any input may be refused, but none may panic, hang or eat the memory.

use std::time::Duration;

use grundy::commands::{GameRequest, Text};
use grundy::{Budget, Error};

pub fn budget() -> Budget {
    Budget::untimed().with_time(Duration::from_millis(20)).with_memory(64 << 20).with_threads(1)
}

pub fn text(text: &str) -> Text {
    Text { text: text.into(), origin: Some("the input".into()) }
}

pub fn game(rule: &str) -> GameRequest {
    GameRequest { game: text(rule), ..GameRequest::default() }
}

/// Writes the answer or the error, since that can go wrong too.
pub fn show(outcome: Result<impl serde::Serialize, Error>) {
    match outcome {
        // A report that is worked out as it is written ends where the buffer does.
        Ok(report) => drop(serde_json::to_writer(&mut [0; 1 << 12][..], &report)),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
}
