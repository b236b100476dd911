//! How fast simulated time runs: pause, slow and fast motion, and slowing down under load.

use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;

use super::WindowOptions;
use super::editor::EditorState;
use super::timings::Timings;
use super::view;
use super::view::Viewer;
use crate::sim::replay::Stage;
use crate::timeline::{self, Timeline};

/// Real time a frame may spend on ticks. The rest is for drawing, so the panel always answers.
const BUDGET: Duration = Duration::from_millis(30);
/// A longer frame is a stall, and is not made up for.
const LONGEST_FRAME: f32 = 0.25;

#[derive(Resource)]
pub struct Playback {
    pub paused: bool,
    /// The run is held at tick 0 until the first key.
    pub is_waiting: bool,
    /// A rewind, a restart or the end of a way has left the run paused, and not the pause key.
    pub is_interrupted: bool,
    /// Whether a steering key would end the pause. After a plain pause it does not, so that keys can be held
    /// while stepping and to aim the forecast.
    pub resumes_on_steering: bool,
    /// The page is out of sight, or was for part of this frame.
    pub is_hidden: bool,
    /// The end of a way that is being watched, where it pauses unless it has been taken over.
    pub stops_at: Option<u32>,
    pub speed: f32,
    /// The share of `speed` that the machine has managed lately.
    pub achieved: f32,
}

impl Default for Playback {
    fn default() -> Self {
        Self {
            paused: false,
            is_waiting: false,
            is_interrupted: false,
            resumes_on_steering: false,
            is_hidden: false,
            stops_at: None,
            speed: 1.0,
            achieved: 1.0,
        }
    }
}

impl Playback {
    pub fn is_stopped(&self) -> bool {
        self.paused || self.is_waiting
    }

    pub fn toggle(&mut self) {
        if self.is_stopped() {
            self.play()
        } else {
            self.pause()
        }
    }

    pub fn play(&mut self) {
        self.paused = false;
        self.is_waiting = false;
        self.is_interrupted = false;
    }

    pub fn pause(&mut self) {
        self.paused = true;
        self.is_interrupted = false;
    }

    /// Pauses until the user plays on or steers.
    pub fn interrupt(&mut self) {
        self.paused = true;
        self.is_interrupted = true;
    }

    pub fn is_behind(&self) -> bool {
        !self.is_stopped() && self.achieved < 0.9
    }
}

/// Holds a run that has just begun, if its clock would run down or its scene asks for that.
pub fn wait_for_first_key(world: &mut World) {
    let timeline = world.resource::<Timeline>();
    let is_timed = world
        .resource::<Stage>()
        .goal
        .as_ref()
        .is_some_and(|goal| goal.within.is_some())
        && !view::players(world).is_empty();
    let waits = (is_timed || timeline.template().view.wait)
        && !timeline.is_replaying(world)
        && world.resource::<WindowOptions>().is_attended();
    let mut playback = world.resource_mut::<Playback>();
    (playback.is_waiting, playback.stops_at) = (waits, None);
}

/// The most real time that one frame may turn into ticks.
fn longest_frame(tick_cost: f32, dt: f32, speed: f32) -> f32 {
    let affordable = (BUDGET.as_secs_f32() / tick_cost.max(1e-6))
        .floor()
        .max(1.0);
    (affordable * dt / speed).min(LONGEST_FRAME)
}

fn stop_at_end_of_way(world: &mut World) {
    let now = world.resource::<Timeline>().now(world);
    let mut playback = world.resource_mut::<Playback>();
    if let Some(end) = playback.stops_at.take_if(|end| now >= *end) {
        playback.interrupt();
        Timeline::with(world, |timeline, world| timeline.seek(world, end));
    }
}

fn stop_at_overrun(world: &mut World) {
    let Some(overrun) = world.resource_mut::<Timeline>().take_overrun() else {
        return;
    };
    world.resource_mut::<Playback>().pause();
    let has_undo = world.resource::<Timeline>().undo_labels()[0].is_some()
        && !world.resource::<WindowOptions>().is_play_only;
    let advice = if has_undo {
        " Undo takes back the last change."
    } else {
        ""
    };
    let mut editor = world.resource_mut::<EditorState>();
    editor.lesson.abandon_try();
    editor
        .notices
        .error(format!("The run cannot go on: {overrun}.{advice}"));
}

pub fn set_clocks(world: &mut World) {
    stop_at_end_of_way(world);
    let began = Instant::now();
    timeline::catch_up(world, || began.elapsed() < BUDGET);
    stop_at_overrun(world);

    let frame = world.resource::<Time<Real>>().delta_secs();
    let (cost, dt) = (
        world.resource::<Timings>().tick,
        world.resource::<Time<Fixed>>().timestep().as_secs_f32(),
    );
    let must_wait = world.resource::<Timeline>().is_catching_up()
        || world.resource::<EditorState>().question.is_some();
    let has_begun = world.resource::<Timeline>().now(world) > 0;
    let invites_steering = world.resource::<Timeline>().is_replaying(world)
        || world.resource::<WindowOptions>().is_play_only;
    let has_player = world.resource::<Playback>().paused && !view::players(world).is_empty();
    let mut playback = world.resource_mut::<Playback>();
    playback.is_waiting &= !has_begun;
    playback.resumes_on_steering =
        playback.is_waiting || has_player && (invites_steering || playback.is_interrupted);
    let (speed, is_still) = (
        playback.speed,
        playback.is_stopped() || playback.is_hidden || must_wait,
    );
    let longest = longest_frame(cost, dt, speed);
    let managed = if is_still {
        1.0
    } else {
        (longest / frame.max(1e-6)).min(1.0)
    };
    playback.achieved += (managed - playback.achieved) * frame.min(0.1);

    let mut time = world.resource_mut::<Time<Virtual>>();
    time.set_relative_speed(speed);
    time.set_max_delta(Duration::from_secs_f32(longest));
    if is_still {
        // This frame's time has been counted already, and must not move the tick that was sought.
        time.pause();
        time.advance_by(Duration::ZERO);
    } else {
        time.unpause();
    }
}

pub fn set_blend(mut viewer: ResMut<Viewer>, fixed: Res<Time<Fixed>>, time: Res<Time<Virtual>>) {
    let is_between_ticks = viewer.view.interpolate && !time.is_paused() && !time.delta().is_zero();
    viewer.blend = if is_between_ticks {
        fixed.overstep_fraction().min(1.0)
    } else {
        1.0
    };
}

#[cfg(test)]
mod tests {
    use bevy::time::TimeUpdateStrategy;

    use super::*;
    use crate::sim::motion::{Position, StepStart, Velocity};

    #[test]
    fn slow_ticks_slow_the_clock_instead_of_piling_up() {
        assert_eq!(longest_frame(0.2, 0.01, 1.0), 0.01, "one tick a frame");
        assert_eq!(longest_frame(0.2, 0.01, 4.0), 0.0025, "in fast motion too");
        assert_eq!(longest_frame(0.0001, 0.01, 1.0), LONGEST_FRAME);
    }

    #[test]
    fn a_body_is_drawn_in_equal_steps_on_any_display() {
        for frames_a_second in [25.0, 144.0] {
            let mut app = App::new();
            app.add_plugins((bevy::time::TimePlugin, crate::WanderlabPlugin::default()))
                .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(
                    1.0 / frames_a_second,
                )))
                .insert_resource(Time::<Fixed>::from_hz(60.0))
                .init_resource::<Viewer>()
                .add_systems(Update, set_blend);
            let body = app
                .world_mut()
                .spawn((Position::default(), Velocity(Vec2::X * 100.0)))
                .id();
            let mut drawn_at = || {
                app.update();
                let world = app.world();
                world
                    .resource::<Viewer>()
                    .place(
                        world.get(body).unwrap(),
                        world.get::<StepStart>(body).unwrap(),
                    )
                    .x
            };
            let places: Vec<f32> = (0..50).map(|_| drawn_at()).collect();
            for pair in places[5..].windows(2) {
                assert!(
                    (pair[1] - pair[0] - 100.0 / frames_a_second).abs() < 1e-3,
                    "{pair:?} at {frames_a_second}"
                );
            }
        }
    }
}
