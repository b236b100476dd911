//! How a body meets things: its bounce and its grip. The collision systems read both.

use bevy::prelude::*;

use super::behaviour::Behaviour;
use super::body::Position;
use super::param::{Form, Param, Scale, Tunable, field};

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

impl Tunable for Restitution {
    const PARAMS: &[Param<Self>] = &[Param::new(
        "restitution",
        field!(0),
        Form::Number(Scale::SHARE),
        "The share of speed kept in a bounce. The height kept is its square.",
    )];
}

impl Behaviour for Restitution {
    const NAME: &str = "restitution";
    const HELP: &str = "Bounces. Without it, a body slides.";
}

/// Coulomb's coefficient, against walls.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[require(Position)]
pub struct Friction(pub f32);

impl Tunable for Friction {
    const PARAMS: &[Param<Self>] = &[Param::new(
        "friction",
        field!(0),
        Form::Number(Scale::new("", 0.0, 1.5).limit(0.0, 1000.0)),
        "Grip on walls: the braking force as a share of the force that presses into them.",
    )];
}

impl Behaviour for Friction {
    const NAME: &str = "friction";
    const HELP: &str = "Grips walls and floors.";
}
