//! Godot's kinds of text, each read on its own: scenes and resources, settings, and scripts.

mod file;
pub mod script;
pub mod settings;
mod values;

pub use self::file::{Record, Section, TextFile, without_scripts};
pub use self::values::ValueExt;
