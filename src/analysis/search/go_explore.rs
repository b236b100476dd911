//! The search's main loop: go back to an archived state, and explore from there.

use bevy::prelude::*;

use super::archive::Archive;
use super::input_tree::{InputId, InputTree};
use super::player_state::PlayerState;
use super::policy::Policy;
use super::problem::{NoPlayer, Problem};
use super::pruning;
use super::reach::Reach;
use super::solution::{Replay, Solution};
use crate::sim::body::{self, BodyId, BodyRng, Controls, Seed};
use crate::sim::replay::{Address, Setup};
use crate::sim::rules::goal::{GoalProgress, Outcome};
use crate::sim::simulation::Simulation;
use crate::sim::tick::budget::Overrun;

/// The ticks that a search may take.
pub const DEFAULT_EFFORT: u64 = 1_000_000;
/// A small level is given up early, once every region has had `effort / EFFORT_PER_TRY` tries.
const EFFORT_PER_TRY: u64 = 12_500;
/// A tick with this many more bodies costs one more tick of effort.
const BODIES_PER_TICK: u64 = 16;
/// How long a rollout goes on after it last found a new region.
const ROLLOUT_SECONDS: f32 = 0.8;

pub struct Search {
    /// The whole scene, with no input.
    setup: Setup,
    problem: Problem,
    pub(super) simulation: Simulation,
    archive: Archive,
    inputs: InputTree,
    policy: Policy,
    rollout: Option<Rollout>,
    /// A win that is being confirmed in the whole scene.
    replay: Option<Replay>,
    /// Whether `simulation` leaves out what seems unable to affect the player.
    pub(super) is_pruned: bool,
    has_no_ending: bool,
    effort: u64,
    spent: u64,
    pub reach: Reach,
    pub win: Option<Solution>,
    /// The budget that a tick went over, which ends the search.
    pub overrun: Option<Overrun>,
}

/// One try, played from a state in the archive.
struct Rollout {
    input: InputId,
    last_tick: u32,
}

impl Search {
    pub fn new(setup: &Setup, effort: u64) -> Result<Self, NoPlayer> {
        Self::start(Solution::default().applied_to(setup), effort, true)
    }

    fn start(setup: Setup, effort: u64, is_pruned: bool) -> Result<Self, NoPlayer> {
        let mut simulation = Simulation::new(&setup);
        let world = &mut simulation.world;
        let mut problem = Problem::of(world)?;
        let reach = Reach::new(world, &problem);
        let has_no_ending = problem.has_no_ending(world);
        if is_pruned {
            pruning::prune(world, &mut problem);
        }
        let mut archive = Archive::default();
        if let Some(player) = PlayerState::of(world, &problem) {
            archive.offer(world, &problem, &player, InputId::ROOT);
        }
        Ok(Self {
            setup,
            problem,
            simulation,
            archive,
            inputs: InputTree::default(),
            policy: Policy::new(BodyRng::new(Seed(0), BodyId(0), "search", 0)),
            rollout: None,
            replay: None,
            is_pruned,
            has_no_ending,
            effort,
            spent: 0,
            reach,
            win: None,
            overrun: None,
        })
    }

    /// The share of its effort that the search has spent.
    pub fn progress(&self) -> f32 {
        if self.is_finished() {
            return 1.0;
        }
        (self.spent as f32 / self.effort.max(1) as f32).min(1.0)
    }

    pub fn is_finished(&self) -> bool {
        let is_thorough = u64::from(self.archive.fewest_tries()) > self.effort / EFFORT_PER_TRY + 4;
        let must_stop = self.spent >= self.effort || is_thorough || self.overrun.is_some();
        must_stop && self.replay.is_none()
    }

    /// Whether the level is won, or `None` while the search has neither won nor given up.
    pub fn verdict(&self) -> Option<bool> {
        (self.win.is_some() || self.is_finished()).then_some(self.win.is_some())
    }

    /// A parameter's value in the level that is being searched.
    pub fn number_at(&self, address: Address) -> Option<f32> {
        let value = self.setup.opening_stage().value(address)?;
        address.spec().param_type.number_in(&value)
    }

    /// Whether the level lacks anything that could win it.
    pub fn has_no_ending(&self) -> bool {
        self.has_no_ending
    }

    /// The place nearest to the goal that has been reached, and the keys that lead there.
    pub fn closest(&self) -> Option<(Vec2, Solution)> {
        let closest = self.archive.closest?;
        Some((closest.position, self.solution(closest.input, closest.tick)))
    }

    /// The quickest keys found so far that take the player to `point`.
    pub fn solution_to(&self, point: Vec2) -> Option<Solution> {
        let visit = self.reach.visit_at(point)?;
        Some(self.solution(visit.input, visit.tick))
    }

    /// Ends the search, drops one region's snapshots, and returns whether there was one to drop.
    /// Dropping them all at once would stall a frame.
    pub fn free_some_memory(&mut self) -> bool {
        self.effort = 0;
        self.archive.drop_region()
    }

    /// Does a few ticks' work. The search goes on after a win, to see where else it can get.
    pub fn step(&mut self) {
        if self.replay.is_some() {
            self.confirm_win();
        } else if !self.is_finished() {
            let rollout = self.rollout.take().unwrap_or_else(|| self.go_back());
            self.rollout = self.explore(rollout);
        }
    }

    fn confirm_win(&mut self) {
        let Some(has_won) = self.replay.as_mut().and_then(Replay::step) else {
            return;
        };
        let Some(replay) = self.replay.take() else {
            return;
        };
        self.overrun = replay.simulation.overrun();
        if has_won {
            self.win = Some(replay.played());
        } else if self.is_pruned
            && self.overrun.is_none()
            && let Ok(unpruned) = Self::start(self.setup.clone(), self.effort, false)
        {
            // Something that was pruned matters after all, such as a door that an edit turns solid.
            *self = unpruned;
        }
    }

    fn solution(&self, input: InputId, ticks: u32) -> Solution {
        self.inputs.solution(input, ticks, self.problem.slot)
    }

    fn ticks_in(&self, seconds: f32) -> u32 {
        (seconds * self.setup.tick_rate).ceil() as u32
    }

    fn go_back(&mut self) -> Rollout {
        let (snapshot, input) = self.archive.choose(&mut self.policy.rng);
        snapshot.restore(&mut self.simulation.world);
        self.policy.begin_rollout();
        self.spent += 1;
        let last_tick = self.simulation.tick() + self.ticks_in(ROLLOUT_SECONDS);
        Rollout { input, last_tick }
    }

    /// Holds one choice of keys until its time is up or something happens to the player.
    /// Returns the rollout if it goes on.
    fn explore(&mut self, mut rollout: Rollout) -> Option<Rollout> {
        let mut player = PlayerState::of(&self.simulation.world, &self.problem)?;
        let (keys, seconds) = self.policy.choose(&player);
        let cost = 1 + body::count(&self.simulation.world) as u64 / BODIES_PER_TICK;
        if keys != player.keys {
            rollout.input = self.inputs.add(rollout.input, player.tick, keys);
            let mut controls = Controls::default();
            controls.players[self.problem.slot] = keys;
            *self.simulation.world.resource_mut() = controls;
        }
        for _ in 0..self.ticks_in(seconds) {
            self.simulation.step();
            self.spent += cost;
            self.overrun = self.simulation.overrun();
            if self.overrun.is_some() {
                return None;
            }
            let progress = *self.simulation.world.resource::<GoalProgress>();
            if progress.outcome == Outcome::Won && progress.tick > player.tick {
                self.offer_win(rollout.input);
            }
            let before = player;
            player = PlayerState::of(&self.simulation.world, &self.problem)?;
            let is_gone =
                progress.outcome == Outcome::Lost || !self.problem.bounds.contains(player.position);
            if is_gone || player.was_sent_back(&before) {
                self.archive.note_death();
                // Dying may be the quickest way back, with a coin taken or a door opened.
                if !is_gone {
                    self.archive.offer(
                        &self.simulation.world,
                        &self.problem,
                        &player,
                        rollout.input,
                    );
                }
                return None;
            }
            self.reach.record(&player, rollout.input);
            if player.calls_for_new_keys(&before) {
                break;
            }
        }
        let world = &self.simulation.world;
        let archive = &mut self.archive;
        if archive.offer(world, &self.problem, &player, rollout.input) {
            rollout.last_tick = player.tick + self.ticks_in(ROLLOUT_SECONDS);
        }
        // A jump is played to its end, since only there does it show whether it was good.
        let is_in_jump = !player.has_footing()
            && player.tick < rollout.last_tick + self.ticks_in(ROLLOUT_SECONDS);
        (player.tick < rollout.last_tick || is_in_jump || self.policy.is_waiting())
            .then_some(rollout)
    }

    /// A replay is costly, so a later win is confirmed only if it is an eighth quicker.
    fn offer_win(&mut self, input: InputId) {
        let tick = self.simulation.tick();
        let is_slower = |win: &Solution| tick < win.ticks - win.ticks / 8;
        if self.win.as_ref().is_none_or(is_slower) {
            self.replay = Some(Replay::new(&self.setup, self.solution(input, tick)));
        }
    }
}
