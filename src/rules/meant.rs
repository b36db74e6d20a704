//! Help for a word in a rule that is meant for a player, an ending or a score, and is not the one for that.

use crate::diagnostic::{Error, Fault, Span};

/// Words that, as undefined names in a rule, are meant for the players.
const PLAYERS: [&str; 9] =
    ["alice", "bob", "player", "player1", "player2", "turn", "white", "black", "me"];
const SCORING: [&str; 6] = ["score", "scores", "points", "gain", "payoff", "reward"];

const PLAYERS_HELP: &str = "the players are `first` and `second`, or `left` and `right` if either may start, as in `first: take 1, 4; second: take 2, 3`";

/// Rewords the error at a word that is meant for a player, an ending or a score.
pub fn uncovered(error: Error) -> Error {
    error.amend(|d| {
        let word: String = d.span.as_ref().map_or("", Span::text).to_lowercase();
        let instead = match word.as_str() {
            _ if !matches!(d.fault, Fault::Undefined | Fault::Misspelt) => return,
            word if PLAYERS.contains(&word) => PLAYERS_HELP,
            word if SCORING.contains(&word) => SCORING_HELP,
            "draw" | "tie" => "the condition comes last, as in `draw: n == 0`",
            _ => return,
        };
        (d.fault, d.help) = (Fault::Plain, Some(instead.into()));
    })
}

const SCORING_HELP: &str = "give a move points with `scoring`, as in `n-k scoring k for k in 1..3`, or the first player points at the end with `result: X`";

/// The clause to write for a guard that is meant as an ending, such as `win:`.
pub fn ending_meant(word: &str) -> Option<&'static str> {
    Some(match word.to_lowercase().as_str() {
        "win" | "wins" | "winner" => {
            "if the player who has just moved wins, write `end: C`; if the player to move does, `won: C`; for a named player, `first wins: C`"
        }
        "lose" | "loses" | "lost" | "loss" => {
            "if the player to move loses, write `end: C`; if the player who has just moved does, `won: C`"
        }
        "tie" | "tied" | "ties" | "draws" | "drawn" => "if nobody wins, write `draw: C`",
        word if SCORING.contains(&word) => SCORING_HELP,
        _ => return None,
    })
}
