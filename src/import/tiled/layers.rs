//! Flattens Tiled's groups into a list of layers, and unpacks their tiles.

use std::path::Path;

use bevy::prelude::*;

use super::data::TileData;
use super::error::TiledError;
use super::schema::{TiledLayer, TiledMap};
use super::syntax;
use super::tilesets::TILE_ID;
use crate::files::error::SceneError;
use crate::import::budget::ReadBudget;
use crate::import::level::{Backdrop, BlendMode, Chunk, Layer, Look};

pub struct LayerReader<'a> {
    pub map: &'a TiledMap,
    /// The map's file and its text, for errors.
    pub path: &'a Path,
    pub text: &'a str,
    pub budget: &'a ReadBudget,
}

impl LayerReader<'_> {
    /// Each layer comes with its source, whose objects and image have still to be read.
    pub fn read(
        &self,
        sources: Vec<TiledLayer>,
        group: &Layer,
    ) -> Result<Vec<(Layer, TiledLayer)>, SceneError> {
        let mut layers = Vec::new();
        for mut source in sources {
            let mut layer = self.empty_layer(&source, group);
            if let Err(over) = layer.spend_from(self.budget) {
                return Err(self.locate(over.in_file(self.path), &source));
            }
            match source.r#type.to_lowercase().as_str() {
                "group" => {
                    layers.extend(self.read(source.layers, &layer)?);
                    continue;
                }
                "imagelayer" => {
                    let repeats = BVec2::new(source.repeatx, source.repeaty);
                    let picture = None;
                    layer.backdrop = Some(Backdrop { picture, repeats });
                    // Old files give the offset as `x` and `y`, and some have it both ways.
                    if source.offsetx == 0.0 && source.offsety == 0.0 {
                        layer.look.offset += Vec2::new(source.x as f32, source.y as f32);
                    }
                }
                layer_type => {
                    layer.is_tile_layer = layer_type == "tilelayer" || source.data.is_some();
                    self.add_chunks(&mut layer, &mut source)?;
                }
            }
            layers.push((layer, source));
        }
        Ok(layers)
    }

    fn empty_layer(&self, source: &TiledLayer, group: &Layer) -> Layer {
        let groups = group.names().filter(|name| !name.is_empty());
        Layer {
            name: source.name.clone(),
            groups: groups.map(str::to_owned).collect(),
            classes: source.class.iter().chain(&group.classes).cloned().collect(),
            properties: source.properties.over(&group.properties),
            look: look(source).inside(group.look),
            cell: Vec2::new(self.map.tilewidth as f32, self.map.tileheight as f32),
            draws_in_list_order: source.draworder.eq_ignore_ascii_case("index"),
            ..default()
        }
    }

    fn add_chunks(&self, layer: &mut Layer, source: &mut TiledLayer) -> Result<(), SceneError> {
        let compression = source.compression.clone();
        let mut chunks = std::mem::take(&mut source.chunks);
        // In JSON, a finite layer holds its data itself.
        for part in chunks.iter_mut().chain([source]) {
            let Some(data) = part.data.take() else {
                continue;
            };
            let chunk = self.chunk(part, data, &compression).map_err(|error| {
                let message = match part.xml_offset {
                    Some(_) => error.to_string(),
                    None => format!("layer `{}`: {error}", layer.name),
                };
                self.locate(SceneError::new(self.path.display(), message), part)
            });
            layer.chunks.push(chunk?);
        }
        Ok(())
    }

    fn chunk(
        &self,
        part: &TiledLayer,
        data: TileData,
        compression: &str,
    ) -> Result<Chunk, TiledError> {
        let columns = part.width.unwrap_or(self.map.width);
        let rows = part.height.unwrap_or(self.map.height);
        let size = Chunk::reserve(columns, rows, self.budget)?;
        let mut gids = data.unpack(compression, size.element_product() as usize)?;
        // An empty cell may have flags too.
        for gid in gids.iter_mut().filter(|gid| **gid & TILE_ID == 0) {
            *gid = 0;
        }
        let first = IVec2::new(part.x as i32, part.y as i32);
        Ok(Chunk::new(first, size, gids)?)
    }

    /// Gives an error the line of a layer or a chunk, where that is known.
    fn locate(&self, error: SceneError, source: &TiledLayer) -> SceneError {
        match source.xml_offset {
            Some(offset) => error.on_line(syntax::xml_line(self.text, offset)),
            None => error,
        }
    }
}

fn look(source: &TiledLayer) -> Look {
    let parallax = [source.parallaxx, source.parallaxy];
    let look = Look {
        tint: source.tintcolor.0.unwrap_or(Vec4::ONE),
        offset: Vec2::new(source.offsetx, source.offsety),
        parallax: parallax.map(|factor| factor.unwrap_or(1.0)).into(),
        blend: match source.mode.to_lowercase().as_str() {
            "" | "normal" => BlendMode::Normal,
            "add" => BlendMode::Add,
            "multiply" => BlendMode::Multiply,
            "screen" => BlendMode::Screen,
            _ => BlendMode::Other,
        },
    };
    match source.visible {
        Some(false) => look.faded(0.0),
        _ => look.faded(source.opacity.unwrap_or(1.0)),
    }
}
