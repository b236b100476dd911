//! A world of its own that is stepped by hand: for `run`, forecasts and measurements.

#[cfg(test)]
pub mod testing;

use std::sync::LazyLock;

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;

use super::collision::{BodyContact, WallContact};
use super::params::{LeanSchedule, Registry};
use super::replay::{self, Action, Address, Setup, Stage};
use super::rules::goal::{GoalProgress, Outcome};
use super::rules::touches::RuleTouch;
use super::tick::Clock;
use super::tick::budget::{Overrun, TickBudget};

pub struct Simulation {
    pub world: World,
}

impl Simulation {
    /// A run at tick 0, with that tick's actions applied.
    pub fn new(setup: &Setup) -> Self {
        Self::empty().begin(setup)
    }

    /// The same with a leaner schedule, for a search, where running the schedule is much of a tick.
    /// The `idle` systems are not in it, and only those that `setup` switches are asked if they are on.
    pub fn without(setup: &Setup, idle: &[&'static str]) -> Self {
        let mut switched = setup.stage.disabled.clone();
        for (_, action) in setup.log.iter() {
            if let Action::Set(Address::System(system), _) = &**action {
                switched.set(system, true);
            }
        }
        let left_out = idle.to_vec();
        let mut app = App::empty();
        app.insert_resource(LeanSchedule { left_out, switched });
        let mut simulation = Self::of(app).begin(setup);
        let mut stage = simulation.world.resource_mut::<Stage>();
        for system in idle {
            stage.disabled.set(system, true);
        }
        simulation
    }

    pub fn empty() -> Self {
        Self::of(App::empty())
    }

    fn of(mut app: App) -> Self {
        app.init_resource::<AppTypeRegistry>()
            .add_plugins((super::plugin, single_threaded));
        Self {
            world: std::mem::take(app.world_mut()),
        }
    }

    fn begin(mut self, setup: &Setup) -> Self {
        setup.install(&mut self.world);
        replay::apply_due_actions(&mut self.world);
        self
    }

    pub fn step(&mut self) {
        step(&mut self.world);
    }

    pub fn tick(&self) -> u32 {
        self.world.resource::<Clock>().tick
    }

    /// The budget that the last step went over. That step left out work, so the run should stop.
    pub fn overrun(&self) -> Option<Overrun> {
        self.world.resource::<TickBudget>().overrun()
    }

    pub fn progress(&self) -> GoalProgress {
        *self.world.resource()
    }

    pub fn hash(&self) -> u64 {
        replay::state_hash(&self.world)
    }

    pub fn outcome(&self) -> Option<Outcome> {
        let outcome = self.progress().outcome;
        (outcome != Outcome::Open || self.world.resource::<Stage>().can_end()).then_some(outcome)
    }

    /// The score, if the run has rules or has had any.
    pub fn score(&self) -> Option<u32> {
        let score = self.progress().score;
        (score > 0 || !self.world.resource::<Stage>().rules.0.is_empty()).then_some(score)
    }
}

/// What our own plugins register, for reading a scene before there is an app.
pub fn built_in_registry() -> &'static Registry {
    static REGISTRY: LazyLock<Registry> =
        LazyLock::new(|| Simulation::empty().world.resource::<Registry>().clone());
    &REGISTRY
}

/// Takes one step outside the frame loop, which would otherwise drop the old messages.
pub fn step(world: &mut World) {
    world.resource_mut::<Messages<WallContact>>().update();
    world.resource_mut::<Messages<BodyContact>>().update();
    world.resource_mut::<Messages<RuleTouch>>().update();
    world.run_schedule(FixedUpdate);
}

/// The systems form a chain, so handing them between threads would only cost time. Each one
/// still spreads its bodies over the cores.
pub fn single_threaded(app: &mut App) {
    app.edit_schedule(FixedUpdate, |schedule| {
        _ = schedule.set_executor(SingleThreadedExecutor::new())
    });
}
