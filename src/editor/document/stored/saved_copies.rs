//! The copies that the page keeps of what it saves. A page cannot tell whether a download has
//! arrived, and cannot read it again after a reload.

use bevy::prelude::*;

use super::entry::{self, Listing, StoredScene};
use super::packer;
use crate::editor::document::scene_file::{self, OpenFile};
use crate::editor::shell::dialog::Question;
use crate::editor::shell::{Notices, Outcome, SceneOpened, Store};
use crate::files::error::SceneError;

const PREFIX: &str = "saved-";
const MAX_COPIES: usize = 8;

pub fn plugin(app: &mut App) {
    app.init_resource::<SavedCopies>()
        .add_observer(|_: On<SceneOpened>, mut copies: ResMut<SavedCopies>| copies.own = None);
}

#[derive(Resource, Default)]
pub struct SavedCopies {
    /// Newest first.
    pub listed: Vec<Listing>,
    /// The entry that holds the open scene's copy.
    pub own: Option<String>,
}

pub fn refresh_list(world: &mut World) {
    let store = world.resource::<Store>();
    let entries = entry::entries(store, PREFIX).into_iter();
    let listed = entries.filter_map(|entry| entry::listing(store, entry));
    world.resource_mut::<SavedCopies>().listed = listed.collect();
}

/// Keeps the scene that has just been saved, in place of its last copy.
pub fn keep(world: &mut World) -> Result<(), SceneError> {
    let scene = packer::pack_scene(world, scene_file::scene_text(world)?)?;
    let own = world.resource::<SavedCopies>().own.clone();
    let own = own.unwrap_or_else(|| format!("{PREFIX}{}.json", Store::unique_id()));
    write_making_room(world, &scene, &own)?;
    let store = world.resource::<Store>();
    for old in other_copies(store, &own).iter().skip(MAX_COPIES - 1) {
        store.remove(old);
    }
    world.resource_mut::<SavedCopies>().own = Some(own);
    refresh_list(world);
    Ok(())
}

fn other_copies(store: &Store, own: &str) -> Vec<String> {
    let mut copies = entry::entries(store, PREFIX);
    copies.retain(|copy| copy != own);
    copies
}

/// Writes an entry. A full store gives up its oldest copies, but only if that makes enough room.
pub fn write_making_room(
    world: &mut World,
    scene: &StoredScene,
    entry: &str,
) -> Result<(), SceneError> {
    let store = world.resource::<Store>().clone();
    let Err(error) = scene.write(&store, entry) else {
        return Ok(());
    };
    let mut removed = Vec::new();
    for old in other_copies(&store, entry).into_iter().rev() {
        let text = store.read(&old)?;
        store.remove(&old);
        removed.push((old, text));
        if scene.write(&store, entry).is_ok() {
            refresh_list(world);
            let warning = "This browser's storage was full, so its oldest copies of saved scenes \
                           have made room.";
            world.resource_mut::<Notices>().error(warning);
            return Ok(());
        }
    }
    for (old, text) in removed {
        store.write(&old, &text)?;
    }
    Err(error)
}

pub fn open_saved_copy(world: &mut World, entry: &str) -> Outcome {
    let beside = &world.resource::<OpenFile>().origin;
    let scene = StoredScene::open(world.resource(), entry, beside)?;
    scene_file::show(world, scene);
    world.resource_mut::<SavedCopies>().own = Some(entry.to_owned());
    refresh_list(world);
    let mut notices = world.resource_mut::<Notices>();
    notices.info("This is the scene as you last saved it in this browser.");
    Ok(())
}

pub fn delete_copy_question(copy: &Listing) -> Question {
    let what = format!("This browser's copy of {}", copy.label);
    let entry = copy.entry.clone();
    entry::delete_question(&what, move |world| {
        world.resource::<Store>().remove(&entry);
        refresh_list(world);
    })
}
