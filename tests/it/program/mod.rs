//! The commands of the `wanderlab` program.

mod command_line;
mod packing;
mod sharing;
mod solving;
