//! Tests of wanderlab from the outside: its program, its window, and its plugin in a game.

mod architecture;
mod collision;
mod files;
mod godot;
mod limits;
mod manual;
mod movement;
mod plugin;
mod program;
mod rules;
mod support;
#[cfg(all(feature = "app", target_os = "linux"))]
#[expect(clippy::disallowed_methods, reason = "a window runs in real time")]
mod window;
