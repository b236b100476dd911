//! From a global tile id to its tileset and its pixels.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;

use super::linked_files::LinkedFiles;
use super::model::{TILE_ID, TileDetails, Tileset};
use crate::sim::params::sheet::RgbaImage;

/// In rising order of first id.
#[derive(Default)]
pub struct Tilesets(Vec<Loaded>);

struct Loaded {
    set: Tileset,
    has_shapes: bool,
    /// Of an external tileset.
    file: Option<PathBuf>,
    picture: Option<Arc<RgbaImage>>,
    /// A collection's pictures, by local id.
    singles: BTreeMap<u32, Arc<RgbaImage>>,
}

/// A tile's pixels.
pub struct Cutout<'a> {
    pub picture: &'a Arc<RgbaImage>,
    pub area: Rect,
}

impl Tilesets {
    pub fn load(listed: Vec<Tileset>, links: &mut LinkedFiles) -> Self {
        let mut sets: Vec<Loaded> = listed.into_iter().map(|set| Loaded::new(set, links)).collect();
        sets.sort_by_cached_key(|loaded| loaded.set.first_id);
        Self(sets)
    }

    /// The tileset that holds a tile, and the tile's local id.
    fn holder(&self, flagged: u32) -> Option<(&Loaded, u32)> {
        let id = Some(flagged & TILE_ID).filter(|id| *id != 0)?;
        let loaded = self.0[..self.0.partition_point(|loaded| loaded.set.first_id <= id)].last()?;
        Some((loaded, id - loaded.set.first_id))
    }

    pub fn set_of(&self, flagged: u32) -> Option<&Tileset> {
        self.holder(flagged).map(|(loaded, _)| &loaded.set)
    }

    pub fn details(&self, flagged: u32) -> Option<&TileDetails> {
        self.holder(flagged).and_then(|(loaded, local)| loaded.set.details.get(&local))
    }

    /// A tile's own size, even when its picture is missing.
    pub fn size(&self, flagged: u32) -> Option<Vec2> {
        let (loaded, local) = self.holder(flagged)?;
        let details = loaded.set.details.get(&local).filter(|details| details.image.is_some());
        let sizes = [
            loaded.cutout(local).map(|cutout| cutout.area.size()),
            details.map(|details| details.size),
            details.and_then(|details| Some(details.image.as_ref()?.size)),
            loaded.set.image.is_some().then_some(loaded.set.tile),
        ];
        sizes.into_iter().flatten().find(|size| size.min_element() > 0.0)
    }

    pub fn is_in_set_with_shapes(&self, flagged: u32) -> bool {
        self.holder(flagged).is_some_and(|(loaded, _)| loaded.has_shapes)
    }

    pub fn pictures(&self) -> impl Iterator<Item = &Arc<RgbaImage>> {
        self.0.iter().flat_map(|loaded| loaded.picture.iter().chain(loaded.singles.values()))
    }

    /// The map's first id for the external tileset whose identity is `file`.
    pub fn first_id_of(&self, file: &Path) -> Option<u32> {
        self.0.iter().find(|loaded| loaded.file.as_deref() == Some(file)).map(|loaded| loaded.set.first_id)
    }

    /// The most pixels that any tile reaches from the corner that it stands on.
    pub fn reach(&self) -> f32 {
        let reach = |loaded: &Loaded| {
            let singles = loaded.singles.values().map(|picture| picture.size.as_vec2());
            singles.fold(loaded.set.tile, Vec2::max).max_element() + loaded.set.offset.abs().max_element()
        };
        self.0.iter().map(reach).fold(0.0, f32::max)
    }

    /// What a tile shows after `milliseconds` of play.
    pub fn cutout(&self, flagged: u32, milliseconds: u64) -> Option<Cutout<'_>> {
        let (loaded, local) = self.holder(flagged)?;
        let animation = loaded.set.details.get(&local).map_or(&[][..], |details| &details.animation);
        loaded.cutout(frame_at(animation, milliseconds).unwrap_or(local))
    }
}

fn frame_at(animation: &[(u32, u32)], milliseconds: u64) -> Option<u32> {
    let mut left = milliseconds.checked_rem(animation.iter().map(|frame| u64::from(frame.1)).sum())?;
    for &(id, duration) in animation {
        if left < duration.into() {
            return Some(id);
        }
        left -= u64::from(duration);
    }
    None
}

impl Loaded {
    fn new(listed: Tileset, links: &mut LinkedFiles) -> Self {
        let file = listed.source.as_ref().map(|source| links.locate(&links.folder(), source));
        let external = file.as_ref().and_then(|file| links.tileset(file));
        let set =
            external.map(|external| Tileset { first_id: listed.first_id, ..external }).unwrap_or(listed);
        let folder = file.as_deref().map_or_else(|| links.folder(), crate::scene::files::folder_of);
        let single = |(id, details): (&u32, &TileDetails)| {
            Some((*id, links.picture(&folder, details.image.as_ref()?)?))
        };
        Self {
            has_shapes: set.details.values().any(|details| !details.shapes.is_empty()),
            singles: set.details.iter().filter_map(single).collect(),
            picture: set.image.as_ref().and_then(|image| links.picture(&folder, image)),
            file: file.and_then(|file| links.identity(&file)),
            set,
        }
    }

    fn cutout(&self, local: u32) -> Option<Cutout<'_>> {
        let set = &self.set;
        if let Some((picture, details)) = self.singles.get(&local).zip(set.details.get(&local)) {
            let size = Vec2::select(details.size.cmpgt(Vec2::ZERO), details.size, picture.size.as_vec2());
            return Some(Cutout { picture, area: Rect::from_corners(details.corner, details.corner + size) });
        }
        let (picture, pitch) = (self.picture.as_ref()?, set.tile + set.spacing);
        let count = ((picture.size.as_vec2() - set.margin + set.spacing) / pitch).as_uvec2().max(UVec2::ONE);
        let columns = set.columns.unwrap_or(count.x);
        let place = UVec2::new(local % columns, local / columns);
        let corner = place.cmplt(count).all().then(|| set.margin + place.as_vec2() * pitch)?;
        Some(Cutout { picture, area: Rect::from_corners(corner, corner + set.tile) })
    }
}
