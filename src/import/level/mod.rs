//! A level as its editor shows it, in terms that belong to no one format.
//!
//! A format's reader resolves its own tilesets, templates and flag bits, so that each [`Layer`]
//! holds all that there is to know of its [`Tile`]s and [`Object`]s. Places are in *level pixels*,
//! with y down. [`Bounds`] converts them to the arena's, where y is up.

mod bounds;
mod character;
mod error;
mod layer;
mod linked_files;
mod look;
mod object;
pub mod properties;
mod shape;
mod tile;

use std::sync::Arc;

use bevy::prelude::*;

pub use self::bounds::{Bounds, each_cell, flip_y};
pub use self::character::Character;
pub use self::error::{MapError, check_cell, check_size};
pub use self::layer::{Backdrop, Chunk, Layer, LayerContent, PaletteEntry, PlacedTile};
pub use self::linked_files::LinkedFiles;
pub use self::look::{BlendMode, Look, OptionalColor};
pub use self::object::{EngineBody, Object, Physics};
pub use self::shape::{PlacedShape, ShapeForm, extent_of, moved};
pub use self::tile::{Cutout, Flip, Tile, TileFrame, TileId, TileShape, TileSheet};
use crate::sim::params::sheet::RgbaImage;

#[derive(Default)]
pub struct Level {
    pub bounds: Bounds,
    /// The file gives no size, so the bounds are those of the tiles.
    pub is_infinite: bool,
    /// Its pixels count from a point that its engine has chosen, and not from its corner.
    pub has_own_origin: bool,
    /// The lowest comes first.
    pub layers: Vec<Layer>,
    pub background: Option<Vec4>,
    /// Where the view's centre is when parallax moves nothing.
    pub parallax_origin: Vec2,
    /// Whether tiles are drawn from right to left, and whether from bottom to top.
    pub draws_backwards: BVec2,
    pub pictures: Vec<Arc<RgbaImage>>,
    /// Present if it is one room of a larger world.
    pub place: Option<RoomPlace>,
    /// The areas of the rooms that it was joined from. It is empty for a single room.
    pub rooms: Vec<Rect>,
}

/// Where a room lies among the others.
#[derive(Clone, Copy)]
pub struct RoomPlace {
    /// Only rooms with the same world and depth can adjoin.
    pub plane: (usize, i64),
    /// In the world's pixels, with y down.
    pub area: Rect,
}

impl Level {
    /// How much of the level a layer's tiles cover. Stacked tiles can make it more than 1.
    pub fn share_covered_by(&self, layer: &Layer) -> f32 {
        let tiles: u64 = layer.palette.values().map(|own| u64::from(own.count)).sum();
        let rooms = self.rooms.iter().map(|room| room.size().element_product());
        let whole = (self.bounds.size.as_vec2() * self.bounds.cell).element_product();
        tiles as f32 * layer.cell.element_product() / rooms.reduce(|a, b| a + b).unwrap_or(whole)
    }

    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.layers.iter().flat_map(|layer| &layer.objects)
    }
}
