//! Hands the players' keys to the run, where they may end a pause or take over from a replay.

use bevy::prelude::*;

use super::clock::Playback;
use super::previews;
use crate::editor::input::{self, Bindings, Keyboard, Latch};
use crate::editor::shell::{FrameSet, Notices};
use crate::editor::viewport::{Bodies, Viewer};
use crate::sim::body::Controls;
use crate::sim::replay::Stage;
use crate::timeline::Timeline;

pub fn plugin(app: &mut App) {
    let each_frame = (latch_input, resume_on_steering).chain();
    let each_frame = each_frame.in_set(FrameSet::Input).after(input::read_keys);
    app.add_systems(RunFixedMainLoop, each_frame)
        .add_systems(FixedPreUpdate, steer);
}

fn latch_input(
    mut latch: ResMut<Latch>,
    keyboard: Res<Keyboard>,
    pads: Query<(Entity, &Gamepad)>,
    bindings: Res<Bindings>,
    bodies: Bodies,
    viewer: Res<Viewer>,
    stage: Res<Stage>,
) {
    // A gamepad keeps its player for as long as the same ones are plugged in.
    let mut pads: Vec<_> = pads.iter().collect();
    pads.sort_unstable_by_key(|(entity, _)| entity.index_u32());
    let pads: Vec<_> = pads.into_iter().map(|(_, pad)| pad).collect();
    let is_playing = bodies.who_is_playing();
    let dead_zone = viewer.view.stick_dead_zone;
    latch.read(&keyboard.plain, &bindings, &pads, is_playing, dead_zone);
    if stage.kinds.iter().any(|(_, kind)| kind.watches_pointer()) {
        latch.held.pointer = viewer.pointer;
    }
}

fn resume_on_steering(
    mut latch: ResMut<Latch>,
    mut playback: ResMut<Playback>,
    mut viewer: ResMut<Viewer>,
    keyboard: Res<Keyboard>,
) {
    viewer.is_looking_away &= !latch.begins_steering();
    if playback.resumes_on_steering && latch.begins_steering() && !keyboard.is_elsewhere {
        playback.play();
    }
    if playback.paused || keyboard.is_elsewhere {
        latch.tapped = Controls::default();
    } else if latch.begins_steering() || latch.is_tilted() {
        playback.is_waiting = false;
    }
}

/// Logs the controls for the tick that is about to run.
pub fn steer(world: &mut World) {
    let controls = world.resource_mut::<Latch>().take();
    let timeline = world.resource::<Timeline>();
    if timeline.is_catching_up() {
        return;
    }
    if controls.holds_any() && timeline.is_replaying(world) {
        previews::trace_ghost(world, 0.0);
        world.resource_mut::<Playback>().stops_at = None;
        let notice = "You have taken over from here. Undo brings the old steering back.";
        world.resource_mut::<Notices>().info(notice);
    }
    Timeline::with(world, |timeline, world| timeline.steer(world, controls));
}
