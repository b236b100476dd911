//! Decides which paths to trace, and runs the forecast, the ghost and missing history
//! a few ticks in each frame.

use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;

use super::editor::EditorState;
use super::playback::Playback;
use super::view;
use super::view::Viewer;
use super::view::paths::Paths;
use super::{WindowOptions, input, pins};
use crate::scene::settings::Overlay;
use crate::sim::body::{self, BodyId, Controls};
use crate::sim::replay::Action;
use crate::sim::tick::Clock;
use crate::timeline::preview::Tracing;
use crate::timeline::{Timeline, When, lesson};

/// Seconds that a forecast looks ahead: at least, and at most over what has been played.
const AHEAD: (f32, f32) = (3.0, 10.0);
/// Real time that a frame spends on previews: a third of its length, between these.
const BUDGET: (Duration, Duration) = (Duration::from_millis(5), Duration::from_millis(30));
/// Bodies that get a trail when the overlay is on.
const TRAILED: usize = 24;
/// Body-ticks that are worth replaying for a newly selected body's past.
const HISTORY_WORK: usize = 30_000_000;
/// A tick of an empty arena takes about as long as this many bodies add to it.
const TICK_WORK: usize = 100;

/// What a forecast was made from. A new one is needed when any of it changes.
#[derive(PartialEq)]
struct Basis {
    tick: u32,
    revision: u64,
    ids: Vec<u32>,
    supposed: Vec<Action>,
}

#[derive(Resource, Default)]
pub struct Previews {
    /// The throw that is being aimed.
    pub sling: Option<Action>,
    basis: Option<Basis>,
    forecast: Option<Tracing>,
    ghost: Option<Tracing>,
    ghost_gesture: Option<u64>,
    /// With the revision of the past that it replays.
    history: Option<(Tracing, u64)>,
}

impl Previews {
    pub fn is_busy(&self) -> bool {
        self.forecast.is_some() || self.ghost.is_some() || self.history.is_some()
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Previews>()
        .add_systems(Update, |world: &mut World| {
            world.resource_scope(|world, mut previews: Mut<Previews>| {
                let budget = (world.resource::<Time<Real>>().delta() / 3).clamp(BUDGET.0, BUDGET.1);
                let began = Instant::now();
                let has_time = || began.elapsed() < budget;
                previews.update_forecast(world, has_time);
                previews.update_ghost(world, has_time);
                previews.update_history(world, has_time);
                pins::trace_paths(world, has_time);
            });
        });
}

pub fn forget(world: &mut World) {
    world.insert_resource(Previews::default());
    world.insert_resource(Paths::default());
}

/// The selected body and the players.
fn leads(world: &World) -> Vec<u32> {
    let mut ids: Vec<u32> = view::players(world)
        .into_iter()
        .map(|(id, _)| id)
        .chain(world.resource::<Viewer>().view.select)
        .collect();
    ids.sort_unstable();
    ids.dedup();
    ids
}

pub fn follow_bodies(world: &mut World) {
    let mut ids = [leads(world), lesson::traced_bodies(world)].concat();
    let viewer = world.resource::<Viewer>();
    if [Overlay::Trail, Overlay::Textbook, Overlay::Heights]
        .into_iter()
        .any(|overlay| viewer.shows(overlay))
    {
        let mut all: Vec<u32> = world
            .query::<&BodyId>()
            .iter(world)
            .map(|id| id.0)
            .collect();
        if all.len() > TRAILED {
            all.select_nth_unstable(TRAILED);
        }
        ids.extend(all.into_iter().take(TRAILED));
    }
    Timeline::with(world, |timeline, world| timeline.traces.watch(&ids, world));
}

fn horizon(world: &World) -> u32 {
    let timeline = world.resource::<Timeline>();
    let [least, most] = [AHEAD.0, AHEAD.1].map(|seconds| {
        timeline.now(world) + (seconds / world.resource::<Clock>().dt).round() as u32
    });
    timeline.end().clamp(least, most)
}

/// Before the first edit of a gesture, keeps the path that the edit is about to change.
pub fn leave_ghost(world: &mut World, action: &Action, gesture: u64, when: When) {
    let looks_ahead =
        world.resource::<Playback>().paused || world.resource::<Timeline>().is_replaying(world);
    let changes_past = when == When::FromStart && matches!(action, Action::Set(..));
    let is_retuning = !matches!(action, Action::Move { .. } | Action::Spawn(_));
    if (looks_ahead || changes_past)
        && is_retuning
        && world
            .resource_mut::<Previews>()
            .ghost_gesture
            .replace(gesture)
            != Some(gesture)
    {
        trace_ghost(world, if changes_past { AHEAD.1 } else { 0.0 });
    }
}

/// Traces the log as it stands, from `seconds_back` before now.
pub fn trace_ghost(world: &mut World, seconds_back: f32) {
    world.resource_mut::<Previews>().ghost = Some(tracing(world, seconds_back));
}

/// As far back as a forecast can look ahead.
pub fn tracing_around_now(world: &World) -> Tracing {
    tracing(world, AHEAD.1)
}

fn tracing(world: &World, seconds_back: f32) -> Tracing {
    let timeline = world.resource::<Timeline>();
    let from = timeline
        .now(world)
        .saturating_sub((seconds_back / world.resource::<Clock>().dt) as u32);
    let mut preview = timeline.preview(world, from, horizon(world));
    if let Some(input) = live_input(world) {
        preview.suppose(timeline.now(world), input);
    }
    preview.trace(leads(world))
}

/// The input that the next step would log.
fn live_input(world: &World) -> Option<Action> {
    let mut live = input::live(world);
    live.pointer = live.pointer.or(world.resource::<Controls>().pointer);
    (!world.resource::<Timeline>().is_replaying(world)).then_some(Action::Input(live))
}

impl Previews {
    fn update_forecast(&mut self, world: &mut World, has_time: impl FnMut() -> bool) {
        let ids = leads(world);
        let is_secret = world.resource::<WindowOptions>().is_play_only
            || world
                .resource::<EditorState>()
                .lesson
                .awaits_prediction(world);
        if !(world.resource::<Playback>().is_stopped() && !is_secret || self.sling.is_some())
            || ids.is_empty()
        {
            (
                self.forecast,
                self.basis,
                world.resource_mut::<Paths>().forecast,
            ) = (None, None, None);
            return;
        }
        let timeline = world.resource::<Timeline>();
        let supposed = live_input(world)
            .into_iter()
            .chain(self.sling.clone())
            .collect();
        let basis = Basis {
            tick: timeline.now(world),
            revision: timeline.revision(),
            ids,
            supposed,
        };
        if world.resource::<Playback>().is_stopped()
            && self
                .basis
                .as_ref()
                .is_some_and(|old| old.tick.abs_diff(basis.tick) > 1)
        {
            // After a seek, the old one would show the future of another moment.
            (
                self.forecast,
                self.basis,
                world.resource_mut::<Paths>().forecast,
            ) = (None, None, None);
        }
        let timeline = world.resource::<Timeline>();
        // One that is under way is left to finish, or a dragged slider would never see any.
        if self.forecast.is_none()
            && !timeline.is_catching_up()
            && self.basis.as_ref() != Some(&basis)
        {
            let mut preview = timeline.preview(world, basis.tick, horizon(world));
            basis
                .supposed
                .iter()
                .for_each(|action| preview.suppose(basis.tick, action.clone()));
            (self.forecast, self.basis) = (Some(preview.trace(basis.ids.clone())), Some(basis));
        }
        if let Some(traces) = self
            .forecast
            .as_mut()
            .and_then(|forecast| forecast.advance(has_time))
        {
            (self.forecast, world.resource_mut::<Paths>().forecast) = (None, Some(traces));
        }
    }

    fn update_ghost(&mut self, world: &mut World, has_time: impl FnMut() -> bool) {
        let tick = world.resource::<Clock>().tick;
        let mut paths = world.resource_mut::<Paths>();
        if let Some(traces) = self
            .ghost
            .as_mut()
            .and_then(|ghost| ghost.advance(has_time))
        {
            (self.ghost, paths.ghost) = (None, Some(traces));
        }
        paths.ghost.take_if(|ghost| {
            ghost
                .of
                .values()
                .all(|trace| trace.samples.back().is_none_or(|last| last.tick < tick))
        });
    }

    /// A body that has just been selected gets its past by replaying it.
    fn update_history(&mut self, world: &mut World, has_time: impl FnMut() -> bool) {
        let mut timeline = world.resource_mut::<Timeline>();
        self.history
            .take_if(|(_, revision)| *revision != timeline.past_revision());
        if let Some(earlier) = self
            .history
            .as_mut()
            .and_then(|(history, _)| history.advance(has_time))
        {
            self.history = None;
            for (id, earlier) in earlier.of {
                if let Some(trace) = timeline.traces.of.get_mut(&id) {
                    trace.prepend(earlier);
                }
            }
        }
        let timeline = world.resource::<Timeline>();
        let lacking = timeline
            .traces
            .of
            .iter()
            .filter(|(_, trace)| !trace.is_whole && !trace.samples.is_empty());
        let ids: Vec<u32> = lacking.map(|(id, _)| *id).collect();
        if self.history.is_none() && !ids.is_empty() && !timeline.is_catching_up() {
            let (now, affordable) = (
                timeline.now(world),
                HISTORY_WORK / (body::count(world) + TICK_WORK),
            );
            let preview = timeline.preview(world, now.saturating_sub(affordable as u32), now);
            self.history = Some((preview.trace(ids), timeline.past_revision()));
        }
    }
}
