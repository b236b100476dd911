//! Gathers a level's colliders into wall cells and terrain shapes.

use bevy::prelude::*;

use super::colliders::Collider;
use super::joining;
use crate::import::budget::{ReadBudget, ReadCost};
use crate::import::level::{Bounds, MapError, each_cell, moved};
use crate::import::roles::{Block, LegendEntry, Meaning};
use crate::sim::limits::MAX_MAP_POINTS;
use crate::sim::terrain::outline::Outline;
use crate::sim::terrain::{Cells, TerrainShape};

/// Pixels from the origin, beyond which a shape is left out. No arena is near that large.
const FURTHEST: f32 = 1e8;

fn is_in_range(point: Vec2) -> bool {
    point.abs().cmplt(Vec2::splat(FURTHEST)).all()
}

/// A collider that has been checked once, and can be put in many places.
pub enum ColliderTemplate {
    Rect(Rect),
    Other(Outline),
}

impl ColliderTemplate {
    pub fn new(collider: &Collider) -> Option<Self> {
        if !collider.points.iter().copied().all(is_in_range) {
            return None;
        }
        match collider.as_rect() {
            Some(area) => Some(Self::Rect(area)),
            None => collider.outline().map(Self::Other),
        }
    }

    /// The corners that no joining will take away. Whoever calls [`MapTerrain::add`] pays for them.
    pub fn loose_corners(&self) -> usize {
        match self {
            Self::Rect(_) => 0,
            Self::Other(outline) => outline.points.len(),
        }
    }
}

#[derive(Default)]
pub struct MapTerrain {
    bounds: Bounds,
    /// The cells that are wall through and through.
    pub cells: Cells,
    /// The cells that hold a wall, of any shape.
    pub walled: Cells,
    pub shapes: Vec<TerrainShape>,
    /// For each meaning, the rectangles that wait to be joined.
    rects: Vec<(LegendEntry, Vec<Rect>)>,
    corners: usize,
    /// Large tiles and stacked shapes may cover the cells many times over.
    budget: ReadBudget,
}

impl MapTerrain {
    pub fn new(bounds: Bounds) -> Self {
        Self {
            bounds,
            cells: Cells::new(bounds.size),
            walled: Cells::new(bounds.size),
            ..default()
        }
    }

    /// Marks the cells of an area as holding a wall.
    pub fn note_wall(&mut self, area: Rect) -> Result<(), MapError> {
        let cells = self.bounds.nearest_cells(area);
        let extra_cells = cells.size().element_product().saturating_sub(1);
        self.budget.spend(ReadCost::Tiles, extra_cells.into())?;
        each_cell(cells).for_each(|cell| self.walled.set(cell, true));
        Ok(())
    }

    pub fn add(
        &mut self,
        template: &ColliderTemplate,
        offset: Vec2,
        entry: &LegendEntry,
    ) -> Result<(), MapError> {
        match template {
            _ if !is_in_range(offset) => {}
            ColliderTemplate::Rect(area) => self.add_rect(moved(*area, offset), entry)?,
            ColliderTemplate::Other(outline) => {
                let points = outline.points.iter().map(|point| point + offset);
                let placed = Outline::new(outline.form, points.collect());
                // Far from the origin, rounding can collapse a small shape.
                if placed.validate().is_ok() {
                    entry.add_outline(placed, self.bounds.cell, &mut self.shapes);
                }
            }
        }
        Ok(())
    }

    pub fn spend_on_tile_shapes(&self, shapes: u64) -> Result<(), MapError> {
        Ok(self.budget.spend(ReadCost::TileShapes, shapes)?)
    }

    pub fn spend_on_corners(&mut self, corners: usize) -> Result<(), MapError> {
        self.corners = self.corners.saturating_add(corners);
        if self.corners > MAX_MAP_POINTS {
            return Err(MapError::TooManyCorners);
        }
        Ok(())
    }

    fn add_rect(&mut self, area: Rect, entry: &LegendEntry) -> Result<(), MapError> {
        if entry.is_wall_cell() && self.bounds.is_on_grid(area) {
            each_cell(self.bounds.nearest_cells(area)).for_each(|cell| self.cells.set(cell, true));
            return self.note_wall(area);
        }
        let known = self.rects.iter().position(|(own, _)| own == entry);
        let index = known.unwrap_or_else(|| {
            self.rects.push((entry.clone(), Vec::new()));
            self.rects.len() - 1
        });
        // Tiles come along rows, so most are joined to one of the last few as they come.
        let (_, rects) = &mut self.rects[index];
        let mut last_few = rects.iter_mut().rev().take(4);
        match last_few.find(|run| run.max == area.min.with_y(area.max.y) && run.min.y == area.min.y)
        {
            Some(run) if !entry.meaning.is_slope() => run.max.x = area.max.x,
            _ => {
                rects.push(area);
                self.spend_on_corners(4)?;
            }
        }
        Ok(())
    }

    /// Makes a wall of all that lies outside these rooms, which are in arena pixels.
    pub fn fill_around(&mut self, rooms: impl Iterator<Item = Rect>) {
        let mut inside = Cells::new(self.bounds.size);
        for room in rooms {
            each_cell(self.bounds.nearest_cells(room)).for_each(|cell| inside.set(cell, true));
        }
        for cell in each_cell(URect::from_corners(UVec2::ZERO, self.bounds.size)) {
            if !inside.is_wall(cell.as_ivec2()) {
                self.cells.set(cell, true);
            }
        }
    }

    /// Merges the waiting rectangles, and makes terrain shapes of them.
    pub fn join(&mut self) {
        for (entry, mut rects) in std::mem::take(&mut self.rects) {
            if !entry.meaning.is_slope() {
                joining::merge(&mut rects, 0);
                // In a stack of one-way platforms, each can be stood on.
                if entry.meaning != Meaning::Block(Block::OneWay) {
                    joining::merge(&mut rects, 1);
                }
            }
            for area in rects.into_iter().filter(|area| !area.is_empty()) {
                entry.add_rect(area, self.bounds.cell, &mut self.shapes);
            }
        }
    }
}
