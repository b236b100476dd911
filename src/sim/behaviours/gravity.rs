//! Constant acceleration.

use bevy::prelude::*;

use super::control::shape_falls;
use crate::sim::body::{Acceleration, Position};
use crate::sim::parallel::{Work, for_each_body};
use crate::sim::params::{Behaviour, Param, ParamType, RegisterBehaviour, Scale, field};
use crate::sim::tick::TickSet;

pub fn plugin(app: &mut App) {
    app.register_behaviour::<Gravity>();
    app.add_tick_system(
        TickSet::Accelerate,
        "gravity",
        "Adds constant acceleration.",
        (apply_gravity, shape_falls).chain(),
    );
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
        "Constant acceleration: a number pulls downward, and [x, y] pulls any way.",
    )];
}

fn apply_gravity(mut bodies: Query<(&Gravity, &mut Acceleration)>) {
    for_each_body(Work::Light, &mut bodies, |(gravity, mut acceleration)| acceleration.0 += gravity.0);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::terrain::Edges;
    use crate::sim::testing::{Rig, assert_near};

    #[test]
    fn a_body_falls_half_g_t_squared_in_any_direction() {
        let mut rig = Rig::whole(Edges::Open);
        let body = rig.spawn(Gravity(Vec2::new(30.0, -40.0)));
        rig.step(120);
        assert_near(rig.get::<Position>(body).0, 60.0, -80.0, 0.01);
    }
}
