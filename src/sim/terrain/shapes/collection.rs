//! All of an arena's walls and zones.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use bevy::prelude::*;

use super::index::ShapeIndex;
use super::numbered::{Block, NumberedShapes};
use super::shape::{TerrainShape, Wall};
use super::zone::Zone;

#[derive(Clone, Default)]
pub struct TerrainShapes {
    walls: NumberedShapes,
    zones: NumberedShapes,
    /// The walls that a rule has opened. They are kept, so that they can still be edited.
    opened: BTreeSet<WallKey>,
    /// The shapes that a map's legend makes. They have no ids, and only the map changes them.
    from_map: Arc<[TerrainShape]>,
    /// Put together from the blocks' own, when it is first needed after a change.
    index: OnceLock<Arc<ShapeIndex>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum WallKey {
    Numbered(u32),
    /// Its place among the map's shapes.
    OfMap(usize),
}

impl std::fmt::Debug for TerrainShapes {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "TerrainShapes({})", self.count())
    }
}

impl TerrainShapes {
    pub fn of_map(from_map: Vec<TerrainShape>) -> Self {
        Self {
            from_map: from_map.into(),
            ..default()
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.from_map.is_empty() && self.walls.is_empty() && self.zones.is_empty()
    }

    pub fn count(&self) -> usize {
        self.walls.count() + self.zones.count() + self.from_map.len()
    }

    /// Takes the numbered shapes of `other`, for when the map has been replaced.
    pub fn copy_numbered_from(&mut self, other: &Self) {
        *self.walls_mut() = other.walls.clone();
        *self.zones_mut() = other.zones.clone();
        self.walls.forget_indexes();
        self.zones.forget_indexes();
    }

    /// Every shape but the walls that have been opened.
    pub fn all(&self) -> impl Iterator<Item = &TerrainShape> {
        let of_map = self
            .keyed_of_map()
            .filter(|(key, _)| !self.opened.contains(key));
        of_map.map(|(_, shape)| shape).chain(self.numbered())
    }

    /// The shapes that have ids, but for the walls that have been opened.
    pub fn numbered(&self) -> impl Iterator<Item = &TerrainShape> {
        let closed = self
            .keyed_walls()
            .filter(|(key, _)| !self.opened.contains(key));
        closed.map(|(_, wall)| wall).chain(self.zones.values())
    }

    fn keyed_of_map(&self) -> impl Iterator<Item = (WallKey, &TerrainShape)> {
        (0..).map(WallKey::OfMap).zip(self.from_map.iter())
    }

    fn keyed_walls(&self) -> impl Iterator<Item = (WallKey, &TerrainShape)> {
        self.walls
            .iter()
            .map(|(id, wall)| (WallKey::Numbered(*id), wall))
    }

    pub fn opened_walls(&self) -> impl Iterator<Item = &Wall> {
        self.opened.iter().filter_map(|key| match key {
            WallKey::Numbered(id) => self.walls.get(*id)?.as_wall(),
            WallKey::OfMap(index) => self.from_map.get(*index)?.as_wall(),
        })
    }

    /// The walls of this name that are still closed. A `switch` may work only some of them.
    pub fn doors(&self, name: &str, switch: Option<&Zone>) -> impl Iterator<Item = WallKey> {
        let only = switch.and_then(|zone| zone.doors.as_ref());
        let is_worked = move |wall: &Wall| {
            !name.is_empty()
                && wall.name() == name
                && only.is_none_or(|ids| ids.contains(&wall.object_id))
        };
        self.keyed_of_map()
            .chain(self.keyed_walls())
            .filter(move |(key, shape)| {
                shape.as_wall().is_some_and(is_worked) && !self.opened.contains(key)
            })
            .map(|(key, _)| key)
    }

    pub fn open(&mut self, doors: Vec<WallKey>) {
        self.walls_mut().forget_indexes();
        self.opened.extend(doors);
    }

    pub fn opened_count(&self) -> usize {
        self.opened.len()
    }

    pub fn remove_wall(&mut self, id: u32) -> Option<TerrainShape> {
        self.opened.remove(&WallKey::Numbered(id));
        self.walls_mut().remove(id)
    }

    pub fn unnumbered(&self) -> &[TerrainShape] {
        &self.from_map
    }

    pub fn walls(&self) -> &NumberedShapes {
        &self.walls
    }

    pub fn zones(&self) -> &NumberedShapes {
        &self.zones
    }

    pub fn walls_mut(&mut self) -> &mut NumberedShapes {
        self.index.take();
        &mut self.walls
    }

    pub fn zones_mut(&mut self) -> &mut NumberedShapes {
        self.index.take();
        &mut self.zones
    }

    fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.walls.blocks.iter().chain(&self.zones.blocks)
    }

    /// Roughly the memory that this and its index do not share with `other`.
    pub fn bytes(&self, other: Option<&Self>) -> usize {
        let is_shared = |block: &Block| {
            let mut theirs = other.into_iter().flat_map(Self::blocks);
            theirs.any(|their| Arc::ptr_eq(&their.index, &block.index))
        };
        let has_same_map = is_shared(&self.walls.blocks[0]) && is_shared(&self.zones.blocks[0]);
        let own = self.blocks().filter(|block| !is_shared(block));
        own.flat_map(|block| block.shapes.values())
            .chain(self.from_map.iter().filter(|_| !has_same_map))
            .map(|shape| 2 * size_of::<TerrainShape>() + 64 * shape.outline().points.len())
            .sum()
    }

    #[inline]
    pub fn index(&self) -> &ShapeIndex {
        self.index.get_or_init(|| Arc::new(self.new_index()))
    }

    /// The map's walls and zones go with the first block of each.
    fn new_index(&self) -> ShapeIndex {
        let mut index = ShapeIndex::default();
        for (numbered, are_walls) in [(&self.walls, true), (&self.zones, false)] {
            for (place, block) in numbered.blocks.iter().enumerate() {
                index.append(block.index.get_or_init(|| {
                    let of_map = self.keyed_of_map().take_while(|_| place == 0);
                    let own = block.shapes.iter();
                    let shapes = of_map
                        .chain(own.map(|(id, shape)| (WallKey::Numbered(*id), shape)))
                        .filter(|(_, shape)| shape.as_wall().is_some() == are_walls)
                        .filter(|(key, _)| !(are_walls && self.opened.contains(key)));
                    ShapeIndex::new(&shapes.map(|(_, shape)| shape).collect::<Vec<_>>())
                }));
            }
        }
        index
    }
}
