//! Traces paths on a copy of the world, a few ticks in each frame.
//!
//! The forecast is where the bodies will go. The ghost is where they would have gone before the
//! last edit. The played path is where they really went, however many edits have changed that
//! since. The history is the past of a body that has only just been selected.

use std::sync::Arc;
use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;

use super::clock::Playback;
use crate::editor::input::Latch;
use crate::editor::shell::{Busy, FrameSet, RunReplaced, WindowOptions, reset};
use crate::editor::viewport::{Viewer, player_ids};
use crate::scene::document::settings::Overlay;
use crate::sim::body::{self, BodyId, Controls};
use crate::sim::replay::Action;
use crate::sim::tick::Clock;
use crate::timeline::preview::Tracing;
use crate::timeline::trace::Traces;
use crate::timeline::{AsPlayed, Timeline, When};

/// A forecast looks at least this many seconds ahead.
const MIN_SECONDS: f32 = 3.0;
/// Over ticks that have been played, a forecast looks up to this many seconds ahead.
pub const MAX_SECONDS: f32 = 10.0;
const MIN_BUDGET: Duration = Duration::from_millis(5);
const MAX_BUDGET: Duration = Duration::from_millis(30);
/// How many bodies get a trail when the overlay is on.
const MAX_TRAILS: usize = 24;
/// Bodies times ticks that are worth replaying for a newly selected body's past.
const HISTORY_WORK: usize = 30_000_000;
/// A tick of an empty arena takes about as long as this many bodies add to it.
const TICK_WORK: usize = 100;

pub fn plugin(app: &mut App) {
    app.init_resource::<Previews>()
        .init_resource::<PreviewOptions>()
        .add_observer(reset::<RunReplaced, Previews>)
        .add_systems(
            RunFixedMainLoop,
            choose_traced_bodies
                .after(FrameSet::Poll)
                .before(FrameSet::Clocks),
        )
        .add_systems(Update, advance_previews);
}

/// What other features ask of the previews.
#[derive(Resource, Default)]
pub struct PreviewOptions {
    /// The throw that is being aimed. The forecast shows where it would go.
    pub sling: Option<Action>,
    pub hides_forecast: bool,
    /// The ids of more bodies whose paths are to be recorded.
    pub also_traced: Vec<u32>,
}

#[derive(Resource, Default)]
pub struct Previews {
    pub forecast: TracedPaths,
    pub ghost: TracedPaths,
    pub played: TracedPaths,
    /// The stretch, the first tick and the bodies that `played` is of.
    played_inputs: Option<(Arc<AsPlayed>, u32, Vec<u32>)>,
    forecast_inputs: Option<ForecastInputs>,
    /// The gesture that the ghost was left by.
    ghost_gesture: Option<u64>,
    /// The history that is being traced, and the revision of the past that it replays.
    history: Option<(Tracing, u64)>,
}

/// The last paths that were finished stay in view while the next ones are traced.
#[derive(Default)]
pub struct TracedPaths {
    pub finished: Option<Traces>,
    pub tracing: Option<Tracing>,
}

impl TracedPaths {
    pub fn advance(&mut self, has_time: impl FnMut() -> bool) {
        if let Some(tracing) = &mut self.tracing
            && let Some(traces) = tracing.advance(has_time)
        {
            self.finished = Some(traces);
            self.tracing = None;
        }
    }
}

/// What a forecast was made from. A new one is needed when any of this changes.
#[derive(PartialEq)]
struct ForecastInputs {
    tick: u32,
    revision: u64,
    ids: Vec<u32>,
    supposed: Vec<Action>,
}

/// Returns a check of whether there is time left to trace, out of a third of a frame's length.
pub fn frame_budget(time: &Time<Real>) -> impl Fn() -> bool + Copy + use<> {
    let budget = (time.delta() / 3).clamp(MIN_BUDGET, MAX_BUDGET);
    let began = Instant::now();
    move || began.elapsed() < budget
}

fn advance_previews(world: &mut World) {
    world.resource_scope(|world, mut previews: Mut<Previews>| {
        let has_time = frame_budget(world.resource());
        previews.plan_forecast(world);
        previews.forecast.advance(has_time);
        previews.plan_played(world);
        previews.played.advance(has_time);
        previews.ghost.advance(has_time);
        previews.drop_passed_ghost(world.resource::<Clock>().tick);
        previews.advance_history(&mut world.resource_mut(), has_time);
        previews.plan_history(world);
        world.resource_mut::<Busy>().0 |= previews.forecast.tracing.is_some()
            || previews.ghost.tracing.is_some()
            || previews.played.tracing.is_some()
            || previews.history.is_some();
    });
}

/// The ids of the players and the selected body.
fn main_bodies(world: &World) -> Vec<u32> {
    let mut ids = player_ids(world);
    ids.extend(world.resource::<Viewer>().view.select);
    ids.sort_unstable();
    ids.dedup();
    ids
}

/// Tells the timeline whose paths to record.
pub fn choose_traced_bodies(world: &mut World) {
    let mut ids = main_bodies(world);
    ids.extend(&world.resource::<PreviewOptions>().also_traced);
    let viewer = world.resource::<Viewer>();
    let of_paths = [Overlay::Trail, Overlay::Textbook, Overlay::Heights];
    if of_paths.into_iter().any(|overlay| viewer.shows(overlay)) {
        let mut bodies = world.query::<&BodyId>();
        let mut all: Vec<u32> = bodies.iter(world).map(|id| id.0).collect();
        if all.len() > MAX_TRAILS {
            all.select_nth_unstable(MAX_TRAILS);
            all.truncate(MAX_TRAILS);
        }
        ids.extend(all);
    }
    Timeline::with(world, |timeline, world| timeline.traces.watch(&ids, world));
}

/// The tick that a preview ends at.
fn horizon(world: &World) -> u32 {
    let timeline = world.resource::<Timeline>();
    let dt = world.resource::<Clock>().dt;
    let after = |seconds: f32| timeline.now(world) + (seconds / dt).round() as u32;
    timeline.end().clamp(after(MIN_SECONDS), after(MAX_SECONDS))
}

/// Before the first edit of a gesture, keeps the path that the edit is about to change.
pub fn leave_ghost(world: &mut World, action: &Action, gesture: u64, when: When) {
    let looks_ahead =
        world.resource::<Playback>().paused || world.resource::<Timeline>().is_replaying(world);
    let changes_past = when == When::FromStart && matches!(action, Action::Set(..));
    let is_retuning = !matches!(action, Action::Move { .. } | Action::Spawn(_));
    let is_new_gesture = world.resource::<Previews>().ghost_gesture != Some(gesture);
    if (looks_ahead || changes_past) && is_retuning && is_new_gesture {
        world.resource_mut::<Previews>().ghost_gesture = Some(gesture);
        trace_ghost(world, if changes_past { MAX_SECONDS } else { 0.0 });
    }
}

pub fn trace_ghost(world: &mut World, seconds_back: f32) {
    world.resource_mut::<Previews>().ghost.tracing = Some(trace(world, seconds_back));
}

/// Begins to trace the run as it now stands, from `seconds_back` before now.
pub fn trace(world: &World, seconds_back: f32) -> Tracing {
    let timeline = world.resource::<Timeline>();
    let now = timeline.now(world);
    let ticks_back = (seconds_back / world.resource::<Clock>().dt) as u32;
    let mut preview = timeline.preview(world, now.saturating_sub(ticks_back), horizon(world));
    if let Some(input) = live_input(world) {
        preview.suppose(now, input);
    }
    preview.trace(main_bodies(world))
}

/// The input that the next tick would log.
fn live_input(world: &World) -> Option<Action> {
    let mut live = world.resource::<Latch>().held;
    live.pointer = live.pointer.or(world.resource::<Controls>().pointer);
    (!world.resource::<Timeline>().is_replaying(world)).then_some(Action::Input(live))
}

impl Previews {
    fn plan_forecast(&mut self, world: &World) {
        let timeline = world.resource::<Timeline>();
        let options = world.resource::<PreviewOptions>();
        let is_stopped = world.resource::<Playback>().is_stopped();
        let is_hidden = options.hides_forecast || world.resource::<WindowOptions>().is_play_only;
        let ids = main_bodies(world);
        let is_wanted = (is_stopped && !is_hidden || options.sling.is_some()) && !ids.is_empty();
        let tick = timeline.now(world);
        // After a seek, the old forecast would show the future of another moment.
        let old = self.forecast_inputs.as_ref();
        let has_jumped = is_stopped && old.is_some_and(|old| old.tick.abs_diff(tick) > 1);
        if !is_wanted || has_jumped {
            self.forecast = TracedPaths::default();
            self.forecast_inputs = None;
        }
        // A forecast that is under way is left to finish, or a dragged slider would never get one.
        if !is_wanted || self.forecast.tracing.is_some() || timeline.is_catching_up() {
            return;
        }
        let mut supposed = Vec::from_iter(live_input(world));
        supposed.extend(options.sling.clone());
        let inputs = ForecastInputs {
            tick,
            revision: timeline.revision(),
            ids,
            supposed,
        };
        if self.forecast_inputs.as_ref() != Some(&inputs) {
            let mut preview = timeline.preview(world, tick, horizon(world));
            for action in &inputs.supposed {
                preview.suppose(tick, action.clone());
            }
            self.forecast.tracing = Some(preview.trace(inputs.ids.clone()));
            self.forecast_inputs = Some(inputs);
        }
    }

    /// The played path is traced in blocks of time, so that it need not be traced in every tick.
    fn plan_played(&mut self, world: &World) {
        let timeline = world.resource::<Timeline>();
        let now = timeline.now(world);
        let Some(played) = timeline.as_played(now) else {
            self.played = TracedPaths::default();
            self.played_inputs = None;
            return;
        };
        let block = (MAX_SECONDS * timeline.setup().tick_rate) as u32;
        let start = now - now % block;
        let ids = main_bodies(world);
        let is_traced = self
            .played_inputs
            .as_ref()
            .is_some_and(|old| Arc::ptr_eq(&old.0, played) && old.1 == start && old.2 == ids);
        if !is_traced {
            let from = start.saturating_sub(block).max(played.from);
            let until = (start + 2 * block).min(played.until);
            let preview = timeline.preview_as_played(played, from, until);
            self.played.tracing = Some(preview.trace(ids.clone()));
            self.played_inputs = Some((played.clone(), start, ids));
        }
    }

    fn drop_passed_ghost(&mut self, tick: u32) {
        self.ghost.finished.take_if(|ghost| {
            let mut ends = ghost.of.values().filter_map(|trace| trace.samples.back());
            ends.all(|end| end.tick < tick)
        });
    }

    fn advance_history(&mut self, timeline: &mut Timeline, has_time: impl FnMut() -> bool) {
        let current = timeline.past_revision();
        self.history.take_if(|(_, revision)| *revision != current);
        if let Some((tracing, _)) = &mut self.history
            && let Some(earlier) = tracing.advance(has_time)
        {
            self.history = None;
            for (id, earlier) in earlier.of {
                if let Some(trace) = timeline.traces.of.get_mut(&id) {
                    trace.prepend(earlier);
                }
            }
        }
    }

    fn plan_history(&mut self, world: &World) {
        let timeline = world.resource::<Timeline>();
        let traces = timeline.traces.of.iter();
        let partial = traces.filter(|(_, trace)| !trace.is_whole && !trace.samples.is_empty());
        let ids: Vec<u32> = partial.map(|(id, _)| *id).collect();
        if self.history.is_none() && !ids.is_empty() && !timeline.is_catching_up() {
            let now = timeline.now(world);
            let affordable_ticks = (HISTORY_WORK / (body::count(world) + TICK_WORK)) as u32;
            let preview = timeline.preview(world, now.saturating_sub(affordable_ticks), now);
            self.history = Some((preview.trace(ids), timeline.past_revision()));
        }
    }
}
