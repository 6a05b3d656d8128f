//! Periods of octal games: the time to a proof, against `ogsolve`, and three that need long tables.

use crate::tables::ogsolve;
use crate::timing::{GRUNDY, Timing, best, score};

/// Each code, the fastest of `ogsolve`'s methods for it, and its published preperiod and period.
const RACED: [(&str, &str, u64, u64); 2] = [("0.376", "rc", 2_268_248, 4), ("0.354", "rcs", 10_061_916, 1180)];

/// Each code, and its published preperiod and period.
const RECORDS: [(&str, u64, u64); 3] =
    [("0.454", 160_949_019, 60_620_715), ("0.104", 197_769_598, 11_770_282), ("0.054", 193_235_616, 10_015_179)];

/// The run of `law`, which must prove this preperiod and period.
fn law(code: &str, preperiod: u64, period: u64) -> Timing {
    let run = best(GRUNDY, &["law", code, "--json", "--threads", "1", "--time", "1h"], None);
    let law: serde_json::Value = serde_json::from_str(&run.output).unwrap();
    let found = ["evidence", "preperiod", "period"].map(|key| law[key].as_str().unwrap());
    assert_eq!(found, ["proved", &preperiod.to_string(), &period.to_string()], "{code}");
    run
}

/// `ogsolve` is told how far to tabulate: just as far as the Guy–Smith theorem needs.
pub fn race() {
    let rival = ogsolve();
    score(RACED.into_iter().map(|(code, method, preperiod, period)| {
        let last = 2 * (preperiod + period) + code.len() as u64;
        let theirs = best(&rival, &[code, "-m", method, "-n", &last.to_string()], None);
        assert!(theirs.output.contains(&preperiod.to_string()), "{code}");
        (code, theirs, law(code, preperiod, period))
    }));
}

pub fn records() {
    for (code, preperiod, period) in RECORDS {
        let run = law(code, preperiod, period);
        println!("{code:6} {preperiod:>10} {period:>9} {:7.1} s {:6.0} MB", run.seconds, run.bytes as f64 / 1e6);
    }
}
