//! Where a level's art shows something.
//!
//! A wall or a hazard is often a plain shape that is laid over the tiles which depict it. Where
//! there are no such tiles, the shape itself has to be drawn, or the player could not see it.

use bevy::prelude::*;

use crate::import::budget::{ReadBudget, ReadCost};
use crate::import::level::{Bounds, Layer, Level, each_cell, extent_of};
use crate::import::roles::naming_conventions::is_scenery;
use crate::sim::terrain::Cells;

/// A shape is looked for at this many points along each axis.
const PROBES: u32 = 5;

pub struct PicturedCells {
    bounds: Bounds,
    cells: Cells,
    /// Large tiles may cover the cells many times over.
    budget: ReadBudget,
}

impl PicturedCells {
    /// `None` if no tile is drawn, since the walls then get outlines, or if this takes too long.
    pub fn of(level: &Level) -> Option<Self> {
        let mut pictured = Self {
            bounds: level.bounds,
            cells: Cells::new(level.bounds.size),
            budget: default(),
        };
        let mut has_tiles = false;
        for layer in level.layers.iter().filter(|layer| layer.is_shown()) {
            let objects = || layer.objects.iter().filter(|object| object.is_pictured());
            has_tiles |= layer.tiles().any(|tile| tile.has_picture()) || objects().next().is_some();
            if is_background(layer, level.bounds) {
                continue;
            }
            for placed in layer.placed_tiles() {
                let tile = &layer.palette[&placed.number].tile;
                if tile.has_picture() {
                    pictured.cover(extent_of(tile.corners_in_cell(placed.foot, layer.cell)))?;
                }
            }
            for object in objects() {
                pictured.cover(object.shape.extent())?;
            }
            if let Some(picture) = layer.backdrop.as_ref().and_then(|own| own.picture.as_ref()) {
                let corner = layer.look.offset;
                pictured.cover(Rect::from_corners(corner, corner + picture.size.as_vec2()))?;
            }
        }
        has_tiles.then_some(pictured)
    }

    /// `area` is in level pixels.
    fn cover(&mut self, area: Rect) -> Option<()> {
        let Bounds { size, cell, .. } = self.bounds;
        let area = self.bounds.to_arena_rect(area);
        let low = (area.min / cell).floor().as_uvec2().min(size);
        let high = (area.max / cell).ceil().as_uvec2().min(size);
        let cells = URect::from_corners(low, high);
        let count = cells.size().element_product();
        self.budget.spend(ReadCost::Tiles, count.into()).ok()?;
        each_cell(cells).for_each(|cell| self.cells.set(cell, true));
        Some(())
    }

    /// The share of an area of arena pixels that has art, from 0 to 1.
    pub fn share_of(&self, area: Rect) -> f32 {
        // A shape may overlap its neighbours a little, and a line may run along the tiles' edge.
        let inner = (area.size() - self.bounds.cell / 2.0).max(Vec2::ZERO);
        let size = Vec2::select(area.size().cmpgt(Vec2::ZERO), inner, Vec2::splat(2.0));
        let has_art = |probe: &UVec2| {
            let point = area.center() + size * (probe.as_vec2() / (PROBES - 1) as f32 - 0.5);
            self.cells
                .is_wall((point / self.bounds.cell).floor().as_ivec2())
        };
        let probes = each_cell(URect::new(0, 0, PROBES, PROBES));
        probes.filter(has_art).count() as f32 / PROBES.pow(2) as f32
    }
}

/// Whether a layer is only a background, such as a sky, and so depicts no one shape.
fn is_background(layer: &Layer, bounds: Bounds) -> bool {
    let is_named_so = layer.names().any(is_scenery);
    let count: u64 = layer.palette.values().map(|own| u64::from(own.count)).sum();
    let fills_level = count >= bounds.size.element_product().into();
    match &layer.backdrop {
        _ if layer.look.parallax != Vec2::ONE => true,
        Some(backdrop) => is_named_so || backdrop.repeats.any(),
        None => fills_level && (is_named_so || layer.palette.len() == 1),
    }
}
