//! `play` and `mancala --play`.

use std::collections::BTreeSet;

use grundy::commands::{mancala, play};
use grundy::{Budget, Game, Position};
use serde_json::{Value, json};

use crate::run;

/// One round, as the page and the Python package ask for it.
fn round(rule: &str, mut request: Value) -> Value {
    request["game"] = json!({ "game": { "text": rule } });
    serde_json::to_value(play::run(&serde_json::from_value(request).unwrap(), &Budget::untimed()).unwrap()).unwrap()
}

/// The report of each round of a piped game.
fn rounds(arguments: &str, input: impl AsRef<[u8]>) -> Vec<Value> {
    let run = run(&format!("{arguments} --json --time 5m"), input);
    assert_eq!(run.status, 0, "{arguments}: {}", run.stderr);
    run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Moves are checked by solving for the rule's loops. The plain twin lists them.
#[test]
fn a_move_is_allowed_exactly_if_it_is_listed() {
    let heaps = [0, 1, 4, 7, 9].map(Position::from).to_vec();
    let pairs = [[0, 3], [2, 5], [4, 4], [3, 7]].map(Position::from).to_vec();
    let triples = [[0, 1, 3], [1, 2, 4], [2, 3, 4]].map(Position::from).to_vec();
    for (rule, positions) in [
        ("0.F7", &heaps),
        ("take squares; take 2*t + 1 for t in primes(n)", &heaps),
        ("n -> [a, n-a] for a in 1..n-1 if 2*a != n", &heaps),
        ("n -> [a, n-t-a] for t in 1..2 for a in 0..n-t", &heaps),
        ("n -> (n - 3*t if t % 2 == 0 else t) for t in 1..n-1", &heaps),
        ("n -> [k of t] for t in 1..n-1 for k in 0..2; legal if n != 2", &heaps),
        ("n -> {n // 2} | {y for y in 0..n-3} if n > 0", &heaps),
        ("n -> b for a in 1..n where b = n - a*a", &heaps),
        ("take factors(n)", &heaps),
        ("n -> n - 2*t for t in {1/2, 3/2}", &heaps),
        ("symmetric; (a, b) -> {(a-t, b), (a-t, b-t)} for t in 1..a", &pairs),
        ("symmetric; (a, b) -> (a, b - t*a) if a > 0 for t in 1..b/a", &pairs),
        ("(x, y) -> [(a, y), (x, b), (a, b)] for a in 0..x-1 for b in 0..y-1", &pairs),
        ("(*xs) -> replace(xs, i, v) for i in 0..len(xs)-1 for v in 0..xs[i]-1", &triples),
        ("(*xs) -> replace(replace(xs, 0, v), 0, 0) if xs[0] > 0 for v in 7..8", &triples),
        ("(*xs) -> (*xs[:i], *(min(x, v) for x in xs[i:])) for i in 0..len(xs)-1 for v in 0..xs[i]-1", &triples),
    ] {
        let game = Game::new(rule).unwrap();
        let listed = |from| game.moves(from, &Budget::untimed()).unwrap().iter().map(ToString::to_string).collect();
        let all: Vec<BTreeSet<String>> = positions.iter().map(listed).collect();
        for (from, moves) in positions.iter().zip(&all) {
            for to in all.iter().flatten().collect::<BTreeSet<_>>() {
                let report = round(rule, json!({ "state": format!("[{from}]"), "move": to }));
                // A heap of 0 and no heap may stand for each other.
                if moves.contains(to) || !(to.starts_with("[0") || to == "0" || to == "[]") {
                    assert_eq!(report["refusal"].is_null(), moves.contains(to), "{rule}: {from} -> {to}: {report}");
                }
            }
        }
    }
}

#[test]
fn huge_moves_are_judged_without_listing() {
    for (game, refused, why, allowed) in [
        ("kayles 10^18", "[5, 10^18-8]", "a move must take 1 and leave", "[5, 10^18-7]"),
        ("root-nim 10^18", "10^9+1", "`y^2 <= n <= y^4` fails with y = 1000000001", "10^9"),
        ("kruskal 10^18", "take 4", "4 is not in `1..K`", "take 3"),
        ("blackboard 10^18 5", "1: 7", "leaves 500000000000000000..999999999999999999", "1: 10^18-7"),
        ("'take powers(2)' 10^18", "take 6", "6 is not in `powers(2)`", "take 2^50"),
        ("'0.F' 10^18", "[1, 2, 10^18-5]", "a move must take 1", "[10^17, 10^16, 89*10^16-1]"),
        ("fibonacci-nim 10^18", "(10^18-3, 5)", "No move from", "10^18-3 6"),
    ] {
        let rounds = rounds(&format!("play {game}"), format!("{refused}\n{allowed}\n"));
        assert!(rounds[1]["refusal"].as_str().unwrap().contains(why), "{game}: {}", rounds[1]);
        assert_eq!(rounds[1]["state"], rounds[0]["state"]);
        assert!(!rounds[2]["played"].is_null() && !rounds[2]["reply"].is_null(), "{game}: {}", rounds[2]);
    }
}

#[test]
fn hints_win_and_so_does_the_engine() {
    for (rule, start) in [
        ("kayles", "12 7"),
        ("misere-nim", "3 4 5"),
        ("kruskal", "28 125"),
        ("chomp", "(3, 3, 2)"),
        ("fibonacci-nim", "20"),
        ("start n -> n + 2; take 1..3", "[3 of 5]"),
        ("n -> (n,) if n > 0; take 1", "3 3 3"),
    ] {
        for engine_first in [false, true] {
            let mut report =
                round(rule, json!({ "positions": [{ "text": start }], "engine_first": engine_first, "hint": true }));
            let favoured = report["favoured"].clone();
            while report["winner"].is_null() {
                assert_eq!(report["favoured"], favoured, "{rule}");
                report = match report["hint"]["text"].as_str().unwrap().strip_prefix("Play ") {
                    Some(hinted) => round(rule, json!({ "state": report["state"], "move": hinted, "hint": true })),
                    // A lost player moves as the engine would in their place.
                    None => {
                        let turned =
                            round(rule, json!({ "state": report["state"], "engine_first": true }))["reply"].clone();
                        let part = |it: &Value| {
                            format!("{} of {}", it["copies"].as_str().unwrap(), it["position"].as_str().unwrap())
                        };
                        let left: Vec<String> = turned["to"].as_array().unwrap().iter().map(part).collect();
                        let typed = format!("{}: [{}]", turned["heap"], left.join(", "));
                        round(rule, json!({ "state": report["state"], "move": typed, "hint": true }))
                    }
                };
                assert!(report["refusal"].is_null(), "{rule}: {report}");
            }
            assert_eq!(report["winner"], favoured, "{rule}");
            assert_eq!(favoured == "engine", engine_first, "{rule}");
        }
    }
}

#[test]
fn each_refusal_has_its_reason() {
    for (typed, why) in [
        ("2", "There are several heaps"),
        ("4: 1", "There is no heap 4"),
        ("0: 1", "There is no heap 0"),
        ("1: 4 -> 2", "Heap 1 is 3, not 4"),
        ("9 -> 2", "9 is not in the sum"),
        ("1: take 4", "A heap of 3 does not have 4"),
        ("1: 3", "a move must change the position"),
        ("1: -1", "negative"),
        ("1:", "a position is missing"),
        ("3: 0", "There is no move from 0"),
        ("2: 6", "6 is not legal: it fails `n != 6`"),
        ("1: \u{1b}[2J", "That is not a move"),
    ] {
        let report = round("take 1..n; legal if n != 6", json!({ "state": "[3, 8, 0]", "move": typed }));
        let refusal = report["refusal"].as_str().unwrap();
        assert!(refusal.contains(why), "{typed}: {refusal}");
    }
    assert!(!run("play nim 3", "\u{1b}[2J").stdout.contains('\u{1b}'));
}

#[test]
fn undo_goes_back_a_whole_round_and_any_text_file_can_be_played() {
    let moves = "1: 2\r\n\r\n2: 2\r\nundo\r\nundo\r\nundo";
    let clean = rounds("play nim 3 4 5", moves);
    let states: Vec<&Value> = clean.iter().map(|round| &round["state"]).collect();
    assert_eq!(states[3..], [states[1], states[0], states[0]]);
    assert!(states[0] != states[1] && states[1] != states[2]);
    let marked = format!("\u{FEFF}{moves}");
    assert_eq!(rounds("play nim 3 4 5", &marked), clean);
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(rounds("play nim 3 4 5", marked.encode_utf16().flat_map(bytes).collect::<Vec<_>>()), clean);
    }
}

#[test]
fn sowing_agrees_with_a_plain_board() {
    let mut rng = fastrand::Rng::with_seed(1);
    for stones in (0..60).chain([500]) {
        let sow = |sown: &Value, bin: Option<u64>| {
            let (stones, bin) =
                (json!({ "text": format!("{stones}") }), bin.map(|it| json!({ "text": format!("{it}") })));
            let request =
                serde_json::from_value(json!({ "sow": { "stones": stones, "sown": sown, "bin": bin } })).unwrap();
            serde_json::to_value(mancala::run(&request, &Budget::untimed()).unwrap()).unwrap()
        };
        let mut report = sow(&json!([]), None);
        let (mut bins, mut is_astray): (Vec<u64>, _) = (serde_json::from_value(report["bins"].clone()).unwrap(), false);
        while report["ending"].is_null() {
            let any = rng.u64(1..=bins.len() as u64);
            let bin = report["next_move"].as_u64().filter(|_| rng.u8(..4) > 0).unwrap_or(any);
            let (place, is_hinted) = (bin as usize - 1, report["next_move"] == bin);
            report = sow(&report["sown"], Some(bin));
            assert_eq!(report["refusal"].is_null(), bins[place] == bin);
            if bins[place] == bin {
                bins[..place].iter_mut().for_each(|stones| *stones += 1);
                (bins[place], is_astray) = (0, is_astray || !is_hinted);
            }
            assert_eq!(report["bins"], json!(bins));
        }
        assert_eq!(report["ending"], if is_astray { "stuck" } else { "cleared" });
    }
}

#[test]
fn a_board_of_a_billion_bins_can_be_played() {
    let rounds = rounds("mancala 10^18 --play", "1772453854\n1772453853\nundo\n3\n");
    assert_eq!(rounds[1]["refusal"], "That bin is empty.");
    assert_eq!([&rounds[2]["clearable"], &rounds[4]["clearable"]], [false, true]);
}
