//! What the steering behaviours share: reaching a wished-for velocity, and living with gravity.

use bevy::prelude::*;

use super::knockback;
use crate::sim::body::Motor;
use crate::sim::motion::gravity::sideways;

/// What a steering behaviour may change of a body during one tick.
pub struct Steering<'a> {
    pub velocity: &'a mut Vec2,
    pub acceleration: &'a mut Vec2,
    pub motor: &'a mut Motor,
    pub dt: f32,
}

impl Steering<'_> {
    /// Works toward changing the velocity by `change`: at `rate` px/s², or else at once.
    ///
    /// A rate goes through the acceleration, so that stopping takes v² / 2a at any tick rate.
    pub fn change_by(&mut self, change: Vec2, rate: Option<f32>) {
        match rate {
            // The last thousandth is rounding, which acceleration would never quite remove.
            Some(rate) if change.length_squared() > 1e-6 => {
                self.accelerate((change / self.dt).clamp_length_max(rate));
            }
            _ => *self.velocity += change,
        }
    }

    pub fn accelerate(&mut self, thrust: Vec2) {
        *self.acceleration += thrust;
        self.motor.thrust += thrust;
    }

    /// Works toward the velocity `wish`, leaving motion along `down` to gravity.
    pub fn reach(&mut self, wish: Vec2, down: Vec2, rate: Option<f32>) {
        self.motor.is_on |= wish != Vec2::ZERO;
        let staggered = (self.motor.knockback_speed > 0.0)
            .then(|| (self.motor.knockback_speed + wish.length()) / knockback::RECOVERY);
        let rate = rate.into_iter().chain(staggered).reduce(f32::min);
        if let Some(rate) = rate.filter(|_| self.motor.missed_steering > 0.0) {
            let owed = rate * std::mem::take(&mut self.motor.missed_steering);
            *self.velocity += sideways(wish - *self.velocity, down).clamp_length_max(owed);
        }
        if rate.is_none() {
            self.motor.drive = sideways(wish, down);
            *self.velocity = self.motor.drive + down * self.velocity.dot(down);
        } else {
            self.change_by(sideways(wish - *self.velocity, down), rate);
        }
    }
}
