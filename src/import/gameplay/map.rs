//! What reading a map of any format takes and gives.

use std::sync::Arc;

use bevy::prelude::*;

use super::report::ImportReport;
use crate::import::art::TileArt;
use crate::import::roles::Legend;
use crate::sim::terrain::{Cells, Start, TerrainShape};

/// What a scene says about its map.
#[derive(Default)]
pub struct MapOptions<'a> {
    pub legend: Legend,
    pub wall_layers: Option<Vec<&'a str>>,
    /// The name of one of a project's levels.
    pub level: Option<&'a str>,
    /// An infinite map reaches as far as its objects, and not only its tiles.
    pub takes_in_objects: bool,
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
}

pub struct MapSpawn {
    pub kind: Arc<str>,
    pub at: Vec2,
    pub route: Option<Arc<[Vec2]>>,
}
