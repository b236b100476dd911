//! A small app for the unit tests of systems.

use bevy::app::Plugins;
use bevy::prelude::*;

use crate::sim::body::{Intent, KindId};
use crate::sim::params::Behaviour;
use crate::sim::replay::stage::Stage;
use crate::sim::terrain::Edges;
use crate::sim::tick::{self, TickSet};
use crate::sim::{body, simulation, terrain};

#[derive(Deref, DerefMut)]
pub struct Rig(App);

impl Rig {
    /// Only these plugins, in an arena whose edges bounce. Nothing clears accelerations.
    pub fn new<M>(tick_rate: f64, plugins: impl Plugins<M>) -> Self {
        let mut app = App::new();
        app.insert_resource(Time::<Fixed>::from_hz(tick_rate))
            .add_plugins((
                tick::plugin,
                body::plugin,
                terrain::plugin,
                simulation::single_threaded,
            ))
            .add_systems(FixedUpdate, tick::read_timestep.in_set(TickSet::Prepare))
            .add_systems(FixedUpdate, tick::count_tick.in_set(TickSet::Arrive))
            .add_plugins(plugins);
        Self(app)
    }

    /// The whole simulation, at 60 ticks a second, in an empty arena.
    pub fn whole(edges: Edges) -> Self {
        let mut app = App::new();
        app.insert_resource(Time::<Fixed>::from_hz(60.0))
            .add_plugins((crate::sim::plugin, simulation::single_threaded));
        app.world_mut().resource_mut::<Stage>().arena.edges = edges;
        Self(app)
    }

    /// Adds a kind with this behaviour, for its bodies to be spawned by hand.
    pub fn add_kind(&mut self, name: &str, behaviour: impl Behaviour) -> KindId {
        let kinds = &mut self.world_mut().resource_mut::<Stage>().into_inner().kinds;
        let id = kinds.next_id();
        kinds.add(id, &name.into(), None).unwrap();
        kinds.get_mut(id).unwrap().insert(behaviour);
        id
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn insert(&mut self, body: Entity, bundle: impl Bundle) {
        self.world_mut().entity_mut(body).insert(bundle);
    }

    pub fn get<T: Component + Clone>(&self, body: Entity) -> T {
        self.world().get::<T>(body).unwrap().clone()
    }

    /// The input of a controlled body, to be written to.
    pub fn intent(&mut self, body: Entity) -> Mut<'_, Intent> {
        self.world_mut().get_mut(body).unwrap()
    }

    pub fn step(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.world_mut().run_schedule(FixedUpdate);
        }
    }
}

#[track_caller]
pub fn assert_near(got: Vec2, x: f32, y: f32, within: f32) {
    assert!(
        got.abs_diff_eq(Vec2::new(x, y), within),
        "{got} is not [{x}, {y}] within {within}"
    );
}
