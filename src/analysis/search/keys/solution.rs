//! The keys that lead to a win or a place, and a replay that checks them.

use std::sync::Arc;

use crate::analysis::search::player_state::{PlayerReader, Waypoint};
use crate::analysis::search::problem::Problem;
use crate::sim::body::Controls;
use crate::sim::replay::{Action, Setup};
use crate::sim::rules::goal::Outcome;
use crate::sim::simulation::Simulation;

/// The input of a run, from tick 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Solution {
    /// Each change of keys, with the tick at which it happens.
    pub inputs: Arc<[(u32, Controls)]>,
    pub ticks: u32,
    /// Where the keys took the player, from tick 0. It is empty until they have been replayed.
    pub route: Arc<[Waypoint]>,
}

impl Solution {
    pub fn new(inputs: impl IntoIterator<Item = (u32, Controls)>, ticks: u32) -> Self {
        Self {
            inputs: inputs.into_iter().collect(),
            ticks,
            route: Arc::default(),
        }
    }

    fn inputs_before(&self, end: u32) -> impl Iterator<Item = (u32, Controls)> {
        self.inputs
            .iter()
            .copied()
            .filter(move |(tick, _)| *tick < end)
    }

    /// The same keys with the last of them held for a while longer, since a retuned player may need
    /// more time for the same way.
    pub fn with_time_to_spare(&self) -> Self {
        Self::new(self.inputs_before(self.ticks), self.ticks + self.ticks / 4)
    }

    /// A copy of `setup` with this input in place of its own.
    pub fn applied_to(&self, setup: &Setup) -> Setup {
        let mut setup = setup.clone();
        let log = &mut setup.log;
        log.retain(|_, action| !matches!(action, Action::Input(_)));
        for &(tick, controls) in &*self.inputs {
            log.push(tick, Action::Input(controls));
        }
        setup
    }
}

/// A solution that is played in the whole scene, a tick at a time.
pub struct Replay {
    pub simulation: Simulation,
    solution: Solution,
    reader: PlayerReader,
    /// `None` if the scene has no player.
    problem: Option<Problem>,
    route: Vec<Waypoint>,
}

impl Replay {
    pub fn new(setup: &Setup, solution: Solution) -> Self {
        let mut simulation = Simulation::new(&solution.applied_to(setup));
        let mut replay = Self {
            reader: PlayerReader::new(&mut simulation.world),
            problem: Problem::of(&simulation.world).ok(),
            simulation,
            solution,
            route: Vec::new(),
        };
        replay.note_waypoint(Controls::default());
        replay
    }

    /// The keys as far as they have been played, with their route.
    pub fn played(&self) -> Solution {
        let ticks = self.simulation.tick();
        let inputs = self.solution.inputs_before(ticks);
        Solution {
            route: self.route.as_slice().into(),
            ..Solution::new(inputs.chain([(ticks, Controls::default())]), ticks)
        }
    }

    /// Plays one tick. Once the run is over, it returns whether the run was won.
    pub fn step(&mut self) -> Option<bool> {
        if self.simulation.overrun().is_some() {
            return Some(false);
        }
        let outcome = self.simulation.progress().outcome;
        if outcome != Outcome::Open || self.simulation.tick() >= self.solution.ticks {
            return Some(outcome == Outcome::Won);
        }
        let held = *self.simulation.world.resource::<Controls>();
        self.simulation.step();
        self.note_waypoint(held);
        None
    }

    /// The world already has the next tick's keys, so those that were `held` are passed in.
    fn note_waypoint(&mut self, held: Controls) {
        if let Some(problem) = &self.problem
            && let Some(player) = self.reader.read(&self.simulation.world, problem)
        {
            let keys = held.players[problem.slot];
            self.route.push(Waypoint {
                keys,
                ..player.waypoint()
            });
        }
    }
}
