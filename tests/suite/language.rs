//! Expressions and rules.

use fastrand::Rng;

use crate::harness::{error, expect, json, results, run, run_in, text, values};
use crate::random;

#[test]
fn expressions() {
    for (expression, value) in [
        (
            "-7/2, -7 % 3, 7 % -3, ceil(7/2), ceil(-7/2), 2^3^2, -2^2, 5 xor 1+2",
            "-4 2 -2 4 -3 512 -4 6",
        ),
        (
            "1_000 + 1e3, 2^64 - 1, 2^64 / 2^62, -(2^63) / -1",
            "2000 18446744073709551615 4 9223372036854775808",
        ),
        (
            "1 < 2 < 2, not 1 = 2, 3 not in 1..2, 49 in squares, 50 in primes",
            "false true true true false",
        ),
        (
            "{7, 1..3, {2, 4}}, 1..9 except {2, 3}, 1..10 except squares",
            "{1..4, 7} {1, 4..9} {2, 3, 5..8, 10}",
        ),
        (
            "(7±1)/2, [k^2 for k in 1..5 if odd(k)], [1, 2] + [3], [4, 5, 6][-1], [4, 5, 6][1..2]",
            "{3, 4} [1, 9, 25] [1, 2, 3] 6 [5, 6]",
        ),
        (
            "factors(12), divisors(12), divisors(0), digits(10, 2), fromdigits([1, 2])",
            "[2, 2, 3] {1..4, 6, 12} {} [1, 0, 1, 0] 12",
        ),
        (
            "factors(999999866000004473), prime(10^18 + 3), len(divisors(897612484786617600))",
            "[999999929, 999999937] true 103680",
        ),
        (
            "isqrt(10^40 - 1), iroot(26, 3), ilog(1000, 10), bitlen(8), popcount(7), v2(48), valuation(54, 3), oddpart(48)",
            "99999999999999999999 2 3 4 3 4 3 3",
        ),
        (
            "partitions(4), distinct([1, 2, 1]), mex([0, 1, 3]), gcd(12, 18), lcm(4, 6), sum(1..10^18)",
            "[[4], [3, 1], [2, 2], [2, 1, 1], [1, 1, 1, 1]] false 2 6 12 500000000000000000500000000000000000",
        ),
        (
            "count(odd(k) for k in 1..5), count(k for k in 1..5), any(k > 4 for k in 1..10^18), nimsum(3, 4, 5)",
            "3 5 true 2",
        ),
        ("if false then 1/0 else 2, false and 1/0 == 1", "2 false"),
    ] {
        assert_eq!(text(&format!("print {expression}")).trim_end(), value, "{expression}");
    }
}

#[test]
fn definitions_keep_what_they_were_made_with() {
    let script = "let k = 2; take 1..k; let f(x) = sg(x) + k; let k = 5; use nim; print f(4); game g { take 1..k }; let k = 1; sg 5";
    expect(script, json!([{"value": 3}, {"values": [5]}]));
}

#[test]
fn recursion_remembers_and_goes_deep() {
    assert_eq!(
        text(
            "let f(n) = if n < 2 then n else f(n-1) + f(n-2)\nlet d(n) = if n == 0 then 0 else d(n-1) + 1\nprint f(90), d(100000)"
        ),
        "2880067194370816120 100000\n"
    );
    assert!(error("let f(n) = f(n+1); f(0)").contains("limit"));
}

#[test]
fn guards_ends_and_dropped_options() {
    expect(
        "n % 3 == 0: n/3; n > 4 and even: n-4; else: n-1 | n-9; end: 20\nmoves 12; moves 7; moves 20; octal .F; moves 4",
        json!([{"options": [[4], [8]]}, {"options": [[6]]}, {"options": []}, {"options": [[1, 1, 1], [1, 2], [3]]}]),
    );
    assert!(run(&[], "n-k for k in 0..1").ok().stderr.contains("stay: true"));
    assert_eq!(values("{1, 3, 4}\nsg 0..7"), values("n-1 | n-3 | n-4\nsg 0..7"));
}

#[test]
fn a_far_position_with_few_below_it_is_searched() {
    expect("n/k for k in 2..6\nsg 10^18", json!([{"values": [3], "status": "computed"}]));
    expect("end: n >= 34012226; k*n for k in 2..9\noutcome 1", json!([{"values": ["N"]}]));
}

#[test]
fn numbers_and_graphs_come_from_files() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("graph.txt"), "# a chain\n1 2\n2 3\n1 3\n3 4\n").unwrap();
    let run = run_in(
        folder.path(),
        &[
            "-e",
            "let all = read(); print sg(nim[all[1..all[0]]]); edges \"graph.txt\"; print [sg(v) for v in 1..4]",
        ],
        b"3\n3 4 5\n",
    );
    assert_eq!(run.ok().stdout, "2\n[2, 0, 1, 0]\n");
}

#[test]
fn bad_rules_name_the_position() {
    assert!(
        error("n+k for k in 1..10^12\nsg 5")
            .contains("too many options: the limit is 20000000, at n = 5")
    );
    assert!(error("n > 3\nsg 5").contains("at n = 5"));
    assert!(error("alice: n-1; bob: n-2").contains("`left` and `right`"));
    assert!(error("use strange").contains("takes 1 parameter"));
    assert!(error("use wythoff; sg 3").contains("2 coordinates"));
}

/// What `show` prints is the same game, and prints the same again.
#[test]
fn print_then_parse() {
    let mut rng = Rng::with_seed(1);
    for round in 0..60 {
        let (game, table) = match round % 4 {
            0 => (random::descending(&mut rng), "sg 0..40"),
            1 => (random::splitting(&mut rng), "sg 0..20"),
            2 => (random::pairs(&mut rng, true), "sg 0..5, 0..5"),
            _ => (
                format!(
                    "let k = 3; let f(x) = x + k; let k = 1; take abs({}) % 9, f(k)",
                    expression(&mut rng, 4)
                ),
                "sg 0..40",
            ),
        };
        let first = results(&format!("{game}\nshow; {table}"));
        let second = results(&format!("{}\nshow; {table}", first[0]["text"].as_str().unwrap()));
        assert_eq!(
            (&first[0]["source"], &first[1]["values"]),
            (&second[0]["source"], &second[1]["values"]),
            "{game}"
        );
    }
}

fn expression(rng: &mut Rng, depth: usize) -> String {
    let forms = [
        "(@ + @)",
        "(@ - @)",
        "(@ * @)",
        "(@ / (2 * #))",
        "(@ % #)",
        "(-@)",
        "(@^2)",
        "(#@)",
        "(@ xor @)",
        "(@ >> 1)",
        "(if not (@ < @ or n = #) then @ else @)",
        "max(i * @ for i in 1..2)",
    ];
    let mut text = random::pick(rng, if depth == 0 { &["(n)", "(#)", "(k)"] } else { &forms })
        .replace("max", "(max")
        .replace("1..2)", "1..2))");
    while text.contains('@') {
        text = text.replacen('@', &expression(rng, depth - 1), 1);
    }
    text
}

#[test]
fn misere_after_the_arguments_counts_too() {
    expect(
        "take 1..3; solve 21 misere; outcome 21 misère; period upto 100 Misere; outcome 21",
        json!([{"outcome": "P"}, {"values": ["P"]}, {"period": 4}, {"values": ["N"]}]),
    );
}

#[test]
fn rules_that_read_one_way_get_no_note() {
    assert_eq!(crate::harness::run(&[], "take 1 | 0; print 6/3*2, 2^sg(1)").ok().stderr, "");
}
