//! Tables against the specialist solver and against hand loops.

use std::process::Command;

use crate::measure::{Measured, grundy, measure};

pub fn hand(name: &str, last: u64) -> Measured {
    measure(
        std::env::current_exe().unwrap().to_str().unwrap(),
        &["--hand", name, &last.to_string()],
    )
}

/// Builds the peer for this processor, under `target`.
fn ogsolve() -> String {
    let root = concat!(env!("CARGO_TARGET_TMPDIR"), "/ogsolve");
    let program = format!("{root}/bin/ogsolve{}", std::env::consts::EXE_SUFFIX);
    if !std::path::Path::new(&program).exists() {
        let mut install = Command::new(env!("CARGO"));
        install
            .args(["install", "--quiet", "ogsolve", "--version", "0.0.7", "--root", root])
            .env("RUSTFLAGS", "-C target-cpu=native");
        assert!(install.status().unwrap().success());
    }
    program
}

/// The run at ten times the size, unless `--usual` was given.
fn tenfold(usual: &Measured, script: String) -> String {
    if std::env::args().any(|argument| argument == "--usual") {
        return "-".into();
    }
    let run = grundy(&script);
    format!("{:.1}×, {}", run.seconds / usual.seconds, run.memory())
}

pub fn octal() {
    let (peer, mut ratios) = (ogsolve(), Vec::new());
    println!(
        "| game | to | grundy | memory | ogsolve | ratio | on one thread | ten times the size |\n| --- | --- | --- | --- | --- | --- | --- | --- |"
    );
    let targets = [
        ("0.16", 509_700),
        ("0.56", 653_600),
        ("0.127", 93_200),
        ("0.6", 1 << 20),
        ("0.007", 1 << 18),
        ("0.354", 20_126_200),
    ];
    let others = [
        ("0.376", 1 << 20),
        ("0.106", 1 << 20),
        ("0.644", 1 << 18),
        ("0.14", 1 << 18),
        ("0.161", 1 << 18),
        ("0.76", 1 << 17),
    ];
    for (code, last) in targets.into_iter().chain(others) {
        let script = |last: u64| format!("octal {code}; histogram 0..{last}");
        let (ours, theirs) =
            (grundy(&script(last)), measure(&peer, &[code, "-n", &last.to_string(), "-m", "rc2"]));
        let ratio = theirs.seconds / ours.seconds;
        let alone = theirs.seconds / grundy(&format!("set threads 1; {}", script(last))).seconds;
        // The dense path is quadratic, so ten times its size would take minutes.
        let larger = if code == "0.007" || ratios.len() >= targets.len() {
            "-".into()
        } else {
            tenfold(&ours, script(10 * last))
        };
        println!(
            "| {code} | {last} | {:.3} s | {} | {:.2} s | {ratio:.1}× | {alone:.1}× | {larger} |",
            ours.seconds,
            ours.memory(),
            theirs.seconds
        );
        ratios.push([ratio.ln(), alone.ln()]);
    }
    let [all, one] =
        [0, 1].map(|kind| (ratios[..6].iter().map(|pair| pair[kind]).sum::<f64>() / 6.0).exp());
    println!("\nGeometric mean of the first six: {all:.1}×, and {one:.1}× on one thread");
}

pub fn hand_loops() {
    println!(
        "| work | grundy | memory | hand loop | ratio | ten times the size |\n| --- | --- | --- | --- | --- | --- |"
    );
    for (name, script, last, larger) in [
        ("squares", "take squares; histogram 0..N", 2_000_000, 20_000_000),
        ("thirds", "n-1; even: n/2; n%3==0: n/3; histogram 0..N", 100_000_000, 1_000_000_000),
        ("wythoff", "use wythoff; histogram 0..N, 0..N", 1999, 6324),
    ] {
        let sized = |last: u64| script.replace('N', &last.to_string());
        // A high effort keeps a formula from standing in for the table.
        let (ours, theirs) =
            (grundy(&format!("set effort 100; {}", sized(last))), hand(name, last));
        assert_eq!(ours.results()[0]["counts"][0].to_string(), theirs.stdout.trim());
        let larger = tenfold(&ours, format!("set effort 100; {}", sized(larger)));
        println!(
            "| `{}` | {:.3} s | {} | {:.2} s | {:.1}× | {larger} |",
            sized(last),
            ours.seconds,
            ours.memory(),
            theirs.seconds,
            theirs.seconds / ours.seconds
        );
    }
}

pub fn states() {
    println!("| work | grundy | memory | hand loop | ratio |\n| --- | --- | --- | --- | --- |");
    let cards = "n - 2^i - 2^j for i in 0..21, j in 0..i-1 if (i % 3 == j % 3 or i % 5 == j % 5) and odd(n >> i) and odd(n >> j); sg 2^22 - 1";
    let triple = "game g on (a, b, c) {
        (a-k, b, c) for k in 1..a | (a, b-k, c) for k in 1..b | (a, b, c-k) for k in 1..c
        (a-k, b-k, c-k) for k in 1..min(a, b, c)
    }; sg (160, 160, 160)";
    for (name, script, size) in [
        ("cards", cards, 22),
        ("triple", triple, 160),
        ("chomp", "use chocolate; sg [16] * 7", 16),
        ("node_kayles", "use node_kayles; sg grid(3, 16)", 16),
    ] {
        let (ours, theirs) = (grundy(script), hand(name, size));
        assert_eq!(ours.results()[0]["values"][0].to_string(), theirs.stdout.trim());
        let ratio = theirs.seconds / ours.seconds;
        println!(
            "| {name} {size} | {:.3} s | {} | {:.2} s | {ratio:.2}× |",
            ours.seconds,
            ours.memory(),
            theirs.seconds
        );
    }
}

pub fn cram() {
    for board in ["5, 7", "4, 9", "5, 8", "3, 14"] {
        let run = grundy(&format!("use cram; sg board({board})"));
        let alone = grundy(&format!("set threads 1; use cram; sg board({board})")).seconds;
        println!(
            "board({board}) is {}: {:.2} s, {}; on one thread {alone:.2} s",
            run.results()[0]["values"][0],
            run.seconds,
            run.memory()
        );
    }
}

pub fn intervals() {
    println!("| rules | to 10^6 | to 10^7 | memory | growth |\n| --- | --- | --- | --- | --- |");
    for rules in ["take 1..n/2", "take 1..n", "ceil(n/2)..n-1"] {
        let [small, large] =
            [6, 7].map(|power| grundy(&format!("{rules}; histogram 0..10^{power}")));
        println!(
            "| `{rules}` | {:.3} s | {:.3} s | {} | {:.1}× |",
            small.seconds,
            large.seconds,
            large.memory(),
            large.seconds / small.seconds
        );
    }
}

pub fn search() {
    let (ours, unit) = (grundy("use beanstalk; histogram 1..10^6"), hand("squares", 1_000_000));
    println!(
        "3n±1 to 10^6: {:.2} s, {}, {} unknown; {:.1} times the hand loop for `take squares` to 10^6 ({:.2} s); ten times the size: {}",
        ours.seconds,
        ours.memory(),
        ours.results()[0]["unknown"],
        ours.seconds / unit.seconds,
        unit.seconds,
        tenfold(&ours, "use beanstalk; histogram 1..10^7".into())
    );
}

pub fn start_up() {
    for script in ["print 1", "use kayles; sg 1"] {
        println!("`{script}`: {:.1} ms", 1000.0 * grundy(script).seconds);
    }
}

pub fn misere() {
    let unit = hand("squares", 1_000_000).seconds;
    for script in ["use kayles; quotient", "octal 0.07; quotient upto 30"] {
        let run = grundy(script);
        println!(
            "`{script}`: order {}, {:.3} s, {}; {:.2} times the hand loop for `take squares` to 10^6",
            run.results()[0]["order"],
            run.seconds,
            run.memory(),
            run.seconds / unit
        );
    }
    let run = grundy("use beans_dont_talk; outcome 1..10^7");
    println!(
        "Beans-Don't-Talk to 10^7: {:.1} s, {}, {} open",
        run.seconds,
        run.memory(),
        run.stdout.matches("null").count()
    );
}
