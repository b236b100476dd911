//! Which way a body faces.

use bevy::prelude::*;

use super::arctangent::angle_of;
use super::velocity::Velocity;
use crate::sim::params::{RegisterBehaviour, RegisterState};
use crate::sim::tick::TickSet;
use crate::sim::tick::parallel::{Work, for_each_body};

/// Bodies with the component `Steered` choose their own heading, and are left alone.
pub fn plugin<Steered: Component>(app: &mut App) {
    app.register_state::<Heading>();
    app.register_state::<FollowedVelocity>();
    let help = "Points unsteered bodies the way they move.";
    app.add_tick_system(
        TickSet::Animate,
        "heading",
        help,
        follow_velocity::<Steered>,
    );
}

/// Degrees anticlockwise from the right, in [0, 360).
///
/// Unless input steers it, it follows the velocity while the body moves.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
pub struct Heading(pub f32);

impl Heading {
    /// The heading of any finite angle in degrees.
    pub fn new(degrees: f32) -> Self {
        let turned = if degrees.abs() < 360.0 {
            degrees
        } else {
            degrees % 360.0
        };
        let turned = turned + if turned < 0.0 { 360.0 } else { 0.0 };
        // A tiny negative angle rounds up to 360.
        Self(if turned < 360.0 { turned } else { 0.0 })
    }

    /// The heading that points along `vector`.
    pub(crate) fn along(vector: Vec2) -> Self {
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
        // Adding zero turns -0 into 0.
        turned + Vec2::ZERO
    }
}

/// The velocity that the heading was last taken from. While that stays, so does the heading.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct FollowedVelocity(pub Vec2);

/// Below this many px/s a body's direction is rounding noise.
const MIN_SPEED: f32 = 0.01;

fn follow_velocity<Steered: Component>(
    mut bodies: Query<(&mut Heading, &Velocity, &mut FollowedVelocity), Without<Steered>>,
) {
    for_each_body(Work::Moderate, &mut bodies, |body| {
        let (mut heading, velocity, mut followed) = body;
        let has_changed = followed.set_if_neq(FollowedVelocity(velocity.0));
        if has_changed && velocity.0.length_squared() > MIN_SPEED * MIN_SPEED {
            *heading = Heading::along(velocity.0);
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::motion::position;
    use crate::sim::simulation::testing::Rig;

    #[test]
    fn it_follows_the_velocity_unless_steered_and_stays_when_the_body_stops() {
        #[derive(Component)]
        struct Steered;

        let mut rig = Rig::new(60.0, (position::plugin, plugin::<Steered>));
        let free = rig.spawn(Velocity(Vec2::Y));
        let steered = rig.spawn((Velocity(Vec2::Y), Steered));
        rig.step(1);
        rig.insert(free, Velocity(Vec2::ZERO));
        rig.step(1);
        assert_eq!(rig.get::<Heading>(free), Heading(90.0));
        assert_eq!(rig.get::<Heading>(steered), Heading(0.0));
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
