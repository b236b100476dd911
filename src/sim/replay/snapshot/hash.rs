//! One number for what can be seen of a run, to compare a replay with its recording.

use bevy::prelude::*;

use crate::sim::body::{BodyId, KindId};
use crate::sim::motion::{Position, Velocity};
use crate::sim::params::StateHasher;
use crate::sim::replay::stage::Stage;
use crate::sim::tick::Clock;

/// The hash of the tick, and of each body's id, kind, position and velocity.
///
/// Recordings store it, so it must never change. That is why it leaves out the settings and the
/// registered state, which grow with each new behaviour.
pub fn state_hash(world: &World) -> u64 {
    let kinds = &world.resource::<Stage>().kinds;
    // A sum is the same in any query order.
    let mut sum = 0_u64;
    if let Some(mut bodies) = world.try_query::<(&BodyId, &KindId, &Position, &Velocity)>() {
        for (id, kind, position, velocity) in bodies.iter(world) {
            let name = kinds.get(*kind).map_or("", |kind| &kind.name);
            let hash = StateHasher::default()
                .word(id.0.into())
                .text(name)
                .pair(position.0)
                .pair(velocity.0)
                .finish();
            sum = sum.wrapping_add(hash);
        }
    }
    StateHasher::default()
        .word(world.resource::<Clock>().tick.into())
        .word(sum)
        .finish()
}
