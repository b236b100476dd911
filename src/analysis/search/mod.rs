//! Plays a level with the real systems, to find where the player can get to and whether it can win.
//!
//! The method is Go-Explore (Ecoffet and others, 2019). An [`archive`] keeps a snapshot of each
//! distinct state seen so far. The search restores one that it has rarely tried, plays on for a
//! second with keys from a [`policy`], and archives what is new. The random numbers are seeded and
//! the effort is counted in ticks, so every machine gives the same answer. Finding no win does not
//! prove that there is none.

mod archive;
mod go_explore;
mod input_tree;
pub mod levels;
pub mod limit;
mod player_state;
mod policy;
mod problem;
mod pruning;
pub mod reach;
mod solution;
#[cfg(test)]
mod tests;

pub use self::go_explore::{DEFAULT_EFFORT, Search};
pub use self::solution::{Replay, Solution};
