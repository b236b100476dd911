//! A controlled body, as the schemes and the moves see it.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::Control;
use crate::sim::body::{Character, Contacts, Intent, Motor};
use crate::sim::motion::gravity::{down, sideways};
use crate::sim::motion::{Acceleration, Gravity, Heading, Velocity};
use crate::sim::steering::approach::Steering;

/// Partial grip or air control needs a rate to be a part of, so "instant" counts as this many seconds.
const INSTANT: f32 = 0.05;
/// The sine of the angle above or below level from which a top-down scheme flies as if weightless.
const FLYING: f32 = 0.5;
/// How far a stick must be tilted to count as a key.
pub const PRESSED: f32 = 0.5;

/// What every scheme reads and writes.
#[derive(QueryData)]
#[query_data(mutable)]
pub struct Controlled {
    pub control: &'static Control,
    pub intent: &'static Intent,
    pub heading: &'static mut Heading,
    pub velocity: &'static mut Velocity,
    pub acceleration: &'static mut Acceleration,
    pub motor: &'static mut Motor,
    pub character: &'static mut Character,
    pub contacts: &'static Contacts,
    pub gravity: Option<&'static Gravity>,
}

impl ControlledItem<'_, '_> {
    pub fn steering(&mut self, dt: f32) -> Steering<'_> {
        Steering {
            velocity: &mut self.velocity.0,
            acceleration: &mut self.acceleration.0,
            motor: &mut self.motor,
            dt,
        }
    }

    /// The unit vector along level ground, to the right.
    pub fn rightward(&self) -> Vec2 {
        let level = self.character.up.perp().normalize_or(Vec2::X);
        if level.x < 0.0 { -level } else { level }
    }

    /// The px/s² at which it works toward going `way`, or with zero toward rest. `None` is at once.
    pub fn rate(&self, way: Vec2, dt: f32) -> Option<f32> {
        let (control, against) = (self.control, -self.velocity.0.dot(way.normalize_or_zero()));
        let rate = match control.turn_brake {
            _ if way == Vec2::ZERO => control.brake,
            // In the tick that it turns in, each rate has its share of the time.
            Some(turn) if against > 0.0 => Some(
                control
                    .accel
                    .unwrap_or(turn)
                    .lerp(turn, (against / (turn * dt)).min(1.0)),
            ),
            _ => control.accel,
        };
        let share = match self.contacts.ground() {
            Some(ground) => ground.grip,
            None if self.contacts.is_airborne() && control.jumps() => control.jump.air_control,
            None => 1.0,
        };
        rate.or((share < 1.0).then(|| control.speed / INSTANT))
            .map(|rate| rate * share)
    }

    /// Works toward `stick` times the top speed, or brakes if that is zero.
    pub fn follow_stick(&mut self, stick: Vec2, dt: f32) {
        if self.character.is_dashing() {
            return;
        }
        let (wish, rate, down) = (
            stick * self.control.speed,
            self.rate(stick, dt),
            down(self.gravity),
        );
        // Pushing up or down flies against gravity, and pushing level leaves the fall alone.
        let flying = stick.normalize_or_zero().dot(down).abs() / FLYING;
        if flying == 0.0 || flying >= 1.0 {
            return self.steering(dt).reach(
                wish,
                if flying == 0.0 { down } else { Vec2::ZERO },
                rate,
            );
        }
        let change = wish - self.velocity.0;
        if let Some(rate) = rate {
            let [level, free] =
                [sideways(change, down), change].map(|change| (change / dt).clamp_length_max(rate));
            self.steering(dt).accelerate(level.lerp(free, flying));
            self.motor.is_on = true;
        } else {
            // Its say over the fall grows from none to instant.
            let most = self.gravity.map_or(0.0, |gravity| gravity.0.length()) * dt * flying
                / (1.0 - flying);
            self.steering(dt).reach(wish, down, None);
            self.velocity.0 += down * change.dot(down).clamp(-most, most);
        }
    }

    /// Goes at `velocity` for this tick, whatever it was doing.
    pub fn drive_at(&mut self, velocity: Vec2) {
        self.velocity.0 = velocity;
        *self.motor = Motor {
            is_on: true,
            drive: velocity,
            ..*self.motor
        };
    }
}

/// An intent's forward and sideways as one vector, of length 1 at most, when forward is along `facing`.
pub fn stick(intent: Intent, facing: Vec2) -> Vec2 {
    let tilt = Vec2::new(intent.sideways, intent.forward).length().min(1.0);
    (facing * intent.forward - facing.perp() * intent.sideways).normalize_or_zero() * tilt
}
