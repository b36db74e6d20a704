//! Seeded random games.

use fastrand::Rng;

pub fn pick(rng: &mut Rng, choices: &[&str]) -> String {
    let mut text = choices[rng.usize(..choices.len())].to_owned();
    while text.contains('#') {
        text = text.replacen('#', &rng.u32(1..7).to_string(), 1);
    }
    text
}

/// Draws games until one has no clause that is refused for never applying.
pub fn accepted(rng: &mut Rng, draw: impl Fn(&mut Rng) -> String) -> String {
    loop {
        let game = draw(rng);
        match grundy::Game::new(&game).map_err(|error| error.to_string()) {
            Ok(_) => return game,
            Err(why) => {
                assert!(why.contains("never") || why.contains("second `else`"), "{game}: {why}")
            }
        }
    }
}

fn any_clauses(rng: &mut Rng, guards: &[&str], moves: &[&str], ends: &[&str]) -> String {
    let mut all: Vec<String> = (0..rng.usize(1..4))
        .map(|_| {
            let moves: Vec<String> = (0..rng.usize(1..3)).map(|_| pick(rng, moves)).collect();
            pick(rng, guards) + &moves.join(" | ")
        })
        .collect();
    all.push("stay: false".into());
    all.push(pick(rng, ends));
    all.join("; ")
}

fn clauses(rng: &mut Rng, guards: &[&str], moves: &[&str], ends: &[&str]) -> String {
    accepted(rng, |rng| any_clauses(rng, guards, moves, ends))
}

const GUARDS: [&str; 10] = [
    "",
    "",
    "",
    "even: ",
    "odd: ",
    "n % 3 == 1: ",
    "n > 1#: ",
    "else: ",
    "n in {#, 1#..2#}: ",
    "# < n < 3#: ",
];
const ENDS: [&str; 5] = ["end: {}", "end: {}", "end: #", "end: 2#", "end: n >= 0 and n % 1# == 5"];

pub fn subtraction(rng: &mut Rng) -> String {
    let amounts: Vec<String> = (0..rng.usize(1..6)).map(|_| rng.u32(1..15).to_string()).collect();
    format!("take {{{}}}", amounts.join(", "))
}

/// Moves of bounded length, under guards that repeat in the end.
pub fn bounded(rng: &mut Rng) -> String {
    let moves = [
        "n-#",
        "take #, 1#",
        "take 1..#",
        "take 1..n % # + 1",
        "n-k for k in 1..# if (n+k) % 3 != 0",
        "take min(n, #)",
        "max(n-#, #) if n > 6",
        "octal 0.3#3",
    ];
    clauses(rng, &GUARDS, &moves, &ENDS)
        .replace("0.34", "0.30")
        .replace("0.35", "0.31")
        .replace("0.36", "0.32")
}

pub fn descending(rng: &mut Rng) -> String {
    let moves = [
        "n-#",
        "n/(#+1)",
        "take 1..n/#",
        "take squares",
        "take primes",
        "ceil(n/2)..n-#",
        "take 1..n except {#, 1#}",
        "n-d for d in divisors(n)",
        "n-k for k in 1..n/2 if k % # == 0",
        "n/3..n/2",
        "n - max(digits(n))",
        "take digits(n, #+1)",
        "n/p for p in factors(n)",
        "n - sum(factors(n)) | n - len(divisors(n)) | n - min(factors(n+2))",
        "divisors(n-#)",
        "n-k for k in 1..n if prime(k+#) and # not in digits(k)",
        "[] if n % # == 0 and n > 0",
        "isqrt(n)",
        "n-k for k in #..1#",
        "take powers(2)",
        "n - popcount(n)",
        "min(n-1, 2#)",
        "n xor # if n xor 7 < n - 7",
    ];
    clauses(rng, &GUARDS, &moves, &ENDS)
}

/// Rules that the block-wise evaluator can take.
pub fn single_moves(rng: &mut Rng) -> String {
    let moves = [
        "n-1",
        "n-#",
        "n-#0#",
        "n/(#+1)",
        "ceil(n/#)",
        "n % 1#",
        "take n % #, #",
        "(2n+#)/3 if n > 9",
        "n/k for k in 2..1+# if n % k == 0",
        "n-popcount(n)",
        "bitand(n, n-1)",
        "isqrt(n)",
        "min(n-1, #00)",
        "n - abs(n - #00)/7",
        "n >> #",
        "if n % 5 < 2 then n-# else n/3",
        "n - n^2 % #",
        "n*999999 % (n+1)",
        "n-9 ± #",
    ];
    // Rules that begin or end late make the engine hand blocks back and forth.
    let guards =
        [&GUARDS[..], &["n > #00: ", "n > #000: ", "n < #00: ", "n % #00 == 7: "]].concat();
    clauses(rng, &guards, &moves, &[&ENDS[..], &["end: 0 <= n <= #00"]].concat())
}

pub fn octal(rng: &mut Rng, base: u32) -> String {
    let digits: String = (0..rng.usize(1..5)).map(|_| format!("{:X}", rng.u32(..base))).collect();
    format!("octal {}.{digits}; end: {{}}", if rng.u8(..5) == 0 { 4 } else { 0 })
}

pub fn splitting(rng: &mut Rng) -> String {
    let moves = [
        "n-#",
        "split a, b",
        "split a, b if a != b",
        "split a, b, c",
        "split a, b if a % # == 0",
        "octal 0.#7",
        "octal 0.#[#]",
        "octal .9#",
        "[a, n-#-a] for a in 1..n",
        "[n/2, n/3]",
        "[n-#, #]",
        "take 1..n/2",
    ];
    clauses(rng, &GUARDS, &moves, &ENDS).replace("[n-", "[n-7-")
}

/// With `loops`, some moves go up, within a finite board.
pub fn pairs(rng: &mut Rng, loops: bool) -> String {
    let mut moves = vec![
        "(a-#, b)",
        "(a, b-#)",
        "(a-k, b-k) for k in 1..min(a, b)",
        "(a-k, b) for k in 1..a",
        "(a, k) for k in 0..b-1",
        "(a/2, b-1)",
        "(a-k, 2k) for k in 1..min(a, b, 4)",
        "(a-k*b, b) for k in 1..a",
        "(a-2k, b-k) for k in 1..#",
        "(a, b-k) for k in 1..b/2",
    ];
    if loops {
        moves.extend(["(b, a)", "(a+1, b) if a < 6", "((a+b) % 7, a % 5)"]);
    }
    let guards = ["", "", "a > b: ", "(a + b) % 2 == 0: ", "else: "];
    let ends = ["end: {}", "end: 0 <= a == b", "end: (#, #)"];
    accepted(rng, |rng| {
        format!("game g on (a, b) {{ {} }}", any_clauses(rng, &guards, &moves, &ends))
    })
}

/// A finite graph with cycles on the vertices below `size`.
pub fn graph(rng: &mut Rng, size: usize) -> String {
    let mut edges = vec!["(1, 0)".to_owned()];
    for _ in 0..rng.usize(size..3 * size) {
        let from = rng.usize(1..size);
        let to = if rng.u8(..3) == 0 { rng.usize(..size) } else { rng.usize(..from) };
        edges.push(format!("({from}, {to})"));
    }
    format!("edges [{}]", edges.join(", "))
}

/// Rules that go up as well as down, on a finite board.
pub fn loopy(rng: &mut Rng) -> String {
    let moves = [
        "n-#",
        "n/2",
        "n+# if n < 40",
        "(3n+#) % 4#",
        "take 1..#",
        "2n if n < 2#",
        "n ± # if n < 3#",
    ];
    clauses(rng, &GUARDS, &moves, &ENDS)
}
