//! The model of a level.

pub mod error;

pub use super::map::check_size;
pub use super::tiled::model::BlendMode;
