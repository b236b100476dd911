//! The keys that a search presses: how they are chosen, stored and played back.

mod input_tree;
pub mod policy;
mod solution;

pub use self::input_tree::{InputId, InputTree};
pub use self::solution::{Replay, Solution};
