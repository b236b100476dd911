//! How a level from an editor plays: its walls, ladders, hazards, bodies and start.
//!
//! [`wall_layers`] chooses the layers, [`casting`] gives each tile and object a meaning, and
//! [`builder`] makes the terrain from their [`colliders`].

mod builder;
mod casting;
mod colliders;
mod joining;
mod routes;
mod start;
mod terrain;
#[cfg(test)]
mod tests;
mod wall_layers;

use std::path::{Path, PathBuf};

use super::roles::naming_conventions;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use self::builder::BuiltLevel;
use self::casting::Casting;
pub use self::casting::Feature;
use self::wall_layers::Solidity;
use super::map::{Map, MapOptions};
use super::tiled::bounds::Bounds;
use super::tiled::contents::{MapContents, TileCounts};
use super::tiled::linked_files::LinkedFiles;
use super::tiled::model::{Layer, LayerContent, TiledMap};
use super::tiled::objects::Object;
use super::tiled::tilesets::Tilesets;
use crate::files::error::{Cause, SceneError};
use crate::import::art::{Staging, TileArt};
use crate::import::level::error::MapError;
use crate::import::loader::Loader;
use crate::import::roles::Meaning;
use crate::import::roles::Role;
use crate::sim::terrain::{Cells, Start, TerrainShape};

/// What was understood of a level.
#[derive(Clone, Default)]
pub struct ImportReport {
    pub features: Vec<Feature>,
    /// Every name that a legend could give a meaning, in lower case.
    pub names: HashSet<String>,
    /// The cells that hold a wall, of any shape.
    pub wall_count: u32,
    pub looks_like_side_view: bool,
    pub is_infinite: bool,
    /// Of the object that marks the start, in cells.
    pub start_size: Vec2,
    pub levels: Option<Levels>,
}

/// The levels of an LDtk project.
#[derive(Clone)]
pub struct Levels {
    pub project: PathBuf,
    pub names: Vec<String>,
    pub chosen: usize,
}

/// A map with its linked files read.
pub struct Drawing<'a> {
    layers: &'a [Layer],
    /// These two have an entry for each layer.
    objects: &'a [Vec<Object>],
    used: Vec<TileCounts>,
    tilesets: &'a Tilesets,
    bounds: Bounds,
}

pub fn read(
    mut map: TiledMap,
    path: &Path,
    options: &MapOptions,
    loader: &mut Loader,
) -> Result<Map, SceneError> {
    let fail = |error: MapError| SceneError::new(path.display(), error);
    let mut bounds = Bounds::of(&map).map_err(fail)?;
    let mut links = LinkedFiles::new(path, !map.is_from_ldtk, loader);
    let MapContents {
        tilesets,
        objects,
        used,
    } = MapContents::read(&mut map, &mut links)?;
    for object in objects
        .iter()
        .flatten()
        .filter(|_| map.infinite && options.takes_in_objects)
    {
        match bounds.taking_in(object) {
            Some(wider) => bounds = wider,
            None => {
                links.warn("an object is too far from the tiles to be in the arena; move it nearer")
            }
        }
    }
    let drawing = Drawing {
        layers: &map.layers,
        objects: &objects,
        used,
        tilesets: &tilesets,
        bounds,
    };

    let candidates = || {
        map.layers
            .iter()
            .filter(|layer| layer.backdrop.is_none() && layer.content != LayerContent::OnlyArt)
            .map(|layer| layer.name.clone())
            .collect()
    };
    let ask = |error: MapError| SceneError {
        cause: Cause::UnknownWallLayers(candidates()),
        ..fail(error)
    };
    let solidities = wall_layers::choose(&drawing, options).map_err(ask)?;
    let casting = Casting::new(&options.legend, options.wall_layers.is_some());
    let BuiltLevel {
        features,
        names,
        terrain,
        spawns,
        starts,
        staging,
        stranded,
    } = builder::build(&drawing, casting, &solidities).map_err(fail)?;
    let is_chosen = options.wall_layers.is_some()
        || solidities
            .iter()
            .any(|solidity| *solidity != Solidity::Nothing);
    let is_settled = |feature: &Feature| feature.is_from_legend || feature.meaning.is_solid();
    if !is_chosen && !features.iter().any(is_settled) {
        return Err(ask(MapError::WhichWalls(candidates())));
    }

    for (layer, _) in map
        .layers
        .iter()
        .zip(&solidities)
        .filter(|(layer, own)| layer.backdrop.is_some() && **own != Solidity::Nothing)
    {
        links.warn(&format!(
            "the wall layer `{}` is an image, which makes no walls; draw them as tiles or shapes",
            layer.name
        ));
    }
    for name in stranded {
        links.warn(&format!(
            "`{name}` stands still; give it a `path` property that points to a line"
        ));
    }
    let start = start::strongest(starts, &drawing, &options.legend);
    let survey = ImportReport {
        looks_like_side_view: looks_like_side_view(
            &drawing,
            &features,
            &terrain.pieces,
            &terrain.walled,
        ),
        features: without_leftovers(features),
        names,
        wall_count: terrain.walled.wall_count(),
        is_infinite: map.infinite,
        start_size: start.map_or(Vec2::ZERO, |mark| mark.area.size() / bounds.tile),
        levels: None,
    };
    let first_in_front = first_in_front(&drawing, &staging, start.map(|mark| mark.layer));
    let staging = Staging {
        first_in_front,
        cells: terrain.cells.clone(),
        ..staging
    };
    Ok(Map {
        cells: terrain.cells,
        cell: bounds.tile,
        start: start.map(|mark| Start {
            position: bounds.place(mark.area.center()),
            heading: None,
        }),
        pieces: terrain.pieces,
        spawns,
        tiles: TileArt::new(map, (objects, staging), (tilesets, bounds), &mut links)?,
        report: Some(survey),
        remarks: Vec::new(),
    })
}

/// A layer that is listed as walls need not be listed again for the decoration in it.
fn without_leftovers(mut features: Vec<Feature>) -> Vec<Feature> {
    let is_leftover = |feature: &Feature| {
        feature.meaning == Meaning::FLOOR && feature.guess.is_none() && !feature.is_unexplained
    };
    let named: HashSet<String> = features
        .iter()
        .filter(|feature| !is_leftover(feature))
        .map(|feature| feature.name.clone())
        .collect();
    features.retain(|feature| !is_leftover(feature) || !named.contains(&feature.name));
    features
}

/// Bodies are drawn with the layer that has the start, but never behind the ground that they are on.
fn first_in_front(drawing: &Drawing, staging: &Staging, start: Option<usize>) -> usize {
    let layers = drawing.layers;
    let is_foreground = |index: &usize| {
        layers[*index]
            .names()
            .any(naming_conventions::is_foreground)
            && !staging.layers[*index].has_walls
    };
    let is_ground = |layer: &Layer| {
        layer.names().any(|name| {
            naming_conventions::is_scenery(name)
                || naming_conventions::has_word(name, "floor ground ladder")
        })
    };
    let has_tiles = |index: &usize| !drawing.used[*index].is_empty();
    let lowest = layers
        .iter()
        .rposition(is_ground)
        .max((0..layers.len()).find(has_tiles))
        .map_or(0, |index| index + 1);
    let named = (lowest..layers.len()).filter(is_foreground).find(|index| {
        staging.layers[*index..]
            .iter()
            .zip(&drawing.used[*index..])
            .all(|(own, used)| !own.has_walls || used.is_empty())
    });
    start
        .map_or(layers.len(), |index| (index + 1).max(lowest))
        .min(named.unwrap_or(usize::MAX))
}

fn looks_like_side_view(
    drawing: &Drawing,
    features: &[Feature],
    pieces: &[TerrainShape],
    walled: &Cells,
) -> bool {
    let needs_gravity = |feature: &Feature| {
        matches!(feature.role(), Some(Role::OneWay | Role::Ladder))
            || naming_conventions::has_stem(&feature.name, "platform slope spike")
    };
    let has_sky = drawing.layers.iter().any(|layer| {
        layer.look.parallax.x != 1.0
            || layer
                .backdrop
                .as_ref()
                .is_some_and(|(_, repeats)| *repeats == BVec2::new(true, false))
    });
    // From above, walls are as common in the north as in the south.
    let size = walled.size();
    let (low, high) = walled.walls().fold((0, 0), |(low, high), cell| {
        (
            low + u32::from(3 * cell.y < size.y),
            high + u32::from(3 * (size.y - 1 - cell.y) < size.y),
        )
    });
    let has_floor = low >= size.x.max(8) && low > 3 * high;
    features.iter().any(needs_gravity)
        || has_sky
        || has_floor
        || pieces
            .iter()
            .filter_map(TerrainShape::as_wall)
            .any(|wall| wall.path.is_some())
}
