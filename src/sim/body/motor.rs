//! What the solvers need to know of a body's steering, to tell it from momentum.

use bevy::prelude::*;

/// How a body is propelling itself in this tick.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Motor {
    /// It is steering, so friction leaves it alone, and bodies that are jammed in its way stop it.
    pub is_on: bool,
    /// The part of its velocity that instant steering set. It is not momentum: a wall holds it
    /// back for as long as the wall is in the way, and gives no bounce for it.
    pub drive: Vec2,
    /// The part of its acceleration that steering gave, which is not weight.
    pub thrust: Vec2,
    /// It is chasing or patrolling, so the behaviours that come after leave it alone.
    pub is_claimed: bool,
    /// The speed of a knockback that it is still recovering from, or zero.
    pub knockback_speed: f32,
    /// Seconds for which a launch flew it unsteered in the last tick. Steering makes them up.
    pub missed_steering: f32,
    /// The push of the zones that it is in as the tick starts, in px/s².
    pub wind: Vec2,
    pub can_swim: bool,
}

pub fn stop_motors(mut motors: Query<&mut Motor>) {
    for mut motor in &mut motors {
        *motor = Motor::default();
    }
}
