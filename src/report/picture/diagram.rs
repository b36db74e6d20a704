//! Boxes and arrows, laid out in layers by the `dagre` crate.

use dagre::graph::{Graph, GraphOptions};
use dagre::{EdgeLabel, LayoutOptions, NodeLabel, RankDir};

use super::Labels;
use super::drawing::{Anchor, Drawing, GREY, Pen, Point, Shape, text_width};
use crate::eval::Board;

const TEXT: f64 = 22.0;
const SMALL: f64 = 16.0;
const CELL: f64 = 20.0;
const PADDING: f64 = 10.0;
const LOST: &str = "#b9dcf2";

#[derive(Default)]
pub struct Vertex {
    /// Drawn side by side, in place of the text.
    pub boards: Vec<Board>,
    pub text: String,
    /// Small print under it.
    pub remark: String,
    pub is_lost: bool,
    /// Whether it only stands for what was left out.
    pub is_bare: bool,
}

pub struct Arrow {
    pub ends: [usize; 2],
    pub pen: Pen,
    pub label: String,
}

pub struct Diagram {
    pub vertices: Vec<Vertex>,
    pub arrows: Vec<Arrow>,
    /// What the shapes mean.
    pub key: &'static str,
}

impl Vertex {
    /// The size without the remark and the frame.
    fn body(&self) -> Point {
        match self.boards.iter().map(|board| board.rows).max() {
            None => [text_width(&self.text, TEXT), TEXT + 2.0],
            Some(rows) => {
                [self.boards.iter().map(|board| board.columns + 1).sum::<usize>() - 1, rows]
                    .map(|cells| cells as f64 * CELL)
            }
        }
    }

    fn size(&self) -> Point {
        let ([width, height], below) =
            (self.body(), if self.remark.is_empty() { 0.0 } else { SMALL + 4.0 });
        [
            width.max(text_width(&self.remark, SMALL)).max(TEXT) + 2.0 * PADDING,
            height + below + 1.6 * PADDING,
        ]
    }

    fn draw(&self, [x, y]: Point, drawing: &mut Drawing) {
        let (size, body) = (self.size(), self.body());
        let (corner, mut left) = ([x - size[0] / 2.0, y - size[1] / 2.0], x - body[0] / 2.0);
        let top = corner[1] + 0.8 * PADDING;
        drawing.shapes.extend((!self.is_bare).then(|| Shape::Frame {
            corner,
            size,
            fill: self.is_lost.then_some(LOST),
        }));
        for board in &self.boards {
            for (row, column, symbol) in board.each() {
                let corner = [left + CELL * column as f64, top + CELL * row as f64];
                drawing.shapes.push(Shape::Frame {
                    corner,
                    size: [CELL; 2],
                    fill: Some(if symbol == '#' { GREY } else { "#fff" }),
                });
                if !matches!(symbol, '#' | '.') {
                    drawing.text(
                        [corner[0] + CELL / 2.0, corner[1] + 15.0],
                        SMALL,
                        Anchor::Middle,
                        &symbol.to_string(),
                    );
                }
            }
            left += CELL * (board.columns + 1) as f64;
        }
        if self.boards.is_empty() {
            drawing.text(
                [x, top + TEXT - 2.0],
                if self.is_bare { SMALL } else { TEXT },
                Anchor::Middle,
                &self.text,
            );
        }
        if !self.remark.is_empty() {
            drawing.text([x, top + body[1] + SMALL + 2.0], SMALL, Anchor::Middle, &self.remark);
        }
    }
}

/// Where everything goes, with the top left corner at 0.
struct Placed {
    size: Point,
    centres: Vec<Point>,
    /// The bends of each arrow, and the centre of its label.
    routes: Vec<(Vec<Point>, Point)>,
}

/// Rounds the corners of a line by cutting each of them twice.
fn rounded(mut points: Vec<Point>) -> Vec<Point> {
    let between =
        |a: Point, b: Point, share: f64| [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * share);
    for _ in 0..2 {
        let cuts = points.windows(3).flat_map(|three| {
            [between(three[1], three[0], 0.25), between(three[1], three[2], 0.25)]
        });
        points =
            points.first().copied().into_iter().chain(cuts).chain(points.last().copied()).collect();
    }
    points
}

impl Diagram {
    fn place(&self, rankdir: RankDir) -> Placed {
        let mut graph =
            Graph::with_options(GraphOptions { directed: true, multigraph: true, compound: true });
        for (number, vertex) in self.vertices.iter().enumerate() {
            let [width, height] = vertex.size();
            graph.set_node(
                number.to_string(),
                Some(NodeLabel { width, height, ..NodeLabel::default() }),
            );
        }
        for Arrow { ends: [from, to], label, .. } in &self.arrows {
            let (width, height) =
                (text_width(label, SMALL), if label.is_empty() { 0.0 } else { SMALL });
            graph.set_edge(
                from.to_string(),
                to.to_string(),
                Some(EdgeLabel { width, height, ..EdgeLabel::default() }),
                None,
            );
        }
        let options = LayoutOptions {
            rankdir,
            nodesep: 22.0,
            edgesep: 12.0,
            ranksep: 56.0,
            ..LayoutOptions::default()
        };
        dagre::layout(&mut graph, Some(options));
        let point = |x: Option<f64>, y: Option<f64>| [x.unwrap_or(0.0), y.unwrap_or(0.0)];
        let centre = |number: usize| {
            graph.node(&number.to_string()).map_or([0.0; 2], |node| point(node.x, node.y))
        };
        let route = |Arrow { ends: [from, to], .. }: &Arrow| match graph.edge(
            &from.to_string(),
            &to.to_string(),
            None,
        ) {
            Some(edge) => {
                (edge.points.iter().map(|bend| [bend.x, bend.y]).collect(), point(edge.x, edge.y))
            }
            None => Default::default(),
        };
        let (centres, routes): (Vec<_>, Vec<(Vec<_>, _)>) = (
            (0..self.vertices.len()).map(centre).collect(),
            self.arrows.iter().map(route).collect(),
        );
        let corners = centres
            .iter()
            .zip(&self.vertices)
            .map(|(centre, vertex)| [0, 1].map(|axis| centre[axis] + vertex.size()[axis] / 2.0));
        let farthest = corners
            .chain(routes.iter().flat_map(|(bends, label)| bends.iter().chain([label]).copied()));
        let size = farthest
            .fold([1.0_f64; 2], |size, point| [size[0].max(point[0]), size[1].max(point[1])]);
        Placed { size, centres, routes }
    }

    /// It runs downwards or across, whichever fills a slide better.
    pub fn drawing(&self, labels: &Labels) -> Drawing {
        let bulk = |placed: &Placed| (placed.size[0] / 16.0).max(placed.size[1] / 8.0);
        let [down, across] = [RankDir::TB, RankDir::LR].map(|direction| self.place(direction));
        let Placed { size, centres, routes } =
            if bulk(&down) <= bulk(&across).max(50.0) { down } else { across };
        let width = (size[0] + 80.0)
            .max(text_width(self.key, SMALL) + 40.0)
            .max(text_width(&labels.title, TEXT).min(1200.0));
        let moved = |[x, y]: Point| [x + (width - size[0]) / 2.0, y + 80.0];
        let mut drawing = Drawing::new([width, size[1] + 130.0]);
        for (Arrow { pen, label, .. }, (bends, at)) in self.arrows.iter().zip(routes) {
            drawing.shapes.push(Shape::Line {
                points: rounded(bends.into_iter().map(moved).collect()),
                pen: *pen,
                has_arrow: true,
            });
            if !label.is_empty() {
                drawing.text(moved([at[0], at[1] + 5.0]), SMALL, Anchor::Middle, label);
            }
        }
        self.vertices
            .iter()
            .zip(centres)
            .for_each(|(vertex, centre)| vertex.draw(moved(centre), &mut drawing));
        drawing.text([width / 2.0, size[1] + 116.0], SMALL, Anchor::Middle, self.key);
        drawing.labelled(labels)
    }
}
