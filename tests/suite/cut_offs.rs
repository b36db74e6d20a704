//! The search with cut-offs, on each kind of domain, on any number of threads and in little memory.

use fastrand::Rng;
use serde_json::json;

use crate::engines::agree;
use crate::harness::{Value, expect, results, run};
use crate::random::pick;

/// Rules on a short list. Some move the items about, and some shorten the list.
fn list_moves(rng: &mut Rng) -> String {
    let moves = [
        "put(a, i, a[i]-1) for i in indices(a) if a[i] > 0",
        "put(a, i, a[i]/2) for i in indices(a) if a[i] > 1",
        "put(a, i, a[i]-1, i-1, a[i-1]+1) for i in 1..len(a)-1 if a[i] > 0",
        "remove(a, i) for i in indices(a) if even(a[i] + i)",
        "[min(x, c) for x in a] for c in 1..3 if any(x > c for x in a)",
    ];
    format!("{} | {}", pick(rng, &moves), pick(rng, &moves))
}

fn list(rng: &mut Rng) -> String {
    format!("{:?}", [(); 4].map(|()| rng.u8(..4)))
}

#[test]
fn outcomes_of_lists_agree_with_the_reference_in_both_plays() {
    let game = |rng: &mut Rng| format!("game g on list a {{ {} }}", list_moves(rng));
    agree(71, 40, |rng| (game(rng), format!("solve {0}\nmisere solve {0}", list(rng))));
    let mut rng = Rng::with_seed(71);
    let script = format!("{}\noutcome [3, 2, 3]\nmisere outcome [3, 2, 3]", game(&mut rng));
    assert!(results(&script).iter().all(|result| result["via"] == json!(["cut-offs"])));
}

#[test]
fn partizan_outcomes_of_lists_agree_with_the_reference() {
    agree(72, 40, |rng| {
        let game =
            format!("game g on list a {{ left: {}\nright: {} }}", list_moves(rng), list_moves(rng));
        (game, format!("misere outcome {0}\nmisere solve {0} right", list(rng)))
    });
}

/// Turning the list round lets play cycle, which the search meets only below some of the positions.
#[test]
fn cut_offs_hand_over_to_the_sound_search_where_play_can_cycle() {
    agree(74, 40, |rng| {
        let turn = format!("reverse(a) if sum(a) == {} and a != reverse(a)", rng.u8(2..8));
        let game = format!("game g on list a {{ {} | {turn} }}", list_moves(rng));
        let row = "[k, 1, 2] for k in 0..4";
        (game, format!("outcome {row}\nmisere outcome {row}\nremoteness {row}"))
    });
}

#[test]
fn misere_sums_of_heaps_agree_with_the_reference() {
    agree(73, 30, |rng| {
        let sum = format!("[{}, {}]", rng.u8(..8), rng.u8(..8));
        (crate::random::octal(rng, 8), format!("misere outcome 0..14\nmisere solve {sum}"))
    });
    let found = results("octal 0.137; misere outcome 38");
    assert_eq!(found[0]["via"], json!(["cut-offs"]));
}

/// The values of Cram are those of Lemoine and Viennot, "Nimbers are inevitable".
#[test]
fn neither_values_nor_winning_moves_depend_on_the_threads() {
    let script = "use cram; sg board(4, 7); solve board(5, 6); sg board(5, 6)
        use chocolate; solve [9] * 7; misere solve [8] * 7";
    let answers = |threads: usize| -> Vec<Value> {
        let found = results(&format!("set threads {threads}\n{script}"));
        assert!(found.iter().all(|result| result["via"][0] == "cut-offs"), "{found:?}");
        found
            .iter()
            .map(|one| json!([one["values"], one["outcome"], one["winning_moves"][0]]))
            .collect()
    };
    let alone = answers(1);
    assert_eq!([&alone[0][0], &alone[2][0]], [&json!([3]), &json!([2])]);
    assert!(alone[3][2].is_object());
    for threads in [2, 5] {
        assert_eq!(answers(threads), alone, "{threads} threads");
    }
}

#[test]
fn a_search_that_outgrows_its_memory_goes_on() {
    let script = "use cram; sg board(4, 9)";
    let found = run(&["--format", "json", "--memory-limit", "3M", "-e", script], "").ok().results();
    assert_eq!((&found[0]["values"], &found[0]["status"]), (&json!([1]), &json!("computed")));
    // At 12 bytes each, those do not fit.
    assert!(found[0]["searched"].as_u64().unwrap() > 250_000);
}

#[test]
fn a_hopeless_search_gives_up_long_before_its_limit() {
    let found = results("use cram; sg board(7, 8)");
    assert_eq!(found[0]["status"], "unknown");
    assert!(found[0]["searched"].as_u64().unwrap() < 10_000_000, "{}", found[0]);
}

#[test]
fn a_bounded_move_with_very_many_options_is_no_error() {
    let game = "game g on list a { put(a, i, k) for i in indices(a), k in 0..a[i]-1 if gcd(k, a[0]) == 1 }";
    expect(
        &format!("set effort 0.1; {game}; outcome [10^9, 10^9-7]"),
        json!([{"status": "unknown"}]),
    );
}

#[test]
fn a_board_and_its_transpose_have_opposite_forms() {
    expect(
        "use domineering; print value(board(3, 4)) + value(board(4, 3)) == 0, outcome(board(5, 5))",
        json!([{"value": [true, "P"]}]),
    );
}

/// In quadratic time, or with every option listed, these would take minutes.
#[test]
fn long_strings_lists_and_heaps_cost_no_more_than_their_length() {
    expect(
        "let s = \"aб\" * 200000; print count(s[i] == \"б\" and len(s) > i for i in 0..399999)
        let total(a, i) = if i == len(a) then 0 else a[i] + total(a, i+1)
        print total([k for k in 1..100000], 0)
        use nim; play [10^8, 5] auto",
        json!([{"value": 200_000}, {"value": 5_000_050_000_u64}, {"winner": "first"}]),
    );
}
