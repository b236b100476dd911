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
pub mod wall_layers;
mod wiring;

use std::sync::Arc;

use bevy::prelude::*;

use self::builder::LevelBuilder;
pub use self::joining::merge;
pub use self::map::{Map, MapOptions, MapSpawn};
pub use self::report::{Feature, ImportReport, Member};
use self::wall_layers::Solidity;
use super::art::{LayerPlan, TileArt};
use super::level::{Layer, Level, MapError};
use super::roles::naming_conventions::{has_word, is_foreground, is_scenery};
use crate::sim::terrain::Start;

/// The map's `warnings` do not name its file yet.
pub fn build(level: &Arc<Level>, options: &MapOptions) -> Result<Map, MapError> {
    let bounds = level.bounds;
    let layers = &level.layers;
    let options = &MapOptions {
        legend: options.legend_for(bounds.cell.x),
        ..options.clone()
    };
    let solidities = wall_layers::choose(level, options);
    let LevelBuilder {
        resolver,
        terrain,
        spawns,
        starts,
        mut art,
        unmoving_platforms,
        ..
    } = LevelBuilder::build(level, &solidities, options)?;

    let features = resolver.features;
    let has_wall_layers =
        options.wall_layers.is_some() || solidities.iter().any(|own| *own != Solidity::Nothing);
    let lacks_walls =
        !has_wall_layers && !features.iter().any(|feature| feature.meaning.is_solid());
    let mut warnings = Vec::new();
    for (layer, solidity) in layers.iter().zip(solidities) {
        if layer.backdrop.is_some() && solidity != Solidity::Nothing {
            warnings.push(format!(
                "the wall layer `{}` is an image, which makes no walls; draw them as tiles or \
                 shapes",
                layer.name
            ));
        }
    }
    for name in unmoving_platforms {
        warnings.push(format!(
            "`{name}` stands still; give it a `path`, in the map or in the legend"
        ));
    }

    let start = start::strongest(starts, layers, bounds.cell, &options.legend);
    art.first_in_front = first_in_front(layers, &art.layers, start.map(|mark| mark.layer));
    let report = ImportReport {
        level: level.clone(),
        features: report::without_repeated_names(features),
        names: resolver.names_seen,
        wall_count: terrain.walled.wall_count(),
        lacks_walls,
        start_size: start.map_or(Vec2::ZERO, |mark| mark.area.size() / bounds.cell),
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
        tiles: TileArt::new(level.clone(), art, &mut warnings),
        report: Some(report),
        remarks: Vec::new(),
        warnings,
    })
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
