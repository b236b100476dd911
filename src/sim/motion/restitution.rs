//! Bouncing. It has no system of its own: the solvers for [`walls`](crate::sim::collision::walls)
//! and [`solids`](crate::sim::collision::solids) find the moment of an impact, and then apply the
//! formulas here.

use bevy::prelude::*;

use super::position::Position;
use crate::sim::params::{Behaviour, Param, ParamType, RegisterBehaviour, Scale, field};

pub fn plugin(app: &mut App) {
    app.register_behaviour::<Restitution>();
}

/// The share of the speed into a surface that a bounce gives back, from 0 to 1.
///
/// A body without it slides along walls. The default is 0.8.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
#[require(Position)]
pub struct Restitution(pub f32);

impl Default for Restitution {
    fn default() -> Self {
        Self(0.8)
    }
}

impl Restitution {
    /// The share of a body that may have none.
    #[inline]
    pub(crate) fn of(restitution: Option<&Self>) -> f32 {
        restitution.map_or(0.0, |restitution| restitution.0)
    }
}

impl Behaviour for Restitution {
    const NAME: &str = "restitution";
    const HELP: &str = "Bounces. Without it, a body slides.";
    const PARAMS: &[Param<Self>] = &[Param::new(
        "restitution",
        field!(0),
        ParamType::Number(Scale::SHARE),
        "The share of speed kept in a bounce. The height kept is its square.",
    )];
}

/// The speed out of a wall: v' = e v.
#[inline]
pub fn rebound_speed(restitution: f32, speed_in: f64) -> f64 {
    speed_in * f64::from(restitution)
}

/// The impulse that makes two bodies part at e times the speed at which they closed:
/// j = (1 + e) v / (1/m₁ + 1/m₂).
#[inline]
pub fn impulse(restitution: f32, closing_speed: f32, inverse_masses: [f32; 2]) -> f32 {
    (1.0 + restitution) * closing_speed / (inverse_masses[0] + inverse_masses[1])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::collision::walls;
    use crate::sim::motion::{Velocity, position};
    use crate::sim::simulation::testing::Rig;

    #[test]
    fn a_bounce_keeps_its_share_of_the_speed_into_the_wall_and_all_of_that_along_it() {
        let mut rig = Rig::new(60.0, (plugin, position::plugin, walls::plugin));
        let position = Position(Vec2::new(100.0, 58.0));
        let velocity = Velocity(Vec2::new(30.0, -100.0));
        let ball = rig.spawn((position, velocity, Restitution(0.5)));
        let puck = rig.spawn((position, velocity));
        rig.step(60);
        assert_eq!(rig.get::<Velocity>(ball), Velocity(Vec2::new(30.0, 50.0)));
        assert_eq!(rig.get::<Velocity>(puck), Velocity(Vec2::new(30.0, 0.0)));
    }
}
