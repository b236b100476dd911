//! The object templates that a map links to.

use std::collections::HashMap;
use std::path::PathBuf;

use super::schema::{TiledObject, TiledTemplate, TiledTileset};
use super::syntax;
use super::tilesets::TILE_ID;
use crate::files;
use crate::files::error::SceneError;
use crate::import::level::LinkedFiles;

#[derive(Default)]
pub struct Templates {
    /// The map's first gid for each external tileset, by the identity of its file.
    first_gids: HashMap<PathBuf, u32>,
    /// By the path that the map gives. An object with no template gets a blank one.
    objects: HashMap<Option<String>, TiledObject>,
}

impl Templates {
    pub fn read<'a>(
        objects: impl Iterator<Item = &'a TiledObject>,
        tilesets: &[TiledTileset],
        links: &mut LinkedFiles,
    ) -> Result<Self, SceneError> {
        let folder = links.folder.clone();
        let mut templates = Self::default();
        for set in tilesets {
            if let Some(source) = &set.source {
                links.loader.note_unread(&folder, source)?;
                let file = links.locate(&folder, source);
                let identity = links.loader.files.identity(&file);
                let entry = templates.first_gids.entry(identity);
                entry.or_insert(set.firstgid as u32);
            }
        }
        templates.objects.insert(None, TiledObject::default());
        for path in objects.map(|object| &object.template) {
            if let Some(written) = path
                && !templates.objects.contains_key(path)
            {
                let object = templates.read_one(links.locate(&folder, written), links)?;
                templates.objects.insert(path.clone(), object);
            }
        }
        Ok(templates)
    }

    pub fn of(&self, object: &TiledObject) -> &TiledObject {
        &self.objects[&object.template]
    }

    /// The object's own gid, or else its template's.
    pub fn gid_of(&self, object: &TiledObject) -> Option<u32> {
        object.gid.or(self.of(object).gid).map(|gid| gid as u32)
    }

    /// A template's object, with its tile numbered as the map numbers it.
    fn read_one(&self, path: PathBuf, links: &mut LinkedFiles) -> Result<TiledObject, SceneError> {
        let loss = "Objects made from it lack its name and shape";
        let template = syntax::read_linked(&path, loss, links)?;
        let TiledTemplate { object, tileset } = template.unwrap_or_default();
        let mut renumber = |gid: u32| {
            let set = tileset.as_ref()?;
            let file = links.locate(&files::folder_of(&path), set.source.as_ref()?);
            let first = self.first_gids.get(&links.loader.files.identity(&file))?;
            let local_id = (gid & TILE_ID).checked_sub(set.firstgid as u32)?;
            Some(gid & !TILE_ID | local_id.checked_add(*first)? & TILE_ID)
        };
        // With its tileset missing it is still a tile object, with a blank tile.
        let gid = object
            .gid
            .map(|gid| renumber(gid as u32).unwrap_or(0).into());
        Ok(TiledObject { gid, ..object })
    }
}
