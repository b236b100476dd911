//! Tiled's JSON: `.tmj` maps and `.tsj` tilesets, either of which may end in `.json`.

use std::fmt;
use std::path::Path;

use bevy::prelude::Vec2;
use serde::Deserialize;
use serde::de::{Deserializer, Error, IgnoredAny, SeqAccess, Visitor};

use super::data::{Data, Unpacker, tile_id};
use super::model::{Layer, Object, TiledMap, Tileset};
use crate::scene::error::SceneError;

#[derive(Deserialize)]
struct JsonMap {
    orientation: Option<String>,
    width: f64,
    height: f64,
    tilewidth: f64,
    tileheight: f64,
    #[serde(default)]
    infinite: bool,
    layers: Vec<JsonLayer>,
    #[serde(default)]
    tilesets: Vec<JsonTileset>,
}

/// Also a chunk, which has a subset of the fields.
#[derive(Deserialize, Default)]
#[serde(default)]
struct JsonLayer {
    name: String,
    r#type: String,
    visible: Option<bool>,
    opacity: Option<f32>,
    offsetx: f32,
    offsety: f32,
    x: f64,
    y: f64,
    width: Option<f64>,
    height: Option<f64>,
    compression: String,
    data: Option<JsonData>,
    chunks: Vec<JsonLayer>,
    layers: Vec<JsonLayer>,
    objects: Vec<JsonObject>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct JsonObject {
    name: String,
    r#type: String,
    class: String,
    x: f32,
    y: f32,
    width: f32,
    height: f32,
    rotation: f32,
    gid: Option<IgnoredAny>,
    ellipse: bool,
    capsule: bool,
    text: Option<IgnoredAny>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct JsonTileset {
    firstgid: f64,
    source: Option<String>,
    image: Option<String>,
    transparentcolor: Option<String>,
    tilewidth: f32,
    tileheight: f32,
    margin: f32,
    spacing: f32,
    tileoffset: JsonObject,
    /// A list since Tiled 1.2, and an object before, which is passed over.
    tiles: serde_json::Value,
}

enum JsonData {
    Ids(Vec<u32>),
    Base64(String),
}

impl<'de> Deserialize<'de> for JsonData {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(DataVisitor)
    }
}

/// An untagged enum would first copy the ids into a tree eight times their size.
struct DataVisitor;

impl<'de> Visitor<'de> for DataVisitor {
    type Value = JsonData;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("tile ids, or base64 text")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<JsonData, E> {
        Ok(JsonData::Base64(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut numbers: A) -> Result<JsonData, A::Error> {
        let mut ids = Vec::new();
        while let Some(number) = numbers.next_element()? {
            ids.push(tile_id(number).ok_or_else(|| A::Error::custom(format!("{number} is not a tile id")))?);
        }
        Ok(JsonData::Ids(ids))
    }
}

pub fn map(text: &str, path: &Path) -> Result<TiledMap, SceneError> {
    let json: JsonMap =
        serde_json::from_str(text).map_err(|error| SceneError::from_json(path.display(), &error, "Tiled"))?;
    let convert = || {
        let orientation = json.orientation.as_deref().unwrap_or("orthogonal");
        let mut map = TiledMap::new(
            orientation,
            [json.width, json.height],
            [json.tilewidth, json.tileheight],
            json.infinite,
        )?;
        map.tilesets = json.tilesets.into_iter().map(Tileset::from).collect();
        add_layers(json.layers, &Layer::root(), &mut map, &mut Unpacker::default())?;
        Ok(map)
    };
    convert().map_err(|message: String| SceneError::new(path.display(), message))
}

pub fn tileset(text: &str, path: &Path) -> Result<Tileset, SceneError> {
    serde_json::from_str::<JsonTileset>(text)
        .map(Tileset::from)
        .map_err(|error| SceneError::from_json(path.display(), &error, "Tiled"))
}

fn add_layers(
    layers: Vec<JsonLayer>,
    group: &Layer,
    map: &mut TiledMap,
    unpacker: &mut Unpacker,
) -> Result<(), String> {
    for mut json in layers {
        let offset = Vec2::new(json.offsetx, json.offsety);
        let mut layer =
            group.child(&json.name, json.visible.unwrap_or(true), json.opacity.unwrap_or(1.0), offset);
        match json.r#type.to_lowercase().as_str() {
            "group" => add_layers(json.layers, &layer, map, unpacker)?,
            "imagelayer" => {}
            kind => {
                layer.has_tiles = kind == "tilelayer" || json.data.is_some();
                layer.objects = json.objects.iter().map(Object::from).collect();
                let (chunks, compression) = (std::mem::take(&mut json.chunks), json.compression.clone());
                for part in chunks.into_iter().chain([json]) {
                    let area = [
                        part.x,
                        part.y,
                        part.width.unwrap_or(map.size.x.into()),
                        part.height.unwrap_or(map.size.y.into()),
                    ];
                    let chunk = match part.data {
                        Some(JsonData::Ids(ids)) => unpacker.chunk(area, Data::Ids(ids)),
                        Some(JsonData::Base64(text)) => {
                            unpacker.chunk(area, Data::Base64 { text: &text, compression: &compression })
                        }
                        None => continue,
                    };
                    layer.chunks.push(chunk.map_err(|message| format!("layer `{}`: {message}", layer.name))?);
                }
                map.layers.push(layer);
            }
        }
    }
    Ok(())
}

impl From<&JsonObject> for Object {
    fn from(json: &JsonObject) -> Self {
        // Points, polygons and lines have no width, which already sets them apart.
        let is_plain = json.rotation == 0.0 && !json.ellipse && !json.capsule && json.text.is_none();
        let class = if json.r#type.is_empty() { &json.class } else { &json.r#type };
        Self::new(
            &json.name,
            class,
            Vec2::new(json.x, json.y),
            Vec2::new(json.width, json.height),
            json.gid.is_some(),
            is_plain,
        )
    }
}

impl From<JsonTileset> for Tileset {
    fn from(json: JsonTileset) -> Self {
        let tiles = || {
            json.tiles
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(|tile| Some((tile["id"].as_f64()? as u32, tile)))
        };
        Self {
            first_id: json.firstgid as u32,
            images: tiles().filter_map(|(id, tile)| Some((id, tile["image"].as_str()?.to_owned()))).collect(),
            shaped: tiles().filter_map(|(id, tile)| tile.get("objectgroup").map(|_| id)).collect(),
            source: json.source,
            image: json.image,
            transparent: json.transparentcolor,
            tile: Vec2::new(json.tilewidth, json.tileheight),
            margin: json.margin,
            spacing: json.spacing,
            offset: Vec2::new(json.tileoffset.x, json.tileoffset.y),
        }
    }
}
