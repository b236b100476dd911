//! A scene's characters, and one of its levels, as files for Godot 4.
//!
//! [`variables`] chooses a kind's numbers, and [`script`] fills the templates in `assets/godot`
//! with them. [`folder`] writes the files, and keeps what the user has changed in earlier ones.

mod character;
mod folder;
mod godot_text;
mod level;
mod project;
mod script;
mod sprite;
#[cfg(test)]
mod tests;
mod update;
mod variables;

pub use self::folder::{Changed, Plan};
pub use self::project::{Export, Extent};
