//! What was understood of a level.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use crate::import::level::{Level, Tile, extent_of};
use crate::import::roles::{Meaning, Role};

#[derive(Clone, Default)]
pub struct ImportReport {
    pub level: Arc<Level>,
    pub features: Vec<Feature>,
    /// Every name that a legend could give a meaning, in lower case.
    pub names: HashSet<String>,
    /// How many cells hold a wall, of any shape.
    pub wall_count: u32,
    /// Neither the file nor the scene says what is solid.
    pub lacks_walls: bool,
    /// The size of the object that marks the start, in cells.
    pub start_size: Vec2,
}

/// All the tiles and objects in a level that go by one name and have one meaning.
#[derive(Clone, Debug, PartialEq)]
pub struct Feature {
    pub name: String,
    pub meaning: Meaning,
    /// The role that it seems to have, where only a legend can give it that role.
    pub guess: Option<Role>,
    pub is_from_legend: bool,
    /// The file says outright what it is, or its name leaves no doubt.
    pub is_certain: bool,
    /// It looks as if it mattered to the game, and no convention says how.
    pub is_unexplained: bool,
    /// What the file leaves open about how it moves.
    pub doubt: Option<&'static str>,
    pub count: u32,
    pub members: Vec<Member>,
}

/// Some of the things that make up a feature. A `usize` is the index of their layer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Member {
    /// All the tiles with this number.
    Tiles(usize, u32),
    /// The object with this index.
    Object(usize, usize),
    /// An area of the arena, in cells.
    Area(Rect),
}

impl Feature {
    pub fn new(name: &str, meaning: Meaning) -> Self {
        Self {
            name: name.to_owned(),
            meaning,
            guess: None,
            is_from_legend: false,
            is_certain: false,
            is_unexplained: false,
            doubt: None,
            count: 0,
            members: Vec::new(),
        }
    }

    /// What it would be if its guess were taken.
    pub fn role(&self) -> Option<Role> {
        self.guess.or(Role::of(&self.meaning))
    }

    /// Whether it may matter, and plays no part yet.
    pub fn lacks_meaning(&self) -> bool {
        self.meaning == Meaning::FLOOR
            && (self.is_unexplained || self.guess.is_some_and(|role| role != Role::Start))
    }

    pub fn is_decoration(&self) -> bool {
        self.meaning == Meaning::FLOOR && self.guess.is_none() && !self.is_unexplained
    }

    /// Takes in what is known of more things with the same name and meaning.
    pub fn merge(&mut self, other: &Self) {
        self.count = self.count.saturating_add(other.count);
        self.is_certain &= other.is_certain;
        self.is_unexplained |= other.is_unexplained;
        self.doubt = self.doubt.or(other.doubt);
    }
}

/// A layer that is listed as walls need not be listed again for the decoration in it.
pub fn without_repeated_names(mut features: Vec<Feature>) -> Vec<Feature> {
    let meaningful = features.iter().filter(|feature| !feature.is_decoration());
    let listed: HashSet<String> = meaningful.map(|feature| feature.name.clone()).collect();
    features.retain(|feature| !feature.is_decoration() || !listed.contains(&feature.name));
    features
}

impl ImportReport {
    /// The tile that a member is drawn as, and how many of it there are.
    pub fn tile_of(&self, member: Member) -> Option<(&Arc<Tile>, u32)> {
        match member {
            Member::Tiles(layer, number) => {
                let entry = &self.level.layers[layer].palette[&number];
                Some((&entry.tile, entry.count))
            }
            Member::Object(layer, index) => {
                Some((self.level.layers[layer].objects[index].tile.as_ref()?, 1))
            }
            Member::Area(_) => None,
        }
    }

    /// The area of each tile and object among these members, in the arena's cells.
    pub fn places(&self, members: &[Member]) -> impl Iterator<Item = Rect> {
        let level = &*self.level;
        let in_cells = |area: Rect| {
            extent_of([area.min, area.max].map(|corner| level.bounds.to_cells(corner)))
        };
        let mut areas = Vec::new();
        let mut numbers: BTreeMap<usize, HashSet<u32>> = BTreeMap::new();
        for member in members {
            match *member {
                Member::Tiles(layer, number) => {
                    _ = numbers.entry(layer).or_default().insert(number)
                }
                Member::Object(layer, index) => {
                    areas.push(in_cells(level.layers[layer].objects[index].extent()))
                }
                Member::Area(area) => areas.push(area),
            }
        }
        let tiles = numbers.into_iter().flat_map(move |(layer, numbers)| {
            let layer = &level.layers[layer];
            let wanted = layer
                .placed_tiles()
                .filter(move |placed| numbers.contains(&placed.number));
            wanted.map(move |placed| {
                let tile = &layer.palette[&placed.number].tile;
                in_cells(extent_of(tile.corners_in_cell(placed.foot, layer.cell)))
            })
        });
        areas.into_iter().chain(tiles)
    }
}
