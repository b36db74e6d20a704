//! What is `computed` is right, and what rests on a pattern says so however it was reached.

use fastrand::Rng;

use crate::engines::agree;
use crate::harness::{error, expect, json, results, run, values};
use crate::random::pick;

#[test]
fn min_and_max_near_the_ends_of_a_word() {
    assert_eq!(
        values("end: {}; n - (min(n + (2^63-3), 2^63-1) - (2^63-3))\nsg 0..9"),
        [0, 1, 1, 0, 0, 1, 1, 0, 0, 1]
    );
    agree(40, 150, |rng: &mut Rng| {
        let edge =
            pick(rng, &["(2^63-#)", "(#-2^63)", "(2^62-#)", "(2^31-#)", "(2^32-#)", "(-2^63)"]);
        let amount = pick(
            rng,
            &[
                "min(n + E, E + #) - E",
                "E - max(E - n, E - #)",
                "max(n + E, E + #) - E - n + #",
                "abs(min(E - n, E - #) - E) % #",
                "if n + E > E + # then 1 else #",
            ],
        );
        (format!("stay: false; end: {{}}; n - ({})", amount.replace('E', &edge)), "sg 0..20".into())
    });
}

#[test]
fn an_end_names_positions_of_any_kind() {
    let moves = "put(a, i, a[i]-1) for i in indices(a)";
    expect(
        &format!(
            "game g on multiset a {{ end: [2, 1]; {moves} }}; outcome [2, 1]
game g on list a {{ end: [[2, 1], [1]]; {moves} }}; outcome {{[1], [1, 2], [2, 1]}}"
        ),
        json!([{"values": ["P"]}, {"values": ["P", "N", "P"]}]),
    );
    assert!(
        error(&format!("game g on multiset a {{ end: a == [2, 1]; {moves} }}")).contains("[1, 2]")
    );
    assert!(
        error(&format!("game g on list a {{ end: \"ab\"; {moves} }}; sg [1]")).contains("list")
    );
}

#[test]
fn a_pattern_is_in_a_board_where_replace_would_match_it() {
    expect(
        r#"print "X/X/X" in "X../X../X..", "X/X/X" in "X../X../.X.", "X?/?X" in "X./.X", "./." in "X./.X""#,
        json!([{"value": [true, false, true, false]}]),
    );
}

/// A game whose far values are only checked.
const CHECKED: &str = "game h { n-d for d in divisors(n) if d < n }\n";

#[test]
fn checked_stays_checked() {
    for (rules, question) in [
        ("game s on string w { [] if sg(h[10^18]) == 18 }", "outcome \"a\""),
        (
            "let E = [(v, v-1) for v in 1..5000]\ngame g { end: n > 4000 and n == 4501 + sg(h[10^18]); edges E }",
            "outcome 4600",
        ),
        ("game g { take 1; n == 3: take sg(h[10^18 + n + 1]) }", "misere outcome [4, 5]"),
        ("game g(k) { take 1..k }\nuse g(sg(h[10^18]))", "sg 40"),
    ] {
        let found = results(&format!("{CHECKED}{rules}\n{question}\n{question}\nsg nim[1]"));
        let statuses: Vec<_> = found.iter().map(|result| &result["status"]).collect();
        assert_eq!(statuses, ["checked", "checked", "computed"], "{rules}");
    }
}

#[test]
fn a_game_that_is_asked_about_by_its_own_parameter_is_no_panic() {
    let found = run(
        &["--format", "json"],
        "game h(p) { n == 0: p }\ngame g { end: {}; n > 0: h(g[n-1])[0] }\nsg 1",
    );
    assert!([json!([0]), json!([null])].contains(&found.ok().results()[0]["values"]));
}
