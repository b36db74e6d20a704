//! The benchmarks: `cargo bench`, or `cargo bench -- NAME` for one group; `--usual` skips the runs at
//! ten times the size.

mod boards;
mod contests;
mod endings;
mod false_formulas;
mod hand;
mod measure;
mod slowdowns;
mod speed;

use measure::grundy;

fn beanstalk() {
    let run = grundy(include_str!("../../scripts/tables-of-beanstalk.gdl"));
    let results = run.results();
    println!(
        "scripts/tables-of-beanstalk.gdl: {:.3} s, {}; positions touched: {} in normal play, {} in misère play",
        run.seconds,
        run.memory(),
        results[0]["searched"],
        results[1]["searched"]
    );
}

fn guesses() {
    let games = [
        "ceil(n/2)..n-1\nguess",
        "n-1; even: [n/2, n/2, n/2]\nguess",
        "use aliquot; guess",
        "use strange(3); guess",
        "n-d for d in divisors(n) if 1 < d < n\nguess outcome",
        "use factor; guess",
        "use wythoff; guess outcome",
        "use beanstalk; guess",
        "use mark; guess",
        "ceil(n/2)..n-1\nguess outcome",
        "use nim; guess",
        "take squares; guess",
        "use grundy; guess",
        "take primes; guess",
    ];
    println!("| script | time | family | status |\n| --- | --- | --- | --- |");
    for script in games {
        let run = grundy(script);
        let found = run.results().remove(0);
        let word = |key: &str| found[key].as_str().unwrap_or("none").to_owned();
        println!(
            "| `{}` | {:.2} s | {} | {} |",
            script.replace('\n', "; "),
            run.seconds,
            word("family"),
            word("status")
        );
    }
}

fn proofs() {
    for script in [
        "use mark; prove loses(2n+1) == false for n; prove n == 0 or loses(2n) == wins(n) for n",
        "take 1..3; prove sg(n) == n % 4 for n; prove n < 10^18 or sg(n) != 1 for n",
        "use nim; period; prove sg(n) == n for n",
        "use lasker; period",
    ] {
        let run = grundy(script);
        assert!(run.results().iter().all(|result| result["status"] == "proved"));
        println!("`{script}`: {:.2} s", run.seconds);
    }
}

fn main() {
    if let [_, flag, name, last] = &std::env::args().collect::<Vec<String>>()[..]
        && flag == "--hand"
    {
        return println!("{}", hand::run(name, last.parse().unwrap()));
    }
    if let [_, flag, game, rows, columns] = &std::env::args().collect::<Vec<_>>()[..]
        && (flag == "--board" || flag == "--ending")
    {
        let by_hand = if flag == "--board" { boards::by_hand } else { endings::by_hand };
        return println!("{}", by_hand(game, rows.parse().unwrap(), columns.parse().unwrap()));
    }
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let groups: &[(&str, fn())] = &[
        ("beanstalk", beanstalk),
        ("octal", speed::octal),
        ("hand", speed::hand_loops),
        ("states", speed::states),
        ("boards", boards::compare),
        ("endings", endings::compare),
        ("cram", speed::cram),
        ("intervals", speed::intervals),
        ("search", speed::search),
        ("start", speed::start_up),
        ("misere", speed::misere),
        ("guess", guesses),
        ("contests", contests::rates),
        ("false", false_formulas::rates),
        ("proofs", proofs),
        ("slowdowns", slowdowns::list),
    ];
    for (name, group) in groups
        .iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|word| word == name))
    {
        println!("\n## {name}\n");
        group();
    }
}
