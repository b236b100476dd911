//! The place at which a body respawns, and its safe time afterwards.

use std::ops::Range;

use bevy::prelude::*;

use crate::sim::body::BodyIndex;
use crate::sim::motion::StepStart;

/// Where a body was spawned, or its last checkpoint. Every body has one, since a rule may be added
/// at any time.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct RespawnPoint(pub Vec2);

/// Until so many seconds into the run, nothing that comes to this body harms it. Fixed zones still
/// do, or it could fall through the one that stands for a pit.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct SafeUntil(pub f64);

/// The ids of the bodies that the scene has spawned since the last step.
#[derive(Resource, Clone, Debug, Default)]
pub struct NewBodies(pub Vec<Range<u32>>);

/// Runs after a body's first step, because until then a game or the editor may still move the body.
///
/// The scene's bodies are spawned with the component, which saves moving a whole crowd to another
/// table.
pub fn note_spawn_points(
    mut commands: Commands,
    mut new: ResMut<NewBodies>,
    mut of_scene: Query<(&StepStart, &mut RespawnPoint)>,
    of_game: Query<(Entity, &StepStart), Without<RespawnPoint>>,
    index: Res<BodyIndex>,
) {
    for body in new.0.drain(..).flatten().filter_map(|id| index.get(id)) {
        if let Ok((start, mut point)) = of_scene.get_mut(body) {
            point.0 = start.position;
        }
    }
    for (body, start) in &of_game {
        let point = RespawnPoint(start.position);
        commands.entity(body).try_insert(point);
    }
}
