//! What the solvers need to know of a body's steering, to tell it from momentum.

use bevy::prelude::*;

/// How a body is propelling itself in this tick.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Motor {
    /// Friction then leaves the body alone, and what is jammed in its way stops it.
    pub is_on: bool,
    /// The part of its velocity that instant steering set. That is a wish and not a blow: a wall
    /// holds it back for as long as it is in the way, and gives no bounce for it.
    pub drive: Vec2,
    /// The part of its acceleration that steering gave, which is not weight.
    pub thrust: Vec2,
    /// It is chasing or patrolling, so the behaviours that come after leave it alone.
    pub is_claimed: bool,
    /// The speed of a knock that it is still recovering from, or zero.
    pub knockback_speed: f32,
    /// Seconds at the end of the last tick that it flew with no steering, after a launch.
    pub missed_steering: f32,
}

pub fn stop_motors(mut motors: Query<&mut Motor>) {
    for mut motor in &mut motors {
        *motor = Motor::default();
    }
}
