//! The copies that the page keeps of what it saves. A page cannot tell whether a download has arrived, and
//! cannot read it again after a reload.

use bevy::prelude::*;

use super::autosave;
use super::document::Document;
use super::editor::{self, EditorState};
use super::platform::{self, Store};
use super::stored_scene::{self, StoredListing, StoredScene};
use crate::files::error::SceneError;

const PREFIX: &str = "saved-";
const MOST: usize = 8;

#[derive(Resource, Default)]
pub struct SavedCopies {
    /// Newest first.
    pub listed: Vec<StoredListing>,
    /// The open scene's copy, with the editor's count of scenes at the time.
    own: Option<(String, u64)>,
}

pub fn list_again(world: &mut World) {
    let store = &world.resource::<EditorState>().store;
    let entries = stored_scene::entries(store, PREFIX).into_iter();
    world.resource_mut::<SavedCopies>().listed = entries
        .filter_map(|entry| stored_scene::listing(store, entry))
        .collect();
}

/// Keeps the scene that has just been saved, in place of its last copy.
pub fn keep(world: &mut World) -> Result<(), SceneError> {
    let scene = autosave::as_stored(world)?;
    let editor = world.resource::<EditorState>();
    let store = editor.store.clone();
    let own = world
        .resource::<SavedCopies>()
        .own
        .clone()
        .filter(|(_, scene)| *scene == editor.scenes_shown);
    let entry = own.map_or_else(
        || format!("{PREFIX}{}.json", Store::unique_word()),
        |(entry, _)| entry,
    );
    write_making_room(world, &scene, &entry)?;
    let others = stored_scene::entries(&store, PREFIX)
        .into_iter()
        .filter(|other| *other != entry);
    others.skip(MOST - 1).for_each(|old| store.remove(&old));
    note_own(world, entry);
    Ok(())
}

/// Writes an entry. A full store gives up its oldest copies for it, but only if that makes enough room.
pub fn write_making_room(
    world: &mut World,
    scene: &StoredScene,
    entry: &str,
) -> Result<(), SceneError> {
    let store = world.resource::<EditorState>().store.clone();
    let Err(error) = scene.write(&store, entry) else {
        return Ok(());
    };
    let mut removed = Vec::new();
    for old in stored_scene::entries(&store, PREFIX)
        .into_iter()
        .rev()
        .filter(|old| old != entry)
    {
        removed.push((store.read(&old)?, old.clone()));
        store.remove(&old);
        if scene.write(&store, entry).is_ok() {
            list_again(world);
            let warning = "This browser's storage was full, so its oldest copies of saved scenes have made room.";
            world.resource_mut::<EditorState>().notices.error(warning);
            return Ok(());
        }
    }
    removed
        .iter()
        .try_for_each(|(text, old)| store.write(old, text))?;
    Err(error)
}

pub fn open(world: &mut World, entry: String) -> Result<(), SceneError> {
    let beside = &world.resource::<Document>().on_disk.origin;
    let scene = StoredScene::open(&world.resource::<EditorState>().store, &entry, beside)?;
    editor::show(world, scene);
    note_own(world, entry);
    world
        .resource_mut::<EditorState>()
        .notices
        .info("This is the scene as you last saved it in this browser.");
    Ok(())
}

pub fn delete(world: &mut World, entry: &str) {
    world.resource::<EditorState>().store.remove(entry);
    list_again(world);
}

fn note_own(world: &mut World, entry: String) {
    platform::reopen_on_reload(Some(&entry));
    world.resource_mut::<SavedCopies>().own =
        Some((entry, world.resource::<EditorState>().scenes_shown));
    list_again(world);
}
