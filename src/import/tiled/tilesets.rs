//! From a global tile id to its tileset and its pixels.
//!
//! Only the tilesets that a map has tiles from are read, and only the pictures that it shows.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;

use super::linked_files::LinkedFiles;
use super::model::{Image, TILE_ID, TileDetails, Tileset};
use crate::files;
use crate::files::error::SceneError;
use crate::import::budget::ReadCost;
use crate::sim::params::sheet::RgbaImage;

/// In rising order of first id.
#[derive(Default)]
pub struct Tilesets(Vec<Loaded>);

struct Loaded {
    set: Tileset,
    has_shapes: bool,
    picture: Option<Arc<RgbaImage>>,
    /// A collection's pictures, by local id.
    singles: BTreeMap<u32, Arc<RgbaImage>>,
}

/// A tile's pixels.
pub struct Cutout<'a> {
    pub picture: &'a Arc<RgbaImage>,
    pub area: Rect,
}

/// For each global id that a map has, without its flags, whether it is in a layer that is shown.
pub type TileUses = BTreeMap<u32, bool>;

/// The map's first id for each external tileset, by the identity of its file.
pub fn first_ids(
    listed: &[Tileset],
    links: &mut LinkedFiles,
) -> Result<HashMap<PathBuf, u32>, SceneError> {
    let mut first_ids = HashMap::new();
    for set in listed {
        if let Some(source) = &set.source {
            links.note_unread(&links.folder(), source)?;
            let file = links.locate(&links.folder(), source);
            first_ids
                .entry(links.identity(&file))
                .or_insert(set.first_id);
        }
    }
    Ok(first_ids)
}

impl Tilesets {
    pub fn load(
        mut listed: Vec<Tileset>,
        uses: &TileUses,
        links: &mut LinkedFiles,
    ) -> Result<Self, SceneError> {
        listed.sort_by_cached_key(|set| set.first_id);
        let ends: Vec<u32> = listed
            .iter()
            .skip(1)
            .map(|next| next.first_id)
            .chain([u32::MAX])
            .collect();
        let mut sets = Vec::new();
        for (set, end) in listed.into_iter().zip(ends) {
            let own = uses
                .range(set.first_id..end)
                .map(|(id, is_shown)| (id - set.first_id, *is_shown))
                .collect();
            sets.push(Loaded::new(set, &own, links)?);
        }
        Ok(Self(sets))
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
        self.holder(flagged)
            .and_then(|(loaded, local)| loaded.set.details.get(&local))
    }

    /// A tile's own size, even when its picture is missing.
    pub fn size(&self, flagged: u32) -> Option<Vec2> {
        let (loaded, local) = self.holder(flagged)?;
        let details = loaded
            .set
            .details
            .get(&local)
            .filter(|details| details.image.is_some());
        let sizes = [
            loaded.cutout(local).map(|cutout| cutout.area.size()),
            details.map(|details| details.size),
            details.and_then(|details| Some(details.image.as_ref()?.size)),
            loaded.set.image.is_some().then_some(loaded.set.tile),
        ];
        sizes
            .into_iter()
            .flatten()
            .find(|size| size.min_element() > 0.0)
    }

    pub fn is_in_set_with_shapes(&self, flagged: u32) -> bool {
        self.holder(flagged)
            .is_some_and(|(loaded, _)| loaded.has_shapes)
    }

    pub fn pictures(&self) -> impl Iterator<Item = &Arc<RgbaImage>> {
        self.0
            .iter()
            .flat_map(|loaded| loaded.picture.iter().chain(loaded.singles.values()))
    }

    /// The most pixels that any tile reaches from the corner that it stands on.
    pub fn reach(&self) -> f32 {
        let reach = |loaded: &Loaded| {
            let singles = loaded
                .singles
                .values()
                .map(|picture| picture.size.as_vec2());
            singles.fold(loaded.set.tile, Vec2::max).max_element()
                + loaded.set.offset.abs().max_element()
        };
        self.0.iter().map(reach).fold(0.0, f32::max)
    }

    /// What a tile shows after `milliseconds` of play.
    pub fn cutout(&self, flagged: u32, milliseconds: u64) -> Option<Cutout<'_>> {
        let (loaded, local) = self.holder(flagged)?;
        let frame = loaded
            .set
            .details
            .get(&local)
            .and_then(|details| details.animation.id_at(milliseconds));
        loaded.cutout(frame.unwrap_or(local))
    }
}

impl Loaded {
    /// `uses` has local ids.
    fn new(mut set: Tileset, uses: &TileUses, links: &mut LinkedFiles) -> Result<Self, SceneError> {
        let mut folder = links.folder();
        if let Some(source) = set.source.as_ref().filter(|_| !uses.is_empty()) {
            let file = links.locate(&folder, source);
            folder = files::folder_of(&file);
            if let Some(external) = links.tileset(&file)? {
                set = Tileset {
                    first_id: set.first_id,
                    ..external
                };
            }
        }
        let mut shown = BTreeSet::new();
        for (id, details) in set
            .details
            .iter_mut()
            .filter(|(id, _)| uses.contains_key(id))
        {
            links.spend(ReadCost::Descriptions, details.weight())?;
            links.add_defaults("tile", &details.class, &mut details.properties)?;
            for shape in &mut details.shapes {
                links.add_defaults(
                    "object",
                    shape.class.as_deref().unwrap_or_default(),
                    &mut shape.properties,
                )?;
            }
            if uses[id] {
                shown.extend(details.animation.ids().chain([*id]));
            }
        }

        let mut singles = BTreeMap::new();
        for (id, details) in &set.details {
            let Some(image) = &details.image else {
                continue;
            };
            // Where the file gives no size, even a hidden tile takes its picture's.
            let needs_size =
                uses.contains_key(id) && details.size.max(image.size).min_element() <= 0.0;
            let picture = read_if(shown.contains(id) || needs_size, &folder, image, links)?;
            singles.extend(picture.map(|picture| (*id, picture)));
        }
        let picture = match &set.image {
            Some(image) => read_if(
                uses.values().any(|is_shown| *is_shown),
                &folder,
                image,
                links,
            )?,
            None => None,
        };
        let has_shapes = set
            .details
            .values()
            .any(|details| !details.shapes.is_empty());
        Ok(Self {
            set,
            has_shapes,
            picture,
            singles,
        })
    }

    fn cutout(&self, local: u32) -> Option<Cutout<'_>> {
        let set = &self.set;
        if let Some((picture, details)) = self.singles.get(&local).zip(set.details.get(&local)) {
            let size = Vec2::select(
                details.size.cmpgt(Vec2::ZERO),
                details.size,
                picture.size.as_vec2(),
            );
            return Some(Cutout {
                picture,
                area: Rect::from_corners(details.corner, details.corner + size),
            });
        }
        let (picture, pitch) = (self.picture.as_ref()?, set.tile + set.spacing);
        let count = ((picture.size.as_vec2() - set.margin + set.spacing) / pitch)
            .as_uvec2()
            .max(UVec2::ONE);
        let columns = set.columns.unwrap_or(count.x);
        let place = UVec2::new(local % columns, local / columns);
        let corner = place
            .cmplt(count)
            .all()
            .then(|| set.margin + place.as_vec2() * pitch)?;
        Some(Cutout {
            picture,
            area: Rect::from_corners(corner, corner + set.tile),
        })
    }
}

fn read_if(
    is_needed: bool,
    folder: &Path,
    image: &Image,
    links: &mut LinkedFiles,
) -> Result<Option<Arc<RgbaImage>>, SceneError> {
    if is_needed {
        return links.picture(folder, image);
    }
    if let Some(source) = &image.source {
        links.note_unread(folder, source)?;
    }
    Ok(None)
}
