//! What reading a map of any format takes and gives.

use std::sync::Arc;

use bevy::prelude::*;

use super::report::ImportReport;
use crate::import::art::TileArt;
use crate::import::roles::Legend;
use crate::sim::terrain::{Cells, Start, TerrainShape};

/// What a scene says about its maps.
#[derive(Clone, Default, PartialEq)]
pub struct MapOptions {
    /// Its lengths are in the scene's pixels.
    pub legend: Legend,
    pub wall_layers: Option<Vec<String>>,
    /// The width that the scene gives a cell, if not the map's own.
    pub cell: Option<f32>,
    /// Rooms that adjoin are one level.
    pub joins: bool,
}

impl MapOptions {
    /// The legend, in the pixels of a map whose cells have this width.
    pub fn legend_for(&self, cell: f32) -> Legend {
        self.legend.scaled(cell / self.cell.unwrap_or(cell))
    }
}

#[derive(Default)]
pub struct Map {
    pub cells: Cells,
    /// The size of a cell, in the pixels that `shapes` and `spawns` are in.
    pub cell: Vec2,
    /// In cells.
    pub start: Option<Start>,
    pub shapes: Vec<TerrainShape>,
    pub spawns: Vec<MapSpawn>,
    pub tiles: Option<TileArt>,
    /// Absent for a text map.
    pub report: Option<ImportReport>,
    /// What a text map may have meant otherwise than it is read, each with its line.
    pub remarks: Vec<(usize, String)>,
    pub warnings: Vec<String>,
}

pub struct MapSpawn {
    pub kind: Arc<str>,
    pub at: Vec2,
    pub route: Option<Arc<[Vec2]>>,
}

impl MapSpawn {
    /// The points of a patrol that goes there and back, or round and round if they are a loop.
    pub fn route_through(points: &[Vec2]) -> Arc<[Vec2]> {
        let is_closed = points.first() == points.last();
        let back = points.iter().rev().skip(1).filter(|_| !is_closed);
        points.iter().skip(1).chain(back).copied().collect()
    }

    /// The same, for offsets from a place.
    pub fn route_along(offsets: &[Vec2], from: Vec2) -> Arc<[Vec2]> {
        Self::route_through(
            &offsets
                .iter()
                .map(|offset| from + offset)
                .collect::<Vec<_>>(),
        )
    }
}
