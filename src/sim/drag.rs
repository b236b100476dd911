//! Air resistance. It is part of the flight's closed form, so it has no system of its own.

use bevy::prelude::*;

use super::behaviour::Behaviour;
use super::body::Position;
use super::param::{Form, Param, Scale, Tunable, field};

/// Per second: dv/dt = a - drag * v.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[require(Position)]
pub struct Drag(pub f32);

impl Tunable for Drag {
    const PARAMS: &[Param<Self>] = &[Param::new(
        "drag",
        field!(0),
        Form::Number(Scale::new("/s", 0.0, 5.0).limit(0.0, 1000.0)),
        "Air resistance: dv/dt = a - drag × v.",
    )];
}

impl Behaviour for Drag {
    const NAME: &str = "drag";
    const HELP: &str = "Slows in proportion to its speed.";
}
