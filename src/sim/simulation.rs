//! A world of its own that is stepped by hand: for `run`, forecasts and measurements.

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;

use super::body::NextId;
use super::door::action::Action;
use super::door::script::Script;
use super::goal::{self, Progress};
use super::input::Controls;
use super::random::Seed;
use super::solids::Pressures;
use super::stage::Stage;
use super::tick::{self, Clock};
use super::walls::WallContact;
use super::{door, state};

/// All that a run is made from.
#[derive(Clone)]
pub struct Setup {
    pub seed: u64,
    pub tick_rate: f32,
    pub stage: Stage,
    pub script: Script,
}

impl Setup {
    /// Puts the world just before tick 0, with no bodies yet. It sets the fixed clock, so it is
    /// only for worlds that we own.
    pub fn install(&self, world: &mut World) {
        state::despawn_bodies(world);
        world.resource_mut::<Time<Fixed>>().set_timestep_hz(self.tick_rate.into());
        let dt = world.resource::<Time<Fixed>>().timestep().as_secs_f32();
        world.insert_resource(Clock { tick: 0, dt });
        world.insert_resource(Controls::default());
        world.insert_resource(Progress::default());
        world.insert_resource(Pressures::default());
        self.lend(world);
    }

    /// The stage with the walls that tick 0 paints, which is how walls added to a map file are saved.
    pub fn painted_stage(&self) -> Stage {
        let mut stage = self.stage.clone();
        for (_, action) in self.script.iter().take_while(|(stamp, _)| stamp.tick == 0) {
            if matches!(**action, Action::Paint { .. }) {
                _ = stage.perform(action);
            }
        }
        stage
    }

    /// Hands the scene to a world and touches nothing else.
    pub fn lend(&self, world: &mut World) {
        world.insert_resource(Seed(self.seed));
        world.insert_resource(self.stage.clone());
        world.insert_resource(NextId(self.script.next_id()));
        world.insert_resource(self.script.clone());
    }
}

pub struct Simulation {
    pub world: World,
}

impl Simulation {
    /// A run at tick 0, with that tick's actions applied.
    pub fn new(setup: &Setup) -> Self {
        let mut simulation = Self::blank();
        setup.install(&mut simulation.world);
        door::arrive(&mut simulation.world);
        simulation
    }

    pub fn blank() -> Self {
        let mut app = App::empty();
        app.init_resource::<AppTypeRegistry>().add_plugins((tick::plugin, single_threaded));
        Self { world: std::mem::take(app.world_mut()) }
    }

    pub fn step(&mut self) {
        step(&mut self.world);
    }

    pub fn tick(&self) -> u32 {
        self.world.resource::<Clock>().tick
    }

    pub fn hash(&self) -> u64 {
        state::hash(&self.world)
    }

    pub fn outcome(&self) -> Option<goal::Outcome> {
        let has_goal = self.world.resource::<Stage>().goal.is_some();
        has_goal.then(|| self.world.resource::<Progress>().outcome)
    }
}

/// Takes one step outside the frame loop, which would otherwise drop the old messages.
pub fn step(world: &mut World) {
    world.resource_mut::<Messages<WallContact>>().update();
    world.run_schedule(FixedUpdate);
}

/// The systems form a chain, so handing them between threads would only cost time. Each one
/// still spreads its bodies over the cores.
pub fn single_threaded(app: &mut App) {
    app.edit_schedule(FixedUpdate, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()));
}
