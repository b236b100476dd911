//! The open scene's file, and whether the scene in the window differs from it.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::watcher::Watcher;
use crate::editor::shell::{Notices, RunReplaced, SceneOpened};
use crate::files::error::SceneError;
use crate::scene::SceneFile;
use crate::scene::write::outputs::OutputRole;
use crate::sim::animation::SpriteAnim;
use crate::sim::replay::Stage;
use crate::timeline::Timeline;
use crate::timeline::tuning::Bodies;

#[derive(Resource)]
pub struct Document {
    /// The scene as it was last read or saved.
    pub on_disk: SceneFile,
    /// The `--set` overrides, which outlast a reload until they are saved.
    pub(super) changes: Vec<String>,
    pub(super) is_unsaved: bool,
    /// The timeline's revision when `is_unsaved` was last worked out.
    pub(super) checked: Option<u64>,
    /// Why the file on disk cannot be read now.
    pub(super) error: Option<SceneError>,
    pub(super) watcher: Watcher,
    /// The tuned text that counts as saved. It is empty if no file holds the scene.
    pub(super) saved_text: String,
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

    /// A tuning that cannot be written counts as unsaved.
    pub fn is_saved_as(&self, text: &Result<String, SceneError>) -> bool {
        text.as_ref() == Ok(&self.saved_text)
    }

    /// A path beside the scene, named after it.
    pub fn suggested_path(&self, ending: &str) -> String {
        let outside = self.on_disk.origin.outside();
        let path = outside.folder.join(self.on_disk.stem() + ending);
        outside.files.absolute(&path).display().to_string()
    }

    /// The extensions that the scene can be saved with, best first. A scene that came in a package
    /// goes into a bundle, which keeps its maps and art.
    pub fn extensions(&self) -> [&'static str; 2] {
        match self.on_disk.origin.package {
            Some(_) => ["zip", "toml"],
            None => ["toml", "zip"],
        }
    }
}

/// Puts a scene in the window, in place of all that was there.
pub fn show(world: &mut World, scene: SceneFile) {
    let document = Document::new(scene.clone());
    let beside = PathBuf::from(document.suggested_path(".toml"));
    world.insert_resource(document);
    Timeline::open(world, scene.clone());
    world.trigger(SceneOpened);
    world.trigger(RunReplaced);
    world.flush();

    let mut notices = world.resource_mut::<Notices>();
    let origin = &scene.origin;
    if scene.is_map_alone() && origin.package.is_none() && origin.files.is_file(&beside) {
        let stem = scene.stem();
        notices.info(format!(
            "This is the map alone. For its tuning, open {stem}.toml."
        ));
    }
    notices.warn(&scene.warnings);
}

/// What Save would write.
pub fn tuned_text(world: &World) -> Result<String, SceneError> {
    let timeline = world.resource::<Timeline>();
    timeline.tuned_text(world, Bodies::AsPlaced)
}

pub fn is_unsaved(world: &World) -> bool {
    !world.resource::<Document>().is_saved_as(&tuned_text(world))
}

/// Refuses a path that would overwrite one of the scene's own maps or sheets.
pub fn check_output(world: &World, path: &Path, role: OutputRole) -> Result<(), SceneError> {
    let scene = &world.resource::<Document>().on_disk;
    scene.check_outputs(&[(path, role)], &sheet_files(world.resource()))
}

/// The files of every sheet in use, which includes those chosen since the scene was read.
pub fn sheet_files(stage: &Stage) -> Vec<PathBuf> {
    let kinds = stage.kinds.iter();
    let sprites = kinds.filter_map(|(_, kind)| kind.get::<SpriteAnim>());
    sprites
        .flat_map(|sprite| sprite.animations.sheet.files.clone())
        .collect()
}
