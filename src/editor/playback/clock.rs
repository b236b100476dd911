//! How fast simulated time runs: pause, slow and fast motion, and slowing down under load.

use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy_egui::egui::Ui;

use super::timings::Timings;
use crate::editor::input::{AddShortcut, Shortcut};
use crate::editor::shell::dialog::Dialog;
use crate::editor::shell::{
    AddWidget, Busy, FrameSet, Notices, RunReplaced, SceneOpened, Slot, WindowOptions,
};
use crate::editor::viewport::{Viewer, player_ids};
use crate::render::palette;
use crate::sim::replay::Stage;
use crate::timeline::{self, Timeline};

/// Real time a frame may spend on ticks. The rest is for drawing, so the panel always answers.
const BUDGET: Duration = Duration::from_millis(30);
/// A frame of more seconds than this is a stall, and is not made up for.
const LONGEST_FRAME: f32 = 0.25;

pub fn plugin(app: &mut App) {
    let pause = Shortcut::key(KeyCode::KeyP, "Pause or play").also_in_play_only();
    app.init_resource::<Playback>()
        .add_shortcut(pause, |mut playback: ResMut<Playback>| playback.toggle())
        .add_widget_if(Slot::Status, slowdown_warning, is_behind)
        .add_observer(reset)
        .add_observer(|_: On<RunReplaced>, mut playback: ResMut<Playback>| playback.stops_at = None)
        .add_systems(FixedUpdate, check_replay.after(timeline::NoteTick))
        .add_systems(
            RunFixedMainLoop,
            (
                (catch_up, set_game_speed).chain().in_set(FrameSet::Clocks),
                set_blend.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
            ),
        );
}

#[derive(Resource)]
pub struct Playback {
    pub paused: bool,
    /// The run is held at tick 0 until the first key.
    pub is_waiting: bool,
    /// The run was paused by a rewind, a restart or `stops_at`, and not by the pause key.
    pub is_interrupted: bool,
    /// The run was paused by a win or a loss. Steering does not end that pause, and a restart does.
    pub is_over: bool,
    /// Whether a steering key would end the pause. After a plain pause it does not, so that keys
    /// can be held while stepping, and to aim the forecast.
    pub resumes_on_steering: bool,
    /// The page is out of sight, or was for part of this frame.
    pub is_hidden: bool,
    /// The tick to pause at, unless the user takes over the steering before then.
    pub stops_at: Option<u32>,
    pub speed: f32,
    /// The share of `speed` that the machine has managed lately.
    achieved: f32,
}

/// The run has passed one of its limits, and cannot go on.
#[derive(Event)]
pub struct RunStopped;

impl Default for Playback {
    fn default() -> Self {
        Self {
            paused: false,
            is_waiting: false,
            is_interrupted: false,
            is_over: false,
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
        self.is_over = false;
        self.is_interrupted = false;
    }

    pub fn pause(&mut self) {
        self.paused = true;
        self.is_interrupted = false;
    }

    /// Pauses until the user presses Play or steers.
    pub fn interrupt(&mut self) {
        self.paused = true;
        self.is_interrupted = true;
        self.is_over = false;
    }
}

fn reset(
    _: On<SceneOpened>,
    mut playback: ResMut<Playback>,
    timeline: Res<Timeline>,
    options: Res<WindowOptions>,
    mut commands: Commands,
) {
    *playback = Playback::default();
    playback.paused = timeline.document().view.paused && !options.is_play_only;
    commands.queue(wait_for_first_key);
}

/// Holds a run that has just begun, if it has a time limit or its scene asks for that.
pub fn wait_for_first_key(world: &mut World) {
    let timeline = world.resource::<Timeline>();
    let goal = world.resource::<Stage>().goal.as_ref();
    let is_timed = goal.is_some_and(|goal| goal.within.is_some()) && !player_ids(world).is_empty();
    let waits = (is_timed || timeline.document().view.wait)
        && !timeline.is_replaying(world)
        && world.resource::<WindowOptions>().is_interactive();
    world.resource_mut::<Playback>().is_waiting = waits;
}

/// Runs the ticks that a seek still has to take, and stops the run where it must stop.
fn catch_up(world: &mut World) {
    let now = world.resource::<Timeline>().now(world);
    let mut playback = world.resource_mut::<Playback>();
    if let Some(end) = playback.stops_at.take_if(|end| now >= *end) {
        playback.interrupt();
        Timeline::with(world, |timeline, world| timeline.seek(world, end));
    }
    let began = Instant::now();
    timeline::catch_up(world, || began.elapsed() < BUDGET);
    stop_at_overrun(world);

    let timeline = world.resource::<Timeline>();
    let has_begun = timeline.now(world) > 0;
    let playback = world.resource::<Playback>();
    let invites_steering = playback.is_interrupted
        || timeline.is_replaying(world)
        || world.resource::<WindowOptions>().is_play_only;
    let resumes =
        playback.paused && !playback.is_over && invites_steering && !player_ids(world).is_empty();
    let mut playback = world.resource_mut::<Playback>();
    playback.is_waiting &= !has_begun;
    playback.resumes_on_steering = playback.is_waiting || resumes;
}

fn stop_at_overrun(world: &mut World) {
    let Some(overrun) = world.resource_mut::<Timeline>().take_overrun() else {
        return;
    };
    world.resource_mut::<Playback>().pause();
    let mut message = format!("The run cannot go on: {overrun}.");
    let [undo, _] = world.resource::<Timeline>().undo_labels();
    if undo.is_some() && !world.resource::<WindowOptions>().is_play_only {
        message += " Undo takes back the last change.";
    }
    world.resource_mut::<Notices>().error(message);
    world.trigger(RunStopped);
}

/// The most real time that one frame may turn into ticks.
fn longest_frame(tick_cost: f32, dt: f32, speed: f32) -> f32 {
    let affordable_ticks = (BUDGET.as_secs_f32() / tick_cost.max(1e-6)).floor();
    (affordable_ticks.max(1.0) * dt / speed).min(LONGEST_FRAME)
}

fn set_game_speed(
    mut playback: ResMut<Playback>,
    mut time: ResMut<Time<Virtual>>,
    (real, fixed): (Res<Time<Real>>, Res<Time<Fixed>>),
    timings: Res<Timings>,
    timeline: Res<Timeline>,
    dialogs: Query<(), With<Dialog>>,
    mut busy: ResMut<Busy>,
) {
    busy.0 |= timeline.is_catching_up();
    let is_still = playback.is_stopped()
        || playback.is_hidden
        || timeline.is_catching_up()
        || !dialogs.is_empty();
    let longest = longest_frame(timings.tick, fixed.timestep().as_secs_f32(), playback.speed);
    time.set_relative_speed(playback.speed);
    time.set_max_delta(Duration::from_secs_f32(longest));

    let frame = real.delta_secs();
    let mut managed = 1.0;
    if is_still {
        // This frame's time has been counted already, and must not move the tick that was sought.
        time.pause();
        time.advance_by(Duration::ZERO);
    } else {
        time.unpause();
        managed = (longest / frame.max(1e-6)).min(1.0);
    }
    playback.achieved += (managed - playback.achieved) * frame.min(0.1);
}

fn set_blend(mut viewer: ResMut<Viewer>, fixed: Res<Time<Fixed>>, time: Res<Time<Virtual>>) {
    let is_between_ticks = viewer.view.interpolate && !time.is_paused() && !time.delta().is_zero();
    viewer.blend = if is_between_ticks {
        fixed.overstep_fraction().min(1.0)
    } else {
        1.0
    };
}

fn check_replay(world: &World, mut commands: Commands) {
    if let Some(warning) = world.resource::<Timeline>().replay_warning(world) {
        commands.queue(|world: &mut World| world.resource_mut::<Notices>().error(warning));
    }
}

fn is_behind(playback: Res<Playback>) -> bool {
    !playback.is_stopped() && playback.achieved < 0.9
}

fn slowdown_warning(InMut(ui): InMut<Ui>, playback: Res<Playback>) {
    let text = format!(
        "This machine cannot keep up, so time runs at {:.0}%. Clear some bodies, or lower the \
         tick rate.",
        playback.achieved * 100.0
    );
    ui.colored_label(palette::YELLOW, text);
}

#[cfg(test)]
mod tests {
    use bevy::time::TimeUpdateStrategy;

    use super::*;
    use crate::sim::motion::{Position, Velocity};

    #[test]
    fn slow_ticks_slow_the_clock_instead_of_piling_up() {
        assert_eq!(longest_frame(0.2, 0.01, 1.0), 0.01, "one tick a frame");
        assert_eq!(longest_frame(0.2, 0.01, 4.0), 0.0025, "in fast motion too");
        assert_eq!(longest_frame(0.0001, 0.01, 1.0), LONGEST_FRAME);
    }

    #[test]
    fn a_body_is_drawn_in_equal_steps_on_any_display() {
        for frames_a_second in [25.0, 144.0] {
            let frame = Duration::from_secs_f32(1.0 / frames_a_second);
            let mut app = App::new();
            app.add_plugins((bevy::time::TimePlugin, crate::WanderlabPlugin::default()))
                .insert_resource(TimeUpdateStrategy::ManualDuration(frame))
                .insert_resource(Time::<Fixed>::from_hz(60.0))
                .init_resource::<Viewer>()
                .add_systems(Update, set_blend);
            let body = (Position::default(), Velocity(Vec2::X * 100.0));
            let body = app.world_mut().spawn(body).id();
            let mut drawn_at = || {
                app.update();
                let viewer = app.world().resource::<Viewer>();
                viewer.position_of(app.world().entity(body)).unwrap().x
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
