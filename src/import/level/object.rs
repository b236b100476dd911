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
    /// Present if an engine's file says outright how it collides.
    pub body: Option<EngineBody>,
    /// It is only one more picture of the object before it, and goes wherever that goes.
    pub is_part: bool,
}

#[derive(Clone)]
pub struct EngineBody {
    pub physics: Physics,
    /// In level pixels. They take the place of the object's own shape.
    pub colliders: Arc<[PlacedShape]>,
    /// The names of its nodes, groups and scripts, which may tell what it is.
    pub other_names: Vec<String>,
    /// It moves in a way that its properties do not wholly say.
    pub is_scripted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Physics {
    Solid,
    OneWay,
    /// Bodies pass through it, and it notices them.
    Sensor,
    /// A script moves it.
    Actor,
    /// Forces move it.
    Loose,
    Player,
}

impl Physics {
    pub fn is_solid(self) -> bool {
        matches!(self, Self::Solid | Self::OneWay)
    }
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

    pub fn physics(&self) -> Option<Physics> {
        self.body.as_ref().map(|body| body.physics)
    }

    /// The upright rectangle round what collides.
    pub fn extent(&self) -> Rect {
        let colliders = self.body.iter().flat_map(|body| body.colliders.iter());
        let extent = colliders.map(PlacedShape::extent).reduce(|a, b| a.union(b));
        extent.unwrap_or_else(|| self.shape.extent())
    }

    pub fn middle(&self) -> Vec2 {
        match self.body {
            Some(_) => self.extent().center(),
            None => self.shape.middle(),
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
