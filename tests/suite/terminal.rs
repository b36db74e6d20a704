//! The real binary behind a pseudo-terminal.

use std::path::Path;
use std::process::Command;

use rexpect::session::{Options, PtySession, spawn_with_options};

use crate::harness::{BINARY, project};

struct Terminal(PtySession);

impl Terminal {
    fn open(home: &Path, arguments: &[&str]) -> Self {
        Self::run(home, BINARY, arguments)
    }

    /// A shell command, in which `$0` is grundy.
    fn shell(home: &Path, line: &str) -> Self {
        Self::run(home, "bash", &["-c", line, BINARY])
    }

    fn run(home: &Path, program: &str, arguments: &[&str]) -> Self {
        let mut command = Command::new(program);
        command
            .args(arguments)
            .current_dir(project(""))
            .env("HOME", home)
            .env_remove("XDG_DATA_HOME")
            .env("TERM", "xterm")
            .env("NO_COLOR", "1");
        Self(
            spawn_with_options(
                command,
                Options::new().timeout_ms(Some(30_000)).strip_ansi_escape_codes(true),
            )
            .unwrap(),
        )
    }

    /// Waits for `cue`, then types `keys`.
    #[track_caller]
    fn on(&mut self, cue: &str, keys: &str) -> &mut Self {
        self.0.exp_string(cue).unwrap();
        self.0.send(keys).unwrap();
        self.0.flush().unwrap();
        self
    }

    #[track_caller]
    fn ends_after(&mut self, cue: &str) {
        self.on(cue, "").on("> ", "\x04").0.exp_eof().unwrap();
    }
}

#[test]
fn a_game_over_several_lines_completion_and_an_error() {
    let home = tempfile::tempdir().unwrap();
    Terminal::open(home.path(), &[])
        .on("> ", "game mine {\r  take 1, 4\r}\r")
        .on(" 2 | 5", "")
        .on("> ", "peroid\r")
        .on("did you mean `period`?", "")
        .on("> ", "per\t\r")
        .on("period 5", "")
        .on("> ", "use kay\t\r")
        .on("octal 0.77", "")
        .on("> ", "load \"scripts/bean\t\"\r")
        .ends_after("2732..4095");
}

#[test]
fn ctrl_c_stops_a_long_table_and_keeps_the_session() {
    let home = tempfile::tempdir().unwrap();
    Terminal::open(home.path(), &[])
        .on("> ", "let k = 41; take 1..n if n > k; n/2\r")
        .on("  7 ", "")
        .on("> ", "check sg(j) >= 0 for j in 1..10^12\r")
        .on("Ctrl-C stops", "\x03")
        .on("interrupted", "")
        .on("> ", "k + 1\r")
        .ends_after("42");
}

#[test]
fn an_end_waits_for_its_moves() {
    let home = tempfile::tempdir().unwrap();
    Terminal::open(home.path(), &[])
        .on("> ", "end: n >= 29\rn+1 | 2n\r")
        .on("  7 ", "")
        .on("> ", "outcome 14\r")
        .ends_after("outcome 14 = P");
}

#[test]
fn ctrl_c_leaves_no_part_of_a_file() {
    let home = tempfile::tempdir().unwrap();
    let path = home.path().join("t.csv");
    Terminal::open(home.path(), &[])
        .on("> ", &format!("table n for n in 1..10^15 if n*n < 0 to {path:?}\r"))
        .on("Ctrl-C stops", "\x03")
        .on("t.csv was not written", "")
        .ends_after("interrupted");
    assert!(!path.exists());
}

#[test]
fn a_whole_game() {
    let home = tempfile::tempdir().unwrap();
    Terminal::open(home.path(), &["-e", "take 1..3", "-i"])
        .on("> ", "play 6\r")
        .on("start? [Y/n] ", "y\r")
        .on("6 > ", "1\r")
        .on("You can move to 3 | 4 | 5", "")
        .on("6 > ", "hint\r")
        .on("You can win", "")
        .on("6 > ", "4\r")
        .on("I play", "")
        .on(" > ", "0\r")
        .ends_after("You win!");
}

#[test]
fn a_stepped_lesson() {
    let home = tempfile::tempdir().unwrap();
    let mut terminal =
        Terminal::open(home.path(), &["--step", "scripts/lessons/1-winning-and-losing.gdl"]);
    terminal.on("> moves 5", "");
    // A key that comes before the terminal is raw waits for a line end.
    terminal.on("any key", "\n").on("2 | 3 | 4", "").on("> explain 0", "").on("any key", "q\n");
    assert!(!terminal.0.exp_eof().unwrap().contains("has no move"));
}

#[test]
#[cfg(target_os = "linux")]
fn stored_history_is_searchable_and_grows() {
    let home = tempfile::tempdir().unwrap();
    let folder = home.path().join(".local/share/grundy");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::copy(project("tests/stored/history"), folder.join("history")).unwrap();
    Terminal::open(home.path(), &[])
        .on("> ", "\x12old\r")
        .on("game old { take 5 }", "")
        .on("> ", "6*7\r")
        .ends_after("42");
    let history = std::fs::read_to_string(folder.join("history")).unwrap();
    assert!(history.contains("take {1, 3, 4}") && history.contains("6*7"));
}

#[test]
fn a_home_that_cannot_be_written_to() {
    Terminal::open(Path::new("/dev/null"), &[]).on("> ", "6*7\r").ends_after("42");
}

#[test]
fn lines_typed_ahead_all_run() {
    let home = tempfile::tempdir().unwrap();
    Terminal::open(home.path(), &[])
        .on("> ", "game g {\r take 2, 5, 7\r}\rperiod\rplay 2 first\r0\rprint 6*7 # one;\r")
        .on("period 22", "")
        .on("You win", "")
        .ends_after("42");
}

#[test]
fn reading_from_the_keyboard_steals_no_keys_and_repeats_nothing() {
    let home = tempfile::tempdir().unwrap();
    Terminal::open(home.path(), &[])
        .on("> ", "print read()\r77\r88")
        .on("88", "\x03")
        .on("interrupted", "")
        .on("> ", "print 1233 + 1\r")
        .on("1234", "")
        .on("> ", "print read()\r5 6\r\x04")
        .on("[5, 6]", "")
        .on("> ", "print read()\r8\r\x04")
        .ends_after("[8]");
}

#[test]
#[cfg(target_os = "linux")]
fn a_damaged_history_goes_on_being_saved() {
    let home = tempfile::tempdir().unwrap();
    let file = home.path().join(".local/share/grundy/history");
    std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    std::fs::write(&file, b"#V2\nuse nim\nprint \"\xe9\"\nsg 5\n").unwrap();
    Terminal::open(home.path(), &[]).on("> ", "6*7\r").ends_after("42");
    let history = std::fs::read_to_string(file).unwrap();
    assert!(["use nim", "sg 5", "6*7"].iter().all(|line| history.contains(line)), "{history}");
}

#[test]
fn a_move_on_a_board_is_typed_as_its_cells() {
    let home = tempfile::tempdir().unwrap();
    Terminal::open(home.path(), &[])
        .on("> ", "use cram; play \"../.#\" first\r")
        .on("cells > ", "0,0\r")
        .on("Which?", "")
        .on("cells > ", "1,0 0,0\r")
        .ends_after("You win");
}

#[test]
fn a_completed_name_can_be_loaded() {
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("a$b.gdl"), "print 6*7").unwrap();
    Terminal::shell(home.path(), "cd; exec $0").on("> ", "load \"a\t\"\r").ends_after("42");
}

#[test]
fn the_prompt_stays_out_of_redirected_results() {
    for term in ["xterm", "dumb"] {
        let home = tempfile::tempdir().unwrap();
        let mut terminal =
            Terminal::shell(home.path(), &format!("TERM={term} $0 --format json > ~/out.json"));
        terminal.on("> ", "6*7\n").on("> ", "quit\n").0.exp_eof().unwrap();
        let written = std::fs::read_to_string(home.path().join("out.json")).unwrap();
        assert_eq!(serde_json::from_str::<serde_json::Value>(&written).unwrap()["value"], 42);
    }
}

#[test]
fn ctrl_c_stops_a_shell_loop_unless_it_is_ignored() {
    let (home, long) = (
        tempfile::tempdir().unwrap(),
        "$0 --time-limit 2 -e 'print 6*7; print sum(k*k for k in 1..10^18)'",
    );
    let mut terminal =
        Terminal::shell(home.path(), &format!("for k in 1 2; do {long}; echo went on; done"));
    assert!(!terminal.on("42", "\x03").0.exp_eof().unwrap().contains("went on"));
    Terminal::shell(home.path(), &format!("trap '' INT; {long}"))
        .on("42", "\x03")
        .on("time limit", "");
}

#[test]
fn ctrl_c_on_a_dumb_terminal_drops_the_open_input() {
    let home = tempfile::tempdir().unwrap();
    Terminal::shell(home.path(), "TERM=dumb exec $0 -e 'take 1..3' -i")
        .on("> ", "print (1 +\n\x03")
        .on("> ", "play 6 first\n")
        .on("6 > ", "\x03")
        .on("unfinished", "")
        .on("> ", "play 6 first\n")
        .on("6 > ", "4\n")
        .on("I play", "quit\n")
        .ends_after("unfinished");
}
