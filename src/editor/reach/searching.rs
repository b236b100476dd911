//! Keeps a search going within a budget for each frame, and plays back what it finds.

use bevy::prelude::*;

use super::budget::SearchBudget;
use super::limits::Limits;
use crate::analysis::search::{DEFAULT_EFFORT, Search, Solution};
use crate::editor::playback::Playback;
use crate::editor::shell::{
    Busy, Notices, RequestExt, RunReplaced, SceneOpened, SceneReloaded, WindowOptions,
};
use crate::editor::viewport::{FloorClicked, Viewer};
use crate::scene::document::settings::Overlay;
use crate::timeline::Timeline;

pub fn plugin(app: &mut App) {
    let follow_tuning = follow_tuning.run_if(is_on);
    let stop = stop.run_if(not(is_on));
    app.init_resource::<Reach>()
        .add_observer(forget_level::<SceneOpened>)
        .add_observer(forget_level::<SceneReloaded>)
        .add_observer(watch_way_to_click)
        .add_systems(
            Update,
            (follow_tuning, stop, advance).chain().in_set(Searching),
        );
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Searching;

#[derive(Resource, Default)]
pub struct Reach {
    pub search: Option<Search>,
    /// Why there is no search.
    pub obstacle: String,
    /// The timeline's revision that was last compared with `level`.
    revision: Option<u64>,
    /// The text of the scene that is being searched.
    level: Option<String>,
    /// Searches that are out of date. Freeing one takes longer than a frame.
    stale: Vec<Search>,
}

pub fn is_on(viewer: Res<Viewer>, options: Res<WindowOptions>) -> bool {
    viewer.shows(Overlay::Reach) && !options.is_play_only
}

/// The map may have changed even if the scene's text has not.
fn forget_level<E: Event>(_: On<E>, mut reach: ResMut<Reach>) {
    reach.revision = None;
    reach.level = None;
}

fn stop(mut reach: ResMut<Reach>, mut limits: ResMut<Limits>) {
    reach.revision = None;
    reach.level = None;
    reach.replace_search(None);
    limits.found = None;
}

impl Reach {
    fn replace_search(&mut self, search: Option<Search>) {
        let old = std::mem::replace(&mut self.search, search);
        self.stale.extend(old);
    }
}

/// Begins a new search when the level changes. A restart or a rewind does not change it.
fn follow_tuning(world: &mut World) {
    let timeline = world.resource::<Timeline>();
    let revision = Some(timeline.revision());
    if world.resource::<Reach>().revision == revision {
        return;
    }
    let scene = timeline.next_start();
    let text = scene.text().unwrap_or_default();
    let mut reach = world.resource_mut::<Reach>();
    reach.revision = revision;
    if reach.level.as_ref() == Some(&text) {
        return;
    }
    reach.level = Some(text);
    reach.replace_search(None);
    match Search::new(&scene.setup(), DEFAULT_EFFORT) {
        Ok(search) => reach.search = Some(search),
        Err(error) => reach.obstacle = error.to_string(),
    }
    // Limits that have not begun were waiting for the old search to win.
    let limits = &mut world.resource_mut::<Limits>().into_inner().found;
    limits.take_if(|limits| limits.by_search.is_none() && limits.by_keys.is_none());
}

fn advance(
    reach: ResMut<Reach>,
    mut limits: ResMut<Limits>,
    mut busy: ResMut<Busy>,
    mut budget: ResMut<SearchBudget>,
) {
    let reach = reach.into_inner();
    if let Some(stale) = reach.stale.last_mut() {
        budget.spend(0.25, || stale.free_some_memory());
    }
    reach.stale.retain_mut(Search::free_some_memory);

    let Some(search) = &mut reach.search else {
        return;
    };
    budget.spend(1.0, || {
        let is_on_limits = limits.found.as_mut().is_some_and(|own| own.step(search));
        if search.is_finished() && !is_on_limits {
            return false;
        }
        // Once there is a win, the limits that were asked for come before a finer shade.
        if !is_on_limits || search.win.is_none() {
            search.step();
        }
        true
    });
    busy.0 |= !search.is_finished();
}

fn watch_way_to_click(click: On<FloorClicked>, reach: Res<Reach>, mut commands: Commands) {
    if let Some(search) = &reach.search
        && let Some(solution) = search.solution_to(click.0)
    {
        commands.request(|world| watch(world, solution));
    }
}

/// Restarts, and plays the solution's keys.
pub fn watch(world: &mut World, solution: Solution) {
    Timeline::with(world, |timeline, world| {
        timeline.watch(world, solution.inputs, solution.ticks)
    });
    world.trigger(RunReplaced);
    let mut playback = world.resource_mut::<Playback>();
    playback.play();
    playback.stops_at = Some(solution.ticks);
    let notice = "Watching one way there. Steer to take over, or undo to have your own run back.";
    world.resource_mut::<Notices>().info(notice);
}
