//! What the window does when the scene, its map or a sheet changes on disk.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::scene_file::{self, OpenFile};
use crate::editor::shell::dialog::{self, Question};
use crate::editor::shell::{FrameSet, Notices, RunReplaced, SceneReloaded};
use crate::editor::viewport::Viewer;
use crate::files::error::SceneError;
use crate::scene::{ReadOptions, SceneFile};
use crate::timeline::Timeline;
use crate::timeline::reload::Reloaded;

pub fn plugin(app: &mut App) {
    let poll_files = poll_files
        .run_if(|file: Res<OpenFile>| file.watcher.is_due())
        .run_if(not(dialog::is_open));
    app.add_systems(RunFixedMainLoop, poll_files.in_set(FrameSet::Poll));
}

fn poll_files(world: &mut World) {
    // A sheet that was dropped on the window is not in the scene's file yet.
    let sources = world.resource::<Timeline>().scene().all_sources();
    let mut file = world.resource_mut::<OpenFile>();
    file.watcher.add(sources);
    let files = file.watcher.poll();

    let origin = &file.origin;
    let is_scene = |path: &PathBuf| Some(path) == origin.path.as_ref();
    let is_rewritten =
        files.changed.iter().any(is_scene) && (!origin.is_unchanged() || file.error.is_some());
    let has_new_sources = !files.changed.iter().all(is_scene);
    if is_rewritten && scene_file::is_unsaved(world) {
        ask_about_conflict(world);
    } else if is_rewritten {
        reload(world);
    } else if has_new_sources {
        let outcome = Timeline::with(world, |timeline, world| {
            timeline.reload(world, timeline.scene().with_new_sources()?)
        });
        report(world, outcome);
    }
    for path in &files.deleted {
        report_deletion(world, path);
    }
}

fn ask_about_conflict(world: &mut World) {
    let checked = read_again(world).and_then(|(_, scene)| scene.check_first_tick());
    let mut file = world.resource_mut::<OpenFile>();
    file.error = checked.err();
    if file.error.is_none() && !file.origin.is_unchanged() {
        let text = "Another program has changed this scene, and you have unsaved edits here.";
        let question = Question::new("The file has changed", text)
            .answer("Load the file, dropping my edits", reload)
            .dismiss("Keep my edits");
        world.spawn(question);
    }
}

fn report_deletion(world: &mut World, path: &Path) {
    let mut file = world.resource_mut::<OpenFile>();
    let advice = if file.origin.path.as_deref() == Some(path) {
        file.saved_text.clear();
        file.checked = None;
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

/// The scene as its file has it, and the same at the level that is to be open.
fn read_again(world: &World) -> Result<(SceneFile, SceneFile), SceneError> {
    let file = world.resource::<OpenFile>();
    let options = ReadOptions {
        overrides: file.changes.clone(),
        ..ReadOptions::in_place_of(world.resource::<Timeline>().scene())
    };
    let new = SceneFile::open(Path::new(&file.origin.name), &options, &file.origin)?;
    // The open level stays open, unless it is gone or the file now names another.
    let open = world.resource::<Timeline>().scene().level();
    let stays = new.level() == file.saved.level()
        && new.recording.is_none()
        && new.levels().any(|name| name == open);
    let at_level = if stays && new.level() != open {
        new.with_level(open)?
    } else {
        new.clone()
    };
    Ok((new, at_level))
}

fn reload_scene(world: &mut World) -> Result<Reloaded, SceneError> {
    let (read, new) = read_again(world)?;
    let reloaded = Timeline::with(world, |timeline, world| timeline.reload(world, new.clone()))?;
    let old = world.resource::<OpenFile>();
    let changes = old.changes.clone();
    if read.document.view != old.saved.document.view {
        world.insert_resource(Viewer::showing(&new.document.view));
    }
    world.resource_mut::<Notices>().warn(&new.warnings);
    world.insert_resource(OpenFile {
        changes,
        ..OpenFile::new(&read)
    });
    Ok(reloaded)
}

fn report(world: &mut World, outcome: Result<Reloaded, SceneError>) {
    world.trigger(SceneReloaded);
    if outcome == Ok(Reloaded::Restarted) {
        world.trigger(RunReplaced);
    }
    let mut notices = world.resource_mut::<Notices>();
    match outcome {
        Ok(Reloaded::Live) => notices.info("Reloaded"),
        Ok(Reloaded::Restarted) => notices.info("Reloaded, and restarted"),
        Err(_) => {}
    }
    world.resource_mut::<OpenFile>().error = outcome.err();
}
