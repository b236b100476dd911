//! A game's levels: what they share, and what belongs to the one that is open.

use std::sync::Arc;

use bevy::prelude::*;
use indexmap::IndexMap;

use super::script::Script;
use crate::import::art::TileArt;
use crate::import::game::Maps;
use crate::import::gameplay::ImportReport;
use crate::import::roles::LegendEntry;
use crate::sim::params::choices;
use crate::sim::rules::goal::Goal;
use crate::sim::terrain::Arena;

/// The levels that a scene has, and how their maps are read.
#[derive(Clone, Default)]
pub struct Game {
    pub maps: Arc<Maps>,
    /// The names of the levels that are drawn in the scene itself. They come after the maps.
    pub drawn: Vec<String>,
    /// Whether what is drawn or placed belongs to the open level, and not to the whole scene.
    pub has_levels: bool,
    pub wall_layers: Option<Vec<String>>,
    /// Rooms that adjoin are one level.
    pub joins: bool,
    /// Absent until it is confirmed.
    pub point_of_view: Option<PointOfView>,
    /// The names in the legend, and the other choices, that nobody has confirmed yet.
    pub guesses: Vec<String>,
    /// Names that have been confirmed and that no legend can state, because they mean one thing in
    /// one level and another in the next.
    pub confirmed: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PointOfView {
    Side,
    Top,
}

choices!(PointOfView { Side = "side", Top = "top" });

impl Game {
    /// In the order that they are played.
    pub fn level_names(&self) -> impl Iterator<Item = &str> {
        self.maps
            .names(self.joins)
            .chain(self.drawn.iter().map(String::as_str))
    }

    pub fn level_after(&self, name: &str) -> Option<&str> {
        self.level_names().skip_while(|own| *own != name).nth(1)
    }
}

/// The open level. The others stay in the file's text until they are opened.
#[derive(Clone, Default)]
pub struct Level {
    /// It is empty in a scene with no map file and no levels.
    pub name: String,
    pub map: MapSource,
    /// Entries that take the place of the game's, in this level alone.
    pub legend: IndexMap<String, LegendEntry>,
    /// The scene's own start, which takes the place of the start that the map marks.
    pub start: Option<Vec2>,
    /// Nothing marks a start where the player fits, so the arena's is made up.
    pub is_start_guessed: bool,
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
    /// The one of the game's maps that has the level's name.
    File,
}
