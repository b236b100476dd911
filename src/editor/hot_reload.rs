//! What the window does when the scene, its map or a sheet changes on disk.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::document::{self, Document};
use super::editor::EditorState;
use super::question::Question;
use crate::files::error::SceneError;
use crate::scene::SceneFile;

use super::view::Viewer;
use crate::timeline::reload::Reloaded;
use crate::timeline::{Timeline, overrun};

pub fn watch(world: &mut World) {
    if !world.resource::<Document>().watcher.is_due()
        || world.resource::<EditorState>().question.is_some()
    {
        return;
    }
    // A sheet that was dropped on the window is not in the scene's text yet.
    let sheets = document::sheet_files(world);
    let mut document = world.resource_mut::<Document>();
    document.watcher.add(sheets);
    let (changed, deleted) = (document.watcher.poll(), document.watcher.newly_deleted());

    let origin = &document.on_disk.origin;
    let is_own = |path: &PathBuf| Some(path) == origin.path.as_ref();
    let is_rewritten =
        changed.iter().any(is_own) && (!origin.is_unchanged() || document.error.is_some());
    let has_new_sources = !changed.iter().all(is_own);
    if is_rewritten && document::is_unsaved(world) {
        let error = read_again(world)
            .and_then(|scene| overrun::check_first_tick(&scene))
            .err();
        let is_conflict =
            error.is_none() && !world.resource::<Document>().on_disk.origin.is_unchanged();
        world.resource_mut::<EditorState>().question = is_conflict.then_some(Question::Conflict);
        world.resource_mut::<Document>().error = error;
    } else if is_rewritten {
        reload(world);
    } else if has_new_sources {
        let gesture = world.resource::<EditorState>().gesture;
        let outcome = Timeline::with(world, |timeline, world| {
            timeline.reload_sources(world, gesture)
        });
        report(world, outcome);
    }
    deleted
        .iter()
        .for_each(|path| tell_of_deletion(world, path));
}

fn tell_of_deletion(world: &mut World, path: &Path) {
    let mut document = world.resource_mut::<Document>();
    let advice = if document.on_disk.origin.path.as_deref() == Some(path) {
        document.note_deleted();
        "Save writes it again"
    } else {
        "The run goes on with it as it was, and the tuning can still be saved"
    };
    world.resource_mut::<EditorState>().notices.error(format!(
        "{} is gone from the disk. {advice}.",
        path.display()
    ));
}

/// Takes in the scene's file as it now is, and drops unsaved edits.
pub fn reload(world: &mut World) {
    let outcome = reload_scene(world);
    report(world, outcome);
}

fn read_again(world: &World) -> Result<SceneFile, SceneError> {
    let Document {
        on_disk, changes, ..
    } = world.resource();
    SceneFile::open(Path::new(&on_disk.origin.name), changes, &on_disk.origin)
}

fn reload_scene(world: &mut World) -> Result<Reloaded, SceneError> {
    let (new, gesture) = (read_again(world)?, world.resource::<EditorState>().gesture);
    let Document {
        on_disk: old,
        changes,
        ..
    } = world.resource::<Document>();
    let (old, changes) = (old.clone(), changes.clone());
    let reloaded = Timeline::with(world, |timeline, world| {
        timeline.reload(world, &old, new.clone(), gesture)
    })?;
    if new.view != old.view {
        world.insert_resource(Viewer::showing(&new.view));
    }
    world
        .resource_mut::<EditorState>()
        .notices
        .warn(&new.warnings);
    world.insert_resource(Document::new(new));
    world.resource_mut::<Document>().changes = changes;
    Ok(reloaded)
}

fn report(world: &mut World, outcome: Result<Reloaded, SceneError>) {
    super::reach::forget(world);
    let notices = &mut world.resource_mut::<EditorState>().notices;
    match outcome {
        Ok(Reloaded::Live) => notices.info("Reloaded"),
        Ok(Reloaded::Restarted) => notices.info("Reloaded, and restarted"),
        Err(_) => {}
    }
    world.resource_mut::<Document>().error = outcome.err();
}
