//! Plots, read back and compared with the tables that they show.

use std::fs;
use std::io::Cursor;

use crate::{Run, command, json, run};

const VERMILION: [u8; 3] = [213, 94, 0];

fn text(line: &str) -> String {
    json(&format!("plot {line}"))["picture"].as_str().unwrap().into()
}

/// Each line inside the axes, from the top, with its label.
fn rows(picture: &str) -> Vec<(&str, &str)> {
    picture.lines().filter_map(|line| line.split_once(['┤', '│'])).map(|(label, row)| (label.trim(), row)).collect()
}

fn run_into(line: &str, path: &std::path::Path) -> Run {
    run(&format!("plot {line} --time 5m -o {}", shlex::try_quote(path.to_str().unwrap()).unwrap()), "")
}

fn file(line: &str, name: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let run = run_into(line, &folder.path().join(name));
    assert_eq!(run.status, 0, "{line}: {}", run.stderr);
    fs::read(folder.path().join(name)).unwrap()
}

fn svg(line: &str) -> String {
    String::from_utf8(file(line, "plot.svg")).unwrap()
}

/// The width, and the pixels.
fn png(line: &str) -> (usize, Vec<[u8; 3]>) {
    let mut reader = png::Decoder::new(Cursor::new(file(line, "plot.png"))).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    (reader.next_frame(&mut bytes).unwrap().width as usize, bytes.as_chunks().0.to_vec())
}

#[test]
fn each_heap_is_in_the_row_of_its_entry() {
    for line in ["'take {1, 3, 4}; win if n == 30; legal if n % 11 != 5' --to 60", "'take {2, 5}' --misere --to 60"] {
        let picture = text(line);
        let entries = json(&format!("table {line}"))["values"].as_array().unwrap().clone();
        for (heap, entry) in entries.iter().enumerate() {
            let marked = rows(&picture).into_iter().filter(|(_, row)| row.chars().nth(heap) == Some('•'));
            let expected = entry.to_string().replace("null", "illegal").replace('"', "");
            assert_eq!(marked.map(|(label, _)| label).collect::<Vec<_>>(), [expected], "{heap}\n{picture}");
        }
    }
}

#[test]
fn tiles_hold_the_table() {
    let numbers = |line: &str| -> Vec<Vec<u64>> {
        let row = |(_, row): (&str, &str)| row.split_whitespace().map(|number| number.parse().unwrap()).collect();
        rows(&text(line)).into_iter().map(row).collect()
    };
    let folded = numbers("kayles --from 5 --to 99 --fold");
    assert_eq!([folded[0].len(), folded[1].len()], [7, 12]);
    assert_eq!(json("table kayles --from 5 --to 99")["values"], serde_json::json!(folded.concat()));

    // The first coordinate runs across, and the second up.
    let line = "'(a, b) -> {(a - 1, b), (a, b - t)} for t in 1..b' --to 7";
    let (square, table) = (numbers(line), json(&format!("table {line}")));
    for (a, b) in (0..8).flat_map(|a| (0..8).map(move |b| (a, b))) {
        assert_eq!(table["values"][a][b], square[7 - b][a]);
    }
}

#[test]
fn a_board_has_all_its_stones() {
    assert_eq!(text("mancala 57").matches('•').count(), 57);
    let picture = text("mancala --from 20 --to 20");
    let bins: Vec<u64> = rows(&picture).iter().rev().map(|(_, row)| row.trim().parse().unwrap()).collect();
    assert_eq!(json("mancala 20")["bins"], serde_json::json!(bins));
}

#[test]
fn a_log_axis_comes_where_it_helps() {
    for (line, is_log) in [
        ("root-nim --to 10^18", true),
        ("root-nim --to 10^1000", true),
        ("root-nim --to 10^5", true),
        ("root-nim --to 10^18 --log none", false),
        ("kayles --to 10^18", false),
        ("kayles --to 10^18 --log", true),
        ("nim --from 10^18 --to 10^18+99 --log", false),
    ] {
        assert_eq!(text(line).contains("n (log scale)"), is_log, "{line}");
    }
    // Each of root nim's eight runs is one stroke.
    let picture = text("root-nim --to 10^18");
    assert_eq!(rows(&picture).iter().map(|(_, row)| row.split_whitespace().count()).sum::<usize>(), 8, "{picture}");
}

#[test]
fn binning_loses_no_rare_value() {
    // Kayles has one 5, at heap 28; a table has it, and so has the law's count.
    for last in ["10^6", "10^18"] {
        let picture = text(&format!("kayles --to {last}"));
        let (_, fives) = rows(&picture)[3];
        assert!(fives.chars().count() == 1 && !picture.contains("sampled"), "{picture}");
    }
    // This law is sampled, and yet its one lost heap of the range shows.
    let picture = svg("'take 1..n/2' --from 10^18 --to 2*10^18");
    assert!(picture.contains("sampled") && picture.contains(">lost<"));
}

#[test]
fn losing_pairs_are_where_they_belong() {
    // Only the pairs (2b, b) are lost, so the marks lie on a line of slope one half.
    let line = "'(a, b) -> (0, 0) if a != 2*b' --to 400 --losing --size 600x500";
    let (width, pixels) = png(line);
    assert_eq!((width, pixels.len()), (600, 600 * 500));
    let marked = pixels.iter().enumerate().filter(|(index, pixel)| **pixel == VERMILION && index / width > 150);
    let (xs, ys): (Vec<_>, Vec<_>) = marked.map(|(index, _)| (index % width, index / width)).unzip();
    let span = |all: &[usize]| all.iter().max().unwrap() - all.iter().min().unwrap();
    assert!(span(&xs) > 250 && span(&xs).abs_diff(2 * span(&ys)) < 12, "{} {}", span(&xs), span(&ys));
    assert!(xs[0] > xs[xs.len() - 1]);
}

#[test]
fn text_stays_text() {
    let picture = svg("'n -> y for y in 0..n if y<n&&y>0 # </text><script>' --to 9");
    assert!(picture.contains(">n -&gt; y for y in 0..n if y&lt;n&amp;&amp;y&gt;0</text>"), "{picture}");
    let title = format!("--title '</title><script>\u{1b}[2J\u{FFFF}{}'", "long ".repeat(200));
    for picture in [svg(&format!("nim --to 9 {title}")), text(&format!("nim --to 9 {title}"))] {
        assert!(!picture.contains(['\u{1b}', '\u{FFFF}']) && picture.contains('…'));
        assert_eq!(picture.contains("<script"), !picture.contains("<svg"));
    }
}

#[test]
fn many_marks_keep_an_svg_small() {
    let picture = svg("wythoff --to 300");
    assert!(picture.len() < 500_000 && picture.contains("<image") && picture.contains(">value</text>"));
}

#[test]
fn a_conjecture_says_so_or_is_refused() {
    let line = "'take 1 + prime(2^89 - 1 + n)' --to 9";
    let guessed = &format!("{line} --guess");
    assert!(text(guessed).starts_with("CONJECTURED") && svg(guessed).contains(">CONJECTURED"));
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run_into(line, &folder.path().join("plot.png")).status, 3);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn colour_is_for_terminals() {
    let printed = |variable: &str| {
        let mut command = command(&["plot", "wythoff", "--to", "9"]);
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE").env(variable, "1").output().unwrap().stdout
    };
    assert!(printed("CLICOLOR_FORCE").contains(&0x1b) && !printed("CLICOLOR").contains(&0x1b));
}

#[test]
fn odd_shapes_fit_the_least_size() {
    for line in [
        "nim --to 0",
        "'legal if 0; take 1' --to 50",
        "'take 1..n; win if n == 7; legal if n != 9' --to 200",
        "wythoff --to 0",
        "wythoff --to 99",
        "chomp --to 20 --losing",
        "'take squares' --to 9999 --fold 1000 --losing",
        "nim --from 10^100+7 --to 10^100+99 --fold 1",
        "mancala 1",
        "mancala 10^9",
        "mancala --to 10^6",
    ] {
        let picture = text(&format!("{line} --size 40x12"));
        assert!(
            rows(&picture).iter().all(|(label, row)| label.chars().count() + 2 + row.chars().count() <= 40),
            "{picture}"
        );
        assert_eq!(png(&format!("{line} --size 400x300")).0, 400);
    }
}

#[test]
fn only_a_plot_is_written_over() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["plot.svg", "plot.PNG"] {
        let path = folder.path().join(name);
        assert_eq!([run_into("nim --to 9", &path).status, run_into("nim --to 5", &path).status], [0, 0]);
        assert_eq!(fs::read(&path).unwrap(), file("nim --to 5", name));
        fs::write(&path, "a drawing").unwrap();
        assert!(run_into("nim --to 9", &path).stderr.contains("is not a plot"));
        assert_eq!(fs::read(&path).unwrap(), b"a drawing");
    }
}

#[test]
fn what_cannot_be_drawn_is_refused() {
    for (line, status, cause) in [
        ("nim", 2, "--to 100"),
        ("nim 30", 2, "--to 30"),
        ("nim --to 10^1001", 2, "10^1000 at most"),
        ("nim --to 9 -o plot.pdf", 2, "`.png` or `.svg`"),
        ("nim --to 9 -o no/such/folder.png", 2, "cannot write"),
        ("nim --to 9 --size 9x9", 2, "40x12"),
        ("nim --to 9 --size wide", 2, "1600x1000"),
        ("nim --to 9 --fold 0", 2, "1 or more"),
        ("nim --to 9 --fold 10^30", 2, "shorter than one row"),
        ("wythoff --to 9 --fold 3", 2, "does not apply"),
        ("three-heap-wythoff --to 9", 2, "start (a, b)"),
        ("mancala", 2, "plot mancala 57"),
        ("mancala 10^18", 2, "10^14"),
        ("'take 1..n/2' --to 99 --fold", 3, "no period"),
        ("wythoff --to 10^18", 3, "memory"),
    ] {
        let run = run(&format!("plot {line}"), "");
        assert!(run.status == status && run.stderr.contains(cause), "{line}: {}", run.stderr);
    }
}
