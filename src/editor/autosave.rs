//! Unsaved work, kept in the store until it is saved or given up, and offered back after a crash.

use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bevy::prelude::*;

use super::document::{self, Document};
use super::editor::{self, EditorState};
use super::platform::{Lock, Store};
use super::saved_copies;
use super::stored_scene::{self, StoredListing, StoredScene};
use crate::files::error::SceneError;
use crate::files::{FileInfo, zip};
use crate::scene::share::bundle;
use crate::scene::{Origin, SceneFile, builtin};
use crate::sim::params::StateHasher;
use crate::timeline::Timeline;

const PREFIX: &str = "unsaved-";

#[derive(Resource)]
pub struct Autosave {
    store: Store,
    entry: String,
    /// Held while there is an autosave, which tells other windows that it is not an orphan.
    lock: Option<Lock>,
    is_closed: bool,
    packed: Option<PackedSources>,
    /// A hash of the scene that this window or tab was started with.
    started_with: u64,
    /// The autosaves whose program is no longer running, newest first.
    pub orphans: Vec<StoredListing>,
}

/// Kept from one autosave to the next, since packing takes longer than a frame.
struct PackedSources {
    of: Vec<(PathBuf, Option<FileInfo>)>,
    scene: u64,
    folder: PathBuf,
    zip: String,
}

impl Autosave {
    pub fn new(store: Store, start: &SceneFile) -> Self {
        let abandoned = stored_scene::entries(&store, PREFIX)
            .into_iter()
            .filter(|entry| store.lock(entry).is_some());
        Self {
            orphans: abandoned
                .filter_map(|entry| stored_scene::listing(&store, entry))
                .collect(),
            store,
            entry: format!("{PREFIX}{}.json", Store::unique_word()),
            lock: None,
            is_closed: false,
            packed: None,
            started_with: StateHasher::default().text(&start.text).finish(),
        }
    }

    /// The orphan to ask about at the start. Someone who has asked for another scene wants to see that one.
    pub fn orphan_of(&self, start: &Origin) -> Option<StoredListing> {
        let name = stored_name(start);
        let is_same_file = |orphan: &StoredListing| start.home().is_some() && orphan.name == name;
        let is_own = |orphan: &&StoredListing| {
            is_same_file(orphan) || orphan.started_with == Some(self.started_with)
        };
        let newest = self
            .orphans
            .first()
            .filter(|_| start.name == builtin::DEFAULT);
        self.orphans.iter().find(is_own).or(newest).cloned()
    }

    /// `scene` counts the scenes that have been opened, whose files may have the same names.
    fn pack(
        &mut self,
        origin: &Origin,
        sources: Vec<PathBuf>,
        scene: u64,
    ) -> Result<(), SceneError> {
        let of: Vec<_> = sources
            .iter()
            .map(|path| (path.clone(), origin.files.info(path)))
            .collect();
        self.packed
            .take_if(|packed| packed.of != of || packed.scene != scene);
        if self.packed.is_none() && !origin.files.lasts() && !sources.is_empty() {
            let (contents, folder) = bundle::gather(&origin.files, &origin.folder, &sources)?;
            let zip = zip::pack(&contents).map_err(|error| SceneError::new(&origin.name, error))?;
            self.packed = Some(PackedSources {
                of,
                scene,
                folder,
                zip: STANDARD.encode(zip),
            });
        }
        Ok(())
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

/// A file goes by its whole path, so that it is found again from any folder.
fn stored_name(origin: &Origin) -> String {
    let path = Path::new(&origin.name);
    let files = origin.outside().files;
    let is_file = files.lasts() && files.exists(origin.home().unwrap_or(path));
    if is_file {
        files.absolute(path).display().to_string()
    } else {
        origin.name.clone()
    }
}

/// The scene as it is tuned now, with all that it takes to open it again.
pub fn as_stored(world: &mut World) -> Result<StoredScene, SceneError> {
    stored_with(world, document::tuned_text(world)?)
}

fn stored_with(world: &mut World, text: String) -> Result<StoredScene, SceneError> {
    world.resource_scope(|world, mut autosave: Mut<Autosave>| {
        let template = world.resource::<Timeline>().template();
        let origin = &template.origin;
        let sources = [template.sources.clone(), document::sheet_files(world)].concat();
        autosave.pack(
            origin,
            sources,
            world.resource::<EditorState>().scenes_shown,
        )?;
        let packed = autosave.packed.as_ref();
        // The text's paths go by the template's folder, even once it has been saved elsewhere.
        let file = &world.resource::<Document>().on_disk.origin;
        Ok(StoredScene {
            name: stored_name(file),
            folder: packed.map_or_else(
                || origin.files.absolute(&origin.folder),
                |packed| packed.folder.clone(),
            ),
            fingerprint: file.fingerprint,
            text,
            sources: packed.map(|packed| packed.zip.clone()),
            title: template.title(),
            started_with: Some(autosave.started_with),
        })
    })
}

fn keep(world: &mut World, scene: &StoredScene) -> Result<(), SceneError> {
    let autosave = world.resource_mut::<Autosave>().into_inner();
    if autosave.is_closed {
        return Ok(());
    }
    let entry = autosave.entry.clone();
    autosave.lock = autosave.lock.take().or_else(|| autosave.store.lock(&entry));
    saved_copies::write_making_room(world, scene, &entry)
}

/// Autosaves when the tuning has changed, between drags, and once more on the way out.
pub fn keep_unsaved_work(world: &mut World) {
    let revision = Some(world.resource::<Timeline>().revision());
    let is_dragging = world
        .resource::<ButtonInput<MouseButton>>()
        .get_pressed()
        .next()
        .is_some()
        || world.resource::<Touches>().iter().next().is_some();
    let is_leaving = !world.resource::<Messages<AppExit>>().is_empty();
    if world.resource::<Document>().checked == revision || is_dragging && !is_leaving {
        return;
    }
    let text = document::tuned_text(world);
    let mut document = world.resource_mut::<Document>();
    (document.checked, document.is_unsaved) = (revision, !document.is_saved_as(&text));
    if !document.is_unsaved {
        return world.resource_mut::<Autosave>().clear();
    }
    let stored = text.and_then(|text| stored_with(world, text));
    if let Err(error) = stored.and_then(|scene| keep(world, &scene)) {
        world
            .resource_mut::<EditorState>()
            .notices
            .warn(&[format!("Autosave failed. {error}")]);
    }
}

/// Opens the scene that an autosave came from, with the unsaved work on top.
pub fn recover(world: &mut World, entry: &str) -> Result<(), SceneError> {
    let beside = &world.resource::<Document>().on_disk.origin;
    let recovered = StoredScene::open(&world.resource::<Autosave>().store, entry, beside)?;
    let origin = recovered.origin.clone();
    editor::show(world, recovered.clone());
    world.insert_resource(
        match SceneFile::open(Path::new(&origin.name), &[], &origin) {
            Ok(mut original) if origin.package.is_none() && original.origin.package.is_none() => {
                // If the file has changed since the crash, that is an outside change like any other.
                original.origin.fingerprint = origin.fingerprint;
                Document::new(original)
            }
            _ => Document::never_saved(recovered),
        },
    );
    // What is autosaved now is the scene that has just been given up, and must not pass for the recovered one.
    world.resource_mut::<Autosave>().clear();
    keep_unsaved_work(world);
    let autosave = world.resource::<Autosave>();
    if autosave.store.contains(&autosave.entry) || !document::is_unsaved(world) {
        world.resource_mut::<Autosave>().discard(entry);
    }
    Ok(())
}
