//! The ways to settle positions of one game. `plan.rs` puts them in order.

pub mod climb;
pub mod fitted;
pub mod graph;
pub mod grid;
pub mod memo;
pub mod pattern;
pub mod pruned;
pub mod reference;
pub mod search;
pub mod sieve;
pub mod sizes;
pub mod stretches;
pub mod table;
