//! Keeps a search going for the level as it is now tuned, and plays back what it finds.

use std::time::Duration;

use bevy::prelude::*;

use super::background::{Background, Job, Jobs};
use crate::analysis::search::{
    DEFAULT_EFFORT, Findings, NoPlayer, Search, SearchOptions, Solution, Threads,
};
use crate::editor::playback::Playback;
use crate::editor::shell::{
    Notices, RequestExt, RunReplaced, SceneOpened, SceneReloaded, WindowOptions, reset,
};
use crate::editor::viewport::{FloorClicked, Viewer};
use crate::scene::document::settings::Overlay;
use crate::timeline::Timeline;

/// While a slider is dragged, each search gets this long to say something before the next begins.
const SHORTEST_SEARCH: Duration = Duration::from_millis(250);

pub fn plugin(app: &mut App) {
    let search = (follow_tuning, take_findings).chain().run_if(is_on);
    let stop = (|mut reach: ResMut<Reach>| *reach = default()).run_if(not(is_on));
    app.init_resource::<Reach>()
        .add_observer(reset::<SceneOpened, Reach>)
        // The map may have changed even if the scene's text has not.
        .add_observer(|_: On<SceneReloaded>, mut reach: ResMut<Reach>| {
            reach.revision = None;
            reach.level = None;
        })
        .add_observer(watch_way_to_click)
        .add_systems(Update, (search, stop).chain().in_set(Searching));
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Searching;

#[derive(Resource, Default)]
pub struct Reach {
    /// The latest report. Just after a change, it is still that of the search before.
    pub report: Option<Result<Findings, NoPlayer>>,
    /// What the last finished search found, while another is under way.
    earlier: Option<Findings>,
    /// The area that `report` covers, and the rest of the area that `earlier` covered.
    pub shade: [Vec<Rect>; 2],
    /// The last win, which guides the next search.
    pub known_win: Option<Solution>,
    search: Option<Background<Result<Search, NoPlayer>>>,
    began_at: Duration,
    /// Whether `report` is from `search`.
    is_current: bool,
    /// The timeline's revision that was last compared with `level`.
    revision: Option<u64>,
    /// The text of the scene that is being searched.
    level: Option<String>,
}

impl Reach {
    pub fn findings(&self) -> Option<&Findings> {
        self.report.as_ref()?.as_ref().ok()
    }

    /// The findings, unless the level has changed since.
    pub fn current(&self, timeline: &Timeline) -> Option<&Findings> {
        self.findings()
            .filter(|_| self.is_current && self.revision == Some(timeline.revision()))
    }
}

impl Job for Result<Search, NoPlayer> {
    type Report = Result<Findings, NoPlayer>;

    fn step(&mut self, threads: Threads) -> bool {
        self.as_mut().is_ok_and(|search| {
            search.step(threads);
            !search.is_finished()
        })
    }

    fn report(&self) -> Self::Report {
        let search = self.as_ref().map_err(|error| *error)?;
        Ok(search.findings().expect("this search maps its reach"))
    }
}

pub fn is_on(viewer: Res<Viewer>, options: Res<WindowOptions>) -> bool {
    viewer.shows(Overlay::Reach) && !options.is_play_only
}

/// Begins a new search when the level changes. A restart or a rewind does not change it.
fn follow_tuning(reach: ResMut<Reach>, timeline: Res<Timeline>, time: Res<Time<Real>>) {
    let reach = reach.into_inner();
    let revision = Some(timeline.revision());
    let is_young = reach.search.is_some() && time.elapsed() < reach.began_at + SHORTEST_SEARCH;
    if reach.revision == revision || is_young {
        return;
    }
    reach.revision = revision;
    let scene = timeline.next_start();
    let text = scene.text().unwrap_or_default();
    if reach.level.as_ref() == Some(&text) {
        return;
    }
    reach.level = Some(text);
    if let Some(findings) = reach.findings().filter(|findings| findings.is_finished) {
        reach.earlier = Some(findings.clone());
    }
    let setup = scene.setup();
    let options = SearchOptions {
        effort: DEFAULT_EFFORT,
        guide: reach.known_win.clone(),
        maps_reach: true,
        patience: None,
        trails: reach
            .findings()
            .map(|own| own.trails.clone())
            .unwrap_or_default(),
    };
    reach.search = Some(Background::start(move || Search::new(&setup, options)));
    reach.began_at = time.elapsed();
    reach.is_current = false;
}

fn take_findings(reach: ResMut<Reach>, mut jobs: Jobs) {
    let reach = reach.into_inner();
    let Some(search) = &mut reach.search else {
        return;
    };
    let Some(report) = jobs.poll(search) else {
        return;
    };
    if search.is_finished() {
        reach.earlier = None;
    }
    if let Ok(Findings { win: Some(win), .. }) = &report {
        reach.known_win = Some(win.clone());
    }
    reach.shade = default();
    if let Ok(Findings { reach: now, .. }) = &report {
        let is_lost = |at: Vec2| now.visit_at(at).is_none();
        let lost = reach
            .earlier
            .as_ref()
            .map(|own| own.reach.covered_rows(is_lost));
        reach.shade = [now.covered_rows(|_| true), lost.unwrap_or_default()];
    }
    reach.report = Some(report);
    reach.is_current = true;
}

fn watch_way_to_click(
    click: On<FloorClicked>,
    reach: Res<Reach>,
    timeline: Res<Timeline>,
    mut commands: Commands,
) {
    if let Some(findings) = reach.current(&timeline)
        && let Some(solution) = findings.solution_to(click.0)
    {
        commands.request(|world| watch(world, solution));
    }
}

/// Restarts, and plays the solution's keys.
pub fn watch(world: &mut World, solution: Solution) {
    Timeline::with(world, |timeline, world| {
        timeline.watch(world, solution.inputs.to_vec(), solution.ticks)
    });
    world.trigger(RunReplaced);
    let mut playback = world.resource_mut::<Playback>();
    playback.play();
    playback.stops_at = Some(solution.ticks);
    let notice = "Watching one way there. Steer to take over, or undo to have your own run back.";
    world.resource_mut::<Notices>().info(notice);
}
