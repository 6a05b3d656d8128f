//! Files as people save them.

use crate::{json, run};

fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let layouts = [
        text.into(),
        text.replace('\n', "\r\n"),
        text.replace(' ', "\t"),
        text.replace(' ', "\u{a0}"),
        format!("\n \n{}", text.replace('\n', "  \n\n")),
        text.trim_end().into(),
    ];
    let encodings = |text: String| {
        let marked = format!("\u{feff}{text}");
        let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
        [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), marked.into_bytes(), text.into_bytes()]
    };
    layouts.into_iter().flat_map(encodings).collect()
}

/// Every way of saving `text` gives `expected`, with `FILE` in the command line standing for it.
fn assert_reads(line: &str, text: &str, expected: &str) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("input.game");
    for bytes in as_saved(text) {
        std::fs::write(&file, &bytes).unwrap();
        let run = run(&line.replace("FILE", &shlex::try_quote(file.to_str().unwrap()).unwrap()), &bytes);
        assert!(run.stdout.contains(expected), "{line} on {bytes:?}: {}{}", run.stdout, run.stderr);
    }
}

#[test]
fn judge_input() {
    assert_reads("judge kruskal", "2\n3 3\n48 15 4\n2 3\n51 51\n", "YES\nNO\n");
}

#[test]
fn rule_files() {
    let rule = "# misère; or not\nparam k = 4\nn → n − t\n  for t in {1,\n 3, k}\n";
    assert_reads("table FILE --to 7 --json", rule, "[0,1,0,1,2,3,2,0]");
}

#[test]
fn lists_of_heaps() {
    for list in ["5 2^3 - 1\n1e1\n", "5, 7,\n10\n", "[5, 7, 10]\n"] {
        assert_reads("solve nim - --json", list, r#""values":["5","7","10"]"#);
    }
    assert_reads("solve nim --file FILE --json", "5 7\n", r#""values":["5","7"]"#);
    assert_reads("moves wythoff --file FILE --list", "1 0\n", "1 move from (1, 0)");
    assert_reads("table subtraction -p S=@FILE --to 7 --json", "2 3\n5\n", "[0,0,1,1,2,2,3,0]");
}

#[test]
fn names_and_codes_in_any_case() {
    assert_eq!(json("table KAYLES --to 9")["values"], json("table 0.77 --to 9")["values"]);
    assert_eq!(json("table 0.f8 --to 9")["values"], json("table 'hexadecimal .F8' --to 9")["values"]);
    assert_eq!(run("judge Root-Nim", "1 4").stdout, "koosaga\n");
}

#[test]
fn a_sum_keeps_the_order_in_which_it_was_typed() {
    let answer = json("solve nim '[9, 2 of 3, 0 of 8]' 9 1 --count-moves");
    assert_eq!(answer["values"], serde_json::json!(["9", "3", "9", "1"]));
    assert_eq!(answer["winning_moves"], "5");
}

#[test]
fn a_rule_pasted_from_a_statement() {
    for (pasted, typed) in [
        ("n ↦ y for y ∈ 0…n−1 if y² ⩽ n ≦ y⁴", "n -> y for y in 0..n-1 if y^2 <= n <= y^4"),
        ("n ⟶ ｛⌊n∕3⌋，⌈n⁄2⌉ — 1｝ if n ≧ 1", "n -> {n // 3, (n + 1) // 2 - 1} if n >= 1"),
        ("take {1} ∪ {2⋅3, 2·2} if n ∉ {7} ∧ ¬(n ⊕ 1 == 9)", "take {1, 4, 6} if n != 7 and n != 8"),
        ("take\u{200e} ⌊n/2 if n > 9 else 1⌋\u{200b}；take 2", "take n // 2 if n > 9 else 1; take 2"),
    ] {
        let values = |rule| json(&format!("table '{rule}' --to 99"))["values"].clone();
        assert_eq!(values(pasted), values(typed), "{pasted}");
    }
    assert_eq!(json("solve nim '2×10¹⁸ 10⁹ + 7'")["values"], serde_json::json!(["2000000000000000000", "1000000007"]));
}

#[test]
fn a_judge_reads_pasted_lists() {
    assert_reads("judge kruskal", "2\n3, 3\n[48, 15, 4]\n2,3\n51,51\u{200b}\n", "YES\nNO\n");
    assert_eq!(run("judge root-nim", "2 [100,100]").stdout, "cubelover\n");
}

#[test]
fn grouped_digits_are_ambiguous() {
    for typed in ["1,000", "12,345,678", "1 000", "1\u{a0}000\u{a0}000", "12\u{2009}345", "7 12\u{202f}345"] {
        let run = run("solve nim -", typed);
        assert!(run.status == 2 && run.stderr.contains("one number or several"), "{typed}: {}", run.stderr);
    }
    assert!(run("judge root-nim", "2\n1,000\n").stderr.contains("one number or several"));
    for (typed, count) in [("12 345", 2), ("001 002", 2), ("1,200,5", 3), ("1,2,3", 3), ("1000,100", 2), ("5 0", 2)] {
        assert_eq!(json(&format!("solve nim '{typed}'"))["values"].as_array().unwrap().len(), count, "{typed}");
    }
}
