//! How bodies move by themselves and under a player's keys.

mod bounces;
mod crowds;
mod guards;
mod moves;
mod steering;
