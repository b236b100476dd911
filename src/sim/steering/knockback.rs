//! A knock, which steering cannot cancel at once.

use bevy::prelude::*;

use crate::sim::body::Motor;
use crate::sim::params::RegisterState;
use crate::sim::tick::Clock;

pub fn plugin(app: &mut App) {
    app.register_state::<Knockback>();
}

/// Seconds that steering takes to undo a knock.
pub const RECOVERY: f32 = 0.5;

#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Knockback {
    speed: f32,
    seconds_left: f32,
    /// The part of its tick that came after the knock, until steering has made up for it.
    unsteered: f32,
}

impl Knockback {
    /// `speed` is the part that steering works against. The knock came `seconds_ago`, inside the last tick.
    pub fn new(speed: f32, seconds_ago: f32) -> Self {
        Self {
            speed,
            seconds_left: RECOVERY - seconds_ago,
            unsteered: seconds_ago,
        }
    }
}

pub fn tick_knockback(mut bodies: Query<(&mut Knockback, &mut Motor)>, clock: Res<Clock>) {
    for (mut knock, mut motor) in bodies
        .iter_mut()
        .filter(|(knock, _)| knock.seconds_left > 0.0)
    {
        motor.knockback_speed = knock.speed;
        motor.missed_steering = std::mem::take(&mut knock.unsteered);
        knock.seconds_left -= clock.dt;
    }
}
