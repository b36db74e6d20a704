//! The events that a session sends to the web page. The page itself is tested in a browser.

use std::cell::RefCell;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use grundy::shell::{Files, Fill, Host, Session, examples};
use serde_json::{Value, json};

/// Every name is that of the one file.
#[derive(Default)]
struct Data(RefCell<String>);

impl Files for Data {
    fn read(&self, _: &Path, _: usize) -> io::Result<Option<String>> {
        Ok(Some(self.0.borrow().clone()))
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

/// Keeps what the page keeps.
struct Page {
    session: Session,
    data: Rc<Data>,
    state: Value,
    records: Vec<Value>,
}

impl Page {
    fn new() -> Self {
        let data = Rc::<Data>::default();
        Self {
            session: Session::for_page(data.clone()),
            data,
            state: Value::Null,
            records: Vec::new(),
        }
    }

    fn stop(&mut self) {
        self.session = Session::for_page(self.data.clone());
    }

    fn send(&mut self, job: &Value, records: &[Value]) -> Vec<Value> {
        let request = json!({"job": job, "state": self.state, "records": records});
        let mut output = Output(Vec::new());
        let failure =
            self.session.work(serde_json::from_value(request).unwrap(), &mut output).err();
        let events =
            serde_json::Deserializer::from_slice(&output.0).into_iter().map(Result::unwrap);
        events.chain(failure.and_then(|failure| failure.describe())).collect()
    }

    fn attempt(&mut self, job: Value) -> Vec<Value> {
        let mut events = self.send(&job, &[]);
        if events == [json!({"event": "missing"})] {
            events = self.send(&job, &self.records.clone());
        }
        for event in &events {
            match event["event"].as_str() {
                Some("record") => self.records.push(json!([event["id"], event["text"]])),
                Some("state") => self.state = event["text"].clone(),
                _ => {}
            }
        }
        events
    }

    fn work(&mut self, job: Value) -> Vec<Value> {
        let events = self.attempt(job.clone());
        assert!(events.iter().all(|event| event["event"] != "error"), "{job}: {events:?}");
        events
    }

    fn line(&mut self, text: &str) -> Vec<Value> {
        self.work(json!({"line": {"text": text}}))
    }

    /// The results of a line as text.
    fn ask(&mut self, text: &str) -> String {
        let events = self.line(&format!("set format json; {text}; set format text"));
        events
            .iter()
            .filter(|event| event["event"] == "text")
            .map(|event| event["text"].as_str().unwrap())
            .collect()
    }

    /// The next turn. Each is taken by a new session.
    fn reply(&mut self, turn: &Value, reply: &Value) -> Value {
        self.stop();
        let events = self.work(json!({"reply": {"kept": turn["next"]["text"], "reply": reply}}));
        last(&events, "dialogue").clone()
    }

    fn explain(&mut self, result: &Value, cell: &Value) -> Vec<Value> {
        self.work(json!({"explain": {"kept": result["table"]["text"], "question": cell["ask"]}}))
    }
}

fn start(script: &str) -> (Page, Vec<Value>) {
    let mut page = Page::new();
    let events = page.work(json!({"script": {"text": script, "isLesson": false}}));
    (page, events)
}

fn moves(turn: &Value) -> &[Value] {
    turn["scene"]["game"]["moves"].as_array().unwrap()
}

fn choice<'a>(turn: &'a Value, label: &str) -> &'a Value {
    &turn["scene"]["choices"].as_array().unwrap().iter().find(|one| one[0] == label).unwrap()[1]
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
fn every_game_of_the_catalogue_opens_with_results_and_can_be_played_by_tapping() {
    for game in examples()["games"].as_array().unwrap() {
        let (mut page, all) = start(game["script"].as_str().unwrap());
        for result in all.iter().filter(|event| event["event"] == "result") {
            assert_ne!(result["status"]["word"], "unknown", "{game}");
            for cell in askable(result).last().iter() {
                page.explain(result, cell);
            }
        }
        let mut turn = last(&all, "dialogue").clone();
        while moves(&turn).is_empty() {
            turn = page.reply(&turn, &turn["scene"]["choices"][0][1]);
        }
        let is_tapped = moves(&turn).iter().all(|one| one["ways"] != json!([]));
        // A move that leaves several heaps, other than by splitting one, is picked from a list.
        let is_listed =
            moves(&turn).iter().any(|one| one["text"].as_str().unwrap().contains("→ ["));
        let figure = &turn["scene"]["game"]["figures"][0];
        let is_heap = figure["rows"].as_array().is_some_and(|rows| rows.len() == 1);
        assert!(is_tapped || is_listed && (is_heap || game["name"] == "cutcake"), "{game}");
        let next = page.reply(&turn, &json!({"pick": moves(&turn)[0]["key"]}));
        assert_ne!(next["scene"]["game"]["figures"], turn["scene"]["game"]["figures"], "{game}");
    }
}

#[test]
fn a_cell_asks_about_its_own_position_and_play() {
    for (script, question) in [
        ("use nim; misere sg 3..5", "misere explain 5"),
        ("use nim; sg 2k for k in 1..3", "explain 6"),
        ("use nim; sg [1, 2]", "explain [1, 2]"),
        ("use nim; misere remoteness 3..5", "misere explain remoteness 5"),
        ("left: n-1; right: n-2; remoteness 3..5 right", "explain remoteness 5 right"),
        ("use nim; diff 0..9", "misere explain 1"),
        ("use wythoff; outcome 0..1, 0..2", "explain (1, 2)"),
        ("use cram; sg board(1, k) for k in 1..2", "explain \"..\""),
    ] {
        let (_, all) = start(script);
        assert_eq!(askable(last(&all, "result")).last().unwrap()["ask"], question);
    }
}

#[test]
fn each_move_has_the_places_that_stand_for_it() {
    for (script, text, clicks) in [
        ("use kayles; play 4", "4 → [1, 2]", json!([[1], [2]])),
        ("use kayles; play 4", "4 → 3", json!([[3], [0]])),
        ("use chocolate; play [3, 3]", "[3, 3] → [1, 1]", json!([[1]])),
        ("use wythoff; play (2, 3)", "(2, 3) → (1, 2)", json!([[1, 4]])),
        ("end: n > 9; n+1 | 2n; play 4", "4 → 8", json!([[7]])),
        ("use moore(1); play [2, 2]", "[2, 2] → [1, 2]", json!([[1], [3]])),
        ("use node_kayles; play path(16)", "remove 4, 5, 6", json!([[5]])),
        ("use arc_kayles; play path(16)", "remove 4, 5", json!([[20]])),
        ("use green_hackenbush; play path(16)", "remove 14, 15", json!([[29]])),
    ] {
        let (_, all) = start(&format!("{script} first"));
        let offered = moves(last(&all, "dialogue"));
        let found =
            offered.iter().find(|one| one["text"] == text).unwrap_or_else(|| panic!("{offered:?}"));
        let ways = found["ways"].as_array().unwrap().iter();
        assert_eq!(Value::from_iter(ways.map(|way| way["clicks"].clone())), clicks, "{script}");
    }
}

#[test]
fn a_finished_game_can_be_undone_and_played_again() {
    let (mut page, all) = start("take 1..3; play 7 first");
    let first = last(&all, "dialogue");
    let second = page.reply(first, &json!({"line": "4"}));
    let won = page.reply(&second, &json!({"line": "0"}));
    let resigned = page.reply(&second, choice(&second, "Resign"));
    for end in [won, resigned] {
        assert_eq!(end["isAsking"], false);
        assert_eq!(page.reply(&end, choice(&end, "Undo"))["scene"], second["scene"]);
        assert_eq!(page.reply(&end, choice(&end, "Play again"))["scene"], first["scene"]);
    }
}

#[test]
fn every_kind_of_definition_outlasts_its_session_with_what_it_rests_on() {
    let (mut page, _) = start(
        r#"set effort 2
        let amounts = {1, 3..4, 10^30}; let word = "a\"b"; let pairs = {(1, 2), [3], 4}; let yes = true
        let shape = (path(3), [1, 2], 7); let endless = {primes, 4} except {2}; let none = []
        let hot = form("{2|-1/2}"); let nested = [[1, 10^20], ["x"], [hot]]
        game g(k) { take 1..k }; let both = g(2)[4] + kayles[5]; let far = sg(kayles[10^18])
        let f(x) = x + far; let h(x) = f(x) + 1; let f(x) = 0
        use beanstalk; let loop = remoteness(7); n+1; let draw = sg(5)
        take 1..n except {1, 4, 9}; let guessed = checked(3, 99); take amounts"#,
    );
    let names =
        "amounts word pairs yes shape endless none hot nested both far h(1) f(1) loop draw guessed";
    let prints: String = names.split(' ').map(|name| format!("print {name}; ")).collect();
    let questions = format!("{prints} sg both; sg 0..9; show; show h; show far; list; set");
    let before = page.ask(&questions);
    page.stop();
    assert_eq!(page.ask(&questions), before);
    assert!(["proved", "checked"].iter().all(|word| before.contains(word)));
}

#[test]
fn a_new_session_computes_no_definition_again() {
    let (mut page, _) =
        start("let slow = form(\"1/2\") + sum(k % 2 for k in 1..10^6); set time 0.000001");
    page.stop();
    assert!(page.ask("set time off; print slow").contains("1000001/2"));
}

#[test]
fn a_new_session_gets_no_name_of_a_lesson_or_a_loop() {
    let (_, all) = start("let k = 4; lesson 1; take 2, 3; for j in 1..2 { sg j }");
    assert!(
        all.iter()
            .filter(|event| event["event"] == "state")
            .skip(1)
            .all(|event| event["names"] == json!(["k"]))
    );
}

#[test]
fn input_reads_on_in_a_new_session_unless_its_file_has_changed() {
    let mut page = Page::new();
    page.data.0.replace("11 22 33".into());
    page.line("input from \"data.txt\"; input a");
    page.stop();
    assert!(page.ask("input b; print [a, b]").contains("[11,22]"));
    page.data.0.replace("1 2 3 4 5".into());
    page.stop();
    let events = page.attempt(json!({"line": {"text": "input c"}}));
    assert_eq!(
        last(&events, "error")["message"],
        "data.txt has changed since `input` began to read it"
    );
}

#[test]
fn a_lesson_runs_one_step_at_a_time_and_the_prompt_follows_it() {
    let mut page = Page::new();
    let text = "let k = 5; take 1\nsg k\n# Next.\ntake 1..9\nsg k";
    let mut events = page.work(json!({"script": {"text": text, "isLesson": true}}));
    assert!(events.iter().all(|event| event["event"] != "result"));
    for value in ["1", "5"] {
        page.stop();
        events = page.work(json!({"step": {"kept": last(&events, "pause")["next"]["text"]}}));
        for results in [&events, &page.line("sg 5; let k = 0; use kayles")] {
            assert_eq!(last(results, "result")["blocks"][0]["value"]["text"], value);
        }
    }
    assert_eq!(last(&events, "pause")["next"], Value::Null);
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
