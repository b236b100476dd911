//! Makes a [`Level`] of one of a project's levels.

use std::collections::HashMap;

use bevy::math::I64Vec2;
use bevy::prelude::*;

use super::entities::Entities;
use super::schema::{LdtkLayer, LdtkLayerDef, LdtkLevel, LdtkProject};
use super::tiles::TileReader;
use crate::files::error::SceneError;
use crate::import::level::{
    Bounds, Chunk, Layer, LayerContent, Level, LinkedFiles, Look, MapError, Object, OptionalColor,
    check_cell, check_size,
};
use crate::import::roles::naming_conventions;

pub fn read(
    project: &LdtkProject,
    source: &LdtkLevel,
    links: &mut LinkedFiles,
) -> Result<Level, SceneError> {
    let path = links.path;
    let Some(instances) = &source.layer_instances else {
        let name = &source.identifier;
        let message =
            format!("the level `{name}` has no layers in it; save the project again from LDtk");
        return Err(SceneError::new(path.display(), message));
    };
    let mut level = empty_level(project, source, instances).map_err(|error| error.in_file(path))?;
    let mut tiles = TileReader::new(&project.defs, links);
    if let Some((path, placed)) = source.bg_rel_path.as_ref().zip(source.bg_pos.as_ref()) {
        let [_, _, width, height] = placed.crop_rect;
        let size = Vec2::new(width, height) * Vec2::from(placed.scale);
        let tile = tiles.cutout(path, placed.crop_rect, true)?;
        let picture = Object::upright(placed.top_left_px.into(), size, Some(tile));
        level.layers.push(Layer {
            name: "Background".to_owned(),
            content: LayerContent::OnlyArt,
            cell: level.bounds.cell,
            objects: vec![picture],
            ..default()
        });
    }

    let entities = Entities::new(instances, &project.defs);
    let definitions = project.defs.layers.iter().map(|own| (own.uid, own));
    let definitions: HashMap<i64, &LdtkLayerDef> = definitions.collect();
    let undefined = LdtkLayerDef::default();
    let has_int_grid = instances.iter().any(LdtkLayer::is_int_grid);
    for source in instances.iter().rev() {
        let definition = *definitions
            .get(&source.layer_def_uid)
            .unwrap_or(&&undefined);
        let mut layer = empty_layer(source, definition);
        tiles.links.with_budget(|budget| layer.spend_from(budget))?;
        match source.layer_type.as_str() {
            "IntGrid" => {
                layer.is_tile_layer = true;
                layer.content = LayerContent::OnlyValues;
                layer.chunks.push(int_grid(source, tiles.links)?);
                tiles.name_values(&mut layer, definition)?;
                level.layers.push(layer);
            }
            "Tiles" => {
                layer.is_tile_layer = !has_int_grid;
                let pivot = Vec2::new(definition.tile_pivot_x, definition.tile_pivot_y);
                tiles.place(&mut layer, &source.grid_tiles, source.tileset, pivot)?;
                level.layers.push(layer);
            }
            "Entities" => {
                for entity in &source.entity_instances {
                    let object = entities.object(entity, &layer, &mut tiles)?;
                    tiles
                        .links
                        .with_budget(|budget| layer.add_object(object, budget))?;
                }
                level.layers.push(layer);
            }
            _ => {}
        }
        // The tiles that rules have painted only illustrate an IntGrid's values.
        let mut art = empty_layer(source, definition);
        art.content = LayerContent::OnlyArt;
        tiles.place(
            &mut art,
            &source.auto_layer_tiles,
            source.tileset,
            Vec2::ZERO,
        )?;
        if !art.loose_tiles.is_empty() {
            level.layers.push(art);
        }
    }
    level.pictures = links.pictures();
    Ok(level)
}

/// Layers may differ in their grids. The level takes that of the IntGrid which holds the walls.
fn empty_level(
    project: &LdtkProject,
    source: &LdtkLevel,
    layers: &[LdtkLayer],
) -> Result<Level, MapError> {
    let int_grids = || layers.iter().filter(|layer| layer.is_int_grid());
    let walls = int_grids().find(|layer| naming_conventions::sounds_solid(&layer.identifier));
    let side = match walls.or(int_grids().next()) {
        Some(layer) => layer.grid_size.into(),
        None => project.default_grid_size.unwrap_or(16.0),
    };
    let cell = check_cell(side, side)?;
    let cells_in = |pixels: f64| (pixels / side).ceil() as u64;
    let size = check_size(cells_in(source.px_wid), cells_in(source.px_hei))?;
    Ok(Level {
        bounds: Bounds::between(I64Vec2::ZERO, size.as_i64vec2(), cell)?,
        background: OptionalColor::try_from(source.bg_color.clone())?.0,
        parallax_origin: Vec2::new(source.px_wid as f32, source.px_hei as f32) / 2.0,
        ..default()
    })
}

fn empty_layer(source: &LdtkLayer, definition: &LdtkLayerDef) -> Layer {
    let look = Look {
        offset: Vec2::new(source.offset_x, source.offset_y),
        parallax: 1.0 - Vec2::new(definition.parallax_factor_x, definition.parallax_factor_y),
        ..default()
    };
    Layer {
        name: source.identifier.clone(),
        look: match source.visible {
            Some(false) => look.faded(0.0),
            _ => look.faded(source.opacity.unwrap_or(1.0)),
        },
        cell: Vec2::splat(source.grid_size.clamp(1.0, 8192.0)),
        draws_in_list_order: true,
        ..default()
    }
}

fn int_grid(source: &LdtkLayer, links: &LinkedFiles) -> Result<Chunk, SceneError> {
    let size = Chunk::reserve(source.columns, source.rows, &links.loader.budget);
    let chunk = size.and_then(|size| Chunk::new(IVec2::ZERO, size, source.int_grid_csv.clone()));
    chunk.map_err(|error| {
        let message = format!("layer `{}`: {error}", source.identifier);
        SceneError::new(links.path.display(), message)
    })
}
