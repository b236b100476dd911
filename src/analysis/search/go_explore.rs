//! The search's main loop. It goes in rounds: choose some archived states, play a rollout from
//! each, and then learn from them in order. So the result does not depend on which thread played
//! which rollout.

use bevy::prelude::*;

use super::archive::{Archive, Start};
use super::guide::Guide;
use super::keys::{InputId, InputTree, Replay, Solution};
use super::problem::{NoPlayer, Problem};
use super::pruning::Pruning;
use super::reach::Reach;
use super::rollout::{Explorer, Knowledge, Rollout};
use super::threads::Threads;
use super::trails::{TrailBook, Trails};
use crate::sim::body::{BodyId, BodyRng, Seed};
use crate::sim::replay::Setup;
use crate::sim::simulation::Simulation;
use crate::sim::tick::budget::Overrun;

/// The ticks that a search may take.
pub const DEFAULT_EFFORT: u64 = 1_000_000;
/// A small level is given up early, once every region has had `effort / EFFORT_PER_TRY` tries.
const EFFORT_PER_TRY: u64 = 12_500;
/// The most rollouts in a round, besides half as many on trails. A larger round would keep more
/// threads busy, but each rollout would know less of what the others have found.
const ROUND: usize = 32;

#[derive(Clone)]
pub struct SearchOptions {
    pub effort: u64,
    /// A win from before the level was retuned.
    pub guide: Option<Solution>,
    /// It gives up once it has spent this much without getting further along the guide.
    pub patience: Option<u64>,
    /// Whether to record where the player gets to.
    pub maps_reach: bool,
    /// What was explored before the level was retuned. Only a search that maps its reach uses it.
    pub trails: Trails,
}

impl SearchOptions {
    pub fn effort(effort: u64) -> Self {
        Self {
            effort,
            guide: None,
            patience: None,
            maps_reach: false,
            trails: Trails::default(),
        }
    }
}

pub struct Search {
    /// The whole scene, with no input.
    setup: Setup,
    options: SearchOptions,
    known: Knowledge,
    inputs: InputTree,
    trails: TrailBook,
    /// One for each thread. All but the first are made by the thread that first needs them.
    pub(super) explorers: Vec<Option<Explorer>>,
    rng: BodyRng,
    /// The starts of this round, and the rollouts from them so far.
    starts: Vec<Start>,
    rollouts: Vec<Rollout>,
    /// A win that is being confirmed in the whole scene.
    replay: Option<Replay>,
    /// What the explorers leave out, as it seems unable to affect the player.
    pub(super) pruning: Option<Pruning>,
    has_no_ending: bool,
    pub spent: u64,
    /// The furthest waypoint that has been reached, and the effort that had been spent by then.
    furthest: (Option<usize>, u64),
    pub win: Option<Solution>,
    /// The budget that a tick went over, which ends the search.
    pub overrun: Option<Overrun>,
}

/// A copy of what a search has found so far, for showing while the search goes on.
#[derive(Clone)]
pub struct Findings {
    pub reach: Reach,
    pub trails: Trails,
    inputs: InputTree,
    pub win: Option<Solution>,
    pub overrun: Option<Overrun>,
    /// The share of its effort that the search has spent.
    pub progress: f32,
    pub is_finished: bool,
}

impl Findings {
    /// The quickest keys found so far that take the player to `point`.
    pub fn solution_to(&self, point: Vec2) -> Option<Solution> {
        let visit = self.reach.visit_at(point)?;
        Some(self.inputs.solution(visit.input, visit.tick))
    }
}

impl Search {
    pub fn new(setup: &Setup, options: SearchOptions) -> Result<Self, NoPlayer> {
        Self::start(Solution::default().applied_to(setup), options, true)
    }

    fn start(setup: Setup, options: SearchOptions, is_pruned: bool) -> Result<Self, NoPlayer> {
        let mut simulation = Simulation::new(&setup);
        let mut problem = Problem::of(&simulation.world)?;
        let reach = (options.maps_reach).then(|| Reach::new(&simulation.world, &problem));
        let has_no_ending = problem.has_no_ending(&simulation.world);
        let pruning = is_pruned.then(|| Pruning::of(&mut simulation.world, problem.kind));
        let mut explorer = Explorer::new(&setup, pruning.as_ref());
        let world = &explorer.simulation.world;
        problem.list_others(world);
        let route = options.guide.as_ref().map(|win| win.route.clone());
        let route = route.filter(|route| !route.is_empty());
        let guide = route.map(|route| Guide::new(route, problem.unit));
        let mut player = explorer.reader.read(world, &problem).ok_or(NoPlayer)?;
        player.look_around(world, &problem);
        Ok(Self {
            setup,
            trails: TrailBook::new(options.trails.clone()),
            options,
            inputs: InputTree::new(problem.slot),
            known: Knowledge {
                archive: Archive::new(world, &problem, &player, guide.as_ref()),
                problem,
                guide,
                reach,
            },
            explorers: vec![Some(explorer)],
            rng: BodyRng::new(Seed(0), BodyId(0), "starts", 0),
            starts: Vec::new(),
            rollouts: Vec::new(),
            replay: None,
            pruning,
            has_no_ending,
            spent: 0,
            furthest: (None, 0),
            win: None,
            overrun: None,
        })
    }

    /// The share of its effort that the search has spent.
    pub fn progress(&self) -> f32 {
        if self.is_finished() {
            return 1.0;
        }
        (self.spent as f32 / self.options.effort.max(1) as f32).min(1.0)
    }

    pub fn is_finished(&self) -> bool {
        let effort = self.options.effort;
        let tries = u64::from(self.known.archive.fewest_tries());
        let is_thorough = tries > effort / EFFORT_PER_TRY + 4;
        let is_stuck = self
            .options
            .patience
            .is_some_and(|patience| self.spent > self.furthest.1 + patience);
        let must_stop = self.spent >= effort || is_stuck || is_thorough || self.overrun.is_some();
        must_stop && self.replay.is_none() && self.starts.is_empty()
    }

    /// Whether the level is won, or `None` while the search has neither won nor given up.
    pub fn verdict(&self) -> Option<bool> {
        (self.win.is_some() || self.is_finished()).then_some(self.win.is_some())
    }

    /// Whether the level lacks anything that could win it.
    pub fn has_no_ending(&self) -> bool {
        self.has_no_ending
    }

    /// The place nearest to the goal that has been reached, and the keys that lead there.
    pub fn closest(&self) -> Option<(Vec2, Solution)> {
        let (closest, input) = self.known.archive.closest?;
        Some((closest.position, self.inputs.solution(input, closest.tick)))
    }

    /// Returns `None` unless the search maps its reach.
    pub fn findings(&self) -> Option<Findings> {
        let reach = self.known.reach.clone()?;
        Some(Findings {
            trails: self.trails.to_pass_on(&reach),
            reach,
            inputs: self.inputs.clone(),
            win: self.win.clone(),
            overrun: self.overrun,
            progress: self.progress(),
            is_finished: self.is_finished(),
        })
    }

    /// Does a few milliseconds' work. The search goes on after a win, to see where else it can get.
    pub fn step(&mut self, threads: Threads) {
        if self.replay.is_some() {
            self.confirm_win();
        } else if !self.is_finished() {
            if self.starts.is_empty() {
                self.choose_starts();
            }
            self.play_rollouts(threads);
            if self.rollouts.len() == self.starts.len() {
                self.end_round();
            }
        }
    }

    fn choose_starts(&mut self) {
        self.starts = self.known.archive.choose(ROUND, &mut self.rng);
        let Knowledge {
            archive,
            problem,
            reach: Some(reach),
            ..
        } = &mut self.known
        else {
            return;
        };
        let on_trails = self.trails.starts(reach, |trail| {
            archive.start_on(trail, problem, &mut self.rng)
        });
        self.starts.extend(on_trails.take(ROUND / 2));
    }

    /// A lone thread may be the one that draws the frames, so it plays one rollout at a time.
    fn play_rollouts(&mut self, threads: Threads) {
        let left = &self.starts[self.rollouts.len()..];
        let count = threads.count().min(ROUND / 2);
        let starts = if count == 1 { &left[..1] } else { left };
        self.explorers.resize_with(count, || None);
        let new_explorer = || Explorer::new(&self.setup, self.pruning.as_ref());
        let played = threads.map(&mut self.explorers, starts, |explorer, start| {
            let explorer = explorer.get_or_insert_with(new_explorer);
            explorer.roll_out(start, &self.known)
        });
        self.rollouts.extend(played);
    }

    fn end_round(&mut self) {
        let mut wins = Vec::new();
        for (start, rollout) in self.starts.drain(..).zip(self.rollouts.drain(..)) {
            let input = self
                .inputs
                .add(start.input, start.tick, &rollout.key_changes);
            self.spent += rollout.effort;
            if rollout.waypoint > self.furthest.0 {
                self.furthest = (rollout.waypoint, self.spent);
            }
            self.overrun = self.overrun.or(rollout.overrun);
            wins.extend(rollout.won_at.map(|tick| (tick, input)));
            if let Some(reach) = &mut self.known.reach
                && let Some(trail) = rollout.record_in(reach, input, &self.known.problem)
            {
                self.trails.add(trail);
            }
            let archive = &mut self.known.archive;
            for discovery in rollout.discoveries {
                archive.add(discovery, input, &self.known.problem);
            }
            if let Some(closest) = rollout.closest {
                archive.note_closest(closest, input);
            }
            if rollout.has_died {
                archive.note_death(&start);
            }
        }
        if let Some((tick, input)) = wins.into_iter().min_by_key(|(tick, _)| *tick) {
            self.offer_win(tick, input);
        }
    }

    /// A replay is costly, so a later win is confirmed only if it is an eighth quicker.
    fn offer_win(&mut self, tick: u32, input: InputId) {
        let is_slower = |win: &Solution| tick < win.ticks - win.ticks / 8;
        if self.win.as_ref().is_none_or(is_slower) {
            let keys = self.inputs.solution(input, tick);
            self.replay = Some(Replay::new(&self.setup, keys));
        }
    }

    fn confirm_win(&mut self) {
        let Some(has_won) = self.replay.as_mut().and_then(Replay::step) else {
            return;
        };
        let Some(replay) = self.replay.take() else {
            return;
        };
        self.overrun = self.overrun.or(replay.simulation.overrun());
        if has_won {
            self.win = Some(replay.played());
        } else if self.pruning.is_some()
            && self.overrun.is_none()
            && let Ok(unpruned) = Self::start(self.setup.clone(), self.options.clone(), false)
        {
            // Something that was pruned matters after all, such as a door that an edit turns solid.
            *self = unpruned;
        }
    }
}
