//! Editors for parameters, and the rows, boxes and buttons that they are made of.

mod editor;
mod rows;
pub mod sheet_preview;

pub use self::editor::{all, first_number};
pub use self::rows::*;
