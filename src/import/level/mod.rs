//! A level as its editor shows it, in terms that belong to no one format.
//!
//! A format's reader resolves its own tilesets, templates and flag bits, so that each [`Layer`]
//! holds all that there is to know of its [`Tile`]s and [`Object`]s. Places are in *level pixels*,
//! with y down. [`Bounds`] converts them to the arena's, where y is up.

mod bounds;
mod error;
mod layer;
mod linked_files;
mod look;
mod object;
pub mod properties;
mod shape;
mod tile;

use bevy::prelude::*;

pub use self::bounds::{Bounds, each_cell, flip_y};
pub use self::error::{MapError, check_cell, check_size};
pub use self::layer::{Backdrop, Chunk, Layer, LayerContent, PlacedTile};
pub use self::linked_files::LinkedFiles;
pub use self::look::{BlendMode, Look, OptionalColor};
pub use self::object::Object;
pub use self::shape::{PlacedShape, ShapeForm, corners_of, extent_of, moved};
pub use self::tile::{Cutout, Flip, Tile, TileFrame, TileShape, TileSheet};

#[derive(Default)]
pub struct Level {
    pub bounds: Bounds,
    /// The file gives no size, so the bounds are those of the tiles.
    pub is_infinite: bool,
    /// The lowest comes first.
    pub layers: Vec<Layer>,
    pub background: Option<Vec4>,
    /// Where the view's centre is when parallax moves nothing.
    pub parallax_origin: Vec2,
    /// Whether tiles are drawn from right to left, and whether from bottom to top.
    pub draws_backwards: BVec2,
    /// Present if the level's file is a project that can hold several levels.
    pub levels: Option<Levels>,
}

/// The levels of a project, and which of them was read.
#[derive(Clone)]
pub struct Levels {
    pub names: Vec<String>,
    pub chosen: usize,
}
