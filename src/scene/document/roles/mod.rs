//! Making a game's maps playable: the legend, and the player, kinds and rules that go with it.
//!
//! A game keeps most of its meanings in its code, so much of this is guessed. Every guess is listed
//! until the user confirms it.

mod character;
mod endings;
mod first_guesses;
mod guesses;
mod legend;
mod player;
mod start;

pub use self::endings::Ending;
pub use self::guesses::{CHARACTER, ENDING, START, VIEW};
pub use self::player::player_of;
