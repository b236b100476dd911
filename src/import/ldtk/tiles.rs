//! Makes [`Tile`]s of a project's tilesets, IntGrid values and entity pictures.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use bevy::prelude::*;

use super::schema::{LdtkDefinitions, LdtkLayerDef, LdtkTile, LdtkTileset};
use crate::files::error::SceneError;
use crate::import::budget::ReadCost;
use crate::import::level::TileId;
use crate::import::level::properties::{self, ENTRY_WEIGHT};
use crate::import::level::{Cutout, Layer, LinkedFiles, PlacedTile, Tile, TileSheet};
use crate::sim::params::sheet::RgbaImage;

pub struct TileReader<'a, 'b> {
    pub links: &'a mut LinkedFiles<'b>,
    tilesets: HashMap<i64, &'a LdtkTileset>,
    /// By path, and by whether the picture was needed. This spares a search for each entity.
    pictures: HashMap<(&'a str, bool), Option<Arc<RgbaImage>>>,
}

impl<'a, 'b> TileReader<'a, 'b> {
    pub fn new(definitions: &'a LdtkDefinitions, links: &'a mut LinkedFiles<'b>) -> Self {
        let tilesets = definitions.tilesets.iter().map(|set| (set.uid, set));
        Self {
            links,
            tilesets: tilesets.collect(),
            pictures: HashMap::new(),
        }
    }

    /// Pays for copies of a text.
    fn spend(&self, text: &str, copies: usize) -> Result<(), SceneError> {
        let weight = (ENTRY_WEIGHT + text.len() as u64) * copies as u64;
        self.links
            .with_budget(|budget| budget.spend(ReadCost::Descriptions, weight))
    }

    /// Reads a picture if it is needed. Otherwise it only notes that the project names the file.
    fn picture(
        &mut self,
        path: &'a str,
        is_needed: bool,
    ) -> Result<Option<Arc<RgbaImage>>, SceneError> {
        self.spend(path, 1)?;
        if let Some(known) = self.pictures.get(&(path, is_needed)) {
            return Ok(known.clone());
        }
        let folder = self.links.folder.clone();
        let mut picture = None;
        if is_needed {
            picture = self.links.picture(&folder, path, default())?;
        } else {
            self.links.loader.note_unread(&folder, path)?;
        }
        self.pictures.insert((path, is_needed), picture.clone());
        Ok(picture)
    }

    /// `None` for LDtk's own icons, which have no file and are not drawn.
    pub fn path_of(&self, uid: i64) -> Option<&'a str> {
        self.tilesets.get(&uid)?.rel_path.as_deref()
    }

    /// A tile that shows a part of a picture.
    pub fn cutout(
        &mut self,
        path: &'a str,
        [x, y, width, height]: [f32; 4],
        is_shown: bool,
    ) -> Result<Tile, SceneError> {
        let size = Vec2::new(width, height);
        let picture = self.picture(path, is_shown || size.min_element() <= 0.0)?;
        let cutout = picture.map(|picture| Cutout::new(picture, Vec2::new(x, y), size));
        let size = cutout.as_ref().map_or(size, |cutout| cutout.area.size());
        Ok(Tile {
            size: (size.min_element() > 0.0).then_some(size),
            cutout,
            ..default()
        })
    }

    /// Puts tiles in a layer. The layer's `pivot` places a tile that is not the size of its cell.
    pub fn place(
        &mut self,
        layer: &mut Layer,
        tiles: &[LdtkTile],
        tileset: Option<i64>,
        pivot: Vec2,
    ) -> Result<(), SceneError> {
        let set = tileset.and_then(|uid| self.tilesets.get(&uid).copied());
        let Some(set) = set.filter(|_| !tiles.is_empty()) else {
            return Ok(());
        };
        // An enum's tag on a tile is a property that is on.
        let mut tags = BTreeMap::<u64, Vec<&str>>::new();
        for tag in &set.enum_tags {
            self.spend(&tag.enum_value_id, 1 + tag.tile_ids.len())?;
            for id in &tag.tile_ids {
                tags.entry(*id).or_default().push(&tag.enum_value_id);
            }
        }
        // The layer's different tiles are numbered from 1, in sorted order.
        let key = |tile: &LdtkTile| (tile.flips(), set.id_of(tile));
        let mut keys: Vec<_> = tiles.iter().map(key).collect();
        keys.sort_unstable();
        keys.dedup();
        let to_foot = layer.look.offset + Vec2::Y * layer.cell;
        layer
            .loose_tiles
            .extend(tiles.iter().map(|tile| PlacedTile {
                foot: Vec2::from(tile.px) + to_foot,
                number: keys.partition_point(|other| *other <= key(tile)) as u32,
                opacity: tile.a.unwrap_or(1.0),
            }));

        let size = Vec2::splat(set.tile_grid_size);
        let mut sheet = None;
        if let Some(path) = &set.rel_path {
            sheet = self
                .picture(path, layer.is_shown())?
                .map(|picture| TileSheet {
                    picture,
                    tile_size: size,
                    margin: set.padding,
                    spacing: set.spacing,
                });
        }
        // A `Tile` stands on its cell's bottom left, which is a pivot of (0, 1).
        let offset = (pivot - Vec2::Y) * (layer.cell - size);
        let tileset: Arc<str> = set.identifier.as_str().into();
        self.fill_palette(layer, |number| {
            let (flips, id) = keys[number as usize - 1];
            let tags = tags.get(&id).into_iter().flatten();
            let mut tile = Tile {
                id: Some(TileId {
                    tileset: tileset.clone(),
                    number: id as u32,
                }),
                properties: tags.map(|tag| properties::tag(tag)).collect(),
                size: (set.rel_path.is_some() && size.x > 0.0).then_some(size),
                offset,
                cutout: sheet
                    .as_ref()
                    .and_then(|sheet| sheet.cutout(set.place_of(id))),
                ..default()
            };
            tile.flip.mirrors = flips.into();
            tile
        })
    }

    /// Names the values of an IntGrid. A value's name is its tile's class, and its group is a tag.
    pub fn name_values(
        &self,
        layer: &mut Layer,
        definition: &LdtkLayerDef,
    ) -> Result<(), SceneError> {
        let groups = &definition.int_grid_values_groups;
        let mut tiles = HashMap::new();
        for (value, place) in definition.int_grid_values.iter().zip(1..) {
            let number = value.value.unwrap_or(place);
            let unnamed = || format!("{} {number}", layer.name);
            let group = groups.iter().find(|group| group.uid == value.group_uid);
            let group = group.and_then(|group| group.identifier.as_deref());
            let tile = Tile {
                class: value.identifier.clone().unwrap_or_else(unnamed),
                properties: group.map(properties::tag).into_iter().collect(),
                ..default()
            };
            self.spend(&tile.class, 1)?;
            self.spend(group.unwrap_or_default(), 1 + groups.len())?;
            tiles.insert(number, tile);
        }
        self.fill_palette(layer, |number| tiles.remove(&number).unwrap_or_default())
    }

    fn fill_palette(
        &self,
        layer: &mut Layer,
        mut tile_of: impl FnMut(u32) -> Tile,
    ) -> Result<(), SceneError> {
        self.links.with_budget(|budget| {
            layer.count_tiles(budget)?;
            layer.fill_palette(budget, |number| Arc::new(tile_of(number)))
        })
    }
}
