//! A map's own tiles, ready to draw. A missing image is a warning, and never stops the walls.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;

use super::model::{Layer, TILE_ID, TiledMap, Tileset};
use super::{Bounds, is_xml, json, tmx};
use crate::scene::error::SceneError;
use crate::scene::sheet::Notes;
use crate::scene::{files, picture};
use crate::sim::sheet::Picture;

pub struct TileArt {
    layers: Vec<ArtLayer>,
    /// In rising order of first id.
    atlases: Vec<Atlas>,
    first: IVec2,
    rows: i32,
    tile: Vec2,
}

struct ArtLayer {
    layer: Layer,
    is_wall: bool,
}

struct Atlas {
    set: Tileset,
    picture: Option<Arc<Picture>>,
}

/// One tile to draw.
pub struct Tile<'a> {
    pub picture: &'a Arc<Picture>,
    pub cell: IVec2,
    /// In cells, with y up.
    pub area: Rect,
    /// The picture's pixels at the area's bottom left, bottom right, top right and top left.
    pub corners: [Vec2; 4],
    pub opacity: f32,
    pub is_wall: bool,
}

/// Reads external tilesets in. Each comes with the folder that its images are relative to.
pub(super) fn tilesets(listed: Vec<Tileset>, map: &Path, notes: &mut Notes) -> Vec<(Tileset, PathBuf)> {
    let folder = files::folder_of(map);
    let complete = |set: Tileset| {
        let external = set.source.as_ref().and_then(|source| {
            let read = |path: &Path| {
                let text = files::read_text(path)?.0;
                let external =
                    if is_xml(&text) { tmx::tileset(&text, path) } else { json::tileset(&text, path) }?;
                Ok((Tileset { first_id: set.first_id, ..external }, files::folder_of(path)))
            };
            optional_file(&folder, source, notes, read)
        });
        external.unwrap_or((set, folder.clone()))
    };
    listed.into_iter().map(complete).collect()
}

fn optional_file<T>(
    folder: &Path,
    name: &str,
    notes: &mut Notes,
    read: impl FnOnce(&Path) -> Result<T, SceneError>,
) -> Option<T> {
    let path = files::locate_nearby(folder, name).unwrap_or_else(|| files::locate(folder, name));
    let content =
        read(&path).map_err(|error| notes.warnings.push(format!("{error}. Its tiles are not drawn")));
    notes.sources.push(path);
    content.ok()
}

fn atlas(set: Tileset, folder: &Path, notes: &mut Notes) -> Atlas {
    let mut picture = set.image.as_ref().and_then(|image| optional_file(folder, image, notes, picture::read));
    let key = set
        .transparent
        .as_ref()
        .and_then(|color| u32::from_str_radix(color.trim_start_matches('#'), 16).ok());
    if let (Some(picture), Some(key)) = (&mut picture, key) {
        let pixels = picture.rgba.as_chunks_mut::<4>().0.iter_mut();
        pixels.filter(|pixel| pixel[..3] == key.to_be_bytes()[1..]).for_each(|pixel| pixel[3] = 0);
    }
    // A tile of an image collection is as large as its image.
    let tile = picture
        .as_ref()
        .filter(|_| set.tile.min_element() < 1.0)
        .map_or(set.tile, |picture| picture.size.as_vec2());
    Atlas { set: Tileset { tile, ..set }, picture: picture.map(Arc::new) }
}

impl TileArt {
    /// `None` if there is no picture to draw with.
    pub(super) fn new(
        map: TiledMap,
        walls: &[usize],
        bounds: &Bounds,
        tilesets: Vec<(Tileset, PathBuf)>,
        notes: &mut Notes,
    ) -> Option<Self> {
        let mut atlases = Vec::new();
        for (mut set, folder) in tilesets {
            let singles = std::mem::take(&mut set.images).into_iter().map(|(id, image)| Tileset {
                first_id: set.first_id.saturating_add(id),
                image: Some(image),
                offset: set.offset,
                ..default()
            });
            atlases.extend([set.clone()].into_iter().chain(singles).map(|set| atlas(set, &folder, notes)));
        }
        atlases.sort_by_key(|atlas| atlas.set.first_id);
        let layers =
            map.layers.into_iter().enumerate().filter(|(_, layer)| layer.has_tiles && layer.opacity > 0.0);
        let layers =
            layers.map(|(index, layer)| ArtLayer { layer, is_wall: walls.contains(&index) }).collect();
        let has_picture = atlases.iter().any(|atlas| atlas.picture.is_some());
        has_picture.then_some(Self {
            layers,
            atlases,
            first: bounds.first,
            rows: bounds.size.y as i32,
            tile: bounds.tile,
        })
    }

    /// Visits the tiles between two of our cells, bottom layer first.
    pub fn visit<'a>(&'a self, low: IVec2, high: IVec2, mut visit: impl FnMut(Tile<'a>)) {
        let to_tiled = |cell: IVec2| self.first.saturating_add(IVec2::new(cell.x, self.rows - 1 - cell.y));
        let (from, to) = (to_tiled(IVec2::new(low.x, high.y)), to_tiled(IVec2::new(high.x, low.y)));
        for art in &self.layers {
            for chunk in &art.layer.chunks {
                let from = from.saturating_sub(chunk.first).max(IVec2::ZERO);
                let to = to.saturating_sub(chunk.first).min(chunk.size.as_ivec2() - 1);
                for inner in (from.y..=to.y).flat_map(|y| (from.x..=to.x).map(move |x| IVec2::new(x, y))) {
                    let id = chunk.ids[(inner.y * chunk.size.x as i32 + inner.x) as usize];
                    let at = chunk.first.saturating_sub(self.first).saturating_add(inner);
                    self.tile(art, IVec2::new(at.x, self.rows - 1 - at.y), id)
                        .into_iter()
                        .for_each(&mut visit);
                }
            }
        }
    }

    fn tile(&self, art: &ArtLayer, cell: IVec2, flagged: u32) -> Option<Tile<'_>> {
        let id = Some(flagged & TILE_ID).filter(|id| *id != 0)?;
        let Atlas { set, picture } =
            self.atlases[..self.atlases.partition_point(|atlas| atlas.set.first_id <= id)].last()?;
        let picture = picture.as_ref()?;
        let pitch = set.tile + set.spacing;
        let count = ((picture.size.as_vec2() - set.margin + set.spacing) / pitch).as_uvec2().max(UVec2::ONE);
        let place = UVec2::new((id - set.first_id) % count.x, (id - set.first_id) / count.x);
        let corner = (place.y < count.y).then(|| set.margin + place.as_vec2() * pitch)?;

        let [horizontal, vertical, diagonal] = [31, 30, 29].map(|bit| flagged >> bit & 1 != 0);
        // Tiled flips along the diagonal first, so going back from the screen undoes that last.
        let corners = [Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO].map(|screen| {
            let unflipped = Vec2::select(BVec2::new(horizontal, vertical), 1.0 - screen, screen);
            corner + set.tile * if diagonal { unflipped.yx() } else { unflipped }
        });
        // A tile larger than a cell stands on the cell's bottom left.
        let foot = cell.as_vec2() + (art.layer.offset + set.offset) * Vec2::new(1.0, -1.0) / self.tile;
        let area =
            Rect::from_corners(foot, foot + if diagonal { set.tile.yx() } else { set.tile } / self.tile);
        Some(Tile { picture, cell, area, corners, opacity: art.layer.opacity, is_wall: art.is_wall })
    }
}
