//! Unsaved work is kept in the store until it is saved or given up, and offered back after a crash.

use std::path::Path;

use bevy::prelude::*;

use super::entry::{self, Listing, StoredScene};
use super::packer::{self, Packer};
use super::saved_copies;
use crate::editor::document::scene_file::{self, OpenFile};
use crate::editor::shell::dialog::Question;
use crate::editor::shell::{Notices, Outcome, Store, StoreLock};
use crate::files::error::SceneError;
use crate::scene::{Origin, SceneFile, builtin};
use crate::timeline::Timeline;

const PREFIX: &str = "unsaved-";

pub fn plugin(app: &mut App) {
    app.add_systems(Last, autosave.run_if(is_due));
}

#[derive(Resource)]
pub struct Autosave {
    store: Store,
    entry: String,
    /// Held while there is an autosave, which tells other windows that it is not an orphan.
    lock: Option<StoreLock>,
    is_closed: bool,
    /// The autosaves whose program is no longer running, newest first.
    pub orphans: Vec<Listing>,
}

/// The user wants the autosave in this entry back.
#[derive(Event)]
pub struct RecoveryChosen(pub String);

impl Autosave {
    pub fn new(store: &Store) -> Self {
        let orphans = entry::entries(store, PREFIX)
            .into_iter()
            .filter(|entry| store.lock(entry).is_some())
            .filter_map(|entry| entry::listing(store, entry));
        Self {
            store: store.clone(),
            entry: format!("{PREFIX}{}.json", Store::unique_id()),
            lock: None,
            is_closed: false,
            orphans: orphans.collect(),
        }
    }

    pub fn clear(&mut self) {
        if self.lock.take().is_some() {
            self.store.remove(&self.entry);
        }
    }

    /// The user has saved or given up their work, and is leaving.
    pub fn close(&mut self) {
        self.clear();
        self.is_closed = true;
    }

    pub fn discard(&mut self, entry: &str) {
        self.store.remove(entry);
        self.orphans.retain(|orphan| orphan.entry != entry);
    }
}

/// Asks about the orphan that belongs to the starting scene, or about the newest if that is the
/// default scene. Someone who has asked for another scene wants to see it, and gets only a notice.
pub fn offer_orphans(world: &mut World, start: &Origin) {
    let orphans = &world.resource::<Autosave>().orphans;
    let Some(newest) = orphans.first() else {
        return;
    };
    let name = packer::stored_name(start);
    let started_with = Some(world.resource::<Packer>().started_with);
    let own = orphans.iter().find(|orphan| {
        start.home().is_some() && orphan.name == name || orphan.started_with == started_with
    });
    if own.is_some() || start.name == builtin::DEFAULT {
        world.spawn(recovery_question(own.unwrap_or(newest)));
    } else {
        let label = &newest.label;
        let notice = format!("Your unsaved work on {label} is kept. The File menu brings it back.");
        world.resource_mut::<Notices>().info(notice);
    }
}

pub fn recovery_question(orphan: &Listing) -> Question {
    let label = &orphan.label;
    let entry = orphan.entry.clone();
    let chosen = RecoveryChosen(entry.clone());
    let discard =
        entry::delete_question(&format!("The unsaved changes to {label}"), move |world| {
            world.resource_mut::<Autosave>().discard(&entry);
        });
    let text = format!("wanderlab stopped with unsaved changes to {label}.");
    Question::new("Recover unsaved work?", text)
        .answer("Recover", |world| world.trigger(chosen))
        .dismiss("Keep it for later")
        .answer("Discard...", |world| _ = world.spawn(discard))
}

/// An autosave is due when the scene has changed, between drags or on the way out.
fn is_due(
    file: Res<OpenFile>,
    timeline: Res<Timeline>,
    mouse: Res<ButtonInput<MouseButton>>,
    touches: Res<Touches>,
    exits: Res<Messages<AppExit>>,
) -> bool {
    let is_dragging = mouse.get_pressed().next().is_some() || touches.iter().next().is_some();
    file.checked != Some(timeline.revision()) && (!is_dragging || !exits.is_empty())
}

fn autosave(world: &mut World) {
    let revision = world.resource::<Timeline>().revision();
    let text = scene_file::scene_text(world);
    let mut file = world.resource_mut::<OpenFile>();
    file.checked = Some(revision);
    file.is_unsaved = !file.is_saved_as(&text);
    if !file.is_unsaved {
        world.resource_mut::<Autosave>().clear();
    } else if let Err(error) = text.and_then(|text| write(world, text)) {
        let warning = format!("Autosave failed. {error}");
        world.resource_mut::<Notices>().warn(&[warning]);
    }
}

fn write(world: &mut World, text: String) -> Result<(), SceneError> {
    let scene = packer::pack_scene(world, text)?;
    let mut autosave = world.resource_mut::<Autosave>();
    if autosave.is_closed {
        return Ok(());
    }
    let entry = autosave.entry.clone();
    if autosave.lock.is_none() {
        autosave.lock = autosave.store.lock(&entry);
    }
    saved_copies::write_making_room(world, &scene, &entry)
}

/// Opens the scene that an autosave came from, with the unsaved work on top.
pub fn recover(world: &mut World, entry: &str) -> Outcome {
    let beside = &world.resource::<OpenFile>().origin;
    let recovered = StoredScene::open(world.resource(), entry, beside)?;
    let origin = recovered.origin.clone();
    // A stored autosave may be a recording. It stays, because a new one would lack the run.
    let has_run = recovered.recording.is_some();
    scene_file::show(world, recovered);
    match SceneFile::open(Path::new(&origin.name), &default(), &origin) {
        Ok(mut original) if origin.package.is_none() && original.origin.package.is_none() => {
            // If the file has changed since the crash, that is an outside change like any other.
            original.origin.fingerprint = origin.fingerprint;
            world.insert_resource(OpenFile::new(&original));
        }
        _ => world.resource_mut::<OpenFile>().saved_text.clear(),
    }
    // This window's autosave holds the scene that has just been given up. The orphan may go only
    // once the recovered scene has been autosaved in its place.
    world.resource_mut::<Autosave>().clear();
    autosave(world);
    let autosave = world.resource::<Autosave>();
    let is_safe = autosave.store.contains(&autosave.entry) || !scene_file::is_unsaved(world);
    if is_safe && !has_run {
        world.resource_mut::<Autosave>().discard(entry);
    }
    Ok(())
}
