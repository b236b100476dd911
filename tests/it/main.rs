//! Tests of wanderlab from the outside: its program, its window, and its plugin in a game.

mod architecture;
mod bounces;
mod budgets;
mod command_line;
mod contacts;
mod crowds;
mod docs;
mod format_1;
mod guards;
mod host;
mod host_behaviours;
mod host_kinds;
mod interplay;
mod level_files;
mod levels;
mod moves;
mod packing;
mod piles;
mod properties;
mod random_levels;
mod read_budget;
#[allow(clippy::style, clippy::suspicious, reason = "the file is frozen")]
mod released_api;
mod released_api_2;
mod rule_moments;
mod rules;
mod sharing;
mod solving;
mod steering;
mod support;
mod terrain;
#[cfg(all(feature = "app", target_os = "linux"))]
#[expect(clippy::disallowed_methods, reason = "a window runs in real time")]
mod window;
