//! What the window does when the scene, its map or a sheet changes on disk.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::scene_file::{self, Document};
use crate::editor::playback::Editing;
use crate::editor::shell::dialog::{self, Question};
use crate::editor::shell::{FrameSet, Notices, SceneReloaded};
use crate::editor::viewport::Viewer;
use crate::files::error::SceneError;
use crate::scene::SceneFile;
use crate::timeline::reload::Reloaded;
use crate::timeline::{Timeline, overrun};

pub fn plugin(app: &mut App) {
    let poll_files = poll_files
        .run_if(|document: Res<Document>| document.watcher.is_due())
        .run_if(not(dialog::is_open));
    app.add_systems(RunFixedMainLoop, poll_files.in_set(FrameSet::Poll));
}

fn poll_files(world: &mut World) {
    // A sheet that was dropped on the window is not in the scene's text yet.
    let sheets = scene_file::sheet_files(world.resource());
    let mut document = world.resource_mut::<Document>();
    document.watcher.add(sheets);
    let files = document.watcher.poll();

    let origin = &document.on_disk.origin;
    let is_scene = |path: &PathBuf| Some(path) == origin.path.as_ref();
    let is_rewritten =
        files.changed.iter().any(is_scene) && (!origin.is_unchanged() || document.error.is_some());
    let has_new_sources = !files.changed.iter().all(is_scene);
    if is_rewritten && scene_file::is_unsaved(world) {
        ask_about_conflict(world);
    } else if is_rewritten {
        reload(world);
    } else if has_new_sources {
        let gesture = world.resource::<Editing>().gesture;
        let outcome = Timeline::with(world, |timeline, world| {
            timeline.reload_sources(world, gesture)
        });
        report(world, outcome);
    }
    for path in &files.deleted {
        report_deletion(world, path);
    }
}

fn ask_about_conflict(world: &mut World) {
    let mut document = world.resource_mut::<Document>();
    let checked = read_again(&document).and_then(|scene| overrun::check_first_tick(&scene));
    document.error = checked.err();
    if document.error.is_none() && !document.on_disk.origin.is_unchanged() {
        let text = "Another program has changed this scene, and you have unsaved edits here.";
        let question = Question::new("The file has changed", text)
            .answer("Load the file, dropping my edits", reload)
            .dismiss("Keep my edits");
        world.spawn(question);
    }
}

fn report_deletion(world: &mut World, path: &Path) {
    let mut document = world.resource_mut::<Document>();
    let advice = if document.on_disk.origin.path.as_deref() == Some(path) {
        document.saved_text.clear();
        document.checked = None;
        "Save writes it again"
    } else {
        "The run goes on with it as it was, and the tuning can still be saved"
    };
    let message = format!("{} is gone from the disk. {advice}.", path.display());
    world.resource_mut::<Notices>().error(message);
}

/// Takes in the scene's file as it now is, and drops unsaved edits.
pub fn reload(world: &mut World) {
    let outcome = reload_scene(world);
    report(world, outcome);
}

fn read_again(document: &Document) -> Result<SceneFile, SceneError> {
    let origin = &document.on_disk.origin;
    SceneFile::open(Path::new(&origin.name), &document.changes, origin)
}

fn reload_scene(world: &mut World) -> Result<Reloaded, SceneError> {
    let document = world.resource::<Document>();
    let new = read_again(document)?;
    let old = document.on_disk.clone();
    let changes = document.changes.clone();
    let gesture = world.resource::<Editing>().gesture;
    let reloaded = Timeline::with(world, |timeline, world| {
        timeline.reload(world, &old, new.clone(), gesture)
    })?;
    if new.view != old.view {
        world.insert_resource(Viewer::showing(&new.view));
    }
    world.resource_mut::<Notices>().warn(&new.warnings);
    world.insert_resource(Document {
        changes,
        ..Document::new(new)
    });
    Ok(reloaded)
}

fn report(world: &mut World, outcome: Result<Reloaded, SceneError>) {
    world.trigger(SceneReloaded);
    let mut notices = world.resource_mut::<Notices>();
    match outcome {
        Ok(Reloaded::Live) => notices.info("Reloaded"),
        Ok(Reloaded::Restarted) => notices.info("Reloaded, and restarted"),
        Err(_) => {}
    }
    world.resource_mut::<Document>().error = outcome.err();
}
