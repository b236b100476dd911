//! Editors for parameters, and the rows and buttons that they are made of.

mod editor;
mod rows;
pub mod sheet_preview;

pub use self::editor::{all, first_number, sought};
pub use self::rows::*;
