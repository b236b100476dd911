//! A map's tiles and objects, with the tilesets, templates and class defaults that they need read in.

use std::collections::BTreeMap;

use bevy::platform::collections::HashMap;

use super::linked_files::LinkedFiles;
use super::model::{Layer, TILE_ID, TileDetails, TiledMap};
use super::objects::{self, Object, Templates};
use super::properties::CASTING_WEIGHT;
use super::tilesets::{self, TileUses, Tilesets};
use crate::files::error::SceneError;
use crate::import::art;
use crate::import::budget::ReadCost;

/// How often a layer has each tile, by its id with its flags.
pub type TileCounts = BTreeMap<u32, u32>;

pub struct MapContents {
    pub tilesets: Tilesets,
    /// These two have an entry for each layer.
    pub objects: Vec<Vec<Object>>,
    pub used: Vec<TileCounts>,
}

impl MapContents {
    /// Takes the map's list of tilesets.
    pub fn read(map: &mut TiledMap, links: &mut LinkedFiles) -> Result<Self, SceneError> {
        let first_ids = tilesets::first_ids(&map.tilesets, links)?;
        let templates = Templates::read(&map.layers, &first_ids, links)?;
        let mut used = Vec::new();
        let mut uses = TileUses::new();
        for layer in &mut map.layers {
            links.add_defaults("layer", "", &mut layer.properties)?;
            for class in &layer.classes {
                links.add_defaults("layer", class, &mut layer.properties)?;
            }
            let counts = count_tiles(layer);
            links.spend(
                ReadCost::Descriptions,
                counts.len() as u64 * (CASTING_WEIGHT + layer.weight()),
            )?;
            let of_objects = layer
                .objects
                .iter()
                .filter_map(|object| templates.tile_of(object));
            for id in counts
                .keys()
                .copied()
                .chain(of_objects)
                .filter(|id| id & TILE_ID != 0)
            {
                *uses.entry(id & TILE_ID).or_default() |= art::is_shown(layer);
            }
            used.push(TileCounts::from_iter(counts));
        }

        let tilesets = Tilesets::load(std::mem::take(&mut map.tilesets), &uses, links)?;
        for id in used.iter().flat_map(TileCounts::keys) {
            links.spend(
                ReadCost::Descriptions,
                tilesets.details(*id).map_or(0, TileDetails::weight),
            )?;
        }
        let objects = map
            .layers
            .iter()
            .map(|layer| objects::complete(layer, &templates, &tilesets, links));
        Ok(Self {
            objects: objects.collect::<Result<_, _>>()?,
            tilesets,
            used,
        })
    }
}

fn count_tiles(layer: &Layer) -> HashMap<u32, u32> {
    let runs = layer
        .chunks
        .iter()
        .flat_map(|chunk| chunk.ids.chunk_by(u32::eq))
        .map(|run| (run[0], run.len() as u32));
    let loose = layer.loose_tiles.iter().map(|tile| (tile.id, 1));
    let mut counts = HashMap::new();
    for (id, count) in runs.chain(loose).filter(|(id, _)| id & TILE_ID != 0) {
        *counts.entry(id).or_default() += count;
    }
    counts
}
