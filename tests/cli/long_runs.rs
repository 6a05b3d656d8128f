//! Checkpoints, streaming, the summary and the double check.

use std::fs;
use std::io::Read;
use std::path::Path;

use crate::{command, json, run};

fn with_checkpoint(line: &str, file: &Path) -> String {
    format!("table {line} --checkpoint {}", shlex::try_quote(file.to_str().unwrap()).unwrap())
}

fn saved_heaps(file: &Path) -> u64 {
    let bytes = fs::read(file).unwrap_or_default();
    let header = bytes.split(|byte| *byte == b'\n').nth(1).unwrap_or(b"{}");
    serde_json::from_slice::<serde_json::Value>(header).unwrap()["heaps"].as_u64().unwrap_or(0)
}

#[test]
fn a_checkpoint_extends_a_table_of_any_kind() {
    let folder = tempfile::tempdir().unwrap();
    for (rule, index) in [
        "0.6",
        "'take 1..n/2'",
        "'take squares'",
        "mark",
        "'take {1, 3, 4}; win if prime(n)'",
        "'legal if n % 7 != 3; take 1..4' --outcomes",
        "'take {2, 5}' --misere",
        "'start n -> (n % 9, n // 9); (a, b) -> {(a - 1, b), (a, b - 2)}'",
    ]
    .into_iter()
    .zip(0..)
    {
        let file = folder.path().join(format!("{index}"));
        for range in ["--to 700", "--from 650 --to 2000", "--from 5 --to 40"] {
            let line = format!("{rule} {range}");
            assert_eq!(
                json(&with_checkpoint(&line, &file))["values"],
                json(&format!("table {line}"))["values"],
                "{line}"
            );
        }
        assert!(saved_heaps(&file) > 2000);
    }
}

#[test]
fn a_conjecture_stays_one_in_a_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let line = with_checkpoint("'take 1 + prime(2^89 - 1 + n)' --to 3 --guess", &folder.path().join("run"));
    assert_eq!([&json(&line)["evidence"], &json(&line)["evidence"]], ["conjectured"; 2]);
}

/// What one release stored, every later one must read.
#[test]
fn format_1_still_opens() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("old");
    fs::write(&file, include_bytes!("format-1.checkpoint")).unwrap();
    let values = json(&with_checkpoint("'take 1..n/2' --from 599 --to 601", &file))["values"].clone();
    assert_eq!(values, serde_json::json!([37, 300, 150]));
}

#[test]
fn a_killed_run_leaves_a_checkpoint_that_loads() {
    const SLOW: &str = "'take t for t in 1..n if popcount(t*n) % 3 == 0'";
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run");
    for _ in 0..3 {
        let (before, line) =
            (saved_heaps(&file), with_checkpoint(&format!("{SLOW} --to 10^6 --summary --checkpoint-every 0s"), &file));
        let mut child = command(&shlex::split(&line).unwrap()).spawn().unwrap();
        while saved_heaps(&file) == before {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }
    let line = format!("{SLOW} --to {} --summary", saved_heaps(&file) + 100);
    assert_eq!(json(&with_checkpoint(&line, &file))["checksum"], json(&format!("table {line}"))["checksum"]);
}

#[test]
fn running_out_of_time_saves_what_is_known() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run");
    let run = run(&with_checkpoint("0.007 --to 10^7 --summary --time 1s", &file), "");
    assert!(run.status == 3 && run.stderr.contains(&format!("holds {} heaps", saved_heaps(&file))), "{}", run.stderr);
}

#[test]
fn a_damaged_or_foreign_checkpoint_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run");
    json(&with_checkpoint("bachet -p k=3 --to 30", &file));
    let sound = fs::read(&file).unwrap();
    let refused = |line: &str, bytes: &[u8]| {
        fs::write(&file, bytes).unwrap();
        let run = run(&with_checkpoint(&format!("{line} --to 99"), &file), "");
        assert_eq!((run.status, &fs::read(&file).unwrap()[..]), (2, bytes), "{}", run.stderr);
        run.stderr
    };
    assert!(refused("bachet -p k=4", &sound).contains("another game"));
    assert!(refused("bachet -p k=3 --misere", &sound).contains("another game"));
    assert!(refused("bachet -p k=3", b"grundy checkpoint 2\n").contains("format 2"));
    refused("bachet -p k=3", &[&sound[..], b"\n"].concat());
    for place in (0..sound.len()).step_by(3) {
        let mut flipped = sound.clone();
        flipped[place] ^= 1;
        refused("bachet -p k=3", &flipped);
        refused("bachet -p k=3", &sound[..place]);
    }
    fs::write(&file, &sound).unwrap();
    assert_eq!(json(&with_checkpoint("'take 1 .. 3  # the same game' --to 33 --summary", &file))["last"], 1);
}

#[cfg(unix)]
#[test]
fn a_failed_save_keeps_the_last_checkpoint_and_still_answers() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run");
    json(&with_checkpoint("0.77 --to 100", &file));
    let before = fs::read(&file).unwrap();
    // A limit on the size of files stands in for a full disk.
    let script =
        format!("trap '' XFSZ; ulimit -f 8; exec \"$0\" {}", with_checkpoint("0.77 --to 10^5 --summary", &file));
    let output = std::process::Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_grundy")]).output().unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert!(String::from_utf8(output.stdout).unwrap().contains("checksum"));
    assert_eq!((fs::read(&file).unwrap(), fs::read_dir(folder.path()).unwrap().count()), (before, 1));
}

#[test]
fn lines_appear_long_before_the_table_could_be_done() {
    for (format, start) in
        [("--format=bfile", "0 0\n1 0\n"), ("--format=csv", "n,value\n0,0\n"), ("--strict", "0.007: take 3")]
    {
        let mut child = command(&["table", "0.007", "--to", "10^8", format]).spawn().unwrap();
        let mut first = vec![0; start.len()];
        child.stdout.take().unwrap().read_exact(&mut first).unwrap();
        assert_eq!((&first[..], child.wait().unwrap().code()), (start.as_bytes(), Some(0)));
    }
}

#[test]
fn a_table_written_in_pieces_has_every_value_once() {
    let line = "table 0.007 --from 13 --to 60000";
    let values: Vec<String> = json(line)["values"].as_array().unwrap().iter().map(ToString::to_string).collect();
    let grid = run(line, "").stdout;
    let rows = grid.lines().filter(|row| !row.contains('+')).filter_map(|row| row.split_once('|'));
    assert_eq!(rows.flat_map(|(_, row)| row.split_whitespace()).collect::<Vec<_>>(), values);
    let csv = run(&format!("{line} --format csv"), "").stdout;
    assert_eq!(csv.lines().skip(1).map(|row| row.split_once(',').unwrap().1).collect::<Vec<_>>(), values);
}

/// The figures for Officers are Achim Flammenkamp's.
#[test]
fn the_summary_gives_the_histogram_and_the_rare_values() {
    let answer = json("table officers --to 30000 --summary --double-check");
    let histogram: Vec<u64> = serde_json::from_value(answer["histogram"].clone()).unwrap();
    assert_eq!((histogram.iter().sum::<u64>(), histogram[0]), (30_001, 14));
    assert_eq!((&answer["rare"]["count"], &answer["rare"]["last"]), (&1584.into(), &"20627".into()));
    assert!(answer["double_checked"].as_u64().unwrap() > 20);
}

#[test]
fn threads_change_no_output() {
    for game in ["0.161 --to 200000", "0.007 --to 20000"] {
        let table = |threads| json(&format!("table {game} --summary --threads {threads}"));
        assert_eq!([table(2), table(5)], [table(1), table(1)]);
    }
}
