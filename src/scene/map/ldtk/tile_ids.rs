//! Numbers a project's tiles, values and pictures as one run of Tiled's global ids.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::schema::{LdtkDefinitions, LdtkLayerDef, LdtkTile, LdtkTileset};
use crate::scene::map::error::MapError;
use crate::scene::map::tiled::model::{Image, TILE_ID, TileDetails, Tileset};
use crate::scene::map::tiled::placement::{HORIZONTAL, VERTICAL};
use crate::scene::map::tiled::properties::{Properties, PropertyValue};

pub struct TileIds<'a> {
    definitions: BTreeMap<i64, &'a LdtkTileset>,
    pub tilesets: Vec<Tileset>,
    /// Places in `tilesets`, by uid. Only those that the level uses are there, so only their pictures are read.
    places: BTreeMap<i64, usize>,
    next: u32,
}

fn image(path: &str) -> Image {
    Image { source: Some(path.to_owned()), size: Vec2::ZERO, transparent: None }
}

impl<'a> TileIds<'a> {
    pub fn new(definitions: &'a LdtkDefinitions) -> Self {
        let definitions = definitions.tilesets.iter().map(|tileset| (tileset.uid, tileset)).collect();
        Self { definitions, tilesets: Vec::new(), places: BTreeMap::new(), next: 1 }
    }

    /// Returns its first id.
    fn add(&mut self, tileset: Tileset, count: u32) -> Result<u32, MapError> {
        let first_id = self.next;
        self.next = first_id
            .checked_add(count.max(1))
            .filter(|next| *next <= TILE_ID)
            .ok_or(MapError::TooManyTileIds)?;
        self.tilesets.push(Tileset { first_id, ..tileset });
        Ok(first_id)
    }

    /// The tile's id, and its size.
    pub fn of_tile(&mut self, uid: Option<i64>, tile: &LdtkTile) -> Result<Option<(u32, f32)>, MapError> {
        let Some(own) = uid.and_then(|uid| self.definitions.get(&uid).copied()) else { return Ok(None) };
        let pitch = (own.tile_grid_size + own.spacing).max(1.0);
        let count = ((Vec2::new(own.px_wid, own.px_hei) - 2.0 * own.padding) / pitch)
            .ceil()
            .as_uvec2()
            .max(UVec2::ONE);
        if !self.places.contains_key(&own.uid) {
            self.places.insert(own.uid, self.tilesets.len());
            self.add(tileset(own, count.x), count.x.saturating_mul(count.y))?;
        }
        let place = ((Vec2::from(tile.src) - own.padding) / pitch).round().as_uvec2().min(count - 1);
        let flags = if tile.f & 1 != 0 { HORIZONTAL } else { 0 } | if tile.f & 2 != 0 { VERTICAL } else { 0 };
        let id = self.tilesets[self.places[&own.uid]].first_id + place.y * count.x + place.x;
        Ok(Some((id | flags, own.tile_grid_size)))
    }

    /// Turns an IntGrid's values into ids. A value's name is its tile's class, and its group a property.
    pub fn number_values(
        &mut self,
        layer: &str,
        definition: Option<&LdtkLayerDef>,
        values: &mut [u32],
    ) -> Result<(), MapError> {
        let highest = values.iter().copied().max().unwrap_or(0);
        let group = |uid: i64| {
            let found = definition?.int_grid_values_groups.iter().find(|group| group.uid == uid)?;
            Some((found.identifier.clone()?, PropertyValue::truth()))
        };
        let defined = definition.into_iter().flat_map(|definition| &definition.int_grid_values).zip(1..);
        let details = defined.map(|(value, place)| {
            let number = value.value.unwrap_or(place);
            let class = value.identifier.clone().unwrap_or_else(|| format!("{layer} {number}"));
            (
                number,
                TileDetails { class, properties: group(value.group_uid).into_iter().collect(), ..default() },
            )
        });
        let first =
            self.add(Tileset { details: details.collect(), ..default() }, highest.saturating_add(1))?;
        values.iter_mut().filter(|value| **value != 0).for_each(|value| *value += first);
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
        let details = TileDetails {
            image: Some(image(path)),
            corner: Vec2::new(x, y),
            size: Vec2::new(width, height),
            ..default()
        };
        self.add(
            Tileset { anchor: Some(Vec2::ZERO), keeps_aspect, details: [(0, details)].into(), ..default() },
            1,
        )
    }
}

/// An enum's tag on a tile is a property that is on.
fn tileset(own: &LdtkTileset, columns: u32) -> Tileset {
    let mut tags: BTreeMap<u32, Vec<(String, PropertyValue)>> = BTreeMap::new();
    for tag in &own.enum_tags {
        tag.tile_ids.iter().for_each(|id| {
            tags.entry(*id).or_default().push((tag.enum_value_id.clone(), PropertyValue::truth()))
        });
    }
    let details = tags
        .into_iter()
        .map(|(id, tags)| (id, TileDetails { properties: Properties::from_iter(tags), ..default() }));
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
