//! A copy of a run's whole state, from which it goes on bit for bit.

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
