//! Working toward a wished-for velocity, as seeking, patrolling and control all do.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::{knockback, wind};
use crate::sim::body::Motor;
use crate::sim::motion::gravity::{self, sideways};
use crate::sim::motion::{Acceleration, Gravity, Velocity};

/// What a steering behaviour may change of a body, and the gravity that it has to live with.
#[derive(QueryData)]
#[query_data(mutable)]
pub struct Steering {
    pub velocity: &'static mut Velocity,
    pub acceleration: &'static mut Acceleration,
    pub motor: &'static mut Motor,
    pub gravity: Option<&'static Gravity>,
}

impl SteeringItem<'_, '_> {
    pub fn down(&self) -> Vec2 {
        gravity::down(self.gravity)
    }

    pub fn accelerate(&mut self, thrust: Vec2) {
        self.acceleration.0 += thrust;
        self.motor.thrust += thrust;
    }

    /// Works toward the velocity `wish`, at `rate` px/s² or else at once, and leaves motion along
    /// `down` to gravity.
    pub fn approach(&mut self, wish: Vec2, down: Vec2, mut rate: Option<f32>, dt: f32) {
        self.motor.is_on |= wish != Vec2::ZERO;
        let wind = sideways(self.motor.wind, down);
        let wish = wish + wind * wind::DRIFT;
        if self.motor.knockback_speed > 0.0 {
            let most = (self.motor.knockback_speed + wish.length()) / knockback::RECOVERY;
            rate = Some(rate.map_or(most, |rate| rate.min(most)));
        }
        let Some(rate) = rate else {
            self.motor.drive = sideways(wish, down);
            self.velocity.0 = self.motor.drive + down * self.velocity.0.dot(down);
            return self.accelerate(-wind);
        };
        if self.motor.missed_steering > 0.0 {
            let owed = rate * std::mem::take(&mut self.motor.missed_steering);
            let change = sideways(wish - self.velocity.0, down);
            self.velocity.0 += change.clamp_length_max(owed);
        }
        let change = sideways(wish - self.velocity.0, down);
        if change.length_squared() > 1e-6 || wind != Vec2::ZERO {
            // Through the acceleration, stopping takes v² / 2a at any tick rate.
            self.accelerate((change / dt - wind).clamp_length_max(rate));
        } else {
            // The last thousandth is rounding, which acceleration would never quite remove.
            self.velocity.0 += change;
        }
    }
}
