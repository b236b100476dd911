//! Anything that is placed freely in a layer: a shape, a marker or a picture.

use std::sync::Arc;

use bevy::prelude::*;

use super::properties::{ENTRY_WEIGHT, Properties};
use super::shape::PlacedShape;
use super::tile::Tile;

#[derive(Clone, Default)]
pub struct Object {
    /// What other objects' properties refer to it by. Zero is for none.
    pub id: u32,
    pub name: String,
    pub class: String,
    /// With those that it inherits from its tile.
    pub properties: Properties,
    /// In level pixels, with its layer's offset.
    pub shape: PlacedShape,
    /// It is drawn as this tile, stretched over the shape's area.
    pub tile: Option<Arc<Tile>>,
    pub is_hidden: bool,
    pub opacity: f32,
}

impl Object {
    /// A nameless rectangle. Along an axis where `size` is not positive, it has its tile's size.
    pub fn upright(top_left: Vec2, size: Vec2, tile: Option<Tile>) -> Self {
        let tile_size = tile.as_ref().and_then(|tile| tile.size).unwrap_or_default();
        let size = Vec2::select(size.cmpgt(Vec2::ZERO), size, tile_size);
        let shape = PlacedShape {
            origin: top_left,
            area: Rect::from_corners(Vec2::ZERO, size),
            ..default()
        };
        Self {
            shape,
            tile: tile.map(Arc::new),
            opacity: 1.0,
            ..default()
        }
    }

    /// Whether it shows a picture, provided that its layer is shown.
    pub fn is_pictured(&self) -> bool {
        !self.is_hidden && self.tile.as_deref().is_some_and(Tile::has_picture)
    }

    /// Where the corners of its tile are drawn, in the order of [`Tile::CORNERS`].
    pub fn tile_corners(&self, tile: &Tile) -> [Vec2; 4] {
        let area = tile.area_in_box(self.shape.area);
        Tile::corners(area).map(|corner| self.shape.place(corner))
    }

    /// What going through its names, properties and points takes from the read budget.
    pub fn weight(&self) -> u64 {
        let length = self.name.len() + self.class.len() + self.shape.points().len();
        let tile_shapes = self.tile.as_ref().map_or(0, |tile| tile.shapes_weight());
        ENTRY_WEIGHT + length as u64 + self.properties.weight() + tile_shapes
    }
}
