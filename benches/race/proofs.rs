//! Proof by automata: four well-known laws, and the losing sets of the classic families of games.

use std::process::Command;
use std::time::Instant;

use crate::proofs_games::families;
use crate::timing::GRUNDY;

const KNOWN: [&[&str]; 4] =
    [&["wythoff", "--losing"], &["fibonacci-nim", "--losing"], &["take powers(2)"], &["lasker"]];

/// The seconds until a law is proved, if that is within ten.
fn proof(args: &[&str]) -> Option<f64> {
    let start = Instant::now();
    let output = Command::new(GRUNDY).arg("law").args(args).args(["--strict", "--json", "--time", "10s"]).output();
    let report: serde_json::Value = serde_json::from_slice(&output.unwrap().stdout).ok()?;
    (report["evidence"] == "proved" && report["proved_to"].is_null()).then(|| start.elapsed().as_secs_f64())
}

fn summary(name: &str, seconds: &mut [f64], games: usize) {
    seconds.sort_by(f64::total_cmp);
    let [median, slowest] = [seconds.get(seconds.len() / 2), seconds.last()].map(|it| it.copied().unwrap_or(f64::NAN));
    println!("{name:20} {:3} of {games:3} proved, median {median:6.3} s, slowest {slowest:6.3} s", seconds.len());
}

pub fn race() {
    for args in KNOWN {
        println!("{:8.3} s  {}", proof(args).expect("a known law is not proved"), args.join(" "));
    }
    let (mut all, mut games) = (Vec::new(), 0);
    for (name, rules) in families() {
        let attempt = |rule: &String| proof(&[rule, "--losing"]).ok_or_else(|| println!("  not proved: {rule}")).ok();
        let mut seconds: Vec<f64> = rules.iter().filter_map(attempt).collect();
        summary(name, &mut seconds, rules.len());
        all.extend(seconds);
        games += rules.len();
    }
    summary("all", &mut all, games);
}
