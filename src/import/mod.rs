//! Other people's files: maps, sprite sheets and pictures.
//!
//! [`game`] reads all of a scene's maps. [`tiled`], [`ldtk`] and [`godot`] each fill one
//! [`level::Level`], and know nothing of each other.
//! [`gameplay`] makes terrain, spawns and [`art`] of that level by
//! the [`roles`] of its names, and knows no format. A text [`grid`] has letters in place of
//! layers and names, so it makes its terrain directly.

pub mod art;
pub mod budget;
pub mod game;
pub mod gameplay;
pub mod godot;
pub mod grid;
pub mod image;
mod ldtk;
pub mod level;
pub mod loader;

pub mod roles;
pub mod sheet;
pub mod tiled;
