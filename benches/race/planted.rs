//! Planted laws: draws a condition on lists, makes a game that is lost just where it holds, and asks for it back.
//!
//! The grammar here is not the finder's: any operation may stand on any other. A law's size is its number of
//! operations. What comes back is compared with what was planted, on lists far larger than the finder has seen.

use std::process::Command;
use std::time::Instant;

use fastrand::Rng;

use crate::timing::GRUNDY;

const SIZES: [u32; 6] = [2, 3, 4, 5, 6, 8];
const LAWS: usize = 10;
const TIME: &str = "3s";

/// Each gives 0 for an empty list.
const FOLDS: [&str; 9] = [
    "sum(L)",
    "nimsum(L)",
    "len(L)",
    "max(0, *L)",
    "(*sorted(L), 0)[0]",
    "gcd(0, *L)",
    "(*L, 0)[0]",
    "(0, *L)[-1]",
    "count(L, 1)",
];
const STEPS: [&str; 14] = [
    "sorted(L)",
    "reversed(L)",
    "sorted({*L})",
    "L[1:]",
    "L[:-1]",
    "(x % 2 for x in L)",
    "(x % 3 for x in L)",
    "(x // 2 for x in L)",
    "(popcount(x) for x in L)",
    "(x for x in L if x > 1)",
    "(x for x in L if x % 2 == 1)",
    "(ys[i] where ys = L for i in places(ys) if i % 2 == 0)",
    "(abs(ys[i] - ys[i-1]) where ys = L for i in 1..<len(ys))",
    "(count(ys, y) where ys = L for y in {*ys})",
];
const OPERATIONS: [&str; 5] = ["(A + B)", "(A - B)", "(A xor B)", "min(A, B)", "max(A, B)"];

fn list(size: u32, random: &mut Rng) -> String {
    if size == 0 { "xs".into() } else { STEPS[random.usize(..STEPS.len())].replace('L', &list(size - 1, random)) }
}

fn number(size: u32, random: &mut Rng) -> String {
    if size < 3 || random.bool() {
        return FOLDS[random.usize(..FOLDS.len())].replace('L', &list(size - 1, random));
    }
    let left = random.u32(1..size - 1);
    let operation = OPERATIONS[random.usize(..OPERATIONS.len())];
    operation.replace('A', &number(left, random)).replace('B', &number(size - 1 - left, random))
}

fn condition(size: u32, random: &mut Rng) -> String {
    match random.u8(..8) {
        0..3 if size >= 5 => {
            let left = random.u32(2..=size - 3);
            let word = if random.bool() { "and" } else { "or" };
            format!("({} {word} {})", condition(left, random), condition(size - 1 - left, random))
        }
        3 if size >= 3 => {
            let left = random.u32(1..size - 1);
            let sign = if random.bool() { "==" } else { "<" };
            format!("({} {sign} {})", number(left, random), number(size - 1 - left, random))
        }
        4 => format!("({} == 0)", number(size - 1, random)),
        5 => format!("({} % 3 == {})", number(size - 1, random), random.u8(..3)),
        _ => format!("({} % 2 == {})", number(size - 1, random), random.u8(..2)),
    }
}

fn ask(args: &[&str]) -> Option<serde_json::Value> {
    let output = Command::new(GRUNDY).args(args).arg("--json").output().unwrap();
    output.status.success().then(|| serde_json::from_slice(&output.stdout).unwrap())
}

/// The share of the lists at which a condition holds. `helpers` end with a semicolon.
fn share(helpers: &str, condition: &str, lists: &[String]) -> Option<f64> {
    let rule = format!("{helpers} (*xs) -> () if len(xs) > 1 and ({condition})");
    let args: Vec<&str> = ["solve", &rule].into_iter().chain(lists.iter().map(String::as_str)).collect();
    let values = ask(&args)?["values"].as_array()?.clone();
    Some(values.iter().filter(|value| *value != "0").count() as f64 / values.len() as f64)
}

fn lists(longest: usize, tops: &[u64], random: &mut Rng) -> Vec<String> {
    let list = |_| {
        let top = tops[random.usize(..tops.len())];
        let items: Vec<String> = (0..random.usize(2..=longest)).map(|_| random.u64(..=top).to_string()).collect();
        format!("({})", items.join(", "))
    };
    (0..300).map(list).collect()
}

pub fn race() {
    let mut random = Rng::with_seed(16);
    let small = lists(7, &[2, 4, 9], &mut random);
    let large = lists(40, &[1, 3, 10, 100, 1_000_000], &mut random);
    println!("size  found  false  median");
    for size in SIZES {
        let mut seconds = Vec::new();
        let mut wrong = 0;
        let laws = std::iter::repeat_with(|| condition(size, &mut random));
        for law in laws.filter(|law| share("", law, &small).is_some_and(|it| (0.1..0.9).contains(&it))).take(LAWS) {
            let start = Instant::now();
            let rule = format!("(*xs) -> () if len(xs) > 1 and not {law}");
            let Some(answer) = ask(&["law", &rule, "--losing", "--time", TIME]) else {
                println!("      missed: {law}");
                continue;
            };
            let elapsed = start.elapsed().as_secs_f64();
            let formula = answer["formula"].as_str().unwrap();
            let (helpers, body) = formula.split_at(formula.rfind(';').map_or(0, |end| end + 1));
            if share(helpers, &format!("(not ({body})) == {law}"), &large) == Some(0.0) {
                seconds.push(elapsed);
            } else {
                println!("      false: {formula} for {law}");
                wrong += 1;
            }
        }
        seconds.sort_by(f64::total_cmp);
        let median = seconds.get(seconds.len() / 2).copied().unwrap_or(f64::NAN);
        println!("{size:4} {:3}/{LAWS} {wrong:6} {median:6.2} s", seconds.len());
    }
}
