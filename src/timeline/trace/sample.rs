//! What is noted of a body in each tick.

use bevy::prelude::*;

use crate::sim::collision::WallContact;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub tick: u32,
    pub position: Vec2,
    pub velocity: Vec2,
    /// The acceleration of the step that led here.
    pub acceleration: Vec2,
    /// False if the body stood still, or was put here as by a respawn.
    pub has_travelled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The tick that the step with this contact led to.
    pub tick: u32,
    pub seconds: f64,
    pub contact: WallContact,
}
