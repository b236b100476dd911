//! Aseprite's own files. [`sprite`] reads the chunks, and [`render`] flattens the visible layers.

mod blend;
mod cel;
mod chunk;
mod palette;
pub mod render;
pub mod sprite;
#[cfg(test)]
mod tests;

use bevy::prelude::UVec2;

use self::sprite::AsepriteSprite;
use super::error::ImageError;
use crate::import::budget::ReadBudget;
use crate::sim::params::sheet::RgbaImage;

pub const EXTENSIONS: [&str; 2] = ["aseprite", "ase"];

/// What Tiled and LDtk show of a file that is used as a tileset.
pub fn first_frame(bytes: &[u8], budget: &ReadBudget) -> Result<RgbaImage, ImageError> {
    let mut sprite = AsepriteSprite::read(bytes)?;
    sprite.frames.truncate(1);
    render::in_grid(&sprite, UVec2::ONE, budget)
}
