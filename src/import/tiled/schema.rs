//! As much of Tiled's files as we use. The names are those of its JSON, which serde reads straight
//! into these types. Its XML is read into the same types.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::data::TileData;
use super::error::TiledError;
use super::properties;
use crate::import::budget::JsonFormat;
use crate::import::level::properties::Properties;
use crate::import::level::{MapError, OptionalColor, ShapeForm, check_cell, check_size};
use crate::sim::params::suggest::UnknownName;

pub const JSON: JsonFormat = JsonFormat {
    exporter: "Tiled",
    object_bytes: 1_000,
};

#[derive(Deserialize)]
pub struct TiledMap {
    pub orientation: Option<String>,
    pub width: f64,
    pub height: f64,
    pub tilewidth: f64,
    pub tileheight: f64,
    #[serde(default)]
    pub infinite: bool,
    #[serde(default)]
    pub backgroundcolor: OptionalColor,
    #[serde(default)]
    pub renderorder: String,
    #[serde(default)]
    pub parallaxoriginx: f32,
    #[serde(default)]
    pub parallaxoriginy: f32,
    pub layers: Vec<TiledLayer>,
    #[serde(default)]
    pub tilesets: Vec<TiledTileset>,
}

impl TiledMap {
    /// Refuses a map that is not orthogonal, or whose sizes are over the limits.
    pub fn check_header(&self) -> Result<(), TiledError> {
        match self.orientation.as_deref() {
            Some("staggered") => {
                return Err(TiledError::Orientation("staggered (isometric)".to_owned()));
            }
            Some(other) if !other.eq_ignore_ascii_case("orthogonal") => {
                return Err(TiledError::Orientation(other.to_owned()));
            }
            _ => {}
        }
        check_cell(self.tilewidth, self.tileheight)?;
        if !self.infinite {
            check_size(self.width as u64, self.height as u64)?;
        }
        Ok(())
    }
}

/// A layer of any type, or a group of layers. A chunk has a few of the same fields.
#[derive(Deserialize, Default)]
#[serde(default)]
pub struct TiledLayer {
    pub name: String,
    pub r#type: String,
    pub class: Option<String>,
    #[serde(deserialize_with = "properties::deserialize")]
    pub properties: Properties,
    pub visible: Option<bool>,
    pub opacity: Option<f32>,
    pub tintcolor: OptionalColor,
    pub mode: String,
    pub offsetx: f32,
    pub offsety: f32,
    pub parallaxx: Option<f32>,
    pub parallaxy: Option<f32>,
    pub x: f64,
    pub y: f64,
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub compression: String,
    pub data: Option<TileData>,
    pub chunks: Vec<TiledLayer>,
    pub layers: Vec<TiledLayer>,
    pub objects: Vec<TiledObject>,
    pub draworder: String,
    pub image: TiledImage,
    pub transparentcolor: OptionalColor,
    pub repeatx: bool,
    pub repeaty: bool,
    /// In XML, the byte at which its element begins, so that an error can name the line.
    #[serde(skip)]
    pub xml_offset: Option<usize>,
}

#[derive(Deserialize, Default, PartialEq)]
#[serde(from = "Option<String>")]
pub enum TiledImage {
    #[default]
    Absent,
    /// Only XML can hold a picture's bytes.
    Embedded,
    File(String),
}

impl From<Option<String>> for TiledImage {
    fn from(path: Option<String>) -> Self {
        let path = path.filter(|path| !path.is_empty());
        path.map_or(Self::Absent, Self::File)
    }
}

/// What an object leaves out comes from its template.
#[derive(Deserialize, Default)]
#[serde(default)]
pub struct TiledObject {
    pub id: f64,
    pub template: Option<String>,
    pub name: Option<String>,
    pub r#type: Option<String>,
    pub class: Option<String>,
    #[serde(deserialize_with = "properties::deserialize")]
    pub properties: Properties,
    pub x: f32,
    pub y: f32,
    pub width: Option<f32>,
    pub height: Option<f32>,
    /// Degrees clockwise.
    pub rotation: Option<f32>,
    pub gid: Option<f64>,
    pub visible: Option<bool>,
    pub opacity: Option<f32>,
    pub ellipse: bool,
    pub capsule: bool,
    pub point: bool,
    pub text: Option<IgnoredAny>,
    pub polygon: Option<TiledPoints>,
    pub polyline: Option<TiledPoints>,
}

impl TiledObject {
    /// Tiled 1.9 wrote `class`, and other versions write `type`.
    pub fn class(&self) -> &str {
        let class = self.class.as_ref().or(self.r#type.as_ref());
        class.map_or("", String::as_str)
    }

    pub fn form(&self) -> Option<ShapeForm> {
        Some(match (&self.polygon, &self.polyline) {
            _ if self.ellipse => ShapeForm::Ellipse,
            _ if self.capsule => ShapeForm::Capsule,
            _ if self.point => ShapeForm::Point,
            _ if self.text.is_some() => ShapeForm::Text,
            (Some(TiledPoints(points)), _) => ShapeForm::Polygon(points.clone()),
            (_, Some(TiledPoints(points))) => ShapeForm::Line(points.clone()),
            _ => return None,
        })
    }
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct TiledPoint {
    pub x: f32,
    pub y: f32,
}

#[derive(Deserialize)]
#[serde(from = "Vec<TiledPoint>")]
pub struct TiledPoints(pub Arc<[Vec2]>);

impl From<Vec<TiledPoint>> for TiledPoints {
    fn from(points: Vec<TiledPoint>) -> Self {
        Self(points.iter().map(|at| Vec2::new(at.x, at.y)).collect())
    }
}

#[derive(Deserialize, Default)]
pub struct TiledTemplate {
    pub object: TiledObject,
    /// What the object's `gid` counts from, in place of the map's tilesets.
    pub tileset: Option<TiledTileset>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct TiledTileset {
    pub firstgid: f64,
    pub name: String,
    /// The file that holds the rest, for an external tileset.
    pub source: Option<String>,
    /// Absent for a collection, whose tiles have an image each.
    pub image: TiledImage,
    pub transparentcolor: OptionalColor,
    pub tilewidth: f32,
    pub tileheight: f32,
    pub margin: f32,
    pub spacing: f32,
    pub tileoffset: TiledPoint,
    pub objectalignment: Option<String>,
    pub tilerendersize: String,
    pub fillmode: String,
    pub tiles: Option<TiledTiles>,
    /// By local id, before Tiled 1.2.
    pub tileproperties: BTreeMap<String, Value>,
}

impl TiledTileset {
    /// The point that a tile object hangs from, as shares of its size from the top left.
    pub fn anchor(&self) -> Result<Vec2, MapError> {
        const ROW_BY_ROW: [[&str; 3]; 3] = [
            ["topleft", "top", "topright"],
            ["left", "center", "right"],
            ["bottomleft", "bottom", "bottomright"],
        ];
        let word = self.objectalignment.as_deref().unwrap_or("unspecified");
        let words = ROW_BY_ROW.as_flattened();
        match words.iter().position(|own| own.eq_ignore_ascii_case(word)) {
            Some(index) => Ok(Vec2::new((index % 3) as f32, (index / 3) as f32) / 2.0),
            None if word.eq_ignore_ascii_case("unspecified") => Ok(Vec2::Y),
            None => Err(UnknownName::new("objectalignment", word, words.iter().copied()).into()),
        }
    }

    /// The tiles that the file says anything about, by local id.
    pub fn take_tiles(&mut self) -> BTreeMap<u32, TiledTile> {
        let mut by_id = BTreeMap::<u32, TiledTile>::new();
        match self.tiles.take() {
            Some(TiledTiles::List(tiles)) => {
                by_id.extend(tiles.into_iter().map(|tile| (tile.id as u32, tile)));
            }
            Some(TiledTiles::ById(tiles)) => {
                let with_id = |(id, tile): (String, _)| Some((id.parse::<u32>().ok()?, tile));
                by_id.extend(tiles.into_iter().filter_map(with_id));
            }
            None => {}
        }
        for (id, json) in &self.tileproperties {
            if let Ok(id) = id.parse() {
                by_id.entry(id).or_default().properties = properties::from_json(json);
            }
        }
        by_id
    }
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`tiles` is not a list of tiles")]
pub enum TiledTiles {
    List(Vec<TiledTile>),
    /// Before Tiled 1.2.
    ById(BTreeMap<String, TiledTile>),
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct TiledTile {
    pub id: f64,
    #[serde(alias = "type")]
    pub class: String,
    #[serde(deserialize_with = "properties::deserialize")]
    pub properties: Properties,
    pub image: TiledImage,
    pub transparentcolor: OptionalColor,
    pub imagewidth: f32,
    pub imageheight: f32,
    /// These four give the part of its image that it shows.
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
    pub objectgroup: Option<TiledShapes>,
    pub animation: Vec<TiledFrame>,
}

impl TiledTile {
    pub fn shapes(&self) -> &[TiledObject] {
        self.objectgroup.as_ref().map_or(&[], |all| &all.objects)
    }
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct TiledShapes {
    pub objects: Vec<TiledObject>,
}

#[derive(Deserialize)]
pub struct TiledFrame {
    pub tileid: f64,
    pub duration: f64,
}
