//! Constant acceleration.

use bevy::prelude::*;

use super::{Acceleration, Position, Velocity};
use crate::sim::character::control::shape_falls;
use crate::sim::collision::Solid;
use crate::sim::parallel::{Work, for_each_body};
use crate::sim::params::{Behaviour, Param, ParamType, RegisterBehaviour, Scale, field};
use crate::sim::terrain::Arena;
use crate::sim::tick::{Clock, TickSet};

pub fn plugin(app: &mut App) {
    app.register_behaviour::<Gravity>();
    app.add_tick_system(
        TickSet::Accelerate,
        "gravity",
        "Adds constant acceleration.",
        (apply_gravity, shape_falls, limit_endless_falls).chain(),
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
    for_each_body(Work::Light, &mut bodies, |(gravity, mut acceleration)| {
        acceleration.0 += gravity.0
    });
}

/// Px/s: ten seconds of falling at the default gravity.
const TOP_FALL: f32 = 10_000.0;

/// Through wrapped edges a body can fall for ever, and the work of colliding grows with its speed.
/// So one that has anything to meet stops gaining.
fn limit_endless_falls(
    mut bodies: Query<(&Gravity, &Acceleration, &mut Velocity, Option<&Solid>)>,
    arena: Res<Arena>,
    clock: Res<Clock>,
) {
    if arena.period().is_none() {
        return;
    }
    let has_terrain = arena.has_walls() || arena.has_shapes();
    for (gravity, acceleration, mut velocity, solid) in &mut bodies {
        let down = gravity.0.normalize_or_zero();
        if velocity.0.dot(down) > TOP_FALL
            && (has_terrain || solid.is_some_and(|solid| solid.enabled))
        {
            velocity.0 -= down * acceleration.0.dot(down).max(0.0) * clock.dt;
        }
    }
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

    #[test]
    fn an_endless_fall_levels_off_for_a_body_that_could_meet_something() {
        let mut rig = Rig::whole(crate::sim::terrain::Edges::Wrap);
        let (solid, ghost) = (
            rig.spawn((Gravity::default(), Solid::new(1.0))),
            rig.spawn(Gravity::default()),
        );
        rig.step(1200);
        assert!((rig.get::<Velocity>(solid).0.y + TOP_FALL).abs() < 20.0);
        assert!((rig.get::<Velocity>(ghost).0.y + 19_600.0).abs() < 1.0);
    }
}
