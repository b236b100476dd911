//! What was understood of a level.

use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use super::terrain::MapTerrain;
use crate::import::level::{Layer, Levels};
use crate::import::roles::naming_conventions::has_stem;
use crate::import::roles::{Meaning, Role};
use crate::sim::terrain::TerrainShape;

#[derive(Clone, Default)]
pub struct ImportReport {
    pub features: Vec<Feature>,
    /// Every name that a legend could give a meaning, in lower case.
    pub names: HashSet<String>,
    /// How many cells hold a wall, of any shape.
    pub wall_count: u32,
    pub looks_like_side_view: bool,
    pub is_infinite: bool,
    /// The size of the object that marks the start, in cells.
    pub start_size: Vec2,
    pub levels: Option<Levels>,
}

/// All the tiles and objects in a level that go by one name and have one meaning.
#[derive(Clone, Debug, PartialEq)]
pub struct Feature {
    pub name: String,
    pub meaning: Meaning,
    /// The role that its name suggests, where only a legend can give it that role.
    pub guess: Option<Role>,
    pub is_from_legend: bool,
    /// It looks as if it mattered to the game, and nothing is known of it.
    pub is_unexplained: bool,
    pub count: u32,
}

impl Feature {
    pub(super) fn new(name: &str, meaning: Meaning) -> Self {
        Self {
            name: name.to_owned(),
            meaning,
            guess: None,
            is_from_legend: false,
            is_unexplained: false,
            count: 0,
        }
    }

    /// What it would be if its guess were taken.
    pub fn role(&self) -> Option<Role> {
        self.guess.or(Role::of(&self.meaning))
    }

    fn is_decoration(&self) -> bool {
        self.meaning == Meaning::FLOOR && self.guess.is_none() && !self.is_unexplained
    }
}

/// A layer that is listed as walls need not be listed again for the decoration in it.
pub fn without_repeated_names(mut features: Vec<Feature>) -> Vec<Feature> {
    let meaningful = features.iter().filter(|feature| !feature.is_decoration());
    let listed: HashSet<String> = meaningful.map(|feature| feature.name.clone()).collect();
    features.retain(|feature| !feature.is_decoration() || !listed.contains(&feature.name));
    features
}

pub fn looks_like_side_view(layers: &[Layer], features: &[Feature], terrain: &MapTerrain) -> bool {
    let needs_gravity = |feature: &Feature| {
        matches!(feature.role(), Some(Role::OneWay | Role::Ladder))
            || has_stem(&feature.name, "platform slope spike")
    };
    let is_sky = |layer: &Layer| {
        let repeats = layer.backdrop.as_ref().map(|backdrop| backdrop.repeats);
        layer.look.parallax.x != 1.0 || repeats == Some(BVec2::new(true, false))
    };
    let mut walls = terrain.shapes.iter().filter_map(TerrainShape::as_wall);
    let has_moving_platform = walls.any(|wall| wall.travel.is_moving());

    // Seen from above, walls are as common in the top third of a level as in the bottom third.
    let size = terrain.walled.size();
    let mut low = 0;
    let mut high = 0;
    for cell in terrain.walled.walls() {
        low += u32::from(3 * cell.y < size.y);
        high += u32::from(3 * (size.y - 1 - cell.y) < size.y);
    }
    let has_floor = low >= size.x.max(8) && low > 3 * high;
    has_floor
        || has_moving_platform
        || features.iter().any(needs_gravity)
        || layers.iter().any(is_sky)
}
