//! Runs programs, and keeps the score.

use std::fs::File;
use std::io::read_to_string;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

pub const GRUNDY: &str = env!("CARGO_BIN_EXE_grundy");

pub struct Timing {
    pub seconds: f64,
    /// The peak resident memory. It is never less than this program's own, which must therefore stay small.
    pub bytes: u64,
    pub output: String,
}

pub fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// The best of as many runs as fit in a second, up to twenty.
pub fn best(program: impl AsRef<Path>, args: &[&str], input: Option<&Path>) -> Timing {
    let (program, first_start) = (program.as_ref(), Instant::now());
    let run = |_| {
        let stdin = input.map_or(Stdio::null(), |path| File::open(path).unwrap().into());
        let start = Instant::now();
        let mut child = Command::new(program).args(args).stdin(stdin).stdout(Stdio::piped()).spawn().unwrap();
        let output = read_to_string(child.stdout.take().unwrap()).unwrap();
        let ended = child.wait4().unwrap();
        assert!(ended.status.success(), "{} {args:?} failed", program.display());
        Timing { seconds: start.elapsed().as_secs_f64(), bytes: ended.rusage.maxrss, output }
    };
    let runs = (0..20).take_while(|done| *done == 0 || first_start.elapsed().as_secs() < 1).map(run);
    runs.min_by(|a, b| a.seconds.total_cmp(&b.seconds)).unwrap()
}

/// The single-purpose C++ programs, built as a contestant would build them.
pub fn baselines() -> PathBuf {
    let (program, source) = (scratch("baselines"), concat!(env!("CARGO_MANIFEST_DIR"), "/benches/race/baselines.cpp"));
    let built = Command::new("g++").args(["-O2", source, "-o"]).arg(&program).status();
    assert!(built.expect("the benchmark needs g++").success());
    program
}

/// Prints each race's name, the rival's time, ours and their ratio, and then the geometric mean.
pub fn score<'a>(races: impl Iterator<Item = (&'a str, Timing, Timing)>) {
    let mut ratios = Vec::new();
    for (name, theirs, ours) in races {
        let ratio = theirs.seconds / ours.seconds;
        println!("{name:12} {:9.4} s {:9.4} s {ratio:8.2}x", theirs.seconds, ours.seconds);
        ratios.push(ratio);
    }
    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    println!("mean {mean:.2}x, least {:.2}x", ratios.iter().copied().fold(f64::INFINITY, f64::min));
}
