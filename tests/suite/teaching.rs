//! Explaining, playing, drawing and saving.

use crate::harness::{error, json, matches, project, results, run, run_in, text};

/// A script for each command.
#[rustfmt::skip]
const TEXTS: &[(&str, &str)] = &[
    ("tables", "take {2, 5, 7}; sg 0..45; outcome 0..9; sg {3, 700}; sg 10^18; histogram 0..99; count losing 2 heaps in 1..9; remoteness 0..9; use wythoff; sg 0..3, 0..5"),
    ("diff", "use beanstalk; diff 1..100; moves 7; solve 7"),
    ("patterns", "take {1, 4, 10}; period; guess; export python; take squares; period upto 999; guess upto 999"),
    ("claims", "use kayles; check sg(n) < 4 for n in 0..9; check sg(1) == 1; print \"sg:\", sg(5)"),
    ("definitions", "let k = 2; game mine(m) { take k..m }; use mine(5); show; show wythoff; list; set simd portable; set; help; help period; lesson"),
    ("theory", "use kayles; genus 0..12; octal 0.123; quotient; octal 0.07; quotient upto 9; use beanstalk; certify 3"),
    ("proofs", "use mark; guess; graph automaton; prove sg(n) < 3 for n; prove n < 10^9 or wins(n) for n"),
    ("explain", "take {1, 3, 4}; explain 0; explain 5 depth 2; explain [5, 6, 8]; misere explain [1, 1]; end: 1; even: n/2; odd: 3n-1\nexplain 5; set effort 0.01; end: 1; even: n/2; odd: 5n+1\nexplain 7"),
    ("pictures", "use beanstalk; graph 7; plot 1..30; plot diff 1..300; use half; plot 0..200; use wythoff; plot 0..9, 0..9; plot outcome 0..60, 0..60; use nim; graph 9; play [1, 2] auto"),
];

#[test]
fn the_text_of_every_command() {
    for (name, script) in TEXTS {
        let run = run(&[], script);
        assert!(run.status < 2, "{}", run.stderr);
        insta::assert_snapshot!(*name, run.stdout, script);
    }
}

#[test]
fn the_machine_finishes_from_every_winning_start() {
    for (play, wins) in [("", "wins"), ("misere", "misere_wins")] {
        let games = results(&format!(
            "use beanstalk; {play} outcome 1..4096; set effort 0.001\nfor k in 1..4096 if {wins}(k) {{ {play} play k auto }}"
        ));
        assert!(games.len() > 2000 && games[1..].iter().all(|game| game["winner"] == "first"));
    }
}

#[test]
fn the_loser_holds_out_and_the_winner_hurries() {
    let found = results(
        "use beanstalk; play 7 auto; remoteness 7; use kayles; play [3, 3] auto; remoteness [3, 3]",
    );
    for pair in found.chunks(2) {
        assert_eq!(pair[0]["positions"].as_array().unwrap().len() - 1, pair[1]["values"][0]);
    }
}

#[test]
fn an_ambiguous_move_gets_a_question() {
    let game = run(&["-e", "use nim; play [3, 1, 2] first"], "take 2\ntake 3\nresign\n").ok();
    assert!(game.stdout.contains("Which?\n  1)  heap 1: 3 → 1\n  2)  heap 3: 2 → 0\n"));
    assert_eq!(game.stdout.matches("I play").count(), 1);
}

#[test]
fn draws_have_a_row_of_their_own_in_a_plot() {
    let plot = text("use epstein; plot outcome 0..30");
    let row = |label: &str| plot.lines().find(|line| line.starts_with(label)).unwrap();
    assert!(row("D ┤").matches('D').count() > 5 && !row("N ┤").contains(['D', '?']), "{plot}");
}

#[test]
fn moves_can_be_typed_in_several_ways() {
    let game = run(
        &["--format", "json", "-e", "use nim; play [3, 4, 5] first"],
        "9\n3 -> 1\nundo\ntake 2 from 3\nundo\n[5, 4, 1]\nresign\n",
    )
    .ok();
    assert_eq!(game.stderr.matches("no legal move").count(), 1);
    assert_eq!(
        (&game.results()[0]["winner"], &game.results()[0]["positions"][1]),
        (&json!("machine"), &json!("[1, 4, 5]"))
    );
}

#[test]
fn a_heap_is_named_by_its_place_or_by_its_size() {
    for (line, after) in [
        ("take 1 from heap 3", "[3, 4, 4]"),
        ("pile 2: take 3", "[3, 1, 5]"),
        ("heap 3: 5 → 1", "[3, 4, 1]"),
        ("take 1 from 3", "[2, 4, 5]"),
    ] {
        let game = run(&["--format", "json", "-e", "use nim; play [3, 4, 5] first"], line).ok();
        assert_eq!(game.results()[0]["positions"][1], after, "{line}");
    }
}

#[test]
fn a_quiz_takes_moves_in_any_order_and_no_fraction_for_a_whole_number() {
    for (answer, reply, is_right) in [
        ("3", "7/2", false),
        ("3", "6/2", true),
        ("[3, 4]", "7/2 4", false),
        ("moves(5)", "4, 3", true),
        ("moves(5)", "{4, 3}", true),
        ("moves(5)", "4", false),
        ("[k for k in 1..9 if loses(k)]", "9 3 6", true),
        ("[sg(k) for k in 0..2]", "2 1 0", false),
    ] {
        let script = format!("take 1, 2; quiz \"Well?\", {answer}");
        let quiz = run(&["--format", "json", "-e", &script], reply).ok();
        assert_eq!(quiz.results()[0]["right"], is_right, "{answer}: {reply}");
    }
}

#[test]
fn a_drawn_game_plays_itself_until_a_position_comes_round() {
    let played = results("n == 5: 6; n == 6: 5; play 5 auto");
    matches(&played, json!([{"winner": null, "positions": ["5", "6", "5"]}]));
}

#[test]
fn a_remoteness_is_explained_by_those_of_the_options() {
    for (question, reason) in [
        (
            "take 1..3; explain remoteness 9",
            "as soon as possible, by 8. So 9 has remoteness 1 + 4 = 5.",
        ),
        (
            "take 1, 3, 4; explain remoteness 7",
            "as long as possible, by 6. So 7 has remoteness 1 + 3 = 4.",
        ),
        ("take 1..3; misere explain remoteness 5", "Every move loses"),
        ("n == 5: 6; n == 6: 5; explain remoteness 5", "for ever, by 6"),
    ] {
        let told = text(question).replace('\n', " ");
        assert!(told.contains(reason), "{told}");
    }
}

#[test]
fn pictures_parse_whatever_the_game_is_called() {
    let folder = tempfile::tempdir().unwrap();
    let script = r#"game стебель'(label) { take 1..n/2 }; use стебель'("<b>&amp; \" \\N ]]>")
        plot 0..1000000 to "a.svg"; plot diff 0..99 to "b.svg"; graph 9 to "c.dot"
        use wythoff; plot 0..60, 0..60 to "d.svg"; plot outcome 0..60, 0..60 to "d.svg""#;
    run_in(folder.path(), &["-e", script], b"").ok();
    let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
    for (name, title) in [
        ("a.svg", r#"стебель'("<b>&amp; \" \\N ]]>")"#),
        ("b.svg", "misère"),
        ("d.svg", "losing positions of wythoff"),
    ] {
        let svg = read(name);
        assert!(svg.len() < 1_000_000);
        assert!(
            roxmltree::Document::parse(&svg)
                .unwrap()
                .descendants()
                .filter_map(|node| node.text())
                .any(|text| text.contains(title))
        );
    }
    graphviz_rust::parse(&read("c.dot")).unwrap();
    assert!(read("c.dot").contains("penwidth=3"));
}

#[test]
fn saving_keeps_shadowed_names_and_clobbers_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let questions = "print k, f(4), sg(9), sg(one[9]), far";
    let script = format!(
        "let k = 2; game one {{ take 1..k }}; let f(x) = sg(x) + k; let far = sg(10^18); let k = 4; take 1..k\nsave \"s.gdl\"; save \"s.gdl\"; {questions}"
    );
    let first = run_in(folder.path(), &["--format", "json", "-e", &script], b"").ok();
    assert_eq!(
        run_in(folder.path(), &["--format", "json", "s.gdl", "-e", questions], b"").ok().stdout,
        first.stdout.replace("\"saved to s.gdl\"", "")
    );
    assert!(
        run_in(folder.path(), &["-e", "save \"s.gdl\""], b"").stderr.contains("exists already")
    );
    run_in(folder.path(), &["-e", "save \"s.gdl\" overwrite"], b"").ok();
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    assert!(error("save \"no/such/folder.gdl\"").contains("cannot write"));
}

/// Whatever a release has saved must open in every later one.
#[test]
fn stored_definitions_still_load() {
    let run = run(
        &[
            "--format",
            "json",
            project("tests/stored/saved.gdl").to_str().unwrap(),
            "-e",
            "print k, f(4), sg(9), sg(one[9]), far",
        ],
        "",
    );
    matches(&run.ok().results(), json!([{"value": [4, 3, 4, 0, 1], "status": "proved"}]));
}

#[test]
fn lessons_fit_a_small_terminal_and_leave_names_alone() {
    for number in 1..=text("lesson").matches("  lesson ").count() {
        let lesson = text(&format!("let n = 5; let a = 7; lesson {number}; print a"));
        assert!(lesson.starts_with(&format!("Lesson {number}")) && lesson.ends_with("\n7\n"));
        assert!(lesson.lines().all(|line| line.chars().count() <= 80), "{lesson}");
    }
}
