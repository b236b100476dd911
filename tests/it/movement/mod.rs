//! How bodies move by themselves and under a player's keys.

mod bounces;
mod character;
mod crowds;
mod guards;
mod media;
mod moves;
mod pacing;
mod steering;
