//! What a scene says that a map's letters, names and tiles mean.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use bevy::prelude::*;

use super::meaning::Meaning;
use crate::import::level::TileId;
use crate::sim::terrain::outline::Outline;
use crate::sim::terrain::{TerrainShape, Travel};

/// A name for the space under a level's floor, wherever that has a gap.
pub const UNDER_THE_LEVEL: &str = "under the level";
/// A name for the edge by which a level is left.
pub const NEXT_ROOM: &str = "next room";
/// These two stand for nothing that is drawn, so every map has them.
pub const BORDERS: [&str; 2] = [UNDER_THE_LEVEL, NEXT_ROOM];
/// Cells a second, for something that moves and is given no speed.
pub const USUAL_SPEED: f32 = 2.0;

#[derive(Clone, Debug, PartialEq)]
pub struct LegendEntry {
    pub meaning: Meaning,
    /// The part that counts, from the bottom left of the tile or the object.
    pub hit_box: Option<Rect>,
    /// Offsets that it moves along, where the map gives it no way of its own.
    pub path: Option<Arc<[Vec2]>>,
    pub speed: Option<f32>,
}

impl From<Meaning> for LegendEntry {
    fn from(meaning: Meaning) -> Self {
        Self {
            meaning,
            hit_box: None,
            path: None,
            speed: None,
        }
    }
}

impl LegendEntry {
    /// Whether it makes ordinary wall cells, where it lies on the grid.
    pub fn is_wall_cell(&self) -> bool {
        *self == Meaning::WALL.into()
    }

    pub fn scaled(&self, scale: impl Fn(f32) -> f32) -> Self {
        let point = |point: &Vec2| point.map(&scale);
        Self {
            meaning: self.meaning.clone(),
            hit_box: self
                .hit_box
                .map(|area| Rect::from_corners(point(&area.min), point(&area.max))),
            path: self
                .path
                .as_ref()
                .map(|path| path.iter().map(point).collect()),
            speed: self.speed.map(&scale),
        }
    }

    /// Adds the terrain that it makes of a rectangle, in a map with cells of this size.
    pub fn add_rect(&self, area: Rect, cell: Vec2, shapes: &mut Vec<TerrainShape>) {
        let first = shapes.len();
        self.meaning.add_rect(area, shapes);
        self.set_moving(&mut shapes[first..], cell);
    }

    pub fn add_outline(&self, outline: Outline, cell: Vec2, shapes: &mut Vec<TerrainShape>) {
        let first = shapes.len();
        self.meaning.add_outline(outline, shapes);
        self.set_moving(&mut shapes[first..], cell);
    }

    fn set_moving(&self, shapes: &mut [TerrainShape], cell: Vec2) {
        let Some(path) = &self.path else { return };
        let speed = self.speed.unwrap_or(USUAL_SPEED * cell.x);
        for shape in shapes {
            *shape.travel_mut() = Travel {
                speed,
                ..Travel::along(path)
            };
        }
    }
}

/// The tileset and the numbers in a name such as `cave:2` or `cave:2-7`.
pub fn tile_range(name: &str) -> Option<(&str, RangeInclusive<u32>)> {
    let (tileset, numbers) = name.rsplit_once(':')?;
    let (first, last) = numbers.split_once('-').unwrap_or((numbers, numbers));
    let (first, last): (u32, u32) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
    Some((tileset.trim(), first.min(last)..=first.max(last)))
}

#[derive(Clone, Default, PartialEq)]
pub struct Legend {
    entries: BTreeMap<String, LegendEntry>,
    /// The entries' names, by their lower case.
    spellings: BTreeMap<String, String>,
    /// For a tileset's name in lower case, the entries that name its tiles.
    tiles: BTreeMap<String, Vec<(RangeInclusive<u32>, String)>>,
}

impl Legend {
    pub fn insert(&mut self, name: &str, entry: LegendEntry) {
        if let Some((tileset, numbers)) = tile_range(name) {
            let ranges = self.tiles.entry(tileset.to_lowercase()).or_default();
            ranges.push((numbers, name.to_owned()));
        }
        self.spellings.insert(name.to_lowercase(), name.to_owned());
        self.entries.insert(name.to_owned(), entry);
    }

    /// The same legend, with its lengths in the pixels of a map that the scene shows scaled.
    pub fn scaled(&self, factor: f32) -> Self {
        let mut scaled = self.clone();
        for entry in scaled.entries.values_mut() {
            *entry = entry.scaled(|length| length * factor);
        }
        scaled
    }

    pub fn entry_of_letter(&self, letter: char) -> Option<&LegendEntry> {
        self.entries.get(&*letter.encode_utf8(&mut [0; 4]))
    }

    pub fn of_letter(&self, letter: char) -> Option<&Meaning> {
        Some(&self.entry_of_letter(letter)?.meaning)
    }

    /// An entry that is spelt exactly so comes first, and then one in any letter case.
    pub fn of_name(&self, name: &str) -> Option<&LegendEntry> {
        let exact = self.entries.get(name);
        exact.or_else(|| self.entries.get(self.spellings.get(&name.to_lowercase())?))
    }

    /// The name of the entry with the shortest range that holds this tile.
    pub fn name_of_tile(&self, tile: &TileId) -> Option<&str> {
        if self.tiles.is_empty() {
            return None;
        }
        let ranges = self.tiles.get(&tile.tileset.to_lowercase())?.iter().rev();
        let holding = ranges.filter(|(numbers, _)| numbers.contains(&tile.number));
        let (_, name) = holding.min_by_key(|(numbers, _)| numbers.end() - numbers.start())?;
        Some(name)
    }
}
