//! A picture as shapes on a plane, which SVG and LaTeX can both draw.

use super::{Labels, Mark, Raster};

/// Across and down, in pixels.
pub type Point = [f64; 2];

/// The colours of Okabe and Ito suit every common kind of colour blindness.
pub const BLUE: &str = "#0072b2";
pub const ORANGE: &str = "#d55e00";
pub const DARK: &str = "#222";
pub const GREY: &str = "#666";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    Start,
    Middle,
    End,
    /// Centred, and reading upwards.
    Upright,
}

#[derive(Clone, Copy)]
pub struct Pen {
    pub color: &'static str,
    pub width: f64,
    pub dashed: bool,
}

impl Pen {
    pub const THIN: Pen = Pen { color: GREY, width: 1.5, dashed: false };
    pub const THICK: Pen = Pen { color: ORANGE, width: 4.0, dashed: false };
}

pub enum Shape {
    Line {
        points: Vec<Point>,
        pen: Pen,
        has_arrow: bool,
    },
    /// Without a fill, its corners are round.
    Frame {
        corner: Point,
        size: Point,
        fill: Option<&'static str>,
    },
    /// One line, which stands on `at`.
    Text {
        at: Point,
        text: String,
        size: f64,
        anchor: Anchor,
        color: &'static str,
        bold: bool,
    },
    /// A point of a plot, and its radius.
    Dot(Point, f64, Mark),
    /// Bins that fill a rectangle; in a heat map their shades show.
    Bins {
        corner: Point,
        size: Point,
        raster: Raster,
        is_heat: bool,
    },
}

pub struct Drawing {
    pub size: Point,
    pub shapes: Vec<Shape>,
}

/// About how wide a line of text is.
pub fn text_width(text: &str, size: f64) -> f64 {
    0.58 * size * unicode_width::UnicodeWidthStr::width(text) as f64
}

impl Drawing {
    pub fn new(size: Point) -> Self {
        Self { size, shapes: Vec::new() }
    }

    pub fn text(&mut self, at: Point, size: f64, anchor: Anchor, text: &str) {
        self.shapes.push(Shape::Text {
            at,
            text: text.into(),
            size,
            anchor,
            color: DARK,
            bold: false,
        });
    }

    pub fn line(&mut self, points: Vec<Point>, pen: Pen) {
        self.shapes.push(Shape::Line { points, pen, has_arrow: false });
    }

    /// Puts the title into the top 60 pixels, and adds room for the caption and the footer.
    pub fn labelled(mut self, Labels { title, caption, footer }: &Labels) -> Self {
        let [width, mut bottom] = self.size;
        let mut write = |at, text: &str, size, anchor, color, bold| {
            self.shapes.push(Shape::Text { at, text: text.into(), size, anchor, color, bold });
        };
        let size = (0.9 * width / text_width(title, 1.0)).clamp(10.0, 32.0).round();
        write([width / 2.0, 48.0], title, size, Anchor::Middle, DARK, true);
        let columns = (0.9 * width / text_width("x", 24.0)) as usize;
        for line in textwrap::wrap(caption, columns).iter().filter(|line| !line.is_empty()) {
            bottom += 32.0;
            write([width / 2.0, bottom - 4.0], line, 24.0, Anchor::Middle, DARK, false);
        }
        write([width - 20.0, bottom + 18.0], footer, 16.0, Anchor::End, GREY, false);
        self.size = [width, bottom + 30.0];
        self
    }
}
