//! Answers at contest limits: input files, fitted formulas, stretches, runs and whole graphs.

use fastrand::Rng;
use serde_json::json;

use crate::engines::agree;
use crate::harness::{expect, results, run_in, values};

fn with_file(text: &[u8], script: &str) -> crate::harness::Run {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in.txt"), text).unwrap();
    let script = format!("input from \"in.txt\"\n{script}");
    run_in(folder.path(), &["--format", "json", "-e", &script], b"")
}

#[test]
fn input_reads_tokens_however_they_are_laid_out() {
    let script = "input who, k, e[k][2], string row\nprint who, e, row";
    for text in ["ANN 2\n1 2\n-3 4\n0110\n", "\u{FEFF}ANN\r\n2\t1 2 -3\r\n\r\n4 0110"] {
        let printed = with_file(text.as_bytes(), script).ok().results();
        assert_eq!(printed[0]["value"], json!(["ANN", [[1, 2], [-3, 4]], "0110"]));
    }
    let tests = "use nim; input t\nfor test in 1..t { input k, a[k]; sg a }";
    let found = with_file(b"2\n2\n1 2\n1\n9\n", tests).ok().results();
    assert_eq!([&found[0]["values"], &found[1]["values"]], [&json!([3]), &json!([9])]);
    let short = with_file(b"4\n1 2 3\n", "input k, a[k]");
    assert!(
        short.status == 2 && short.stderr.contains("in.txt ends at line 2"),
        "{}",
        short.stderr
    );
}

#[test]
fn a_share_of_the_heap_is_proved_and_agrees_with_the_table() {
    for rules in ["take 1..n/2", "take 1..n/7", "ceil(n/2)..n-1", "take 1..(n+3)/5"] {
        let found = results(&format!("{rules}\nguess\nset engine reference\nsg 0..300"));
        assert_eq!(found[0]["status"], "proved", "{rules}");
        let formula = found[0]["formula"].as_str().unwrap();
        assert_eq!(
            results(&format!("{formula}print [g(n) for n in 0..300]"))[0]["value"],
            found[1]["values"]
        );
    }
    expect("use strange(100000); sg 999999999", json!([{"values": [2177], "status": "proved"}]));
    let broken = results("set effort 0.1; take 1..(if n == 10^9 then 1 else n/2); sg 10^9");
    assert_eq!(broken[0]["status"], "unknown");
}

#[test]
fn ranges_whose_ends_jump_agree_with_the_reference() {
    agree(40, 60, |rng| {
        let (a, b) = (rng.u32(2..50), rng.u32(2..90));
        (format!("n > 0: take 1..n*n*{a} % {b} + 1 | n*{b} % (n/2 + 1)..n/2"), "sg 0..400".into())
    });
}

#[test]
fn stretches_agree_with_the_reference() {
    let mut rng = Rng::with_seed(41);
    for _ in 0..12 {
        let (a, b) = (rng.u32(2..6), rng.u32(3..9));
        let rules = [
            format!("n/{a} | n/{b}"),
            format!("n > {b}: isqrt(n)..isqrt(n) + {a}; n > 1000: n/{b}"),
            format!("n > 1: iroot(n-1, {b})+1..isqrt(n)"),
        ];
        let (rules, play) = (&rules[rng.usize(..3)], ["", "misere "][rng.usize(..2)]);
        let heap = rng.u32(1 << 27..1 << 28);
        let far = results(&format!("{rules}\n{play}sg {heap}"));
        assert_eq!(far[0]["via"], json!(["stretches"]), "{rules}");
        let plain = values(&format!("set engine reference\n{rules}\n{play}sg {heap}"));
        assert_eq!(far[0]["values"], json!(plain), "{rules} at {heap}");
    }
}

#[test]
fn a_climb_agrees_with_a_recursion() {
    let mut rng = Rng::with_seed(42);
    for _ in 0..12 {
        let (bound, step, factor) = (rng.usize(70_000..90_000), rng.usize(2..5), rng.usize(2..4));
        let (guarded, misere) = (rng.bool(), rng.bool());
        let mut table = vec![u64::from(misere); 4 * bound];
        for n in (0..bound).rev() {
            let leaps = n > 0 && (!guarded || factor * n <= bound);
            let options = [Some(n + 1), Some(n + step), leaps.then_some(factor * n)];
            table[n] = (0..)
                .find(|&value| options.iter().flatten().all(|&to| table[to] != value))
                .unwrap();
        }
        let guard = if guarded { format!(" if {factor}n <= {bound}") } else { String::new() };
        let play = if misere { "misere" } else { "" };
        let found = results(&format!(
            "stay: false; end: n >= {bound}; n+1 | n+{step} | {factor}n{guard}\n{play} sg 0..{bound}"
        ));
        assert_eq!(found[0]["via"], json!(["climb"]));
        assert!(
            found[0]["values"] == json!(table[..=bound]),
            "{bound} {step} {factor} {guard} {play}"
        );
    }
}

/// Applies the definitions until nothing changes. What stays open is a draw.
fn by_definition(options: &[Vec<usize>], misere: bool) -> Vec<&'static str> {
    let (mut outcomes, mut changed) = (vec!["D"; options.len()], true);
    while std::mem::take(&mut changed) {
        for (at, own) in options.iter().enumerate() {
            let outcome = match own.iter().map(|&to| outcomes[to]) {
                _ if own.is_empty() && misere => "N",
                next if next.clone().any(|next| next == "P") => "N",
                mut next => {
                    if next.all(|next| next == "N") {
                        "P"
                    } else {
                        "D"
                    }
                }
            };
            changed |= std::mem::replace(&mut outcomes[at], outcome) != outcome;
        }
    }
    outcomes
}

#[test]
fn whole_graphs_agree_with_the_definition() {
    let mut rng = Rng::with_seed(43);
    for round in 0..8 {
        let (a, b, play) = (rng.usize(2..90), rng.usize(2..90), ["", "misere"][round % 2]);
        let sparse = |v: usize| {
            (1..=v % 4)
                .map(|k| (v * a * k + b * k) % 7001)
                .filter(|_| !v.is_multiple_of(97))
                .collect()
        };
        let dense = |v: usize| match v {
            0 => Vec::new(),
            _ if v % 2 == 1 => (1..=520).map(|k| (v + 2 * k - 1) % 1200).collect(),
            _ => vec![(v + 1) % 1200, (v * a + b) % 1200],
        };
        let (rules, options): (_, Vec<Vec<usize>>) = if round < 4 {
            let edges =
                format!("let E = [(v, (v*{a}*k + {b}k) % 7001) for v in 0..7000, k in 1..v%4]");
            (format!("{edges}\nend: n % 97 == 0; edges E"), (0..7001).map(sparse).collect())
        } else {
            let moves = format!(
                "odd: (n + 2k - 1) % 1200 for k in 1..520; even: (n+1) % 1200 | (n*{a} + {b}) % 1200"
            );
            let moved = |v: usize| dense(v).into_iter().filter(|&to: &usize| to != v).collect();
            (format!("stay: false; end: 0; {moves}"), (0..1200).map(moved).collect())
        };
        let found = results(&format!(
            "{rules}\n{play} outcome 601\n{play} outcome 0..{}",
            options.len() - 1
        ));
        assert_eq!(found[0]["via"], json!([if round < 4 { "retrograde" } else { "search" }]));
        assert!(
            found[1]["values"] == json!(by_definition(&options, round % 2 == 1)),
            "{rules} {play}"
        );
    }
}

#[test]
fn runs_copies_and_counts_need_no_list() {
    expect(
        "use nim\nprint sg([x for x in 5..10^17 + 2])\nprint count(x for x in 1..2^30 if loses([x, 2x, 3x]))",
        json!([{"value": "100000000000000007"}, {"value": 2178309, "status": "proved"}]),
    );
    expect(
        "print count(x % 3 == 1 for x in 0..3*10^12)",
        json!([{"value": 1_000_000_000_000_u64}]),
    );
    let game =
        |copies: &str| format!("n-1 | [n/2 for i in 1..{copies}] if even(n)\nsg 0..200\nsg 10^18");
    for (many, few) in [("999999999", "3"), ("10^9", "2")] {
        let (many, few) = (results(&game(many)), results(&game(few)));
        assert_eq!(
            [&many[0]["values"], &many[1]["values"]],
            [&few[0]["values"], &few[1]["values"]]
        );
    }
    expect(
        "sg [strange(k)[100] for k in 1..2]; sg strange(1)[100] + strange(2)[100]",
        json!([{"values": [86]}, {"values": [86]}]),
    );
}

#[test]
fn a_fitted_formula_is_checked_and_says_how() {
    let found = results("game g(k) { take 1, 2, k }\nsg g(3*10^8)[6*10^8 + 1]");
    assert_eq!((&found[0]["values"], &found[0]["status"]), (&json!([3]), &json!("checked")));
    assert_eq!(found[0]["via"], json!(["parameters"]));
    assert!(found[0]["checked_on"].as_u64().unwrap() > 2000, "{}", found[0]);
    let late =
        results("set effort 0.1; game g(k) { take 1..k; k > 10^6: take k+1 }\nsg g(10^9)[10^18]");
    assert_eq!((&late[0]["values"], &late[0]["status"]), (&json!([null]), &json!("unknown")));
}

#[test]
fn proofs_reach_growing_values_pairs_and_rows() {
    expect("use mock_turtles; guess", json!([{"status": "proved"}]));
    let king = "game g on (a, b) { (a-1, b) | (a, b-1) | (a-1, b-1) }";
    expect(
        &format!("{king}; guess outcome; prove loses((2a, 2b)) for a, b"),
        json!([{"status": "proved"}, {"holds": true, "status": "proved"}]),
    );
    let row = |claim: &str| {
        crate::harness::run(&["--format", "json"], &format!("use wythoff; prove {claim} for b"))
            .results()
            .remove(0)
    };
    assert_eq!(row("sg((1, b+3)) == sg((1, b)) + 3")["status"], "proved");
    assert_eq!(row("b < 10^9 or sg((b+3, 2)) == sg((b, 2)) + 4")["holds"], false);
}

/// Each rule changes one far position, which no table shows.
#[test]
fn one_far_change_spoils_those_proofs() {
    for (rules, question) in [
        ("[] | 0..n-1 | [a, b] for a in 0..n-1, b in 0..a-1 if n != 10^9", "guess"),
        (
            "game g on (a, b) { (a-1, b) | (a, b-1) | (a-1, b-1) | (0, 0) if a == 10^9 and b == 2 }",
            "guess outcome",
        ),
        (
            "game g on (a, b) { (a-1, b) | (a, b-1) | (a-1, b-1) | (a+1, b) if a == 10^9 }",
            "guess outcome",
        ),
        (
            "game g on (a, b) { end: a == 0 and b == 10^9; (k, b) for k in 0..a-1 | (a, k) for k in 0..b-1 }",
            "prove sg((1, b+2)) == sg((1, b)) + 2 for b",
        ),
    ] {
        let found = crate::harness::run(
            &["--format", "json"],
            &format!("set effort 0.2\n{rules}\n{question}"),
        )
        .results();
        assert_ne!(found[0]["status"], "proved", "{rules}");
    }
}
