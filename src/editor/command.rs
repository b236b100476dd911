//! What buttons, keys and dropped files ask for, and how each is carried out.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use thiserror::Error;

use super::autosave::{self, Autosave};
use super::bindings::Bindings;
use super::document::{self, Document};
use super::editor::{self, EditorState};
use super::lesson::{self, LessonCommand};
use super::pins::{self, PinCommand};
use super::playback::{self, Playback};
use super::question::Question;
use super::reach::{self, ReachCommand};
use super::sharing::Sharing;
use super::{hot_reload, input, opening, previews, saved_copies};
use crate::analysis::search::limit::LimitError;
use crate::files::error::SceneError;
use crate::scene::quick_controls::QuickControls;
use crate::scene::write::edits::{Presentation, Rebuild};
use crate::scene::write::outputs::OutputRole;
use crate::scene::{Origin, SceneFile};
use crate::sim::animation::SpriteAnim;
use crate::sim::params::{Registry, Value};
use crate::sim::replay::{Action, ActionError, Address, Owner, Stage};
use crate::timeline::Timeline;
use crate::timeline::request::{Request, RequestError};
use crate::timeline::restart::Restart;

#[derive(Debug, Error)]
pub enum CommandError {
    #[error(transparent)]
    Action(#[from] ActionError),
    #[error(transparent)]
    Request(#[from] RequestError),
    #[error(transparent)]
    File(#[from] SceneError),
    #[error(transparent)]
    Limit(#[from] LimitError),
}

#[derive(Clone)]
pub enum EditorCommand {
    /// With the gesture that it belongs to.
    Edit(Action, u64),
    Request(Request, u64),
    Undo,
    Redo,
    Seek(u32),
    /// One tick on, or one back.
    Step(i32),
    /// From tick 0, with the tuning kept.
    Restart(Restart),
    Open {
        name: PathBuf,
        changes: Vec<String>,
    },
    /// Files that arrived together.
    OpenAmong(Vec<PathBuf>),
    /// A scene with this text, in no file yet.
    New(&'static str),
    Present(Presentation),
    Rebuild(Rebuild),
    ChooseQuickControls(QuickControls),
    /// Makes the changes to bodies in this run part of the scene.
    Keep,
    Save,
    Write(Output, PathBuf),
    CopyLink(Sharing),
    ExportPage(Sharing),
    Lesson(LessonCommand),
    Reach(ReachCommand),
    Pin(PinCommand),
    /// Takes in the file as it now is on disk.
    Reload,
    /// An autosave, by the name of its entry.
    Recover(String),
    DiscardAutosave(String),
    /// The page's copy of a saved scene, by the name of its entry.
    OpenSavedCopy(String),
    DeleteSavedCopy(String),
    SaveBindings,
    SnapshotBudget(usize),
    Quit,
    /// The user has been asked about this one, and said yes.
    Confirmed(Box<EditorCommand>),
}

impl EditorCommand {
    pub fn open(name: PathBuf) -> Self {
        Self::Open {
            name,
            changes: Vec::new(),
        }
    }

    pub fn confirmed(self) -> Self {
        Self::Confirmed(Box::new(self))
    }
}

#[derive(Clone)]
pub enum Output {
    /// With what to do once it is saved.
    Scene(Option<Box<EditorCommand>>),
    Recording,
    Bundle(Sharing),
    Csv(String),
}

pub fn run_all(world: &mut World) {
    for command in std::mem::take(&mut world.resource_mut::<EditorState>().commands) {
        if let Err(error) = run(world, command, false) {
            world.resource_mut::<EditorState>().notices.error(error);
        }
    }
}

fn origin(world: &World) -> &Origin {
    &world.resource::<Timeline>().template().origin
}

fn ask(world: &mut World, question: Question) {
    world.resource_mut::<EditorState>().question = Some(question);
}

fn run(world: &mut World, command: EditorCommand, is_confirmed: bool) -> Result<(), CommandError> {
    match command {
        EditorCommand::Confirmed(command) => run(world, *command, true)?,
        EditorCommand::Edit(action, gesture) => {
            let when = world.resource::<EditorState>().when();
            reach::note_edit(world, &action);
            previews::leave_ghost(world, &action, gesture, when);
            Timeline::with(world, |timeline, world| {
                timeline.perform(world, action, gesture, when)
            })?;
        }
        EditorCommand::Undo | EditorCommand::Redo => {
            previews::forget(world);
            world.resource_mut::<reach::ReachState>().limits = None;
            world.resource_mut::<Playback>().stops_at = None;
            let is_undo = matches!(command, EditorCommand::Undo);
            let label = world.resource::<Timeline>().undo_labels()[usize::from(!is_undo)]
                .map(str::to_owned);
            Timeline::with(
                world,
                if is_undo {
                    Timeline::undo
                } else {
                    Timeline::redo
                },
            );
            let verb = if is_undo { "undo" } else { "redo" };
            world.resource_mut::<EditorState>().notices.info(
                label.map_or(format!("Nothing to {verb}"), |label| {
                    format!("{}: {label}", if is_undo { "Undone" } else { "Redone" })
                }),
            );
        }
        EditorCommand::Seek(tick) => {
            world.resource_mut::<Playback>().interrupt();
            Timeline::with(world, |timeline, world| timeline.seek(world, tick));
        }
        EditorCommand::Step(ticks) => {
            if ticks > 0 && !world.resource::<Timeline>().is_catching_up() {
                input::feed(world);
            }
            let tick = world
                .resource::<Timeline>()
                .now(world)
                .saturating_add_signed(ticks);
            run(world, EditorCommand::Seek(tick), false)?;
            world.resource_mut::<Playback>().pause();
        }
        EditorCommand::Request(request, gesture) => {
            let timeline = world.resource::<Timeline>();
            let action = request.resolve(
                world.resource(),
                &timeline.template().origin,
                timeline.setup().tick_rate,
            )?;
            run(world, EditorCommand::Edit(action, gesture), false)?;
        }
        EditorCommand::Restart(restart) => restart_run(world, restart)?,
        EditorCommand::Present(edit) => {
            Timeline::with(world, |timeline, world| timeline.present(world, edit))?
        }
        EditorCommand::Rebuild(edit) => {
            Timeline::with(world, |timeline, world| timeline.rebuild(world, &edit))?;
            previews::forget(world);
            reach::forget(world);
            playback::wait_for_first_key(world);
        }
        EditorCommand::ChooseQuickControls(controls) => {
            Timeline::with(world, |timeline, world| {
                timeline.choose_quick_controls(world, controls)
            });
        }
        EditorCommand::Keep => {
            Timeline::with(world, Timeline::keep);
            world
                .resource_mut::<EditorState>()
                .notices
                .info("Kept. The scene now starts that way.");
        }
        EditorCommand::Open { name, .. } if opening::is_sheet(world, &name) => {
            give_sheet_to_current_kind(world, &name)?;
        }
        EditorCommand::Open { .. }
        | EditorCommand::New(_)
        | EditorCommand::Recover(_)
        | EditorCommand::OpenSavedCopy(_)
        | EditorCommand::Quit
            if !is_confirmed && document::is_unsaved(world) =>
        {
            ask(world, Question::Unsaved(command))
        }
        EditorCommand::Open { name, changes } => opening::open(world, &name, changes)?,
        EditorCommand::OpenAmong(paths) => opening::open_among(world, paths)?,
        EditorCommand::New(text) => editor::show(world, SceneFile::blank(text, origin(world))?),
        EditorCommand::Quit => {
            world.resource_mut::<Autosave>().close();
            world.write_message(AppExit::Success);
        }
        EditorCommand::Save => save(world, None)?,
        EditorCommand::Write(output, path) => {
            let role = if matches!(output, Output::Scene(_)) {
                OutputRole::Scene
            } else {
                OutputRole::Other
            };
            document::check_output(world, &path, role)?;
            if !is_confirmed && would_overwrite(world, &output, &path) {
                ask(
                    world,
                    Question::Overwrite(path.clone(), EditorCommand::Write(output, path)),
                );
            } else {
                write(world, output, &path)?;
            }
        }
        EditorCommand::CopyLink(sharing) => sharing.copy_link(world)?,
        EditorCommand::ExportPage(sharing) => sharing.export_page(world)?,
        EditorCommand::Lesson(command) => lesson::run(world, command)?,
        EditorCommand::Reach(command) => reach::run(world, command)?,
        EditorCommand::Pin(command) => pins::run(world, command)?,
        EditorCommand::Reload => hot_reload::reload(world),
        EditorCommand::Recover(entry) => autosave::recover(world, &entry)?,
        EditorCommand::DiscardAutosave(entry) => world.resource_mut::<Autosave>().discard(&entry),
        EditorCommand::OpenSavedCopy(entry) => saved_copies::open(world, entry)?,
        EditorCommand::DeleteSavedCopy(entry) => saved_copies::delete(world, &entry),
        EditorCommand::SaveBindings => world
            .resource::<Bindings>()
            .save(&world.resource::<EditorState>().store)?,
        EditorCommand::SnapshotBudget(bytes) => {
            world.resource_mut::<Timeline>().snapshots.budget = bytes
        }
    }
    Ok(())
}

pub fn restart_run(world: &mut World, restart: Restart) -> Result<(), SceneError> {
    let left_behind = world.resource::<Timeline>().run_only_changes(world);
    let warnings = Timeline::with(world, |timeline, world| timeline.restart(world, restart))?;
    previews::forget(world);
    playback::wait_for_first_key(world);
    let mut playback = world.resource_mut::<Playback>();
    playback.is_interrupted = playback.paused;
    let notices = &mut world.resource_mut::<EditorState>().notices;
    notices.warn(&warnings);
    if left_behind > 0 {
        notices
            .info("That run's changes to bodies are gone. To have them back, undo and press Keep.");
    }
    Ok(())
}

/// The command or the question that saves the scene, with `then` to follow.
pub fn saving(
    document: &Document,
    then: Option<EditorCommand>,
) -> Result<EditorCommand, Box<Question>> {
    let output = Output::Scene(then.map(Box::new));
    match document.on_disk.origin.home() {
        Some(path) => Ok(EditorCommand::Write(output, path.to_owned())),
        None => Err(Question::file(Some(output), document.suggested_scene_path("")).into()),
    }
}

fn save(world: &mut World, then: Option<EditorCommand>) -> Result<(), CommandError> {
    match saving(world.resource(), then) {
        Ok(command) => run(world, command, false)?,
        Err(question) => ask(world, *question),
    }
    Ok(())
}

fn would_overwrite(world: &World, output: &Output, path: &Path) -> bool {
    let is_ours =
        matches!(output, Output::Scene(_)) && world.resource::<Document>().knows_all_of(path);
    // In a browser, writing is a download, which replaces nothing.
    let files = origin(world).outside().files;
    files.lasts() && files.exists(path) && !is_ours
}

fn write(world: &mut World, output: Output, path: &Path) -> Result<(), CommandError> {
    match &output {
        Output::Scene(_) => document::save(world, path)?,
        Output::Recording => _ = world.resource::<Timeline>().recording(world)?.save(path)?,
        Output::Bundle(sharing) => sharing.save_bundle(world, path)?,
        Output::Csv(text) => origin(world).outside().files.write(path, text.as_bytes())?,
    }
    let left_out = world.resource::<Timeline>().run_only_changes(world);
    let remark = match output {
        Output::Scene(_) if left_out > 0 => {
            ", but for the changes that belong to this run alone".to_owned()
        }
        Output::Recording => format!(", a run of {:.1} s", world.resource::<Timeline>().seconds()),
        _ => String::new(),
    };
    let is_download = !origin(world).outside().files.lasts();
    let verb = if is_download { "Downloading" } else { "Saved" };
    world
        .resource_mut::<EditorState>()
        .notices
        .info(format!("{verb} {}{remark}", path.display()));
    if is_download && matches!(output, Output::Scene(_)) {
        keep_copy_of_download(world);
    }
    if !matches!(output, Output::Csv(_)) {
        editor::note_recent(world, path);
    }
    if let Output::Scene(Some(then)) = output {
        run(world, *then, true)?;
    }
    Ok(())
}

fn keep_copy_of_download(world: &mut World) {
    // The autosave is as large as the copy, and the store may have room for only one of them.
    world.resource_mut::<Autosave>().clear();
    let kept = saved_copies::keep(world);
    let notices = &mut world.resource_mut::<EditorState>().notices;
    match kept {
        Ok(()) => notices.info("This browser keeps a copy too, in the File menu."),
        Err(error) => notices.error(format!(
            "The download is the only copy, so check that it has arrived. {error}"
        )),
    }
}

/// A sheet that is opened or dropped goes to the kind that the panel shows.
fn give_sheet_to_current_kind(world: &mut World, path: &Path) -> Result<(), CommandError> {
    let current = world
        .resource::<Stage>()
        .kinds
        .chosen_or_first(world.resource::<EditorState>().chosen_kind);
    let no_kind = || {
        SceneError::new(
            path.display(),
            "there is no kind to give this sheet to; add one first",
        )
    };
    let (id, kind) = current.ok_or_else(no_kind)?;
    let notice = format!(
        "{} now wears this sheet. Choose its tags under Sprite.",
        kind.name
    );
    // A scale that fitted the built-in runner to this level says nothing about the user's own art.
    let is_fitted = kind.get().is_some_and(|sprite: &SpriteAnim| {
        sprite.animations.sheet.is_runner() && sprite.scale != 1.0
    });
    let sheet = opening::load_sheet(world, path)?;

    let mut editor = world.resource_mut::<EditorState>();
    editor.notices.info(notice);
    let gesture = editor.gesture;
    let scale = is_fitted.then_some(("sprite.scale", Value::Number(1.0)));
    for (key, value) in [("sprite.sheet", Value::Sheet(sheet))]
        .into_iter()
        .chain(scale)
    {
        let param = world
            .resource::<Registry>()
            .param(key)
            .map_err(ActionError::from)?;
        let edit = Action::Set(Address::Param(Owner::Kind(id), param), value.into());
        run(world, EditorCommand::Edit(edit, gesture), false)?;
    }
    Ok(())
}
