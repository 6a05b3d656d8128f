//! A checkpoint, resumed. It is tried as it is, and with its checksums mended so that it gets past them.

#![no_main]

use std::io::{self, BufRead, Cursor, Write};
use std::time::Duration;

use grundy::commands::checkpoint::{Checkpoint, Store};
use grundy::commands::table;
use grundy_fuzz::{budget, game, show, text};

struct Memory(Vec<u8>);

impl Store for Memory {
    fn open(&self) -> io::Result<Option<Box<dyn BufRead>>> {
        Ok(Some(Box::new(Cursor::new(self.0.clone()))))
    }

    fn replace(&self, write: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        write(&mut io::sink())
    }
}

impl std::fmt::Display for Memory {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("memory")
    }
}

/// The file with right checksums, and the rule that it names.
fn mended(file: &[u8]) -> Option<(Vec<u8>, String)> {
    let lines: Vec<&[u8]> = file.split_inclusive(|byte| *byte == b'\n').take(2).collect();
    let (header, rule) = (lines.concat(), serde_json::from_slice::<serde_json::Value>(lines.get(1)?).ok()?);
    let values = file.get(header.len() + 4..file.len() - file.len().min(4))?;
    let summed = |bytes: &[u8]| [bytes, &crc32fast::hash(bytes).to_le_bytes()].concat();
    Some(([summed(&header), summed(values)].concat(), rule.get("rule")?.as_str()?.into()))
}

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    for (file, rule) in [(file.to_vec(), "0.77".into())].into_iter().chain(mended(file)) {
        let (summary, store) = (file.len() % 2 == 0, Memory(file));
        let request = table::Request { game: game(&rule), to: text("300"), summary, ..Default::default() };
        let checkpoint = Some(Checkpoint::new(&store, Duration::MAX));
        show(table::run(&request, table::Hooks { checkpoint, show: None }, &budget()));
    }
});
