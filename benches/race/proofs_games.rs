//! Games from the classic families, each in normal and in misère play.

const PILES: [&str; 3] = ["a", "b", "c"];

/// The rule on so many piles with these results and clauses.
fn rule(piles: usize, results: impl IntoIterator<Item = String>, clauses: &str) -> String {
    let results: Vec<String> = results.into_iter().collect();
    format!("({}) -> {{{}}} {clauses}", PILES[..piles].join(", "), results.join(", "))
}

/// The position with an amount taken from each pile that has one.
fn taking(piles: usize, amounts: &[(usize, &str)]) -> String {
    let pile = |pile: usize| match amounts.iter().find(|(from, _)| *from == pile) {
        Some((_, amount)) => format!("{} - {amount}", PILES[pile]),
        None => PILES[pile].into(),
    };
    format!("({})", (0..piles).map(pile).collect::<Vec<_>>().join(", "))
}

/// Takes t from any one pile.
fn from_one(piles: usize, clauses: &str) -> String {
    rule(piles, (0..piles).map(|pile| taking(piles, &[(pile, "t")])), clauses)
}

/// The amounts of a move: any, or at most so many.
fn limits(piles: usize) -> Vec<String> {
    vec![PILES[..piles].join(" + "), "2".into(), "3".into()]
}

fn subtraction() -> Vec<String> {
    let sets = ["1, 2", "1, 3", "1, 4", "2, 3", "1, 2, 3", "1, 3, 4", "2, 5", "1, 2, 4"];
    let one = sets.iter().map(|set| format!("take {{{set}}}"));
    let two = sets.iter().map(|set| from_one(2, &format!("for t in {{{set}}}")));
    let three = sets[..5].iter().map(|set| from_one(3, &format!("for t in {{{set}}}")));
    one.chain(two).chain(three).collect()
}

/// Take less than t, or divide by t.
fn mark() -> Vec<String> {
    let down = (2..=6).map(|t| format!("take 1..{}; n -> n // {t} if n > 0", t - 1));
    let up = (2..=4).map(|t| format!("take 1..{}; n -> ceil(n / {t}) if n > 1", t - 1));
    let exact = (2..=4).map(|t| format!("take 1..{}; n -> n / {t} if n > 0 and n % {t} == 0", t - 1));
    down.chain(up).chain(exact).collect()
}

/// One from each of exactly k piles, or of at most k.
fn slow() -> Vec<String> {
    let game = |piles: usize, least: u32, most: u32| {
        let chosen = (1..1u32 << piles).filter(|set| (least..=most).contains(&set.count_ones()));
        let ones =
            |set: u32| (0..piles).filter(|pile| set >> pile & 1 == 1).map(|pile| (pile, "1")).collect::<Vec<_>>();
        rule(piles, chosen.map(|set| taking(piles, &ones(set))), "")
    };
    let sizes =
        |piles: usize| (1..=piles as u32).flat_map(move |most| (1..=most).map(move |least| (piles, least, most)));
    sizes(2).chain(sizes(3)).map(|(piles, least, most)| game(piles, least, most)).collect()
}

/// The piles must stay in order.
fn monotonic() -> Vec<String> {
    let orders = [
        (2, "(a, b) if a <= b"),
        (2, "(a, b) if a < b"),
        (3, "(a, b, c) if a <= b <= c"),
        (3, "(a, b, c) if a < b < c"),
    ];
    let games = |(piles, order): (usize, &'static str)| {
        limits(piles)
            .into_iter()
            .map(move |most| format!("legal at {order}; {}", from_one(piles, &format!("for t in 1..{most}"))))
    };
    orders.into_iter().flat_map(games).collect()
}

/// Only from a largest pile.
fn greedy() -> Vec<String> {
    let games = |piles: usize| {
        let clauses = move |most| format!("if a == max({}) for t in 1..{most}", PILES[..piles].join(", "));
        limits(piles)
            .into_iter()
            .map(move |most| format!("symmetric; {}", rule(piles, [taking(piles, &[(0, "t")])], &clauses(most))))
    };
    games(2).chain(games(3)).collect()
}

/// Nim, and also any amounts from both piles that add up to a multiple of m; or nim with amounts of one residue.
fn modular() -> Vec<String> {
    let both = |m| format!("(a, b) -> (a - s, b - t) for s in 0..a for t in 0..b if s + t > 0 and (s + t) % {m} == 0");
    let added = (2..=6).map(|m| format!("{}; {}", from_one(2, "for t in 1..a + b"), both(m)));
    let residue = |piles, m| from_one(piles, &format!("for t in 1..{} if t % {m} == 1", limits(piles)[0]));
    added.chain((2..=5).map(|m| residue(2, m))).chain((2..=3).map(|m| residue(3, m))).collect()
}

/// Only from the first or the last pile that is not empty.
fn end() -> Vec<String> {
    let game = |most: &String, middle: &str| {
        let ends = rule(3, [0, 2].map(|pile| taking(3, &[(pile, "t")])), &format!("for t in 1..{most}"));
        format!("{ends}; (a, b, c) -> (a, b - t, c) if {middle} for t in 1..{most}")
    };
    let first = |most: &String| {
        format!("(a, b) -> (a - t, b) for t in 1..{most}; (a, b) -> (a, b - t) if a == 0 for t in 1..{most}")
    };
    let three = |middle| limits(3).iter().map(|most| game(most, middle)).collect::<Vec<_>>();
    [limits(2).iter().map(first).collect(), three("a == 0 or c == 0"), three("a == 0 and c == 0")].concat()
}

/// Move counters one step down, and off the lowest.
fn staircase() -> Vec<String> {
    let games = |piles: usize| {
        let down = move |pile: usize| taking(piles, &[(pile, "t"), (pile.wrapping_sub(1), "(-t)")]);
        limits(piles).into_iter().map(move |most| rule(piles, (0..piles).map(down), &format!("for t in 1..{most}")))
    };
    games(2).chain(games(3)).collect()
}

/// Any amounts from k neighbouring piles of a circle.
fn circular() -> Vec<String> {
    let game = |piles: usize, k: usize, most: &String| {
        let amounts = &["t", "u", "v"][..k];
        let from = |first: usize| {
            taking(piles, &(first..).map(|pile| pile % piles).zip(amounts.iter().copied()).collect::<Vec<_>>())
        };
        let loops: String = amounts.iter().map(|amount| format!("for {amount} in 0..{most} ")).collect();
        rule(
            piles,
            (0..if k == piles { 1 } else { piles }).map(from),
            &format!("{loops}if {} > 0", amounts.join(" + ")),
        )
    };
    let limits = |piles: usize| [format!("max({})", PILES[..piles].join(", ")), "2".into()];
    [(2, 1), (2, 2), (3, 1), (3, 2), (3, 3)]
        .iter()
        .flat_map(|&(piles, k)| limits(piles).map(|most| game(piles, k, &most)))
        .collect()
}

/// Empty one pile, and share another with it.
fn empty_and_transfer() -> Vec<String> {
    let two = (1..=4).map(|least| format!("symmetric; (a, b) -> (t, a - t) for t in {least}..a - {least}"));
    let three = [
        "symmetric; legal at (a, b, c) if a > 0; (a, b, c) -> (t, a - t, b) for t in 1..a - 1",
        "symmetric; legal at (a, b, c) if a > 0; (a, b, c) -> (t, u, a - t - u) for t in 1..a for u in 1..a - t - 1",
    ];
    two.chain(three.map(String::from)).collect()
}

/// Two rows, with the corner forbidden; a bite may be at most so wide.
fn chomp() -> Vec<String> {
    let game = |most| {
        format!(
            "legal at (a, b) if a >= b and a > 0; (a, b) -> {{(a - t, min(b, a - t)), (a, b - t)}} for t in 1..{most}"
        )
    };
    ["a", "1", "2", "3", "4", "5"].map(game).into()
}

/// Wythoff's game with a cap on one pile's size, on what it gives alone, or on what both give.
fn wythoff() -> Vec<String> {
    let game = |alone: &str, both: &str| {
        format!(
            "(a, b) -> (a - t, b) for t in 1..a; (a, b) -> (a, b - t) for t in 1..{alone}; \
             (a, b) -> (a - t, b - t) for t in 1..{both}"
        )
    };
    let capped = |cap: u32| {
        let cap = cap.to_string();
        [format!("legal at (a, b) if b <= {cap}; {}", game("b", "b")), game(&cap, &cap), game("b", &cap)]
    };
    (1..=4).flat_map(capped).collect()
}

pub fn families() -> Vec<(&'static str, Vec<String>)> {
    let families = [
        ("subtraction", subtraction()),
        ("Mark", mark()),
        ("slow nim", slow()),
        ("monotonic nim", monotonic()),
        ("greedy nim", greedy()),
        ("modular nim", modular()),
        ("end nim", end()),
        ("staircase nim", staircase()),
        ("circular nim", circular()),
        ("empty and transfer", empty_and_transfer()),
        ("two-row Chomp", chomp()),
        ("capped Wythoff", wythoff()),
    ];
    let both_ways = |rules: Vec<String>| rules.into_iter().flat_map(|rule| [format!("misere; {rule}"), rule]).collect();
    families.map(|(name, rules)| (name, both_ways(rules))).into()
}
