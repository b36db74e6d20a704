//! Words, boards and numbers in files are read as they were meant, or not at all.

use crate::harness::{Run, Value, expect, json, run_in};

fn with_file(text: &str, script: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in.txt"), text).unwrap();
    run_in(
        folder.path(),
        &["--format", "json", "-e", &format!("input from \"in.txt\"\n{script}")],
        b"",
    )
}

#[track_caller]
fn printed(text: &str, script: &str) -> Value {
    with_file(text, script).ok().results().remove(0)["value"].take()
}

#[track_caller]
fn refuses(text: &str, script: &str, words: &str) {
    let run = with_file(text, script);
    assert!(
        run.status == 2 && run.stderr.contains(words),
        "{text:?}: {}{}",
        run.stdout,
        run.stderr
    );
}

#[test]
fn digits_are_a_number_unless_a_string_is_asked_for() {
    assert_eq!(
        printed("01 +02 -003 −4 BOB 1?0", "input a[6]; print a"),
        json!([1, 2, -3, -4, "BOB", "1?0"])
    );
    assert_eq!(
        printed(
            "2 0110 1100 1,000 7",
            "input k, string a[k], string s, string; print a, s, string"
        ),
        json!([["0110", "1100"], "1,000", 7])
    );
    for word in ["1,000", "1e9", "1E+18", "1.5", "-0.5", "10^9", "1_000", "3,"] {
        refuses(word, "input x", "input string x");
    }
    refuses("1\u{a0}234", "input x", "no-break space");
    refuses(
        "1100",
        "game f on string s { replace \"11\" with \"00\" }; input s; sg s",
        "input string s",
    );
}

#[test]
fn a_board_is_the_same_however_it_is_spaced() {
    let board = "print board(readlines(\"in.txt\"))";
    for text in [
        "..#\n.x.\n",
        ". . #\n. x .",
        "  . . #\r\n  . x . \r\n\r\n",
        ".\t.\t#\n.\tx\t.\n",
        ".  .  #\n.  x  .",
        ". .  #\n. x .",
        ".,.,#\n.,x,.\n",
    ] {
        assert_eq!(printed(text, board), "..#/.x.", "{text:?}");
    }
    for text in [" ..\n.. \n", " ..\n..\n", "   ..\n  ..", "  . .\n. .", "\t.\t.\n.\t.\t\n"] {
        assert_eq!(printed(text, board), " ../.. ", "{text:?}");
    }
    assert_eq!(printed("..\n  \n..\n", board), "../  /..");
    refuses("./.\n./.\n", board, "has a `/`");
    refuses("\n \n", board, "no rows");
    refuses(". .\n . .", board, "between cells");
    refuses("...\n..", board, "row 2");
}

#[test]
fn a_typed_board_has_blank_cells_only_if_its_rules_do() {
    expect(
        r#"use cram; sg ". . . ."
game slide on board b { replace ". " with "  " }; sg ". ." "#,
        json!([{"values": [2]}, {"values": [1]}]),
    );
}

#[test]
fn a_data_file_has_no_grouped_or_bracketed_numbers() {
    let read = "print read(\"in.txt\")";
    refuses("1\u{a0}234\n12\u{a0}500\n", read, "no-break space");
    refuses("7\n1\u{202f}234\n", read, "no-break space");
    refuses("3\n(5)\n", read, "(5)");
    refuses("3,(5)\n", read, "(5)");
    assert_eq!(printed("(1, 2)\n(3, 4)\n", read), json!([1, 2, 3, 4]));
    assert_eq!(printed("3\u{a0}4\u{a0}5", read), json!([3, 4, 5]));
}

#[test]
fn a_function_may_have_the_name_of_an_option() {
    expect(
        "let depth(v) = v + 1; let upto(v) = v; let diff(v) = v; let to = [3]
print depth(4); print upto(4); use nim; sg diff(4); sg to[0]; solve depth(1); period upto(100)",
        json!([{"value": 5}, {"value": 4}, {"values": [4]}, {"values": [3]}, {"sg": 2}, {"period": 1}]),
    );
}
