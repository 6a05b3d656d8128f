//! Each folder of `src/` uses only those before it.

use std::fs;
use std::path::Path;

const LAYERS: [&str; 14] = [
    "base",
    "number",
    "mancala",
    "automata",
    "rules",
    "shape",
    "exact",
    "law",
    "portfolio",
    "solver",
    "emit",
    "plot",
    "commands",
    "cli",
];

fn check(path: &Path, later: &[&str]) {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().for_each(|entry| check(&entry.unwrap().path(), later));
    }
    let source = fs::read_to_string(path).unwrap();
    for layer in later {
        assert!(!source.contains(&format!("crate::{layer}")), "{} uses {layer}", path.display());
    }
}

#[test]
fn folders_keep_their_order() {
    for (index, layer) in LAYERS.iter().enumerate() {
        check(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer), &LAYERS[index + 1..]);
    }
}
