//! The window's own state, and what it does at the start of each frame.

use bevy::prelude::*;
use bevy::window::{FileDragAndDrop, WindowCloseRequested};

use super::autosave::Autosave;
use super::bindings::Bindings;
use super::command::{self, Command, Question};
use super::document::{self, Document};
use super::notices::Notices;
use super::pace::{self, Playback};
use super::{Options, previews};
use crate::scene::SceneFile;
use crate::timeline::{Timeline, When};
use crate::view::Viewer;

/// What the user has asked for, and what they are being asked.
#[derive(Resource, Default)]
pub struct Desk {
    pub commands: Vec<Command>,
    /// Changes whenever no mouse button is down, so that one drag is one step of undo.
    pub gesture: u64,
    pub from_start: bool,
    pub question: Option<Question>,
    pub notices: Notices,
    /// A text box or a dialog has the keyboard.
    pub is_typing: bool,
    /// Where the mouse is over the arena.
    pub pointer: Option<Vec2>,
}

impl Desk {
    pub fn when(&self) -> When {
        if self.from_start { When::FromStart } else { When::Now }
    }
}

pub fn plugin(app: &mut App) {
    let each_frame =
        (hear_window, command::run_all, document::watch, pace::set_clocks, previews::follow_bodies).chain();
    app.init_resource::<Desk>()
        .init_resource::<Playback>()
        .add_systems(
            RunFixedMainLoop,
            each_frame.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop).after(super::keys::gather),
        )
        .add_systems(RunFixedMainLoop, pace::set_blend.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop))
        .add_systems(FixedUpdate, check_replay.after(crate::timeline::NoteTick))
        .add_systems(Last, document::keep_unsaved_work);
}

pub fn start(world: &mut World, scene: SceneFile) {
    let options = world.resource::<Options>();
    let (changes, is_attended, shot_at) =
        (options.changes.clone(), options.is_attended(), options.screenshot.as_ref().map(|shot| shot.1));
    show(world, scene);
    world.resource_mut::<Document>().changes = changes;

    let (bindings, complaint) = Bindings::load();
    let autosave = Autosave::new();
    let mut desk = world.resource_mut::<Desk>();
    complaint.into_iter().for_each(|complaint| desk.notices.error(complaint));
    desk.question = autosave.orphan().filter(|_| is_attended).map(Question::Recover);
    desk.commands.extend(shot_at.map(Command::Seek));
    world.insert_resource(bindings);
    world.insert_resource(autosave);
    if shot_at.is_some() {
        world.resource_mut::<Playback>().paused = true;
    }
}

/// Puts a scene in the window, in place of all that was there.
pub fn show(world: &mut World, scene: SceneFile) {
    world.insert_resource(Viewer::showing(&scene.view));
    world.insert_resource(Playback { paused: scene.view.paused, ..default() });
    world.insert_resource(Document::new(scene.clone()));
    world.resource_mut::<super::ui::Ui>().forget_scene();
    previews::forget(world);
    let mut desk = world.resource_mut::<Desk>();
    desk.notices = Notices::default();
    desk.notices.warn_of(&scene);
    Timeline::open(world, scene);
}

fn hear_window(
    mut drops: MessageReader<FileDragAndDrop>,
    mut closes: MessageReader<WindowCloseRequested>,
    mut desk: ResMut<Desk>,
) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            desk.commands.push(Command::open(path_buf.clone()));
        }
    }
    desk.commands.extend(closes.read().map(|_| Command::Quit));
}

fn check_replay(world: &mut World) {
    if let Some(complaint) = world.resource::<Timeline>().replay_complaint(world) {
        world.resource_mut::<Desk>().notices.error(complaint);
    }
}
