//! How a level plays: its walls, ladders, hazards, bodies and start. Nothing here knows a format.
//!
//! [`wall_layers`] chooses the layers, [`role_resolver`] gives each tile and object a meaning, and
//! [`builder`] makes the terrain from their [`colliders`].

mod builder;
mod colliders;
mod joining;
mod map;
mod pictured;
mod report;
mod role_resolver;
mod routes;
mod start;
mod terrain;
#[cfg(test)]
mod tests;
mod wall_layers;

use bevy::prelude::*;

use self::builder::LevelBuilder;
pub use self::map::{Map, MapOptions, MapSpawn};
pub use self::report::{Feature, ImportReport};
use self::wall_layers::Solidity;
use super::art::{LayerPlan, TileArt};
pub use super::level::Levels;
use super::level::{Layer, Level, LinkedFiles, MapError};
use super::roles::naming_conventions::{has_word, is_foreground, is_scenery};
use crate::files::error::{Cause, SceneError};
use crate::sim::terrain::Start;

pub fn build(
    mut level: Level,
    options: &MapOptions,
    links: &mut LinkedFiles,
) -> Result<Map, SceneError> {
    if level.is_infinite && options.takes_in_objects {
        take_in_objects(&mut level, links);
    }
    let path = links.path;
    let bounds = level.bounds;
    let layers = &level.layers;
    let candidates = layers
        .iter()
        .filter(|layer| wall_layers::is_candidate(layer));
    let candidates: Vec<String> = candidates.map(|layer| layer.name.clone()).collect();
    let ask_for_walls = |error: MapError| {
        let cause = Cause::UnknownWallLayers(candidates.clone());
        error.in_file(path).with_cause(cause)
    };

    let solidities = wall_layers::choose(layers, options).map_err(ask_for_walls)?;
    let built = LevelBuilder::build(&level, &solidities, options);
    let LevelBuilder {
        resolver,
        terrain,
        spawns,
        starts,
        mut art,
        unmoving_platforms,
        ..
    } = built.map_err(|error| error.in_file(path))?;
    let features = resolver.features;
    let has_wall_layers =
        options.wall_layers.is_some() || solidities.iter().any(|own| *own != Solidity::Nothing);
    let is_settled = |feature: &Feature| feature.is_from_legend || feature.meaning.is_solid();
    if !has_wall_layers && !features.iter().any(is_settled) {
        return Err(ask_for_walls(MapError::WhichWalls(candidates.clone())));
    }

    for (layer, solidity) in layers.iter().zip(solidities) {
        if layer.backdrop.is_some() && solidity != Solidity::Nothing {
            links.warn(&format!(
                "the wall layer `{}` is an image, which makes no walls; draw them as tiles or \
                 shapes",
                layer.name
            ));
        }
    }
    for name in unmoving_platforms {
        links.warn(&format!(
            "`{name}` stands still; give it a `path` property that points to a line"
        ));
    }
    let start = start::strongest(starts, layers, bounds.cell, &options.legend);
    art.first_in_front = first_in_front(layers, &art.layers, start.map(|mark| mark.layer));
    let report = ImportReport {
        looks_like_side_view: report::looks_like_side_view(layers, &features, &terrain),
        features: report::without_repeated_names(features),
        names: resolver.names_seen,
        wall_count: terrain.walled.wall_count(),
        is_infinite: level.is_infinite,
        start_size: start.map_or(Vec2::ZERO, |mark| mark.area.size() / bounds.cell),
        levels: level.levels.take(),
    };
    Ok(Map {
        cells: terrain.cells,
        cell: bounds.cell,
        start: start.map(|mark| Start {
            position: bounds.to_cells(mark.area.center()),
            heading: None,
        }),
        shapes: terrain.shapes,
        spawns,
        tiles: TileArt::new(level, art, links),
        report: Some(report),
        remarks: Vec::new(),
    })
}

fn take_in_objects(level: &mut Level, links: &mut LinkedFiles) {
    const TOO_FAR: &str = "an object is too far from the tiles to be in the arena; move it nearer";
    for object in level.layers.iter().flat_map(|layer| &layer.objects) {
        match level.bounds.including(object.shape.extent()) {
            Ok(wider) => level.bounds = wider,
            Err(_) => links.warn(TOO_FAR),
        }
    }
}

/// The index of the lowest layer that is drawn in front of the bodies. Bodies go with the layer
/// that has the start, or behind a foreground, but never behind the ground that they are on.
fn first_in_front(layers: &[Layer], plans: &[LayerPlan], start_layer: Option<usize>) -> usize {
    let is_ground = |name: &str| is_scenery(name) || has_word(name, "floor ground ladder");
    let has_tiles = |index: &usize| !layers[*index].palette.is_empty();
    let last_ground = layers
        .iter()
        .rposition(|layer| layer.names().any(is_ground));
    let first_tiles = (0..layers.len()).find(has_tiles);
    let last_wall_tiles =
        (0..layers.len()).rfind(|index| has_tiles(index) && plans[*index].has_walls);
    let above = |index: Option<usize>| index.map_or(0, |index| index + 1);

    let lowest = above(last_ground.max(first_tiles));
    let foreground = (lowest.max(above(last_wall_tiles))..layers.len())
        .find(|index| layers[*index].names().any(is_foreground) && !plans[*index].has_walls);
    let by_start = start_layer.map_or(layers.len(), |index| lowest.max(index + 1));
    by_start.min(foreground.unwrap_or(usize::MAX))
}
