//! Why best play from a position lasts as long as it does.

use super::{Ink, Notice};
use crate::diagnostic::{brief, counted};
use crate::query::Sum;
use crate::solver::{Outcome, Play, Remoteness};

/// The most options that are listed.
const LISTED: usize = 30;

/// `options` has each position that a move leads to, with its remoteness.
pub fn explain_remoteness(
    sum: &Sum,
    own: Remoteness,
    options: &[(Remoteness, Sum)],
    play: Play,
) -> Notice {
    let is_lost = |moves: u32| Outcome::of_value((moves + play.terminal()) % 2) == Outcome::P;
    let row = |(length, option): &(Remoteness, Sum)| {
        let about = match *length {
            Remoteness::Exact(moves) if is_lost(moves) => {
                format!("lost in {}", counted(moves as usize, "move"))
            }
            Remoteness::Exact(moves) => format!("won in {}", counted(moves as usize, "move")),
            Remoteness::Infinite => "a draw".into(),
            Remoteness::AtLeast(_) => "not known".into(),
        };
        (brief(option), about)
    };
    let mut notice = Notice::default();
    let position = brief(sum);
    if !options.is_empty() {
        let more = (options.len() > LISTED)
            .then(|| ("…".into(), format!("and {} more", options.len() - LISTED)));
        notice
            .prose(format!("The moves from {position} leave the opponent with:"), Ink::Plain)
            .columns(options.iter().take(LISTED).map(row).chain(more));
    }
    let via = |length: Remoteness| {
        let found = options.iter().find(|option| option.0 == length);
        found.map(|(_, option)| format!(", by {}", brief(option))).unwrap_or_default()
    };
    let reason = match own {
        Remoteness::Exact(0) => format!("{}, so its remoteness is 0.", sum.stuck()),
        Remoteness::Exact(moves) => {
            let aim = match is_lost(moves) {
                true => "Every move loses, and the loser holds out as long as possible",
                false => "The mover can win, and does so as soon as possible",
            };
            let rest = moves - 1;
            let via = via(Remoteness::Exact(rest));
            format!("{aim}{via}. So {position} has remoteness 1 + {rest} = {moves}.")
        }
        Remoteness::Infinite => format!(
            "No move wins, but the mover can keep play going for ever{}. So {position} has remoteness ∞.",
            via(own)
        ),
        Remoteness::AtLeast(_) => format!("The remoteness of {position} is not known."),
    };
    notice.prose(reason, Ink::Strong);
    notice
}
