//! Input with one natural reading gets it, and input with two gets an error that spells each.

use crate::engines::agree;
use crate::harness::{Run, error, expect, json, results, run_in};
use crate::random::pick;

#[test]
fn a_pass_that_is_written_is_a_move() {
    for (game, outcomes) in [
        ("edges [(1, 1), (1, 2), (2, 3)]", "PDNP"),
        ("n > 0: n-1 | n", "PNDD"),
        ("n > 0: {n-1, n}", "PNDD"),
        ("n > 0: n-1..n", "PNDD"),
        ("end: 0; take 0, 1", "PNDD"),
        ("end: 0; {0, 1}", "PNDD"),
        ("game g on x { x > 0: x-1 | if x == 2 then x else x-1 }", "PNDD"),
        ("end: 0; 0..n except {n}", "PNNN"),
        ("end: {}; n/2", "PNPP"),
        ("let k = 0; take k, 1", "PNPN"),
    ] {
        let letters: Vec<_> = outcomes.chars().map(String::from).collect();
        expect(&format!("{game}\noutcome 0..3"), json!([{"values": letters}]));
    }
    expect(
        "game g on (a, b) { a > 0: (a-1, b) | (a, b) }; outcome (2, 5)",
        json!([{"values": ["D"]}]),
    );
}

#[test]
fn passes_agree_with_the_reference() {
    agree(13, 60, |rng| {
        let pass = pick(rng, &["n % 1# == 1: n", "n > #: take 0..#", "n in {#, 1#}: n-#..n"]);
        (
            format!("stay: true; end: 0; take #, #; {pass}")
                .replacen('#', "2", 1)
                .replacen('#', "3", 1),
            "sg 0..25; misere sg 0..25; outcome [7, 12]; solve 19".into(),
        )
    });
}

#[test]
fn rules_with_two_readings_are_refused_with_both() {
    for (script, offers) in [
        ("end: n <= 0; n-2 | n-3; outcome 0..6", &["max(0, n-2)", "take 2"][..]),
        ("end: n < 1; n-3..n-1; sg 0..9999", &["max(0, n-"]),
        ("end: n <= 0; n > 2000: n-3000; take 1; sg 0..9999", &["max(0, n-3000)"]),
        ("game g on (a, b) { end: a <= 0; (a-2, b) }; sg 0..5, 0..5", &["max(0, a-2)", "a >= 2"]),
        ("take k for k in 1..n if k < n/2; moves 7", &["2k < n", "k < n//2"]),
        ("take k for k in 1..n if n/3 > k; sg 0..99", &["n > 3k", "n//3 > k"]),
        ("take k for k in 1..n if 1 <= k < n/2 + 1; moves 7", &["//"]),
        ("let ok(k, n) = k >= n/2; take k for k in 1..n if ok(k, n); moves 7", &["2k >= n"]),
        ("take 1..n*(2/3)", &["n*2/3"]),
        ("take 1..2/3*n", &["2*n/3"]),
        ("take 1..n/(3/2)", &["n*2/3"]),
        ("take 1..n^(1/2)", &["iroot(n, 2)"]),
        ("n-1..n-3", &["n-3..n-1"]),
        ("take 3..1", &["1..3"]),
        ("game g(k) { take k+2..k }", &["k..k+2"]),
        ("n-k for k in 2n+1..n", &["n..2n+1"]),
        ("even: {1, 2}; odd: n-1", &["take {1, 2}", "1 | 2"]),
        ("game g(k) { {1, k} }; use g(3)", &["take {1, k}", "1 | k"]),
        ("end: n >= 29; {+1, 4}", &["take"]),
        ("take +1", &["without `take`"]),
        ("take 1-3", &["1..3"]),
        ("take 1 | 2", &["take 1, 2", "[2]"]),
        ("use nim; print sg(3)^sg(5)", &["xor"]),
        ("let n = 7; n-1; even: n/2", &["print n-1", "game"]),
        ("even: n/2; odd: 3n+1; prime(n): 2n", &["end: 1", "end: {}"]),
        ("use nim; solve [1,000, 2,000]", &["1000", "1, 0"]),
        ("use nim; solve [1,500, 2,500]", &["1500", "1, 500"]),
        ("take 1..1,500", &["1500"]),
    ] {
        let message = error(script);
        assert!(offers.iter().all(|offer| message.contains(offer)), "{script}\n{message}");
    }
}

#[test]
fn rules_with_one_reading_get_it() {
    for (script, options) in [
        ("take k for k in 1..n if k <= n/2; moves 7", json!([[4], [5], [6]])),
        ("take k for k in 1..n if k < n//2; moves 7", json!([[5], [6]])),
        ("take k for k in 1..n if k < n/2; moves 6", json!([[4], [5]])),
        ("take k for k in 1..n if k < floor(n/2); moves 7", json!([[5], [6]])),
        ("end: n >= 29; {+1, +4}; moves 7", json!([[8], [11]])),
        ("end: n >= 29; even: +1 | -2; odd: +1..3; moves 7", json!([[8], [9], [10]])),
        ("end: n <= 0; take 2, 3; moves 1", json!([])),
        ("let k = 0; take 1..k; moves 5", json!([])),
        ("use nim; moves [100,200,0]; take 1..n*(4/2); moves 2", json!([[0], [1]])),
        ("even: n/2; odd: 3n-1 | 3n+1; moves 1", json!([])),
        ("n < 2025: n+1 | 2n; n < 2025 and even(n): n/2; moves 1", json!([[2]])),
        ("n != 5000: n+1; even and n != 5000: n/2; moves 1", json!([[2]])),
    ] {
        assert_eq!(results(script).last().unwrap()["options"], options, "{script}");
    }
    expect(
        "let n = 7; take 1..3; n % 4; sg 6; print 3 < 7/2",
        json!([{"value": 3}, {"values": [2]}, {"value": false}]),
    );
}

fn with_data(name: &str, text: &str, script: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    run_in(folder.path(), &["-e", &script.replace("FILE", name)], b"")
}

#[test]
fn a_title_a_heading_and_empty_rows_change_nothing() {
    for separator in [",", ";", "\t", " ", ", "] {
        for text in [
            "3|4\n15|2",
            "a|b\n3|4\n\n15|2\n",
            "Heaps for day 2|\r\n|\r\na|b\r\n3|4\r\n|\r\n15|2\r\n",
            "My heaps\n\"3\"|\"4\"\n15|2|",
        ] {
            let run = with_data("h.csv", &text.replace('|', separator), "print lines(\"FILE\")");
            assert_eq!(run.stdout, "[[3, 4], [15, 2]]\n", "{text:?} {separator:?} {}", run.stderr);
        }
    }
}

#[test]
fn no_row_is_lost_or_misread() {
    for (name, text, line) in [
        ("h.csv", "3;4\n1,5;2", 2),
        ("h.csv", "a,b\n,2\n2,3", 2),
        ("h.csv", "a,b\n1,2\n3,", 3),
        ("h.csv", "1,,2", 1),
        ("h.csv", "heap\nNaN\n14", 2),
        ("h.txt", "3\n#ЗНАЧ!\n5", 2),
        ("h.txt", "#NV\n5", 1),
        ("h.csv", "3\n# four\n5", 2),
        ("h.csv", "heap\n1,5\n2,5", 2),
        ("h.txt", "n 3 4 5\n6", 1),
        ("h.csv", "1E+18\n5", 1),
    ] {
        let run = with_data(name, text, "print read(\"FILE\")");
        assert!(
            run.status == 2 && run.stderr.contains(&format!("{name}:{line}:")),
            "{text:?}\n{}",
            run.stderr
        );
    }
}

#[test]
fn a_graph_keeps_every_line() {
    let outcomes =
        |text: &str| with_data("g.csv", text, "edges \"FILE\"; print [loses(v) for v in 0..3]");
    for text in [
        "from,to\n3,2\n2,1\n1,0",
        "label,to,from\nx,2,3\ny,1,2\nz,0,1",
        ",from,to\n0,3,2\n1,2,1\n2,1,0",
        "1 0\n3 2\n2 1",
    ] {
        assert_eq!(outcomes(text).ok().stdout, "[true, false, true, false]\n", "{text}");
    }
    for text in ["3 2\n2 1\n1 0", "3 3\n2 1\n1 0", "3\n2 1\n1 0"] {
        assert!(outcomes(text).stderr.contains("lines(\"g.csv\")[1..2]"), "{text}");
    }
    assert!(outcomes("").stderr.contains("no edges"));
}

#[test]
fn every_note_reaches_json() {
    let found = results("even: n/2; odd: 3n-1 | 3n+1\nsg 7");
    assert!(found[0]["notes"].to_string().contains("play ends at 1"));
}
