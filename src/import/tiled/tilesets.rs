//! From a global id, or gid, to its [`Tile`].
//!
//! Only the tilesets that a map has tiles from are read, and only the pictures that it shows.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use bevy::prelude::*;

use super::project::Project;
use super::schema::{TiledImage, TiledTile, TiledTileset};
use super::{objects, syntax};
use crate::files;
use crate::files::error::SceneError;
use crate::import::budget::ReadCost;
use crate::import::level::{
    Cutout, Flip, LinkedFiles, OptionalColor, Tile, TileFrame, TileId, TileShape, TileSheet,
};
use crate::sim::params::sheet::RgbaImage;

/// The bits of a gid that are not flags.
pub const TILE_ID: u32 = 0x0FFF_FFFF;
const FLIPPED_HORIZONTALLY: u32 = 1 << 31;
const FLIPPED_VERTICALLY: u32 = 1 << 30;
const FLIPPED_DIAGONALLY: u32 = 1 << 29;

/// For each id that a map has, without its flags, whether a visible layer has it.
pub type TileUses = BTreeMap<u32, bool>;

/// The tiles that a map has, by gid, each with the point that a tile object hangs from.
#[derive(Default)]
pub struct Tilesets(BTreeMap<u32, (Arc<Tile>, Vec2)>);

impl Tilesets {
    pub fn load(
        mut listed: Vec<TiledTileset>,
        uses: &TileUses,
        project: &mut Project,
        links: &mut LinkedFiles,
    ) -> Result<Self, SceneError> {
        listed.sort_by_cached_key(|set| set.firstgid as u32);
        let firsts: Vec<u32> = listed.iter().map(|set| set.firstgid as u32).collect();
        let mut tilesets = Self::default();
        for (index, set) in listed.into_iter().enumerate() {
            let first = firsts[index];
            let end = firsts.get(index + 1).copied().unwrap_or(u32::MAX);
            let local_uses = uses.range(first..end);
            let local_uses: TileUses = local_uses.map(|(id, shown)| (id - first, *shown)).collect();
            let set = LoadedTileset::new(set, &local_uses, links)?;
            let anchor = set.source.anchor().unwrap_or(Vec2::Y);
            for &id in local_uses.keys() {
                let tile = Arc::new(set.tile(id, project, links)?);
                tilesets.0.insert(first + id, (tile, anchor));
            }
        }
        Ok(tilesets)
    }

    /// The tile, flipped as the gid's flags say, and the point that a tile object hangs from.
    /// A gid that no tileset holds is a blank tile.
    pub fn get(&mut self, gid: u32) -> (Arc<Tile>, Vec2) {
        let blank = || (default(), Vec2::Y);
        let (plain, anchor) = self.0.get(&(gid & TILE_ID)).cloned().unwrap_or_else(blank);
        let flipped = || {
            let has = |flag: u32| gid & flag != 0;
            let mut tile = Tile::clone(&plain);
            tile.flip = Flip {
                swaps_axes: has(FLIPPED_DIAGONALLY),
                mirrors: BVec2::new(has(FLIPPED_HORIZONTALLY), has(FLIPPED_VERTICALLY)),
            };
            (Arc::new(tile), anchor)
        };
        self.0.entry(gid).or_insert_with(flipped).clone()
    }
}

/// A tileset with its file and its pictures read. All ids here are local.
struct LoadedTileset {
    name: Arc<str>,
    source: TiledTileset,
    tiles: BTreeMap<u32, TiledTile>,
    has_shapes: bool,
    sheet: Option<TileSheet>,
    /// For the tiles that have an image of their own.
    cutouts: BTreeMap<u32, Cutout>,
}

impl LoadedTileset {
    fn new(
        mut source: TiledTileset,
        uses: &TileUses,
        links: &mut LinkedFiles,
    ) -> Result<Self, SceneError> {
        let mut folder = links.folder.clone();
        if let Some(written) = source.source.as_ref().filter(|_| !uses.is_empty()) {
            let file = links.locate(&folder, written);
            folder = files::folder_of(&file);
            // This stands in if the file is missing.
            source.name = file
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
            source = syntax::read_linked(&file, LinkedFiles::NOT_DRAWN, links)?.unwrap_or(source);
        }
        let tiles = source.take_tiles();
        let mut shown = BTreeSet::new();
        for (id, _) in uses.iter().filter(|(_, is_shown)| **is_shown) {
            let frames = tiles.get(id).into_iter().flat_map(|tile| &tile.animation);
            shown.extend(frames.map(|frame| frame.tileid as u32).chain([*id]));
        }

        let mut cutouts = BTreeMap::new();
        for (id, tile) in &tiles {
            let size = Vec2::new(tile.width, tile.height);
            let image_size = Vec2::new(tile.imagewidth, tile.imageheight);
            // Where the file gives no size, even a hidden tile takes its picture's.
            let needs_size = uses.contains_key(id) && size.max(image_size).min_element() <= 0.0;
            let is_needed = shown.contains(id) || needs_size;
            let read = picture(
                &tile.image,
                tile.transparentcolor,
                is_needed,
                &folder,
                links,
            );
            if let Some(picture) = read? {
                cutouts.insert(*id, Cutout::new(picture, Vec2::new(tile.x, tile.y), size));
            }
        }
        let transparent = source.transparentcolor;
        let read = picture(
            &source.image,
            transparent,
            !shown.is_empty(),
            &folder,
            links,
        );
        let sheet = read?.map(|picture| TileSheet {
            picture,
            tile_size: Vec2::new(source.tilewidth, source.tileheight),
            margin: source.margin,
            spacing: source.spacing,
        });
        Ok(Self {
            name: source.name.as_str().into(),
            has_shapes: tiles.values().any(|tile| !tile.shapes().is_empty()),
            source,
            tiles,
            sheet,
            cutouts,
        })
    }

    fn cutout(&self, id: u32) -> Option<Cutout> {
        if let Some(own) = self.cutouts.get(&id) {
            return Some(own.clone());
        }
        let sheet = self.sheet.as_ref()?;
        let columns = sheet.columns_and_rows().x;
        sheet.cutout(UVec2::new(id % columns, id / columns))
    }

    /// A tile's own size, which the file may give even when its picture is missing.
    fn size(&self, id: u32, tile: &TiledTile) -> Option<Vec2> {
        let set = &self.source;
        let has_own_image = tile.image != TiledImage::Absent;
        let sizes = [
            self.cutout(id).map(|cutout| cutout.area.size()),
            has_own_image.then_some(Vec2::new(tile.width, tile.height)),
            has_own_image.then_some(Vec2::new(tile.imagewidth, tile.imageheight)),
            (set.image != TiledImage::Absent).then_some(Vec2::new(set.tilewidth, set.tileheight)),
        ];
        let mut known = sizes.into_iter().flatten();
        known.find(|size| size.min_element() > 0.0)
    }

    fn tile(
        &self,
        id: u32,
        project: &mut Project,
        links: &mut LinkedFiles,
    ) -> Result<Tile, SceneError> {
        let set = &self.source;
        let blank = TiledTile::default();
        let source = self.tiles.get(&id).unwrap_or(&blank);
        let mut properties = source.properties.clone();
        project.add_defaults("tile", &source.class, &mut properties, links)?;
        let mut shapes = Vec::new();
        for shape in source.shapes() {
            let mut object = objects::resolve(shape, &default(), None);
            project.add_defaults("object", &object.class, &mut object.properties, links)?;
            shapes.push(TileShape {
                class: object.class,
                properties: object.properties,
                shape: object.shape,
            });
        }
        let mut animation = Vec::new();
        let mut end = 0;
        for frame in &source.animation {
            end += u64::from(frame.duration as u32);
            let cutout = self.cutout(frame.tileid as u32);
            animation.push(TileFrame { cutout, end });
        }
        let tile = Tile {
            id: Some(TileId {
                tileset: self.name.clone(),
                number: id,
            }),
            class: source.class.clone(),
            properties,
            shapes: shapes.into(),
            has_placed_shapes: false,
            is_in_set_with_shapes: self.has_shapes,
            flip: Flip::default(),
            size: self.size(id, source),
            offset: Vec2::new(set.tileoffset.x, set.tileoffset.y),
            fits_cell: set.tilerendersize.eq_ignore_ascii_case("grid"),
            keeps_aspect: set.fillmode.eq_ignore_ascii_case("preserve-aspect-fit"),
            cutout: self.cutout(id),
            animation: animation.into(),
        };
        links.with_budget(|budget| budget.spend(ReadCost::Descriptions, tile.weight()))?;
        Ok(tile)
    }
}

/// Reads a picture if it is needed. Otherwise it only notes that the map names the file.
pub fn picture(
    image: &TiledImage,
    transparent: OptionalColor,
    is_needed: bool,
    folder: &Path,
    links: &mut LinkedFiles,
) -> Result<Option<Arc<RgbaImage>>, SceneError> {
    match image {
        TiledImage::File(path) if is_needed => return links.picture(folder, path, transparent),
        TiledImage::File(path) => links.loader.note_unread(folder, path)?,
        TiledImage::Embedded if is_needed => links.warn(
            "an image that is embedded in the file is not drawn; save it as a PNG and link to that",
        ),
        TiledImage::Embedded | TiledImage::Absent => {}
    }
    Ok(None)
}
