//! LDtk projects. One level is put in the terms of a Tiled map, and read as that from there on.

mod schema;
mod tile_ids;

use std::path::Path;

use bevy::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::Value;

use self::schema::{LdtkEntity, LdtkLayer, LdtkLevel, LdtkProject, LdtkTile};
use self::tile_ids::TileIds;
use super::error::MapError;
use super::gameplay::{Levels, customs};
use super::tiled::data::{Data, Unpacker};
use super::tiled::model::{self, Layer, LayerContent, Look, PlacedTile, TiledMap, WrittenObject};
use super::tiled::properties::PropertyValue;
use crate::scene::error::{Cause, SceneError};
use crate::scene::files;
use crate::scene::loader::Loader;
use crate::sim::params::suggest::{UnknownName, is_same_word};

/// Early versions of LDtk named their projects `.json`.
pub fn is_project(text: &str, path: &Path) -> bool {
    files::has_extension(path, &["ldtk"])
        || files::has_extension(path, &["json"])
            && text.contains("\"jsonVersion\"")
            && text.contains("\"defs\"")
}

fn from_json<T: DeserializeOwned>(text: &str, path: &Path) -> Result<T, SceneError> {
    serde_json::from_str(text).map_err(|error| SceneError::from_json(path.display(), &error, "LDtk"))
}

/// The level of this name, or else the one with the start, or else the first.
pub fn parse(
    text: &str,
    path: &Path,
    name: Option<&str>,
    loader: &mut Loader,
) -> Result<(TiledMap, Levels), SceneError> {
    let fail = |error: MapError| SceneError::new(path.display(), error);
    let mut project: LdtkProject = from_json(text, path)?;
    let mut levels: Vec<LdtkLevel> =
        project.levels.drain(..).chain(project.worlds.drain(..).flat_map(|world| world.levels)).collect();
    let names: Vec<String> = levels.iter().map(|level| level.identifier.clone()).collect();
    let external = |level: &LdtkLevel| {
        Some(loader.files.locate(&files::folder_of(path), level.external_rel_path.as_ref()?))
    };
    let files: Vec<_> = levels.iter().map(external).collect();
    loader.sources.extend(files.iter().flatten().cloned());
    let complete = |level: &mut LdtkLevel, place: usize| {
        if let (None, Some(file)) = (&level.layer_instances, &files[place]) {
            *level = from_json(&loader.files.read_text(file)?.0, file)?;
        }
        Ok::<(), SceneError>(())
    };

    let chosen = match name {
        Some(name) => {
            let found = names
                .iter()
                .position(|own| own == name)
                .or(names.iter().position(|own| is_same_word(own, name)));
            let unknown = || fail(UnknownName::new("level", name, names.iter().map(String::as_str)).into());
            found.ok_or_else(|| SceneError { cause: Cause::UnknownLevel, ..unknown() })?
        }
        // A level whose file is missing is only a mistake once it is wanted.
        None => levels
            .iter_mut()
            .enumerate()
            .position(|(place, level)| complete(level, place).is_ok() && has_start(level))
            .unwrap_or(0),
    };
    let level = levels.get_mut(chosen).ok_or_else(|| fail(MapError::NoLevels))?;
    complete(level, chosen)?;
    Ok((as_tiled(&project, level).map_err(fail)?, Levels { project: path.to_owned(), names, chosen }))
}

fn has_start(level: &LdtkLevel) -> bool {
    let mut entities = level.layer_instances.iter().flatten().flat_map(|layer| &layer.entity_instances);
    entities.any(|entity| customs::start_rank(&entity.identifier).is_some())
}

fn as_tiled(project: &LdtkProject, level: &mut LdtkLevel) -> Result<TiledMap, MapError> {
    let layers =
        level.layer_instances.take().ok_or_else(|| MapError::EmptyLevel(level.identifier.clone()))?;
    let int_grids: Vec<&LdtkLayer> = layers.iter().filter(|layer| layer.layer_type == "IntGrid").collect();
    let of_walls =
        int_grids.iter().find(|layer| customs::sounds_solid(&layer.identifier)).or(int_grids.first());
    let cell = of_walls.map(|layer| f64::from(layer.grid_size)).or(project.default_grid_size).unwrap_or(16.0);
    let has_int_grid = !int_grids.is_empty();

    let mut map = TiledMap::new(
        "orthogonal",
        [level.px_wid, level.px_hei].map(|side| (side / cell).ceil()),
        [cell; 2],
        false,
    )?;
    map.background = model::color(level.bg_color.as_deref())?;
    map.parallax_origin = Vec2::new(level.px_wid as f32, level.px_hei as f32) / 2.0;
    let (mut ids, mut unpacker) = (TileIds::new(&project.defs), Unpacker::default());
    map.layers.extend(background(level, &mut ids)?);
    for own in layers.into_iter().rev() {
        let definition = project.defs.layers.iter().find(|definition| definition.uid == own.layer_def_uid);
        let parallax = 1.0
            - definition.map_or(Vec2::ZERO, |definition| {
                Vec2::new(definition.parallax_factor_x, definition.parallax_factor_y)
            });
        let offset = Vec2::new(own.offset_x, own.offset_y);
        let look = Look {
            parallax,
            ..Look::new(own.visible.unwrap_or(true), own.opacity.unwrap_or(1.0), None, offset)
        };
        let blank = Layer {
            name: own.identifier.clone(),
            look,
            grid: Some(Vec2::splat(own.grid_size.clamp(1.0, 8192.0))),
            is_in_file_order: true,
            ..default()
        };
        let mut placed = |tiles: &[LdtkTile]| -> Result<Vec<PlacedTile>, MapError> {
            let place = |tile: &LdtkTile| {
                let at = |(id, size): (u32, f32)| PlacedTile {
                    foot: offset + Vec2::from(tile.px) + Vec2::Y * size,
                    id,
                    opacity: tile.a.unwrap_or(1.0).clamp(0.0, 1.0),
                };
                Ok(ids.of_tile(own.tileset, tile)?.map(at))
            };
            tiles.iter().map(place).filter_map(Result::transpose).collect()
        };
        let (auto_tiles, loose_tiles) = (placed(&own.auto_layer_tiles)?, placed(&own.grid_tiles)?);
        match own.layer_type.as_str() {
            "IntGrid" => {
                let mut values = own.int_grid_csv;
                ids.number_values(&own.identifier, definition, &mut values)?;
                let chunk = unpacker.chunk([0.0, 0.0, own.columns, own.rows], Data::Ids(values));
                let chunks = vec![chunk.map_err(|error| MapError::InLayer(own.identifier, error.into()))?];
                map.layers.push(Layer {
                    chunks,
                    has_tiles: true,
                    content: LayerContent::OnlyValues,
                    ..blank.clone()
                });
            }
            "Tiles" => map.layers.push(Layer { loose_tiles, has_tiles: !has_int_grid, ..blank.clone() }),
            "Entities" => {
                let objects =
                    own.entity_instances.iter().map(|entity| object(entity, own.grid_size, &mut ids));
                map.layers.push(Layer { objects: objects.collect::<Result<_, _>>()?, ..blank.clone() });
            }
            _ => {}
        }
        if !auto_tiles.is_empty() {
            map.layers.push(Layer { loose_tiles: auto_tiles, content: LayerContent::OnlyArt, ..blank });
        }
    }
    map.tilesets = ids.tilesets;
    Ok(map)
}

fn background(level: &LdtkLevel, ids: &mut TileIds) -> Result<Option<Layer>, MapError> {
    let Some((path, placed)) = level.bg_rel_path.as_ref().zip(level.bg_pos.as_ref()) else { return Ok(None) };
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

fn object(entity: &LdtkEntity, grid: f32, ids: &mut TileIds) -> Result<WrittenObject, MapError> {
    let offset = |point: &Value| {
        let cell = Vec2::new(point["cx"].as_f64()? as f32, point["cy"].as_f64()? as f32);
        Some((cell - Vec2::from(entity.grid)) * grid)
    };
    let value = |json: &Value| match json {
        Value::Array(points) => PropertyValue::Offsets(points.iter().filter_map(offset).collect()),
        Value::Object(_) => PropertyValue::Offsets(offset(json).into_iter().collect()),
        plain => PropertyValue::of_json(plain),
    };
    let fields = entity
        .field_instances
        .iter()
        .filter(|field| !field.value.is_null())
        .map(|field| (field.identifier.clone(), value(&field.value)));
    // LDtk's own icons have no file, and are not drawn.
    let picture = entity
        .tile
        .as_ref()
        .and_then(|tile| Some((ids.path_of(tile.tileset_uid)?, [tile.x, tile.y, tile.w, tile.h])));
    Ok(WrittenObject {
        class: Some(entity.identifier.clone()),
        at: Vec2::from(entity.px) - Vec2::from(entity.pivot) * Vec2::new(entity.width, entity.height),
        width: Some(entity.width),
        height: Some(entity.height),
        tile: picture.map(|(path, cutout)| ids.of_cutout(path, cutout, true)).transpose()?,
        properties: entity
            .tags
            .iter()
            .map(|tag| (tag.clone(), PropertyValue::truth()))
            .chain(fields)
            .collect(),
        ..default()
    })
}
