//! Numbers a project's tiles, values and pictures as one run of Tiled's global ids.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::schema::{LdtkDefinitions, LdtkLayerDef, LdtkTile, LdtkTileset};
use crate::import::budget::{ReadBudget, ReadCost};
use crate::import::level::error::MapError;
use crate::import::tiled::model::{Image, TILE_ID, TileDetails, Tileset};
use crate::import::tiled::placement::{HORIZONTAL, VERTICAL};
use crate::import::tiled::properties::{ENTRY_WEIGHT, Properties, PropertyValue};

/// Of memory, for the tileset of one cutout.
const CUTOUT_BYTES: u64 = 4_000;

pub struct TileIds<'a> {
    definitions: BTreeMap<i64, &'a LdtkTileset>,
    pub tilesets: Vec<Tileset>,
    /// By path, area and whether it keeps its proportions.
    cutouts: BTreeMap<(String, [u32; 4], bool), u32>,
    next: u32,
    budget: &'a ReadBudget,
}

/// The ids of one tileset's tiles in one layer.
pub struct TileNumbering<'a> {
    tileset: &'a LdtkTileset,
    first_id: u32,
}

impl TileNumbering<'_> {
    pub fn id_of(&self, tile: &LdtkTile) -> u32 {
        let count = columns_and_rows(self.tileset);
        let place = ((Vec2::from(tile.src) - self.tileset.padding) / pitch(self.tileset))
            .round()
            .as_uvec2()
            .min(count - 1);
        let flags = if tile.f & 1 != 0 { HORIZONTAL } else { 0 }
            | if tile.f & 2 != 0 { VERTICAL } else { 0 };
        (self.first_id + place.y * count.x + place.x) | flags
    }
}

fn pitch(tileset: &LdtkTileset) -> f32 {
    (tileset.tile_grid_size + tileset.spacing).max(1.0)
}

fn columns_and_rows(tileset: &LdtkTileset) -> UVec2 {
    let inner = Vec2::new(tileset.px_wid, tileset.px_hei) - 2.0 * tileset.padding;
    (inner / pitch(tileset)).ceil().as_uvec2().max(UVec2::ONE)
}

fn image(path: &str) -> Image {
    Image {
        source: Some(path.to_owned()),
        size: Vec2::ZERO,
        transparent: None,
    }
}

impl<'a> TileIds<'a> {
    pub fn new(definitions: &'a LdtkDefinitions, budget: &'a ReadBudget) -> Self {
        let definitions = definitions
            .tilesets
            .iter()
            .map(|tileset| (tileset.uid, tileset))
            .collect();
        Self {
            definitions,
            tilesets: Vec::new(),
            cutouts: BTreeMap::new(),
            next: 1,
            budget,
        }
    }

    /// Returns its first id.
    fn add(&mut self, tileset: Tileset, count: u32) -> Result<u32, MapError> {
        let first_id = self.next;
        self.spend(
            tileset
                .image
                .as_ref()
                .and_then(|image| image.source.as_deref())
                .unwrap_or_default(),
            1,
        )?;
        self.next = first_id
            .checked_add(count.max(1))
            .filter(|next| *next <= TILE_ID)
            .ok_or(MapError::TooManyTileIds)?;
        self.tilesets.push(Tileset {
            first_id,
            ..tileset
        });
        Ok(first_id)
    }

    /// For a layer with cells of this size. A tile of another size is placed in its cell by the layer's pivot.
    pub fn of_tileset(
        &mut self,
        uid: i64,
        cell: f32,
        pivot: Vec2,
    ) -> Result<Option<TileNumbering<'a>>, MapError> {
        let Some(own) = self.definitions.get(&uid).copied() else {
            return Ok(None);
        };
        for tag in &own.enum_tags {
            self.spend(&tag.enum_value_id, 1 + tag.tile_ids.len())?;
        }
        let count = columns_and_rows(own);
        // Tiled stands every tile on its cell's bottom left, which is a pivot of (0, 1).
        let offset = (pivot - Vec2::Y) * (cell - own.tile_grid_size);
        let first_id = self.add(
            Tileset {
                offset,
                ..tileset(own, count.x)
            },
            count.x.saturating_mul(count.y),
        )?;
        Ok(Some(TileNumbering {
            tileset: own,
            first_id,
        }))
    }

    /// For copies of a text.
    fn spend(&self, text: &str, copies: usize) -> Result<(), MapError> {
        Ok(self.budget.spend(
            ReadCost::Descriptions,
            (ENTRY_WEIGHT + text.len() as u64) * copies as u64,
        )?)
    }

    /// Turns an IntGrid's values into ids. A value's name is its tile's class, and its group a property.
    pub fn number_values(
        &mut self,
        layer: &str,
        definition: Option<&LdtkLayerDef>,
        values: &mut [u32],
    ) -> Result<(), MapError> {
        let highest = values.iter().copied().max().unwrap_or(0);
        let mut details = BTreeMap::new();
        let groups = definition.map_or(&[][..], |definition| &definition.int_grid_values_groups);
        for (value, place) in definition
            .into_iter()
            .flat_map(|definition| &definition.int_grid_values)
            .zip(1..)
        {
            let number = value.value.unwrap_or(place);
            let class = value
                .identifier
                .clone()
                .unwrap_or_else(|| format!("{layer} {number}"));
            let group = groups
                .iter()
                .find(|group| group.uid == value.group_uid)
                .and_then(|group| group.identifier.clone());
            self.spend(&class, 1)?;
            self.spend(group.as_deref().unwrap_or_default(), 1 + groups.len())?;
            let properties = group
                .map(|group| (group, PropertyValue::truth()))
                .into_iter()
                .collect();
            details.insert(
                number,
                TileDetails {
                    class,
                    properties,
                    ..default()
                },
            );
        }
        let first = self.add(
            Tileset {
                details,
                ..default()
            },
            highest.saturating_add(1),
        )?;
        values
            .iter_mut()
            .filter(|value| **value != 0)
            .for_each(|value| *value += first);
        Ok(())
    }

    pub fn path_of(&self, uid: i64) -> Option<&'a str> {
        self.definitions.get(&uid)?.rel_path.as_deref()
    }

    /// An id for a part of a picture, which hangs from its top left.
    pub fn of_cutout(
        &mut self,
        path: &str,
        [x, y, width, height]: [f32; 4],
        keeps_aspect: bool,
    ) -> Result<u32, MapError> {
        self.spend(path, 1)?;
        let key = (
            path.to_owned(),
            [x, y, width, height].map(f32::to_bits),
            keeps_aspect,
        );
        if let Some(id) = self.cutouts.get(&key) {
            return Ok(*id);
        }
        let details = TileDetails {
            image: Some(image(path)),
            corner: Vec2::new(x, y),
            size: Vec2::new(width, height),
            ..default()
        };
        let tileset = Tileset {
            anchor: Some(Vec2::ZERO),
            keeps_aspect,
            details: [(0, details)].into(),
            ..default()
        };
        let id = self.add(tileset, 1)?;
        self.budget.spend(ReadCost::ParsedText, CUTOUT_BYTES)?;
        self.cutouts.insert(key, id);
        Ok(id)
    }
}

/// An enum's tag on a tile is a property that is on.
fn tileset(own: &LdtkTileset, columns: u32) -> Tileset {
    let mut tags: BTreeMap<u32, Vec<(String, PropertyValue)>> = BTreeMap::new();
    for tag in &own.enum_tags {
        tag.tile_ids.iter().for_each(|id| {
            tags.entry(*id)
                .or_default()
                .push((tag.enum_value_id.clone(), PropertyValue::truth()))
        });
    }
    let details = tags.into_iter().map(|(id, tags)| {
        (
            id,
            TileDetails {
                properties: Properties::from_iter(tags),
                ..default()
            },
        )
    });
    Tileset {
        image: own.rel_path.as_deref().map(image),
        tile: Vec2::splat(own.tile_grid_size),
        margin: own.padding,
        spacing: own.spacing,
        columns: Some(columns),
        details: details.collect(),
        ..default()
    }
}
