//! Constant acceleration.

use bevy::prelude::*;

use super::behaviour::Behaviour;
use super::body::{Acceleration, Position};
use super::parallel::each_body;
use super::param::{Form, Param, Scale, Tunable, field};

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

impl Tunable for Gravity {
    const PARAMS: &[Param<Self>] = &[Param::new(
        "gravity",
        field!(0),
        Form::Downward(Scale::new("px/s²", -1000.0, 3000.0).signed()),
        "Constant acceleration: a number pulls downward, and [x, y] pulls any way.",
    )];
}

impl Behaviour for Gravity {
    const NAME: &str = "gravity";
    const HELP: &str = "Falls, in any direction.";
}

pub fn pull(mut bodies: Query<(&Gravity, &mut Acceleration)>) {
    each_body(&mut bodies, |(gravity, mut acceleration)| acceleration.0 += gravity.0);
}
