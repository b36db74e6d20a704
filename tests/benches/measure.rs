//! Times a whole process, and finds its peak memory.

use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Instant;

pub struct Measured {
    pub seconds: f64,
    /// `None` where GNU time is not installed.
    pub megabytes: Option<f64>,
    pub stdout: String,
}

impl Measured {
    pub fn memory(&self) -> String {
        self.megabytes.map_or("-".into(), |megabytes| format!("{megabytes:.0} MB"))
    }

    pub fn results(&self) -> Vec<serde_json::Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

fn once(program: &str, arguments: &[&str], with_memory: bool) -> Measured {
    let report = tempfile::NamedTempFile::new().unwrap();
    let mut command = Command::new(if with_memory { "/usr/bin/time" } else { program });
    if with_memory {
        command.args(["-f", "%M", "-o"]).arg(report.path()).arg(program);
    }
    let started = Instant::now();
    let mut child =
        command.args(arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut stdout = String::new();
    child.stdout.take().unwrap().read_to_string(&mut stdout).unwrap();
    assert!(
        child.wait().unwrap().code().is_some_and(|code| code < 2),
        "{program} {arguments:?} failed"
    );
    let seconds = started.elapsed().as_secs_f64();
    let kilobytes = std::fs::read_to_string(report.path())
        .unwrap()
        .lines()
        .last()
        .and_then(|line| line.parse::<f64>().ok());
    Measured { seconds, megabytes: kilobytes.map(|kilobytes| kilobytes / 1024.0), stdout }
}

/// The best of up to five runs, as many as fit in three seconds.
pub fn measure(program: &str, arguments: &[&str]) -> Measured {
    let mut best = once(
        program,
        arguments,
        cfg!(target_os = "linux") && std::path::Path::new("/usr/bin/time").exists(),
    );
    for _ in 0..((3.0 / best.seconds) as usize).min(4) {
        best.seconds = best.seconds.min(once(program, arguments, false).seconds);
    }
    best
}

pub fn grundy(script: &str) -> Measured {
    measure(env!("CARGO_BIN_EXE_grundy"), &["--format", "json", "-e", script])
}

/// The results of a job for each item, in order, with one job on each core at a time.
pub fn on_all_cores<I: Sync, R: Send>(items: &[I], job: impl Fn(&I) -> R + Sync) -> Vec<R> {
    let waiting = std::sync::Mutex::new(items.iter().enumerate());
    let next = || waiting.lock().unwrap().next();
    let work = || Vec::from_iter(std::iter::from_fn(next).map(|(place, item)| (place, job(item))));
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let mut done = std::thread::scope(|scope| {
        let threads = Vec::from_iter((0..cores).map(|_| scope.spawn(work)));
        Vec::from_iter(threads.into_iter().flat_map(|thread| thread.join().unwrap()))
    });
    done.sort_by_key(|(place, _)| *place);
    done.into_iter().map(|(_, result)| result).collect()
}
