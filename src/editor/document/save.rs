//! Saving the scene or a recording, and asking to save before unsaved work would be lost.

use std::path::Path;

use bevy::prelude::*;
use bevy::window::WindowCloseRequested;

use super::output::{self, Output};
use super::scene_file::{self, OpenFile};
use super::stored::{self, Autosave};
use super::watcher::Watcher;
use super::{edits, recent};
use crate::editor::input::{AddShortcut, Shortcut};
use crate::editor::shell::dialog::Question;
use crate::editor::shell::{FrameSet, IS_BROWSER, Notices, Outcome, RequestExt};
use crate::files::error::SceneError;
use crate::timeline::Timeline;

pub fn plugin(app: &mut App) {
    let request_save = |mut commands: Commands| commands.request(save);
    let request_quit = |mut commands: Commands| commands.request_after_typing(quit);
    let on_close = request_quit.run_if(on_message::<WindowCloseRequested>);
    app.add_shortcut(Shortcut::chord('s').also_while_typing(), request_save)
        .add_key_help("Ctrl+S, Ctrl+O", "Save, open")
        .add_systems(RunFixedMainLoop, on_close.in_set(FrameSet::Input));
    if !IS_BROWSER {
        let chord = Shortcut::chord('q').also_while_typing().also_in_play_only();
        app.add_shortcut(chord, request_quit);
    }
}

/// What to do once the scene is saved, or its changes are given up.
pub trait Next: Fn(&mut World) -> Outcome + Clone + Send + Sync + 'static {}

impl<F: Fn(&mut World) -> Outcome + Clone + Send + Sync + 'static> Next for F {}

/// Goes on at once if there is no unsaved work, and otherwise asks first.
pub fn after_saving(world: &mut World, next: impl Next) -> Outcome {
    if !scene_file::is_unsaved(world) {
        return next(world);
    }
    let saved = scene_output(next.clone());
    let text = "The scene has changed since it was last saved.";
    let question = Question::new("Save your changes?", text)
        .answer("Save", |world| save_in_place(world, saved))
        .answer("Discard changes", next)
        .dismiss("Cancel");
    world.spawn(question);
    Ok(())
}

fn quit(world: &mut World) -> Outcome {
    after_saving(world, |world: &mut World| {
        world.resource_mut::<Autosave>().close();
        world.write_message(AppExit::Success);
        Ok(())
    })
}

pub fn save(world: &mut World) -> Outcome {
    save_in_place(world, scene_output(|_: &mut World| Ok(())))
}

pub fn save_as(world: &mut World) {
    ask_for_name(world, scene_output(|_: &mut World| Ok(())));
}

fn save_in_place(world: &mut World, output: Output) -> Outcome {
    let file = world.resource::<OpenFile>();
    let home = file.origin.home().filter(|_| !file.is_recording);
    match home.map(Path::to_owned) {
        Some(path) => output.write_to(world, path, false)?,
        None => ask_for_name(world, output),
    }
    Ok(())
}

fn ask_for_name(world: &mut World, output: Output) {
    let file = world.resource::<OpenFile>();
    let extensions = file.extensions();
    let suffix = if file.is_recording { "-scene" } else { "" };
    output.ask_where(world, "Save the scene", suffix, &extensions);
}

fn scene_output(next: impl Next) -> Output {
    let output = Output::new(move |world, path| {
        write_scene(world, path)?;
        let remark = match edits::run_only_changes(world) {
            0 => "",
            _ => ", but for the changes that belong to this run alone",
        };
        output::note_written(world, path, remark);
        if output::is_download(world) {
            stored::keep_copy_of_download(world);
        }
        recent::note_recent(world, path);
        next(world)
    });
    output.of_scene()
}

fn write_scene(world: &mut World, path: &Path) -> Result<(), SceneError> {
    let scene = world.resource::<Timeline>().scene();
    let written = scene.save(path)?;
    let file = OpenFile {
        watcher: Watcher::new(&written.origin, &written.sources),
        origin: written.origin,
        ..OpenFile::new(scene)
    };
    world.insert_resource(file);
    world.resource_mut::<Notices>().warn(&written.warnings);
    Ok(())
}

pub fn save_recording(world: &mut World) {
    let output = Output::new(|world, path| {
        let timeline = world.resource::<Timeline>();
        timeline.recording(world).save(path)?;
        let remark = format!(", a run of {:.1} s", timeline.seconds());
        output::note_written(world, path, &remark);
        recent::note_recent(world, path);
        Ok(())
    });
    let title = "Save a recording of this run";
    let extensions = world.resource::<OpenFile>().extensions();
    output.ask_where(world, title, "-recording", &extensions);
}
