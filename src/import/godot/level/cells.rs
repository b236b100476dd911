//! The cells of a `TileMapLayer`, or of each layer of the older `TileMap`.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use tscn::Value;

use crate::files::error::SceneError;
use crate::import::budget::ReadCost;
use crate::import::godot::error::GodotError;
use crate::import::godot::project::Reader;
use crate::import::godot::text::{Record, ValueExt};
use crate::import::godot::tree::{Node, Tree};
use crate::import::level::Flip;
use crate::sim::params::suggest::shortened;

const CELL_BYTES: usize = 12;
/// A layer has eight properties at most, so this is enough for over a hundred layers.
const MOST_LAYER_KEYS: usize = 1_000;

/// Which tile of a tile set a cell has.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TileKey {
    pub source: u16,
    pub atlas: [u16; 2],
    /// The alternative, with the cell's own flips in its top bits.
    variant: u16,
}

impl TileKey {
    pub fn alternative(self) -> u16 {
        self.variant & 0x0fff
    }

    pub fn flip(self) -> Flip {
        let has = |bit: u16| self.variant >> bit & 1 != 0;
        Flip {
            mirrors: BVec2::new(has(12), has(13)),
            swaps_axes: has(14),
        }
    }
}

pub struct CellLayer {
    pub name: String,
    /// What the keys of its own properties begin with.
    pub prefix: String,
    pub cells: Vec<(IVec2, TileKey)>,
}

pub fn tile_size(tile_set: &Record) -> Vec2 {
    tile_set.vector("tile_size").unwrap_or(Vec2::splat(16.0))
}

/// Each layer that is switched on: its prefix, its cells, and the bytes of a number in those.
fn layer_data(node: &Node) -> Vec<(String, &Value, usize)> {
    let record = &node.record;
    let keys = record
        .under("layer_")
        .take(MOST_LAYER_KEYS)
        .filter_map(|(key, ..)| key.strip_suffix("/tile_data"));
    let numbers: BTreeSet<u32> = keys.filter_map(|number| number.parse().ok()).collect();
    let old = numbers
        .into_iter()
        .map(|number| (format!("layer_{number}/"), "tile_data", 4));
    let all = [(String::new(), "tile_map_data", 1)].into_iter().chain(old);
    all.filter(|(prefix, ..)| !record.is_off(&format!("{prefix}enabled")))
        .filter_map(|(prefix, key, width)| {
            let data = record.get(&format!("{prefix}{key}"))?;
            Some((prefix, data, width))
        })
        .collect()
}

/// How many cells there are, without unpacking them.
fn count_of(data: &Value, width: usize) -> usize {
    match data.items() {
        [Value::Str(base64)] => base64.len() * 3 / 4 / CELL_BYTES,
        numbers => numbers.len() * width / CELL_BYTES,
    }
}

pub fn rough_count(node: &Node) -> usize {
    let layers = layer_data(node).into_iter();
    layers.map(|(_, data, width)| count_of(data, width)).sum()
}

pub fn layers_of(node: &Node, reader: &Reader) -> Result<Vec<CellLayer>, SceneError> {
    let mut layers = Vec::new();
    for (prefix, data, width) in layer_data(node) {
        reader.spend(ReadCost::Layers, 1)?;
        reader.spend(ReadCost::PaintedCells, count_of(data, width))?;
        let damaged = || GodotError::Cells(node.name.clone()).in_file(reader.links.path);
        let bytes = data.bytes(width).ok_or_else(damaged)?;
        // The newer form begins with the number of its version.
        let header = if prefix.is_empty() {
            2.min(bytes.len())
        } else {
            0
        };
        let (cells, []) = bytes[header..].as_chunks::<CELL_BYTES>() else {
            return Err(damaged());
        };
        let own_name = node
            .record
            .text(&format!("{prefix}name"))
            .filter(|own| !own.is_empty());
        layers.push(CellLayer {
            name: own_name.map_or(node.name.clone(), shortened),
            cells: cells.iter().map(cell).collect(),
            prefix,
        });
    }
    Ok(layers)
}

fn cell(bytes: &[u8; CELL_BYTES]) -> (IVec2, TileKey) {
    let [x, y, source, column, row, variant] =
        std::array::from_fn(|index| u16::from_le_bytes([bytes[2 * index], bytes[2 * index + 1]]));
    let key = TileKey {
        source,
        atlas: [column, row],
        variant,
    };
    (IVec2::new((x as i16).into(), (y as i16).into()), key)
}

/// A tile may stand for a whole scene, such as a coin. This adds an instance for each such cell.
pub fn place_scenes(tree: &mut Tree, reader: &mut Reader) -> Result<(), SceneError> {
    let mut index = 0;
    // The scenes may have tile maps of their own, so the tree grows meanwhile.
    while index < tree.nodes.len() {
        if tree.nodes[index].is_tile_map()
            && let Some(tile_set) = reader.resource_at(&tree.nodes[index].record, "tile_set")?
        {
            place_scenes_of(index, &tile_set, tree, reader)?;
        }
        index += 1;
    }
    Ok(())
}

fn place_scenes_of(
    map: usize,
    tile_set: &Record,
    tree: &mut Tree,
    reader: &mut Reader,
) -> Result<(), SceneError> {
    let mut collections = BTreeMap::new();
    for (id, link, file) in tile_set.under("sources/") {
        reader.spend(ReadCost::Nodes, 1)?;
        if let Some(source) = reader.resource(link, file)?
            && source.class() == "TileSetScenesCollectionSource"
            && let Ok(id) = id.parse::<u16>()
        {
            collections.insert(id, source);
        }
    }
    if collections.is_empty() {
        return Ok(());
    }
    for (at, key) in layers_of(&tree.nodes[map], reader)?
        .into_iter()
        .flat_map(|own| own.cells)
    {
        if let Some(source) = collections.get(&key.source)
            && let Some((link, file)) = source.find(&format!("scenes/{}/scene", key.alternative()))
            && let Some(scene) = reader.linked_file(link, file)?
            && let name = format!("@{}", tree.nodes.len())
            && let Some(root) = tree.instance(&scene, Some(map), &name, reader)?
        {
            let own = tree.nodes[root]
                .record
                .vector("position")
                .unwrap_or_default();
            tree.nodes[root].moved_to = Some(own + (at.as_vec2() + 0.5) * tile_size(tile_set));
        }
    }
    Ok(())
}
