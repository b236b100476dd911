//! Finds the range of one slider over which the level is still won, and marks it on the slider.

use bevy::prelude::*;
use bevy_egui::egui::Color32;

use super::background::{Background, Job, Jobs};
use super::searching::{self, Reach, Searching};
use crate::analysis::limit::{self, Direction, Limit, Strategy};
use crate::analysis::search::{DEFAULT_EFFORT, Replay, Search, SearchOptions, Solution, Threads};
use crate::editor::shell::{Edited, Outcome, SceneOpened, SceneReloaded};
use crate::editor::tuning::TunerSettings;
use crate::editor::viewport::ChosenKind;
use crate::render::palette;
use crate::sim::replay::{Action, ActionLog, Address, Owner, Setup, Stage};
use crate::timeline::Timeline;
use crate::widgets::marks::SliderMarks;

pub const SEARCH_COLOR: Color32 = palette::GREEN;
pub const KEYS_COLOR: Color32 = palette::YELLOW;

pub fn plugin(app: &mut App) {
    app.init_resource::<Limits>()
        .add_observer(|_: On<SceneOpened>, mut limits: ResMut<Limits>| *limits = default())
        .add_observer(|_: On<SceneReloaded>, mut limits: ResMut<Limits>| *limits = default())
        .add_observer(note_edit)
        .add_systems(
            Update,
            (
                forget.run_if(not(searching::is_on)),
                take_report,
                mark_slider,
            )
                .chain()
                .after(Searching),
        );
}

#[derive(Resource, Default)]
pub struct Limits {
    /// The value that a slider last changed.
    pub last_slid: Option<Address>,
    pub found: Option<SliderLimits>,
}

pub struct SliderLimits {
    pub address: Address,
    pub report: Report,
    job: Background<LimitsJob>,
}

#[derive(Clone, Copy, Default)]
pub struct Report {
    /// For any keys, once a search has won at the starting value.
    pub by_search: Option<Band>,
    /// For the keys that were played, if those win.
    pub by_keys: Option<Band>,
    /// The progress of the search that is under way.
    pub progress: Option<f32>,
}

/// The lowest and the highest value that have won so far.
#[derive(Clone, Copy)]
pub struct Band {
    pub ends: [f32; 2],
    pub is_final: bool,
}

impl SliderLimits {
    pub fn is_finished(&self) -> bool {
        self.job.is_finished()
    }
}

fn forget(mut limits: ResMut<Limits>) {
    limits.found = None;
}

fn take_report(mut limits: ResMut<Limits>, mut jobs: Jobs) {
    if let Some(found) = &mut limits.found
        && let Some(report) = jobs.poll(&mut found.job)
    {
        found.report = report;
    }
}

/// The limits of one value stand while it is slid, and no longer hold once anything else changes.
fn note_edit(edited: On<Edited>, mut limits: ResMut<Limits>) {
    let mut slid = None;
    if let Some(action @ Action::Set(address, _)) = &edited.0
        && address.spec().param_type.scale().is_some()
        && action.is_tuning()
    {
        slid = Some(*address);
        limits.last_slid = slid;
    }
    // If the starting value did not win, the slider is being moved to one that does.
    let has_nothing =
        |found: &SliderLimits| found.is_finished() && found.report.by_search.is_none();
    limits
        .found
        .take_if(|found| Some(found.address) != slid || has_nothing(found));
}

fn mark_slider(
    mut settings: ResMut<TunerSettings>,
    limits: Res<Limits>,
    stage: Res<Stage>,
    chosen_kind: Res<ChosenKind>,
) {
    settings.marks = None;
    let Some(found) = &limits.found else { return };
    let shown_kind = stage.kinds.chosen_or_first(chosen_kind.0).map(|(id, _)| id);
    if matches!(found.address, Address::Param(Owner::Kind(kind), _) if Some(kind) != shown_kind) {
        return;
    }
    let band = |band: Option<Band>, color: Color32| Some((band?.ends, color));
    settings.marks = Some(SliderMarks {
        key: found.address.spec().key,
        bands: [
            band(found.report.by_search, SEARCH_COLOR),
            band(found.report.by_keys, KEYS_COLOR),
        ],
    });
}

pub fn find_limits(world: &mut World, address: Address) -> Outcome {
    let timeline = world.resource::<Timeline>();
    let setup = timeline.next_start().setup();
    limit::number_at(&setup, address)?;
    let keys = Solution::new(world.resource::<ActionLog>().inputs(), timeline.end());
    let known_win = world.resource::<Reach>().known_win.clone();
    let job = Background::start(move || LimitsJob {
        played: (!keys.inputs.is_empty()).then(|| (Replay::new(&setup, keys.clone()), keys)),
        first_search: Search::new(&setup, SearchOptions::effort(DEFAULT_EFFORT)).ok(),
        known_win,
        setup,
        address,
        by_search: None,
        by_keys: None,
    });
    world.resource_mut::<Limits>().found = Some(SliderLimits {
        address,
        report: default(),
        job,
    });
    Ok(())
}

struct LimitsJob {
    /// The level, at the value that the search for limits sets out from.
    setup: Setup,
    address: Address,
    /// The played run, while it is being replayed to see whether it wins.
    played: Option<(Replay, Solution)>,
    /// It has no guide, so that the limits are the very ones that `solve` finds.
    first_search: Option<Search>,
    /// Reach's win, for when that search fails.
    known_win: Option<Solution>,
    /// The upper limit and then the lower. Most values only help when raised, which is soon found.
    by_search: Option<[Limit; 2]>,
    by_keys: Option<[Limit; 2]>,
}

impl LimitsJob {
    fn set_out(&self, strategy: Strategy, win: &Solution) -> Option<[Limit; 2]> {
        let toward = |direction: Direction| {
            Limit::new(&self.setup, self.address, direction, strategy, win.clone()).ok()
        };
        Some([toward(Direction::Up)?, toward(Direction::Down)?])
    }

    fn end_first_search(&mut self, win: Option<Solution>) {
        self.first_search = None;
        if let Some(win) = win {
            self.by_search = self.set_out(Strategy::Search(DEFAULT_EFFORT), &win);
        } else if let Some(known) = self.known_win.take() {
            let options = SearchOptions {
                guide: Some(known),
                ..SearchOptions::effort(DEFAULT_EFFORT)
            };
            self.first_search = Search::new(&self.setup, options).ok();
        }
    }
}

impl Job for LimitsJob {
    type Report = Report;

    /// The played keys come first, because they take only a moment.
    fn step(&mut self, threads: Threads) -> bool {
        let pairs = self.by_keys.iter_mut().chain(&mut self.by_search);
        if let Some(unfinished) = pairs.flatten().find(|limit| !limit.is_found()) {
            unfinished.step(threads);
        } else if let Some((replay, _)) = &mut self.played {
            if let Some(has_won) = replay.step()
                && let Some((_, keys)) = self.played.take()
                && has_won
            {
                self.by_keys = self.set_out(Strategy::SameKeys, &keys);
            }
        } else if let Some(search) = &mut self.first_search {
            search.step(threads);
            if search.verdict().is_some() {
                let win = search.win.take();
                self.end_first_search(win);
            }
        } else {
            return false;
        }
        true
    }

    fn report(&self) -> Report {
        let band = |[high, low]: &[Limit; 2]| Band {
            ends: [low.wins, high.wins],
            is_final: low.is_found() && high.is_found(),
        };
        let testing = self.by_search.iter().flatten().find_map(Limit::testing);
        Report {
            by_search: self.by_search.as_ref().map(band),
            by_keys: self.by_keys.as_ref().map(band),
            progress: testing.map(|(_, share)| share),
        }
    }
}
