//! Which way a body faces.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::arctangent::angle_of;
use super::position::require_position;
use super::velocity::Velocity;
use crate::sim::parallel::{Work, for_some_rows, sliced};
use crate::sim::params::{RegisterBehaviour, RegisterState};
use crate::sim::tick::TickSet;

/// Bodies with the component `Steered` choose their own heading, and are left alone.
pub fn plugin<Steered: Component>(app: &mut App) {
    app.register_state::<Heading>()
        .register_state::<FollowedVelocity>()
        .add_tick_system(
            TickSet::Animate,
            "heading",
            "Points unsteered bodies the way they move.",
            follow_velocity::<Steered>,
        );
}

/// Degrees anticlockwise from the right, in [0, 360).
///
/// Unless input steers it, it follows the velocity while the body moves.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[component(on_add = require_position)]
pub struct Heading(pub f32);

impl Heading {
    /// The heading of any finite angle in degrees.
    pub fn new(degrees: f32) -> Self {
        let turned = if degrees.abs() < 360.0 {
            degrees
        } else {
            degrees % 360.0
        };
        let turned = turned + f32::from(turned < 0.0) * 360.0;
        // A tiny negative angle rounds up to 360.
        Self(if turned < 360.0 { turned } else { 0.0 })
    }

    /// The heading that points along `vector`.
    pub fn along(vector: Vec2) -> Self {
        Self::new(angle_of(vector).to_degrees())
    }

    /// The unit vector (cos, sin), exact at the four right angles.
    pub fn direction(self) -> Vec2 {
        let quarters = (self.0 / 90.0 + 0.5) as i32;
        let rest = Vec2::from_angle((self.0 - 90.0 * quarters as f32).to_radians());
        let turned = match quarters.rem_euclid(4) {
            0 => rest,
            1 => rest.perp(),
            2 => -rest,
            _ => -rest.perp(),
        };
        turned + Vec2::ZERO
    }
}

/// The velocity that the heading was last taken from. It saves an arctangent a body a tick.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct FollowedVelocity(pub Vec2);

/// Below this many px/s a body's direction is rounding noise.
const DRIFT: f32 = 0.01;

#[derive(QueryData)]
#[query_data(mutable, contiguous(mutable))]
struct Following {
    heading: &'static mut Heading,
    velocity: &'static Velocity,
    followed: &'static mut FollowedVelocity,
}
sliced!(
    Following,
    FollowingItem {
        heading,
        velocity,
        followed
    }
);

fn follow_velocity<Steered: Component>(mut bodies: Query<Following, Without<Steered>>) {
    let has_changed = |body: &FollowingItem| body.velocity.0.cmpne(body.followed.0).any();
    for_some_rows(Work::Moderate, &mut bodies, has_changed, |mut body| {
        let velocity = body.velocity.0;
        // No system waits for this one to change.
        body.followed.bypass_change_detection().0 = velocity;
        if velocity.length_squared() > DRIFT * DRIFT {
            *body.heading = Heading::along(velocity);
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::testing::Rig;

    #[test]
    fn it_follows_the_velocity_unless_steered_and_stays_when_the_body_stops() {
        #[derive(Component)]
        struct Steered;

        let mut rig = Rig::new(60.0, plugin::<Steered>);
        let (free, steered) = (
            rig.spawn(Velocity(Vec2::Y)),
            rig.spawn((Velocity(Vec2::Y), Steered)),
        );
        rig.step(1);
        rig.insert(free, Velocity(Vec2::ZERO));
        rig.step(1);
        assert_eq!(
            [free, steered].map(|body| rig.get::<Heading>(body).0),
            [90.0, 0.0]
        );
    }

    #[test]
    fn any_angle_lands_in_one_turn() {
        for (given, kept) in [(-1e-9, 0.0), (360.0, 0.0), (-90.0, 270.0), (750.0, 30.0)] {
            assert_eq!(Heading::new(given).0, kept);
        }
    }

    #[test]
    fn right_angles_give_exact_axes() {
        let axes = [0.0, 90.0, 180.0, 270.0].map(|degrees| Heading(degrees).direction());
        assert_eq!(axes, [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y]);
    }
}
