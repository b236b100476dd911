//! Going to another tick, and starting the run again.

use bevy::prelude::*;

use super::clock::{self, Playback};
use super::steering;
use crate::editor::input::{AddShortcut, Shortcut};
use crate::editor::shell::{Notices, RequestExt, RunReplaced};
use crate::timeline::Timeline;
use crate::timeline::restart::Restart;

pub const CHANGES_ARE_GONE: &str =
    "That run's own changes are gone. To have them back, undo and press Keep.";

pub fn plugin(app: &mut App) {
    let forward = Shortcut::key(KeyCode::Period, "One tick on").repeating();
    let back = Shortcut::key(KeyCode::Comma, "One tick back").repeating();
    let again = Shortcut::key(KeyCode::KeyR, "Restart, keeping the tuning").also_in_play_only();
    app.add_shortcut(forward, step_forward)
        .add_shortcut(back, step_back)
        .add_shortcut(again, request_restart);
}

pub fn seek(world: &mut World, tick: u32) {
    let mut playback = world.resource_mut::<Playback>();
    playback.interrupt();
    playback.stops_at = None;
    Timeline::with(world, |timeline, world| timeline.seek(world, tick));
}

pub fn step_forward(world: &mut World) {
    if !world.resource::<Timeline>().is_catching_up() {
        steering::steer(world);
    }
    step(world, 1);
}

pub fn step_back(world: &mut World) {
    step(world, -1);
}

fn step(world: &mut World, ticks: i32) {
    let now = world.resource::<Timeline>().now(world);
    seek(world, now.saturating_add_signed(ticks));
    world.resource_mut::<Playback>().pause();
}

pub fn request_restart(mut commands: Commands) {
    commands.request(|world| restart(world, Restart::default()));
}

/// Starts again from tick 0, with the tuning kept.
pub fn restart(world: &mut World, restart: Restart) {
    let left_behind = world.resource::<Timeline>().run_only_changes(world);
    let warnings = Timeline::with(world, |timeline, world| timeline.restart(world, restart));
    world.trigger(RunReplaced);
    let mut playback = world.resource_mut::<Playback>();
    if playback.is_over {
        playback.play();
    }
    clock::wait_for_first_key(world);
    let mut playback = world.resource_mut::<Playback>();
    playback.is_interrupted = playback.paused;
    let mut notices = world.resource_mut::<Notices>();
    notices.warn(&warnings);
    if left_behind > 0 {
        notices.info(CHANGES_ARE_GONE);
    }
}
