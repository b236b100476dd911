//! The part of Tiled's plane that becomes the arena. Tiled's y points down, and ours up.

use bevy::math::I64Vec2;
use bevy::prelude::*;

use super::model::{Layer, TiledMap};
use super::objects::Object;
use crate::import::level::check_size;
use crate::import::level::error::MapError;

#[derive(Clone, Copy)]
pub struct Bounds {
    first: IVec2,
    pub size: UVec2,
    pub tile: Vec2,
}

impl Bounds {
    pub fn of(map: &TiledMap) -> Result<Self, MapError> {
        let tiles = map
            .layers
            .iter()
            .flat_map(Layer::tiles)
            .map(|(at, _)| at.as_i64vec2());
        // An infinite map's declared size means nothing, so it is as large as its tiles.
        let used = map.infinite.then(|| {
            tiles.fold((I64Vec2::MAX, I64Vec2::MIN), |(low, high), at| {
                (low.min(at), high.max(at + 1))
            })
        });
        let (low, high) = used
            .filter(|(low, high)| low.x < high.x)
            .unwrap_or((I64Vec2::ZERO, map.size.as_i64vec2()));
        Self::between(low, high, map.tile)
    }

    fn between(low: I64Vec2, high: I64Vec2, tile: Vec2) -> Result<Self, MapError> {
        let size = check_size((high - low).x as u64, (high - low).y as u64)?;
        Ok(Self {
            first: low.as_ivec2(),
            size,
            tile,
        })
    }

    /// Grown by whole cells. `None` if that would be over the limit.
    pub fn taking_in(self, object: &Object) -> Option<Self> {
        let (extent, first) = (object.extent(), self.first.as_i64vec2());
        let low = (extent.min / self.tile).floor().as_ivec2().as_i64vec2();
        let high = (extent.max / self.tile)
            .ceil()
            .as_ivec2()
            .as_i64vec2()
            .max(low + 1);
        Self::between(
            low.min(first),
            high.max(first + self.size.as_i64vec2()),
            self.tile,
        )
        .ok()
    }

    /// From Tiled's pixels to our cells.
    pub fn place(&self, pixels: Vec2) -> Vec2 {
        let cells = pixels / self.tile - self.first.as_vec2();
        Vec2::new(cells.x, self.size.y as f32 - cells.y)
    }

    /// From Tiled's pixels to ours.
    pub fn point(&self, pixels: Vec2) -> Vec2 {
        upward(pixels - (self.first.as_vec2() + Vec2::Y * self.size.y as f32) * self.tile)
    }

    /// From our cells to Tiled's pixels.
    pub fn pixels(&self, cells: Rect) -> Rect {
        let back = |at: Vec2| {
            (Vec2::new(at.x, self.size.y as f32 - at.y) + self.first.as_vec2()) * self.tile
        };
        Rect::from_corners(back(cells.min), back(cells.max))
    }

    /// The cells nearest to a rectangle of our pixels.
    pub fn nearest_cells(&self, area: Rect) -> URect {
        // A tie goes to the right and down, as it does in Tiled's plane.
        let nearest = |at: Vec2| {
            upward((upward(at / self.tile) + 0.5).floor())
                .as_uvec2()
                .min(self.size)
        };
        URect {
            min: nearest(area.min),
            max: nearest(area.max),
        }
    }

    /// Whether a rectangle of our pixels is made of whole cells.
    pub fn is_on_grid(&self, area: Rect) -> bool {
        [area.min, area.max]
            .into_iter()
            .all(|corner| (corner / self.tile).round() * self.tile == corner)
    }
}

/// A vector of Tiled's, as one of ours.
pub fn upward(vector: Vec2) -> Vec2 {
    Vec2::new(vector.x, 0.0 - vector.y)
}

/// Each cell from `min` up to, and not with, `max`.
pub fn each_cell(cells: URect) -> impl Iterator<Item = UVec2> {
    (cells.min.y..cells.max.y)
        .flat_map(move |y| (cells.min.x..cells.max.x).map(move |x| UVec2::new(x, y)))
}
