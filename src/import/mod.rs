//! Other people's files: maps, sprite sheets and pictures.

pub mod art;
pub mod budget;
pub mod gameplay;
pub mod grid;
pub mod image;
mod ldtk;
pub mod level;
pub mod loader;
pub mod map;
pub mod roles;
pub mod sheet;
pub mod tiled;
