//! The rules as a program for a register machine, for positions that fit a word.
//!
//! Loops over constants are unrolled, functions are inlined, and what does not depend on the position
//! is worked out once. A run gives up at an overflow, an error or a very long loop. The caller then
//! falls back on `options.rs`, which also words the error.

mod block;
mod builder;
mod code;
mod expressions;
mod list_moves;
mod lists;
mod loops;
mod moves;
mod run;
mod sweep;

pub use block::{BLOCK, Blocks, Lanes};
pub use code::{END, Key, LENGTH_BITS, Layout};
pub use run::{Compiled, Listing, Machine};
