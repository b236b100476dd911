//! All that a run is made from.

use bevy::prelude::*;

use super::log::ActionLog;
use super::stage::Stage;
use crate::sim::body::{Controls, NextId, Seed, id};
use crate::sim::params::StateRegistry;
use crate::sim::tick::Clock;
use crate::sim::tick::budget::TickBudget;

#[derive(Clone)]
pub struct Setup {
    pub seed: u64,
    pub tick_rate: f32,
    pub stage: Stage,
    pub log: ActionLog,
}

impl Setup {
    /// Puts the world just before tick 0, with no bodies yet. It sets the fixed clock, so it is
    /// only for worlds that we own.
    pub fn install(&self, world: &mut World) {
        id::despawn_all(world);
        world
            .resource_mut::<Time<Fixed>>()
            .set_timestep_hz(self.tick_rate.into());
        world.insert_resource(Controls::default());
        self.insert_resources(world);
    }

    /// Hands the scene to a world at tick 0, and leaves its bodies, its input and its clocks alone.
    pub fn insert_resources(&self, world: &mut World) {
        let dt = world.resource::<Time<Fixed>>().timestep().as_secs_f32();
        let controls = *world.resource::<Controls>();
        StateRegistry::reset_resources(world);
        world.insert_resource(controls);
        world.insert_resource(Clock { tick: 0, dt });
        world.insert_resource(TickBudget::default());
        world.insert_resource(Seed(self.seed));
        world.insert_resource(self.stage.clone());
        world.insert_resource(NextId(self.log.next_id()));
        world.insert_resource(self.log.clone());
    }

    /// The stage once all of tick 0's actions have been applied.
    pub fn opening_stage(&self) -> Stage {
        self.log.opening_stage(&self.stage)
    }
}
