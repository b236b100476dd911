//! The moments inside a tick at which a character's flight changes: the apex, its top falling
//! speed, and the end of a dash or of a jump's hold.

use bevy::math::DVec2;

use super::Sweep;
use crate::sim::body::{Activity, fall_profile};
use crate::sim::motion::Trajectory;

impl Sweep<'_> {
    fn dash_left(&self) -> Option<f64> {
        let Activity::Dashing { left, .. } = self.mover.character.activity else {
            return None;
        };
        Some(f64::from(left) - self.began - self.time)
    }

    fn hold_left(&self) -> Option<f64> {
        let hold = self.mover.character.fall.hold;
        (hold > 0.0).then(|| f64::from(hold) - self.began - self.time)
    }

    pub(super) fn end_hold_if_due(&mut self) {
        if self.hold_left().is_some_and(|left| left < 1e-7) {
            self.mover.character.fall.hold = 0.0;
        }
    }

    fn falling(&self, vector: DVec2) -> f64 {
        -vector.dot(self.up())
    }

    pub(super) fn end_dash_if_due(&mut self) {
        if let Activity::Dashing { then, .. } = self.mover.character.activity
            && self.dash_left() < Some(1e-7)
        {
            let then = then.as_dvec2();
            self.trajectory.velocity = match self.ground {
                Some(ground) => ground.velocity_for(then, self.up()),
                None => then,
            };
            self.mover.motor.drive = then.as_vec2();
            self.mover.character.activity = Activity::Free;
        }
    }

    /// The trajectory with the gravity of this moment, and the falling speed at which that ends.
    pub(super) fn in_phase(&self) -> (Trajectory, f64) {
        let character = &self.mover.character;
        let mut leg = self.trajectory;
        if character.is_dashing() {
            leg.drag = 0.0;
        }
        if character.is_weightless() {
            return (leg, f64::INFINITY);
        }
        let fall = character.fall;
        let (scale, end) = if fall.is_shaped() && self.ground.is_none() {
            fall.phase(self.falling(leg.velocity), leg.drag, self.lift)
        } else {
            (1.0, f64::INFINITY)
        };
        leg.acceleration += fall.gravity.as_dvec2() * (scale - f64::from(fall.applied));
        (leg, end)
    }

    pub(super) fn time_in_phase(&self, leg: &Trajectory, end: f64) -> f64 {
        let speed = self.falling(leg.velocity);
        let pull = self.falling(leg.acceleration);
        self.dash_left().unwrap_or_else(|| {
            let until_end = fall_profile::time_to_reach(speed, end, pull, leg.drag);
            until_end.min(self.hold_left().unwrap_or(f64::INFINITY))
        })
    }
}
