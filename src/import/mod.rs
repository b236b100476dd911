//! Other people's files: maps, sprite sheets and pictures.

pub mod budget;
pub mod image;
pub mod loader;
pub mod map;
pub mod sheet;
