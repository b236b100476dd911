//! What buttons, keys and dropped files ask for, and how each is carried out.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::autosave::{Autosave, Orphan};
use super::desk::{self, Desk};
use super::document::{self, Document};
use super::pace::Playback;
use super::{keys, previews};
use crate::scene::error::SceneError;
use crate::scene::sheet::{self, Notes};
use crate::scene::write::overrides;
use crate::scene::{SceneFile, files};
use crate::sim::door::action::{Action, Address, Owner};
use crate::sim::sprite::SpriteAnim;
use crate::sim::stage::Stage;
use crate::sim::value::Value;
use crate::timeline::Timeline;
use crate::timeline::keeping::Bodies;

#[derive(Clone)]
pub enum Command {
    /// With the gesture that it belongs to.
    Edit(Action, u64),
    Undo,
    Redo,
    Seek(u32),
    /// One tick on, or one back.
    Step(i32),
    /// From tick 0 with the tuning kept, and with these `KEY=VALUE` changes.
    Restart(Vec<String>),
    Open {
        name: PathBuf,
        changes: Vec<String>,
    },
    Save,
    Write(Output, PathBuf),
    /// Takes in the file as it now is on disk.
    Reload,
    Recover(PathBuf),
    DiscardAutosave(PathBuf),
    SnapshotBudget(usize),
    Quit,
    /// The user has been asked about this one, and said yes.
    Confirmed(Box<Command>),
}

impl Command {
    pub fn open(name: PathBuf) -> Self {
        Self::Open { name, changes: Vec::new() }
    }

    pub fn confirmed(self) -> Self {
        Self::Confirmed(Box::new(self))
    }
}

#[derive(Clone)]
pub enum Output {
    /// With what to do once it is saved.
    Scene(Option<Box<Command>>),
    Recording,
    Csv(String),
}

pub enum Question {
    /// Whether to save before this command.
    Unsaved(Command),
    /// Whether this command may replace that file.
    Overwrite(PathBuf, Command),
    /// The file has changed on disk, and there are unsaved edits here.
    Conflict,
    /// Which layers of this map are walls, with the ones ticked so far.
    Layers(PathBuf, Vec<(String, bool)>),
    Recover(Orphan),
    /// Which file to open, or with an output, to write.
    File(Option<Output>, String),
}

pub fn run_all(world: &mut World) {
    for command in std::mem::take(&mut world.resource_mut::<Desk>().commands) {
        if let Err(message) = run(world, command, false) {
            world.resource_mut::<Desk>().notices.error(message);
        }
    }
}

fn ask(world: &mut World, question: Question) {
    world.resource_mut::<Desk>().question = Some(question);
}

fn run(world: &mut World, command: Command, is_confirmed: bool) -> Result<(), Box<dyn std::error::Error>> {
    match command {
        Command::Confirmed(command) => run(world, *command, true)?,
        Command::Edit(action, gesture) => {
            let when = world.resource::<Desk>().when();
            previews::leave_ghost(world, &action, gesture, when);
            Timeline::with(world, |timeline, world| timeline.perform(world, action, gesture, when))?;
        }
        Command::Undo | Command::Redo => {
            previews::forget(world);
            let is_undo = matches!(command, Command::Undo);
            let label = world.resource::<Timeline>().undo_labels()[usize::from(!is_undo)].map(str::to_owned);
            Timeline::with(world, if is_undo { Timeline::undo } else { Timeline::redo });
            let verb = if is_undo { "undo" } else { "redo" };
            world.resource_mut::<Desk>().notices.info(label.map_or(format!("Nothing to {verb}"), |label| {
                format!("{}: {label}", if is_undo { "Undone" } else { "Redone" })
            }));
        }
        Command::Seek(tick) => {
            world.resource_mut::<Playback>().paused = true;
            Timeline::with(world, |timeline, world| timeline.seek(world, tick));
        }
        Command::Step(ticks) => {
            if ticks > 0 && !world.resource::<Timeline>().is_catching_up() {
                keys::feed(world);
            }
            let tick = world.resource::<Timeline>().now(world).saturating_add_signed(ticks);
            run(world, Command::Seek(tick), false)?;
        }
        Command::Restart(changes) => {
            let tuned = world.resource::<Timeline>().tuned_scene(world, Bodies::AsSaved)?;
            let scene = overrides::read_with(&tuned.text, tuned.origin.clone(), &changes)?;
            if tuned.warnings != scene.warnings {
                world.resource_mut::<Desk>().notices.warn_of(&tuned);
            }
            previews::forget(world);
            Timeline::with(world, |timeline, world| timeline.restart(world, scene, "restart"));
        }
        Command::Open { name, .. } if sheet::is_sheet_file(&name) => dress_current_kind(world, &name)?,
        Command::Open { .. } | Command::Quit if !is_confirmed && document::is_unsaved(world) => {
            ask(world, Question::Unsaved(command))
        }
        Command::Open { name, changes } => match SceneFile::open(&name, &changes) {
            Ok(scene) => desk::show(world, scene),
            Err(error) if !error.layers.is_empty() && changes.is_empty() => {
                ask(
                    world,
                    Question::Layers(name, error.layers.into_iter().map(|layer| (layer, false)).collect()),
                );
            }
            Err(error) => return Err(error.into()),
        },
        Command::Quit => {
            world.resource_mut::<Autosave>().close();
            world.write_message(AppExit::Success);
        }
        Command::Save => save(world, None)?,
        Command::Write(output, path) if !is_confirmed && would_overwrite(world, &output, &path) => {
            ask(world, Question::Overwrite(path.clone(), Command::Write(output, path)));
        }
        Command::Write(output, path) => write(world, output, &path)?,
        Command::Reload => document::reload(world, false),
        Command::Recover(path) => document::recover(world, &path)?,
        Command::DiscardAutosave(path) => Autosave::discard(&path),
        Command::SnapshotBudget(bytes) => world.resource_mut::<Timeline>().snapshots.budget = bytes,
    }
    Ok(())
}

/// The command or the question that saves the scene, with `then` to follow.
pub fn saving(document: &Document, then: Option<Command>) -> Result<Command, Question> {
    let output = Output::Scene(then.map(Box::new));
    match &document.on_disk.origin.path {
        Some(path) => Ok(Command::Write(output, path.clone())),
        None => Err(Question::File(Some(output), document.suggested_path(".toml"))),
    }
}

fn save(world: &mut World, then: Option<Command>) -> Result<(), Box<dyn std::error::Error>> {
    match saving(world.resource(), then) {
        Ok(command) => run(world, command, false)?,
        Err(question) => ask(world, question),
    }
    Ok(())
}

fn would_overwrite(world: &World, output: &Output, path: &Path) -> bool {
    let is_ours = matches!(output, Output::Scene(_)) && world.resource::<Document>().knows_all_of(path);
    path.exists() && !is_ours
}

fn write(world: &mut World, output: Output, path: &Path) -> Result<(), Box<dyn std::error::Error>> {
    match &output {
        Output::Scene(_) => document::save(world, path)?,
        Output::Recording => _ = world.resource::<Timeline>().recording(world)?.save(path)?,
        Output::Csv(text) => files::write_whole(path, text.as_bytes())?,
    }
    world.resource_mut::<Desk>().notices.info(format!("Saved {}", path.display()));
    if let Output::Scene(Some(then)) = output {
        run(world, *then, true)?;
    }
    Ok(())
}

/// A sheet that is opened or dropped goes to the kind that the panel shows.
fn dress_current_kind(world: &mut World, path: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let current = world.resource::<super::ui::Ui>().kinds.current(&world.resource::<Stage>().kinds);
    let no_kind = || SceneError::new(path.display(), "there is no kind to give this sheet to; add one first");
    let (_, current) = current.ok_or_else(no_kind)?;
    let kind = current.name.clone();
    // A scale that fitted the built-in runner to this level says nothing about the user's own art.
    let is_fitted =
        current.get().is_some_and(|sprite: &SpriteAnim| sprite.art.sheet.is_runner() && sprite.scale != 1.0);
    let (folder, mut notes) =
        (world.resource::<Timeline>().template().origin.folder.clone(), Notes::default());
    let sheet = sheet::load(&files::relative(&folder, path), &folder, &mut notes)?;

    let mut desk = world.resource_mut::<Desk>();
    desk.notices.info(format!("{kind} now wears this sheet. Choose its tags under Sprite."));
    notes.warnings.iter().for_each(|warning| desk.notices.error(warning));
    let gesture = desk.gesture;
    let scale = is_fitted.then_some(("sprite.scale", Value::Number(1.0)));
    [("sprite.sheet", Value::Sheet(sheet))].into_iter().chain(scale).try_for_each(|(key, value)| {
        let edit = Action::Set(Address::Part(Owner::Kind(kind.clone()), key), value);
        run(world, Command::Edit(edit, gesture), false)
    })
}
