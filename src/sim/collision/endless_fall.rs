//! A top speed for bodies that fall for ever through wrapped edges.
//!
//! The work of colliding grows with a body's speed, so a body that has anything to collide with
//! stops gaining speed.

use bevy::prelude::*;

use super::solids::Solid;
use crate::sim::motion::{Acceleration, Gravity, Velocity, gravity};
use crate::sim::params::TickSystemSet;
use crate::sim::terrain::Arena;
use crate::sim::tick::Clock;

pub fn plugin(app: &mut App) {
    let system = limit_endless_falls.after(gravity::apply_gravity);
    app.add_systems(FixedUpdate, system.in_set(TickSystemSet(gravity::SYSTEM)));
}

/// In px/s: ten seconds of falling at the default gravity.
const TOP_SPEED: f32 = 10_000.0;

pub fn limit_endless_falls(
    mut bodies: Query<(&Gravity, &Acceleration, &mut Velocity, Option<&Solid>)>,
    arena: Res<Arena>,
    clock: Res<Clock>,
) {
    if arena.period().is_none() {
        return;
    }

    for (gravity, acceleration, mut velocity, solid) in &mut bodies {
        let down = gravity.0.normalize_or_zero();
        let can_collide = arena.has_terrain() || solid.is_some_and(|solid| solid.enabled);
        if can_collide && velocity.0.dot(down) > TOP_SPEED {
            velocity.0 -= down * acceleration.0.dot(down).max(0.0) * clock.dt;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::simulation::testing::Rig;
    use crate::sim::terrain::Edges;

    #[test]
    fn an_endless_fall_levels_off_for_a_body_that_could_meet_something() {
        let mut rig = Rig::whole(Edges::Wrap);
        let solid = rig.spawn((Gravity::default(), Solid::new(1.0)));
        let ghost = rig.spawn(Gravity::default());
        rig.step(1200);
        assert!((rig.get::<Velocity>(solid).0.y + TOP_SPEED).abs() < 20.0);
        assert!((rig.get::<Velocity>(ghost).0.y + 19_600.0).abs() < 1.0);
    }
}
