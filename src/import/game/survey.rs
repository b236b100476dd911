//! What all of a game's levels hold, under one legend.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;

use super::borders::{self, WayOut};
use super::view::ViewEvidence;
use crate::import::gameplay::{Feature, ImportReport, Map, Member};
use crate::import::level::{LayerContent, Tile, TileId};
use crate::import::roles::legend::tile_range;
use crate::import::roles::{Meaning, Role};
use crate::sim::terrain::TerrainShape;

#[derive(Default)]
pub struct Survey {
    pub rows: Vec<SurveyRow>,
    pub levels: Vec<LevelFacts>,
    pub view: ViewEvidence,
    /// The name of each zone that some map makes.
    pub zones: BTreeSet<Arc<str>>,
    /// Every name that a legend could give a meaning, in lower case.
    pub names: HashSet<String>,
    /// Each row's index, by its name, meaning and guess.
    indices: HashMap<(String, Meaning, Option<Role>), usize>,
    tile_uses: BTreeMap<TileId, TileUse>,
}

/// All the things in a game that go by one name and have one meaning.
pub struct SurveyRow {
    /// It has no members, since those belong to one level.
    pub feature: Feature,
    /// The indices of the levels that have it.
    pub levels: Vec<usize>,
    pub most_in_a_level: u32,
    /// Its commonest tile.
    pub picture: Option<Arc<Tile>>,
    /// Its different tiles, each with its count.
    pub tiles: BTreeMap<TileId, (Arc<Tile>, u32)>,
    /// The size of the first of them, in cells.
    pub size: Vec2,
}

#[derive(Default)]
pub struct LevelFacts {
    /// In cells.
    pub size: UVec2,
    pub has_start: bool,
    pub way_out: Option<WayOut>,
}

/// How often a tile is used, in the levels whose walls are known and in the others.
#[derive(Clone, Copy, Default)]
struct TileUse {
    as_wall: u32,
    as_other: u32,
    unknown: u32,
}

impl Survey {
    /// `map` is `None` for a level that cannot be read.
    pub(super) fn add(&mut self, map: Option<&Map>, later_rooms: &[Rect]) {
        let index = self.levels.len();
        let Some(map) = map else {
            return self.levels.push(LevelFacts::default());
        };
        self.levels.push(LevelFacts {
            size: map.cells.size(),
            has_start: map.start.is_some(),
            way_out: borders::way_out(map, later_rooms).map(|(way, _)| way),
        });
        self.view.add(map);
        let zones = map.shapes.iter().filter_map(TerrainShape::as_zone);
        self.zones.extend(zones.map(|zone| zone.name.clone()));
        if let Some(report) = &map.report {
            self.names.extend(report.names.iter().cloned());
            for feature in &report.features {
                self.add_feature(report, feature, index);
            }
        }
    }

    fn add_feature(&mut self, report: &ImportReport, feature: &Feature, level: usize) {
        let key = (feature.name.clone(), feature.meaning.clone(), feature.guess);
        let index = *self.indices.entry(key).or_insert(self.rows.len());
        match self.rows.get_mut(index) {
            Some(row) => row.feature.merge(feature),
            None => self.rows.push(SurveyRow {
                feature: Feature {
                    members: Vec::new(),
                    ..feature.clone()
                },
                levels: Vec::new(),
                most_in_a_level: 0,
                picture: None,
                tiles: BTreeMap::new(),
                size: report
                    .places(&feature.members[..1])
                    .next()
                    .map_or(Vec2::ONE, |area| area.size()),
            }),
        }
        let row = &mut self.rows[index];
        row.levels.push(level);
        row.most_in_a_level = row.most_in_a_level.max(feature.count);
        let tiles = || {
            feature
                .members
                .iter()
                .filter_map(|member| Some((member, report.tile_of(*member)?)))
        };
        if row.picture.is_none() {
            let pictured = tiles()
                .map(|(_, own)| own)
                .filter(|(tile, _)| tile.has_picture());
            row.picture = pictured
                .max_by_key(|(_, count)| *count)
                .map(|(tile, _)| tile.clone())
                .or_else(|| painted_over(report, feature));
        }
        for (member, (tile, count)) in tiles() {
            let Some(id) = &tile.id else { continue };
            let (_, total) = row.tiles.entry(id.clone()).or_insert((tile.clone(), 0));
            *total = total.saturating_add(count);
            let uses = self.tile_uses.entry(id.clone()).or_default();
            let tally = match member {
                Member::Tiles(..) if report.lacks_walls => &mut uses.unknown,
                Member::Tiles(..) if feature.role() == Some(Role::Wall) => &mut uses.as_wall,
                _ => &mut uses.as_other,
            };
            *tally = tally.saturating_add(count);
        }
    }

    /// Whether some level has this name or these tiles.
    pub fn has_name(&self, name: &str) -> bool {
        let has_tiles = tile_range(name).is_some_and(|(tileset, numbers)| {
            let mut ids = self.tile_uses.keys();
            ids.any(|id| {
                numbers.contains(&id.number) && id.tileset.to_lowercase() == tileset.to_lowercase()
            })
        });
        has_tiles || self.names.contains(&name.to_lowercase())
    }

    /// The indices of the levels that have something with this role.
    pub fn levels_with(&self, role: Role) -> BTreeSet<usize> {
        let rows = self
            .rows
            .iter()
            .filter(|row| Role::of(&row.feature.meaning) == Some(role));
        rows.flat_map(|row| row.levels.iter().copied()).collect()
    }

    /// Some levels say what is solid and others do not. These are the tiles of the others that are
    /// always walls in the first, as ranges for a legend. There are none if they explain too little.
    pub fn walls_by_likeness(&self) -> Vec<String> {
        let is_wall = |uses: &TileUse| uses.as_wall > 0 && uses.as_other == 0;
        let count = |only_walls: bool| -> u64 {
            let counted = self
                .tile_uses
                .values()
                .filter(|uses| !only_walls || is_wall(uses));
            counted.map(|uses| u64::from(uses.unknown)).sum()
        };
        if count(true) * 7 <= count(false) {
            return Vec::new();
        }
        // A range goes on over the tiles that are not known to be anything else.
        let known: Vec<_> = self
            .tile_uses
            .iter()
            .filter(|(_, uses)| uses.as_wall + uses.as_other > 0)
            .collect();
        let runs = known.chunk_by(|(a, one), (b, other)| {
            a.tileset == b.tileset && is_wall(one) == is_wall(other) && b.number - a.number <= 4
        });
        let name = |run: &[(&TileId, &TileUse)]| match run {
            [(first, _), .., (last, _)] => format!("{first}-{}", last.number),
            _ => run[0].0.to_string(),
        };
        let needed =
            runs.filter(|run| is_wall(run[0].1) && run.iter().any(|(_, uses)| uses.unknown > 0));
        needed.map(name).collect()
    }
}

/// A value has no picture of its own, but the layer after it may be painted to show it.
fn painted_over(report: &ImportReport, feature: &Feature) -> Option<Arc<Tile>> {
    let &Member::Tiles(index, number) = feature.members.first()? else {
        return None;
    };
    let layers = &report.level.layers;
    let art = layers
        .get(index + 1)
        .filter(|layer| layer.content == LayerContent::OnlyArt)?;
    let value = layers[index]
        .placed_tiles()
        .find(|placed| placed.number == number)?;
    let painted = art
        .loose_tiles
        .iter()
        .rfind(|placed| placed.foot == value.foot)?;
    Some(art.palette[&painted.number].tile.clone())
}
