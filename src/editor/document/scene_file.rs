//! The open scene's file, and whether the scene in the window differs from it.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::watcher::Watcher;
use crate::editor::shell::{Notices, RunReplaced, SceneOpened};
use crate::files::error::SceneError;
use crate::scene::text_of_any_level;
use crate::scene::{Origin, OutputRole, SceneFile};
use crate::timeline::Timeline;

#[derive(Resource)]
pub struct OpenFile {
    pub origin: Origin,
    /// The scene as it was last opened or saved, without any recording.
    pub saved: SceneFile,
    /// Save never writes over a recording, since the scene lacks its run.
    pub(super) is_recording: bool,
    /// The `--set` overrides, which outlast a reload until they are saved.
    pub(super) changes: Vec<String>,
    pub(super) is_unsaved: bool,
    /// The timeline's revision when `is_unsaved` was last worked out.
    pub(super) checked: Option<u64>,
    /// Why the file on disk cannot be read now.
    pub(super) error: Option<SceneError>,
    pub(super) watcher: Watcher,
    /// The text of `saved`. It is empty if no file holds the scene.
    pub(super) saved_text: String,
}

impl OpenFile {
    pub fn new(scene: &SceneFile) -> Self {
        let saved = scene.without_recording();
        Self {
            origin: scene.origin.clone(),
            is_recording: scene.recording.is_some(),
            changes: Vec::new(),
            is_unsaved: false,
            checked: None,
            error: None,
            watcher: Watcher::new(&scene.origin, &scene.sources),
            saved_text: saved.text().unwrap_or_default(),
            saved,
        }
    }

    /// A scene that cannot be written counts as unsaved. Going to another level is no change.
    pub fn is_saved_as(&self, text: &Result<String, SceneError>) -> bool {
        let Ok(text) = text else { return false };
        let has_levels = self.saved.document.game.has_levels && !self.saved_text.is_empty();
        *text == self.saved_text
            || has_levels
                && text_of_any_level(text, &[]) == text_of_any_level(&self.saved_text, &[])
    }

    /// A path beside the scene, named after it.
    pub fn suggested_path(&self, ending: &str) -> String {
        let outside = self.origin.outside();
        let path = outside.folder.join(self.origin.stem() + ending);
        outside.files.absolute(&path).display().to_string()
    }

    /// The extensions that the scene can be saved with, best first. A scene that came in a package
    /// goes into a bundle, which keeps its maps and art.
    pub fn extensions(&self) -> [&'static str; 2] {
        match self.origin.package {
            Some(_) => ["zip", "toml"],
            None => ["toml", "zip"],
        }
    }
}

/// Puts a scene in the window, in place of all that was there.
pub fn show(world: &mut World, scene: SceneFile) {
    let file = OpenFile::new(&scene);
    let beside = PathBuf::from(file.suggested_path(".toml"));
    world.insert_resource(file);
    Timeline::open(world, scene.clone());
    world.trigger(SceneOpened);
    world.trigger(RunReplaced);
    world.flush();

    let mut notices = world.resource_mut::<Notices>();
    let origin = &scene.origin;
    if origin.is_map_alone && origin.package.is_none() && origin.files.is_file(&beside) {
        let stem = scene.origin.stem();
        notices.info(format!(
            "This is the map alone. For its tuning, open {stem}.toml."
        ));
    }
    notices.warn(&scene.warnings);
}

/// What Save would write.
pub fn scene_text(world: &World) -> Result<String, SceneError> {
    world.resource::<Timeline>().scene().text()
}

pub fn is_unsaved(world: &World) -> bool {
    !world.resource::<OpenFile>().is_saved_as(&scene_text(world))
}

/// Refuses a path that would overwrite one of the scene's own maps or sheets.
pub fn check_output(world: &World, path: &Path, role: OutputRole) -> Result<(), SceneError> {
    let sources = world.resource::<Timeline>().scene().all_sources();
    world
        .resource::<OpenFile>()
        .origin
        .check_outputs(&[(path, role)], &sources)
}
