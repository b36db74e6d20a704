//! The move graph: as a tree, as a drawing, and as DOT for Graphviz.

use super::diagram::{Arrow, Diagram, Vertex};
use super::dot::{head, look, quoted};
use super::drawing::{Drawing, Pen};
use crate::diagnostic::{brief, counted};
use crate::query::{Map, Place};
use crate::report::document::Node;
use crate::report::{Block, Content, Data, Document, Ink, Labels, Picture};
use crate::solver::Outcome;

pub struct Graph {
    pub labels: Labels,
    pub map: Map,
}

/// The small print that goes with each position.
pub(super) type Rating<'a> = &'a dyn Fn(&Place) -> String;

impl Place {
    fn is_lost(&self) -> bool {
        self.fact.outcome == Some(Outcome::P)
    }

    fn rating(&self) -> String {
        let letter = self.fact.outcome.map_or("?", Outcome::letter);
        match self.sum.mover {
            Some(mover) => format!("{mover}: {letter}"),
            None => format!("{letter} {}", self.fact.value).replace("? ?", "?"),
        }
    }

    fn cut(&self) -> Option<String> {
        match self.hidden {
            Some(0) => None,
            Some(hidden) => Some(format!(
                "… {}",
                counted(hidden, if self.options.is_empty() { "move" } else { "more move" })
            )),
            None => Some("… not listed".into()),
        }
    }
}

impl Map {
    /// A position is opened where the breadth-first map first met it, and only named elsewhere.
    pub(super) fn node(&self, number: usize, parent: Option<usize>, rating: Rating) -> Node {
        let (places, place) = (&self.0, &self.0[number]);
        let first_parent = places.iter().position(|parent| parent.options.contains(&number));
        let (remark, children) = if place.options.is_empty() {
            (place.cut().unwrap_or_default(), Vec::new())
        } else if parent == first_parent.filter(|_| number > 0) {
            let cut = place.cut().map(|cut| Node {
                label: (cut.into(), Ink::Faint),
                winning: false,
                remark: String::new(),
                children: Vec::new(),
            });
            let options =
                place.options.iter().map(|&option| self.node(option, Some(number), rating));
            (String::new(), options.chain(cut).collect())
        } else {
            ("(shown elsewhere)".into(), Vec::new())
        };
        let text = match rating(place) {
            rating if rating.is_empty() => brief(&place.sum),
            rating => format!("{} ({rating})", brief(&place.sum)),
        };
        let label = (text.into(), if place.is_lost() { Ink::Lost } else { Ink::Plain });
        Node { label, winning: parent.is_some() && place.is_lost(), remark, children }
    }

    pub(super) fn diagram(&self, rating: Rating) -> Diagram {
        let key = "Square boxes are lost for the player to move. Thick arrows are winning moves.";
        let vertex = |place: &Place| Vertex {
            boards: place.sum.boards().unwrap_or_default(),
            text: brief(&place.sum),
            remark: rating(place),
            is_lost: place.is_lost(),
            is_bare: false,
        };
        let mut diagram =
            Diagram { vertices: self.0.iter().map(vertex).collect(), arrows: Vec::new(), key };
        for (number, place) in self.0.iter().enumerate() {
            let mut arrow = |to: usize, pen: Pen| {
                diagram.arrows.push(Arrow { ends: [number, to], pen, label: String::new() })
            };
            place.options.iter().for_each(|&option| {
                arrow(option, if self.0[option].is_lost() { Pen::THICK } else { Pen::THIN })
            });
            if let Some(text) = place.cut() {
                arrow(diagram.vertices.len(), Pen { dashed: true, ..Pen::THIN });
                diagram.vertices.push(Vertex { text, is_bare: true, ..Vertex::default() });
            }
        }
        diagram
    }

    pub(super) fn dot(&self, Labels { title, caption, .. }: &Labels, rating: Rating) -> String {
        let legend = "boxes are lost for the mover; thick arrows are winning moves";
        let mut dot = head("moves", format!("{title}\n{legend}\n{caption}").trim_end());
        dot += "  node [fontname=Helvetica]; edge [color=\"#777777\"];\n";
        for (number, place) in self.0.iter().enumerate() {
            let label = quoted(format!("{}\n{}", brief(&place.sum), rating(place)).trim_end());
            let rim = if number == 0 { ", peripheries=2" } else { "" };
            dot += &format!("  p{number} [label={label}{}{rim}];\n", look(place.is_lost()));
            for &option in &place.options {
                let wins = self.0[option].is_lost();
                let pen = if wins { " [color=\"#d55e00\", penwidth=3]" } else { "" };
                dot += &format!("  p{number} -> p{option}{pen};\n");
            }
            if let Some(cut) = place.cut() {
                dot += &format!("  cut{number} [label={}, shape=plaintext];\n", quoted(&cut));
                dot += &format!("  p{number} -> cut{number} [style=dashed];\n");
            }
        }
        dot + "}\n"
    }
}

impl Picture for Graph {
    fn labels(&self) -> &Labels {
        &self.labels
    }

    fn sketch(&self) -> Block<'_> {
        Block::Tree(self.map.node(0, None, &Place::rating))
    }

    fn drawing(&self) -> Drawing {
        self.map.diagram(&Place::rating).drawing(&self.labels)
    }
}

impl Content for Graph {
    fn document(&self) -> Document<'_> {
        let mut document = Document::of(Block::Picture(self));
        let (before, after) = if self.map.0[0].sum.mover.is_some() {
            ("who is to move, and ", "")
        } else {
            ("", ", and the value")
        };
        document.push(Block::Key(format!("In brackets: {before}P (the mover loses), N (wins) or D (draws){after}. ★ is a winning move."), Ink::Faint));
        document
    }

    fn data(&self) -> Data<'_> {
        Data::default().put("dot", self.dot()).text().blocks()
    }

    fn dot(&self) -> Option<String> {
        Some(self.map.dot(&self.labels, &Place::rating))
    }
}
