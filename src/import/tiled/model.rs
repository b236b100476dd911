//! As much of a Tiled map as we use, in Tiled's own coordinates. An LDtk level is put in these terms too.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;

use super::properties::{ENTRY_WEIGHT, Properties};
use crate::import::budget::{ReadBudget, ReadCost};
use crate::import::level::check_size;
use crate::import::level::error::MapError;
use crate::sim::params::suggest::{UnknownName, shortened};

/// The bits of a global tile id that are not flip flags.
pub const TILE_ID: u32 = 0x0FFF_FFFF;

#[derive(Default)]
pub struct TiledMap {
    pub size: UVec2,
    pub tile: Vec2,
    pub infinite: bool,
    pub background: Option<Vec4>,
    /// Such as `right-down`: the order in which tiles cover each other.
    pub render_order: String,
    /// Where the view's centre is when parallax moves nothing.
    pub parallax_origin: Vec2,
    pub layers: Vec<Layer>,
    pub tilesets: Vec<Tileset>,
    pub is_from_ldtk: bool,
}

impl TiledMap {
    /// Checks the header, before any layer is unpacked.
    pub fn new(
        orientation: &str,
        size: [f64; 2],
        tile: [f64; 2],
        infinite: bool,
    ) -> Result<Self, MapError> {
        if !orientation.eq_ignore_ascii_case("orthogonal") {
            let staggered = if orientation == "staggered" {
                " (isometric)"
            } else {
                ""
            };
            return Err(MapError::Orientation(format!("{orientation}{staggered}")));
        }
        if !tile.iter().all(|side| (1.0..=8192.0).contains(side)) {
            return Err(MapError::TileSize);
        }
        let size = if infinite {
            UVec2::new(size[0] as u32, size[1] as u32)
        } else {
            check_size(size[0] as u64, size[1] as u64)?
        };
        Ok(Self {
            size,
            tile: Vec2::new(tile[0] as f32, tile[1] as f32),
            infinite,
            ..default()
        })
    }
}

/// Red, green, blue and alpha from 0 to 1, out of `#RRGGBB` or `#AARRGGBB`.
pub fn color(text: Option<&str>) -> Result<Option<Vec4>, MapError> {
    let Some(digits) = text
        .map(|text| text.trim().trim_start_matches('#'))
        .filter(|text| !text.is_empty())
    else {
        return Ok(None);
    };
    let bits = match (digits.len(), u32::from_str_radix(digits, 16)) {
        (6, Ok(bits)) => bits | 0xFF00_0000,
        (8, Ok(bits)) => bits,
        _ => return Err(MapError::Color(shortened(digits))),
    };
    Ok(Some(
        Vec4::from(bits.rotate_left(8).to_be_bytes().map(f32::from)) / 255.0,
    ))
}

/// What a group passes on to the layers in it.
#[derive(Clone, Copy, Debug)]
pub struct Look {
    /// Its alpha is the opacity, and is zero for a hidden layer.
    pub tint: Vec4,
    pub offset: Vec2,
    /// How fast it scrolls, as a share of the level's speed.
    pub parallax: Vec2,
    pub blend: BlendMode,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            tint: Vec4::ONE,
            offset: Vec2::ZERO,
            parallax: Vec2::ONE,
            blend: BlendMode::Normal,
        }
    }
}

impl Look {
    pub fn new(visible: bool, opacity: f32, tint: Option<Vec4>, offset: Vec2) -> Self {
        let opacity = if visible {
            opacity.clamp(0.0, 1.0)
        } else {
            0.0
        };
        Self {
            tint: tint.unwrap_or(Vec4::ONE) * Vec3::ONE.extend(opacity),
            offset,
            ..default()
        }
    }

    pub fn faded(self, opacity: f32) -> Self {
        Self {
            tint: self.tint * Vec3::ONE.extend(opacity),
            ..self
        }
    }

    fn inside(self, group: Self) -> Self {
        Self {
            tint: group.tint * self.tint,
            offset: group.offset + self.offset,
            parallax: group.parallax * self.parallax,
            blend: if self.blend == BlendMode::Normal {
                group.blend
            } else {
                self.blend
            },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlendMode {
    Normal,
    Add,
    Multiply,
    Screen,
    /// One of Tiled's others, which is drawn as normal.
    Other,
}

impl BlendMode {
    pub fn named(word: &str) -> Self {
        match word.to_lowercase().as_str() {
            "" | "normal" => Self::Normal,
            "add" => Self::Add,
            "multiply" => Self::Multiply,
            "screen" => Self::Screen,
            _ => Self::Other,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Layer {
    pub name: String,
    /// The names of the groups that it is in.
    pub groups: Vec<String>,
    pub look: Look,
    /// Its own class and properties, and then its groups'.
    pub classes: Vec<String>,
    pub properties: Properties,
    pub has_tiles: bool,
    /// The size of its cells, if that is not the map's.
    pub grid: Option<Vec2>,
    pub chunks: Vec<Chunk>,
    pub loose_tiles: Vec<PlacedTile>,
    pub content: LayerContent,
    pub objects: Vec<WrittenObject>,
    /// Objects cover each other in file order, and not from the top down.
    pub is_in_file_order: bool,
    /// An image layer's picture, and the axes along which it repeats.
    pub backdrop: Option<(Option<Image>, BVec2)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LayerContent {
    #[default]
    Drawing,
    /// It has no say in how the level plays.
    OnlyArt,
    /// Its tiles are named values, with no pictures.
    OnlyValues,
}

#[derive(Clone, Copy, Debug)]
pub struct PlacedTile {
    /// The bottom left of its cell, in pixels.
    pub foot: Vec2,
    /// A global id, flags and all.
    pub id: u32,
    pub opacity: f32,
}

impl Layer {
    /// An empty layer inside this group.
    pub fn child(
        &self,
        name: &str,
        class: Option<String>,
        properties: Properties,
        look: Look,
    ) -> Self {
        Self {
            name: name.to_owned(),
            groups: self
                .names()
                .filter(|name| !name.is_empty())
                .map(str::to_owned)
                .collect(),
            look: look.inside(self.look),
            classes: class
                .into_iter()
                .chain(self.classes.iter().cloned())
                .collect(),
            properties: properties.over(&self.properties),
            ..default()
        }
    }

    /// What going through its names and properties takes from the budget. Each tile and object in it has them too.
    pub fn weight(&self) -> u64 {
        let names = self.names().chain(self.classes.iter().map(String::as_str));
        names
            .map(|name| ENTRY_WEIGHT + name.len() as u64)
            .sum::<u64>()
            + self.properties.weight()
    }

    pub fn spend_from(&self, budget: &ReadBudget) -> Result<(), MapError> {
        budget.spend(ReadCost::Layers, 1)?;
        // Choosing the walls, the view and the foreground goes through a layer's names many times.
        Ok(budget.spend(ReadCost::Descriptions, 32 * self.weight())?)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.groups.iter().chain([&self.name]).map(String::as_str)
    }

    /// All its tiles, with its offset, on a map whose cells are this size.
    pub fn placed_tiles(&self, cell: Vec2) -> impl Iterator<Item = PlacedTile> {
        let in_chunks = self.tiles().map(move |(at, id)| PlacedTile {
            foot: self.foot(at, cell),
            id,
            opacity: 1.0,
        });
        in_chunks.chain(self.loose_tiles.iter().copied())
    }

    pub fn foot(&self, at: IVec2, cell: Vec2) -> Vec2 {
        (at.as_vec2() + Vec2::Y) * self.grid.unwrap_or(cell) + self.look.offset
    }

    /// The place and global id of each tile in its chunks.
    pub fn tiles(&self) -> impl Iterator<Item = (IVec2, u32)> {
        self.chunks.iter().flat_map(|chunk| {
            let filled = chunk
                .ids
                .iter()
                .zip(0..)
                .filter(|(id, _)| **id & TILE_ID != 0);
            filled.map(|(id, index)| {
                (
                    chunk.first.saturating_add_unsigned(UVec2::new(
                        index % chunk.size.x,
                        index / chunk.size.x,
                    )),
                    *id,
                )
            })
        })
    }
}

#[derive(Clone, Debug)]
pub struct Chunk {
    pub first: IVec2,
    pub size: UVec2,
    pub ids: Vec<u32>,
}

/// An object as its file has it. What is absent comes from its template.
#[derive(Clone, Debug, Default)]
pub struct WrittenObject {
    pub id: u32,
    pub template: Option<String>,
    pub at: Vec2,
    pub name: Option<String>,
    pub class: Option<String>,
    pub width: Option<f32>,
    pub height: Option<f32>,
    /// Degrees clockwise around `at`.
    pub rotation: Option<f32>,
    pub tile: Option<u32>,
    pub visible: Option<bool>,
    pub opacity: Option<f32>,
    pub form: Option<ObjectForm>,
    pub properties: Properties,
}

impl WrittenObject {
    /// What going through its names, properties and points takes from the budget.
    pub fn weight(&self) -> u64 {
        let names: usize = [&self.name, &self.class]
            .into_iter()
            .flatten()
            .map(String::len)
            .sum();
        let points = match &self.form {
            Some(ObjectForm::Polygon(points) | ObjectForm::Line(points)) => points.len(),
            _ => 0,
        };
        ENTRY_WEIGHT + (names + points) as u64 + self.properties.weight()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum ObjectForm {
    #[default]
    Rectangle,
    Ellipse,
    Capsule,
    Point,
    Text,
    /// Its points count from the object's place.
    Polygon(Arc<[Vec2]>),
    Line(Arc<[Vec2]>),
}

#[derive(Clone, Debug, Default)]
pub struct Template {
    pub object: WrittenObject,
    /// What the object's tile id counts from, in place of the map's tilesets.
    pub tileset: Option<Tileset>,
}

#[derive(Clone, Debug)]
pub struct Image {
    /// Absent for an image that is embedded in the file.
    pub source: Option<String>,
    /// As the map gives it, for when the file is missing.
    pub size: Vec2,
    /// A colour in it that stands for "nothing".
    pub transparent: Option<Vec4>,
}

#[derive(Clone, Debug, Default)]
pub struct Tileset {
    pub first_id: u32,
    /// The file that holds the rest, for an external tileset.
    pub source: Option<String>,
    /// Absent for a collection, whose tiles have an image each.
    pub image: Option<Image>,
    pub tile: Vec2,
    pub margin: f32,
    pub spacing: f32,
    /// Absent, it is as many as fit in the image.
    pub columns: Option<u32>,
    pub offset: Vec2,
    /// The point that a tile object hangs from, as shares of its size from the top left.
    pub anchor: Option<Vec2>,
    /// On a tile layer, its tiles are drawn the size of a cell.
    pub fits_grid: bool,
    pub keeps_aspect: bool,
    /// By local id.
    pub details: BTreeMap<u32, TileDetails>,
}

#[derive(Clone, Debug, Default)]
pub struct TileDetails {
    pub class: String,
    pub image: Option<Image>,
    /// The part of its own image that it shows. A zero size means the whole image's.
    pub corner: Vec2,
    pub size: Vec2,
    /// Its collision shapes, from its top left.
    pub shapes: Vec<WrittenObject>,
    pub properties: Properties,
    pub animation: TileAnimation,
}

impl TileDetails {
    /// What going through its names, properties and shapes takes from the budget.
    pub fn weight(&self) -> u64 {
        let shapes: u64 = self.shapes.iter().map(WrittenObject::weight).sum();
        self.class.len() as u64 + self.properties.weight() + shapes
    }
}

/// Local ids, each with the millisecond at which it ends.
#[derive(Clone, Debug, Default)]
pub struct TileAnimation(Vec<(u32, u64)>);

/// From local ids, each with its milliseconds.
impl FromIterator<(u32, u32)> for TileAnimation {
    fn from_iter<I: IntoIterator<Item = (u32, u32)>>(frames: I) -> Self {
        let mut end = 0;
        let with_end = |(id, duration): (u32, u32)| {
            end += u64::from(duration);
            (id, end)
        };
        Self(frames.into_iter().map(with_end).collect())
    }
}

impl TileAnimation {
    pub fn ids(&self) -> impl Iterator<Item = u32> {
        self.0.iter().map(|(id, _)| *id)
    }

    pub fn id_at(&self, milliseconds: u64) -> Option<u32> {
        let time = milliseconds.checked_rem(self.0.last()?.1)?;
        Some(self.0[self.0.partition_point(|(_, end)| *end <= time)].0)
    }
}

/// Reads `objectalignment`.
pub fn anchor(word: Option<&str>) -> Result<Option<Vec2>, MapError> {
    const ROW_BY_ROW: [&str; 9] = [
        "topleft",
        "top",
        "topright",
        "left",
        "center",
        "right",
        "bottomleft",
        "bottom",
        "bottomright",
    ];
    let Some(word) = word.filter(|word| !word.eq_ignore_ascii_case("unspecified")) else {
        return Ok(None);
    };
    match ROW_BY_ROW
        .iter()
        .position(|known| known.eq_ignore_ascii_case(word))
    {
        Some(place) => Ok(Some(
            Vec2::new((place % 3) as f32, (place / 3) as f32) / 2.0,
        )),
        None => Err(UnknownName::new("objectalignment", word, ROW_BY_ROW).into()),
    }
}
