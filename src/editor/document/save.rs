//! Saving the scene or a recording, and asking to save before unsaved work would be lost.

use std::path::Path;

use bevy::prelude::*;
use bevy::window::WindowCloseRequested;

use super::output::{self, Output};
use super::scene_file::{self, Document};
use super::stored::{self, Autosave};
use super::{edits, recent};
use crate::editor::input::{AddShortcut, Shortcut};
use crate::editor::shell::dialog::Question;
use crate::editor::shell::{FrameSet, IS_BROWSER, Notices, Outcome, RequestExt};
use crate::files::error::SceneError;
use crate::scene::SceneFile;
use crate::scene::write::room;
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
    let home = world.resource::<Document>().on_disk.origin.home();
    match home.map(Path::to_owned) {
        Some(path) => output.write_to(world, path, false)?,
        None => ask_for_name(world, output),
    }
    Ok(())
}

fn ask_for_name(world: &mut World, output: Output) {
    let extensions = world.resource::<Document>().extensions();
    output.ask_where(world, "Save the scene", "", &extensions);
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
    let text = scene_file::tuned_text(world)?;
    let timeline = world.resource::<Timeline>();
    let origin = &timeline.template().origin;
    let is_lost = |source| Some(source) != origin.path.as_ref() && !origin.files.exists(source);
    let has_lost_source = world.resource::<Document>().watcher.paths().any(is_lost);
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
    world.resource_mut::<Notices>().warn(&saved.warnings);
    Timeline::with(world, |timeline, world| timeline.note_saved(world));
    world.insert_resource(Document {
        saved_text: text,
        ..Document::new(saved)
    });
    Ok(())
}

pub fn save_recording(world: &mut World) {
    let output = Output::new(|world, path| {
        let timeline = world.resource::<Timeline>();
        timeline.recording(world)?.save(path)?;
        let remark = format!(", a run of {:.1} s", timeline.seconds());
        output::note_written(world, path, &remark);
        recent::note_recent(world, path);
        Ok(())
    });
    let title = "Save a recording of this run";
    let extensions = world.resource::<Document>().extensions();
    output.ask_where(world, title, "-recording", &extensions);
}
