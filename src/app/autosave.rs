//! Unsaved work, kept in the store until it is saved or given up, and offered back after a crash.

use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::document::{self, Document};
use super::editor::{self, EditorState};
use super::platform::{Lock, Store};
use crate::scene::error::SceneError;
use crate::scene::files::{FileInfo, zip};
use crate::scene::share::bundle;
use crate::scene::write::room;
use crate::scene::{Origin, Package, SceneFile};
use crate::timeline::Timeline;

/// What is stored. The scene's text is kept as it is, with the folder that its paths start from.
#[derive(Serialize, Deserialize)]
struct Entry {
    name: String,
    folder: PathBuf,
    fingerprint: u64,
    text: String,
    /// Its maps and art, as a zip in base64, where they would not otherwise outlast the program.
    #[serde(default)]
    sources: Option<String>,
}

/// An autosave whose program is no longer running.
pub struct Orphan {
    pub entry: String,
    /// The scene that the work was done on.
    pub scene: String,
}

#[derive(Resource)]
pub struct Autosave {
    store: Store,
    entry: String,
    /// Held while there is an autosave, which tells other windows that it is not an orphan.
    lock: Option<Lock>,
    is_closed: bool,
    packed: Option<PackedSources>,
}

/// Kept from one autosave to the next, since packing takes longer than a frame.
struct PackedSources {
    of: Vec<(PathBuf, Option<FileInfo>)>,
    scene: u64,
    folder: PathBuf,
    zip: String,
}

impl Autosave {
    pub fn new(store: Store) -> Self {
        Self {
            store,
            entry: format!("unsaved-{}.json", Store::unique_word()),
            lock: None,
            is_closed: false,
            packed: None,
        }
    }

    /// `scene` counts the scenes that have been opened, whose files may have the same names.
    fn pack(&mut self, origin: &Origin, sources: Vec<PathBuf>, scene: u64) -> Result<(), SceneError> {
        let of: Vec<_> = sources.iter().map(|path| (path.clone(), origin.files.info(path))).collect();
        self.packed.take_if(|packed| packed.of != of || packed.scene != scene);
        if self.packed.is_none() && !origin.files.lasts() && !sources.is_empty() {
            let (contents, folder) = bundle::gather(&origin.files, &origin.folder, &sources)?;
            let zip = zip::pack(&contents).map_err(|error| SceneError::new(&origin.name, error))?;
            self.packed = Some(PackedSources { of, scene, folder, zip: STANDARD.encode(zip) });
        }
        Ok(())
    }

    /// `origin` is what the text's paths go by, and `file` what it was last saved as.
    fn keep(&mut self, text: &str, origin: &Origin, file: &Origin) -> Result<(), SceneError> {
        if self.is_closed {
            return Ok(());
        }
        self.lock = self.lock.take().or_else(|| self.store.lock(&self.entry));
        let path = Path::new(&file.name);
        let is_file = file.files.lasts() && file.files.exists(path);
        let entry = Entry {
            name: if is_file { file.files.absolute(path).display().to_string() } else { file.name.clone() },
            folder: self
                .packed
                .as_ref()
                .map_or_else(|| origin.files.absolute(&origin.folder), |packed| packed.folder.clone()),
            fingerprint: file.fingerprint,
            text: text.to_owned(),
            sources: self.packed.as_ref().map(|packed| packed.zip.clone()),
        };
        let json = serde_json::to_string(&entry).map_err(|error| SceneError::new(&self.entry, error))?;
        self.store.write(&self.entry, &json)
    }

    fn clear(&mut self) {
        if self.lock.take().is_some() {
            self.store.remove(&self.entry);
        }
    }

    /// The user has saved or given up their work, and is leaving.
    pub fn close(&mut self) {
        self.clear();
        self.is_closed = true;
    }

    pub fn discard(&self, entry: &str) {
        self.store.remove(entry);
    }

    /// The newest autosave that was left behind.
    pub fn orphan(&self) -> Option<Orphan> {
        let mut entries = self.store.names();
        entries.retain(|name| name.starts_with("unsaved-") && name.ends_with(".json"));
        entries.sort();
        let mut abandoned = entries.into_iter().rev().filter(|entry| self.store.lock(entry).is_some());
        abandoned.find_map(|entry| Some(Orphan { scene: self.read(&entry).ok()?.name, entry }))
    }

    fn read(&self, entry: &str) -> Result<Entry, SceneError> {
        serde_json::from_str(&self.store.read(entry)?).map_err(|error| self.damaged(entry, error))
    }

    fn damaged(&self, entry: &str, error: impl std::fmt::Display) -> SceneError {
        SceneError::new(self.store.path(entry).display(), format!("the autosave is damaged: {error}"))
    }
}

/// Autosaves when the tuning has changed, between drags, and once more on the way out.
pub fn keep_unsaved_work(world: &mut World) {
    let revision = Some(world.resource::<Timeline>().revision());
    let is_dragging = world.resource::<ButtonInput<MouseButton>>().get_pressed().next().is_some()
        || world.resource::<Touches>().iter().next().is_some();
    let is_leaving = !world.resource::<Messages<AppExit>>().is_empty();
    if world.resource::<Document>().checked == revision || is_dragging && !is_leaving {
        return;
    }
    let text = document::tuned_text(world);
    let mut document = world.resource_mut::<Document>();
    (document.checked, document.is_unsaved) = (revision, !document.is_saved_as(&text));
    let (is_unsaved, file) = (document.is_unsaved, document.on_disk.origin.clone());
    let (template, scene) =
        (world.resource::<Timeline>().template(), world.resource::<EditorState>().scenes_shown);
    let (origin, sources) =
        (template.origin.clone(), [template.sources.clone(), document::sheet_files(world)].concat());
    let mut autosave = world.resource_mut::<Autosave>();
    if !is_unsaved {
        autosave.clear();
    } else if let Err(error) =
        autosave.pack(&origin, sources, scene).and_then(|()| autosave.keep(&text?, &origin, &file))
    {
        world.resource_mut::<EditorState>().notices.warn(&[format!("Autosave failed. {error}")]);
    }
}

/// Opens the scene that an autosave came from, with the unsaved work on top.
pub fn recover(world: &mut World, entry: &str) -> Result<(), SceneError> {
    let autosave = world.resource::<Autosave>();
    let Entry { name, folder, fingerprint, text, sources } = autosave.read(entry)?;
    let mut origin =
        Origin { folder, fingerprint, ..world.resource::<Document>().on_disk.origin.outside().named(name) };
    if let Some(sources) = sources {
        let bytes = STANDARD.decode(sources).map_err(|error| autosave.damaged(entry, error))?;
        let contents = zip::unpack(&bytes).map_err(|error| autosave.damaged(entry, error))?;
        origin = origin.inside(Package {
            contents,
            entry: PathBuf::new(),
            outside: origin.files.clone(),
            zip: None,
        });
    }
    let recovered = room::read_tuned(&text, &origin)?;
    editor::show(world, recovered.clone());
    world.insert_resource(match SceneFile::open(Path::new(&origin.name), &[], &origin) {
        Ok(mut original) if origin.package.is_none() && original.origin.package.is_none() => {
            // If the file has changed since the crash, that is an outside change like any other.
            original.origin.fingerprint = fingerprint;
            Document::new(original)
        }
        _ => Document::never_saved(recovered),
    });
    keep_unsaved_work(world);
    let autosave = world.resource::<Autosave>();
    if autosave.store.contains(&autosave.entry) || !document::is_unsaved(world) {
        autosave.discard(entry);
    }
    Ok(())
}
