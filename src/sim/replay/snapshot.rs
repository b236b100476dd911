//! A copy of a run's whole state, from which it goes on bit for bit.

use bevy::prelude::*;

use super::kind;
use super::log::{ActionLog, ActionStamp};
use super::stage::Stage;
use crate::sim::body;
use crate::sim::body::{BodyId, BodyIndex, Controls};
use crate::sim::budget::TickBudget;
use crate::sim::collision::WarmStart;
use crate::sim::motion::Position;
use crate::sim::params::{Registry, SavedColumn};
use crate::sim::rules::goal::GoalProgress;
use crate::sim::rules::respawn::NewBodies;
use crate::sim::rules::touches::OngoingTouches;
use crate::sim::tick::Clock;

pub struct Snapshot {
    pub clock: Clock,
    /// The first action that had not been applied.
    pub due: ActionStamp,
    stage: Stage,
    controls: Controls,
    progress: GoalProgress,
    touches: OngoingTouches,
    new_bodies: NewBodies,
    warm_start: WarmStart,
    /// In rising order.
    ids: Vec<BodyId>,
    /// One for each component that is registered as state.
    columns: Vec<Box<dyn SavedColumn>>,
}

impl Snapshot {
    pub fn take(world: &World) -> Self {
        let (ids, bodies): (Vec<BodyId>, Vec<Entity>) =
            world.resource::<BodyIndex>().sorted().into_iter().unzip();
        Self {
            clock: *world.resource(),
            due: world.resource::<ActionLog>().due,
            stage: world.resource::<Stage>().clone(),
            controls: *world.resource(),
            progress: *world.resource(),
            touches: world.resource::<OngoingTouches>().clone(),
            new_bodies: world.resource::<NewBodies>().clone(),
            warm_start: world.resource::<WarmStart>().clone(),
            ids,
            columns: world
                .resource::<Registry>()
                .state
                .iter()
                .map(|save| save(world, &bodies))
                .collect(),
        }
    }

    /// Puts the state back. A body that is in both keeps its entity, and the log keeps its actions.
    pub fn restore(&self, world: &mut World) {
        world.insert_resource(self.clock);
        world.insert_resource(self.stage.clone());
        world.insert_resource(self.controls);
        world.insert_resource(self.progress);
        world.insert_resource(self.touches.clone());
        world.insert_resource(self.new_bodies.clone());
        world.insert_resource(self.warm_start.clone());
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

    /// Despawns the bodies that came later and spawns those that have gone. Returns the entity of each id.
    fn match_bodies(&self, world: &mut World) -> Vec<Entity> {
        for (id, body) in world.resource::<BodyIndex>().sorted() {
            if self.ids.binary_search(&id).is_err() {
                world.despawn(body);
            }
        }
        let gone = self
            .ids
            .iter()
            .filter(|id| body::find(world, id.0).is_none());
        let gone: Vec<_> = gone.map(|&id| (id, Position::default())).collect();
        world.spawn_batch(gone);
        world
            .resource::<BodyIndex>()
            .sorted()
            .into_iter()
            .map(|(_, body)| body)
            .collect()
    }

    /// A lower bound on the memory that a snapshot of this world would take.
    pub fn least_bytes(world: &World) -> usize {
        body::count(world) * 100
    }

    /// The memory that this takes, beyond what it shares with the snapshot before it.
    pub fn bytes(&self, earlier: Option<&Self>) -> usize {
        let columns: usize = self.columns.iter().map(|column| column.bytes()).sum();
        let stage = self.stage.bytes(earlier.map(|earlier| &earlier.stage));
        size_of::<Self>()
            + size_of_val(self.ids.as_slice())
            + columns
            + self.warm_start.bytes()
            + self.touches.bytes()
            + stage
    }
}
