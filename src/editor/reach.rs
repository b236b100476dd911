//! Keeps a search going on the level as it is now tuned, and finds a slider's limits, within a budget for each frame.

use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;

use super::command::CommandError;
use super::editor::EditorState;
use super::playback::Playback;
use super::view::Viewer;
use super::view::reach::Explorer;
use super::{WindowOptions, previews};
use crate::analysis::search::limit;
use crate::analysis::search::limit::{Limit, LimitError, Strategy};
use crate::analysis::search::{DEFAULT_EFFORT, Replay, Search, Solution};
use crate::scene::settings::Overlay;
use crate::sim::replay::{Action, ActionLog, Address, Setup};
use crate::timeline::Timeline;

/// Real time that a frame spends searching: half of an idle frame's length, between these.
const BUDGET: (Duration, Duration) = (Duration::from_millis(3), Duration::from_millis(60));

#[derive(Clone, Copy)]
pub enum ReachCommand {
    WatchWayTo(Vec2),
    WatchWin,
    FindLimits(Address),
}

#[derive(Resource, Default)]
pub struct ReachState {
    /// The timeline's revision that was last looked at.
    revision: Option<u64>,
    /// The level under search, with its text.
    basis: Option<(Setup, String)>,
    /// Why there is no search.
    pub obstacle: String,
    /// Searches that are out of date, until their memory has been freed.
    stale: Vec<Search>,
    /// The value that a slider last changed.
    pub last_slid: Option<Address>,
    pub limits: Option<SliderLimits>,
    /// Smoothed, over the frames with no searching. The others would let a slow frame make the next one slower.
    idle_frame: Duration,
    has_searched: bool,
}

pub struct SliderLimits {
    pub address: Address,
    /// The level that they are about, at the value that they set out from.
    setup: Setup,
    /// Down and up, once it is known that the value itself wins.
    pub by_search: Option<[Limit; 2]>,
    pub by_keys: Option<[Limit; 2]>,
    /// The played run, while it is being found out whether it wins.
    played: Option<(Replay, Solution)>,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<ReachState>()
        .add_systems(Update, |world: &mut World| {
            world.resource_scope(|world, mut state: Mut<ReachState>| state.update(world));
        });
}

/// For a change that the scene's text does not show: another scene, or its map.
pub fn forget(world: &mut World) {
    let mut state = world.resource_mut::<ReachState>();
    (state.revision, state.basis, state.limits, state.last_slid) = (None, None, None, None);
}

/// The limits of one value stand while it is slid, and no longer hold once anything else changes.
pub fn note_edit(world: &mut World, action: &Action) {
    let mut state = world.resource_mut::<ReachState>();
    let slid = match action {
        Action::Set(address, _)
            if address.spec().param_type.scale().is_some() && action.is_tuning() =>
        {
            Some(*address)
        }
        _ => None,
    };
    state.limits.take_if(|limits| Some(limits.address) != slid);
    state.last_slid = slid.or(state.last_slid);
}

pub fn run(world: &mut World, command: ReachCommand) -> Result<(), CommandError> {
    let search = world.resource::<Explorer>().0.as_ref();
    let way = match command {
        ReachCommand::WatchWayTo(point) => search.and_then(|search| search.solution_to(point)),
        ReachCommand::WatchWin => search.and_then(|search| search.win.clone()),
        ReachCommand::FindLimits(address) => {
            let limits = SliderLimits::begin(world, address)?;
            world.resource_mut::<ReachState>().limits = Some(limits);
            None
        }
    };
    if let Some(way) = way {
        Timeline::with(world, |timeline, world| timeline.restart_along(world, &way))?;
        previews::forget(world);
        let mut playback = world.resource_mut::<Playback>();
        (playback.paused, playback.is_waiting, playback.stops_at) = (false, false, Some(way.ticks));
        world
            .resource_mut::<EditorState>()
            .notices
            .info("Watching one way there. Steer to take over, or undo to have your own run back.");
    }
    Ok(())
}

fn without_input(setup: &Setup) -> impl Iterator<Item = (u32, &Action)> {
    setup
        .log
        .iter()
        .map(|(stamp, action)| (stamp.tick, &**action))
        .filter(|(_, action)| !matches!(action, Action::Input(_)))
}

impl ReachState {
    fn update(&mut self, world: &mut World) {
        if !std::mem::take(&mut self.has_searched) {
            self.idle_frame = (7 * self.idle_frame
                + world.resource::<Time<Real>>().delta().min(2 * BUDGET.1))
                / 8;
        }
        let budget = (self.idle_frame / 2).clamp(BUDGET.0, BUDGET.1);
        let began = Instant::now();
        if world.resource::<Viewer>().shows(Overlay::Reach)
            && !world.resource::<WindowOptions>().is_play_only
        {
            self.follow_the_tuning(world);
        } else {
            (self.revision, self.basis, self.limits) = (None, None, None);
            self.stale.extend(world.resource_mut::<Explorer>().0.take());
        }
        while began.elapsed() < budget / 4
            && self.stale.last_mut().is_some_and(Search::free_some_memory)
        {}
        self.stale.retain_mut(Search::free_some_memory);

        let Some(search) = &mut world.resource_mut::<Explorer>().into_inner().0 else {
            return;
        };
        while began.elapsed() < budget {
            let is_on_limits = self
                .limits
                .as_mut()
                .is_some_and(|limits| limits.step(search));
            if search.is_finished() && !is_on_limits {
                break;
            }
            // Once there is a win, the limits that were asked for come before a finer shade.
            if !is_on_limits || search.win.is_none() {
                search.step();
            }
            self.has_searched = true;
        }
    }

    /// A restart, a rewind or a take-over changes the revision and not the level.
    fn follow_the_tuning(&mut self, world: &mut World) {
        let timeline = world.resource::<Timeline>();
        if self.revision.replace(timeline.revision()) == Some(timeline.revision()) {
            return;
        }
        let level = timeline.restarted_setup(world);
        if let (Some((old, old_text)), Ok((new, new_text))) = (&self.basis, &level)
            && (old_text, old.seed, old.tick_rate) == (new_text, new.seed, new.tick_rate)
            && without_input(old).eq(without_input(new))
        {
            return;
        }
        let search = level
            .as_ref()
            .map(|(setup, _)| Search::new(setup, DEFAULT_EFFORT));
        let (search, obstacle) = match search {
            Ok(Ok(search)) => (Some(search), String::new()),
            Ok(Err(error)) => (None, error.to_string()),
            Err(error) => (None, error.to_string()),
        };
        self.stale.extend(std::mem::replace(
            &mut world.resource_mut::<Explorer>().0,
            search,
        ));
        // Until it is known that the value itself wins, its limits go by this search.
        self.limits
            .take_if(|limits| limits.by_search.is_none() && limits.by_keys.is_none());
        (self.basis, self.obstacle) = (level.ok(), obstacle);
    }
}

impl SliderLimits {
    fn begin(world: &World, address: Address) -> Result<Self, CommandError> {
        let timeline = world.resource::<Timeline>();
        let (setup, _) = timeline.restarted_setup(world)?;
        limit::number_at(&setup, address)?;
        let way = Solution {
            inputs: world.resource::<ActionLog>().inputs().collect(),
            ticks: timeline.end(),
        };
        let played = (!way.inputs.is_empty()).then(|| (Replay::new(&setup, way.clone()), way));
        Ok(Self {
            address,
            setup,
            by_search: None,
            by_keys: None,
            played,
        })
    }

    /// To the slider's two ends.
    fn both_ways(
        &self,
        contender: &Strategy,
        win: Option<&Solution>,
    ) -> Result<[Limit; 2], LimitError> {
        let (own, scale) = limit::number_at(&self.setup, self.address)?;
        let (low, high) = scale
            .for_cell(self.setup.stage.arena.cell.min_element())
            .slider;
        let toward = |end: f32| {
            Limit::new(
                &self.setup,
                self.address,
                end,
                contender.clone(),
                win.cloned(),
            )
        };
        Ok([
            toward(low.max(own.min(0.0)).min(own))?,
            toward(high.max(own))?,
        ])
    }

    /// The played keys come first, as they take a moment. Tells whether there was work to do.
    fn step(&mut self, search: &Search) -> bool {
        if let Some((replay, _)) = &mut self.played {
            if let Some(has_won) = replay.step() {
                let way = self.played.take().filter(|_| has_won).map(|(_, way)| way);
                self.by_keys = way.and_then(|way| self.both_ways(&Strategy::Keys(way), None).ok());
            }
            return true;
        }
        let is_same_value = |search: &Search| {
            search.number_at(self.address)
                == limit::number_at(&self.setup, self.address)
                    .ok()
                    .map(|(own, _)| own)
        };
        if self.by_search.is_none() && search.win.is_some() && is_same_value(search) {
            self.by_search = self
                .both_ways(&Strategy::Search(DEFAULT_EFFORT), search.win.as_ref())
                .ok();
        }
        // Upward first: most values only help when raised, which is soon found.
        let mut all = self
            .by_keys
            .iter_mut()
            .chain(&mut self.by_search)
            .flat_map(|both| both.iter_mut().rev());
        all.find(|limit| !limit.is_found())
            .map(Limit::step)
            .is_some()
    }
}
