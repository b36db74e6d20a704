//! Results about one position, claim or expression.

use super::data::bindings;
use super::data::json_in_time;
use super::{Block, Content, Data, Document, Ink, Json};
use crate::budget::Budget;
use crate::diagnostic::{brief, counted, join};
use crate::eval::{Position, Value};
use crate::number::Int;
use crate::query::{BestPlay, Move, Solution, Sum, wins_in};
use crate::solver::{Grundy, Outcome, Play};

/// What a move leaves: one position as it is, and any other number of them as a list.
pub fn heaps_text(heaps: &[Position]) -> String {
    if let [only] = heaps { only.to_string() } else { format!("[{}]", join(heaps, ", ")) }
}

/// A position without its spaces, so that it is not folded across lines.
pub fn unbroken(sum: &Sum) -> String {
    brief(sum).replace(", ", ",")
}

impl Sum {
    /// The player to move, by name in a partizan game.
    pub fn who(&self) -> String {
        self.mover.map_or("the player to move".into(), |mover| mover.to_string())
    }

    /// The position, and in a partizan game who is to move.
    pub fn with_turn(&self) -> String {
        brief(self) + &join(self.mover.map(|mover| format!(", {mover} to move")), "")
    }

    /// Who wins a position that is no draw, and in how many moves if the length of play is known.
    pub fn victory(&self, outcome: Option<Outcome>, length: Option<u32>) -> String {
        let winner = match (self.mover, outcome == Some(Outcome::N)) {
            (Some(mover), starts) => if starts { mover } else { mover.other() }.to_string(),
            (None, starts) => format!("the {} player", if starts { "first" } else { "second" }),
        };
        match length.map(|length| wins_in(length, outcome)) {
            None => format!("{winner} wins"),
            Some(0) => format!("{winner} wins without a move"),
            Some(moves) => format!("{winner} wins in {}", counted(moves as usize, "move")),
        }
    }

    /// That there is no move.
    pub fn stuck(&self) -> String {
        match self.mover {
            Some(mover) => format!("{mover} has no move from {}", brief(self)),
            None => format!("{} has no move", brief(self)),
        }
    }

    /// A move in words, with the number of its part where there are several.
    pub fn move_text(&self, one: &Move) -> String {
        let step: String = format!("{} → {}", self.parts[one.part].1, heaps_text(&one.to));
        let noun = if self.parts[one.part].1.shaped().is_some() { "part" } else { "heap" };
        match (self.parts.len(), self.games.len()) {
            (1, _) => step,
            (_, 1) => format!("{noun} {}: {step}", one.part + 1),
            _ => format!("{noun} {} ({}): {step}", one.part + 1, self.game_of(one.part).name),
        }
    }
}

fn heaps_json(heaps: &[Position]) -> Json {
    heaps.iter().collect()
}

pub struct Options {
    pub sum: Sum,
    pub moves: Vec<Move>,
}

impl Options {
    /// The sorted heaps of the whole position after each move.
    fn lists(&self) -> impl Iterator<Item = Json> {
        self.moves.iter().map(|one| {
            let mut heaps: Vec<Position> =
                self.sum.after(one.part, &one.to).parts.into_iter().map(|part| part.1).collect();
            heaps.sort();
            heaps_json(&heaps)
        })
    }
}

impl Content for Options {
    fn document(&self) -> Document<'_> {
        if self.moves.is_empty() {
            return Document::paragraph(self.sum.stuck() + ".", Ink::Plain);
        }
        let after = self.moves.iter().map(|one| self.sum.after(one.part, &one.to));
        if let Some(boards) =
            self.sum.drawn_to(after).filter(|_| self.moves.len() <= super::boards::MOST)
        {
            return Document::of(boards);
        }
        let paragraph = |moves: &[Move]| {
            let rest = moves[1..].iter().map(|one| format!(" | {}", heaps_text(&one.to)));
            self.sum.move_text(&moves[0]) + &join(rest, "")
        };
        let runs: Vec<_> = self
            .moves
            .chunk_by(|a, b| a.part == b.part)
            .flat_map(|moves| moves.chunks(10_000))
            .collect();
        Document::of(Block::Paragraphs(
            runs.len(),
            std::rc::Rc::new(move |index| paragraph(runs[index])),
        ))
    }

    fn data(&self) -> Data<'_> {
        let rows = self.lists().map(|option| vec![option]);
        Data::default().list("options", self.lists()).rows(["option"], rows)
    }

    fn shows_basis(&self) -> bool {
        false
    }
}

pub struct Solved {
    pub sum: Sum,
    pub play: Play,
    pub solution: Solution,
    pub best_play: Option<BestPlay>,
}

impl Content for Solved {
    fn document(&self) -> Document<'_> {
        let Solution { fact, moves, more } = &self.solution;
        let verdict = match fact.outcome {
            Some(Outcome::N) => format!("{} wins (N)", self.sum.who()),
            Some(Outcome::P) => format!("{} loses (P)", self.sum.who()),
            Some(Outcome::D) => "a draw, as neither player can force an end (D)".into(),
            None => "the winner is not known (?)".into(),
        };
        let play: &str = if self.play == Play::Misere { " in misère play" } else { "" };
        let value = match &fact.value {
            Grundy::Unknown => String::new(),
            value => format!(", value {value}"),
        };
        let head = format!("{}{play}: {verdict}{value}.", self.sum.with_turn());
        let mut document = Document::paragraph(head, Ink::Strong);
        let boards = self.sum.drawn_to(moves.iter().map(|one| self.sum.after(one.part, &one.to)));
        let moves: Vec<_> = moves.iter().map(|one| self.sum.move_text(one)).collect();
        match &moves[..] {
            [] if fact.outcome == Some(Outcome::N) && !more => {
                document.prose("There is no move left, which wins here.", Ink::Plain)
            }
            [] => {}
            _ if boards.is_some() => {
                let head =
                    if *more { "Winning moves, and there may be more:" } else { "It is won by:" };
                document.prose(head, Ink::Plain)
            }
            [only] if !more => document.prose(format!("The winning move: {only}"), Ink::Plain),
            _ => {
                let head = if *more {
                    "Winning moves, and there may be more:"
                } else {
                    "The winning moves:"
                };
                document.prose(head, Ink::Plain);
                document.push(Block::List(moves));
            }
        }
        let has_line = boards.is_none();
        document.0.extend(boards);
        if let Some(BestPlay { length, line }) =
            self.best_play.as_ref().filter(|best| best.length > 0)
        {
            document.prose(
                format!("With best play {}.", self.sum.victory(fact.outcome, Some(*length))),
                Ink::Plain,
            );
            if has_line && line.len() > 1 {
                let rest = if line.len() == *length as usize { "" } else { " → …" };
                let line = join([&self.sum].into_iter().chain(line).map(unbroken), " → ");
                document.prose(format!("A line of play: {line}{rest}"), Ink::Plain);
            }
        }
        document
    }

    fn data(&self) -> Data<'_> {
        let Solution { fact, moves, more } = &self.solution;
        let one = |one: &Move| {
            let from = Json::from(&self.sum.parts[one.part].1);
            serde_json::json!({"part": one.part, "from": from, "to": heaps_json(&one.to)})
        };
        let data = Data::default().put("outcome", fact.outcome).put("sg", &fact.value);
        let moves_left = self.best_play.as_ref().map(|best| wins_in(best.length, fact.outcome));
        data.list("winning_moves", moves.iter().map(one))
            .put("more", *more)
            .put("wins_in", moves_left)
    }
}

/// The result of `check` or `prove`.
pub struct Verdict {
    pub holds: Option<bool>,
    pub counterexample: Option<Vec<(String, Value)>>,
    /// The cases that held.
    pub cases: usize,
    /// The names for all of whose values it was to be proved; empty for `check`.
    pub every: String,
    /// The two sides of the comparison that failed, or why nothing was settled.
    pub detail: Vec<String>,
}

impl Content for Verdict {
    fn document(&self) -> Document<'_> {
        let at = |vars: &[(String, Value)]| {
            join(vars.iter().map(|(name, value)| format!("{name} = {}", brief(value))), ", ")
        };
        let (headline, ink): (String, Ink) = match (self.holds, &self.counterexample) {
            (Some(true), _) if !self.every.is_empty() => {
                (format!("True for every {} from 0 up.", self.every), Ink::Strong)
            }
            (Some(true), _) if self.cases == 1 => ("True.".into(), Ink::Strong),
            (Some(true), _) if self.cases == 0 => {
                ("True, but there was no case to test.".into(), Ink::Doubt)
            }
            (Some(true), _) => (format!("True in all {} cases.", self.cases), Ink::Strong),
            (Some(false), Some(vars)) if !vars.is_empty() => {
                (format!("False at {}.", at(vars)), Ink::Marked)
            }
            (Some(false), _) => ("False.".into(), Ink::Marked),
            (None, _) => (
                format!("Not settled, after {} that held.", counted(self.cases, "case")),
                Ink::Doubt,
            ),
        };
        let mut document = Document::paragraph(headline, ink);
        self.detail.iter().for_each(|line| document.prose(line, Ink::Plain));
        document
    }

    fn data(&self) -> Data<'_> {
        let counterexample = self.counterexample.as_deref().map(bindings);
        Data::default().put("holds", self.holds).put("counterexample", counterexample)
    }
}

pub struct Printed<'a> {
    pub values: Vec<Value>,
    pub budget: &'a Budget,
}

impl Content for Printed<'_> {
    fn document(&self) -> Document<'_> {
        Document::of(Block::Values(&self.values, self.budget))
    }

    fn data(&self) -> Data<'_> {
        let json = |value| json_in_time(value, self.budget);
        match &self.values[..] {
            [Value::List(items)] => Data::default().list("value", items.iter().map(json)),
            [only] => Data::default().put("value", json(only)),
            all => {
                let header = (1..=all.len()).map(|index| format!("value{index}"));
                let row = std::iter::once_with(move || all.iter().map(json).collect());
                Data::default().list("value", all.iter().map(json)).rows(header, row)
            }
        }
    }

    /// A sentence of the user's own needs no label.
    fn shows_vars(&self) -> bool {
        !self.values.iter().any(|value| matches!(value, Value::Text(_)))
    }

    /// The output stays fit to be compared with a contest's; the basis goes out as a note.
    fn shows_basis(&self) -> bool {
        false
    }
}

/// A number, or `None` if it is not known.
pub struct Counted(pub Option<Int>);

impl Content for Counted {
    fn document(&self) -> Document<'_> {
        let text = self.0.as_ref().map_or("?".into(), Int::to_string);
        Document::of(Block::Verbatim(text, Ink::Strong))
    }

    fn data(&self) -> Data<'_> {
        Data::default().put("value", self.0.as_ref())
    }
}
