//! The tuned engines on tables too long for the reference solver. They are compared with plain
//! loops, or with the exact evaluator, which `engines.rs` compares with the reference.

use std::io::Write;

use fastrand::Rng;
use once_cell::sync::Lazy;

use crate::harness::{numbers, results, run, values};
use crate::random;

/// The instruction sets that this processor has.
static LEVELS: Lazy<Vec<&str>> = Lazy::new(|| {
    let available = |level: &&str| {
        let run = run(&[], &format!("set simd {level}; set"));
        if run.status == 0 {
            assert!(run.stdout.contains(level), "{}", run.stdout);
        } else {
            assert!(*level != "portable" && run.stderr.contains("lacks"), "{}", run.stderr);
            // The test runner would hide `eprintln!` in a test that passes.
            _ = writeln!(std::io::stderr(), "skipped {level}: this processor lacks it");
        }
        run.status == 0
    };
    ["portable", "avx2", "avx512"].into_iter().filter(available).collect()
});

/// The values under each instruction set and thread count, which must all be the same.
fn everywhere(game: &str, table: &str) -> Vec<u64> {
    let settings = LEVELS.iter().zip([1, 2, 1]).chain([(&"auto", 5)]);
    let script: String = settings
        .map(|(simd, threads)| {
            format!("set simd {simd}; set threads {threads}; set engine auto\n{game}\n{table}\n")
        })
        .collect();
    let found = results(&script);
    assert!(found.iter().all(|result| result["values"] == found[0]["values"]), "{game}");
    let rows = found[0]["values"].as_array().unwrap();
    if rows[0].is_array() {
        rows.iter().flat_map(numbers).collect()
    } else {
        numbers(&found[0]["values"])
    }
}

/// The same game, kept off every fast path by an `end:` that asks about another game.
fn exactly(game: &str) -> String {
    let position = if game.starts_with("game") { "a" } else { "n" };
    game.replace("end: ", &format!("end: {position} < 0 and loses(nim[{position}]); end:  "))
}

/// The definition of an octal game, as a plain loop.
fn octal_by_hand(digits: &[u32], unequal: bool, length: usize) -> Vec<u64> {
    let (mut g, mut seen): (Vec<usize>, _) = (Vec::new(), vec![usize::MAX; 1 << 12]);
    for n in 0..length {
        for (taken, digit) in digits.iter().enumerate().take(n + 1) {
            let rest = n - taken;
            if digit & 1 != 0 && rest == 0 || digit & 2 != 0 && rest > 0 {
                seen[if rest == 0 { 0 } else { g[rest] }] = n;
            }
            let last = if digit & 4 == 0 { 0 } else { rest.saturating_sub(unequal.into()) / 2 };
            (1..=last).for_each(|part| seen[g[part] ^ g[rest - part]] = n);
        }
        g.push(seen.iter().take_while(|&&stamp| stamp == n).count());
    }
    g.into_iter().map(|value| value as u64).collect()
}

fn octal_agrees(code: &str, length: usize) {
    let digits: Vec<u32> = code.chars().filter_map(|c| c.to_digit(8)).collect();
    assert!(
        everywhere(&format!("octal {code}; end: {{}}"), &format!("sg 0..{}", length - 1))
            == octal_by_hand(&digits, false, length),
        "{code}"
    );
}

#[test]
fn sparse_space_through_changes_of_mask_and_parity() {
    for code in ["0.16", "0.56", "0.127", "0.354", "0.6", "0.106"] {
        octal_agrees(code, 40_000);
    }
}

#[test]
fn the_dense_path_outgrows_a_byte() {
    octal_agrees("0.007", 20_000);
    assert!(values("octal 0.007; sg 0..20000").into_iter().max() > Some(255));
}

#[test]
fn the_dense_path_with_several_amounts_and_over_a_thousand_values() {
    octal_agrees("0.414", 20_000);
    assert!(values("octal 0.414; sg 0..19999").into_iter().max() > Some(1024));
}

#[test]
fn random_octal_codes() {
    let mut rng = Rng::with_seed(11);
    for _ in 0..60 {
        octal_agrees(&random::octal(&mut rng, 8)["octal ".len()..].replace("; end: {}", ""), 4000);
    }
}

#[test]
fn unequal_splits() {
    assert!(everywhere("use grundy", "sg 0..59999") == octal_by_hand(&[4], true, 60_000));
}

#[test]
fn subtraction_sets_of_every_width() {
    let mut rng = Rng::with_seed(12);
    for size in [2, 10, 60, 200, 500, 1500] {
        let amounts: Vec<String> =
            (0..size).map(|_| rng.u32(1..3 * size / 2 + 40).to_string()).collect();
        for play in ["", "misere"] {
            let (game, table) = (
                format!("take {{{}}}; end: {{}}", amounts.join(", ")),
                format!("{play} sg 0..4000"),
            );
            assert!(
                everywhere(&game, &table) == values(&format!("{}\n{table}", exactly(&game))),
                "{game}"
            );
        }
    }
}

#[test]
fn subtraction_sets_that_reach_past_a_run() {
    let mut rng = Rng::with_seed(15);
    // The largest values pass 64, 256 and 512.
    for (size, top, least) in [(300, 9000, 64), (2500, 7000, 256), (5000, 7000, 512)] {
        let mut amounts: Vec<usize> = (0..size).map(|_| rng.usize(1..top)).collect();
        amounts.sort();
        let mut by_hand: Vec<u64> = Vec::new();
        let mut seen = vec![usize::MAX; size + 1];
        for n in 0..14_000 {
            amounts.iter().take_while(|&&a| a <= n).for_each(|a| seen[by_hand[n - a] as usize] = n);
            by_hand.push(seen.iter().take_while(|&&stamp| stamp == n).count() as u64);
        }
        assert!(by_hand.iter().any(|&value| value > least), "{size}");
        let game = format!("take {amounts:?}; end: {{}}");
        assert!(everywhere(&game, "sg 0..13999") == by_hand, "{size}");
    }
}

#[test]
fn sieved_outcomes_match_the_values() {
    for (set, last) in [
        ("primes", 40_000),
        ("squares", 300_000),
        ("triangulars except 1", 300_000),
        ("{squares except {1, 4}, 7}", 300_000),
    ] {
        for play in ["", "misere"] {
            // So little effort leaves the outcomes to the sieve; the values then get a table.
            let found = results(&format!(
                "take {set}; end: {{}}; set effort 0.01; {play} outcome 0..{last}; set effort 1; {play} sg 0..{last}"
            ));
            assert_eq!(
                [&found[0]["via"][0], &found[1]["via"][0]],
                ["sieve", "table"],
                "{play} {set}"
            );
            let lost = |result: &crate::harness::Value| -> Vec<bool> {
                result["values"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|term| term == "P" || term == 0)
                    .collect()
            };
            assert!(lost(&found[0]) == lost(&found[1]), "{play} {set}");
        }
    }
}

/// So few amounts make a table that is never worth a sieve.
#[test]
fn tables_of_sparse_endless_sets_match_a_plain_loop() {
    let cubes = Vec::from_iter((1..40).map(|k| k * k * k));
    let powers = Vec::from_iter((0..11).map(|k| 3_usize.pow(k)));
    for (set, amounts) in [("cubes", cubes), ("powers(3)", powers)] {
        let mut by_hand: Vec<u64> = Vec::new();
        for n in 0..50_000 {
            let seen = amounts
                .iter()
                .filter(|&&a| a <= n)
                .fold(0_u64, |seen, a| seen | 1 << by_hand[n - a]);
            by_hand.push(seen.trailing_ones().into());
        }
        let found = results(&format!("take {set}; sg 0..49999"));
        assert_eq!(found[0]["via"][0], "table", "{set}");
        assert!(numbers(&found[0]["values"]) == by_hand, "{set}");
    }
}

#[test]
fn blocks_and_words_match_the_exact_evaluator() {
    let mut rng = Rng::with_seed(13);
    for round in 0..120 {
        let game = if round % 2 == 0 {
            random::single_moves(&mut rng)
        } else {
            random::descending(&mut rng)
        };
        let table = format!(
            "{} sg 0..{}",
            if round % 3 == 0 { "misere" } else { "" },
            if round % 2 == 0 { 4000 } else { 500 }
        );
        assert!(
            everywhere(&game, &table) == values(&format!("{}\n{table}", exactly(&game))),
            "{game}"
        );
    }
}

#[test]
fn blocks_that_threads_share_match_a_plain_loop() {
    let mut by_hand = vec![0_u64];
    for n in 1..200_000 {
        let options = [(true, n - 1), (n % 2 == 0, n / 2), (n % 3 == 0, n / 3)];
        let seen = options
            .iter()
            .filter(|(applies, _)| *applies)
            .fold(0_u64, |seen, (_, to)| seen | 1 << by_hand[*to]);
        by_hand.push(seen.trailing_ones().into());
    }
    assert!(everywhere("n-1; even: n/2; n%3==0: n/3", "sg 0..199999") == by_hand);
}

#[test]
fn values_that_first_appear_inside_a_block() {
    for game in
        ["take 1..3; end: n <= 1000", "n > 600: take 1..4; end: {}", "n > 1000: n-1; n/2; end: {}"]
    {
        assert!(
            everywhere(game, "sg 0..2026") == values(&format!("{}\nsg 0..2026", exactly(game)))
        );
    }
}

#[test]
fn functions_in_rules_match_the_exact_evaluator() {
    let mut rng = Rng::with_seed(16);
    for _ in 0..20 {
        let [a, b, c] = [0; 3].map(|_| rng.u32(2..9));
        let game = format!(
            "let step(x, y) = if x % {a} == 0 then x/y else x - y; let rare(y, x) = x % {b} < y\n\
             step(n, {c}) | n - 1; rare({a}, n): step(n - 1, k) for k in 2..{b}; end: {{}}"
        );
        assert!(
            everywhere(&game, "sg 0..3000") == values(&format!("{}\nsg 0..3000", exactly(&game))),
            "{game}"
        );
    }
}

#[test]
fn grids_match_the_search() {
    let mut rng = Rng::with_seed(14);
    for _ in 0..40 {
        let game = random::pairs(&mut rng, false);
        assert!(
            everywhere(&game, "sg 0..40, 0..90") == everywhere(&exactly(&game), "sg 0..40, 0..90"),
            "{game}"
        );
    }
}
