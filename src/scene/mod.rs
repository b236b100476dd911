//! The scene: its document, and reading, writing and sharing it.
//!
//! Opening goes from bytes through `syntax` and `read` to a [`document::Document`]. Saving goes
//! through `write`, which changes in the file's text only what has changed in the document.

pub mod builtin;
pub mod document;
mod file;
mod levels;
pub mod open;
mod origin;
pub mod read;
mod save;
pub mod share;
mod starter;
pub mod syntax;
mod text;
pub mod write;

pub use self::file::{Recording, SceneFile};
pub use self::levels::{LevelEdit, LevelReader, text_of_any_level};
pub use self::origin::{Origin, OutputRole, Package};
pub use self::read::ReadOptions;
pub use self::save::check_name;
pub use self::text::SceneText;
