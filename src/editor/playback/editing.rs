//! Performing the user's actions in the run, and undoing them.

use bevy::prelude::*;

use super::previews;
use crate::editor::input::{AddShortcut, Shortcut};
use crate::editor::shell::{Edited, FrameSet, Notices, RequestExt, RunReplaced, Screen};
use crate::sim::replay::{Action, ActionError};
use crate::timeline::{Timeline, When};

pub fn plugin(app: &mut App) {
    app.init_resource::<Editing>()
        .add_systems(RunFixedMainLoop, end_gesture.in_set(FrameSet::Clocks))
        .add_shortcut(Shortcut::chord('z'), undo)
        .add_shortcut(Shortcut::chord('Z'), redo)
        .add_shortcut(Shortcut::chord('y'), redo)
        .add_key_help("Ctrl+Z, Ctrl+Y", "Undo, redo");
}

#[derive(Resource, Default)]
pub struct Editing {
    /// Edits with the same number are one step of undo. It stays the same throughout a drag.
    pub gesture: u64,
    /// A slider changes its value for the whole run, and not only from this tick on.
    pub from_start: bool,
}

impl Editing {
    pub fn when(&self) -> When {
        if self.from_start {
            When::FromStart
        } else {
            When::Now
        }
    }
}

/// Runs after the requests, so the edit that a drag makes as it ends is still part of that drag.
fn end_gesture(mut editing: ResMut<Editing>, screen: Res<Screen>) {
    if !screen.context.input(|input| input.pointer.any_down()) {
        editing.gesture += 1;
    }
}

pub fn request_edit(commands: &mut Commands, action: Action) {
    commands.request(|world| edit(world, action));
}

/// Performs an action, and keeps the path from before it in view.
pub fn edit(world: &mut World, action: Action) -> Result<(), ActionError> {
    let editing = world.resource::<Editing>();
    let when = editing.when();
    let gesture = editing.gesture;
    previews::leave_ghost(world, &action, gesture, when);
    perform(world, action, when)
}

pub fn perform(world: &mut World, action: Action, when: When) -> Result<(), ActionError> {
    world.trigger(Edited(Some(action.clone())));
    let gesture = world.resource::<Editing>().gesture;
    Timeline::with(world, |timeline, world| {
        timeline.perform(world, action, gesture, when)
    })
}

pub fn undo(world: &mut World) {
    let notice = match world.resource::<Timeline>().undo_labels() {
        [Some(label), _] => format!("Undone: {label}"),
        [None, _] => "Nothing to undo".to_owned(),
    };
    Timeline::with(world, Timeline::undo);
    announce(world, notice);
}

pub fn redo(world: &mut World) {
    let notice = match world.resource::<Timeline>().undo_labels() {
        [_, Some(label)] => format!("Redone: {label}"),
        [_, None] => "Nothing to redo".to_owned(),
    };
    Timeline::with(world, Timeline::redo);
    announce(world, notice);
}

fn announce(world: &mut World, notice: String) {
    world.trigger(Edited(None));
    world.trigger(RunReplaced);
    world.resource_mut::<Notices>().info(notice);
}
