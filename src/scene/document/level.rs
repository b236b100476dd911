//! What belongs to one level: its map, terrain, goal and script.

use std::sync::Arc;

use bevy::prelude::*;

use super::script::Script;
use crate::import::art::TileArt;
use crate::import::gameplay::ImportReport;
use crate::sim::rules::goal::Goal;
use crate::sim::terrain::Arena;

#[derive(Clone, Default)]
pub struct Level {
    pub map: MapSource,
    /// `arena.start`, which takes the place of the start that the map marks.
    pub start: Option<Vec2>,
    /// The map as it was imported, with the level's own walls and zones.
    pub arena: Arena,
    pub goal: Option<Goal>,
    pub script: Script,
    pub tiles: Option<Arc<TileArt>>,
    /// What was understood of a map from a level editor.
    pub report: Option<Arc<ImportReport>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum MapSource {
    #[default]
    None,
    /// Rows of letters in the scene's own text.
    Rows(Arc<str>),
    File(MapFile),
}

#[derive(Clone, Debug, PartialEq)]
pub struct MapFile {
    /// As the scene writes it, relative to the scene's folder.
    pub path: String,
    pub wall_layers: Option<Vec<String>>,
    /// The chosen level of an LDtk project.
    pub level: Option<String>,
    /// Whether an infinite map reaches as far as its objects, and not only as far as its tiles.
    pub takes_in_objects: bool,
}
