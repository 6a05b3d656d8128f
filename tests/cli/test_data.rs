//! `tests`.

use std::fs;

use grundy::commands::tests::{self, Ran};
use grundy::{Budget, Game, Part, Winner};
use serde_json::{Value, json};

use crate::{json, run};

const CONTESTANT: &str = "--words Furlo,Rublo --against 'python3 tests/cli/contestant.py";

fn cases(report: &Value) -> &[Value] {
    report["cases"].as_array().unwrap()
}

fn heaps(input: &str) -> Vec<u64> {
    input.split_whitespace().skip(1).map(|word| word.parse().unwrap()).collect()
}

/// The trial of a function on heaps, which is far quicker than that of a program.
fn trial(game: &str, numbers: [&str; 4], mut solution: impl FnMut(&[u64]) -> String) -> Value {
    let [to, count, cases, seed] = numbers.map(|text| json!({ "text": text }));
    let request =
        json!({ "game": { "game": { "text": game } }, "to": to, "heaps": count, "cases": cases, "seed": seed });
    let runner = &mut |input: &str| Ok(Ran::Printed(solution(&heaps(input))));
    let report = tests::run_against(&serde_json::from_value(request).unwrap(), Some(runner), &Budget::untimed());
    serde_json::to_value(report.unwrap()).unwrap()["against"].take()
}

fn winner(values: impl Iterator<Item = u64>) -> String {
    if values.fold(0, |total, value| total ^ value) == 0 { "second" } else { "first" }.into()
}

/// The failure that a program is caught at.
fn failure(arguments: &str) -> Value {
    let run = run(&format!("tests {arguments} --json --time 5m"), "");
    assert_eq!(run.status, 1, "{arguments}: {}", run.stderr);
    serde_json::from_str::<Value>(&run.stdout).unwrap()["against"]["failure"].take()
}

#[test]
fn half_are_lost_and_all_are_answered_as_solve_would() {
    for (rule, options, count, top) in [
        ("0.77", "--to 10^18", 3, 10u64.pow(18)),
        ("n -> n/7 .. n-1", "--from 1 --to 10^18 --heaps 50", 50, 10u64.pow(18)),
        ("take 1..n/2", "--to 10^9 --heaps 1", 1, 10u64.pow(9)),
        ("take 1..20; win if prime(n)", "--to 10^10 --heaps 9", 9, 10u64.pow(10)),
        ("misere; take {1, 3, 4}", "--to 10^12 --heaps 4", 4, 10u64.pow(12)),
        ("take squares; legal if n % 5 != 0", "--to 300", 3, 300),
        ("start n -> n * 7 % 100; take 1..n/2", "--to 50", 3, 50),
    ] {
        let (game, report) = (Game::new(rule).unwrap(), json(&format!("tests '{rule}' {options} --cases 10")));
        assert_eq!(cases(&report).iter().filter(|case| case["winner"] == "second").count(), 5, "{rule}");
        for case in cases(&report) {
            let (heaps, answer) = (heaps(case["input"].as_str().unwrap()), case["answer"].as_str().unwrap());
            assert!(heaps.len() == count && heaps.iter().all(|heap| *heap <= top), "{rule}: {case}");
            let parts: Vec<Part> = heaps.into_iter().map(Part::from).collect();
            let winner = game.solve(&parts, &Budget::untimed()).unwrap().winner;
            assert!(answer.starts_with(&format!("{winner}\n")), "{rule}: {case}");
            assert_eq!(answer.lines().count(), 1 + usize::from(winner == Winner::First), "{rule}: {case}");
        }
    }
}

#[test]
fn tuples_stand_one_to_a_line() {
    for case in cases(&json("tests welter --to 9 --length 4 --heaps 2 --cases 6")) {
        let lines: Vec<&str> = case["input"].as_str().unwrap().lines().collect();
        assert_eq!((lines[0], lines.len()), ("2", 3));
        for line in &lines[1..] {
            assert_eq!(line.split(' ').next().unwrap(), heaps(line).len().to_string());
        }
    }
    // The lost pairs of Wythoff's game are too sparse to be met by chance.
    let report = json("tests wythoff --to 2000 --heaps 1 --cases 12");
    let lost = cases(&report).iter().filter(|case| case["winner"] == "second");
    let pairs: Vec<Vec<u64>> = lost.map(|case| heaps(case["input"].as_str().unwrap())).collect();
    assert!(pairs.len() == 6 && pairs.iter().any(|pair| pair[0] > 100));
    for pair in pairs {
        let gap = pair[0].abs_diff(pair[1]);
        assert_eq!(pair[0].min(pair[1]), (gap + (5 * gap * gap).isqrt()) / 2);
    }
}

#[test]
fn the_seed_decides_the_tests() {
    let tests = |seed| json(&format!("tests kayles --to 10^18 --seed {seed}"));
    assert_eq!(tests(1), tests(1));
    assert_ne!(tests(1), tests(2));
}

#[test]
fn a_root_nim_program_that_lacks_a_run_is_caught_at_its_start() {
    let failure = failure(&format!("root-nim --to 10^18 {CONTESTANT} root-nim'"));
    assert_eq!([&failure["input"], &failure["answer"]], ["1\n2042925103215442\n", "Rublo\n"]);
}

#[test]
fn a_kruskal_program_is_caught_at_its_false_prime() {
    let failure = failure(&format!("kruskal -p K=2 --to 10^7 {CONTESTANT} kruskal'"));
    assert!(failure["about"].as_str().unwrap().contains("9863461") && !failure["case"].is_null(), "{failure}");
    assert!((9_863_461..9_863_470).contains(&heaps(failure["input"].as_str().unwrap()).into_iter().max().unwrap()));
}

#[test]
fn both_faults_are_found_with_few_tests_and_any_seed() {
    let is_prime = |n: u64| n == 9_863_461 || n > 1 && (2..=n.isqrt()).all(|d| !n.is_multiple_of(d));
    let kruskal = |heaps: &[u64]| {
        let distances = heaps.iter().map(|heap| (1..*heap).find(|d| is_prime(heap - d)).ok_or(*heap));
        let has_prime = heaps.iter().any(|it| is_prime(*it)) && heaps.iter().filter(|it| **it > 0).count() > 1;
        match has_prime || distances.clone().any(|distance| distance.is_ok_and(|it| it <= 2)) {
            true => "first".into(),
            false => winner(distances.map(|distance| distance.map_or_else(|heap| heap, |it| it % 3))),
        }
    };
    let starts = [(4, 0), (16, 1), (82, 2), (6724, 0), (50_626, 3), (2_562_991_876, 1)];
    let value = |heap: &u64| starts.iter().find(|(end, _)| heap < end).map_or(2, |(_, value)| *value);
    for (count, cases, seed) in
        [("1", "2", "0"), ("1", "10", "1"), ("2", "4", "42"), ("3", "10", "7"), ("10", "6", "1")]
    {
        let caught = trial("take 1..2; win if prime(n)", ["5647483922", count, cases, seed], kruskal);
        assert!(caught["failure"]["input"].as_str().is_some_and(|input| input.contains("986346")), "{caught}");
        let caught = trial("root-nim", ["10^18", count, cases, seed], |heaps| winner(heaps.iter().map(value)));
        assert_eq!(caught["failure"]["input"], "1\n2042925103215442\n");
    }
}

#[test]
fn other_edges_catch_other_faults() {
    let period = [4, 1, 2, 8, 1, 4, 7, 2, 1, 8, 2, 7];
    let table = Game::new("0.77").unwrap().table(0..=70, &Budget::untimed()).unwrap();
    let table: Vec<u64> = table.iter().map(|entry| entry.to_string().parse().unwrap()).collect();
    let kayles = |heap: u64, known: u64| if heap < known { table[heap as usize] } else { period[heap as usize % 12] };
    let shrunk = |game, value: &dyn Fn(u64) -> u64| {
        let trial = trial(game, ["10^19", "3", "10", "0"], |heaps| winner(heaps.iter().map(|heap| value(*heap))));
        trial["failure"]["input"].as_str().map(|input| heaps(input).into_iter().max().unwrap())
    };
    assert_eq!(shrunk("kayles", &|heap| kayles(heap, 71)), None);
    assert_eq!(shrunk("kayles", &|heap| kayles(heap, 70)), Some(70));
    assert_eq!(shrunk("take 1..2", &|heap| u64::from(heap as u32) % 3), Some(1 << 32));
    assert_eq!(shrunk("take 1..2", &|heap| heap.min(i64::MAX as u64) % 3), Some((1 << 63) + 1));
}

#[test]
fn a_solution_is_judged_on_whatever_it_prints() {
    let trial = |solution: &dyn Fn(&[u64]) -> String| trial("nim", ["10^18", "4", "10", "0"], solution);
    let last_move = |heaps: &[u64], slip: u64| {
        let total = heaps.iter().fold(0, |total, heap| total ^ heap);
        let index = heaps.iter().rposition(|heap| heap ^ total < *heap);
        index.map_or("SECOND".into(), |index| format!("First\r\n{} 1 {}", index + 1, (heaps[index] ^ total) + slip))
    };
    let values = |heaps: &[u64], most: u64| heaps.iter().map(|heap| format!("{} ", most.min(*heap))).collect();
    for (judged, right) in [
        ("move", trial(&|heaps| last_move(heaps, 0))),
        ("winner", trial(&|heaps| winner(heaps.iter().copied()))),
        ("values", trial(&|heaps| values(heaps, u64::MAX))),
    ] {
        assert_eq!((&right["judged"], &right["passed"], &right["failure"]), (&json!(judged), &json!(10), &Value::Null));
    }
    for (why, wrong) in [
        ("is not legal", trial(&|heaps| last_move(heaps, 10u64.pow(18)))),
        ("is legal, but loses", trial(&|heaps| last_move(heaps, u64::from(heaps.iter().all(|it| *it > 1))))),
        ("is not an index", trial(&|heaps| last_move(heaps, 0).replace(" 1 ", " to "))),
        ("wrong about 1001, which has the value 1001", trial(&|heaps| values(heaps, 1000))),
        ("prints nothing", trial(&|_| String::new())),
    ] {
        assert!(wrong["failure"]["why"].as_str().unwrap().contains(why), "{why}: {wrong}");
    }
}

#[test]
fn a_program_that_crashes_hangs_or_is_missing_is_reported() {
    let crash = failure(&format!("root-nim --to 100 {CONTESTANT} crash'"));
    assert_eq!([&crash["kind"], &crash["input"]], ["crash", "1\n41\n"]);
    let printed = run(&format!("tests root-nim --to 100 --heaps 1 {CONTESTANT} crash'"), "").stdout;
    assert!(printed.contains("too large") && !printed.contains('\u{1b}'), "{printed}");
    assert_eq!(failure(&format!("root-nim --to 100 --time-limit 50ms {CONTESTANT} hang'"))["kind"], "timeout");
    for (against, message) in [
        ("./no-such-program", "cannot run"),
        ("\"'\"", "unclosed quote"),
        ("'python3 tests/cli/contestant.py root-nim'", "--words"),
    ] {
        let run = run(&format!("tests root-nim --to 100 --against {against}"), "");
        assert!(run.status == 2 && run.stderr.contains(message), "{}", run.stderr);
    }
}

#[test]
fn files_are_laid_out_and_never_overwritten_unasked() {
    for (layout, [input, answer, checker]) in [
        ("kattis", ["data/secret/02.in", "data/secret/02.ans", "output_validators/checker/checker.cpp"]),
        ("polygon", ["tests/02", "tests/02.a", "check.cpp"]),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
        let line = format!("tests nim --to 100 --layout {layout} --out '{}'", folder.path().display());
        let report = json(&format!("{line} --cases 3"));
        let case = &cases(&report)[1];
        assert_eq!(
            [&case["input"], &case["answer"], &report["checker"]],
            [input, answer, checker].map(read).each_ref()
        );

        fs::write(folder.path().join(answer), "mine").unwrap();
        let refused = run(&line, "");
        assert!(refused.status == 2 && refused.stderr.contains("--force") && read(answer) == "mine");
        let forced = run(&format!("{line} --cases 2 --force"), "");
        assert!(forced.status == 0 && forced.stdout.contains("there before") && read(answer) != "mine");
    }
}

#[test]
fn bad_requests_are_refused() {
    for (arguments, status, message) in [
        ("nim --to 9 --heaps 0", 2, "`--heaps` cannot be 0"),
        ("nim --to 9 --cases 10^9", 2, "give 1 to 10000"),
        ("nim --from 9 --to 3", 2, "swap"),
        ("nim --to 9 --length 2", 2, "leave out `--length`"),
        ("nim --to 9 --words yes,YES", 2, "two different words"),
        ("'take 1; legal if n > 50' --to 9", 3, "hardly ever legal"),
        ("'n -> [10^7 of 0] if n > 0' --to 9", 3, "--answer winner"),
    ] {
        let run = run(&format!("tests {arguments}"), "");
        assert!(run.status == status && run.stderr.contains(message), "{arguments}: {}", run.stderr);
    }
}
