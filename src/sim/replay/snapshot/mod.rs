//! A copy of a run's whole state, from which it goes on bit for bit.

pub mod hash;

use bevy::prelude::*;

use super::kind;
use super::log::{ActionLog, ActionStamp};
use crate::sim::body::{self, BodyId, BodyIndex};
use crate::sim::motion::Position;
use crate::sim::params::{SavedColumn, SavedResource, StateRegistry};
use crate::sim::tick::Clock;
use crate::sim::tick::budget::TickBudget;

/// Holds the components and resources that were registered through
/// [`RegisterState`](crate::sim::params::RegisterState).
pub struct Snapshot {
    pub clock: Clock,
    /// The first action that had not been applied.
    pub due: ActionStamp,
    resources: Vec<Box<dyn SavedResource>>,
    /// In rising order.
    ids: Vec<BodyId>,
    columns: Vec<Box<dyn SavedColumn>>,
}

impl Snapshot {
    pub fn take(world: &World) -> Self {
        let (ids, bodies): (Vec<BodyId>, Vec<Entity>) =
            world.resource::<BodyIndex>().sorted().into_iter().unzip();
        Self {
            clock: *world.resource(),
            due: world.resource::<ActionLog>().due,
            resources: StateRegistry::save_resources(world),
            ids,
            columns: StateRegistry::save_components(world, &bodies),
        }
    }

    /// Puts the state back. A body that is in both keeps its entity, and the log keeps its actions.
    pub fn restore(&self, world: &mut World) {
        for resource in &self.resources {
            resource.restore(world);
        }
        world.insert_resource(TickBudget::default());
        world.resource_mut::<ActionLog>().due = self.due;

        let bodies = self.match_bodies(world);
        // Inserting one component may bring others that it requires, so removals come last.
        for column in &self.columns {
            column.write(world, &bodies);
        }
        world.flush();
        for column in &self.columns {
            column.remove_others(world, &bodies);
        }
        kind::update_names(world);
    }

    /// Despawns the bodies that came later and spawns those that have gone. Returns the entity of
    /// each id.
    fn match_bodies(&self, world: &mut World) -> Vec<Entity> {
        for (id, body) in world.resource::<BodyIndex>().sorted() {
            if self.ids.binary_search(&id).is_err() {
                world.despawn(body);
            }
        }
        let is_gone = |id: &&BodyId| body::find(world, id.0).is_none();
        let gone = self.ids.iter().filter(is_gone);
        let gone: Vec<_> = gone.map(|&id| (id, Position::default())).collect();
        world.spawn_batch(gone);
        let bodies = world.resource::<BodyIndex>().sorted();
        bodies.into_iter().map(|(_, body)| body).collect()
    }

    /// A lower bound on the memory that a snapshot of this world would take.
    pub fn least_bytes(world: &World) -> usize {
        body::count(world) * 100
    }

    /// The memory that this takes, beyond what it shares with the snapshot before it.
    pub fn bytes(&self, earlier: Option<&Self>) -> usize {
        let mut bytes = size_of::<Self>() + size_of_val(self.ids.as_slice());
        for column in &self.columns {
            bytes += column.bytes();
        }
        for (index, resource) in self.resources.iter().enumerate() {
            bytes += resource.bytes(earlier.map(|earlier| &*earlier.resources[index]));
        }
        bytes
    }
}

#[cfg(test)]
mod tests {
    use std::any::TypeId;

    use super::*;
    use crate::sim::params::{RegisterState, Registry};
    use crate::sim::replay::{Setup, Stage};
    use crate::sim::{collision, motion, rules, terrain, tick};

    /// The simulation's resources that a rewind may leave alone, and why.
    fn unsaved_resources() -> Vec<TypeId> {
        vec![
            // Fixed for a whole run.
            TypeId::of::<Registry>(),
            TypeId::of::<StateRegistry>(),
            TypeId::of::<Time<Fixed>>(),
            TypeId::of::<body::Seed>(),
            // The actions outlast a rewind, and so do the ids that they have taken.
            TypeId::of::<ActionLog>(),
            TypeId::of::<body::NextId>(),
            // Copied out of the `Stage`, which is saved.
            TypeId::of::<terrain::Arena>(),
            TypeId::of::<body::Kinds>(),
            TypeId::of::<rules::Rules>(),
            TypeId::of::<motion::Integrator>(),
            TypeId::of::<tick::DisabledSystems>(),
            // Worked out from what is saved.
            TypeId::of::<BodyIndex>(),
            TypeId::of::<terrain::navigation::Navigation>(),
            // Filled afresh in each tick.
            TypeId::of::<TickBudget>(),
            TypeId::of::<collision::WallImpacts>(),
            TypeId::of::<collision::BodyImpacts>(),
            TypeId::of::<rules::step_path::Bends>(),
            TypeId::of::<rules::touches::Crushes>(),
            // Sent to a game, and never read by the simulation.
            TypeId::of::<Messages<collision::WallContact>>(),
            TypeId::of::<Messages<collision::BodyContact>>(),
            TypeId::of::<Messages<rules::touches::RuleTouch>>(),
        ]
    }

    fn resources_of(app: &App) -> Vec<TypeId> {
        let resources = app.world().iter_resources();
        resources.filter_map(|(info, _)| info.type_id()).collect()
    }

    /// The resources that the simulation and `more` add without saying whether they rewind.
    fn forgotten_resources(more: fn(&mut App)) -> Vec<TypeId> {
        let mut app = App::new();
        let allowed = [resources_of(&app), unsaved_resources()].concat();
        app.add_plugins((crate::sim::plugin, more));
        app.world_mut().run_schedule(FixedUpdate);
        let registry = app.world().resource::<StateRegistry>();
        let mut resources = resources_of(&app);
        resources.retain(|own| !allowed.contains(own) && !registry.has_resource(*own));
        resources
    }

    #[derive(Resource, Clone, Debug, Default, PartialEq)]
    struct Tide(u32);

    #[test]
    fn every_resource_is_registered_for_rewinding_or_listed_as_not_needing_it() {
        let advice = "give a new resource to `register_resource_state`, or to `unsaved_resources`";
        assert_eq!(forgotten_resources(|_| {}), [], "{advice}");
        let forgotten = forgotten_resources(|app| _ = app.init_resource::<Tide>());
        assert_eq!(forgotten, [TypeId::of::<Tide>()]);
    }

    #[test]
    fn a_registered_resource_rewinds_and_is_reset_when_a_level_begins() {
        let mut app = App::new();
        app.insert_resource(Tide(1));
        app.register_resource_state::<Tide>();
        let world = app.add_plugins(crate::sim::plugin).world_mut();
        world.insert_resource(Tide(2));
        let snapshot = Snapshot::take(world);
        world.insert_resource(Tide(3));
        snapshot.restore(world);
        assert_eq!(world.resource::<Tide>(), &Tide(2));

        let setup = Setup {
            seed: 0,
            tick_rate: 60.0,
            stage: Stage::default(),
            log: ActionLog::default(),
        };
        setup.install(world);
        assert_eq!(world.resource::<Tide>(), &Tide(1));
    }
}
