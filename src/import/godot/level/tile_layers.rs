//! Makes layers of a tile map, or loose pictures and shapes of one that is turned or moves.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::math::Affine2;
use bevy::prelude::*;

use super::cells::{self, CellLayer, TileKey};
use super::placement::Placement;
use super::shapes::{self, BodyShape, CORNER_WEIGHT};
use super::sprites;
use super::tileset::AtlasTile;
use crate::files::error::SceneError;
use crate::import::budget::ReadCost;
use crate::import::godot::error::GodotError;
use crate::import::godot::project::Reader;
use crate::import::godot::text::Record;
use crate::import::godot::tree::Node;
use crate::import::level::properties::{self, PropertyValue};
use crate::import::level::{Chunk, Layer, Look, Object, Tile, TileShape, check_cell};

/// What the read budget counts for a tile that is an object of its own.
const LOOSE_TILE_WEIGHT: usize = 400;

pub struct TileMap<'a> {
    node: &'a Node,
    placement: Placement,
    set: Record,
    /// The physics layers that stop the player.
    mask: u32,
}

/// Whether its cells lie on an upright grid.
pub fn is_upright(Affine2 { matrix2, .. }: Affine2) -> bool {
    matrix2.x_axis.y == 0.0
        && matrix2.y_axis.x == 0.0
        && matrix2.x_axis.x > 0.0
        && matrix2.y_axis.y > 0.0
}

fn collision(is_solid: bool) -> (String, PropertyValue) {
    (
        "collision".to_owned(),
        PropertyValue::Text(is_solid.to_string()),
    )
}

impl<'a> TileMap<'a> {
    /// `None` if it has no tile set.
    pub fn new(
        node: &'a Node,
        placement: Placement,
        mask: u32,
        reader: &mut Reader,
    ) -> Result<Option<Self>, SceneError> {
        let Some(set) = reader.resource_at(&node.record, "tile_set")? else {
            return Ok(None);
        };
        if set.number("tile_shape").is_some_and(|shape| shape != 0.0) {
            return Err(GodotError::NotSquare(node.name.clone()).in_file(reader.links.path));
        }
        Ok(Some(Self {
            node,
            placement,
            set,
            mask,
        }))
    }

    /// Each different tile of a layer that the set has.
    fn tiles(
        &self,
        layer: &CellLayer,
        reader: &mut Reader,
    ) -> Result<BTreeMap<TileKey, AtlasTile>, SceneError> {
        let mut keys: Vec<TileKey> = layer.cells.iter().map(|(_, key)| *key).collect();
        keys.sort_unstable();
        keys.dedup();
        reader.spend(ReadCost::Nodes, keys.len())?;
        let mut tiles = BTreeMap::new();
        for key in keys {
            if let Some(mut tile) = AtlasTile::read(&self.set, key, reader)? {
                tile.polygons
                    .retain(|_| !self.node.record.is_off("collision_enabled"));
                tiles.insert(key, tile);
            }
        }
        Ok(tiles)
    }

    fn tint(&self, layer: &CellLayer) -> Vec4 {
        let own = if layer.prefix.is_empty() {
            "self_"
        } else {
            &layer.prefix
        };
        self.placement.tint * self.node.record.color(&format!("{own}modulate"))
    }

    /// Each with its z index. The tile map must be upright.
    pub fn layers(&self, reader: &mut Reader) -> Result<Vec<(i32, Layer)>, SceneError> {
        let path = reader.links.path;
        let scale = self.placement.transform.transform_vector2(Vec2::ONE);
        let cell = cells::tile_size(&self.set) * scale;
        let mut layers = Vec::new();
        for source in cells::layers_of(self.node, reader)? {
            let tiles = self.tiles(&source, reader)?;
            let numbers: BTreeMap<TileKey, u32> = tiles.keys().copied().zip(1..).collect();
            let Some(chunk) = chunk(&source, &numbers, reader)? else {
                continue;
            };
            let is_solid =
                |tile: &AtlasTile| tile.polygons.iter().any(|(bits, _)| bits & self.mask != 0);
            let mut layer = Layer {
                properties: [collision(tiles.values().any(is_solid))]
                    .into_iter()
                    .collect(),
                look: Look {
                    tint: self.tint(&source),
                    offset: self.placement.transform.translation,
                    ..default()
                },
                is_tile_layer: true,
                cell: check_cell(cell.x.into(), cell.y.into())
                    .map_err(|error| error.in_file(path))?,
                chunks: vec![chunk],
                name: source.name,
                ..default()
            };
            let in_cell = |tile: AtlasTile| Arc::new(self.in_cell(tile, cell, scale, reader));
            let tiles: Vec<Arc<Tile>> = tiles.into_values().map(in_cell).collect();
            reader.links.with_budget(|budget| {
                layer.spend_from(budget)?;
                layer.count_tiles(budget)?;
                layer.fill_palette(budget, |number| tiles[number as usize - 1].clone())
            })?;
            let own = self
                .node
                .record
                .number(&format!("{}z_index", source.prefix));
            let above = own.filter(|_| !source.prefix.is_empty()).unwrap_or(0.0);
            layers.push((self.placement.z_index.saturating_add(above as i32), layer));
        }
        Ok(layers)
    }

    fn in_cell(&self, own: AtlasTile, cell: Vec2, scale: Vec2, reader: &Reader) -> Tile {
        let AtlasTile {
            mut tile,
            area,
            mut polygons,
            custom_data,
        } = own;
        let is_solid = polygons.iter().any(|(bits, _)| bits & self.mask != 0);
        polygons.retain(|(bits, _)| {
            if is_solid {
                bits & self.mask != 0
            } else {
                *bits != 0
            }
        });
        // Polygons that do not stop the player are there for something else to find.
        if let Some((bits, _)) = polygons.first().filter(|_| !is_solid) {
            tile.class = reader.project.settings.layer_name(*bits);
        }
        let is_one_way = is_solid && polygons.iter().all(|(_, own)| own.is_one_way);
        let facts = [collision(is_solid)]
            .into_iter()
            .chain(is_one_way.then(|| properties::tag("one-way")));
        tile.properties = facts.chain(custom_data).collect();
        let middle = cell * Vec2::new(0.5, -0.5);
        let from_foot = Affine2::from_scale_angle_translation(scale, 0.0, middle);
        let shape = |(_, own): (u32, BodyShape)| TileShape {
            class: String::new(),
            properties: default(),
            shape: shapes::polygon(from_foot, own.shape.points()),
        };
        tile.shapes = polygons.into_iter().map(shape).collect();
        tile.has_placed_shapes = true;
        tile.offset = middle + area.min.with_y(area.max.y) * scale;
        let turned = if tile.flip.swaps_axes {
            scale.yx()
        } else {
            scale
        };
        tile.size = tile.size.map(|size| size * turned);
        tile
    }

    /// The picture and the solid shapes of each cell, in level pixels.
    pub fn loose(&self, reader: &mut Reader) -> Result<(Vec<Object>, Vec<BodyShape>), SceneError> {
        let (mut pictures, mut colliders) = (Vec::new(), Vec::new());
        for layer in cells::layers_of(self.node, reader)? {
            let tiles = self.tiles(&layer, reader)?;
            let opacity = self.tint(&layer).w;
            for (at, own) in layer
                .cells
                .iter()
                .filter_map(|(at, key)| Some((at, tiles.get(key)?)))
            {
                let corners: usize = own
                    .polygons
                    .iter()
                    .map(|(_, own)| own.shape.points().len())
                    .sum();
                reader.spend(
                    ReadCost::Descriptions,
                    LOOSE_TILE_WEIGHT + CORNER_WEIGHT * corners,
                )?;
                let middle = (at.as_vec2() + 0.5) * cells::tile_size(&self.set);
                let transform = self.placement.transform * Affine2::from_translation(middle);
                if opacity > 0.0 && own.tile.has_picture() {
                    let tile = Tile {
                        id: None,
                        ..own.tile.clone()
                    };
                    pictures.extend(sprites::pictured(tile, own.area, transform, opacity));
                }
                let solid = own
                    .polygons
                    .iter()
                    .filter(|(bits, _)| bits & self.mask != 0);
                colliders.extend(solid.map(|(_, own)| BodyShape {
                    shape: shapes::polygon(transform, own.shape.points()),
                    ..*own
                }));
            }
        }
        Ok((pictures, colliders))
    }
}

/// `None` if no cell has a tile.
fn chunk(
    layer: &CellLayer,
    numbers: &BTreeMap<TileKey, u32>,
    reader: &Reader,
) -> Result<Option<Chunk>, SceneError> {
    let filled = || {
        layer
            .cells
            .iter()
            .filter_map(|(at, key)| Some((*at, *numbers.get(key)?)))
    };
    let Some(first) = filled().map(|(at, _)| at).reduce(IVec2::min) else {
        return Ok(None);
    };
    let span = (filled().map(|(at, _)| at).fold(first, IVec2::max) - first + 1).as_dvec2();
    let chunk = Chunk::reserve(span.x, span.y, &reader.links.loader.budget).and_then(|size| {
        let mut cells = vec![0; size.element_product() as usize];
        for (at, number) in filled() {
            let inner = (at - first).as_uvec2();
            cells[(inner.y * size.x + inner.x) as usize] = number;
        }
        Chunk::new(first, size, cells)
    });
    chunk
        .map(Some)
        .map_err(|error| error.in_file(reader.links.path))
}
