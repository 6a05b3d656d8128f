//! Plots of ten million positions, against the time of their tables alone.

use crate::timing::{GRUNDY, best, scratch};

pub fn race() {
    for (name, table, plot) in [
        ("0.106", &["0.106", "--to", "10^7"][..], &[][..]),
        ("0.161", &["0.161", "--to", "10^7"], &[]),
        ("0.106 folded", &["0.106", "--to", "10^7"], &["--fold", "3000"]),
        ("take 1..n/2", &["take 1..n/2", "--to", "10^7"], &[]),
        ("Wythoff", &["wythoff", "--to", "3162"], &[]),
    ] {
        let alone = best(GRUNDY, &[&["table", "--summary"], table].concat(), None).seconds;
        print!("{name:14} table {alone:6.2} s, and beyond it:");
        for file in [None, Some("plot.png"), Some("plot.svg")] {
            let path = file.map(scratch);
            let output: Vec<&str> = path.iter().flat_map(|path| ["-o", path.to_str().unwrap()]).collect();
            let run = best(GRUNDY, &[&["plot"], table, plot, &output].concat(), None);
            assert!(run.output.contains("A table of the values"), "{name}: {}", run.output);
            print!(" {} {:5.2} s", file.unwrap_or("text"), run.seconds - alone);
        }
        println!();
    }
}
