//! No answer says more than it rests on.

use fastrand::Rng;

use crate::harness::{Value, expect, json, matches, results, run};
use crate::random::{self, pick};

/// Leaves `x`, which is 2, resting on a pattern that is only checked.
const CHECKED: &str = "set effort 0.1
take 1; prime(n): take 1 + 2 * (primepi(n % 1000) % 2)
let x = sg(10^18) + 2
";

fn all_results(script: &str) -> Vec<Value> {
    run(&["--format", "json"], script).results()
}

#[test]
fn games_that_climb_before_their_period_get_the_least_preperiod() {
    expect(
        "end: n >= 29; n+1 | 2n; period outcome; print [n for n in 1..28 if loses(n)]
        use nim; end: n >= 1000; n+1 | 2n; period
        use nim; end: 8; take 1; n == 5: 8; period; sg 10^18
        use nim; end: 500; take 1; n == 5: 500; sg 10^18 + 1",
        json!([
            {"preperiod": 29, "period": 1, "status": "proved"},
            {"value": [1, 3, 8, 10, 12, 14]},
            {"preperiod": 1000, "period": 1, "status": "proved"},
            {"preperiod": 0, "period": 2, "status": "proved"},
            {"values": [0], "status": "proved"},
            {"values": [1], "status": "proved"},
        ]),
    );
}

#[test]
fn a_draw_before_the_period_refutes_a_claim() {
    let found = all_results("take 1; end: 5003; n == 5000: 5002; prove wins(n) or loses(n) for n");
    matches(&found, json!([{"holds": false, "counterexample": {"n": 5000}}]));
}

/// Wherever the printed formula gives a term, the reference solver has the same.
#[test]
fn formulas_of_games_that_climb_cycle_or_fail_agree_with_the_reference() {
    let (mut rng, mut compared) = (Rng::with_seed(12), 0);
    for _ in 0..40 {
        let extra = pick(
            &mut rng,
            &["n == 1#: n+#", "n < 1#: 2n+1", "n == 2#: n+1; end: 3#", "n < #: n/(n-1)"],
        );
        let game = format!("{}; {extra}\n", random::bounded(&mut rng));
        let (mode, term) = if rng.bool() { ("outcome", "loses") } else { ("", "sg") };
        let found = all_results(&format!("set effort 0.05\n{game}guess {mode}"));
        let Some(formula) = found.first().and_then(|found| found["formula"].as_str()) else {
            continue;
        };
        let term = if found[0]["of"] == "outcomes" { "loses" } else { term };
        for heaps in ["0..9", "10..45", "46..150"] {
            let given = all_results(&format!("{formula}print [g(n) for n in {heaps}]"));
            let plain = all_results(&format!(
                "set engine reference\n{game}print [{term}(n) for n in {heaps}]"
            ));
            if let (Some(given), Some(plain)) = (given.first(), plain.first()) {
                assert_eq!(given["value"], plain["value"], "{game}{formula}");
                compared += 1;
            }
        }
    }
    assert!(compared > 60, "{compared}");
}

#[test]
fn no_command_is_better_than_the_constants_in_its_rules() {
    let commands = [
        "sg 0..9",
        "outcome [5, 9]",
        "diff 0..9",
        "remoteness 9",
        "histogram 0..99",
        "histogram 0..10^18",
        "count losing 2 heaps in 1..9",
        "moves 9",
        "solve [5, 9]",
        "explain 9",
        "play 5 auto",
        "plot 0..9",
        "graph 4",
        "period",
        "guess",
        "export python",
        "genus 2",
        "quotient upto 6",
        "certify 1..5",
        "check sg(n) < 99 for n in 0..9",
        "prove sg(n) >= 0 for n",
        "print wins(4)",
        "misere outcome [5, 9]",
        "misere outcome [10^18, 9]",
        "misere solve [4, 4]",
        "misere count losing 2 heaps in 1..9",
    ];
    let near = commands
        .iter()
        .filter(|command| !command.contains("10^18") && !command.starts_with("prove"));
    for (engine, game, commands) in [
        ("auto", "game g { take 1..x }", commands.to_vec()),
        ("auto", "game g { [a, n-k-a] for k in 1..x, a in 0..n-k }", commands.to_vec()),
        ("auto", "game g(k) { take 1..3 }; use g(x)", commands.to_vec()),
        ("auto", "for k in {1} if x == 2 { game g { take 1, 2 } }; use g", commands.to_vec()),
        ("reference", "game g { take 1..x }", near.copied().collect()),
    ] {
        let found =
            all_results(&format!("{CHECKED}set engine {engine}\n{game}\n{}", commands.join("\n")));
        assert_eq!(found.len(), commands.len(), "{game}");
        for (result, command) in found.iter().zip(commands) {
            assert!(
                result["status"] == "checked" || result["status"] == "unknown",
                "{game}: {command}"
            );
        }
    }
}

#[test]
fn a_loop_passes_on_what_its_range_and_filter_rest_on() {
    let script = "for k in {1} if x == 2 { print 7 }
        let z = 0; for j in 1..x { let z = z + 1 }; print z
        let y = 0; for j in {1} if x == 3 { let y = 1 }; print y
        let f(k) = k; for j in 3..x { let f(k) = 0 }; print f(1)
        use nim; for j in 3..x { use kayles }; sg 4
        print 7";
    let statuses: Vec<_> = results(&format!("{CHECKED}{script}"))
        .iter()
        .map(|result| result["status"].clone())
        .collect();
    assert_eq!(statuses, ["checked", "checked", "checked", "checked", "checked", "computed"]);
}

#[test]
fn the_reference_engine_answers_every_command() {
    for result in results(
        "take 2, 5, 7; set engine reference; sg 0..30; period; guess; genus 9; quotient upto 5",
    ) {
        assert_eq!(result["via"].as_array().unwrap().last().unwrap(), "reference", "{result}");
        assert!(!result["via"].to_string().contains("table"), "{result}");
    }
}

#[test]
fn a_pattern_that_breaks_far_away_answers_nothing_and_is_not_exported() {
    for (game, question) in [
        ("stay: false; take 1, 2, 4; n > 0: sum(digits(n))", "sg 10^9"),
        ("take 3, 4; end: n in fibonaccis", "sg 10^12"),
        ("let stop(k) = k in fibonaccis; take 3, 4; end: stop(n)", "sg 10^12"),
        ("take 1, 2; popcount(n) != 30: n-4", "sg 10^12"),
        (
            "game g on (a, b) { end: sum(digits(a+b)) == 30; (a-1, b-1) | (a-1, b) | (a, b-1) }",
            "outcome (10^9, 4050)",
        ),
    ] {
        expect(&format!("set effort 0.02; {game}\n{question}"), json!([{"values": [null]}]));
    }
    let found = results("set effort 0.2; n > 1: iroot(n-1, 4)+1..isqrt(n); export python");
    assert!(
        found[0]["code"].is_null() && found[0]["notes"].to_string().contains("breaks the rules")
    );
}

#[test]
fn the_routes_of_the_catalogue() {
    let questions = [
        "use nim; sg 0..99",
        "sg 10^18",
        "misere outcome [3, 4, 10^18]",
        "use kayles; sg 10^18",
        "solve [5, 9]",
        "misere outcome [50, 90]",
        "use grundy; sg 5000",
        "use wythoff; sg 0..9, 0..9",
        "outcome (10^18, 5)",
        "use beanstalk; sg 1..99",
        "use mark; sg 10^18",
        "use strange(3); sg 10^18",
        "use lasker; misere sg 9",
        "take squares; outcome 10^7",
        "n/2 | n/3 | n/7; sg 10^30",
    ];
    let found = results(&questions.join("\n"));
    let routes: Vec<_> = questions
        .iter()
        .zip(found)
        .map(|(question, result)| format!("{question}: {}", result["via"]))
        .collect();
    insta::assert_snapshot!(routes.join("\n"));
}
