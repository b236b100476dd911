//! A controlled body, as the schemes and the moves see it.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::Control;
use crate::sim::body::{Character, Contacts, Intent, Motor};
use crate::sim::motion::gravity::{down, sideways};
use crate::sim::motion::{Acceleration, Gravity, Heading, Velocity};
use crate::sim::steering::approach::SteeringItem;

/// Ice and air control scale a rate, so for them an instant start or stop takes this many seconds.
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
    pub fn steering(&mut self) -> SteeringItem<'_, '_> {
        SteeringItem {
            velocity: self.velocity.reborrow(),
            acceleration: self.acceleration.reborrow(),
            motor: self.motor.reborrow(),
            gravity: self.gravity,
        }
    }

    /// The size of its gravity, in px/s².
    pub fn gravity_strength(&self) -> f32 {
        self.gravity.map_or(0.0, |gravity| gravity.0.length())
    }

    /// Its upward speed.
    pub fn rise(&self) -> f32 {
        self.velocity.0.dot(self.character.up)
    }

    /// The unit vector along level ground, to the right.
    pub fn rightward(&self) -> Vec2 {
        let level = self.character.up.perp().normalize_or(Vec2::X);
        if level.x < 0.0 { -level } else { level }
    }

    pub fn top_speed(&self) -> f32 {
        let running = self.control.run_speed.filter(|_| self.intent.run);
        self.character
            .crouch_speed
            .or(running)
            .unwrap_or(self.control.speed)
    }

    /// The px/s² at which it works toward going along `stick`, or with zero toward rest. `None` is
    /// at once.
    pub fn rate(&self, stick: Vec2, dt: f32) -> Option<f32> {
        let control = self.control;
        let opposing_speed = -self.velocity.0.dot(stick.normalize_or_zero());
        let has_excess = -opposing_speed > self.top_speed() + 1e-3;
        let rate = match control.turn_brake {
            _ if stick == Vec2::ZERO => control.brake,
            _ if has_excess => control.excess_brake.or(control.accel),
            // At a right angle to its motion, only rounding would decide.
            Some(turn_brake) if opposing_speed > 1e-3 => {
                // In the tick in which it turns, each rate has its share of the time.
                let braking = (opposing_speed / (turn_brake * dt)).min(1.0);
                let accel = control.accel.unwrap_or(turn_brake);
                Some(accel.lerp(turn_brake, braking))
            }
            _ => control.accel,
        };
        let scaled = |share: f32| match rate {
            Some(rate) => Some(rate * share),
            None if share < 1.0 => Some(control.speed / INSTANT * share),
            None => None,
        };
        if !(self.contacts.is_airborne() && control.jumps()) {
            return scaled(self.contacts.ground().map_or(1.0, |ground| ground.grip));
        }
        let jump = &control.jump;
        let in_air = scaled(jump.air_control);
        let steering = jump.air_accel.or(in_air);
        if stick == Vec2::ZERO {
            return jump.air_brake.or(in_air);
        } else if !has_excess {
            return steering;
        }
        let excess = if control.excess_brake.is_some() {
            in_air
        } else {
            steering
        };
        // Holding on never slows it more than letting go would.
        excess.into_iter().chain(jump.air_brake).reduce(f32::min)
    }

    /// Works toward `stick` times the top speed, or brakes if that is zero.
    pub fn follow_stick(&mut self, stick: Vec2, dt: f32) {
        if self.character.is_dashing() {
            return;
        }
        let wish = stick * self.top_speed();
        let change = wish - self.velocity.0;
        let rate = self.rate(stick, dt);
        let down = down(self.gravity);
        // Pushing level leaves the fall alone, and pushing up or down flies against gravity.
        let flying = stick.normalize_or_zero().dot(down).abs() / FLYING;
        if flying == 0.0 {
            self.steering().approach(wish, down, rate, dt);
        } else if flying >= 1.0 {
            self.steering().approach(wish, Vec2::ZERO, rate, dt);
        } else if let Some(rate) = rate {
            let level = (sideways(change, down) / dt).clamp_length_max(rate);
            let free = (change / dt).clamp_length_max(rate);
            self.steering().accelerate(level.lerp(free, flying));
            self.motor.is_on = true;
        } else {
            // Between the two, its control over the fall grows from none to instant.
            let most = self.gravity_strength() * dt * flying / (1.0 - flying);
            self.steering().approach(wish, down, None, dt);
            self.velocity.0 += down * change.dot(down).clamp(-most, most);
        }
    }

    /// Goes at `velocity` for this tick, whatever it was doing.
    pub fn drive_at(&mut self, velocity: Vec2) {
        self.velocity.0 = velocity;
        self.motor.is_on = true;
        self.motor.drive = velocity;
    }
}

/// An intent's forward and sideways as one vector of length 1 at most, with forward along `facing`.
pub fn stick(intent: Intent, facing: Vec2) -> Vec2 {
    let tilt = Vec2::new(intent.sideways, intent.forward).length().min(1.0);
    (facing * intent.forward - facing.perp() * intent.sideways).normalize_or_zero() * tilt
}
