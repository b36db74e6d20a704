//! Lists, strings, boards and graphs; moves into other games; and what the solver infers.

use fastrand::Rng;
use serde_json::json;

use crate::engines::agree;
use crate::harness::{error, expect, results, run, text};

const FLIP: &str = "game flip on string s { replace \"++\" with \"--\" }\n";

fn cells(rng: &mut Rng, rows: usize, columns: usize, symbols: &str) -> String {
    let mut row =
        || (0..columns).map(|_| rng.choice(symbols.chars().collect::<Vec<_>>()).unwrap()).collect();
    format!("\"{}\"", (0..rows).map(|_| row()).collect::<Vec<String>>().join("/"))
}

/// Most of these only use cells up. Some write through `?`, read across a cell, revive cells, lack
/// symmetry, or look at the whole position.
fn replacing(rng: &mut Rng, on_board: bool, tame: bool) -> String {
    let rule = |rng: &mut Rng| {
        let (rows, columns) = (if on_board { rng.usize(1..=2) } else { 1 }, rng.usize(1..=3));
        let reads = rng.choice(["...?", "...?", "..o?"]).unwrap();
        let writes = if tame { "##?" } else { rng.choice(["##?", "#.?", "#o?"]).unwrap() };
        let (from, to) = (cells(rng, rows, columns, reads), cells(rng, rows, columns, writes));
        format!("replace {from} with {to}{}", if rng.bool() { " any way" } else { "" })
    };
    let rules: Vec<_> = (0..rng.usize(1..=2)).map(|_| rule(rng)).collect();
    let whole = ["", "", "", "end: p[0] == \"#\"; ", "won: \"##\" in p; ", "p[-1] != \"#\": "];
    let whole = if tame { "" } else { rng.choice(whole).unwrap() };
    format!(
        "game g on {} p {{ stay: false; {whole}{} }}",
        if on_board { "board" } else { "string" },
        rules.join(" | ")
    )
}

fn in_both_plays(positions: [String; 3]) -> String {
    let [a, b, c] = positions;
    format!(
        "outcome {a}\nsg {a}\nsolve {b}\nmisere sg {a}\nmisere solve {b}\nremoteness {b}\nsg [{c}, {c}]\n"
    )
}

#[test]
fn inferred_parts_and_symmetry_agree_with_the_reference() {
    agree(20, 250, |rng| {
        let positions =
            [(3, 3), (2, 4), (1, 3)].map(|(rows, columns)| cells(rng, rows, columns, "......o#"));
        (replacing(rng, true, true), in_both_plays(positions))
    });
    agree(21, 150, |rng| {
        (
            replacing(rng, false, true),
            in_both_plays([10, 8, 4].map(|length| cells(rng, 1, length, ".....o#"))),
        )
    });
}

#[test]
fn rules_that_revive_cells_or_see_the_whole_position_agree_with_the_reference() {
    agree(22, 150, |rng| {
        let (on_board, sizes) = if rng.bool() {
            (true, [(2, 3), (2, 2), (1, 2)])
        } else {
            (false, [(1, 6), (1, 5), (1, 2)])
        };
        (
            replacing(rng, on_board, false),
            in_both_plays(sizes.map(|(rows, columns)| cells(rng, rows, columns, "....o#"))),
        )
    });
}

#[test]
fn boards_past_one_word_agree_with_the_reference() {
    agree(23, 60, |rng| {
        let game = replacing(rng, true, true);
        let mut rows = vec![vec!['#'; 24]; 3];
        let start = rng.usize(..18);
        (0..9).for_each(|_| rows[rng.usize(..3)][start + rng.usize(..6)] = '.');
        let rows: Vec<String> = rows.into_iter().map(String::from_iter).collect();
        (game, format!("sg \"{}\"", rows.join("/")))
    });
    // A long part, whose images and whose flood need long numbers.
    expect(
        "game g on string s { replace \".?.\" with \"#?#\" }
        check sg(\".\" * n) == sg(dawsons_kayles[n/2, n - n/2]) for n in 55..70
        use cram; sg {board(1, 70), board(70, 1)}; sg dawsons_kayles[70]",
        json!([{"holds": true}, {"values": [1, 1]}, {"values": [1]}]),
    );
}

#[test]
fn compiled_rules_on_lists_agree_with_the_reference() {
    let moves = [
        "put(a, i, a[i]-k) for i in indices(a), k in 1..2",
        "put(a, i, a[i]-k, i-1, a[i-1]+k) for i in 1..len(a)-1, k in 1..a[i]",
        "[min(x, c) for x in a] for c in 0..3",
        "remove(a, i) for i in indices(a) if odd(a[i])",
        "len(a) > 0: put(a, a[0] % len(a), 0)",
        "len(a) > 1: [a[0..0], a[1..len(a)-1]]",
        "[x for x in a if x != 1]",
        "sum(a) > 4: reverse([x/2 for x in a])",
        "len(a) > 0 and max(a) < 3: a[1..len(a)-1] + [a[0]]",
        "won: 3 in a",
        "end: sum(a) == 2",
    ];
    agree(24, 120, |rng| {
        let rules = [0; 3].map(|_| moves[rng.usize(..moves.len())]).join("; ");
        let game = format!(
            "game g on {} a {{ stay: false; {rules} }}",
            if rng.bool() { "list" } else { "multiset" }
        );
        let positions = [3, 2, 1]
            .map(|length| format!("{:?}", (0..length).map(|_| rng.u8(..4)).collect::<Vec<_>>()));
        (game, in_both_plays(positions))
    });
}

#[test]
fn games_on_graphs_agree_with_the_reference() {
    agree(25, 45, |rng| {
        let game = rng.choice(["node_kayles", "arc_kayles", "green_hackenbush"]).unwrap();
        let graph = |edges: usize| {
            format!(
                "graph({:?}, [0])",
                (0..edges).map(|_| (rng.u8(..7), rng.u8(..7))).collect::<Vec<_>>()
            )
        };
        (format!("use {game}"), in_both_plays([8, 5, 3].map(graph)))
    });
}

#[test]
fn moves_into_other_games_agree_with_the_reference() {
    agree(26, 40, |rng| {
        let (other, k) = (crate::random::splitting(rng), rng.u8(1..4));
        let moves =
            ["row[n-1]", "row[n/2] + nim[n % 3]", "g[n/2] + row[n/3]", "n-2", "won: n == 5"];
        let rules = [0; 3].map(|_| moves[rng.usize(..moves.len())]).join("; ");
        let game = format!("game row {{ {other} }}\ngame g {{ end: 0; n-{k}; {rules} }}");
        (game, "sg 0..9\nmisere sg 0..8\nsolve 8\nmisere solve [3, 5]\nremoteness 7".into())
    });
}

#[test]
fn an_answer_rests_on_the_game_that_a_move_leads_into() {
    expect(
        "game row { octal 0.77 }; game daisy { row[n-1] | row[n-2] }; sg 1..4; outcome 10^18
        game into { aliquot[n] }; sg 10^18; sg 10^18",
        json!([
            {"values": [1, 2, 0, 0], "status": "computed"},
            {"values": ["P"], "status": "proved"},
            {"status": "checked"},
            {"status": "checked"},
        ]),
    );
}

#[test]
fn a_loop_is_a_table_and_a_family_has_a_period() {
    expect(
        &format!(
            "{FLIP}sg \"+\" * k for k in 0..6; period \"+\" * k for k upto 250; use nim; sg [k for k in 1..3]"
        ),
        json!([{"values": [0, 0, 1, 1, 2, 0, 3]}, {"period": 34, "preperiod": 53, "status": "checked"}, {"values": [0]}]),
    );
}

#[test]
fn the_functions() {
    expect(
        "print put([1, 2, 3], 0, 9, -1, 7), remove(\"abc\", 1), \"abcd\"[1..2], sort(\"ba\"), \"b\" in \"abc\"
        print subsets([1, 2, 3], 2), choices([{1, 2}, [3]]), strings(\"HT\", 2), nimproduct(8, 8)
        let b = put(board(2, 3), [(0, 1), (5, 5)], \"#\"); print b, b[0, 1], rows(b), cells(b, \"#\")
        let g = cut(cycle(4), 0, 1); print edges(g), neighbours(g, 3), components(remove(g, 2))
        print [r + c for (r, c) in cells(board(1, 3))], moves(kayles[2]), path(3) == graph([(2, 1), (0, 1)])",
        json!([
            {"value": [[9, 2, 7], "ac", "bc", "ab", true]},
            {"value": [[[1, 2], [1, 3], [2, 3]], [[1, 3], [2, 3]], ["HH", "HT", "TH", "TT"], 13]},
            {"value": [".#./...", "#", 2, [[0, 1]]]},
            {"value": [[[0, 3], [1, 2], [2, 3]], [0, 2], ["graph([(0, 3)])", "graph([], [1])"]]},
            {"value": [[0, 1, 2], ["[]", "kayles[1]"], true]},
        ]),
    );
}

#[test]
fn own_names_hide_the_new_ones() {
    expect(
        "let board = 4; let Rows = 2; let put(x) = x + 1; let won = true; let replace = 1
        print board + rows + put(1); game g on list { won: list - replace }; sg 0..3",
        json!([{"value": 8}, {"values": [0, 1, 0, 1]}]),
    );
}

#[test]
fn wrong_positions_get_an_error_that_shows_a_right_one() {
    for (script, wanted) in [
        ("use cram; sg \".../..\"", "row 2"),
        ("use cram; sg 7", "\"..#/...\""),
        ("use cram; sg 0..9", "played on a board"),
        ("use cram; sg board(1000, 1000)", "limit"),
        ("use staircase; sg [1, -2]", "not a position"),
        ("use nim; sg \"++\"", "on list a"),
        ("use node_kayles; sg complete(10^9)", "limit"),
        ("use node_kayles; sg graph([(1, 2, 3)])", "not 2"),
        ("game g on board b { replace \"..\" with \"#\" }", "one shape"),
        ("replace \"a\" with \"b\"", "on string s"),
        ("print subsets(1..99)", "too many"),
        ("use cram; period", "for k"),
    ] {
        assert!(error(script).contains(wanted), "{script}: {}", error(script));
    }
}

#[test]
fn definitions_are_shown_as_they_read_back() {
    for game in ["cram", "notakto", "arc_kayles", "welter"] {
        let shown = results(&format!("show {game}"))[0]["source"].as_str().unwrap().to_owned();
        assert_eq!(run(&[], &shown).status, 0, "{shown}");
    }
    assert!(text("show cram").contains("8 symmetries keep the rules"));
    assert!(
        text("game g on board b { replace \"..\" with \"#?\" }; show")
            .contains("; 2 symmetries keep the rules")
    );
    assert!(text("use cram; solve \"../.#\"").contains(". .  →  # #"));
}
