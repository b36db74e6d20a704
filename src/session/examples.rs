//! The scripts that the web page offers: one for each game of the catalogue, and the lessons.

use itertools::Itertools;
use serde_json::json;

use super::lessons::{LESSONS, title};
use crate::diagnostic::join;
use crate::eval::{GameDef, catalogue};
use crate::report::Json;

/// What is tried on a game that has no `Try:` line in the catalogue.
const ON_A_HEAP: &str = "sg 0..31; plot 0..200; play 15";

fn game(def: &GameDef) -> Json {
    let doc = &def.syntax.doc;
    let tried = doc.iter().find_map(|line| line.strip_prefix("Try: ")).unwrap_or(ON_A_HEAP);
    let prose = doc.iter().filter(|line| !line.starts_with("Try: ")).collect_vec();
    let comments = prose.iter().map(|line| format!("# {line}\n"));
    let script = format!(
        "{}{}\n\n{}\n",
        join(comments, ""),
        def.syntax.span.text(),
        tried.replace("; ", "\n")
    );
    json!({"name": join(&def.syntax.name, ""), "about": doc.first(), "doc": join(&prose, " "), "script": script})
}

/// The games and the lessons, each with a name, a line about it, and a script.
pub fn examples() -> Json {
    let games = catalogue::names().filter_map(catalogue::exact).map(|def| game(&def));
    let lessons = LESSONS.iter().zip(1..).map(|(text, number)| {
        json!({"name": format!("lesson {number}"), "about": title(text), "script": text})
    });
    json!({"games": Json::from_iter(games), "lessons": Json::from_iter(lessons)})
}
