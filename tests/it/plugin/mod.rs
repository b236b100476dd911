//! The plugin in someone's game.

mod behaviours;
mod game;
mod kinds;
