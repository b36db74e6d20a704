//! Pictures: plots, trees, thermographs and automata.

mod automaton;
mod diagram;
mod dot;
mod drawing;
mod figure;
mod graph;
mod labels;
mod plot;
mod strategy;
mod svg;
mod thermograph;

pub use automaton::Machine;
pub use drawing::{Anchor, Drawing, GREY, Point, Shape};
pub use figure::{Figure, Mark, Raster, Scale};
pub use graph::Graph;
pub use labels::Labels;
pub use strategy::StrategyTree;
pub use thermograph::Heat;

/// Stands near the top of every file that the program writes, so that it knows them again.
const SIGNATURE: &str = "Drawn by grundy";
