//! The scenes that are embedded in the binary. They are ordinary scene files.

use std::path::Path;

macro_rules! scenes {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../assets/scenes/", $name, ".toml")))),*]
    };
}

/// Names and texts: first things to play with, then the lessons in teaching order.
pub const SCENES: &[(&str, &str)] = scenes![
    "playground",
    "round-up",
    "platformer",
    "flock",
    "ball-pit",
    "frames",
    "diagonal",
    "follow",
    "random-walks",
    "runner",
    "bounce",
    "parabola",
    "slopes",
    "maze",
];

pub const DEFAULT: &str = SCENES[0].0;

pub const FIRST_LESSON: &str = "frames";

pub fn names() -> impl Iterator<Item = &'static str> {
    SCENES.iter().map(|(name, _)| *name)
}

pub fn text(name: &Path) -> Option<&'static str> {
    SCENES.iter().find(|(own, _)| name.as_os_str().eq_ignore_ascii_case(own)).map(|(_, text)| *text)
}
