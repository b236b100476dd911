//! Constant acceleration.

use bevy::prelude::*;

use super::position::Position;
use super::velocity::Acceleration;
use crate::sim::params::{Behaviour, Param, ParamType, RegisterBehaviour, Scale, field};
use crate::sim::tick::TickSet;

/// The name by which a scene switches gravity off.
pub const SYSTEM: &str = "gravity";

pub fn plugin(app: &mut App) {
    app.register_behaviour::<Gravity>();
    let help = "Adds constant acceleration.";
    app.add_tick_system(TickSet::Accelerate, SYSTEM, help, apply_gravity);
}

/// A constant acceleration in any direction, in px/s². The default is 980 downward.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
#[require(Position)]
pub struct Gravity(pub Vec2);

impl Default for Gravity {
    fn default() -> Self {
        Self(Vec2::new(0.0, -980.0))
    }
}

impl Behaviour for Gravity {
    const NAME: &str = "gravity";
    const HELP: &str = "Falls, in any direction.";
    const PARAMS: &[Param<Self>] = &[Param::new(
        "gravity",
        field!(0),
        ParamType::Downward(Scale::new("px/s²", -1000.0, 3000.0).signed()),
        "A constant acceleration. A number pulls downward, and [x, y] pulls any way.",
    )];
}

pub fn apply_gravity(mut bodies: Query<(&Gravity, &mut Acceleration)>) {
    for (gravity, mut acceleration) in &mut bodies {
        acceleration.0 += gravity.0;
    }
}

/// The unit vector that a body falls along, or zero if it does not fall.
#[inline]
pub fn down(gravity: Option<&Gravity>) -> Vec2 {
    gravity.map_or(Vec2::ZERO, |gravity| gravity.0.normalize_or_zero())
}

/// The part of `vector` that lies across the fall. A body that falls can steer only that way.
#[inline]
pub fn sideways(vector: Vec2, down: Vec2) -> Vec2 {
    vector - down * vector.dot(down)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::simulation::testing::{Rig, assert_near};
    use crate::sim::terrain::Edges;

    #[test]
    fn a_body_falls_half_g_t_squared_in_any_direction() {
        let mut rig = Rig::whole(Edges::Open);
        let body = rig.spawn(Gravity(Vec2::new(30.0, -40.0)));
        rig.step(120);
        assert_near(rig.get::<Position>(body).0, 60.0, -80.0, 0.01);
    }
}
