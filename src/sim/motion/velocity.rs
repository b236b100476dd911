//! How fast a body goes, and how fast that changes. The system that applies both to the body's
//! place is in [`position`](super::position).

use bevy::prelude::*;

use crate::sim::params::RegisterState;
use crate::sim::tick::parallel::{Work, for_each_body};

pub fn plugin(app: &mut App) {
    app.register_state::<Velocity>();
    app.register_state::<Acceleration>();
}

/// Pixels a second.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
pub struct Velocity(pub Vec2);

/// Pixels a second squared, for this tick only. Systems add to it before
/// [`TickSet::Move`](crate::TickSet::Move).
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
pub struct Acceleration(pub Vec2);

/// Each tick starts from zero, so that a force can add its share without knowing of the others.
pub fn clear_accelerations(mut accelerations: Query<&mut Acceleration>) {
    for_each_body(Work::Light, &mut accelerations, |mut acceleration| {
        acceleration.set_if_neq(Acceleration(Vec2::ZERO));
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::simulation::testing::{Rig, assert_near};
    use crate::sim::terrain::Edges;

    #[test]
    fn an_acceleration_lasts_for_one_tick_and_the_velocity_that_it_gave_stays() {
        let mut rig = Rig::whole(Edges::Open);
        let push = |mut accelerations: Query<&mut Acceleration>| {
            accelerations.single_mut().unwrap().0.x += 600.0;
        };
        let steer = crate::sim::tick::TickSet::Steer;
        rig.add_systems(FixedUpdate, push.run_if(run_once).in_set(steer));
        let body = rig.spawn(Velocity(Vec2::Y));
        rig.step(5);
        assert_near(rig.get::<Velocity>(body).0, 10.0, 1.0, 1e-4);
    }
}
