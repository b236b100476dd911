//! Godot 4's scenes, in their text format. No script is run, and no path leads out of the project.
//!
//! [`text`] parses one file, [`project`] follows the links between files, and [`tree`] puts scenes
//! into each other. [`level`] makes a [`Level`](super::level::Level) of that tree.

mod character;
mod error;
mod finding;
mod level;
mod overrides;
mod player;
mod project;
pub mod text;
mod tree;

pub use self::character::character_of;
pub use self::finding::levels_among;
pub use self::level::read;
pub use self::overrides::overrides_of;
pub use self::project::{PROJECT_FILE, Projects, is_project_file};
