//! Contest problems with a known closed answer, asked at their real limits.
//!
//! Each file in `tests/contests` has the rules, `answer(p)` which asks grundy, the formula `known(p)`, and the
//! lists of inputs `small` and `large`. The files were split at random. Nothing may be added to grundy because
//! of one in `held-out`, so of those only the counts are printed.

use std::path::{Path, PathBuf};
use std::process::Command;

use itertools::Itertools;

use crate::measure::on_all_cores;

const SECONDS: &str = "20";

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/contests")
}

/// Whether grundy gives the known answer for all of some inputs; `None` if it does not tell.
fn agrees(problem: &Path, inputs: &str) -> Option<bool> {
    let question = format!("print all(answer(p) == known(p) for p in {inputs})");
    let output = Command::new(env!("CARGO_BIN_EXE_grundy"))
        .args(["--time-limit", SECONDS, "--format", "json"])
        .args([&folder().join("noise.gdl"), problem])
        .args(["-e", &format!("set threads 1; {question}")])
        .output()
        .unwrap();
    serde_json::from_slice::<serde_json::Value>(&output.stdout).ok()?["value"].as_bool()
}

pub fn rates() {
    for half in ["open", "held-out"] {
        let files = std::fs::read_dir(folder().join(half)).unwrap();
        let problems = files.map(|entry| entry.unwrap().path()).sorted().collect_vec();
        let verdicts = on_all_cores(&problems, |problem| {
            assert_eq!(agrees(problem, "small"), Some(true), "{problem:?}");
            match agrees(problem, "large") {
                Some(true) => "right",
                Some(false) => "wrong",
                None => "not answered",
            }
        });
        for (problem, verdict) in problems.iter().zip(&verdicts).filter(|_| half == "open") {
            println!("{}: {verdict}", problem.file_stem().unwrap().display());
        }
        let counts = verdicts.iter().counts().into_iter().sorted();
        let counts = counts.map(|(verdict, count)| format!("{count} {verdict}")).join(", ");
        println!("{half}, {} problems: {counts}", verdicts.len());
    }
}
