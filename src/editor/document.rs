//! The open file: whether it is saved, and saving it.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::editor::EditorState;
use super::watcher::Watcher;
use crate::files::error::SceneError;
use crate::scene::SceneFile;
use crate::scene::write::outputs::OutputRole;
use crate::scene::write::room;
use crate::sim::animation::SpriteAnim;
use crate::sim::replay::Stage;
use crate::timeline::Timeline;
use crate::timeline::tuning::Bodies;

#[derive(Resource)]
pub struct Document {
    /// The scene as it was last read or saved.
    pub on_disk: SceneFile,
    /// The `--set` changes, which outlast a reload until they are saved.
    pub changes: Vec<String>,
    pub is_unsaved: bool,
    /// The timeline's revision that `is_unsaved` is about.
    pub checked: Option<u64>,
    /// Why the file on disk cannot be read now.
    pub error: Option<SceneError>,
    pub watcher: Watcher,
    /// The tuned text that counts as saved.
    saved_text: String,
}

impl Document {
    pub fn new(scene: SceneFile) -> Self {
        Self {
            changes: Vec::new(),
            is_unsaved: false,
            checked: None,
            error: None,
            watcher: Watcher::new(&scene),
            saved_text: scene.text.clone(),
            on_disk: scene,
        }
    }

    pub fn never_saved(scene: SceneFile) -> Self {
        Self {
            saved_text: String::new(),
            ..Self::new(scene)
        }
    }

    /// Its file is gone, so nothing of it is saved any more.
    pub fn note_deleted(&mut self) {
        (self.saved_text, self.checked) = (String::new(), None);
    }

    /// A tuning that cannot be written counts as unsaved.
    pub fn is_saved_as(&self, text: &Result<String, SceneError>) -> bool {
        text.as_ref() == Ok(&self.saved_text)
    }

    /// Whether `path` is our file, and nobody else has changed it.
    pub fn knows_all_of(&self, path: &Path) -> bool {
        self.on_disk.origin.home() == Some(path) && self.on_disk.origin.is_unchanged()
    }

    /// A path beside the scene, named after it.
    pub fn suggested_path(&self, ending: &str) -> String {
        let outside = self.on_disk.origin.outside();
        outside
            .files
            .absolute(&outside.folder.join(self.on_disk.stem() + ending))
            .display()
            .to_string()
    }

    /// Likewise for a scene. One that came in a package goes in a bundle again.
    pub fn suggested_scene_path(&self, suffix: &str) -> String {
        self.suggested_path(&format!(
            "{suffix}.{}",
            if self.on_disk.origin.package.is_some() {
                "zip"
            } else {
                "toml"
            }
        ))
    }
}

pub fn tuned_text(world: &World) -> Result<String, SceneError> {
    world
        .resource::<Timeline>()
        .tuned_text(world, Bodies::AsPlaced)
}

pub fn is_unsaved(world: &World) -> bool {
    !world.resource::<Document>().is_saved_as(&tuned_text(world))
}

/// Also guards the sheets that have been chosen since the scene was read.
pub fn check_output(world: &World, path: &Path, role: OutputRole) -> Result<(), SceneError> {
    world
        .resource::<Document>()
        .on_disk
        .check_outputs(&[(path, role)], &sheet_files(world))
}

pub fn sheet_files(world: &World) -> Vec<PathBuf> {
    let sprites = world
        .resource::<Stage>()
        .kinds
        .iter()
        .filter_map(|(_, kind)| kind.get::<SpriteAnim>());
    sprites
        .flat_map(|sprite| sprite.animations.sheet.files.clone())
        .collect()
}

pub fn save(world: &mut World, path: &Path) -> Result<(), SceneError> {
    let text = tuned_text(world)?;
    let timeline = world.resource::<Timeline>();
    let origin = &timeline.template().origin;
    let has_lost_source = world
        .resource::<Document>()
        .watcher
        .paths()
        .any(|source| Some(source) != origin.path.as_ref() && !origin.files.exists(source));
    let saved = match room::read_tuned(&text, origin) {
        Ok(tuned) => SceneFile {
            warnings: tuned.warnings.clone(),
            ..tuned.save(path)?
        },
        Err(_) if has_lost_source => SceneFile {
            text: text.clone(),
            ..timeline.tuned_unread(world)?
        }
        .save_unread(path)?,
        Err(error) => return Err(error),
    };
    world
        .resource_mut::<EditorState>()
        .notices
        .warn(&saved.warnings);
    Timeline::with(world, |timeline, world| timeline.note_saved(world));
    world.insert_resource(Document {
        saved_text: text,
        ..Document::new(saved)
    });
    Ok(())
}
