//! One try: go back to an archived state, and play on from there.
//!
//! A rollout only reads what the search knows, so many can be played at once.

use super::archive::{Archive, Closest, Discovery, Start};
use super::guide::Guide;
use super::keys::InputId;
use super::keys::policy::Policy;
use super::player_state::{PlayerReader, PlayerState, Waypoint};
use super::problem::Problem;
use super::pruning::Pruning;
use super::reach::{Footprint, Reach};
use super::trails::Trail;
use crate::sim::body::{self, BodyId, BodyRng, Controls, PlayerInput, Seed};
use crate::sim::replay::Setup;
use crate::sim::rules::goal::Outcome;
use crate::sim::simulation::Simulation;
use crate::sim::tick::budget::Overrun;

/// A tick with this many more bodies costs one more tick of effort.
const BODIES_PER_TICK: u64 = 16;
/// How long a rollout goes on after it last found a new region.
const PATIENCE_SECONDS: f32 = 0.8;
/// The longest that random keys are played for, so that no thread keeps the others waiting.
const LONGEST_SECONDS: f32 = 5.0;
/// How often a rollout that follows the guide looks for something to archive.
const GUIDED_HOLD_SECONDS: f32 = 0.15;
/// The chance that a rollout which starts on the guide's route follows its keys.
const GUIDED_SHARE: f32 = 0.5;
/// How much of the way to an archived state is kept, so that a trail from it includes the run-up.
const APPROACH_SECONDS: f32 = 1.0;

/// What a search knows. It does not change during a round of rollouts.
pub struct Knowledge {
    pub problem: Problem,
    pub archive: Archive,
    pub guide: Option<Guide>,
    pub reach: Option<Reach>,
}

/// What one try found that the search did not know.
#[derive(Default)]
pub struct Rollout {
    pub key_changes: Vec<(u32, PlayerInput)>,
    pub discoveries: Vec<Discovery>,
    /// The run-up to its start, and then each of its ticks. Only a search that maps its reach keeps it.
    route: Vec<Waypoint>,
    /// Each with the length that the route had then.
    footprints: Vec<(Footprint, usize)>,
    pub closest: Option<Closest>,
    /// The furthest waypoint of the guide's at which it found a new region.
    pub waypoint: Option<usize>,
    pub won_at: Option<u32>,
    pub has_died: bool,
    pub effort: u64,
    pub overrun: Option<Overrun>,
}

impl Rollout {
    /// Adds its footprints to `reach`. Returns its trail, if it was the first to get somewhere.
    pub fn record_in(&self, reach: &mut Reach, input: InputId, problem: &Problem) -> Option<Trail> {
        let mut places = Vec::new();
        let mut end = None;
        for (footprint, length) in &self.footprints {
            let new = reach.record(footprint, input);
            if !new.is_empty() {
                end = Some(*length);
            }
            places.extend(new);
        }
        let guide = Guide::new(self.route[..end?].into(), problem.unit);
        Some(Trail { guide, places })
    }
}

/// A world to play rollouts in. Each thread has its own.
pub struct Explorer {
    pub simulation: Simulation,
    pub reader: PlayerReader,
}

impl Explorer {
    pub fn new(setup: &Setup, pruning: Option<&Pruning>) -> Self {
        let mut simulation = pruning.map_or_else(|| Simulation::new(setup), |own| own.apply(setup));
        let reader = PlayerReader::new(&mut simulation.world);
        Self { simulation, reader }
    }

    pub fn roll_out(&mut self, start: &Start, known: &Knowledge) -> Rollout {
        let (snapshot, approach) = known.archive.state(start);
        snapshot.restore(&mut self.simulation.world);
        let mut rollout = Rollout {
            effort: 1,
            route: approach.to_vec(),
            ..Rollout::default()
        };
        self.play(start, known, &mut rollout);
        rollout
    }

    /// Returns `None` if it was cut short.
    fn play(&mut self, start: &Start, known: &Knowledge, rollout: &mut Rollout) -> Option<()> {
        let problem = &known.problem;
        let patience = problem.ticks_in(PATIENCE_SECONDS);
        let mut player = self.reader.read(&self.simulation.world, problem)?;
        player.look_around(&self.simulation.world, problem);
        let mut policy = Policy::new(BodyRng::new(Seed(0), BodyId(start.number), "search", 0));
        let trail = start.trail.as_ref().map(|trail| &trail.guide);
        let guide = trail.or(known.guide.as_ref());
        let mut waypoint = guide.and_then(|guide| match start.number {
            // The very first try is the old win itself.
            0 => Some(0),
            _ if trail.is_some() || policy.rng.unit() < GUIDED_SHARE => {
                guide.join(&player, &mut policy.rng)
            }
            _ => None,
        });
        let mut last_tick = player.tick + patience;
        let mut latest_tick = player.tick + problem.ticks_in(LONGEST_SECONDS);
        loop {
            let most = problem.ticks_in(GUIDED_HOLD_SECONDS);
            let guided = guide.zip(waypoint);
            let guided = guided.and_then(|(guide, index)| guide.keys_at(index, &player, most));
            let (keys, ticks) = guided.unwrap_or_else(|| {
                let (keys, seconds) = policy.choose(&player);
                (keys, problem.ticks_in(seconds))
            });
            let before = player.tick;
            player = self.hold(keys, ticks, player, known, rollout)?;
            let held = player.tick - before;
            waypoint = waypoint.zip(guided).map(|(index, _)| index + held as usize);
            if guided.is_some() {
                latest_tick += held;
            }
            if self.note_state(&mut player, known, rollout) {
                last_tick = latest_tick.min(player.tick + patience);
            }
            let is_on_trail = trail.is_some() && guided.is_some();
            // A jump is played to its end, since only there does it show whether it was good.
            let is_in_jump = !player.has_footing() && player.tick < last_tick + patience;
            if player.tick >= last_tick && !is_on_trail && !is_in_jump && !policy.is_waiting() {
                return Some(());
            }
        }
    }

    /// Holds the keys until their time is up or something happens to the player. Returns the
    /// player, unless that was the end of it.
    fn hold(
        &mut self,
        keys: PlayerInput,
        ticks: u32,
        mut player: PlayerState,
        known: &Knowledge,
        rollout: &mut Rollout,
    ) -> Option<PlayerState> {
        let problem = &known.problem;
        if keys != player.keys {
            rollout.key_changes.push((player.tick, keys));
            let mut controls = Controls::default();
            controls.players[problem.slot] = keys;
            *self.simulation.world.resource_mut() = controls;
        }
        let cost = 1 + body::count(&self.simulation.world) as u64 / BODIES_PER_TICK;
        for _ in 0..ticks {
            self.simulation.step();
            rollout.effort += cost;
            rollout.overrun = self.simulation.overrun();
            if rollout.overrun.is_some() {
                return None;
            }
            let progress = self.simulation.progress();
            if progress.outcome == Outcome::Won && progress.tick > player.tick {
                rollout.won_at.get_or_insert(player.tick + 1);
            }
            let before = player;
            player = self.reader.read(&self.simulation.world, problem)?;
            let is_gone =
                progress.outcome == Outcome::Lost || !problem.bounds.contains(player.position);
            if is_gone || player.was_sent_back(&before) {
                rollout.has_died = true;
                // Dying may be the quickest way back, with a coin taken or a door opened.
                if !is_gone {
                    self.note_state(&mut player, known, rollout);
                }
                return None;
            }
            if let Some(reach) = &known.reach {
                rollout.route.push(player.waypoint());
                if let Some(footprint) = reach.news_of(&player) {
                    rollout.footprints.push((footprint, rollout.route.len()));
                }
            }
            if player.calls_for_new_keys(&before) {
                break;
            }
        }
        Some(player)
    }

    /// Keeps the state if the archive would. Returns whether its region is new.
    fn note_state(
        &self,
        player: &mut PlayerState,
        known: &Knowledge,
        rollout: &mut Rollout,
    ) -> bool {
        let world = &self.simulation.world;
        let (archive, problem) = (&known.archive, &known.problem);
        player.look_around(world, problem);
        let closest = rollout
            .closest
            .or(archive.closest.map(|(closest, _)| closest));
        if let Some(closer) = archive.closer_than(closest, world, problem, player) {
            rollout.closest = Some(closer);
        }
        let guide = known.guide.as_ref();
        let discovery = archive.examine(world, problem, player, guide, &rollout.discoveries);
        let is_new_region = discovery.as_ref().is_some_and(Discovery::is_new_region);
        if let Some(mut discovery) = discovery {
            let ticks = problem.ticks_in(APPROACH_SECONDS) as usize;
            let from = rollout.route.len().saturating_sub(ticks);
            discovery.approach = rollout.route[from..].to_vec();
            rollout.discoveries.push(discovery);
        }
        if is_new_region {
            rollout.waypoint = rollout
                .waypoint
                .max(guide.and_then(|guide| guide.place_of(player)));
        }
        is_new_region
    }
}
