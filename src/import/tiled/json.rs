//! Tiled's JSON: `.tmj` maps, `.tsj` tilesets and `.tj` templates, any of which may end in `.json`.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use bevy::prelude::{BVec2, Vec2};
use serde::Deserialize;
use serde::de::{DeserializeOwned, Deserializer, Error, IgnoredAny, SeqAccess, Visitor};
use serde_json::Value;

use super::data::{self, Data, tile_id};
use super::json_properties::properties;
use super::model;
use super::model::{
    Image, Layer, Look, ObjectForm, Template, TileDetails, TiledMap, Tileset, WrittenObject,
};
use crate::files::error::SceneError;
use crate::import::budget::ReadBudget;
use crate::import::level::BlendMode;
use crate::import::level::error::MapError;

/// Of the largest thing that one object of the JSON is read into, with its share of a growing list.
const OBJECT_BYTES: u64 = 1_000;

#[derive(Deserialize)]
struct JsonMap {
    orientation: Option<String>,
    width: f64,
    height: f64,
    tilewidth: f64,
    tileheight: f64,
    #[serde(default)]
    infinite: bool,
    backgroundcolor: Option<String>,
    #[serde(default)]
    renderorder: String,
    #[serde(default)]
    parallaxoriginx: f32,
    #[serde(default)]
    parallaxoriginy: f32,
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
    tintcolor: Option<String>,
    offsetx: f32,
    offsety: f32,
    parallaxx: Option<f32>,
    parallaxy: Option<f32>,
    mode: String,
    class: Option<String>,
    properties: Value,
    x: f64,
    y: f64,
    width: Option<f64>,
    height: Option<f64>,
    compression: String,
    data: Option<JsonData>,
    chunks: Vec<JsonLayer>,
    layers: Vec<JsonLayer>,
    objects: Vec<JsonObject>,
    draworder: String,
    image: Option<String>,
    transparentcolor: Option<String>,
    repeatx: bool,
    repeaty: bool,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct JsonObject {
    id: f64,
    template: Option<String>,
    name: Option<String>,
    r#type: Option<String>,
    class: Option<String>,
    x: f32,
    y: f32,
    width: Option<f32>,
    height: Option<f32>,
    rotation: Option<f32>,
    gid: Option<f64>,
    visible: Option<bool>,
    opacity: Option<f32>,
    ellipse: bool,
    capsule: bool,
    point: bool,
    polygon: Option<Vec<JsonPoint>>,
    polyline: Option<Vec<JsonPoint>>,
    text: Option<IgnoredAny>,
    properties: Value,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct JsonPoint {
    x: f32,
    y: f32,
}

#[derive(Deserialize)]
struct JsonTemplate {
    object: JsonObject,
    tileset: Option<JsonTileset>,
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
    tileoffset: JsonPoint,
    objectalignment: Option<String>,
    tilerendersize: String,
    fillmode: String,
    tiles: Option<JsonTiles>,
    /// By local id, before Tiled 1.2.
    tileproperties: BTreeMap<String, Value>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`tiles` is not a list of tiles")]
enum JsonTiles {
    List(Vec<JsonTile>),
    /// Before Tiled 1.2.
    ById(BTreeMap<String, JsonTile>),
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct JsonTile {
    id: f64,
    #[serde(alias = "class")]
    r#type: String,
    image: Option<String>,
    x: f32,
    y: f32,
    width: f32,
    height: f32,
    imagewidth: f32,
    imageheight: f32,
    objectgroup: Option<JsonShapes>,
    properties: Value,
    animation: Vec<JsonTileFrame>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct JsonShapes {
    objects: Vec<JsonObject>,
}

#[derive(Deserialize)]
struct JsonTileFrame {
    tileid: f64,
    duration: f64,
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
            ids.push(
                tile_id(number)
                    .ok_or_else(|| A::Error::custom(format!("{number} is not a tile id")))?,
            );
        }
        Ok(JsonData::Ids(ids))
    }
}

pub fn parse<J: DeserializeOwned>(
    text: &str,
    path: &Path,
    budget: &ReadBudget,
) -> Result<J, SceneError> {
    budget
        .spend_on_json(text, OBJECT_BYTES)
        .map_err(|over| over.in_file(path))?;
    serde_json::from_str(text)
        .map_err(|error| SceneError::from_json(path.display(), &error, "Tiled"))
}

fn read<J: DeserializeOwned, T>(
    text: &str,
    path: &Path,
    budget: &ReadBudget,
    convert: impl FnOnce(J) -> Result<T, MapError>,
) -> Result<T, SceneError> {
    convert(parse(text, path, budget)?).map_err(|error| error.in_file(path))
}

pub fn map(text: &str, path: &Path, budget: &ReadBudget) -> Result<TiledMap, SceneError> {
    read(text, path, budget, |json: JsonMap| {
        let orientation = json.orientation.as_deref().unwrap_or("orthogonal");
        let mut map = TiledMap::new(
            orientation,
            [json.width, json.height],
            [json.tilewidth, json.tileheight],
            json.infinite,
        )?;
        map.background = model::color(json.backgroundcolor.as_deref())?;
        map.render_order = json.renderorder.to_lowercase();
        map.parallax_origin = Vec2::new(json.parallaxoriginx, json.parallaxoriginy);
        map.tilesets = json
            .tilesets
            .into_iter()
            .map(tileset_of)
            .collect::<Result<_, _>>()?;
        add_layers(json.layers, &Layer::default(), &mut map, budget)?;
        Ok(map)
    })
}

pub fn tileset(text: &str, path: &Path, budget: &ReadBudget) -> Result<Tileset, SceneError> {
    read(text, path, budget, |json: JsonTileset| {
        // Every key is optional, so any JSON at all would pass for a tileset.
        let has_tiles = json.tiles.is_some() || json.tilewidth > 0.0;
        if has_tiles {
            tileset_of(json)
        } else {
            Err(MapError::NotATileset)
        }
    })
}

pub fn template(text: &str, path: &Path, budget: &ReadBudget) -> Result<Template, SceneError> {
    read(text, path, budget, |json: JsonTemplate| {
        Ok(Template {
            object: object(&json.object),
            tileset: json.tileset.map(tileset_of).transpose()?,
        })
    })
}

fn image(source: Option<String>, transparent: Option<&str>) -> Result<Option<Image>, MapError> {
    let transparent = model::color(transparent)?;
    Ok(source
        .filter(|source| !source.is_empty())
        .map(|source| Image {
            source: Some(source),
            size: Vec2::ZERO,
            transparent,
        }))
}

fn add_layers(
    layers: Vec<JsonLayer>,
    group: &Layer,
    map: &mut TiledMap,
    budget: &ReadBudget,
) -> Result<(), MapError> {
    for mut json in layers {
        let (tint, offset) = (
            model::color(json.tintcolor.as_deref())?,
            Vec2::new(json.offsetx, json.offsety),
        );
        let look = Look::new(
            json.visible.unwrap_or(true),
            json.opacity.unwrap_or(1.0),
            tint,
            offset,
        );
        let parallax = Vec2::new(json.parallaxx.unwrap_or(1.0), json.parallaxy.unwrap_or(1.0));
        let look = Look {
            parallax,
            blend: BlendMode::named(&json.mode),
            ..look
        };
        let mut layer = group.child(
            &json.name,
            json.class.take(),
            properties(&json.properties),
            look,
        );
        layer.spend_from(budget)?;
        match json.r#type.to_lowercase().as_str() {
            "group" => add_layers(json.layers, &layer, map, budget)?,
            "imagelayer" => {
                let image = image(json.image, json.transparentcolor.as_deref())?;
                layer.backdrop = Some((image, BVec2::new(json.repeatx, json.repeaty)));
                if offset == Vec2::ZERO {
                    layer.look.offset += Vec2::new(json.x as f32, json.y as f32);
                }
                map.layers.push(layer);
            }
            kind => {
                layer.is_in_file_order = json.draworder.eq_ignore_ascii_case("index");
                layer.has_tiles = kind == "tilelayer" || json.data.is_some();
                layer.objects = json.objects.iter().map(object).collect();
                let (chunks, compression) =
                    (std::mem::take(&mut json.chunks), json.compression.clone());
                for part in chunks.into_iter().chain([json]) {
                    let area = [
                        part.x,
                        part.y,
                        part.width.unwrap_or(map.size.x.into()),
                        part.height.unwrap_or(map.size.y.into()),
                    ];
                    let chunk = match part.data {
                        Some(JsonData::Ids(ids)) => data::unpack(area, Data::Ids(ids), budget),
                        Some(JsonData::Base64(text)) => data::unpack(
                            area,
                            Data::Base64 {
                                text: &text,
                                compression: &compression,
                            },
                            budget,
                        ),
                        None => continue,
                    };
                    layer
                        .chunks
                        .push(chunk.map_err(|error| {
                            MapError::InLayer(layer.name.clone(), error.into())
                        })?);
                }
                map.layers.push(layer);
            }
        }
    }
    Ok(())
}

fn object(json: &JsonObject) -> WrittenObject {
    let points = |points: &Vec<JsonPoint>| {
        points
            .iter()
            .map(|point| Vec2::new(point.x, point.y))
            .collect()
    };
    let forms = [
        json.ellipse.then_some(ObjectForm::Ellipse),
        json.capsule.then_some(ObjectForm::Capsule),
        json.point.then_some(ObjectForm::Point),
        json.text.map(|_| ObjectForm::Text),
        json.polygon.as_ref().map(points).map(ObjectForm::Polygon),
        json.polyline.as_ref().map(points).map(ObjectForm::Line),
    ];
    WrittenObject {
        id: json.id as u32,
        template: json.template.clone(),
        at: Vec2::new(json.x, json.y),
        name: json.name.clone(),
        // Tiled 1.9 wrote `class`, and other versions write `type`.
        class: json.class.clone().or(json.r#type.clone()),
        width: json.width,
        height: json.height,
        rotation: json.rotation,
        tile: json.gid.map(|id| id as u32),
        visible: json.visible,
        opacity: json.opacity,
        form: forms.into_iter().flatten().next(),
        properties: properties(&json.properties),
    }
}

fn tileset_of(json: JsonTileset) -> Result<Tileset, MapError> {
    let tiles: Vec<JsonTile> = match json.tiles {
        None => Vec::new(),
        Some(JsonTiles::List(tiles)) => tiles,
        Some(JsonTiles::ById(tiles)) => tiles
            .into_iter()
            .filter_map(|(id, tile)| {
                Some(JsonTile {
                    id: id.parse().ok()?,
                    ..tile
                })
            })
            .collect(),
    };
    let mut details: BTreeMap<u32, TileDetails> = tiles
        .into_iter()
        .map(tile_details)
        .collect::<Result<_, _>>()?;
    for (id, listed) in json
        .tileproperties
        .iter()
        .filter_map(|(id, listed)| Some((id.parse().ok()?, listed)))
    {
        details.entry(id).or_default().properties = properties(listed);
    }
    Ok(Tileset {
        first_id: json.firstgid as u32,
        source: json.source,
        image: image(json.image, json.transparentcolor.as_deref())?,
        tile: Vec2::new(json.tilewidth, json.tileheight),
        margin: json.margin,
        spacing: json.spacing,
        offset: Vec2::new(json.tileoffset.x, json.tileoffset.y),
        anchor: model::anchor(json.objectalignment.as_deref())?,
        fits_grid: json.tilerendersize.eq_ignore_ascii_case("grid"),
        keeps_aspect: json.fillmode.eq_ignore_ascii_case("preserve-aspect-fit"),
        columns: None,
        details,
    })
}

fn tile_details(json: JsonTile) -> Result<(u32, TileDetails), MapError> {
    let details = TileDetails {
        class: json.r#type,
        image: image(json.image, None)?.map(|image| Image {
            size: Vec2::new(json.imagewidth, json.imageheight),
            ..image
        }),
        corner: Vec2::new(json.x, json.y),
        size: Vec2::new(json.width, json.height),
        shapes: json
            .objectgroup
            .unwrap_or_default()
            .objects
            .iter()
            .map(object)
            .collect(),
        properties: properties(&json.properties),
        animation: json
            .animation
            .iter()
            .map(|frame| (frame.tileid as u32, frame.duration as u32))
            .collect(),
    };
    Ok((json.id as u32, details))
}
