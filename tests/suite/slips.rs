//! Rules that would be another game than the one that was meant are errors.

use crate::engines::agree;
use crate::harness::{error, expect, json, matches, project, run_in, values};
use crate::random;

#[test]
fn a_move_that_changes_nothing_needs_a_word() {
    let fill = |stay: &str| {
        format!(
            r#"game g on string s {{ {stay} end: "0" not in s or "1" not in s; replace "?" with "0" | replace "?" with "1" }}; outcome "0011""#
        )
    };
    expect(&fill("stay: true;"), json!([{"values": ["D"]}]));
    expect(&fill("stay: false;"), json!([{"values": ["P"]}]));
    for script in [
        &fill(""),
        "n-d for d in digits(n)\nsg 10",
        "end: n >= 9; n+1 | 2n\nsg 0",
        "game g on (a, b) { (a/2, b) | (a, b-1) }; sg 0..40, 0..40",
        "game g on list a { b for b in choices([{x, x-1} for x in a]) }; outcome [10^9] * 100",
        "left: n/2 | n-n%3; right: n-1\nvalue 3",
    ] {
        let message = error(script);
        assert!(message.contains("stay: true") && message.contains("stay: false"), "{message}");
    }
}

#[test]
fn no_word_is_needed_where_play_is_over_or_a_pass_is_written() {
    assert_eq!(values("n-1 | n/2\nsg 0..5"), [0, 1, 0, 2, 1, 2]);
    expect("end: 0; n-1 | n\noutcome 0..2", json!([{"values": ["P", "N", "D"]}]));
}

#[test]
fn staying_as_a_move_agrees_with_the_reference() {
    agree(41, 80, |rng| {
        let (game, table) = match rng.bool() {
            true => (random::descending(rng), "0..30"),
            false => (random::pairs(rng, false), "0..6, 0..6"),
        };
        (game.replace("stay: false", "stay: true"), format!("sg {table}; misere outcome {table}"))
    });
}

#[test]
fn a_clause_that_never_applies() {
    for (rules, words) in [
        ("end: n >= 43; won: n > 72; n+1 | 2n | 3n", "`won:` never applies"),
        ("end: 1; even: n/2; else: n-2; n%3 == 0: n/3; else: n-3", "second `else`"),
        ("even: n/2; odd: n-1; else: n-2", "`else` never applies"),
        ("n%3 == 0: n-1; n%3 != 0: n-2; else: n-3", "`else` never applies"),
        ("end: n < 10; n == 4: n-2; n-1", "never applies"),
    ] {
        assert!(error(rules).contains(words), "{rules}");
    }
    // With other parameters, or with the switch on, these clauses apply.
    assert_eq!(values("game g(k) { take 1; k > 5: take 2 }; use g(1); sg 0..3"), [0, 1, 0, 1]);
    assert_eq!(values("take 1; false: take 2\nsg 0..3"), [0, 1, 0, 1]);
}

#[test]
fn a_target_that_is_always_negative() {
    for rules in [
        "game c on (list a, d) { len(a) > 0: (remove(a, 0), -(d + a[0])) }",
        "game c on (a, turn) { (a-1, -turn) }",
        "game c on list a { put(a, i, -1) for i in indices(a) }",
    ] {
        assert!(error(rules).contains("negative"), "{rules}");
    }
}

#[test]
fn an_end_apart_from_its_moves() {
    assert!(error("n+1 | 2n; print 1; end: n >= 29; outcome 14").contains("no moves"));
}

#[test]
fn a_pair_in_a_game_on_one_heap_leads_to_on() {
    assert!(error("end: n >= 77; n+1 | 2n\nsolve (7, 31)").contains("on (a, b)"));
}

#[test]
fn a_file_of_format_1_keeps_its_games_through_another_save() {
    let folder = tempfile::tempdir().unwrap();
    let stored = project("tests/stored/stays.gdl");
    let question = r#"print sg(20), sg(21), outcome(fill["0011"]), sg(climb[0]), sg(dominoes[start]), half, far"#;
    let answer = json!([{"value": [0, 2, "P", 1, 0, "^", "222222222222222222"]}]);
    let ask = |file: &str, script: &str| {
        run_in(folder.path(), &["--format", "json", file, "-e", script], b"")
    };
    matches(
        &ask(stored.to_str().unwrap(), &format!("{question}; save \"again.gdl\"")).ok().results(),
        answer.clone(),
    );
    matches(&ask("again.gdl", question).ok().results(), answer);
    assert!(ask("again.gdl", "sg twice[8]").stderr.contains("second `else`"));
}

#[test]
fn a_file_of_format_2_is_read_as_it_stands() {
    let ask = |script| {
        run_in(&project("tests/stored"), &["--format", "json", "format-2.gdl", "-e", script], b"")
    };
    matches(
        &ask("outcome passing[10]; outcome 10").ok().results(),
        json!([{"values": ["D"]}, {"values": ["P"]}]),
    );
    assert!(ask("sg unsaid[10]").stderr.contains("stay: true"));
}
