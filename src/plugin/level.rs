//! Loading a scene into a game that is running.

use bevy::prelude::*;

use super::current_level::CurrentLevel;
use crate::scene::SceneFile;
use crate::sim::body::{BodyId, BodyIndex, Controls, KindId};
use crate::sim::params::Registry;
use crate::sim::replay::kind::{self, Kind, LostKind};
use crate::sim::replay::stage::publish_stage;
use crate::sim::replay::{self, ActionLog, Stage};
use crate::sim::rules::respawn::RespawnPoint;

/// A command that puts another scene in place of the current one:
/// `commands.queue(LoadLevel::new(scene))`.
///
/// The bodies that the old scene spawned are despawned, and the [`Clock`](crate::params::Clock)
/// starts again. Your own bodies stay where they are, and take the values of the new kind of their
/// [`Kind`]'s name. If there is none, they keep what they have.
#[derive(Clone, Debug)]
pub struct LoadLevel {
    scene: SceneFile,
    with_actions: bool,
}

impl LoadLevel {
    /// Takes the arena, the kinds and the seed. The tick rate is yours to set.
    pub fn new(scene: SceneFile) -> Self {
        Self {
            scene,
            with_actions: false,
        }
    }

    /// Also plays the scene's own spawns, inputs and edits.
    #[must_use]
    pub fn with_actions(self) -> Self {
        Self {
            with_actions: true,
            ..self
        }
    }

    pub(super) fn insert_resources(&self, world: &mut World) {
        let mut setup = self.scene.setup();
        if !self.with_actions {
            setup.stage = self.scene.document.painted_stage();
            // The emptied log still knows which ids its actions had, so the panel gives out others.
            setup.log.retain(|_, _| false);
        }
        setup.insert_resources(world);
        world.insert_resource(CurrentLevel {
            scene: Some(self.scene.clone()),
        });
        publish_stage(world);
    }
}

impl Command for LoadLevel {
    type Out = Result;

    fn apply(self, world: &mut World) -> Result {
        let log = world
            .get_resource::<ActionLog>()
            .ok_or("add `WanderlabPlugin` before loading a level")?;
        // A game's bodies are numbered after all of the scene's.
        let first_own_id = log.next_id();
        let held_keys = log.inputs().next().is_some();
        if held_keys {
            world.insert_resource(Controls::default());
        }
        let mut staying = Vec::new();
        for (id, entity) in world.resource::<BodyIndex>().sorted() {
            // Despawning one body may have taken another with it.
            let Ok(mut body) = world.get_entity_mut(entity) else {
                continue;
            };
            if id.0 < first_own_id {
                body.despawn();
            } else {
                body.remove::<(BodyId, RespawnPoint)>();
                staying.push(entity);
            }
        }
        self.insert_resources(world);
        for entity in staying {
            carry_over(world, entity)?;
        }
        replay::apply_due_actions(world);
        Ok(())
    }
}

fn carry_over(world: &mut World, entity: Entity) -> Result {
    let Ok(mut body) = world.get_entity_mut(entity) else {
        return Ok(());
    };
    body.insert(BodyId::default());
    if body
        .get::<Kind>()
        .and_then(|kind| body.resource::<Stage>().kinds.id_of(kind.name()))
        .is_some()
    {
        kind::apply_kind(world, entity)?;
    } else if body.take::<KindId>().is_some() {
        body.insert(LostKind);
    }
    // Running state counts in ticks, and those have started again.
    for behaviour in world.resource::<Registry>().clone().behaviours() {
        if let Ok(mut body) = world.get_entity_mut(entity)
            && (behaviour.get)(body.as_readonly()).is_some()
        {
            (behaviour.start)(&mut body);
        }
    }
    Ok(())
}
