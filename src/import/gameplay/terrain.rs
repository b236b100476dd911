//! Gathers a map's shapes into cells and pieces.

use bevy::prelude::*;

use super::colliders::Collider;
use super::joining;
use crate::import::budget::{ReadBudget, ReadCost};
use crate::import::level::error::MapError;
use crate::import::roles::{Block, Meaning};
use crate::import::tiled::bounds::{Bounds, each_cell};
use crate::sim::limits::MAX_MAP_POINTS;
use crate::sim::terrain::outline::Outline;
use crate::sim::terrain::{Cells, TerrainShape};

/// Pixels from the origin, beyond which a shape is left out. No arena is near that large.
const FURTHEST: f32 = 1e8;

/// A collider, made ready to be put in many places.
pub enum Mould {
    Rect(Rect),
    Other(Outline),
}

impl Mould {
    /// Those that no joining will take away. [`MapTerrain::add`] leaves it to its caller to count them.
    pub fn loose_corners(&self) -> usize {
        if let Self::Other(outline) = self {
            outline.points.len()
        } else {
            0
        }
    }

    pub fn new(collider: &Collider) -> Option<Self> {
        let is_near = collider
            .points
            .iter()
            .all(|point| point.abs().cmplt(Vec2::splat(FURTHEST)).all());
        collider
            .as_rect()
            .map(Self::Rect)
            .or_else(|| collider.outline().map(Self::Other))
            .filter(|_| is_near)
    }
}

pub struct MapTerrain {
    bounds: Bounds,
    pub cells: Cells,
    /// The cells that hold a wall, of any shape.
    pub walled: Cells,
    pub pieces: Vec<TerrainShape>,
    /// Those that wait to be joined, for each meaning.
    rects: Vec<(Meaning, Vec<Rect>)>,
    corners: usize,
    /// Large tiles and stacked shapes cover cells many times over.
    allowance: ReadBudget,
}

impl MapTerrain {
    pub fn new(bounds: Bounds) -> Self {
        let (cells, (pieces, rects, allowance)) = (Cells::new(bounds.size), default());
        Self {
            bounds,
            walled: cells.clone(),
            cells,
            pieces,
            rects,
            corners: 0,
            allowance,
        }
    }

    pub fn note_wall_tile(&mut self, area: Rect) -> Result<(), MapError> {
        let cells = self.bounds.nearest_cells(area);
        self.allowance.spend(
            ReadCost::Tiles,
            u64::from(cells.size().element_product()).saturating_sub(1),
        )?;
        each_cell(cells).for_each(|cell| self.walled.set(cell, true));
        Ok(())
    }

    pub fn add(&mut self, mould: &Mould, offset: Vec2, meaning: &Meaning) -> Result<(), MapError> {
        match mould {
            _ if !offset.abs().cmplt(Vec2::splat(FURTHEST)).all() => Ok(()),
            Mould::Rect(area) => self.add_rect(
                Rect {
                    min: area.min + offset,
                    max: area.max + offset,
                },
                meaning,
            ),
            Mould::Other(outline) => {
                let placed = Outline::new(
                    outline.form,
                    outline.points.iter().map(|point| point + offset).collect(),
                );
                // Far out, rounding can take all of a small shape.
                if placed.validate().is_ok() {
                    meaning.shape(placed, &mut self.pieces);
                }
                Ok(())
            }
        }
    }

    pub fn spend_on_tiles(&self, shapes: u64) -> Result<(), MapError> {
        Ok(self.allowance.spend(ReadCost::TileShapes, shapes)?)
    }

    pub fn spend(&mut self, corners: usize) -> Result<(), MapError> {
        self.corners = self.corners.saturating_add(corners);
        if self.corners > MAX_MAP_POINTS {
            Err(MapError::TooManyCorners)
        } else {
            Ok(())
        }
    }

    fn add_rect(&mut self, area: Rect, meaning: &Meaning) -> Result<(), MapError> {
        if *meaning == Meaning::WALL && self.bounds.is_on_grid(area) {
            each_cell(self.bounds.nearest_cells(area)).for_each(|cell| self.cells.set(cell, true));
            return self.note_wall_tile(area);
        }
        let place = self
            .rects
            .iter()
            .position(|(own, _)| own == meaning)
            .unwrap_or(self.rects.len());
        if place == self.rects.len() {
            self.rects.push((meaning.clone(), Vec::new()));
        }
        // Tiles come along rows, so most are joined as they come.
        let rects = &mut self.rects[place].1;
        match rects
            .iter_mut()
            .rev()
            .take(4)
            .find(|run| run.max == area.min.with_y(area.max.y) && run.min.y == area.min.y)
        {
            Some(run) if !is_slope(meaning) => run.max.x = area.max.x,
            _ => {
                rects.push(area);
                self.spend(4)?;
            }
        }
        Ok(())
    }

    pub fn join(&mut self) {
        for (meaning, mut rects) in std::mem::take(&mut self.rects) {
            let axes: &[usize] = match meaning {
                _ if is_slope(&meaning) => &[],
                // Each of a stack can be stood on.
                Meaning::Block(Block::OneWay) => &[0],
                _ => &[0, 1],
            };
            axes.iter()
                .for_each(|axis| joining::merge(&mut rects, *axis));
            rects
                .into_iter()
                .filter(|area| !area.is_empty())
                .for_each(|area| meaning.fill(area, &mut self.pieces));
        }
    }
}

fn is_slope(meaning: &Meaning) -> bool {
    matches!(meaning, Meaning::Block(Block::SlopeUp | Block::SlopeDown))
}
