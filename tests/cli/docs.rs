//! The examples in the README, the manual and the help.

use std::fs;
use std::path::Path;

use crate::{Run, run};

/// Runs `grundy ...`, or `echo '...' | grundy ...`.
fn example(line: &str) -> Run {
    let (input, line) = line.strip_prefix("echo '").and_then(|rest| rest.split_once("' | ")).unwrap_or(("", line));
    let arguments = line.strip_prefix("grundy ").or(line.strip_prefix("cargo run --release -- "));
    run(arguments.unwrap_or_else(|| panic!("not an example: {line}")), input)
}

/// In a `console` block, a line that starts with `$` is followed by its output; `...` stands for the rest.
#[test]
fn examples_print_what_the_docs_say() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages =
        fs::read_dir(root.join("docs")).unwrap().map(|page| page.unwrap().path()).chain([root.join("README.md")]);
    let mut count = 0;
    for page in pages.map(|page| fs::read_to_string(page).unwrap()) {
        let blocks = page.split("```console").skip(1).map(|rest| rest.split_once("\n```").unwrap().0);
        for shown in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (line, expected) = shown.split_once('\n').unwrap();
            let run = example(line);
            let (printed, expected) = (run.stdout + &run.stderr, expected.trim_end());
            match expected.strip_suffix("...") {
                Some(start) => assert!(printed.starts_with(start), "{line}\n{printed}"),
                None => assert_eq!(printed.trim_end(), expected, "{line}"),
            }
            count += 1;
        }
    }
    assert!(count >= 10);
}

#[test]
fn examples_in_the_help_are_answered() {
    for command in ["", "solve", "law", "check", "count", "losing", "table", "moves", "games", "mancala", "completions"]
    {
        let help = run(&format!("{command} --help"), "").stdout;
        let examples: Vec<&str> =
            help.lines().filter_map(|line| line.strip_prefix("  ")).filter(|it| it.starts_with("grundy ")).collect();
        assert!(!examples.is_empty(), "{command}");
        for line in examples {
            assert_eq!(example(line).status, 0, "{line}");
        }
    }
}
