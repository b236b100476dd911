//! Air resistance. It is part of the trajectory's closed form, so it has no system of its own.

use bevy::prelude::*;

use super::velocity::Velocity;
use crate::sim::params::{Behaviour, Param, ParamType, RegisterBehaviour, Scale, field};

pub fn plugin(app: &mut App) {
    app.register_behaviour::<Drag>();
}

/// Air resistance, per second: dv/dt = a - drag × v.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[require(Velocity)]
pub struct Drag(pub f32);

impl Drag {
    /// The coefficient of a body that may have none.
    #[inline]
    pub(crate) fn of(drag: Option<&Self>) -> f32 {
        drag.map_or(0.0, |drag| drag.0)
    }
}

impl Behaviour for Drag {
    const NAME: &str = "drag";
    const HELP: &str = "Slows in proportion to its speed.";
    const PARAMS: &[Param<Self>] = &[Param::new(
        "drag",
        field!(0),
        ParamType::Number(Scale::new("/s", 0.0, 5.0).limit(0.0, 1000.0)),
        "Air resistance: dv/dt = a - drag × v.",
    )];
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::motion::{Position, position};
    use crate::sim::simulation::testing::Rig;

    #[test]
    fn a_body_coasts_for_its_speed_over_its_drag() {
        let mut rig = Rig::new(60.0, (plugin, position::plugin));
        let body = rig.spawn((Drag(4.0), Velocity(Vec2::X * 200.0)));
        rig.step(600);
        assert!((rig.get::<Position>(body).0.x - 50.0).abs() < 1e-3);
    }
}
