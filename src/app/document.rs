//! The open file: whether it is saved, saving it, and noticing when it changes on disk.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use bevy::prelude::*;

use super::autosave::Autosave;
use super::command::Question;
use super::desk::{self, Desk};
use crate::scene::error::SceneError;
use crate::scene::write::tuning;
use crate::scene::{SceneFile, files};
use crate::timeline::Timeline;
use crate::timeline::keeping::Bodies;
use crate::view::Viewer;

const POLL: Duration = Duration::from_millis(400);

type Mark = Option<(SystemTime, u64)>;

fn mark(path: &Path) -> Mark {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

#[derive(Resource)]
pub struct Document {
    /// The scene as it was last read or saved.
    pub on_disk: SceneFile,
    /// The `--set` changes, which outlast a reload until they are saved.
    pub changes: Vec<String>,
    pub is_unsaved: bool,
    /// Why the file on disk cannot be read now.
    pub error: Option<String>,
    /// The tuned text that counts as saved.
    saved_text: String,
    /// Each file that the scene is made from, as last seen.
    seen: Vec<(PathBuf, Mark)>,
    polled: Instant,
    /// The timeline's revision that `is_unsaved` is about.
    checked: Option<u64>,
}

impl Document {
    pub fn new(scene: SceneFile) -> Self {
        Self {
            changes: Vec::new(),
            is_unsaved: false,
            error: None,
            saved_text: scene.text.clone(),
            // The scene's own file may have changed since it was read, so the first poll looks inside.
            seen: scene
                .origin
                .path
                .iter()
                .map(|path| (path.clone(), None))
                .chain(scene.sources.iter().map(|path| (path.clone(), mark(path))))
                .collect(),
            polled: Instant::now(),
            checked: None,
            on_disk: scene,
        }
    }

    /// Whether `path` is our file, and nobody else has changed it.
    pub fn knows_all_of(&self, path: &Path) -> bool {
        self.on_disk.origin.path.as_deref() == Some(path) && self.on_disk.origin.is_unchanged()
    }

    /// A path beside the scene, named after it.
    pub fn suggested_path(&self, ending: &str) -> String {
        let origin = &self.on_disk.origin;
        let name = Path::new(&origin.name).file_stem().unwrap_or_default().to_string_lossy() + ending;
        files::absolute(&origin.folder.join(&*name)).display().to_string()
    }
}

fn tuned_text(world: &World) -> Result<String, SceneError> {
    world.resource::<Timeline>().tuned_text(world, Bodies::AsPlaced)
}

pub fn is_unsaved(world: &World) -> bool {
    tuned_text(world).ok().as_ref() != Some(&world.resource::<Document>().saved_text)
}

pub fn save(world: &mut World, path: &Path) -> Result<(), SceneError> {
    let text = tuned_text(world)?;
    let tuned = tuning::read_tuned(&text, &world.resource::<Timeline>().template().origin)?;
    let saved = tuned.save(path)?;
    world.resource_mut::<Desk>().notices.warn_of(&tuned);
    Timeline::with(world, |timeline, world| timeline.note_saved(world));
    world.insert_resource(Document { saved_text: text, ..Document::new(saved) });
    Ok(())
}

/// Autosaves when the tuning has changed, between drags, and once more on the way out.
pub fn keep_unsaved_work(world: &mut World) {
    let revision = Some(world.resource::<Timeline>().revision());
    let is_dragging = world.resource::<ButtonInput<MouseButton>>().get_pressed().next().is_some();
    let is_leaving = !world.resource::<Messages<AppExit>>().is_empty();
    if world.resource::<Document>().checked == revision || is_dragging && !is_leaving {
        return;
    }
    let text = tuned_text(world);
    let mut document = world.resource_mut::<Document>();
    (document.checked, document.is_unsaved) = (revision, text.as_ref().ok() != Some(&document.saved_text));
    let (is_unsaved, file) = (document.is_unsaved, document.on_disk.origin.clone());
    let folder = world.resource::<Timeline>().template().origin.folder.clone();
    let mut autosave = world.resource_mut::<Autosave>();
    if !is_unsaved {
        autosave.clear();
    } else if let Err(error) = text.and_then(|text| autosave.keep(&text, &folder, &file)) {
        world.resource_mut::<Desk>().notices.error(format!("Autosave failed. {error}"));
    }
}

/// Opens the scene that an autosave came from, with the unsaved work on top.
pub fn recover(world: &mut World, autosave: &Path) -> Result<(), SceneError> {
    let recovered = Autosave::read(autosave)?;
    let original = SceneFile::open(Path::new(&recovered.origin.name), &[]).ok();
    desk::show(world, recovered.clone());
    world.insert_resource(match original {
        Some(mut original) => {
            // If the file has changed since the crash, that is an outside change like any other.
            original.origin.fingerprint = recovered.origin.fingerprint;
            Document::new(original)
        }
        None => Document { saved_text: String::new(), ..Document::new(recovered) },
    });
    keep_unsaved_work(world);
    if world.resource::<Autosave>().is_kept() || !is_unsaved(world) {
        Autosave::discard(autosave);
    }
    Ok(())
}

pub fn watch(world: &mut World) {
    if world.resource::<Document>().polled.elapsed() < POLL || world.resource::<Desk>().question.is_some() {
        return;
    }
    let timeline = world.resource::<Timeline>();
    let worn = timeline.sheet_files(world);
    let mut document = world.resource_mut::<Document>();
    document.polled = Instant::now();
    for path in worn {
        if document.seen.iter().all(|(seen, _)| *seen != path) {
            let now = mark(&path);
            document.seen.push((path, now));
        }
    }
    let mut changed = Vec::new();
    for (path, seen) in &mut document.seen {
        // While an editor saves, there is no file for a moment, or an empty one.
        if let Some(now) = mark(path).filter(|now| now.1 > 0 && Some(*now) != *seen) {
            *seen = Some(now);
            changed.push(path.clone());
        }
    }
    let origin = &document.on_disk.origin;
    let is_own = |path: &PathBuf| Some(path) == origin.path.as_ref();
    let is_rewritten = changed.iter().any(is_own) && (!origin.is_unchanged() || document.error.is_some());
    let has_new_sources = !changed.iter().all(is_own);
    if is_rewritten && is_unsaved(world) {
        let error = read_again(world).err().map(|error| error.to_string());
        let is_conflict = error.is_none() && !world.resource::<Document>().on_disk.origin.is_unchanged();
        world.resource_mut::<Desk>().question = is_conflict.then_some(Question::Conflict);
        world.resource_mut::<Document>().error = error;
    } else if is_rewritten || has_new_sources {
        reload(world, !is_rewritten);
    }
}

fn read_again(world: &World) -> Result<SceneFile, SceneError> {
    let document = world.resource::<Document>();
    SceneFile::open(Path::new(&document.on_disk.origin.name), &document.changes)
}

/// With `only_sources`, the scene's own text is unchanged, and unsaved edits stay.
pub fn reload(world: &mut World, only_sources: bool) {
    let outcome = if only_sources { reload_sources(world) } else { reload_scene(world) };
    world.resource_mut::<Document>().error = outcome.as_ref().err().map(SceneError::to_string);
    if let Ok(restarted) = outcome {
        world.resource_mut::<Desk>().notices.info(if restarted {
            "Reloaded, and restarted"
        } else {
            "Reloaded"
        });
    }
}

fn reload_sources(world: &mut World) -> Result<bool, SceneError> {
    let gesture = world.resource::<Desk>().gesture;
    Timeline::with(world, |timeline, world| timeline.reload_sources(world, gesture))
}

fn reload_scene(world: &mut World) -> Result<bool, SceneError> {
    let (new, gesture) = (read_again(world)?, world.resource::<Desk>().gesture);
    let Document { on_disk: old, changes, .. } = world.resource::<Document>();
    let (old, changes) = (old.clone(), changes.clone());
    let restarted =
        Timeline::with(world, |timeline, world| timeline.reload(world, &old, new.clone(), gesture))?;
    if new.view != old.view {
        world.insert_resource(Viewer::showing(&new.view));
    }
    world.resource_mut::<Desk>().notices.warn_of(&new);
    world.insert_resource(Document { changes, ..Document::new(new) });
    Ok(restarted)
}
