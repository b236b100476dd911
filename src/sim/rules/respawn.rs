//! Where a body comes back.

use bevy::prelude::*;

use super::rule::{Effect, Rules};
use crate::sim::body::{BodyId, StepStart};

/// A larger crowd is spared the memory until a rule needs it.
const ALWAYS_NOTED: usize = 5_000;

/// Where a body was spawned, or its last checkpoint.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct RespawnPoint(pub Vec2);

/// After a body's first step, because a game places its own bodies, and the lab moves them, before that.
pub fn note_spawn_points(
    mut commands: Commands,
    new: Query<(Entity, &StepStart), Without<RespawnPoint>>,
    all: Query<(), With<BodyId>>,
    rules: Res<Rules>,
) {
    if all.iter().len() <= ALWAYS_NOTED || rules.0.values().any(|rule| rule.then == Effect::Respawn) {
        for (body, start) in &new {
            commands.entity(body).try_insert(RespawnPoint(start.position));
        }
    }
}
