//! Files that other programs saved, and files that must outlast a failure.

use std::fs;
use std::path::Path;

use crate::{Run, json, run};

fn quoted(path: &Path) -> String {
    shlex::try_quote(path.to_str().unwrap()).unwrap().into()
}

/// Runs a command line in which `FILE` stands for a file with this text.
fn with_file(line: &str, text: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("numbers.csv");
    fs::write(&file, text).unwrap();
    run(&line.replace("FILE", &quoted(&file)), "")
}

#[test]
fn a_list_that_would_be_misread_is_refused() {
    for (text, cause) in [
        ("3,#N/A,3\n", "`#N/A` is a spreadsheet's error"),
        ("1\n#REF!\n4\n", "`#REF!`"),
        ("# sizes\n1\t#DIV/0!\t4\n", "`#DIV/0!`"),
        ("1;#WERT!;4", "`#WERT!`"),
        ("\"1\",\"#NAME?\"", "`#NAME?`"),
        ("1\t####\t4", "`####`"),
        ("# A000290\n1 1\n2 4\n3 9\n4 16\n", "b-file"),
        ("0,2\r\n1,3\r\n2,5\r\n3,7\r\n", "b-file"),
        ("\"1,5\",\"2\"", "must hold one number"),
        ("\"1,500\",\"2\"", "one number or several"),
        ("3;15;1 200", "one number or several"),
        ("1,5;2,5", "both commas and semicolons"),
    ] {
        for line in ["solve nim --file FILE", "solve 'take S' 9 -p S=@FILE"] {
            let run = with_file(line, text);
            assert!(run.status == 2 && run.stderr.contains(cause), "{line} on {text:?}: {}", run.stderr);
        }
    }
}

#[test]
fn cells_and_comments_are_read() {
    for text in [
        "\"3\",\"5\"\r\n\"9\",\"\"\r\n",
        "\"3\" \"5\" 9",
        "3;5;9;\n",
        "#A000045\n####\n#TODO: more\n3, 5, # N/A, 7\n9 #yes!\n",
    ] {
        let run = with_file("solve nim --file FILE --json", text);
        assert!(run.stdout.contains(r#""values":["3","5","9"]"#), "{text:?}: {}", run.stderr);
    }
}

#[test]
fn a_file_with_one_number_is_a_set_where_the_rule_needs_one() {
    let expected = json("table 'take 2' --to 9")["values"].to_string();
    for rule in [
        "take S",
        "take t for t in S",
        "n -> n - t for t in 1..n if t in S",
        "take max(S)",
        "take S & primes",
        "let f(T) = len(T) + 1; take f(S)",
        "take S..S",
    ] {
        for text in ["2", "2\r\n"] {
            let run = with_file(&format!("table '{rule}' -p S=@FILE --to 9 --json"), text);
            assert!(run.stdout.contains(&expected), "{rule}: {}", run.stderr);
        }
    }
    assert!(run("solve 'take t for t in k' 9 -p k=2", "").stderr.contains("write a range"));
}

#[test]
fn a_rule_that_windows_saved_as_text_is_found_under_both_names() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("rule.game.txt"), "take 1..3\r\n").unwrap();
    for name in ["rule.game.txt", "rule.game"] {
        assert_eq!(json(&format!("solve {} 7", quoted(&folder.path().join(name))))["value"], "3");
    }
}

#[test]
fn a_b_file_is_valid_or_refused() {
    for (game, cause) in [
        ("'take 1' --outcomes", "P and N"),
        ("'take 1' --misere", "P and N"),
        ("'take 1; win if n == 3'", "heap 4 has the value `win`"),
        ("'take 1..2; legal if n != 3'", "heap 3 is not legal"),
    ] {
        let run = run(&format!("table {game} --to 6 --format bfile"), "");
        assert!(run.status == 2 && run.stderr.contains(cause), "{game}: {}", run.stderr);
    }
    assert_eq!(run("table 'take 1; legal if 1 < n < 5' --to 6 --format bfile", "").stdout, "2 0\n3 1\n4 0\n");
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::{Child, Command};

    use super::*;
    use crate::command;

    fn shell(script: &str, folder: &Path) -> Option<i32> {
        let mut shell = Command::new("sh");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_grundy")]).current_dir(folder).output().unwrap().status.code()
    }

    #[test]
    fn a_failed_write_keeps_the_earlier_file() {
        for (line, file) in [
            ("law 'take {1, 3, 4}' --time 5m --certificate proof", "proof"),
            ("plot kayles --to 50 -o plot.svg", "plot.svg"),
            ("tests kayles --to 50 --cases 1 --answer winner --layout polygon --out . --force", "tests/01"),
        ] {
            let folder = tempfile::tempdir().unwrap();
            let file = folder.path().join(file);
            let state = || (fs::read(&file).unwrap(), fs::read_dir(file.parent().unwrap()).unwrap().count());
            assert_eq!(shell(&format!("exec \"$0\" {line}"), folder.path()), Some(0), "{line}");
            let before = state();
            // A limit on the size of files stands in for a full disk.
            assert_eq!(shell(&format!("trap '' XFSZ; ulimit -f 0; exec \"$0\" {line}"), folder.path()), Some(2));
            assert_eq!(state(), before, "{line}");
        }
    }

    #[test]
    fn links_permissions_and_standard_output_are_kept() {
        let folder = tempfile::tempdir().unwrap();
        let [link, file] = ["link", "file"].map(|name| folder.path().join(name));
        let write = |to: &str| {
            let script = format!("umask 022; exec \"$0\" law 'take {{1, 3, 4}}' --time 5m --certificate {to}");
            assert_eq!(shell(&script, folder.path()), Some(0), "{to}");
        };
        let mode = || file.metadata().unwrap().permissions().mode() & 0o777;
        symlink("file", &link).unwrap();
        write("link");
        assert_eq!(mode(), 0o644);
        fs::set_permissions(&file, fs::Permissions::from_mode(0o600)).unwrap();
        write("link");
        assert!(link.is_symlink() && mode() == 0o600);

        write("/dev/stdout > both");
        let both = fs::read_to_string(folder.path().join("both")).unwrap();
        assert!(both.strip_prefix(&fs::read_to_string(&file).unwrap()).unwrap().starts_with("g(n) ="), "{both}");
    }

    /// A table that will not end, once it has shown its first rows.
    fn long_run(file: &Path, every: &str) -> Child {
        let rule = "take t for t in 1..n if popcount(t*n) % 3 == 0";
        let line = ["table", rule, "--to", "10^7", "--checkpoint", file.to_str().unwrap(), "--checkpoint-every", every];
        let mut child = command(&line).spawn().unwrap();
        std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0; 200]).unwrap();
        child
    }

    #[test]
    fn one_run_owns_a_checkpoint_and_sigterm_saves_it() {
        for every in ["1h", "0s"] {
            let folder = tempfile::tempdir().unwrap();
            let file = folder.path().join("run");
            let owner = long_run(&file, every);
            let second = run(&format!("table nim --to 9 --checkpoint {}", quoted(&file)), "");
            assert_eq!(shell(&format!("kill -TERM {}", owner.id()), folder.path()), Some(0));
            let ended = owner.wait_with_output().unwrap();
            assert!(second.status == 2 && second.stderr.contains("another run is using"), "{}", second.stderr);

            let message = String::from_utf8(ended.stderr).unwrap();
            assert!(
                ended.status.code() == Some(3) && message.contains("carries on") && !message.contains("holds 0 "),
                "{message}"
            );
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        }
    }
}
