//! Knockback from a launch, which steering cannot cancel at once.

use bevy::prelude::*;

use crate::sim::body::Motor;
use crate::sim::params::RegisterState;
use crate::sim::tick::Clock;

pub fn plugin(app: &mut App) {
    app.register_state::<Knockback>();
}

/// Seconds that steering takes to undo a knockback.
pub const RECOVERY: f32 = 0.5;

#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Knockback {
    speed: f32,
    seconds_left: f32,
    /// Handed to [`Motor::missed_steering`] in the tick after the launch.
    missed_steering: f32,
}

impl Knockback {
    /// `speed` is the part that steering works against. The launch came `seconds_ago`, inside the
    /// last tick.
    pub fn new(speed: f32, seconds_ago: f32) -> Self {
        Self {
            speed,
            seconds_left: RECOVERY - seconds_ago,
            missed_steering: seconds_ago,
        }
    }
}

pub fn tick_knockback(mut bodies: Query<(&mut Knockback, &mut Motor)>, clock: Res<Clock>) {
    for (mut knockback, mut motor) in &mut bodies {
        if knockback.seconds_left > 0.0 {
            motor.knockback_speed = knockback.speed;
            motor.missed_steering = std::mem::take(&mut knockback.missed_steering);
            knockback.seconds_left -= clock.dt;
        }
    }
}
