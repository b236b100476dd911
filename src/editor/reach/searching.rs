//! Keeps a search going within a budget for each frame, and plays back what it finds.

use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;

use super::limits::Limits;
use crate::analysis::search::{DEFAULT_EFFORT, Search, Solution};
use crate::editor::playback::Playback;
use crate::editor::shell::{
    Busy, Notices, RequestExt, RunReplaced, SceneOpened, SceneReloaded, WindowOptions,
};
use crate::editor::viewport::{FloorClicked, Viewer};
use crate::scene::document::settings::Overlay;
use crate::timeline::Timeline;

/// A frame spends half of an idle frame's length on searching, within these bounds.
const MIN_BUDGET: Duration = Duration::from_millis(3);
const MAX_BUDGET: Duration = Duration::from_millis(60);

pub fn plugin(app: &mut App) {
    let follow_tuning = follow_tuning.run_if(is_on);
    let stop = stop.run_if(not(is_on));
    app.init_resource::<Reach>()
        .add_observer(forget_level::<SceneOpened>)
        .add_observer(forget_level::<SceneReloaded>)
        .add_observer(watch_way_to_click)
        .add_systems(Update, (follow_tuning, stop, advance).chain());
}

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
    /// The average length of the frames with no searching. If the others counted, a slow frame
    /// would make the next one slower.
    idle_frame: Duration,
    has_searched: bool,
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
    time: Res<Time<Real>>,
) {
    let reach = reach.into_inner();
    if !std::mem::take(&mut reach.has_searched) {
        reach.idle_frame = (7 * reach.idle_frame + time.delta().min(2 * MAX_BUDGET)) / 8;
    }
    let budget = (reach.idle_frame / 2).clamp(MIN_BUDGET, MAX_BUDGET);
    let began = Instant::now();
    if let Some(stale) = reach.stale.last_mut() {
        while began.elapsed() < budget / 4 && stale.free_some_memory() {}
    }
    reach.stale.retain_mut(Search::free_some_memory);

    let Some(search) = &mut reach.search else {
        return;
    };
    while began.elapsed() < budget {
        let is_on_limits = limits.found.as_mut().is_some_and(|own| own.step(search));
        if search.is_finished() && !is_on_limits {
            break;
        }
        // Once there is a win, the limits that were asked for come before a finer shade.
        if !is_on_limits || search.win.is_none() {
            search.step();
        }
        reach.has_searched = true;
    }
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
