//! LDtk projects. One level is put in the terms of a Tiled map, and read as that from there on.

mod entities;
mod schema;
mod tile_ids;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use serde::de::DeserializeOwned;

use self::entities::LevelEntities;
use self::schema::{LdtkLayer, LdtkLevel, LdtkProject, LdtkTile};
use self::tile_ids::TileIds;
use super::gameplay::Levels;
use super::tiled::data::{self, Data};
use super::tiled::model::{self, Layer, LayerContent, Look, PlacedTile, TiledMap, WrittenObject};
use crate::files;
use crate::files::error::{Cause, SceneError};
use crate::import::budget::ReadBudget;
use crate::import::level::error::MapError;
use crate::import::loader::{FileRole, Loader};
use crate::import::roles::naming_conventions;
use crate::sim::params::suggest::{UnknownName, is_same_word};

/// Of the largest thing that one object of the JSON is read into.
const OBJECT_BYTES: u64 = 512;

/// Early versions of LDtk named their projects `.json`.
pub fn is_project(text: &str, path: &Path) -> bool {
    files::has_extension(path, &["ldtk"])
        || files::has_extension(path, &["json"])
            && text.contains("\"jsonVersion\"")
            && text.contains("\"defs\"")
}

fn from_json<T: DeserializeOwned>(
    text: &str,
    path: &Path,
    budget: &ReadBudget,
) -> Result<T, SceneError> {
    budget
        .spend_on_json(text, OBJECT_BYTES)
        .map_err(|over| over.in_file(path))?;
    serde_json::from_str(text)
        .map_err(|error| SceneError::from_json(path.display(), &error, "LDtk"))
}

/// The level of this name, or else the one with the start, or else the first.
pub fn parse(
    text: &str,
    path: &Path,
    name: Option<&str>,
    loader: &mut Loader,
) -> Result<(TiledMap, Levels), SceneError> {
    let fail = |error: MapError| error.in_file(path);
    let folder = files::folder_of(path);
    let mut project: LdtkProject = from_json(text, path, &loader.budget)?;
    let mut levels: Vec<LdtkLevel> = project
        .levels
        .drain(..)
        .chain(project.worlds.drain(..).flat_map(|world| world.levels))
        .collect();
    let names: Vec<String> = levels
        .iter()
        .map(|level| level.identifier.clone())
        .collect();
    for written in levels
        .iter()
        .filter_map(|level| level.external_rel_path.as_ref())
    {
        loader.note_unread(&folder, written)?;
    }

    let chosen = match name {
        Some(name) => {
            let found = names
                .iter()
                .position(|own| own == name)
                .or(names.iter().position(|own| is_same_word(own, name)));
            let unknown =
                || fail(UnknownName::new("level", name, names.iter().map(String::as_str)).into());
            found.ok_or_else(|| SceneError {
                cause: Cause::UnknownLevel,
                ..unknown()
            })?
        }
        None => level_with_start(&levels, &folder, loader)?.unwrap_or(0),
    };
    let level = levels
        .get_mut(chosen)
        .ok_or_else(|| fail(MapError::NoLevels))?;
    if let Some(file) = own_file(level, &folder, loader) {
        *level = from_json(&loader.read_text(&file)?, &file, &loader.budget)?;
        loader.mark_used(&file, FileRole::Linking);
    }
    let map = as_tiled(&project, level, &loader.budget).map_err(fail)?;
    Ok((
        map,
        Levels {
            project: path.to_owned(),
            names,
            chosen,
        },
    ))
}

fn own_file(level: &LdtkLevel, folder: &Path, loader: &mut Loader) -> Option<PathBuf> {
    let written = level
        .external_rel_path
        .as_ref()
        .filter(|_| level.layer_instances.is_none())?;
    Some(loader.locate(folder, written))
}

fn level_with_start(
    levels: &[LdtkLevel],
    folder: &Path,
    loader: &mut Loader,
) -> Result<Option<usize>, SceneError> {
    for (place, level) in levels.iter().enumerate() {
        let is_it = match own_file(level, folder, loader) {
            None => has_start(level),
            // A level whose file is missing or damaged is only a mistake once it is wanted.
            Some(file) if !loader.files.is_file(&file) => false,
            // Each is dropped again, so it has a budget of its own for its values.
            Some(file) => {
                match loader
                    .read_text(&file)
                    .and_then(|text| from_json(&text, &file, &default()))
                {
                    Err(error) if error.cause == Cause::OverReadBudget => return Err(error),
                    read => read.is_ok_and(|level| has_start(&level)),
                }
            }
        };
        if is_it {
            return Ok(Some(place));
        }
    }
    Ok(None)
}

fn has_start(level: &LdtkLevel) -> bool {
    let mut entities = level
        .layer_instances
        .iter()
        .flatten()
        .flat_map(|layer| &layer.entity_instances);
    entities.any(|entity| naming_conventions::start_rank(&entity.identifier).is_some())
}

fn as_tiled(
    project: &LdtkProject,
    level: &mut LdtkLevel,
    budget: &ReadBudget,
) -> Result<TiledMap, MapError> {
    let layers = level
        .layer_instances
        .take()
        .ok_or_else(|| MapError::EmptyLevel(level.identifier.clone()))?;
    let int_grids: Vec<&LdtkLayer> = layers
        .iter()
        .filter(|layer| layer.layer_type == "IntGrid")
        .collect();
    let of_walls = int_grids
        .iter()
        .find(|layer| naming_conventions::sounds_solid(&layer.identifier))
        .or(int_grids.first());
    let cell = of_walls
        .map(|layer| f64::from(layer.grid_size))
        .or(project.default_grid_size)
        .unwrap_or(16.0);
    let has_int_grid = !int_grids.is_empty();

    let mut map = TiledMap::new(
        "orthogonal",
        [level.px_wid, level.px_hei].map(|side| (side / cell).ceil()),
        [cell; 2],
        false,
    )?;
    map.background = model::color(level.bg_color.as_deref())?;
    map.parallax_origin = Vec2::new(level.px_wid as f32, level.px_hei as f32) / 2.0;
    map.is_from_ldtk = true;
    let mut ids = TileIds::new(&project.defs, budget);
    let entities = LevelEntities::new(&layers, &project.defs);
    let definitions: HashMap<_, _> = project
        .defs
        .layers
        .iter()
        .map(|own| (own.uid, own))
        .collect();
    map.layers.extend(background(level, &mut ids)?);
    for own in layers.iter().rev() {
        let definition = definitions.get(&own.layer_def_uid).copied();
        let parallax = 1.0
            - definition.map_or(Vec2::ZERO, |definition| {
                Vec2::new(definition.parallax_factor_x, definition.parallax_factor_y)
            });
        let offset = Vec2::new(own.offset_x, own.offset_y);
        let look = Look {
            parallax,
            ..Look::new(
                own.visible.unwrap_or(true),
                own.opacity.unwrap_or(1.0),
                None,
                offset,
            )
        };
        let blank = Layer {
            name: own.identifier.clone(),
            look,
            grid: Some(Vec2::splat(own.grid_size.clamp(1.0, 8192.0))),
            is_in_file_order: true,
            ..default()
        };
        blank.spend_from(budget)?;
        let pivot = definition.map_or(Vec2::ZERO, |own| {
            Vec2::new(own.tile_pivot_x, own.tile_pivot_y)
        });
        let auto_tiles = place_tiles(&own.auto_layer_tiles, own, Vec2::ZERO, &mut ids)?;
        let loose_tiles = place_tiles(&own.grid_tiles, own, pivot, &mut ids)?;
        match own.layer_type.as_str() {
            "IntGrid" => {
                let mut values = own.int_grid_csv.clone();
                ids.number_values(&own.identifier, definition, &mut values)?;
                let chunk =
                    data::unpack([0.0, 0.0, own.columns, own.rows], Data::Ids(values), budget);
                let chunks =
                    vec![chunk.map_err(|error| {
                        MapError::InLayer(own.identifier.clone(), error.into())
                    })?];
                map.layers.push(Layer {
                    chunks,
                    has_tiles: true,
                    content: LayerContent::OnlyValues,
                    ..blank.clone()
                });
            }
            "Tiles" => map.layers.push(Layer {
                loose_tiles,
                has_tiles: !has_int_grid,
                ..blank.clone()
            }),
            "Entities" => {
                let objects = own
                    .entity_instances
                    .iter()
                    .map(|entity| entities.object(entity, own.grid_size, &mut ids));
                map.layers.push(Layer {
                    objects: objects.collect::<Result<_, _>>()?,
                    ..blank.clone()
                });
            }
            _ => {}
        }
        if !auto_tiles.is_empty() {
            map.layers.push(Layer {
                loose_tiles: auto_tiles,
                content: LayerContent::OnlyArt,
                ..blank
            });
        }
    }
    map.tilesets = ids.tilesets;
    Ok(map)
}

fn place_tiles(
    tiles: &[LdtkTile],
    layer: &LdtkLayer,
    pivot: Vec2,
    ids: &mut TileIds,
) -> Result<Vec<PlacedTile>, MapError> {
    let Some(uid) = layer.tileset.filter(|_| !tiles.is_empty()) else {
        return Ok(Vec::new());
    };
    let Some(numbering) = ids.of_tileset(uid, layer.grid_size, pivot)? else {
        return Ok(Vec::new());
    };
    let to_foot = Vec2::new(layer.offset_x, layer.offset_y + layer.grid_size);
    let place = |tile: &LdtkTile| PlacedTile {
        foot: Vec2::from(tile.px) + to_foot,
        id: numbering.id_of(tile),
        opacity: tile.a.unwrap_or(1.0).clamp(0.0, 1.0),
    };
    Ok(tiles.iter().map(place).collect())
}

fn background(level: &LdtkLevel, ids: &mut TileIds) -> Result<Option<Layer>, MapError> {
    let Some((path, placed)) = level.bg_rel_path.as_ref().zip(level.bg_pos.as_ref()) else {
        return Ok(None);
    };
    let picture = WrittenObject {
        at: placed.top_left_px.into(),
        width: Some(placed.crop_rect[2] * placed.scale[0]),
        height: Some(placed.crop_rect[3] * placed.scale[1]),
        tile: Some(ids.of_cutout(path, placed.crop_rect, false)?),
        ..default()
    };
    Ok(Some(Layer {
        name: "Background".to_owned(),
        objects: vec![picture],
        content: LayerContent::OnlyArt,
        ..default()
    }))
}
