//! The part of a level's plane that becomes the arena. The level's y points down, the arena's up.

use bevy::math::I64Vec2;
use bevy::prelude::*;

use super::error::{MapError, check_size};
use super::layer::Layer;

#[derive(Clone, Copy, Default)]
pub struct Bounds {
    /// The top left cell.
    pub first: IVec2,
    pub size: UVec2,
    /// The size of a cell in pixels.
    pub cell: Vec2,
}

impl Bounds {
    /// `high` is one past the last cell.
    pub fn between(low: I64Vec2, high: I64Vec2, cell: Vec2) -> Result<Self, MapError> {
        let size = (high - low).as_u64vec2();
        Ok(Self {
            first: low.as_ivec2(),
            size: check_size(size.x, size.y)?,
            cell,
        })
    }

    /// Just large enough for the tiles in the layers' chunks. `None` if there are none.
    pub fn around_tiles(layers: &[Layer], cell: Vec2) -> Option<Result<Self, MapError>> {
        let mut low = I64Vec2::MAX;
        let mut high = I64Vec2::MIN;
        for (at, _) in layers.iter().flat_map(Layer::filled_cells) {
            low = low.min(at.as_i64vec2());
            high = high.max(at.as_i64vec2() + 1);
        }
        (low.x < high.x).then(|| Self::between(low, high, cell))
    }

    /// Grown by whole cells to hold an area of level pixels.
    pub fn including(self, area: Rect) -> Result<Self, MapError> {
        let first = self.first.as_i64vec2();
        let end = first + self.size.as_i64vec2();
        let low = (area.min / self.cell).floor().as_ivec2().as_i64vec2();
        let high = (area.max / self.cell).ceil().as_ivec2().as_i64vec2();
        Self::between(low.min(first), high.max(low + 1).max(end), self.cell)
    }

    /// From level pixels to arena cells.
    pub fn to_cells(self, pixels: Vec2) -> Vec2 {
        let cells = pixels / self.cell - self.first.as_vec2();
        Vec2::new(cells.x, self.size.y as f32 - cells.y)
    }

    /// From level pixels to arena pixels.
    pub fn to_arena(self, pixels: Vec2) -> Vec2 {
        let bottom_left = self.first.as_vec2() + Vec2::Y * self.size.y as f32;
        flip_y(pixels - bottom_left * self.cell)
    }

    /// From level pixels to arena pixels.
    pub fn to_arena_rect(self, area: Rect) -> Rect {
        Rect::from_corners(self.to_arena(area.min), self.to_arena(area.max))
    }

    /// From arena cells to level pixels.
    pub fn to_level_rect(self, cells: Rect) -> Rect {
        let to_level = |at: Vec2| {
            (Vec2::new(at.x, self.size.y as f32 - at.y) + self.first.as_vec2()) * self.cell
        };
        Rect::from_corners(to_level(cells.min), to_level(cells.max))
    }

    /// The cells nearest to an area of arena pixels.
    pub fn nearest_cells(self, area: Rect) -> URect {
        let nearest = |at: Vec2| {
            // A tie goes to the right and down, as it does in the level's plane.
            let rounded = flip_y((flip_y(at / self.cell) + 0.5).floor());
            rounded.as_uvec2().min(self.size)
        };
        URect {
            min: nearest(area.min),
            max: nearest(area.max),
        }
    }

    /// Whether an area of arena pixels is made of whole cells.
    pub fn is_on_grid(self, area: Rect) -> bool {
        let is_on_grid = |corner: Vec2| (corner / self.cell).round() * self.cell == corner;
        is_on_grid(area.min) && is_on_grid(area.max)
    }
}

/// Converts a vector between the level's plane and the arena's. It never makes a negative zero.
pub fn flip_y(vector: Vec2) -> Vec2 {
    Vec2::new(vector.x, 0.0 - vector.y)
}

/// Each cell from `min` up to `max`, which is left out.
pub fn each_cell(URect { min, max }: URect) -> impl Iterator<Item = UVec2> {
    (min.y..max.y).flat_map(move |y| (min.x..max.x).map(move |x| UVec2::new(x, y)))
}
