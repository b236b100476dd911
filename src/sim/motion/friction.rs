//! Grip on walls, and between solid bodies. It has no system of its own: the collision solvers
//! apply it at each contact.

use bevy::prelude::*;

use super::position::Position;
use crate::sim::body::Motor;
use crate::sim::params::{Behaviour, Param, ParamType, RegisterBehaviour, Scale, field};

pub fn plugin(app: &mut App) {
    app.register_behaviour::<Friction>();
}

/// Coulomb's coefficient of friction, against walls and other solid bodies that have it. It lets
/// go while the body is steering.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[require(Position, Motor)]
pub struct Friction(pub f32);

impl Behaviour for Friction {
    const NAME: &str = "friction";
    const HELP: &str = "Grips walls, floors and other solid bodies.";
    const PARAMS: &[Param<Self>] = &[Param::new(
        "friction",
        field!(0),
        ParamType::Number(Scale::new("", 0.0, 1.5).limit(0.0, 1000.0)),
        "Grip on walls, and on solid bodies that have it too: the braking force as a share of the pressing force.",
    )];
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::collision::walls;
    use crate::sim::motion::{Acceleration, Velocity, position};
    use crate::sim::simulation::testing::Rig;

    #[test]
    fn a_slide_stops_in_v_squared_over_two_mu_g() {
        let mut rig = Rig::new(60.0, (plugin, position::plugin, walls::plugin));
        let sliding = (Position(Vec2::new(100.0, 8.0)), Velocity(Vec2::X * 200.0));
        let puck = rig.spawn((sliding, Acceleration(Vec2::NEG_Y * 1000.0), Friction(0.5)));
        rig.step(60);
        assert!((rig.get::<Position>(puck).0.x - 140.0).abs() < 1e-3);
    }
}
