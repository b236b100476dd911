//! The keys that lead to a win or a place, and a replay that checks them.

use crate::sim::body::Controls;
use crate::sim::replay::{Action, Setup};
use crate::sim::rules::goal::{GoalProgress, Outcome};
use crate::sim::simulation::Simulation;

/// The input of a run, from tick 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Solution {
    /// Each change of keys, with the tick at which it happens.
    pub inputs: Vec<(u32, Controls)>,
    pub ticks: u32,
}

impl Solution {
    /// The same keys with the last of them held for a while longer, since a retuned player may need
    /// more time for the same way.
    pub fn with_time_to_spare(mut self) -> Self {
        self.inputs.retain(|(tick, _)| *tick < self.ticks);
        self.ticks += self.ticks / 4;
        self
    }

    /// A copy of `setup` with this input in place of its own.
    pub fn applied_to(&self, setup: &Setup) -> Setup {
        let mut setup = setup.clone();
        let log = &mut setup.log;
        log.retain(|_, action| !matches!(action, Action::Input(_)));
        for &(tick, controls) in &self.inputs {
            log.push(tick, Action::Input(controls));
        }
        setup
    }
}

/// A solution that is played in the whole scene, a tick at a time.
pub struct Replay {
    pub simulation: Simulation,
    solution: Solution,
}

impl Replay {
    pub fn new(setup: &Setup, solution: Solution) -> Self {
        Self {
            simulation: Simulation::new(&solution.applied_to(setup)),
            solution,
        }
    }

    /// The keys as far as they have been played.
    pub fn played(&self) -> Solution {
        let ticks = self.simulation.tick();
        let mut inputs = self.solution.inputs.clone();
        inputs.retain(|(tick, _)| *tick < ticks);
        inputs.push((ticks, Controls::default()));
        Solution { inputs, ticks }
    }

    /// Plays one tick. Once the run is over, it returns whether the run was won.
    pub fn step(&mut self) -> Option<bool> {
        if self.simulation.overrun().is_some() {
            return Some(false);
        }
        let outcome = self.simulation.world.resource::<GoalProgress>().outcome;
        if outcome != Outcome::Open || self.simulation.tick() >= self.solution.ticks {
            return Some(outcome == Outcome::Won);
        }
        self.simulation.step();
        None
    }
}
