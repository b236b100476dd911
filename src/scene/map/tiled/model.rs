//! As much of a Tiled map as we use, in Tiled's own coordinates.

use bevy::prelude::*;

use crate::scene::map::check_size;

/// The bits of a global tile id that are not flip flags.
pub const TILE_ID: u32 = 0x0FFF_FFFF;

#[derive(Default)]
pub struct TiledMap {
    pub size: UVec2,
    pub tile: Vec2,
    pub infinite: bool,
    pub layers: Vec<Layer>,
    pub tilesets: Vec<Tileset>,
}

impl TiledMap {
    /// Checks the header, before any layer is unpacked.
    pub fn new(orientation: &str, size: [f64; 2], tile: [f64; 2], infinite: bool) -> Result<Self, String> {
        if !orientation.eq_ignore_ascii_case("orthogonal") {
            let staggered = if orientation == "staggered" { " (isometric)" } else { "" };
            return Err(format!(
                "this map is {orientation}{staggered}, and only orthogonal maps are read; make an orthogonal one"
            ));
        }
        if !tile.iter().all(|side| (1.0..=8192.0).contains(side)) {
            return Err(
                "`tilewidth` and `tileheight` must be from 1 to 8192; set them in Map Properties".to_owned()
            );
        }
        let size = if infinite {
            UVec2::new(size[0] as u32, size[1] as u32)
        } else {
            check_size(size[0] as u64, size[1] as u64)?
        };
        Ok(Self { size, tile: Vec2::new(tile[0] as f32, tile[1] as f32), infinite, ..default() })
    }

    pub fn layer_names(&self) -> Vec<String> {
        self.layers.iter().map(|layer| layer.name.clone()).collect()
    }
}

#[derive(Clone, Debug)]
pub struct Layer {
    pub name: String,
    /// The names of the groups that it is in.
    pub groups: Vec<String>,
    /// Zero for a hidden layer.
    pub opacity: f32,
    pub offset: Vec2,
    pub has_tiles: bool,
    pub chunks: Vec<Chunk>,
    pub objects: Vec<Object>,
}

impl Layer {
    /// What the top layers are children of.
    pub fn root() -> Self {
        Self {
            name: String::new(),
            groups: Vec::new(),
            opacity: 1.0,
            offset: Vec2::ZERO,
            has_tiles: false,
            chunks: Vec::new(),
            objects: Vec::new(),
        }
    }

    /// An empty layer inside this group, which passes on its opacity and offset.
    pub fn child(&self, name: &str, visible: bool, opacity: f32, offset: Vec2) -> Self {
        Self {
            name: name.to_owned(),
            groups: self.names().filter(|name| !name.is_empty()).map(str::to_owned).collect(),
            opacity: if visible { self.opacity * opacity } else { 0.0 },
            offset: self.offset + offset,
            ..Self::root()
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.groups.iter().chain([&self.name]).map(String::as_str)
    }

    /// Each tile's place and global id, flags and all.
    pub fn tiles(&self) -> impl Iterator<Item = (IVec2, u32)> {
        self.chunks.iter().flat_map(|chunk| {
            let filled = chunk.ids.iter().zip(0..).filter(|(id, _)| **id & TILE_ID != 0);
            filled.map(|(id, index)| {
                (
                    chunk
                        .first
                        .saturating_add_unsigned(UVec2::new(index % chunk.size.x, index / chunk.size.x)),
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outline {
    /// Upright, and with an area.
    Rectangle,
    Other,
}

#[derive(Clone, Debug)]
pub struct Object {
    pub name: String,
    pub class: String,
    /// The top left.
    pub corner: Vec2,
    pub size: Vec2,
    pub outline: Outline,
}

impl Object {
    pub fn new(name: &str, class: &str, at: Vec2, size: Vec2, is_tile: bool, is_plain: bool) -> Self {
        Self {
            name: name.to_owned(),
            class: class.to_owned(),
            // A tile object hangs from its bottom left.
            corner: if is_tile { at - Vec2::Y * size.y } else { at },
            size,
            outline: if is_plain && size.min_element() > 0.0 { Outline::Rectangle } else { Outline::Other },
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Tileset {
    pub first_id: u32,
    /// The file that holds the rest, for an external tileset.
    pub source: Option<String>,
    pub image: Option<String>,
    /// A colour in the image that stands for "nothing", as hexadecimal digits.
    pub transparent: Option<String>,
    pub tile: Vec2,
    pub margin: f32,
    pub spacing: f32,
    pub offset: Vec2,
    /// For a collection of images: each tile's local id and its own image.
    pub images: Vec<(u32, String)>,
    /// The local ids of tiles that have collision shapes.
    pub shaped: Vec<u32>,
}
