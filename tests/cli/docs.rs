//! The examples in the README, the manual and the help.

use std::fs;
use std::path::Path;
use std::process::Stdio;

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
    for page in pages.filter(|path| path.is_file()).map(|page| fs::read_to_string(page).unwrap()) {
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

fn commands() -> Vec<String> {
    let help = run("--help", "").stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line[2..].split(' ').next().filter(|name| !["", "help"].contains(name)));
    names.map(String::from).collect()
}

#[test]
fn the_man_page_and_the_manual_have_every_command() {
    let (page, manual) = (run("man", "").stdout, include_str!("../../docs/commands.md"));
    for command in commands() {
        assert!(page.contains(&format!(".SH {}\n", command.to_uppercase())), "{command}");
        assert!(manual.contains(&format!("| `{command}` |")), "{command}");
    }
    assert!(commands().len() > 15 && page.contains("grundy solve kayles 12 7"));
}

#[test]
fn every_command_has_examples_and_they_are_answered() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("input.txt"), "1 1 1 4").unwrap();
    for command in commands().into_iter().chain([String::new()]) {
        let help = run(&format!("{command} --help"), "").stdout;
        let examples: Vec<&str> =
            help.lines().filter_map(|line| line.strip_prefix("  ")).filter(|it| it.starts_with("grundy ")).collect();
        assert!(!examples.is_empty(), "{command}");
        for line in examples {
            let (words, input) = line.split_once(" < ").unwrap_or((line, ""));
            let mut example = crate::command(&shlex::split(words).unwrap()[1..]);
            let input = fs::File::open(folder.path().join(input)).ok().filter(|_| !input.is_empty());
            let output = example.current_dir(&folder).stdin(input.map_or(Stdio::null(), Stdio::from)).output().unwrap();
            // The user's own solution is not here.
            assert!(output.status.success() || line.contains("--against"), "{line}: {output:?}");
        }
    }
}
