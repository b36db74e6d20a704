//! Nothing that a limit cuts short passes for whole, and nothing of the user's is lost.

use std::path::Path;

use crate::harness::{Run, json, matches, run, run_in};

fn json_in(folder: &Path, script: &str) -> Run {
    run_in(folder, &["--format", "json", "-e", script], b"")
}

/// Two billion rows cannot be written in time on any machine.
const ENDLESS: &str = "take 1..3; set time 0.05; table n, 2^(n % 900) for n in 0..2*10^9";

#[test]
fn a_file_that_is_cut_short_says_so() {
    let folder = tempfile::tempdir().unwrap();
    for extension in ["csv", "json", "md", "tex", "txt"] {
        let name = format!("cut.{extension}");
        let found = json_in(folder.path(), &format!("{ENDLESS} to \"{name}\"")).ok().results();
        matches(&found, json!([{"file": name, "incomplete": true, "status": "unknown"}]));
        assert!(
            std::fs::read_to_string(folder.path().join(name)).unwrap().contains("incomplete"),
            "{extension}"
        );
    }
}

#[test]
fn a_part_never_replaces_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let script = format!("table 1 to \"t.csv\"; {ENDLESS} to \"t.csv\" overwrite");
    matches(
        &json_in(folder.path(), &script).ok().results(),
        json!([{"file": "t.csv"}, {"file": null, "incomplete": true}]),
    );
    assert_eq!(
        std::fs::read_to_string(folder.path().join("t.csv")).unwrap(),
        "1,status\n1,computed\n"
    );
    let found = json_in(
        folder.path(),
        "set time 0.05; sg sum(k % 7 for k in 1..10^12 if k*k > 5) to \"none.csv\"",
    )
    .ok()
    .results();
    assert!(found[0]["notes"].to_string().contains("none.csv was not written"), "{found:?}");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_file_may_be_larger_than_the_memory_limit() {
    let folder = tempfile::tempdir().unwrap();
    let found = json_in(folder.path(), "take 1..3; set memory 2M; sg 0..600000 to \"t.csv\"")
        .ok()
        .results();
    assert!(found[0].get("incomplete").is_none(), "{found:?}");
    assert_eq!(
        std::fs::read_to_string(folder.path().join("t.csv")).unwrap().lines().count(),
        600_002
    );
}

#[test]
fn a_picture_is_kept_as_a_table_is() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("p.svg");
    let draw = "use nim; plot 0..5 to \"p.svg\"; plot 0..9 to \"p.svg\"";
    json_in(folder.path(), draw).ok();
    json_in(folder.path(), "use nim; plot 0..9 to \"p.svg\"").ok();
    let edited = std::fs::read_to_string(&path).unwrap().replace("nim", "My own title");
    std::fs::write(&path, &edited).unwrap();
    assert!(
        json_in(folder.path(), "use nim; plot 0..9 to \"p.svg\"").stderr.contains("exists already")
    );
    assert_eq!(std::fs::read_to_string(&path).unwrap(), edited);
    assert!(
        json_in(folder.path(), "use nim; for k in 2..3 { graph k to \"g.dot\" }")
            .stderr
            .contains("each turn")
    );
}

#[test]
fn a_definition_that_is_cut_short_leaves_no_older_one_to_answer() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in.txt"), "1 5\n9000000 0\n7\n").unwrap();
    let unknown = json!({"status": "unknown", "incomplete": true});
    let script = "input from \"in.txt\"; input k, a[k]; set memory 20M; input k, m, a[k][m]; print len(a); input x; print x";
    matches(
        &json_in(folder.path(), script).ok().results(),
        json!([unknown, unknown, unknown, unknown]),
    );
    let script = "game g { take 1 }; set time 0.05; game g { take {k for k in 2..10^12 if k < 4 or k*k == 2} }; use nim; sg g[1]";
    matches(&json_in(folder.path(), script).ok().results(), json!([unknown, {"values": [null]}]));
}

#[test]
fn long_work_on_large_values_stops_at_a_limit() {
    let lists = "let a = [0] * 100000; let b = [0] * 100000; set memory 1G; set time 0.05";
    for format in ["json", "text", "markdown", "csv"] {
        for command in [
            "print [a] * 100000 == [b] * 100000",
            "print sort([a, b] * 50000)",
            "print [[2^200000] * 20000]",
            "table 2^(200000 + n) for n in 1..20000",
        ] {
            let found = run(&["--format", format], &format!("{lists}\n{command}")).ok();
            assert!(found.stderr.contains("incomplete"), "{format}: {command}: {}", found.stderr);
        }
    }
}

#[test]
fn a_lesson_keeps_its_answers_and_reports_a_false_check() {
    let folder = tempfile::tempdir().unwrap();
    let lesson = "QUIZ \"a?\", 9000 + 1\nquiz\t\"b?\", (9000\n + 2)\nlet q = \"c?\"; quiz q, 9000 + 3\nfor k in {1} { quiz “d?”, 9000 + 4 # 9000\n}\ncheck 1 == 2\n";
    std::fs::write(folder.path().join("f.gdl"), lesson).unwrap();
    let shown = run_in(folder.path(), &["-e", "lesson \"f.gdl\""], b"");
    assert_eq!(shown.status, 1, "{}", shown.stderr);
    let script: Vec<_> = shown.stdout.lines().filter(|line| line.starts_with('>')).collect();
    assert_eq!(script, ["> let q = \"c?\";", "> for k in {1} { quiz …", "> }", "> check 1 == 2"]);
}

#[test]
fn a_spreadsheet_and_pandoc_show_what_was_written() {
    let csv = run(
        &["--format", "csv"],
        "table 1/1, \"1/2\", \"0110\", 10^15 - 1, -10^15, 2^70, \"../..\"",
    )
    .ok()
    .stdout;
    assert_eq!(
        csv.lines().nth(1),
        Some(
            "1,'1/2,'0110,999999999999999,'-1000000000000000,'1180591620717411303424,../..,computed"
        )
    );
    let markdown = run(&["--format", "markdown"], "print \"+--+ x... 1..2\"").ok().stdout;
    assert_eq!(markdown.trim(), r"\+\-\-+ x\.\.\. 1..2");
}
