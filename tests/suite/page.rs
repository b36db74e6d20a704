//! The events that a session sends to the web page. The page itself is tested in a browser.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use grundy::shell::{Failure, Files, Fill, Host, Reply, Session, examples};
use serde_json::{Value, json};

struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: &Path, _: usize) -> io::Result<Option<String>> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn write(&self, _: &Path, _: Fill) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn identity(&self, path: &Path) -> PathBuf {
        path.into()
    }
}

struct Output(Vec<u8>);

impl Host for Output {
    fn output(&mut self) -> &mut dyn Write {
        &mut self.0
    }

    fn note(&mut self, _: &str) {}
}

fn events(job: impl FnOnce(&mut Output) -> Result<(), Failure>) -> Vec<Value> {
    let mut output = Output(Vec::new());
    job(&mut output).unwrap_or_else(|failure| panic!("{}", failure.render(false, 80)));
    serde_json::Deserializer::from_slice(&output.0).into_iter().map(Result::unwrap).collect()
}

fn start(script: &str) -> (Session, Vec<Value>) {
    let mut session = Session::for_page(Rc::new(NoFiles));
    let events = events(|host| session.run("<test>", script, host));
    (session, events)
}

fn last<'a>(events: &'a [Value], kind: &str) -> &'a Value {
    events.iter().rfind(|event| event["event"] == kind).unwrap_or_else(|| panic!("{events:?}"))
}

/// The cells that can be clicked.
fn askable(json: &Value) -> Vec<&Value> {
    match json {
        Value::Object(fields) if fields.contains_key("ask") => vec![json],
        Value::Object(fields) => fields.values().flat_map(askable).collect(),
        Value::Array(items) => items.iter().flat_map(askable).collect(),
        _ => Vec::new(),
    }
}

#[test]
fn every_game_of_the_catalogue_opens_with_results_and_can_be_played() {
    for game in examples()["games"].as_array().unwrap() {
        let (mut session, all) = start(game["script"].as_str().unwrap());
        for result in all.iter().filter(|event| event["event"] == "result") {
            assert_ne!(result["status"]["word"], "unknown", "{game}");
            for cell in askable(result).last().iter() {
                let (table, question) = (result["table"].as_u64().unwrap(), cell["ask"].as_str());
                events(|host| session.explain_cell(table as u32, question.unwrap(), host));
            }
        }
        let mut turn = last(&all, "turn").clone();
        while turn["scene"]["moves"] == json!([]) {
            let line = turn["scene"]["choices"][0][1].as_str().unwrap().to_owned();
            turn = last(&events(|host| session.reply(1, Reply::Line(&line), host)), "turn").clone();
        }
        let next = events(|host| session.reply(1, Reply::Pick(0), host));
        assert_ne!(last(&next, "turn")["scene"]["parts"], turn["scene"]["parts"], "{game}");
    }
}

#[test]
fn a_cell_asks_about_its_own_position_and_play() {
    for (script, question) in [
        ("use nim; misere sg 3..5", "misere explain 5"),
        ("use nim; sg 2k for k in 1..3", "explain 6"),
        ("use nim; sg [1, 2]", "explain [1, 2]"),
        ("use nim; diff 0..9", "misere explain 1"),
        ("use wythoff; outcome 0..1, 0..2", "explain (1, 2)"),
        ("use cram; sg board(1, k) for k in 1..2", "explain \"..\""),
    ] {
        let (_, all) = start(script);
        assert_eq!(askable(last(&all, "result")).last().unwrap()["ask"], question);
    }
}

#[test]
fn counters_stand_for_the_moves_of_a_game_that_splits() {
    let (_, all) = start("use kayles; play 4 first");
    let moves = last(&all, "turn")["scene"]["moves"].as_array().unwrap();
    for (text, places) in [("4 → [1, 2]", [1, 2]), ("4 → 3", [3, 0])] {
        let found = moves.iter().find(|one| one["text"] == text).unwrap();
        assert_eq!(found["ways"], json!(places.map(|at| json!({"clicks": [at], "changes": [at]}))));
    }
}

#[test]
fn a_new_session_goes_on_from_the_definitions_but_not_from_those_of_a_lesson_or_loop() {
    let (_, all) = start("set effort 2; let k = 4; lesson 1; take 2, 3; for j in 1..2 { sg j }");
    let sent = all.iter().filter(|event| event["event"] == "definitions");
    assert!(
        sent.skip_while(|event| event["names"] == json!([]))
            .all(|event| event["names"] == json!(["k"]))
    );
    let (mut session, _) = start("let stale = 1");
    let script = last(&all, "definitions")["script"].as_str().unwrap();
    events(|host| session.restore(script, host));
    let after = events(|host| session.run("<test>", "sg k", host));
    assert_eq!(last(&after, "result")["blocks"][0]["value"]["text"], "2");
    assert_eq!(
        (session.limits.effort, &last(&after, "definitions")["names"]),
        (2.0, &json!(["k"]))
    );
}

#[test]
fn a_long_result_is_cut_and_no_cut_table_is_offered_for_download() {
    for script in ["use nim; sg 0..10^6", "print [k for k in 1..10^6]"] {
        let (_, all) = start(script);
        let result = last(&all, "result");
        assert_eq!((&result["isCut"], &result["csv"]), (&json!(true), &Value::Null));
        assert!(result.to_string().len() < 1 << 20);
    }
}
