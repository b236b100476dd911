//! A higher jump at speed. The run button itself only raises the body's top speed.

use bevy::prelude::*;

use crate::sim::character::control::controlled::ControlledItem;

/// The peak of a jump from the ground. It grows evenly from walking speed to running speed.
pub fn jump_height(body: &ControlledItem) -> f32 {
    let control = body.control;
    let (Some(run_speed), Some(run_height)) = (control.run_speed, control.jump.run_height) else {
        return control.jump.height;
    };
    let speed = body.velocity.0.dot(body.rightward()).abs();
    let share = if run_speed > control.speed {
        (speed - control.speed) / (run_speed - control.speed)
    } else {
        0.0
    };
    control.jump.height.lerp(run_height, share.clamp(0.0, 1.0))
}
