//! A body that walls have been built over, with no room left on its own side of them.

use bevy::prelude::*;

use super::surroundings::WALLS_SYSTEM;
use crate::sim::body::Shape;
use crate::sim::motion::{Position, StepStart, Velocity};
use crate::sim::params::RegisterState;
use crate::sim::terrain::{Arena, depenetration};
use crate::sim::tick::{Bookkeeping, DisabledSystems, TickSet};

pub fn plugin(app: &mut App) {
    app.register_state::<Buried>().add_systems(
        FixedUpdate,
        hold_buried_bodies
            .in_set(TickSet::Collide)
            .in_set(Bookkeeping(TickSet::Collide)),
    );
}

/// The body stands still until it fits again. The solvers leave it out, because they would push it
/// through into the next room.
#[derive(Component, Clone, Copy, Debug)]
pub struct Buried;

fn hold_buried_bodies(
    mut commands: Commands,
    mut bodies: Query<(Entity, &mut Position, &mut Velocity, &StepStart, &Shape), With<Buried>>,
    arena: Res<Arena>,
    disabled: Res<DisabledSystems>,
) {
    for (body, mut position, mut velocity, start, shape) in &mut bodies {
        if disabled.contains(WALLS_SYSTEM) || depenetration::is_free(&arena, start.position, shape)
        {
            commands.entity(body).remove::<Buried>();
        } else {
            position.0 = start.position;
            velocity.0 = Vec2::ZERO;
        }
    }
}
