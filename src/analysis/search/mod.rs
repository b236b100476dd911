//! Plays a level with the real systems, to find where the player can get to and whether it can win.
//!
//! The method is Go-Explore (Ecoffet and others, 2019). An [`archive`] keeps a snapshot of each
//! distinct state seen so far. A [`rollout`] restores one that has rarely been tried, and plays on
//! for a second with random but likely [`keys`]. Whatever is new goes into the archive. After a change
//! of tuning, the last win serves as a [`guide`], and the tries that found new places as [`trails`].
//!
//! The random numbers are seeded and the effort is counted in ticks, so every machine gives the
//! same answer, with any number of threads. Finding no win does not prove that there is none.

mod archive;
mod go_explore;
mod guide;
mod keys;
mod player_state;
mod problem;
mod pruning;
mod reach;
mod rollout;
#[cfg(test)]
mod tests;
mod threads;
mod trails;

pub use self::go_explore::{DEFAULT_EFFORT, Findings, Search, SearchOptions};
pub use self::keys::{Replay, Solution};
pub use self::problem::NoPlayer;
pub use self::threads::Threads;
