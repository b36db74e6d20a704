//! Times every game of the catalogue through each command that suits it, against the binary that the
//! variable GRUNDY_BEFORE names, and lists what has become twice as slow.

use std::process::{Command, Stdio};
use std::time::Instant;

/// A difference of fewer seconds than this is noise.
const NOTICEABLE: f64 = 0.03;
const TIME_LIMIT: &str = "5";

/// P stands for the position at which the catalogue has the game played.
const OF_A_POSITION: &[&str] = &[
    "solve P",
    "misere solve P",
    "remoteness P",
    "explain P",
    "strategy P",
    "genus P",
    "value P",
    "play P auto",
];
const OF_HEAPS: &[&str] = &[
    "histogram 0..20000",
    "misere outcome 1..40",
    "outcome 10^18",
    "solve [3, 7]; solve [2, 7]",
    "misere solve [5, 9, 14]",
    "period",
    "quotient upto 12",
];

/// The seconds that a script takes; `None` if it is an error.
fn time(binary: &str, script: &str) -> Option<f64> {
    let mut command = Command::new(binary);
    command.args(["--time-limit", TIME_LIMIT, "--format", "json", "-e", script]);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let started = Instant::now();
    let status = command.status().expect("the binary cannot be run");
    (status.code() != Some(2)).then(|| started.elapsed().as_secs_f64())
}

/// The game's own commands from the catalogue, and the common ones.
fn scripts(name: &str, example: &str) -> Vec<String> {
    let own: Vec<_> = example.rsplit("\n\n").next().unwrap().lines().collect();
    let chosen = own.iter().find(|line| line.starts_with("use "));
    let game = chosen.map_or(format!("use {name}"), |line| line.to_string());
    let position = own.last().unwrap().rsplit("play ").next().unwrap();
    let is_heap = position.parse::<u64>().is_ok() || name == "nim";
    let common = OF_A_POSITION.iter().map(|command| command.replace('P', position));
    let of_heaps = OF_HEAPS.iter().filter(|_| is_heap).map(|command| command.to_string());
    let tried = own.iter().filter(|line| Some(*line) != chosen && !line.contains("play "));
    let commands = tried.map(|line| line.to_string()).chain(common).chain(of_heaps);
    commands.chain(["guess".into()]).map(|command| format!("{game}; {command}")).collect()
}

pub fn list() {
    let Ok(before) = std::env::var("GRUNDY_BEFORE") else {
        return println!("Name the binary of an earlier commit in the variable GRUNDY_BEFORE.");
    };
    let now = env!("CARGO_BIN_EXE_grundy");
    let is_slower = |old: f64, new: f64| new > 2.0 * old && new > old + NOTICEABLE;
    let mut totals = [0.0; 2];
    let mut count = 0;
    println!("| script | before | now |\n| --- | --- | --- |");
    for game in grundy::shell::examples()["games"].as_array().unwrap() {
        for script in scripts(game["name"].as_str().unwrap(), game["script"].as_str().unwrap()) {
            // A command does not suit a game if it was an error then.
            let Some(old) = time(&before, &script) else { continue };
            let Some(mut new) = time(now, &script) else {
                println!("| `{script}` | {old:.2} s | an error |");
                continue;
            };
            if is_slower(old, new) {
                new = new.min(time(now, &script).unwrap_or(new));
            }
            if is_slower(old, new) {
                println!("| `{script}` | {old:.2} s | {new:.2} s |");
            }
            totals = [totals[0] + old, totals[1] + new];
            count += 1;
        }
    }
    println!("\n{count} scripts took {:.0} s before, and take {:.0} s now.", totals[0], totals[1]);
}
